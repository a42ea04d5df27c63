"""An expression compiled once, and enclosed with its derivatives on many boxes."""

import copy
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from ..exact import ball_arithmetic, rational, round_down, round_up
from ..formulas.parsing import parse_expression
from .arithmetic import between
from .conditions import requirements, smoothness
from .derivatives import derivative
from .evaluation import Values
from .graph import Graph

Box: TypeAlias = Mapping[str, Any]


@dataclass(frozen=True)
class Enclosure:
    """`lower <= value <= upper` at every point of the box where there is a value.

    `defined` is True if every point has one, False if none has, and None if that is open. Then `doubt`
    is the part of the formula in question.
    """

    lower: float
    upper: float
    defined: bool | None = True
    doubt: str = ""

    @property
    def magnitude(self) -> float:
        """An upper bound on the absolute value; inf unless every point has a value."""
        return max(abs(self.lower), abs(self.upper)) if self.defined else math.inf


class Expression:
    """A string, SymPy expression or `rates.Formula`, compiled for rigorous evaluation on boxes.

    Guarantee: `enclose(box)` contains the value at every point of the box, and says `defined=True` only
    if every point has a value. For a derivative, `defined=True` also means that the function is smooth
    on the box, with no corner, jump or infinite slope. The variables in `integers` take whole values only.
    An enclosure is too wide by a multiple of the box's width, so split the box to sharpen it.

    >>> wall = Expression("sin(3*x1)/4")
    >>> wall.derivative("x1", "x1").enclose({"x1": ("-1/2", "1/2")}).magnitude
    2.2443...
    >>> Expression("x + 1/(x - 1)").enclose({"x": (0, 2)})
    Enclosure(lower=-inf, upper=inf, defined=None, doubt='1/(x - 1)')
    """

    def __init__(self, source: Any, integers: Collection[str] = ()) -> None:
        self.formula = parse_expression(source)
        self.variables = tuple(sorted(self.formula.names))
        self.integers = (integers,) if isinstance(integers, str) else tuple(integers)
        self._graph = Graph(self.integers)
        self._node = self._graph.read(self.formula)
        self._needs = [(str(part), self._graph.read(need)) for part, need in requirements(self.formula)]
        self._orders: tuple[str, ...] = ()

    def __repr__(self) -> str:
        orders = f".derivative({', '.join(map(repr, self._orders))})" if self._orders else ""
        return f"Expression({str(self.formula)!r}){orders}"

    def derivative(self, *names: Any) -> "Expression":
        """The partial derivative by each name in turn. Keep the result to enclose it on many boxes."""
        result = copy.copy(self)
        for name in map(str, names):
            if name in self.integers:
                raise ValueError(f"there is no derivative by the integer variable {name!r}")
            result._node = derivative(self._graph, result._node, name)
            if name not in result._orders:
                smooth = [
                    (str(part), self._graph.read(need)) for part, need in smoothness(self.formula, name)
                ]
                result._needs = result._needs + smooth
            result._orders += (name,)
        return result

    def enclose(self, box: Box, bits: int = 64) -> Enclosure:
        """`box` maps each variable to a number or to (low, high). Ends are read exactly and may be inf."""
        sides = {str(name): side for name, side in box.items()}
        with ball_arithmetic(bits):
            values = Values({name: between(*_side(sides, name)) for name in self.variables})
            low, high = values(self._node)
            truths = [(values.truth(need), part) for part, need in self._needs]
        failures = [pair for pair in truths if pair[0] is False] or [pair for pair in truths if not pair[0]]
        return Enclosure(round_down(low), round_up(high), *(failures[0] if failures else ()))


def _side(box: Box, name: str) -> tuple[Fraction | float, Fraction | float]:
    if name not in box:
        raise ValueError(f"the box has no range for {name!r}")
    ends = box[name] if isinstance(box[name], tuple | list) else (box[name], box[name])
    if len(ends) != 2:
        raise ValueError(f"the range of {name!r} must be a number or (low, high)")
    # A float is exact as it stands, and may be infinite; NaN is left for `rational` to refuse.
    low, high = (
        end if isinstance(end, float) and end == end else rational(end, f"an end of {name}") for end in ends
    )
    if low > high or low == math.inf or high == -math.inf:
        raise ValueError(f"the range of {name!r} is empty")
    return low, high
