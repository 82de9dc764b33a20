"""Compares a run with an earlier one. What cannot be shown to cover the earlier result is a regression.

Witnesses, instance counts of samples and tightest instances are not compared: they may differ between machines.
"""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from verify.exact.syntax import last_name
from verify.results import HOLDING, ClaimResult, SizeResult
from verify.store.strength import Comparison, compare_meanings

Kind = Literal["regressed", "improved", "changed"]
Size = dict[str, int]
STRENGTH = {"proved": 3, "tested": 2, "refuted": 1, "undefined": 1}  # the others settle nothing
PROOF_STRENGTH = {"holds": 2, "slips": 1, "gap": 0}


class Change(NamedTuple):
    kind: Kind
    what: str
    sizes: tuple[Size, ...] = ()  # where it happened


def compare(
    earlier: list[ClaimResult], now: list[ClaimResult], narrowed: Mapping[str, list[str]]
) -> dict[str, list[Change]]:
    """The changes by id. `earlier` has the selected claims only; `narrowed` is from `narrowing.py`."""
    current, known = {claim.id: claim for claim in now}, {claim.id for claim in earlier}
    changes = {}
    for old in earlier:
        if old.id in current:
            changes[old.id] = list(_changes(old, current[old.id], narrowed.get(old.id, [])))
        else:
            changes[old.id] = [Change("regressed", f"the claim is gone; it was {old.verdict}")]
    for new in (claim for claim in now if claim.id not in known):
        changes[new.id] = [Change("improved" if new.ok else "changed", f"a new claim, {new.verdict}")]
    return {identity: found for identity, found in changes.items() if found}


def _changes(old: ClaimResult, new: ClaimResult, narrowed: list[str]) -> Iterator[Change]:
    meant = compare_meanings(old.meaning, new.meaning) if old.meaning and new.meaning else None
    # If it is shown to say no less, then its names and its text have nothing to add.
    kept = meant is not None and meant.relation != "unknown"
    if meant:
        old = _renamed(old, meant.names)
    if old.verdict != new.verdict:
        before, after = STRENGTH.get(old.verdict, 0), STRENGTH.get(new.verdict, 0)
        kind: Kind = "improved" if after > before else "regressed" if before else "changed"
        yield Change(kind, f"was {old.verdict}, now {new.verdict}")
    if old.every_size and not new.every_size:
        yield Change("regressed", "it is no longer proved for every size")
    elif new.every_size and not old.every_size:
        yield Change("improved", "it is now proved for every size")
    elif closed := [name for name in old.open_sizes if name not in new.open_sizes and new.verdict in HOLDING]:
        yield Change("regressed", f"the size {closed[0]} now has an upper end")
    yield from _flaws(old, new)
    if old.verdict in STRENGTH and new.verdict in STRENGTH:  # the others say nothing of a scope
        yield from _sizes(old, new, kept)
        if not kept:
            yield from (Change("regressed", loss) for loss in narrowed)
        if not meant:
            yield from _domains(old, new, bool(narrowed))
        yield from _parts(old, new, kept)
    if new.verdict in HOLDING and not kept:
        yield from _hypotheses(old, new)
    if old.proof and new.proof and old.proof.state != new.proof.state:
        better = PROOF_STRENGTH[new.proof.state] > PROOF_STRENGTH[old.proof.state]
        what = f"the state of its proof was '{old.proof.state}', now '{new.proof.state}'"
        yield Change("improved" if better else "regressed", what)
    if old.verdict == new.verdict == "proved" and "solver" in set(new.trusts) - set(old.trusts):
        yield Change("changed", "its proof now trusts a solver")
    if dropped := [step for step in old.uses if step not in new.uses]:
        yield Change("changed", f"it no longer uses {', '.join(dropped)}")
    if meant:
        yield from _meaning(old, meant)
    elif was_edited(old, new):
        yield Change("changed", "its code was edited")


def was_edited(old: ClaimResult, new: ClaimResult) -> bool:
    """By the text of its function, which is all that a file with no meanings has."""
    return bool(old.place and new.place) and _body(old) != _body(new)


