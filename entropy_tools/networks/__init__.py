"""ReLU networks with explicit weights: their calculus, and approximation with a bound on the error.

Names load on first use, so the bounds of a class of networks need neither SciPy nor Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .approximation import Approximation, OutOfReach
    from .barron import barron_class, barron_network
    from .calculus import add, affine, compose, identity, maximum, minimum, parallel
    from .classes import ReLUNetworks
    from .constructions import approximate
    from .network import ReLUNetwork
    from .products import multiplication
    from .targets import HorizonFunction, PiecewiseSmooth, SmoothFunction

__all__ = [
    "Approximation",
    "HorizonFunction",
    "OutOfReach",
    "PiecewiseSmooth",
    "ReLUNetwork",
    "ReLUNetworks",
    "SmoothFunction",
    "add",
    "affine",
    "approximate",
    "barron_class",
    "barron_network",
    "compose",
    "identity",
    "maximum",
    "minimum",
    "multiplication",
    "parallel",
]
_NAMES = {
    "approximation": "Approximation OutOfReach",
    "barron": "barron_class barron_network",
    "calculus": "add affine compose identity maximum minimum parallel",
    "classes": "ReLUNetworks",
    "constructions": "approximate",
    "network": "ReLUNetwork",
    "products": "multiplication",
    "targets": "HorizonFunction PiecewiseSmooth SmoothFunction",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
