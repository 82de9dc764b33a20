"""How a search shares out its work, and how it gives up."""

from collections.abc import Callable, Iterable
from typing import Any

from numpy.linalg import LinAlgError

from verify.kernel.proofs import Rejected, Work

Found = list[Any] | None  # a proof, if there is one
EVIDENT = ["evident"]
FLOAT_ERRORS = (OverflowError, ZeroDivisionError, LinAlgError)  # of the floats that steer


class Hopeless(Exception):
    """The goal fails in floating point, so no other way of proving it is worth trying."""


def within(work: Work, amount: float, search: Callable[..., Found], *arguments: Any) -> Found:
    """A search that takes too much work, or makes a move that does not apply, has found nothing."""
    limit = work.limit
    work.limit = min(limit, work.spent + int(amount))
    try:
        return search(*arguments)
    except (Rejected, *FLOAT_ERRORS):
        return None
    finally:
        work.limit = limit


def left(work: Work) -> int:
    return work.limit - work.spent


def by_move(name: str, argument: Any, proofs: Iterable[Found]) -> Found:
    """The proof by this move, if all that it leaves is proved. It stops at the first that is not."""
    found = []
    for proof in proofs:
        if proof is None:
            return None
        found.append(proof)
    return [name, argument, found]
