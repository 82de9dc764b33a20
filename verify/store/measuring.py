"""What is learnt of a claim before it is run: its meaning, its domains and its key in the cache. In a worker."""

import ast
from contextlib import suppress
from typing import NamedTuple

from verify.instances.cases import open_sizes
from verify.instances.space import Space
from verify.meaning.claims import meaning_of, reading_of
from verify.meaning.digests import digest
from verify.meaning.identity import Span, identity_of
from verify.meaning.outlines import add_outlines, outline_of
from verify.notation.domains import given
from verify.notation.hypotheses import assumes
from verify.plan.listing import list_cases
from verify.plan.targets import Target, cases_of, claim_of, task
from verify.results import Extent, Meaning
from verify.store.narrowing import measure_domains
from verify.store.observing import states_now
from verify.store.strength import Comparison, compare_meanings
from verify.trace.tracer import trace_space


class Measured(NamedTuple):
    meaning: Meaning
    extents: list[Extent]
    narrowed: list[str]  # each way in which it covers less than the earlier extents
    spans: tuple[Span, ...]
    identity: str
    given: list[str]
    assumes: list[str]
    has_notation: bool


@task
def measure(target: Target, earlier: list[Extent]) -> Measured:
    claim = claim_of(target)
    identity, meaning, extents = identity_of(claim), _meaning(target), measure_domains(target, earlier)
    return Measured(meaning, *extents, identity.spans, identity.digest, *_setting(target), bool(claim.notation))


def _setting(target: Target) -> tuple[list[str], list[str]]:
    """Its domains and its hypotheses as mathematics."""
    try:
        domains, variables = given(claim_of(target), target.settings.sizes)
        return domains, assumes(variables)
    except Exception:  # a faulty domain is the examination's to report, and no text is worth a verdict
        return [], ["whatever its code assumes"]


def _meaning(target: Target) -> Meaning:
    claim, project = claim_of(target), ""
    if reading_of(claim).unfollowed:
        project = digest(*(_without_comments(text) for _, text in sorted(target.address.root.files.items())))
    return meaning_of(claim, target.settings.sizes, project)


def _without_comments(text: bytes) -> str | bytes:
    with suppress(SyntaxError, ValueError, RecursionError):
        return ast.unparse(ast.parse(text))
    return text


@task
def compare_with_stored(target: Target, stored: Meaning) -> Comparison:
    """For `replay`, which examines nothing. The claim is traced only if its source is not enough to tell."""
    now = _meaning(target)
    now.inputs = states_now(list(stored.inputs), target.address.root.folder)
    if compare_meanings(stored, now).relation != "same" and stored.goals:
        with suppress(Exception):  # then there are no goals to go by
            target, _ = list_cases(target)
            claim, cases = claim_of(target), cases_of(target)
            if not open_sizes(claim, cases):
                add_outlines(now, [(size, outline_of(trace_space(Space(claim, case)))) for case, size in cases])
    return compare_meanings(stored, now)
