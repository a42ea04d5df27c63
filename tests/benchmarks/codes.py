"""Codes beside GUAVA and komm, and the share of the published tables that comes out exact.

Needs the `peers` extra, and `gap` with GUAVA (Debian's gap-guava). Sage is not run: its time is quoted.
"""

import json
import re
import subprocess
import tempfile
import time
from pathlib import Path

import komm
import numpy as np
from timing import race, seconds

import entropy_tools as et
from entropy_tools import codes

#: Sage's delsarte_bound_hamming_space(128, 32, 2) with PPL, on a machine of the same kind.
SAGE_SECONDS = 17
CLOCK = "NanosecondsSinceEpoch()"


def gap(script):
    """The printed output, and the seconds that the script took once GAP had started."""
    timed = f'LoadPackage("guava");; t := {CLOCK};; {script} Print("@", {CLOCK} - t);'
    run = subprocess.run(
        ["gap", "-q", "-b"], input=timed, capture_output=True, text=True, check=True, timeout=170
    )
    output, nanoseconds = run.stdout.replace("\\\n", "").split("@")
    return output, int(nanoseconds) / 1e9


def row(job, ours, theirs, target):
    ours()
    mine = seconds(ours)
    missed = "" if theirs / mine >= target else " MISSED"
    print(f"| {job} | {mine:.3g} s | {theirs:.3g} s | {theirs / mine:.3g}x | {target}x{missed} |", flush=True)


def minimum_distance(matrix):
    program = gap('Print(Filename(DirectoriesPackagePrograms("guava"), "minimum-weight"));')[0].strip()
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "generator")
        np.savetxt(source, matrix, "%d", header=f"{matrix.shape[0]} {matrix.shape[1]} 2", comments="")
        start = time.perf_counter()
        output = subprocess.run([program, source], capture_output=True, text=True, check=True).stdout
        theirs = time.perf_counter() - start
    assert (
        int(re.findall(r"Minimum weight: *(\d+)", output)[-1]) == codes.LinearCode(matrix).minimum_distance()
    )
    row(
        "Minimum distance, random [128,64] code",
        lambda: codes.LinearCode(matrix).minimum_distance(),
        theirs,
        50,
    )


def weight_distribution(matrix):
    output, theirs = gap(f"Print(WeightDistribution(GeneratorMatCode({matrix.tolist()} * Z(2), GF(2))));")
    assert json.loads(output) == codes.LinearCode(matrix).weight_distribution()
    row("Weight distribution, [128,30]", lambda: codes.LinearCode(matrix).weight_distribution(), theirs, 50)


def exact_counts():
    tables = json.loads((Path(__file__).parents[1] / "codes" / "tables.json").read_text())
    for name, call, shift in (("sizes", et.packing_number, 1), ("coverings", et.covering_number, 0)):
        rows = tables[name]["rows"]
        ours = [call(et.HammingCube(n), x - shift) for n, x, *_ in rows]
        assert all(
            b.lower <= upper and lower <= b.upper for b, (*_, lower, upper) in zip(ours, rows, strict=True)
        )
        known = sum(lower == upper for *_, lower, upper in rows)
        print(f"{name}: {sum(b.exact for b in ours)} exact, of {known} known and {len(rows)} listed")


def alone(rng):
    def random_code(n, k):
        return codes.LinearCode(rng.integers(0, 2, (k, n)))

    long = codes.best_code(10**6, 10**6 // 16)
    jobs = {
        "minimum_distance, [23,11]": lambda: random_code(23, 11).minimum_distance(),
        "minimum_distance, [101,47]": lambda: random_code(101, 47).minimum_distance(),
        "minimum_distance, [301,29]": lambda: random_code(301, 29).minimum_distance(),
        "weight_distribution, [1281,27]": lambda: random_code(1281, 27).weight_distribution(),
        "delsarte_bound(256, 20)": lambda: codes.delsarte_bound(256, 20),
        "best_dimension, n = 10**6": lambda: codes.best_dimension(10**6, rng.integers(62500, 250000)),
        "best_code(10**5, 6250)": lambda: codes.best_code(10**5, 6250),
        "bch(2**20 - 1, 2**16)": lambda: codes.bch(2**20 - 1, 2**16),
        "word, length 10**6": lambda: long.word(long.size // 3),
        "packing_entropy, n = 10**4": lambda: et.packing_entropy(
            et.HammingCube(10**4), rng.integers(2000, 3000)
        ),
        "net, n = 10**6": lambda: et.net(et.HammingCube(10**6), 10**5),
    }
    for job, call in jobs.items():
        print(f"| {job} | {seconds(call):.3g} s |", flush=True)


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    minimum_distance(rng.integers(0, 2, (64, 128)))
    weight_distribution(rng.integers(0, 2, (30, 128)))
    race("Lexicode (60,10)", lambda: codes.lexicode(60, 10), lambda: komm.Lexicode(60, 10), 10)
    row("Exact Delsarte bound (128,32), Sage quoted", lambda: codes.delsarte_bound(128, 32), SAGE_SECONDS, 10)
    alone(rng)
    et.packing_number(et.HammingCube(10), 3, time_limit=30)  # compiles the search
    exact_counts()