def _meaning(old: ClaimResult, meant: Comparison) -> Iterator[Change]:
    edits = "; ".join(meant.edits)
    if meant.relation == "stronger":
        yield Change("improved", f"it says no less than it did: {edits}")
    elif meant.relation == "unknown":
        yield Change("regressed" if old.verdict in STRENGTH else "changed", f"its meaning changed: {edits}")


def _renamed(old: ClaimResult, names: dict[str, str]) -> ClaimResult:
    sizes = [replace(size, size={names.get(name, name): n for name, n in size.size.items()}) for size in old.sizes]
    return replace(old, sizes=sizes, open_sizes=[names.get(name, name) for name in old.open_sizes])


def _flaws(old: ClaimResult, new: ClaimResult) -> Iterator[Change]:
    if new.flaw and not old.flaw:
        yield Change("regressed", f"a flaw was added ({new.flaw.kind})")
    elif old.flaw and not new.flaw:
        yield Change("improved" if new.verdict in HOLDING else "changed", "its flaw was removed")
    elif old.flaw and new.flaw and old.flaw.kind != new.flaw.kind:
        graver = new.flaw.kind in ("error", "hypothesis") or old.flaw.kind == "equality"
        yield Change("regressed" if graver else "changed", f"its flaw was '{old.flaw.kind}', now '{new.flaw.kind}'")


def _successors(old: ClaimResult, new: ClaimResult) -> Iterator[tuple[SizeResult, list[SizeResult]]]:
    """Each earlier size with the sizes that stand for it now: several, if a `Sizes` variable was added."""
    by_names: dict[tuple[str, ...], dict[tuple[int | None, ...], list[SizeResult]]] = {}
    for size in old.sizes:
        names = tuple(size.size)
        if names not in by_names:
            by_names[names] = {}
            for other in new.sizes:
                by_names[names].setdefault(tuple(map(other.size.get, names)), []).append(other)
        yield size, by_names[names].get(tuple(size.size.values()), [])


def _sizes(old: ClaimResult, new: ClaimResult, kept: bool) -> Iterator[Change]:
    found: dict[tuple[Kind, str], list[Size]] = {}
    # A search that finds a witness stops there, so what it reached first is an accident.
    holding, covered = old.verdict in HOLDING and new.verdict in HOLDING, set[int]()
    for size, now in _successors(old, new):
        covered.update(map(id, now))
        if size.further:
            continue
        proved, instances = all(s.proved_by for s in now), sum(s.instances for s in now)
        listed = all(s.proved_by == ["enumeration"] and not s.at_least for s in (size, *now))
        # Whether a sample meets rare hypotheses is luck. A proof of the same claim covers those instances anyway.
        same_proof = kept and (proved or new.every_size)
        change: tuple[Kind, str] | None = None
        if new.every_size and not now and all(name in new.open_sizes for name in size.size) and _beyond(size, new):
            continue
        if not now:
            change = "regressed", "no longer declared"
        elif sum(s.cases for s in now) < size.cases and not old.extents:  # else they say which
            change = "regressed", "fewer cases"
        elif holding and size.instances and not (instances or same_proof):
            change = "regressed", "no instance is checked any more"
        elif holding and size.proved_by and not (proved or new.every_size):
            change = "regressed", "no longer proved"
        elif holding and listed and instances < size.instances:
            change = "regressed", "fewer instances meet the hypotheses"
        elif holding and proved and not size.proved_by and new.verdict != "proved":
            change = "improved", "now proved"
        if change and (size.size or change[1] != "no longer proved"):
            found.setdefault(change, []).append(size.size)
    if old.sizes and (added := [size.size for size in new.sizes if id(size) not in covered and not size.further]):
        found["improved", "now declared"] = added
    yield from (Change(kind, what, tuple(sizes)) for (kind, what), sizes in found.items())


