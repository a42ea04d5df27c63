"""From a caller's arguments to expressions, assumptions and variables that tend to a limit."""

import math
import random
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import sympy as sp

from ..formulas.conversion import to_sympy
from ..formulas.evaluation import SIGNS, truth
from ..formulas.parsing import parse_expression, parse_statement
from ..formulas.tree import RELATIONS, Formula, FormulaError, node, number, quote
from ..results import Step
from .exponents import Expr
from .misreadings import check_reading
from .smt import Theory

#: A string, a number, a SymPy expression or an earlier result.
Source: TypeAlias = Any
#: A list of names or statements, or one string with commas between them.
Several: TypeAlias = Any

MOST_INPUTS = 64
SPELLINGS = {"eps": ("eps", "epsilon", "varepsilon", r"\epsilon", r"\varepsilon", "ε", "ϵ"), "n": ("n",)}
#: Other customary names of a radius.
_RADII = frozenset(["delta", r"\delta", "δ", "eta", "rho", "gamma", "alpha", "r", "t", "u", "x"])
_TRIAL_VALUES = [
    Fraction(x)
    for x in [
        "1",
        "2",
        "3",
        "4",
        "5",
        "7",
        "10",
        "30",
        "100",
        "1000",
        "0",
        "-1",
        "-2",
        "-5",
        "1/2",
        "3/2",
        "1/3",
        "5/2",
        "1/10",
        "1/100",
    ]
]


@dataclass(frozen=True)
class Setting:
    """What a result hands on to the next call. `variable` tends to infinity, or to 0 if `small`."""

    assume: tuple[Formula, ...] = ()
    integers: frozenset[str] = frozenset()
    track: frozenset[str] = frozenset()
    variable: Expr = None
    small: bool = False
    #: For the entropy of a set, the metric that it is taken in.
    metric: str = ""
    #: "lower" or "upper" for an end of a set's entropy that differs from the other end.
    end: str = ""
    #: The parameters on which the hidden constants may depend.
    fixed: frozenset[str] = frozenset()


def several(items: Several, what: str) -> list[Any]:
    if items is None:
        return []
    if isinstance(items, str | Formula) or not isinstance(items, Iterable):
        return [items]
    found = [item for item, _ in zip(items, range(MOST_INPUTS + 1), strict=False)]
    if len(found) > MOST_INPUTS:
        raise FormulaError(f"{what} has more than {MOST_INPUTS} entries")
    return found


def read_name(source: Source, what: str) -> Formula:
    formula = parse_expression(source, what, variables=[source.strip()] if isinstance(source, str) else ())
    if formula.op != "name":
        raise FormulaError(f"{what} must be a name or a SymPy symbol, got {formula.quoted}")
    return formula


def _read_names(items: Several, what: str) -> list[Formula]:
    parts = [
        re.findall(r"[^\s,]+", item) if isinstance(item, str) else [item] for item in several(items, what)
    ]
    return [read_name(name, f"an entry of {what}") for part in parts for name in part]


def _conjuncts(statement: Formula) -> list[Formula]:
    return (
        [part for arg in statement.args for part in _conjuncts(arg)] if statement.op == "and" else [statement]
    )


def _declared(name: Formula) -> Iterator[Formula]:
    """What a SymPy symbol says of itself."""
    symbol = name.symbol
    if symbol.is_prime or symbol.is_composite or False in (symbol.is_real, symbol.is_integer):
        raise FormulaError(f"the symbol {name.quoted} may be declared real, whole, even, odd or signed only")
    facts = {-1: symbol.is_negative, 0: symbol.is_zero, 1: symbol.is_positive}
    possible = {sign for sign, fact in facts.items() if fact is not False}
    yield from (node(op, name, number(0)) for op, signs in SIGNS.items() if signs == possible)
    if symbol.is_even or symbol.is_odd:
        yield node("integer", node("/", node("+", name, number(int(symbol.is_odd))), number(2)))


