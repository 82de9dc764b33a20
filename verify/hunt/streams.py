"""The rows of one factor of a space, by number: for plain runs, and laid out for the machine."""

import math
from bisect import bisect_right
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from verify.domains.base import Factor, Knob, Row

MAX_ROWS = 25_000  # of an infinite factor; rows are made in Python
MAX_INDEX = 2**62
EXACT = 2**52  # the machine holds weights as floats
NO_MULTISET = (0, 0, 0)


class Layout(NamedTuple):
    """What `batch/counting.py` reads: a line for each weight, from its column START on, and a piece of the table."""

    lines: list[tuple[int, ...]]
    table: np.ndarray


class Stream:
    """Rows are made as they are needed."""

    def __init__(self, factor: Factor) -> None:
        self.factor, self.knob = factor, factor.knob
        self.source = factor.rows()
        self.rows: list[Row] = []
        self._table = np.empty((0, factor.width))  # the first rows, as floats

    def height(self, index: int) -> int | None:
        """None past the last row."""
        if self.knob:
            return abs(self.knob.nth(index) - self.knob.origin) if index <= self.knob.hi - self.knob.lo else None
        if index >= len(self.rows):
            self.rows += islice(self.source, index + 1 - len(self.rows))
        return self.rows[index][0] if index < len(self.rows) else None

    def is_too_far(self, index: int, highest: int) -> bool:
        """Of a factor with no end."""
        return (self.height(index) or 0) > highest if self.knob else index > MAX_ROWS

    def next_stop(self, start: int) -> int:
        if self.knob:
            return min(start + max(1, start // 8), self.knob.hi - self.knob.lo + 1)
        height, last, ahead = self.height(start), start + max(4, start // 2) - 1, 1
        while self.height(min(start + ahead, last)) == height and start + ahead < last:
            ahead *= 2
        return bisect_right(self.rows, height or 0, start, min(last + 1, len(self.rows)), key=itemgetter(0))

    def row(self, index: int) -> tuple[int, ...]:
        return (self.knob.nth(index),) if self.knob else self.rows[index][1]

    def layout(self, span: range, first: int, limits: list[Knob], offset: int) -> Layout | None:
        """None if a weight is outside `limits`. The machine will start at the row `first` of the span."""
        knob, width = self.knob, self.factor.width
        try:
            table = np.array([self.row(index) for index in span[-2:]], dtype=np.float64) if knob else self._floats(span)
        except OverflowError:  # a weight is past the range of floats
            return None
        if (table < [max(k.lo, -EXACT) for k in limits]).any() or (table > [min(k.hi, EXACT) for k in limits]).any():
            return None
        if knob:
            room = [min(side, MAX_INDEX // 4) for side in (knob.origin - knob.lo, knob.hi - knob.origin)]
            return Layout([(span.start, 0, 0, knob.origin, *room, *NO_MULTISET)], np.empty(0))
        return Layout([(0, offset + k, width, 0, 0, 0, *NO_MULTISET) for k in range(width)], table.ravel())

    def _floats(self, span: range) -> np.ndarray:
        if new := self.rows[len(self._table) : span.stop]:
            weights = np.fromiter(chain.from_iterable(map(itemgetter(1), new)), np.float64)
            self._table = np.concatenate([self._table, weights.reshape(len(new), self.factor.width)])
        return self._table[span.start : span.stop]


class Multisets(Stream):
    """The rows of an ascending vector, in the order of their largest members. None of them is stored."""

    def __init__(self, factor: Factor, element: Factor) -> None:
        self.factor, self.element, self.length = factor, Stream(element), factor.width // element.width
        self._last: tuple[int, list[int]] = (0, [0] * self.length)

    def members(self, index: int) -> list[int]:
        """The numbers of its rows of the element, ascending."""
        known, members = self._last
        if index != known:
            members = _successor(members) if index == known + 1 else _unranked(index, self.length)
            self._last = index, members
        return members

    def height(self, index: int) -> int | None:
        return self.element.height(_largest_member(index, self.length))

    def is_too_far(self, index: int, highest: int) -> bool:
        return self.element.is_too_far(_largest_member(index, self.length), highest)

    def next_stop(self, start: int) -> int:
        largest = self.element.next_stop(_largest_member(start, self.length))
        return min(_multisets(largest, self.length), start + max(4, start // 2))

    def row(self, index: int) -> tuple[int, ...]:
        return tuple(chain.from_iterable(map(self.element.row, self.members(index))))

    def layout(self, span: range, first: int, limits: list[Knob], offset: int) -> Layout | None:
        used = range(_largest_member(span[-1], self.length) + 1)
        if not (inner := self.element.layout(used, 0, limits[: self.element.factor.width], offset)):
            return None
        own = (self.length, self.factor.width, offset + len(inner.table))
        cursor = [first, *self.members(span[first]), *self.members(span[0])]
        return Layout([line[: -len(own)] + own for line in inner.lines] * self.length, np.r_[inner.table, cursor])


def stream_of(factor: Factor) -> Stream:
    return Multisets(factor, factor.ascending) if factor.ascending else Stream(factor)


def rows_of(streams: list[Stream], spans: list[range], wanted: range) -> Iterator[list[int]]:
    """Some instances of the product of these spans, in which the last changes fastest."""
    backwards = list(zip(streams, spans))[::-1]
    for number in wanted:
        weights: list[int] = []
        for stream, span in backwards:
            number, digit = divmod(number, len(span))
            weights[:0] = stream.row(span[digit])
        yield weights


def _multisets(kinds: int, length: int) -> int:
    return math.comb(kinds + length - 1, length)


def _largest_member(index: int, length: int) -> int:
    """The most kinds that make no more than `index` multisets."""
    low, high = 0, 1
    while _multisets(high, length) <= index:
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if _multisets(middle, length) <= index else (low, middle)
    return low


def _unranked(index: int, length: int) -> list[int]:
    members = []
    for left in range(length, 0, -1):
        members.append(_largest_member(index, left))
        index -= _multisets(members[-1], left)
    return members[::-1]


def _successor(members: list[int]) -> list[int]:
    place = members.count(members[0]) - 1
    return [0] * place + [members[place] + 1] + members[place + 1 :]
