"""Factorials and binomial coefficients: integers, or balls where they would be too long to write out."""

import math
import operator
from typing import Any

from flint import fmpz

from verify.numbers.state import STRETCH, state
from verify.numbers.values import Ball, Q, apply, is_symbolic, number, require

MAX_DEGREE = 8  # to which `comb(n, k)` is traced, as a polynomial in n
FLINT_FROM = 100  # factors; with fewer, Python's own function is quick enough
WORD = 2**63  # flint's binomial takes a smaller n


def _natural(x: Any) -> Any:
    x = number(x)
    if type(x) is not int or x < 0:
        require(x >= 0, "factorial or binomial coefficient of a negative number")
        require(x == math.floor(x), "factorial or binomial coefficient of a fraction")
    return x


def factorial(n: Any) -> Any:
    n = operator.index(_natural(n))
    if n < FLINT_FROM:
        return math.factorial(n)
    return int(fmpz.fac_ui(n)) if n * n.bit_length() <= STRETCH * state.length else Ball("factorial", (n,))


def comb(n: Any, k: Any) -> Any:
    n, k = _natural(n), operator.index(_natural(k))
    if is_symbolic(n) and k <= MAX_DEGREE:
        return math.prod((n - j for j in range(k)), start=Q(1)) / math.factorial(k)
    n = operator.index(n)
    fewer = min(k, n - k)
    if fewer < FLINT_FROM:
        return math.comb(n, k)
    if min(n, fewer * n.bit_length()) > STRETCH * state.length:
        return apply("div", Ball("factorial", (n,)), Ball("factorial", (k,)) * Ball("factorial", (n - k,)))
    return int(fmpz.bin_uiui(n, fewer)) if n < WORD else math.comb(n, k)
