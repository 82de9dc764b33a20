"""Domains of arrays: `Array`, `Vector`, `Symmetric`, `Simplex`, `Counts` and `Monotone`."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, combinations, combinations_with_replacement, count, pairwise
from typing import Any

import numpy as np

from verify.domains.base import OPEN, Domain, Factor, Knob, Row, Weights, describe, larger, whole
from verify.domains.scalars import Integers, Reals, fresh
from verify.domains.strategies import as_domain
from verify.errors import UsageError
from verify.numbers.functions import in_order
from verify.numbers.values import Q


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

    def constraints(self, value: Any) -> list[Any]:
        return [condition for item in self.unpack(value) for condition in self.element.constraints(item)]

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        items = [self.element.symbolic(f"{name}{list(index)}", variable) for index in np.ndindex(self.outer)]
        return None if any(item is None for item in items) else self.pack(items)

    def encode(self, value: Any) -> Any:
        stored = np.empty(self.length, dtype=object)
        for index, item in enumerate(self.unpack(value)):
            stored[index] = self.element.encode(item)
        return stored.reshape(self.outer).tolist()

    def decode(self, stored: Any) -> Any:
        items = [stored]
        for side in self.outer:
            if not all(isinstance(item, list) and len(item) == side for item in items):
                raise ValueError(f"expected nested lists of shape {self.outer}")
            items = [entry for item in items for entry in item]
        return self.pack([self.element.decode(item) for item in items])

    def resized(self, value: Any, position: int) -> Any:
        while value.ndim > len(self.shape):
            value = value[position % len(value)]
        for axis, side in enumerate(self.shape):
            kept = list(range(value.shape[axis]))
            while len(kept) > side:
                del kept[position % len(kept)]
            while len(kept) < side:
                kept.insert(position % len(kept), kept[position % len(kept)])
            value = value.take(kept, axis)
        return self.pack([self.element.resized(item, position) for item in self.unpack(value)])

    def __repr__(self) -> str:
        return describe("Array", self.element, self.outer)


class Vector(Array):
    """An array with one axis. With `ascending=True` no entry exceeds the next."""

    def __init__(self, domain: Any, n: Any, ascending: bool = False) -> None:
        super().__init__(domain, (n,))
        if ascending and not isinstance(self.element, Integers | Reals):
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
        return [Factor(factor.width * self.length, rows, total)]

    def constraints(self, value: Any) -> list[Any]:
        return super().constraints(value) + ([a <= b for a, b in pairwise(value)] if self.ascending else [])

    def __repr__(self) -> str:
        return describe("Vector", self.element, self.length, ascending=self.ascending or None)


class Symmetric(Array):
    """A symmetric n by n matrix. Its weights and its variables are those of the upper triangle."""

    def __init__(self, domain: Any, n: Any) -> None:
        super().__init__(domain, (n, n))
        if not isinstance(self.element, Integers | Reals):
            raise UsageError("Symmetric needs entries from Integers or Reals.")
        self.n = self.outer[0]
        self.triangle = Vector(self.element, self.n * (self.n + 1) // 2)

    def _places(self) -> Iterator[tuple[int, int]]:
        return combinations_with_replacement(range(self.n), 2)

    def _mirrored(self, entries: Iterable[Any]) -> np.ndarray:
        matrix = np.empty(self.shape, dtype=object)
        for (i, j), entry in zip(self._places(), entries):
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

    def constraints(self, value: Any) -> list[Any]:
        return self.triangle.constraints(self._upper(value)) + [value[i, j] == value[j, i] for i, j in self._places()]

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        entries = [self.element.symbolic(f"{name}[{i}, {j}]", variable) for i, j in self._places()]
        return None if any(entry is None for entry in entries) else self._mirrored(entries)

    def __repr__(self) -> str:
        return describe("Symmetric", self.element, self.n)


def _compositions(total: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Natural numbers with this sum, by the places of the bars between them."""
    for bars in combinations(range(total + parts - 1), parts - 1):
        yield tuple(b - a - 1 for a, b in pairwise((-1, *bars, total + parts - 1)))[::-1]


def _integer_multiple(values: Any) -> tuple[list[int], int]:
    scale = math.lcm(*(Q(value).denominator for value in values))
    return [Q(value * scale).numerator for value in values], scale


class Simplex(Array):
    """A probability vector of length k: positive entries, or with `closed=True` nonnegative ones."""

    def __init__(self, k: Any, closed: bool = False) -> None:
        super().__init__(Reals(ge=0) if closed else Reals(gt=0), (whole(k, "The length of Simplex", least=1),))
        self.closed = closed

    def knobs(self) -> list[Knob]:
        return [Knob(int(not self.closed), OPEN)] * self.length

    def build(self, weights: Weights) -> Any:
        total = sum(weights)
        if self.closed:  # weights that are all zero stand for the first vertex
            weights, total = [weights[0] + larger(1 - total, 0), *weights[1:]], larger(total, 1)
        return self.pack([Q(weight, total) for weight in weights])

    def weights(self, value: Any) -> list[int]:
        return _integer_multiple(value)[0]

    def factors(self) -> list[Factor]:
        least = int(not self.closed)

        def rows() -> Iterator[Row]:
            for height in count(1) if self.length > 1 else [1]:
                for parts in _compositions(height - least, self.length):
                    if math.gcd(*(row := tuple(part + least for part in parts))) == 1:
                        yield height, row

        return [Factor(self.length, rows, None if self.length > 1 else 1)]

    def constraints(self, value: Any) -> list[Any]:
        return [*super().constraints(value), sum(value) == 1]

    def resized(self, value: Any, position: int) -> Any:
        return self.build(self.weights(super().resized(value, position)))

    def __repr__(self) -> str:
        return describe("Simplex", self.length, closed=self.closed or None)


