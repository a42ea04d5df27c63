"""Refuse text that parses, but that in a question about rates was probably meant otherwise."""

import math
import re
from collections.abc import Collection, Iterator

from ..formulas.tokens import GREEK_NAMES
from ..formulas.tree import Formula, FormulaError, quote

_GLUED = re.compile(r".*(?:log|ln|sqrt|exp)_?(.+)")
_OPEN_EXPONENT = re.compile(r"\^([\w.]+)/([\w.]+)$")


def _outside_exponents(formula: Formula) -> Iterator[Formula]:
    """The parts in which a constant factor changes no order."""
    yield formula
    if formula.op in ("+", "*", "/", "^", "sqrt", "min", "max"):
        for arg in formula.args[: 1 if formula.op == "^" else None]:
            yield from _outside_exponents(arg)


def _is_exponent(top: str, bottom: str) -> bool:
    """Whether top/bottom looks like an exponent, as 2/3 and d/s do, but not h^4/4 or sigma^2/k."""
    if top.isdecimal() and bottom.isdecimal():
        return math.gcd(int(top), int(bottom)) == 1
    return top[0].isalpha()


def check_reading(formula: Formula, moving: Collection[str], declared: Collection[str]) -> None:
    """`moving` are the variables and the tracked names, and `declared` the names that the call describes."""
    known = {*moving, *declared}
    for part in formula.walk():
        name = part.value if part.op == "name" and part.text else ""
        if len(name) > 1 and name not in known and name not in GREEK_NAMES:
            glued = _GLUED.fullmatch(name)
            if set(name) <= known or (glued and glued[1] in known):
                raise FormulaError(
                    f"{quote(name)} is read as one name: add * or brackets, or give its range in assume"
                )
    for part in _outside_exponents(formula):
        # Nobody divides an order by a constant, so n^2/3 and eps^d/s have lost their brackets.
        match = _OPEN_EXPONENT.search(part.text) if part.op == "/" else None
        if match and part.args[1].value not in moving and _is_exponent(*match.groups()):
            raise FormulaError(f"it is unclear where the exponent ends in {part.quoted}: add brackets")
