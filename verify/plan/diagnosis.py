"""Asks more of a claim once it has its verdict: which parts fail, and how; which hypotheses it needs."""

from contextlib import suppress
from dataclasses import replace

import msgspec

from verify.kernel.verdict import Judgement
from verify.language.recorder import ends_name
from verify.language.variants import UNCHANGED, Variant
from verify.plan.budget import HYPOTHESIS_BUDGET, PART_BUDGET, PART_PROVING, PART_SHRINKING
from verify.plan.examination import Examination
from verify.plan.single_instances import confirm_stored, describe, locate
from verify.plan.stages.growth import grow
from verify.plan.stages.order import run_stages
from verify.plan.stages.shrinking import shrink
from verify.pool.units import Lost, Plan, T, Unit, outcomes_of, result_of
from verify.results import HOLDING, Check, Example, HypothesisResult, PartResult

MAX_ROUNDS = 10
MAX_HYPOTHESES = 8
MAX_ALONE = 12  # parts that get an examination of their own
GUARD = 30.0  # seconds for one unit of a claim without a hypothesis, which may then never end


def stated_parts(examination: Examination) -> list[str]:
    return list(dict.fromkeys(name for case in examination.cases for name in (*case.parts, *case.findings.parts)))


def holding_parts(examination: Examination) -> list[PartResult]:
    """Of a claim that holds. A part that no plain run came to is vacuous, as far as was seen."""
    verdict = examination.judgement().verdict
    seen = {name for case in examination.cases for name, held in case.findings.parts.items() if held}
    seen |= {part for case, part in examination.closest if not examination.cases[case].findings.ties}
    if len(stated_parts(examination)) == 1:  # each instance came to it, on a tape if not in a plain run
        seen.update(stated_parts(examination))
    parts = []
    for name in stated_parts(examination):
        found = [closest for (_, part), closest in sorted(examination.closest.items()) if part == name]
        by_size = {repr(c.slack.size): c.slack for c in sorted(found, key=lambda c: -c.margin) if c.slack}
        order = dict.fromkeys(repr(c.slack.size) for c in found if c.slack)
        parts.append(PartResult(name, verdict if name in seen else "vacuous", slack=[by_size[size] for size in order]))
    return parts


def tightest_instances(main: Examination, parts: dict[str, PartResult]) -> Plan[None]:
    """Of equally tight ones, that of the smallest case."""
    best = {}
    for (case, part), closest in sorted(
        main.closest.items(), key=lambda item: (-float(f"{item[1].margin:.3g}"), -item[0][0])
    ):
        if not closest.excused:
            best[part] = Unit(describe, main.target, case, part, closest.weights[0])
    wanted = [name for name in parts if name in best]
    for name, example in zip(wanted, (yield from outcomes_of([best[name] for name in wanted]))):
        parts[name].tightest = None if isinstance(example, Lost) else example


def _varied(main: Examination, variant: Variant, scale: float, engines: tuple[str, ...]) -> Examination:
    variant = replace(variant, hintless=True)  # they are about the claim as it stands
    settings = msgspec.structs.replace(main.target.settings, engines=engines, samples=None)
    budget = main.budget.scaled(scale)
    budget = replace(budget, any_prover=budget.any_prover * PART_PROVING)
    return Examination(replace(main.target, variant=variant, settings=settings), main.sizes, budget, measuring=False)


def _examined(main: Examination, parts: Variant) -> Plan[Examination]:
    examination = _varied(main, parts, PART_BUDGET, main.engines)
    yield from run_stages(examination)
    if main.judgement().verdict == "refuted":  # its own hunt stopped at the witness, short of the larger sizes
        yield from grow(examination)
    yield from shrink(examination, examination.budget.shrink * PART_SHRINKING)
    return examination


def _alone(main: Examination, variant: Variant, name: str, names: list[str]) -> Plan[Judgement]:
    """One part, with the others set aside."""
    others = frozenset(names) - {name}
    examination = yield from _examined(main, replace(variant, ignored=variant.ignored | others))
    return examination.judgement()


def unsure_parts(main: Examination, parts: dict[str, PartResult]) -> Plan[None]:
    """Examines alone each part of an undecided claim, and each part of a tested one that no run was seen to reach.

    A tie in one part leaves the whole instance open, and spends the budget of the others. So a part may yield a
    witness here that the claim did not. A part with no evidence leaves a tested claim undecided.
    """
    verdict, names = main.judgement().verdict, stated_parts(main)
    if verdict not in ("tested", "undecided") or len(names) < 2:
        return
    unsure = [name for name in names if verdict == "undecided" or parts[name].verdict == "vacuous"]
    parts.update({name: PartResult(name, "undecided") for name in unsure if verdict == "undecided"})
    with suppress(Lost):
        for name in unsure[:MAX_ALONE]:
            judgement = yield from _alone(main, UNCHANGED, name, names)
            witness = judgement.witness
            if witness and (found := (yield from result_of(locate, main.target, witness.values))):
                main.cases[found[0]].findings.failures[found[1].evidence.outcome] = found[1]
                parts.clear()
                return
            parts[name] = PartResult(name, judgement.verdict, witness=witness)
            if judgement.verdict not in HOLDING and not judgement.trusts:
                main.lacking = main.lacking or _no_evidence(name, judgement)


