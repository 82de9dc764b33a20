"""Errors that a library raises in a claim, where its own words would not say what to write."""

from verify.errors import ClaimError

NO_CONDITION = (
    "An array is no condition: it may mean all its entries, some, or each in turn. Write (a == b).all() or "
    "(a < b).any(); where(a > 0, x, y) or maximum(a, b) for each entry; or len(a) > 0. To sort or count arrays, "
    "make them tuples."
)
NUMPY_TRUTH = ("The truth value of an array", "The truth value of an empty array")


def with_remedy(error: BaseException) -> BaseException:
    """Python takes a truth value in `max`, `sorted` and many other places that no guard sees, so this comes last."""
    if type(error) is ValueError and str(error).startswith(NUMPY_TRUTH):
        return ClaimError(NO_CONDITION).with_traceback(error.__traceback__)
    return error
