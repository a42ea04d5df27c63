"""Nets of Lipschitz and Holder balls: rounded values on a grid, each predicted from those before it."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz

from ...counting.digits import from_digits, to_digits
from ...exact import Seed, ball, ball_arithmetic, brief, floor, printable, round_down, round_up
from ...metrics import Metric
from ...results import Check, Net, Step, TooLarge, Verification
from ..base import Ask, End, Question, rule
from ..vectors.norms import below, power
from .base import FINEST, check_encoding, log_score, whole_above
from .members import CubeFunction, values_at
from .profiles import split_smoothness

MOST_NODES = 2**21
#: An explicit net allows for values of a member that are off by this share of the step.
_NOISE = 2.0**-16
_EXACT_UP_TO = 10
_LOWER_ORDERS = (2, 3, 4, 5, 6, 8, 11, 16, 32)


def _peak(polynomial: fmpq_poly, left: int) -> arb:
    """The largest absolute value on [left, left + 1], which is at an end or a critical point."""
    roots = (root for root, _ in polynomial.derivative().complex_roots() if root.imag.contains(0))
    places = [arb(left), arb(left + 1), *(r.real for r in roots if r.real.overlaps(arb(left + 0.5, 0.5)))]
    return max(abs(arb_poly(polynomial)(x)).upper() for x in places)


@lru_cache(maxsize=64)
def _interpolation(m: int) -> tuple[arb, arb]:
    """For the nodes 0, ..., m: bounds on [0, m] for the Lebesgue function and for |x (x - 1) ... (x - m)|."""
    if m > _EXACT_UP_TO:
        return arb(2) ** m, arb.fac_ui(m) / 4
    nodal = math.prod((fmpq_poly([-j, 1]) for j in range(m + 1)), start=fmpq_poly([1]))
    basis = [nodal // fmpq_poly([-j, 1]) / nodal.derivative()(j) for j in range(m + 1)]
    cells = range((m + 1) // 2)  # the other half mirrors these
    sums = (sum(b if b(fmpq(2 * left + 1, 2)) > 0 else -b for b in basis) for left in cells)
    return max(map(_peak, sums, cells)), max(_peak(nodal, left) for left in cells)


def error_constants(d: int, s: Fraction, sampled: bool) -> tuple[arb, arb]:
    """(A, E): values that are each off by e, at the spacing h, give the function within A e + E C h^s."""
    m, alpha = split_smoothness(s)
    if m == 0:
        return arb(1), power(2, -alpha) if sampled else arb(0.5)
    lebesgue, nodal = _interpolation(m)
    line = nodal * power(m, alpha - 1) * ball(alpha + 1).gamma() / ball(s + 1).gamma()
    return lebesgue**d, line * (d if m == 1 else (lebesgue**d - 1) / (lebesgue - 1))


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


@dataclass(frozen=True, eq=False, repr=False)
class Interpolant(CubeFunction):
    """Piecewise polynomials of this degree in each variable through `values`; constant on cells at degree 0."""

    d: int
    degree: int
    side: int
    values: np.ndarray

    def on_rows(self, x: np.ndarray) -> np.ndarray:
        m, strides = self.degree, self.side ** np.arange(self.d)[::-1]
        places = x * (self.side - (m > 0))
        starts = (places.astype(np.int64) - max(m - 1, 0) // 2).clip(0, self.side - 1 - m)
        offsets, nodes = places - starts, range(m + 1)
        weights = [math.prod((offsets - i) / (j - i) for i in nodes if i != j) for j in nodes]

        def contract(axis: int, at: np.ndarray) -> np.ndarray:
            if axis == self.d or not m:
                return self.values[at]
            terms = (weights[j][:, axis] * contract(axis + 1, at + j * strides[axis]) for j in nodes)  # type: ignore[index]
            return sum(terms, np.zeros(len(x)))

        return contract(0, starts @ strides)


@dataclass(frozen=True, repr=False)
class GridNet(Net):
    """A net in the sup norm, and so in every L^p. It encodes any member from its values at the nodes."""

    space: Any
    eps: Fraction
    metric: Metric
    plan: GridPlan

    @classmethod
    def build(cls, question: Question) -> "GridNet":
        plan = plan_grid(question.space, Fraction(round_down(question.eps)), sampled=True)
        if plan is None or plan.side**plan.d > MOST_NODES or plan.first_reach + plan.reach > 2**33:
            raise TooLarge(
                f"an explicit net has at most {MOST_NODES} nodes, with values of at most 33 bits; "
                f"eps = {brief(question.eps)} needs more. Use covering_entropy for the bound alone"
            )
        return cls(question.space, question.eps, question.metric, plan)

    @property
    def radius(self) -> float:
        return round_down(self.eps)

    def count(self) -> int:
        return int(math.prod(fmpz(base) ** count for count, base in self.plan.groups))

    def _slabs(self, table: np.ndarray) -> Iterator[np.ndarray]:
        """For each axis, last first: a view along it of the nodes whose later places are below the order."""
        side, order, d = self.plan.side, self.plan.order, self.plan.d
        for axis in reversed(range(d if side > order else 0)):
            slab = tuple(slice(order if other > axis else side) for other in range(d))
            yield np.moveaxis(table.reshape((side,) * d)[slab], axis, 0)

    def _places(self) -> np.ndarray:
        side, d = self.plan.side, self.plan.d
        return np.arange(side**d)[:, None] // side ** np.arange(d)[::-1] % side

    def encode(self, x: Any) -> int:
        self.space.require_member(x)
        plan, places = self.plan, self._places()
        nodes = (places + 0.5) / plan.side if plan.order == 1 else places / (plan.side - 1)
        table = np.floor(values_at(x, nodes) / float(plan.step) + 0.5).clip(-(2**53), 2**53).astype(np.int64)
        for slab in self._slabs(table):
            slab[plan.order :] = np.diff(slab, plan.order, axis=0)
        first, index = (places < plan.order).all(axis=1), fmpz(0)
        for digits, (count, base) in zip((table[first], table[~first]), plan.groups, strict=True):
            if np.abs(digits).max(initial=0) > base // 2:
                raise ValueError(f"the function is not in {self.space!r}: it varies too much on the grid")
            index = index * fmpz(base) ** count + from_digits((digits + base // 2).tolist(), base)
        return printable(int(index))

    def member(self, index: int) -> Interpolant:
        plan, first = self.plan, (self._places() < self.plan.order).all(axis=1)
        table, (count, base) = np.empty(first.size, np.int64), plan.groups[1]
        parts = divmod(fmpz(index), fmpz(base) ** count)
        for where, part, (count, base) in zip((first, ~first), parts, plan.groups, strict=True):
            table[where] = np.array(to_digits(part, base, count), np.int64) - base // 2
        for slab in reversed(list(self._slabs(table))):
            # Sums may wrap around for an index that no member has; they are exact for the others.
            rows = slab[plan.order :]
            for j in reversed(range(plan.order)):
                rows = np.concatenate([np.diff(slab[: j + 1], j, axis=0), rows]).cumsum(axis=0)
            slab[...] = rows
        top = float(self.space.limits[0] + plan.step)
        return Interpolant(plan.d, plan.order - 1, plan.side, (table * float(plan.step)).clip(-top, top))

    def derivation(self) -> Step:
        return self.plan.derivation()

    def verify(self, rng: Seed = 0) -> Verification:
        plan, space = self.plan, self.space
        with ball_arithmetic(256):
            gain, loss = error_constants(space.d, plan.s, sampled=True)
            change = ball(space.limits[-1]) * power(plan.side - (plan.order > 1), -plan.s)
            close = gain * ball(plan.step) / 2 + loss * change <= self.radius
            wide = change / ball(plan.step) + 2 ** (plan.order - 1) <= plan.reach + 1
            first = change / 2 if space.anchored else ball(space.limits[0])
            wide &= first / ball(plan.step) + 0.5 < plan.first_reach + 1
        smooth = plan.s == space.s or plan.s == plan.order < space.s
        fits = smooth and plan.d == space.d and plan.side >= plan.order
        return Verification(
            (
                Check("the grid asks for no more smoothness than the class has", fits, "certified"),
                Check("rounding and interpolation stay within the radius", close, "certified"),
                Check("every first value and difference of a member has a digit", wide, "certified"),
                check_encoding(self, rng),
            )
        )
