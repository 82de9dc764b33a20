"""Z3, as an oracle. A theorem from here says that it trusts the solver."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from verify.kernel.proofs import Checking, Proof, Rejected, as_index
from verify.terms.goal import Goal

MAX_SOLVER_WORK = 10**9


@dataclass
class Answer:
    status: Literal["proved", "model", "irrational", "unknown"]
    point: list[Fraction] = field(default_factory=list)  # where the goal fails, in the order of its variables
    spent: int = 0


@lru_cache(maxsize=64)  # so that to check what was just found costs nothing
def decide(goal: Goal, work: int, incremental: bool = False) -> Answer:
    """Z3 sometimes ignores its limit, so call this where it can be killed."""
    from verify.kernel.solver.decision import solve  # Z3 is slow to import

    return Answer(*solve(goal, work, incremental))


def check_by_solver(goal: Goal, proof: Proof, checking: Checking) -> None:
    """Z3 is asked, with this much work: {"by": "solver", "work": ...}. It may add "incremental": true."""
    work = as_index(proof.get("work"), MAX_SOLVER_WORK)
    if decide(goal, work, proof.get("incremental") is True).status != "proved":
        raise Rejected("the solver does not confirm it")
