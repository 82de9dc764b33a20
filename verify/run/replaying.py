"""`verify replay`: confirms stored witnesses and certificates, with no search and no solver."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import msgspec

from verify.errors import UsageError
from verify.kernel.verdict import FAILURES
from verify.language.recorder import UNCHANGED, Variant
from verify.results import ClaimResult, Example, Results, Values, write_atomically
from verify.run.collect import Collection, nearest
from verify.run.examination import chunks
from verify.run.scheduler import drive
from verify.run.session import Pool
from verify.run.units import Lost, Plan, Target, Unit, result_of, results_of

Certificates = dict[str, dict[int, bytes]]  # by id, then by case; each is compressed JSON


class Replayed(NamedTuple):
    id: str
    what: str
    failure: str = ""  # empty if it is confirmed
    skipped: bool = False


def certificates_path(results: Path) -> Path:
    return results.with_suffix(".certificates")


def write_certificates(results: Path, certificates: Certificates) -> None:
    if certificates:
        write_atomically(certificates_path(results), msgspec.msgpack.encode(certificates))
    else:
        certificates_path(results).unlink(missing_ok=True)


def read_certificates(results: Path) -> Certificates | None:
    path = certificates_path(results)
    try:
        return msgspec.msgpack.decode(path.read_bytes(), type=Certificates) if path.is_file() else None
    except msgspec.DecodeError as error:
        raise UsageError(f"{path} is damaged ({error}). Run `verify check --json` again, or delete it.") from None


def replay(pool: Pool, collection: Collection, results: Results, certificates: Certificates | None) -> list[Replayed]:
    addresses = {claim.id: address for address, claim in collection.claims}
    plans = []
    for claim in results.claims:
        if claim.id not in addresses:
            raise UsageError(
                f"{claim.id} is not among these claims. Give their PATH or --papers.{nearest(claim.id, list(addresses))}"
            )
        plans.append(_replay(Target(addresses[claim.id], results.settings), claim, certificates))
    return [line for lines in drive(plans, pool.executor, pool.width) for line in lines]


def _replay(target: Target, claim: ClaimResult, certificates: Certificates | None) -> Plan[list[Replayed]]:
    lines = []
    if claim.witness is None and claim.verdict in ("refuted", "undefined"):
        lines.append(Replayed(claim.id, "witness", f"it is {claim.verdict}, but no witness is stored"))
    if claim.witness is not None:
        lines.append((yield from _witness(target, claim.id, "witness", claim.witness, claim.verdict, UNCHANGED)))
    for part in claim.parts:
        if part.witness:
            variant = Variant(ignored=frozenset(p.name for p in claim.parts if p is not part), ends=True)
            what = f"witness for {part.name or 'the unnamed part'}"
            lines.append((yield from _witness(target, claim.id, what, part.witness.values, "refuted", variant)))
    for hypothesis in claim.hypotheses:
        if (witness := hypothesis.witness) and witness.values:
            what, variant = f"witness without {hypothesis.name}", Variant(dropped=hypothesis.name)
            lines.append(
                (yield from _witness(target, claim.id, what, witness.values, witness.evidence.outcome, variant))
            )
    if any("certificate" in size.proved_by for size in claim.sizes):
        if certificates is None:
            lines.append(Replayed(claim.id, "certificates", "none are stored beside the results", skipped=True))
        else:
            lines.append((yield from _certificates(target, claim, certificates.get(claim.id, {}))))
    return lines


def _witness(
    target: Target, identity: str, what: str, values: Values, expected: str, variant: Variant
) -> Plan[Replayed]:
    (outcome,) = yield [Unit("tasks.replay", (replace(target, variant=variant), values))]
    if isinstance(outcome, Example):
        found = outcome.evidence.outcome
        same = found == expected and found in FAILURES
        return Replayed(
            identity,
            what,
            "" if same else f"it is stored as {expected}, but here the claim's outcome is: {found}",
        )
    return Replayed(identity, what, outcome.problem.message if isinstance(outcome, Lost) else outcome)


def _certificates(target: Target, claim: ClaimResult, stored: dict[int, bytes]) -> Plan[Replayed]:
    what = f"{len(stored):,} certificate{'s' * (len(stored) != 1)}"
    try:
        promoted, sizes = yield from result_of("tasks.plan", target)
        for size in (size for size in claim.sizes if "certificate" in size.proved_by):
            covered = [index in stored for index, own in enumerate(sizes) if own == size.size]
            if len(covered) != size.cases or not (all if size.proved_by == ["certificate"] else any)(covered):
                return Replayed(claim.id, what, f"they do not cover the size {size.size}")
        if claim.verdict == "proved" and {repr(size) for size in sizes} != {repr(size.size) for size in claim.sizes}:
            return Replayed(claim.id, what, "the claim's sizes have changed")
        target = replace(target, promoted=promoted)
        groups = chunks([item for item in stored.items() if 0 <= item[0] < len(sizes)], 16)
        failures = yield from results_of([Unit("rechecking.recheck", (target, group)) for group in groups])
    except Lost as lost:
        return Replayed(claim.id, what, lost.problem.message)
    return Replayed(claim.id, what, next(filter(None, failures), ""))
