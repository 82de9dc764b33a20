"""The gamma, error and zeta functions, from Arb. They are not in the table of operations, and so are not traced."""

import math
from typing import Any

from flint import arb, fmpq

from verify.numbers.counting import factorial
from verify.numbers.floats import is_infinite
from verify.numbers.functions import sqrt
from verify.numbers.recipes import BALL
from verify.numbers.state import misuse
from verify.numbers.values import Ball, Q, is_symbolic, number, pi, rational, require

NAMES = ("gamma", "erf", "erfc", "zeta")  # the same in Arb and in mpmath
MAX_CLOSED_FORM = 1000  # of the argument; past it, a ball is much the cheaper


def _enclosed_erfc(x: arb) -> arb:
    """It falls throughout. Far out, Arb's own bound for a ball loses every digit."""
    return x.lower().erfc().union(x.upper().erfc()) if x.is_finite() else x.erfc()


BALL |= {name: getattr(arb, name) for name in NAMES} | {"euler": arb.const_euler, "erfc": _enclosed_erfc}


class Special(Ball):
    """Unlike exp or log, these are not known to be irrational at every other rational."""

    __slots__ = ()

    def require_irrational(self) -> None:
        misuse("Whether this number is rational cannot be told from its digits. Compare it with a rational.")


euler_gamma = Special("euler", ())


def _argument(x: Any) -> Any:
    x = number(x)
    if is_symbolic(x):
        x.abandon("it goes to a special function")
    return Q(x) if type(x) is int else x


def gamma(x: Any) -> Any:
    """
    >>> gamma(5)
    24
    """
    x = _argument(x)
    require(x > 0 or x != math.floor(x), "gamma function at one of its poles")
    if type(x) is Q and x.is_integer():
        return factorial(x - 1)
    if type(x) is Q and x.denominator == 2 and abs(x) < MAX_CLOSED_FORM:
        n = math.floor(x)
        steps = math.prod((Q(2 * k + 1, 2) for k in range(min(n, 0), max(n, 0))), start=Q(1))
        return sqrt(pi) * (steps if n >= 0 else 1 / steps)
    return Special("gamma", (x,))


def erf(x: Any) -> Any:
    if is_infinite(x):
        return Q(1 if x > 0 else -1)
    x = _argument(x)
    return Q(0) if type(x) is Q and x == 0 else Special("erf", (x,))


def erfc(x: Any) -> Any:
    if is_infinite(x):
        return 1 - erf(x)
    x = _argument(x)
    return Q(1) if type(x) is Q and x == 0 else Special("erfc", (x,))


def zeta(s: Any) -> Any:
    """
    >>> zeta(-1)
    Q(-1, 12)
    """
    s = _argument(s)
    require(s != 1, "zeta function at its pole")
    if type(s) is Q and s.is_integer() and abs(s) < MAX_CLOSED_FORM:
        n = s.numerator
        if n <= 0:
            return (-1) ** -n * rational(fmpq.bernoulli(1 - n)) / (1 - n)
        if n % 2 == 0:
            return abs(rational(fmpq.bernoulli(n))) * 2 ** (n - 1) / math.factorial(n) * pi**n
    return Special("zeta", (s,))