class Problem:
    """The inputs of one call. Names are matched by spelling, whether they came as text or as symbols."""

    def __init__(
        self,
        sources: Mapping[str, Source],
        assume: Several,
        integers: Several,
        track: Several = (),
        *,
        variables: Iterable[Source] = (),
        statements: bool = False,
    ) -> None:
        # Of a two-sided result, the upper end is the one that a single bound can use.
        sources = {what: s.upper if hasattr(s, "lower_and_upper") else s for what, s in sources.items()}
        earlier = [source for source in sources.values() if hasattr(source, "setting")]
        self.earlier: list[Setting] = [result.setting for result in earlier]
        self.premises: tuple[Step, ...] = tuple(result.reason for result in earlier)
        whole, tracked = _read_names(integers, "integers"), _read_names(track, "track")
        named = [read_name(name, "a variable") for name in variables if name is not None]
        free = {name.value for name in (*whole, *tracked, *named)}
        given = several(assume, "assume")
        for statement in given:  # "e > 0" says nothing unless e is a parameter
            for part in _conjuncts(parse_statement(statement, "an assumption", free)):
                free |= set() if part.names else {x.text for x in part.walk() if x.op in ("E", "pi")}
        assumed = [parse_statement(statement, "an assumption", free) for statement in given]
        assumed += [statement for setting in self.earlier for statement in setting.assume]
        read = parse_statement if statements else parse_expression
        self.formulas = {
            what: read(s.expr if hasattr(s, "setting") else s, what, free) for what, s in sources.items()
        }
        self.names: frozenset[str] = frozenset().union(*(f.names for f in self.formulas.values()))
        self.integers = frozenset(name.value for name in whole).union(*(s.integers for s in self.earlier))
        self.fixed: frozenset[str] = frozenset().union(*(s.fixed for s in self.earlier))
        if hidden := self.fixed & {name.value for name in tracked}:
            raise ValueError(
                f"cannot track {quote(min(hidden))}: the constants of an earlier result may depend on it"
            )
        self.track = frozenset(name.value for name in tracked).union(
            *(s.track & self.names - self.fixed for s in self.earlier)
        )
        if missing := {name.value for name in tracked} - self.names:
            raise ValueError(f"track names {quote(min(missing))}, which is not in the input")
        self.described = self.integers.union(self.track, *(statement.names for statement in assumed))
        self.own: dict[str, Expr] = {}
        for formula in (*self.formulas.values(), *assumed, *whole, *tracked, *named):
            for name in formula.walk():
                if name.symbol is not None and name.value in formula.names and self._adopt(name.symbol):
                    assumed += _declared(name)
                    self.integers |= {name.value} if name.symbol.is_integer else set()
        self.assume = tuple(dict.fromkeys(part for statement in assumed for part in _conjuncts(statement)))
        if "gamma" in self.names | self.described:
            for part in (part for formula in (*self.formulas.values(), *assumed) for part in formula.walk()):
                if part.op == "gamma" and part.text.startswith(("gamma", "\N{GREEK SMALL LETTER GAMMA}")):
                    raise FormulaError(
                        f"gamma is a parameter here, so {part.quoted} is ambiguous: "
                        "write * for a product, or Gamma for the function"
                    )
        #: The variables that tend to a limit, and whether that is 0 (None for a free variable).
        self.limits: dict[str, bool | None] = {}

    def _adopt(self, symbol: Expr) -> bool:
        known = self.own.get(symbol.name)
        plain = sp.Symbol(symbol.name)
        if known not in (None, plain, symbol) and symbol != plain and symbol.name not in SPELLINGS:
            raise ValueError(f"two different symbols are both called {quote(symbol.name)}")
        if known in (None, plain):
            self.own[symbol.name] = symbol
        return known != symbol

    def limit(self, given: Source, default: str, *, small: bool | None, keyword: str = "") -> Expr:
        """Declare a variable. With `keyword`, the argument that names it, the input should contain it."""
        if given is not None:
            name = read_name(given, keyword or default).value
        else:
            inherited = [s.variable.name for s in self.earlier if s.variable is not None and s.small == small]
            spellings = inherited[:1] or SPELLINGS[default]
            present = [name for name in spellings if name in self.names]
            if len(present) > 1:
                raise ValueError(
                    f"both {present[0]} and {present[1]} occur: name the variable with {keyword}="
                )
            name = (present or spellings)[0]
            if keyword and not present and not inherited and (suspects := self._suspects(default)):
                raise ValueError(
                    f"the input has no {default}. If {quote(suspects[0])} is the variable, pass "
                    f"{keyword}={quote(suspects[0])}; if it is a constant, pass {keyword}={default!r}"
                )
        if name in self.limits or name in self.track:
            raise ValueError(f"{quote(name)} cannot play two parts: give one of them another name")
        if (
            name not in self.own
            and name not in self.names
            and any(self.own[v].is_positive for v in self.limits if v in self.own)
        ):
            self.own[name] = sp.Symbol(name, positive=True)
        self.limits[name] = small
        return sp.Symbol(name, positive=True)

    def _suspects(self, default: str) -> list[str]:
        """The names that may stand for the missing variable. Only an entropy can well be constant."""
        others = self.names - self.track - self.limits.keys() - {"n"}
        if default == "eps":
            parts = (part for formula in self.formulas.values() for part in formula.walk())
            powers_of_e = any(part.op == "^" and part.args[0].text == "e" for part in parts)
            others = (others - self.described) | (others & _RADII) | ({"e"} if powers_of_e else set())
        return sorted(others, key=lambda x: (x in self.described, x not in _RADII | {"m", "N"}, x))

    @property
    def symbols(self) -> dict[str, Expr]:
        """The symbols that the work is done in."""
        names = self.names.union(self.limits, *(statement.names for statement in self.assume))
        return {
            x: sp.Symbol(x, positive=True) if x in self.limits else sp.Symbol(x, real=True) for x in names
        }

    def expression(self, what: str) -> Expr:
        if self.limits:
            check_reading(self.formulas[what], self.track.union(self.limits), self.described)
        return to_sympy(self.formulas[what], self.symbols)

    def shown(self, e: Expr) -> Expr:
        """`e` in the caller's own symbols. A name that came as text is a plain `Symbol`."""
        return e.xreplace({s: self.own.get(s.name, sp.Symbol(s.name)) for s in e.free_symbols})

    @cached_property
    def on_parameters(self) -> tuple[Formula, ...]:
        """The assumptions that mention no variable, with what it takes for them to have a value."""
        kept = [statement for statement in self.assume if not statement.names & self.limits.keys()]
        needs = [need for s in kept if s.op in RELATIONS for _, need in s.requirements()]
        return (*needs, *kept)

    @property
    def constraints(self) -> list[Formula]:
        """The assumptions, such as N <= n, that tie a free variable to one other variable."""
        ends = ([self.limits[x] for x in statement.names if x in self.limits] for statement in self.assume)
        return [s for s, end in zip(self.assume, ends, strict=True) if len(end) == 2 and None in end]

    def setting(self, variable: Expr) -> Setting:
        kept = tuple(statement for statement in self.assume if not statement.names & self.limits.keys())
        small, fixed = bool(self.limits[variable.name]), self.fixed | self.names - self.track
        return Setting(
            kept, self.integers, self.track, self.shown(variable), small, fixed=fixed.difference(self.limits)
        )


def find_point(
    theory: Theory, statements: Iterable[Formula], names: Iterable[str] = ()
) -> tuple[bool | None, dict[str, Fraction] | None]:
    """z3's word on whether the statements can hold, and a rational point at which they provably do."""
    statements = list(statements)
    possible, hint = theory.solve(statements)
    if possible is False:
        return False, None
    ordered = sorted(set(names).union(*(statement.names for statement in statements)))
    start = {name: hint.get(name, Fraction(1)) for name in ordered}
    rng = random.Random(0)
    for trial in range(400 if ordered else 1):
        point = {
            name: x if trial == 0 or rng.random() < 0.3 else rng.choice(_TRIAL_VALUES)
            for name, x in start.items()
        }
        point |= {name: Fraction(math.floor(x)) for name, x in point.items() if name in theory.integers}
        if all(truth(statement, point) for statement in statements):
            return True, point
    return possible, None
