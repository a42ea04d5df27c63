"""Nets of Lipschitz and Holder balls: rounded values on a grid, each predicted from those before it."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb

from ....exact import ball, ball_arithmetic, floor, round_up
from ....results import Step
from ...base import Ask, End, Question, rule
from ...vectors.norms import below, power
from ..grid_search import FINEST, log_score, whole_above
from .interpolation import error_constants

#: An explicit net allows for values of a member that are off by this share of the step.
_NOISE = 2.0**-16
_LOWER_ORDERS = (2, 3, 4, 5, 6, 8, 11, 16, 32)


@dataclass(frozen=True)
class GridPlan:
    """Values at `side`^d nodes, in multiples of `step`, coded by differences that use the smoothness `s`."""

    d: int
    s: Fraction
    side: int
    step: Fraction
    #: The largest size of a difference, and of a value at one of the order^d first nodes.
    reach: int
    first_reach: int

    @property
    def order(self) -> int:
        return math.ceil(self.s)

    @property
    def groups(self) -> tuple[tuple[int, int], tuple[int, int]]:
        """(how many digits, their base) for the first nodes, and for the others."""
        first = self.order**self.d
        return (first, 2 * self.first_reach + 1), (self.side**self.d - first, 2 * self.reach + 1)

    def nats(self) -> arb:
        return sum((count * arb(base).log() for count, base in self.groups), arb(0))

    def derivation(self) -> Step:
        return Step(
            "grid-values",
            "Round the function to multiples of delta at n^d nodes, and interpolate. Past the first r^d nodes, "
            "a difference of order r along an axis fixes the next value, and it takes one of K values.",
            r"\ln N(\varepsilon) \le r^d \ln K_0 + (n^d - r^d) \ln K",
            {
                "n": self.side,
                "r": self.order,
                "delta": self.step,
                "K_0": self.groups[0][1],
                "K": self.groups[1][1],
            },
        )


@ball_arithmetic()
def plan_grid(space: Any, eps: Fraction, sampled: bool) -> GridPlan | None:
    """The shortest code on offer. Unless `sampled`, it may use a cell's midrange in place of a value."""
    # At a coarse eps it pays to use less smoothness than there is.
    usable = [space.s, *(Fraction(s) for s in _LOWER_ORDERS if s < space.s)]
    plans = (plan for s in usable for plan in _plans(space, s, eps, sampled) if plan)
    return min(plans, key=lambda plan: log_score(plan.nats()), default=None)


def _plans(space: Any, s: Fraction, eps: Fraction, sampled: bool) -> Iterator[GridPlan | None]:
    d, order, constant = space.d, math.ceil(s), ball(space.limits[-1])
    gain, loss = error_constants(d, s, sampled)
    noise, fewest = arb(_NOISE * sampled), max(1, order - 1)

    def plan(cells: int) -> GridPlan | None:
        change = constant * power(cells, -s)
        step = ((ball(eps) - loss * change) / (gain * (0.5 + noise))).lower()
        if not step > 0:
            return None
        first = change / 2 if space.anchored else ball(space.limits[0])
        reach = whole_above(change / step + 2**order * noise) + 2 ** (order - 1) - 1
        return GridPlan(d, s, cells + (order > 1), below(step), reach, floor(first / step + 0.5 + noise))

    grids = set(range(fewest, fewest + 8))
    ratios = itertools.chain(range(1, 17), (int(16 * 1.25**j) for j in range(1, 24)))
    for ratio in (*ratios, *(whole_above(gain / loss * 2**j) for j in range(-3, 12))):
        error = constant * (loss + gain * (0.5 + noise) / (ratio - min(2**order * noise, arb(0.5))))
        cells = power(error / ball(eps) * (1 + 2.0**-50), 1 / s)
        if cells < FINEST and d * cells.log() < 720:
            grids.add(max(fewest, whole_above(cells)))
    return map(plan, sorted(grids))


@rule("external", side="upper")
def grid_values(question: Question, ask: Ask) -> Iterator[End]:
    if plan := plan_grid(question.space, question.eps, sampled=False):
        with ball_arithmetic():
            nats = round_up(plan.nats())
        yield End("upper", nats, plan.derivation())
