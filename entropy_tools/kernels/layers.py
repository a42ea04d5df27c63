"""The forward pass of a sparse ReLU network, on a block of points or on one.

Terms are added in order and the bias last, unfused, as `W @ x + b` does. The sums are written as vector
instructions because Numba would keep them in memory.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .compiler import kernel

#: Points that share one pass over the weights, and units that share one loop when there is a single point.
LANES, GROUP = 16, 8
_INDEX = ir.IntType(64)


class _Vectors:
    """Writes LLVM instructions on vectors of `width` floats, for an intrinsic with these arguments."""

    def __init__(self, width: int, context: Any, builder: Any, signature: Any, args: Any) -> None:
        self.builder, self.type = builder, ir.VectorType(ir.DoubleType(), width)
        #: An array stands as the address of its data.
        self.args = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, args, strict=True)
        ]

    def item(self, array: Any, place: Any) -> Any:
        return self.builder.load(self.builder.gep(array, [self.builder.zext(place, _INDEX)]))

    def address(self, array: Any, place: Any, stride: int = 1) -> Any:
        """Of the vector that begins at array[place * stride]."""
        start = self.builder.mul(self.builder.zext(place, _INDEX), _INDEX(stride))
        return self.builder.bitcast(self.builder.gep(array, [start]), self.type.as_pointer())

    def load(self, array: Any, place: Any, stride: int = 1) -> Any:
        return self.builder.load(self.address(array, place, stride), align=8)

    def of(self, values: list[Any]) -> Any:
        vector = self.type(ir.Undefined)
        for lane, value in enumerate(values):
            vector = self.builder.insert_element(vector, value, _INDEX(lane))
        return vector

    def store_sum(
        self, factors: Callable[[Any], Any], span: tuple[Any, ...], bias: Any, floor: Any, address: Any
    ) -> None:
        """Store max(sum of the products of factors(k) + bias, floor), for k in range(*span)."""
        builder, least = self.builder, self.of([floor] * self.type.count)
        total = cgutils.alloca_once_value(builder, self.type(None))
        with cgutils.for_range_slice(builder, *span) as (k, _):
            builder.store(builder.fadd(builder.load(total), builder.fmul(*factors(k))), total)
        value = builder.fadd(builder.load(total), bias)
        builder.store(builder.select(builder.fcmp_ordered("<", value, least), least, value), address, align=8)


@intrinsic
def _unit(_: Any, weights: Any, sources: Any, span: Any, bias: Any, floor: Any, state: Any, slot: Any) -> Any:
    """state[slot] = max(sum of weights[k] * state[sources[k]] + bias, floor) over range(*span), on LANES columns."""

    def generate(*call: Any) -> None:
        code = _Vectors(LANES, *call)
        weights, sources, span, bias, floor, state, slot = code.args

        def factors(k: Any) -> Any:
            return code.of([code.item(weights, k)] * LANES), code.load(state, code.item(sources, k), LANES)

        steps = (*cgutils.unpack_tuple(code.builder, span), _INDEX(1))
        code.store_sum(factors, steps, code.of([bias] * LANES), floor, code.address(state, slot, LANES))

    return types.void(weights, sources, span, bias, floor, state, slot), generate


@intrinsic
def _group(
    _: Any, weights: Any, sources: Any, span: Any, biases: Any, floor: Any, state: Any, unit: Any, node: Any
) -> Any:
    """The same for GROUP units from `unit` on, with interleaved weights, into a flat state from `node` on."""

    def generate(*call: Any) -> None:
        code = _Vectors(GROUP, *call)
        weights, sources, span, biases, floor, state, unit, node = code.args

        def factors(k: Any) -> Any:
            places = (code.builder.add(k, _INDEX(lane)) for lane in range(GROUP))
            return code.load(weights, k), code.of([code.item(state, code.item(sources, j)) for j in places])

        steps = (*cgutils.unpack_tuple(code.builder, span), _INDEX(GROUP))
        code.store_sum(factors, steps, code.load(biases, unit), floor, code.address(state, node))

    return types.void(weights, sources, span, biases, floor, state, unit, node), generate


@kernel
def forward(
    starts: np.ndarray,
    sources: np.ndarray,
    weights: np.ndarray,
    biases: np.ndarray,
    slots: np.ndarray,
    state: np.ndarray,
    points: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill `out` with the network's values at `points`.

    Unit u reads the rows sources[starts[u]:starts[u + 1]] of `state`, which has LANES columns, and writes
    the row slots[u]. The inputs take the first rows; the last out.shape[1] units are the outputs and have no
    ReLU.
    """
    count, outputs = out.shape
    hidden = len(biases) - outputs
    for start in range(0, count, LANES):
        for lane in range(LANES):
            for axis in range(points.shape[1]):
                state[axis, lane] = points[min(start + lane, count - 1), axis]
        for u in range(len(biases)):
            floor = 0.0 if u < hidden else -np.inf
            _unit(weights, sources, (starts[u], starts[u + 1]), biases[u], floor, state, slots[u])
        for lane in range(min(LANES, count - start)):
            for j in range(outputs):
                out[start + lane, j] = state[slots[hidden + j], lane]


