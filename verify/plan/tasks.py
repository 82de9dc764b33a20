"""The units of an examination, as a worker performs them."""

import math
import random
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from verify.batch.sweeps import bounded
from verify.domains.base import EmptyDomain
from verify.domains.integers import Integers
from verify.hunt import shrinking
from verify.hunt.ends import doubt_at_ends
from verify.hunt.enumeration import enumerate_span, looks_finite
from verify.hunt.identity import lists_repeats
from verify.hunt.labels import check_labellings, sample_labellings
from verify.hunt.landscape import slack, steerable_parts
from verify.hunt.sampling import sample as sample_span
from verify.hunt.search import search as guided_search
from verify.instances.space import OutsideDomain, Space, TooLarge, decode, encode, is_in_case, resolve
from verify.instances.witness import confirm
from verify.kernel.verdict import FAILURES, Findings
from verify.plan.case_record import CaseRecord, Closest, dominates
from verify.plan.targets import Target, cases_of, claim_of, seed_for, subject_of, task
from verify.results import Example, Values
from verify.trace.tracer import NoTrace, trace_space

MAX_PROMOTED_CASES = 1500
FIRST_LOOK = 16  # the simplest instances, and as many random ones, among which a proof looks for its own


@task
def plan(target: Target) -> tuple[tuple[str, ...], list[dict[str, int]]]:
    """The integers to trace once for each value, and then the size of each case."""
    domains = claim_of(target).domains.values()
    while any(type(domain) is Integers or callable(domain) for domain in domains):
        wider = replace(target, promoted=target.promoted + _used_as_sizes(target))
        if wider == target or len(cases_of(wider)) > MAX_PROMOTED_CASES:
            break
        target = wider
    return target.promoted, [size for _, size in cases_of(target)]


def _used_as_sizes(target: Target) -> tuple[str, ...]:
    cases = cases_of(target)
    for case, _ in cases[:2] + cases[2:6][-1:]:
        with suppress(EmptyDomain, TooLarge):
            space = Space(claim_of(target), case)
            small = [
                name for name, d in space.fixed.items() if type(d) is Integers and (d.factors()[0].count or 1e9) <= 256
            ]
            if not small or (space.count or 1e9) < 2000:  # plain runs exhaust a small domain anyway
                continue
            try:
                trace_space(space, promoting=True)
            except NoTrace as stop:
                if stop.structural and len(stop.structural) < len(space.names):
                    return stop.structural
    return ()


@task
def survey(target: Target, cases: list[int], work: float, samples: int | None, beyond: list[Any]) -> list[CaseRecord]:
    """`beyond` lists the sizes known to be out of reach."""
    surveys, beyond = [], list(beyond)
    for case in cases:
        size = cases_of(target)[case][1]
        if any(dominates(size, smaller) and size != smaller for smaller in beyond):
            surveys.append(CaseRecord(unreached="a smaller size was already out of reach"))
            continue
        try:
            # After a witness the other cases can only add an error, which is not worth a long wait.
            if any(survey.findings.broken for survey in surveys) and subject_of(target, case).is_slow():
                break
            surveys.append(_survey(target, case, work, samples))
        except EmptyDomain as error:
            surveys.append(CaseRecord(Findings(exhausted=True), empty=str(error), ended=True))
        except TooLarge as error:
            surveys.append(CaseRecord(unreached=str(error)))
            beyond.append(size)
        if "error" in surveys[-1].findings.failures:
            break
    for case, found in zip(cases, surveys):
        found.choices = _choices(target, case)
    return surveys


def _choices(target: Target, case: int) -> dict[str, str]:
    values, size = cases_of(target)[case]
    names = [name for name in values if name not in size]
    return {name: str(resolve(claim_of(target), name, values).encode(values[name])) for name in names}


def _survey(target: Target, case: int, work: float, samples: int | None) -> CaseRecord:
    subject, engines = subject_of(target, case), target.settings.engines
    result = CaseRecord(
        untraced=subject.untraced,
        run_cost=subject.cost,
        count=subject.space.count,
        regular=subject.space.regular,
    )
    result.findings.goal = subject.digest
    result.findings.relisted = lists_repeats(subject.space)
    result.weights, result.only_simplest = len(subject.knobs), subject.only_simplest
    result.reach = min(math.prod(k.hi - k.lo + 1 for k in bounded(subject.knobs[:64], subject.bits)), 2**62)
    if not subject.space.regular and looks_finite(subject.space):
        result.count = float("inf")
    if subject.traced:
        goal = subject.traced.goal
        result.findings.trusted |= subject.traced.recorder.trusted
        result.traced, result.steerable = True, steerable_parts(goal)
        result.parts = list(dict.fromkeys(step.name for step in goal.steps if step.kind == "state"))
        result.hypotheses = list(dict.fromkeys(step.name for step in goal.steps if step.kind == "assume"))
        if subject.fits_a_tape:
            result.batch_cost, result.tape_cost = subject.batch_cost, subject.tape_cost
    if "enumerate" in engines or not subject.space.names:
        # Plain runs first, so that an error in a small domain is met even after a witness.
        plain = max(2, min(200, int(work / 4 / min(subject.cost, subject.first_cost))))
        further = max(min(result.affordable(work / 4, listed=True), 50_000), subject.simplest_affordable(15 * work))
        for stop in (plain, further):
            if stop > result.position and not (result.ended or result.findings.broken):
                span = range(result.position, stop)
                progress = enumerate_span(subject, span, int(work / 2 / subject.cost) + 20, thorough=stop == plain)
                # What floats left open is enumerated again by a stage that has more plain runs.
                if not progress.findings.starved:
                    result.advance(span, *progress.report())
    if "sample" in engines and not (result.findings.exhausted or result.findings.broken or subject.only_simplest):
        count = max(1, min(result.affordable(work / 2), result.reach, 4096))
        result.sampled = count if samples is None else min(count, samples)
        exact_runs = int(work / 2 / subject.cost) if samples is None else result.sampled
        result.findings.add(
            sample_span(subject, seed_for(target, case), range(result.sampled), result.sampled, exact_runs)
        )
    if not result.findings.broken:
        seed, runs = seed_for(target, case), min(200, 10 + int(work / subject.cost))
        complete = result.findings.exhausted
        result.findings.add(check_labellings(subject, seed) if complete else sample_labellings(subject, seed, runs))
        result.findings.hidden = result.findings.hidden or doubt_at_ends(subject)
    return result


