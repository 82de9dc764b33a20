"""A *leaf* shows that some facts contradict each other, with their atoms taken for unknown numbers."""

from collections.abc import Container, Sequence

from verify.kernel.every_size.meanings import where_defined
from verify.kernel.every_size.normal import Normal, junction, members
from verify.terms.goal import Goal, Step, Variable
from verify.terms.operations import OPERATIONS
from verify.terms.term import FALSE, TRUE, Term, make, variable


class Units:
    """Facts without `or`, and what they settle at a glance: 0 <= n - 2 settles 0 <= n - 1."""

    def __init__(self, normal: Normal) -> None:
        self.normal = normal
        self.known: set[Term] = set()
        self.tightest: dict[frozenset[object], tuple[object, ...]] = {}

    def _bound(self, inequality: Term) -> tuple[frozenset[object], tuple[object, ...]]:
        """What varies in it, and a key that is less for a stronger bound on that."""
        polynomial = self.normal.polynomial(inequality.arguments[1])
        varying = frozenset(item for item in polynomial.items() if item[0])
        return varying, (polynomial.get((), 0), inequality.operation == "le")

    def add(self, fact: Term) -> None:
        self.known.add(fact)
        if fact.operation == "eq":
            self.add(self.normal.condition(fact.arguments[0] >= 0))
            self.add(self.normal.condition(fact.arguments[0] <= 0))
        if fact.operation in ("lt", "le"):
            varying, key = self._bound(fact)
            self.tightest[varying] = min(key, self.tightest.get(varying, key))

    def imply(self, condition: Term) -> bool:
        if condition.operation in ("lt", "le"):
            varying, key = self._bound(condition)
            return varying in self.tightest and self.tightest[varying] <= key
        if condition.operation == "not" and condition.arguments[0].operation == "eq":
            difference = condition.arguments[0].arguments[0]
            if any(self.imply(self.normal.condition(side)) for side in (difference > 0, difference < 0)):
                return True
        return condition in self.known

    def simplified(self, condition: Term) -> Term:
        if condition.operation in ("and", "or"):
            return junction(condition.operation, map(self.simplified, members(condition.operation, condition)))
        if self.imply(self.normal.condition(condition, False)):
            return FALSE
        return TRUE if self.imply(condition) else condition


def propagated(normal: Normal, facts: Sequence[Term]) -> list[Term]:
    """The facts in the same order, less the cases that others rule out. If they plainly clash, just FALSE."""
    units, done = Units(normal), set[Term]()
    while True:
        before, remaining = len(done), []
        for fact in facts:
            normal.work.charge(10)
            for part in [fact] if fact in done else members("and", units.simplified(fact)):
                if part is FALSE:
                    return [FALSE]
                remaining.append(part)
                if part.operation != "or":
                    units.add(part)
                    done.add(part)
        facts = list(dict.fromkeys(remaining))
        if len(done) == before:
            return facts


def leaf_goal(facts: Sequence[Term], opened: Container[Term]) -> Goal:
    """That the last fact fails where the others hold. It has no binder and no array, so any prover can take it.

    The atoms in `opened`, such as 1 / x or log(x), keep their operations, which must then be shown to be defined.
    """
    variables: list[Variable] = []
    steps: list[Step] = []
    plain: dict[Term, Term] = {}

    def unknown(integer: bool) -> Term:
        variables.append(Variable(f"atom {len(variables)}", variable(len(variables), integer)))
        return variables[-1].term

    def translated(term: Term) -> Term:
        if term not in plain:
            row = OPERATIONS[term.operation]
            if term.operation == "every":
                plain[term] = unknown(integer=False) > 0
            elif _is_opaque(term, opened):
                plain[term] = unknown(term.integer)
            else:
                plain[term] = make(term.operation, *map(translated, term.arguments), value=term.value)
                if row.defined:
                    steps.append(Step("defined", _defined(plain[term])))
        return plain[term]

    for fact in facts[:-1]:
        steps.append(Step("assume", translated(fact)))
    steps.append(Step("state", ~translated(facts[-1]) if facts else FALSE))
    return Goal(tuple(variables), (), tuple(steps))


def _is_opaque(term: Term, opened: Container[Term]) -> bool:
    row = OPERATIONS[term.operation]
    if row.defined or row.bounds:
        return term not in opened
    return row.name == "var" or row.kind in ("binder", "indexing")


def _defined(term: Term) -> Term:
    is_root = term.operation == "pow" and (term.arguments[1].rational or 0) > 0
    return term.arguments[0] >= 0 if is_root else where_defined(term)
