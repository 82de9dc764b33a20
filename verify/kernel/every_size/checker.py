"""Checks a proof that a goal holds at every size.

The checker keeps a set of *facts*, which are conditions in normal form (`normal.py`). It starts with the goal's domain.
Moves add facts, and each step that is not a hypothesis must be among them after its moves.

    {"by": "facts", "terms": ..., "lemmas": [[goal, proof], ...], "steps": [moves, ...]}
    {"by": "induction", "terms": ..., "lemmas": ..., "on": n, "from": least, "base": [moves, ...], "step": [moves, ...]}

A term is its position in "terms". Each lemma is a theorem already, or has a proof of one of these two kinds.

    ["have", condition, moves]             the moves reach FALSE if the condition fails, so it holds
    ["leaf", facts, opened, proof]         these facts give FALSE, as a prover shows with their atoms opaque
    ["instance", fact, index]              what holds at every index holds at this one
    ["exception", fact]                    what does not hold at every index fails at some first one
    ["meaning", name, terms]               what an atom means, from `meanings.py`
    ["congruence", term, lefts, rights]    equal arguments give equal values
    ["cite", lemma, arguments, scopes, premises, statement]     a lemma, with terms for its variables

In the step of an induction, the lemma "before" is the goal itself at n, while the goal to prove is that at n + 1.
"""

from typing import Any

from verify.kernel.every_size import inferences
from verify.kernel.every_size.leaves import leaf_goal, propagated
from verify.kernel.every_size.meanings import meaning
from verify.kernel.every_size.normal import Normal, members
from verify.kernel.proofs import Checking, Proof, Rejected, as_index, as_list
from verify.terms.binders import Argument, Scope, loose
from verify.terms.goal import Goal, decode_goal
from verify.terms.operations import OPERATIONS
from verify.terms.term import FALSE, Term, constant, decode

BEFORE = "before"
TOTAL_RULES = ("facts", "induction", "lemma")  # the others may take it for granted that every term is defined
Facts = set[Term]


def require_total(proof: Any) -> None:
    """For the proof of a goal in which an operation may stand where it is undefined."""
    if type(proof) is not dict or proof.get("by") not in TOTAL_RULES:
        raise Rejected("a goal for every size is proved by a rule for one size")


def check_by_facts(goal: Goal, proof: Proof, checking: Checking) -> None:
    _Checker(proof, checking).check(goal, proof.get("steps"))


def check_by_induction(goal: Goal, proof: Proof, checking: Checking) -> None:
    checker = _Checker(proof, checking)
    n, least = checker.term(proof.get("on")), proof.get("from")
    if n.operation != "var" or not n.integer or type(least) is not int:
        raise Rejected("an induction goes on an integer variable, from an integer")
    if checker.normal.condition(n >= least) not in map(checker.normal.condition, goal.domain):
        raise Rejected("the domain does not start where the induction does")
    checker.check(inferences.at_value(goal, n, constant(least)), proof.get("base"))
    # From here on n is fixed, and is no less than `least`.
    checker.normal, checker.before = Normal(checking.work, rising=(n, least)), (goal, n)
    checker.check(inferences.at_value(goal, n, n + 1), proof.get("step"), n >= least)


