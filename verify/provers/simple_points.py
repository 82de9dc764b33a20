"""Looks for a point with a small denominator that meets a goal's hypotheses, where the solver's is irrational."""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq

from verify.provers.protocol import Attempt
from verify.terms.goal import Goal
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, subterms

UNITS_PER_TERM = 2
MAX_HEIGHT = 12  # of a numerator or the common denominator


def simple_point(goal: Goal, work: int) -> Attempt:
    before = itertools.takewhile(lambda step: step.kind != "state", goal.steps)
    conditions = [subterms([condition]) for condition in (*goal.domain, *(step.condition for step in before))]
    spent = 0
    for point in _points(len(goal.variables)):
        values = {variable.term: fmpq(*x.as_integer_ratio()) for variable, x in zip(goal.variables, point)}
        met = all(x.q == 1 for term, x in values.items() if term.integer) and all(_holds(c, values) for c in conditions)
        spent += UNITS_PER_TERM * (1 + len(values))
        if met or spent > work:
            return Attempt(spent=spent, point=point if met else None)
    return Attempt(spent=spent)


def _points(count: int) -> Iterator[list[Fraction]]:
    """Those that are not negative, the simplest first."""
    for height in range(1, MAX_HEIGHT + 1):
        for denominator, *numerators in itertools.product(range(height + 1), repeat=count + 1):
            if denominator and max(denominator, *numerators, 0) == height:
                yield [Fraction(numerator, denominator) for numerator in numerators]


def _holds(terms: list[Term], values: dict[Term, Any]) -> bool:
    """Whether the last term is true, with all before it defined and rational. It adds their values."""
    for term in terms:
        if term.operation == "const":
            values[term] = fmpq(*term.value)
        elif term not in values:
            row, arguments = OPERATIONS[term.operation], [values[argument] for argument in term.arguments]
            if row.kind == "binder" or (row.name == "pow" and arguments[0] < 0 and arguments[1].q > 1):
                return False
            try:
                values[term] = term.value if row.name == "bool" else row.exact(*arguments)
            except ZeroDivisionError:
                return False
        if values[term] is None:
            return False
    return bool(values[terms[-1]])
