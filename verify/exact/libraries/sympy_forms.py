"""Our forms of the functions that sympy gets wrong somewhere. Each has sympy's name, and so have its parameters.

Their arguments have been read already, as `sympy_calls` lists.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import sympy
from sympy.functions.combinatorial import numbers
from sympy.ntheory import modular
from sympy.utilities import iterables

from verify.exact.libraries.integers import is_prime, need, rational
from verify.numbers.values import Q, number, require

FORMS: dict[str, Any] = {}


def form(function: Any) -> Any:
    FORMS[function.__name__] = function
    return function


def common(on_integers: Any, first: Any, *rest: Any) -> Any:
    """The gcd or lcm of rationals. sympy's takes a third number for a variable, and leaves a lone one its sign."""
    given = first if isinstance(first, Iterable) and not rest else (first, *rest)
    values = [rational(number(x)) for x in given]
    scale = math.lcm(*(x.denominator for x in values))
    return rational(Q(on_integers(*(int(x * scale) for x in values)), scale))


@form
def factorint(n: Any, *, multiple: bool = False) -> Any:
    """In ascending order. sympy's order depends on what it has factored before."""
    factors = dict(sorted(sympy.factorint(n).items()))
    return [p for p, e in factors.items() for _ in range(e)] if multiple else factors


@form
def factorrat(rat: Any) -> dict[int, int]:
    return factorint(rat.numerator) | {p: -e for p, e in factorint(rat.denominator).items()}


@form
def multiplicity(p: int, n: Any) -> int:
    if type(n) is int:
        return sympy.multiplicity(p, n)
    need(is_prime(p), "for a prime, if the number is a fraction")
    return sympy.multiplicity(p, n.numerator) - sympy.multiplicity(p, n.denominator)


