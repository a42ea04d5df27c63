"""Exact reading of numbers, ball arithmetic and outward rounding."""

from .arrays import at_points, finite_array
from .balls import ball, ball_arithmetic, ceiling, floor, log_down, log_up, round_down, round_up
from .display import brief, printable
from .reading import Real, Seed, choice, integer, nonnegative, positive, rational
from .search import best_integer, coarse

__all__ = [
    "Real",
    "Seed",
    "at_points",
    "ball",
    "ball_arithmetic",
    "best_integer",
    "brief",
    "ceiling",
    "choice",
    "coarse",
    "finite_array",
    "floor",
    "integer",
    "log_down",
    "log_up",
    "nonnegative",
    "positive",
    "printable",
    "rational",
    "round_down",
    "round_up",
]
