"""Evaluation of ReLU networks beside SciPy, and the time to build a million weights."""

import tracemalloc
from itertools import pairwise

import numpy as np
from scipy import sparse
from timing import race, seconds

import entropy_tools as et
from entropy_tools.networks import ReLUNetwork, approximate


def scipy_loop(layers, x, block):
    """One sparse product a layer, on blocks of points, with the bias and the ReLU applied in place."""
    parts = []
    for start in range(0, len(x), block):
        state = np.ascontiguousarray(x[start : start + block].T)
        for number, (W, b) in enumerate(layers, 1):
            state = W @ state
            state += b[:, None]
            if number < len(layers):
                np.maximum(state, 0, out=state)
        parts.append(state)
    return np.hstack(parts).T


def evaluation(name, network, points):
    x, layers = np.random.default_rng(0).uniform(-0.5, 0.5, (points, network.inputs)), network.layers
    assert np.allclose(network(x[:64]).ravel(), scipy_loop(layers, x[:64], 64).ravel(), atol=1e-9)
    blocks = [block for block in (8, 32, 128, 1024, 8192) if block * network.width <= 4e7]
    trial = x[: max(blocks) * 2]
    block = min(blocks, key=lambda block: seconds(lambda: scipy_loop(layers, trial, block), repeats=2))
    job = f"{name}: {network.size} weights, {points} points"
    race(job, lambda: network(x), lambda: scipy_loop(layers, x, block), 2)


def random_network(widths, per_row):
    rng = np.random.default_rng(1)
    layers = []
    for before, after in pairwise(widths):
        W = sparse.random_array(
            (after, before), density=min(1, per_row / before), random_state=rng, format="csr"
        )
        W.data = rng.normal(size=W.nnz) / per_row**0.5
        layers.append((W, rng.normal(size=after)))
    return ReLUNetwork([*layers, (rng.normal(size=(1, widths[-1])), 0)])


def peak(call):
    tracemalloc.start()
    call()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


if __name__ == "__main__":
    disc = et.TraceableSet.from_inequalities("x1**2 + x2**2 < 1/9")
    ball = et.TraceableSet.from_inequalities("x1**2 + x2**2 + x3**2 < 1/9")
    print("| Evaluation | Ours | SciPy, at its best block size | Ratio | Target |\n|---|---|---|---|---|")
    evaluation("Disc, m = 2", approximate(disc, 1e-3), 1)
    evaluation("Disc, m = 2", approximate(disc, 1e-3), 1000)
    evaluation("Disc, m = 2", approximate(disc, 1e-3), 10**6)
    evaluation("Disc, m = 3", approximate(disc, 1e-8, smoothness=3), 10**5)
    large = approximate(ball, 4e-4)
    evaluation("Ball, m = 2", large, 1)
    evaluation("Ball, m = 2", large, 7)
    evaluation("Ball, m = 2", large, 2000)
    evaluation("Smooth function, m = 3", approximate("sin(3*x1)*exp(x2)", 1e-5, smoothness=3), 10**4)
    for points in (1, 5000):
        evaluation("Random, 20 a row", random_network([10, *[5000] * 4], 20), points)
    evaluation("Random, dense", random_network([10, *[256] * 4], 256), 10**4)

    print("\n| Building | Weights | Seconds |\n|---|---|---|")
    for name, target, eps, m in [
        ("Disc, m = 1", disc, 2e-5, 1),
        ("Ball, m = 2", ball, 4e-4, 2),
        ("Horizon function in three dimensions, m = 2", "x3 > sin(3*x1)*cos(2*x2)/4", 2e-5, 2),
        ("Smooth function, m = 2", "sin(3*x1)*exp(x2)", 1e-5, 2),
    ]:
        time = seconds(lambda: approximate(target, eps, smoothness=m), repeats=2)  # noqa: B023
        print(f"| {name} | {approximate(target, eps, smoothness=m).size} | {time:.2g} |", flush=True)

    print("\n| Peak memory, for the ball | Bytes a weight |\n|---|---|")
    print(f"| Building | {peak(lambda: approximate(ball, 4e-4)) / large.size:.3g} |")
    for points in (1, 100, 10_000):
        fresh, x = ReLUNetwork(large.layers), np.zeros((points, 3))
        print(f"| First evaluation, {points} points | {peak(lambda: fresh(x)) / large.size:.3g} |")  # noqa: B023
