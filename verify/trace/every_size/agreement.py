"""Holds a goal for every size against plain runs at small sizes: the same truths, and the same values on both sides."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from verify.domains.base import EmptyDomain
from verify.domains.choice import Choice
from verify.errors import Disagreement
from verify.instances.evaluate import Run, evaluate, holds
from verify.instances.space import Case, Point, Space, TooLarge, as_arguments
from verify.language.claims import Claim
from verify.language.comparisons import Comparison
from verify.language.limits import TESTED_TERMS
from verify.language.variants import Variant
from verify.numbers.state import PRECISIONS, Tie, Undefined, guarding, precision, state
from verify.numbers.text import decimal
from verify.numbers.values import Q
from verify.terms.binders import BINDERS, indexed, instantiate
from verify.terms.term import ENDLESS, Term
from verify.trace.agreement import is_same, probe_weight
from verify.trace.every_size.domains import Cubes
from verify.trace.every_size.goals import Symbolic
from verify.trace.interpret import Interpreter

PROBE_BITS = (2, 1, 3)  # the length of the weights at each point of a case
PLAIN = Variant(unguarded=True, hintless=True)  # few points meet a thin hypothesis, so a run goes on past it
ORBIT_TERMS = 2  # at which an orbit is held to its domain and its step


def compare_with_runs(claim: Claim, symbolic: Symbolic, cases: Sequence[Case]) -> int:
    """At how many points they were compared. Raises Disagreement."""
    source, compared = random.Random(0), 0
    for case in cases:
        with suppress(EmptyDomain, TooLarge):
            space = Space(claim, case)
            for bits in PROBE_BITS:
                build = partial(space.build, [probe_weight(knob, bits, source) for knob in space.knobs])
                run = evaluate(claim, build, PLAIN, detailed=True)
                if run.ending is not None:
                    continue
                with precision(PRECISIONS[0]), guarding(), suppress(Tie, Undefined):
                    if difference := _Probe(claim, symbolic, build()).difference(run):
                        point = space.encode(build())
                        raise Disagreement(f"at {point!s:.300} the goal for every size and a run differ: {difference}")
                    compared += 1
                state.signal = None
    return compared


class _Lazily(Interpreter):
    """Evaluates only what a run would: one branch of a choice, and no more of an `or` than decides it."""

    terms = ORBIT_TERMS

    def value(self, root: Term) -> Any:
        if root is ENDLESS:
            return self.terms
        if root not in self.values:
            if root.operation in ("and", "or", "where"):
                first, *rest = root.arguments
                test = bool(self.value(first))
                if root.operation == "where":
                    return self.value(rest[0] if test else rest[1])
                return self.value(rest[0]) if test == (root.operation == "and") else test
            needed = root.arguments[:1] if root.operation in BINDERS else root.arguments
            self.values[root] = self._operate(root, [self.value(argument) for argument in needed])
        return self.values[root]


class _Unrolled:
    """A sequence that the goal defines, with its terms computed from that very definition."""

    def __init__(self, interpreter: Interpreter, first: Term, following: Term) -> None:
        self.interpreter, self.first, self.following = interpreter, first, following
        self.terms: list[Any] = []

    def __getitem__(self, index: int) -> Any:
        while len(self.terms) <= index:
            equation = instantiate(self.following, len(self.terms) - 1) if self.terms else self.first
            self.terms.append(self.interpreter.value(equation.arguments[1]))
        return self.terms[index]


class _Probe:
    """The goal at one point."""

    def __init__(self, claim: Claim, symbolic: Symbolic, point: Point) -> None:
        self.symbolic, variables = symbolic, {}
        for name, value in as_arguments(claim, point).items():
            variable, domain, any_state = symbolic.declared[name]
            if isinstance(domain, Choice):
                value = domain.weights(value)[0]
            variables[variable] = value.ravel() if isinstance(domain, Cubes) else value
            if any_state is not None:
                variables[any_state] = value[0]
        self.interpreter = _Lazily(variables)
        self.definitions = [condition for recurrence in symbolic.recurrences for condition in recurrence.definition()]
        for first, following in zip(self.definitions[::2], self.definitions[1::2]):
            self.interpreter.values[indexed(first.arguments[0])[0]] = _Unrolled(self.interpreter, first, following)

    def _conditions(self, role: str) -> list[Term]:
        steps = zip(self.symbolic.events, self.symbolic.outline.goal.steps)
        return [step.condition for event, step in steps if event.role == role]

    def _hold(self, conditions: Sequence[Term]) -> bool | None:
        """None at a tie."""
        try:
            return all(self.interpreter.value(condition) for condition in conditions)
        except Tie:
            state.signal = None
            return None

    def difference(self, run: Run) -> str:
        """Raises Tie and Undefined, if the goal cannot be evaluated here."""
        if self._hold([c for c in self.symbolic.outline.goal.domain if c not in self.definitions]) is False:
            return "the point is outside the goal's domain"
        if self._hold(self._conditions("defined")) is False:
            raise Undefined("the goal asks for more than a run does")
        if self._hold(self._conditions("domain")) is False:
            # An orbit may leave its domain. Then the goal's step that says it does not is false, and is never proved.
            return "" if run.recorder.claim.orbits else "the point is outside the goal's domain"
        self.interpreter.terms = TESTED_TERMS
        entries, hypotheses, statements = run.recorder.entries, *map(self._conditions, ("hypothesis", "statement"))
        for kind, what, conditions in (("assume", "hypotheses", hypotheses), ("state", "statements", statements)):
            truths, own = [holds(entry.value) for entry in entries if entry.kind == kind], self._hold(conditions)
            if None not in (*truths, own) and own != all(truths):
                return f"the {what} are {own} in the goal"
            if not all(truths):
                break
        return self._missing(run, [*hypotheses, *statements])

    def _missing(self, run: Run, conditions: list[Term]) -> str:
        constants = [(Q(a), Q(b)) for a, b in self.symbolic.constants]
        made = [*constants, *(sides for condition in conditions for sides in self._sides(condition))]
        for entry in run.recorder.entries:
            if isinstance(seen := entry.value, Comparison) and not is_same(seen.left, seen.right):
                orders = ((seen.left, seen.right), (seen.right, seen.left))
                if not any(is_same(left, a) and is_same(right, b) for left, right in orders for a, b in made):
                    return f"the goal has no comparison with the sides {decimal(seen.left)} and {decimal(seen.right)}"
        return ""

    def _sides(self, condition: Term) -> Iterator[tuple[Any, Any]]:
        """Of each comparison in it, at each index."""
        value = self.interpreter.value
        try:
            if condition.operation in ("lt", "le", "eq"):
                yield value(condition.arguments[0]), value(condition.arguments[1])
                return
            parts = condition.arguments
            if condition.operation == "every":
                parts = tuple(instantiate(condition, index) for index in range(int(value(parts[0]))))
        except Undefined:  # on a branch that no run takes
            state.signal = None
            return
        for part in parts:
            yield from self._sides(part)
