"""The units that run one given instance: to describe it, to confirm it, or to find its case."""

from functools import partial

from verify.instances.space import OutsideDomain, decode, encode, is_in_case
from verify.instances.witness import confirm
from verify.kernel.verdict import FAILURES
from verify.plan.targets import Target, cases_of, claim_of, prepare, task
from verify.results import Example, Values


@task
def describe(target: Target, case: int, part: str, weights: list[int]) -> Example:
    """One part at one instance."""
    prepared = prepare(target, case).projected
    example = prepared.example(partial(prepared.space.build, weights), prepared.run(weights))
    example.evidence.checks = [c for c in example.evidence.checks if c.kind == "statement" and c.name == part]
    return example


@task
def confirm_stored(target: Target, stored: Values) -> Example | str:
    """What happens at a stored instance, or why it is not one."""
    try:
        return Example(stored, confirm(claim_of(target), stored, target.settings.sizes, target.variant))
    except OutsideDomain as error:
        return str(error)


@task
def locate(target: Target, stored: Values) -> tuple[int, Example] | None:
    """The case of a stored witness, if it still is one."""
    example = confirm_stored(target, stored)
    if isinstance(example, Example) and example.evidence.outcome in FAILURES:
        claim = claim_of(target)
        written = encode(claim, decode(claim, stored, target.settings.sizes))
        for index, (case, _) in enumerate(cases_of(target)):
            if is_in_case(claim, written, case):
                return index, example
    return None
