"""Counts the steps of Python, lines and calls, that a plain run takes. Unlike time, that is the same anywhere."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from verify.instances.evaluate import attempt
from verify.instances.space import Point, Space
from verify.language.recorder import Recorder, Variant
from verify.numbers.state import PRECISIONS, precision


class _TooSlow(BaseException):
    pass


class StepCounter:
    def __init__(self, space: Space, variant: Variant) -> None:
        self.space, self.variant = space, variant
        self.got_past_hypotheses = False  # in some run so far

    def count(self, weights: list[int], limit: int, warm_up: int) -> int:
        """The steps at these weights, or `limit` if there are as many.

        Work that is done only once, such as an import or a table, is no cost of a run, and differs from worker to
        worker. So the second of two runs is counted, and the first may take `warm_up` steps more.
        """
        build = partial(self.space.build, weights)
        try:
            self._run(build, limit + warm_up)
            return min(self._run(build, limit), limit)
        except _TooSlow:
            return limit

    def _run(self, build: Callable[[], Point], limit: int) -> int:
        steps, tracer = 0, sys.gettrace()

        def count(frame: Any, event: str, argument: Any) -> Any:
            nonlocal steps
            steps += 1
            if steps >= limit:
                raise _TooSlow
            return count

        sys.settrace(count)
        try:
            with precision(PRECISIONS[0]):
                run = attempt(Recorder(self.space.claim, self.variant), build)
        finally:
            sys.settrace(tracer)
        self.got_past_hypotheses |= run.outcome != "skipped"
        return steps
