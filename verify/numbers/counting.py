"""Factorials and binomial coefficients: integers, or balls where they would be too long to write out."""

import math
import operator
from typing import Any

from flint import fmpz

from verify.numbers.state import state
from verify.numbers.values import Ball, apply

# They stay exact to this many times the length of a rational, since number theory wants their last digits.
STRETCH = 32


def factorial(n: Any) -> Any:
    n = operator.index(n)
    if n < 100:
        return math.factorial(n)
    return int(fmpz.fac_ui(n)) if n * n.bit_length() <= STRETCH * state.length else Ball("factorial", (n,))


def comb(n: Any, k: Any) -> Any:
    n, k = operator.index(n), operator.index(k)
    fewer = min(k, n - k)
    if fewer < 100:
        return math.comb(n, k)
    if min(n, fewer * n.bit_length()) > STRETCH * state.length:
        return apply("div", Ball("factorial", (n,)), Ball("factorial", (k,)) * Ball("factorial", (n - k,)))
    return int(fmpz.bin_uiui(n, fewer)) if n < 2**63 else math.comb(n, k)
