"""Nodes as formulas again, so that `rates.prove` can have a turn at them."""

from collections.abc import Sequence
from functools import cache

from ..formulas.tree import FUNCTIONS, RELATIONS, Formula, FormulaError, named, node, number
from ..rates.claims import prove
from .graph import Node

_MOST_PARTS = 300


def written(x: Node) -> Formula | None:
    """A formula that equals x wherever it has a value; None if x is long or has a part with no spelling."""

    @cache
    def size(y: Node) -> float:
        spelled = y.op in ("number", "name", "pi", "+", "*", "^", *RELATIONS, *FUNCTIONS)
        return 1 + sum(map(size, y.args)) if spelled else _MOST_PARTS

    return _write(x) if size(x) < _MOST_PARTS else None


def _write(x: Node) -> Formula:
    if x.op in ("number", "name"):
        return number(x.data) if x.op == "number" else named(x.data)
    args = list(map(_write, x.args))
    if x.op in ("+", "*"):
        op = "*" if x.op == "+" else "^"
        args = [y if by == 1 else node(op, y, number(by)) for y, by in zip(args, x.data, strict=True)]
        return args[0] if len(args) == 1 else node(x.op, *args)
    return node(x.op, *args, number(0)) if x.op in RELATIONS else node(x.op, *args)


def is_proved(statement: Formula | None, hypotheses: Sequence[Formula], integers: Sequence[str]) -> bool:
    """Whether exact algebra shows that the statement has a value and is true under the hypotheses."""
    try:
        return bool(statement) and prove(statement, assume=hypotheses, integers=integers).status == "proved"
    except FormulaError:  # too large for exact algebra
        return False
