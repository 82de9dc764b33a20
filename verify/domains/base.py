"""What every engine needs to know about a domain.

A domain is a map, `build`, from a box of integer *weights* onto its values. Every point of the box gives
a member, so the sampler, the search and the shrinker move weights and know nothing else. `build` uses
ordinary arithmetic, so the same text makes exact values and, traced, the batch evaluator's generator.

Its `rules` say, as data, what makes a value a member. The test of exact and of traced values, the explorer's reason
why a value is outside, and the check in an exported script all come from them.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, TypeVar, final

from verify.domains.parsing import exact
from verify.domains.slots import Slot
from verify.errors import UsageError
from verify.numbers.functions import maximum
from verify.usercode.sources import public

OPEN = 2**100  # the end of a weight that has no end of its own
EXACT_IN_FLOATS = 2**53  # a range that reaches so far is never counted as finite

Weights = list[Any]
# Enumeration goes by *height*. That of a fraction is the larger of its numerator and denominator, and that of an
# integer is its distance from zero or the nearest end. A simplex has its common denominator, a monotone array its
# largest entry, and a graph its edges.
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

    @property
    def is_open(self) -> bool:
        return OPEN in (-self.lo, self.hi)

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


def clipped(weights: Iterable[int], knobs: Iterable[Knob]) -> list[int]:
    return [min(max(weight, knob.lo), knob.hi) for weight, knob in zip(weights, knobs)]


@dataclass(frozen=True)
class Factor:
    """Some consecutive weights that are enumerated together."""

    width: int
    rows: Callable[[], Iterator[Row]]  # by rising height; each value at least once
    count: int | None = None  # about how many rows; None unless they cover all the values
    knob: Knob | None = None  # set if the rows are just this knob's values, so that no table is needed
    ascending: "Factor | None" = None  # set if the rows are all the multisets of this one's rows, of one length


def range_factor(knob: Knob) -> Factor:
    def rows() -> Iterator[Row]:
        for index in range(knob.hi - knob.lo + 1):
            weight = knob.nth(index)
            yield abs(weight - knob.origin), (weight,)

    return Factor(1, rows, knob.hi - knob.lo + 1 if max(-knob.lo, knob.hi) < EXACT_IN_FLOATS else None, knob)


class Rule:
    """One constraint of a domain. A subclass is a frozen dataclass, with `conditions` and `code`."""

    allows_constant: ClassVar[bool] = False  # any array of equal entries meets it

    def conditions(self, value: Any) -> list[Any]:
        """They all hold if the value meets the rule. It may be traced, so do not branch on it.

        Stored certificates depend on the order and the form of these.
        """
        raise NotImplementedError

    def code(self, x: str) -> str:
        """The same test of the variable `x` in plain Python, safe to join by `and`; "" if there is nothing to test."""
        raise NotImplementedError

    def breach(self, domain: "Domain", value: Any, where: Slot) -> str:
        """How an exact value breaks the rule, or ""."""
        return "" if all(self.conditions(value)) else f"{where} is outside {domain}"


R = TypeVar("R", bound=Rule)


class Coverage(NamedTuple):
    """What a baseline compares. A domain covers no less than one of its kind unless one of the rest says so."""

    kind: str
    range: str = ""  # as `Bounds.encode` writes it
    options: tuple[str, ...] = ()
    only: tuple[str, ...] = ()  # restrictions, such as "ascending"


class Domain:
    """A new domain needs `knobs`, `build`, `weights`, `rules`, `encode`, `decode` and `__repr__`."""

    structural = False  # traced once for each value; it has one knob
    shape: tuple[int, ...] = ()  # of a value that is an array
    entries = 1  # the size of a value, for the stated limit
    problem = ""  # raised on use, not at once, because a plain import of a claim file has floats
    integer = False  # a value is an `int`
    real = False  # a value is a real number
    unlabelled = False  # a value is a graph that stands for all those isomorphic to it
    lists_repeats = False  # `factors` meets some values more than once

    def knobs(self) -> list[Knob]:
        """The range of each weight."""
        raise NotImplementedError

    def build(self, weights: Weights) -> Any:
        """A member, for any weights within their knobs."""
        raise NotImplementedError

    def weights(self, value: Any) -> list[int]:
        """The inverse of `build`."""
        raise NotImplementedError

    def rules(self) -> list[Rule]:
        """What makes a decoded or traced value a member."""
        return []

    def encode(self, value: Any) -> Any:
        """The stored form: JSON, with numbers as `to_text` writes them."""
        raise NotImplementedError

    def decode(self, stored: Any) -> Any:
        """Raises ValueError. The caller checks `constraints`."""
        raise NotImplementedError

    # The defaults below suit most domains.

    def factors(self) -> list[Factor]:
        """How to enumerate it."""
        return [range_factor(knob) for knob in self.knobs()]

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        """A number or an array made of fresh variables, or None if this domain cannot be traced."""
        return None

    def read(self, given: Any) -> Any:
        """A value from a user's text or Python value. Raises ValueError. The caller checks `breach`."""
        try:
            return self.decode(self.encode(exact(given)))
        except (TypeError, AttributeError):  # `encode` expects a value of its own kind
            raise ValueError(f"{given!r:.60} does not have the form of a value of {self!r:.60}") from None

    def resized(self, value: Any, position: int) -> Any:
        """A member like `value`, which is one of another size, changed at about `position`."""
        return value

    def coverage(self) -> Coverage:
        """By default, any change in its `repr` counts as a loss."""
        return Coverage(public(repr(self)))

    def is_wide(self) -> bool:
        """Whether its numbers range so far that the result should say how far the instances reached."""
        return False

    def constructor(self, value: Any) -> tuple[str, str] | None:
        """The function and the arguments that make the value in an exported script; None if a literal does."""
        return None

    @property
    def innermost(self) -> "Domain":
        """The domain of the entries, through any depth of arrays."""
        return self

    def from_entries(self, entries: Iterator[Any]) -> Any:
        """A value made of the next few values of `innermost`."""
        return next(entries)

    # The rest follows from the above.

    @final
    def rule(self, kind: type[R]) -> R | None:
        """Its rule of this kind, if it has one."""
        for rule in self.rules():
            if isinstance(rule, kind):
                return rule
        return None

    @final
    def constraints(self, value: Any) -> list[Any]:
        """The conditions that all hold if an exact or a traced value is a member."""
        return [condition for rule in self.rules() for condition in rule.conditions(value)]

    @final
    def breach(self, value: Any, where: Slot) -> str:
        """The first rule that the value breaks, in words, or "" if it is a member."""
        if all(self.constraints(value)):
            return ""
        reasons = (rule.breach(self, value, where) for rule in self.rules())
        return next(filter(None, reasons), f"{where} is outside {self}")

    @final
    def code(self, x: str) -> str:
        """The test of membership in an exported script, or ""."""
        return " and ".join(filter(None, (rule.code(x) for rule in self.rules())))

    @final
    def origin(self) -> Any:
        """Its simplest value."""
        return self.build([knob.origin for knob in self.knobs()])

    @final
    def first(self, count: int) -> list[Any]:
        """The first values of a structural domain."""
        (knob,) = self.knobs()
        return [self.build([weight]) for weight in range(knob.lo, knob.hi + 1)[:count]]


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


def thinned(items: Iterable[Any], length: int, position: int) -> list[Any]:
    """No more than `length` of them. Those from about `position` on are the ones to go."""
    kept = list(items)
    while len(kept) > length:
        del kept[position % len(kept)]
    return kept


def describe(name: str, *arguments: Any, **options: Any) -> str:
    given: Iterable[str] = [*map(str, arguments), *(f"{k}={v}" for k, v in options.items() if v is not None)]
    return f"{name}({', '.join(given)})"