@task
def first_instances(target: Target, case: int) -> Findings:
    """A proof needs one instance, whatever the engines."""
    subject, findings = subject_of(target, case), Findings()
    source = random.Random(0)
    for count in range(FIRST_LOOK):
        simple = [knob.nth(min(count, knob.hi - knob.lo)) for knob in subject.knobs]
        for weights in (simple, subject.random_weights(source, min(subject.bits, count + 1))):
            if not (findings.met or findings.failures):
                subject.judge(partial(subject.space.build, weights), findings)
    return findings


@task
def enumerate_range(target: Target, case: int, span: range, exact_runs: int) -> tuple[Findings, int, int | None, bool]:
    progress = enumerate_span(subject := subject_of(target, case), span, exact_runs)
    # A span past the end is exhausted too, but the one that reached the end has done this.
    if progress.findings.exhausted and progress.position > span.start:
        progress.findings.add(check_labellings(subject, seed_for(target, case)))
    return progress.report()


@task
def sample(target: Target, case: int, span: range, total: int, exact_runs: int, ceiling: int) -> Findings:
    return sample_span(subject_of(target, case), seed_for(target, case, "sample"), span, total, exact_runs, ceiling)


def _carried(target: Target, origin: int, weights: list[int], case: int) -> list[list[int]]:
    if origin == case:
        return [weights]
    with suppress(EmptyDomain):
        values = Space(claim_of(target), cases_of(target)[origin][0]).build(weights)
        return shrinking.carried_over(values, subject_of(target, case), limit=8)
    return []


@task
def search(
    target: Target, case: int, part: str, work: float, attempt: int, starts: list[Any], descent: bool
) -> tuple[Findings, Closest | None]:
    """`starts` are weights, each with the case that it comes from."""
    subject = subject_of(target, case)
    weights = [start for origin, own in starts for start in _carried(target, origin, own, case)]
    hunt = guided_search(subject, part, seed_for(target, case, part, attempt), work, weights, descent)
    if hunt.run is None or hunt.findings.failures:
        return hunt.findings, None
    return hunt.findings, Closest(hunt.margin, hunt.closest, slack(hunt.run, part, cases_of(target)[case][1]))


@task
def describe(target: Target, case: int, part: str, weights: list[int]) -> Example:
    """One part at one instance."""
    subject = subject_of(target, case)
    example = subject.example(partial(subject.space.build, weights), subject.run(weights))
    example.evidence.checks = [c for c in example.evidence.checks if c.kind == "statement" and c.name == part]
    return example


@task
def shrink(
    target: Target, case: int, example: Example, smaller: list[int], work: float, reach: float
) -> tuple[int, Example]:
    """Down through the `smaller` cases, with `reach` to search each, and then within the least one."""
    cases, kind, misses = cases_of(target), example.evidence.outcome, 0
    parts = shrinking.failing_parts(example)
    for other in reversed(smaller if example.values else []):
        (here, size), (there, other_size) = cases[case], cases[other]
        same_choices = all(
            here.get(name) is value for name, value in there.items() if name not in (*size, *target.promoted)
        )
        if misses >= 6 or not (dominates(size, other_size) and same_choices):
            continue
        subject, findings = subject_of(target, other), Findings()
        starts = shrinking.carried_over(decode(claim_of(target), example.values, target.settings.sizes), subject)
        for weights in starts[: int(reach / subject.cost) + 1]:
            subject.judge(partial(subject.space.build, weights), findings)
        if kind not in findings.failures and parts and misses < 3:
            findings = guided_search(
                subject, parts[0], seed_for(target, other, "shrink"), reach, starts, descent=False
            ).findings
        misses = 0 if kind in findings.failures else misses + 1
        if kind in findings.failures:
            case, example = other, findings.failures[kind]
    return case, shrinking.shrink(subject_of(target, case), example, seed_for(target, "shrink"), work)


@task
def replay(target: Target, stored: Values) -> Example | str:
    """What happens at a stored instance, or why it is not one."""
    try:
        return Example(stored, confirm(claim_of(target), stored, target.settings.sizes, target.variant))
    except OutsideDomain as error:
        return str(error)


@task
def locate(target: Target, stored: Values) -> tuple[int, Example] | None:
    """The case of a stored witness, if it still is one."""
    example = replay(target, stored)
    if isinstance(example, Example) and example.evidence.outcome in FAILURES:
        claim = claim_of(target)
        written = encode(claim, decode(claim, stored, target.settings.sizes))
        for index, (case, _) in enumerate(cases_of(target)):
            if is_in_case(claim, written, case):
                return index, example
    return None
