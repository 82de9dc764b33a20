"""The rules that arrays are made of. Any other rule stands beside its domain."""

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, pairwise
from typing import Any, Literal

import numpy as np

from verify.domains.base import Domain, Rule
from verify.domains.slots import Slot

Index = tuple[int, ...]


def upper_triangle(n: int) -> Iterator[tuple[int, int]]:
    return combinations_with_replacement(range(n), 2)


def predecessors(shape: Index) -> list[list[int]]:
    """For each entry, those just before it along each axis. All are positions in the flattened array."""
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return [
        [flat - stride for stride, position in zip(strides, index) if position]
        for flat, index in enumerate(np.ndindex(shape))
    ]


@dataclass(frozen=True)
class Each(Rule):
    """Every item along the first axes, whose lengths are `outer`, lies in `element`."""

    element: Domain
    outer: Index
    # The items to test. The domain's other rules must carry the result over to the rest.
    tested: Literal["all", "upper triangle", "first"] = "all"

    allows_constant = True

    def conditions(self, value: Any) -> list[Any]:
        if self.tested == "upper triangle":
            items = [value[place] for place in upper_triangle(len(value))]
        else:
            items = list(value.reshape(math.prod(self.outer), *self.element.shape))
        rules = self.element.rules()
        tested = items[:1] if self.tested == "first" else items
        return [condition for item in tested for rule in rules for condition in rule.conditions(item)]

    def breach(self, domain: Domain, value: Any, where: Slot) -> str:
        reasons = (self.element.breach(value[index], where.entry(index)) for index in np.ndindex(self.outer))
        return next(filter(None, reasons), "")

    def code(self, x: str) -> str:
        if not self.element.shape:
            item = "entry"
            loops = f"for entry in {x}" if len(self.outer) == 1 else f"for entry in entries({x})"
        else:
            item = f"{x}_" if x.startswith("row") else "row"
            names = [x, *(f"{item}_axis_{axis}" for axis in range(len(self.outer) - 1)), item]
            loops = " ".join(f"for {inner} in {outer}" for outer, inner in pairwise(names))
        condition = self.element.code(item)
        return condition and f"all({condition} {loops})"


@dataclass(frozen=True)
class SumsTo(Rule):
    """The entries of a vector have this sum."""

    total: int

    def conditions(self, value: Any) -> list[Any]:
        return [sum(value) == self.total]

    def breach(self, domain: Domain, value: Any, where: Slot) -> str:
        return "" if sum(value) == self.total else f"{where} sums to {sum(value)}, but {domain} needs {self.total}"

    def code(self, x: str) -> str:
        return f"sum({x}) == {self.total}"


@dataclass(frozen=True)
class Mirrored(Rule):
    """A square matrix equals its transpose."""

    allows_constant = True

    def conditions(self, value: Any) -> list[Any]:
        return [value[i, j] == value[j, i] for i, j in upper_triangle(len(value))]

    def breach(self, domain: Domain, value: Any, where: Slot) -> str:
        for i, j in upper_triangle(len(value)):
            if value[i, j] != value[j, i]:
                return f"{_both(value, where, (i, j), (j, i))} must be equal in {domain}"
        return ""

    def code(self, x: str) -> str:
        return f"list(map(tuple, {x})) == list(zip(*{x}))"


@dataclass(frozen=True)
class Ascending(Rule):
    """No entry of a vector exceeds the next."""

    allows_constant = True

    def conditions(self, value: Any) -> list[Any]:
        return [a <= b for a, b in pairwise(value)]

    def breach(self, domain: Domain, value: Any, where: Slot) -> str:
        return _disorder(domain, value, where, operator.le)

    def code(self, x: str) -> str:
        return f"list({x}) == sorted({x})"

    def __str__(self) -> str:
        return "ascending"


@dataclass(frozen=True)
class Increasing(Rule):
    """An array strictly increases along every axis."""

    def conditions(self, value: Any) -> list[Any]:
        flat = value.ravel()
        return [flat[j] < flat[i] for i, below in enumerate(predecessors(value.shape)) for j in below]

    def breach(self, domain: Domain, value: Any, where: Slot) -> str:
        return _disorder(domain, value, where, operator.lt)

    def code(self, x: str) -> str:
        return f"increasing({x})"


def _disorder(domain: Domain, value: Any, where: Slot, in_order: Callable[[Any, Any], Any]) -> str:
    for axis in range(value.ndim):
        for index in np.ndindex(value.shape[:axis] + value.shape[axis + 1 :]):
            line = [(*index[:axis], k, *index[axis:]) for k in range(value.shape[axis])]
            for a, b in pairwise(line):
                if not in_order(value[a], value[b]):
                    return f"{_both(value, where, a, b)} are out of order for {domain}"
    return ""


def _both(value: Any, where: Slot, a: Index, b: Index) -> str:
    return f"{where.entry(a)} = {value[a]} and {where.entry(b)} = {value[b]}"
