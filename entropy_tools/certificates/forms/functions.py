"""The classical function classes: their members, packings and nets."""

from ...sets.functions import Analytic, BoundedVariation, Holder, Lipschitz, Monotone, Sobolev, VCClass
from ...sets.functions.jumps.jordan import JordanNet
from ...sets.functions.jumps.staircases import CrossingNet, Staircase
from ...sets.functions.members import StepFunction
from ...sets.functions.periodic.base import PeriodicClass
from ...sets.functions.periodic.coordinates import CoordinateNet, CoordinatePacking, Coordinates
from ...sets.functions.sign_cubes import CubeClass, CubePacking
from ...sets.functions.smooth.base import SmoothClass
from ...sets.functions.smooth.grid_net import GridNet
from ...sets.functions.smooth.grids import GridPlan
from ...sets.functions.smooth.members import Cones, Wave, Zigzag
from ...sets.functions.smooth.zigzags import ZigzagNet, ZigzagPacking
from ...sets.functions.vc_class import ThresholdPacking
from ...sets.vectors.lattice import Lattice
from ...sets.vectors.planes import Planes
from ..schema import FINITE, NOTHING, NUMBER, POSITIVE, Form, array, one, whole
from .codes import LENGTH, LINEAR, PLACES, SIGNS, has_signs
from .common import DIMENSION, PARAMETER, called, family

_BASIS, _WORD = one(Coordinates), whole(1, 2**63)


_ROW = array(1, "iuf")

FORMS = (
    called("analytic", Analytic, d=PARAMETER, width=NUMBER, C=NUMBER),
    called("sobolev", Sobolev, d=PARAMETER, s=PARAMETER, C=NUMBER),
    called("holder", Holder, d=PARAMETER, s=PARAMETER, C=NUMBER),
    called("lipschitz", Lipschitz, d=PARAMETER, L=NUMBER, bound=NUMBER | NOTHING),
    called("monotone", Monotone, bound=NUMBER),
    called("bounded-variation", BoundedVariation, V=NUMBER, bound=NUMBER | NOTHING),
    called("vc-class", VCClass, dimension=PARAMETER),
    Form("wave", Wave, d=DIMENSION, amplitude=FINITE, frequency=_ROW, phase=FINITE),
    Form(
        "cones",
        Cones,
        d=DIMENSION,
        tips=array(2, "f"),
        slope=FINITE,
        power=POSITIVE,
        level=FINITE,
        cap=FINITE,
    ),
    Form("zigzag", Zigzag, unit=POSITIVE, levels=array(1, "i")),
    Form("step-function", StepFunction, edges=_ROW, values=_ROW, length=whole(1)),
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
)
