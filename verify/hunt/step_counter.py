"""Counts the steps of Python, lines and calls, that a plain run takes. Unlike time, that is the same anywhere.

Work that is done in C counts as the steps that would take as long.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from verify.hunt import heavy_calls
from verify.instances.evaluate import attempt
from verify.instances.space import Point, Space
from verify.language.recorder import Recorder
from verify.language.variants import Variant
from verify.numbers.identities import Irrational
from verify.numbers.state import PRECISIONS, Tie, precision

STEP_COST = 0.06  # in units of work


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
        # Once a worker has met an irrational witness it looks into every tie, which must not change a later price.
        in_use, Irrational.in_use = Irrational.in_use, False
        try:
            self._run(build, limit + warm_up, own_lines=False)
            return min(self._run(build, limit, own_lines=True), limit)
        except _TooSlow:
            return limit
        finally:
            Irrational.in_use |= in_use

    def _run(self, build: Callable[[], Point], limit: int, own_lines: bool) -> int:
        """Without `own_lines`, a call of the engine is one step. That is enough to end a run, and far quicker."""
        steps, each, tracer = 0, 1, sys.gettrace()

        def count(frame: Any, event: str, argument: Any) -> Any:
            nonlocal steps
            steps += each
            if steps >= limit:
                raise _TooSlow
            return count

        def enter(frame: Any, event: str, argument: Any) -> Any:
            nonlocal steps
            steps += each
            module = frame.f_globals.get("__name__")
            if module in heavy_calls.MODULES:
                steps += int(heavy_calls.price(frame) / STEP_COST)
            if steps >= limit:
                raise _TooSlow
            return count if each and (own_lines or not str(module).startswith("verify.")) else None

        sys.settrace(enter)
        try:
            for bits in PRECISIONS:
                with precision(bits):
                    run = attempt(Recorder(self.space.claim, self.variant), build)
                if not isinstance(run.ending, Tie):
                    break
                # A higher precision writes out longer integers, and only the work on those is new. But an orbit that
                # has nearly converged ties in every run.
                each = int(bool(self.space.claim.orbits))
        finally:
            sys.settrace(tracer)
        self.got_past_hypotheses |= run.outcome != "skipped"
        return steps
