"""Work units: pure calls that any worker can make, given the claim's files."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeVar

from verify.language.recorder import UNCHANGED, Variant
from verify.loading.loader import Root
from verify.results import Problem, Settings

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


@dataclass(frozen=True)
class Unit:
    task: str  # "module.function" within verify
    arguments: tuple[Any, ...]
    guard: float | None = None  # seconds after which it is given up, with no harm to the verdict


class Lost(Exception):
    """A unit gave no result: it raised, its worker died, or its time ran out."""

    def __init__(self, problem: Problem, timed_out: bool = False) -> None:
        super().__init__(problem, timed_out)
        self.problem, self.timed_out = problem, timed_out


# A plan yields lists of units and is sent their results, in order. The result of a lost unit is its `Lost`.
Plan = Generator[list[Unit], list[Any], T]


def results_of(units: list[Unit]) -> Plan[list[Any]]:
    """Raises the first loss."""
    results = (yield units) if units else []
    for result in results:
        if isinstance(result, Lost):
            raise result
    return results


def result_of(task: str, *arguments: Any) -> Plan[Any]:
    return (yield from results_of([Unit(task, arguments)]))[0]
