import math
import pickle

import numpy as np
import pytest
from scipy import sparse

from entropy_tools import networks as nn
from entropy_tools.networks.gadget import penalty_gadget
from entropy_tools.networks.products import squares


def dense_values(network, x):
    for number, (W, b) in enumerate(network.layers):
        x = (np.maximum(x, 0) if number else x) @ W.toarray().T + b
    return x


def random_network(rng, inputs, outputs, depth):
    """Small integer weights, so that float64 evaluates it exactly."""
    widths = [inputs, *rng.integers(1, 7, depth), outputs]
    shapes = zip(widths[1:], widths, strict=False)
    return nn.ReLUNetwork((rng.integers(-2, 3, shape), rng.integers(-1, 2, shape[0])) for shape in shapes)


@pytest.mark.parametrize("seed", range(20))
def test_evaluation_and_calculus_match_dense_arithmetic(seed):
    rng = np.random.default_rng(seed)
    f, g, h = (random_network(rng, *shape, rng.integers(4)) for shape in [(3, 2), (3, 2), (2, 4)])
    x = rng.integers(-9, 10, (rng.integers(1, 70), 3))
    fx, gx = dense_values(f, x), dense_values(g, x)
    assert np.array_equal(f(x), fx)
    assert np.array_equal(nn.add(f, g, weights=[2, -3])(x), 2 * fx - 3 * gx)
    both, after = nn.parallel(f, g), nn.compose(h, f)
    assert np.array_equal(both(x), np.hstack([fx, gx]))
    assert both.depth == max(f.depth, g.depth)
    assert both.size <= 2 * (f.size + g.size) + 4 * abs(f.depth - g.depth)
    assert np.array_equal(after(x), dense_values(h, fx))
    assert after.depth == h.depth + f.depth + 1
    assert after.size <= 2 * (h.size + f.size)


@pytest.mark.parametrize("depth", range(4))
def test_one_point_gives_the_same_bits_as_a_batch(depth):
    rng = np.random.default_rng(depth)
    shapes = random_network(rng, 3, 2, depth).layers
    f = nn.ReLUNetwork((W * rng.normal(size=W.shape), rng.normal(size=len(b))) for W, b in shapes)
    x = rng.normal(size=(20, 3))
    assert np.array_equal([f(point) for point in x], f(x))


@pytest.mark.parametrize("seed", range(6))
def test_one_point_through_wide_layers_with_rows_of_many_lengths(seed):
    rng = np.random.default_rng(seed)
    widths = [3, *rng.integers(1, 200, 3)]
    f = nn.ReLUNetwork(
        (rng.normal(size=shape) * (rng.random(shape) < 2 / shape[1]), rng.normal(size=shape[0]))
        for shape in zip(widths[1:], widths, strict=False)
    )
    x = rng.normal(size=(5, 3))
    assert np.array_equal([f(point) for point in x], f(x)) and np.allclose(f(x), dense_values(f, x))


def test_networks_share_no_weights_with_the_caller():
    W, b = sparse.csr_array([[1.0, 2]]), np.array([3.0])
    f = nn.affine(W, b)
    g = nn.ReLUNetwork(layers := f.layers)
    for matrix, bias in [(W, b), *layers]:
        matrix.data[:], bias[:] = 0, 0
    assert f([1, 1]) == g([1, 1]) == 6


def test_many_points_in_many_chunks():
    rng = np.random.default_rng(0)
    f, x = random_network(rng, 2, 3, 3), rng.integers(-9, 10, (300_001, 2))
    assert np.array_equal(f(x), dense_values(f, x))


@pytest.mark.parametrize("k", [*range(1, 19), 33, 257])
def test_minimum_and_maximum_are_exact(k):
    x = np.random.default_rng(k).integers(-99, 99, (50, k))
    for network, expected in [(nn.maximum(k), x.max(axis=1)), (nn.minimum(k), x.min(axis=1))]:
        assert np.array_equal(network(x), expected)
        assert (network.depth, network.max_weight) == ((k - 1).bit_length(), 1)
        assert network.size <= 16 * k


