"""Drives many plans at once over a dispatcher. A plan sees its results in order, so timing changes nothing."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

from verify.errors import UsageError
from verify.pool.dispatch import Dispatcher, Outcome
from verify.pool.units import Lost, Plan, T, Unit, WaitFor
from verify.pool.waiting import WaitingRoom
from verify.pool.worker import Lead
from verify.results import Problem

STALL = 120.0  # seconds; with no timeout given, a single unit that takes this long is taken to hang


class _Job:
    """One plan, with the units that it last yielded."""

    def __init__(self, plan: Plan[Any], index: int, timeout: float | None, too_long: Lost) -> None:
        self.plan, self.index, self.time_left, self.too_long = plan, index, timeout, too_long
        self.queued: deque[tuple[int, Unit[Any]]] = deque()
        self.results: list[Any] = []
        self.running = 0
        self.timeout = timeout
        self.leads: dict[int, tuple[Lead, ...]] = {}  # by the position of the unit

    @property
    def out_of_time(self) -> bool:
        return self.time_left is not None and self.time_left <= 0

    def advance(self, results: list[Any] | None) -> WaitFor | None:
        """Sends the results, and goes on until it has units queued or has to wait. Raises StopIteration."""
        while True:
            request = self.plan.send(results)  # type: ignore[arg-type]
            if isinstance(request, WaitFor):
                return request
            if any(unit.overtime for unit in request):
                self.time_left = self.timeout
            if request and not self.out_of_time:
                self.leads = {}
                self.queued, self.results = deque(enumerate(request)), [None] * len(request)
                return None
            results = [self.too_long] * len(request)

    def record(self, position: int, outcome: Outcome) -> None:
        if isinstance(outcome.result, UsageError):
            raise outcome.result
        if self.time_left is not None:
            self.time_left = 0 if outcome.out_of_time else self.time_left - outcome.seconds / self.running
        self.running -= 1
        self.leads[position] = outcome.leads
        result = self.too_long if outcome.out_of_time else outcome.result
        if self.results[position] is None:
            self.results[position] = result
            if isinstance(result, Lost) and result.timed_out:
                self._give_up_after(position, result)
        if self.queued and self.out_of_time:
            self._give_up_after(self.queued[0][0], self.too_long)

    def outcomes(self) -> list[Any]:
        """Once no unit is queued or running."""
        leads = [lead for position in sorted(self.leads) for lead in self.leads[position]]
        return [
            Lost(result.problem, True, leads) if isinstance(result, Lost) and result.timed_out else result
            for result in self.results
        ]

    def _give_up_after(self, position: int, lost: Lost) -> None:
        """One hang is enough. The later units are lost even if they ran, so that the width changes nothing."""
        self.queued.clear()
        self.results[position:] = [lost] * (len(self.results) - position)


class _Schedule:
    """Each job is unstarted, active (it has units queued or running), in the waiting room, or finished."""

    def __init__(self, jobs: list[_Job], names: Sequence[str], finished: Callable[[int], None]) -> None:
        self.jobs, self.finished = jobs, finished
        self.unstarted = deque(jobs)
        self.active: dict[int, _Job] = {}
        self.room = WaitingRoom(names)

    def next_job(self) -> _Job | None:
        """One with a unit to run, if there is any just now."""
        while True:
            ready = [job for job in self.active.values() if job.queued]
            # A worker that keeps to one claim finds its traces in its cache.
            if idle := [job for job in ready if not job.running]:
                return idle[0]
            if answers := self.room.release():
                self._wake(answers)
            elif self.unstarted:
                self.resume(self.unstarted.popleft(), None)
            elif self.room.requests and not self.active:
                self._wake(self.room.break_circles())
            else:
                return ready[0] if ready else None

    def resume(self, job: _Job, results: list[Any] | None) -> None:
        self.active[job.index] = job
        try:
            request = job.advance(results)
        except StopIteration as stop:
            del self.active[job.index]
            self.room.values[job.index] = stop.value
            self.finished(job.index)
            return
        if request is not None:
            del self.active[job.index]
            self.room.requests[job.index] = request.names

    def _wake(self, answers: dict[int, list[Any]]) -> None:
        for index, values in answers.items():
            self.resume(self.jobs[index], values)


def drive(
    plans: list[Plan[T]],
    executor: Dispatcher,
    width: int,
    timeout: float | None = None,
    stall: float = STALL,
    finished: Callable[[int], None] = lambda index: None,
    names: Sequence[str] = (),
) -> list[T]:
    """The value of each plan. `timeout` is the seconds that each may take. They wait for each other by `names`."""
    limit = f"the timeout of {timeout:g} s" if timeout else f"a stall of {stall:g} s (raise it with --timeout)"
    too_long = Lost(Problem(f"{limit} ended it"), timed_out=True)
    schedule = _Schedule([_Job(plan, index, timeout, too_long) for index, plan in enumerate(plans)], names, finished)
    running: dict[Future[Outcome], tuple[_Job, int]] = {}
    while True:
        while len(running) < width and (job := schedule.next_job()):
            position, unit = job.queued.popleft()
            job.running += 1
            running[executor.submit(unit, stall if job.time_left is None else job.time_left)] = job, position
        if not running:
            return [schedule.room.values[index] for index in range(len(plans))]
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            job, position = running.pop(future)
            job.record(position, future.result())
            if not job.running and not job.queued:
                schedule.resume(job, job.outcomes())
