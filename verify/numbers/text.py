"""Exact numbers to and from text. flint converts them, since Python refuses long integers."""

import re
from typing import Any

from flint import arb, fmpq, fmpz

from verify.numbers.recipes import enclosure
from verify.numbers.state import PRECISIONS, precision, state
from verify.numbers.values import Ball, Q, rational
from verify.results import Number

MAX_DIGITS = 100_000
BITS_PER_DIGIT = 4  # with some to spare
SHOWN_EXACTLY = 400  # bits; a longer side is shown in decimals only


class TooLong(ValueError):
    """A number cannot be stored, or read back."""


def to_text(x: int | Q) -> str:
    if isinstance(x, Ball):
        raise TooLong("a number is too long to be kept exactly")
    return str(x.value if isinstance(x, Q) else fmpz(x))


def from_text(text: Any) -> Q:
    """Read an integer, a fraction such as "-2/3" or a decimal such as "0.25". Raises ValueError."""
    if type(text) is int:
        return Q(text)
    if isinstance(text, str) and len(text) > MAX_DIGITS:
        raise TooLong(f"a number of {len(text):,} characters is past the limit of {MAX_DIGITS:,}")
    match = re.fullmatch(r"(-?[0-9]+)(?:/(0*[1-9][0-9]*)|\.([0-9]+))?", text) if isinstance(text, str) else None
    if match is None:
        raise ValueError(f'{text!r:.60} is not an exact number, such as "3" or "-2/3"')
    whole, denominator, places = match.groups("")
    return rational(fmpq(fmpz(whole + places), fmpz(denominator or 1) * fmpz(10) ** len(places)))


def decimal(x: Any, digits: int = 8) -> str:
    text = (x if isinstance(x, arb) else enclosure(x)).mid().str(digits, radius=False)
    mantissa, e, exponent = text.partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + e + exponent


def true_digits(x: Any, digits: int) -> str:
    """Like `decimal`, with none that cancellation has left to chance. What cannot be told from zero reads as 0."""
    for bits in PRECISIONS:
        with precision(max(bits, state.precision)):
            value = enclosure(x)
        if value.rel_accuracy_bits() > digits * BITS_PER_DIGIT:
            break
    return "0" if value.is_finite() and value.contains(0) else decimal(value, digits)


def shown(x: Any, digits: int = 8) -> Number:
    short = type(x) in (int, Q) and Q(x).value.height_bits() <= SHOWN_EXACTLY
    return Number(true_digits(x, digits), to_text(x) if short else None)
