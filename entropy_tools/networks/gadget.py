"""The penalty gadget: the indicator of one side of a boundary within a box, with no multiplication."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from .calculus import affine, deepen, fuse, parallel, relu
from .network import ReLUNetwork


def power_of_two_below(value: float) -> float:
    return math.ldexp(0.5, math.frexp(value)[1])


def box_penalties(lower: ArrayLike, upper: ArrayLike, ramp: ArrayLike) -> ReLUNetwork:
    """For each box (a row of `lower` and `upper`), the sum over its faces of r(1 - depth inside / ramp).

    The sum is 0 at least `ramp` inside every face, and at least 1 outside the open box. A face at infinity
    is left out, and boxes share the unit of a common face. `ramp` broadcasts against `lower`.
    With a power of two as `ramp`, and faces that are multiples of it, no weight is rounded.
    """
    lower, upper = np.atleast_2d(np.asarray(lower, float)), np.atleast_2d(np.asarray(upper, float))
    count, n = lower.shape
    ends, slopes = np.hstack([lower, upper]), np.broadcast_to(1 / np.asarray(ramp, float), lower.shape)
    box, face = np.nonzero(np.isfinite(ends))
    if not len(box):
        return ReLUNetwork([(np.zeros((1, n)), 0), (sparse.csr_array((count, 1)), 0)])
    axis, slope = face % n, np.hstack([-slopes, slopes])[box, face]
    bias = 1 - slope * ends[box, face]
    order = np.lexsort((bias, slope, axis))
    box, axis, slope, bias = box[order], axis[order], slope[order], bias[order]
    new = np.append(True, np.diff(np.stack([axis, slope, bias])).any(axis=0))
    unit, units = np.cumsum(new) - 1, int(new.sum())
    faces = sparse.csr_array((slope[new], (np.arange(units), axis[new])), shape=(units, n))
    sums = sparse.csr_array((np.ones(len(box)), (box, unit)), shape=(count, units))
    return ReLUNetwork([(faces, bias[new]), (sums, 0)])


def penalty_gadget(
    margins: ReLUNetwork, lower: ArrayLike, upper: ArrayLike, box_ramp: ArrayLike, side_ramp: ArrayLike
) -> ReLUNetwork:
    """Output i is about the indicator of {x in box i : margins(x)[i] > 0}, two layers deeper than `margins`.

    It is r(1 - box penalties - r(1/2 - margin / side_ramp)). So it lies in [0, 1], vanishes outside the open
    box and where the margin is at most -side_ramp / 2, and is 1 where the margin is at least side_ramp / 2
    and x is `box_ramp` inside every face. Over boxes with disjoint interiors the sum stays in [0, 1].

    >>> above = penalty_gadget(affine([[-1, 1]]), [[0, 0]], [[1, 1]], 1 / 64, 1 / 64)
    >>> above([[0.25, 0.5], [0.5, 0.25], [0.5, 1.5]])
    array([1., 0., 0.])
    """
    boxes = box_penalties(lower, upper, box_ramp)
    if (boxes.inputs, boxes.outputs) != (margins.inputs, margins.outputs):
        raise ValueError(
            f"there are {boxes.outputs} boxes in R^{boxes.inputs}, "
            f"but {margins.outputs} margins on R^{margins.inputs}"
        )
    slopes = np.broadcast_to(-1 / np.asarray(side_ramp, float), margins.outputs)
    sides = relu(fuse(affine(sparse.diags_array(slopes), 0.5), margins))
    eye = sparse.eye_array(margins.outputs)
    penalties = parallel(sides, deepen(boxes, sides.depth, nonnegative=True))
    return relu(fuse(affine(sparse.hstack([-eye, -eye]), 1), penalties))
