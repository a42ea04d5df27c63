"""Prove or refute identities and inequalities in real and whole parameters, and find where they hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sympy as sp

from ..formulas.conversion import to_sympy
from ..formulas.tree import RELATIONS, Formula, FormulaError, named, node, number
from ..results import Status, Step
from ..results.questions import remembered
from .derivation import Derivation, Derived, latex
from .exponents import Expr, gathered, normal
from .problem import Problem, Several, Source, find_point, read_name
from .regimes import Regime
from .remarks import Argument
from .smt import Theory
from .solution import Solution
from .verdict import Verdict


def _read(claim: Source, assume: Several, integers: Several) -> Problem:
    if isinstance(claim, bool):
        raise TypeError(
            "the claim is a Python bool: == on SymPy expressions compares their form, so use Eq(a, b)"
        )
    return Problem({"the claim": claim}, assume, integers, statements=True)


def _is_positive(problem: Problem, theory: Theory, part: Formula) -> bool:
    return theory.solve([*problem.on_parameters, node("<=", part, number(0))]).possible is False


def _in_logarithms(problem: Problem, theory: Theory, claim: Formula) -> list[Formula]:
    """Equivalent forms of a relation: with its logarithms expanded, and with those of both sides taken."""

    def logarithm(part: Formula) -> Formula:
        """Of a positive number."""
        op, args = part.op, part.args
        if op in ("exp", "E"):
            return expanded(args[0]) if args else number(1)
        if op in ("^", "sqrt") and _is_positive(problem, theory, args[0]):
            return node("*", expanded(args[1]) if op == "^" else number(Fraction(1, 2)), logarithm(args[0]))
        if op in ("*", "/") and all(_is_positive(problem, theory, arg) for arg in args):
            first, *rest = map(logarithm, args)
            return node("+", first, *(rest if op == "*" else [node("-", *rest)]))
        if op == "number" and 0 < part.value.numerator * part.value.denominator < 10**12:
            primes = sp.factorrat(sp.Rational(part.value)).items()
            return node(
                "+", number(0), *(node("*", number(int(k)), node("log", number(int(p)))) for p, k in primes)
            )
        return node("log", expanded(part))

    def expanded(part: Formula) -> Formula:
        if part.op == "log":
            return logarithm(*part.args)
        return node(part.op, *map(expanded, part.args)) if part.args and part.op != "sum" else part

    forms = [expanded(claim)]
    if all(_is_positive(problem, theory, side) for side in claim.args):
        forms.append(node(claim.op, *map(logarithm, claim.args)))
    return [form for form in forms if form != claim]


def _by_logarithms(problem: Problem, claim: Formula, deadline: float) -> bool:
    """Each form gets a theory of its own, since z3 slows down with every power that it knows of."""

    def theory() -> Theory:
        fresh = Theory(problem.integers)
        fresh.deadline = deadline
        return fresh

    try:
        forms = _in_logarithms(problem, theory(), claim)
        return any(theory().solve([*problem.on_parameters, node("not", x)]).possible is False for x in forms)
    except FormulaError:  # a form of too high a degree
        return False


def _by_power_laws(problem: Problem, theory: Theory, claim: Formula) -> bool:
    """Whether the two sides become equal under the laws of powers and logarithms of positive numbers."""
    if claim.op not in ("==", "<=", ">="):
        return False
    symbols = problem.symbols
    for name in claim.names:
        if _is_positive(problem, theory, named(name)):
            symbols[name] = sp.Symbol(name, positive=True)
    try:
        left, right = (sp.expand_log(to_sympy(side, symbols)) for side in claim.args)
        terms = sp.Add.make_args(sp.expand_power_base(left - right))
        return bool(normal(sp.Add(*(gathered(term) for term in terms))) == 0)
    except FormulaError:
        return False


@remembered
def prove(claim: Source, *, assume: Several = (), integers: Several = ()) -> Verdict:
    """Decide a claim for all real parameters that meet the assumptions; those in `integers` are whole.

    Guarantee: "proved" means that the assumptions can be met, and that the claim then has a value and is
    true. A counterexample was checked exactly. A pole or a contradiction gives "unknown", with the cause.

    >>> prove("d - 1 >= d/2", assume="d > 1", integers="d").status
    'proved'
    >>> prove("x/x == 1")
    unknown: x/x == 1
      undefined at x = 0
      'x/x' has no value unless x != 0.
    """
    problem = _read(claim, assume, integers)
    formula, assumed = problem.formulas["the claim"], problem.on_parameters
    theory = Theory(problem.integers)
    theory.translate(formula)  # an oversized claim is refused before any search
    try:
        typeset = latex(problem.shown(problem.expression("the claim")))
    except FormulaError:  # a claim without a value is reported below
        typeset = ""

    def verdict(status: Status, text: str, **points: Any) -> Verdict:
        lines = [*map(str, problem.assume), *(f"{x} whole" for x in sorted(problem.integers))]
        given = (Step("hypothesis", f"Assume {', '.join(lines)}.", status="proved"),) if lines else ()
        return Verdict(
            status,
            str(formula),
            Argument("exponent-algebra", text, typeset, status=status, parents=given),
            **points,
        )

    def search(*statements: Formula) -> tuple[bool | None, dict[str, Fraction] | None]:
        return find_point(theory, [*assumed, *statements], formula.names)

    possible, example = search()
    if possible is False:
        return verdict("unknown", "The assumptions contradict each other.")
    # An algebraic model is as good as a rational one, provided that no function was left free.
    valued = [needs for statement in assumed for _, needs in statement.requirements()]
    consistent = example is not None or (theory.solve([*assumed, *valued]).possible and theory.is_exact)
    defined: list[Formula] = []
    gap = None
    for part, needs in formula.requirements():
        if gap is None and (found := search(*defined, node("not", needs)))[0] is not False:
            doubt = "." if found[1] is not None else ", which was not proved."
            gap = (f"{part.quoted} has no value unless {needs}{doubt}", found[1])
        defined.append(needs)
    if (
        gap is None
        and consistent
        and formula.op in RELATIONS
        and any(x.op in ("^", "exp", "log") for x in formula.walk())
        and _by_power_laws(problem, theory, formula)
    ):
        return verdict("proved", "The two sides are equal by the laws of powers and logarithms.")
    fails, counterexample = search(*defined, node("not", formula))
    if counterexample is not None:
        return verdict(
            "refuted",
            "The claim is false at a point that was checked exactly.",
            counterexample=counterexample,
            undefined_at=gap and gap[1],
        )
    if gap:
        return verdict("unknown", gap[0], undefined_at=gap[1])
    if fails is not False:
        if consistent and formula.op in RELATIONS and _by_logarithms(problem, formula, theory.deadline):
            return verdict("proved", "In logarithms, z3 finds the negation of the claim impossible.")
        return verdict("unknown", "Neither a proof nor a rational counterexample was found.")
    if not consistent:
        return verdict(
            "unknown", "The claim follows from the assumptions, but they may contradict each other."
        )
    return verdict(
        "proved", "The claim has a value under the assumptions, and z3 finds its negation impossible."
    )


@dataclass(frozen=True, repr=False, eq=False)
class Range(Derived):
    """Under the assumptions, the claim has a value and is true exactly where `expr` holds."""

    expr: Expr
    derivation: Derivation


@remembered
def holds_when(
    claim: Source, variable: Source = None, *, assume: Several = (), integers: Several = ()
) -> Range:
    """The range of parameters in which a claim holds, solved for `variable` where that is possible.

    >>> holds_when("2/(d + 1) > 1/(d - 1)", assume="d > 1", integers="d").expr
    d > 3
    >>> holds_when("s/(2*s + d) >= 1/4", "s", assume=["s > 0", "d >= 1"]).expr
    s >= d/2
    """
    problem = _read(claim, assume, integers)
    formula = problem.formulas["the claim"]
    name = None if variable is None else read_name(variable, "variable")
    if name is not None and name.value not in formula.names:
        raise ValueError(f"the claim does not contain {name.quoted}")

    def derive(regime: Regime) -> Sequence[bool]:
        return (regime.holds(formula),)

    solution = Solution(problem, derive, name and problem.symbols[name.value])
    expr = solution.condition([leaf for leaf in solution.solved if leaf.value[0]])
    return Range(expr, solution.derivation(f"{formula} holds exactly where ", expr, "."))
