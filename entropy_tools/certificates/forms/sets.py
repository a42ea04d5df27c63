"""Sets, by the arguments that define them. Their constructors check these as they check a caller's."""

from typing import Any

from ...networks import ReLUNetworks
from ...sets.barron import Barron, GeneralBarron
from ...sets.base import MetricSet
from ...sets.combinations import ConvexHull, Product, Scaled, Sum, Union
from ...sets.fourier_ball import FourierBall
from ...sets.functions import Analytic, BoundedVariation, Holder, Lipschitz, Monotone, Sobolev, VCClass
from ...sets.hamming_cube import HammingCube
from ...sets.horizons import HorizonDensities, Horizons, PiecewiseClassifiers
from ...sets.parameters import is_symbolic
from ...sets.points import Points
from ...sets.vectors import Ball, Box, Ellipsoid, Simplex, SparseVectors, Sphere
from ...sets.vectors.axes import Axes
from ..schema import EXPONENT, FLAG, NOTHING, NUMBER, Form, Kind, array, many, one, whole

SET = one(MetricSet)
_PARAMETER = NUMBER | Kind("a formula", is_symbolic)
_LENGTHS, _COUNTS = array(1, "fiuO"), array(1, "iuO") | NOTHING
_PART = SET.at(lambda x: x.parts[0])


def _multiplicities(axes: Axes) -> Any:
    return axes.counts if axes.counts.dtype == object else None


def _with_axes(tag: str, cls: Any) -> Form:
    return Form(
        tag,
        cls,
        lambda lengths, multiplicities: cls(lengths, multiplicities=multiplicities),
        lengths=_LENGTHS.at("axes.values"),
        multiplicities=_COUNTS.at(lambda x: _multiplicities(x.axes)),
    )


def _called(tag: str, cls: type, **fields: Kind) -> Form:
    return Form(tag, cls, cls, **fields)


FORMS = (
    _called("barron", Barron, d=_PARAMETER, C=NUMBER),
    _called("general-barron", GeneralBarron, d=_PARAMETER, C=NUMBER),
    _called("fourier-ball", FourierBall, d=_PARAMETER, C=NUMBER, s=_PARAMETER),
    _called("points", Points, rows=array(2, "biufcO"), weights=_LENGTHS | NOTHING),
    _called("hamming-cube", HammingCube, n=whole(1)),
    _called("ball", Ball, n=_PARAMETER, p=EXPONENT, radius=NUMBER),
    _called("simplex", Simplex, n=_PARAMETER),
    _called("sphere", Sphere, n=_PARAMETER, radius=NUMBER),
    _called(
        "sparse-vectors",
        SparseVectors,
        n=_PARAMETER,
        k=whole(1).at("slice.n"),
        p=EXPONENT.at("slice.p"),
        radius=NUMBER.at("slice.radius"),
    ),
    _with_axes("box", Box),
    _with_axes("ellipsoid", Ellipsoid),
    Form(
        "axes",
        Axes,
        lambda lengths, multiplicities: Axes(lengths, multiplicities, "lengths"),
        lengths=_LENGTHS.at("values"),
        multiplicities=_COUNTS.at(_multiplicities),
    ),
    _called("analytic", Analytic, d=_PARAMETER, width=NUMBER, C=NUMBER),
    _called("sobolev", Sobolev, d=_PARAMETER, s=_PARAMETER, C=NUMBER),
    _called("holder", Holder, d=_PARAMETER, s=_PARAMETER, C=NUMBER),
    _called("lipschitz", Lipschitz, d=_PARAMETER, L=NUMBER, bound=NUMBER | NOTHING),
    _called("monotone", Monotone, bound=NUMBER),
    _called("bounded-variation", BoundedVariation, V=NUMBER, bound=NUMBER | NOTHING),
    _called("vc-class", VCClass, dimension=_PARAMETER),
    _called("horizons", Horizons, boundaries=SET),
    _called("horizon-densities", HorizonDensities, boundaries=SET),
    _called("piecewise-classifiers", PiecewiseClassifiers, boundaries=SET, M=whole(1)),
    _called(
        "relu-networks",
        ReLUNetworks,
        d=whole(1),
        width=many(whole(1), 1).at("widths"),
        size=whole(1),
        max_weight=NUMBER,
        unit_range=FLAG,
    ),
    _called("scaled", Scaled, space=_PART, factor=NUMBER),
    _called("convex-hull", ConvexHull, space=_PART),
    Form("sum", Sum, lambda parts: Sum(*parts), parts=many(SET, 1)),
    Form("product", Product, lambda parts: Product(*parts), parts=many(SET, 1)),
    Form("union", Union, lambda parts: Union(*parts), parts=many(SET, 1)),
)
