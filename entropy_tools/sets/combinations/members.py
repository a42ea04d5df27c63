"""Linear combinations of members. Each remembers its terms, since a sum alone does not show them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from ...finite.tables import fractions, read_table
from ..vectors.norms import Exponent, norm

Terms: TypeAlias = tuple[tuple[Fraction, Any], ...]


class CombinedVector(np.ndarray):
    """A read-only array that holds sum c x over its `terms`, rounded. Anything computed from it is plain."""

    terms: Terms | None = None
    #: The members that were joined into it, if it belongs to a product.
    pieces: tuple[Any, ...] = ()
    _rows: Sequence["CombinedVector"] = ()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)

    def __getitem__(self, index: Any) -> Any:
        if self._rows and isinstance(index, int | np.integer):
            return self._rows[int(index)]
        if self._rows and isinstance(index, slice):
            return stacked(self._rows[index])
        return self.view(np.ndarray)[index]

    def __repr__(self) -> str:
        return repr(self.view(np.ndarray))


@dataclass(frozen=True, repr=False, eq=False)
class CombinedFunction:
    """The function sum c f over its `terms`."""

    terms: Terms

    def __call__(self, x: Any) -> Any:
        return sum(float(c) * np.asarray(f(x)) for c, f in self.terms)

    def __repr__(self) -> str:
        return " + ".join(f"{float(c):g} * ({f!r})" for c, f in self.terms)


class CombinedTuple(tuple[Any, ...]):
    """A combination of members of a product, taken place by place."""

    terms: Terms


def _plain(x: Any) -> np.ndarray:
    array = np.asarray(x)
    return array.astype(complex if array.dtype.kind == "c" else float)


def combined(terms: Sequence[tuple[Fraction, Any]]) -> Any:
    """The member sum c x, as a vector, a function or a tuple of them."""
    if any(callable(x) for _, x in terms):
        return CombinedFunction(tuple(terms))
    result: Any
    if isinstance(terms[0][1], tuple):
        places = range(len(terms[0][1]))
        result = CombinedTuple(combined([(c, x[i]) for c, x in terms]) for i in places)
    else:
        result = np.asarray(sum(float(c) * _plain(x) for c, x in terms)).view(CombinedVector)
        result.flags.writeable = False
    result.terms = tuple(terms)
    return result


def sharpened(x: Any, room: Fraction, p: Exponent) -> Any:
    """A combination of real vectors as exact Fractions, if its floats are more than `room` off in l^p."""
    if not (isinstance(x, CombinedVector) and x.terms and x.dtype.kind == "f"):
        return x
    size = sum(abs(float(c)) * float(norm(y, p)) for c, y in x.terms)
    if size * (len(x.terms) + 3) * 2.0**-52 <= room:
        return x
    exact = sum(c * as_fractions(y) for c, y in x.terms)
    if not room and np.array_equal(exact, as_fractions(x)):  # a multiple by a power of 2
        return x
    result = np.asarray(exact).view(CombinedVector)
    result.terms, result.flags.writeable = x.terms, False
    return result


def as_fractions(x: Any) -> np.ndarray:
    return np.array(fractions(np.asarray(x)), object)


def stacked(members: Sequence[Any]) -> Any:
    """Vectors as the rows of an array, which still hands out their terms; anything else as a list."""
    if not members or not all(isinstance(x, np.ndarray) and x.shape == members[0].shape for x in members):
        return list(members)
    if not any(isinstance(x, CombinedVector) for x in members):
        return np.array(members)
    rows = np.array(members).view(CombinedVector)
    rows._rows, rows.flags.writeable = members, False
    return rows


def terms_of(x: Any) -> Terms:
    return (x.terms or ()) if isinstance(x, CombinedVector | CombinedFunction | CombinedTuple) else ()


def lists_members(x: Any) -> bool:
    """Whether x is a tuple or a list of vectors or functions, as opposed to the entries of one vector."""
    return type(x) in (tuple, list) and any(
        callable(y) or isinstance(y, tuple | list) or np.ndim(y) for y in x
    )


def read_row(x: Any) -> np.ndarray:
    """The exact entries of one real or complex vector."""
    rows = read_table(x if np.ndim(x) else [x], name="x").rows
    if min(rows.shape) > 1:
        raise ValueError(f"x must be a flat sequence of numbers, got the shape {rows.shape}")
    return rows.ravel()
