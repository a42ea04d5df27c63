"""The power in an order of growth. It loads SymPy."""

import sympy as sp

EPS = sp.Symbol("eps", positive=True)


def exponent(order: sp.Expr | int) -> sp.Expr:
    """The g for which the order is eps^(-g), up to logarithms, as eps -> 0.

    >>> exponent(sp.log(1 / EPS) / sp.sqrt(EPS) + 1)
    1/2
    """
    t = sp.Symbol("t", positive=True)
    return sp.limit(sp.log(sp.S(order).subs(EPS, 1 / t)) / sp.log(t), t, sp.oo)
