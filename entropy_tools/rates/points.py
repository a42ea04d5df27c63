"""Rational points at which statements hold. z3 suggests them, and exact evaluation confirms them."""

import math
import random
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..clock import seconds_left
from ..formulas.evaluation import truth
from ..formulas.tree import Formula, named, node, number
from .smt import Theory

_TRIALS = 400
_TRIAL_VALUES = [
    *map(Fraction, (1, 2, 3, 4, 5, 7, 10, 30, 100, 1000, 0, -1, -2, -5)),
    *map(Fraction, ("1/2", "3/2", "1/3", "5/2", "1/10", "1/100")),
]
_GENERIC_VALUES = (3, 2, 5, 4, Fraction(3, 2), Fraction(1, 2), Fraction(1, 3), 1, 8, -1)


def find_point(
    theory: Theory, statements: Sequence[Formula], names: Iterable[str] = ()
) -> tuple[bool | None, dict[str, Fraction] | None]:
    """z3's word on whether the statements can hold, and a rational point at which they provably do."""
    possible, hint = theory.solve(statements)
    if possible is False:
        return False, None
    ordered = sorted(set(names).union(*(statement.names for statement in statements)))
    start = {name: hint.get(name, Fraction(1)) for name in ordered}
    rng, tried = random.Random(0), set()
    for trial in range(_TRIALS if ordered else 1):
        point = {
            name: x if trial == 0 or rng.random() < 0.3 else rng.choice(_TRIAL_VALUES)
            for name, x in start.items()
        }
        point |= {name: Fraction(math.floor(x)) for name, x in point.items() if name in theory.integers}
        if (values := tuple(point.values())) in tried:
            continue
        tried.add(values)
        if all(truth(statement, point) for statement in statements):
            return True, point
        if seconds_left(theory.deadline) <= 0:
            break
    return possible, None


def generic_point(
    theory: Theory, statements: Iterable[Formula], names: Sequence[str]
) -> dict[str, Fraction] | None:
    """A point at which the statements hold, with values that differ from 1 and each other where they can."""
    statements = list(statements)
    for place, name in enumerate(names):
        for value in _GENERIC_VALUES[place % 3 :] + _GENERIC_VALUES:
            if theory.is_possible([*statements, pinned := node("==", named(name), number(value))]):
                statements.append(pinned)
                break
    return find_point(theory, statements, names)[1]
