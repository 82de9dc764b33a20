"""Evaluates terms on exact values, to compare them with a run or with a tape."""

from collections.abc import Mapping
from typing import Any

from verify.numbers.values import Q, apply
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, instantiate


class Interpreter:
    """Raises Undefined and Tie, as a run does."""

    def __init__(self, variables: Mapping[Term, Any]) -> None:
        self.values = dict(variables)

    def value(self, root: Term) -> Any:
        values, pending = self.values, [root]
        while pending:
            term = pending[-1]
            # A binder's body has a value only at each index.
            needed = term.arguments[:1] if OPERATIONS[term.operation].kind == "binder" else term.arguments
            missing = [argument for argument in needed if argument not in values]
            if missing and term not in values:
                pending += missing
            elif pending.pop() not in values:
                values[term] = self._operate(term, [values[argument] for argument in needed])
        return values[root]

    def _operate(self, term: Term, operands: list[Any]) -> Any:
        row = OPERATIONS[term.operation]
        if row.kind == "binder":
            return row.exact([self.value(instantiate(term, index)) for index in range(operands[0])])
        if row.name in ("const", "bool"):
            return term.value if row.condition else Q(*term.value)
        if row.name == "where":
            return operands[1] if operands[0] else operands[2]
        return row.exact(*operands) if row.condition else apply(row.name, *operands)
