"""One run: collect the claims, examine them, judge their proofs, draw their plots."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from verify.errors import UsageError
from verify.language.claims import Claim
from verify.loading.collect import Collection, collect_named
from verify.loading.collect import collect as collect_files
from verify.loading.rebuilding import rebuild, reloadable_file
from verify.meaning.reads import Reads
from verify.plan.budget import SCALES
from verify.plan.claim_record import ClaimRecord, roster_of
from verify.plan.lemmas import Unreported
from verify.pool import worker
from verify.pool.pools import Pool
from verify.pool.scheduler import STALL, drive
from verify.pool.units import Lost, result_of
from verify.results import FORMAT, ClaimResult, Extent, Results, Settings, Values
from verify.results.proof_graph import judge_proofs
from verify.store.cache import Cache
from verify.store.claim_run import ClaimRun
from verify.store.drawing import drawn
from verify.store.observing import observing


def collect(pool: Pool, paths: list[str], papers: bool, settings: Settings, timeout: float | None = None) -> Collection:
    stall, seen = max(timeout, worker.LOADING) if timeout else STALL, Reads()
    collection = pool.call(observing(result_of(collect_files, paths, papers, settings), None, seen), stall)
    collection.inputs = list(seen.inputs)
    return collection


def collect_one(pool: Pool, claim: Claim, settings: Settings) -> Collection:
    """This claim, loaded again with exact numbers, wherever it was defined. `pool` must be local.

    One at the top level of a file is loaded from that file. One in a notebook cell, in an unguarded script
    or in a function is loaded from a text rebuilt from its own and all that it refers to.
    """
    worker.refuse_inside()
    collection = Collection()
    if file := reloadable_file(claim):
        collection = pool.call(result_of(collect_named, file, claim.name, settings))
    if not collection.claims:
        file, rebuilt = rebuild(claim)
        collection = pool.call(result_of(collect_named, file, claim.name, settings, rebuilt))
    if not collection.claims:
        raise UsageError(f"{claim.name} could not be loaded again. Define it at the top level of a claim file.")
    return collection


@dataclass
class Run:
    results: Results
    certificates: dict[str, dict[int, bytes]] = field(default_factory=dict)  # by id, then by case
    narrowed: dict[str, list[str]] = field(default_factory=dict)  # by id, how its domains have lost ground
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False
    reused: list[str] = field(default_factory=list)  # the ids whose results came from the cache
    inputs: list[str] = field(default_factory=list)  # the files and environment variables that the claims read


@dataclass
class SharedLemmas:
    """The claims that were checked for the sake of others, for later runs with the same settings."""

    examined: Unreported = field(default_factory=dict)
    seen: Reads = field(default_factory=Reads)


def examine(
    pool: Pool,
    collection: Collection,
    settings: Settings,
    timeout: float | None = None,
    stored: Mapping[str, Values | None] = {},
    finished: Callable[[ClaimResult], None] = lambda result: None,
    plots: bool = True,
    extents: Mapping[str, list[Extent]] = {},
    cache: bool = False,
    lemmas: SharedLemmas | None = None,
) -> Run:
    """`stored` has the witnesses of an earlier run and `extents` its domains, by id.

    On Ctrl-C it returns what was found.
    """
    roster = roster_of((address for address, _ in collection.claims), settings)
    records = [
        ClaimRecord(address, claim, settings, roster, stored.get(claim.id)) for address, claim in collection.claims
    ]
    cached, memory = Cache.here(cache), pool.executor.memory
    parts = {r.declared.id: ClaimRun(r, extents.get(r.declared.id, []), cached, memory) for r in records}
    if lemmas:
        roster.unreported = lemmas.examined
        for part in parts.values():
            part.seen_aside = lemmas.seen
    run, ids = Run(Results(FORMAT, [], settings, collection.papers)), list(parts)
    stall = STALL * max(SCALES[settings.effort], 1)

    def result(identity: str) -> ClaimResult:
        claim = parts[identity].result()
        if claim.problem and "MemoryError" in claim.problem.message.partition(":")[0]:
            claim.problem.message = f"MemoryError: it ran out of memory. {pool.executor.memory_remedy}"
        return claim

    plans = [part.plan() for part in parts.values()]
    try:
        drive(plans, pool.executor, pool.width, timeout, stall, lambda i: finished(result(ids[i])), ids)
    except KeyboardInterrupt:
        run.interrupted = True
    run.results.claims = [result(identity) for identity in ids]
    # Those of the lemmas that are not reported are kept too, for `replay`.
    certificates = {identity: stored for part in parts.values() for identity, stored in part.unreported.items()}
    certificates |= {identity: part.certificates for identity, part in parts.items()}
    run.certificates = {identity: stored for identity, stored in certificates.items() if stored}
    run.narrowed = {identity: part.measured.narrowed for identity, part in parts.items() if part.measured}
    run.reused = [identity for identity, part in parts.items() if part.hit]
    run.inputs = [name for part in parts.values() for name in part.seen.inputs]
    judge_proofs(run.results.claims)
    try:
        if plots and collection.plots and not run.interrupted:
            _draw(pool, collection, run, cached, stall)
    except KeyboardInterrupt:
        run.interrupted = True
    if cached:
        cached.prune()
    return run


def _draw(pool: Pool, collection: Collection, run: Run, cache: Cache | None, stall: float) -> None:
    claims = {claim.id: claim for claim in run.results.claims}
    plans = [drawn(address, identity, claims, cache) for address, identity in collection.plots]
    for (_, identity), plot in zip(collection.plots, drive(plans, pool.executor, pool.width, stall=stall)):
        if isinstance(plot, Lost):
            run.warnings.append(f"A plot for {identity} was left out: {plot.problem.message}{plot.problem.where}")
        else:
            run.results.plots.append(plot)
