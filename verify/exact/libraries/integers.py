"""What the lists for sympy and flint share: reading an argument as the kind of number that was audited."""

import math
import operator
from collections.abc import Callable
from typing import Any

from flint import fmpq, fmpz

from verify.language.equality import refuse_symbolic
from verify.numbers.state import misuse
from verify.numbers.values import Ball, Q, exact, is_symbolic, number

Reader = Callable[[Any], Any]


class Unaudited(Exception):
    """A call that the audit does not cover. Its text says what the function takes."""

    def refuse(self, name: str) -> Any:
        misuse(
            f"{name} is known to be right only {self}. Treat the other cases apart; or pass it through verify's "
            "trusted(...), which the verdict then names."
        )


def need(condition: Any, scope: str) -> None:
    if not condition:
        raise Unaudited(scope)


def rational(x: Any) -> Any:
    """An `int` if it is whole, and else a `Q`."""
    if type(x) is int:
        return x
    refuse_symbolic(x)
    need(exact(x) is not NotImplemented, "for numbers")
    x = number(x)
    if is_symbolic(x):
        x.abandon("it goes to a function of integers")
    if isinstance(x, Ball):
        x.refuse_if_shortened()
        misuse(
            "This function takes integers or fractions, and no irrational number. "
            "Write its formula out; or, if a whole number is meant, use floor or ceil."
        )
    return x.numerator if type(x) is Q and x.is_integer() else x


def _restricted(test: Callable[[Any], bool], kind: str) -> Reader:
    def read(x: Any) -> Any:
        x = rational(x)
        if not test(x):
            raise Unaudited(f"where it is given {kind} in place of {fmpq(x.numerator, x.denominator)}")
        return x

    return read


integer = _restricted(lambda x: type(x) is int, "an integer")
natural = _restricted(lambda x: type(x) is int and x >= 0, "an integer from 0 up")
positive = _restricted(lambda x: type(x) is int and x >= 1, "a positive integer")
above_one = _restricted(lambda x: type(x) is int and x >= 2, "an integer from 2 up")
nonzero = _restricted(lambda x: type(x) is int and x != 0, "an integer other than 0")
nonzero_rational = _restricted(lambda x: x != 0, "a number other than 0")


def rounded_down(x: Any) -> int:
    """For a real bound, where only the integers within it matter."""
    return integer(math.floor(number(x)))


def rounded_up(x: Any) -> int:
    return integer(math.ceil(number(x)))


def is_prime(n: Any) -> bool:
    """With a proof, at any size."""
    n = operator.index(n)
    return n > 1 and bool(fmpz(n).is_prime())
