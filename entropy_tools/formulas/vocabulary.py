"""The words that the parser knows, in all their spellings, and the arguments that each function takes."""

import math
import re
from typing import Any

from .tree import CONNECTIVES, FUNCTIONS, Formula, FormulaError, node, number

CONSTANTS = {"pi": "pi", "E": "E", "e": "E", "True": "true", "False": "false"}
INFINITY = ("oo", "inf", "infty", "infinity")
_SIGNED_INFINITY = re.compile(rf"\s*([-+\u2212]?)\s*(∞|{'|'.join(INFINITY)})\s*", re.IGNORECASE)
CALLS = {
    **{name: name for name in (*FUNCTIONS, "sum", "piecewise", "log2", "log10")},
    **{"ln": "log", "log_2": "log2", "log_10": "log10", "arctan": "atan", "ceil": "ceiling"},
    **{"binom": "binomial", "comb": "binomial", "pow": "^", "rational": "/"},
    **{"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="},
    **{name: name for name in CONNECTIVES},
}
#: These are functions before a bracket, and variables elsewhere.
ALSO_NAMES = ("gamma", "eq", "ne", "lt", "le", "gt", "ge")
#: None stands for one or more. Any other operation takes two.
_COUNTS = FUNCTIONS | {"not": 1, "log2": 1, "log10": 1, "sum": 4} | dict.fromkeys(("piecewise", "and", "or"))


def infinity(end: Any) -> float | None:
    """inf or -inf for an end of a range that is infinite, as a number or as text such as "-oo"."""
    if not isinstance(end, str):
        return float(end) if end in (math.inf, -math.inf) else None
    match = _SIGNED_INFINITY.fullmatch(end)
    return None if match is None else math.inf if match[1] in ("", "+") else -math.inf


def applied(op: str, args: list[Formula]) -> Formula:
    """The node for a call of one of the values of `CALLS`."""
    if op in ("sum", "piecewise"):
        args = [part for arg in args for part in (arg.args if arg.op == "tuple" else [arg])]
    if op in ("log2", "log10") and len(args) == 1:
        op, args = "log", [*args, number(int(op[3:]))]
    if op == "log" and len(args) == 2:
        return node("/", *(node("log", arg) for arg in args))
    if op == "sum" and (len(args) != 4 or args[1].op != "name"):
        raise FormulaError("write a sum as sum(term, (k, first, last))")
    if op == "piecewise" and len(args) % 2:
        raise FormulaError("write cases as Piecewise((value, condition), ...)")
    if (count := _COUNTS.get(op, 2)) not in (None, len(args)):
        raise FormulaError(f"{op} takes {count} argument(s), not {len(args)}")
    return args[0] if op in ("and", "or") and len(args) == 1 else node(op, *args)
