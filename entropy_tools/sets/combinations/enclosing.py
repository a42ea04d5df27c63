"""One ball around a whole set, and what it gives in R^n."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ...results import Step
from ..base import Ask, End, Question
from ..vectors import Ball
from ..vectors.base import VectorSet
from ..vectors.ends import carried
from ..vectors.reading import MOST_DIMENSION
from .origin import from_origin, least_radius
from .union import Union, around_origin


def enclosing_radius(question: Question, ask: Ask) -> tuple[Fraction, End] | None:
    """A radius at which one ball covers the set, and why. The search does not depend on eps."""
    if isinstance(
        question.space, Union
    ):  # the parts give their radii at once, and more sharply than a search
        radii = [from_origin(part, question.metric.p) for part in question.space.leaves]
        if None not in radii:
            return (top := max(filter(None, radii))), around_origin(top)

    # These many questions get no time to search: each would otherwise take what is left.
    question = replace(question, deadline=0.0)

    def single(radius: Fraction) -> End | None:
        if isinstance(question.space, VectorSet) and not question.space.within(radius, question.metric.p):
            return None
        end = ask(replace(question, eps=radius), "upper")
        return end if end.nats <= 0 else None

    high = least_radius(single)
    return None if high is None or (end := single(high)) is None else (high, end)


def in_a_ball(question: Question, ask: Ask, radius: Fraction, step: Step) -> Iterator[End]:
    """The upper end of a ball of this radius, for a combination of real vectors."""
    (kind, n), p = question.space.ambient, question.metric.p
    if kind == "vectors" and n and n <= MOST_DIMENSION and 1e-149 < radius < 1e149 and not 1e6 < p < math.inf:
        yield carried(ask(replace(question, space=Ball(n, p, radius)), "upper"), step)
