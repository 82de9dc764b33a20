"""The range of a number: the rule of `Integers` and `Reals`, and its stored form in a baseline."""

from dataclasses import dataclass
from typing import Any

from verify.domains.base import Domain, Rule
from verify.domains.slots import Slot
from verify.numbers.formulas import to_formula
from verify.numbers.text import decimal, from_text, to_text
from verify.numbers.values import Ball, Q

STORED_DIGITS = 15  # of an irrational end
MAX_EXPONENT = 9999  # of a stored end, which comes from a file


@dataclass(frozen=True)
class Bounds(Rule):
    """A number lies between two ends. Each is exact, traced, or None if there is none."""

    lo: Any = None
    hi: Any = None
    lo_open: bool = False
    hi_open: bool = False

    def conditions(self, value: Any) -> list[Any]:
        above = [] if self.lo is None else [value > self.lo if self.lo_open else value >= self.lo]
        return above + ([] if self.hi is None else [value < self.hi if self.hi_open else value <= self.hi])

    def breach(self, domain: Domain, value: Any, where: Slot) -> str:
        return "" if all(self.conditions(value)) else f"{where} = {to_formula(value):.80} is outside {domain}"

    def code(self, x: str) -> str:
        """An irrational end is left out."""
        lo, hi = (number_code(end) if type(end) in (int, Q) else "" for end in (self.lo, self.hi))
        below_hi = f"{x} {'<' if self.hi_open else '<='} {hi}"
        if lo and hi:
            return f"{lo} {'<' if self.lo_open else '<='} {below_hi}"
        if lo:
            return f"{x} {'>' if self.lo_open else '>='} {lo}"
        return below_hi if hi else ""

    def covers(self, other: "Bounds") -> bool:
        """Whether it holds every number of the other. The ends must be rational."""
        from_below = self.lo is None or (other.lo is not None and (self.lo, self.lo_open) <= (other.lo, other.lo_open))
        # At equal ends, a closed one reaches further than an open one.
        from_above = self.hi is None or (other.hi is not None and (other.hi, self.hi_open) <= (self.hi, other.hi_open))
        return from_below and from_above

    def encode(self) -> str:
        """
        >>> Bounds(0, Q(1, 2), lo_open=True).encode()
        '(0, 1/2]'
        """
        lower = "(-inf" if self.lo is None else ("(" if self.lo_open else "[") + _encode_end(self.lo)
        upper = "inf)" if self.hi is None else _encode_end(self.hi) + (")" if self.hi_open else "]")
        return f"{lower}, {upper}"

    @staticmethod
    def decode(stored: str) -> "Bounds":
        """Raises ValueError."""
        if not (stored.startswith(("(", "[")) and stored.endswith((")", "]"))):
            raise ValueError(f"{stored!r:.60} is not a range")
        lo, hi = map(_decode_end, stored[1:-1].split(", "))
        return Bounds(lo, hi, lo_open=stored[0] == "(", hi_open=stored[-1] == ")")


def _encode_end(end: Any) -> str:
    return decimal(end, STORED_DIGITS) if isinstance(end, Ball) else to_text(end)


def _decode_end(stored: str) -> Any:
    if stored in ("inf", "-inf"):
        return None
    digits, _, exponent = stored.partition("e")
    return from_text(digits) * Q(10) ** max(-MAX_EXPONENT, min(int(exponent or 0), MAX_EXPONENT))


def number_code(x: Any) -> str:
    """A rational in an exported script. A whole number is bare, since it meets a fraction anyway."""
    whole = to_text(x.numerator)
    return whole if x.denominator == 1 else f"Fraction({whole}, {to_text(x.denominator)})"
