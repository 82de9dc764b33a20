"""Moves each instance onto the equations that a claim assumes, so that sampling and search stay on them.

For each equation it solves for one variable, or for a factor that scales them all. It only proposes: a plain run
still has to show that the hypothesis is met. A tape computes the solution's formula, and so needs no such test.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from verify.batch.tape import Program
from verify.domains.base import Weights
from verify.hunt.costs import random_weights
from verify.hunt.equations import definedness, enclosed_root, solve
from verify.instances.space import Point, Space
from verify.numbers.identities import Irrational
from verify.numbers.state import Tie, Undefined
from verify.numbers.values import Ball, Q
from verify.terms.calculus import derivative
from verify.terms.goal import Goal, Step
from verify.terms.operations import OPERATIONS
from verify.terms.term import ONE, TRUE, Term, substitute, subterms, variable
from verify.trace.interpret import Interpreter
from verify.trace.tracer import Traced

MAX_EQUATIONS, MAX_TERMS = 12, 3000
MAX_PIVOTS, MAX_ENCLOSED = 6, 2  # the variables that it tries to solve for: by a formula, and without one
PROBES, PROBE_BITS = 12, 4  # the points at which a way of solving is tried
GOOD_ENOUGH = 0.6  # the share of them that land in the domain, weighted by the kind of solution:
RATIONAL, CLOSED_FORM, ENCLOSED = 1, 0.1, 0.005
EXTRA_WORK = {RATIONAL: 40, CLOSED_FORM: 700, ENCLOSED: 1500}  # of a plain run, for each equation
FACTOR = variable(-1)


@dataclass(frozen=True)
class Projection:
    moves: dict[Term, Term] = field(default_factory=dict)  # the new value of a variable, in terms of the old ones
    guards: tuple[Term, ...] = ()  # where they apply
    met: tuple[Term, ...] = ()  # the equations that then hold
    enclosed: tuple[Term, Term] | None = None  # a last equation with no formula, and its unknown; this comes first

    def after(self, moves: dict[Term, Term], guards: list[Term], equation: Term) -> "Projection":
        """Makes these moves first."""
        later = dict(zip(self.moves, substitute(self.moves.values(), moves)))
        conditions = [*definedness([*guards, *moves.values()]), *guards, *substitute(self.guards, moves)]
        return Projection(moves | later, tuple(conditions), (*self.met, equation))

    @property
    def kind(self) -> float:
        if self.enclosed:
            return ENCLOSED
        return RATIONAL if all(map(_is_rational, subterms(self.moves.values()))) else CLOSED_FORM

    @property
    def work(self) -> float:
        """That it adds to a plain run."""
        return EXTRA_WORK[self.kind] * len(self.met)

    def applied(self, old: dict[Term, Any]) -> dict[Term, Any] | None:
        """The new values of all the variables. Raises Undefined and Tie."""
        if self.enclosed:
            if (root := enclosed_root(*self.enclosed, Interpreter(old).value)) is None:
                return None
            old = old | {self.enclosed[1]: _as_value(self.enclosed[1], root)}
        value = Interpreter(old).value
        if not all(map(value, self.guards)):
            return None
        return old | {moved: _as_value(moved, value(term)) for moved, term in self.moves.items()}


def _is_rational(term: Term) -> bool:
    whole_power = term.operation == "pow" and term.arguments[1].integer
    return whole_power or OPERATIONS[term.operation].rational


def _as_value(moved: Term, number: Any) -> Any:
    return Irrational(number) if isinstance(number, Ball) else int(number) if moved.integer else Q(number)


class ProjectedSpace(Space):
    """Where the equations have no solution in the domain, an instance stays as it is, and misses a hypothesis."""

    def __init__(self, space: Space, traced: Traced, projection: Projection) -> None:
        vars(self).update(vars(space))
        self.traced, self.projection = traced, projection
        moved = dict.fromkeys([*projection.moves, *(projection.enclosed or ())[1:]], ONE)
        # The rest of the domain cannot have been left.
        self.domain_conditions = [c for c in traced.goal.domain if not moved.keys().isdisjoint(subterms([c]))]

    def build(self, weights: Weights) -> Point:
        values = super().build(weights)
        return self.moved(values) or values

    def moved(self, values: Point) -> Point | None:
        with suppress(Undefined):
            new = self.projection.applied(numbers_of(self.traced, values))
            if new and all(map(Interpreter(new).value, self.domain_conditions)):
                return values | values_of(self.traced, new)
        return None

    def program(self, plain: Program) -> Program | None:
        """The same on a tape."""
        projection = self.projection
        if projection.enclosed:
            return None
        sources = dict(zip(projection.moves, substitute(projection.moves.values(), plain.sources)))
        conditions = [*substitute(projection.guards, plain.sources), *self.domain_conditions]
        met = substitute([step.condition for step in plain.steps], dict.fromkeys(projection.met, TRUE))
        steps = [replace(step, condition=condition) for step, condition in zip(plain.steps, met)]
        return Program([*(Step("assume", c) for c in conditions), *steps], plain.sources | sources, plain.weights)


def numbers_of(traced: Traced, values: Point) -> dict[Term, Any]:
    """The value of each variable of the goal."""
    entries = ((np.ravel(traced.values[name]), np.asarray(values[name], dtype=object).flat) for name in traced.domains)
    return {symbol.term: number for symbols, numbers in entries for symbol, number in zip(symbols, numbers)}


def values_of(traced: Traced, numbers: dict[Term, Any]) -> Point:
    number = np.frompyfunc(lambda symbol: numbers[symbol.term], 1, 1)
    return {name: number(traced.values[name]) for name in traced.domains}


def joined(condition: Term, connective: str) -> list[Term]:
    """The conditions that it is the "and", or the "or", of."""
    found, pending = list[Term](), [condition]
    while pending and len(found) < MAX_TERMS:
        term = pending.pop()
        if term.operation == connective:
            pending += reversed(term.arguments)
        else:
            found.append(term)
    return found


def equations_of(goal: Goal) -> list[Term]:
    """Those without which the claim cannot fail: assumed before it states anything, or implying all that it states."""
    statements = [step for step in goal.steps if step.kind == "state"]
    before = goal.steps[: goal.steps.index(statements[0])] if statements else ()
    needed = [term for step in before if step.kind == "assume" for term in joined(step.condition, "and")]
    if len(statements) == 1:
        excuses = [term for term in joined(statements[0].condition, "or") if term.operation == "not"]
        premises = [term for excuse in excuses for term in joined(excuse.arguments[0], "and")]
        needed += [term for term in premises if not all(side.integer for side in term.arguments)]
    return list(dict.fromkeys(term for term in needed if term.operation == "eq"))


def project(space: Space, traced: Traced) -> ProjectedSpace | None:
    """None if there is no equation that it can solve."""
    equations = equations_of(traced.goal)[:MAX_EQUATIONS]
    if not (equations and space.regular) or len(subterms(equations)) > MAX_TERMS:
        return None
    source = random.Random(0)
    probes = [random_weights(space.knobs, source, PROBE_BITS) for _ in range(PROBES)]
    # The sum of a simplex must survive. Short equations come first, since their solutions complicate the rest least.
    touched = set(subterms(equations))
    sums = [c for c in traced.goal.domain if c.operation == "eq" and _reals_in(c) <= touched]
    equations.sort(key=lambda equation: (_is_curved(equation), len(subterms([equation]))))
    projected = _solved_in_turn(space, traced, sums + equations, probes)
    if len(equations) > 1 and _count_met(projected) < len(sums + equations):  # only the last may be solved by scaling
        projected = max(projected, _solved_in_turn(space, traced, sums + equations[::-1], probes), key=_count_met)
    return projected if projected and not set(projected.projection.met) <= set(sums) else None


def _count_met(projected: ProjectedSpace | None) -> int:
    return len(projected.projection.met) if projected else 0


def _solved_in_turn(
    space: Space, traced: Traced, equations: list[Term], probes: list[Weights]
) -> ProjectedSpace | None:
    """Each in the way that best keeps the probes in the domain. One that has no such way stays a hypothesis."""
    projected = None
    for equation in equations:
        best, so_far = 0.0, projected.projection if projected else Projection()
        for candidate in _candidates(so_far, equation, last=equation is equations[-1]):
            if best < candidate.kind * GOOD_ENOUGH:
                trial = ProjectedSpace(space, traced, candidate)
                score = candidate.kind * sum(_lands(trial, space.build(weights)) for weights in probes) / PROBES
                best, projected = (score, trial) if score > best else (best, projected)
    return projected


def _reals_in(term: Term) -> set[Term]:
    return {part for part in subterms([term]) if part.operation == "var" and not part.integer}


def _is_curved(equation: Term) -> bool:
    linear = ("eq", "add", "sub", "neg", "var")
    return any(_is_nonlinear(term) for term in subterms([equation]) if term.operation not in linear)


def _is_nonlinear(term: Term) -> bool:
    varying = [bool(_reals_in(argument)) for argument in term.arguments]
    return all(varying) if term.operation == "mul" else varying[1] if term.operation == "div" else any(varying)


def _lands(trial: ProjectedSpace, values: Point) -> bool:
    with suppress(Tie, Undefined):  # the equation itself may have no value there
        if moved := trial.moved(values):
            return all(map(Interpreter(numbers_of(trial.traced, moved)).value, trial.projection.met))
    return False


def _candidates(so_far: Projection, equation: Term, last: bool) -> Iterator[Projection]:
    left, right = substitute(equation.arguments, so_far.moves)
    terms = subterms([left, right])
    if len(terms) > MAX_TERMS:
        return
    unknowns = [term for term in terms if term.operation == "var" and term not in so_far.moves][::-1]
    reals = [unknown for unknown in unknowns if not unknown.integer]
    if last and len(reals) > 1:
        scaled = substitute([left, right], {real: FACTOR * real for real in reals})
        if solved := solve(scaled[0], scaled[1], FACTOR):
            factor, *guards = substitute([solved.value, *solved.guards], {FACTOR: ONE})
            yield so_far.after({real: factor * real for real in reals}, guards, equation)
    pivots, unsolved = (reals or unknowns)[:MAX_PIVOTS], []
    for pivot in pivots:
        solved = solve(left, right, pivot)
        if solved and (solved.value.integer or not pivot.integer):
            yield so_far.after({pivot: solved.value}, solved.guards, equation)
        elif last and not pivot.integer and derivative(left - right, pivot) is not None:
            unsolved.append(pivot)
    for pivot in unsolved[:MAX_ENCLOSED]:
        yield replace(so_far, met=(*so_far.met, equation), enclosed=(left - right, pivot))
