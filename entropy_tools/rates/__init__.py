"""Orders of growth, the rates that follow from them, and exponent algebra."""

from lazy_loader import attach_stub

__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
