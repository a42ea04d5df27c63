"""Sobolev balls in the norms above L2: random centres, drawn from a Gaussian process of the same spectrum."""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import arb

from ....exact import ball, ball_arithmetic, round_up
from ....results import Step
from ...base import Ask, End, Question, rule
from ...vectors.norms import log_unit_volume, power
from ..grid_search import log_score

_SOURCE = (
    "The Sidak-Khatri inequality, as stated in Assouline, Chor and Sadovsky, arXiv:2407.15684, section 1"
)
#: The share of eps for a first, finer net, of which the random centres must miss no point.
_FINE = Fraction(1, 200)


def _options(d: int, s: Fraction, p: Fraction | float) -> Iterator[tuple[Any, arb, arb, arb, arb]]:
    """(choice, A, B, u, v): at a cost of A R^d + B nats, the noise has a norm of at most u low + v high.

    `low` and `high` are its standard deviations at the frequencies up to R and past R. For a finite p, v is
    unused and the norm is at most u sqrt(low^2 + high^2).
    """
    if p < math.inf:
        exponent = ball(p)
        moment = arb(2).sqrt() * ((((exponent + 1) / 2).lgamma() - arb.pi().log() / 2) / exponent).exp()
        for chance in (2.0**-j for j in (1, 3, 6, 10)):
            gain = moment * power(1 - chance, -1 / Fraction(p))
            yield f"Markov's inequality at the chance {chance}", arb(0), -arb(chance).log(), gain, arb(0)
    for level, widening, sampling in itertools.product((1.5, 2, 2.5, 3, 4), (2, 4, 16), (3, 4, 6, 10)):
        decay, gain = power(widening, Fraction(d, 2) - s), (arb.pi() / sampling).cos() ** -d
        cost = -2 * arb(sampling) ** d * (level / arb(2).sqrt()).erf().log()
        later = (level**2 + 2 * (2 * arb(widening) ** d).log() / (1 - decay)).sqrt() / (1 - decay)
        choice = f"z = {level}, b = {widening}, m = {sampling}"
        yield choice, cost, arb(0), gain * level, gain * later * (1 - decay * decay).sqrt()


@rule("external", side="upper")
def gaussian_centres(question: Question, ask: Ask) -> Iterator[End]:
    d, s, p = question.space.d, question.space.s, question.metric.p
    if p <= 2 or 2 * s <= d:
        return
    with ball_arithmetic():
        unit, half, excess = log_unit_volume(d, Fraction(2)).exp(), arb(d).sqrt() / 2, ball(2 * s - d)
        size = ball(question.space.C / question.eps) * power(2 * arb.pi(), -s)

        def price(cost: arb, fixed: arb, u: arb, v: arb) -> tuple[arb, arb]:
            """The nats, and the radius R that about balances their two parts."""

            def spread(low: arb, high: arb) -> arb:
                return u * low + v * high if p == math.inf else u * (low * low + high * high).sqrt()

            typical = size * spread(unit.sqrt(), (unit * d / excess).sqrt())
            radius = power(typical**2 * excess / (2 * d * cost + 2 * ball(s) * unit), 1 / (2 * s))
            radius = radius.max(4 * half).upper().ceil().mid()
            inner, outer = radius - 2 * half, radius + half
            low = (unit * outer**d).sqrt() * power(radius, -s)
            high = unit * d / excess * (1 + half / inner) ** (d - 1) * power(inner, d - 2 * s)
            if p == math.inf:  # the unit cubes of one shell's frequencies reach into the shell before it
                high *= 1 + (1 - power(inner / radius, 2 * s - d)) / (power(2, 2 * s - d) - 1)
            nats = ball(s) * unit * outer ** (d - 1) * (outer / d + half * (2 * arb.pi() * radius).log())
            nats, shift = nats + cost * radius**d + fixed, (size * spread(low, high.sqrt())) ** 2 / 2
            fine = nats + shift / ball(_FINE / 2) ** 2
            return nats + shift / ball(1 - _FINE) ** 2 + fine.log1p(), radius

        offers = ((*price(*option), choice) for choice, *option in _options(d, s, p))
        nats, radius, choice = min(offers, key=lambda offer: log_score(offer[0]))
    step = Step(
        "gaussian-centres",
        "Centres are drawn from a Gaussian process with the spectrum of the class. By the Cameron-Martin "
        "formula and a bound on small balls, each is near any given member with a chance of at least q.",
        r"N(\varepsilon) \le \bigl(1 + \ln N(\varepsilon / 200)\bigr) / q",
        {"R": round_up(radius), "small balls": choice},
        source="" if choice.startswith("Markov") else _SOURCE,
    )
    yield End("upper", round_up(nats), step)
