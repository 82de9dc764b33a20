"""The units that try one value of a constant, as a worker performs them. `best_constants.py` directs them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from verify.domains.base import EmptyDomain
from verify.errors import Disagreement
from verify.hunt.landscape import steerable_parts
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.scale import Scale
from verify.hunt.search import search
from verify.hunt.shrinking import carried_over
from verify.hunt.thresholds import Dial, Instance, midpoint, with_constant
from verify.instances.evaluate import evaluate
from verify.instances.space import OutsideDomain, TooLarge, decode, is_in_case
from verify.language.constants import declared_value, is_read
from verify.numbers.recipes import enclosure
from verify.numbers.state import PRECISIONS, Tie, precision
from verify.numbers.text import TooLong, shown
from verify.plan import budget
from verify.plan.batches import spread
from verify.plan.single_instances import confirm_stored
from verify.plan.stages.shrinking import shrink_witness
from verify.plan.targets import Target, cases_of, claim_of, prepare, seed_for, task
from verify.results import FAILING, Example, Number, Values


@dataclass(frozen=True)
class Failure:
    """An instance that fails with the constant at this place of its scale."""

    place: int
    values: Values


@dataclass
class Probe:
    """What one search found."""

    witness: Values | None
    closest: list[Values]  # if there is no witness


def at_place(target: Target, dial: Dial, place: int) -> Target:
    return replace(target, variant=dial.variant(place))


@task
def set_up(target: Target, name: str) -> tuple[Dial, int, Number]:
    """The constant's scale, the place nearest to its declared value, and that value."""
    with precision(PRECISIONS[1]):
        declared = declared_value(claim_of(target), name, dict(target.only_size or ()))
        value, number = midpoint(enclosure(declared)), shown(declared)
    scale = Scale.around(value, whole=value.denominator == 1 and _must_be_whole(target, name, value))
    return Dial(name, scale), scale.place(value), number


def _must_be_whole(target: Target, name: str, value: Fraction) -> bool:
    """As in `range(K)`: between two whole values, the claim's code raises."""
    for case in spread(list(range(len(cases_of(target)))), budget.PROBED_CASES):
        with suppress(EmptyDomain, TooLarge):
            prepared = prepare(replace(target, variant=with_constant(name, value)), case)
            for rank in range(budget.PROOF_INSTANCES):
                weights = [knob.nth(min(rank, knob.hi - knob.lo)) for knob in prepared.knobs]
                between = with_constant(name, value + Fraction(1, 2))
                if evaluate(prepared.claim, partial(prepared.space.build, weights), between).outcome == "error":
                    return True
    return False


@task
def probe(target: Target, leads: list[Values], work: float, attempt: int) -> Probe:
    """Searches a few cases, starting from the leads. The case of the first lead comes first."""
    own = [case for lead in leads[:1] if (case := _case_of(target, lead)) is not None]
    cases = dict.fromkeys(own + spread(list(range(len(cases_of(target)))), budget.PROBED_CASES)[::-1])
    closest = []
    for case in cases:
        with suppress(EmptyDomain, TooLarge):
            prepared = prepare(target, case)
            starts = [weights for lead in leads for weights in _weights_near(target, prepared, lead)]
            parts = spread(_parts(prepared, starts), budget.MAX_PARTS)
            for part in parts:
                seed = seed_for(target, case, part, "constant", attempt)
                hunt = search(prepared, part, seed, work / len(cases) / len(parts), starts)
                if found := [hunt.findings.failures[kind] for kind in FAILING if kind in hunt.findings.failures]:
                    return Probe(found[0].values, [])
                with suppress(Tie, TooLong):
                    closest += [prepared.space.encode(prepared.space.build(weights)) for weights in hunt.closest[:1]]
    return Probe(None, closest)


def _case_of(target: Target, values: Values) -> int | None:
    claim = claim_of(target)
    return next((index for index, (case, _) in enumerate(cases_of(target)) if is_in_case(claim, values, case)), None)


def _weights_near(target: Target, prepared: PreparedCase, lead: Values) -> list[list[int]]:
    with suppress(OutsideDomain):
        return carried_over(decode(prepared.claim, lead, target.settings.sizes), prepared, limit=budget.START_CASES)
    return []


def _parts(prepared: PreparedCase, starts: list[list[int]]) -> list[str]:
    if prepared.traced:
        return steerable_parts(prepared.traced.goal)
    entries = prepared.run(starts[0] if starts else [knob.origin for knob in prepared.knobs]).recorder.entries
    return list(dict.fromkeys(entry.name for entry in entries if entry.kind == "state")) or [""]


def _instance(target: Target, dial: Dial, values: Values) -> Instance:
    return Instance(claim_of(target), values, target.settings.sizes, dial)


@task
def push(target: Target, dial: Dial, failure: Failure, direction: int, others: list[Values]) -> Failure:
    """Moves the constant on for as long as this instance fails, and then each of the others."""
    for values in [failure.values, *others]:
        instance, place = _instance(target, dial, values), dial.scale.clipped(failure.place + direction)
        if instance.fails(place):
            failure = Failure(instance.last_failure(place, direction), values)
    return failure


@task
def break_one(target: Target, dial: Dial, start: int, direction: int, points: list[Values]) -> Failure | None:
    """A place beyond `start` at which one of these instances fails."""
    for values in points:
        if (place := _instance(target, dial, values).first_failure(start, direction)) is not None:
            return Failure(place, values)
    return None


@task
def confirmed(target: Target, values: Values, work: float) -> Example:
    """The witness as the kernel confirms it, and shrunk."""
    example, case = confirm_stored(target, values), _case_of(target, values)
    if not isinstance(example, Example) or example.evidence.outcome not in FAILING:
        raise Disagreement(f"at {str(values):.300} one run failed and the next did not")
    return example if case is None else shrink_witness(target, case, example, [], work, 0)[1]


@task
def has_no_effect(target: Target, dial: Dial, places: list[int]) -> bool:
    """The claim never reads the constant, or says the same at all these places in each case."""
    if not is_read(claim_of(target), dial.name):
        return True
    for case in range(len(cases_of(target))):
        with suppress(EmptyDomain, TooLarge):
            first = prepare(at_place(target, dial, places[0]), case)
            others = (prepare(at_place(target, dial, place), case) for place in places[1:])
            if not first.traced or any(other.digest != first.digest for other in others):
                return False
    return True
