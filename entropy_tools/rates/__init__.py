"""Orders of growth, the rates that follow from them, and exponent algebra.

Names load on first use, so the parser can be imported without SymPy or z3.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..formulas.parsing import parse as parse
    from ..formulas.tree import Formula as Formula
    from ..formulas.tree import FormulaError as FormulaError
    from .claims import holds_when as holds_when
    from .claims import prove as prove
    from .comparison import compare as compare
    from .equations import entropy_numbers as entropy_numbers
    from .equations import fixed_point as fixed_point
    from .equations import metric_entropy as metric_entropy
    from .equations import sample_complexity as sample_complexity
    from .minimax import hinge_erm as hinge_erm
    from .minimax import yang_barron as yang_barron
    from .rate import Rate as Rate
    from .rate import RateBounds as RateBounds
    from .rate import order as order
    from .regimes import NoAnswer as NoAnswer
    from .tradeoffs import balance as balance
    from .tradeoffs import dudley as dudley
    from .verdict import Verdict as Verdict

_MODULES = {
    "claims": ("holds_when", "prove"),
    "comparison": ("compare",),
    "equations": ("entropy_numbers", "fixed_point", "metric_entropy", "sample_complexity"),
    "formulas": ("Formula", "FormulaError"),
    "minimax": ("hinge_erm", "yang_barron"),
    "parsing": ("parse",),
    "rate": ("Rate", "RateBounds", "order"),
    "regimes": ("NoAnswer",),
    "tradeoffs": ("balance", "dudley"),
    "verdict": ("Verdict",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return list(__all__)