class Counts(Array):
    """k natural numbers with the sum `total`."""

    def __init__(self, k: Any, total: Any) -> None:
        super().__init__(Integers(0), (whole(k, "The length of Counts", least=1),))
        self.total = whole(total, "The total of Counts", least=0)

    def knobs(self) -> list[Knob]:
        return [Knob(0, min(self.total + 8, OPEN))] * self.length

    def build(self, weights: Weights) -> Any:
        """The total is shared out in proportion to the weights, so counts are their own weights."""
        running = list(accumulate(weights))
        scale = larger(running[-1], 1)
        cuts = [0, *(self.total * weight // scale for weight in running[:-1]), self.total]
        return self.pack([larger(b - a, 0) for a, b in pairwise(cuts)])

    def weights(self, value: Any) -> list[int]:
        return list(value)

    def factors(self) -> list[Factor]:
        def rows() -> Iterator[Row]:
            return ((1, row) for row in _compositions(self.total, self.length))

        return [Factor(self.length, rows, math.comb(self.total + self.length - 1, self.length - 1))]

    def constraints(self, value: Any) -> list[Any]:
        return [*super().constraints(value), sum(value) == self.total]

    def resized(self, value: Any, position: int) -> Any:
        return self.build(self.weights(super().resized(value, position)))

    def __repr__(self) -> str:
        return describe("Counts", self.length, self.total)


class Monotone(Array):
    """A positive array that strictly increases along every axis.

    Each entry is a gap above the largest of its predecessors, which reaches the whole cone; sums of
    increments do not. The last weight divides them all.
    """

    def __init__(self, shape: Any) -> None:
        super().__init__(Reals(gt=0), shape)
        whole(min(self.shape, default=0), "Each side of Monotone", least=1)

    @cached_property
    def _below(self) -> list[list[int]]:
        return _predecessors(self.shape)

    def knobs(self) -> list[Knob]:
        return [Knob(1, OPEN)] * self.length + [Knob(1, OPEN, divisor=True)]

    def build(self, weights: Weights) -> Any:
        levels: list[Any] = []
        for gap, below in zip(weights, self._below):
            floor = levels[below[0]] if below else 0
            for index in below[1:]:
                floor = larger(floor, levels[index])
            levels.append(floor + gap)
        return self.pack([Q(level, weights[-1]) for level in levels])

    def weights(self, value: Any) -> list[int]:
        levels, scale = _integer_multiple(value.ravel())
        return [*_gaps(levels, self._below), scale]

    def factors(self) -> list[Factor]:
        return [Factor(self.length + 1, self._rows)]

    def _rows(self) -> Iterator[Row]:
        """The least integer array, then every order type of a small shape, then by the largest entry."""
        order_types = _order_types(self.shape)
        least = (1,) * (self.length + 1)
        yield 1, least
        yield from ((1, row) for row in order_types() if row != least)
        seen = set(order_types())
        for height in count(2):
            for row in self._with_slack(height - 1):
                if (*row, 1) not in seen:
                    yield height, (*row, 1)
            yield height, (*least[:-1], height)

    def _with_slack(self, slack: int) -> Iterator[tuple[int, ...]]:
        """The gaps of the integer arrays whose top entry is `slack` above the least possible."""
        ranks = [sum(index) + 1 for index in np.ndindex(self.shape)]
        extra = [0] * (self.length - 1) + [slack]
        while True:
            yield tuple(_gaps([rank + more for rank, more in zip(ranks, extra)], self._below))
            movable = [i for i in range(self.length - 1) if extra[i] < slack]
            if not movable:
                return
            extra[movable[-1]] += 1
            for i in range(movable[-1] + 1, self.length - 1):
                extra[i] = max(extra[j] for j in self._below[i])

    def constraints(self, value: Any) -> list[Any]:
        flat = value.ravel()
        return [flat[0] > 0, *(flat[j] < flat[i] for i, below in enumerate(self._below) for j in below)]

    def __repr__(self) -> str:
        return describe("Monotone", self.shape)


def _predecessors(shape: tuple[int, ...]) -> list[list[int]]:
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    return [
        [flat - stride for stride, position in zip(strides, index) if position]
        for flat, index in enumerate(np.ndindex(shape))
    ]


def _gaps(levels: list[int], below: list[list[int]]) -> list[int]:
    return [level - max([levels[j] for j in js], default=0) for level, js in zip(levels, below)]


@lru_cache(maxsize=32)
def _order_types(shape: tuple[int, ...]) -> Callable[[], Iterator[tuple[int, ...]]]:
    """The ranks of each linear extension, as weights; made on demand, and only once."""
    cells, below = math.prod(shape), _predecessors(shape)
    if cells > (16 if len(shape) <= 2 else 12) or sum(side > 1 for side in shape) < 2:
        return lambda: iter(())
    import networkx as nx

    orders = nx.all_topological_sorts(nx.DiGraph([(j, i) for i, js in enumerate(below) for j in js]))
    made: list[tuple[int, ...]] = []

    def rows() -> Iterator[tuple[int, ...]]:
        for index in count():
            if index == len(made):
                if (order := next(orders, None)) is None:
                    return
                made.append((*_gaps([order.index(cell) + 1 for cell in range(cells)], below), 1))
            yield made[index]

    return rows
