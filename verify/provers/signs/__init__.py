"""Searches for the certificates that `verify.kernel.signs.checker` checks. Nothing here is trusted.

`search.py` splits a step into cases, `combination.py` cuts one inequality into small local problems, and
`local.py` solves each by linear programming.
"""

from typing import Any

from verify.kernel.signs.checker import MAX_WORK
from verify.kernel.signs.expansion import Expansion
from verify.kernel.signs.polynomials import Rejected, Work
from verify.provers.signs.search import Search
from verify.terms.graph import Trace

__all__ = ["find_certificate"]


def find_certificate(trace: Trace, budget: int) -> tuple[dict[str, Any] | None, int]:
    """A certificate, or None, and the work spent, in units of about a microsecond. None means nothing."""
    budget = min(budget, MAX_WORK)
    work = Work(budget * 4 // 5)
    # Homogeneous coordinates suit most claims. Plain ones keep a hypothesis such as p <= q linear, and do not
    # multiply a long sum by the denominators of all its terms.
    for homogeneous in (True, False):
        search = None
        try:
            search = Search(Expansion(trace, homogeneous, work))
            if (steps := search.prove_steps()) is not None:
                return {"homogeneous": int(homogeneous), "steps": steps}, work.spent
            if not search.constrains_blocks():
                break
        except (Rejected, RecursionError):  # out of work, or beyond what the kernel can expand
            if search and not search.expansion.blocks:
                break
        work.limit = budget
    return None, work.spent
