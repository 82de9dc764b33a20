"""Prices the work that a run does in C, where no step of Python shows it. It goes by the size of the arguments.

The step counter looks each call up here before it starts, so an ordinary run pays nothing for this.
Prices are in units of work, about a microsecond each.
"""

import math
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from numpy import ndarray

from verify.exact import operators
from verify.exact.libraries import array_data, builtin, integers
from verify.numbers import counting, eigenvalues, matrices, words
from verify.numbers.state import PRECISIONS, STRETCH, state
from verify.numbers.values import Q

WORD = 64  # bits
SHORT = 2000  # bits, below which the steps of Python are most of the cost
WORD_PRODUCT, SCHOOL_PRODUCT = 0.001, 0.006  # of two words: in flint, and in Python's own integers
KARATSUBA = math.log2(3)
PRIMALITY_POWERS = 300  # a proof that a number is prime costs about so many modular powers
ROOTS = 5  # times the square of a polynomial's degree
CHARACTERISTIC, ELIMINATION = 0.003, 0.005  # times the fourth power and the cube of a matrix's order
GROWTH = 1.3  # the cost of a characteristic polynomial rises with this power of the length of the entries
LOWEST_TERMS = 8  # a fraction is reduced for the price of so many products
RANGE_ITEM = 0.02
ARRAY_ENTRY, SMALL_ARRAY = 0.1, 1000  # in an array of fewer entries, the steps of Python are most of the cost
MOST = 10**15  # no budget comes near it, and a float holds it


def _bits(x: Any) -> int:
    if type(x) is int:
        return x.bit_length()
    return getattr(x, "value", x).height_bits() if type(x).__name__ in ("Q", "fmpq") else 0


def _product(bits: float) -> float:
    return WORD_PRODUCT * (min(bits, MOST) / WORD) ** KARATSUBA * 3


def _written_out(bits: int) -> float:
    """A longer result is a ball, which costs next to nothing."""
    return _product(bits) if bits <= STRETCH * state.length else 0


def _arithmetic(a: Any, b: Any, native: Any = None, **_: Any) -> float:
    short, long = sorted((_bits(a), _bits(b)))
    if long < SHORT:
        return 0
    name = getattr(native, "__name__", "")
    if name in ("mod", "floordiv", "truediv"):
        return SCHOOL_PRODUCT * (long - short + WORD) * (short + WORD) / WORD**2
    pieces = long / (short + WORD)
    return SCHOOL_PRODUCT * (pieces * (short / WORD + 1) ** KARATSUBA * 3 if name == "mul" else long / WORD)


def _fractions(self: Any, other: Any, **_: Any) -> float:
    """They get long only when a tie has raised the precision, as it does on an orbit that has nearly converged."""
    bits = min(_bits(self), _bits(other))
    return LOWEST_TERMS * _product(bits) if bits >= SHORT and state.precision > PRECISIONS[0] else 0


def _modular_power(exp: Any, mod: Any, **_: Any) -> float:
    return _bits(exp) * _product(_bits(mod)) * 2


def _words(entries: list[Any]) -> float:
    """The length of an entry, once all their denominators are cleared."""
    denominators = (int(x.denominator) for x in entries if _bits(x))
    return (max(map(_bits, entries), default=0) + math.lcm(*denominators).bit_length()) / WORD


def _spectrum(size: int, flat: list[Any], **_: Any) -> float:
    return CHARACTERISTIC * size**4 * _words(flat) ** GROWTH


def _roots(irreducible: Any, **_: Any) -> float:
    """flint solves a polynomial in x**k, such as that of a bipartite graph, as one of lower degree."""
    deflated, _power = irreducible.deflation()
    return ROOTS * deflated.degree() ** 2


def _elimination(entries: Any, **_: Any) -> float:
    """It clears denominators row by row, and a minor is as long as all its rows together."""
    return ELIMINATION * len(entries) ** 3 * (1 + sum(_words(row) for row in entries.tolist()))


def _sum(items: Any, **_: Any) -> float:
    return RANGE_ITEM * min(abs((items.stop - items.start) // items.step), MOST) if type(items) is range else 0


def _factorial(n: Any, **_: Any) -> float:
    return _written_out(n * n.bit_length()) if type(n) is int else 0


def _entries(count: float) -> float:
    return ARRAY_ENTRY * min(count, MOST) if count >= SMALL_ARRAY else 0


def _all_words(letters: Any, length: Any, **_: Any) -> float:
    if not (type(letters) is int is type(length) and length >= 0):
        return 0
    return _entries(length * letters ** min(length, MOST.bit_length()))


_PRICES: list[tuple[Callable[..., Any], Callable[..., float]]] = [
    (operators.mul, _arithmetic),  # all the operators share its code
    (Q.__add__, _fractions),  # so do these
    (operators._power, lambda base, exponent, **_: _written_out(max((_bits(base) - 1) * exponent, 0))),
    (builtin._power, _modular_power),
    (builtin.total, _sum),
    (integers.is_prime, lambda n, **_: PRIMALITY_POWERS * _modular_power(n, n) * (_bits(n) > WORD)),
    (counting.factorial, _factorial),
    (counting.comb, lambda n, k, **_: _written_out(min(n, k * _bits(n))) if type(n) is int is type(k) and k > 0 else 0),
    (eigenvalues.real_spectrum, _spectrum),
    (eigenvalues.roots_of, _roots),
    (array_data.data, lambda x, **_: _entries(x.size if isinstance(x, ndarray) else 0)),  # what numpy is given
    (words.words, _all_words),
    (matrices._in_flint, _elimination),
]
PRICES: dict[CodeType, Callable[..., float]] = {function.__code__: price for function, price in _PRICES}
# A frame's module is much quicker to look at than its code, which an audit hook hears of and which is slow to hash.
MODULES = frozenset(function.__globals__["__name__"] for function, _ in _PRICES)


def price(frame: FrameType) -> float:
    """Of a call that is about to start."""
    rule = PRICES.get(frame.f_code)
    return rule(**frame.f_locals) if rule else 0.0
