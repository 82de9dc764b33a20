"""What a check says of a claim's constants: the best value that it asks for, and one that would mend it."""

from verify.language.constants import is_number
from verify.plan import budget
from verify.plan.best_constants import at_each_size, over_all_sizes
from verify.plan.examination import Examination
from verify.plan.single_instances import locate
from verify.plan.stages.order import check_agreement
from verify.plan.stages.shrinking import shrink
from verify.plan.targets import Target, claim_of, task
from verify.pool.units import Plan, result_of
from verify.results import HOLDING, BestConstant


@task
def _wanted(target: Target) -> tuple[str, list[str]]:
    """The constant that the claim asks about, and those that are one number for every size."""
    claim = claim_of(target)
    return claim.best, [name for name, default in claim.defaults.items() if is_number(default)]


def best_asked_for(main: Examination, found: list[BestConstant]) -> Plan[None]:
    """This searches harder than the check did, so it may find a witness against the declared value."""
    name, _ = yield from result_of(_wanted, main.target)
    if not name or main.judgement().verdict not in (*HOLDING, "refuted"):
        return
    best = BestConstant(name)
    yield from _by_size(main, best)
    found.append(best)
    for witness in (bracket.fails.witness for bracket in best.brackets if bracket.fails and bracket.fails.witness):
        if main.judgement().verdict in HOLDING and (
            case := (yield from result_of(locate, main.target, witness.values))
        ):
            main.cases[case[0]].findings.failures[case[1].evidence.outcome] = case[1]
            check_agreement(main)
            yield from shrink(main, main.budget.shrink)


def mending_values(main: Examination, constants: list[str], found: list[BestConstant]) -> Plan[None]:
    """Of a refuted claim. Each constant moves alone, with the others as declared."""
    witness, (asked, numbers) = main.judgement().witness, (yield from result_of(_wanted, main.target))
    assert witness is not None
    for name in constants[: budget.MAX_MENDED]:
        best = BestConstant(name, mends=name in numbers)
        if best.mends:
            yield from over_all_sizes(main, best, witness.values)
        elif name != asked:
            yield from _by_size(main, best)
        found += [best] * bool(best.brackets)


def _by_size(main: Examination, best: BestConstant) -> Plan[None]:
    sizes = len({tuple(size.items()) for size in main.sizes})
    yield from at_each_size(main, best, budget.share_of_each_size(sizes), both_sides=False)
