"""What the classes of real functions on the unit cube have in common."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from ...exact import (
    Seed,
    ball,
    brief,
    choice,
    integer,
)
from ...metrics import L2, Metric
from ...results import Check, Net, Packing, Step, TooLarge
from ..base import Ask, End, EntropyOrders, MetricSet, Question, rule
from ..parameters import is_symbolic
from ..vectors.norms import inverse, log_unit_volume
from ..witnesses.constants import OneCentre
from ..witnesses.sampling import check_round_trips

#: Members are built this far inside a boundary, so that rounding cannot push them out.
INSIDE = 1 - 1e-9


class FunctionClass(MetricSet):
    """Real functions on [0, 1]^d. A member is a callable on (points, d) rows."""

    d: Any
    norm_order = "functions"

    @abstractmethod
    def enclosing_ball(self) -> tuple[float, Fraction]:
        """A constant, and a sup distance from it that no member exceeds."""

    @abstractmethod
    def constant(self, value: float) -> Any:
        """The constant function."""

    @property
    def scale(self) -> Fraction:
        """The size of a member, against which eps counts as small or large."""
        return self.enclosing_ball()[1]

    def require_member(self, f: Any) -> None:
        if (verdict := self.contains(f)).answer == "no":
            raise ValueError(f"the function is not in {self!r}: {verdict.reason}")

    @abstractmethod
    def draw(self, turn: int, rng: np.random.Generator) -> Any:
        """One member. Successive turns give different kinds."""

    @abstractmethod
    def packers(self) -> Mapping[str, Callable[[Question], Packing]]:
        """The explicit packings, by the name of their method."""

    def coverers(self, question: Question) -> Mapping[str, Callable[[Question], Net]]:
        """The nets that answer this question, best first."""
        return {}

    def require_numbers(self) -> None:
        if any(map(is_symbolic, vars(self).values())):
            raise ValueError(f"{self!r} has a symbolic parameter: give it a number, or use entropy_rate")

    def check_question(self, metric: Metric) -> None:
        self.require_numbers()
        super().check_question(metric)

    def sample(self, k: int = 1, rng: Seed = 0) -> list[Any]:
        """`k` members, most of them on the boundary of the class."""
        self.require_numbers()
        self._require_floats(self.scale)
        generator = np.random.default_rng(rng)
        first = int(generator.integers(12))
        return [self.draw(first + i, generator) for i in range(integer(k, "k", most=10**6))]

    def _require_floats(self, eps: Fraction) -> None:
        if not 1e-100 < self.scale < 1e100 or eps * 10**9 < self.scale:
            raise TooLarge(
                "explicit members are floats, so their size must lie between 1e-100 and 1e100, and eps be at "
                f"least 1e-9 of it; got {self!r} and eps = {brief(eps)}"
            )

    def packing(self, question: Question, method: str | None) -> Packing:
        packers = self.packers()
        self._require_floats(question.eps)
        names = list(packers) if method is None else [choice(method, "method", packers)]
        return max((packers[name](question) for name in names), key=lambda packing: packing.count())

    def net(self, question: Question, method: str | None) -> Net:
        if method is None and question.eps >= self.enclosing_ball()[1]:
            return OneCentre(self, question.eps, question.metric)
        coverers = self.coverers(question)
        if not coverers:
            kind = "internal net" if question.kind == "internal" else "net"
            raise ValueError(f"no explicit {kind} of {self!r} in {question.metric} is known")
        self._require_floats(question.eps)
        names = list(coverers)
        return coverers[names[0] if method is None else choice(method, "method", names)](question)


def check_encoding(net: Net, rng: Seed) -> Check:
    """Round trips of members. A net that refuses one fails the check."""
    try:
        return check_round_trips(net, rng)
    except ValueError as refusal:
        return Check(
            "members drawn from the boundary of the class have an index", False, "tested", str(refusal)
        )


def same_orders(order: Callable[..., Any], reason: str, d: Any = 1, s: Any = 1) -> EntropyOrders:
    """Both ends have `order(eps, d, s)`."""
    import sympy

    d, s = sympy.S(d), sympy.S(s)
    both = order(sympy.Symbol("eps", positive=True), d, s)
    assume = tuple(relation for relation in (d >= 1, s > 0) if relation is not sympy.true)
    step = Step("function-orders", reason, status="proved")
    return EntropyOrders(both, both, assume, (d,) if d.is_Symbol else (), step)


def log_mean_ball(count: int, radius: Fraction, p: Fraction | float) -> arb:
    """ln of the volume of {y in R^count : mean |y_i|^p <= radius^p}."""
    return log_unit_volume(count, p) + count * (ball(radius).log() + ball(inverse(p)) * arb(count).log())


@rule("internal", side="upper")
def convex_projection(question: Question, ask: Ask) -> Iterator[End]:
    """For a convex class only."""
    if question.metric.p <= 2:
        end = ask(replace(question, metric=L2, kind="external"), "upper")
        text = (
            "The class is convex, so the nearest member to a centre in L2 serves as well as the centre. "
            "No distance with p <= 2 exceeds the L2 distance."
        )
        step = Step("convex-projection", text, status="proved", parents=(end.step,))
        yield End("upper", end.nats, step, end.count)