@kernel
def forward_singly(
    runs: np.ndarray,
    sources: np.ndarray,
    weights: np.ndarray,
    biases: np.ndarray,
    outputs: np.ndarray,
    state: np.ndarray,
    points: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fill `out` with the values of the nodes `outputs` at `points`. `state` has a place for each node.

    The inputs are the first nodes, and the units follow in order. A row of `runs` holds a number of units that
    do not read each other, the number of weights of each, and 1 if they have no ReLU. As many of them as fill
    groups of GROUP have their weights interleaved, group by group. The others follow one by one.
    """
    inputs = points.shape[1]
    for row in range(len(points)):
        for axis in range(inputs):
            state[axis] = points[row, axis]
        first = unit = 0
        for run in range(len(runs)):
            count, length, floor = runs[run, 0], runs[run, 1], -np.inf if runs[run, 2] else 0.0
            for _ in range(count // GROUP):
                _group(
                    weights,
                    sources,
                    (first, first + GROUP * length),
                    biases,
                    floor,
                    state,
                    unit,
                    inputs + unit,
                )
                first, unit = first + GROUP * length, unit + GROUP
            for _ in range(count % GROUP):
                total = 0.0
                for k in range(
                    np.uint64(first), np.uint64(first + length)
                ):  # spares the test for a negative index
                    total += weights[k] * state[sources[k]]
                total += biases[unit]
                state[inputs + unit] = floor if total < floor else total
                first, unit = first + length, unit + 1
        for j in range(len(outputs)):
            out[row, j] = state[outputs[j]]


@kernel
def order_units(
    starts: np.ndarray,
    sources: np.ndarray,
    outputs: int,
    order: np.ndarray,
    readers: np.ndarray,
    stack: np.ndarray,
) -> int:
    """Put into `order` the units that the outputs need, depth first and the outputs last, and count them.

    The inputs are the first nodes and the units the others. Unit u reads the nodes
    sources[starts[u]:starts[u + 1]], all before it. `readers` has a 0 for each node, and gets the number of
    those units that read it. `stack` has two columns, and a row for each layer.
    """
    units, count = len(starts) - 1, 0
    inputs = len(readers) - units
    for root in range(units - outputs, units):
        stack[0, 0], stack[0, 1], top = root, starts[root], 0  # each unit with its next source
        while top >= 0:
            u, cursor = stack[top, 0], stack[top, 1]
            if cursor == starts[u + 1]:
                top -= 1
                if top >= 0:
                    order[count] = u
                    count += 1
                continue
            node = sources[cursor]
            stack[top, 1] += 1
            readers[node] += 1
            if node >= inputs and readers[node] == 1:
                top += 1
                stack[top, 0], stack[top, 1] = node - inputs, starts[node - inputs]
    for j in range(outputs):
        order[count + j] = units - outputs + j
    return count + outputs


@kernel
def assign_rows(
    starts: np.ndarray,
    sources: np.ndarray,
    order: np.ndarray,
    readers: np.ndarray,
    rows: np.ndarray,
    free: np.ndarray,
) -> int:
    """Give each unit of `order` a row of the state, and count the rows. Input i must have rows[i] = i.

    A row is used again once its last reader is done, so the state stays in cache where a whole layer would not.
    `readers` comes from `order_units` and is used up, and `free` has a place for each node.
    """
    inputs = len(readers) - len(starts) + 1
    used, spare = inputs, 0
    for step in range(len(order)):
        u = order[step]
        for k in range(starts[u], starts[u + 1]):
            node = sources[k]
            readers[node] -= 1
            if not readers[node]:
                free[spare] = rows[node]
                spare += 1
        if spare:
            spare -= 1
            rows[inputs + u] = free[spare]
        else:
            rows[inputs + u] = used
            used += 1
    return used