class _Checker:
    def __init__(self, proof: Proof, checking: Checking) -> None:
        self.checking, self.normal = checking, Normal(checking.work)
        self.before: tuple[Goal, Term] | None = None
        lemmas = [as_list(lemma, 2) for lemma in as_list(proof.get("lemmas"))]
        try:
            self.terms = decode(proof.get("terms"))
            self.lemmas = [decode_goal(stored) for stored, _ in lemmas]
        except ValueError as error:
            raise Rejected(f"a term is damaged ({error})") from None
        conditions = [condition for lemma in self.lemmas for _, condition in inferences.statements(lemma)]
        if any(map(loose, [*self.terms, *conditions])):
            raise Rejected("an index has no binder")
        for lemma, (_, own) in zip(self.lemmas, lemmas):
            require_total(own)
            checking.require(lemma, own)

    def check(self, goal: Goal, proofs: Any, *given: Term) -> None:
        facts: Facts = set()
        for condition in (*given, *goal.domain):
            self._learn(facts, condition)
        remaining = iter(as_list(proofs, sum(step.kind != "assume" for step in goal.steps)))
        for step in goal.steps:
            if step.kind == "assume":
                self._learn(facts, step.condition)
            else:
                self._play(facts, next(remaining))
                self._known(facts, step.condition)

    def _learn(self, facts: Facts, condition: Term) -> None:
        facts.update(members("and", self.normal.condition(condition)))

    def _known(self, facts: Facts, condition: Term) -> Term:
        fact = self.normal.condition(condition)
        if not facts.issuperset(members("and", fact)):
            raise Rejected("it relies on what has not been shown")
        return fact

    def _play(self, facts: Facts, moves: Any) -> None:
        for move in as_list(moves):
            self.checking.work.charge(5)
            for condition in self._consequences(facts, as_list(move)):
                self._learn(facts, condition)

    def _consequences(self, facts: Facts, move: list[Any]) -> list[Term]:
        match move:
            case ["have", condition, moves]:
                self.checking.work.charge(len(facts) // 50)
                case = facts.copy()
                self._learn(case, ~self.term(condition))
                self._play(case, moves)
                self._known(case, FALSE)
                return [self.term(condition)]
            case ["leaf", used, opened, proof]:
                left = propagated(self.normal, [self._known(facts, fact) for fact in self._terms(used)])
                if left != [FALSE]:
                    self.checking.require(leaf_goal(left, set(self._terms(opened))), proof)
                return [FALSE]
            case ["instance", fact, index]:
                return [inferences.instance(self.normal, self._known(facts, self.term(fact)), self.term(index))]
            case ["exception", fact]:
                return [inferences.exception(self.normal, self._known(facts, self.term(fact)))]
            case ["meaning", name, terms]:
                return meaning(name, [self._number(term) for term in self._terms(terms)])
            case ["congruence", template, lefts, rights]:
                return [inferences.congruence(self.term(template), self._arguments(lefts), self._arguments(rights))]
            case ["cite", lemma, arguments, scopes, premises, wanted]:
                return [self._cite(facts, lemma, self._arguments(arguments), self._scopes(scopes), premises, wanted)]
        raise Rejected("a move is not one of the seven")

    def _cite(
        self, facts: Facts, name: Any, arguments: list[Argument], scopes: list[Scope], premises: Any, wanted: Any
    ) -> Term:
        if name == BEFORE and self.before:
            lemma, n = self.before
            if n in [*(given.variable for given in arguments), *(index for _, index in scopes)]:
                raise Rejected("the goal is known only at the one value before")
        else:
            lemma = self.lemmas[as_index(name, len(self.lemmas))]
        wanted = as_index(wanted, len(inferences.statements(lemma)))
        hypotheses, conclusion = inferences.citation(lemma, arguments, scopes, as_list(premises), wanted)
        for hypothesis in hypotheses:
            self._known(facts, hypothesis)
        return conclusion

    # Reading the proof

    def term(self, position: Any) -> Term:
        return self.terms[as_index(position, len(self.terms))]

    def _terms(self, positions: Any) -> list[Term]:
        return [self.term(position) for position in as_list(positions)]

    def _number(self, term: Term) -> Term:
        self.normal.polynomial(term)  # which rejects a count or an index that is no integer
        return term

    def _arguments(self, stored: Any) -> list[Argument]:
        rows = [as_list(row, 3) for row in as_list(stored)]
        return [
            Argument(self.term(name), tuple(self._terms(indices)), self.term(value)) for name, indices, value in rows
        ]

    def _scopes(self, stored: Any) -> list[Scope]:
        rows = [as_list(row, 2) for row in as_list(stored)]
        scopes = [Scope(self.term(limit), None if index is None else self.term(index)) for limit, index in rows]
        if any(OPERATIONS[limit.operation].condition != (index is None) for limit, index in scopes):
            raise Rejected("a scope is a count with an index, or a condition")
        return scopes
