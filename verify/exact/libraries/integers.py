"""The integer functions of sympy, and the exact types of flint."""

import operator
import sys
from typing import Any

import flint

from verify.exact.calls import checked, home_of
from verify.numbers.values import Q, is_symbolic

# On rational arguments these give integers, rationals, or collections of them.
SYMPY_MODULES = (
    "sympy.ntheory",
    "sympy.functions.combinatorial",
    "sympy.core.intfunc",
    "sympy.utilities.iterables",
    "sympy.discrete.recurrences",
)
SYMPY_NAMES = frozenset(("gcd", "lcm", "gcdex", "Integer", "Rational", "ilcm", "igcd", "integer_nthroot"))
FLINT_MODULES = tuple(f"flint.types.{name}" for name in ("fmpz", "fmpq", "nmod", "fq_")) + ("flint.flint_base",)
CERTAIN_BELOW = 2**64  # sympy's test for primes is a proof only this far


def _native(rational: Any, x: Any) -> Any:
    """With our rationals as the library's own."""
    if is_symbolic(x):
        x.abandon("it goes to a function of integers")
    if type(x) is Q:
        return x.numerator if x.is_integer() else rational(x.numerator, x.denominator)
    if hasattr(x, "tolist") and hasattr(x, "flat"):
        return _native(rational, x.tolist())
    return type(x)(_native(rational, item) for item in x) if type(x) in (list, tuple) else x


def _exactly(function: Any, rational: Any) -> Any:
    exact = checked(function)
    return lambda *arguments, **options: exact(*_native(rational, arguments), **options)


def _is_prime(n: Any) -> bool:
    n = operator.index(n)
    return sys.modules["sympy"].isprime(n) and (n < CERTAIN_BELOW or bool(flint.fmpz(n).is_prime()))


def form_of(function: Any) -> Any:
    home = home_of(function)
    if home.startswith("flint"):
        return _exactly(function, flint.fmpq) if home.startswith(FLINT_MODULES) else None
    sympy = sys.modules["sympy"]
    if function is sympy.isprime:
        return _is_prime
    known = home.startswith(SYMPY_MODULES) or getattr(function, "__name__", "") in SYMPY_NAMES
    return _exactly(function, sympy.Rational) if known else None
