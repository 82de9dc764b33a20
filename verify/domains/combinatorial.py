"""Domains of permutations and of subsets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from verify.domains.base import Domain, Knob, Rule, Weights, describe, thinned, whole
from verify.domains.integers import Integers
from verify.domains.parsing import exact
from verify.errors import UsageError
from verify.numbers.text import to_text


def _integers(stored: Any) -> list[int]:
    if not isinstance(stored, list):
        raise ValueError("expected a list of integers")
    return [Integers().decode(item) for item in stored]


def _read_integers(items: Any) -> list[int]:
    if not isinstance(items, list | tuple | range):
        raise ValueError("expected a list of integers")
    return [Integers().read(item) for item in items]


@dataclass(frozen=True)
class IsPermutation(Rule):
    """A list holds each of 0 to n - 1 once."""

    n: int

    def conditions(self, value: Any) -> list[Any]:
        return [sorted(value) == list(range(self.n))]

    def code(self, x: str) -> str:
        return f"sorted({x}) == list(range({self.n}))"


@dataclass(frozen=True)
class IsSubset(Rule):
    """A set holds nothing but these."""

    items: Sequence[int]

    def conditions(self, value: Any) -> list[Any]:
        return [value.issubset(self.items)]

    def code(self, x: str) -> str:
        return f"{x} <= set({self.items})"


class Permutations(Domain):
    """The numbers 0 to n - 1 in some order, as a list.

    Each weight counts the later entries that are smaller, so the identity is the simplest.
    """

    def __init__(self, n: Any) -> None:
        self.n = self.entries = whole(n, "The length of Permutations", least=0)

    def knobs(self) -> list[Knob]:
        return [Knob(0, later) for later in range(self.n - 1, 0, -1)]

    def build(self, weights: Weights) -> Any:
        unused = list(range(self.n))
        return [unused.pop(weight) for weight in weights] + unused

    def weights(self, value: Any) -> list[int]:
        return [sum(later < item for later in value[i:]) for i, item in enumerate(value[:-1])]

    def rules(self) -> list[Rule]:
        return [IsPermutation(self.n)]

    def encode(self, value: Any) -> Any:
        return [to_text(item) for item in value]

    def decode(self, stored: Any) -> Any:
        return _integers(stored)

    def read(self, given: Any) -> Any:
        return _read_integers(exact(given))

    def resized(self, value: Any, position: int) -> Any:
        """Keeps the relative order of the entries that remain."""
        kept = thinned(value, self.n, position)
        return [*map(sorted(kept).index, kept), *range(len(kept), self.n)]

    def __repr__(self) -> str:
        return describe("Permutations", self.n)


class Subsets(Domain):
    """A frozenset of some of these integers; `Subsets(n)` is `Subsets(range(n))`. One weight for each."""

    def __init__(self, items: Any) -> None:
        if not isinstance(items, Iterable):
            items = range(whole(items, "The size of Subsets", least=0))
        if not isinstance(items, range):
            try:
                items = sorted({whole(item, "Each item of Subsets") for item in items})
            except UsageError as error:
                raise UsageError(f"{error} For other objects, take subsets of their indices.") from None
        self.items = items
        self.entries = len(items)

    def knobs(self) -> list[Knob]:
        return [Knob(0, 1)] * self.entries

    def build(self, weights: Weights) -> Any:
        return frozenset(item for item, chosen in zip(self.items, weights) if chosen)

    def weights(self, value: Any) -> list[int]:
        return [int(item in value) for item in self.items]

    def rules(self) -> list[Rule]:
        return [IsSubset(self.items)]

    def encode(self, value: Any) -> Any:
        return [to_text(item) for item in sorted(value)]

    def decode(self, stored: Any) -> Any:
        value = frozenset(_integers(stored))
        # The order in which a set iterates depends on how it was filled, and a witness must run as it was found.
        return self.build(self.weights(value)) if value.issubset(self.items) else value

    def read(self, given: Any) -> Any:
        items = exact(given)
        is_set = isinstance(items, set | frozenset) or items == {}  # Python reads "{}" as a dict
        return self.decode(self.encode(_read_integers(list(items) if is_set else items)))

    def resized(self, value: Any, position: int) -> Any:
        return self.build(self.weights(value))

    def __repr__(self) -> str:
        return describe("Subsets", self.items)