def _beyond(size: SizeResult, claim: ClaimResult) -> bool:
    """Whether it lies above a size that was run, and so within a proof for every size."""
    same_names = (other.size for other in claim.sizes if other.size.keys() == size.size.keys())
    return any(all(size.size[name] >= least for name, least in other.items()) for other in same_names)


def _domains(old: ClaimResult, new: ClaimResult, already_narrowed: bool) -> Iterator[Change]:
    """By their text, which is all there is for a domain that could not be measured."""
    measured = {extent.variable for extent in old.extents} | {name for size in old.sizes for name in size.size}
    for name, text in old.domains.items():
        if text != (now := new.domains.get(name, "gone")) and name not in measured:
            yield Change("regressed", f"{name} was in {text}, and is now {'in ' * (name in new.domains)}{now}")
        elif text != now and not already_narrowed and not any(name in size.size for size in old.sizes):
            yield Change("changed", f"{name} was in {text}, and is now in {now}")


def _parts(old: ClaimResult, new: ClaimResult, kept: bool) -> Iterator[Change]:
    if new.verdict == "undefined" or (old.verdict in HOLDING and new.verdict not in HOLDING):
        return
    current = {part.name: part for part in new.parts}
    renamed = current.keys() - {part.name for part in old.parts}
    for part in old.parts:
        now, name = current.get(part.name), f"the part '{part.name}'" if part.name else "the unnamed part"
        if now is None:
            # What a chain adds up to is listed only while a link fails, and a statement may gain a name.
            if not (kept or part.verdict == "undecided" or part.end_to_end) and (part.name or not renamed):
                yield Change("regressed", f"{name} is no longer stated")
        elif old.verdict == new.verdict == "refuted":
            before, after = STRENGTH.get(part.verdict, 0), STRENGTH.get(now.verdict, 0)
            if part.verdict in HOLDING and after < before:
                yield Change("regressed", f"{name} was {part.verdict}, now {now.verdict}")
            elif now.verdict in HOLDING and after > before:
                yield Change("improved", f"{name} was {part.verdict}, now {now.verdict}")
            elif part.only_equality and not now.only_equality:
                yield Change("regressed", f"{name} failed only by equality, and that is no longer so")


def _hypotheses(old: ClaimResult, new: ClaimResult) -> Iterator[Change]:
    """A claim holds more easily with each hypothesis, and one that was edited cannot be shown to be no stronger."""
    if not (old.place and new.place):
        return
    added, before = list(_assumed(new) - _assumed(old)), {hypothesis.name for hypothesis in old.hypotheses}
    if old.verdict in HOLDING and len(new.hypotheses) > len(before):  # a helper may state it
        added += [h.name for h in new.hypotheses if h.name not in before and h.name not in new.place.source]
    for condition in added:
        kind: Kind = "regressed" if old.verdict in HOLDING else "changed"
        yield Change(kind, f"a hypothesis was added or edited: {condition}")


def _statements(claim: ClaimResult) -> list[ast.stmt]:
    """The body of its function, parsed and never run."""
    source = claim.place.source if claim.place else ""
    try:
        function = ast.parse(f"if 1:\n{source}" if source[:1].isspace() else source).body[0]
    except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
        return [ast.Expr(ast.Constant(source))]
    if isinstance(function, ast.If):
        function = function.body[0]
    if not isinstance(function, ast.FunctionDef):
        return [function]
    return function.body[ast.get_docstring(function) is not None :]


def _body(claim: ClaimResult) -> list[str]:
    return [ast.dump(statement) for statement in _statements(claim)]


def _assumed(claim: ClaimResult) -> Counter[str]:
    calls = [node for statement in _statements(claim) for node in ast.walk(statement) if isinstance(node, ast.Call)]
    return Counter(
        ast.unparse(argument)
        for call in calls
        if last_name(call.func) == "assume"
        for argument in (*call.args, *(keyword.value for keyword in call.keywords if keyword.arg != "name"))
        if not (isinstance(argument, ast.JoinedStr) or isinstance(getattr(argument, "value", None), str))
    )
