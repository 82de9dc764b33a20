"""How near each instance comes to breaking one part of a claim. It steers the search and decides nothing."""

import math
from functools import partial

import numpy as np

from verify.batch import sweeps
from verify.batch.instructions import LANES
from verify.hunt.prepared_case import PreparedCase
from verify.instances.evaluate import Run, holds
from verify.language.comparisons import Comparison
from verify.numbers.recipes import enclosure
from verify.numbers.state import precision
from verify.numbers.text import decimal
from verify.results import Slack
from verify.terms.goal import Goal
from verify.terms.term import Term

BROKEN_HYPOTHESIS = 2.0  # scores above this are penalties; margins lie between -1 and 1
NO_SCORE = 4.0
LOOK_UP_COST = 40  # of a score that is known already
TIE_SCORES = 5  # a tie costs so many scores more


def steerable_parts(goal: Goal) -> list[str]:
    """The parts with an inequality in them. An identity has no margin."""
    steerable: set[Term] = set()
    for term in goal.terms:
        joins_one = term.operation in ("and", "or") and not steerable.isdisjoint(term.arguments)
        if joins_one or term.operation in ("lt", "le", "not"):
            steerable.add(term)
    return list(dict.fromkeys(s.name for s in goal.steps if s.kind == "state" and s.condition in steerable))


def margin(run: Run, part: str, softness: float = 0.0) -> float:
    """The score of a detailed run."""
    if run.outcome in ("refuted", "error"):
        return -1.0
    best = NO_SCORE
    for entry in run.recorder.entries:
        value = entry.value
        size = value.margin(softness) if isinstance(value, Comparison) else 1.0 if value else -1.0
        if entry.kind == "state" and entry.name == part:
            size = 1.0 if isinstance(value, Comparison) and value.vanishes else size  # as on a tape
            best = min(best, max(size, 0.0) if getattr(value, "relation", "") != "==" else 1.0)
        elif entry.kind == "assume" and not holds(value):
            best = min(best, BROKEN_HYPOTHESIS + abs(size))
    return best if math.isfinite(best) else NO_SCORE


def _bounds_of(run: Run, part: str) -> list[Comparison]:
    """The inequalities that a part states in a detailed run."""
    values = [entry.value for entry in run.recorder.entries if entry.kind == "state" and entry.name == part]
    return [value for value in values if isinstance(value, Comparison) and value.relation != "=="]


def is_excused(run: Run, part: str) -> bool:
    """Whether the part held only by an alternative, such as a failed hypothesis, so that no bound was put to a test."""
    return {bound.optional for bound in _bounds_of(run, part)} == {True}


def slack(run: Run, part: str, size: dict[str, int]) -> Slack | None:
    """The tightest inequality of a part in a detailed run."""
    bounds = [bound for bound in _bounds_of(run, part) if not bound.optional]
    if not bounds:
        return None
    tightest = min(bounds, key=lambda bound: (bound.vanishes, bound.margin()))
    with precision(run.bits):
        sides = sorted((enclosure(tightest.left).mid(), enclosure(tightest.right).mid()))
        gap = tightest.gap()
        ratio = decimal(sides[0] / sides[1], 6) if sides[0] > 0 else None
        return Slack(size, "0" if gap.contains(0) else decimal(gap, 6), ratio, tie=tightest.holds is None)


class Landscape:
    """Scores columns of weights: by a float tape if there is one, and otherwise by plain runs."""

    def __init__(self, prepared: PreparedCase, part: str) -> None:
        self.prepared, self.part, self.spent = prepared, part, 0.0
        steerable = prepared.traced and part in steerable_parts(prepared.traced.goal)
        self.tape = prepared.batch.steering(part) if steerable else None
        self.cost = prepared.costs.score(self.tape)
        self.known: dict[tuple[float, ...], float] = {}

    def __call__(self, weights: np.ndarray, softness: np.ndarray | float = 0.0) -> np.ndarray:
        columns = weights.shape[1]
        if self.tape is None:
            softness = np.broadcast_to(softness, columns)
            return np.array(
                [self._plain(row, soft) for row, soft in zip(sweeps.as_integers(weights.T), softness.tolist())]
            )
        self.spent += self.cost * LANES * math.ceil(columns / LANES)
        if columns <= LANES:
            return sweeps.run_given(self.tape, weights, softness)
        blocks = np.array_split(weights, range(LANES, columns, LANES), axis=1)
        return np.concatenate(list(map(partial(sweeps.run_given, self.tape, softness=softness), blocks)))

    def _plain(self, weights: list[int], softness: float) -> float:
        key = (*weights, softness)
        self.spent += LOOK_UP_COST if key in self.known else self.cost
        if key not in self.known:
            run = self.prepared.run(weights, detailed=True)
            self.spent += TIE_SCORES * self.cost * (run.outcome == "tie")
            self.known[key] = margin(run, self.part, softness)
        return self.known[key]
