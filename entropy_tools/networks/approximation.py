"""`approximate`: one call for every kind of target, and the record that it returns."""

from dataclasses import dataclass
from fractions import Fraction
from functools import singledispatch
from typing import Any, Literal

from ..exact import Real, Seed, brief, integer, positive, rational
from ..formulas.parsing import parse
from ..progress import progress
from ..results import Explained, Step, TooLarge
from .network import ReLUNetwork

#: Building a network takes about 100 bytes a weight.
DEFAULT_MAX_SIZE = 2 * 10**7


@dataclass(frozen=True)
class Request:
    """The checked arguments of `approximate`. `smoothness` is None if the caller left the choice to us."""

    eps: Fraction
    p: Fraction
    smoothness: int | None
    max_size: int
    rng: Seed

    @property
    def effort(self) -> float:
        """The work allowed for modelling the target, as a multiple of the default."""
        return max(1.0, self.max_size / DEFAULT_MAX_SIZE)


class OutOfReach(TooLarge):
    """An eps that float64 or the limit on the size cannot deliver. `smallest` is one that works."""

    def __init__(self, eps: Fraction, reason: str, smallest: float) -> None:
        super().__init__(eps, reason, smallest)
        self.smallest = smallest

    def __str__(self) -> str:
        eps, reason, smallest = self.args
        return f"eps = {brief(eps)} is out of reach: {reason}; the smallest eps that works is {smallest!r}"


class Approximation(Explained, ReLUNetwork):
    """A network whose L^p distance from its target is at most `error`.

    `evidence` is "certified" if that is proved, and "measured" if it rests on samples.
    """

    _interval: tuple[float, float] = (-0.5, 0.5)

    def __init__(
        self, network: ReLUNetwork, error: float, p: Fraction, derivation: Step, smoothness: int | None = None
    ) -> None:
        self._layers = network._layers
        self.error, self.p, self.derivation, self.smoothness = error, p, derivation, smoothness

    @property
    def evidence(self) -> Literal["certified", "measured"]:
        return "certified" if self.derivation.evidence in ("proved", "certified") else "measured"

    def _derivations(self) -> list[tuple[str, Step]]:
        return [("", self.derivation)]

    def _claim(self) -> str:
        return f"{self._summary}: L^{brief(self.p)} error <= {brief(self.error, 'up')}"

    def _status(self) -> str:
        return self.evidence

    def __repr__(self) -> str:
        claim = f"L^{brief(self.p)} error <= {brief(self.error, 'up')} ({self.evidence})"
        return f"{super().__repr__()[:-1]}, {claim}>"


@singledispatch
def construction(target: Any, request: Request) -> Approximation:
    """The table behind `approximate`. A kind of target adds its row with `@construction.register(Kind)`."""
    kinds = sorted(kind.__name__ for kind in construction.registry if kind is not object)
    raise TypeError(
        f"cannot approximate a {type(target).__name__}; the target must be one of {', '.join(kinds)}"
    )


def approximate(
    target: Any,
    eps: Real,
    p: Real = 1,
    smoothness: int | None = None,
    *,
    max_size: int = DEFAULT_MAX_SIZE,
    rng: Seed = 0,
) -> Approximation:
    """A ReLU network within eps of `target` in L^p, with explicit weights.

    Guarantee: the result's `error` is below eps, and bounds the true error if its `evidence` is "certified".
    An eps beyond float64 or `max_size` weights raises `OutOfReach`, which names the smallest that works.

    The target is a `TraceableSet`, a `HorizonFunction`, a `SmoothFunction`, a `PiecewiseSmooth`, or a formula
    that stands for one. For these, `smoothness` is the order m of the rate, and is 2 unless given.

    >>> Phi = approximate("x1**2 + x2**2 < 1/9", eps=1e-3)
    >>> Phi([[0, 0], [0.3, 0.3]]), Phi.error < 1e-3, Phi.evidence
    (array([1., 0.]), True, 'certified')
    """
    exponent = rational(p, "p")
    if not 1 <= exponent <= 100:
        raise ValueError(f"p must lie between 1 and 100, got {brief(exponent)}")
    order = None if smoothness is None else integer(smoothness, "smoothness", 1)
    limit = integer(max_size, "max_size", 1, 2**31 - 1)
    if hasattr(target, "free_symbols"):  # a SymPy object, recognised without importing SymPy
        target = parse(target, "the target")
    with progress("network approximation"):
        return construction(target, Request(positive(eps, "eps"), exponent, order, limit, rng))
