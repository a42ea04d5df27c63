"""The open cells of a cylindrical algebraic decomposition of the cube.

Only open cells matter in L^p, and each of them holds a rational point, so no algebraic number is needed.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, pairwise
from statistics import fmean
from typing import Any, TypeAlias

from flint import fmpq, fmpq_poly

from ...exact import ball_arithmetic
from ...formulas.evaluation import truth
from ...formulas.tree import Formula
from ...intervals.arithmetic import fraction
from ...models.coordinates import NAMES, axes_of, guarded, place
from ...models.implicit import PolynomialSide
from ...models.region import Region
from ...models.smoothness import of_region
from ...results import TooLarge
from .algebraic import by_power, factors, ring, sign_polynomials

_MOST_ROOT_SEARCHES, _MOST_PAIRS, _MOST_RESULTANT_DEGREE = 300_000, 30_000, 600


@dataclass(frozen=True, repr=False)
class Root:
    """A wall: real root number `index`, counted upward from 0, of `polynomial` in its last coordinate."""

    polynomial: str
    index: int

    def __repr__(self) -> str:
        return f"Root({self.polynomial!r}, {self.index})"


#: True for "inside", or the bands (lower wall, upper wall, what lies over it) along the next axis.
Stack: TypeAlias = bool | tuple[tuple[Root, Root, "Stack"], ...]
Signs: TypeAlias = tuple[bool, ...]
Point: TypeAlias = tuple[Fraction, ...]


def _level(polynomial: Any) -> int:
    return max(axis for axis, degree in enumerate(polynomial.degrees()) if degree > 0)


def _between(low: Fraction, high: Fraction) -> Fraction:
    """A short dyadic number strictly between."""
    step = Fraction(1, 2 << math.ceil(1 / (high - low)).bit_length())
    return round((low + high) / 2 / step) * step


def _too_large(what: str) -> TooLarge:
    return TooLarge(f"the decomposition needs {what}; use fewer inequalities or lower degrees")


class Decomposition:
    """The cells of the set where `statement` holds, and the same set as a `region`, up to null sets."""

    def __init__(self, statement: Formula, n: int) -> None:
        self.n, self._statement = n, guarded(statement)
        self._atoms, self._ambiguous = sign_polynomials(statement, n)
        self._atoms.sort(key=lambda atom: (-len(atom.unused_gens()), atom.total_degree()))
        self._faces = [[str(2 * x + 1), str(2 * x - 1)] for x in ring(n).gens()]
        self._named = {str(p): p for x in ring(n).gens() for p in (2 * x + 1, 2 * x - 1)}
        self._named |= {str(atom): atom for atom in self._atoms}
        self._shadows: dict[tuple[str, ...], list[str]] = {}
        self._levels = self._project(set(self._named), 0)
        self._truths: dict[Signs, bool] = {}
        self._searches = 0
        self.cells = tuple(map(self._walls, _cells(self._lift(()))))
        self.region = self._cover()

    def _project(self, names: set[str], lowest: int) -> list[list[str]]:
        """By level, the polynomials and those that vanish under a meeting or an end of their roots."""
        levels: list[set[str]] = [set() for _ in range(self.n)]
        for name in names:
            levels[_level(self._named[name])].add(name)
        for axis in range(self.n - 1, lowest, -1):
            if len(levels[axis]) ** 2 > 2 * _MOST_PAIRS:
                raise _too_large(f"more than {_MOST_PAIRS} resultants")
            here = sorted(levels[axis])
            for group in (*zip(here), *combinations(here, 2)):
                for name in self._shadow(group, axis):
                    levels[_level(self._named[name])].add(name)
        return [sorted(level) for level in levels]

    def _shadow(self, group: tuple[str, ...], axis: int) -> list[str]:
        if group not in self._shadows:
            first, last = self._named[group[0]], self._named[group[-1]]
            if first.total_degree() * last.total_degree() > _MOST_RESULTANT_DEGREE:
                raise _too_large(f"a polynomial of degree above {_MOST_RESULTANT_DEGREE}")
            # The resultant with the derivative is the leading coefficient times the discriminant.
            other = last if len(group) == 2 else first.derivative(axis)
            found = factors(first.resultant(other, axis))
            self._named |= found
            self._shadows[group] = list(found)
        return self._shadows[group]

    def _reserve(self, points: int, axis: int) -> None:
        """Count the searches for roots over so many points before any is made, so that a refusal is early."""
        self._searches += points * len(self._levels[axis]) if axis < self.n else 0
        if self._searches > _MOST_ROOT_SEARCHES:
            raise _too_large(f"the roots of more than {_MOST_ROOT_SEARCHES} polynomials")

    def _roots(self, point: Point, everywhere: bool = False) -> list[tuple[Fraction, Fraction, Root]]:
        """Disjoint enclosures of the roots over `point`: all, or from one face of the cube to the other."""
        axis = len(point)
        values = {NAMES[i]: fmpq(*x.as_integer_ratio()) for i, x in enumerate(point)}
        lines = {}
        for name in self._levels[axis]:
            terms = {int(alpha[axis]): value for alpha, value in self._named[name].subs(values).terms()}
            lines[name] = fmpq_poly([terms.get(power, 0) for power in range(max(terms) + 1)])
        bits = 40
        while True:  # the roots are distinct, since no resultant vanishes at the point
            roots = []
            with ball_arithmetic(bits):
                for name, line in lines.items():
                    reals = [z.real for z, _ in line.complex_roots() if z.imag.is_zero()]
                    for index, x in enumerate(sorted(reals, key=lambda x: x.mid())):
                        if everywhere or not abs(x) > 0.5:
                            roots.append((fraction(x.lower()), fraction(x.upper()), Root(name, index)))
            roots.sort(key=lambda root: root[0])
            if all(below[1] < above[0] for below, above in pairwise(roots)):
                first, last = ([root.polynomial for *_, root in roots].index(f) for f in self._faces[axis])
                return roots if everywhere else roots[first : last + 1]
            bits *= 2

    def _lift(self, point: Point) -> Stack:
        if len(point) == self.n:
            return self._decide(point)
        bands: list[tuple[Root, Root, Stack]] = []
        roots = self._roots(point)
        self._reserve(len(roots) - 1, len(point) + 1)
        if len(point) + 2 < self.n and len(roots) > 64:
            # A few bands foretell the last level, which is the bulk of the work. Half allows for their error.
            probes = list(pairwise(roots))[:: len(roots) // 16]
            mean = fmean(len(self._roots((*point, _between(a[1], b[0])))) - 1 for a, b in probes)
            if mean * len(roots) * len(self._levels[-1]) / 2 > _MOST_ROOT_SEARCHES:
                raise _too_large(f"the roots of more than {_MOST_ROOT_SEARCHES} polynomials")
        for (_, low, lower), (high, _, upper) in pairwise(roots):
            if not (over := self._lift((*point, _between(low, high)))):
                continue
            if bands and bands[-1][1:] == (lower, over) and self._continues(over, lower, len(point)):
                lower = bands.pop()[0]
            bands.append((lower, upper, over))
        return tuple(bands)

    def _continues(self, stack: Stack, seam: Root, axis: int) -> bool:
        """Whether the walls of `stack` go on analytically, and stay apart, across `seam`."""
        walls = {wall.polynomial for cell in _cells(stack) for pair in cell for wall in pair}
        return seam.polynomial not in self._project(walls, axis)[axis]

    def _signs(self, point: Point) -> Signs:
        values = [fmpq(*x.as_integer_ratio()) for x in point]
        return tuple(bool(atom(*values) > 0) for atom in self._atoms)

    def overhang(self) -> tuple[tuple[tuple[str | Root, ...], ...], Point] | None:
        """A cell outside the cube and a point of it, unless some cell has no wall on one of its sides.

        Coordinates that the statement lacks do not count. Each wall is a root, so a bounded set has them all.
        """
        used, known, found = axes_of(self._statement), dict(self._truths), None
        self._searches = 0

        def holds(point: Point) -> bool:
            if (signs := self._signs(point)) not in known or self._ambiguous:
                known[signs] = bool(truth(self._statement, dict(zip(NAMES, point, strict=False))))
            return known[signs]

        def outside(point: Point, cell: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Point]]:
            if len(point) == self.n:
                if max(map(abs, point)) > 0.5 and holds(point):
                    yield cell, point
                return
            self._reserve(1, len(point))
            roots = self._roots(point, everywhere=len(point) in used)
            if len(point) in used:  # these come first, so most sets without walls are known at once
                for far in (math.floor(roots[0][0]) - 1, math.ceil(roots[-1][1]) + 1):
                    yield from outside((*point, Fraction(far)), (*cell, None))
            for (_, low, lower), (high, _, upper) in pairwise(roots):
                yield from outside((*point, _between(low, high)), (*cell, (lower, upper)))

        for cell, point in outside((), ()):
            if None in cell:
                return None
            found = found or (self._walls(cell), point)
        return found

    def _decide(self, point: Point) -> bool:
        signs = self._signs(point)
        # `_cover` needs the signs to determine the truth; where that is not a theorem, it is checked.
        if signs not in self._truths or self._ambiguous:
            holds = truth(self._statement, dict(zip(NAMES, point, strict=False)))
            if holds is None or self._truths.setdefault(signs, holds) != holds:
                near = place(map(float, point))
                raise ValueError(f"cannot decide the inequalities near {near}; write them without roots")
        return self._truths[signs]

    def _walls(self, cell: tuple[tuple[Root, Root], ...]) -> tuple[tuple[str | Root, ...], ...]:
        return tuple(tuple(self._wall(wall, axis) for wall in pair) for axis, pair in enumerate(cell))

    def _wall(self, root: Root, axis: int) -> str | Root:
        """A formula if the polynomial is linear in the wall's coordinate."""
        powers = by_power(self._named[root.polynomial], axis)
        if max(powers) > 1:
            return root
        top, bottom = -powers.get(0, 0 * powers[1]), powers[1]
        return str(top / bottom) if bottom.is_constant() else f"({top})/({bottom})"

    def _cover(self) -> Region:
        """Few short terms that hold for every inside vector of signs and for no outside one."""
        outside = [signs for signs, holds in self._truths.items() if not holds]
        terms: list[dict[int, bool]] = []
        # Sides are dropped greedily: first those whose sign alone never decides, and the simplest of them.
        flips = [(i, (*s[:i], not s[i], *s[i + 1 :])) for s in outside for i in range(len(s))]
        deciding = {i for i, signs in flips if self._truths.get(signs)}
        order = sorted(range(len(self._atoms)), key=deciding.__contains__)

        def fits(term: dict[int, bool], signs: Signs) -> bool:
            return all(signs[i] == sign for i, sign in term.items())

        for signs, holds in self._truths.items():
            if holds and not any(fits(term, signs) for term in terms):
                term = dict(enumerate(signs))
                for i in order:
                    del term[i]
                    if any(fits(term, other) for other in outside):
                        term[i] = signs[i]
                terms.append(term)
        used = sorted({literal for term in terms for literal in term.items()})
        sides = {(i, sign): PolynomialSide(self._atoms[i] * (1 if sign else -1)) for i, sign in used}
        return Region(self.n, ([sides[literal] for literal in term.items()] for term in terms))


def straightened(region: Region, decompose: Callable[[], Decomposition]) -> Region:
    """The region of given walls, or that of `decompose` if one is algebraic and has no bounded slope.

    A root with a vertical tangent is often a smooth curve in other coordinates.
    """
    if region.n <= 3 and not of_region(region, 1, 0).order:
        with suppress(ValueError):
            return decompose().region
    return region


def _cells(stack: Stack) -> Iterator[tuple[tuple[Root, Root], ...]]:
    if isinstance(stack, bool):
        yield ()
        return
    for lower, upper, over in stack:
        for cell in _cells(over):
            yield ((lower, upper), *cell)
