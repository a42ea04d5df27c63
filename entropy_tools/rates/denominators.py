"""The spacing of the values that a formula takes at whole parameters."""

import math
from collections.abc import Collection

from ..formulas.tree import Formula

_LARGEST = 10**12


def denominator(formula: Formula, integers: Collection[str]) -> int:
    """A q > 0 for which the form alone shows that q * formula is whole, or else 0.

    >>> from entropy_tools.formulas.parsing import parse
    >>> [denominator(parse(x), ["d"]) for x in ("d^2/2 + floor(x)/3", "1/d")]
    [6, 0]
    """
    op, args = formula.op, formula.args
    inner = (denominator(arg, integers) for arg in args)
    numeral = args[-1].value if args and args[-1].op == "number" else None
    if op == "number":
        q = formula.value.denominator
    elif op in ("+", "-", "min", "max", "abs"):
        q = math.lcm(*inner)
    elif op == "*":
        q = math.prod(inner)
    elif op == "/" and numeral:
        q = next(inner) * abs(numeral.numerator)
    elif op == "^" and numeral and numeral in range(65):
        q = next(inner) ** int(numeral)
    else:
        q = op in ("floor", "ceiling") or (op == "name" and formula.value in integers)
    return int(q) if q <= _LARGEST else 0
