"""Evaluates terms on exact values, to compare them with a run or with a tape."""

import operator
from collections.abc import Mapping
from typing import Any

from verify.numbers.functions import maximum
from verify.numbers.state import Undefined
from verify.numbers.values import Ball, Q, apply
from verify.terms.binders import BINDERS, instantiate
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term

HORIZON = 3  # how many of the natural numbers stand for them all
RING = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}


class Interpreter:
    """Raises Undefined and Tie, as a run does. The value of an array is anything that takes an index."""

    def __init__(self, variables: Mapping[Term, Any]) -> None:
        self.values = dict(variables)

    def value(self, root: Term) -> Any:
        values, pending = self.values, [root]
        while pending:
            term = pending.pop()
            if term in values:
                continue
            # A binder's body has a value only at each index.
            needed = term.arguments[:1] if term.operation in BINDERS else term.arguments
            if missing := [argument for argument in needed if argument not in values]:
                pending += term, *missing
            else:
                values[term] = self._operate(term, list(map(values.__getitem__, needed)))
        return values[root]

    def _operate(self, term: Term, operands: list[Any]) -> Any:
        if term.operation in RING and type(operands[0]) in (Q, Ball):  # their operators are quicker than `apply`
            return RING[term.operation](*operands)
        row = OPERATIONS[term.operation]
        if row.kind == "binder":
            return self._fold(term, operator.index(operands[0]))
        if row.name in ("const", "bool"):
            return term.value if row.condition else Q(*term.value)
        if row.name == "where":
            return operands[1] if operands[0] else operands[2]
        if row.name == "endless":
            return HORIZON
        if row.name == "entry":
            return self._entry(operands[0], operator.index(operands[1]))
        if row.kind == "indexing":
            return row.exact(*map(operator.index, operands))
        return row.exact(*operands) if row.condition else apply(row.name, *operands)

    def _fold(self, binder: Term, count: int) -> Any:
        def at(indices: range) -> list[Any]:
            return [self.value(instantiate(binder, index)) for index in indices]

        if binder.operation == "greatest":
            return maximum(at(range(max(count, 1))))
        if binder.operation == "sum" and count < 0:
            return -sum(at(range(count, 0)))
        return OPERATIONS[binder.operation].exact(at(range(count)))

    def _entry(self, array: Any, index: int) -> Any:
        if index < 0 or (hasattr(array, "shape") and index >= len(array)):
            raise Undefined("an index is out of range")
        return array[index]
