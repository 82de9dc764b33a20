"""Work units: pure calls that any worker can make, given the claim's files."""

import copy
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

from verify.pool.worker import Lead
from verify.results import Problem
from verify.usercode.sources import public

P = ParamSpec("P")
T = TypeVar("T")


class Unit(Generic[T]):
    """A call for a worker to make. The function must be at the top level of a module, so that it can be pickled."""

    def __init__(self, function: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> None:
        self.function: Callable[..., T] = function
        self.arguments, self.keywords = arguments, keywords
        self.guard: float | None = None
        self.overtime = False

    def guarded(self, seconds: float) -> "Unit[T]":
        """The same call, given up after this much processor time, with no harm to the verdict."""
        unit = copy.copy(self)
        unit.guard = seconds
        return unit

    def in_overtime(self) -> "Unit[T]":
        """The same call, which starts its plan's timeout afresh."""
        unit = copy.copy(self)
        unit.overtime = True
        return unit


@dataclass(frozen=True)
class WaitFor:
    """Asks for the values of other plans in the run, by name. Waiting takes no worker and none of the timeout."""

    names: tuple[str, ...]


class Lost(Exception):
    """A unit gave no result: it raised, its worker died, or its time ran out. Or a wait could never end."""

    def __init__(self, problem: Problem, timed_out: bool = False, leads: Sequence[Lead] = ()) -> None:
        """After a timeout, `leads` are those of all the units that were yielded together, finished or not."""
        super().__init__(problem, timed_out, leads)
        self.problem, self.timed_out, self.leads = problem, timed_out, leads


def internal_error(error: BaseException) -> Problem:
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    where = ", ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    cause = public(f"{type(error).__name__}: {error}")
    return Problem(f"INTERNAL ERROR: {cause:.1000} (at {where}). This is a bug in verify: please report it.")


# A plan yields lists of units and is sent their results, in order. The result of a lost unit is its `Lost`.
# It may yield a `WaitFor` instead, and is then sent the value of each plan that it named, or a `Lost`.
Plan = Generator[list[Unit[Any]] | WaitFor, list[Any], T]


def outcomes_of(units: Sequence[Unit[T]]) -> Plan[list[T | Lost]]:
    return (yield list(units)) if units else []


def results_of(units: Sequence[Unit[T]]) -> Plan[list[T]]:
    """Raises the first loss."""
    return list((yield from results_in_turn(units)))


def results_in_turn(units: Sequence[Unit[T]]) -> Plan[Iterator[T]]:
    """A loss is raised only when its turn comes, so that the results before it can be kept. Take them all."""
    return map(_unless_lost, (yield from outcomes_of(units)))


def _unless_lost(outcome: T | Lost) -> T:
    if isinstance(outcome, Lost):
        raise outcome
    return outcome


def result_of(function: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> Plan[T]:
    """Raises Lost."""
    (result,) = yield from results_of([Unit(function, *arguments, **keywords)])
    return result
