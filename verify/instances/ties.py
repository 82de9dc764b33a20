"""Asks whether a tie may hide a counterexample, by running on past it. The answer can only make a doubt."""

import functools
from collections.abc import Callable
from typing import Any

from verify.instances.evaluate import Run, attempt, holds
from verify.instances.space import Point
from verify.language.claims import Claim
from verify.language.recorder import Recorder
from verify.numbers.state import precision, state
from verify.usercode.reach import is_cache, reachable

TRUE_OF_EQUALS = frozenset(("<=", "==", ">="))


def hides_failure(run: Run, build: Callable[[], Point]) -> bool:
    """Of a run that was a tie: it fails if the tied sides are equal, or if a tied hypothesis is met."""
    readings = [TRUE_OF_EQUALS]
    for entry in run.recorder.entries:
        if entry.kind == "assume" and holds(entry.value) is None and entry.value.relation not in TRUE_OF_EQUALS:
            readings.append(TRUE_OF_EQUALS | {entry.value.relation})
    return any(_supposing(reading, run, build).outcome in ("refuted", "undefined") for reading in readings)


def _supposing(reading: frozenset[str], run: Run, build: Callable[[], Point]) -> Run:
    claim = run.recorder.claim
    misses = [(cache, cache.cache_info().misses) for cache in _caches(claim)]
    state.supposed, state.detailed = reading, bool(run.recorder.variant.weakened)
    try:
        with precision(run.bits):
            return attempt(Recorder(claim, run.recorder.variant), build)
    finally:
        state.supposed, state.detailed = None, False
        for cache, before in misses:  # what was only supposed must not reach a later run
            if cache.cache_info().misses != before:
                cache.cache_clear()


@functools.lru_cache(maxsize=1)
def _caches(claim: Claim) -> list[Any]:
    return [x for _, x in reachable(claim.name, claim.function) if is_cache(x)]
