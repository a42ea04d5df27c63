"""Real periodic functions whose Fourier coefficients fill an ellipsoid."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from ....exact import ball, ball_arithmetic, brief, ceiling, floor, round_down, round_up
from ....fourier import TrigPolynomial
from ....fourier.weighted.spectra import LengthWeight, Spectrum
from ....results import Membership, Net, Packing, Step, TooLarge
from ...base import ROUNDED_OUT, Ask, End, Question, Rule, rule
from ...vectors.bands import Bands, Rounding
from ...vectors.blocks import block_bound, volume_bound
from ..base import INSIDE, FunctionClass, convex_projection, log_mean_ball
from ..grid_search import best_grid
from ..shells import MOST_LOG_COUNT, shell_bands, shell_levels
from .coordinates import CoordinateNet, CoordinatePacking, Coordinates
from .nikolskii import nikolskii


class PeriodicClass(FunctionClass):
    """The real f of period 1 with sum |c_k|^2 / axis(|k|^2)^2 <= 1. Balls need `ball_arithmetic`."""

    C: Fraction
    is_convex = True

    @abstractmethod
    def axis(self, square: arb) -> arb:
        """The semi-axis at this squared length of k. Its logarithm is convex in `square`, and falls."""

    @abstractmethod
    def cutoff(self, eps: Fraction) -> arb:
        """About the length of k at which the semi-axis is eps < C."""

    def envelope(self, length: arb) -> arb:
        """At least the semi-axis, and such that envelope(2 r) / envelope(r) does not rise with r."""
        return self.axis(length * length)

    @property
    def scale(self) -> Fraction:
        return self.C

    def enclosing_ball(self) -> tuple[float, Fraction]:
        """In L2."""
        return 0.0, self.C

    def constant(self, value: float) -> TrigPolynomial:
        return TrigPolynomial([[0] * self.d], [value]).real

    def rules(self) -> Sequence[Rule]:
        return (origin, ellipsoid_volume, mean_volume, ellipsoid_cover, nikolskii, convex_projection)

    def packers(self) -> Mapping[str, Callable[[Question], Packing]]:
        return {"fourier": CoordinatePacking.build}

    def coverers(self, question: Question) -> Mapping[str, Callable[[Question], Net]]:
        return {"rounding": CoordinateNet.build} if question.kind == "external" else {}

    def net(self, question: Question, method: str | None) -> Net:
        # One centre is enough from eps = C on in L2, but not in the larger norms.
        return super().net(question, method or ("rounding" if question.metric.p > 2 else None))

    @ball_arithmetic()
    def bands(self, eps: Fraction, rounding: Rounding, unit: Fraction) -> Bands:
        """The ellipsoid in this unit of length, finest where its axes are near eps."""
        cutoff = self.cutoff(min(eps, self.C / 2))
        if not ((2 * cutoff).log1p() * max(self.d, 2) < MOST_LOG_COUNT and 1e-200 < self.C / unit < 1e200):
            raise TooLarge(f"{self!r} at eps = {brief(eps)} has too many axes, or too long ones, for floats")
        spectrum = Spectrum(self.d, LengthWeight(), euclidean=True)

        def below(level: int) -> int:
            low, high = spectrum.count_bounds(level - 1)
            return min(floor(high), (2 * math.isqrt(level - 1) + 1) ** self.d) if up else ceiling(low)

        up, levels = rounding == "up", shell_levels(round_up(cutoff), self.d, 2)
        return shell_bands(levels, lambda level: self.axis(arb(level)) / ball(unit), below, rounding)

    def draw(self, turn: int, rng: np.random.Generator) -> TrigPolynomial:
        """Coordinates at random on a sphere, on one axis, or all aligned into a peak."""
        basis = Coordinates(self.d, 1 + 2 * int(2 ** rng.uniform(0, 8)))
        shares = rng.standard_normal(basis.length)
        with ball_arithmetic():
            axes = np.array([max(0.0, round_down(self.axis(arb(square)))) for square in basis.squares()])
        if turn % 3 == 1:
            shares *= np.arange(basis.length) == rng.integers(basis.length)
        elif turn % 3 == 2:
            shares = axes / axes[0] * (np.arange(basis.length) % 2 + (np.arange(basis.length) == 0))
        return basis.function(INSIDE * np.where(axes > 1e-250, axes, 0) * shares / np.linalg.norm(shares))

    @ball_arithmetic()
    def _used(self, f: TrigPolynomial) -> arb:
        """The sum that is at most 1 for a member."""
        squares = (f.frequencies.astype(object) ** 2).sum(axis=1).tolist()
        shares = (
            (arb(c.real) * c.real + arb(c.imag) * c.imag) / self.axis(arb(square)) ** 2
            for square, c in zip(squares, f.coefficients.tolist(), strict=True)
            if c
        )
        return sum(shares, arb(0))

    def _misfit(self, f: TrigPolynomial) -> str:
        if f.d != self.d:
            return f"it is a function of {f.d} variables, not {self.d}"
        return "its values are not real" if (f - f.conjugate()).coefficients.any() else ""

    def contains(self, x: Any) -> Membership:
        """Decided for a `TrigPolynomial` of period 1, and unknown for any other function."""
        self.require_numbers()
        if not callable(x):
            raise TypeError(f"a member is a function, such as a TrigPolynomial; got {type(x).__name__}")
        if not isinstance(x, TrigPolynomial) or x.period != 1:
            return Membership("unknown", "only a TrigPolynomial of period 1 shows its Fourier coefficients")
        if reason := self._misfit(x):
            return Membership("no", reason)
        used = self._used(x)
        reason = f"its squared norm is about {brief(round_up(used))} times the limit"
        return Membership("yes" if used <= 1 else "no" if used > 1 else "unknown", reason)

    def require_member(self, f: Any) -> None:
        if not isinstance(f, TrigPolynomial) or f.period != 1:
            raise TypeError("this net rounds Fourier coefficients, so it needs a TrigPolynomial of period 1")
        if self._misfit(f) or not self._used(f) <= ROUNDED_OUT:
            super().require_member(f)


def _definition(space: PeriodicClass) -> Step:
    text = f"In the real Fourier basis of L2, {space!r} is an ellipsoid; its axes are given in units of eps."
    return Step("fourier-ellipsoid", text, status="proved")


@rule("external", "internal", side="upper")
def origin(question: Question, ask: Ask) -> Iterator[End]:
    if question.metric.p <= 2 and question.eps >= question.space.C:
        yield End.counted("upper", 1, Step("one-centre", "No member is farther than C from 0 in L2."))


def _through_bands(question: Question, rounding: Rounding) -> Iterator[End]:
    try:
        bands = question.space.bands(question.eps, rounding, question.eps)
    except TooLarge:
        return
    end = (block_bound if rounding == "up" else volume_bound)(bands, Fraction(1))
    yield replace(end, step=end.step.resting_on(_definition(question.space)))


@rule("external", side="lower")
def ellipsoid_volume(question: Question, ask: Ask) -> Iterator[End]:
    if question.metric.p >= 2:
        yield from _through_bands(question, "down")


@rule("external", side="upper")
def ellipsoid_cover(question: Question, ask: Ask) -> Iterator[End]:
    if question.metric.p <= 2:
        yield from _through_bands(question, "up")


@rule("external", side="lower")
def mean_volume(question: Question, ask: Ask) -> Iterator[End]:
    space, eps, d = question.space, question.eps, question.space.d

    def nats(sides: int) -> arb:
        degree, n = sides - 1, 2 * sides - 1
        # ln of the product of sin(x) / x over x = pi k / n, for |k| <= degree.
        damping = arb(n).log() + 2 * degree * (n / (2 * arb.pi())).log() - 2 * arb(sides).lgamma()
        typical = space.axis(arb(d * degree * sides) / 3).log() + d * damping / n
        whole = log_mean_ball(n**d, Fraction(1), Fraction(2)) - log_mean_ball(n**d, eps, question.metric.p)
        return n**d * typical + whole

    if eps < space.C:
        with ball_arithmetic():
            sides, found = best_grid(nats, 1, floor((2 * space.cutoff(eps) + 2).min(2 ** (1100 // d))))
        text = (
            "The means over (2K + 1)^d cells of the members of degree K fill an ellipsoid, whose volume the "
            "balls of a net must match."
        )
        yield End("lower", found, Step("mean-volume", text, values={"K": sides - 1}))
