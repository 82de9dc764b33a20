"""Turns a call of `use` into a citation: the lemma's goal in the case at hand, and a term for each of its variables.

The kernel checks the citation, so a mistake here can only lose a proof.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from verify.domains.membership import conformed
from verify.instances.citing import cited_values
from verify.instances.space import Case, Space, needs, resolve
from verify.language.hints import Use
from verify.numbers.values import is_symbolic
from verify.terms.goal import Citation, Goal
from verify.trace.symbols import Builder

# Traces a lemma. It gives the goal and the traced values, or else the integers that must be fixed first.
Tracer = Callable[[Space], tuple[Goal, dict[str, Any]] | tuple[None, tuple[str, ...]]]


class Citer:
    """For one trace. It works after the run, so that the lemma's domains leave no mark among the caller's steps."""

    def __init__(self, builder: Builder, tracer: Tracer) -> None:
        self.builder, self.tracer = builder, tracer
        self.traces: dict[Any, Any] = {}  # a loop cites the same case again and again

    def citation(self, cited: Use) -> Citation | None:
        """None if it has no traceable form. Whatever is wrong with it, plain runs will meet it and say so."""
        try:
            return self._citation(cited)
        except Exception:
            return None

    def _citation(self, cited: Use) -> Citation | None:
        lemma, values = cited.lemma, cited_values(cited)
        case: Case = {}
        for name in lemma.domains:
            domain = resolve(lemma, name, values)
            values[name] = conformed(domain, values[name])
            if domain.structural and all(need in case for need in needs(lemma, name)):
                case[name] = values[name]
        while not any(map(is_symbolic, case.values())):
            key = lemma, repr({name: resolve(lemma, name, case).encode(value) for name, value in case.items()})
            if key not in self.traces:
                self.traces[key] = self.tracer(Space(lemma, case))
            goal, found = self.traces[key]
            if goal is not None:
                return self._paired(goal, {name: found[name] for name in found if name not in case}, values)
            if not found:
                break
            case |= {name: values[name] for name in found}
        return None

    def _paired(self, goal: Goal, symbols: dict[str, Any], values: dict[str, Any]) -> Citation:
        pairs = (pair for name in symbols for pair in zip(_entries(symbols[name]), _entries(values[name])))
        terms = {symbol.term: self.builder.term(value) for symbol, value in pairs}
        return Citation(goal, tuple(terms[variable.term] for variable in goal.variables))


def _entries(value: Any) -> Any:
    return value.flat if isinstance(value, np.ndarray) else [value]