@pytest.mark.parametrize(("pieces", "stages"), [(1, 1), (1, 3), (5, 1), (2, 4), (3, 2), (4, 3), (7, 2)])
def test_squares_interpolate(pieces, stages):
    t, knots = np.linspace(0, 1, 1001), np.linspace(0, 1, pieces**stages + 1)
    assert np.allclose(squares(1, pieces, stages)(t), np.interp(t, knots, knots**2), rtol=0, atol=1e-14)


@pytest.mark.parametrize("stages", [1, 2, 3, 6])
@pytest.mark.parametrize(("eps", "bound"), [(5, 1), (1e-2, 1), (1e-5, 7), (1e-9, 1), (1e-9, 0.01)])
def test_multiplication_at_fixed_depth(eps, bound, stages):
    product = nn.multiplication(eps, bound, stages)
    x = np.random.default_rng(0).uniform(-1.1 * bound, 1.1 * bound, (2000, 2)).clip(-bound, bound)
    assert abs(product(x) - x.prod(axis=1)).max() <= eps
    assert product.depth == 2 * stages
    assert product.size <= 8 * stages * (math.ceil((bound**2 / (2 * eps)) ** (0.5 / stages)) + 1)


def test_gadget_is_exact_off_its_ramps():
    lower, upper = [[0, 0], [0.5, -np.inf]], [[0.5, 1], [1, np.inf]]
    gadget = penalty_gadget(nn.affine([[-1, 1], [1, -1]]), lower, upper, 0.01, 0.02)
    x = np.random.default_rng(0).uniform(-0.2, 1.2, (20000, 2))
    y, margin = gadget(x), x[:, 1] - x[:, 0]
    for i, sign in enumerate([1, -1]):
        inside = np.minimum(x - lower[i], upper[i] - x).min(axis=1)
        assert (y[(inside < 0) | (sign * margin < -0.01), i] == 0).all()
        assert (y[(inside > 0.01) & (sign * margin > 0.01), i] == 1).all()
    assert y.min() == 0 and y.sum(axis=1).max() == 1


def test_counts_ignore_stored_zeros():
    stored = sparse.csr_array(([0.0, 2, -2, -5], [0, 1, 1, 0], [0, 3, 4]), shape=(2, 2))
    network = nn.ReLUNetwork([(stored, [0, 7]), ([[1, 1]], None)])
    assert (network.size, network.width, network.depth, network.max_weight) == (4, 2, 1, 7)
    assert stored.nnz == 4
    assert pickle.loads(pickle.dumps(network))([1, 1]) == network([1, 1]) == 2
    assert network(np.zeros((3, 4, 2))).shape == (3, 4)
    assert network([]).shape == (0,)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nn.ReLUNetwork([]), "at least one layer"),
        (lambda: nn.ReLUNetwork([([[1, 2]], [0]), ([[1, 2]], [0])]), "layer 1 takes 2 inputs"),
        (lambda: nn.ReLUNetwork([([[1, 2]], [0, 0])]), "b of layer 0"),
        (lambda: nn.affine([[np.nan]]), "NaN"),
        (lambda: nn.maximum(2)([[0, 0], [np.inf, 0]]), "row 1"),
        (lambda: nn.maximum(2)([[0, 0, 0]]), r"shape \(points, 2\)"),
        (lambda: nn.maximum(2)([[1j, 0]]), "float values"),
        (lambda: nn.compose(nn.maximum(2), nn.maximum(2)), "outer takes 2"),
        (lambda: nn.parallel(nn.maximum(2), nn.maximum(3)), "share their input"),
        (lambda: nn.maximum(10**9), "more than 10000000 units"),
        (lambda: nn.identity(2, 10**8), "depth must be at most"),
        (lambda: nn.multiplication(1e-20), "smallest that works"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
