"""The part of the formula language that users call."""

from ..formulas.parsing import parse
from ..formulas.tree import Formula, FormulaError

__all__ = ["Formula", "FormulaError", "parse"]
