"""What every engine needs to know about a domain.

A domain is a map, `build`, from a box of integer *weights* onto its values. Every point of the box gives
a member, so the sampler, the search and the shrinker move weights and know nothing else. `build` uses
ordinary arithmetic, so the same text makes exact values and, traced, the batch evaluator's generator.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from verify.errors import UsageError
from verify.numbers.functions import maximum

OPEN = 2**100  # the end of a weight that has no end of its own
Weights = list[Any]
Row = tuple[int, tuple[int, ...]]  # a height, and weights


class EmptyDomain(UsageError):
    pass


class OutOfReach(EmptyDomain):
    """The domain has values, but no instance can be made of them. It must never count as exhausted."""


class Knob(NamedTuple):
    """The range of one weight."""

    lo: int
    hi: int
    divisor: bool = False  # simplest at 1, and not worth moving often

    @property
    def origin(self) -> int:
        """Its simplest value."""
        return min(max(0, self.lo), self.hi)

    def fit(self, weight: int) -> int:
        if self.lo <= weight <= self.hi:
            return weight
        if self.hi == OPEN or self.lo == -OPEN:
            return min(max(self.lo, 2 * self.origin - weight), self.hi)
        return self.lo + weight % (self.hi - self.lo + 1)

    def nth(self, index: int) -> int:
        """Its values from the origin outward: 0, 1, -1, 2, ..."""
        below, above = self.origin - self.lo, self.hi - self.origin
        if index > 2 * min(below, above):
            return self.origin + (index - below if above > below else above - index)
        return self.origin + ((index + 1) // 2 if index % 2 else -(index // 2))


@dataclass(frozen=True)
class Factor:
    """Some consecutive weights that are enumerated together."""

    width: int
    rows: Callable[[], Iterator[Row]]  # by rising height; each value at least once
    count: int | None = None  # about how many rows; None unless they cover all the values
    knob: Knob | None = None  # set if the rows are just this knob's values, so that no table is needed


def range_factor(knob: Knob) -> Factor:
    def rows() -> Iterator[Row]:
        for index in range(knob.hi - knob.lo + 1):
            weight = knob.nth(index)
            yield abs(weight - knob.origin), (weight,)

    return Factor(1, rows, knob.hi - knob.lo + 1 if max(-knob.lo, knob.hi) < 2**53 else None, knob)


class Domain:
    structural = False  # traced once for each value
    shape: tuple[int, ...] = ()  # of a value that is an array
    entries = 1  # the size of a value, for the stated limit
    problem = ""  # raised on use, not at once, because a plain import of a claim file has floats

    def knobs(self) -> list[Knob]:
        raise NotImplementedError

    def build(self, weights: Weights) -> Any:
        raise NotImplementedError

    def weights(self, value: Any) -> list[int]:
        """The inverse of `build`."""
        raise NotImplementedError

    def factors(self) -> list[Factor]:
        return [range_factor(knob) for knob in self.knobs()]

    def constraints(self, value: Any) -> list[Any]:
        """What makes a decoded or traced value a member."""
        return []

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        """A value made of fresh variables, or None if this domain cannot be traced."""
        return None

    def encode(self, value: Any) -> Any:
        raise NotImplementedError

    def decode(self, stored: Any) -> Any:
        """Raises ValueError. The caller checks `constraints`."""
        raise NotImplementedError

    def resized(self, value: Any, position: int) -> Any:
        """A member like `value`, which is one of another size, changed at about `position`."""
        return value


def whole(value: Any, what: str, least: int | None = None) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        hint = f" If it is a variable, put `lambda {value}:` before the domain." if isinstance(value, str) else ""
        raise UsageError(f"{what} must be an integer, not {value!r}.{hint}") from None
    if least is not None and number < least:
        raise EmptyDomain(f"{what} must be at least {least}, not {number}: the domain is empty.")
    return number


def larger(a: Any, b: Any) -> Any:
    return max(a, b) if type(a) is int is type(b) else maximum(a, b)


def describe(name: str, *arguments: Any, **options: Any) -> str:
    given: Iterable[str] = [*map(str, arguments), *(f"{k}={v}" for k, v in options.items() if v is not None)]
    return f"{name}({', '.join(given)})"
