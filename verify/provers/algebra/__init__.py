"""Searches for the certificates that `verify.kernel.algebra` checks. Nothing here is trusted.

`systems.py` splits cases and uses up the hypotheses (`substitutions.py`), until one inequality is left on the orthant.
`orthant.py` orders its unknowns and bounds its roots (`guesses.py`). `squares.py` serves both. Floats only steer.
"""

from verify.kernel.proofs import Rejected, Work
from verify.provers.algebra.effort import FLOAT_ERRORS, Hopeless
from verify.provers.protocol import TOO_DEEP, TOO_LARGE, Attempt, Prover
from verify.provers.stepwise import each_step
from verify.terms.goal import Goal
from verify.terms.operations import OPERATIONS
from verify.terms.term import is_algebraic

MAX_TERMS = 500
MAX_VARIABLES = 10
# A goal with more terms or variables than these is seldom within reach unless it is easy, and gets less of the work.
USUAL_TERMS, USUAL_VARIABLES, LARGE_SHARE = 150, 5, 0.1


def declined(goal: Goal) -> str:
    """Why the goal is not for this prover, if that shows at once."""
    if len(goal.variables) > MAX_VARIABLES:
        return f"the goal has over {MAX_VARIABLES} variables"
    if len(goal.terms) > MAX_TERMS:
        return TOO_LARGE
    if any(OPERATIONS[term.operation].kind == "binder" for term in goal.terms):
        return "the goal has a sum or a product of any length"
    return ""


def attempt(goal: Goal, work: int) -> Attempt:
    if reason := declined(goal):
        return Attempt(stopped=reason)
    large = len(goal.terms) > USUAL_TERMS or len(goal.variables) > USUAL_VARIABLES
    # Of other functions only bounds are known, which make an easy problem or a false one.
    transcendental = not all(map(is_algebraic, goal.terms))
    return each_step([attempt_step], goal, int(work * LARGE_SHARE) if large or transcendental else work)


def attempt_step(goal: Goal, budget: int) -> Attempt:
    """The goal is one step, under hypotheses."""
    if reason := declined(goal):
        return Attempt(stopped=reason)
    from verify.provers.algebra.systems import refute_goal  # the parent process has no need of the search

    work = Work(budget)
    try:
        refutation = refute_goal(goal, work)
    except (Rejected, Hopeless) as error:
        return Attempt(spent=work.spent, stopped=str(error))
    except FLOAT_ERRORS:
        return Attempt(spent=work.spent, stopped="its numbers are beyond floating point")
    except RecursionError:
        return Attempt(spent=work.spent, stopped=TOO_DEEP)
    if refutation is None:
        return Attempt(spent=work.spent, stopped="it found no substitution, bound or sum of squares within its work")
    return Attempt({"by": "algebra", "refutation": refutation}, work.spent)


ALGEBRA = Prover("algebra", attempt, per_case=4_000_000, per_claim=8_000_000, to_waste=1_000_000, early=True)
