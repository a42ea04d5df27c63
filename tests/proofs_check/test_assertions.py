"""Each assertion passes on a true case, and names the cause on a false one."""

import math

import numpy as np
import pytest

import entropy_tools as et
import proofs_check as pc

SIZES = 2 ** np.arange(4, 22)


def test_holds():
    assert pc.assert_holds("log(x) <= x - 1", {"x": "(0, 9]"}).status == "certified"
    with pytest.raises(AssertionError, match="false at x = 1"):
        pc.assert_holds("log(x) < x - 1", {"x": "(0, 9]"})
    with pytest.raises(AssertionError, match="undefined at x = 0"):
        pc.assert_holds("log(x) <= x - 1", {"x": (0, 9)})


def test_member_and_within():
    ball = et.FourierBall(1)
    pc.assert_member(et.TrigPolynomial([3], [0.2]), ball)
    with pytest.raises(AssertionError, match="is not a member"):
        pc.assert_member(et.TrigPolynomial([3], [0.3]), ball)
    with pytest.raises(AssertionError, match="not known to be"):
        pc.assert_member(np.cos, et.Barron(1))
    golay = et.packing_number(et.HammingCube(23), 6)
    pc.assert_within(4096, golay)
    for value, side in ((4095, "below"), (4097, "not within"), (math.nan, "not within")):
        with pytest.raises(AssertionError, match=side):
            pc.assert_within(value, golay)


def test_ties_break_a_packing_and_keep_a_net():
    points, below = [[0, 0], [9, 9], [3, 4]], math.nextafter(5, 0)
    pc.assert_packing(points, below)
    with pytest.raises(AssertionError, match="rows 0 and 2 are 5 apart"):
        pc.assert_packing(points, 5)
    pc.assert_net(points, points[:2], 5)
    with pytest.raises(AssertionError, match=r"row 2, \[3, 4\]"):
        pc.assert_net(points, points[:2], below)
    pc.assert_net([[0, 0]], [[0, 3], [2.5, 2.5]], 2.5, "Linf")


def test_verified():
    class Forged:
        def verify(self):
            return et.results.Verification((et.results.Check("the words are far apart", False, "certified"),))

    pc.assert_verified(et.codes.lexicode(8, 4))
    with pytest.raises(AssertionError, match="far apart"):
        pc.assert_verified(Forged())


def test_a_rate_allows_noise_and_lower_order_terms():
    noise = np.exp(0.05 * np.random.default_rng(0).normal(size=len(SIZES)))
    values = (7 / SIZES ** (1 / 3) + 20 / SIZES) * noise
    assert abs(pc.assert_rate(SIZES, values, "n^(-1/d)", at={"d": 3}).value) < 0.03
    pc.assert_rate(SIZES, values, et.rates.fixed_point("1/eps"))
    pc.assert_rate(SIZES, values, "n^(-1/4)", bound="upper")
    for rate, bound, message in (("n^(-1/2)", "upper", "outgrow"), ("n^(-1/4)", "both", "fall below")):
        with pytest.raises(AssertionError, match=message):
            pc.assert_rate(SIZES, values, rate, bound=bound)


def test_a_rate_in_eps_tends_to_zero():
    eps = np.geomspace(1e-1, 1e-8, 12)
    pc.assert_rate(eps, 1 / eps, "eps^(-2)", bound="upper")
    with pytest.raises(AssertionError, match="outgrow"):
        pc.assert_rate(eps, 1 / eps, "eps^(-1/2)", bound="upper")


def test_noise_does_not_pass_for_agreement():
    with pytest.raises(AssertionError, match="noisy"):
        pc.assert_rate([1, 2, 4, 8], [1, 9, 9, 1], "1")


@pytest.mark.parametrize(
    ("sizes", "values", "rate", "message"),
    [
        ([1, 2, 4], [1, 1, 1], "n", "four or more"),
        ([1, 2, 4, 8], [1, 0, 1, 1], "n", "entry 1"),
        ([1, 2, 4, 8], [1, 1, 1, 1], "n^a", "a, n"),
        ([1, 2, 4, 8], [1, 1, 1, 1], "log(n)", "positive number"),
    ],
)
def test_bad_measurements(sizes, values, rate, message):
    with pytest.raises(ValueError, match=message):
        pc.assert_rate(sizes, values, rate)


def test_small_sizes_tend_to_zero_whatever_their_name():
    radii = 2.0 ** -np.arange(4, 14)
    pc.assert_rate(radii, 1 / radii, "1/r^2", bound="upper")
    with pytest.raises(AssertionError, match="outgrow"):
        pc.assert_rate(radii, radii**-3, "1/r^2", bound="upper")


def test_centres_of_another_dimension_are_refused():
    with pytest.raises(ValueError, match="2 columns, but the centres 3"):
        pc.assert_net([[0, 0], [1, 1]], [[0, 0, 0]], 1)
