"""Tries to prove a goal directly, and then by induction on each integer in turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from verify.kernel.every_size.normal import Normal
from verify.kernel.proofs import Proof, Work
from verify.provers.every_size.library import DIRECT, LIBRARY
from verify.provers.every_size.reasoner import Reasoner
from verify.provers.every_size.search import Search
from verify.provers.every_size.steps import Stuck, Walk, outline_at
from verify.provers.every_size.writing import Writer
from verify.terms.binders import variables
from verify.terms.goal import Goal, Step, encode_goal
from verify.terms.outline import Outline
from verify.terms.term import Term, constant, encode

LIBRARY_WORK = 50_000_000  # for one of its lemmas. It is not counted against any claim
UNASKED_INDUCTION = 4  # each induction that the claim does not name gets one such part of the work
TWO_AT_A_TIME = 4  # that attempt gets one such part of what the plain induction got
_NAMES = {outline: name for name, outline in LIBRARY.items()}


@dataclass
class Outcome:
    proof: Proof | None = None  # for the kernel to check
    spent: int = 0
    # Without a proof: the step that is open in the attempt that came furthest.
    position: int = -1
    induction: Term | None = None
    base: int | None = None  # the value of that variable, if it is the first case that is open
    exhausted: bool = False  # the work ran out there


def prove(outline: Outline, work: int, induct: Term | None = None, library: Sequence[str] = tuple(LIBRARY)) -> Outcome:
    """The first attempt may spend `work`. All the lemmas that the outline uses must be theorems."""
    starts = _starts(outline.goal)
    ways = [induct] if induct in starts else [None, *reversed(starts)]
    failures, spent = [], 0
    for variable in ways:
        share = work if variable is induct or variable is None else work // UNASKED_INDUCTION
        outcome = _Attempt(outline, Work(share), library).make(variable, starts.get(variable, 0))
        if outcome.proof is None and variable is not None and outcome.base is None:
            outcome.proof, more = _two_at_a_time(outline, variable, starts[variable], share // TWO_AT_A_TIME, library)
            outcome.spent += more
        spent = outcome.spent = spent + outcome.spent
        if outcome.proof is not None:
            return outcome
        failures.append(outcome)
    furthest = max(failures, key=lambda failure: (failure.base is None, failure.position))
    furthest.spent = spent
    return furthest


def _two_at_a_time(
    outline: Outline, n: Term, least: int, work: int, library: Sequence[str]
) -> tuple[Proof | None, int]:
    """For a recurrence of the second order: the goal at n and at n + 1 is proved by induction, and then cited."""
    goal, following = outline.goal, outline_at(outline, n, n + 1)
    if not _looks_ahead(goal, n):
        return None, 0
    domain = [Step("assume", condition) for condition in following.goal.domain if condition not in goal.domain]
    both = Goal(goal.variables, goal.domain, (*goal.steps, *domain, *following.goal.steps))
    uses = [use._replace(position=use.position + len(goal.steps) + len(domain)) for use in following.uses]
    attempt = _Attempt(Outline(both, (*outline.uses, *uses)), Work(work), library)
    if (outcome := attempt.make(n, least)).proof is None:
        return None, outcome.spent
    asked = [len(goal.domain) + position for position, step in enumerate(goal.steps) if step.kind != "assume"]
    steps = [[["cite", 0, [], [], [], number]] for number in asked]
    lemmas = [[encode_goal(both), outcome.proof]]
    return {"by": "facts", "terms": encode([]), "lemmas": lemmas, "steps": steps}, outcome.spent


def _looks_ahead(goal: Goal, n: Term) -> bool:
    """Whether it speaks of a sequence at n, and of no sum: the hypothesis at two values would double those."""
    at_n = any(term.operation == "entry" and n in variables(term) for term in goal.terms)
    return at_n and not any(term.operation in ("sum", "product") for term in goal.terms)


def _starts(goal: Goal) -> dict[Any, int]:
    """The least value of each integer that has one and no greatest."""
    bounds = [condition.arguments for condition in goal.domain if condition.operation == "le"]
    capped = {low for low, high in bounds if high.operation == "const"}
    return {
        high: low.value[0]
        for low, high in bounds
        if low.operation == "const" and low.integer and high.operation == "var" and high.integer and high not in capped
    }


class _Attempt:
    def __init__(self, outline: Outline, work: Work, library: Sequence[str]) -> None:
        self.outline, self.work, self.library, self.writer = outline, work, library, Writer(work)
        self.outcome = Outcome()

    def make(self, variable: Term | None, least: int) -> Outcome:
        self.outcome.induction = variable
        try:
            proof = self._direct() if variable is None else self._induction(variable, least)
            lemmas = [[encode_goal(lemma.goal), _proof_of(lemma)] for lemma in self.writer.lemmas]
            self.outcome.proof = proof | {"terms": self.writer.table(), "lemmas": lemmas}
        except Stuck as stuck:
            self.outcome.position, self.outcome.exhausted = stuck.position, stuck.exhausted
        self.outcome.spent = self.work.spent
        return self.outcome

    def _case(self, outline: Outline, rising: tuple[Term, int] | None = None) -> list[Any]:
        reasoner = Reasoner(Normal(self.work, rising), self.library)
        hypothesis = (self.outline, rising[0] >= rising[1]) if rising else ()
        return self.writer.steps(reasoner, outline.goal, Walk(Search(reasoner), outline, *hypothesis).prove())

    def _direct(self) -> Proof:
        return {"by": "facts", "steps": self._case(self.outline)}

    def _induction(self, n: Term, least: int) -> Proof:
        self.outcome.base = least
        base = self._case(outline_at(self.outline, n, constant(least)))
        self.outcome.base = None
        step = self._case(outline_at(self.outline, n, n + 1), rising=(n, least))
        return {"by": "induction", "on": self.writer.stored(n), "from": least, "base": base, "step": step}


def _proof_of(lemma: Outline) -> Proof:
    return library_proof(_NAMES[lemma]) if lemma in _NAMES else {"by": "lemma"}


@cache
def library_proof(name: str) -> Proof:
    lemma, names = LIBRARY[name], list(LIBRARY)
    induct = None if name in DIRECT else lemma.goal.variables[0].term
    outcome = prove(lemma, LIBRARY_WORK, induct, names[: names.index(name)])
    assert outcome.proof is not None, f"the library's lemma {name!r} is open at step {outcome.position}"
    return outcome.proof
