"""Which terms are plainly positive on the whole domain.

An operation that is plainly defined needs no guard under a branch, and its term stays simple. Nothing rests on this:
that the operation is defined is still a step of the goal.
"""

from collections.abc import Callable, Iterable

from verify.terms.term import Term

# Given which of its arguments are positive, whether the result is.
RULES: dict[str, Callable[[list[bool]], bool]] = {
    "add": all,
    "mul": all,
    "div": all,
    "min": all,
    "max": any,
    "abs": all,
    "exp": lambda _: True,
    "pi": lambda _: True,
    "pow": lambda positive: positive[0],
    "where": lambda positive: all(positive[1:]),
}


class Positivity:
    def __init__(self) -> None:
        self.known: dict[Term, bool] = {}

    def learn(self, conditions: Iterable[Term]) -> None:
        """From the conditions of a domain, where a bound on a variable comes before those that build on it."""
        for condition in conditions:
            if condition.operation in ("lt", "le") and condition.arguments[1].operation == "var":
                bound, variable = condition.arguments
                if self.is_positive(bound) or (condition.operation == "lt" and bound.rational == 0):
                    self.known[variable] = True

    def shows(self, condition: Term) -> bool:
        """Whether it says that a positive term is not 0, or is above 0."""
        if condition.operation == "or":
            return any(map(self.shows, condition.arguments))
        if condition.operation == "not" and (equation := condition.arguments[0]).operation == "eq":
            return any(self._is_zero_and_positive(*sides) for sides in (equation.arguments, equation.arguments[::-1]))
        return condition.operation in ("lt", "le") and self._is_zero_and_positive(*condition.arguments)

    def _is_zero_and_positive(self, first: Term, second: Term) -> bool:
        return first.rational == 0 and self.is_positive(second)

    def is_positive(self, root: Term) -> bool:
        known, pending = self.known, [root]
        while pending:
            term = pending[-1]
            rule = RULES.get(term.operation)
            if term in known:
                pending.pop()
            elif rule is None:
                known[term] = (term.rational or 0) > 0
            elif missing := [argument for argument in term.arguments if argument not in known]:
                pending += missing
            else:
                known[term] = rule([known[argument] for argument in term.arguments])
        return known[root]
