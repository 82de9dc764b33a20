"""The integer functions of sympy, and the exact types of flint."""

import math
import operator
import sys
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from types import GeneratorType
from typing import Any

import flint

from verify.exact.advice import draws_unseeded
from verify.exact.calls import checked, home_of, name_of, owner_of
from verify.exact.libraries import analysis, builtin
from verify.exact.lookups import expect_flint
from verify.numbers import special
from verify.numbers.foreign import FLINT_TYPES
from verify.numbers.functions import maximum, minimum
from verify.numbers.state import misuse, state
from verify.numbers.values import Ball, Q, is_symbolic, number, require

# On rational arguments these give integers, rationals, or collections of them.
SYMPY_MODULES = (
    "sympy.ntheory",
    "sympy.functions.combinatorial",
    "sympy.core.intfunc",
    "sympy.utilities.iterables",
    "sympy.discrete.recurrences",
)
SYMPY_NAMES = frozenset(("gcdex", "Integer", "Rational", "Symbol", "symbols", "ilcm", "igcd", "integer_nthroot"))
# These take real bounds, and only the integers within them matter.
ROUNDED_BOUNDS = {"primerange": math.ceil, "prevprime": math.ceil, "primepi": math.floor, "nextprime": math.floor}
SAME_AS_OURS = {
    "prod": analysis.product,
    "floor": analysis.REAL["floor"],
    "ceiling": analysis.REAL["ceil"],
    "mod_inverse": lambda a, m: builtin.FORMS[pow](a, -1, m),
}


def _common(on_integers: Any, first: Any, *rest: Any) -> Any:
    """The gcd or lcm of rationals. sympy's takes a third number for a variable, and leaves a lone one its sign."""
    given = first if isinstance(first, Iterable) and not rest else (first, *rest)
    values = [_native(Fraction, number(x)) for x in given]
    scale = math.lcm(*(x.denominator for x in values))
    scaled = on_integers(*(int(x * scale) for x in values))
    return _native(Q, Q(scaled, scale))


# A trusted function gets sympy's own, to build its expressions with.
REAL = {
    "gcd": partial(_common, math.gcd),
    "lcm": partial(_common, math.lcm),
    **{name: analysis.REAL[name] for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "atan")},
    **{name: getattr(special, name) for name in special.NAMES},
    "Abs": analysis.REAL["fabs"],
    "sign": analysis.sign,
    "Min": minimum,
    "Max": maximum,
}
CERTAIN_BELOW = 2**64  # sympy's test for primes is a proof only this far


def _native(rational: Any, x: Any) -> Any:
    """With our rationals as the library's own."""
    if is_symbolic(x):
        x.abandon("it goes to a function of integers")
    if isinstance(x, Ball):
        x.refuse_if_shortened()
        misuse("This function takes integers or fractions, and no irrational number. Use floor or ceil.")
    if type(x) is Q:
        return x.numerator if x.is_integer() else rational(x.numerator, x.denominator)
    if hasattr(x, "tolist") and hasattr(x, "flat"):
        return _native(rational, x.tolist())
    return type(x)(_native(rational, item) for item in x) if type(x) in (list, tuple) else x


def _exactly(function: Any, rational: Any, name: str = "") -> Any:
    exact = checked(function, name)
    return lambda *arguments, **options: exact(*_native(rational, arguments), **options)


def _snapshot(x: Any) -> Any:
    """Some of sympy's generators yield one list again and again, and change it in between."""
    if type(x) in (list, tuple):
        return type(x)(map(_snapshot, x))
    return x.copy() if type(x) in (dict, set) else x


def _sympy_form(function: Any) -> Any:
    """Where a function has no value, sympy answers zoo or nan."""
    sympy, name = sys.modules["sympy"], name_of(function)

    def defined(*arguments: Any, **options: Any) -> Any:
        value = function(*arguments, **options)
        if state.guarded:
            require(value is not sympy.zoo and value is not sympy.nan, f"{name} where it has no value")
        return (_snapshot(item) for item in value) if type(value) is GeneratorType else value

    return _exactly(defined, sympy.Rational, name)


def _is_prime(n: Any) -> bool:
    n = operator.index(n)
    return sys.modules["sympy"].isprime(n) and (n < CERTAIN_BELOW or bool(flint.fmpz(n).is_prime()))


def _flint_form(function: Any) -> Any:
    owner = owner_of(function)
    if owner is None:  # a class, a static method, or an object that is called, such as a polynomial
        owner = getattr(flint, getattr(function, "__qualname__", "").partition(".")[0], function)
    if (owner if isinstance(owner, type) else type(owner)) not in FLINT_TYPES:
        return None
    exact = _exactly(function, flint.fmpq)
    is_question = getattr(function, "__name__", "").startswith("is_")  # which flint may answer with 0 or 1
    return (lambda *arguments: bool(exact(*arguments))) if is_question else exact


def _within_bounds(function: Any, rounding: Any) -> Any:
    exact = checked(function)
    return lambda *bounds, **options: exact(*map(rounding, bounds), **options)


def _numerically(ours: Any, theirs: Any, /, *arguments: Any, **options: Any) -> Any:
    """Within a claim, a function of sympy's gives a number and not an expression."""
    if not state.guarded:
        return theirs(*arguments, **options)
    value = ours(*arguments, **options)
    if isinstance(value, Ball) and state.recorder is not None:
        state.recorder.expects_algebra = True
    return value


def form_of(function: Any) -> Any:
    home = home_of(function)
    if draws_unseeded(function):
        return None
    if home.startswith("flint"):
        expect_flint()
        return _flint_form(function)
    sympy = sys.modules["sympy"]
    if function is sympy.isprime:
        return _is_prime
    for name, form in SAME_AS_OURS.items():
        if function is getattr(sympy, name):
            return form
    if ours := next((form for name, form in REAL.items() if function is getattr(sympy, name)), None):
        return partial(_numerically, ours, function)
    if rounding := ROUNDED_BOUNDS.get(getattr(function, "__name__", "")):
        return _within_bounds(function, rounding)
    known = home.startswith(SYMPY_MODULES) or getattr(function, "__name__", "") in SYMPY_NAMES
    return _sympy_form(function) if known else None
