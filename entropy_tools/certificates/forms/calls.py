"""A call of one of the functions whose answers can be derived again."""

from functools import partial
from typing import Any

from .. import calls
from ..schema import NUMBER, Form, Kind, among, many, table
from . import tag_of


def _is_plain(x: Any) -> bool:
    """Whether an argument holds no result that `verify` would have to take on trust."""
    if isinstance(x, tuple | dict):
        return all(map(_is_plain, x.values() if isinstance(x, dict) else x))
    return not hasattr(x, "derivation") and tag_of(x) != "verdict"


_ARGUMENT = Kind("a value that is no earlier result", _is_plain)

FORMS = (
    Form(
        "range",
        range,
        lambda start, stop, step: range(start, stop, step),
        start=NUMBER,
        stop=NUMBER,
        step=NUMBER,
    ),
    Form(
        "call",
        partial,
        lambda function, arguments, options: partial(calls.function_named(function), *arguments, **options),
        function=among(*calls.FUNCTIONS).at(calls.name_of),
        arguments=many(_ARGUMENT).at("args"),
        options=table(_ARGUMENT).at("keywords"),
    ),
)
