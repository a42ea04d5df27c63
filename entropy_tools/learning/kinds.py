"""Which family a set belongs to. Families go by their public names here, so a call loads only its own."""

from collections.abc import Iterator
from typing import Any, Literal, TypeAlias, get_args

_Vectors: TypeAlias = Literal["Ball", "Box", "Ellipsoid", "Simplex", "SparseVectors", "Sphere"]
_Series: TypeAlias = Literal["Barron", "FourierBall", "GeneralBarron"]
_Periodic: TypeAlias = Literal["Analytic", "Sobolev"]
_Combinations: TypeAlias = Literal["ConvexHull", "LipschitzImage", "Product", "Scaled", "Sum", "Union"]
Family: TypeAlias = Literal[
    _Vectors,
    _Series,
    _Periodic,
    _Combinations,
    "BoundedVariation",
    "Holder",
    "Lipschitz",
    "Monotone",
    "VCClass",
    "HorizonDensities",
    "Horizons",
    "PiecewiseClassifiers",
    "CustomSet",
    "HammingCube",
    "Points",
    "HorizonFunction",
    "TraceableSet",
]
VECTORS, SERIES, PERIODIC, COMBINATIONS = map(get_args, (_Vectors, _Series, _Periodic, _Combinations))


def is_a(space: object, *families: Family) -> bool:
    """`isinstance`, which a caller's own class of the same name does not satisfy."""
    return any(
        cls.__name__ in families and cls.__module__.startswith("entropy_tools.")
        for cls in type(space).__mro__
    )


def has_labels(space: object) -> bool:
    return is_a(space, "Horizons", "PiecewiseClassifiers", "VCClass")


def sets_within(space: Any) -> Iterator[Any]:
    """The set, and all that it is built from. A caller's family may use these attributes for anything."""
    yield space
    if is_a(space, "Horizons", "HorizonDensities", "PiecewiseClassifiers"):
        yield from sets_within(space.boundaries)
    elif is_a(space, *COMBINATIONS):
        for part in space.parts:
            yield from sets_within(part)


def is_claimed(space: Any) -> bool:
    """Whether a part of the set is known only by its owner's word."""
    return any(is_a(part, "CustomSet") for part in sets_within(space))


def coordinates(space: Any) -> int | None:
    """The n of a family of vectors, or of a combination, in R^n."""
    if is_a(space, *COMBINATIONS):
        return space.ambient.size if space.ambient.kind == "vectors" else None
    return space.n if is_a(space, *VECTORS) else None
