"""Each function of sympy's that a claim may call, as a claim gets it, against a brute force from its definition.

A row gives an oracle and a pool for each argument. On a pool's `good` values the call must agree with the oracle, or
be refused if the oracle fails. On its `bad` values it must be refused. Set AUDIT_SCALE to try more and larger ones.
"""

import math
import os
import random
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction as F
from functools import cache, partial
from itertools import accumulate, combinations, combinations_with_replacement, count, groupby, islice
from itertools import permutations as orders
from itertools import product as tuples
from math import comb, factorial, gcd, prod
from typing import NamedTuple

import flint
import mpmath
import pytest
import sympy
from sympy.utilities import iterables

from verify.errors import ClaimError
from verify.exact.calls import callee
from verify.exact.libraries import sympy_calls
from verify.instances.evaluate import evaluate
from verify.numbers.state import Undefined, guarding
from verify.numbers.values import Q, approximate

SCALE = int(os.environ.get("AUDIT_SCALE", 1))
CALLS = 120 * SCALE  # for each row
TOP = 70 * SCALE
REFUSALS = (ClaimError, Undefined, ValueError, TypeError, ZeroDivisionError)
M61, M89, M127 = 2**61 - 1, 2**89 - 1, 2**127 - 1  # primes
PSEUDOPRIME = 3317044064679887385961981  # 1287836182261 * 2575672364521, and strong to every prime base up to 41


class Pool(NamedTuple):
    good: object
    bad: tuple = ()


def whole(low, high=TOP):
    """The integers from `low`, where a smaller one must be refused if `low` is not negative."""
    return Pool(range(low, high + 1), (F(7, 2), *range(-2, low)))


def among(*values):
    return Pool(values)


Z, N, P = whole(-20), whole(0), whole(1)
NONZERO = Pool([n for n in Z.good if n], (0, F(7, 2)))
BASE, FLAG, SMALL = whole(2, 12), among(False, True), whole(0, 5)
RATIONAL = Pool(sorted({F(p, q) for p in range(-9, 28) for q in (1, 2, 3, 4, 8, 27)}))
BOUND = Pool([F(n, 2) for n in range(-5, TOP)])
COUNT = Pool([None, *range(6)], (-1, F(1, 2)))
LISTS = Pool(
    [list(t) for n in range(5 + (SCALE > 1)) for t in tuples((2, 0, F(1, 2)), repeat=n)][:: 1 if SCALE > 1 else 3]
)
WORDS = Pool([*LISTS.good, [3], [3, 1, 2, 0], [1, 1, 2, 2, 3], [(1, 2), (0,), (1, 2)], ["b", "a", "b"]])


class Any(NamedTuple):
    """Any answer that passes this test is right."""

    test: object


def bag(expected, inner=lambda x: x):
    return Any(lambda got: Counter(repr(inner(x)) for x in got) == Counter(repr(inner(x)) for x in plain(expected)))


def plain(x):
    """A float, or anything of sympy's, fails here."""
    if isinstance(x, bool | str | Any) or x is None:
        return x
    if isinstance(x, dict):
        return {tuple(plain(k)) if type(k) is tuple else plain(k): plain(v) for k, v in x.items()}
    if isinstance(x, list | tuple | range | Iterator):
        return [plain(item) for item in list(x)]  # all are drawn first, to expose a list that is reused
    assert type(x) in (int, F, Q, flint.fmpz), x
    return F(int(x.numerator), int(x.denominator))


def as_in_claim(x, whole_as_fraction):
    if type(x) in (list, tuple):
        return type(x)(as_in_claim(item, whole_as_fraction) for item in x)
    if type(x) in (int, F):
        return Q(x.numerator, x.denominator) if whole_as_fraction or x.denominator > 1 else int(x)
    return x


def provided(condition, value):
    if not condition:
        raise ValueError
    return value()


# The definitions.


@cache
def divisors(n):
    return [d for d in range(1, abs(n) + 1) if n % d == 0]


def prime(n):
    return n > 1 and all(n % d for d in range(2, math.isqrt(n) + 1))


def nth(test, n, start=1):
    return next(islice(filter(test, count(start)), n - 1, None))


def valuation(p, n):
    return next(e for e in count() if n % p ** (e + 1))


def factors(n):
    return {p: valuation(p, n) for p in divisors(n) if prime(p)} | ({-1: 1} if n < 0 else {})


def units(n):
    return [a for a in range(n) if gcd(a, n) == 1]


def order(a, n):
    return min(k for k in range(1, n + 1) if (a**k - 1) % n == 0)


