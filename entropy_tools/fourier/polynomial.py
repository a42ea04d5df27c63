"""Trigonometric polynomials in any dimension."""

import math
import numbers
from fractions import Fraction
from typing import Any

import numpy as np

from ..exact import Real, at_points, brief, integer, positive, round_down, round_up
from ..metrics import MetricLike, read_metric
from ..results import Bounds, Step
from ..results.questions import remembered
from .cube import cube_enclosures
from .evaluation import periodic_sum, read_terms
from .norms import Enclosure, check_norm, coefficient_bounds, periodic_enclosures

#: Frequencies stay below this, so that each is also an exact float.
MOST_DEGREE = 2**53
#: The most frequency entries (terms times d) that a product, a kernel or a construction may hold.
MOST_ENTRIES = 5 * 10**7


class TrigPolynomial:
    """The function sum_j coefficients[j] exp(2 pi i frequencies[j] . x / period). Immutable.

    Terms of equal frequency are added. Arithmetic rounds the coefficients to floats; `norm` is
    certified for the coefficients as they are stored.

    >>> f = TrigPolynomial([[1], [-1]], [0.5, 0.5])
    >>> round(float(f(0.5).real), 9), 0.5 in (f * f).norm("L1")
    (-1.0, True)
    """

    __array_ufunc__ = None  # so that a NumPy scalar times a polynomial is a polynomial

    def __init__(self, frequencies: Any, coefficients: Any, period: Real = 1) -> None:
        rows, values = read_terms(frequencies, coefficients, "coefficients", complex)
        if (rows != np.rint(rows)).any():
            raise ValueError("frequencies must be integers: use `period=`, or CosineSum for real frequencies")
        if (np.abs(rows) >= MOST_DEGREE).any():
            raise ValueError("frequencies must be below 2**53 in size")
        self._frequencies, self._coefficients = _merge(rows.astype(np.int64), values)
        self._frequencies.flags.writeable = self._coefficients.flags.writeable = False
        self._period = positive(period, "period")

    @property
    def frequencies(self) -> np.ndarray:
        return self._frequencies

    @property
    def coefficients(self) -> np.ndarray:
        return self._coefficients

    @property
    def period(self) -> Fraction:
        return self._period

    @property
    def d(self) -> int:
        return self.frequencies.shape[1]

    @property
    def terms(self) -> int:
        return len(self.coefficients)

    @property
    def degrees(self) -> np.ndarray:
        """max_i |k_i| for each term."""
        return np.abs(self.frequencies).max(axis=1)

    @property
    def degree(self) -> int:
        return int(self.degrees.max(initial=0))

    def __repr__(self) -> str:
        period = "" if self.period == 1 else f", period {brief(self.period)}"
        return f"TrigPolynomial({self.terms} terms, d = {self.d}, degree {self.degree}{period})"

    def __call__(self, x: Any) -> Any:
        """Complex values at the rows of `x`."""
        period = float(self.period)
        return at_points(
            lambda rows: periodic_sum(
                self.frequencies, self.coefficients, rows if period == 1 else rows / period
            ),
            x,
            self.d,
        )

    def _like(self, frequencies: np.ndarray, coefficients: np.ndarray) -> "TrigPolynomial":
        merged = TrigPolynomial(frequencies, coefficients, self.period)
        return merged if merged.coefficients.all() else merged.select(merged.coefficients != 0)

    def select(self, keep: np.ndarray) -> "TrigPolynomial":
        """The terms picked by a mask or by positions."""
        return TrigPolynomial(self.frequencies[keep], self.coefficients[keep], self.period)

    def scaled_by(self, multipliers: Any) -> "TrigPolynomial":
        """Multiply each coefficient by its own factor."""
        return self._like(self.frequencies, self.coefficients * multipliers)

    def truncate(self, degree: int) -> "TrigPolynomial":
        """The terms with max_i |k_i| <= degree."""
        return self.select(self.degrees <= min(integer(degree, "degree"), MOST_DEGREE))

    def n_term(self, n: int) -> "TrigPolynomial":
        """The n largest terms: the best n-term approximation in L2 over a period."""
        return self.select(np.sort(np.argsort(-np.abs(self.coefficients), kind="stable")[: integer(n, "n")]))

    def conjugate(self) -> "TrigPolynomial":
        return self._like(-self.frequencies, self.coefficients.conj())

    @property
    def real(self) -> "TrigPolynomial":
        """The real part. It evaluates to real numbers."""
        half = (self + self.conjugate()) / 2
        return _RealPolynomial(half.frequencies, half.coefficients, self.period)

    def _partner(self, other: Any) -> "TrigPolynomial | None":
        if isinstance(other, numbers.Complex):
            return self._like(np.zeros((1, self.d)), np.array([complex(other)]))
        if not isinstance(other, TrigPolynomial):
            return None
        if (self.d, self.period) != (other.d, other.period):
            raise ValueError(f"the dimensions or periods differ: {self!r} and {other!r}")
        return other

    def __add__(self, other: Any) -> "TrigPolynomial":
        if (g := self._partner(other)) is None:
            return NotImplemented
        return self._like(
            np.vstack([self.frequencies, g.frequencies]), np.append(self.coefficients, g.coefficients)
        )

    __radd__ = __add__

    def __neg__(self) -> "TrigPolynomial":
        return self.scaled_by(-1)

    def __sub__(self, other: Any) -> "TrigPolynomial":
        return NotImplemented if (g := self._partner(other)) is None else self + -g

    def __rsub__(self, other: Any) -> "TrigPolynomial":
        return -self + other

    def __mul__(self, other: Any) -> "TrigPolynomial":
        return NotImplemented if (g := self._partner(other)) is None else self._like(*_product(self, g))

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> "TrigPolynomial":
        if not isinstance(other, numbers.Complex):
            return NotImplemented
        if other == 0:
            raise ZeroDivisionError("division of a polynomial by zero")
        return self._like(self.frequencies, self.coefficients / complex(other))

    def __pow__(self, exponent: int) -> "TrigPolynomial":
        result = self * 0 + 1
        for bit in f"{integer(exponent, 'exponent'):b}":
            result = result * result * self if bit == "1" else result * result
        return result

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TrigPolynomial):
            return NotImplemented
        return (self.d, self.period) == (other.d, other.period) and (self - other).terms == 0

    @remembered
    def norm(self, metric: MetricLike = "L2") -> Bounds:
        """Enclose the L^p norm on the unit cube, for p >= 1.

        Guarantee: the ends hold for the stored coefficients. They are far apart only where a grid
        that resolves the spectrum would take more than about a second.
        """
        parsed = read_metric(metric)
        check_norm(parsed, "a polynomial")
        quantity, nonzero = f"{parsed} norm of {self!r}", self.coefficients != 0
        if not nonzero.any():
            zero = Step("parseval", "Every coefficient is zero.")
            return Bounds(0.0, 0.0, quantity, zero, zero)
        # A power of two brings the largest coefficient near 1, so that nothing overflows.
        parts = self.coefficients[nonzero].view(float)
        shift = int(np.frexp(np.abs(parts).max())[1])
        frequencies, coefficients = self.frequencies[nonzero], np.ldexp(parts, -shift).view(complex)
        found: list[Enclosure]
        if len(coefficients) == 1:
            found = [coefficient_bounds(coefficients, parsed.p)]
        elif self.period.numerator == 1:
            found = [coefficient_bounds(coefficients, parsed.p)]
            found += periodic_enclosures(frequencies, coefficients, parsed.p)
        else:
            found = list(cube_enclosures(frequencies / float(self.period), coefficients, parsed.p))
        low, high = max(found, key=lambda e: e.lower), min(found, key=lambda e: e.upper)
        scale = Fraction(2) ** shift
        ends = round_down(Fraction(low.lower) * scale), round_up(Fraction(high.upper) * scale)
        return Bounds(*ends, quantity, low.step, high.step)


