"""Classes of horizon functions, and their packings and nets."""

from ...learning.experiments.staircases import MOST_CUBES, MOST_TABLE, StaircaseNet
from ...results import Net, Packing
from ...sets.horizons import HorizonDensities, Horizons, PiecewiseClassifiers
from ...sets.horizons.boundaries import Inset
from ...sets.horizons.lifted import LiftedNet, LiftedPacking
from ...sets.horizons.piecewise import PiecewiseNet
from ..schema import POSITIVE, RATIO, SIZE, Form, one, whole
from .common import SET, STEP, called, family

_HORIZONS = Horizons, HorizonDensities, PiecewiseClassifiers

FORMS = (
    called("horizons", Horizons, boundaries=SET),
    called("horizon-densities", HorizonDensities, boundaries=SET),
    called("piecewise-classifiers", PiecewiseClassifiers, boundaries=SET, M=whole(1)),
    Form("inset", Inset, scale=POSITIVE, level=RATIO, slope=RATIO),
    family("horizon-packing", LiftedPacking, _HORIZONS, base=one(Packing), inset=one(Inset)),
    family("horizon-net", LiftedNet, _HORIZONS, base=one(Net), width=SIZE, step=STEP),
    family("piecewise-net", PiecewiseNet, (PiecewiseClassifiers,), grid=whole(1), base=one(Net)),
    family(
        "horizon-staircases",
        StaircaseNet,
        (Horizons,),
        cells=whole(1),
        levels=whole(1, MOST_TABLE),
        cubes=whole(1, MOST_CUBES).at("_cubes"),
        drift=RATIO.at("_drift"),
    ),
)
