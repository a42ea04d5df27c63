"""Queries to z3 that keep a deadline and are open to Ctrl-C."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from fractions import Fraction
from typing import Any

import z3

from ..clock import seconds_left

QUERY_SECONDS = 2
#: For this long a query may keep Ctrl-C waiting. Nearly all end sooner, and so need no thread.
_BRIEF_SECONDS = 0.2
_threads = threading.local()


class Solver:
    """A z3 context, for one thread at a time. Which model it finds depends on all that it has seen."""

    def __init__(self) -> None:
        self.context = z3.Context()
        # The garbage collector may free this thread's terms from another, in the middle of a query.
        z3.Z3_enable_concurrent_dec_ref(self.context.ref())
        self._reals = z3.Tactic("qfnra-nlsat", self.context)

    @classmethod
    def of_this_thread(cls) -> "Solver":
        """A shared one, since a new context costs as much as several queries."""
        if not hasattr(_threads, "solver"):
            _threads.solver = cls()
        return _threads.solver

    def query(
        self, claims: Sequence[Any], deadline: float, integers: bool = False
    ) -> tuple[bool | None, Any]:
        """Whether the claims can hold together, or None if z3 gave up; and a model if they can."""
        for most, check in ((_BRIEF_SECONDS, z3.Solver.check), (QUERY_SECONDS, _check_in_a_thread)):
            if (seconds := min(most, seconds_left(deadline))) <= 0:
                break
            attempt = z3.Solver(ctx=self.context) if integers else self._reals.solver()
            # z3's own handler of Ctrl-C would swallow the signal.
            attempt.set(timeout=int(1000 * seconds) + 1, ctrl_c=False)
            for claim in claims:
                z3.Z3_solver_assert(self.context.ref(), attempt.solver, claim.as_ast())
            if (outcome := check(attempt)) != z3.unknown:
                return (True, attempt.model()) if outcome == z3.sat else (False, None)
        return None, None


def _check_in_a_thread(attempt: Any) -> Any:
    with ThreadPoolExecutor(1) as pool:
        outcome = pool.submit(attempt.check)
        try:
            while wait([outcome], _BRIEF_SECONDS).not_done:  # a signal may not end a wait without a limit
                pass
        finally:
            while not outcome.done():  # an interrupt that comes before the check has begun is lost
                attempt.interrupt()
                wait([outcome], 0.01)
    return outcome.result()


def rational_value(model: Any, x: Any) -> Fraction:
    """The value of x, rounded if it is irrational."""
    value = model.eval(x, model_completion=True)
    return (value.approx(30) if z3.is_algebraic_value(value) else value).as_fraction()
