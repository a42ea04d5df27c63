"""ReLU networks with explicit weights: their calculus, and approximation with a bound on the error.

The names in `__init__.pyi` load on first use, so the bounds of a class of networks need neither SciPy nor Numba.
"""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
