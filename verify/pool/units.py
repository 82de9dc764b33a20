"""Work units: pure calls that any worker can make, given the claim's files."""

import copy
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec, TypeVar

from verify.language.recorder import UNCHANGED, Variant
from verify.loading.loader import Root
from verify.results import Problem, Settings

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Address:
    """Where a worker finds a claim or a plot."""

    root: Root
    file: str
    index: int  # among the file's declarations


@dataclass(frozen=True)
class Target:
    """A claim as one examination sees it."""

    address: Address
    settings: Settings
    variant: Variant = UNCHANGED
    promoted: tuple[str, ...] = ()  # the `Integers` that are traced once for each value


class Unit(Generic[T]):
    """A call for a worker to make. The function must be at the top level of a module, so that it can be pickled."""

    def __init__(self, function: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> None:
        self.function: Callable[..., T] = function
        self.arguments, self.keywords = arguments, keywords
        self.guard: float | None = None

    def guarded(self, seconds: float) -> "Unit[T]":
        """The same call, given up after this much processor time, with no harm to the verdict."""
        unit = copy.copy(self)
        unit.guard = seconds
        return unit


class Lost(Exception):
    """A unit gave no result: it raised, its worker died, or its time ran out."""

    def __init__(self, problem: Problem, timed_out: bool = False) -> None:
        super().__init__(problem, timed_out)
        self.problem, self.timed_out = problem, timed_out


# A plan yields lists of units and is sent their results, in order. The result of a lost unit is its `Lost`.
Plan = Generator[list[Unit[Any]], list[Any], T]


def outcomes_of(units: Sequence[Unit[T]]) -> Plan[list[T | Lost]]:
    return (yield list(units)) if units else []


def results_of(units: Sequence[Unit[T]]) -> Plan[list[T]]:
    """Raises the first loss."""
    results = []
    for outcome in (yield from outcomes_of(units)):
        if isinstance(outcome, Lost):
            raise outcome
        results.append(outcome)
    return results


def result_of(function: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> Plan[T]:
    """Raises Lost."""
    (result,) = yield from results_of([Unit(function, *arguments, **keywords)])
    return result
