"""One run: collect the claims, examine them, judge their proofs, draw their plots."""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from verify.errors import UsageError
from verify.results import FORMAT, ClaimResult, Results, Settings, Values
from verify.run import worker
from verify.run.budget import SCALES
from verify.run.case_file import CaseFile
from verify.run.collect import Collection
from verify.run.proofs import judge_proofs
from verify.run.scheduler import STALL, drive
from verify.run.units import Lost, Plan, Unit, result_of


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Pool:
    """Where units run, and how many at once."""

    executor: Executor
    width: int

    def call(self, plan: Plan[Any]) -> Any:
        """Runs one plan outside any claim. A loss is the caller's error."""
        try:
            return drive([plan], self.executor, self.width)[0]
        except Lost as lost:
            raise UsageError(f"The claims could not be run: {lost.problem.message}") from None


@contextmanager
def local_pool(jobs: int | None = None) -> Iterator[Pool]:
    """Each thread only waits on a worker process. Idle workers are kept for the next run."""
    with ThreadPoolExecutor(jobs or cores()) as executor:
        try:
            yield Pool(executor, jobs or cores())
        except BaseException as error:
            if not isinstance(error, UsageError):
                worker.stop_all()
            raise


def collect(pool: Pool, paths: list[str], papers: bool, settings: Settings) -> Collection:
    return pool.call(result_of("collect.collect", paths, papers, settings))


@dataclass
class Run:
    results: Results
    certificates: dict[str, dict[int, bytes]] = field(default_factory=dict)  # by id, then by case
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False


def examine(
    pool: Pool,
    collection: Collection,
    settings: Settings,
    timeout: float | None = None,
    stored: Mapping[str, Values | None] = {},
    finished: Callable[[ClaimResult], None] = lambda result: None,
    plots: bool = True,
) -> Run:
    """`stored` has witnesses from an earlier run, by id. On Ctrl-C it returns what was found."""
    files = [CaseFile(address, claim, settings, stored.get(claim.id)) for address, claim in collection.claims]
    run = Run(Results(FORMAT, [], settings, collection.papers))
    stall = STALL * max(SCALES[settings.effort], 1)
    try:
        drive(
            [file.plan() for file in files],
            pool.executor,
            pool.width,
            timeout,
            stall,
            lambda i: finished(files[i].result()),
        )
    except KeyboardInterrupt:
        worker.stop_all()
        run.interrupted = True
    run.results.claims = [file.result() for file in files]
    run.certificates = {file.declared.id: file.main.certificates for file in files if file.main.certificates}
    judge_proofs(run.results.claims)
    if plots and collection.plots and not run.interrupted:
        pool.call(_draw(collection, run))
    return run


def _draw(collection: Collection, run: Run) -> Plan[None]:
    claims = {claim.id: claim for claim in run.results.claims}
    drawn = yield [Unit("plotting.draw", (address, claims)) for address, _ in collection.plots]
    for (_, identity), plot in zip(collection.plots, drawn):
        if isinstance(plot, Lost):
            where = "".join(f" at {frame.file}:{frame.line}" for frame in plot.problem.frames[-1:])
            run.warnings.append(f"A plot for {identity} was left out: {plot.problem.message}{where}")
        else:
            run.results.plots.append(plot)
