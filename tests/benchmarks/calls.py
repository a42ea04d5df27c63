"""Every public call on small and large inputs: first time, warm time, peak memory and kernels compiled.

Run `python tests/benchmarks/calls.py [word ...]`. Words keep the blocks whose file name or text has them all.

The files in `inputs/` hold blocks, separated by blank lines. Each line at the margin is a setup, and each
indented line is a call to time after every setup of its block. A setup runs in a new process and is timed too.
Each call runs in a fork of that process with an empty kernel cache, as after a fresh install. Its warm time is
that of a second run after a second setup, so it gains nothing from what an object remembers.
"""

import os
import resource
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

INPUTS = Path(__file__).with_name("inputs")
PRELUDE = "import numpy as np; import entropy_tools as et; rng = np.random.default_rng(5)\n"
MOST_SECONDS = 120


def blocks() -> Iterator[tuple[str, list[str], list[str]]]:
    for file in sorted(INPUTS.glob("*.txt")):
        for block in file.read_text(encoding="utf-8").strip().split("\n\n"):
            lines = [line for line in block.splitlines() if not line.startswith("#")]
            calls = [line.strip() for line in lines if line.startswith(" ")]
            yield file.stem, [line for line in lines if not line.startswith(" ")], calls


def seconds(code, names):
    program, start = compile(code, "<call>", "exec"), time.perf_counter()
    exec(program, names)
    return time.perf_counter() - start


def in_a_fork(job, *arguments):
    if child := os.fork():
        if status := os.waitpid(child, 0)[1]:
            print(f"| `{arguments[0]}` | FAILED: wait status {status} |", flush=True)
        return
    try:
        job(*arguments)
    except Exception as error:
        print(f"| `{arguments[0]}` | FAILED: {type(error).__name__}: {error} |", flush=True)
    os._exit(0)


def time_call(call, setup, names):
    signal.alarm(MOST_SECONDS)
    shutil.rmtree("kernels", ignore_errors=True)
    first = seconds(call, names)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    compiled = len(list(Path("kernels").rglob("*.nbc")))
    exec(PRELUDE + setup, names := {})
    label = f"{setup}; {call}" if setup else call
    print(
        f"| `{label}` | {first:.2g} s | {seconds(call, names):.2g} s | {megabytes} MB | {compiled} |",
        flush=True,
    )


def time_block(setup, calls):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["NUMBA_CACHE_DIR"] = os.path.abspath("kernels")
        exec(PRELUDE, names := {})
        if setup != "pass":
            in_a_fork(time_call, setup, "", names)
        if calls:
            exec(setup, names)
        for call in calls:
            in_a_fork(time_call, call, setup.removeprefix("pass"), names)


if __name__ == "__main__":
    print("| Call | First | Warm | Peak memory | Kernels compiled |\n|---|---|---|---|---|", flush=True)
    for name, setups, calls in blocks():
        for setup in setups:
            if all(word in " ".join([name, setup, *calls]) for word in sys.argv[1:]):
                in_a_fork(time_block, setup, calls)
