"""The downhill simplex method of Nelder and Mead. It only chooses parameters, so no proof rests on it.

A saved bound is derived again along the same path, so the path must not change with a library's release.
Importing `scipy.optimize` would also take longer than ten bounds.
"""

import contextlib
from collections.abc import Callable

import numpy as np


class _Spent(Exception):
    """The objective has been called as often as it may be."""


def downhill_simplex(
    objective: Callable[[np.ndarray], float], corners: np.ndarray, calls: int, width: float, height: float
) -> np.ndarray:
    """The lowest corner of a simplex that starts at the rows of `corners`.

    It stops after `calls` values, or once all corners are within `width` and `height` of the lowest.

    >>> corners = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]])
    >>> downhill_simplex(lambda x: ((x - [3, -2]) ** 2).sum(), corners, 200, 1e-4, 1e-8).round(3).tolist()
    [3.0, -2.0]
    """

    def value(point: np.ndarray) -> float:
        nonlocal calls
        if (calls := calls - 1) < 0:
            raise _Spent
        return objective(point)

    corners, values = corners.copy(), np.array([value(corner) for corner in corners])
    with contextlib.suppress(_Spent):
        while True:
            order = values.argsort(kind="stable")
            corners, values = corners[order], values[order]
            if values[-1] - values[0] <= height and np.abs(corners - corners[0]).max() <= width:
                break
            _move(value, corners, values)
    return corners[values.argmin()]


def _move(value: Callable[[np.ndarray], float], corners: np.ndarray, values: np.ndarray) -> None:
    """Replace the last and highest corner, or else shrink the simplex towards the first and lowest."""
    centre = corners[:-1].sum(axis=0) / (len(corners) - 1)

    def beyond(stretch: float) -> tuple[np.ndarray, float]:
        point = (1 + stretch) * centre - stretch * corners[-1]
        return point, value(point)

    reflected = beyond(1)
    if reflected[1] < values[0]:
        corners[-1], values[-1] = min(reflected, beyond(2), key=lambda pair: pair[1])
    elif reflected[1] < values[-2]:
        corners[-1], values[-1] = reflected
    elif (contracted := beyond(0.5 if reflected[1] < values[-1] else -0.5))[1] < min(
        reflected[1], values[-1]
    ):
        corners[-1], values[-1] = contracted
    else:
        for i in range(1, len(corners)):
            point = corners[0] + 0.5 * (corners[i] - corners[0])
            corners[i], values[i] = point, value(point)
