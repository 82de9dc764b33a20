"""Makes a witness simple enough to check by hand. Each step keeps it only if an exact run still fails."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from verify.domains.base import EmptyDomain
from verify.domains.choice import Choice
from verify.domains.strategies import Strategy
from verify.hunt.enumeration import enumerate_span
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.search import roundings, search
from verify.instances.evaluate import Run, evaluate
from verify.instances.space import Point, decode
from verify.numbers.formulas import has_irrational, nearest_fractions
from verify.numbers.values import Q
from verify.results import Example
from verify.usercode.copies import fresh

SCALES = [*range(1, 101), *(int(100 * 1.25**k) for k in range(1, 90))]
LEAST_RUNS, BUILD_RUNS = 20, 0.2  # whatever the work; what building a candidate counts as
DENOMINATOR_SIZE = 4  # a denominator makes a witness as much harder to check as a numerator so many times its size
FEW_FACTORS, MANY_ROWS, FEW_ROWS = 4, 60, 6  # the simplest rows of each factor that are tried: for so few; for more
SEARCHES = 6  # under lower caps
LONG_LISTING, SHORT_LISTING, LEAST_LISTED = 4, 0.2, 50  # times the work; and instances


def _numbers(value: Any) -> list[Any]:
    return [x for x in (value.flat if isinstance(value, np.ndarray) else [value]) if type(x) in (int, Q)]


def failing_parts(example: Example) -> list[str]:
    return [check.name for check in example.evidence.false_statements()]


class _Shrinker:
    def __init__(self, prepared: PreparedCase, example: Example, work: float) -> None:
        self.prepared, self.space, self.outcome = prepared, prepared.unprojected.space, example.evidence.outcome
        self.runs_left = max(work / prepared.costs.run, LEAST_RUNS)
        self.tried: set[tuple[int, ...]] = set()
        self.weights: list[int] = []
        self.best: Any = None

    def complexity(self, weights: list[int]) -> Any:
        values = self.prepared.space.build(weights)
        # An irrational witness is as simple as the fractions that it is made from, and any rational one is simpler.
        if irrational := any(map(has_irrational, values.values())):
            values = self.space.build(weights)
        size = negatives = 0
        for numbers in (_numbers(values[name]) for name in self.space.names):
            # Over a common denominator, as a person would check it; and whole numbers are much easier.
            scale = math.lcm(*(x.denominator for x in numbers))
            size += sum(abs(x.numerator) * (scale // x.denominator) + DENOMINATOR_SIZE * scale for x in numbers)
            negatives += sum(x < 0 for x in numbers)
        distances = [abs(weight - knob.origin) for weight, knob in zip(weights, self.space.knobs)]
        return irrational, size, sum(distances), negatives, distances

    def consider(self, weights: list[int]) -> bool:
        if self.runs_left <= 0 or tuple(weights) in self.tried:
            return False
        self.tried.add(tuple(weights))
        self.runs_left -= BUILD_RUNS
        try:
            complexity = self.complexity(weights)
        except Exception:  # a domain that follows other variables may be empty, or raise
            return False
        if self.best is not None and complexity >= self.best:
            return False
        self.runs_left -= 1
        if self.prepared.run(weights).outcome != self.outcome:
            return False
        self.weights, self.best = weights, complexity
        return True

    def consider_values(self, values: Point) -> bool:
        try:
            return self.consider(self.space.weights(values))
        except (ValueError, EmptyDomain):
            return False

    def _groups(self) -> Iterator[list[tuple[str, Any]]]:
        """All the numbers together, then each variable, then each row."""
        values = self.space.build(self.weights)
        names = [
            n
            for n in self.space.names
            if _numbers(values[n]) and not isinstance(self.space.domain(n, values), Choice | Strategy)
        ]
        if len(names) > 1:
            yield [(name, ...) for name in names]
        for name in names:
            yield [(name, ...)]
        for name in names:
            if np.ndim(values[name]) == 2:
                yield from ([(name, row)] for row in range(len(values[name])))

    def _mapped(self, values: Point, group: list[tuple[str, Any]], function: Callable[[Any], Any]) -> Point:
        def change(x: Any) -> Any:
            return x if type(x) not in (int, Q) else round(function(x)) if type(x) is int else Q(function(x))

        changed = dict(values)
        for name, row in group:
            if isinstance(values[name], np.ndarray):
                changed[name] = values[name].copy()
                changed[name][row] = np.frompyfunc(change, 1, 1)(values[name][row])
            else:
                changed[name] = change(values[name])
        return changed

    def round_together(self) -> None:
        """Many claims hold up under scaling, so round to integers as well as to fractions."""
        for group in list(self._groups()):
            values = self.space.build(self.weights)
            numbers = [x for name, row in group for x in _numbers(values[name] if row is ... else values[name][row])]
            top = Fraction(max(map(abs, numbers), default=0)) or Fraction(1)
            longest = max(top, Fraction(1)) * math.lcm(*(x.denominator for x in numbers))
            for scale in (s for s in SCALES if s <= longest and self.runs_left > 0):
                ways = partial(_nearest, scale / top, 1), partial(_nearest, scale, scale), partial(_simple, scale)
                if any(self.consider_values(self._mapped(values, group, rounding)) for rounding in ways):
                    break

    def simplest_rows(self) -> None:
        start = 0
        for factor in self.space.factors if self.space.regular else ():
            for _, row in islice(factor.rows(), MANY_ROWS if len(self.space.factors) <= FEW_FACTORS else FEW_ROWS):
                if self.consider([*self.weights[:start], *row, *self.weights[start + factor.width :]]):
                    break
            start += factor.width

    def lower_each_weight(self) -> None:
        for k, knob in enumerate(self.space.knobs):
            self.consider([*self.weights[:k], knob.fit(-self.weights[k]), *self.weights[k + 1 :]])
            step = self.weights[k] - knob.origin
            while step and self.runs_left > 0:
                fits = abs(step) <= abs(self.weights[k] - knob.origin)
                if not (fits and self.consider([*self.weights[:k], self.weights[k] - step, *self.weights[k + 1 :]])):
                    step = int(math.copysign(1, step)) * (abs(step) // 2)

    def lower_together(self) -> None:
        """Brings all the weights, or those of one variable, nearer their origins by the same amount."""
        knobs = self.space.knobs
        for slot in (slice(0, len(knobs)), *self.space.slots.values()):
            step = max((abs(w - knob.origin) for w, knob in zip(self.weights[slot], knobs[slot])), default=0)
            while step and self.runs_left > 0:
                weights = list(self.weights)
                for k in range(slot.start, slot.stop):
                    weights[k] -= max(-step, min(step, weights[k] - knobs[k].origin))
                if not self.consider(weights):
                    step //= 2

    def polish(self) -> None:
        before = None
        while before != self.best and self.runs_left > 0:
            before = self.best
            self.round_together()
            self.simplest_rows()
            self.lower_together()
            self.lower_each_weight()

    def search_smaller(self, part: str, seed: int, work: float) -> None:
        """Rounding cannot jump between valleys; a search under a lower cap can."""
        knobs = self.space.knobs
        for attempt in range(SEARCHES):
            top = max((abs(w) for w, knob in zip(self.weights, knobs) if knob.is_open), default=0)
            if top <= 3:
                return
            cap = min(top // 2, 1000 if top > 4000 else 60) if attempt % 2 == 0 or top < 8 else top * 3 // 4
            start = [k.fit(max(w * cap // top, k.lo)) if k.is_open else w for w, k in zip(self.weights, knobs)]
            hunt = search(self.prepared, part, seed + attempt, work / SEARCHES, [start], descent=False, cap=cap)
            if found := hunt.findings.failures.get(self.outcome):
                self.runs_left = max(self.runs_left, work / SEARCHES / self.prepared.costs.run)
                self.consider_values(decode(self.prepared.claim, found.values, self.prepared.sizes))
                self.polish()
            elif attempt % 2:
                return


def _nearest(scale: Any, denominator: int, x: Any) -> Fraction:
    return Fraction(round(Fraction(x) * scale), denominator)


def _simple(limit: int, x: Any) -> Fraction:
    return Fraction(x).limit_denominator(limit)


def _first_in_order(prepared: PreparedCase, example: Example, work: float) -> Example | None:
    """Enumeration may not have come as far as a sample did. In a finite domain it is worth a longer try."""
    work *= LONG_LISTING if prepared.space.count and len(prepared.knobs) == 1 else SHORT_LISTING
    cost = prepared.costs.lane if prepared.space.regular and prepared.batch.tape else prepared.costs.run
    span = range(max(int(work / cost), LEAST_LISTED))
    progress = enumerate_span(prepared, span, int(work / prepared.costs.run))
    return progress.findings.failures.get(example.evidence.outcome)


def shrink(prepared: PreparedCase, example: Example, seed: int, work: float) -> Example:
    """A simpler witness of the same kind in the same case, or the same one."""
    if not example.values or not prepared.knobs:
        return example
    listed = _first_in_order(prepared.unprojected, example, work)
    example, prepared = listed or example, prepared.projected
    shrinker = _Shrinker(prepared, example, work / 2)
    if shrinker.consider_values(decode(prepared.claim, example.values, prepared.sizes)):
        parts = [] if listed else failing_parts(example)
        for weights in roundings(prepared, parts[0], seed, work / 4, shrinker.weights) if parts else ():
            shrinker.consider([knob.fit(weight) for knob, weight in zip(prepared.knobs, weights)])
        shrinker.polish()
        if parts:
            shrinker.search_smaller(parts[0], seed, work / 3)
        example = prepared.example(partial(prepared.space.build, shrinker.weights), prepared.run(shrinker.weights))
    return _shrink_strategies(prepared, example)


def _shrink_strategies(prepared: PreparedCase, example: Example) -> Example:
    for name, domain in prepared.space.fixed.items():
        if isinstance(domain, Strategy) and prepared.space.regular:
            example = _shrink_strategy(prepared, example, name, domain)
    return example


def _shrink_strategy(prepared: PreparedCase, example: Example, name: str, strategy: Strategy) -> Example:
    def build(value: Any) -> Point:
        return decode(prepared.claim, example.values, prepared.sizes) | {name: fresh(value)}

    def run(value: Any) -> Run:
        return evaluate(prepared.claim, partial(build, value), prepared.variant)

    for value in strategy.simplest(lambda value: run(value).outcome == example.evidence.outcome):
        with suppress(ValueError):  # an object that cannot be stored
            return prepared.example(partial(build, value), run(value))
    return example


def _length(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return max(value.shape, default=1)
    return len(value) if hasattr(value, "__len__") else 1


def carried_over(values: Point, target: PreparedCase, limit: int = 32) -> list[list[int]]:
    """Weights in another case for values like these, with an entry dropped or repeated at each position."""
    found: dict[tuple[int, ...], None] = {}
    longest = max([1, *map(_length, values.values())])
    for position in range(min(longest, limit)):
        with suppress(ValueError, KeyError, IndexError, ZeroDivisionError, EmptyDomain):
            moved = dict(target.space.case)
            for name in target.space.names:
                moved[name] = target.space.domain(name, moved).resized(nearest_fractions(values[name]), position)
            found[tuple(target.space.weights(moved))] = None
    return [list(weights) for weights in found]
