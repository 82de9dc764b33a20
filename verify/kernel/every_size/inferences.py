"""The inferences that open a quantifier or put terms for variables. The search calls them too."""

from collections.abc import Callable, Container, Sequence
from dataclasses import replace

from verify.kernel.every_size.normal import Normal, junction, members
from verify.kernel.proofs import Rejected
from verify.terms.binders import Argument, Scope, in_range, instantiate, replacing, throughout
from verify.terms.goal import Goal
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, equal, make


def _weakened(fact: Term, weaken: Callable[[Term], Term]) -> Term:
    """A fact stays true when something beneath its `and`s and `or`s gives way to a consequence."""
    if fact.operation in ("and", "or"):
        return junction(fact.operation, [_weakened(member, weaken) for member in members(fact.operation, fact)])
    return weaken(fact)


def _at(every: Term, index: Term) -> Term:
    return ~in_range(index, every.arguments[0]) | instantiate(every, index)


def instance(normal: Normal, fact: Term, index: Term) -> Term:
    """The fact, with each outermost `every` at this one index."""
    if not index.integer:
        raise Rejected("an index is not an integer")
    return _weakened(fact, lambda part: normal.condition(_at(part, index)) if part.operation == "every" else part)


def exception(normal: Normal, fact: Term) -> Term:
    """The fact, with each outermost `not every` at the first index where it fails. So no new variable is needed."""

    def weaken(part: Term) -> Term:
        if part.operation != "not" or (every := part.arguments[0]).operation != "every":
            return part
        return normal.condition(_at(every, make("exception", *every.arguments)), False)

    return _weakened(fact, weaken)


def substitution(arguments: Sequence[Argument]) -> Callable[[Term], Term]:
    for variable, indices, value in arguments:
        if variable.operation != ("array" if indices else "var") or not all(map(_is_index, indices)):
            raise Rejected("only a variable can be replaced, and an array only at integer variables")
        if OPERATIONS[value.operation].condition or value.operation in ("array", "endless"):
            raise Rejected("only a number can replace a variable")
        if variable.integer and not value.integer:
            raise Rejected("only an integer can replace an integer")
    return replacing(arguments)


def _is_index(term: Term) -> bool:
    return term.operation == "var" and term.integer


def congruence(template: Term, lefts: Sequence[Argument], rights: Sequence[Argument]) -> Term:
    """Equal numbers for the same variables give equal values."""
    if [(a.variable, a.indices) for a in lefts] != [(b.variable, ()) for b in rights] or any(b.indices for b in rights):
        raise Rejected("the two sides do not replace the same numbers")
    premises = [Scope(equal(a.value, b.value)) for a, b in zip(lefts, rights)]
    return throughout(premises, equal(substitution(lefts)(template), substitution(rights)(template)))


def statements(lemma: Goal) -> list[tuple[bool, Term]]:
    """Its conditions in order, each with whether it is a hypothesis."""
    return [(True, c) for c in lemma.domain] + [(step.kind == "assume", step.condition) for step in lemma.steps]


def citation(
    lemma: Goal, arguments: Sequence[Argument], scopes: Sequence[Scope], premises: Container[int], wanted: int
) -> tuple[list[Term], Term]:
    """The hypotheses that must be known, and what follows then: the lemma's statement number `wanted`.

    All hold throughout the scopes. The hypotheses whose numbers are in `premises` stay as conditions on what follows.
    """
    if not all(index is None or _is_index(index) for _, index in scopes):
        raise Rejected("a scope has no integer variable")
    put, conditions = substitution(arguments), statements(lemma)
    needed, kept = [], []
    if not 0 <= wanted < len(conditions) or conditions[wanted][0]:
        raise Rejected("the lemma does not state that")
    for number, (assumed, condition) in enumerate(conditions[:wanted]):
        if assumed and number in premises:
            kept.append(Scope(put(condition)))
        elif assumed:
            needed.append(throughout(scopes, put(condition)))
    return needed, throughout([*scopes, *kept], put(conditions[wanted][1]))


def at_value(goal: Goal, variable: Term, value: Term) -> Goal:
    put = substitution([Argument(variable, (), value)])
    steps = tuple(replace(step, condition=put(step.condition)) for step in goal.steps)
    return Goal(goal.variables, tuple(map(put, goal.domain)), steps)
