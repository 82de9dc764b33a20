"""Python formats an integer by way of a float if the format is a float's, as in `f"{n:.0f}"`. These keep its digits."""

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


def _filling(method: Any, /, *values: Any, **named: Any) -> str:
    return method(*map(field, values), **{name: field(x) for name, x in named.items()})


TEXT_METHODS = {"format": _filling}
