"""One run: collect the claims, examine them, judge their proofs, draw their plots."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from verify.errors import UsageError
from verify.loading.collect import Collection
from verify.loading.collect import collect as collect_files
from verify.plan.budget import SCALES
from verify.plan.case_file import CaseFile
from verify.plan.plotting import draw
from verify.plan.proof_graph import judge_proofs
from verify.pool import worker
from verify.pool.dispatch import Dispatcher
from verify.pool.scheduler import STALL, drive
from verify.pool.serving import internal_error
from verify.pool.units import Lost, Plan, T, Unit, outcomes_of, result_of
from verify.pool.worker import Reply, Request
from verify.results import FORMAT, ClaimResult, Extent, Results, Settings, Values
from verify.store.extents import measure


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass
class Pool:
    """Where units run, and how many at once."""

    executor: Dispatcher
    width: int

    def call(self, plan: Plan[T], stall: float = STALL) -> T:
        """Runs one plan outside any claim. A loss is the caller's error."""
        try:
            return drive([plan], self.executor, self.width, stall=stall)[0]
        except Lost as lost:
            raise UsageError(f"The claims could not be run: {lost.problem.message}") from None


@contextmanager
def _pool(
    perform: Callable[[Request], Reply], abandon: Callable[[str], None], width: int, memory: float | None
) -> Iterator[Pool]:
    dispatcher = Dispatcher(perform, width, memory)
    with dispatcher.threads:
        try:
            yield Pool(dispatcher, width)
        finally:
            abandon(dispatcher.run)


@contextmanager
def local_pool(jobs: int | None = None, memory: float | None = None) -> Iterator[Pool]:
    """Worker processes on this machine. Idle ones are kept for the next run. `memory` is in gigabytes."""
    with _pool(worker.perform, worker.abandon, jobs or cores(), memory) as pool:
        yield pool


@contextmanager
def open_pool(scheduler: str | None, jobs: int | None = None, memory: float | None = None) -> Iterator[Pool]:
    """The Dask cluster at this address, or else this machine. Only a local pool can collect."""
    if scheduler is None:
        with local_pool(jobs, memory) as pool:
            yield pool
        return
    from verify.pool.cluster import connected

    # Twice the threads, so that none idles while a result is on its way.
    with (
        connected(scheduler) as cluster,
        _pool(cluster.perform, cluster.abandon, jobs or 2 * cluster.threads(), memory) as pool,
    ):
        yield pool


def collect(pool: Pool, paths: list[str], papers: bool, settings: Settings, timeout: float | None = None) -> Collection:
    stall = max(timeout, worker.LOADING) if timeout else STALL
    return pool.call(result_of(collect_files, paths, papers, settings), stall)


@dataclass
class Run:
    results: Results
    certificates: dict[str, dict[int, bytes]] = field(default_factory=dict)  # by id, then by case
    narrowed: dict[str, list[str]] = field(default_factory=dict)  # by id, how its domains have lost ground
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
    extents: Mapping[str, list[Extent]] = {},
) -> Run:
    """`stored` has the witnesses of an earlier run and `extents` its domains, by id.

    On Ctrl-C it returns what was found.
    """
    files = [CaseFile(address, claim, settings, stored.get(claim.id)) for address, claim in collection.claims]
    run = Run(Results(FORMAT, [], settings, collection.papers))
    measured: dict[str, list[Extent]] = {}
    stall = STALL * max(SCALES[settings.effort], 1)

    def plan(file: CaseFile) -> Plan[None]:
        identity = file.declared.id
        (outcome,) = yield from outcomes_of([Unit(measure, file.main.target, extents.get(identity, []))])
        if not isinstance(outcome, Lost):
            measured[identity], run.narrowed[identity] = outcome
            try:
                yield from file.plan()
            except Exception as error:  # a fault of ours with one claim need not cost the others their verdicts
                file.problem = internal_error(error)
        elif outcome.timed_out:
            file.main.cut_short = outcome.problem.message
        else:
            file.problem = outcome.problem

    def result(file: CaseFile) -> ClaimResult:
        claim = file.result()
        claim.extents = measured.get(claim.id, [])
        if claim.problem and "MemoryError" in claim.problem.message.partition(":")[0]:
            claim.problem.message = f"MemoryError: it ran out of memory. {pool.executor.memory_remedy}"
        return claim

    try:
        drive(list(map(plan, files)), pool.executor, pool.width, timeout, stall, lambda i: finished(result(files[i])))
    except KeyboardInterrupt:
        run.interrupted = True
    run.results.claims = [result(file) for file in files]
    run.certificates = {file.declared.id: file.main.certificates for file in files if file.main.certificates}
    judge_proofs(run.results.claims)
    try:
        if plots and collection.plots and not run.interrupted:
            pool.call(_draw(collection, run), stall)
    except KeyboardInterrupt:
        run.interrupted = True
    return run


def _draw(collection: Collection, run: Run) -> Plan[None]:
    claims = {claim.id: claim for claim in run.results.claims}
    drawn = yield from outcomes_of([Unit(draw, address, claims) for address, _ in collection.plots])
    for (_, identity), plot in zip(collection.plots, drawn):
        if isinstance(plot, Lost):
            where = "".join(f" at {frame.file}:{frame.line}" for frame in plot.problem.frames[-1:])
            run.warnings.append(f"A plot for {identity} was left out: {plot.problem.message}{where}")
        else:
            run.results.plots.append(plot)
