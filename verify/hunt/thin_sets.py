"""Search within hypotheses that a random instance next to never meets.

SLSQP, in floats, treats each hypothesis as a constraint of its own. From where it ends, it moves to a point that has
room on every side, so that rounding to fractions breaks nothing. Every candidate is run exactly.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from verify.hunt.costs import random_weights
from verify.hunt.in_floats import Rows, has_floats, in_floats, room_in
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.projection import joined, numbers_of, values_of
from verify.kernel.verdict import Findings
from verify.numbers.values import Q, approximate
from verify.terms.goal import Goal
from verify.terms.term import Term, subterms

MAX_VARIABLES, MAX_TERMS = 80, 6000
PROBES, THIN = 40, 0.06  # random instances; the hypotheses are thin if no more than this share meets them
ITERATIONS, NOISE, DIFFERENCE = 80, 1e-9, 1e-7
BOX, WIDE_BOX = 100.0, 1e6  # how far a variable may move: to break the bound; to meet the hypotheses
ENOUGH_ROOM = 1.0
TERM_WORK, STEP_WORK, ALGEBRA_WORK = 2, 250, 0.002  # of a step: for each term; at least; and for SLSQP's own part
SEARCH_SHARE = 0.7  # of the work; the rest is for a random walk among the instances
GRIDS = (1, 2, 4, 10, 20, 50, 100, 300, 10**3, 10**4, 10**6, 10**9)
CHAINS, WALK_STEPS, WALK_GRID = 32, 10, 10**6


def hypotheses_of(goal: Goal) -> list[Term]:
    return [step.condition for step in goal.steps if step.kind == "assume" and step.line]


class _Problem:
    """A point is a column of floats, one for each variable of the goal."""

    def __init__(self, prepared: PreparedCase, goal: Goal, seed: int, work: float) -> None:
        self.prepared, self.variables, self.left = prepared, [v.term for v in goal.variables], work
        self.source, self.random, self.findings = random.Random(seed), np.random.default_rng(seed), Findings()
        self.free = np.flatnonzero([not variable.integer for variable in self.variables])
        given = [*goal.domain, *hypotheses_of(goal)]
        self.assumed = room_in(hypotheses_of(goal))
        self.room = room_in([*given, *(step.condition for step in goal.steps if step.kind == "defined")])
        equations = [term for c in given for term in joined(c, "and") if term.operation == "eq"]
        self.zero = [term.arguments[0] - term.arguments[1] for term in equations]
        stated = [term for step in goal.steps if step.kind == "state" for term in joined(step.condition, "and")]
        self.bounds = [term for term in stated if term.operation in ("lt", "le")]

    def evaluator(self, roots: list[Term]) -> Rows:
        values, work = in_floats(roots, {}, self.variables), STEP_WORK + TERM_WORK * len(subterms(roots))

        def rows(points: np.ndarray) -> np.ndarray:
            self.left -= work
            return np.nan_to_num(values(points), nan=-BOX, posinf=1 / NOISE, neginf=-1 / NOISE)

        return rows

    def random_point(self) -> np.ndarray:
        traced, space = self.prepared.traced, self.prepared.space
        assert traced is not None
        numbers = numbers_of(traced, space.build(random_weights(space.knobs, self.source, self.source.randint(2, 6))))
        return np.array([approximate(numbers[variable]) for variable in self.variables])

    def is_thin(self) -> bool:
        points = np.array([self.random_point() for _ in range(PROBES)]).T
        return bool((self.evaluator(self.assumed)(points) >= 0).all(axis=0).mean() <= THIN)

    def maximise(self, gain: Term | None, room: list[Term], start: np.ndarray, box: float) -> tuple[np.ndarray, float]:
        """Keeps `room` from being negative. With no `gain`, it makes the least of `room` as large as it can."""
        from scipy.optimize import minimize

        free, split = self.free, len(room)
        rows = self.evaluator([*room, *self.zero, *([] if gain is None else [gain])])
        last: dict[bytes, tuple[np.ndarray, np.ndarray]] = {}

        def with_slopes(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            """The last entry of x is the least room that is asked for, and the last row is the gain."""
            if x.tobytes() not in last:
                steps = DIFFERENCE * (np.abs(x) + 1 / BOX)
                moved = x[:, None] + np.c_[np.zeros(len(x)), np.diag(steps)]
                points = np.repeat(start[:, None], len(x) + 1, axis=1)
                points[free] = moved[:-1]
                table = rows(points) if gain is not None else np.r_[rows(points), moved[-1:]]
                table[:split] -= moved[-1]
                self.left -= ALGEBRA_WORK * len(x) ** 2 * (len(x) + len(table))
                last.clear()
                last[x.tobytes()] = table[:, 0].copy(), (table[:, 1:] - table[:, :1]) / steps
            return last[x.tobytes()]

        constraints = [
            {"type": kind, "fun": lambda x, s=own: with_slopes(x)[0][s], "jac": lambda x, s=own: with_slopes(x)[1][s]}
            for kind, own in (("ineq", slice(split)), ("eq", slice(split, -1)))
        ]
        bounds = [(x - box, x + box) for x in start[free]] + [
            (-np.inf, min(box, ENOUGH_ROOM)) if gain is None else (0, 0)
        ]
        found = minimize(
            lambda x: (-with_slopes(x)[0][-1], -with_slopes(x)[1][-1]),
            np.r_[start[free], 0.0],
            method="SLSQP",
            jac=True,
            bounds=bounds,
            constraints=constraints[: 1 + bool(self.zero)],
            options={"maxiter": ITERATIONS, "ftol": NOISE},
        )
        point = start.copy()
        point[free] = np.nan_to_num(found.x[:-1])
        return point, -found.fun

    def judge(self, point: np.ndarray, grid: int) -> None:
        prepared = self.prepared.projected
        assert prepared.traced is not None
        exact = {v: round(x) if v.integer else Q(round(x * grid), grid) for v, x in zip(self.variables, point.tolist())}
        self.left -= 2 * prepared.costs.run
        with suppress(ArithmeticError):
            weights = prepared.space.weights(prepared.space.case | values_of(prepared.traced, exact))
            prepared.judge(partial(prepared.space.build, weights), self.findings)

    def attack(self, bound: Term) -> None:
        left, right = bound.arguments
        start, _ = self.maximise(None, self.room, self.random_point(), WIDE_BOX)
        point, gain = self.maximise((left - right) / (abs(left) + abs(right)), self.room, start, BOX)
        if gain > NOISE:
            room = [*self.room, left - right]
            inside, _ = self.maximise(None, room, point, np.abs(point[self.free]).max() / 2)
            for candidate, grid in self._rounded(room, [inside, point]):
                if not self.findings.broken:
                    self.judge(candidate, grid)

    def _rounded(self, room: list[Term], points: list[np.ndarray]) -> Iterator[tuple[np.ndarray, int]]:
        """Coarsest first, those roundings that floats take to be witnesses."""
        rows = self.evaluator(room)
        for point in points:
            for grid in GRIDS:
                columns = np.floor(point[:, None] * grid + self.random.random((len(point), CHAINS))) / grid
                columns[:, 0] = np.round(point * grid) / grid
                yield from ((column, grid) for column in columns.T[(rows(columns) >= 0).all(axis=0)][:1])

    def wander(self) -> None:
        """Each chain takes longer steps while they stay within the hypotheses, and shorter ones otherwise."""
        centre, room = self.maximise(None, self.room, self.random_point(), WIDE_BOX)
        points, rows = np.repeat(centre[:, None], CHAINS, axis=1), self.evaluator(self.room)
        lengths = np.full(CHAINS, 1 / BOX)
        while room > 0 and self.left > 0 and not self.findings.broken:
            for _ in range(WALK_STEPS):
                moved = points.copy()
                moved[self.free] += lengths * self.random.normal(size=(len(self.free), CHAINS))
                inside = (rows(moved) > 0).all(axis=0)
                points, lengths = np.where(inside, moved, points), np.minimum(lengths * np.where(inside, 2, 0.7), BOX)
            for point in points.T:
                if self.left > 0:
                    self.judge(point, WALK_GRID)


def search_within(prepared: PreparedCase, seed: int, work: float) -> Findings:
    """Does nothing unless the case has thin inequalities among its hypotheses."""
    if prepared.traced is None or not prepared.space.regular:
        return Findings()
    goal = prepared.traced.goal.without_hints()
    if not has_floats(goal.terms) or len(goal.variables) > MAX_VARIABLES or len(goal.terms) > MAX_TERMS:
        return Findings()
    problem = _Problem(prepared, goal, seed, work)
    with np.errstate(all="ignore"):
        if problem.assumed and len(problem.free) and problem.is_thin():
            while problem.bounds and problem.left > (1 - SEARCH_SHARE) * work and not problem.findings.broken:
                problem.attack(problem.source.choice(problem.bounds))
            problem.left = (1 - SEARCH_SHARE) * work
            problem.wander()
    return problem.findings
