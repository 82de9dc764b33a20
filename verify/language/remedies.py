"""Errors that a library raises in a claim, where its own words would not say what to write."""

import re

from verify.errors import ClaimError
from verify.language.numpy_scalars import AS_ARRAY
from verify.numbers.values import Real

NO_CONDITION = (
    "An array is no condition: it may mean all its entries, some, or each in turn. Write (a == b).all() or "
    "(a < b).any(); where(a > 0, x, y) or maximum(a, b) for each entry; or len(a) > 0. To sort or count arrays, "
    "make them tuples."
)
NO_PROPERTY = (
    "sympy's numbers become plain ones in a claim, and this one has no .{}. Write x.numerator, x.denominator, "
    "x == floor(x), x % 2 == 0, sympy.isprime(x) or isinstance(x, sympy.Rational)."
)
TOO_DEEP = (
    "The recursion goes deeper than Python allows. Check that it reaches its base case. If it does, write it as a "
    "loop, or put functools.cache on it and call it for the smaller arguments first."
)
NUMPY_TRUTH = ("The truth value of an array", "The truth value of an empty array")
SEQUENCE, NUMBER = "(list|tuple|range)", "(int|Q|Ball)"
BESIDE_A_NUMBER = re.compile(
    f"'{SEQUENCE}' and '{NUMBER}'|'{NUMBER}' and '{SEQUENCE}'|concatenate {SEQUENCE} .not .{NUMBER}\\b|"
    f"multiply sequence by non-int of type '{NUMBER}'"
)


def with_remedy(error: BaseException) -> BaseException:
    """Python takes a truth value in `max`, `sorted` and many other places that no guard sees, so this comes last."""
    if type(error) is ValueError and str(error).startswith(NUMPY_TRUTH):
        return ClaimError(NO_CONDITION).with_traceback(error.__traceback__)
    if type(error) is AttributeError and isinstance(error.obj, int | Real) and _is_sympys(error.name or ""):
        return ClaimError(NO_PROPERTY.format(error.name)).with_traceback(error.__traceback__)
    if type(error) is TypeError and BESIDE_A_NUMBER.search(str(error)):
        return TypeError(f"{error}. A list or a tuple is no vector. {AS_ARRAY}").with_traceback(error.__traceback__)
    if type(error) is RecursionError:
        return RecursionError(TOO_DEEP).with_traceback(error.__traceback__)
    return error


def _is_sympys(attribute: str) -> bool:
    return attribute in ("p", "q") or attribute.startswith("is_")
