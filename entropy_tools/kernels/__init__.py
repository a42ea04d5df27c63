"""Numba loops on plain arrays. Each module loads when it is first named, so Numba is imported only for a job."""

from importlib.util import find_spec
from types import ModuleType

from ..clock import load


def __getattr__(name: str) -> ModuleType:
    if find_spec(f"{__name__}.{name}") is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return load(f"{__name__}.{name}")
