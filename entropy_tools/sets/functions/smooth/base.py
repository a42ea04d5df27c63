"""What Lipschitz and Holder balls share: their members, and the cube of bumps inside them."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from ....exact import ball, ball_arithmetic, brief, round_down
from ....metrics import Metric
from ....results import Membership, Net, Packing, Step
from ...base import EntropyOrders, MetricSet, Question, Rule
from ...witnesses.constants import ConstantPacking, constants, one_centre
from ..base import INSIDE, convex_projection, same_orders
from ..grid_search import Powers
from ..information import sign_information
from ..members import values_at
from ..sign_cubes import CubeClass, sign_code
from .cosines import cosine_ellipsoid
from .grid_net import GridNet
from .grids import grid_values
from .joint_nets import joint_net
from .members import BumpSum, Cones, SmoothFunction, Wave, Zigzag, at_most
from .merged_bumps import merged_bumps
from .profiles import profile_for, split_smoothness
from .splines import bridge_volume, polynomial_volume, spline_volume
from .zigzags import ZigzagNet, ZigzagPacking, zigzag_cover, zigzag_packing


class SmoothClass(CubeClass):
    """Functions whose derivatives of the highest order below s have a Holder constant for the sup norm."""

    s: Any
    is_convex = True

    @property
    @abstractmethod
    def limits(self) -> list[Fraction]:
        """Bounds on the derivatives of each order below s, and last on the Holder constant."""

    @property
    def anchored(self) -> bool:
        """Whether f(0) = 0 is required."""
        return False

    @property
    def constants(self) -> tuple[Fraction, Fraction]:
        top = Fraction(0) if self.anchored else self.limits[0]
        return -top, top

    def constant(self, value: float) -> Wave:
        return Wave(self.d, value, np.zeros(self.d), math.pi / 2 if value else 0.0)

    def enclosing_ball(self) -> tuple[float, Fraction]:
        return 0.0, self.limits[0]

    def rules(self) -> Sequence[Rule]:
        line = (zigzag_cover, zigzag_packing, bridge_volume) if self.s == self.d == 1 else ()
        splines = (spline_volume, polynomial_volume) if self.s > 1 else ()
        merged = (merged_bumps,) if self.s <= 1 and (self.d > 1 or not self.anchored) else ()
        general = (sign_information, sign_code, grid_values, cosine_ellipsoid, joint_net, convex_projection)
        return (one_centre, constants, *line, *splines, *merged, *general)

    def packers(self) -> Mapping[str, Callable[[Question], Packing]]:
        line = {"zigzag": ZigzagPacking.build} if self.s == self.d == 1 else {}
        flat = {} if self.anchored else {"constants": ConstantPacking.build}
        return {**line, **super().packers(), **flat}

    def coverers(self, question: Question) -> Mapping[str, Callable[[Question], Net]]:
        external = question.kind == "external"
        line = {"zigzag": ZigzagNet.build} if self.s == self.d == 1 and (external or self.anchored) else {}
        return {**line, "grid": GridNet.build} if external else line

    def fitting(self, growth: Powers) -> Powers:
        """The limits on the height of a function whose derivatives grow like this."""
        return [(ball(limit) / size, power) for limit, (size, power) in zip(self.limits, growth, strict=True)]

    def height_limits(self) -> Powers:
        return self.fitting(profile_for(self.d, self.s).growth())

    def bump_norm(self, p: Fraction | float) -> arb:
        return profile_for(self.d, self.s).norm(p)

    def with_signs(self, n: int, height: float, signs: np.ndarray) -> BumpSum:
        return BumpSum(self.d, n, profile_for(self.d, self.s), height * signs)

    def cube_step(self, n: int, height: float) -> Step:
        shape = "a power of the distance to its boundary" if self.s <= 1 else "a product of B-splines"
        text = f"Each of n^d cells carries a bump of height a, {shape}. Every pattern of signs is a member."
        return Step("bump-cube", text, values={"n": n, "a": height})

    def orders(self, metric: Metric) -> EntropyOrders:
        MetricSet.check_question(self, metric)
        text = "Bumps from below and predicted grid values from above both give the order eps^(-d/s)."
        return same_orders(lambda eps, d, s: eps ** (-d / s), text, self.d, self.s)

    def draw(self, turn: int, rng: np.random.Generator) -> SmoothFunction:
        kind, sign = turn % 4, float(rng.choice([-1, 1]))
        if kind == 0:
            cube = self.sign_cube(int(2 ** rng.uniform(0, min(6, 12 / self.d))))
            return cube.member(rng.choice([-1, 1], cube.cells))
        if kind == 1 and self.s <= 1:
            tips = rng.random((int(2 ** rng.uniform(0, 5)), self.d))
            tips[0] *= not self.anchored
            top, slope = map(round_down, self.limits)
            level = 0.0 if self.anchored else rng.uniform(-1, 1) * top / slope
            return Cones(self.d, tips, sign * slope, self.s, level, top)
        if kind == 2 and self.s == self.d == 1:
            n = int(2 ** rng.uniform(0, 8))
            levels = np.append(0, rng.choice([-1, 1], n).cumsum())
            return Zigzag(min(self.limits[1] / n, self.limits[0] / int(np.abs(levels).max())), levels)
        frequency = 2 ** rng.uniform(-3, 1 if kind == 3 else 4) * rng.standard_normal(self.d)
        phase = 0.0 if self.anchored else rng.uniform(0, 2 * math.pi)
        with ball_arithmetic():
            sizes = zip(self.limits, Wave(self.d, 1.0, frequency, phase).sizes(self.s), strict=True)
            amplitude = min(round_down(ball(limit) / ball(size)) for limit, size in sizes)
        return Wave(self.d, sign * amplitude * INSIDE, frequency, phase)

    def contains(self, x: Any) -> Membership:
        """Yes for a function that carries its own bounds; no if the values of `x` break a condition."""
        self.require_numbers()
        if getattr(x, "d", self.d) != self.d:
            return Membership("no", f"it is a function of {x.d} variables, not {self.d}")
        if isinstance(x, SmoothFunction) and (x.anchored or not self.anchored):
            with ball_arithmetic():
                sizes = x.sizes(self.s)
                if sizes is not None and all(map(at_most, sizes, self.limits)):
                    return Membership("yes", "its construction bounds its derivatives and Holder constant")
        if reason := self._violation(x):
            return Membership("no", reason)
        return Membership("unknown", "no sampled difference is too large, but values cannot prove membership")

    def _violation(self, f: Any) -> str:
        """Differences of order j at step h are at most a limit times h^j, or h^s for the last."""
        rng, count, order = np.random.default_rng(0), 4096, split_smoothness(self.s)[0] + 1
        steps = 2.0 ** -rng.integers(0, 14, count) / order
        if order == 1:
            directions = rng.choice([-1.0, 1.0], (count, self.d))
            directions[::2] *= rng.random((count // 2, self.d)) < 0.5
        else:
            directions = np.eye(self.d)[rng.integers(self.d, size=count)]
        moves = steps[:, None] * directions
        starts = rng.uniform(-0.1, 1.1, (count, self.d)).clip(0, 1) * (1 - order * np.abs(moves))
        starts -= order * moves.clip(max=0)
        if self.anchored and abs(origin := values_at(f, np.zeros((1, self.d)))[0]) > 1e-12 * self.scale:
            return f"f(0) is {brief(origin)}, not 0"
        rows = np.array([values_at(f, (starts + j * moves).clip(0, 1)) for j in range(order + 1)])
        noise = 1e-12 * max(float(self.scale), np.abs(rows).max())
        for j, limit in enumerate(self.limits):
            allowed = float(limit) * steps ** float(min(j, self.s)) / INSIDE + 2**j * noise
            excess = np.abs(np.diff(rows, j, axis=0)).max(axis=0) - allowed
            if excess[i := int(excess.argmax())] > 0:
                what = f"a difference of order {j} at the step {brief(steps[i])}" if j else "a value"
                return f"{what} near x = {starts[i].round(4).tolist()[:8]} exceeds {brief(allowed[i])}"
        return ""
