"""Decide an inequality on a range of real and whole variables."""

import math
import time
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..exact import Real, positive
from ..formulas.tree import CONNECTIVES, RELATIONS, Formula, FormulaError, named, node
from ..rates.claims import prove
from ..rates.problem import Several, Source
from ..rates.verdict import Verdict
from ..results import Status, Step
from ..results.questions import remembered
from .conditions import requirements
from .contact import algebraic_contact, concave_in, contact
from .domain import Domain
from .graph import Node
from .identities import symbolic
from .induction import inductions
from .reading import Claim, read_claim
from .search import Search
from .writing import written

_ALGEBRAIC = {"number", "name", "+", "-", "*", "/", "sqrt", "abs", "min", "max", *RELATIONS, *CONNECTIVES}
#: z3 answers at once up to about this degree, and beyond it ball arithmetic is tried first.
_SMALL_POWER = 12
_TRUE = ("certified", "proved")
_BOXES_BEFORE_CONTACT = 60
_BOXES_BEFORE_ALGEBRA = 100
#: For a face, or a step of an induction.
_BOXES_FOR_A_PART = 400


@remembered
def inequality(
    claim: Source, over: Any = None, *, assume: Several = (), integers: Several = (), time_limit: Real = 5
) -> Verdict:
    """Decide a claim at every point of `over` that meets the assumptions.

    `over` maps each variable to `(low, high)`, to a string such as "(0, oo)" or "[0, pi/2)", or to a
    `range` of integers. An end may depend on the other variables.

    Guarantee: "certified" (by ball arithmetic) and "proved" (by `rates.prove`) both mean that the claim
    has a value and is true at every such point. A counterexample was checked by itself. "unknown" comes
    with a point where the claim is undefined, or with a box that is left after `time_limit` seconds.

    >>> inequality("log(x) <= x - 1", over={"x": "(0, oo)"})
    certified: log(x) <= x - 1
    >>> inequality("2^n >= n^2", over={"n": range(1, 10**9)})
    refuted: 2^n >= n^2
      false at n = 3
    """
    deadline = time.monotonic() + float(positive(time_limit, "time_limit"))
    read = read_claim(claim, over, assume, integers)
    read.require_ranges()
    return decide(read, deadline)


def decide(claim: Claim, deadline: float, algebra: bool = True, most_boxes: float = math.inf) -> Verdict:
    """Each method has a turn. Turns are counted in boxes, so their order is the same on every machine."""
    domain = Domain(claim.formula, claim.hypotheses, claim.integers)
    if domain.is_empty:
        raise ValueError(f"the range is empty: no point has {', '.join(map(str, claim.hypotheses))}")
    algebraic = all(map(_is_algebraic, (claim.formula, *claim.hypotheses)))
    if algebra and algebraic and (verdict := _by_algebra(claim)) is not None:
        return verdict
    g, parts = domain.graph, dict[Node, Formula]()
    for part, need in requirements(claim.formula):
        parts.setdefault(g.read(need), part)
    parts.pop(g.true, None)
    search = Search(domain, g.read(claim.formula), list(parts))

    def holds(part: Claim) -> bool:
        if time.monotonic() >= deadline or Domain(part.formula, part.hypotheses, part.integers).is_empty:
            return False
        return decide(part, deadline, algebra, _BOXES_FOR_A_PART).status in _TRUE

    for text, pieces in inductions(claim, domain):
        if all(map(holds, pieces)):
            return _verdict(claim, Step("induction", text))
    search.run(deadline, _BOXES_BEFORE_CONTACT)
    if not search.is_over and (found := contact(domain, claim.formula, list(parts), deadline)):
        return _by_contact(claim, *found)
    search.run(deadline, _BOXES_BEFORE_ALGEBRA)
    if not search.left or search.counterexample is not None or search.gap:
        return _outcome(claim, search.run(deadline, most_boxes), list(parts.values()))
    if algebra and (verdict := _exactly(claim, domain, deadline, algebraic)) is not None:
        return verdict
    ends = _closed_ends(domain)
    faces = [(x.value, _given(claim, node("==", x, end))) for x, _, end in ends]
    for name in concave_in(domain, claim.formula, list(parts), deadline):
        if len(pair := [face for x, face in faces if x == name]) == 2 and all(map(holds, pair)):
            text = f"The gap between the sides is concave in {name}, and the claim holds at both its ends."
            return _verdict(claim, Step("faces", text))
    if algebra and faces and time.monotonic() < deadline:
        # Algebra is often stopped only by a power of 0 on a face.
        inner = _given(claim, *(node(sign, x, end) for x, sign, end in ends))
        verdict = _exactly(inner, Domain(inner.formula, inner.hypotheses, inner.integers), deadline)
        if verdict is not None and verdict.status in _TRUE and all(holds(face) for _, face in faces):
            text = "The claim holds inside the range, and at each closed end of a real variable."
            return _verdict(claim, Step("faces", text))
    return _outcome(claim, search.run(deadline, most_boxes), list(parts.values()))


