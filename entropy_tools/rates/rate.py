"""The result of the calculus: an order of growth, case by case, that can be combined and tested."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import sympy as sp

from ..formulas.conversion import from_sympy, to_sympy
from ..formulas.evaluation import truth
from ..formulas.parsing import parse_expression
from ..formulas.tree import named, node, number, quote
from ..results import cards
from ..results.questions import remembered
from .derivation import Derivation, Derived
from .exponents import Expr
from .growth import direction, index
from .numerics import Experiment, agreement
from .problem import SPELLINGS, Problem, Setting, Several, Source, find_point, read_name
from .regimes import NoAnswer, Regime
from .series import leading_term, order_of
from .smt import Theory
from .solution import Case, Solution

_TRIED = (3, 2, 5, 4, Fraction(3, 2), Fraction(1, 2), Fraction(1, 3), 1, 8, -1)


@dataclass(frozen=True, repr=False)
class RateCheck:
    """A numerical test: evidence, not proof. The truth has the order of the claim times `missing`."""

    ok: bool
    claim: Expr
    #: The parameters tried; after a failure, those at which it failed.
    points: tuple[Mapping[str, Fraction], ...] = field(hash=False)
    missing: Expr = None

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        where = "; ".join(", ".join(f"{name} = {x}" for name, x in point.items()) for point in self.points)
        factor = "" if self.missing is None else f"; it lacks the factor {self.missing}"
        return (
            f"{self.claim} {'passed' if self.ok else 'FAILED'} the test{' at ' * bool(where)}{where}{factor}"
        )

    def _repr_html_(self) -> str:
        return cards.card(cards.escape_html(repr(self)), "tested" if self.ok else "failed")


@dataclass(frozen=True, repr=False, eq=False)
class Rate(Derived):
    """An order of growth: the quantity lies between two constant multiples of `expr` near the limit.

    The constants may depend on every parameter that is not tracked. `expr` is a `Piecewise` if there are
    several `cases`, and nan in a regime without an answer. Rates add, multiply, divide and take powers.
    """

    expr: Expr
    cases: tuple[Case, ...]
    derivation: Derivation
    setting: Setting
    experiment: Experiment | None = None
    #: From `balance` and `hinge_erm`: a choice of the free variable that attains the rate.
    argmin: Expr = None

    def _sympy_(self) -> Expr:
        return self.expr

    def at(self, values: Mapping[Any, Source] | None = None, /, **by_name: Source) -> Expr:
        """`expr` with parameters replaced, by name. Values that break an assumption are refused."""
        given = self._read({**(values or {}), **by_name}, self.setting.variable.name)
        result = self.expr.subs(
            {s: given[s.name] for s in self.expr.free_symbols if s.name in given}, simultaneous=True
        )
        if result is sp.nan:
            raise NoAnswer("there is no answer at these parameters: " + " ".join(self.caveats))
        return result

    def _read(self, values: Mapping[Any, Source], *also: str, names: Any = ()) -> dict[str, Expr]:
        formulas = {
            read_name(x, "a parameter").value: parse_expression(v, f"the value of {x}")
            for x, v in values.items()
        }
        known = {s.name for s in self.expr.free_symbols}.union(
            also, names, *(s.names for s in self.setting.assume)
        )
        if strangers := formulas.keys() - known - self.setting.integers:
            raise ValueError(
                f"{quote(min(strangers))} is not one of the names here: {', '.join(sorted(known))}"
            )
        given = {
            x: to_sympy(
                f,
                {name: sp.Symbol(name) for name in f.names}
                | {g.value: g.symbol for g in f.walk() if g.symbol is not None},
            )
            for x, f in formulas.items()
        }
        point = {x: Fraction(v.p, v.q) for x, v in given.items() if v.is_Rational}
        whole = [node("integer", named(x)) for x in self.setting.integers & point.keys()]
        for statement in (*self.setting.assume, *whole):
            if statement.names <= point.keys() and truth(statement, point) is False:
                raise ValueError(f"these values break the assumption {statement.quoted}")
        return given

    def _join(self, other: Source, op: str, swap: bool = False) -> "Rate":
        problem = Problem({"the rate": self, "the other operand": other}, (), ())
        if len({(s.variable.name, s.small) for s in problem.earlier}) > 1:
            raise ValueError("the two rates are in different variables")
        x = problem.limit(None, "eps" if self.setting.small else "n", small=self.setting.small)
        if op == "^" and x.name in problem.formulas["the other operand"].names:
            raise ValueError(f"a rate is known up to a constant, so its exponent cannot depend on {x}")
        formula = node(op, *list(problem.formulas.values())[:: -1 if swap else 1])
        return _order(
            problem,
            x,
            to_sympy(formula, problem.symbols),
            [*map(problem.expression, problem.formulas)] * (op in ("+", "min")),
        )

    def __add__(self, other: Source) -> "Rate":
        return self._join(other, "+")

    def __mul__(self, other: Source) -> "Rate":
        return self._join(other, "*")

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, other: Source) -> "Rate":
        return self._join(other, "/")

    def __rtruediv__(self, other: Source) -> "Rate":
        return self._join(other, "/", swap=True)

    def __pow__(self, power: Source) -> "Rate":
        return self._join(power, "^")

    def max(self, other: Source) -> "Rate":
        return self._join(other, "+")

    def min(self, other: Source) -> "Rate":
        return self._join(other, "min")

    def compose(self, inner: "Rate") -> "Rate":
        """This rate with `inner` for its variable. Refused where a constant in `inner` would matter."""
        if not isinstance(inner, Rate):
            raise TypeError(f"compose takes a rate, such as order('n**2'), not {type(inner).__name__}")
        problem = Problem({"the inner rate": inner, "the rate": self}, (), ())
        x = problem.limit(inner.setting.variable, "n", small=inner.setting.small)
        slot, small = sp.Dummy(self.setting.variable.name, positive=True), self.setting.small
        outer = to_sympy(problem.formulas["the rate"], {**problem.symbols, slot.name: slot})
        argument = problem.expression("the inner rate")

        def guard(regime: Regime) -> None:
            if direction(regime, order_of(regime, argument, x, inner.setting.small)) != (-1 if small else 1):
                raise NoAnswer(f"the inner rate must tend to {0 if small else 'infinity'}")
            if index(regime, order_of(regime, outer, slot, small)) is None:
                raise NoAnswer("the result would depend on the constant hidden in the inner rate")

        return _order(problem, x, outer.xreplace({slot: argument}), guard=guard)

    def check(self, claim: Source = None, at: Mapping[Any, Source] | None = None) -> RateCheck:
        """Test `claim` (by default `expr`) against a numerical solution of the problem at huge n.

        The parameters are those in `at`, and for the rest one sample from each case.
        A factor that grows more slowly than (log log n)^(1/10) goes unnoticed.
        """
        if self.experiment is None:
            raise ValueError(
                "this rate is a bound with slack in it, so there is no number to test it against"
            )
        problem = Problem({"the rate": self, "the claim": self.expr if claim is None else claim}, (), ())
        x = problem.limit(self.setting.variable, "n", small=self.setting.small)
        problem.track = frozenset()
        ours, theirs = map(problem.expression, problem.formulas)
        used = {s.name for part in (ours, *self.experiment.parts) for s in part.free_symbols} - {
            self.experiment.inner
        }
        given = self._read(at or {}, names=problem.names | used)
        if strangers := problem.names - used - problem.described - given.keys() - {x.name}:
            raise ValueError(f"the claim has the new name {quote(min(strangers))}: give its value in at")
        points = self._points(problem, given, sorted((used | problem.names) - {x.name}))
        for point in points:
            fits, ours_fits = agreement(self.experiment, [theirs, ours], point, x.name, self.setting.small)
            if not fits:
                missing = _order(problem, x, ours / theirs).expr if ours_fits else None
                return RateCheck(False, problem.shown(theirs), (point,), missing)
        return RateCheck(True, problem.shown(theirs), tuple(points))

    def _points(
        self, problem: Problem, given: Mapping[str, Expr], names: list[str]
    ) -> list[dict[str, Fraction]]:
        """A point in each case, with values that differ from 1 and from each other where they can."""
        theory, points = Theory(problem.integers), []
        pinned = [node("==", named(x), from_sympy(value)) for x, value in given.items()]
        for case in self.cases:
            statements = [*problem.on_parameters, from_sympy(case.condition), *pinned]
            for place, name in enumerate(names):
                tries = (node("==", named(name), number(v)) for v in _TRIED[place % 3 :] + _TRIED)
                statements += [
                    next((t for t in tries if theory.solve([*statements, t]).possible), node("true"))
                ]
            if (point := find_point(theory, statements, names)[1]) is not None:
                points.append(point)
        if not points:
            raise NoAnswer("no case has a rational point with these parameters")
        return points


@dataclass(frozen=True, repr=False, eq=False)
class RateBounds(Derived):
    """A quantity whose order lies between two rates."""

    lower: Rate
    upper: Rate
    derivation: Derivation

    @property
    def lower_and_upper(self) -> tuple[Rate, Rate]:
        return self.lower, self.upper


def rate_of(
    solution: Solution,
    quantity: str,
    x: Expr,
    experiment: Experiment | None,
    place: int = 0,
    argmin: Expr = None,
) -> Rate:
    """One of the values of a solution, as a rate in `x`."""
    cases = solution.cases(place)
    expr, setting = solution.piecewise(cases), solution.problem.setting(x)
    limit = f" tends to {0 if setting.small else 'infinity'}."
    derivation = solution.derivation(f"{quantity} has the order ", expr, " as ", setting.variable, limit)
    return Rate(expr, cases, derivation, setting, experiment, argmin)


def main_variable(problem: Problem, variable: Source, to: Source) -> Expr:
    """The variable of a call that has only one: n -> oo or eps -> 0, unless told otherwise."""
    word = None if to is None else str(to).strip().lower()
    if word not in (None, "0", "0.0", "oo", "inf", "infinity"):
        raise ValueError(f"to must be 0 or 'oo', got {quote(str(to))}")
    earlier = {(s.variable.name, s.small) for s in problem.earlier}
    if variable is None and len(earlier) == 1:
        variable = problem.earlier[0].variable
    spelled = set(SPELLINGS["eps"])
    if variable is not None:
        name = read_name(variable, "variable").value
        small = dict(earlier).get(name, name in spelled)
    elif len(earlier) > 1 or ("n" in problem.names and spelled & problem.names):
        raise ValueError("the input has two variables: say which one tends to its limit with variable=")
    else:
        small = bool(spelled & problem.names)
    towards_zero = small if word is None else word.startswith("0")
    return problem.limit(variable, "eps" if small else "n", small=towards_zero, keyword="variable")


def _order(
    problem: Problem, x: Expr, e: Expr, positive: Any = (), guard: Callable[[Regime], None] | None = None
) -> Rate:
    small = bool(problem.limits[x.name])

    def derive(regime: Regime) -> tuple[Expr]:
        if guard:
            guard(regime)
        for part in positive:  # a difference of two orders has none
            order_of(regime, part, x, small)
        c, m = leading_term(regime, e, x, small)
        if not regime.sign(c):
            raise NoAnswer("the expression is 0")
        if problem.track:  # the leading term would hold for fixed parameters only
            return (regime.resolved(e),)
        result = m.at(1 / x if small else x)
        regime.note("expansion", "The leading term of {} is {}.", e, c * result)
        return (result,)

    return rate_of(Solution(problem, derive), "The expression", x, Experiment("value", (e,)))


@remembered
def order(
    expression: Source,
    *,
    variable: Source = None,
    to: Source = None,
    assume: Several = (),
    integers: Several = (),
) -> Rate:
    """The order of growth of the absolute value of an expression.

    Guarantee: in each case, their ratio tends to a positive constant.

    >>> order("n**a + n*log(1 + n)", assume="a > 0").expr
    Piecewise((n*log(n), a <= 1), (n**a, True))
    """
    problem = Problem({"the expression": expression}, assume, integers, variables=[variable])
    x = main_variable(problem, variable, to)
    return _order(problem, x, problem.expression("the expression"))
