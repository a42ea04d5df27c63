"""Sketches: a few block sums of a long row, whose distances bound those of the rows from below."""

import numpy as np

from .compiler import inner, kernel


@kernel(reorder=True)
def block_sums(rows: np.ndarray, factors: np.ndarray, edges: np.ndarray, out: np.ndarray) -> None:
    for i in range(len(rows)):
        for block in range(len(edges) - 1):
            total = 0.0
            for a in range(np.uint64(edges[block]), np.uint64(edges[block + 1])):
                total += factors[a] * rows[i, a]
            out[i, block] = total


@inner
def sketch_limit(power: int, key: float, slack: float) -> float:
    """No pair whose computed sketch key exceeds this has a key as low as the computed `key`."""
    key += 2.0**-790
    return ((np.sqrt(key) + slack) ** 2 if power == 2 else key + slack) * (1 + 2.0**-16)
