"""`Reals`, whose instances are fractions, unless an equation that is assumed makes them irrational."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import filterfalse, repeat
from typing import Any

from verify.domains.base import OPEN, EmptyDomain, Factor, Knob, OutOfReach, Row, Weights, describe, larger
from verify.domains.number import Number
from verify.errors import UsageError
from verify.numbers.formulas import from_formula, to_formula
from verify.numbers.identities import Irrational
from verify.numbers.values import Ball, Q, is_symbolic, number

MAX_HEIGHT = 100_000
NARROW = 16  # few numerators come near an interval that is shorter than 1 over this
FORMULA = re.compile(r"\b(pi|(sqrt|root|exp|log|sin|cos|tanh|atan)\()")


class Reals(Number):
    """A real number. Each end is open (`gt`, `lt`), closed (`ge`, `le`) or absent.

    Its two weights a and b give a / b beyond a single end, or the point a / (a + b) of the way between two.
    """

    real = True

    def __init__(self, *, gt: Any = None, ge: Any = None, lt: Any = None, le: Any = None) -> None:
        if (gt is not None and ge is not None) or (lt is not None and le is not None):
            raise UsageError("Reals takes one lower end (gt or ge) and one upper end (lt or le).")
        self.lo, self.hi = self._end(ge if gt is None else gt), self._end(le if lt is None else lt)
        self.lo_open, self.hi_open = gt is not None, lt is not None
        self.moving = is_symbolic(self.lo) or is_symbolic(self.hi)
        self.bounded = self.lo is not None and self.hi is not None
        closed = not (self.lo_open or self.hi_open)
        if self.bounded and not self.moving and not (self.lo <= self.hi if closed else self.lo < self.hi):
            raise EmptyDomain(f"{self} is empty: the lower end must be below the upper.")
        self.low, self.high = (self.lo, self.hi) if self.moving else self._rational_ends()

    def _end(self, end: Any) -> Any:
        if not self._is_end(end):
            return None
        end = number(end)
        return end.numerator if type(end) is Q and end.is_integer() else end

    def _rational_ends(self) -> tuple[Any, Any]:
        """Instances are rational, so an irrational end moves slightly inward."""
        for bits in (30, 100, 1000):
            low = Q(math.floor(self.lo * 2**bits + Q(1, 3)) + 2, 2**bits) if isinstance(self.lo, Ball) else self.lo
            high = Q(math.floor(self.hi * 2**bits + Q(1, 3)) - 2, 2**bits) if isinstance(self.hi, Ball) else self.hi
            if not self.bounded or low < high or (low is self.lo and high is self.hi):
                return low, high
        raise OutOfReach(f"{self} is too narrow to hold a rational instance")

    def knobs(self) -> list[Knob]:
        if self.bounded:
            return [Knob(int(self.lo_open), OPEN), Knob(int(self.hi_open), OPEN)]
        least = -OPEN if self.lo is None and self.hi is None else int(self.hi_open if self.lo is None else self.lo_open)
        return [Knob(least, OPEN), Knob(1, OPEN, divisor=True)]

    def build(self, weights: Weights) -> Any:
        a, b = weights
        if self.bounded:
            total = a + b if self.lo_open or self.hi_open else larger(a + b, 1)
            return Q(self.low * total + (self.high - self.low) * a, total)
        if self.high is not None:
            return Q(self.high * b - a, b)
        return Q(a if self.low is None else self.low * b + a, b)

    def weights(self, value: Any) -> list[int]:
        if self.bounded:
            share = Q(value - self.low, self.high - self.low) if self.low != self.high else Q(0)
            return [share.numerator, share.denominator - share.numerator]
        offset = Q(self.high - value if self.high is not None else value - (self.low or 0))
        return [offset.numerator, offset.denominator]

    def factors(self) -> list[Factor]:
        if self.bounded and self.low == self.high:
            return [Factor(2, lambda: iter([(1, (0, 1))]), 1)]
        return [Factor(2, self._rows)]

    def _rows(self) -> Iterator[Row]:
        """Fractions by height, counted from the integer nearest zero; a closed end is as simple as any."""
        if self.bounded and (self.high - self.low) * MAX_HEIGHT < 10:  # no simple fraction lies in it
            yield from Reals(**{"gt" if self.lo_open else "ge": 0, "lt" if self.hi_open else "le": 1})._rows()
            return
        centre = 0 if self.low is None else max(0, math.floor(self.low))
        centre = centre if self.high is None else min(centre, math.ceil(self.high))
        closed = [end for end in (self.lo, self.hi) if type(end) in (int, Q) and all(self.constraints(end))]
        ends = [tuple(self.weights(end)) for end in closed]
        low, high = (None if end is None else Q(end - centre) for end in (self.low, self.high))
        least = tuple(knob.lo for knob in self.knobs())
        for height in range(1, MAX_HEIGHT):
            rows = _weights_at(height, low, high, least)
            rows = list(dict.fromkeys(rows + ends) if height == 1 else filterfalse(ends.__contains__, rows))
            yield from zip(repeat(height), rows)

    def is_wide(self) -> bool:
        return not self.bounded

    def decode(self, stored: Any) -> Any:
        return from_formula(stored)

    def encode(self, value: Any) -> Any:
        return to_formula(value)

    def read(self, given: Any) -> Any:
        """A formula is read as it is stored."""
        if isinstance(given, Irrational):
            return given
        return from_formula(given.strip()) if isinstance(given, str) and FORMULA.search(given) else super().read(given)

    def __repr__(self) -> str:
        # Unmarked, a rounded end would name another domain, on which a proved claim may be false.
        lo, hi = (f"~{end}" if isinstance(end, Ball) else end for end in (self.lo, self.hi))
        return describe("Reals", **{"gt" if self.lo_open else "ge": lo, "lt" if self.hi_open else "le": hi})


@lru_cache(maxsize=512)  # most claims of a file share a few domains
def _weights_at(height: int, low: Any, high: Any, least: tuple[int, int]) -> list[tuple[int, ...]]:
    """In plain integers, for speed. The weights of p/q are two forms in p and q, in lowest terms."""
    forms, narrow = _forms(low, high), low is not None and high is not None and (high - low) * NARROW < 1
    rows: list[tuple[int, ...]] = []
    for p, q in _in_lowest_terms(_near(low, high, height) if narrow else _of_height(height)):
        a, b = forms[0] * p + forms[1] * q, forms[2] * p + forms[3] * q
        if a >= least[0] and b >= least[1]:
            rows.append((a // (common := math.gcd(a, b)), b // common))
    return rows


def _forms(low: Any, high: Any) -> tuple[int, int, int, int]:
    """The coefficients of p and q in the first weight of p/q, and then in the second."""
    if low is not None and high is not None:
        scale = low.denominator * high.denominator
        return scale, -int(low * scale), -scale, int(high * scale)
    if high is not None:
        return -high.denominator, high.numerator, 0, high.denominator
    return (1, 0, 0, 1) if low is None else (low.denominator, -low.numerator, 0, low.denominator)


def _of_height(height: int) -> list[tuple[int, int]]:
    return [(p, height) for p in range(height)] + [(height, q) for q in range(1, height + 1)]


def _near(low: Any, high: Any, q: int) -> list[tuple[int, int]]:
    tops = range(math.floor(low * q), math.ceil(high * q) + 1)
    return [(p, q) for p in sorted({abs(top) for top in tops})]


def _in_lowest_terms(pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """With either sign."""
    return ((sign * p, q) for p, q in pairs if math.gcd(p, q) == 1 for sign in ((1, -1) if p else (1,)))
