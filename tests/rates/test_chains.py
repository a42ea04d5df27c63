"""What a result hands on to the next call, and what it must not."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
import sympy as sp

import entropy_tools as et
from entropy_tools import rates
from entropy_tools.intervals import inequality

n, eps, k = sp.symbols("n eps k")


@pytest.fixture(scope="module")
def tracked():
    return rates.fixed_point("k/eps", assume="k >= 1", track="k")


@pytest.mark.parametrize("factor", ["binomial(n, k)", "exp(k log(n))", "k^log(n)"])
def test_a_parameter_that_magnifies_the_inner_constant_is_not_tracked(tracked, factor):
    outer = tracked * factor
    value = sp.lambdify((n, k), outer.expr, "mpmath")
    size = mpmath.mpf(10) ** 9
    assert value(2 * size, 200) / value(size, 200) > 10 * value(2 * size, 1) / value(size, 1)
    assert not outer.compose(rates.order("2 n")).setting.track


def test_a_tracked_inner_rate_must_be_near_the_outer_limit(tracked):
    inner = tracked * "n/k^2"
    composed = rates.order("n + 1/n").compose(inner)
    assert composed.setting.track == {"k"}
    assert any(f"{inner.expr} is large" in line for line in composed.hypotheses)


def test_a_balanced_variable_is_not_whole_in_the_next_call():
    first = rates.balance(["1/N", "N/n^3"], integers="N")
    assert rates.balance([first, "N^2", "1/(n N)"]).expr == n ** sp.Rational(-2, 3)


@pytest.mark.parametrize(
    "square, integers", [("n^2", "n"), (sp.Symbol("n", integer=True, positive=True) ** 2, ())]
)
def test_an_outer_variable_says_nothing_of_a_parameter_of_its_name(square, integers):
    inner = rates.order("eps^(-n) + 1/eps", variable="eps", assume="0 < n < 2")
    assert rates.order(square, integers=integers).compose(inner).at(n="3/2") == eps**-3


def test_the_end_of_a_range_is_held_fixed():
    first = rates.balance(["N", "1/n"], assume="N >= p >= 1")
    with pytest.raises(ValueError, match="cannot track 'p'"):
        rates.balance([first, "p/n", "1/N", "N/n"], track="p")


def test_the_variable_of_an_earlier_result_is_not_tracked():
    with pytest.raises(ValueError, match="cannot track 'm'"):
        rates.balance([rates.order("m + 1/m", variable="m"), "1/N", "N/n"], n="n", track="m")


def test_an_earlier_result_may_be_in_the_balanced_variable():
    error, entropy = "N^(-1/2)", "N log(N/eps)"
    assert (
        rates.hinge_erm(rates.order(error, variable="N"), entropy).expr
        == rates.hinge_erm(error, entropy).expr
    )


def test_earlier_results_in_two_variables_are_refused():
    with pytest.raises(ValueError, match="different variables"):
        rates.balance([rates.fixed_point("1/eps", n="m"), rates.dudley("1/eps^4"), "1/N", "N/n"])


def test_another_spelling_of_an_inherited_radius_is_no_parameter():
    entropy = rates.order("1/eps")
    with pytest.raises(ValueError, match="write eps"):
        entropy * "log(1/epsilon)"
    with pytest.raises(ValueError, match="write eps"):
        rates.compare(entropy, "1/epsilon^2", assume="epsilon > 0")


def test_a_parameter_spelled_like_a_constant_stays_one():
    rate = rates.order("n^pi", assume="0 < pi < 1")
    assert rates.compare(rate, "n^pi").relation == "~"
    assert (rate + "n^pi" + "n").expr == n
    bound = rates.hinge_erm("1/N", "N log(N/eps)", slack="e", assume="0 < e < 1")
    assert bound.at(e="1/4") == n ** sp.Rational(-1, 4)


def test_a_rate_is_no_exponent():
    with pytest.raises(ValueError, match="up to a factor"):
        rates.fixed_point("1/eps", power=rates.order("3"))
    with pytest.raises(TypeError, match="up to a factor"):
        rates.hinge_erm("1/N", "N", slack=rates.order("1/12"))


def test_hinge_erm_takes_the_sup_norm_entropy_of_a_set():
    space = et.Holder(2, 2, 1)
    assert rates.hinge_erm("1/N", et.entropy_rate(space, "Linf")).at(n=4) == sp.S.Half
    with pytest.raises(ValueError, match="Linf, not in L2"):
        rates.hinge_erm("1/N", et.entropy_rate(space, "L2"))


def test_a_tracked_exponent_is_not_negative():
    """With 2 eps^(-a) for the entropy the root moves by 2^(1/(2 + a)), which has no bound near a = -2."""
    rate = rates.fixed_point("eps^(-a)", assume="a > -2", track="a")
    assert rate.at(a=0) == 1 / sp.sqrt(n)
    with pytest.raises(rates.NoAnswer, match="shrinks"):
        rate.at(a=-1)


def test_only_a_tracked_parameter_may_grow_with_the_variable(tracked):
    assert tracked.at(k="sqrt(n)") == n ** sp.Rational(-1, 6)
    with pytest.raises(ValueError, match="'k' cannot vary with n"):
        rates.fixed_point("k/eps", assume="k >= 1").at(k="sqrt(n)")


def test_irrational_symbolic_and_partial_values_must_meet_the_assumptions():
    rate = rates.dudley("eps^(-d/s)", assume="d > 2 s, s >= 1", integers="d")
    for values in ({"d": 1}, {"d": "s"}, {"d": "pi"}, {"d": 3, "s": "sqrt(3)"}):
        with pytest.raises(ValueError, match="break the assumption"):
            rate.at(values)
    d, s = sp.symbols("d s")
    assert rate.at(d="3 s") == n ** sp.Rational(-1, 3)
    assert rate.at(d="s", s="d") == n ** (-d / s)


@pytest.mark.parametrize("number", [Decimal(2**60), Decimal.from_float(0.1), 2.0**60, 2.0**-60])
def test_decimals_and_powers_of_two_are_read_exactly(number):
    assert rates.parse(number).value == Fraction(number)


def test_a_range_from_a_power_of_two_keeps_its_end():
    assert inequality("x >= 2^60 + 1", {"x": (2.0**60, "oo")}).status == "refuted"
    assert rates.parse(1e30).value == 10**30