def _exactly(claim: Claim, domain: Domain, deadline: float, tried: bool = False) -> Verdict | None:
    """A verdict by algebra on the claim, unless that was `tried`, or on one of its derivatives."""
    if not tried and (verdict := _by_algebra(claim)) is not None:
        return verdict
    found = algebraic_contact(domain, claim, deadline)
    return _by_contact(claim, *found) if found else None


def _by_contact(claim: Claim, variable: str, order: int) -> Verdict:
    text = f"The two sides meet to order {order} in {variable}, and that derivative keeps its sign."
    return _verdict(claim, Step("contact", text))


def _closed_ends(domain: Domain) -> list[tuple[Formula, str, Formula]]:
    """Triples (variable, ">" or "<", end). None where hypotheses cross the box, as a face may then be empty."""
    return [
        (named(name), sign, bound)
        for name, side in domain.box.items()
        if domain.inside is domain.graph.true and not (side.whole or side.is_point)
        for end, is_open, sign in ((side.low, side.low_open, ">"), (side.high, side.high_open, "<"))
        if end and not is_open and (bound := written(end))
    ]


def _given(claim: Claim, *hypotheses: Formula) -> Claim:
    return replace(claim, hypotheses=(*claim.hypotheses, *hypotheses))


def _is_algebraic(formula: Formula) -> bool:
    def is_small_power(x: Formula) -> bool:
        return (
            x.op == "^"
            and x.args[1].op == "number"
            and sum(map(abs, x.args[1].value.as_integer_ratio())) <= _SMALL_POWER
        )

    return all(x.op in _ALGEBRAIC or is_small_power(x) for x in formula.walk())


def _by_algebra(claim: Claim) -> Verdict | None:
    """The verdict of `rates.prove`, if it has one."""
    try:
        verdict = prove(claim.formula, assume=claim.hypotheses, integers=sorted(claim.integers))
    except FormulaError:  # too large for exact algebra
        return None
    points = {
        field: {x: int(value) if x in claim.integers else value for x, value in point.items()}
        for field in ("counterexample", "undefined_at")
        if (point := getattr(verdict, field))
    }
    return replace(verdict, **points) if verdict.status != "unknown" or points else None  # type: ignore[arg-type]


def _verdict(claim: Claim, reason: Step, **found: Any) -> Verdict:
    lines = [*map(str, claim.hypotheses), *(f"{x} whole" for x in sorted(claim.integers))]
    given = (Step("hypothesis", f"Assume {', '.join(lines)}.", status="proved"),) if lines else ()
    return Verdict(reason.status, str(claim.formula), replace(reason, parents=given), **found)


def _outcome(claim: Claim, search: Search, parts: list[Formula]) -> Verdict:
    """`parts` are the parts of the claim that the search's needs belong to."""

    def shown(point: dict[str, Node]) -> dict[str, Any]:
        return {x: int(end.data) if x in claim.integers else _value(end) for x, end in point.items()}

    def verdict(status: Status, text: str, **found: Any) -> Verdict:
        reason = Step("branch-and-bound", text, values={"boxes": search.boxes}, status=status)
        return _verdict(claim, reason, undefined_at=search.gap and shown(search.gap[1]), **found)

    if search.succeeded:
        return verdict("certified", "The claim has a value and holds on each box of a cover of the range.")
    if search.counterexample is not None:
        text = "The claim is false at a point that was checked by itself."
        return verdict("refuted", text, counterexample=shown(search.counterexample))
    if search.gap:
        return verdict("unknown", f"{parts[search.gap[0]].quoted} has no value there.")
    if not (left := search.left):
        return verdict("unknown", "No point was found that meets the assumptions.")
    leftover = {
        x: (
            min(_value(low) if low else -math.inf for low in {task.box[x].low for task in left}),
            max(_value(high) if high else math.inf for high in {task.box[x].high for task in left}),
        )
        for x in search.domain.box
    }
    cause = "No finer cut can be made." if search.is_over else "Time ran out."
    doubts = [
        f" {parts[task.done].quoted} may have no value there." for task in left if task.done < len(parts)
    ]
    return verdict("unknown", cause + "".join(doubts[:1]), leftover=leftover)


def _value(end: Node) -> Fraction | Any:
    """A Fraction, or a SymPy number such as pi/2."""
    return end.data if end.op == "number" else symbolic(end, {})