def unitary(n):
    return [d for d in divisors(n) if gcd(d, n // d) == 1]


def antidivisors(n):
    return [d for d in range(2, n) if abs(2 * (n % d) - d) <= 1 and n % d]


def excess(n):
    return sum(divisors(n)) - 2 * n


def mobius(n):
    return 1 if n == 1 else -sum(map(mobius, divisors(n)[:-1]))


def carmichael(n):
    return n > 1 and not prime(n) and all(pow(a, n, n) == a for a in range(n))


def strong(n, a):
    s = valuation(2, n - 1)
    return pow(a, (n - 1) >> s, n) == 1 or any(pow(a, (n - 1) >> r, n) == n - 1 for r in range(1, s + 1))


def roots(a, k, n):
    return [x for x in range(n) if (x**k - a) % n == 0]


def some(values):
    return Any(lambda x: x in values) if values else None


def kronecker(a, n):
    at = {-1: -1 if a < 0 else 1, 2: (0, 1, 0, -1, 0, -1, 0, 1)[a % 8]}
    return prod(at.get(p, len(roots(a, 2, p)) - 1) ** e for p, e in factors(n).items()) if n else int(abs(a) == 1)


def digits(n, b):
    return [abs(n) // b**i % b for i in reversed(range(next(k for k in count(1) if b**k > abs(n))))]


def digital_root(combine, n, b):
    return n if n < b else digital_root(combine, combine(digits(n, b)), b)


def powers(n):
    bases = [F(p, q) for p in divisors(n.numerator) for q in divisors(n.denominator)]
    return [(b, e) for e in range(2, 13) for x in bases if (b := x if n > 0 else -x) ** e == n and x != 1]


def chinese(m, v, symmetric=False):
    period = provided(len(m) == len(v), lambda: math.lcm(*m))
    found = [x for x in range(period) if all((x - r) % k == 0 for k, r in zip(m, v))]
    return (found[0] - period * (symmetric and 2 * found[0] > period), period) if found else None


def bezout(a, b):
    return Any(lambda r: r[0] * a + r[1] * b == r[2] == gcd(a, b))


def expansion(x):
    return [x] if x == math.floor(x) else [math.floor(x), *expansion(1 / F(x % 1))]


def folded(terms):
    return F(terms[0]) + (1 / folded(terms[1:]) if terms[1:] else 0)


def surd(p, q, d, s):
    if math.isqrt(d) ** 2 == d or not s:
        return expansion(F(p + s * math.isqrt(d), q))
    close = expansion((p + s * F(math.isqrt(d * 10**400), 10**200)) / q)[:30]
    return Any(lambda cf: (cf[:-1] + cf[-1] * 30)[:30] == close and cf[-2:-1] != cf[-1][-1:])


def recurrent(coefficients, start, n):
    start = list(start)
    while len(start) <= n:
        start.append(sum(c * x for c, x in zip(coefficients, reversed(start))))
    return start[n]


def fibonacci(n):
    return recurrent((1, 1), (0, 1), n) if n >= 0 else recurrent((-1, 1), (0, 1), -n)


def falling(x, k, step=1):
    return prod(F(x - step * i) for i in range(k)) / prod((F(x + step * i) for i in range(1, 1 - k)), start=F(1))


@cache
def bernoulli(n, x=1):
    """At 1, as sympy's manual says, so that B(1) is 1/2."""
    return F(x) ** n - sum(F(comb(n + 1, k), n + 1) * bernoulli(k, x) for k in range(n))


@cache
def euler(n, x):
    return F(x) ** n - sum(F(comb(n, k), 2) * euler(k, x) for k in range(n))


@cache
def splits(n, most=None):
    """The partitions of n, each in descending order."""
    firsts = range(1, min(n, most or n) + 1)
    return [()] if n == 0 else [(k, *rest) for k in firsts for rest in splits(n - k, k)]


def blocks(items):
    items = list(range(items)) if type(items) is int else items
    found = [[]]
    for x in items:
        found = [[*p[:i], [*b, x], *p[i + 1 :]] for p in found for i, b in enumerate([*p, []])]
    return list({repr(canonical(plain(p))): p for p in found}.values())


def canonical(partition):
    return sorted(map(sorted, partition))


def cycles(p):
    return len({frozenset(accumulate(p, lambda i, _: p[i], initial=start)) for start in p})


def picks(pick, pick_again, items, k, again=False):
    items = range(items) if type(items) is int else sorted(items)
    sizes = range(len(items) + 1) if k is None else [k]
    return {t for j in sizes for t in (pick_again(sorted(set(items)), j) if again else pick(items, j))}


def words(items, k):
    return tuples(items, repeat=k)


def deranged(items):
    return {p for p in orders(items) if all(a != b for a, b in zip(p, items))}


def turns(s):
    return [s[i:] + s[:i] for i in range(len(s))]


def necklaces(n, k, free=False):
    return bag(sorted({min(turns(w) + turns(w[::-1]) * free, default=()) for w in words(range(k), n)}))


def cuts(s, k):
    places = combinations(range(1, len(s)), k - 1) if s else []
    return bag([[s[a:b] for a, b in zip((0, *c), (*c, len(s)))] for c in places])


def signed(t):
    return set(tuples(*({x, -x} for x in t)))


def rising_runs(s):
    starts = [i for i in range(len(s)) if i == 0 or s[i] <= s[i - 1]]
    return [s[a:b] for a, b in zip(starts, [*starts[1:], len(s)])]


def near(function):
    def oracle(*arguments):
        value = function(*(mpmath.mpf(x.numerator) / x.denominator for x in arguments))
        return provided(type(value) is mpmath.mpf and mpmath.isfinite(value), lambda: value)

    return oracle


def lucas_test(*pseudoprimes):
    """From the OEIS: A217120, A217255 and A217719."""
    return (lambda n: prime(n) or n in pseudoprimes), Pool([*range(-2, 60), 323, 377, 989, 1159, 3239, 5459, 5777])


CARMICHAELS = Pool([*range(-2, 30), 341, 561, 562, 563, 1105, 1729, 2047], (F(1123, 2),))
MODULI, RESIDUES = (Pool([list(t) for t in tuples(v, repeat=2)] + [[], [3]]) for v in ((1, 2, 3, 4, 6), (-1, 0, 2, 8)))
TERMS = Pool([[a, *t] for a in (-2, 0, 3) for n in range(4) for t in tuples((1, 2, F(1, 2)), repeat=n)])
POWERS = Pool(sorted({F(b, q) ** e for b in range(-6, 7) for q in (1, 2, 3) for e in (1, 2, 3, 4)} | {F(64), F(-64)}))
PAIRS = Pool(list(tuples((-1, 0, 2, 9), (1, 2, 3, 4, 6))), ((1, 0), (F(1, 2), 3)))
choices = partial(picks, combinations, combinations_with_replacement)
arrangements = partial(picks, orders, words)

# A name may be followed by options, to which the last pools go.
ROWS = [
    ("Integer", math.trunc, RATIONAL),
    ("Rational", lambda p, q: p / q, RATIONAL, RATIONAL),
    ("Rational", F, among("0.1", "-2/6", 3)),
    ("floor", math.floor, RATIONAL),
    ("ceiling", math.ceil, RATIONAL),
    ("Abs", abs, RATIONAL),
    ("sign", lambda x: (x > 0) - (x < 0), RATIONAL),
    ("Min", min, RATIONAL, RATIONAL, RATIONAL),
    ("Max", max, RATIONAL, RATIONAL),
    ("prod", prod, LISTS),
    *((name, near(getattr(mpmath, name)), RATIONAL) for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "atan")),
    *((name, near(getattr(mpmath, name)), Pool(BOUND.good[:15])) for name in ("gamma", "erf", "erfc", "zeta")),
    ("isprime", prime, Z),
    ("prime", partial(nth, prime), P),
    ("composite", partial(nth, lambda n: n > 1 and not prime(n)), whole(1, 20 * SCALE)),
    ("mersenne_prime_exponent", partial(nth, lambda p: prime(2**p - 1)), whole(1, 8)),
    ("is_mersenne_prime", lambda n: prime(n) and n & (n + 1) == 0, among(*range(-2, 64), 127, 2047, 8191)),
    ("primepi", lambda x: sum(map(prime, range(math.floor(x) + 1))), BOUND),
    ("compositepi", lambda x: sum(not prime(n) for n in range(2, math.floor(x) + 1)), BOUND),
    ("nextprime ith", lambda x, i: nth(lambda n: prime(n) and n > x, i), BOUND, whole(1, 3)),
    ("prevprime", lambda x: max(n for n in range(TOP) if prime(n) and n < x), BOUND),
    *(
        (name, lambda a, b, f=f: [f(n) for n in range(1, TOP) if a <= n < b and f(n) is not None], BOUND, BOUND)
        for name, f in [
            ("primerange", lambda n: n if prime(n) else None),
            ("sieve.primerange", lambda n: n if prime(n) else None),
            ("sieve.totientrange", lambda n: len(units(n))),
            ("sieve.mobiusrange", cache(mobius)),
        ]
    ),
    ("sieve.extend", lambda n: None, Z),
    ("sieve.extend_to_no", lambda n: None, Z),
    ("sieve.search", lambda n: [k := sum(map(prime, range(n + 1))), k + (not prime(n))], whole(2)),
    ("primorial", lambda n: prod(islice(filter(prime, count()), n)), N),
    ("primorial nth", lambda x, _: prod(filter(prime, range(math.floor(x) + 1))), BOUND, among(False)),
    ("is_square", lambda n: any(k * k == n for k in range(abs(n) + 1)), Z),
    ("is_perfect", lambda n: n > 0 and excess(n) == 0, among(*range(-6, 30), 496, 2016, 8128)),
    ("is_carmichael", carmichael, CARMICHAELS),
    (
        "find_carmichael_numbers_in_range",
        lambda a, b: list(filter(carmichael, range(a, b))),
        among(0, 561),
        among(561, 1106),
    ),
    ("find_first_n_carmichaels", lambda n: [nth(carmichael, k + 1) for k in range(n)], whole(0, 2)),
    ("proth_test", lambda n: provided(n > 2 and 4 ** valuation(2, n - 1) > n - 1, lambda: prime(n)), Z),
    ("is_lucas_prp", *lucas_test(323, 377, 1159, 5459, 5777)),
    ("is_strong_lucas_prp", *lucas_test(5459, 5777)),
    ("is_extra_strong_lucas_prp", *lucas_test(989, 3239, 5777)),
    (
        "mr",
        lambda n, bases: n == 2 or (n > 2 and n % 2 == 1 and all(strong(n, a) for a in bases if a % n)),
        CARMICHAELS,
        among([2], [2, 3]),
    ),
    ("factorint", factors, NONZERO),
    ("factorint multiple", lambda n, _: sorted(Counter(factors(n)).elements()), NONZERO, among(True)),
    (
        "factorrat",
        lambda x: provided(
            x, lambda: Any(lambda f: prod(p**e for p, e in f.items()) == x and all(p == -1 or prime(int(p)) for p in f))
        ),
        RATIONAL,
    ),
    ("primefactors", lambda n: list(factors(abs(n))), NONZERO),
    ("divisors", divisors, NONZERO),
    ("divisors generator proper", lambda n, _, proper: bag(divisors(n)[: -1 if proper else None]), NONZERO, FLAG, FLAG),
    ("proper_divisors", lambda n: divisors(n)[:-1], NONZERO),
    ("divisor_count", lambda n, m: sum(d % m == 0 for d in divisors(n)), NONZERO, whole(1, 4)),
    ("proper_divisor_count", lambda n, m: sum(d % m == 0 for d in divisors(n)[:-1]), NONZERO, whole(1, 4)),
    ("udivisors", unitary, NONZERO),
    ("udivisor_count", lambda n: len(unitary(n)), NONZERO),
    ("antidivisors", antidivisors, P),
    ("antidivisor_count", lambda n: len(antidivisors(n)), P),
    ("divisor_sigma", lambda n, k: sum(F(d) ** k for d in divisors(n)), P, whole(-2, 3)),
    ("udivisor_sigma", lambda n, k: sum(d**k for d in unitary(n)), P, whole(0, 3)),
    ("totient", lambda n: len(units(n)), P),
    ("reduced_totient", lambda n: nth(lambda k: all(pow(a, k, n) == 1 % n for a in units(n)), 1), whole(1, 70)),
    ("mobius", mobius, P),
    ("primenu", lambda n: len(factors(n)), P),
    ("primeomega", lambda n: sum(factors(n).values()), P),
    ("smoothness", lambda n: (max(factors(n), default=1), max((p**e for p, e in factors(n).items()), default=1)), P),
    ("abundance", excess, P),
    ("is_abundant", lambda n: excess(n) > 0, P),
    ("is_deficient", lambda n: excess(n) < 0, P),
    ("is_amicable", lambda m, n: m != n and excess(m) == n - m == -excess(n), *[Pool((1, 6, 220, 284), (0, -220))] * 2),
    ("core", lambda n, t: min(n // d**t for d in divisors(n) if n % d**t == 0), P, whole(2, 4)),
    (
        "multiplicity",
        lambda p, x: provided(
            x and (x.denominator == 1 or prime(p)), lambda: valuation(p, x.numerator) - valuation(p, x.denominator)
        ),
        BASE,
        RATIONAL,
    ),
    ("multiplicity_in_factorial", lambda p, n: valuation(p, factorial(n)), whole(2, 72), whole(0, 40)),
    ("perfect_power", lambda n: (powers(n) or [False])[-1], POWERS),
    (
        "perfect_power candidates big",
        lambda n, c, big: ([r for r in powers(n) if c is None or r[1] in c] or [False])[-big],
        POWERS,
        among(None, [2], [3, 4], []),
        FLAG,
    ),
    *(
        (
            name,
            lambda *v: max((d for d in range(1, TOP + 1) if any(v) and not any(x % d for x in v)), default=0),
            *[Pool(Z.good)] * 3,
        )
        for name in ("gcd", "igcd")
    ),
    *(
        (
            name,
            lambda a, b: min((m for m in range(1, abs(a * b) + 1) if m % a == 0 == m % b), default=0),
            *[Pool(range(-9, 13))] * 2,
        )
        for name in ("lcm", "ilcm")
    ),
    ("gcdex", bezout, whole(-6, 9), whole(-6, 9)),
    ("igcdex", bezout, whole(-6, 9), whole(-6, 9)),
    ("isqrt", lambda x: max(k for k in range(TOP) if k * k <= x), BOUND),
    ("integer_nthroot", lambda n, k: (r := max(r for r in range(n + 1) if r**k <= n), r**k == n), N, whole(1, 5)),
    ("integer_log", lambda n, b: (e := len(digits(n, b)) - 1, b**e == n), P, BASE),
    ("trailing", partial(valuation, 2), NONZERO),
    ("digits", lambda n, b: [b if n >= 0 else -b, *digits(n, b)], Z, BASE),
    (
        "digits digits",
        lambda n, b, k: [b, *[0] * (k - len(digits(n, b))), *digits(n, b)],
        Pool(N.good),
        BASE,
        among(14),
    ),
    ("num_digits", lambda n, b: len(digits(n, b)), Z, BASE),
    ("count_digits", lambda n, b: Counter(digits(n, b)), Z, BASE),
    ("is_palindromic", lambda n, b: digits(n, b) == digits(n, b)[::-1], Z, BASE),
    ("dra", partial(digital_root, sum), N, BASE),
    ("drm", partial(digital_root, prod), N, among(2, 10)),
    ("mod_inverse", lambda a, m: min(x for x in range(m) if (a * x - 1) % m == 0), Z, Pool(P.good, (0,))),
    ("legendre_symbol", lambda a, p: provided(p > 2 and prime(p), lambda: kronecker(a, p)), Z, whole(-3, 20)),
    ("jacobi_symbol", lambda a, n: provided(n > 0 and n % 2, lambda: kronecker(a, n)), Z, Z),
    ("kronecker_symbol", kronecker, whole(-8, 9), whole(-8, 12)),
    ("n_order", order, Z, P),
    ("is_primitive_root", lambda a, n: order(a, n) == len(units(n)), Z, whole(2)),
    ("primitive_root", lambda n: next((a for a in units(n) if order(a, n) == len(units(n))), None), whole(2, 130)),
    ("is_quad_residue", lambda a, n: bool(roots(a, 2, n)), Z, P),
    ("quadratic_residues", lambda n: sorted({x * x % n for x in range(n)}), P),
    ("sqrt_mod", lambda a, n: some(roots(a, 2, n)), Z, P),
    ("sqrt_mod all_roots", lambda a, n, _: roots(a, 2, n), Z, P, among(True)),
    ("sqrt_mod_iter", lambda a, n: bag(roots(a, 2, n)), Z, P),
    ("is_nthpow_residue", lambda a, k, n: bool(roots(a, k, n)), Z, whole(1, 12), P),
    ("nthroot_mod", lambda a, k, n: some(roots(a, k, n)), Z, whole(1, 12), P),
    ("nthroot_mod all_roots", lambda a, k, n, _: roots(a, k, n), Z, whole(1, 12), P, among(True)),
    ("discrete_log", lambda n, a, b: min(k for k in range(order(b, n)) if (b**k - a) % n == 0), P, Z, Z),
    (
        "quadratic_congruence",
        lambda a, b, c, n: [x for x in range(n) if (a * x * x + b * x + c) % n == 0],
        Z,
        Z,
        Z,
        BASE,
    ),
    ("binomial_mod", lambda n, k, m: comb(n, k) % m if k >= 0 else 0, N, Z, P),
    ("symmetric_residue", lambda a, m: min(range(a % m, -m, -m), key=abs), Z, P),
    ("crt symmetric", chinese, MODULI, RESIDUES, FLAG),
    ("solve_congruence symmetric", lambda a, b, s: chinese((a[1], b[1]), (a[0], b[0]), s), PAIRS, PAIRS, FLAG),
    ("continued_fraction", expansion, RATIONAL),
    ("continued_fraction_iterator", expansion, RATIONAL),
    ("continued_fraction_periodic", surd, whole(-4, 4), Pool((-3, -1, 1, 2, 5), (0,)), whole(0, 20), whole(-2, 2)),
    ("continued_fraction_reduce", folded, TERMS),
    ("continued_fraction_convergents", lambda t: [folded(t[: k + 1]) for k in range(len(t))], TERMS),
    (
        "egyptian_fraction algorithm",
        lambda x, _: Any(lambda r: sum(1 / d for d in set(r)) == x),
        Pool([F(p, q) for p in range(1, 5) for q in range(2, 9)], (0, -1)),
        among("Greedy", "Graham Jewett", "Takenouchi", "Golomb"),
    ),
    ("factorial", lambda n: prod(range(1, n + 1)), N),
    ("factorial2", lambda n: prod(range(n, 0, -2)), Pool(range(-1, TOP), (-2, F(1, 2)))),
    ("factorial2", lambda n: 1 / F(prod(range(n + 2, 0, 2))), among(-3, -5, -7)),
    ("subfactorial", lambda n: sum(F((-1) ** k * factorial(n), factorial(k)) for k in range(n + 1)), N),
    ("binomial", lambda x, k: falling(x, k) / factorial(k) if k >= 0 else 0, RATIONAL, whole(-3, 9)),
    *((name, falling, RATIONAL, whole(-4, 5)) for name in ("ff", "FallingFactorial")),
    *((name, partial(falling, step=-1), RATIONAL, whole(-4, 5)) for name in ("rf", "RisingFactorial")),
    ("catalan", lambda n: comb(2 * n, n) // (n + 1), N),
    ("fibonacci", fibonacci, Z),
    ("fibonacci", lambda n, x: recurrent((x, 1), (0, 1), n), whole(1, 7), RATIONAL),
    ("lucas", lambda n: fibonacci(n - 1) + fibonacci(n + 1), Z),
    ("tribonacci", partial(recurrent, (1, 1, 1), (0, 1, 1)), N),
    ("bernoulli", bernoulli, whole(0, 70)),
    ("bernoulli", bernoulli, SMALL, among(0, 1, -2, F(1, 3))),
    ("genocchi", lambda n: 2 * (1 - 2**n) * bernoulli(n), whole(0, 30)),
    ("euler", lambda n: 2**n * euler(n, F(1, 2)), whole(0, 70)),
    ("euler", euler, SMALL, among(0, 1, -2, F(1, 3))),
    (
        "andre",
        lambda n: sum(all((p[i] < p[i + 1]) == i % 2 for i in range(n - 1)) for p in orders(range(n))),
        whole(0, 7),
    ),
    ("harmonic", lambda n, m: sum(F(k) ** -m for k in range(1, n + 1)), whole(0, 20), whole(-2, 3)),
    ("bell", lambda n: len(blocks(n)), SMALL),
    ("bell", lambda n, x: sum(x ** len(p) for p in blocks(n)), SMALL, among(0, 1, -2, F(1, 3))),
    ("stirling", lambda n, k: sum(len(p) == k for p in blocks(n)), SMALL, whole(-2, 6)),
    (
        "stirling kind signed",
        lambda n, k, _, s: sum((-1) ** ((n - k) * s) for p in orders(range(n)) if cycles(p) == k),
        SMALL,
        whole(-2, 6),
        among(1),
        FLAG,
    ),
    *((name, lambda n: len(splits(n)), whole(-3, 20)) for name in ("partition", "npartitions")),
    ("binomial_coefficients", lambda n: {(k, n - k): comb(n, k) for k in range(n + 1)}, whole(0, 12)),
    ("binomial_coefficients_list", lambda n: [comb(n, k) for k in range(n + 1)], whole(0, 12)),
    (
        "multinomial_coefficients",
        lambda m, n: Counter(tuple(map(w.count, range(m))) for w in words(range(m), n)),
        SMALL,
        whole(0, 4),
    ),
    *(("nC replacement", lambda *a: len(choices(*a)), pool, COUNT, FLAG) for pool in (SMALL, WORDS)),
    *(("nP replacement", lambda *a: len(arrangements(*a)), pool, COUNT, FLAG) for pool in (whole(0, 4), WORDS)),
    ("nT", lambda n, k: sum(k in (None, len(p)) for p in splits(n)), whole(0, 20), COUNT),
    ("nT", lambda s, k: sum(k in (None, len(p)) for p in blocks(s)), WORDS, COUNT),
    ("nD", lambda s: len(deranged(s)), WORDS),
    ("linrec", recurrent, among([1, 1], [F(1, 2), -3], [0, 0]), among([0, 1], [F(2, 3), 5]), whole(0, 12)),
    (
        "partitions m k",
        lambda n, m, k: bag(
            [Counter(p) for p in splits(n) if (m is None or len(p) <= m) and (k is None or all(x <= k for x in p))],
            lambda p: sorted(p.items()),
        ),
        whole(-2, 9),
        COUNT,
        COUNT,
    ),
    (
        "partitions size",
        lambda n, _: bag([(len(p), Counter(p)) for p in splits(n)], lambda p: (p[0], sorted(p[1].items()))),
        whole(-2, 7),
        among(True),
    ),
    (
        "ordered_partitions sort",
        lambda n, m, _: bag([p[::-1] for p in splits(n) if m in (None, len(p))]),
        whole(-2, 9),
        COUNT,
        FLAG,
    ),
    ("binary_partitions", lambda n: bag([p for p in splits(n) if all(k & (k - 1) == 0 for k in p)]), whole(1, 17)),
    *(
        ("multiset_partitions", lambda s, m: bag([p for p in blocks(s) if m in (None, len(p))], canonical), pool, COUNT)
        for pool in (whole(0, 4), WORDS)
    ),
    ("multiset_permutations", lambda s, k: bag(list(set(orders(s, k)))), WORDS, COUNT),
    ("multiset_combinations", lambda s, k: bag(list(choices(s, k)), sorted), WORDS, SMALL),
    *((name, lambda s: bag(list(deranged(s))), WORDS) for name in ("multiset_derangements", "generate_derangements")),
    ("generate_bell", lambda n: bag(orders(range(n))), whole(1, 5)),
    ("generate_involutions", lambda n: bag(p for p in orders(range(n)) if all(p[p[i]] == i for i in p)), SMALL),
    ("necklaces free", necklaces, whole(0, 6), whole(0, 3), FLAG),
    ("bracelets", partial(necklaces, free=True), whole(0, 6), whole(0, 3)),
    (
        "subsets",
        lambda s, k: [t for j in range(len(s) + 1) if k in (None, j) for t in combinations(s, j)],
        WORDS,
        COUNT,
    ),
    ("subsets repetition", lambda s, k, _: combinations_with_replacement(s, k), WORDS, whole(0, 2), among(True)),
    ("variations repetition", lambda s, k, again: (words if again else orders)(s, k), WORDS, whole(0, 2), FLAG),
    *((name, cuts, WORDS, whole(1, 4)) for name in ("kbins", "sequence_partitions")),
    ("rotate_left", lambda s, k: [s[(i + k) % len(s)] for i in range(len(s))], WORDS, whole(-5, 5)),
    ("rotate_right", lambda s, k: [s[(i - k) % len(s)] for i in range(len(s))], WORDS, whole(-5, 5)),
    ("rotations", turns, WORDS),
    ("minlex", lambda s, directed: sorted(turns(s) + turns(s[::-1]) * (not directed) or [[]])[0], WORDS, FLAG),
    ("flatten", lambda s: [x for part in s for x in (part if type(part) is tuple else [part])], WORDS),
    ("prefixes", lambda s: accumulate([x] for x in s), WORDS),
    ("postfixes", lambda s: [s[-k - 1 :] for k in range(len(s))], WORDS),
    ("multiset", Counter, WORDS),
    ("has_dups", lambda s: any(a == b for a, b in combinations(s, 2)), WORDS),
    ("uniq", lambda s: [x for i, x in enumerate(s) if x not in s[:i]], WORDS),
    ("runs", rising_runs, WORDS),
    ("group multiple", lambda s, many: [list(g) if many else (x, len(list(g))) for x, g in groupby(s)], WORDS, FLAG),
    ("permute_signs", lambda s: bag(list(signed(s))), LISTS),
    ("signed_permutations", lambda s: bag(list({t for p in orders(s) for t in signed(p)})), LISTS),
    ("iproduct", lambda a, b: bag(tuples(a, b)), WORDS, WORDS),
    ("sift", lambda s, f: {f(x): [y for y in s if f(y) == f(x)] for x in s}, LISTS, among(math.floor)),
    ("iterables.is_palindromic", lambda s: s == s[::-1], WORDS),
]

BIG = (2**53 + 1, 2**64 + 1, 10**40 + 1)
# Past where a float or a machine word would do. The values are closed forms, or come from flint.
LARGE = [
    *(("isprime", (n,), n in (M61, M89, M127)) for n in (M61, M89, M127, 2**67 - 1, M61 * M89, PSEUDOPRIME)),
    ("nextprime", (2**64,), 2**64 + 13),
    ("prevprime", (2**64,), 2**64 - 59),
    ("primerange", (2**64 - 60, 2**64 + 14), [2**64 - 59, 2**64 + 13]),
    ("primepi", (10**6,), 78498),
    ("prime", (10**4,), 104729),
    ("factorint", (12 * M127**2,), {2: 2, 3: 1, M127: 2}),
    ("factorint", (2**64 + 1,), {274177: 1, 67280421310721: 1}),
    ("totient", (9 * M89,), 6 * (M89 - 1)),
    ("mobius", (3 * M89,), 1),
    ("divisors", (2 * M89,), [1, 2, M89, 2 * M89]),
    ("divisor_sigma", (2**70,), 2**71 - 1),
    ("is_perfect", (2**88 * M89,), True),
    ("n_order", (2, M89), 89),
    ("discrete_log", (M61, 2**40, 2), 40),
    ("sqrt_mod", (4, M127, True), [2, M127 - 2]),
    ("legendre_symbol", (-1, M127), -1),
    ("binomial_mod", (2**70, 2**69, 4), 2),
    ("partition", (20000,), flint.fmpz(20000).partitions_p()),
    ("bernoulli", (502,), F(str(flint.fmpq.bernoulli(502)))),
    ("euler", (120,), flint.fmpz.euler_number(120)),
    ("fibonacci", (1000,), fibonacci(1000)),
    ("factorial", (1000,), factorial(1000)),
    ("catalan", (300,), comb(600, 300) // 301),
    ("stirling", (60, 20), flint.fmpz.stirling_s2(60, 20)),
    *(
        case
        for n in BIG
        for case in [
            ("isqrt", (n * n - 1,), n - 1),
            ("is_square", (n * n + 1,), False),
            ("is_square", (n * n,), True),
            *(("integer_nthroot", (n**k - d, k), (n - d, not d)) for k in (2, 3, 7) for d in (0, 1)),
            *(("integer_log", (n**5 - d, n), (5 - d, not d)) for d in (0, 1)),
            ("perfect_power", (n**15,), (n, 15)),
            ("perfect_power", (n**3 + 1,), False),
            ("multiplicity", (n, 2 * n**3), 3),
            ("binomial", (n, 2), n * (n - 1) // 2),
            ("floor", (F(2 * n - 1, 2),), n - 1),
            ("gcdex", (n, 2**70), bezout(n, 2**70)),
            ("crt", ([n, n + 1], [1, 0]), (n + 1, n * (n + 1))),
            ("continued_fraction", (F(n + 1, n),), [1, n]),
            ("continued_fraction_periodic", (0, 1, n * n - 1), [n - 1, [1, 2 * n - 2]]),
        ]
    ),
    *(("num_digits", (10**k - d,), k + 1 - d) for k in (15, 16, 23, 300) for d in (0, 1)),
]


def function_named(name):
    owner, _, name = name.rpartition(".")
    homes = {"sieve": [sympy.sieve], "iterables": [iterables], "": sympy_calls.HOMES}[owner]
    return next(getattr(home, name) for home in homes if callable(getattr(home, name, None)))


def answer(name, values, whole_as_fraction):
    name, *options = name.split()
    values = as_in_claim(list(values), whole_as_fraction)
    split = len(values) - len(options)
    with guarding():
        try:
            value = callee(function_named(name))(*values[:split], **dict(zip(options, values[split:])))
            return list(value) if isinstance(value, Iterator) else value
        except REFUSALS as refusal:
            return refusal


def agrees(got, expected):
    if isinstance(got, Exception) or isinstance(expected, Exception):
        return isinstance(got, Exception) and isinstance(expected, Exception)
    if isinstance(expected, mpmath.mpf):
        return math.isclose(approximate(got), expected, rel_tol=1e-12)
    if isinstance(expected, Any):
        return expected.test(plain(got))
    return plain(got) == plain(expected) and isinstance(got, bool) == isinstance(expected, bool)


@pytest.mark.parametrize("row", ROWS, ids=[row[0] for row in ROWS])
def test_agrees_with_the_definition(row):
    name, oracle, *pools = row
    draw, good = random.Random(0), [pool.good for pool in pools]
    is_few = prod(map(len, good)) <= CALLS
    cases = list(tuples(*good)) if is_few else [tuple(map(draw.choice, good)) for _ in range(CALLS)]
    answered = []
    for values in cases:
        try:
            expected = oracle(*values)
            answered.append(values)
        except (ValueError, ZeroDivisionError) as failure:
            expected = failure
        got = answer(name, values, draw.random() < 1 / 3)
        assert agrees(got, expected), (values, got, expected)
    assert answered
    for i, pool in enumerate(pools):
        for bad in pool.bad:
            values = (*answered[-1][:i], bad, *answered[-1][i + 1 :])
            assert isinstance(answer(name, values, False), Exception), values


def test_large_values():
    for name, values, expected in LARGE:
        assert agrees(answer(name, values, False), expected), (name, values)


def test_the_list_and_the_audit_cover_the_same_functions():
    """A symbol has no value, and `test_foreign` shows that nothing can be done with one."""
    names = {row[0].split()[0] for row in ROWS} | {"Symbol", "symbols"}
    listed = {*" ".join(sympy_calls.LISTED).split(), *sympy_calls.DIRECT, *sympy_calls.REAL}
    listed |= {f"sieve.{name}" for name in " ".join(sympy_calls.SIEVE).split()} | {"iterables.is_palindromic"}
    assert names == listed
    everything = [x for home in (*sympy_calls.HOMES, sympy.Sieve) for x in vars(home).items()]
    allowed = {name for name, x in everything if sympy_calls.form_of(x)}
    assert allowed <= {name.rpartition(".")[2] for name in names} | {"_palindromic", "ln"}  # other names for two


def test_each_listed_option_is_audited():
    audited = {(row[0].split()[0], option) for row in ROWS for option in row[0].split()[1:]}
    listed = sympy_calls.LISTED.items()
    assert {(name, option) for names, takes in listed for name in names.split() for option in takes.options} <= audited


def test_a_probable_prime_is_not_taken_for_a_prime(monkeypatch):
    """No composite number is known to pass sympy's test, so here every number does."""
    monkeypatch.setattr(sympy_calls, "_is_probable_prime", lambda n: True)
    assert answer("nextprime", [M127 - 24], False) == M127
    assert answer("mobius", [(2**61 + 15) ** 2], False) == 0


SETUP = "import sympy\nfrom sympy.utilities.iterables import *\n"
HOLDING = [
    "return len(sympy.symbols('x y', positive=True)) == 2",
    "return sympy.factorrat(12 / 3) == {2: 2} and sympy.factorrat(rat=2 / 9) == {2: 1, 3: -2}",
    "return sympy.harmonic(1).q == 1 and sympy.bernoulli(3).p == 0 and sympy.Rational(4, 2).p == 2",
    "return sympy.ntheory.totient(9) == 6 and sympy.primepi(sqrt(50)) == 4 and 7 in sympy.sieve",
    "return list(multiset_permutations({'a': 2, 'b': 0})) == [['a', 'a']] and len(list(subsets(np.arange(3)))) == 8",
    "return list(multiset_partitions('aa', 1)) == [[['a', 'a']]] and minlex('bca') == 'abc'",
    "return list(sympy.continued_fraction_convergents(sympy.continued_fraction_iterator(7 / 3))) == [2, 7 / 3]",
    "return next(sympy.continued_fraction_convergents(sympy.continued_fraction_periodic(0, 1, 2))) == 1",
    "next(sympy.sieve.mobiusrange(1, 50))\nreturn list(sympy.sieve.mobiusrange(28, 31)) == [0, -1, -1]",
    "from verify import trusted\nreturn trusted(lambda: sympy.factorint(77, limit=2))() == {77: 1}",
]
REFUSED = {
    "return len(sympy.factorint(77, limit=2)) == 1": "without this option",
    "return len(sympy.factorint(77, 2)) == 1": "without this option",
    "return sympy.divisors(0) == []": "other than 0 in place of 0.*trusted",
    "return sympy.primefactors(7 / 2) == [3]": "in place of 7/2",
    "return sympy.pollard_rho(15) == 3": "not known to be exact.*trusted",
    "return sympy.motzkin(4) == 9": "counts from 1",
    "return sympy.ntheory.primetest.is_fermat_pseudoprime(7, 2)": "counts the primes",
}


@pytest.mark.parametrize("body", [*HOLDING, *REFUSED])
def test_in_a_claim(load_claims, body):
    run = evaluate(load_claims(SETUP + "@claim\ndef c():\n    " + body.replace("\n", "\n    ")).c, dict)
    assert run.outcome == ("holds" if body in HOLDING else "error"), run.ending
    assert re.search(REFUSED.get(body, ""), str(run.ending))
