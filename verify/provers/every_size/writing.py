"""Writes facts down as the moves of a proof, and finds a proof for each leaf on the way."""

from collections.abc import Iterator, Sequence
from typing import Any

from verify.kernel.every_size.leaves import leaf_goal, propagated
from verify.kernel.every_size.normal import members
from verify.kernel.proofs import Proof, Rejected, Work
from verify.provers.every_size.facts import Fact
from verify.provers.every_size.reasoner import Reasoner
from verify.provers.every_size.steps import Stuck
from verify.provers.leaves import METHODS
from verify.provers.protocol import Attempt, Method
from verify.provers.solver import SOLVER, attempt_incrementally
from verify.terms.goal import Goal
from verify.terms.outline import Outline
from verify.terms.term import FALSE, Term, encode

WORK_PER_LEAF = 150_000  # for each prover, and each form of the leaf
WORK_OF_SOLVER = 1_500_000


class Writer:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.terms: dict[Term, int] = {}
        self.lemmas: dict[Outline, int] = {}
        self._attempts: dict[tuple[Method, str], Attempt] = {}

    def table(self) -> list[Any]:
        return encode(self.terms)

    def stored(self, part: Any) -> Any:
        """A move or a part of one, as JSON."""
        if isinstance(part, Term):
            return self.terms.setdefault(part, len(self.terms))
        if isinstance(part, Outline):
            return self.lemmas.setdefault(part, len(self.lemmas))
        return [self.stored(item) for item in part] if isinstance(part, list | tuple) else part

    def steps(self, reasoner: Reasoner, goal: Goal, facts: Sequence[Fact]) -> list[Any]:
        """Raises Stuck if no prover confirms some leaf."""
        written: set[Term] = set()
        positions, steps = [k for k, step in enumerate(goal.steps) if step.kind != "assume"], []
        for position, fact in zip(positions, facts):
            try:
                steps.append(list(self._moves(reasoner, fact, written)))
            except Rejected:
                raise Stuck(position, exhausted=True) from None
        return steps

    def _moves(self, reasoner: Reasoner, fact: Fact, written: set[Term]) -> Iterator[Any]:
        if written.issuperset(members("and", fact.condition)):
            return
        for parent in fact.parents:
            yield from self._moves(reasoner, parent, written)
        if fact.refutation:
            inner = written | set(members("and", reasoner.normal.condition(fact.condition, False)))
            yield ["have", self.stored(fact.condition), list(self._moves(reasoner, fact.refutation, inner))]
        elif fact.move == ("leaf",):
            yield from self._leaf(reasoner, [parent.condition for parent in fact.parents], written)
        elif fact.move:
            yield self.stored(fact.move)
        written.update(members("and", fact.condition))

    def _leaf(self, reasoner: Reasoner, facts: list[Term], written: set[Term]) -> Iterator[Any]:
        """Certificates come first, on any form of the leaf. Z3 is asked only if there is none."""
        if propagated(reasoner.normal, facts) == [FALSE]:
            yield ["leaf", self.stored(facts), [], None]
            return
        forms = list(_forms(reasoner, facts))
        methods = [(method, WORK_PER_LEAF) for method in METHODS]
        methods += [(SOLVER.attempt, WORK_PER_LEAF), (attempt_incrementally, WORK_OF_SOLVER)]
        for method, work in methods:
            for meanings, ordered, opened in forms:
                used = [*(fact.condition for fact in meanings), *ordered]
                goal = leaf_goal(propagated(reasoner.normal, used), opened)
                if (proof := self._attempt(method, goal, work)) is not None:
                    for fact in meanings:
                        yield from self._moves(reasoner, fact, written)
                    yield ["leaf", self.stored(used), self.stored(opened), proof]
                    return
        raise Rejected("no prover confirms a leaf")

    def _attempt(self, method: Method, goal: Goal, work: int) -> Proof | None:
        """Many leaves are the same once their atoms have lost their names."""
        if (key := (method, goal.digest)) not in self._attempts:
            self._attempts[key] = method(goal, work)
            self.work.charge(self._attempts[key].spent)
        return self._attempts[key].proof


def _forms(reasoner: Reasoner, facts: list[Term]) -> Iterator[tuple[list[Fact], list[Term], list[Term]]]:
    """Ways to show a leaf to a prover: the meanings to add, the facts in order, and the atoms to open.

    A quotient is easiest as it is, but then its denominator must be shown not to be 0. Otherwise it is an unknown.
    """

    def inverses(term: Term) -> list[Term]:
        return [atom for atom in reasoner.matcher.atoms(term) if atom.operation == "div"]

    def height(term: Term) -> int:
        return max((1 + height(atom.arguments[1]) for atom in inverses(term)), default=0)

    ordered = sorted(facts, key=height)
    every = list(dict.fromkeys(atom for fact in facts for atom in inverses(fact)))
    # A denominator that is not 0 shows among the atoms of some fact that has no need of its inverse.
    bare = [{*reasoner.matcher.atoms(fact)} for fact in facts]
    safe = [
        r for r in every if any(r not in found and found >= {*reasoner.matcher.atoms(r.arguments[1])} for found in bare)
    ]
    for opened in dict.fromkeys([tuple(safe), ()]):
        closed = [atom for atom in every if atom not in opened]
        if opened or not closed:
            yield [], ordered, list(opened)
        if closed and not opened:
            yield [], facts, []
            yield [fact for atom in closed for fact in reasoner.meaning("definition", atom)], facts, []
