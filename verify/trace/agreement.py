"""Compares a trace with plain runs: the same steps in the same order, with the same values on both sides."""

import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, filterfalse, islice
from typing import Any

import numpy as np

from verify.domains.base import OPEN, EmptyDomain, Knob
from verify.errors import Disagreement
from verify.instances.evaluate import Run, evaluate, holds
from verify.instances.space import Point, Space
from verify.language.comparisons import Comparison
from verify.language.hints import FailedStep
from verify.language.statements import Entry
from verify.language.variants import Variant
from verify.numbers.recipes import enclosure
from verify.numbers.state import PRECISIONS, Tie, Undefined, precision, state
from verify.numbers.text import decimal
from verify.numbers.values import Ball
from verify.terms.goal import Step
from verify.terms.term import FALSE, Term
from verify.trace.interpret import Interpreter
from verify.trace.tracer import Traced

PROBE_BITS = (4, 1, 12, 2, 3)  # the length of the weights at each point
LONG_TRACE = 300  # terms; such a trace is compared at the first point only
MAX_IRRATIONAL = 50  # comparisons that are looked for, since each must be held against all of the trace's
# How a run may have written each comparison of a trace, or its negation: the relation, and whether the sides swap.
SPELLINGS = {
    "lt": {("<", False), (">", True), (">=", False), ("<=", True)},
    "le": {("<=", False), (">=", True), (">", False), ("<", True)},
    "eq": {(relation, swapped) for relation in ("==", "!=") for swapped in (False, True)},
}
Sides = tuple[str, Any, Any]  # a relation, and the values on its left and right


def compare_with_runs(space: Space, variant: Variant, traced: Traced) -> bool:
    """Raises Disagreement if they differ. False if plain runs must take over, as when one ends in an error."""
    source = random.Random(0)
    for bits in PROBE_BITS[: 1 if traced.size >= LONG_TRACE else None]:
        build = partial(space.build, [probe_weight(knob, bits, source) for knob in space.knobs])
        # Few points meet a thin hypothesis, so the run goes on past one that fails.
        state.skipped_conclusion = False
        run = evaluate(space.claim, build, replace(variant, unguarded=True), detailed=True)
        if isinstance(run.ending, EmptyDomain) or (run.outcome == "tie" and not run.recorder.entries):
            continue
        raised = run.outcome == "error" and not isinstance(run.ending, FailedStep)
        if raised and all(holds(entry.value) for entry in run.recorder.entries):
            return False
        if traced.reshapes and state.skipped_conclusion:  # the trace has those statements one by one
            continue
        with precision(PRECISIONS[0]), suppress(Tie):
            values = build()
            if difference := _Probe(traced, values, loose=bool(variant.weakened)).difference(run):
                if variant.weakened:  # a trace cannot read < as <= between constants
                    return False
                raise Disagreement(f"at {space.encode(values)!s:.300} the trace and a plain run differ: {difference}")
    return True


def probe_weight(knob: Knob, bits: int, source: random.Random) -> int:
    low = knob.origin - 2**bits if knob.lo == -OPEN else knob.lo
    return source.randint(low, knob.origin + 2**bits if knob.hi == OPEN else knob.hi)


