"""Vectors with a fixed sum: `Simplex` and `Counts`."""

import math
from collections.abc import Iterator
from itertools import accumulate, combinations, count, pairwise
from typing import Any

from verify.domains.array_rules import SumsTo
from verify.domains.arrays import Array
from verify.domains.base import OPEN, Coverage, Factor, Knob, Row, Rule, Weights, describe, larger, whole
from verify.domains.integers import Integers
from verify.domains.reals import Reals
from verify.numbers.values import Q


def _compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Natural numbers with this sum, by the places of the bars between them."""
    for bars in combinations(range(total + parts - 1), parts - 1):
        yield tuple(b - a - 1 for a, b in pairwise((-1, *bars, total + parts - 1)))[::-1]


def integer_multiple(values: Any) -> tuple[list[int], int]:
    scale = math.lcm(*(Q(value).denominator for value in values))
    return [Q(value * scale).numerator for value in values], scale


class _FixedSum(Array):
    total = 1

    def rules(self) -> list[Rule]:
        return [*super().rules(), SumsTo(self.total)]

    def is_wide(self) -> bool:
        return False

    def resized(self, value: Any, position: int) -> Any:
        return self.build(self.weights(super().resized(value, position)))


class Simplex(_FixedSum):
    """A probability vector of length k: positive entries, or with `closed=True` nonnegative ones."""

    def __init__(self, k: Any, closed: bool = False) -> None:
        super().__init__(Reals(ge=0) if closed else Reals(gt=0), (whole(k, "The length of Simplex", least=1),))
        self.closed = closed

    def knobs(self) -> list[Knob]:
        return [Knob(int(not self.closed), OPEN)] * self.length

    def build(self, weights: Weights) -> Any:
        total = sum(weights)
        if self.closed:  # weights that are all zero stand for the first vertex
            weights, total = [weights[0] + larger(1 - total, 0), *weights[1:]], larger(total, 1)
        return self.pack([Q(weight, total) for weight in weights])

    def weights(self, value: Any) -> list[int]:
        return integer_multiple(value)[0]

    def factors(self) -> list[Factor]:
        least = int(not self.closed)

        def rows() -> Iterator[Row]:
            for height in count(1) if self.length > 1 else [1]:
                for parts in _compositions(height - least, self.length):
                    if math.gcd(*(row := tuple(part + least for part in parts))) == 1:
                        yield height, row

        return [Factor(self.length, rows, None if self.length > 1 else 1)]

    def coverage(self) -> Coverage:
        return Coverage(f"Simplex({self.length})", only=() if self.closed else ("positive",))

    def __repr__(self) -> str:
        return describe("Simplex", self.length, closed=self.closed or None)


class Counts(_FixedSum):
    """k natural numbers with the sum `total`."""

    def __init__(self, k: Any, total: Any) -> None:
        super().__init__(Integers(0), (whole(k, "The length of Counts", least=1),))
        self.total = whole(total, "The total of Counts", least=0)

    def knobs(self) -> list[Knob]:
        return [Knob(0, min(self.total + 8, OPEN))] * self.length

    def build(self, weights: Weights) -> Any:
        """The total is shared out in proportion to the weights, so counts are their own weights."""
        running = list(accumulate(weights))
        scale = larger(running[-1], 1)
        cuts = [0, *(self.total * weight // scale for weight in running[:-1]), self.total]
        return self.pack([larger(b - a, 0) for a, b in pairwise(cuts)])

    def weights(self, value: Any) -> list[int]:
        return list(value)

    def factors(self) -> list[Factor]:
        def rows() -> Iterator[Row]:
            return ((1, row) for row in _compositions(self.total, self.length))

        return [Factor(self.length, rows, math.comb(self.total + self.length - 1, self.length - 1))]

    def coverage(self) -> Coverage:
        return Coverage(repr(self))

    def __repr__(self) -> str:
        return describe("Counts", self.length, self.total)
