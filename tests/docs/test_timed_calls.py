"""The benchmark of calls reaches everything that the API pages show."""

import inspect
import re
import runpy
from importlib import import_module
from pathlib import Path

from tests.benchmarks.calls import blocks

DOCS = Path(__file__).parents[2] / "docs"
#: Results, which the timed calls make. Their methods still count.
RESULTS = """Approximation Bounds Check Code Enclosure EntropyCurve Estimate Explained Formula Indexed LearningCurve
Net Packing Rate RateBounds Report Result Text Verdict Verification"""
#: What a family's author fills in, and only the calculator calls.
HOOKS = "EntropyOrders Question anchor_norms is_symmetric obeys_triangle orders subsets supersets"
#: In `__all__`, but left off the API pages.
UNSHOWN = "escape_latex weakest"


def public_calls():
    is_unshown = runpy.run_path(str(DOCS / "conf.py"))["skip_unshown_attributes"]
    pages = "".join(page.read_text(encoding="utf-8") for page in (DOCS / "api").glob("*.md"))
    for module in map(import_module, re.findall(r"automodule:: (\S+)", pages)):
        for name in module.__all__:
            value = getattr(module, name)
            if inspect.isfunction(value) or (inspect.isclass(value) and not issubclass(value, Exception)):
                yield name
            for method, _ in inspect.getmembers(value, inspect.isfunction) if inspect.isclass(value) else ():
                if not method.startswith("_") and not is_unshown(None, "class", method, None, None, None):
                    yield method


def test_every_public_call_has_a_timed_input():
    lines = [line for _, setups, calls in blocks() for line in setups + calls]
    timed = set(re.findall(r"\w+", " ".join([*lines, RESULTS, HOOKS, UNSHOWN])))
    assert sorted(set(public_calls()) - timed) == []
