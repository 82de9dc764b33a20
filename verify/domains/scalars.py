"""Domains of single values: `Sizes`, `Choice`, `Integers` and `Reals`."""

import math
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from copy import deepcopy
from fractions import Fraction
from typing import Any

import numpy as np

from verify.domains.base import (
    OPEN,
    Domain,
    EmptyDomain,
    Factor,
    Knob,
    OutOfReach,
    Row,
    Weights,
    describe,
    larger,
    whole,
)
from verify.errors import UsageError
from verify.numbers.floats import float_remedy, is_infinite, is_rounded
from verify.numbers.text import from_text, to_text
from verify.numbers.values import Ball, Q, is_symbolic, number
from verify.usercode.lending import lend
from verify.usercode.reach import is_graph
from verify.usercode.sources import public

MAX_HEIGHT = 100_000


class Integers(Domain):
    """An `int` from `lo` to `hi`, both included. Either may be left out."""

    def __init__(self, lo: Any = None, hi: Any = None) -> None:
        self.lo, self.hi = (self._end(end) for end in (lo, hi))
        self.moving = is_symbolic(self.lo) or is_symbolic(self.hi)
        if not self.moving and self.lo is not None and self.hi is not None and self.lo > self.hi:
            raise EmptyDomain(f"{self} is empty: the lower end must not exceed the upper.")
        # Weights must fit a float, so far from zero they count from the nearer end.
        ends = [] if self.moving else [end for end in (self.lo, self.hi) if end is not None]
        far = [end for end in ends if abs(end) > 2**50 and not self._holds_zero()]
        self.base = min(far, key=abs) if far and len(far) == len(ends) else 0

    def _end(self, end: Any) -> Any:
        if end is None or is_infinite(end):
            return None
        if is_rounded(end):
            self.problem = f"An end of {type(self).__name__} is the float {end}. {float_remedy(end)}"
            return None
        return end if is_symbolic(end) else whole(end, f"An end of {type(self).__name__}")

    def _holds_zero(self) -> bool:
        return all(self.constraints(0))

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

    def constraints(self, value: Any) -> list[Any]:
        return ([] if self.lo is None else [self.lo <= value]) + ([] if self.hi is None else [value <= self.hi])

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        return variable(name, True)

    def encode(self, value: Any) -> Any:
        return to_text(value)

    def decode(self, stored: Any) -> Any:
        value = from_text(stored)
        if not value.is_integer():
            raise ValueError(f"{value} is not an integer")
        return value.numerator

    def __repr__(self) -> str:
        return describe(
            type(self).__name__,
            *(end if type(end) is not int else to_text(end) for end in (self.lo, self.hi)),
        )


class Sizes(Integers):
    """A structural `int` from `lo` to `hi`, both included. The claim is traced once for each."""

    structural = True

    def __init__(self, lo: Any, hi: Any) -> None:
        super().__init__(whole(lo, "An end of Sizes"), whole(hi, "An end of Sizes"))

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        return None

    def encode(self, value: Any) -> Any:
        return value


class Choice(Domain):
    """One of these objects. The claim is traced once for each."""

    structural = True

    def __init__(self, *options: Any) -> None:
        if not options:
            raise EmptyDomain("Choice() is empty: give it at least one value.")
        self.options = [_fixed(option) for option in options]
        seen: Counter[str] = Counter()
        self.labels = []
        for label in map(_label, self.options):
            seen[repr(label)] += 1
            self.labels.append(label if seen[repr(label)] == 1 else f"{label} #{seen[repr(label)]}")
        self.ambiguous = len(seen) < len(options)  # some options are told apart by identity alone

    def knobs(self) -> list[Knob]:
        return [Knob(0, len(self.options) - 1)]

    def build(self, weights: Weights) -> Any:
        return self.options[weights[0]]

    def weights(self, value: Any) -> list[int]:
        for index, option in enumerate(self.options):
            if option is value:
                return [index]
        return [[repr(label) for label in self.labels].index(repr(_label(value)))]

    def encode(self, value: Any) -> Any:
        return self.labels[self.weights(value)[0]]

    def decode(self, stored: Any) -> Any:
        for label, option in zip(self.labels, self.options):
            if repr(label) == repr(stored) or (type(stored) is int and label == str(stored)):
                return option
        raise ValueError(f"{stored!r:.60} is not one of {self}")

    def __repr__(self) -> str:
        more = [f"... {len(self.labels)} in all"] if len(self.labels) > 12 else []
        return describe("Choice", *self.labels[:12], *more)


