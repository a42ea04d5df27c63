"""Checking a saved rate or verdict, by repeating its call."""

import re
from typing import Any

from ..rates import Verdict
from ..rates.remarks import Argument
from .agreement import same
from .calls import answered, written
from .entries import write_entries
from .findings import Finding


def remarks_of(result: Any) -> list[str]:
    reason = Argument.of(result.reason)
    return [
        f"{label}: {text}" for label in ("Hypothesis", "Caveat") for text in sorted(reason.remarks(label))
    ]


def _statement(result: Any) -> Any:
    """A rate or a verdict with its conclusion, hypotheses and caveats, and without the lines between."""
    remarks = remarks_of(result)
    if isinstance(result, Verdict):
        return result, remarks
    ends = {name: _statement(getattr(result, name)) for name in ("lower", "upper") if hasattr(result, name)}
    fields = {name: x for name, x in vars(result).items() if name not in ("derivation", "question", *ends)}
    return type(result).__name__, repr(result), remarks, fields, ends


def _misleading(call: Any) -> str | None:
    """Why the call would read as another than the one that is computed, if it would."""
    for entry in write_entries(call):
        name = entry.get("name") if entry["type"] in ("formula symbol", "formula dummy") else None
        name = entry["value"] if entry.get("op") == "name" else name
        if name is not None and not re.fullmatch(r"(?!\d)[\w\\{}']+", name):
            return f"the name {name!r} would read as a number or a formula"
    return None


def check_answer(saved: Any) -> list[Finding]:
    if saved.question is None:
        text = "the file has no call to repeat: save functools.partial(function, arguments) in place of the result"
        return [Finding("not confirmed", text)]
    if reason := _misleading(saved.question):
        return [Finding("not confirmed", reason)]
    fresh, call = answered(saved.question), written(saved.question)
    if not same(_statement(saved), _statement(fresh)):
        return [Finding("not confirmed", f"{call} gives another answer or other hypotheses: {fresh!r}")]
    if getattr(fresh, "status", "proved") in ("unknown", "tested"):
        return [Finding("not confirmed", f"{call} leaves the claim undecided, as the file says")]
    return [Finding("confirmed", f"{call} gives the same answer, under the same hypotheses")]
