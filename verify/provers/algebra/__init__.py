"""Searches for the certificates that `verify.kernel.algebra` checks. Nothing here is trusted.

`systems.py` splits cases and uses up the hypotheses (`substitutions.py`), until one inequality is left on the orthant.
`orthant.py` orders its unknowns and bounds its roots (`guesses.py`). `squares.py` serves both. Floats only steer.
"""

from verify.kernel.proofs import Rejected, Work
from verify.provers.protocol import Attempt
from verify.terms.goal import Goal
from verify.terms.operations import OPERATIONS

MAX_TERMS = 500
MAX_VARIABLES = 10


def declined(goal: Goal) -> str:
    """Why the goal is not for this prover, if that shows at once."""
    if len(goal.variables) > MAX_VARIABLES:
        return f"the goal has over {MAX_VARIABLES} variables"
    if len(goal.terms) > MAX_TERMS:
        return "the goal is too large for it"
    if any(OPERATIONS[term.operation].kind == "binder" for term in goal.terms):
        return "the goal has a sum or a product of any length"
    return ""


def attempt(goal: Goal, budget: int) -> Attempt:
    """The goal is one step, under hypotheses."""
    if reason := declined(goal):
        return Attempt(stopped=reason)
    from verify.provers.algebra.effort import Hopeless
    from verify.provers.algebra.systems import refute_goal

    work = Work(budget)
    try:
        refutation = refute_goal(goal, work)
    except (Rejected, Hopeless) as error:
        return Attempt(spent=work.spent, stopped=str(error))
    except RecursionError:
        return Attempt(spent=work.spent, stopped="the goal is nested too deeply")
    if refutation is None:
        return Attempt(spent=work.spent, stopped="it found no substitution, bound or sum of squares within its work")
    return Attempt({"by": "algebra", "refutation": refutation}, work.spent)
