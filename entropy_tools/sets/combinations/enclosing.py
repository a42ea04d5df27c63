"""One ball around a whole set, and what it gives in R^n."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import numpy as np

from ...results import Step
from ..base import Ask, End, MetricSet, Question
from ..vectors import Ball, Simplex
from ..vectors.base import VectorSet
from ..vectors.ends import carried
from ..vectors.norms import Exponent, norm
from ..vectors.reading import MOST_DIMENSION
from .ambient import ambient_of, is_points
from .union import Union

if TYPE_CHECKING:
    from ..points import Points


def _from_origin(space: MetricSet, p: Exponent) -> Fraction | None:
    """A bound on the l^p norms of the members, for sets of real vectors and their unions."""
    if isinstance(space, Union):
        radii = [_from_origin(part, p) for part in space.parts]
        return None if None in radii else max(radius for radius in radii if radius is not None)
    if isinstance(space, Simplex):
        return Fraction(1)
    if is_points(space) and ambient_of(space).kind == "vectors":
        return _largest_row(space, p)
    if isinstance(space, VectorSet):  # its middle is the origin
        return _least_radius(lambda radius: space.within(radius, p))
    return None


def _largest_row(points: "Points", p: Exponent) -> Fraction | None:
    """Floats err by far less than the margin, on rows of any length that fits in memory."""
    if np.abs(points.rows).max() > 1e150:
        return None
    return Fraction(float(norm(points.rows, p).max()) * (1 + 1e-6) + 1e-140)


def _least_radius(holds: Callable[[Fraction], Any]) -> Fraction | None:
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


def enclosing_radius(question: Question, ask: Ask) -> tuple[Fraction, End] | None:
    """A radius at which one ball covers the set, and why. The search does not depend on eps."""
    if isinstance(question.space, Union) and (top := _from_origin(question.space, question.metric.p)):
        step = Step("one-centre", "Every part lies within R of the origin.", values={"R": top})
        return top, End.counted("upper", 1, step)  # the counts of a union add, so it never shows one centre

    # These many questions get no time to search: each would otherwise take what is left.
    question = replace(question, deadline=0.0)

    def single(radius: Fraction) -> End | None:
        if isinstance(question.space, VectorSet) and not question.space.within(radius, question.metric.p):
            return None
        end = ask(replace(question, eps=radius), "upper")
        return end if end.nats <= 0 else None

    high = _least_radius(single)
    return None if high is None or (end := single(high)) is None else (high, end)


def in_a_ball(question: Question, ask: Ask, radius: Fraction, step: Step) -> Iterator[End]:
    """The upper end of a ball of this radius, for a combination of real vectors."""
    (kind, n), p = question.space.ambient, question.metric.p
    if kind == "vectors" and n and n <= MOST_DIMENSION and 1e-149 < radius < 1e149 and not 1e6 < p < math.inf:
        yield carried(ask(replace(question, space=Ball(n, p, radius)), "upper"), step)
