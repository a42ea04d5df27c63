"""Single functions. A packing of a sum of sets holds one member of each other part."""

from ...fourier.cosines import CosineSum
from ...fourier.polynomial import TrigPolynomial, _RealPolynomial
from ...sets.functions.members import StepFunction
from ...sets.functions.smooth.members import Cones, Wave, Zigzag
from ..schema import FINITE, POSITIVE, Form, array, whole
from .series import DIMENSION

_TERMS = {"frequencies": array(2, "i"), "coefficients": array(1, "c"), "period": POSITIVE}
_ROW = array(1, "iuf")

FORMS = (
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
    Form("wave", Wave, d=DIMENSION, amplitude=FINITE, frequency=_ROW, phase=FINITE),
    Form(
        "cones",
        Cones,
        d=DIMENSION,
        tips=array(2, "f"),
        slope=FINITE,
        power=POSITIVE,
        level=FINITE,
        cap=FINITE,
    ),
    Form("zigzag", Zigzag, unit=POSITIVE, levels=array(1, "i")),
    Form("step-function", StepFunction, edges=_ROW, values=_ROW, length=whole(1)),
)
