"""Arrays of the values of any domain: `Array`, `Vector` and `Symmetric`."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from verify.domains.array_rules import Ascending, Each, Mirrored, upper_triangle
from verify.domains.base import Coverage, Domain, Factor, Knob, Row, Rule, Weights, describe, thinned, whole
from verify.domains.number import Number
from verify.domains.parsing import exact
from verify.domains.strategies import as_domain
from verify.errors import UsageError
from verify.numbers.functions import in_order
from verify.usercode.copies import fresh


class Array(Domain):
    """A numpy object array of independent values of one domain."""

    def __init__(self, domain: Any, shape: Any) -> None:
        self.element = as_domain(domain)
        sides = shape if isinstance(shape, tuple | list) else (shape,)
        self.outer = tuple(whole(side, f"A length of {type(self).__name__}", least=0) for side in sides)
        self.length = math.prod(self.outer)
        self.shape = self.outer + self.element.shape
        self.entries = self.length * self.element.entries
        self.problem = self.element.problem

    def pack(self, items: list[Any]) -> np.ndarray:
        if len(self.shape) == 1:
            return np.fromiter(items, dtype=object, count=self.length)
        array = np.empty((self.length, *self.element.shape), dtype=object)
        for index, item in enumerate(items):
            array[index] = item
        return array if len(self.outer) == 1 else array.reshape(self.shape)

    def unpack(self, value: np.ndarray) -> list[Any]:
        return list(value.reshape(self.length, *self.element.shape))

    @cached_property
    def _width(self) -> int:
        return len(self.element.knobs())

    def knobs(self) -> list[Knob]:
        return self.element.knobs() * self.length

    def build(self, weights: Weights) -> Any:
        width, build = self._width, self.element.build
        items = [build(weights[i * width : (i + 1) * width]) for i in range(self.length)]
        return self.pack([fresh(item) for item in items] if self.element.structural else items)

    def weights(self, value: Any) -> list[int]:
        return [weight for item in self.unpack(value) for weight in self.element.weights(item)]

    def factors(self) -> list[Factor]:
        return self.element.factors() * self.length

    def rules(self) -> list[Rule]:
        return [Each(self.element, self.outer)]

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        items = [self.element.symbolic(f"{name}{list(index)}", variable) for index in np.ndindex(self.outer)]
        return None if any(item is None for item in items) else self.pack(items)

    def encode(self, value: Any) -> Any:
        stored = np.empty(self.length, dtype=object)
        for index, item in enumerate(self.unpack(value)):
            stored[index] = self.element.encode(item)
        return stored.reshape(self.outer).tolist()

    def decode(self, stored: Any) -> Any:
        if (items := self._items(stored)) is None:
            raise ValueError(f"expected nested lists of shape {self.outer}")
        return self.pack([self.element.decode(item) for item in items])

    def read(self, given: Any) -> Any:
        value = exact(given)
        shape = _shape(value)
        # One row may stand for an array that has no other.
        while shape and len(shape) < len(self.shape) and self.shape[-len(shape) - 1] == 1:
            value, shape = [value], (1, *shape)
        if (items := self._items(value)) is None:
            found = "ragged lists" if shape == self.shape else f"shape {shape}" if shape else "a single value"
            raise ValueError(f"expected nested lists of shape {self.shape}, not {found}")
        return self.pack([self.element.read(item) for item in items])

    def _items(self, nested: Any) -> list[Any] | None:
        """What nested lists hold for `element`; None if their shape is another."""
        items = [nested]
        for side in self.outer:
            if not all(isinstance(item, list | tuple) and len(item) == side for item in items):
                return None
            items = [entry for item in items for entry in item]
        return items

    def coverage(self) -> Coverage:
        inner, lengths = self.element.coverage(), " by ".join(map(str, self.outer))
        only = tuple(str(rule) for rule in self.rules() if not isinstance(rule, Each))
        return inner._replace(kind=f"{lengths} of {inner.kind}", only=only + inner.only)

    def is_wide(self) -> bool:
        return self.element.is_wide()

    @property
    def innermost(self) -> Domain:
        return self.element.innermost

    def from_entries(self, entries: Iterator[Any]) -> Any:
        return self.pack([self.element.from_entries(entries) for _ in range(self.length)])

    def resized(self, value: Any, position: int) -> Any:
        while value.ndim > len(self.shape):
            value = value[position % len(value)]
        for axis, side in enumerate(self.shape):
            kept = thinned(range(value.shape[axis]), side, position)
            while len(kept) < side:
                kept.insert(position % len(kept), kept[position % len(kept)])
            value = value.take(kept, axis)
        return self.pack([self.element.resized(item, position) for item in self.unpack(value)])

    def __repr__(self) -> str:
        return describe("Array", self.element, self.outer)


def _shape(value: Any) -> tuple[int, ...]:
    return (len(value), *_shape(value[0] if value else None)) if isinstance(value, list | tuple) else ()


class Vector(Array):
    """An array with one axis. With `ascending=True` no entry exceeds the next."""

    def __init__(self, domain: Any, n: Any, ascending: bool = False) -> None:
        super().__init__(domain, (n,))
        if ascending and not isinstance(self.element, Number):
            raise UsageError("ascending=True needs a vector of Integers or Reals.")
        self.ascending = ascending and self.length > 1

    def build(self, weights: Weights) -> Any:
        value = super().build(weights)
        if self.ascending:
            value[:] = in_order(list(value))
        return value

    def factors(self) -> list[Factor]:
        if not self.ascending:
            return super().factors()
        (factor,) = self.element.factors()

        def rows() -> Iterator[Row]:
            seen = []
            for height, row in factor.rows():
                seen.append(row)
                for others in combinations_with_replacement(seen, self.length - 1):
                    yield height, sum(others, ()) + row

        total = None if factor.count is None else math.comb(factor.count + self.length - 1, self.length)
        return [Factor(factor.width * self.length, rows, total, ascending=factor)]

    def rules(self) -> list[Rule]:
        return [*super().rules(), Ascending()] if self.ascending else super().rules()

    def __repr__(self) -> str:
        return describe("Vector", self.element, self.length, ascending=self.ascending or None)


class Symmetric(Array):
    """A symmetric n by n matrix. Its weights and its variables are those of the upper triangle."""

    def __init__(self, domain: Any, n: Any) -> None:
        super().__init__(domain, (n, n))
        if not isinstance(self.element, Number):
            raise UsageError("Symmetric needs entries from Integers or Reals.")
        self.n = self.outer[0]
        self.triangle = Vector(self.element, self.n * (self.n + 1) // 2)

    def _mirrored(self, entries: Iterable[Any]) -> np.ndarray:
        matrix = np.empty(self.shape, dtype=object)
        for (i, j), entry in zip(upper_triangle(self.n), entries):
            matrix[i, j] = matrix[j, i] = entry
        return matrix

    def _upper(self, matrix: np.ndarray) -> np.ndarray:
        return matrix[np.triu_indices(self.n)]

    def knobs(self) -> list[Knob]:
        return self.triangle.knobs()

    def build(self, weights: Weights) -> Any:
        return self._mirrored(self.triangle.build(weights))

    def weights(self, value: Any) -> list[int]:
        return self.triangle.weights(self._upper(value))

    def factors(self) -> list[Factor]:
        return self.triangle.factors()

    def rules(self) -> list[Rule]:
        return [Each(self.element, self.outer, tested="upper triangle"), Mirrored()]

    def coverage(self) -> Coverage:
        return Coverage(repr(self))

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        entries = [self.element.symbolic(f"{name}[{i}, {j}]", variable) for i, j in upper_triangle(self.n)]
        return None if any(entry is None for entry in entries) else self._mirrored(entries)

    def __repr__(self) -> str:
        return describe("Symmetric", self.element, self.n)
