"""The Dirichlet, Fejer and de la Vallee Poussin kernels, their Lebesgue constants, and smoothing.

All three are means V(m, n) of the Dirichlet kernels of orders m to n - 1: the multiplier is 1 up to
|k| = m and falls linearly to 0 at |k| = n.
"""

import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import acb, arb

from ..exact import (
    Real,
    ball,
    ball_arithmetic,
    brief,
    choice,
    finite_array,
    integer,
    positive,
    round_down,
    round_up,
)
from ..results import Bounds, Step
from ..results.questions import remembered
from .polynomial import MOST_DEGREE, MOST_ENTRIES, TrigPolynomial

_MOST_LEBESGUE_ORDER = 10**5


def _corners(kernel: str, order: int, end: int | None = None) -> tuple[int, int]:
    name = choice(kernel, "kernel", ("dirichlet", "fejer", "vallee-poussin"))
    if end is not None and name != "vallee-poussin":
        raise ValueError("only the de la Vallee Poussin kernel takes `end`")
    order = integer(order, "order", 0 if name == "dirichlet" or end is not None else 1, MOST_DEGREE)
    if name == "vallee-poussin":
        return order, 2 * order if end is None else integer(end, "end", order + 1, 2 * MOST_DEGREE)
    return (order, order + 1) if name == "dirichlet" else (0, order)


def _smoothed(f: TrigPolynomial, flat: int, end: int) -> TrigPolynomial:
    return f.scaled_by(np.clip((end - np.abs(f.frequencies)) / (end - flat), 0, 1).prod(axis=1))


def _box(sides: int, d: int, what: str) -> np.ndarray:
    """The rows of {0, ..., sides - 1}^d."""
    if d * math.log(sides) + math.log(d) > math.log(MOST_ENTRIES):
        raise ValueError(
            f"{what} needs {brief(sides)}^{d} points, too many to hold: the limit is {MOST_ENTRIES // d}"
        )
    return np.arange(sides**d)[:, None] // sides ** np.arange(d)[::-1] % sides


def _kernel(flat: int, end: int, d: int) -> TrigPolynomial:
    rows = _box(2 * end - 1, integer(d, "d", 1), "the kernel") - (end - 1)
    return _smoothed(TrigPolynomial(rows, np.ones(len(rows))), flat, end)


def dirichlet_kernel(order: int, d: int = 1) -> TrigPolynomial:
    """The sum of all exponentials with max_i |k_i| <= order."""
    return _kernel(*_corners("dirichlet", order), d)


def fejer_kernel(order: int, d: int = 1) -> TrigPolynomial:
    """The mean of the Dirichlet kernels of orders 0 to order - 1, on each axis."""
    return _kernel(*_corners("fejer", order), d)


def vallee_poussin_kernel(order: int, d: int = 1, end: int | None = None) -> TrigPolynomial:
    """The mean of the Dirichlet kernels of orders `order` to `end` - 1, on each axis; `end` is 2 order."""
    return _kernel(*_corners("vallee-poussin", order, end), d)


@remembered
def lebesgue_constant(kernel: str, order: int, d: int = 1, end: int | None = None) -> Bounds:
    """Enclose the L1 norm of the "dirichlet", "fejer" or "vallee-poussin" kernel.

    Guarantee: the kernel is integrated between its exact zeros in ball arithmetic.

    >>> lebesgue_constant("vallee-poussin", 1000)
    Lebesgue constant of the vallee-poussin kernel of order 1000, d = 1: [1.43599, 1.436] (certified)
    """
    corners, d = _corners(kernel, order, end), integer(d, "d", 1)
    flat, last = (corner // math.gcd(*corners) for corner in corners)  # the norm depends on their ratio only
    if last > _MOST_LEBESGUE_ORDER + 1:
        raise ValueError(f"order {brief(last - 1)} is past the limit of {_MOST_LEBESGUE_ORDER}")
    with ball_arithmetic(96):
        terms = [min(arb(1), arb(last - k) / (last - flat)) / (arb.pi() * k) for k in range(1, last)]
        primitive: dict[Fraction, arb] = {}
        for count in {last + flat, last - flat}:  # the zeros are multiples of 1 / count
            folded = [acb(0)] * count
            for k, term in enumerate(terms, 1):
                folded[k % count] += term
            for j, value in enumerate(acb.dft(folded)[: count // 2 + 1]):
                primitive[Fraction(j, count)] = arb(j) / count - value.imag
        primitive[Fraction(1, 2)] = ball(0.5)
        values = [primitive[zero] for zero in sorted(primitive, key=float)]
        norm = (2 * sum(abs(b - a) for a, b in itertools.pairwise(values))) ** d
    step = Step("lebesgue", "The kernel is integrated exactly between its zeros, which are rational.")
    quantity = f"Lebesgue constant of the {kernel} kernel of order {brief(order)}, d = {d}"
    return Bounds(round_down(norm), round_up(norm), quantity, step, step)


def vallee_poussin(
    f: TrigPolynomial | Callable[[np.ndarray], Any],
    order: int,
    d: int | None = None,
    *,
    period: Real = 1,
    samples: int | None = None,
) -> TrigPolynomial:
    """Convolve f with the de la Vallee Poussin kernel: frequencies up to `order` stay, those from 2 order go.

    A callable takes (points, d) rows; `d` defaults to its attribute `d`, else to 1. It is sampled at
    `samples` points per axis, so its frequencies above samples - 2 order alias into the result.

    >>> vallee_poussin(TrigPolynomial([2, 3, 4], [1, 1, 1]), 2).coefficients.real.tolist()
    [1.0, 0.5]
    """
    flat, end = _corners("vallee-poussin", order)
    if isinstance(f, TrigPolynomial):
        return _smoothed(f, flat, end)
    if not callable(f):
        raise TypeError(f"f must be a TrigPolynomial or a periodic callable, got {type(f).__name__}")
    d = integer(getattr(f, "d", 1) if d is None else d, "d", 1)
    default = max(4 * flat, min(max(64 * flat, 4096), int(2 ** (20 / d))))
    sides = integer(default if samples is None else samples, "samples", 4 * flat)
    points = _box(sides, d, "sampling") * (float(positive(period, "period")) / sides)
    try:
        values = finite_array(f(points), "the values of f", complex)
    except IndexError as error:
        raise ValueError(f"f failed on points of shape {points.shape}: pass its dimension as `d`") from error
    if values.shape not in ((), (len(points),), (len(points), 1)):
        raise ValueError(f"f must return one value for each of {len(points)} rows, got shape {values.shape}")
    spectrum = np.fft.fftn(np.broadcast_to(values.ravel(), len(points)).reshape([sides] * d), norm="forward")
    rows = _box(2 * end - 1, d, "the result") - (end - 1)
    return _smoothed(TrigPolynomial(rows, spectrum[tuple(rows.T)], period), flat, end)