def _fixed(option: Any) -> Any:
    """A graph is frozen, so that no run can change it for the next."""
    if is_graph(option):
        return sys.modules["networkx"].freeze(option.copy())
    if type(option) is tuple and any(map(is_graph, option)):
        return tuple(map(_fixed, option))
    return Q(option) if isinstance(option, Fraction) else option


def _label(option: Any) -> Any:
    if option is None or isinstance(option, bool | str):
        return option
    if type(option) in (int, Q):
        return to_text(option)
    if isinstance(option, list | tuple):
        inner = ", ".join(str(_label(item)) for item in option)
        return f"[{inner}]" if isinstance(option, list) else f"({inner})"
    if is_graph(option):
        edges = ", ".join(f"{a}-{b}" for a, b in option.edges())
        return f"graph on {len(option)} vertices with " + (f"edges {edges}" if edges else "no edges")
    return getattr(option, "__name__", None) or public(repr(option))


def fresh(value: Any) -> Any:
    """For one run: a copy of a container, and anything else on loan."""
    if type(value) is tuple and any(isinstance(item, list | dict | set | np.ndarray) for item in value):
        return tuple(map(fresh, value))
    if isinstance(value, list | dict | set | np.ndarray):
        return deepcopy(value)
    lend("A value of Choice", value)
    return value


class Reals(Domain):
    """A real number. Each end is open (`gt`, `lt`), closed (`ge`, `le`) or absent.

    Its two weights a and b give a / b beyond a single end, or the point a / (a + b) of the way between two.
    """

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
        if end is None or is_infinite(end):
            return None
        if is_rounded(end):
            self.problem = f"An end of Reals is the float {end}. {float_remedy(end)}"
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
        # In plain integers, for speed. The weights of p/q are these two forms in p and q, in lowest terms.
        low, high = (None if end is None else Q(end - centre) for end in (self.low, self.high))
        if low is not None and high is not None:
            scale = low.denominator * high.denominator
            forms = scale, -int(low * scale), -scale, int(high * scale)
        elif high is not None:
            forms = -high.denominator, high.numerator, 0, high.denominator
        else:
            forms = (1, 0, 0, 1) if low is None else (low.denominator, -low.numerator, 0, low.denominator)
        least_a, least_b = (knob.lo for knob in self.knobs())
        for height in range(1, MAX_HEIGHT):
            if low is not None and high is not None and (high - low) * 16 < 1:  # few numerators come near
                tops = range(math.floor(low * height), math.ceil(high * height) + 1)
                pairs = [(p, height) for p in sorted({abs(top) for top in tops})]
            else:
                pairs = [(p, height) for p in range(height)] + [(height, q) for q in range(1, height + 1)]
            rows: list[tuple[int, ...]] = []
            for p, q in ((s * x, y) for x, y in pairs if math.gcd(x, y) == 1 for s in (1, -1)[: 1 + bool(x)]):
                a, b = forms[0] * p + forms[1] * q, forms[2] * p + forms[3] * q
                if a >= least_a and b >= least_b:
                    rows.append((a // (common := math.gcd(a, b)), b // common))
            rows = list(dict.fromkeys(rows + ends)) if height == 1 else [row for row in rows if row not in ends]
            yield from ((height, row) for row in rows)

    def constraints(self, value: Any) -> list[Any]:
        above = [] if self.lo is None else [value > self.lo if self.lo_open else value >= self.lo]
        return above + ([] if self.hi is None else [value < self.hi if self.hi_open else value <= self.hi])

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        return variable(name, False)

    def encode(self, value: Any) -> Any:
        return to_text(value)

    def decode(self, stored: Any) -> Any:
        return from_text(stored)

    def __repr__(self) -> str:
        return describe("Reals", **{"gt" if self.lo_open else "ge": self.lo, "lt" if self.hi_open else "le": self.hi})
