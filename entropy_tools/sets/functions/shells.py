"""Ellipsoids whose semi-axes fall with the level of a frequency. All runs inside `ball_arithmetic`."""

import itertools
import math
from collections.abc import Callable

import numpy as np
from flint import arb

from ..vectors.bands import Bands, Rounding

#: Counts of frequencies stay below exp of this, within the range of floats.
MOST_LOG_COUNT = 600


def shell_levels(cutoff: float, d: int, exponent: int) -> list[int]:
    """Rising levels length^exponent from 0 to past twice the `cutoff` length, closest near it."""
    start, stop = math.asinh(-d * math.log(cutoff + 1) - 1), math.asinh(d)
    lengths = (cutoff + 1) * np.exp(np.sinh(np.linspace(start, stop, 320)) / d)
    return sorted({*range(12), *(math.ceil(length**exponent) for length in lengths.tolist())})


def shell_bands(
    levels: list[int], axis: Callable[[int], arb], count_below: Callable[[int], int], rounding: Rounding
) -> Bands:
    """`axis(l)` is the semi-axis at level l, and `count_below(l)` bounds the number of axes at lower levels."""
    totals = [0, *itertools.accumulate(map(count_below, levels[1:]), max)]
    counts = (b - a for a, b in itertools.pairwise(totals))
    edges = levels[:-1] if rounding == "up" else [level - 1 for level in levels[1:]]
    return Bands.of(zip(map(axis, edges), counts, strict=True), rounding, axis(levels[-1]))
