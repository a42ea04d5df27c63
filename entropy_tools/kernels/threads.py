"""Run kernels side by side. Numba's own `parallel=True` hangs after a fork, so it is never used."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def thread_count() -> int:
    """NUMBA_NUM_THREADS if it is set, else the number of CPUs that this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, int(os.environ.get("NUMBA_NUM_THREADS", usable)))


def in_background(call: Callable[[], T], daemon: bool) -> "Future[T]":
    """Start `call` in a thread of its own. Ctrl-C ends the wait for its result, and leaves it running."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=daemon).start()
    return future


def map_chunks(work: Callable[[int, int], T], total: int, chunk: int) -> list[T]:
    """`work(start, stop)` for each chunk of range(total), in order.

    The chunks do not depend on the thread count. Running ones go on after Ctrl-C, and a lone thread
    makes it wait, so keep each below about 0.1 s. The pool lives for one call, which makes forking safe.
    """
    starts = range(0, total, chunk)

    def run(start: int) -> T:
        return work(start, min(start + chunk, total))

    if len(starts) <= 1 or thread_count() == 1:
        return [run(start) for start in starts]
    pool, wait = ThreadPoolExecutor(thread_count()), True
    try:
        return list(pool.map(run, starts))
    except KeyboardInterrupt:
        wait = False  # a chunk may be waiting for its kernel to compile
        raise
    finally:
        pool.shutdown(wait, cancel_futures=True)
