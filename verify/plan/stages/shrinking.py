"""Makes a witness as small as it can: first across the cases, and then within one."""

from functools import partial

from verify.hunt import shrinking
from verify.hunt.search import search
from verify.instances.space import decode
from verify.kernel.verdict import Findings
from verify.plan import budget
from verify.plan.case_record import dominates
from verify.plan.examination import Examination
from verify.plan.stages.search import BELOW_A_WITNESS, search_briefly
from verify.plan.targets import Target, cases_of, claim_of, prepare, seed_for, task
from verify.pool.units import Plan, result_of
from verify.results import Example


def shrink(exam: Examination, work: float) -> Plan[None]:
    judgement = exam.judgement()
    if judgement.verdict == "refuted" and not exam.hard and "search" in exam.engines:
        # The first look at the smaller sizes was brief.
        exam.horizon = exam.sizes.index(exam.sizes[judgement.case])
        smaller = [index for index in exam.open_cases() if index < exam.horizon]
        yield from search_briefly(exam, smaller, work * budget.SMALLER_SIZES, BELOW_A_WITNESS)
        judgement = exam.judgement()
    if judgement.witness:
        smaller = [index for index in exam.open_cases() if index < judgement.case]
        each = budget.smaller_case_work(work, exam.hard)
        case, example = yield from result_of(
            shrink_witness, exam.target, judgement.case, judgement.witness, smaller, work, each
        )
        exam.cases[case].findings.failures[judgement.verdict] = example


@task
def shrink_witness(
    target: Target, case: int, example: Example, smaller: list[int], work: float, each: float
) -> tuple[int, Example]:
    """Down through the `smaller` cases, with the work `each` for each, and then within the least one."""
    kind, parts, misses = example.evidence.outcome, shrinking.failing_parts(example), 0
    for other in reversed(smaller if example.values else []):
        if misses >= budget.MAX_MISSES or not _lies_below(target, other, case):
            continue
        prepared, findings = prepare(target, other).projected, Findings()
        starts = shrinking.carried_over(decode(claim_of(target), example.values, target.settings.sizes), prepared)
        for weights in starts[: int(each / prepared.costs.run) + 1]:
            prepared.judge(partial(prepared.space.build, weights), findings)
        if kind not in findings.failures and parts and misses < budget.MAX_SEARCHED_MISSES:
            seed = seed_for(target, other, "shrink")
            findings = search(prepared, parts[0], seed, each, starts, descent=False).findings
        if kind in findings.failures:
            case, example, misses = other, findings.failures[kind], 0
        else:
            misses += 1
    return case, shrinking.shrink(prepare(target, case), example, seed_for(target, "shrink"), work)


def _lies_below(target: Target, other: int, case: int) -> bool:
    """Whether the other case is no larger in any size, and makes the same choices."""
    (here, size), (there, other_size) = cases_of(target)[case], cases_of(target)[other]
    choices = [name for name in there if name not in size and name not in target.promoted]
    return dominates(size, other_size) and all(here.get(name) is there[name] for name in choices)
