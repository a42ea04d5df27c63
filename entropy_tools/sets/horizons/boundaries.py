"""What is known of a class of boundaries: its range, and a copy of it whose values stay in [0, 1]."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from ...exact import at_points, ball, ball_arithmetic, brief, round_up
from ...metrics import Metric
from ...results import Step
from ..barron import Barron, GeneralBarron
from ..base import MetricSet
from ..fourier_ball import FourierBall
from ..functions import Analytic, BoundedVariation, Holder, Lipschitz, Monotone, Sobolev
from ..parameters import is_symbolic

Interval = tuple[Fraction, Fraction]


def read_boundaries(boundaries: Any) -> MetricSet:
    if not isinstance(boundaries, MetricSet):
        raise TypeError(f"boundaries must be a class of functions such as Barron(d), got {brief(boundaries)}")
    if boundaries.norm_order != "functions" or getattr(boundaries, "d", None) is None:
        raise ValueError(f"boundaries must be functions on a unit cube, and {boundaries!r} is no such class")
    _refuse_unfit(boundaries)
    return boundaries


def _refuse_unfit(space: Any) -> None:
    if isinstance(space, FourierBall):
        raise ValueError(f"boundaries must be real, and the members of {space!r} are complex")
    if space.default_metric.name == "hellinger" and hasattr(space, "boundaries"):
        raise ValueError(
            f"boundaries must be functions on a unit cube, and those of {space!r} also take a label"
        )
    if space.norm_order == "functions":
        for part in getattr(space, "parts", ()):
            _refuse_unfit(part)


def answers_in(space: MetricSet, metric: Metric) -> bool:
    """Rules trust that their question was checked: a claim in one metric must not be read in another."""
    try:
        space.check_question(metric)
    except ValueError:
        return False
    return True


@dataclass(frozen=True)
class Inset:
    """The map b -> scale b + level + min(slope max_i x_i, 1/2), from members to members within [0, 1]."""

    scale: Fraction
    level: Fraction = Fraction(0)
    slope: Fraction = Fraction(0)

    def steps(self) -> tuple[Step, ...]:
        text = (
            "The class is convex, so it contains t b + s + min(r max x_i, 1/2) for every member b. "
            "These stay in [0, 1], and their distances shrink by the factor t."
        )
        values = {"t": self.scale, "s": self.level, "r": self.slope}
        return () if self.scale == 1 else (Step("inset", text, values=values),)


@dataclass(frozen=True, eq=False)
class InsetBoundary:
    """The image of a member under an inset."""

    original: Callable[..., Any]
    inset: Inset
    d: int

    def __call__(self, x: Any) -> Any:
        return at_points(self._values, x, self.d)

    def _values(self, rows: np.ndarray) -> np.ndarray:
        scale, level, slope = map(float, (self.inset.scale, self.inset.level, self.inset.slope))
        return scale * np.real(self.original(rows)) + level + np.minimum(slope * rows.max(axis=1), 0.5)


class Shape(NamedTuple):
    """Of a convex class: an interval that holds all values, and one of constants that are members.

    A class that is pinned to 0 at the origin has no other constant, and gives its Lipschitz constant.
    """

    values: Interval | None
    constants: Interval
    slope: Fraction = Fraction(0)


def shape_of(space: Any) -> Shape | None:
    """None unless the class is known to be convex."""
    if isinstance(space, Barron | GeneralBarron):
        if is_symbolic(space.d):
            return Shape((Fraction(0), Fraction(1)) if space.bounded else None, space.constants)
        return Shape(space.values, space.constants)
    if isinstance(space, Lipschitz) and space.anchored:
        return Shape((-space.L, space.L), (Fraction(0), Fraction(0)), space.L)
    if isinstance(space, Lipschitz | Holder):
        return Shape((-space.scale, space.scale), (-space.scale, space.scale))
    if hasattr(space, "parts"):
        from ..combinations import Scaled, Sum  # they load Numba

        if not isinstance(space, Scaled | Sum):
            return None
        return _combined([shape_of(part) for part in space.parts], getattr(space, "factor", Fraction(1)))
    if isinstance(space, Monotone):
        return Shape(space.constants, space.constants)
    if isinstance(space, BoundedVariation):  # a jump at 0 reaches a constant almost everywhere
        top = space.bound or space.V
        return Shape((-top, top), (-top, top))
    if isinstance(space, Sobolev | Analytic):
        return Shape(_periodic_values(space), (-space.C, space.C))
    return None


def _combined(parts: list[Shape | None], factor: Fraction) -> Shape | None:
    """The shape of a multiple of a sum."""

    def total(intervals: list[Any]) -> Interval:
        ends = [factor * sum(end) for end in zip(*intervals, strict=True)]
        return min(ends), max(ends)

    shapes = [shape for shape in parts if shape and shape.values]
    if len(shapes) < len(parts):
        return None
    values, constants, slopes = map(list, zip(*shapes, strict=True))
    return Shape(total(values), total(constants), abs(factor) * sum(slopes) if all(slopes) else Fraction(0))


@ball_arithmetic()
def _periodic_values(space: Sobolev | Analytic) -> Interval | None:
    """By Cauchy-Schwarz, with the sum of the squared semi-axes bounded by a product over the variables."""
    if any(map(is_symbolic, vars(space).values())) or (isinstance(space, Sobolev) and 2 * space.s <= space.d):
        return None
    if isinstance(space, Sobolev):
        power = ball(2 * space.s / space.d)
        one_axis = 1 + 2 * power.zeta() / (2 * arb.pi()) ** power
    else:
        one_axis = (2 * arb.pi() * ball(space.width) / arb(space.d).sqrt()).coth()
    top = round_up(ball(space.C) * one_axis.sqrt() ** space.d)
    return (-Fraction(top), Fraction(top)) if top < np.inf else None


def inset_of(boundaries: Any, values: Interval | None = None) -> Inset | None:
    """The largest known inset for the members within `values`, by default all. None if none is known."""
    if (shape := shape_of(boundaries)) is None or (values := values or shape.values) is None:
        return None
    (low, high), (least, most) = values, shape.constants
    if low >= 0 and high <= 1:
        return Inset(Fraction(1))
    if shape.slope:
        scale = 1 / (2 * max(high, -low, Fraction(1)))
        return Inset(scale, slope=scale * shape.slope)
    if most <= 0 or least >= 1:
        return None
    scale = min(
        most / (most - min(low, Fraction(0))),
        (1 - least) / (max(high, Fraction(1)) - least),
        1 / max(high - low, Fraction(1)),
    )
    return Inset(scale, max(-scale * low, (1 - scale) * least))
