"""What the sets of vectors share: reading a vector, sampling, choosing a construction, and three rules."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any, TypeVar

import numpy as np
from flint import arb

from ...counting.subsets import precision_for
from ...exact import Real, Seed, ball, ball_arithmetic, brief, choice, integer, positive, round_down, round_up
from ...finite.tables import read_table
from ...metrics import L2, Metric
from ...results import Membership, Net, Packing, Step, TooLarge
from ..base import Ask, End, EntropyOrders, MetricSet, Question, rule
from ..parameters import is_symbolic
from .norms import LONGEST, Exponent, above, below, comparison
from .witnesses import Centre, NetCode, PackingCode, VectorNet, VectorPacking

MOST_DIMENSION = 10**100
#: Samples stay this far inside a curved boundary, which is more than their rounding.
INSIDE = 1 - 1e-12
#: A sphere or a simplex holds almost no vector of floats, so its equation is read to this relative error.
ROUNDING = 2.0**-48
#: Up to this dimension, the lower end takes in the explicit packings.
_MOST_PLANNED = 512
#: Codes of supports are found by a search, which is quick up to this dimension.
_MOST_SEARCHED = 14
_MOST_SAMPLED = 2**28

Code = TypeVar("Code", PackingCode, NetCode)


def read_dimension(n: Any, least: int = 1) -> Any:
    return n if is_symbolic(n) else integer(n, "n", least, MOST_DIMENSION)


def read_exponent(p: Real) -> Exponent:
    if p == math.inf or (isinstance(p, str) and p.strip().lower() in ("inf", "infinity", "oo", "∞")):
        return math.inf
    if not Fraction(1, 100) <= (exact := positive(p, "p")) <= 10**6:
        raise ValueError(f"p must be inf or lie between 0.01 and 1e6, got {brief(exact)}")
    return exact


def read_length(value: Real, name: str) -> Fraction:
    if not Fraction(1, 10**150) <= (exact := positive(value, name)) <= 10**150:
        raise ValueError(f"{name} must lie between 1e-150 and 1e150, got {brief(exact)}")
    return exact


def read_numbers(values: Any, name: str) -> np.ndarray:
    """A flat sequence at its exact values: float64, or Fractions where that would round."""
    rows = read_table(
        [values] if np.isscalar(values) or isinstance(values, Fraction) else values, name=name
    ).rows
    if min(rows.shape) > 1 or rows.dtype.kind == "c":
        raise ValueError(
            f"{name} must be a flat sequence of real numbers, got {rows.dtype} of shape {rows.shape}"
        )
    if rows.dtype.kind in "iu" and np.abs(rows.astype(float)).max(initial=0) >= 2**53:
        return np.array([Fraction(x) for x in rows.ravel().tolist()], object)
    return rows.ravel() if rows.dtype == object else rows.ravel().astype(float)


def lower_end(nats: arb, step: Step) -> End:
    return End("lower", max(round_down(nats), 0.0), step)


def upper_end(nats: arb, step: Step) -> End:
    return End("upper", max(round_up(nats), 0.0), step)


def carried(end: End, step: Step) -> End:
    """The same end for another question, by the reason in `step`. The witness stays behind."""
    return End(end.side, end.nats, step.resting_on(end.step), end.count)


class VectorSet(MetricSet):
    """A compact subset of R^n. `n` may be a SymPy symbol, for `entropy_rate` alone."""

    n: Any
    norm_order = "vectors"
    #: Whether `middle()` is a member.
    holds_middle = True

    @property
    def dimension(self) -> Any:
        """The entropy is this times ln(1/eps), to first order."""
        return self.n

    @abstractmethod
    def within(self, eps: Fraction, q: Exponent) -> bool:
        """Whether every member is certified to be within eps of `middle()`."""

    @abstractmethod
    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """One member, most often an extreme one."""

    @abstractmethod
    def decide(self, x: np.ndarray) -> Membership:
        """Membership for n exact numbers."""

    @abstractmethod
    def is_near(self, x: np.ndarray) -> bool:
        """Whether n floats are a member up to a relative error of 1e-10, which every net allows for."""

    @abstractmethod
    def packers(self, eps: Fraction, q: Exponent) -> Mapping[str, Callable[[], PackingCode]]: ...

    @abstractmethod
    def coders(self, eps: Fraction, q: Exponent, internal: bool) -> Mapping[str, Callable[[], NetCode]]: ...

    def middle(self) -> np.ndarray:
        return np.zeros(self.n)

    def exponent(self, metric: Metric) -> Exponent:
        """On a line all the norms agree, and the sup norm has the exact answers."""
        return math.inf if self.n == 1 else metric.p

    def check_question(self, metric: Metric) -> None:
        if is_symbolic(self.n):
            raise ValueError(f"{self!r} has a symbolic parameter: give it a number, or use entropy_rate")
        super().check_question(metric)
        if 10**6 < metric.p < math.inf:
            raise ValueError(f"the exponent of the metric must be inf or at most 1e6, got {brief(metric.p)}")

    def _check_length(self, rows: int = 1) -> None:
        self.check_question(L2)
        if self.n > LONGEST or rows * self.n > _MOST_SAMPLED:
            raise TooLarge(
                f"explicit vectors have at most {LONGEST} coordinates, and a sample 2**28 numbers; got {rows} of "
                f"{self!r}. The entropies have no such limit"
            )

    def sample(self, k: int = 1, rng: Seed = 0) -> np.ndarray:
        """`k` members as rows. They favour the extreme points, and are not uniform."""
        self._check_length(k := integer(k, "k"))
        generator, rows = np.random.default_rng(rng), np.empty((k, self.n))
        for row in rows:
            row[:] = self.draw(generator)
        return rows

    def contains(self, x: Any) -> Membership:
        """Decided for the exact values of the entries of x."""
        self.check_question(L2)
        if callable(x):
            return Membership("no", "it is a function, not a vector")
        vector = read_numbers(x, "x")
        if len(vector) != self.n:
            return Membership("no", f"it has {len(vector)} coordinates, not {brief(self.n)}")
        return self.decide(vector)

    def read_member(self, x: Any) -> np.ndarray:
        vector = read_numbers(x, "x")
        if len(vector) != self.n or not self.is_near(vector.astype(float)):
            raise ValueError(f"x is outside {self!r}: {self.contains(vector).reason}")
        return vector

    def _offers(self, builders: Mapping[str, Callable[[], Code]], method: str | None) -> list[Code]:
        self._check_length()
        name = None if method is None else choice(method, "method", builders)
        found, refusals = [], []
        for build in builders.values() if name is None else [builders[name]]:
            try:
                with ball_arithmetic():
                    found.append(build())
            except TooLarge as refusal:
                refusals.append(refusal)
        # A sparse code or one axis always fits, but it is no answer where the fine grid is too large.
        if refusals and (not found or {"sparse", "axis"} & builders.keys()):
            raise refusals[0]
        return found

    def packing(self, question: Question, method: str | None) -> Packing:
        offers = self._offers(self.packers(question.eps, self.exponent(question.metric)), method)
        return VectorPacking(self, question.eps, question.metric, max(offers, key=lambda code: code.size))

    def net(self, question: Question, method: str | None) -> Net:
        eps, q, internal = question.eps, self.exponent(question.metric), question.kind == "internal"
        builders = self.coders(eps, q, internal)
        if method is None and (self.holds_middle or not internal) and self.within(eps, q):
            radius = round_down(eps)
            radius = radius if self.within(Fraction(radius), q) else round_up(eps)
            builders = {"centre": lambda: Centre(self.middle(), radius)}
        if not builders:
            raise ValueError(
                f"the explicit nets of {self!r} have centres outside the set: leave out `internal`"
            )
        return VectorNet(
            self, eps, question.metric, min(self._offers(builders, method), key=lambda code: code.size)
        )

    def orders(self, metric: Metric) -> EntropyOrders:
        import sympy

        MetricSet.check_question(self, metric)
        n, eps = sympy.S(self.n), sympy.Symbol("eps", positive=True)
        if self.dimension == 0:
            raise ValueError(f"{self!r} is one point, so its entropy is 0 at every eps")
        order = sympy.S(self.dimension) * sympy.log(1 / eps)
        text = "Volume from below and a grid from above both give the dimension times ln(1/eps)."
        symbols = tuple(n.free_symbols)
        assume = (sympy.S(self.dimension) >= 1,) if symbols else ()
        return EntropyOrders(order, order, assume, symbols, Step("finite-dimension", text, status="proved"))


def is_open(question: Question) -> bool:
    """Whether the answer may be more than 1."""
    space, eps = question.space, question.eps
    return not space.within(eps / 2 if _by_diameter(question) else eps, space.exponent(question.metric))


def _by_diameter(question: Question) -> bool:
    return question.kind == "packing" or (question.kind == "internal" and not question.space.holds_middle)


def vector_rule(*kinds: Any, side: Any = None) -> Any:
    """A rule that is given the exponent of the metric, and runs in ball arithmetic on open questions only."""

    def declare(function: Callable[[Question, Exponent, Ask], Iterator[End]]) -> Any:
        def run(question: Question, ask: Ask) -> list[End]:
            if not is_open(question):
                return []
            with precision_for(question.space.n):
                return list(function(question, question.space.exponent(question.metric), ask))

        return rule(*kinds, side=side)(run)

    return declare


@rule("external", "internal", "packing", side="upper")
def one_centre(question: Question, ask: Ask) -> Iterator[End]:
    if not is_open(question):
        radius = "eps / 2" if _by_diameter(question) else "eps"
        yield End.counted("upper", 1, Step("one-centre", f"Every member is within {radius} of the middle."))


@vector_rule("internal", side="upper")
def projection(question: Question, q: Exponent, ask: Ask) -> Iterator[End]:
    if question.space.is_convex and (q == 2 or question.space.n == 1):
        text = "Projecting a centre on a closed convex set brings it no farther from any member."
        yield carried(
            ask(replace(question, kind="external"), "upper"), Step("projection", text, status="proved")
        )


@vector_rule("packing", side="lower")
def constructed(question: Question, q: Exponent, ask: Ask) -> Iterator[End]:
    if question.space.n <= _MOST_PLANNED:
        for name, build in question.space.packers(question.eps, q).items():
            if name == "sparse" and question.space.n > _MOST_SEARCHED:
                continue
            try:
                code = build()
            except TooLarge:
                continue
            yield End.counted("lower", int(code.size), code.derivation())


@vector_rule("external", "internal", "packing")
def through_l2(question: Question, q: Exponent, ask: Ask) -> Iterator[End]:
    if q != 2 and (n := question.space.n) > 1:
        wide, narrow = ball(question.eps) * comparison(n, q, 2), ball(question.eps) / comparison(n, 2, q)
        for side, eps in (("lower", above(wide)), ("upper", below(narrow))):
            text = f"By Hoelder's inequality the L2 bound at the radius r carries over to {question.metric}."
            end = ask(replace(question, metric=L2, eps=eps), side)  # type: ignore[arg-type]
            yield carried(end, Step("norm-comparison", text, values={"r": eps}))
