"""Relations as sets of signs, and truth values that may be open (None)."""

from collections.abc import Iterable, Set

from .tree import RELATIONS

#: The signs of left - right for which each relation holds, and the relation for each set of signs.
SIGNS = dict(zip(RELATIONS, map(frozenset, ([-1], [-1, 0], [1], [0, 1], [0], [-1, 1])), strict=True))
RELATION_OF = {signs: relation for relation, signs in SIGNS.items()}


def decided(relation: str, signs: Set[int]) -> bool | None:
    """The truth of `x relation 0` for an x with one of these signs."""
    return True if signs <= SIGNS[relation] else None if signs & SIGNS[relation] else False


def joined(op: str, parts: Iterable[bool | None]) -> bool | None:
    """The conjunction ("and") or disjunction ("or") of the parts."""
    decisive, is_open = op == "or", False
    for part in parts:
        if part is decisive:
            return decisive
        is_open |= part is None
    return None if is_open else not decisive