@form
def perfect_power(n: Any, candidates: Any = None, big: bool = True) -> Any:
    """With either option, sympy misses some exponents."""
    base, highest = sympy.perfect_power(n if type(n) is int else sympy.Rational(n)) or (n, 1)
    exponents = [e for e in sympy.divisors(highest)[1:] if candidates is None or e in candidates]
    if not exponents:
        return False
    exponent = exponents[-1 if big else 0]
    return base ** (highest // exponent), exponent


@form
def divisor_sigma(n: int, k: int = 1) -> Any:
    total = sympy.divisor_sigma(n, abs(k))
    return total if k >= 0 else total / n**-k


@form
def primorial(n: Any, nth: bool = True) -> int:
    """The empty product is 1."""
    need(not nth or (type(n) is int and n >= 0), "for a count of primes from 0 up")
    return math.prod(sympy.primerange(sympy.prime(n) + 1 if nth and n else math.floor(n) + 1))


@form
def drm(n: int, b: int) -> int:
    """sympy stops early if it meets the base itself."""
    while n >= b:
        n = math.prod(sympy.ntheory.digits(n, b)[1:])
    return n


@form
def n_order(a: int, n: int) -> int:
    return 1 if n == 1 else sympy.n_order(a, n)


@form
def discrete_log(n: int, a: int, b: int) -> int:
    need(math.gcd(b, n) == 1, "for a base that is coprime to the modulus")
    return sympy.discrete_log(n, a, b)


@form
def quadratic_congruence(a: int, b: int, c: int, n: int) -> list[int]:
    return sorted(sympy.quadratic_congruence(a, b, c, n))


@form
def symmetric_residue(a: int, m: int) -> int:
    return modular.symmetric_residue(a % m, m)


@form
def crt(m: list[int], v: list[int], symmetric: bool = False, check: bool = True) -> Any:
    """If the moduli share a factor, sympy may give their product for their least common multiple."""
    need(len(m) == len(v), "for as many residues as moduli")
    x, modulus = 0, 1
    for step, residue in zip(m, v):
        shared = math.gcd(modulus, step)
        if (residue - x) % shared:
            return None
        x += modulus * ((residue - x) // shared * pow(modulus // shared, -1, step // shared) % (step // shared))
        modulus *= step // shared
    return symmetric_residue(x, modulus) if symmetric else x, modulus


@form
def solve_congruence(*pairs: list[int], symmetric: bool = False) -> Any:
    need(all(m > 0 for _, m in pairs), "for positive moduli")
    return crt([m for _, m in pairs], [v for v, _ in pairs], symmetric)


@form
def continued_fraction_periodic(p: int, q: int, d: int = 0, s: int = 1) -> list[Any]:
    """Of (p + s sqrt(d)) / q, in integers alone. sympy takes each floor numerically."""
    root = math.isqrt(d)
    if root * root == d or s == 0:
        return sympy.continued_fraction(sympy.Rational(p + s * root, q))
    scale = abs(q) if s > 0 else -abs(q)
    p, q, d = p * scale, q * scale, d * (s * q) ** 2  # now it is (p + sqrt(d)) / q, and q divides d - p**2
    root = math.isqrt(d)
    terms: list[Any] = []
    seen: dict[tuple[int, int], int] = {}
    while (p, q) not in seen:
        seen[p, q] = len(terms)
        terms.append((p + root + (q < 0)) // q)
        p = terms[-1] * q - p
        q = (d - p * p) // q
    return [*terms[: seen[p, q]], terms[seen[p, q] :]]


@form
def egyptian_fraction(r: Any, algorithm: str = "Greedy") -> list[int]:
    denominators = sympy.egyptian_fraction(sympy.Rational(r), algorithm)
    need(len(set(denominators)) == len(denominators), "where its algorithm finds distinct denominators")
    return denominators


@form
def stirling(n: int, k: int, *, kind: int = 2, signed: bool = False) -> int:
    return numbers.stirling(n, k, kind=kind, signed=signed) if k >= 0 else 0


@form
def npartitions(n: int) -> int:
    return sympy.partition(n)


@form
def nT(n: Any, k: int | None = None) -> int:
    """sympy miscounts the partitions of a multiset into no parts."""
    return int(n == 0) if k == 0 else numbers.nT(n, k)


@form
def nD(i: list[Any]) -> int:
    return numbers.nD(i) if i else 1


# Where there is no partition at all, sympy yields an empty one. And it misses the one arrangement of no items.


@form
def partitions(n: int, m: int | None = None, k: int | None = None, size: bool = False) -> Iterator[Any]:
    return (p for p in iterables.partitions(n, m, k, size) if n == 0 or (p[1] if size else p))


@form
def ordered_partitions(n: int, m: int | None = None, sort: bool = True) -> Iterator[list[int]]:
    return (p for p in iterables.ordered_partitions(n, m, sort) if sum(p) == n and m in (None, len(p)))


@form
def multiset_partitions(multiset: Any, m: int | None = None) -> Iterator[list[Any]]:
    if multiset and m != 0:
        yield from iterables.multiset_partitions(multiset, m)
    elif not multiset and not m:
        yield []


@form
def multiset_derangements(s: list[Any]) -> Iterator[list[Any]]:
    yield from iterables.multiset_derangements(s) if s else [[]]


@form
def generate_derangements(s: list[Any]) -> Iterator[list[Any]]:
    return multiset_derangements(s)


@form
def minlex(seq: Any, directed: bool = True) -> Any:
    readings = [seq] if directed else [seq, seq[::-1]]
    least = min((s[i:] + s[:i] for s in readings for i in range(len(s))), default=seq)
    return least if isinstance(seq, str) else tuple(least)


@form
def mod_inverse(a: int, m: int) -> int:
    require(math.gcd(a, m) == 1, "inverse of a number that shares a factor with the modulus")
    return pow(a, -1, m)


# The sieve's own ranges spoil its tables for good, if they are not read to the end.


@form
def totientrange(a: int, b: int) -> Iterator[int]:
    return (sympy.totient(n) for n in range(max(a, 1), b))


@form
def mobiusrange(a: int, b: int) -> Iterator[int]:
    return (sympy.mobius(n) for n in range(max(a, 1), b))
