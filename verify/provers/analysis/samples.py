"""Values at sample points, which steer the search away from what is false. They prove nothing."""

import math
import random
from fractions import Fraction

from flint import arb, fmpq

from verify.kernel.analysis.problems import Problem, margin
from verify.kernel.proofs import Work
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, subterms

NEAR_ENDS = [1e-7, 1e-3, 0.02]
SHARES = sorted([*NEAR_ENDS, *((k + 0.37) / 14 for k in range(14)), *(1 - share for share in NEAR_ENDS)])
POINTS_IN_A_BOX = 48
VALUES_PER_UNIT = 2  # of work
Truth = bool | None  # None where it cannot be told


def along(low: arb, high: arb, share: float) -> arb:
    """The point so far along a range, which may be infinite."""
    if low.is_finite() and high.is_finite():
        return (low + (high - low) * share).mid()
    if low.is_finite() or high.is_finite():
        return (low + share / (1 - share) if low.is_finite() else high - (1 - share) / share).mid()
    return arb(share / (1 - share) - (1 - share) / share)


def _compare(operation: str, left: arb, right: arb) -> Truth:
    if operation == "eq":
        return False if left != right else True if left == right else None
    if left < right or (operation == "le" and left <= right):
        return True
    return False if left > right or (operation == "lt" and left >= right) else None


def _connect(operation: str, *truths: Truth) -> Truth:
    if operation == "not":
        return None if truths[0] is None else not truths[0]
    decisive = operation == "or"
    return decisive if decisive in truths else None if None in truths else not decisive


class Samples:
    """The values of terms at a list of points."""

    def __init__(self, points: dict[Term, list[arb]], work: Work) -> None:
        self.values: dict[Term, list] = dict(points)
        self.count, self.work = max(map(len, points.values()), default=1), work

    def of(self, root: Term) -> list:
        for term in subterms([root], self.values):
            self.work.charge(self.count // VALUES_PER_UNIT + 2)
            self.values[term] = self._operate(term, [self.values[argument] for argument in term.arguments])
        return self.values[root]

    def _operate(self, term: Term, columns: list[list]) -> list:
        row = OPERATIONS[term.operation]
        if row.kind == "leaf":
            value = term.value if row.condition else arb(fmpq(*term.value)) if term.value else arb.pi()
            return [value] * self.count
        if row.condition:
            combine = _compare if row.kind == "comparison" else _connect
            return [combine(row.name, *arguments) for arguments in zip(*columns)]
        if row.name == "where":
            return [a.union(b) if truth is None else a if truth else b for truth, a, b in zip(*columns)]
        return list(map(row.ball, *columns)) if row.ball else [arb.nan()] * self.count

    def inside(self, problem: Problem) -> list[int]:
        """The points that meet the hypotheses."""
        truths = [self.of(hypothesis) for hypothesis in problem.hypotheses]
        return [k for k in range(self.count) if all(truth[k] for truth in truths)]

    def refute(self, problem: Problem) -> bool:
        truths = self.of(problem.conclusion)
        if problem.conclusion.operation == "not" and not problem.hypotheses and not any(x.integer for x in problem.box):
            return len(self.signs(problem, margin(problem.conclusion)[0].arguments[0])) > 1
        return any(truths[k] is False for k in self.inside(problem))

    def signs(self, problem: Problem, term: Term) -> set[int]:
        values = self.of(term)
        return {1 if values[k] > 0 else -1 for k in self.inside(problem) if not values[k].contains(0)}


def spread_over(problem: Problem, work: Work) -> Samples:
    points = {}
    for x, side in problem.cell.items():
        shares = SHARES
        if len(problem.cell) > 1:
            draw = random.Random(x.value[0])
            shares = [draw.choice(SHARES) * (1 - 1e-8 * draw.random()) for _ in range(POINTS_IN_A_BOX)]
            shares = [share * (1 - draw.random() / 20) if 0.01 < share < 0.99 else share for share in shares]
        points[x] = [along(side.low, side.high, share) for share in shares]
        if x.integer:
            rounded = [(value + 0.5).floor() for value in points[x]]
            inside = [n for n in rounded if side.low < n < side.high] or [arb.nan()]
            points[x] = [n if side.low < n < side.high else inside[0] for n in rounded]
        work.charge(3 * len(shares))
    return Samples(points, work)


def simple_fraction(value: arb, within: float) -> Fraction | None:
    """One with a small denominator."""
    if not math.isfinite(number := float(value)):
        return None
    exact = Fraction(number)
    return next((near for k in range(16) if abs((near := exact.limit_denominator(10**k)) - exact) <= within), None)
