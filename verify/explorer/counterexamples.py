"""Several different counterexamples of one claim, with the smallest and the worst that were found.

The engines stop at the first failure, so this goes on from theirs: it wanders through the violated region,
and climbs towards a larger violation. The kernel confirms each one that is listed.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from verify.domains.base import OPEN, EmptyDomain
from verify.errors import ClaimError
from verify.explorer.catalogue import Loaded
from verify.explorer.views import Counterexample
from verify.hunt.costs import random_weights
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.search import search
from verify.hunt.shrinking import carried_over, shrink
from verify.instances.cases import cases, cases_at, open_sizes
from verify.instances.evaluate import Run
from verify.instances.space import TooLarge, is_in_case
from verify.language.comparisons import Comparison
from verify.language.variants import UNCHANGED
from verify.numbers.state import precision
from verify.numbers.text import from_text
from verify.plan.budget import SCALES
from verify.report.values import is_graph
from verify.results import Example, Values

MAX_CASES, NEARBY_CASES = 8, 60  # so many are explored, from among so many
STEP_WORK, LEAST_RUNS = 60, 12  # of a step, beside its detailed run; in a case, whatever they cost
STARTS = 4  # carried over to another case, or handed to a search
WORK = 1_200_000  # in the engines' units, at the standard effort
LONGEST = 100  # weights stay below this, or twice the witness's, so that the worst is still readable


@dataclass
class _Found:
    stored: Values
    case: int
    parts: tuple[str, ...]
    severity: tuple[float, float]
    size: tuple[int, int]
    numbers: list[Any]


def _leaves(stored: Any) -> Iterator[Any]:
    if isinstance(stored, list | dict):
        for item in stored.values() if isinstance(stored, dict) else stored:
            yield from _leaves(item)
    else:
        yield stored


def _likeness(value: Any) -> Any:
    """The same for graphs that differ only in their labels, since those are not different counterexamples."""
    if not is_graph(value):
        return value
    neighbours = [[a + b - v for a, b in value["edges"] if v in (a, b)] for v in range(value["vertices"])]
    return sorted(sorted(len(neighbours[other]) for other in own) for own in neighbours)


def _height(leaf: Any) -> int:
    try:
        value = from_text(leaf)
    except ValueError:
        return len(str(leaf))
    return abs(value.numerator) + value.denominator


def _severity(run: Run) -> tuple[float, float]:
    """The relative gap, which stops at 1 once a side is zero; then a gap that goes on growing. -1 without sides."""
    broken = [entry.value for entry in run.broken]
    with precision(run.bits):
        gaps = [(-value.margin() + 0.0, -value.margin(1)) for value in broken if isinstance(value, Comparison)]
    return max(gaps, default=(-1.0, -1.0))


class _Hunt:
    def __init__(self, loaded: Loaded, witness: Example) -> None:
        self.loaded, self.witness, self.outcome = loaded, witness, witness.evidence.outcome
        self.random = random.Random(loaded.settings.seed)
        self.cases = cases(loaded.claim, loaded.settings.sizes)
        if not any(is_in_case(loaded.claim, witness.values, case) for case, _ in self.cases):  # past the first sizes
            size = {name: witness.values[name] for name in open_sizes(loaded.claim, self.cases)}
            self.cases += cases_at(loaded.claim, loaded.settings.sizes, (), size)
        self.home = next(i for i, (case, _) in enumerate(self.cases) if is_in_case(loaded.claim, witness.values, case))
        self.found: dict[str, _Found] = {}
        self.keep(self.home, witness.values, loaded.run(witness.values))

    def chosen_cases(self) -> list[int]:
        """The witness's own, the next few, and some spread over a stretch beyond."""
        later = [*range(self.home + 1, len(self.cases)), *reversed(range(self.home))][:NEARBY_CASES]
        near, far = later[: MAX_CASES // 2], later[MAX_CASES // 2 :]
        return [self.home, *near, *sorted(self.random.sample(far, min(len(far), MAX_CASES - len(near) - 1)))]

    def keep(self, case: int, stored: Values, run: Run) -> _Found:
        parts = dict.fromkeys(entry.name for entry in run.broken)
        numbers = list(_leaves(stored))
        size = sum(self.cases[case][1].values()), sum(map(_height, numbers))
        found = _Found(stored, case, tuple(parts), _severity(run), size, numbers)
        self.found.setdefault(repr([_likeness(value) for value in stored.values()]), found)
        return found

    def attempt(self, case: int, prepared: PreparedCase, weights: list[int]) -> _Found | None:
        run = prepared.run(weights, detailed=True)
        if run.outcome == self.outcome:
            with suppress(ValueError):  # an object that cannot be stored
                return self.keep(case, prepared.space.encode(prepared.space.build(weights)), run)
        return None

    def explore(self, case: int, work: float) -> None:
        prepared = PreparedCase(self.loaded.claim, self.cases[case][0], UNCHANGED, self.loaded.settings.sizes)
        runs = max(int(work / (2 * prepared.costs.run + STEP_WORK)), LEAST_RUNS) if prepared.knobs else 0
        if case == self.home:  # the start may be a user's own point
            simpler = shrink(prepared, self.witness, self.loaded.settings.seed, work / 2).values
            self.keep(case, simpler, self.loaded.run(simpler))
        prepared = prepared.projected
        values, starts = self.loaded.decode(self.witness.values), []
        with suppress(ValueError, TypeError, AttributeError):
            starts = [prepared.space.weights(values)] if case == self.home else carried_over(values, prepared, STARTS)
        starts += [random_weights(prepared.knobs, self.random, 1 + k % 5) for k in range(max(runs // 5, 1))]
        failing = [(found, weights) for weights in starts if (found := self.attempt(case, prepared, weights))]
        if not failing and prepared.knobs:
            failing = self._search(case, prepared, starts[:STARTS], work)
        if failing:
            self._climb(case, prepared, *max(failing, key=lambda pair: pair[0].severity), runs * 4 // 5)

    def _search(self, case: int, prepared: PreparedCase, starts: list[list[int]], work: float) -> list[Any]:
        seed, part = self.random.getrandbits(32), (*next(iter(self.found.values())).parts, "")[0]
        example = search(prepared, part, seed, work, starts, descent=False).findings.failures.get(self.outcome)
        if example is None:
            return []
        weights = prepared.space.weights(self.loaded.decode(shrink(prepared, example, seed, work).values))
        return [(found, weights)] if (found := self.attempt(case, prepared, weights)) else []

    def _climb(self, case: int, prepared: PreparedCase, best: _Found, weights: list[int], runs: int) -> None:
        cap = max(LONGEST, 2 * max(map(abs, weights), default=0))
        for _ in range(runs):
            moved = list(weights)
            for k in self.random.choices(range(len(moved)), k=self.random.choice((1, 1, 2, 3))):
                knob, reach = prepared.knobs[k], max(abs(moved[k]), 2) // self.random.choice((1, 1, 4))
                step = self.random.randint(1, max(reach, 1)) * self.random.choice((-1, 1))
                lo, hi = -cap if knob.lo == -OPEN else knob.lo, cap if knob.hi == OPEN else knob.hi
                moved[k] = max(min(moved[k] + step, hi), lo)
            if moved != weights and (found := self.attempt(case, prepared, moved)) and found.severity >= best.severity:
                best, weights = found, moved


def _difference(a: _Found, b: _Found) -> float:
    if (a.case, a.parts) != (b.case, b.parts):
        return 2.0 + (a.parts != b.parts)
    return round(sum(x != y for x, y in zip(a.numbers, b.numbers)) / max(len(a.numbers), 1), 1)


def _varied(chosen: list[_Found], pool: list[_Found], count: int) -> list[_Found]:
    """Adds, one at a time, whichever differs most from all those before it."""
    apart = [min(_difference(found, other) for other in chosen) for found in pool]
    while len(chosen) < min(count, len(pool)):
        untaken = (i for i, found in enumerate(pool) if not any(found is other for other in chosen))
        chosen.append(pool[max(untaken, key=apart.__getitem__)])
        apart = [min(distance, _difference(found, chosen[-1])) for distance, found in zip(apart, pool)]
    return chosen[:count]


def find_counterexamples(loaded: Loaded, witness: Example, count: int) -> list[Counterexample]:
    """At most `count`, each failing as the witness does. The same seed gives the same list."""
    hunt = _Hunt(loaded, witness)
    chosen_cases = hunt.chosen_cases()
    for case in chosen_cases:
        share = (2 if case == hunt.home else 1) / (len(chosen_cases) + 1)
        with suppress(EmptyDomain, TooLarge, ClaimError):
            hunt.explore(case, WORK * SCALES[loaded.settings.effort] * share)
    pool = sorted(hunt.found.values(), key=lambda found: found.size)
    smallest, worst = pool[0], max(pool, key=lambda found: found.severity)
    ranked = worst.severity[0] > 0  # where every violation is an equality, none is worse than another
    chosen = _varied([smallest, worst] if ranked and worst is not smallest else [smallest], pool, count)
    listing = [
        Counterexample(
            loaded.confirm(found.stored),
            ["smallest found"] * (found is smallest) + ["worst found"] * (found is worst and ranked),
            found.severity[0] if found.severity[0] >= 0 else None,
        )
        for found in chosen
    ]
    return [item for item in listing if item.example.evidence.outcome == hunt.outcome]
