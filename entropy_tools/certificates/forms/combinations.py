"""Combinations of sets, and the packings and nets that are made from those of their parts."""

from ...results import Net, Packing
from ...sets.base import MetricSet
from ...sets.combinations import ConvexHull, Product, Scaled, Sum, Union
from ...sets.combinations.base import Combination
from ...sets.combinations.union import JoinedNets
from ...sets.combinations.witnesses import AssembledNet, AssembledPacking, Included, OneMember
from ..schema import ANYTHING, EXPONENT, NUMBER, POSITIVE, Form, many, one
from .common import SET, STEP, called, family

_NET, _PART = one(Net), SET.at(lambda x: x.parts[0])
_PACKINGS = {"families": many(one(Packing), 1), "step": STEP, "stretch": POSITIVE}

FORMS = (
    called("scaled", Scaled, space=_PART, factor=NUMBER),
    called("convex-hull", ConvexHull, space=_PART),
    Form("sum", Sum, lambda parts: Sum(*parts), parts=many(SET, 1)),
    Form("product", Product, lambda parts: Product(*parts), parts=many(SET, 1)),
    Form("union", Union, lambda parts: Union(*parts), parts=many(SET, 1)),
    family("one-member", OneMember, (MetricSet,), point=ANYTHING),
    family("assembled-packing", AssembledPacking, (Combination,), **_PACKINGS),
    family("included-packing", Included, (MetricSet,), **_PACKINGS),
    family(
        "assembled-net",
        AssembledNet,
        (Combination,),
        families=many(_NET, 1),
        step=STEP,
        q=EXPONENT,
        stretch=POSITIVE,
    ),
    family("joined-nets", JoinedNets, (Union,), nets=many(_NET, 1)),
)
