"""Drives many plans at once over an executor. A plan sees its results in order, so timing changes nothing."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import Any

from verify.errors import UsageError
from verify.results import Problem
from verify.run.units import Lost, Plan, Unit
from verify.run.worker import perform

STALL = 120.0  # seconds; with no timeout given, a single unit that takes this long is taken to hang


class _Job:
    def __init__(self, plan: Plan[Any], index: int, timeout: float | None) -> None:
        self.plan, self.index, self.time_left = plan, index, timeout
        self.waiting: deque[tuple[int, Unit]] = deque()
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


def drive(
    plans: list[Plan[Any]],
    executor: Executor,
    width: int,
    timeout: float | None = None,
    stall: float = STALL,
    finished: Callable[[int], None] = lambda index: None,
) -> list[Any]:
    """The value of each plan. `timeout` is the seconds that each may take."""
    jobs = [_Job(plan, index, timeout) for index, plan in enumerate(plans)]
    unstarted, started = deque(jobs), list[_Job]()
    running: dict[Future[Any], tuple[_Job, int]] = {}

    def settle(job: _Job, results: list[Any] | None) -> None:
        while job.advance(results):
            if job.time_left is None or job.time_left > 0:
                return
            results = [Lost(Problem(f"the timeout of {timeout:g} s ended it"), timed_out=True)] * len(job.results)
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

    while True:
        while len(running) < width and (job := choose()):
            position, unit = job.waiting.popleft()
            limit = stall if job.time_left is None else max(job.time_left, 0.01)
            job.running += 1
            running[executor.submit(perform, unit.task, unit.arguments, min(limit, unit.guard or limit))] = (
                job,
                position,
            )
        if not running:
            return [job.value for job in jobs]
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job, position = running.pop(future)
            result, seconds = future.result()
            if job.time_left is not None:
                job.time_left -= seconds / job.running
            if isinstance(result, UsageError):
                raise result
            if isinstance(result, Lost) and result.timed_out:
                why = (
                    f"the timeout of {timeout:g} s" if timeout else f"a stall of {stall:g} s (raise it with --timeout)"
                )
                result = Lost(Problem(f"{why} ended it"), timed_out=True)
                if job.time_left is None or job.time_left <= 0:
                    while job.waiting:
                        job.results[job.waiting.pop()[0]] = result
            job.results[position] = result
            job.running -= 1
            if not job.running and not job.waiting:
                settle(job, job.results)
