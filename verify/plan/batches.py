"""Ways to cut a list of jobs into batches."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def waves(items: Sequence[T], first: int, largest: int) -> Iterator[Sequence[T]]:
    start, length = 0, first
    while start < len(items):
        yield items[start : start + length]
        start, length = start + length, min(2 * length, largest)


def chunks(items: Sequence[T], length: int) -> list[list[T]]:
    return [list(items[start : start + length]) for start in range(0, len(items), length)]


def spread(items: list[T], count: int) -> list[T]:
    """At most `count` of them, evenly, the last included."""
    if len(items) <= count:
        return items
    return [items[len(items) - 1 - i * (len(items) - 1) // max(count - 1, 1)] for i in reversed(range(max(count, 1)))]
