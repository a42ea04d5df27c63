"""The one way a kernel is compiled."""

import hashlib
import re
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from numba.core import event
from numba.extending import register_jitable

from ..clock import loading


class _StopTheClock(event.Listener):
    def on_start(self, _: Any) -> None:
        loading.__enter__()

    def on_end(self, _: Any) -> None:
        loading.__exit__()


event.register("numba:compiler_lock", _StopTheClock())


@cache
def _fingerprint(module: Path) -> str:
    """A digest of a module and, in turn, of all that it takes by `from .sibling import`."""
    source = module.read_bytes()
    siblings = re.findall(rb"^from \.(\w+) import", source, re.MULTILINE)
    inherited = "".join(_fingerprint(module.with_stem(name.decode())) for name in siblings)
    return hashlib.sha256(source + inherited.encode()).hexdigest()[:12]


def _options(reorder: bool, allocates: bool) -> dict[str, Any]:
    # Without Numba's runtime no array is reference counted, which shortens both calls and compilation.
    fastmath = {"reassoc", "contract"} if reorder else False
    return {"error_model": "numpy", "fastmath": fastmath, "_nrt": allocates, "no_cfunc_wrapper": True}


def kernel(function: Any = None, *, reorder: bool = False, allocates: bool = False) -> Any:
    """Compile on first call and cache the code, which runs in strict IEEE arithmetic, without the GIL.

    With `reorder`, sums may be reordered and fused: an error bound must hold for every order.
    Only a kernel that `allocates` may create arrays; the others fill their caller's buffers.
    """
    if function is None:
        return partial(kernel, reorder=reorder, allocates=allocates)
    # Cached code includes its callees, but Numba checks only the kernel's own file for changes. It files
    # the code under the qualified name, so a new fingerprint there keeps stale code from being found.
    function.__qualname__ += "_" + _fingerprint(Path(function.__code__.co_filename))
    options = _options(reorder, allocates)
    try:
        return numba.njit(cache=True, nogil=True, **options)(function)
    except RuntimeError:  # no folder for the cache is writable
        return numba.njit(nogil=True, **options)(function)


def is_ready(compiled: Any) -> bool:
    """Whether a kernel has been compiled before, by this process or by an earlier one."""
    return bool(compiled.overloads) or _is_cached(compiled)


@cache
def _is_cached(compiled: Any) -> bool:
    folder = compiled.stats.cache_path
    return folder is not None and any(Path(folder).glob(f"*.{compiled.py_func.__qualname__}-*.nbi"))


def inner(function: Any = None, *, reorder: bool = False) -> Any:
    """A part of other kernels. It is compiled with them, and stays plain Python for other callers."""
    if function is None:
        return partial(inner, reorder=reorder)
    return register_jitable(**_options(reorder, False))(function)
