"""Asks more of a claim once it has its verdict: which parts fail, and how; which hypotheses it needs."""

from dataclasses import replace

import msgspec

from verify.language.recorder import ENDS, Variant
from verify.results import HOLDING, Example, HypothesisResult, PartResult
from verify.run.examination import Examination
from verify.run.units import Lost, Plan, Unit

MAX_ROUNDS = 10
MAX_HYPOTHESES = 8
GUARD = 30.0  # seconds for one unit of a claim without a hypothesis, which may then never end


def stated_parts(examination: Examination) -> list[str]:
    return list(dict.fromkeys(name for case in examination.cases for name in (*case.parts, *case.findings.parts)))


def holding_parts(examination: Examination) -> list[PartResult]:
    """Of a claim that holds. A part that no plain run came to is vacuous, as far as was seen."""
    verdict = examination.judgement().verdict
    seen = {name for case in examination.cases for name in case.findings.parts} | {
        part for _, part in examination.closest
    }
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
        best[part] = Unit("tasks.describe", (main.target, case, part, closest.weights[0]))
    wanted = [name for name in parts if name in best]
    for name, example in zip(wanted, (yield [best[name] for name in wanted]) if wanted else []):
        parts[name].tightest = None if isinstance(example, Lost) else example


def _varied(main: Examination, variant: Variant, scale: float, engines: tuple[str, ...]) -> Examination:
    settings = msgspec.structs.replace(main.target.settings, engines=engines, samples=None)
    budget = main.budget.scaled(scale)
    budget = replace(budget, certificate=2 * budget.certificate_case)  # a part need not be proved at all costs
    return Examination(replace(main.target, variant=variant, settings=settings), main.sizes, budget, measuring=False)


def failing_parts(main: Examination, parts: dict[str, PartResult]) -> Plan[None]:
    """Fills `parts` for a refuted claim. Each round sets aside what has failed, and examines the rest.

    A strict part that failed by equality stays in, with <= for <, to see whether that is all.
    """
    examination, variant, names = main, Variant(ends=True), dict.fromkeys(stated_parts(main))
    try:
        for _ in range(MAX_ROUNDS):
            judgement = examination.judgement()
            if judgement.verdict != "refuted" or judgement.witness is None:
                break
            variant = _set_aside(variant, judgement.witness, parts, own=examination is main)
            chained = examination is main and any(name.endswith("link 2") for name in names)
            if names.keys() <= variant.ignored and not chained:
                return
            examination = _varied(main, variant, 0.4, main.engines)
            yield from examination.run()
            yield from examination.shrink(examination.budget.shrink / 2)
            names |= dict.fromkeys(stated_parts(examination))
        if examination.judgement().verdict in HOLDING:
            for part in holding_parts(examination):
                if part.name in variant.weakened:
                    parts[part.name].only_equality = True
                else:
                    parts[part.name] = PartResult(part.name, part.verdict)
            for ends in (part for name, part in parts.items() if name.endswith(ENDS) and part.verdict == "refuted"):
                links = [part for name, part in parts.items() if name.startswith(ends.name.removesuffix(ENDS) + "link")]
                ends.only_equality = all(link.only_equality or link.verdict in (*HOLDING, "vacuous") for link in links)
    except Lost:
        pass
    finally:
        ordered = {name: parts.get(name) or PartResult(name, "undecided") for name in names | parts}
        parts.clear()
        parts.update(ordered)


def _set_aside(variant: Variant, witness: Example, parts: dict[str, PartResult], own: bool) -> Variant:
    failed = [check for check in witness.evidence.checks if check.kind == "statement" and check.holds is False]
    parts.update({check.name: PartResult(check.name, "refuted", witness=None if own else witness) for check in failed})
    outright = {check.name for check in failed if not check.by_equality or check.name.endswith(ENDS)}
    ignored = variant.ignored | outright | (variant.weakened & {check.name for check in failed})
    return replace(variant, ignored=ignored, weakened=(variant.weakened | {check.name for check in failed}) - ignored)


def needed_hypotheses(main: Examination, found: list[HypothesisResult]) -> Plan[None]:
    """Fills `found` for a claim that holds, by dropping each named hypothesis in turn."""
    names = dict.fromkeys(name for case in main.cases for name in (*case.hypotheses, *case.findings.hypotheses) if name)
    for name in list(names)[:MAX_HYPOTHESES]:
        examination = _varied(main, Variant(dropped=name), 0.25, tuple(e for e in main.engines if e != "prove"))
        try:
            yield from _guarded(examination.run())
            yield from _guarded(examination.shrink(examination.budget.shrink))
        except Lost:
            pass
        found.append(HypothesisResult(name, examination.judgement().witness))


def _guarded(plan: Plan[None]) -> Plan[None]:
    try:
        units = next(plan)
        while True:
            units = plan.send((yield [replace(unit, guard=GUARD) for unit in units]))
    except StopIteration:
        return
