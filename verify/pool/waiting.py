"""Keeps the plans that wait for other plans, and says when each may go on, and with what."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import Any

from verify.pool.units import Lost
from verify.results import Problem

Answers = dict[int, list[Any]]  # what to send to each plan that may go on


def circular(names: Iterable[str]) -> Lost:
    return Lost(Problem(f"The proof is circular: {' waits for '.join(names)}. Remove one of these citations."))


class WaitingRoom:
    """Plans are known by their position in the run, and ask for each other by name."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self.positions = {name: position for position, name in enumerate(names)}
        self.values: dict[int, Any] = {}  # of the plans that have finished
        self.requests: dict[int, tuple[str, ...]] = {}  # of those that wait

    def release(self) -> Answers:
        """The plans that have nothing left to wait for."""
        ready = [plan for plan in self.requests if not self._awaited(plan)]
        return {plan: [self._value(name) for name in self.requests.pop(plan)] for plan in ready}

    def break_circles(self) -> Answers:
        """Every plan that waits for itself, however indirectly. One that only waits for those goes on waiting.

        Call it only when nothing else can run. The same plans are then waiting, whatever the timing was.
        """
        answers: Answers = {}
        for plan in sorted(self.requests):
            if circle := self._circle(plan):
                lost = circular(self.names[member] for member in circle)
                answers[plan] = [lost] * len(self.requests[plan])
        for plan in answers:
            del self.requests[plan]
        return answers

    def _awaited(self, plan: int) -> list[int]:
        asked = [self.positions[name] for name in self.requests[plan] if name in self.positions]
        return [other for other in asked if other not in self.values]

    def _value(self, name: str) -> Any:
        if name not in self.positions:
            return Lost(Problem(f"It waits for {name}, which is not in this run. Check the two together."))
        return self.values[self.positions[name]]

    def _circle(self, plan: int) -> list[int]:
        """A shortest path of waits from the plan back to itself, or [] if there is none."""
        paths, seen = deque([[plan]]), {plan}
        while paths:
            path = paths.popleft()
            for other in self._awaited(path[-1]):
                if other == plan:
                    return [*path, plan]
                if other not in seen:
                    seen.add(other)
                    paths.append([*path, other])
        return []
