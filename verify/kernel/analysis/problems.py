"""A goal with one thing to prove, read as a box, further hypotheses and a conclusion.

As in any goal, each hypothesis is defined wherever the box and those before it hold, and the conclusion wherever all
hold. Every rule may rely on that, and must keep it true of the problems that it makes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from verify.kernel.analysis.calculus import build, definedness, replace, variables_of
from verify.kernel.analysis.intervals import LINE, Enclosures, Interval
from verify.kernel.proofs import Rejected, Work, one_step, refuse_binders
from verify.terms.goal import Goal, Step, Variable
from verify.terms.term import FALSE, TRUE, ZERO, Term, equal, make, subterms, variable

PRECISION = 192  # bits
MAX_CONSTANT_WORK = 100_000


class Range(NamedTuple):
    """Its ends have no variables, and None is infinite."""

    low: Term | None = None
    high: Term | None = None
    low_open: bool = True
    high_open: bool = True

    def finite_ends(self) -> list[Term]:
        return [end for end in (self.low, self.high) if end is not None]

    def conditions(self, x: Term) -> list[Term]:
        above = [] if self.low is None else [self.low < x if self.low_open else self.low <= x]
        return above + ([] if self.high is None else [x < self.high if self.high_open else x <= self.high])

    def interval(self) -> Interval:
        low = LINE.low if self.low is None else value_of(self.low).low
        high = LINE.high if self.high is None else value_of(self.high).high
        return Interval(low, high, self.low_open, self.high_open)


@lru_cache(maxsize=4096)
def value_of(number: Term) -> Interval:
    """Of a term with no variables. The line, unless the term is evidently defined."""
    enclosures = Enclosures({}, Work(MAX_CONSTANT_WORK))
    if all(enclosures.shows(inwards(condition)) for condition in definedness([number])):
        return enclosures.of(number)
    return LINE


def is_below(a: Term, b: Term) -> bool:
    """Whether one constant is evidently less than another."""
    return value_of(a).high < value_of(b).low


def inwards(condition: Term, holds: bool = True) -> Term:
    """The condition or its negation, with `not` left on equations alone."""
    operation, arguments = condition.operation, condition.arguments
    if operation == "not":
        return inwards(arguments[0], not holds)
    if operation in ("and", "or"):
        return make("and" if (operation == "and") == holds else "or", *[inwards(a, holds) for a in arguments])
    if operation == "bool":
        return TRUE if condition.value == holds else FALSE
    left, right = arguments
    if operation == "lt" and left is ZERO and right.operation == "abs":
        return inwards(equal(right.arguments[0], 0), not holds)
    if holds:
        return condition
    return ~condition if operation == "eq" else (right <= left if operation == "lt" else right < left)


def members(condition: Term, connective: str) -> Iterator[Term]:
    if condition.operation == connective:
        for argument in condition.arguments:
            yield from members(argument, connective)
    else:
        yield condition


def margin(condition: Term) -> tuple[Term, bool]:
    """A term f and whether the condition is f > 0, rather than f >= 0."""
    if condition.operation == "not":
        return build("sub", *condition.arguments[0].arguments) ** 2, True
    if condition.operation not in ("lt", "le"):
        raise Rejected("the rule needs an inequality")
    return build("sub", *reversed(condition.arguments)), condition.operation == "lt"


def positive(f: Term, strictly: bool) -> Term:
    return f > 0 if strictly else f >= 0


@dataclass(frozen=True)
class Problem:
    ranges: tuple[tuple[Term, Range], ...]
    hypotheses: tuple[Term, ...]
    conclusion: Term

    @cached_property
    def box(self) -> dict[Term, Range]:
        return dict(self.ranges)

    @cached_property
    def bounds(self) -> list[Term]:
        return [condition for x, ends in self.ranges for condition in ends.conditions(x)]

    @cached_property
    def cell(self) -> dict[Term, Interval]:
        return {x: ends.interval() for x, ends in self.ranges}

    @cached_property
    def terms(self) -> dict[Term, None]:
        """Those that are known to be defined, arguments first."""
        return dict.fromkeys(subterms([*self.hypotheses, self.conclusion]))

    def bounds_without(self, x: Term) -> list[Term]:
        return [condition for y, ends in self.ranges if y is not x for condition in ends.conditions(y)]

    def asking(self, conclusion: Term, *assumed: Term) -> "Problem":
        return problem([*self.bounds, *self.hypotheses, *assumed], conclusion)

    def defining(self, *terms: Term) -> list["Problem"]:
        """The problems which show that new terms are defined."""
        return [self.asking(condition) for condition in definedness(terms, self.terms)]

    def putting(self, x: Term, value: Term, *assumed: Term) -> "Problem":
        """At the points where x is `value`. It assumes the `definedness` of that, which the rule must show."""
        *conditions, conclusion = replace([*self.bounds, *self.hypotheses, self.conclusion], x, value)
        return problem([*self.bounds_without(x), *assumed, *definedness([value]), *conditions], conclusion)

    def is_evident(self, enclosures: Enclosures) -> bool:
        """Whether it holds on the cell of these enclosures, by them alone."""
        if self.conclusion in self.hypotheses:
            return True
        return enclosures.shows(self.conclusion) or any(enclosures.shows(inwards(h, False)) for h in self.hypotheses)

    def goal(self) -> Goal:
        used = {x.value[0]: x for x in self.box}
        numbered = [used.get(k, variable(k)) for k in range(max(used, default=-1) + 1)]
        variables = tuple(Variable(f"x{k}", x) for k, x in enumerate(numbered))
        steps = [Step("assume", condition) for condition in self.hypotheses]
        return Goal(variables, tuple(self.bounds), (*steps, Step("state", self.conclusion)))


def read(goal: Goal) -> Problem:
    refuse_binders(goal.terms)
    return problem(*one_step(goal))


def problem(conditions: Iterable[Term], conclusion: Term) -> Problem:
    box: dict[Term, Range] = {}
    hypotheses: dict[Term, None] = {}
    for whole in conditions:
        for condition in members(inwards(whole), "and"):
            if condition is not TRUE and not _absorb(box, condition):
                hypotheses[condition] = None
    conclusion = inwards(conclusion)
    if any(map(_is_empty, box.values())):
        return Problem((), (), TRUE)
    ranges = tuple((x, box.get(x, Range())) for x in variables_of(*hypotheses, conclusion))
    return Problem(ranges, tuple(hypotheses), conclusion)


def _is_empty(ends: Range) -> bool:
    if ends.low is None or ends.high is None:
        return False
    return is_below(ends.high, ends.low) or (ends.low is ends.high and (ends.low_open or ends.high_open))


def _is_constant(term: Term) -> bool:
    return term.operation == "const" or (not variables_of(term) and value_of(term).is_bounded())


def _absorb(box: dict[Term, Range], condition: Term) -> bool:
    """Narrows the box by a condition, and tells whether the box now implies it."""
    if condition.operation == "not":
        a, b = condition.arguments[0].arguments
        return _is_constant(a) and _is_constant(b) and (is_below(a, b) or is_below(b, a))
    if condition.operation not in ("lt", "le"):
        return False
    (left, right), is_open = condition.arguments, condition.operation == "lt"
    if right.operation == "var" and _is_constant(left):
        old = box.get(right, Range())
        if old.low is None or is_below(old.low, left) or (old.low is left and is_open):
            box[right] = old._replace(low=left, low_open=is_open)
            return True
        return old.low is left or is_below(left, old.low)
    if left.operation == "var" and _is_constant(right):
        old = box.get(left, Range())
        if old.high is None or is_below(right, old.high) or (old.high is right and is_open):
            box[left] = old._replace(high=right, high_open=is_open)
            return True
        return old.high is right or is_below(old.high, right)
    if left is right:
        return not is_open
    return _is_constant(left) and _is_constant(right) and is_below(left, right)
