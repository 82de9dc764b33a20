"""Takes the open sizes past their first range, for as long as the budget lasts.

Each grows alone, and then all together. Where the sides of a bound draw nearer from one size to the next, a second
and larger budget pays for a full search at each.
"""

import math
from dataclasses import dataclass, replace

from verify.domains.base import EmptyDomain
from verify.hunt.costs import unguarded_run
from verify.instances.space import Space, TooLarge
from verify.kernel.verdict import NOT_YET_MET, Findings
from verify.plan import budget
from verify.plan.batches import spread
from verify.plan.case_record import CaseRecord
from verify.plan.examination import Examination
from verify.plan.single_instances import locate
from verify.plan.stages.search import search_fully
from verify.plan.stages.survey import survey_cases
from verify.plan.targets import Target, cases_of, claim_of, task
from verify.pool.units import Plan, result_of
from verify.results import Values

Size = dict[str, int]  # a value for each open size


@dataclass
class _Front:
    names: tuple[str, ...]  # that grow here
    size: Size
    margin: float  # the least at that size
    rising: bool = True  # the ratio of the sides; the first step finds out


class _Growth:
    def __init__(self, exam: Examination) -> None:
        self.exam, self.plain, self.following = exam, exam.budget.grow, exam.budget.follow
        self.spent = 0.0

    def margin(self, size: Size) -> float:
        """Of the bounds that do not simply touch."""
        exam = self.exam
        found = [c.margin for (i, _), c in exam.closest.items() if size.items() <= exam.sizes[i].items()]
        return min((margin for margin in found if margin > budget.TOUCHING), default=math.inf)

    def visit(self, size: Size, most: float, search: float) -> Plan[float | None]:
        """Adds the cases of a size and examines some. Returns the work, or None if it would be more than `most`."""
        exam = self.exam
        target = replace(exam.target, further=(*exam.target.further, tuple(size.items())))
        sizes, price = yield from result_of(price_size, target, len(exam.sizes), most)
        if price is None:
            return None
        chosen = spread(_add_cases(exam, target, sizes), budget.GROWN_CASES)
        work = exam.budget.survey * budget.GROWN_SURVEY
        for index, record in zip(chosen, (yield from result_of(survey_cases, target, chosen, work, None, []))):
            exam.cases[index] = record
        price += work * sum(bool(exam.cases[index].weights) for index in chosen)
        searched = [index for index in exam.open_cases() if index in chosen and exam.cases[index].weights]
        if searched and not exam.decided:
            yield from search_fully(exam, searched, search)
            price += search
        return price

    def advance(self, front: _Front) -> Plan[bool]:
        """One step, if the budget has room for it."""
        exam = self.exam
        # While a size costs next to nothing none is left out, since a claim may fail at just one.
        careful = self.spent < budget.EVERY_SIZE * exam.budget.grow
        larger = {name: max(n + 1, 0 if careful else int(n * budget.GROWTH)) for name, n in front.size.items()}
        size = front.size | {name: larger[name] for name in front.names}
        follows = front.rising and self.following > 0 and math.isfinite(front.margin)
        left = self.following if follows else self.plain
        search = exam.budget.search if follows else exam.budget.glance
        if left <= 0 or (work := (yield from self.visit(size, left, search))) is None:
            return False
        self.spent += work
        self.following, self.plain = (left - work, self.plain) if follows else (self.following, left - work)
        if exam.decided:
            yield from self.narrow(front, size)
        margin = self.margin(size)
        stretch = max(math.log(max(size[name], 2) / max(front.size[name], 1)) for name in front.names)
        front.rising = (front.margin - margin) * budget.FORESIGHT > margin * stretch
        front.size, front.margin = size, margin
        return True

    def narrow(self, front: _Front, failing: Size) -> Plan[None]:
        """Bisects between the last size that held and the one that fails. Only the least witness is kept."""
        exam, holding = self.exam, front.size
        for _ in range(budget.BISECTIONS):
            middle = {name: (holding[name] + failing[name]) // 2 for name in failing}
            if middle == holding:
                return
            earlier = [(case.findings, case.findings.failures) for case in exam.cases if case.findings.broken]
            for findings, _ in earlier:
                findings.failures = {}
            try:
                yield from self.visit(middle, exam.budget.follow, exam.budget.search)
            finally:
                holding, failing = (holding, middle) if exam.decided else (middle, failing)
                for findings, failures in [] if exam.decided else earlier:
                    findings.failures = failures


def grow(exam: Examination) -> Plan[None]:
    """Of a claim that is tested on its first sizes, or has no instance there. Sizes from --size stay as they are."""
    names = tuple(name for name in exam.target.open_sizes if name not in exam.target.settings.sizes)
    judgement = exam.judgement()
    if (
        not names
        or "search" not in exam.engines
        or not (judgement.verdict == "tested" or judgement.reason == NOT_YET_MET)
    ):
        return
    growth, fronts = _Growth(exam), []
    reached = [size for size, case in zip(exam.sizes, exam.cases) if not case.unreached and size.keys() >= set(names)]
    for own in dict.fromkeys([*((name,) for name in names), names]) if reached else ():
        last = max(reversed(reached), key=lambda size: sum(size[name] for name in own))
        size = {name: last[name] for name in names}
        fronts.append(_Front(own, size, growth.margin(size)))
    while fronts and not exam.decided:
        front = fronts.pop(0)
        if (yield from growth.advance(front)):
            fronts.append(front)
    exam.hard = True


def revisit(exam: Examination, stored: Values) -> Plan[None]:
    """Adds the size of an earlier witness, if it lies past the first sizes and still is one."""
    size = {name: value for name in exam.target.open_sizes if type(value := stored.get(name)) is int}
    target = replace(exam.target, further=(tuple(size.items()),))
    if size and (found := (yield from result_of(locate, target, stored))) and found[0] >= len(exam.cases):
        sizes, _ = yield from result_of(price_size, target, len(exam.sizes), 0)
        _add_cases(exam, target, sizes)
        exam.cases[found[0]] = CaseRecord(Findings(failures={found[1].evidence.outcome: found[1]}))


def _add_cases(exam: Examination, target: Target, sizes: list[dict[str, int]]) -> list[int]:
    first = len(exam.sizes)
    exam.target, exam.sizes, exam.horizon = target, [*exam.sizes, *sizes], first + len(sizes)
    exam.cases += [CaseRecord(unreached="the budget was spent on other cases") for _ in sizes]
    return list(range(first, exam.horizon))


@task
def price_size(target: Target, first: int, most: float) -> tuple[list[dict[str, int]], float | None]:
    """The sizes of the cases from `first` on, and the work of preparing some of them; None if it is over `most`."""
    added = cases_of(target)[first:]
    sizes, price = [size for _, size in added], float(budget.SIZE_WORK)
    if len(added) > budget.MAX_GROWN_CASES:
        return sizes, None
    for case, _ in spread(added, budget.GROWN_CASES):
        try:
            space = Space(claim_of(target), case)
        except TooLarge:
            return sizes, None
        except EmptyDomain:
            continue
        runs = budget.PREPARING_RUNS if space.names else budget.CLOSED_RUNS
        if (run := unguarded_run(space, (most - price) / runs)) is None:
            return sizes, None
        price += runs * run
    return sizes, price
