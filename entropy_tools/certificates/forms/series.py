"""The Fourier and Barron classes: their members, packings and nets."""

import math

from ...counting.range_coder import RangeCode
from ...fourier.codecs import lemma
from ...fourier.codecs.lemma import LemmaCodec
from ...fourier.codecs.rounding import RoundingCodec
from ...fourier.cosines import CosineSum
from ...fourier.polynomial import TrigPolynomial, _RealPolynomial
from ...fourier.terms import MOST_DEGREE
from ...fourier.weighted.channels import RoundingChannel, TermCounter
from ...fourier.weighted.deviations import Norm
from ...fourier.weighted.plans import Plan, Prices
from ...fourier.weighted.spectra import HuberWeight, PowerWeight, Spectrum, WeightedBall
from ...sets.barron import Barron, GeneralBarron
from ...sets.barron.bumps import BumpPacking
from ...sets.barron.chart import Ruler, WindowChart
from ...sets.barron.window import Window
from ...sets.fourier_ball import FourierBall, PeriodicChart
from ...sets.functions.base import FunctionClass
from ...sets.series.base import SeriesClass
from ...sets.series.net import SeriesNet
from ...sets.series.signs import CoefficientPacking
from ...sets.witnesses.constants import ConstantPacking, OneCentre
from ..schema import EXPONENT, FINITE, FLAG, NUMBER, POSITIVE, RATIO, SIZE, Form, array, many, one, whole
from .codes import LENGTH, SIGNS, has_signs
from .common import DIMENSION, PARAMETER, called, family

_SERIES, _NORM, _PLAN = one(WeightedBall), one(Norm), one(Plan)


def _has_steps(plan: Plan, steps: tuple[float, ...]) -> bool:
    return len(steps) == len(plan.edges) - 1 and not plan.series.spectrum.euclidean


def _is_lemma(codec: LemmaCodec) -> bool:
    nats = float(codec._log_words(min(codec.terms, codec.length)))
    return _has_steps(codec.plan, codec.rounding_steps) and nats <= 2 * lemma.MOST_NATS


_TERMS = {"frequencies": array(2, "i"), "coefficients": array(1, "c"), "period": POSITIVE}
_ROW = array(1, "iuf")

FORMS = (
    called("barron", Barron, d=PARAMETER, C=NUMBER),
    called("general-barron", GeneralBarron, d=PARAMETER, C=NUMBER),
    called("fourier-ball", FourierBall, d=PARAMETER, C=NUMBER, s=PARAMETER),
    Form("trig-polynomial", TrigPolynomial, TrigPolynomial, **_TERMS),
    Form("real-trig-polynomial", _RealPolynomial, _RealPolynomial, **_TERMS),
    Form(
        "cosine-sum",
        CosineSum,
        CosineSum,
        frequencies=array(2, "f"),
        amplitudes=_ROW,
        phases=_ROW,
        constant=FINITE,
    ),
    Form("power-weight", PowerWeight, s=POSITIVE),
    Form("huber-weight", HuberWeight, shift=SIZE),
    Form(
        "spectrum",
        Spectrum,
        d=DIMENSION,
        weight=one(PowerWeight, HuberWeight),
        real=FLAG,
        euclidean=FLAG,
    ),
    Form("weighted-ball", WeightedBall, spectrum=one(Spectrum), budget=POSITIVE),
    Form("error-norm", Norm, p=EXPONENT, leak=SIZE),
    Form("rounding-channel", RoundingChannel, diagonal=FLAG),
    Form("term-counter", TermCounter, diagonal=FLAG),
    Form("prices", Prices, Prices, pivot=SIZE, price=SIZE, order=SIZE, success=SIZE, tilt=SIZE),
    Form(
        "band-plan",
        Plan,
        series=_SERIES,
        norm=_NORM,
        channel=one(RoundingChannel),
        edges=many(whole(0, MOST_DEGREE), 1),
        jumps=many(SIZE),
        scale=SIZE,
        prices=one(Prices),
    ),
    Form(
        "rounding-codec",
        RoundingCodec,
        None,
        lambda codec: _has_steps(codec.plan, codec.steps),
        plan=_PLAN,
        steps=many(SIZE),
        code=one(RangeCode),
    ),
    Form(
        "lemma-codec",
        LemmaCodec,
        None,
        _is_lemma,
        plan=_PLAN,
        rounding_steps=many(SIZE),
        order=whole(1, MOST_DEGREE),
        terms=whole(1, lemma.MOST_NATS),
        step=SIZE,
        reach=whole(1),
    ),
    Form("periodic-chart", PeriodicChart, series=_SERIES, norm=_NORM),
    Form("window", Window, d=DIMENSION, p=EXPONENT, period=SIZE, pieces=whole(1, 2**16)),
    Form("ruler", Ruler, low=RATIO, high=RATIO, error=POSITIVE),
    Form(
        "window-chart",
        WindowChart,
        window=one(Window),
        series=_SERIES,
        constants=one(Ruler),
        means=one(Ruler),
    ),
    family(
        "series-net",
        SeriesNet,
        (SeriesClass,),
        chart=one(PeriodicChart, WindowChart),
        codec=one(RoundingCodec, LemmaCodec),
    ),
    family("one-centre", OneCentre, (SeriesClass, FunctionClass), centre=FINITE),
    family(
        "constant-packing",
        ConstantPacking,
        (SeriesClass, FunctionClass),
        first=RATIO,
        gap=POSITIVE,
        members=whole(1),
    ),
    family(
        "coefficient-packing",
        CoefficientPacking,
        (SeriesClass,),
        lambda x: has_signs(x) and x.frequencies.shape == (x.length / 2, x.space.d),
        **SIGNS,
        frequencies=array(2, "i"),
    ),
    family(
        "bump-packing",
        BumpPacking,
        (Barron, GeneralBarron),
        lambda x: has_signs(x) and len(x.cells) == x.space.d and math.prod(x.cells) == x.length,
        **SIGNS,
        cells=many(LENGTH, 1),
    ),
)
