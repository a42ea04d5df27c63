"""Whether the words of a file, which `load` shows, are those that its call gives."""

import re

from .findings import Finding

#: Each spelling that a released file may hold, and today's. Whoever rewords a result adds a row.
_RESPELT = (
    (r"\(1 terms,", "(1 term,"),
    (r"lies between the orders (.+) and \1\.", r"has the order \1."),
    (r" \(", "("),
)


def _respelt(text: str) -> str:
    for old, new in _RESPELT:
        text = re.sub(old, new, text)
    return text


def check_words(saved: str, fresh: str) -> list[Finding]:
    # The length spares the patterns a hostile text.
    if len(saved) <= 2 * len(fresh) + 100 and _respelt(saved) == _respelt(fresh):
        return []
    return [Finding("not confirmed", "the file says this in other words, which its call does not give")]
