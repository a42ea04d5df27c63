"""Integers of any length as digits in any base."""

from collections.abc import Sequence

from flint import fmpz


def from_digits(digits: Sequence[int], base: int) -> fmpz:
    """The number with these digits, highest first. A digit may exceed the base."""
    if len(digits) <= 1:
        return fmpz(sum(digits))
    low = len(digits) // 2
    return from_digits(digits[:-low], base) * fmpz(base) ** low + from_digits(digits[-low:], base)


def to_digits(value: fmpz, base: int, count: int) -> list[int]:
    """The inverse of `from_digits`: the first digit takes whatever the others cannot hold."""
    if count * int(base).bit_length() <= 512 or count <= 1:
        rest, digits = int(value), [0] * count
        for place in range(count - 1, 0, -1):
            rest, digits[place] = divmod(rest, int(base))
        return [rest, *digits[1:]] if count else []
    high, low = divmod(value, fmpz(base) ** (count // 2))
    return to_digits(high, base, count - count // 2) + to_digits(low, base, count // 2)
