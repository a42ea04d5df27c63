"""The forward pass of a sparse ReLU network, on a block of points at a time."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .compiler import kernel

#: Points that share one pass over the weights.
LANES = 16


@intrinsic
def _unit(
    context: Any,
    weights: Any,
    sources: Any,
    first: Any,
    last: Any,
    bias: Any,
    floor: Any,
    state: Any,
    slot: Any,
) -> Any:
    """state[slot] = max(sum of weights[k] * state[sources[k]] + bias, floor), for first <= k < last.

    Written as vector instructions because Numba would keep the running sum in memory.
    """

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        weights, sources, state = (
            context.make_array(signature.args[i])(context, builder, args[i]).data for i in (0, 1, 6)
        )
        index, vector = ir.IntType(64), ir.VectorType(ir.DoubleType(), LANES)
        rows = builder.bitcast(state, vector.as_pointer())

        def spread(value: Any) -> Any:
            single = builder.insert_element(vector(ir.Undefined), value, index(0))
            return builder.shuffle_vector(single, single, ir.VectorType(ir.IntType(32), LANES)(None))

        total = cgutils.alloca_once_value(builder, vector(None))
        with cgutils.for_range_slice(builder, args[2], args[3], index(1)) as (k, _):
            source = builder.zext(builder.load(builder.gep(sources, [k])), index)
            row = builder.load(builder.gep(rows, [source]), align=8)
            term = builder.fmul(spread(builder.load(builder.gep(weights, [k]))), row)
            builder.store(builder.fadd(builder.load(total), term), total)
        value, least = builder.fadd(builder.load(total), spread(args[4])), spread(args[5])
        value = builder.select(builder.fcmp_ordered("<", value, least), least, value)
        builder.store(value, builder.gep(rows, [builder.zext(args[7], index)]), align=8)

    return types.void(weights, sources, types.int64, types.int64, bias, floor, state, slot), generate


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
    ReLU. Terms are added in order and the bias last, unfused, as `W @ x + b` does. Allocates nothing.
    """
    count, outputs = out.shape
    hidden = len(biases) - outputs
    for start in range(0, count, LANES):
        for lane in range(LANES):
            for axis in range(points.shape[1]):
                state[axis, lane] = points[min(start + lane, count - 1), axis]
        for u in range(len(biases)):
            floor = 0.0 if u < hidden else -np.inf
            _unit(weights, sources, starts[u], starts[u + 1], biases[u], floor, state, slots[u])
        for lane in range(min(LANES, count - start)):
            for j in range(outputs):
                out[start + lane, j] = state[slots[hidden + j], lane]


@kernel
def forward_singly(
    starts: np.ndarray,
    sources: np.ndarray,
    weights: np.ndarray,
    biases: np.ndarray,
    slots: np.ndarray,
    state: np.ndarray,
    points: np.ndarray,
    out: np.ndarray,
) -> None:
    """Like `forward`, with the same results, one point at a time and with a flat `state`."""
    count, outputs = out.shape
    hidden = len(biases) - outputs
    for row in range(count):
        for axis in range(points.shape[1]):
            state[axis] = points[row, axis]
        # Unsigned indices spare Numba's test for a negative one.
        first = np.uint64(0)
        for u in range(len(biases)):
            total, last = 0.0, np.uint64(starts[u + 1])
            while first < last:
                total += weights[first] * state[np.uint32(sources[first])]
                first += np.uint64(1)
            total += biases[u]
            floor = 0.0 if u < hidden else -np.inf
            state[np.uint32(slots[u])] = floor if total < floor else total
        for j in range(outputs):
            out[row, j] = state[slots[hidden + j]]


@kernel(allocates=True)
def schedule(
    starts: np.ndarray, sources: np.ndarray, inputs: int, outputs: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """An order of the units, a row of the state for each input and unit, and the number of rows.

    Unit u is node inputs + u and reads the nodes sources[starts[u]:starts[u + 1]], all before it. The order
    is depth first from the outputs, which come last, and a row is used again once its last reader is done,
    so the state stays in cache where a whole layer would not. Units that no output needs are left out.
    """
    units = len(starts) - 1
    order, count = np.empty(units, np.int64), 0
    cursor, seen = starts[:-1].copy(), np.zeros(units, np.bool_)
    readers = np.zeros(inputs + units, np.int64)
    stack = np.empty(units, np.int64)
    for root in range(units - outputs, units):
        stack[0], height = root, 1
        while height:
            u = stack[height - 1]
            if cursor[u] == starts[u + 1]:
                height -= 1
                if height:
                    order[count] = u
                    count += 1
                continue
            node = sources[cursor[u]]
            cursor[u] += 1
            readers[node] += 1
            if node >= inputs and not seen[node - inputs]:
                seen[node - inputs] = True
                stack[height] = node - inputs
                height += 1
    for root in range(units - outputs, units):
        order[count] = root
        count += 1
    rows, free = np.empty(inputs + units, np.int32), np.empty(inputs + units, np.int32)
    for axis in range(inputs):
        rows[axis] = axis
    used, spare = inputs, 0
    for u in order[:count]:
        for node in sources[starts[u] : starts[u + 1]]:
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
    return order[:count], rows, used
