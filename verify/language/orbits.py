"""`Orbit`, and the sequence that a claim is given for one. To every engine, an orbit is just its first term."""

import operator
import sys
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from verify.domains.base import Domain
from verify.domains.membership import conformed
from verify.domains.strategies import as_domain
from verify.errors import UsageError
from verify.language.recorder import Recorder, aside, line_of
from verify.numbers.state import Undefined, interrupt, misuse, state
from verify.usercode.copies import fresh

STAYS = "the orbit stays in its domain"


class Orbit:
    """Every sequence with `X[0]` in the domain and `X[t + 1] == step(X[t])`."""

    def __init__(self, step: Callable[[Any], Any], domain: Any) -> None:
        if not callable(step):
            raise UsageError("Orbit takes a function and then a domain: Orbit(lambda x: x / 2, Reals(gt=0)).")
        self.step, self.domain = step, as_domain(domain)

    def __repr__(self) -> str:
        return f"Orbit({getattr(self.step, '__name__', 'step').strip('<>')}, {self.domain!r})"


class Trajectory:
    """One sequence of an orbit, for one run. A term is computed when it is first asked for."""

    def __init__(self, step: Callable[[Any], Any], domain: Domain, start: Any) -> None:
        self._step, self._domain, self._terms = step, domain, [start]

    def __getitem__(self, t: Any) -> Any:
        line = line_of(sys._getframe(1))
        if isinstance(t, slice):
            if t.stop is None or t.stop < 0 or (t.start is None and (t.step or 1) < 0):
                misuse("An orbit has no end. Give the slice one, as in X[:10].")
            return [self._term(index, line) for index in range(t.start or 0, t.stop, t.step or 1)]
        if isinstance(t, tuple):
            misuse("An orbit takes the time alone. Write X[t][i].")
        return self._term(operator.index(t), line)

    def _term(self, t: int, line: tuple[str, int]) -> Any:
        if t < 0:
            interrupt(Undefined("an orbit has no term before X[0]"))
        # A term that a trace computes under a condition is right only there, so it is not kept.
        is_conditional = state.tracing and (state.recorder.path is not None or state.branches.skipping)
        terms = list(self._terms) if is_conditional else self._terms
        while len(terms) <= t:
            terms.append(self._after(terms[-1], line))
        return _own(terms[t])

    def __iter__(self) -> NoReturn:
        misuse("An orbit has no end. Loop over range(T) or X[:T].")

    def _after(self, last: Any, line: tuple[str, int]) -> Any:
        recorder, domain = state.recorder, self._domain
        term = self._step(_own(last))
        try:
            term = conformed(domain, term)
        except ValueError:
            conditions = [False]
        else:
            is_tested = recorder is not None and (state.tracing or not recorder.variant.hintless)
            conditions = decided_constraints(domain, term) if is_tested else []
        if recorder is not None:
            for condition in conditions:
                recorder.oblige(condition, STAYS, line)
        return _own(term)


def _own(term: Any) -> Any:
    """A claim may write into its arrays."""
    return term.copy() if isinstance(term, np.ndarray) else fresh(term)


def decided_constraints(domain: Domain, value: Any) -> list[Any]:
    """Balls never show that they sum to 1. Such a tie says nothing against the claim, so its rule is passed over."""
    if state.tracing:
        return domain.constraints(value)
    conditions: list[Any] = []
    for rule in domain.rules():
        with aside(Recorder(state.recorder.claim)):
            conditions += rule.conditions(value)
    return conditions
