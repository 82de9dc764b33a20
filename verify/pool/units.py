"""Work units: pure calls that any worker can make, given the claim's files."""

import copy
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec, TypeVar

from verify.results import Problem

P = ParamSpec("P")
T = TypeVar("T")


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


@dataclass(frozen=True)
class WaitFor:
    """Asks for the values of other plans in the run, by name. Waiting takes no worker and none of the timeout."""

    names: tuple[str, ...]


class Lost(Exception):
    """A unit gave no result: it raised, its worker died, or its time ran out. Or a wait could never end."""

    def __init__(self, problem: Problem, timed_out: bool = False) -> None:
        super().__init__(problem, timed_out)
        self.problem, self.timed_out = problem, timed_out


# A plan yields lists of units and is sent their results, in order. The result of a lost unit is its `Lost`.
# It may yield a `WaitFor` instead, and is then sent the value of each plan that it named, or a `Lost`.
Plan = Generator[list[Unit[Any]] | WaitFor, list[Any], T]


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
