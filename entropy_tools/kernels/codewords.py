"""Enumerate sums of rows over GF(2). A table holds one word a column, so the loops over words vectorise."""

import numpy as np

from .bits import popcount, trailing_zeros
from .compiler import kernel

_TILE = 1024


@kernel(allocates=True)
def lightest_sum(
    rows: np.ndarray, table: np.ndarray, stops: np.ndarray, subset: np.ndarray, count: int
) -> int:
    """The least weight of a sum of rows plus one of the first stops[subset[0]] columns of `table`.

    The sums run over `count` increasing index sets in colexicographic order from `subset`, which ends in
    a sentinel above every index and is overwritten.
    """
    limbs, size = table.shape[0], len(subset) - 1
    word, weights = np.empty(limbs, np.uint64), np.zeros(_TILE, np.int64)
    least = 2**62
    for _ in range(count):
        for limb in range(limbs):
            total = np.uint64(0)
            for i in range(size):
                total ^= rows[subset[i], limb]
            word[limb] = total
        stop = stops[subset[0]]
        if limbs == 1:
            x, line = word[0], table[0]
            for j in range(stop):
                least = min(least, popcount(x ^ line[j]))
        else:
            for start in range(0, stop, _TILE):
                width = min(_TILE, stop - start)
                x, line = word[0], table[0, start:]
                for j in range(width):
                    weights[j] = popcount(x ^ line[j])
                for limb in range(1, limbs - 1):
                    x, line = word[limb], table[limb, start:]
                    for j in range(width):
                        weights[j] += popcount(x ^ line[j])
                x, line = word[limbs - 1], table[limbs - 1, start:]
                for j in range(width):
                    least = min(least, weights[j] + popcount(x ^ line[j]))
        i = 0
        while i < size - 1 and subset[i] + 1 == subset[i + 1]:
            subset[i] = i
            i += 1
        subset[i] += 1
    return least


@kernel(allocates=True)
def count_weights(
    rows: np.ndarray, table: np.ndarray, shift: int, start: int, stop: int, counts: np.ndarray
) -> None:
    """Tally the weights of each column of `table` plus the sums of rows with Gray-code rank in [start, stop).

    The tally is the slow part, so with `shift` > 0, a bound on the bits of a weight, column j and the one
    half a table later share an entry: counts[first << shift | second]. Requires a multiple of 8 columns.
    """
    limbs, width = table.shape
    word, weights = np.zeros(limbs, np.uint64), np.zeros(width, np.uint32)
    for i in range(len(rows)):
        if (start ^ start >> 1) >> i & 1:
            for limb in range(limbs):
                word[limb] ^= rows[i, limb]
    used = width // 2 if shift else width
    later = weights[width // 2 :]
    for rank in range(start, stop):
        if rank > start:
            for limb in range(limbs):
                word[limb] ^= rows[trailing_zeros(rank), limb]
        x, line = word[0], table[0]
        for j in range(width):
            weights[j] = popcount(x ^ line[j])
        for limb in range(1, limbs):
            x, line = word[limb], table[limb]
            for j in range(width):
                weights[j] += popcount(x ^ line[j])
        if shift:
            for j in range(used):
                weights[j] = weights[j] << shift | later[j]
        for j in range(used):
            counts[weights[j]] += 1
