"""The values that are tried for a constant: short decimals of either sign, numbered in order, with 0 at place 0.

Bisecting the places finds the order of magnitude first, and then the digits.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

DIGITS = 5
DECADES = 12  # that it reaches above and below the declared value, and 1
WHOLE_DECADES = 2  # above a constant that must be whole, since that may be the length of a loop
FIRST = 10 ** (DIGITS - 1)  # the least significand. The places below it are evenly spaced.
DECADE = 9 * FIRST  # places
RUNGS = (1, 2, 4, 8, 16, 32)  # decades


@dataclass(frozen=True)
class Scale:
    unit: Fraction  # the least value above 0
    largest: Fraction

    @classmethod
    def around(cls, declared: Fraction, whole: bool) -> "Scale":
        exponent = math.floor(math.log10(abs(declared.numerator)) - math.log10(declared.denominator)) if declared else 0
        if whole:
            return cls(Fraction(1), Fraction(10) ** (exponent + 1 + WHOLE_DECADES))
        return cls(Fraction(10) ** (min(exponent, 0) - DECADES), Fraction(10) ** (max(exponent, 0) + DECADES))

    @property
    def end(self) -> int:
        """The places run from `-end` to `end`."""
        return self._place(self.largest)

    def value(self, place: int) -> Fraction:
        decade = max(abs(place) - FIRST, 0) // DECADE
        size = (abs(place) - decade * DECADE) * 10**decade * self.unit
        return size if place >= 0 else -size

    def place(self, value: Fraction) -> int:
        """The nearest one."""
        return self.clipped(self._place(abs(value)) * (1 if value >= 0 else -1))

    def _place(self, size: Fraction) -> int:
        significand, decade = size / self.unit, 0
        while significand >= 10 * FIRST:
            significand, decade = significand / 10, decade + 1
        return decade * DECADE + round(significand)

    def clipped(self, place: int) -> int:
        return min(max(place, -self.end), self.end)

    def ladder(self, start: int, direction: int) -> list[int]:
        """Places ever further from `start`, out to the end. 0, 1 and -1 are among them if they lie on the way."""
        here = self.value(start)
        factors = [Fraction(11, 10), Fraction(2), *(Fraction(10) ** rung for rung in RUNGS)]
        sizes = [(abs(here) or 1) * factor**power for factor in factors for power in (1, -1)]
        values = [sign * size for size in (Fraction(0), Fraction(1), self.largest, *sizes) for sign in (1, -1)]
        places = {start + direction, *(self.place(value) for value in values)}
        beyond = [place for place in places if (place - start) * direction > 0 and abs(place) <= self.end]
        return sorted(beyond, reverse=direction < 0)
