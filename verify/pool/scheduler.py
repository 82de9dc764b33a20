"""Drives many plans at once over a dispatcher. A plan sees its results in order, so timing changes nothing."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from verify.errors import UsageError
from verify.pool.dispatch import Dispatcher, Outcome
from verify.pool.units import Lost, Plan, T, Unit
from verify.results import Problem

STALL = 120.0  # seconds; with no timeout given, a single unit that takes this long is taken to hang


class _Job:
    def __init__(self, plan: Plan[Any], index: int, timeout: float | None) -> None:
        self.plan, self.index, self.time_left = plan, index, timeout
        self.waiting: deque[tuple[int, Unit[Any]]] = deque()
        self.results: list[Any] = []
        self.running = 0
        self.value: Any = None

    def advance(self, results: list[Any] | None) -> bool:
        """Sends the results and takes the next units. False once the plan has finished."""
        try:
            units = self.plan.send(results)  # type: ignore[arg-type]
        except StopIteration as stop:
            self.value = stop.value
            return False
        self.waiting, self.results = deque(enumerate(units)), [None] * len(units)
        return True

    def give_up_after(self, position: int, lost: Lost) -> None:
        """One hang is enough. The later units are lost even if they ran, so that the width changes nothing."""
        self.waiting.clear()
        self.results[position:] = [lost] * (len(self.results) - position)


def drive(
    plans: list[Plan[T]],
    executor: Dispatcher,
    width: int,
    timeout: float | None = None,
    stall: float = STALL,
    finished: Callable[[int], None] = lambda index: None,
) -> list[T]:
    """The value of each plan. `timeout` is the seconds that each may take."""
    jobs = [_Job(plan, index, timeout) for index, plan in enumerate(plans)]
    unstarted, started = deque(jobs), list[_Job]()
    running: dict[Future[Outcome], tuple[_Job, int]] = {}
    limit = f"the timeout of {timeout:g} s" if timeout else f"a stall of {stall:g} s (raise it with --timeout)"
    too_long = Lost(Problem(f"{limit} ended it"), timed_out=True)

    def settle(job: _Job, results: list[Any] | None) -> None:
        while job.advance(results):
            if job.waiting and (job.time_left is None or job.time_left > 0):
                return
            results = [too_long] * len(job.results)
        started.remove(job)
        finished(job.index)

    def choose() -> _Job | None:
        # A worker that keeps to one claim finds its traces in its cache.
        while True:
            ready = [job for job in started if job.waiting]
            idle = [job for job in ready if not job.running]
            if idle or not unstarted:
                return next(iter(idle or ready), None)
            started.append(unstarted.popleft())
            settle(started[-1], None)

    def record(job: _Job, position: int, outcome: Outcome) -> None:
        result = outcome.result
        if isinstance(result, UsageError):
            raise result
        if job.time_left is not None:
            job.time_left = 0 if outcome.out_of_time else job.time_left - outcome.seconds / job.running
        job.running -= 1
        if outcome.out_of_time:
            result = too_long
        if job.results[position] is None:
            job.results[position] = result
            if isinstance(result, Lost) and result.timed_out:
                job.give_up_after(position, result)
        if job.waiting and job.time_left is not None and job.time_left <= 0:
            job.give_up_after(job.waiting[0][0], too_long)
        if not job.running and not job.waiting:
            settle(job, job.results)

    while True:
        while len(running) < width and (job := choose()):
            position, unit = job.waiting.popleft()
            job.running += 1
            running[executor.submit(unit, stall if job.time_left is None else job.time_left)] = job, position
        if not running:
            return [job.value for job in jobs]
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            record(*running.pop(future), future.result())
