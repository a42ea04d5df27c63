"""Sums of complex exponentials, with a sine and cosine that vectorise and have a known error."""

import math

import numpy as np

from .compiler import kernel

BLOCK = 256
# Taylor coefficients of sin and cos at a quarter of the angle: |angle / 4| <= pi / 4,
# so the terms left out are below 2**-53.
_QUARTER = math.pi / 2
S0, S1, S2, S3, S4, S5, S6, S7 = (
    (-1) ** j * _QUARTER ** (2 * j + 1) / math.factorial(2 * j + 1) for j in range(8)
)
C1, C2, C3, C4, C5, C6, C7, C8 = (
    (-1) ** j * _QUARTER ** (2 * j) / math.factorial(2 * j) for j in range(1, 9)
)


@kernel(reorder=True, allocates=True)
def add_exponentials(
    frequencies: np.ndarray, coefficients: np.ndarray, points: np.ndarray, out: np.ndarray
) -> None:
    """Set out[i] to the sum of coefficients[j] exp(2 pi i frequencies[j] . points[i]).

    Requires finite C-contiguous float64 rows. Time O(terms points d); allocates O(d) blocks.
    """
    count, d = points.shape
    columns = np.zeros((d, BLOCK))
    turns, real, imaginary = np.empty(BLOCK), np.empty(BLOCK), np.empty(BLOCK)
    for start in range(0, count, BLOCK):
        width = min(BLOCK, count - start)
        for i in range(width):
            real[i] = imaginary[i] = 0.0
            for axis in range(d):
                columns[axis, i] = points[start + i, axis]
        for j in range(len(coefficients)):
            for i in range(width):
                turns[i] = 0.0
            for axis in range(d):
                k = frequencies[j, axis]
                if k != 0.0:
                    for i in range(width):
                        turns[i] += k * columns[axis, i]
            a, b = coefficients[j].real, coefficients[j].imag
            for i in range(width):
                t = turns[i] - np.rint(turns[i])
                u = t * t
                s = t * (S0 + u * (S1 + u * (S2 + u * (S3 + u * (S4 + u * (S5 + u * (S6 + u * S7)))))))
                c = 1.0 + u * (C1 + u * (C2 + u * (C3 + u * (C4 + u * (C5 + u * (C6 + u * (C7 + u * C8)))))))
                s, c = 2.0 * s * c, 1.0 - 2.0 * s * s
                s, c = 2.0 * s * c, 1.0 - 2.0 * s * s
                real[i] += a * c - b * s
                imaginary[i] += a * s + b * c
        for i in range(width):
            out[start + i] = complex(real[i], imaginary[i])
