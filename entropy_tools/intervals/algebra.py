"""The turn of `rates.prove` at a claim, and nodes as formulas again so that it can read them."""

from dataclasses import replace

from ..clock import load
from ..formulas.tree import CONNECTIVES, FUNCTIONS, RELATIONS, Formula, FormulaError, named, node, number
from ..rates.verdict import Verdict
from .nodes import Node
from .reading import Claim

_ALGEBRAIC = {"number", "name", "+", "-", "*", "/", "sqrt", "abs", "min", "max", *RELATIONS, *CONNECTIVES}
#: z3 answers at once up to about this degree, and beyond it ball arithmetic is tried first.
_SMALL_POWER = 12
_MOST_PARTS = 300


def written(x: Node) -> Formula | None:
    """A formula that equals x wherever it has a value; None if x is long or has a part with no spelling."""
    return _write(x) if x.size < _MOST_PARTS and _is_spelled(x) else None


def _is_spelled(x: Node) -> bool:
    return x.op in ("number", "name", "pi", "+", "*", "^", *RELATIONS, *FUNCTIONS) and all(
        map(_is_spelled, x.args)
    )


def _write(x: Node) -> Formula:
    if x.op in ("number", "name"):
        return number(x.data) if x.op == "number" else named(x.data)
    args = list(map(_write, x.args))
    if x.op in ("+", "*"):
        op = "*" if x.op == "+" else "^"
        args = [y if by == 1 else node(op, y, number(by)) for y, by in zip(args, x.data, strict=True)]
        return args[0] if len(args) == 1 else node(x.op, *args)
    return node(x.op, *args, number(0)) if x.op in RELATIONS else node(x.op, *args)


def is_algebraic(formula: Formula) -> bool:
    def is_small_power(x: Formula) -> bool:
        return (
            x.op == "^"
            and x.args[1].op == "number"
            and sum(map(abs, x.args[1].value.as_integer_ratio())) <= _SMALL_POWER
        )

    return all(x.op in _ALGEBRAIC or is_small_power(x) for x in formula.walk())


def by_algebra(claim: Claim, deadline: float) -> Verdict | None:
    """The verdict of `rates.prove`, if it has one in time. Most claims never need it, nor SymPy and z3."""
    prove_before = load("entropy_tools.rates.claims").prove_before
    try:
        verdict = prove_before(deadline, claim.formula, claim.hypotheses, sorted(claim.integers))
    except FormulaError:  # too large for exact algebra
        return None
    points = {
        field: {x: int(value) if x in claim.integers else value for x, value in point.items()}
        for field in ("counterexample", "undefined_at")
        if (point := getattr(verdict, field))
    }
    return replace(verdict, **points) if verdict.status != "unknown" or points else None
