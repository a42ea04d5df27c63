"""Kinn and Petersen, Section 7: approximation by networks. Reconstructed from the prose."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

import entropy_tools as et
from entropy_tools import networks
from entropy_tools.networks import Approximation
from entropy_tools.rates import Verdict, prove

from ..checks import check
from ..evidence import exactly, sampled
from .kp_calculus import ceil_log2

_CONSTANTS = "The constants c and s are not explicit, so the order of the size is a fitted slope."
_EPS = (Fraction(1, 50), Fraction(1, 400), Fraction(1, 3200))


_WAVE = [("-1/2", "1/2"), ("-1/2", "sin(3*x1)/4")]
_TARGETS: dict[str, Callable[[], Any]] = {
    "horizon": lambda: networks.HorizonFunction("sin(3*x1)/4"),
    "cell": lambda: et.TraceableSet([_WAVE]),
    "two cells": lambda: et.TraceableSet([_WAVE, [("-1/4", "1/4"), ("1/3 + x1^2", "1/2")]]),
    "function": lambda: networks.SmoothFunction("sin(3*x1) * cos(2*x2)"),
    "product": lambda: networks.PiecewiseSmooth([("cos(x1 + x2)", et.TraceableSet([_WAVE]))]),
    "products": lambda: networks.PiecewiseSmooth(
        [("cos(x1 + x2)", et.TraceableSet([_WAVE])), ("x1*x2", "x2 > 1/3 + x1^2")]
    ),
    **{
        f"fibre at {t}": lambda t=t: et.TraceableSet(
            [[("-1/2", "1/2"), ("-1/2", "1/2"), ("-1/2", "sin(3*x2 + 2*x1)/4")]]
        ).fibre(t)
        for t in ("-2/5", "0", "1/3")
    },
}


@cache
def _built(name: str, m: int) -> tuple[Any, list[Approximation]]:
    target = _TARGETS[name]()
    return target, [networks.approximate(target, eps, 1, m) for eps in _EPS]


def _approximation(name: str, depth: Callable[[int], Any], order: int, share: float) -> Iterator[Verdict]:
    """In the plane and in L1, at m = 1 and 2: the size should grow like eps^(-order / m)."""

    def guaranteed(m: int) -> bool:
        found = _built(name, m)[1]
        within = all(f.evidence == "certified" and f.error < eps for f, eps in zip(found, _EPS, strict=True))
        return within and max(f.depth for f in found) <= depth(m)

    def measured(m: int) -> bool:
        (target, found), x = _built(name, m), np.random.default_rng(0).random((4000, 2)) - 0.5
        truth, values = getattr(target, "indicator", target)(x), found[0](x)
        ranged = not np.isin(truth, (0, 1)).all() or 0 <= values.min() <= values.max() <= 1
        return bool(ranged and abs(values - truth).mean() < _EPS[0])

    def grows(m: int) -> bool:
        *_, coarse, fine = _built(name, m)[1]
        slope = math.log(fine.size / coarse.size) / math.log(_EPS[-2] / _EPS[-1])
        return slope <= share * order / m + 0.1 and fine.max_weight <= _EPS[-1] ** -4

    orders = [{"m": 2}] if order > 1 else [{"m": 1}, {"m": 2}]
    yield exactly(
        f"{name}: the certified error is below eps, at a depth within the bound", guaranteed, orders
    )
    yield sampled(f"{name}: so is the error at random points", measured, orders)
    yield sampled(f"{name}: the size has the stated order, and no weight exceeds eps^-4", grows, orders)


def _horizon_depth(m: int, base: int) -> int:
    """(2 + lg m) D with D = 14 + 2m/n at n = 2. `base` stands for the 14."""
    return (2 + ceil_log2(m)) * (base + m)


def _set_depth(cells: int, base: int) -> Callable[[int], int]:
    return lambda m: ceil_log2(2 * cells) + (3 + ceil_log2(m)) * (base + m)


def _product_depth(base: int) -> Callable[[int], int]:
    return lambda m: (5 + ceil_log2(2 * m)) * (base + 2 * m)


_WRONG: list[dict[str, Any]] = [{"share": 0.5}, {"base": -2}]


@check(
    "KP-T10",
    "A horizon function in the plane is within eps of a network of bounded depth and size c eps^(-1/m).",
    "tested",
    wrong=_WRONG,
    note=_CONSTANTS,
)
def horizon_functions(share: float = 1, base: int = 14) -> Iterator[Verdict]:
    yield from _approximation("horizon", lambda m: _horizon_depth(m, base), 1, share)


@check(
    "KP-T11",
    "One cell in the plane has the rate of Theorem 10, at the depth of Theorem 11.",
    "tested",
    wrong=_WRONG,
    note=_CONSTANTS,
)
def one_cell(share: float = 1, base: int = 14) -> Iterator[Verdict]:
    yield from _approximation("cell", _set_depth(1, base), 1, share)


@check(
    "KP-T1",
    "A union of two cells in the plane is within eps of a network with values in [0, 1], the depth of "
    "Theorem 1 and size c eps^(-1/m).",
    "tested",
    wrong=_WRONG,
    note=f"{_CONSTANTS} See also E-K3.",
)
def traceable_sets(share: float = 1, base: int = 14) -> Iterator[Verdict]:
    yield from _approximation("two cells", _set_depth(3, base), 1, share)


@check(
    "KP-C1",
    "Theorem 1 holds for three fibres of one set in three dimensions, with sizes within a factor of 2.",
    "tested",
    wrong=_WRONG,
    note=_CONSTANTS,
)
def fibres(share: float = 1, base: int = 14) -> Iterator[Verdict]:
    names = [name for name in _TARGETS if name.startswith("fibre")]
    for name in names:
        yield from _approximation(name, _set_depth(2, base), 1, share)
    sizes = [_built(name, 2)[1][-1].size for name in names]
    yield sampled("one constant serves these fibres", lambda: max(sizes) <= 2 * min(sizes))


@check(
    "KP-T12 or 13",
    "A smooth function in the plane is within eps of a network of bounded depth and size c eps^(-2/m), at m = 2.",
    "tested",
    wrong=_WRONG,
    note=f"{_CONSTANTS} The bound on the depth could not be recovered; that of Theorem 10 is used.",
)
def smooth_functions(share: float = 1, base: int = 14) -> Iterator[Verdict]:
    yield from _approximation("function", lambda m: _horizon_depth(m, base), 2, share)


@check(
    "KP-T14",
    "Smoothness mn/(p(n - 1)) balances a function against its boundary, and one product of a function and a "
    "cell has the rate of Theorem 1.",
    "tested",
    wrong=[{"share": 0.25}, {"base": -4}, {"smoothness": "m"}],
    note=f"{_CONSTANTS} See also E-K4.",
)
def one_product(share: float = 1, base: int = 25, smoothness: str = "m n/(p (n - 1))") -> Iterator[Verdict]:
    yield prove("n/k <= p (n - 1)/m", assume=[f"k >= {smoothness}", "m >= 1", "p >= 1", "n >= 2"])
    yield from _approximation("product", _product_depth(base), 1, share)


@check(
    "KP-T15",
    "A sum of two products of a function and a cell has the rate of Theorem 1.",
    "tested",
    wrong=[{"share": 0.25}, {"base": -4}],
    note=_CONSTANTS,
)
def sums_of_products(share: float = 1, base: int = 25) -> Iterator[Verdict]:
    yield from _approximation("products", _product_depth(base), 1, share)
