"""Read a caller's arrays, or say which argument or row is wrong."""

from collections.abc import Callable
from typing import Any

import numpy as np


def finite_array(values: Any, name: str, dtype: type = float, copy: bool = True) -> np.ndarray:
    """A C-ordered array of finite numbers."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "SU" or (array.dtype.kind == "c" and dtype is float):
            raise TypeError(f"got {array.dtype}")
        array = array.astype(dtype, order="C", copy=copy)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of {dtype.__name__} values: {error}") from None
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0, 0]
        raise ValueError(f"{name} has a NaN or an infinity in row {row}")
    return array


def at_points(function: Callable[[np.ndarray], np.ndarray], x: Any, d: int) -> Any:
    """Apply a function of (points, d) rows to `x`, whose last axis has length d (or is left out at d = 1)."""
    points = finite_array(x, "x", copy=False)
    if d == 1 and (points.ndim < 2 or points.shape[-1] != 1):
        points = points[..., None]
    if points.shape[-1:] != (d,):
        raise ValueError(f"x must have shape (points, {d}), got {points.shape}")
    return function(points.reshape(-1, d)).reshape(points.shape[:-1])[()]
