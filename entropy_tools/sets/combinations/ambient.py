"""The space that a set lies in."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeGuard

import numpy as np

from ..base import MetricSet
from ..hamming_cube import HammingCube
from ..vectors.base import VectorSet

if TYPE_CHECKING:
    from ..points import Points


def is_points(space: MetricSet) -> TypeGuard["Points"]:
    """Importing the class would load Numba, and it has no instance before it is imported."""
    return isinstance(space, getattr(sys.modules.get("entropy_tools.sets.points"), "Points", ()))


class Ambient(NamedTuple):
    """The space that a set lies in. `kind` and `size` are None where the set does not tell."""

    kind: str | None
    size: Any = None

    def __str__(self) -> str:
        if self.kind == "functions":
            return f"the functions of {self.size} variables"
        return f"R^{self.size}" if self.kind == "vectors" else f"a space of {self.kind}"


class Sampled(ABC):
    """An image or a custom set, whose members come from a caller's code."""

    @property
    @abstractmethod
    def draws(self) -> Any:
        """The `Draws`, or None if there are no vectors to sample."""

    @property
    def drawn(self) -> "Points | None":
        return None if self.draws is None else self.draws.points


def parts_of(space: Any) -> tuple[MetricSet, ...]:
    """The parts of a combination. A caller's family may use that attribute for anything."""
    return space.parts if isinstance(getattr(space, "ambient", None), Ambient) else ()


def ambient_of(space: MetricSet) -> Ambient:
    if isinstance(known := getattr(space, "ambient", None), Ambient):
        return known
    if is_points(space):
        kind = "complex vectors" if space.rows.dtype.kind == "c" else "vectors"
        if space.weights is None:
            return Ambient(kind, space.rows.shape[1])
        return Ambient(f"weighted {kind}", tuple(space.weights.tolist()))
    if isinstance(space, VectorSet | HammingCube):
        return Ambient("vectors", space.n)
    if space.norm_order == "vectors":  # a caller's family, whose `n` need not count real coordinates
        member = np.asarray([] if space.is_empty else space.sample(1)[0])
        kind = "complex vectors" if member.dtype.kind == "c" else "vectors"
        return Ambient(kind, member.size if member.ndim == 1 and member.size else None)
    return Ambient(space.norm_order, getattr(space, "d", None) if space.norm_order else None)


def _drawn(space: MetricSet) -> Iterator["Points"]:
    """An image or a custom set shows its space only in its samples, also from inside another combination."""
    if isinstance(space, Sampled):
        yield from [space.drawn] if space.drawn is not None else []
    elif ambient_of(space).kind is None:
        for part in parts_of(space):
            yield from _drawn(part)


def measured_in(space: MetricSet) -> Ambient:
    """The space of the set, or else that of its samples."""
    try:
        return ambient_of(next(_drawn(space), space))
    except ValueError:  # an inner map may give matrices, which only the outer one reads
        return ambient_of(space)


def shared_ambient(parts: Sequence[MetricSet]) -> Ambient:
    known, owner = Ambient(None), parts[0]

    def require(part: MetricSet, other: Ambient) -> None:
        if any(a is not None and b is not None and a != b for a, b in zip(known, other, strict=True)):
            raise ValueError(
                f"the sets must lie in one space, but {owner!r} lies in {known} and {part!r} in {other}"
            )

    for part in parts:
        require(part, other := ambient_of(part))
        if known.size is None and other.kind is not None:
            known, owner = other, part
    if known.kind in ("vectors", "weighted vectors") and known.size is not None:
        for part in parts:
            for drawn in _drawn(part):
                require(part, ambient_of(drawn))
    return known