def _no_evidence(name: str, judgement: Judgement) -> str:
    part = f"the part '{name}'" if name else "the unnamed part"
    if judgement.verdict == "vacuous":
        return f"no instance that was tried reached {part}; build its hypotheses into the domain of a claim of its own"
    return f"in {part}, {judgement.reason or 'an instance fails, and a tie before it hides that'}"


def failing_parts(main: Examination, parts: dict[str, PartResult]) -> Plan[None]:
    """Fills `parts` for a refuted claim. Each round sets aside what has failed, and examines the rest.

    A strict part that failed by equality stays in, with <= for <, to see whether that is all.
    """
    examination, variant, names = main, Variant(), dict.fromkeys(stated_parts(main))
    links: dict[str, set[str]] = {}  # of each chain that a witness went through, by its end-to-end part
    try:
        for _ in range(MAX_ROUNDS):
            judgement = examination.judgement()
            if judgement.verdict != "refuted" or judgement.witness is None:
                break
            failed = yield from _failures_as_written(examination, judgement.witness)
            own_witness = None if examination is main else judgement.witness
            parts.update({check.name: PartResult(check.name, "refuted", witness=own_witness) for check in failed})
            variant = _set_aside(variant, failed)
            for check in judgement.witness.evidence.checks:
                if check.link and check.link.number:
                    links.setdefault(ends_name(check.link.chain), set()).add(check.name)
            # A part of the user's own keeps its name, and the chain then goes without.
            new_ends = {ends for ends in links if len(links[ends]) > 1} - variant.ends - names.keys() - parts.keys()
            variant = replace(variant, ends=variant.ends | new_ends)
            if names.keys() <= variant.ignored and not new_ends:
                return
            examination = yield from _examined(main, variant)
            names |= dict.fromkeys(stated_parts(examination))
        if examination.judgement().verdict in HOLDING:
            for part in holding_parts(examination):
                if part.name in variant.weakened:
                    parts[part.name].only_equality = True
                else:
                    parts[part.name] = PartResult(part.name, part.verdict)
            for ends in variant.ends & variant.ignored:  # it holds wherever its links do
                found = [parts.get(name) for name in links[ends]]
                parts[ends].only_equality = all(p and (p.only_equality or p.verdict in HOLDING) for p in found)
        elif examination.judgement().verdict == "undecided":  # a tie in one part need not silence the others
            left = [name for name in names if name not in variant.ignored]
            for name in left[:MAX_ALONE] if len(left) > 1 else []:
                judgement = yield from _alone(main, variant, name, left)
                if name in variant.weakened:
                    parts[name].only_equality = judgement.verdict in HOLDING
                else:
                    parts[name] = PartResult(name, judgement.verdict, witness=judgement.witness)
    except Lost:
        pass
    finally:
        ordered = {name: parts.get(name) or PartResult(name, "undecided") for name in names | parts}
        for name, part in ordered.items():
            part.end_to_end = name in variant.ends
        parts.clear()
        parts.update(ordered)


def _failures_as_written(examination: Examination, witness: Example) -> Plan[list[Check]]:
    """With <= for <, an `assert` lets a run go on to statements that the claim itself does not make there."""
    target, failed = examination.target, witness.evidence.false_statements()
    weakened = target.variant.weakened
    if not weakened:
        return failed
    strict = replace(target, variant=replace(target.variant, weakened=frozenset()))
    example = yield from result_of(confirm_stored, strict, witness.values)
    names = {check.name for check in example.evidence.false_statements()} if isinstance(example, Example) else set()
    return [check for check in failed if check.name in names]


def _set_aside(variant: Variant, failed: list[Check]) -> Variant:
    if not failed:  # the non-strict form breaks what it guards, so it is no repair
        return replace(variant, ignored=variant.ignored | variant.weakened, weakened=frozenset())
    outright = {check.name for check in failed if not check.by_equality or check.name in variant.ends}
    ignored = variant.ignored | outright | (variant.weakened & {check.name for check in failed})
    return replace(variant, ignored=ignored, weakened=(variant.weakened | {check.name for check in failed}) - ignored)


def needed_hypotheses(main: Examination, found: list[HypothesisResult]) -> Plan[None]:
    """Fills `found` for a claim that holds, by dropping each named hypothesis in turn."""
    names = dict.fromkeys(name for case in main.cases for name in (*case.hypotheses, *case.findings.hypotheses) if name)
    for name in list(names)[:MAX_HYPOTHESES]:
        examination = _varied(
            main, Variant(dropped=name), HYPOTHESIS_BUDGET, tuple(e for e in main.engines if e != "prove")
        )
        with suppress(Lost):
            yield from guarded(run_stages(examination))
            yield from guarded(shrink(examination, examination.budget.shrink))
        found.append(HypothesisResult(name, examination.judgement().witness))


def guarded(plan: Plan[T]) -> Plan[T]:
    try:
        request = next(plan)
        while True:
            if isinstance(request, list):
                request = [unit.guarded(GUARD) for unit in request]
            request = plan.send((yield request))
    except StopIteration as stop:
        return stop.value
