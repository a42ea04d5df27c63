"""Packings and nets of the classical function classes, and of classes of networks."""

from typing import Any

from ...networks import ReLUNetworks
from ...networks.classes.architecture import Architecture
from ...networks.classes.net import OneNetwork, RoundedWeights
from ...sets.functions import BoundedVariation, Monotone, VCClass
from ...sets.functions.jumps.jordan import JordanNet
from ...sets.functions.jumps.staircases import CrossingNet, Staircase
from ...sets.functions.periodic.base import PeriodicClass
from ...sets.functions.periodic.coordinates import CoordinateNet, CoordinatePacking, Coordinates
from ...sets.functions.sign_cubes import CubeClass, CubePacking
from ...sets.functions.smooth.base import SmoothClass
from ...sets.functions.smooth.grid_net import GridNet
from ...sets.functions.smooth.grids import GridPlan
from ...sets.functions.smooth.zigzags import ZigzagNet, ZigzagPacking
from ...sets.functions.vc_class import ThresholdPacking
from ...sets.vectors.lattice import Lattice
from ...sets.vectors.planes import Planes
from ..schema import FINITE, NOTHING, POSITIVE, SIZE, Form, array, many, one, whole
from .bounds import family
from .codes import LENGTH, LINEAR, PLACES
from .series import DIMENSION, SIGNS, has_signs

_BASIS, _WORD = one(Coordinates), whole(1, 2**63)


def _has_shape(net: Any) -> bool:
    return net._shape.filled <= 2**24


FORMS = (
    family("cube-packing", CubePacking, (CubeClass,), has_signs, **SIGNS),
    family("threshold-packing", ThresholdPacking, (VCClass,), parts=_WORD, distance=whole(1), code=LINEAR),
    family("zigzag-net", ZigzagNet, (SmoothClass,), cells=LENGTH),
    family("zigzag-packing", ZigzagPacking, (SmoothClass,), cells=PLACES),
    Form("staircase", Staircase, top=POSITIVE, steps=LENGTH, cells=_WORD, refinement=_WORD),
    family("staircase-net", CrossingNet, (Monotone,), code=one(Staircase)),
    family("jordan-net", JordanNet, (BoundedVariation,), code=one(Staircase)),
    Form(
        "grid-plan",
        GridPlan,
        None,
        lambda plan: plan.order <= plan.side and plan.side**plan.d <= 2**26,
        d=DIMENSION,
        s=POSITIVE,
        side=LENGTH,
        step=POSITIVE,
        reach=whole(0, 2**63),
        first_reach=whole(0, 2**63),
    ),
    family("grid-net", GridNet, (SmoothClass,), plan=one(GridPlan)),
    Form("fourier-basis", Coordinates, d=DIMENSION, length=whole(), frequencies=array(2, "i")),
    family("coordinate-packing", CoordinatePacking, (PeriodicClass,), planes=one(Planes), basis=_BASIS),
    family(
        "coordinate-net",
        CoordinateNet,
        (PeriodicClass,),
        lattice=one(Lattice),
        basis=_BASIS,
        degree=whole() | NOTHING,
        inner=POSITIVE,
    ),
    Form("architecture", Architecture, d=_WORD, widths=many(whole(1), 1), size=whole(1), max_weight=POSITIVE),
    family(
        "rounded-weights",
        RoundedWeights,
        (ReLUNetworks,),
        _has_shape,
        architecture=one(Architecture).at("_shape"),
        levels=whole(0, 2**63),
        spacing=POSITIVE,
    ),
    family(
        "one-network", OneNetwork, (ReLUNetworks,), centre=FINITE.at("_centre"), radius=SIZE.at("_radius")
    ),
)
