"""Searches for the proofs that `verify.kernel.analysis` checks. Nothing here is trusted.

`search.py` plays moves. `hypotheses.py` has those that make a box, and `inequalities.py` those on a box.
"""

from verify.kernel.analysis.checker import arithmetic
from verify.kernel.analysis.problems import read
from verify.kernel.proofs import Rejected
from verify.provers import algebra, signs
from verify.provers.analysis.inequalities import moves
from verify.provers.analysis.search import Move, OutOfWork, Search
from verify.provers.protocol import NOT_BORNE_OUT, OUT_OF_WORK, TOO_DEEP, TOO_LARGE, Attempt, Prover
from verify.terms.goal import Goal
from verify.terms.term import is_algebraic

MAX_VARIABLES, MAX_TERMS = 8, 400
MAX_DEPTH = 5
WORK_TO_DECLINE = 100


def attempt(goal: Goal, work: int) -> Attempt:
    if len(goal.terms) > MAX_TERMS or sum(term.operation == "var" for term in goal.terms) > MAX_VARIABLES:
        return Attempt(spent=WORK_TO_DECLINE, stopped=TOO_LARGE)
    if all(map(is_algebraic, goal.terms)):
        return Attempt(spent=WORK_TO_DECLINE, stopped="the goal is algebraic")
    search = Search(moves, [signs.attempt, algebra.attempt_step], work)
    try:
        with arithmetic():
            return _each_step(search, goal)
    except OutOfWork:
        return Attempt(spent=work, stopped=OUT_OF_WORK)
    except RecursionError:
        return Attempt(spent=search.work.spent, stopped=TOO_DEEP)
    except Rejected as error:
        return Attempt(spent=search.work.spent, stopped=str(error))


def _each_step(search: Search, goal: Goal) -> Attempt:
    problems = [read(obligation) for obligation in goal.obligations()]
    if any(map(search.seems_false, problems)):
        return Attempt(spent=search.work.spent, stopped=NOT_BORNE_OUT)
    proofs = []
    for problem in problems:
        # Shallow proofs first. What was proved or tried at one depth is remembered at the next.
        tries = (search.play(problem, Move("evident"), depth) for depth in range(MAX_DEPTH + 1))
        proofs.append(next(filter(None, tries), None))
        if proofs[-1] is None:
            return Attempt(spent=search.work.spent, stopped="no rule of analysis led to a proof")
    return Attempt({"by": "steps", "proofs": proofs}, search.work.spent)


ANALYSIS = Prover("analysis", attempt, per_case=4_000_000, per_claim=12_000_000, to_waste=2_000_000)
