"""Counting and numbering subsets, by integers of any length."""

import bisect
from collections.abc import Sequence
from contextlib import AbstractContextManager

from flint import arb, fmpz

from ..exact import ball_arithmetic, ceiling


def sparse_words(length: int, symbols: int, terms: int) -> fmpz:
    """The sum over j < terms of C(length, j) symbols^j, by binary splitting."""

    def split(start: int, stop: int) -> tuple[fmpz, fmpz, fmpz]:
        if stop - start == 1:
            return fmpz((length - start) * symbols), fmpz(stop), fmpz(stop)
        (p, q, t), (p2, q2, t2) = split(start, (start + stop) // 2), split((start + stop) // 2, stop)
        return p * p2, q * q2, t * q2 + p * t2

    if terms == 0:
        return fmpz(0)
    _, denominator, total = split(0, terms)
    return total // denominator


class _Binomials:
    """C(top, size) for arguments that move a little at a time."""

    def __init__(self) -> None:
        self.top, self.size, self.value = 0, 0, fmpz(1)

    def at(self, top: int, size: int) -> fmpz:
        if top < size:
            return fmpz(0)
        if abs(top - self.top) + abs(size - self.size) >= size:
            self.value = fmpz(top - size + 1).rising(size) // fmpz.fac_ui(size)
        else:
            moves = ((self.top, top), (size, self.size), (top - size, self.top - self.size))
            up, down = fmpz(1), fmpz(1)
            for old, new in moves:  # times new! / old!
                up, down = (
                    up * fmpz(old + 1).rising(max(new - old, 0)),
                    down * fmpz(new + 1).rising(max(old - new, 0)),
                )
            self.value = self.value * up // down
        self.top, self.size = top, size
        return self.value


def subset_rank(positions: Sequence[int]) -> fmpz:
    """The place of rising `positions` among the subsets of their size, in colexicographic order."""
    binomials = _Binomials()
    return sum((binomials.at(position, size) for size, position in enumerate(positions, 1)), fmpz(0))


def subset_at(rank: fmpz, size: int, length: int) -> list[int]:
    """The inverse of `subset_rank`, for subsets of range(length)."""
    binomials, positions = _Binomials(), []
    with ball_arithmetic(length.bit_length() + 80):
        for i in range(size, 0, -1):
            position = i - 1 if rank == 0 else _guess_position(rank, i)
            while binomials.at(position + 1, i) <= rank:
                position += 1
            while binomials.at(position, i) > rank:
                position -= 1
            rank -= binomials.at(position, i)
            positions.append(position)
    return positions[::-1]


def _guess_position(rank: fmpz, size: int) -> int:
    """About the largest p with C(p, size) <= rank: p (p - 1) ... (p - size + 1) has a geometric mean."""
    target = (arb(rank).log() + arb(size + 1).lgamma()).mid()
    start = max(ceiling((target / size).exp()) - 1, size)

    def excess(shift: int) -> arb:
        return (arb(start + shift + 1).lgamma() - arb(start + shift + 1 - size).lgamma()).mid()

    return start + bisect.bisect_right(range(size + 1), target, key=excess) - 1


def precision_for(n: int) -> AbstractContextManager[None]:
    """Enough bits that terms of size n ln n cancel to a small error, for any n that a float can hold."""
    return ball_arithmetic(min(n.bit_length(), 2048) + 96)


def log_binomial(n: int, k: int) -> arb:
    return arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()
