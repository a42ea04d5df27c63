"""Each rule's own end, where the truth or the rule's formula is known exactly."""

import functools
import math
from fractions import Fraction

import numpy as np
import pytest

import entropy_tools as et
from tests.families.own_ends import own_ends

SEGMENT = et.Box([1])


def counts(*arguments, **options):
    return [end.count for end in own_ends(*arguments, **options)]


def test_segments_add_and_multiply():
    assert counts(et.Scaled(SEGMENT, -3), "1/100", 2, name="scaling") == [300, 300]
    assert counts(et.Sum(SEGMENT, SEGMENT), "1/100", 2, name="sum") == [200**2, 200]
    for q, side in ((1, 200), (2, 142), (math.inf, 100)):
        assert counts(et.Product(SEGMENT, SEGMENT), "1/100", q, name="product") == [100**2, side**2]


def test_regrouping_keeps_every_factor():
    nest = functools.reduce(lambda a, b: et.Sum(et.Scaled(a, -2), b), [SEGMENT] * 6)  # [-63, 63]
    assert counts(nest, 1, 2, name="regrouping") == [32, 63]


def test_a_union_adds_counts_that_are_known_only_in_nats():
    parts = et.Ball(50), et.Ball(50, radius=1.001)
    (end,) = own_ends(et.Union(parts), 0.1, 2, name="union")
    assert end.nats == pytest.approx(np.logaddexp(*(et.covering_entropy(K, 0.1).upper for K in parts)))


@pytest.mark.parametrize(
    ("other", "q", "radius"),
    [
        (et.Box([3, 4]), 2, 5),
        (et.Ellipsoid([3, 4]), 1, 5),
        (et.Sphere(2, 3), math.inf, 3),
        (et.Simplex(2), 2, 1),
        (et.Points(np.int8([[-128, 0], [1, 1]])), 2, 128),
        (et.Union(et.Ball(2, 1), et.Points([["3", "-4"]])), 1, 7),
    ],
    ids=str,
)
def test_a_union_has_one_centre_from_its_farthest_member_on(other, q, radius):
    union = et.Union(et.Ball(2, radius=0.5), other)
    assert not own_ends(union, radius * 0.9999, q, name="one-centre")
    assert et.covering_number(union, radius * 1.0001, q).upper == 1
    assert et.packing_number(union, radius * 2.0002, q).upper == 1


def test_one_centre_for_a_union_needs_a_plain_norm():
    assert et.entropy_number(et.Union(et.Ball(2), et.Box([3, 4])), 1).upper == pytest.approx(5, rel=1e-5)
    assert not own_ends(et.Union(et.Points([-1], [100]), et.Points([1], [100])), 2, 2, name="one-centre")
    assert not own_ends(
        et.Union(et.Points([[0, 0.01]]), et.Points([[0.01, 0]])), 0.5, "hamming", name="one-centre"
    )


def test_an_image_carries_both_constants():
    image = et.LipschitzImage(SEGMENT, lambda x: 3 * x, 4, least=2, samples=0)
    assert counts(image, "1/100", 2, "packing", "lipschitz-image") == [400, 800]


def test_a_claimed_function_is_read_on_the_safe_side_of_eps():
    step = et.CustomSet(lambda eps: 2 if eps < Fraction(1, 3) else 1)
    assert [end.nats for end in own_ends(step, "1/3", 2, name="claimed")] == [1, 2]


def test_sampled_members_must_be_strictly_apart():
    line = et.CustomSet(sampler=lambda k, rng: np.arange(k), samples=10)
    assert [counts(line, eps, 2, "packing", "sampled-packing") for eps in (0.999, 1)] == [[10], [5]]


def test_a_hull_has_one_centre_only_if_its_set_has():
    assert [counts(et.ConvexHull(et.Sphere(2)), eps, 2, name="hull-ball") == [1] for eps in (0.999, 1)] == [
        False,
        True,
    ]


@pytest.mark.parametrize(("n", "q", "eps"), [(3, 1, 0.05), (9, 2, 0.01), (1000, 2, 0.25)])
def test_the_means_of_a_hull_have_enough_terms(n, q, eps):
    space = et.SparseVectors(n, 1)
    ends = own_ends(et.ConvexHull(space), eps, q, name="hull-means")
    assert len(ends) == 3
    for end in ends:
        m, delta = end.step.values["m"], end.step.values["delta"]
        size, reach = et.covering_number(space, delta, q).upper, (1 + delta) / (eps - delta)
        needed = min(
            size * reach / 2, *(math.sqrt(size) * reach, (eps - delta) ** -2) if q == 2 else [math.inf]
        )
        assert needed * (1 - 1e-9) <= m <= needed + 1.001
        assert end.nats == pytest.approx(math.log(math.comb(size + m - 1, m)))


@pytest.mark.parametrize(("q", "radius"), [(1, 0.01), (2, 0.01), (math.inf, 0.01 * math.sqrt(2))])
def test_the_volume_of_a_triangle(q, radius):
    ends = own_ends(et.ConvexHull(et.Points([[0, 0], [3, 0], [0, 4]])), 0.01, q, name="hull-volume")
    assert max(end.nats for end in ends) == pytest.approx(math.log(6 / (math.pi * radius**2)))
