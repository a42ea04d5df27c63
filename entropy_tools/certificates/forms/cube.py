"""The Hamming cube, and its packings and nets."""

from typing import Any

from ...codes.covering import CoveringCode
from ...sets.hamming_cube import HammingCube
from ...sets.hamming_cube.families import CodeNet, CodePacking, MiddleNet
from ..schema import one, whole
from .codes import CODE
from .common import STEP, called, family


def _fills_cube(x: Any) -> bool:
    return bool(x.code.length == x.space.n)


FORMS = (
    called("hamming-cube", HammingCube, n=whole(1)),
    family("code-packing", CodePacking, (HammingCube,), _fills_cube, code=CODE, step=STEP.at("_step")),
    family("code-net", CodeNet, (HammingCube,), _fills_cube, code=one(CoveringCode), step=STEP.at("_step")),
    family("middle-net", MiddleNet, (HammingCube,), lambda net: net.metric.is_norm),
)
