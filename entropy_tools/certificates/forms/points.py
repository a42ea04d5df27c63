"""Point sets, and their packings and nets."""

from typing import Any

import numpy as np

from ...sets.points import Points
from ...sets.points.witnesses import FreeNet, RowNet, RowPacking
from ..schema import NOTHING, array, many
from .common import LENGTHS, STEP, called, family

_INDICES = array(1, "iu")


def _are_below(indices: np.ndarray, stop: int) -> bool:
    return bool(((indices >= 0) & (indices < stop)).all())


def _are_rows(x: Any) -> bool:
    return _are_below(x.indices, x.space.size) and len(np.unique(x.indices)) == len(x.indices)


def _owns_all(net: FreeNet) -> bool:
    fit = all(centre.shape == net.space.rows.shape[1:] for centre in net.centres)
    return fit and len(net.owners) == net.space.size and _are_below(net.owners, net.count())


FORMS = (
    called("points", Points, rows=array(2, "biufcO"), weights=LENGTHS | NOTHING),
    family("row-packing", RowPacking, (Points,), _are_rows, step=STEP, indices=_INDICES),
    family("row-net", RowNet, (Points,), _are_rows, step=STEP, indices=_INDICES),
    family(
        "free-net", FreeNet, (Points,), _owns_all, step=STEP, centres=many(array(1, "iufcO")), owners=_INDICES
    ),
)
