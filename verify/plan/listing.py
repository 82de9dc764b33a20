"""Lists a claim's cases, in a worker."""

import math
from contextlib import suppress
from dataclasses import replace

from verify.domains.base import Domain, EmptyDomain
from verify.domains.integers import Integers
from verify.instances.cases import open_sizes
from verify.instances.space import Space, TooLarge
from verify.plan import budget
from verify.plan.targets import Target, cases_of, claim_of, task
from verify.trace.tracer import MAX_PROMOTED_VALUES, NoTrace, trace_space


@task
def list_cases(target: Target) -> tuple[Target, list[dict[str, int]]]:
    """The target with its promoted integers and its open sizes, and the size of each case."""
    domains = claim_of(target).domains.values()
    while any(type(domain) is Integers or callable(domain) for domain in domains):
        wider = replace(target, promoted=target.promoted + _used_as_sizes(target))
        if wider == target or len(cases_of(wider)) > budget.MAX_PROMOTED_CASES:
            break
        target = wider
    target = replace(target, open_sizes=open_sizes(claim_of(target), cases_of(target)))
    return target, [size for _, size in cases_of(target)]


def _used_as_sizes(target: Target) -> tuple[str, ...]:
    cases = cases_of(target)
    # The first two, and a later one, since the smallest may be too small to trace or to show it.
    for case, _ in cases[:2] + cases[2:6][-1:]:
        with suppress(EmptyDomain, TooLarge):
            space = Space(claim_of(target), case)
            if not any(map(_has_few_values, space.fixed.values())) or (space.count or math.inf) < budget.SMALL_DOMAIN:
                continue
            try:
                trace_space(space, promoting=True)
            except NoTrace as stop:
                if stop.structural and len(stop.structural) < len(space.names):
                    return stop.structural
    return ()


def _has_few_values(domain: Domain) -> bool:
    return type(domain) is Integers and (domain.factors()[0].count or math.inf) <= MAX_PROMOTED_VALUES
