"""Searches for the certificates that `verify.kernel.signs` checks. Nothing here is trusted.

`search.py` splits a step into cases, `combination.py` cuts one inequality into small local problems, and
`local.py` solves each by linear programming.
"""

from verify.kernel.proofs import Rejected, Work
from verify.kernel.signs.expansion import Expansion
from verify.kernel.theorem import MAX_WORK
from verify.provers.protocol import TOO_DEEP, Attempt, Prover
from verify.terms.goal import Goal

HOMOGENEOUS_SHARE = 0.8  # of the work, for the first of the two kinds of coordinates


def attempt(goal: Goal, budget: int) -> Attempt:
    from verify.provers.signs.search import Search  # only a worker needs it

    budget = min(budget, MAX_WORK)
    work, stopped = Work(int(budget * HOMOGENEOUS_SHARE)), "signs and squares of binomials are not enough"
    # Homogeneous coordinates suit most claims. Plain ones keep a hypothesis such as p <= q linear, and do not
    # multiply a long sum by the denominators of all its terms.
    for homogeneous in (True, False):
        search = None
        try:
            search = Search(Expansion(goal, homogeneous, work))
            if (steps := search.prove_steps()) is not None:
                return Attempt({"by": "signs", "homogeneous": int(homogeneous), "steps": steps}, work.spent)
            if not search.constrains_blocks():
                break
        except (Rejected, RecursionError) as error:  # out of work, or beyond what the kernel can expand
            stopped = str(error) if isinstance(error, Rejected) else TOO_DEEP
            if search and not search.expansion.blocks:
                break
        work.limit = budget
    return Attempt(spent=work.spent, stopped=stopped)


SIGNS = Prover("signs", attempt, per_case=2_000_000, per_claim=30_000_000, early=True)
# The same with little work, which is enough for most small goals that it ever proves.
QUICK_SIGNS = Prover("signs", attempt, per_case=40_000, per_claim=2_000_000, to_waste=40_000, early=True)
