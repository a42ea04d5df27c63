"""Split text into numbers, names and signs, with one spelling for each sign."""

import re
from typing import NamedTuple

from .tree import FormulaError, quote

MOST_CHARACTERS = 4000
MOST_DIGITS = 400

GREEK = {
    **{"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "eps", "ζ": "zeta", "η": "eta"},  # noqa: RUF001
    **{"θ": "theta", "ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi"},  # noqa: RUF001
    **{"π": "pi", "ρ": "rho", "σ": "sigma", "τ": "tau", "υ": "upsilon", "φ": "phi", "χ": "chi"},  # noqa: RUF001
    **{"ψ": "psi", "ω": "omega", "ϵ": "eps"},
}
GREEK_NAMES = frozenset(GREEK.values())
_SYMBOLS = GREEK | {"∞": "oo", "√": "sqrt"}
_SIGNS = {
    **{"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "\N{MINUS SIGN}": "-", "\N{EN DASH}": "-"},
    **{"·": "*", "⋅": "*", "\N{MULTIPLICATION SIGN}": "*", "&": "and", "&&": "and", "~": "not"},
    **{word: word for word in ("and", "or", "not", "implies")},
}
_TOKEN = re.compile(
    r"(?P<space>\s+)"
    r"|(?P<number>(?P<digits>[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?(?P<scale>[0-9]+))?)"
    rf"|(?P<name>[A-Za-z][A-Za-z0-9_]*|[{''.join(_SYMBOLS)}](?:(?<![∞√])_?[0-9]+)?)"
    r"|(?P<refused><<|>>|=>|=<|//|!!|<~|~=|\.[A-Za-z_]\w*|_\w*|\\[A-Za-z]*)"
    r"|(?P<sign>\*\*|<=|>=|==|!=|&&|[-+*/^<>()\[\]{},|!" + "".join(s for s in _SIGNS if len(s) == 1) + "])"
)


class Token(NamedTuple):
    kind: str  # "number", "name", "end", or the sign itself
    text: str
    start: int
    stop: int


def tokenize(text: str) -> list[Token]:
    tokens, at = [], 0
    while at < len(text):
        match = _TOKEN.match(text, at)
        if match is None or match["refused"]:
            raise FormulaError(f"{quote(match[0] if match else text[at])} is not allowed in {quote(text)}")
        word = match[0]
        if match["number"]:
            if len(word) > MOST_DIGITS or int(match["scale"] or 0) > MOST_DIGITS:
                raise FormulaError(f"the number {quote(word)} has more than {MOST_DIGITS} digits")
            tokens.append(Token("number", word, *match.span()))
        elif match["sign"] or word in _SIGNS:
            tokens.append(Token(_SIGNS.get(word, word), word, *match.span()))
        elif match["name"]:
            tokens.append(Token("name", _SYMBOLS.get(word[0], word[0]) + word[1:], *match.span()))
        at = match.end()
    return [*tokens, Token("end", "", at, at)]
