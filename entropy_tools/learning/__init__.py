"""What entropy is for: risk, sample size, Gaussian width and entropy numbers. Proofs: docs/proofs/risk.md."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
