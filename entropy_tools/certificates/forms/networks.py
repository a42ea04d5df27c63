"""Classes of networks, and their nets."""

from typing import Any

from ...networks import ReLUNetworks
from ...networks.classes.architecture import Architecture
from ...networks.classes.net import OneNetwork, RoundedWeights
from ..schema import FINITE, FLAG, NUMBER, POSITIVE, SIZE, Form, many, one, whole
from .common import called, family


def _has_shape(net: Any) -> bool:
    return net._shape.filled <= 2**24


FORMS = (
    called(
        "relu-networks",
        ReLUNetworks,
        d=whole(1),
        width=many(whole(1), 1).at("widths"),
        size=whole(1),
        max_weight=NUMBER,
        unit_range=FLAG,
    ),
    Form(
        "architecture",
        Architecture,
        d=whole(1, 2**63),
        widths=many(whole(1), 1),
        size=whole(1),
        max_weight=POSITIVE,
    ),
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
