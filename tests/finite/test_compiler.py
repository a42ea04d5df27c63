"""Compiled code is cached, is never stale, and takes no time from a search."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import entropy_tools as et
from entropy_tools import clock
from entropy_tools.calculator.questions import read_question
from entropy_tools.kernels import compiler

KERNEL = "from .compiler import kernel\n{}\n@kernel\ndef value():\n    return {}\n"


def test_a_change_two_files_away_reaches_a_cached_kernel(tmp_path):
    (folder := tmp_path / "package" / "kernels").mkdir(parents=True)
    shutil.copy(compiler.__file__, folder)
    shutil.copy(clock.__file__, folder.parent)
    (folder / "middle.py").write_text(KERNEL.format("from .callee import STEP", "STEP"))
    (folder / "caller.py").write_text(KERNEL.format("from .middle import value as inner", "inner()"))

    def value_and_cache_hits(step):
        (folder / "callee.py").write_text(f"STEP = {step}\n")
        script = "from package.kernels.caller import value; print(value(), len(value.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, text=True).split()

    assert [value_and_cache_hits(step) for step in (1, 1, 2)] == [["1", "0"], ["1", "1"], ["2", "0"]]


def test_kernels_import_their_callees_in_the_form_that_the_fingerprint_follows():
    for path in Path(compiler.__file__).parent.glob("*.py"):
        for line in path.read_text().splitlines():
            if path.stem not in ("__init__", "compiler") and line.lstrip().startswith(
                ("from .", "from entropy_tools")
            ):
                assert line.startswith("from .") and line.split()[1][1:].isidentifier(), (path.name, line)


def test_loading_does_not_count_against_a_question(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time\ntime.sleep(0.1)\n")
    monkeypatch.syspath_prepend(tmp_path)
    question = read_question(et.HammingCube(9), 2, None, "packing", 100, 0)
    clock.load("slow_to_import")
    assert question.seconds_left - (question.deadline - time.monotonic()) >= 0.09


def test_ctrl_c_waits_for_an_import_to_end(tmp_path, monkeypatch):
    (tmp_path / "interrupted.py").write_text(
        "import signal\nsignal.raise_signal(signal.SIGINT)\nended = True\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            clock.load("interrupted")
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, previous)
    assert sys.modules["interrupted"].ended


def test_compiling_stops_the_clock():
    before = clock.loading.seconds
    assert compiler.numba.njit(lambda: 1)() == 1
    assert clock.loading.seconds > before


@pytest.mark.parametrize("cpu", [{}, {"NUMBA_CPU_NAME": "generic"}], ids=["this CPU", "any CPU"])
def test_byte_distances_do_not_overflow(cpu):
    code = """
import numpy as np
from entropy_tools.kernels.all_pairs import sum_scores
rows = np.random.default_rng(0).integers(0, 256, (8, 9024)).astype(np.uint8)
rows[0], rows[1], out = 0, 255, np.empty((8, 8), np.int32)
sum_scores(rows, rows, out)
assert (out == abs(rows[:, None].astype(int) - rows).sum(axis=2)).all()
"""
    subprocess.run([sys.executable, "-c", code], env=os.environ | cpu, check=True)
