"""Sets of vectors, and their packings and nets."""

from typing import Any

import numpy as np

from ...counting.range_coder import RangeCode
from ...sets.vectors import Ball, Box, Ellipsoid, Simplex, SparseVectors, Sphere
from ...sets.vectors.axes import Axes
from ...sets.vectors.bands import Bands
from ...sets.vectors.base import VectorSet
from ...sets.vectors.checkerboard import Checkerboard
from ...sets.vectors.compositions import TypePacking, Types
from ...sets.vectors.grids import GridNet, GridPacking
from ...sets.vectors.lattice import Lattice
from ...sets.vectors.planes import Planes
from ...sets.vectors.polygon import Polygon
from ...sets.vectors.simplex import Cornered
from ...sets.vectors.sphere import Faces, Lifted
from ...sets.vectors.supports import Spikes, Supported
from ...sets.vectors.witnesses import Centre, Permuted, VectorNet, VectorPacking
from ..schema import EXPONENT, FLAG, NOTHING, NUMBER, POSITIVE, SIZE, Form, array, many, one, whole
from .codes import CODE, LINEAR, PLACES
from .common import LENGTHS, PARAMETER, called, family

_PACKING = one(
    Centre, Permuted, GridPacking, Planes, Spikes, Cornered, Lifted, Checkerboard, TypePacking, Polygon
)
_NET = one(Centre, Permuted, GridNet, Lattice, Supported, Types, Faces)
_GRID = {"axes": one(Axes), "cells": array(1, "iO"), "may_round": FLAG, "eps": POSITIVE}
_N, _COUNTS = whole(1, 2**32), array(1, "iuO") | NOTHING


def _has_cells(grid: Any) -> bool:
    return len(grid.cells) == len(grid.axes.values) and all(
        type(n) is int and n > 0 for n in grid.cells.tolist()
    )


def _has_planes(planes: Planes) -> bool:
    lengths = tuple(code.length for code in planes._codes)
    return lengths == planes.lengths and planes.bits == sum(code.dimension for code in planes._codes)


def _has_steps(board: Checkerboard) -> bool:
    axes, steps = board.axes, board.steps
    if not 2 <= len(axes) == len(steps) <= 32:
        return False
    return bool(((steps > 1e-291) & (steps < 1e291) & (axes > 0) & (axes / 2**41 <= steps)).all())


def _multiplicities(axes: Axes) -> Any:
    return axes.counts if axes.counts.dtype == object else None


def _with_axes(tag: str, cls: Any) -> Form:
    return Form(
        tag,
        cls,
        lambda lengths, multiplicities: cls(lengths, multiplicities=multiplicities),
        lengths=LENGTHS.at("axes.values"),
        multiplicities=_COUNTS.at(lambda x: _multiplicities(x.axes)),
    )


FORMS = (
    called("ball", Ball, n=PARAMETER, p=EXPONENT, radius=NUMBER),
    called("simplex", Simplex, n=PARAMETER),
    called("sphere", Sphere, n=PARAMETER, radius=NUMBER),
    called(
        "sparse-vectors",
        SparseVectors,
        n=PARAMETER,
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
        lengths=LENGTHS.at("values"),
        multiplicities=_COUNTS.at(_multiplicities),
    ),
    Form("centre", Centre, point=array(1, "ifO"), radius=SIZE),
    Form(
        "permuted",
        Permuted,
        None,
        lambda x: np.array_equal(np.sort(x.order), np.arange(len(x.order))),
        code=_PACKING | _NET,
        order=array(1, "i"),
    ),
    Form("cell-centres", GridNet, None, _has_cells, **_GRID, q=EXPONENT),
    Form("grid-points", GridPacking, None, _has_cells, **_GRID),
    Form("lattice", Lattice, step=SIZE, code=one(RangeCode), radius=SIZE),
    Form("bands", Bands, axes=array(1, "f"), counts=array(1, "iO"), tail=SIZE),
    Form(
        "digit-planes",
        Planes,
        None,
        _has_planes,
        bands=one(Bands),
        p=EXPONENT,
        q=EXPONENT,
        gap=SIZE,
        distance=whole(1),
        lengths=many(PLACES),
        bits=whole(),
        codes=many(LINEAR).at("_codes"),
    ),
    Form(
        "spikes",
        Spikes,
        None,
        lambda x: (x._supports.length, x._signs.length) == (x.n, x.weight),
        n=_N,
        weight=PLACES,
        height=SIZE,
        q=EXPONENT,
        moved=whole(),
        flipped=whole() | NOTHING,
        supports=CODE.at("_supports"),
        signs=CODE.at("_signs"),
    ),
    Form("supported", Supported, None, lambda x: x.k <= x.n, n=_N, k=_N, values=_NET, radius=SIZE),
    Form(
        "types",
        Types,
        None,
        lambda x: min(x.n, x.m) < 2**24,
        n=_N,
        m=whole(1, 2**63),
        radius=SIZE,
        q=EXPONENT,
    ),
    Form(
        "checkerboard",
        Checkerboard,
        None,
        _has_steps,
        axes=array(1, "f"),
        steps=array(1, "f"),
        parity=whole(0, 1),
        p=EXPONENT,
        q=EXPONENT,
    ),
    Form("type-packing", TypePacking, n=whole(2, 512), m=whole(1, 2**53), q=EXPONENT),
    Form("polygon", Polygon, radius=POSITIVE, size=whole(1, 2**53), q=EXPONENT),
    Form("cornered", Cornered, n=_N, planes=one(Planes)),
    Form("lifted-to-sphere", Lifted, sphere=one(Sphere), code=_PACKING),
    Form("cube-faces", Faces, sphere=one(Sphere), grid=one(GridNet), radius=SIZE),
    family("vector-packing", VectorPacking, (VectorSet,), code=_PACKING),
    family("vector-net", VectorNet, (VectorSet,), code=_NET),
)