class _RealPolynomial(TrigPolynomial):
    def __call__(self, x: Any) -> Any:
        return super().__call__(x).real


def _merge(rows: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Add the values of equal rows. Rows that are all different keep their order."""
    if len(rows) < 2:
        return rows, values
    low = rows.min(axis=0)
    sides = (rows.max(axis=0) - low + 1).tolist()
    if len(sides) <= 32 and math.prod(sides) < 2**62:
        order = np.argsort(np.ravel_multi_index(tuple((rows - low).T), sides), kind="stable")
    else:
        order = np.lexsort(rows.T[::-1])
    ordered = rows[order]
    starts = np.flatnonzero(np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1)))
    return (
        (rows, values)
        if len(starts) == len(rows)
        else (ordered[starts], np.add.reduceat(values[order], starts))
    )


def _product(f: TrigPolynomial, g: TrigPolynomial) -> tuple[np.ndarray, np.ndarray]:
    pairs = f.terms * g.terms
    if pairs > 10**6:
        lows = [h.frequencies.min(axis=0) for h in (f, g)]
        sides = [h.frequencies.max(axis=0) - low + 1 for h, low in zip((f, g), lows, strict=True)]
        if math.prod((sides[0] + sides[1]).tolist()) * f.d <= min(pairs // 4, MOST_ENTRIES):
            from scipy.signal import fftconvolve

            boxes = [np.zeros(side, dtype=complex) for side in sides]
            for h, low, box in zip((f, g), lows, boxes, strict=True):
                box[tuple((h.frequencies - low).T)] = h.coefficients
            # The supports' own product tells true terms from the FFT's noise.
            support = fftconvolve(*((box != 0).astype(float) for box in boxes)) > 0.5
            return np.argwhere(support) + lows[0] + lows[1], fftconvolve(*boxes)[support]
    if pairs * f.d > MOST_ENTRIES:
        raise ValueError(
            f"the product has {brief(pairs)} terms, too many to hold: the limit is {MOST_ENTRIES // f.d}"
        )
    sums = f.frequencies[:, None, :] + g.frequencies[None, :, :]
    return sums.reshape(-1, f.d), np.outer(f.coefficients, g.coefficients).ravel()
