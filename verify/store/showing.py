"""Puts a claim's examples into its notation. That comes after its verdict, so that nothing here can change one."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from verify.hunt.thresholds import with_constant
from verify.instances.space import decode
from verify.instances.witness import noted
from verify.language.variants import UNCHANGED, Variant
from verify.notation.symbols import literal
from verify.notation.witnesses import in_notation, plain_text
from verify.plan.targets import Target, claim_of, task
from verify.pool.units import Lost, Plan, result_of
from verify.results import ClaimResult, Example, Shown


def show_examples(target: Target, result: ClaimResult) -> Plan[bool]:
    """Sets `shown` in the evidence of each. False if their worker was lost, and they are shown as they are stored."""
    examples = [(example, variant) for example, variant in _examples(result) if example.values]
    if not examples:
        return True
    try:
        shown = yield from result_of(_shown, target, examples)
    except Lost as lost:
        for example, _ in examples:
            plain = [*example.values.items(), *example.evidence.notes.items()]
            example.evidence.shown = [Shown(name, plain_text(value)) for name, value in plain]
            example.evidence.shown.append(Shown("notation", f"[the notation failed: {literal(lost.problem.message)}]"))
        return False
    for (example, _), own in zip(examples, shown):
        example.evidence.shown = own
    return True


def _examples(result: ClaimResult) -> Iterator[tuple[Example, Variant]]:
    """Each with the change to the claim under which it was found."""
    if result.witness and result.evidence:
        yield Example(result.witness, result.evidence), UNCHANGED
    for part in result.parts:
        others = frozenset(other.name for other in result.parts if other is not part)
        yield from [(part.witness, Variant(ignored=others))] if part.witness else []
        yield from [(part.tightest, UNCHANGED)] if part.tightest else []
    for hypothesis in result.hypotheses:
        yield from [(hypothesis.witness, Variant(dropped=hypothesis.name))] if hypothesis.witness else []
    for best in result.best:
        for trial in best.witnessed_trials:
            yield from [(trial.witness, with_constant(best.name, Fraction(trial.value)))] if trial.witness else []


@task
def _shown(target: Target, examples: list[tuple[Example, Variant]]) -> list[list[Shown]]:
    claim, found = claim_of(target), []
    for example, variant in examples:
        point = partial(decode, claim, example.values, target.settings.sizes)
        notes = noted(claim, point, replace(variant, hintless=True)) if example.evidence.notes else {}
        found.append(in_notation(claim, example.values, point, notes))
    return found
