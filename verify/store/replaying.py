"""`verify replay`: confirms stored witnesses and certificates, with no search and no solver."""

import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import msgspec

from verify.errors import UsageError
from verify.hunt.thresholds import with_constant
from verify.kernel.verdict import FAILURES
from verify.language.variants import UNCHANGED, Variant
from verify.loading.collect import Collection, nearest
from verify.plan.examination import WHOLE
from verify.plan.listing import list_cases
from verify.plan.single_instances import confirm_stored
from verify.plan.targets import Target
from verify.pool.pools import Pool
from verify.pool.scheduler import drive
from verify.pool.units import Lost, Plan, Unit, outcomes_of, result_of
from verify.results import FAILING, ClaimResult, Evidence, Example, Results, Values, read_limited
from verify.store.baseline import was_edited
from verify.store.certified import Certificates, Certified
from verify.store.measuring import compare_with_stored

SHORT_DECIMAL = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20})?(e-?[0-9]{1,4})?")


class Replayed(NamedTuple):
    id: str
    what: str
    failure: str = ""  # empty if it is confirmed
    skipped: bool = False


def certificates_path(results: Path) -> Path:
    """Only `.json` is dropped, so that `run.1` and `run.2` do not share one."""
    return results.with_name(results.name.removesuffix(".json") + ".certificates")


def read_certificates(results: Path) -> Certificates | None:
    path = certificates_path(results)
    try:
        return msgspec.msgpack.decode(read_limited(path), type=Certificates) if path.is_file() else None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is damaged ({error}). Run `verify check --json` again, or delete it.") from None


def replay(
    pool: Pool,
    collection: Collection,
    results: Results,
    certificates: Certificates | None,
    timeout: float | None = None,
) -> list[Replayed]:
    addresses = {claim.id: address for address, claim in collection.claims}
    declared = {claim.id: claim for _, claim in collection.claims}
    plans, certified = [], None if certificates is None else Certified(certificates, results.settings)
    for claim in results.claims:
        if claim.id not in addresses:
            hint = nearest(claim.id, list(addresses))
            raise UsageError(f"{claim.id} is not among these claims. Give their PATH or --papers.{hint}")
        target = Target(addresses[claim.id], results.settings)
        plans.append(_replay_if_same(target, claim, declared[claim.id], certified))
    return [line for lines in drive(plans, pool.executor, pool.width, timeout) for line in lines]


def _replay_if_same(
    target: Target, claim: ClaimResult, declared: ClaimResult, certified: Certified | None
) -> Plan[list[Replayed]]:
    """A witness or a certificate may well fit an edited claim too, but it would not confirm the stored one."""
    lines = yield from _replay(target, claim, certified)
    edits = ["its own code was edited"] if not claim.meaning and was_edited(claim, declared) else []
    if claim.meaning:
        (meant,) = yield from outcomes_of([Unit(compare_with_stored, target, claim.meaning)])
        edits = [meant.problem.message] if isinstance(meant, Lost) else meant.edits * (meant.relation != "same")
    if not edits:
        return lines
    failure = f"it is not the claim that was stored: {'; '.join(edits)}"
    return [Replayed(claim.id, "claim", failure), *(line for line in lines if line.failure)]


def _replay(target: Target, claim: ClaimResult, certified: Certified | None) -> Plan[list[Replayed]]:
    lines = []

    def confirm(what: str, values: Values, verdict: str, shown: Evidence | None, variant: Variant) -> Plan[None]:
        (outcome,) = yield from outcomes_of([Unit(confirm_stored, replace(target, variant=variant), values)])
        lines.append(Replayed(claim.id, what, _discrepancy(outcome, verdict, shown)))

    if claim.witness is not None:
        yield from confirm("witness", claim.witness, claim.verdict, claim.evidence, UNCHANGED)
    elif claim.verdict in FAILING:
        lines.append(Replayed(claim.id, "witness", f"it is {claim.verdict}, but no witness is stored"))
    for part in claim.parts:
        if part.witness:
            others = frozenset(p.name for p in claim.parts if p is not part)
            variant = Variant(ignored=others, ends=frozenset([part.name] if part.end_to_end else []))
            own = Evidence("refuted", [check for check in part.witness.evidence.checks if check.name == part.name])
            what = f"witness for {part.name or 'the unnamed part'}"
            yield from confirm(what, part.witness.values, "refuted", own, variant)
    for hypothesis in claim.hypotheses:
        if (witness := hypothesis.witness) and witness.values:
            what, variant = f"witness without {hypothesis.name}", Variant(dropped=hypothesis.name)
            yield from confirm(what, witness.values, witness.evidence.outcome, witness.evidence, variant)
    for best in claim.best:
        for trial in best.witnessed_trials:
            what = f"witness at {best.name} = {trial.value}"
            if not SHORT_DECIMAL.fullmatch(trial.value):
                lines.append(Replayed(claim.id, what, "that is no value of a constant"))
            elif witness := trial.witness:
                variant = with_constant(best.name, Fraction(trial.value))
                yield from confirm(what, witness.values, trial.verdict, witness.evidence, variant)
    if any("certificate" in size.proved_by for size in claim.sizes):
        if certified is None:
            lines.append(Replayed(claim.id, "certificates", "none are stored beside the results", skipped=True))
        else:
            lines.append((yield from _certificates(target, claim, certified)))
    return lines


def _discrepancy(outcome: Example | Lost | str, expected: str, shown: Evidence | None) -> str:
    """Reports print the stored sides beside the witness, so another counterexample in its place will not do."""
    if not isinstance(outcome, Example):
        return outcome.problem.message if isinstance(outcome, Lost) else outcome
    found = outcome.evidence.outcome
    if found != expected or found not in FAILURES:
        return f"it is stored as {expected}, but here the claim's outcome is: {found}"
    if shown and (stale := _failing_sides(shown) - _failing_sides(outcome.evidence)):
        sides = " and ".join(min(stale))
        return f"the claim fails here, but not with the stored sides {sides}: the witness or the claim was edited"
    return ""


def _failing_sides(evidence: Evidence) -> set[tuple[str, str]]:
    failing = [check for check in evidence.checks if check.holds is False]
    return {(c.left.exact or c.left.decimal, c.right.exact or c.right.decimal) for c in failing if c.left and c.right}


def _certificates(target: Target, claim: ClaimResult, certified: Certified) -> Plan[Replayed]:
    stored = certified.certificates.get(claim.id, {})
    what = f"{len(stored):,} certificate{'s' * (len(stored) != 1)}"
    if claim.every_size and WHOLE not in stored:
        return Replayed(claim.id, what, "none of them is for every size")
    try:
        target, sizes = yield from result_of(list_cases, target)
        for size in (size for size in claim.sizes if "certificate" in size.proved_by and WHOLE not in stored):
            covered = [index in stored for index, own in enumerate(sizes) if own == size.size]
            if len(covered) != size.cases or not (all if size.proved_by == ["certificate"] else any)(covered):
                return Replayed(claim.id, what, f"they do not cover the size {size.size}")
        if claim.verdict == "proved" and {repr(size) for size in sizes} != {repr(size.size) for size in claim.sizes}:
            return Replayed(claim.id, what, "the claim's sizes have changed")
        yield from certified.theorems(target, len(sizes), (claim.id,), citing=bool(claim.cites))
    except Lost as lost:
        return Replayed(claim.id, what, lost.problem.message)
    return Replayed(claim.id, what)
