"""Kinn and Petersen, Section 7: the calculus of networks. Reconstructed from the prose."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from entropy_tools import networks
from entropy_tools.networks import ReLUNetwork
from entropy_tools.rates import Verdict, prove

from ..checks import check
from ..evidence import exactly, sampled


def ceil_log2(k: int) -> int:
    return (k - 1).bit_length()


def _exact_values(network: ReLUNetwork, x: Sequence[Any]) -> list[Fraction]:
    """The outputs in rational arithmetic, from the raw weights."""
    values = list(map(Fraction, x))
    for number, (matrix, bias) in enumerate(network.layers):
        inputs, values = (
            [max(v, Fraction(0)) for v in values] if number else values,
            list(map(Fraction, bias)),
        )
        entries = matrix.tocoo()
        for row, column, weight in zip(entries.row, entries.col, entries.data, strict=True):
            values[row] += Fraction(weight) * inputs[column]
    return values


def _example(depth: int, inputs: int = 2) -> ReLUNetwork:
    """A network with one output and small whole weights, on which float64 is exact."""
    rng = np.random.default_rng([depth, inputs])
    shapes = pairwise([inputs, *[3] * depth, 1])
    return ReLUNetwork((rng.choice([-1, 1, 2], (m, n)), rng.integers(-1, 3, m)) for n, m in shapes)


_DEPTHS = [{"a": a, "b": b} for a in range(4) for b in range(4)]
_POINTS = [(Fraction(i, 3), Fraction(j, 2)) for i in (-4, 0, 5) for j in (-3, 1)]
_INSTANCES = "The networks have whole weights, and are compared at six rational points."


def _side_by_side(
    join: Callable[..., ReLUNetwork], values: Callable[..., list[Fraction]], factor: Fraction
) -> Verdict:
    def holds(a: int, b: int) -> bool:
        f, g = _example(a), _example(b)
        both = join(f, g)
        same = all(
            _exact_values(both, x) == values(*_exact_values(f, x), *_exact_values(g, x)) for x in _POINTS
        )
        return same and both.depth == max(a, b) and both.size <= factor * (f.size + g.size + abs(a - b))

    return exactly("the values, the depth and the size are as stated, at depths a and b", holds, _DEPTHS)


@check(
    "KP-L12",
    "Sixteen pairs of networks of depth up to 3 run in parallel at the larger depth, with at most twice their "
    "sizes and twice the gap in depth.",
    "certified",
    wrong={"factor": "1/2"},
    note=_INSTANCES,
)
def parallel_networks(factor: str = "2") -> Iterator[Verdict]:
    yield _side_by_side(networks.parallel, lambda u, v: [u, v], Fraction(factor))


@check(
    "KP-L17",
    "For sixteen pairs of networks of depth up to 3, the sum meets the bounds of their parallel network.",
    "certified",
    wrong={"factor": "1/2"},
    note=_INSTANCES,
)
def sums(factor: str = "2") -> Iterator[Verdict]:
    yield _side_by_side(networks.add, lambda u, v: [u + v], Fraction(factor))


@check(
    "KP-L14",
    "For sixteen pairs of networks of depth up to 3, composing adds their depths and 1, and at most doubles the "
    "sum of their sizes.",
    "certified",
    wrong=[{"factor": 1}, {"extra": 0}],
    note=_INSTANCES,
)
def composition(factor: int = 2, extra: int = 1) -> Iterator[Verdict]:
    def holds(a: int, b: int) -> bool:
        outer, inner = _example(a, 1), _example(b)
        both = networks.compose(outer, inner)
        same = all(_exact_values(both, x) == _exact_values(outer, _exact_values(inner, x)) for x in _POINTS)
        return same and both.depth == a + b + extra and both.size <= factor * (outer.size + inner.size)

    yield exactly("the values, the depth and the size are as stated, at depths a and b", holds, _DEPTHS)


@check(
    "KP-L13",
    "For k up to 33, the minimum and the maximum of k inputs have depth ceil(log2 k) and size at most 16 k.",
    "certified",
    wrong={"factor": 4},
    note="The identity behind each layer is proved; whole networks are compared on every order of four inputs.",
)
def extremes(factor: int = 16) -> Iterator[Verdict]:
    yield prove("max(a - b, 0) + max(b, 0) - max(-b, 0) == max(a, b)")

    def counts(k: int) -> bool:
        return all(
            f.depth <= ceil_log2(k) and f.size <= factor * k
            for f in (networks.minimum(k), networks.maximum(k))
        )

    yield exactly("the depth and the size are as stated", counts, ({"k": k} for k in range(1, 34)))
    both = networks.parallel(networks.minimum(4), networks.maximum(4))
    orders = ({"x": x} for x in permutations((-3, -1, 2, 7)))
    yield exactly("the values are exact", lambda x: _exact_values(both, x) == [min(x), max(x)], orders)


@check(
    "KP-L16",
    "With s stages, multiplication within eps has depth 2s and a size of order eps^(-1/(2s)).",
    "tested",
    wrong=[{"share": 0.01}, {"root": 4}],
    note="For s up to 3 and eps down to 1e-6. The counts are exact, and the error is sampled.",
)
def multiplication(share: float = 1, root: int = 2) -> Iterator[Verdict]:
    cases = [{"stages": s, "eps": Fraction(1, 10**k)} for s in (1, 2, 3) for k in (2, 4, 6)]
    x = np.random.default_rng(0).uniform(-1, 1, (1000, 2))

    def counts(stages: int, eps: Fraction) -> bool:
        product = networks.multiplication(eps, 1, stages)
        return (
            product.depth == 2 * stages and Fraction(product.size, 24 * stages) ** (root * stages) <= 1 / eps
        )

    def near(stages: int, eps: Fraction) -> bool:
        return bool(abs(networks.multiplication(eps, 1, stages)(x) - x.prod(axis=1)).max() <= share * eps)

    yield exactly("the depth is 2s, and the size at most 24 s eps^(-1/(2s))", counts, cases)
    yield sampled("the error is within eps", near, cases)
