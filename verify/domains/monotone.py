"""`Monotone`: arrays that increase along every axis."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import count
from typing import Any

import numpy as np

from verify.domains.array_rules import Each, Increasing, predecessors
from verify.domains.arrays import Array
from verify.domains.base import OPEN, Coverage, Factor, Knob, Row, Rule, Weights, describe, larger, whole
from verify.domains.reals import Reals
from verify.domains.sums import integer_multiple
from verify.numbers.values import Q

ORDERED_MATRIX, ORDERED_ARRAY = 16, 12  # the most cells for which every order type is listed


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
        return predecessors(self.shape)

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
        levels, scale = integer_multiple(value.ravel())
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

    def rules(self) -> list[Rule]:
        return [Each(self.element, self.outer, tested="first"), Increasing()]

    def coverage(self) -> Coverage:
        return Coverage(repr(self))

    def __repr__(self) -> str:
        return describe("Monotone", self.shape)


def _gaps(levels: list[int], below: list[list[int]]) -> list[int]:
    return [level - max([levels[j] for j in js], default=0) for level, js in zip(levels, below)]


@lru_cache(maxsize=32)
def _order_types(shape: tuple[int, ...]) -> Callable[[], Iterator[tuple[int, ...]]]:
    """The ranks of each linear extension, as weights; made on demand, and only once."""
    cells, below = math.prod(shape), predecessors(shape)
    if cells > (ORDERED_MATRIX if len(shape) <= 2 else ORDERED_ARRAY) or sum(side > 1 for side in shape) < 2:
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
