"""Rigorous enclosures of formulas and their derivatives on boxes, and inequalities decided with them.

Names load on first use, so an `Expression` that is read from a string needs neither SymPy nor z3.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
