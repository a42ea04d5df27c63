"""Deriving the claim of a file again. Nothing that the file says in words counts as evidence."""

from ..exact import Real, read_seconds
from ..results import Bounds, EntropyCurve, Net, Packing
from .ends import check_bounds
from .families import check_family, claim_of
from .files import Place, load
from .findings import FAULTS, Finding, Report, harmless, rounded_away

DEFAULT_SECONDS = 10


def verify(path: Place, time_limit: Real = DEFAULT_SECONDS) -> Report:
    """Load a file and derive its claim again. `time_limit` bounds, in seconds, any search that a bound needs.

    Guarantee: "confirmed" means that this release proves the claim in the report, whoever wrote the file.
    """
    seconds = read_seconds(time_limit)
    result, claim = load(path), "a saved result"
    try:
        if isinstance(result, Packing | Net):
            claim, findings = claim_of(result), check_family(result)
            if all(finding.outcome == "confirmed" for finding in findings):
                claim += f"\n{result!r}"
        elif isinstance(result, Bounds | EntropyCurve):
            claim = _without_status(result)
            findings = check_bounds(result.bounds if isinstance(result, EntropyCurve) else [result], seconds)
        else:
            from .answers import check_answer, remarks_of  # it loads SymPy

            claim = "\n".join(map(harmless, [" ".join(repr(result).split()), *remarks_of(result)]))
            findings = check_answer(result)
        if numbers := ", ".join(dict.fromkeys(rounded_away(result))):
            claim += f"\nwhere, exactly, {numbers}"
    except FAULTS as fault:
        findings = [Finding("not confirmed", f"it could not be derived again: {fault}")]
    return Report(claim, tuple(findings))


def _without_status(result: Bounds | EntropyCurve) -> str:
    """The status comes from the steps in the file, which are not checked."""
    title, *rows = repr(result).split("\n") if isinstance(result, EntropyCurve) else [harmless(repr(result))]
    return "\n".join([title.rpartition(" (")[0], *rows])
