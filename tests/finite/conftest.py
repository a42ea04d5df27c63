import pytest

from entropy_tools.finite import uncompiled


@pytest.fixture(autouse=True)
def always_compile(monkeypatch):
    """These tests are of the kernels, also on an empty cache. test_uncompiled.py holds NumPy against them."""
    monkeypatch.setattr(uncompiled, "patience", 0)
