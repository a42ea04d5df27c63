"""Nodes in SymPy, which proves identities. Most claims need none, so this module is loaded on demand."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import sympy as sp

from .nodes import Node

_MOST_SIMPLIFIED = 60
_MOST_POWER = 60
_HEADS = {
    **{op: getattr(sp, op) for op in ("exp", "log", "sin", "cos", "tan", "atan", "sinh", "cosh", "tanh")},
    **{"gamma": sp.gamma, "polygamma": sp.polygamma, "floor": sp.floor, "abs": sp.Abs, "max": sp.Max},
    **{"^": sp.Pow, "pi": lambda: sp.pi},
}


def symbolic(x: Node, symbols: Mapping[str, Any], most_power: int = _MOST_POWER) -> Any:
    """The SymPy form. A part that SymPy should not touch becomes an unknown real number."""

    @cache
    def convert(y: Node) -> Any:
        if y.op in ("number", "name"):
            return sp.Rational(y.data) if y.op == "number" else symbols[y.data]
        if y.op == "+":
            return sp.Add(*(sp.Rational(w) * convert(z) for z, w in zip(y.args, y.data, strict=True)))
        if y.op == "*" and max(map(abs, y.data)) <= most_power:
            return sp.Mul(*(convert(z) ** power for z, power in zip(y.args, y.data, strict=True)))
        if y.op in _HEADS and not (y.op in ("^", "exp", "gamma", "polygamma") and is_large(y.args[-1])):
            return _HEADS[y.op](*map(convert, y.args))
        return sp.Dummy(real=True)

    def is_large(y: Node) -> bool:
        return any(max(abs(r.p), r.q) > most_power for r in convert(y).atoms(sp.Rational))

    return convert(x)


def simplifies_to_zero(x: Node, facts: Mapping[str, str]) -> bool:
    """`facts` says of each variable that it is "real", "nonnegative" or "positive"."""
    try:
        form = symbolic(x, {name: sp.Dummy(**{fact: True}) for name, fact in facts.items()})
        # In exponentials, most hyperbolic identities need no `simplify`, which is far slower.
        if form == 0 or sp.expand(form.rewrite([sp.sinh, sp.cosh], sp.exp)) == 0:
            return True
        return bool((sp.simplify(form) if x.size <= _MOST_SIMPLIFIED else sp.cancel(form)) == 0)
    except (TypeError, ValueError):  # SymPy's refusal to order numbers that it does not see are real
        return False
