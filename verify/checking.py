"""One run: collect the claims, examine them, judge their proofs, draw their plots."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from verify.loading.collect import Collection
from verify.loading.collect import collect as collect_files
from verify.plan.budget import SCALES
from verify.plan.claim_record import ClaimRecord, roster_of
from verify.plan.examination import Examination
from verify.plan.plotting import draw
from verify.pool import worker
from verify.pool.pools import Pool
from verify.pool.scheduler import STALL, drive
from verify.pool.units import Lost, Plan, Unit, internal_error, outcomes_of, result_of
from verify.results import FORMAT, ClaimResult, Extent, Results, Settings, Values
from verify.results.proof_graph import judge_proofs
from verify.store.narrowing import measure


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
    roster = roster_of((address for address, _ in collection.claims), settings)
    records = [
        ClaimRecord(address, claim, settings, roster, stored.get(claim.id)) for address, claim in collection.claims
    ]
    run = Run(Results(FORMAT, [], settings, collection.papers))
    measured: dict[str, list[Extent]] = {}
    stall = STALL * max(SCALES[settings.effort], 1)

    def plan(record: ClaimRecord) -> Plan[Examination | Lost]:
        identity = record.declared.id
        try:
            earlier = extents.get(identity, [])
            measured[identity], run.narrowed[identity] = yield from result_of(measure, record.main.target, earlier)
            yield from record.plan()
        except Lost as lost:
            record.cut_off(lost)
        except Exception as error:  # a fault of ours with one claim need not cost the others their verdicts
            record.problem = internal_error(error)
        return record.for_others()

    def result(record: ClaimRecord) -> ClaimResult:
        claim = record.result()
        claim.extents = measured.get(claim.id, [])
        if claim.problem and "MemoryError" in claim.problem.message.partition(":")[0]:
            claim.problem.message = f"MemoryError: it ran out of memory. {pool.executor.memory_remedy}"
        return claim

    plans, ids = [plan(record) for record in records], [record.declared.id for record in records]
    try:
        drive(plans, pool.executor, pool.width, timeout, stall, lambda i: finished(result(records[i])), ids)
    except KeyboardInterrupt:
        run.interrupted = True
    run.results.claims = [result(record) for record in records]
    # Those of the lemmas that are not reported are kept too, for `replay`.
    examined = dict(sorted(roster.unreported.values(), key=lambda pair: pair[0]))
    examined |= {record.declared.id: record.main for record in records}
    run.certificates = {identity: exam.certificates for identity, exam in examined.items() if exam.certificates}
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
