"""A classifier as boxes with one boundary each, and the three hidden layers that join their ridges."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from scipy import sparse

from ..calculus import affine, fuse
from ..gadget import penalty_gadget, power_of_two_below
from ..network import ReLUNetwork
from .expansions import Boundary, expand
from .ridges import BoxWaves, Ridges

#: Faces move inward to multiples of this, so that their penalties are exact and the boxes stay disjoint.
_FACE_GRID = Fraction(1, 2**44)


class BoxPiece:
    """On a box, the indicator of boundary(x[order[:-1]]) <= x[order[-1]], or with `sign` -1 its complement.

    The ridges model `series`, which is within `truncation` of the boundary in L1.
    """

    def __init__(
        self,
        boundary: Boundary,
        lower: Sequence[Fraction],
        upper: Sequence[Fraction],
        order: Sequence[int],
        sign: int,
        tolerance: float,
    ) -> None:
        self.boundary, self.sign = boundary, sign
        self.base, self.axis = np.array(order[:-1]), order[-1]
        self.lower = np.array([float(math.ceil(end / _FACE_GRID) * _FACE_GRID) for end in lower])
        self.upper = np.array([float(math.floor(end / _FACE_GRID) * _FACE_GRID) for end in upper])
        #: A face on the surface of the cube has no neighbour, and needs no ramp.
        self.faces = (
            np.where([end > 0 for end in lower], self.lower, -np.inf),
            np.where([end < 1 for end in upper], self.upper, np.inf),
        )
        self.upper = np.maximum(self.upper, self.lower)
        sides = np.array([float(high - low) for low, high in zip(lower, upper, strict=True)])
        areas = np.array([np.delete(sides, axis).prod() for axis in range(len(sides))])
        self.area, self.face_area = float(areas[self.axis]), float((np.isfinite(self.faces) @ areas).sum())
        self.series, self.truncation = expand(boundary, tolerance)
        self.waves = BoxWaves(self.series, self.lower[self.base], self.upper[self.base])

    def wrong_volumes(
        self, ridges: Ridges, ramp: float, points: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, float]:
        """Independent draws whose mean is the volume between the boundary and the far edge of the side ramp,
        and the largest that one of them could have been, had the boundary run inside the box there.
        """
        x = rng.uniform(self.lower[self.base], self.upper[self.base], (points, len(self.base)))
        model = np.full(points, ridges.constant)
        if len(ridges.signs):
            model += ReLUNetwork([(ridges.weights, ridges.biases), (ridges.signs[None], 0)])(x)
        truth = self.boundary(x).real
        ends = np.minimum(truth, model - ramp / 2), np.maximum(truth, model + ramp / 2)
        low, high = np.clip(ends, self.lower[self.axis], self.upper[self.axis])
        longest = min((ends[1] - ends[0]).max(), self.upper[self.axis] - self.lower[self.axis])
        return self.area * (high - low), self.area * float(longest)


class Ramps:
    """The narrowest ramps whose slopes Theorem 5.3 allows at N, and the volumes that they cost."""

    def __init__(self, pieces: Sequence[BoxPiece], N: float) -> None:
        self.side = 1 / (2 * math.sqrt(N))
        self.box = power_of_two_below(2 * self.side)
        self.seams = (self.box + float(_FACE_GRID)) * math.fsum(piece.face_area for piece in pieces)
        self.volume = self.seams + self.side * math.fsum(piece.area for piece in pieces)


def classifier_network(pieces: Sequence[BoxPiece], ridges: Sequence[Ridges], ramps: Ramps) -> ReLUNetwork:
    """The sum over the boxes of the penalty gadget, with x[axis] - ridges as the margin."""
    d, first, biases, second = len(pieces[0].lower), [], [], []
    for piece, model in zip(pieces, ridges, strict=True):
        rows = np.zeros((len(model.signs) + 1, d))
        rows[:-1, piece.base], rows[-1, piece.axis] = model.weights, 1
        first.append(sparse.csr_array(rows))
        biases.append(np.append(model.biases, 0))
        second.append(sparse.csr_array(piece.sign * np.append(-model.signs, 1.0)[None]))
    constants = [-piece.sign * model.constant for piece, model in zip(pieces, ridges, strict=True)]
    margins = ReLUNetwork(
        [(sparse.vstack(first), np.concatenate(biases)), (sparse.block_diag(second), constants)]
    )
    lower, upper = zip(*(piece.faces for piece in pieces), strict=True)
    gadget = penalty_gadget(margins, lower, upper, ramps.box, ramps.side)
    return fuse(affine(np.ones((1, len(pieces)))), gadget)