class _Probe:
    """A trace at one point."""

    def __init__(self, traced: Traced, values: Point, loose: bool) -> None:
        self.traced, self.loose = traced, loose
        leaves = [(np.ravel(traced.values[name]), _entries(values[name])) for name in traced.domains]
        variables = {symbol.term: number for symbols, numbers in leaves for symbol, number in zip(symbols, numbers)}
        self.value = Interpreter(variables).value

    def difference(self, run: Run) -> str:
        """Raises Tie."""
        ran, excused = iter(run.recorder.entries), False
        for step in self.traced.goal.without_hints().steps:
            truth = self.value(step.condition)
            if step.kind == "defined":
                if not truth:
                    undefined = isinstance(run.ending, Undefined | ZeroDivisionError | Tie) and not next(ran, None)
                    return "" if undefined or excused else "only the trace is undefined"
            elif step.kind == "assume" and step.line is None:  # what an assert adds
                excused |= not truth
            elif self.value(step.path):
                if (entry := next(ran, None)) is None:
                    stopped = isinstance(run.ending, Tie) or (excused and run.ending is not None)
                    return "" if stopped else "the run ends first"
                if difference := self._at(step, truth, entry):
                    return difference
                excused |= not truth
            if step.kind == "assume" and step.condition is FALSE:
                return ""  # the trace ends here
        if next(ran, None):
            return "the trace ends first"
        if isinstance(run.ending, Undefined) and not excused:
            return "only the run is undefined"
        return self._missing(run.recorder.compared)

    def _missing(self, compared: list[Sides]) -> str:
        """A step shows only the tightest of its comparisons. The trace must have made the others too."""
        leaves = [term for term in self.traced.builder.order if term.operation in SPELLINGS]
        made = [sides for leaf in leaves for sides in self._spellings(leaf)] + self.traced.recorder.compared
        rational = {sides for sides in made if not _is_irrational(sides)}
        irrational = islice(filter(_is_irrational, compared), MAX_IRRATIONAL)
        for seen in chain(filterfalse(_is_irrational, compared), irrational):
            if (_is_irrational(seen) or seen not in rational) and not _is_among(seen, made):
                return f"the trace has no comparison with the sides {decimal(seen[1])} and {decimal(seen[2])}"
        return ""

    def _at(self, step: Step, truth: bool, entry: Entry) -> str:
        what = f"{'the hypothesis' if step.kind == 'assume' else 'the statement'} {step.name}".strip()
        if (step.kind, step.name) != (entry.kind, entry.name):
            return f"{what} is out of place"
        if holds(entry.value) not in (None, truth):
            return f"{what} is {truth} in the trace"
        if isinstance(entry.value, Comparison) and not self._has_sides(step, entry.value):
            return f"the sides of {what} have other values"
        return ""

    def _has_sides(self, step: Step, seen: Comparison) -> bool:
        """Whether the trace made this comparison: in this step, or where a constant settled it."""
        leaves = self._comparisons([step.condition, *self.traced.builder.absorbed])
        constants = ((seen.relation, a, b) for _, a, b in self.traced.recorder.compared)
        made = chain(chain.from_iterable(map(self._spellings, leaves)), constants)
        return _is_among((seen.relation, seen.left, seen.right), made)

    def _comparisons(self, conditions: list[Term]) -> Iterator[Term]:
        pending, seen = conditions[::-1], set(conditions)
        while pending:
            if (condition := pending.pop()).operation in SPELLINGS:
                yield condition
            else:
                pending += [argument for argument in condition.arguments if argument not in seen]
                seen.update(condition.arguments)

    def _spellings(self, leaf: Term) -> list[Sides]:
        operation, sides = leaf.operation, leaf.arguments
        try:
            left, right = map(self.value, sides)
        except Undefined:  # it lies past the end of this run
            return []
        # Where < is read as <=, the trace always has the second and the run only if the first fails.
        spellings = SPELLINGS["lt"] | SPELLINGS["le"] if self.loose and operation != "eq" else SPELLINGS[operation]
        return [(relation, right, left) if swapped else (relation, left, right) for relation, swapped in spellings]


def _is_irrational(sides: Sides) -> bool:
    return isinstance(sides[1], Ball) or isinstance(sides[2], Ball)


def _is_among(seen: Sides, made: Iterable[Sides]) -> bool:
    """A trace does not record that a value is compared with itself."""
    relation, left, right = seen
    return any(relation == other and is_same(left, a) and is_same(right, b) for other, a, b in made) or is_same(
        left, right
    )


def is_same(a: Any, b: Any) -> bool:
    if isinstance(a, Ball) or isinstance(b, Ball):
        one, other = enclosure(a), enclosure(b)
        return one.overlaps(other) or not (one.is_finite() and other.is_finite())
    return bool(a == b)


def _entries(value: Any) -> Any:
    return np.asarray(value, dtype=object).ravel()
