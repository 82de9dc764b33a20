"""Searches for a witness, or failing that for the tightest instance, steering by one part of one case at a time."""

from contextlib import suppress

from verify.domains.base import EmptyDomain
from verify.hunt.landscape import is_excused, slack
from verify.hunt.search import search as guided_search
from verify.hunt.shrinking import carried_over
from verify.instances.space import Space
from verify.kernel.verdict import Findings
from verify.plan import budget
from verify.plan.batches import spread, waves
from verify.plan.case_record import Closest
from verify.plan.examination import Examination
from verify.plan.targets import Target, cases_of, claim_of, prepare, seed_for, task
from verify.pool.units import Plan, Unit, results_in_turn

Pair = tuple[int, str]  # a case and a part
Start = tuple[int, list[int]]  # weights, after the case that they come from

# Each attempt has its own seed. The rounds of the main search count from 0.
GLANCE, BELOW_A_WITNESS = -1, -2
MARGIN_DIGITS = 3  # of margins that agree to so many, the larger case's is preferred


def glance(exam: Examination) -> Plan[None]:
    """A short search, which spares the provers most false claims and gives proved ones their tightest instance."""
    cases = [
        index
        for index, case in enumerate(exam.cases)
        if not (case.unreached or case.empty) and case.count != 1 and (exam.measuring or not case.findings.proved_by)
    ]
    yield from search_briefly(exam, cases, exam.budget.glance, GLANCE)


def search_briefly(exam: Examination, cases: list[int], work: float, attempt: int) -> Plan[None]:
    yield from _round(exam, _pairs(exam, cases, work), work, attempt, descent=False)


def search_fully(exam: Examination, cases: list[int], work: float) -> Plan[None]:
    yield from _round(exam, _pairs(exam, cases, work), work, 0, descent=True)


def search(exam: Examination) -> Plan[None]:
    """One round over the open cases, and then more on the most promising, while they make progress."""
    cases = exam.open_cases()
    work = budget.search_work(exam.budget, [exam.cases[index] for index in cases])
    pairs = _pairs(exam, cases, work)
    yield from _round(exam, pairs, work, 0, descent=True)
    for attempt in range(1, budget.RETRIES + 1):
        if exam.decided or not pairs:
            return
        before = _margins(exam, pairs)
        largest = pairs[-1:] if attempt == 1 else []  # where ties may hide a witness
        chosen = list(dict.fromkeys(_nearest(before) + largest))
        yield from _round(exam, chosen, work, attempt, descent=True)
        after = _margins(exam, chosen)
        if not any(budget.TOUCHING < after[pair] < budget.PROGRESS * before.get(pair, 1) for pair in after):
            return


def _margins(exam: Examination, pairs: list[Pair]) -> dict[Pair, float]:
    return {pair: exam.closest[pair].margin for pair in pairs if pair in exam.closest}


def _nearest(margins: dict[Pair, float]) -> list[Pair]:
    """The one whose bound came nearest without touching, if there is any."""
    near = [pair for pair, margin in margins.items() if budget.TOUCHING < margin < budget.FAR]
    return sorted(near, key=lambda pair: (round(margins[pair], MARGIN_DIGITS), -pair[0]))[:1]


def _pairs(exam: Examination, cases: list[int], work: float) -> list[Pair]:
    """The cases and parts that this much work can search, each size before a second case of any."""
    cases = [index for index in cases if not exam.cases[index].only_simplest]
    least = max((budget.least_search(exam.cases[index]) for index in cases), default=1)
    room = max(int(work / least), 1)
    generous = exam.measuring and all(exam.cases[index].traced for index in cases)
    one_of_each_size = list({tuple(exam.sizes[index].values()): index for index in cases}.values())
    chosen = spread(one_of_each_size, max(room, budget.MEASURED_SIZES) if generous else room)
    if room > budget.SECOND_CASES * len(chosen):
        chosen += spread([index for index in cases if index not in chosen], room // budget.SECOND_CASES)
    pairs = []
    for index in sorted(chosen):
        case = exam.cases[index]
        parts = case.steerable if case.traced else list(case.findings.parts) or [""]
        pairs += [(index, part) for part in spread(parts, budget.MAX_PARTS)]
    return pairs if generous else spread(pairs, max(room, budget.MAX_PARTS))


def _round(exam: Examination, pairs: list[Pair], work: float, attempt: int, descent: bool) -> Plan[None]:
    for wave in waves(pairs, *budget.SEARCH_WAVES):
        units = [
            Unit(search_part, exam.target, *pair, work / len(pairs), attempt, _starts(exam, *pair), descent)
            for pair in wave
        ]
        for pair, (findings, closest) in zip(wave, (yield from results_in_turn(units))):
            exam.cases[pair[0]].findings.add(findings)
            if closest and (pair not in exam.closest or closest.margin < exam.closest[pair].margin):
                exam.closest[pair] = closest
        if exam.decided:
            return


def _starts(exam: Examination, case: int, part: str) -> list[Start]:
    """Good points of this case, and of the nearest others."""
    searched = [index for index, own in exam.closest if own == part]
    nearest = sorted(searched, key=lambda index: (abs(index - case), index))[: budget.START_CASES]
    return [
        (index, weights)
        for index in nearest
        for weights in exam.closest[index, part].weights[: budget.OWN_STARTS if index == case else 1]
    ]


@task
def search_part(
    target: Target, case: int, part: str, work: float, attempt: int, starts: list[Start], descent: bool
) -> tuple[Findings, Closest | None]:
    prepared = prepare(target, case).projected
    weights = [carried for origin, own in starts for carried in _carried(target, origin, own, case)]
    hunt = guided_search(prepared, part, seed_for(target, case, part, attempt), work, weights, descent)
    if hunt.run is None or hunt.findings.failures:
        return hunt.findings, None
    room = slack(hunt.run, part, cases_of(target)[case][1])
    return hunt.findings, Closest(hunt.margin, hunt.closest, room, is_excused(hunt.run, part))


def _carried(target: Target, origin: int, weights: list[int], case: int) -> list[list[int]]:
    if origin == case:
        return [weights]
    with suppress(EmptyDomain):
        values = Space(claim_of(target), cases_of(target)[origin][0]).build(weights)
        return carried_over(values, prepare(target, case), limit=budget.OWN_STARTS)
    return []
