"""Functions that carry a proof of their own smoothness, and the values of a caller's function."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from ...exact import at_points, ball, finite_array
from ..vectors.norms import norm, power
from .profiles import Pyramid, SplineBump, interpolated_growth


def values_at(f: Any, points: np.ndarray) -> np.ndarray:
    """One finite value of a caller's function for each row."""
    if not callable(f):
        raise TypeError(f"a member is a function of (points, d) rows, got {type(f).__name__}")
    values = np.asarray(f(points.copy()))
    if values.dtype.kind == "c" and np.abs(values.imag).max() <= 1e-12 * np.abs(values.real).max():
        values = values.real
    values = finite_array(values, "the function's result")
    if values.ndim and values.shape not in ((len(points),), (len(points), 1)):
        raise ValueError(
            f"the function must give one value a row: for shape {points.shape} it gave {values.shape}"
        )
    return np.broadcast_to(values.ravel(), len(points))


class CubeFunction(ABC):
    """A function on [0, 1]^d. A point outside takes the value of the nearest point inside."""

    d: int

    @abstractmethod
    def on_rows(self, x: np.ndarray) -> np.ndarray:
        """The values at (points, d) rows in the cube."""

    def __call__(self, x: Any) -> Any:
        return at_points(lambda rows: self.on_rows(rows.clip(0, 1)), x, self.d)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} on [0, 1]^{self.d}>"


class SmoothFunction(CubeFunction):
    @abstractmethod
    def sizes(self, s: Fraction) -> list[arb | Fraction] | None:
        """Bounds on the derivatives of each order below s, and last on the Holder constant, if known."""

    @property
    @abstractmethod
    def anchored(self) -> bool:
        """Whether f(0) is known to be exactly 0."""


@dataclass(frozen=True, eq=False, repr=False)
class BumpSum(SmoothFunction):
    """One bump of a signed height on each of n^d cells."""

    d: int
    n: int
    profile: Pyramid | SplineBump
    heights: np.ndarray
    anchored = True

    def on_rows(self, x: np.ndarray) -> np.ndarray:
        cells = np.minimum((x * self.n).astype(np.int64), self.n - 1)
        return self.heights[cells @ self.n ** np.arange(self.d)[::-1]] * self.profile(x * self.n - cells)

    def sizes(self, s: Fraction) -> list[arb | Fraction] | None:
        top = float(np.abs(self.heights).max())
        growth = self.profile.growth()
        return [top * c * power(arb(self.n), e) for c, e in growth] if s == self.profile.s else None


@dataclass(frozen=True, eq=False, repr=False)
class Wave(SmoothFunction):
    """amplitude sin(frequency . x + phase)."""

    d: int
    amplitude: float
    frequency: np.ndarray
    phase: float

    @property
    def anchored(self) -> bool:
        return self.phase == 0

    def on_rows(self, x: np.ndarray) -> np.ndarray:
        return self.amplitude * np.sin(x @ self.frequency + self.phase)

    def sizes(self, s: Fraction) -> list[arb | Fraction]:
        top, m = float(np.abs(self.frequency).max()), math.ceil(s) - 1
        if not top:
            return [abs(Fraction(self.amplitude)), *[Fraction(0)] * (m + 1)]
        slopes = [arb(top) ** j for j in range(m + 1)]
        slopes.append(slopes[m] * sum(map(arb, np.abs(self.frequency).tolist())) / self.d)
        return [abs(self.amplitude) * c for c, _ in interpolated_growth(slopes, self.d, s)]


@dataclass(frozen=True, eq=False, repr=False)
class Cones(SmoothFunction):
    """slope (r(x)^power - level) cut off at +-cap, where r is the sup distance to the nearest tip."""

    d: int
    tips: np.ndarray
    slope: float
    power: Fraction
    level: float
    cap: float

    @property
    def anchored(self) -> bool:
        return self.level == 0 and not self.tips[0].any()

    def on_rows(self, x: np.ndarray) -> np.ndarray:
        from scipy.spatial.distance import cdist

        nearest = cdist(x, self.tips, "chebyshev").min(axis=1)
        return (self.slope * (nearest ** float(self.power) - self.level)).clip(-self.cap, self.cap)

    def sizes(self, s: Fraction) -> list[arb | Fraction] | None:
        return [Fraction(self.cap), abs(Fraction(self.slope))] if s <= self.power else None


@dataclass(frozen=True, eq=False, repr=False)
class Zigzag(SmoothFunction):
    """The broken line through `unit` times the integer `levels`, at evenly spaced points of [0, 1]."""

    unit: Fraction
    levels: np.ndarray
    d = 1

    @property
    def anchored(self) -> bool:
        return bool(self.levels[0] == 0)

    def on_rows(self, x: np.ndarray) -> np.ndarray:
        return float(self.unit) * np.interp(x[:, 0], np.linspace(0, 1, len(self.levels)), self.levels)

    def sizes(self, s: Fraction) -> list[arb | Fraction] | None:
        slope = int(np.abs(np.diff(self.levels)).max()) * (len(self.levels) - 1)
        return [self.unit * int(np.abs(self.levels).max()), self.unit * slope] if s <= 1 else None


@dataclass(frozen=True, eq=False, repr=False)
class StepFunction(CubeFunction):
    """`values[i]` between the rising points `edges[i - 1] / length` and `edges[i] / length` of [0, 1].

    At an edge it takes the value on the left, so an edge at 0 gives the point 0 a value of its own.
    """

    edges: np.ndarray
    values: np.ndarray
    length: int = 1
    d = 1

    def on_rows(self, x: np.ndarray) -> np.ndarray:
        return self.values[np.searchsorted(self.edges, x[:, 0] * self.length)]

    def distance(self, other: "StepFunction", p: float) -> float:
        """The distance in L^p for a finite p, summed over the steps in floats."""
        cuts = np.unique(np.concatenate([[0, 1], self.edges / self.length, other.edges / other.length]))
        gaps = np.abs(self(inside := (cuts[1:] + cuts[:-1]) / 2) - other(inside))
        return float(norm(gaps * np.diff(cuts) ** (1 / p), p))

    def without_empty_steps(self) -> "StepFunction":
        """The same function, with only the values that it takes."""
        starts, stops = np.append(-1, self.edges), np.append(self.edges, self.length).clip(max=self.length)
        return StepFunction(stops[stops > starts][:-1], self.values[stops > starts], self.length)

    def attained(self) -> np.ndarray:
        """The values that it takes, from left to right."""
        return self.without_empty_steps().values


def at_most(size: arb | Fraction, limit: Fraction) -> bool:
    return bool(size <= limit if isinstance(size, Fraction) else size <= ball(limit))
