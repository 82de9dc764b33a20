"""Python formats an integer by way of a float if the format is a float's, as in `f"{n:.0f}"`. These keep its digits."""

from string import Formatter
from typing import Any

from flint import fmpq

from verify.numbers.formats import formatted, is_numeric

SHORT_BITS = 46  # a float holds so short an integer exactly, even as a percentage


class _Long(int):
    def __format__(self, spec: str) -> str:
        return formatted(fmpq(int(self)), spec) if is_numeric(spec) else super().__format__(spec)


def is_long(x: Any) -> bool:
    return type(x) is int and x.bit_length() > SHORT_BITS


def field(x: Any) -> Any:
    """A value that is about to be formatted."""
    return _Long(x) if is_long(x) else x


class _Filler(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return format(field(value), format_spec)


def _filling(method: Any, /, *values: Any, **named: Any) -> str:
    return _Filler().vformat(method.__self__, values, named)


def _filling_from(method: Any, named: Any, /) -> str:
    return _Filler().vformat(method.__self__, (), named)


TEXT_METHODS = {"format": _filling, "format_map": _filling_from}
