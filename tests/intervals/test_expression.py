"""Enclosures against SymPy's derivatives, evaluated by mpmath."""

import math
import pickle
import random
from fractions import Fraction

import flint
import mpmath
import numpy as np
import pytest
import sympy as sp

from entropy_tools.intervals import Enclosure, Expression

x, y = sp.symbols("x y", real=True)
SMOOTH = [
    sp.sin(3 * x) / 4 + sp.cos(x * y) ** 3,
    sp.tan(x / 3 - y) * sp.atan(x - y**2),
    sp.exp(-x * y) / (1 + x**2) - sp.log(x**2 + y**4),
    sp.sqrt(x + y) + x ** sp.Rational(-2, 3),
    x**y + 2**x,
    sp.sinh(x) * sp.cosh(y - x) / sp.tanh(x * y),
    sp.gamma(x) / sp.factorial(y),
    (x - y) ** -3 + (x * y - 1) ** 4,
]
ROUGH = [
    abs(x - y) * sp.Max(x, y**2, 1) - sp.Min(x * y, 2),
    sp.floor(x * y) - sp.ceiling(x) ** 2,
    sp.Piecewise((x**2, x < y), (sp.log(x), x > 1), (y, True)),
]


def boxes(count):
    rng = random.Random(0)
    for _ in range(count):
        width = Fraction(1, rng.choice([1, 1, 4, 1000]))
        lows = [Fraction(rng.randint(-12, 20), 4) for _ in "xy"]
        box = {name: (low, low + width * rng.randint(0, 3)) for name, low in zip("xy", lows, strict=True)}
        yield box, [[a + (b - a) * Fraction(rng.randint(0, 8), 8) for a, b in box.values()] for _ in range(4)]


def assert_encloses(ours, reference, count):
    function, informative = sp.lambdify((x, y), reference, [{"choose": mpmath.binomial}, "mpmath"]), 0
    for box, points in boxes(count):
        found = ours.enclose(box)
        if not found.defined:
            continue
        informative += math.isfinite(found.magnitude)
        for point in points:
            with mpmath.workdps(40):
                value = function(*(mpmath.mpf(t.numerator) / t.denominator for t in point))
                assert found.lower - mpmath.mpf(1e-25) <= value <= found.upper + mpmath.mpf(1e-25), (
                    box,
                    point,
                )
    assert informative > count / 10


@pytest.mark.parametrize("expression", SMOOTH + ROUGH, ids=str)
def test_values_are_enclosed(expression):
    assert_encloses(Expression(expression), expression, 200)


@pytest.mark.parametrize("k", [y, 3, 25], ids=str)
def test_binomials_are_enclosed(k):
    assert_encloses(Expression(sp.binomial(x, k)), sp.Function("choose")(x, k), 200)


@pytest.mark.parametrize("expression", SMOOTH, ids=str)
@pytest.mark.parametrize("names", [(x,), (y, x), (x, x, y)], ids=str)
def test_derivatives_are_enclosed(expression, names):
    assert_encloses(Expression(expression).derivative(*names), expression.diff(*names), 60)


@pytest.mark.parametrize(
    ("text", "side", "defined"),
    [
        ("x/x", (-1, 1), None),
        ("x/x", 0, False),
        ("log(x)", (-2, 0), False),
        ("sqrt(x)", (0, 1), True),
        ("tan(x)", (1, 2), None),
        ("x^(1/3)", (-1, 1), None),
        ("x^(1/3)", (0, 1), True),
        ("x^(4/2)", (-1, 1), True),
        ("x^(-1/3)", (0, 1), None),
        ("gamma(x)", (-1.5, -0.5), None),
        ("Piecewise((log(x), x > 0), (0, x <= 0))", (-2, -1), True),
        ("sum(1/(k - x), (k, 1, 5))", 3, False),
        ("sum(1/(k - x), (k, 1, 5))", (3.25, 3.5), True),
    ],
)
def test_missing_values_are_reported(text, side, defined):
    assert Expression(text).enclose({"x": side}).defined is defined


@pytest.mark.parametrize(
    "text", ["abs(x)", "sqrt(x^2)", "floor(x)", "max(x, 0)", "Piecewise((0, x < 0), (1, x >= 0))"]
)
def test_a_derivative_is_defined_only_where_the_function_is_smooth(text):
    slope = Expression(text).derivative("x")
    assert slope.enclose({"x": ("-1/2", "1/2")}).magnitude == math.inf
    assert slope.enclose({"x": ("1/4", "1/2")}).magnitude < 3


def test_sums_and_binomials_over_integer_ranges():
    partial = Expression("sum(binomial(n, k) * (-1)^k / (k + 1), (k, 0, m))", integers=["n", "m"])
    found = partial.enclose({"n": (3, 7), "m": (-1, 9)})
    for n in range(3, 8):
        for m in range(-1, 10):
            value = sum(Fraction(math.comb(n, k) * (-1) ** k, k + 1) for k in range(m + 1))
            point = partial.enclose({"n": n, "m": m})
            assert found.lower <= point.lower <= value <= point.upper <= min(value + 1e-12, found.upper)
    long = Expression("sum(1/k^2, (k, 1, 10^9))").enclose({})
    assert 1.4 < long.lower < math.pi**2 / 6 - 1e-9 < long.upper < 2


def test_infinite_ranges():
    found = Expression("exp(-x) + atan(x)/pi + 1/(1 + x)").enclose({"x": (0, math.inf)})
    assert found.lower == 0 and 2.5 <= found.upper < 2.5001


def test_the_callers_precision_is_neither_used_nor_changed():
    expected = Expression("exp(x)").enclose({"x": "1/3"})
    with flint.ctx.workprec(10):
        assert pickle.loads(pickle.dumps(Expression("exp(x)"))).enclose({"x": "1/3"}) == expected
        assert flint.ctx.prec == 10


@pytest.mark.parametrize("box", [{}, {"x": (2, 1)}, {"x": (1, 2, 3)}, {"x": math.nan}])
def test_a_bad_box_names_the_variable(box):
    with pytest.raises(ValueError, match="x"):
        Expression("x").enclose(box)


def test_ways_to_write_a_box():
    square = Expression("x^2")
    assert square.enclose({"x": (1, "oo")}) == square.enclose({"x": ("-inf", -1)}) == Enclosure(1, math.inf)
    assert square.enclose({"x": np.array([1, 2])}) == Enclosure(1, 4)
    assert Expression("n m", integers="n, m").integers == ("n", "m")
    assert Expression("n", integers=[sp.Symbol("n")]).integers == ("n",)


def test_a_box_that_would_be_misread_is_refused():
    with pytest.raises(ValueError, match="'e' is a constant"):
        Expression("e x").enclose({"x": 1, "e": 5})
    with pytest.raises(ValueError, match="no whole number"):
        Expression("floor(n)", integers="n").enclose({"n": 0.5})
    with pytest.raises(TypeError, match="map each variable"):
        Expression("x").enclose((0, 1))
