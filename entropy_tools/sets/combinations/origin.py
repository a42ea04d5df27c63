"""How far a set of real vectors reaches from the origin."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base import MetricSet
from ..vectors import Simplex
from ..vectors.base import VectorSet
from ..vectors.norms import Exponent, norm
from .ambient import ambient_of, is_points

if TYPE_CHECKING:
    from ..points import Points


def from_origin(space: MetricSet, p: Exponent) -> Fraction | None:
    """A bound on the l^p norms of the members, for the sets of vectors and for unweighted real points."""
    if isinstance(space, Simplex):
        return Fraction(1)
    if is_points(space) and ambient_of(space).kind == "vectors":
        return _largest_row(space, p)
    if isinstance(space, VectorSet):  # its middle is the origin
        return least_radius(lambda radius: space.within(radius, p))
    return None


def near_origin(space: MetricSet, radius: Fraction, p: Exponent) -> bool:
    """Whether every member is certified to have an l^p norm of at most `radius`."""
    if isinstance(space, VectorSet) and not isinstance(space, Simplex):
        return space.within(radius, p)
    return (top := from_origin(space, p)) is not None and top <= radius


def _largest_row(points: "Points", p: Exponent) -> Fraction | None:
    """Floats err by far less than the margin, on rows of any length that fits in memory."""
    if np.abs(points.rows).max() > 1e150:
        return None
    p = p if p == math.inf else min(p, Fraction(2**60))  # a smaller p has the larger norm, and fits a float
    return Fraction(float(norm(points.rows, p).max()) * (1 + 1e-6) + 1e-140)


def least_radius(holds: Callable[[Fraction], Any]) -> Fraction | None:
    high = next((r for r in (Fraction(2) ** (4 * 2**i) for i in range(9)) if holds(r)), None)
    if high is None:
        return None
    for shift in (64, 8, 1):
        while high > Fraction(1, 2**600) and holds(high / 2**shift):
            high /= 2**shift
    for bit in range(2, 7):
        if holds(narrower := high * (1 - Fraction(1, 2**bit))):
            high = narrower
    return high
