"""Runs a claim's units under observation, so that it is known what its result rests on besides code and constants."""

import os
from typing import Any

from verify.language.claims import Claim
from verify.meaning import reads
from verify.meaning.claims import reading_of
from verify.meaning.identity import identity_of
from verify.meaning.reads import VARIABLE, Reads
from verify.plan.targets import Target, claim_of
from verify.pool.units import Lost, Plan, T, Unit, WaitFor

_last: Claim | None = None  # whose unit this worker ran


def observing(plan: Plan[T], target: Target | None, seen: Reads, for_others: Reads | None = None) -> Plan[T]:
    """The same plan. What its units read is added to `seen`, or to `for_others` if they run another claim."""
    answers: Any = None
    while True:
        try:
            request = plan.send(answers)
        except StopIteration as stop:
            return stop.value
        if isinstance(request, WaitFor):
            answers = yield request
            continue
        answers = []
        for unit, outcome in zip(request, (yield [_observed(unit, target) for unit in request])):
            result, own = (outcome, Reads(unsteady=True)) if isinstance(outcome, Lost) else outcome
            answers.append(result)
            (for_others if for_others and _is_for_another(unit, target) else seen).add(own)


def _is_for_another(unit: Unit[Any], target: Target | None) -> bool:
    own = next((first for first in unit.arguments[:1] if isinstance(first, Target)), None)
    return own is not None and target is not None and own.address != target.address


def _observed(unit: Unit[Any], target: Target | None) -> Unit[Any]:
    outer = Unit(_observe, target, unit)
    outer.guard, outer.overtime = unit.guard, unit.overtime
    return outer


def _observe(target: Target | None, unit: Unit[T]) -> tuple[T, Reads]:
    global _last
    identity = ""
    if target is not None:
        claim = claim_of(target)
        # What a cached function read for another claim, or while the file loaded, must be seen to be read again.
        if claim is not _last and reads.anything_was_read():
            for cache in (*reading_of(claim).digester.caches, *identity_of(claim).caches):
                cache.cache_clear()
        _last, identity = claim, identity_of(claim).digest
    with reads.watching() as seen:
        result = unit.function(*unit.arguments, **unit.keywords)
    seen.identities.add(identity)
    return result, seen


def portable(inputs: dict[str, str], folder: str) -> dict[str, str]:
    """With each file named from the folder of the claims."""
    named = {name if name[0] == VARIABLE else os.path.relpath(name, folder): state for name, state in inputs.items()}
    return dict(sorted(named.items()))


def states_now(names: list[str], folder: str) -> dict[str, str]:
    """Of inputs that `portable` named."""
    return {name: reads.state_of(name if name[:1] == VARIABLE else os.path.join(folder, name)) for name in names}
