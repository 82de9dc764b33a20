"""`Integers`, and `Sizes`, which are traced one at a time."""

import math
from collections.abc import Callable
from typing import Any

from verify.domains.base import OPEN, Domain, EmptyDomain, Knob, Weights, describe, larger, whole
from verify.domains.number import Number
from verify.errors import ClaimError
from verify.numbers.state import Tie
from verify.numbers.text import from_text, to_text
from verify.numbers.values import Ball, Q, is_symbolic

FAR = 2**50
LARGE_RANGE = 1000  # of integers; the result says how far the instances reached in a longer one


def _rounded(end: Q | Ball, inwards: Callable[[Any], int]) -> int:
    try:
        return inwards(end)
    except Tie:
        raise ClaimError(
            "An end of this range is too close to an integer to tell on which side it lies. Compute it exactly, "
            "as with log(n, 2) for log(n) / log(2)."
        ) from None


class Integers(Number):
    """An `int` from `lo` to `hi`, both included. Either may be left out."""

    integer = True

    def __init__(self, lo: Any = None, hi: Any = None) -> None:
        self.lo, self.hi = self._end(lo, math.ceil), self._end(hi, math.floor)
        self.moving = is_symbolic(self.lo) or is_symbolic(self.hi)
        if not self.moving and self.lo is not None and self.hi is not None and self.lo > self.hi:
            raise EmptyDomain(f"{self} is empty: the lower end must not exceed the upper.")
        # Weights must fit a float, so far from zero they count from the nearer end.
        ends = [] if self.moving else [end for end in (self.lo, self.hi) if end is not None]
        far = [end for end in ends if abs(end) > FAR and not self._holds_zero()]
        self.base = min(far, key=abs) if far and len(far) == len(ends) else 0

    def _end(self, end: Any, inwards: Callable[[Any], int]) -> Any:
        if not self._is_end(end):
            return None
        if isinstance(end, Q | Ball):
            return _rounded(end, inwards)
        return end if is_symbolic(end) else whole(end, f"An end of {type(self).__name__}")

    def _holds_zero(self) -> bool:
        return all(self.bounds.conditions(0))

    def knobs(self) -> list[Knob]:
        lo = -OPEN if self.moving or self.lo is None else max(self.lo - self.base, -OPEN)
        hi = OPEN if self.moving or self.hi is None else min(self.hi - self.base, OPEN)
        return [Knob(lo, hi)]

    def build(self, weights: Weights) -> Any:
        if not self.moving:
            return weights[0] + self.base
        if self.lo is None or self.hi is None:
            return self.hi - abs(weights[0]) if self.lo is None else self.lo + abs(weights[0])
        return self.lo + weights[0] % larger(self.hi - self.lo + 1, 1)

    def weights(self, value: Any) -> list[int]:
        return [value - self.base]

    def is_wide(self) -> bool:
        return self.moving or self.lo is None or self.hi is None or self.hi - self.lo >= LARGE_RANGE

    def decode(self, stored: Any) -> Any:
        value = from_text(stored)
        if not value.is_integer():
            raise ValueError(f"{value} is not an integer")
        return value.numerator

    def __repr__(self) -> str:
        return describe(type(self).__name__, *(to_text(end) if type(end) is int else end for end in (self.lo, self.hi)))


class Sizes(Integers):
    """A structural `int` from `lo` to `hi`, both included. The claim is traced once for each.

    With no `hi` it is *open*: the claim speaks of every size, and only the first few are run.
    """

    structural = True

    def __init__(self, lo: Any, hi: Any = None) -> None:
        super().__init__(whole(lo, "An end of Sizes"), None if hi is None else whole(hi, "An end of Sizes"))

    def __repr__(self) -> str:
        return describe("Sizes", to_text(self.lo)) if self.hi is None else super().__repr__()

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        return None

    def encode(self, value: Any) -> Any:
        return value


def is_open_size(domain: Domain) -> bool:
    return isinstance(domain, Sizes) and domain.hi is None
