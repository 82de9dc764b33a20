"""A theorem, and the only two ways to get one: a proof that the rules accept, or an enumeration that was complete."""

from collections.abc import Iterable
from dataclasses import InitVar, dataclass
from typing import Any, final

from verify.kernel.proofs import Checking, Rejected, Work
from verify.kernel.rules import RULES
from verify.results import Trust
from verify.terms.goal import Goal

MAX_WORK = 200_000_000  # for the check of one proof
_SEAL = object()


@final
@dataclass(frozen=True)
class Theorem:
    goal: str  # its digest
    cites: frozenset[str]  # the goals of the theorems that its proof uses
    trusts: frozenset[Trust]  # theirs included
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise TypeError("Only the kernel makes a theorem.")


def check(goal: Goal, proof: Any, lemmas: Iterable[Theorem] = (), max_work: int = MAX_WORK) -> Theorem:
    """Raises Rejected."""
    checking = Checking(RULES, {lemma.goal: lemma for lemma in lemmas if type(lemma) is Theorem}, Work(max_work))
    try:
        checking.require(goal, proof)
    except RecursionError:
        raise Rejected("the proof is nested too deeply") from None
    return Theorem(goal.digest, frozenset(checking.cites), frozenset(checking.trusts), _SEAL)


def by_enumeration(goal: str, exhausted: bool, gaps: int) -> Theorem | None:
    """The enumerator is an oracle: it is believed that it came to the end, with so many instances left open."""
    return Theorem(goal, frozenset(), frozenset(["enumeration"]), _SEAL) if exhausted and not gaps else None
