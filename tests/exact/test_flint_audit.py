"""Each method and operator of flint's that a claim may use, as a claim gets it, against its definition.

An oracle works on plain numbers, lists and dicts, and is given the modulus first: 0 if there is none. Where it fails,
the call must be refused. Set AUDIT_SCALE to try more cases.
"""

import math
import os
import random
from fractions import Fraction as F
from functools import cache, reduce
from itertools import combinations, product, zip_longest
from math import comb, factorial, gcd, prod

import flint
import pytest
from flint.utils.flint_exceptions import DomainError

from verify.errors import ClaimError
from verify.exact import operators
from verify.exact.calls import callee
from verify.exact.libraries import flint_calls
from verify.language.equality import compare_objects
from verify.language.readings import reading
from verify.numbers.foreign import FLINT_TYPES
from verify.numbers.state import Undefined, guarding
from verify.numbers.values import Q

CALLS = 12 * int(os.environ.get("AUDIT_SCALE", 1))  # for each method, type and modulus
REFUSALS = (ClaimError, Undefined, DomainError, ValueError, TypeError, ZeroDivisionError, OverflowError)
MODULI = (2, 7, 6, 9)
FIELD = [1, 0, 1]  # x**2 + 1, which makes the field of 9 elements from the integers modulo 3


def call(function, *arguments, **options):
    return callee(function)(*arguments, **options)


def ring(kind):
    return call(getattr(flint, f"{kind}_ctx").get, ("x", "y"))


def residues(m):
    return call(flint.fmpz_mod_ctx, m)


def polynomials(m):
    return call(flint.fmpz_mod_poly_ctx, m)


def nine():
    return call(flint.fq_default_ctx, modulus=call(polynomials(3), FIELD))


def entry(draw, kind):
    return F(draw.randint(-3, 3), draw.choice((1, 1, 2)) if "fmpq" in kind else 1)


def data(draw, kind, m):
    if "ctx" in kind:
        return None
    if "mpoly" in kind:
        return tidy({(draw.randrange(3), draw.randrange(2)): entry(draw, kind) for _ in range(draw.randrange(4))}, m)
    if "poly" in kind or "fq" in kind:
        return trim([entry(draw, kind) for _ in range(draw.randrange(3 if "fq" in kind else 5))], m)
    if "mat" in kind:
        rows, columns = draw.choice([(1, 1), (2, 2), (2, 2), (3, 3), (2, 3)])
        return tidy([[entry(draw, kind) for _ in range(columns)] for _ in range(rows)], m)
    return tidy(draw.choice((entry(draw, kind), entry(draw, kind) ** 2, F(draw.randint(-9, 40)))), m)


MAKERS = {
    **{
        k: lambda x, m, k=k: call(getattr(flint, k), x)
        for k in ["fmpz", "fmpq", "fmpz_poly", "fmpq_poly", "fmpz_mat", "fmpq_mat"]
    },
    **{k: lambda x, m, k=k: call(getattr(flint, k), x, m) for k in ("nmod", "nmod_poly", "nmod_mat")},
    **{k: lambda x, m, k=k: call(getattr(flint, k), x, residues(m)) for k in ("fmpz_mod", "fmpz_mod_mat")},
    **{k: lambda x, m, k=k: call(ring(k).from_dict, x) for k in ("fmpz_mpoly", "fmpq_mpoly")},
    **{f"{k}_ctx": lambda x, m, k=k: ring(k) for k in ("fmpz_mpoly", "fmpq_mpoly")},
    "fmpz_mod_poly": lambda x, m: call(flint.fmpz_mod_poly, x, polynomials(m)),
    "fq_default": lambda x, m: call(nine(), x),
    "fmpz_mod_ctx": lambda x, m: residues(m),
    "fmpz_mod_poly_ctx": lambda x, m: polynomials(m),
    "fq_default_ctx": lambda x, m: nine(),
}


def mapped(f, x):
    if type(x) in (list, tuple):
        return [mapped(f, item) for item in x]
    if type(x) is dict:
        return {key: mapped(f, value) for key, value in x.items()}
    return f(x) if type(x) in (int, F) else x


def tidy(x, m):
    x = mapped(lambda c: c.numerator * pow(c.denominator, -1, m) % m if m else F(c), x)
    return {key: c for key, c in x.items() if c} if type(x) is dict else x


def trim(f, m):
    f = tidy(f, m)
    return f[: max((i + 1 for i, c in enumerate(f) if c), default=0)]


def plain(x):
    """A float or a ball fails here."""
    kind = type(x).__name__
    if x is None or kind == "bool":
        return x
    if kind in ("list", "tuple"):
        return list(map(plain, x))
    if kind == "dict" or "mpoly" in kind:
        return {tuple(map(int, k)): plain(c) for k, c in (x if kind == "dict" else x.to_dict()).items()}
    if kind == "fq_default":
        return trim(plain(x.to_list()), 0)
    if kind.endswith(("_poly", "_mat")):
        return plain(x.coeffs() if "poly" in kind else x.tolist())
    assert kind in ("int", "Q", "fmpz", "fmpq", "nmod", "fmpz_mod"), x
    return F(int(x)) if "mod" in kind else F(int(x.numerator), int(x.denominator))


def given(condition):
    if not condition:
        raise ValueError
    return True


# The definitions. An oracle may give a test, which any right answer passes.


def prime(n):
    return n > 1 and all(n % d for d in range(2, int(n)))


def field(m):
    return given(m == 0 or prime(m))


def divisors(n):
    return given(n > 0) and [d for d in range(1, int(n) + 1) if n % d == 0]


def factors(n):
    return [[p, max(e for e in range(9) if n % p**e == 0)] for p in divisors(abs(n)) if prime(p)]


def square_root(m, x):
    found = [r for r in (range(m) if m else [F(p, q) for p in range(9) for q in (1, 2)]) if tidy(r * r - x, m) == 0]
    return field(m) and given(found) and (lambda r: r in found)


def sawtooth(x):
    return x % 1 - F(1, 2) if x % 1 else 0


@cache
def bernoulli(n):
    return int(n == 0) - sum(F(comb(n + 1, k), n + 1) * bernoulli(k) for k in range(n))


@cache
def euler(n):
    return int(n == 0) - sum(comb(n, k) * euler(k) for k in range(n - 2, -1, -2))


def stirling(n, k):
    return sum(F((-1) ** (k - j) * comb(k, j) * j**n, factorial(k)) for j in range(k + 1))


def partitions(n, least=1):
    return int(n == 0) + sum(partitions(n - k, k) for k in range(least, int(n) + 1))


def plus(m, f, g, scale=1):
    return trim([a + scale * b for a, b in zip_longest(f, g, fillvalue=0)], m)


def times(m, *factors):
    def two(f, g):
        return [sum(a * g[k - i] for i, a in enumerate(f) if 0 <= k - i < len(g)) for k in range(len(f) + len(g))]

    return trim(reduce(two, factors, [1]), m)


def at(m, f, x):
    return tidy(sum(c * F(x) ** i for i, c in enumerate(f)), m)


def divide(m, f, g):
    inverse, q = given(g) and tidy(1 / F(g[-1]), m), []
    while len(f) >= len(g):
        term = [0] * (len(f) - len(g)) + [f[-1] * inverse]
        q, f = plus(m, q, term), plus(m, f, times(m, term, g), -1)
    return q, f


def whole_division(m, f, g):
    """Among the integers, by a divisor with a leading 1 or -1, or with no remainder."""
    q, r = divide(m, f, g)
    return given(abs(g[-1]) == 1 or (not r and all(c % 1 == 0 for c in q))) and (q, r)


def monic(m, f):
    return f and times(m, f, [1 / F(f[-1])])


def euclid(m, f, g):
    return field(m) and (euclid(m, g, divide(m, f, g)[1]) if g else monic(m, f))


def slope(m, f):
    return trim([i * c for i, c in enumerate(f)][1:], m)


def roots(m, f):
    tried = range(m) if m else {F(p, q) for p in range(-6, 7) for q in range(1, 7)}
    orders = {
        r: max(e for e in range(4) if not divide(m, f, times(m, *[[-r, 1]] * e))[1]) for r in tried if not at(m, f, r)
    }
    return field(m) and given(f) and sorted(map(list, orders.items()))


def irreducible(m, f):
    """Up to degree 3."""
    return field(m) and given(len(f) > 1) and (len(f) == 2 or not roots(m, f))


def squarefree(m, f):
    return given(f) and euclid(m, f, slope(m, f)) == [1]


def factored(is_factor):
    def oracle(m, f):
        def test(got):
            unit, parts = got
            coprime = all(euclid(m, a, b) == [1] for (a, _), (b, _) in combinations(parts, 2))
            whole = times(m, [unit], *(g for g, e in parts for _ in range(int(e))))
            return whole == f and coprime and all(is_factor(m, g) for g, _ in parts)

        return field(m) and given(f) and test

    return oracle


def resultant(m, f, g):
    shifts = [(h, i, n) for h, n in ((f, len(g) - 1), (g, len(f) - 1)) for i in range(n)]
    return field(m) and (det(m, [[0] * i + h[::-1] + [0] * (n - 1 - i) for h, i, n in shifts]) if f and g else 0)


def discriminant(m, f):
    sign = given(len(f) > 1) and field(m) and (-1) ** comb(len(f) - 1, 2)
    return tidy(sign * resultant(0, f, slope(0, f)) / f[-1], m)


def cyclotomic(n):
    return divide(0, [-1, *[0] * (n - 1), 1], times(0, *map(cyclotomic, divisors(n)[:-1])))[0]


def three_term(n, first, a=lambda k: 2, b=lambda k: 1):
    f, g = given(n >= 0) and [1], first
    for k in range(1, n + 1):
        f, g = g, plus(0, times(0, [0, a(k)], g), f, -b(k))
    return f


def det(m, a):
    given(all(len(row) == len(a) for row in a))
    minors = (
        ((-1) ** j * x * det(0, [row[:j] + row[j + 1 :] for row in a[1:]]) for j, x in enumerate(a[0]) if x)
        if a
        else [1]
    )
    return tidy(sum(minors), m)


def minors(m, a, k):
    picks = product(combinations(a, k), list(combinations(range(len(a[0])), k)))
    return [det(m, [[row[j] for j in columns] for row in rows]) for rows, columns in picks]


def rank(m, a):
    return field(m) and max(k for k in range(4) if any(minors(m, a, k)))


def dot(m, a, b):
    given(len(a[0]) == len(b))
    return tidy([[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a], m)


def power(m, a, k):
    unit = [[int(i == j) for j in range(len(a[0]))] for i in range(len(a[0]))]
    return given(len(a) == len(unit)) and reduce(lambda x, y: dot(m, x, y), [a] * k, unit)


def solves(m, a, b):
    return field(m) and given(det(m, a) and len(a) == len(b)) and (lambda x: dot(m, a, x) == b)


def charpoly(m, a):
    n = field(m) and len(power(m, a, 0))
    picks = [list(combinations(range(n), n - k)) for k in range(n + 1)]
    return tidy([sum((-1) ** len(s) * det(0, [[a[i][j] for j in s] for i in s]) for s in each) for each in picks], m)


def minpoly(m, a):
    flat = [sum(power(m, a, k), []) for k in range(len(a) + 1)]
    size = rank(m, flat[:-1]) + 1
    return lambda f: len(f) == size and f[-1] == 1 and not any(dot(m, [f], flat[:size])[0])


def pivots(a):
    found = [next(j for j, x in enumerate(row) if x) for row in a if any(row)]
    assert found == sorted(set(found)) and all(map(any, a[: len(found)]))
    return list(enumerate(found))


def rref(m, a):
    def test(got):
        b, count = got
        is_reduced = all(row[j] == (row is b[i]) for i, j in pivots(b) for row in b)
        return is_reduced and count == len(pivots(b)) == rank(m, a) == rank(m, a + b)

    return field(m) and test


def hermite(m, a):
    def volume(b):
        return gcd(*map(int, minors(0, b, rank(0, a))))

    def test(b):
        is_reduced = all(0 <= row[j] < b[i][j] for i, j in pivots(b) for row in b[:i])
        return is_reduced and rank(0, a + b) == rank(0, a) and volume(a) == volume(b) == volume(a + b)

    return test


def smith(m, a):
    d = [gcd(*map(int, minors(0, a, k))) for k in range(len(a) + 1)]
    return [[F(d[i + 1], d[i] or 1) * (i == j) for j in range(len(a[0]))] for i in range(len(a))]


def entrywise(m, a, b, sign):
    return tidy([[x + sign * y for x, y in zip(*rows, strict=True)] for rows in zip(a, b, strict=True)], m)


def in_nine(*factors):
    return divide(3, times(3, *factors), FIELD)[1]


NINE = [trim(list(x), 3) for x in product(range(3), repeat=2)]


def in_nine_where(test):
    return (found := [y for y in NINE if test(y)]) and (lambda y: y in found) or given(False)


def value(f, x, y):
    return sum(c * x**i * y**j for (i, j), c in f.items())


def pointwise(expected):
    return lambda f: all(value(f, x, y) == expected(x, y) for x, y in ((0, 1), (-2, 5), (101, 10007), (F(1, 3), 7)))


SAME = object()  # an argument of the same type
K, Z, ANY = range(-1, 6), range(-4, 10), (0, 1, -2, 5)
RESIDUE, FQ, NUMBER = "nmod fmpz_mod", "fq_default", "fmpz fmpq"
MODULAR_POLY, MODULAR_MAT = "nmod_poly fmpz_mod_poly", "nmod_mat fmpz_mod_mat"
FIELD_POLY, FIELD_MAT = f"fmpq_poly {MODULAR_POLY}", f"fmpq_mat {MODULAR_MAT}"
POLY, MAT = f"fmpz_poly {FIELD_POLY}", f"fmpz_mat {FIELD_MAT}"
SEVERAL, RINGS = "fmpz_mpoly fmpq_mpoly", "fmpz_mpoly_ctx fmpq_mpoly_ctx"
OPERATORS = {
    "+": operators.add,
    "-": operators.sub,
    "*": operators.mul,
    "/": operators.div,
    "//": operators.floordiv,
    "%": operators.mod,
    "**": operators.power,
    "==": lambda a, b: compare_objects("==", a, b),
    "<": lambda a, b: compare_objects("<", a, b),
    "pow": lambda f, e: call(pow, f, e, (f**0).left_shift(2) + 1),
    "__call__": call,
    "hash": lambda a, b: len({a, b}) == 1,
    "itself": lambda a: a,
}
ROWS = [
    (f"{NUMBER} {RESIDUE} {POLY} {MAT} {SEVERAL} {FQ}", "itself", lambda m, x: x),  # for what made it
    (f"{NUMBER} {RESIDUE} {POLY} {SEVERAL} {FQ}", "is_zero", lambda m, x: not x),
    (f"{RESIDUE} {POLY} {MAT} {SEVERAL} {FQ}", "==", lambda m, x, y: x == y, SAME),
    (f"{RESIDUE} {POLY} {MAT} {SEVERAL} {FQ}", "<", lambda m, x, y: given(False), SAME),
    (f"{NUMBER} {RESIDUE} {FQ}", "hash", lambda m, x, y: x == y, SAME),
    (f"nmod {MODULAR_POLY} {MODULAR_MAT} fmpz_mod_ctx fmpz_mod_poly_ctx", "modulus", lambda m, x: m),
    # Numbers.
    ("fmpz", "bit_length", lambda m, n: min(k for k in range(9) if abs(n) < 2**k)),
    *(("fmpz", name, lambda m, n: prime(n)) for name in ("is_prime", "is_probable_prime")),
    ("fmpz", "is_square", lambda m, n: any(k * k == n for k in range(9))),
    ("fmpz", "is_perfect_power", lambda m, n: any(b**e == n for b in range(-9, 9) for e in range(2, 7))),
    ("fmpz", "factor", lambda m, n: factors(n)),
    ("fmpz", "euler_phi", lambda m, n: given(n > 0) and sum(gcd(a, int(n)) == 1 for a in range(int(n)))),
    ("fmpz", "moebius_mu", lambda m, n: given(n > 0) and prod(-(e == 1) for _, e in factors(n))),
    ("fmpz", "divisor_sigma", lambda m, n, k: given(k >= 0) and sum(d**k for d in divisors(n)), K),
    (NUMBER, "gcd", lambda m, a, b: F(gcd(int(4 * a), int(4 * b)), 4), SAME),
    ("fmpz", "lcm", lambda m, a, b: math.lcm(int(a), b), Z),
    (
        "fmpz",
        "jacobi",
        lambda m, a, n: (
            given(n > 0 and n % 2)
            and prod((sum((x * x - a) % p == 0 for x in range(p)) - 1) ** e for p, e in factors(n))
        ),
        Z,
    ),
    ("fmpz", "isqrt", lambda m, n: max(r for r in range(9) if r * r <= n)),
    ("fmpz", "sqrtrem", lambda m, n: max([r, n - r * r] for r in range(9) if r * r <= n)),
    ("fmpz", "root", lambda m, n, k: given(k > 0 and n >= 0) and max(r for r in range(41) if r**k <= n), K),
    (f"{NUMBER} {RESIDUE}", "sqrt", square_root),
    ("fmpz", "sqrtmod", lambda m, a, p: given(p > 0) and square_root(p, a), Z),
    ("fmpz", "rising", lambda m, x, k: given(k >= 0) and prod(x + i for i in range(k)), K),
    ("fmpz", "partitions_p", lambda m, n: partitions(n) if n < 20 else lambda p: p == RECORDED[int(n) - 20]),
    ("fmpz", "fac_ui", lambda m, _, n: factorial(n), Z),
    ("fmpz", "fib_ui", lambda m, _, n: given(n >= 0) and sum(comb(n - 1 - k, k) for k in range(n)), Z),
    ("fmpz", "bin_uiui", lambda m, _, n, k: comb(n, k), Z, K),
    ("fmpz", "primorial_ui", lambda m, _, n: given(n >= 0) and prod(filter(prime, range(n + 1))), Z),
    ("fmpz", "bell_number", lambda m, _, n: given(n >= 0) and sum(stirling(n, k) for k in range(n + 1)), Z),
    ("fmpz", "euler_number", lambda m, _, n: given(n >= 0) and euler(n), Z),
    (
        "fmpz",
        "stirling_s1",
        lambda m, _, n, k: given(min(n, k) >= 0) and (times(0, *([-i, 1] for i in range(n))) + [0] * 6)[k],
        Z,
        K,
    ),
    ("fmpz", "stirling_s2", lambda m, _, n, k: given(min(n, k) >= 0) and stirling(n, k), Z, K),
    ("fmpq", "numer", lambda m, x: x.numerator),
    ("fmpq", "denom", lambda m, x: x.denominator),
    ("fmpq", "floor", lambda m, x: math.floor(x)),
    ("fmpq", "ceil", lambda m, x: math.ceil(x)),
    ("fmpq", "bernoulli", lambda m, _, n: given(n >= 0) and bernoulli(n), Z),
    ("fmpq", "harmonic", lambda m, _, n: given(n >= 0) and sum(F(1, k + 1) for k in range(n)), Z),
    (
        "fmpq",
        "dedekind_sum",
        lambda m, _, h, k: (
            given(k > 0 and gcd(h, k) == 1) and sum(sawtooth(F(i, k)) * sawtooth(F(h * i, k)) for i in range(k))
        ),
        Z,
        Z,
    ),
    # Residues and finite fields.
    *(
        (f"{NUMBER} {RESIDUE}", sign, oracle, pool)
        for pool in (SAME, ANY)
        for sign, oracle in [
            ("+", lambda m, a, b: tidy(a + b, m)),
            ("-", lambda m, a, b: tidy(a - b, m)),
            ("*", lambda m, a, b: tidy(a * b, m)),
            ("/", lambda m, a, b: tidy(a * tidy(1 / F(b), m), m)),
        ]
    ),
    (f"{NUMBER} {RESIDUE}", "**", lambda m, a, k: tidy(F(a) ** k, m), Z),
    (RESIDUE, "==", lambda m, a, b: a == b % m, Z),
    *((RESIDUE, sign, lambda m, a, b: given(False), ANY) for sign in ("//", "%")),
    ("fmpz_mod", "is_one", lambda m, a: a == 1),
    ("fmpz_mod", "is_unit", lambda m, a: gcd(a, m) == 1),
    ("fmpz_mod", "inverse", lambda m, a: min(x for x in range(m) if a * x % m == 1)),
    (
        "fmpz_mod",
        "discrete_log",
        lambda m, b, a: field(m) and given(b) and min(k for k in range(m) if (b**k - a) % m == 0),
        Z,
    ),
    ("fmpz_mod_ctx", "__call__", lambda m, _, a: a % m, Z),
    ("fmpz_mod_ctx", "is_prime", lambda m, _: prime(m)),
    ("fmpz_mod_poly_ctx", "__call__", lambda m, _, f: trim(f, m), ([], [8, -1], [1, 126])),
    ("fq_default_ctx", "__call__", lambda m, _, f: in_nine(f), ([], [8, -1], [1, 1, 1])),
    *(
        (kinds, name, lambda m, _, x=x: x)
        for kinds, values in [
            ("fmpz_mod_ctx", {"zero": 0, "one": 1}),
            ("fmpz_mod_poly_ctx fq_default_ctx", {"zero": [], "one": [1], "gen": [0, 1]}),
            ("fq_default_ctx", {"characteristic": 3, "degree": 2, "order": 9, "modulus": FIELD}),
            (RINGS, {"nvars": 2, "gens": [{(1, 0): 1}, {(0, 1): 1}]}),
        ]
        for name, x in values.items()
    ),
    (FQ, "to_list", lambda m, x: (x + [0, 0])[:2]),
    (FQ, "is_square", lambda m, x: any(in_nine(y, y) == x for y in NINE)),
    (FQ, "sqrt", lambda m, x: in_nine_where(lambda y: in_nine(y, y) == x)),
    (FQ, "inverse", lambda m, x: in_nine_where(lambda y: in_nine(x, y) == [1])),
    (FQ, "frobenius", lambda m, x, e: in_nine(*[x] * 3**e), range(3)),
    (FQ, "trace", lambda m, x: sum(plus(3, x, in_nine(x, x, x)))),
    (FQ, "norm", lambda m, x: sum(in_nine(x, x, x, x))),
    (FQ, "*", lambda m, x, y: in_nine(x, y), SAME),
    (FQ, "/", lambda m, x, z: given(z) and in_nine_where(lambda y: in_nine(y, z) == x), SAME),
    (FQ, "**", lambda m, x, k: given(x or k >= 0) and in_nine(*[x] * (k if k >= 0 else k % 8)), K),
    # Polynomials.
    (f"{POLY} {FQ}", "+", plus, SAME),
    (f"{POLY} {FQ}", "-", lambda m, f, g: plus(m, f, g, -1), SAME),
    (f"{POLY} {FQ}", "is_one", lambda m, f: f == [1]),
    (POLY, "*", times, SAME),
    (POLY, "**", lambda m, f, k: times(m, *[f] * k), range(4)),
    *((FIELD_POLY, sign, lambda m, f, g, i=i: divide(m, f, g)[i], SAME) for i, sign in enumerate(("//", "%"))),
    *(("fmpz_poly", sign, lambda m, f, g, i=i: whole_division(m, f, g)[i], SAME) for i, sign in enumerate(("//", "%"))),
    *(
        ("fmpz_poly", sign, lambda m, f, n, i=i: given(n) and trim([divmod(c, n)[i] for c in f], 0), ANY)
        for i, sign in enumerate(("//", "%"))
    ),
    (FIELD_POLY, "/", lambda m, f, g: given(not divide(m, f, g)[1]) and divide(m, f, g)[0], SAME),
    (FIELD_POLY, "/", lambda m, f, n: divide(m, f, trim([n], m))[0], ANY),
    ("fmpz_poly", "/", lambda m, f, n: whole_division(m, f, trim([n], m))[0], ANY),
    (POLY, "__call__", at, ANY),
    ("fmpz_poly fmpq_poly", "__call__", at, (F(1, 2), F(-2, 3))),
    (POLY, "coeffs", lambda m, f: f),
    (POLY, "degree", lambda m, f: len(f) - 1),
    (POLY, "length", lambda m, f: len(f)),
    (POLY, "leading_coefficient", lambda m, f: sum(f[-1:])),
    (POLY, "is_constant", lambda m, f: len(f) <= 1),
    (POLY, "derivative", slope),
    (FIELD_POLY, "gcd", euclid, SAME),
    (
        "fmpz_poly",
        "gcd",
        lambda m, f, g: lambda h: monic(m, h) == euclid(m, f, g) and gcd(*map(int, h)) == gcd(*map(int, f + g)),
        SAME,
    ),
    (
        FIELD_POLY,
        "xgcd",
        lambda m, f, g: (
            field(m) and (lambda r: r[0] == euclid(m, f, g) == plus(m, times(m, r[1], f), times(m, r[2], g)))
        ),
        SAME,
    ),
    (POLY, "factor", factored(irreducible)),
    (POLY, "factor_squarefree", factored(squarefree)),
    (FIELD_POLY, "roots", lambda m, f: (lambda found: lambda got: sorted(got) == found)(roots(m, f))),
    (
        "fmpz_poly",
        "roots",
        lambda m, f: (lambda found: lambda got: sorted(got) == found)([r for r in roots(m, f) if r[0] % 1 == 0]),
    ),
    (POLY, "resultant", resultant, SAME),
    (POLY, "discriminant", discriminant),
    (POLY, "truncate", lambda m, f, k: given(k >= 0) and trim(f[:k], m), K),
    (POLY, "left_shift", lambda m, f, k: given(k >= 0) and trim([0] * k + f, m), K),
    (POLY, "right_shift", lambda m, f, k: given(k >= 0) and f[k:], K),
    (POLY, "mul_low", lambda m, f, g, k: given(k >= 0) and trim(times(m, f, g)[:k], m), SAME, K),
    (POLY, "pow_trunc", lambda m, f, e, k: given(min(e, k) >= 0) and trim(times(m, *[f] * e)[:k], m), K, K),
    (MODULAR_POLY, "compose", lambda m, f, g: reduce(lambda h, c: plus(m, times(m, h, g), [c]), f[::-1], []), SAME),
    (MODULAR_POLY, "pow_mod", lambda m, f, e, g: given(e >= 0) and divide(m, times(m, *[f] * e), g)[1], K, SAME),
    (MODULAR_POLY, "pow", lambda m, f, e: given(e >= 0) and divide(m, times(m, *[f] * e), FIELD)[1], K),
    (MODULAR_POLY, "reverse", lambda m, f: trim(f[::-1], m)),
    ("fmpz_mod_poly", "monic", lambda m, f: field(m) and given(f) and monic(m, f)),
    ("fmpz_mod_poly", "is_irreducible", irreducible),
    ("fmpz_mod_poly", "is_squarefree", squarefree),
    ("fmpz_poly", "content", lambda m, f: gcd(*map(int, f))),
    (
        "fmpz_poly fmpq_poly",
        "sqrt",
        lambda m, f: (
            given(any(times(0, g, g) == f for g in product([F(k, 2) for k in range(-3, 4)], repeat=2)))
            and (lambda g: times(0, g, g) == f)
        ),
    ),
    ("fmpz_poly", "inflate", lambda m, f, k: given(k > 0) and trim([x for c in f for x in (c, *[0] * (k - 1))], m), K),
    ("fmpz_poly", "cyclotomic", lambda m, _, n: given(n > 0) and cyclotomic(n), Z),
    ("fmpz_poly", "is_cyclotomic", lambda m, f: sum(n for n in (1, 2, 3, 4, 6) if cyclotomic(n) == f)),
    ("fmpz_poly", "chebyshev_t", lambda m, _, n: three_term(n, [0, 1]), K),
    ("fmpz_poly", "chebyshev_u", lambda m, _, n: three_term(n, [0, 2]), K),
    (
        "fmpq_poly",
        "legendre_p",
        lambda m, _, n: three_term(n, [0, 1], lambda k: F(2 * k + 1, k + 1), lambda k: F(k, k + 1)),
        K,
    ),
    (
        "fmpq_poly",
        "bernoulli_poly",
        lambda m, _, n: given(n >= 0) and [comb(n, k) * bernoulli(n - k) for k in range(n + 1)],
        K,
    ),
    (
        "fmpq_poly",
        "euler_poly",
        lambda m, _, n: given(n >= 0) and (lambda f: all(at(0, f, x) + at(0, f, x + 1) == 2 * x**n for x in range(7))),
        K,
    ),
    ("fmpq_poly", "denom", lambda m, f: math.lcm(*(c.denominator for c in f))),
    ("fmpq_poly", "numer", lambda m, f: times(0, f, [math.lcm(*(c.denominator for c in f))])),
    ("fmpq_poly", "integral", lambda m, f: trim([0, *(c / (i + 1) for i, c in enumerate(f))], 0)),
    # Matrices.
    (MAT, "+", lambda m, a, b: entrywise(m, a, b, 1), SAME),
    (MAT, "-", lambda m, a, b: entrywise(m, a, b, -1), SAME),
    (MAT, "*", dot, SAME),
    (MAT, "*", lambda m, a, c: tidy(mapped(lambda x: x * c, a), m), ANY),
    (FIELD_MAT, "/", lambda m, a, c: tidy(mapped(lambda x: x * tidy(F(1, c), m), a), m), ANY),
    (MAT, "**", power, range(4)),
    (FIELD_MAT, "**", lambda m, a, k: solves(m, power(m, a, -k), power(m, a, 0)), (-1, -2)),
    (MAT, "nrows", lambda m, a: len(a)),
    (MAT, "ncols", lambda m, a: len(a[0])),
    (MAT, "entries", lambda m, a: sum(a, [])),
    *((MAT, name, lambda m, a: a) for name in ("tolist", "table")),
    (MAT, "transpose", lambda m, a: list(map(list, zip(*a)))),
    (MAT, "det", det),
    (MAT, "rank", rank),
    (MAT, "inv", lambda m, a: solves(m, a, power(m, a, 0))),
    (MAT, "solve", solves, SAME),
    (MAT, "charpoly", charpoly),
    (MAT, "minpoly", minpoly),
    (FIELD_MAT, "rref", rref),
    (
        "fmpz_mat nmod_mat",
        "nullspace",
        lambda m, a: (
            field(m)
            and (lambda r: not any(map(any, dot(m, a, r[0]))) and r[1] == rank(m, r[0]) == len(a[0]) - rank(m, a))
        ),
    ),
    ("fmpz_mat", "hnf", hermite),
    ("fmpz_mat", "snf", smith),
    ("fmpz_mat", "is_zero", lambda m, a: not any(map(any, a))),
    ("fmpz_mat", "is_one", lambda m, a: len(a) == len(a[0]) and a == power(m, a, 0)),
    ("fmpz_mat", "is_square", lambda m, a: len(a) == len(a[0])),
    (
        "fmpq_mat",
        "hilbert",
        lambda m, _, r, c: [[F(1, i + j + 1) for j in range(c)] for i in range(r)],
        range(4),
        range(4),
    ),
    # Polynomials in several variables.
    (RINGS, "gen", lambda m, _, i: {(1 - i, i): 1}, range(2)),
    (RINGS, "constant", lambda m, _, c: tidy({(0, 0): c}, 0), ANY),
    (SEVERAL, "+", lambda m, f, g: pointwise(lambda *p: value(f, *p) + value(g, *p)), SAME),
    (SEVERAL, "-", lambda m, f, g: pointwise(lambda *p: value(f, *p) - value(g, *p)), SAME),
    (SEVERAL, "*", lambda m, f, g: pointwise(lambda *p: value(f, *p) * value(g, *p)), SAME),
    (SEVERAL, "**", lambda m, f, k: pointwise(lambda *p: value(f, *p) ** k), range(4)),
    (SEVERAL, "__call__", lambda m, f, x, y: value(f, x, y), ANY, ANY),
    (SEVERAL, "to_dict", lambda m, f: f),
    (SEVERAL, "monoms", lambda m, f: sorted(map(list, f), reverse=True)),
    (SEVERAL, "coeffs", lambda m, f: [f[k] for k in sorted(f, reverse=True)]),
    (SEVERAL, "leading_coefficient", lambda m, f: f[max(f)] if f else 0),
    (SEVERAL, "degrees", lambda m, f: [max((k[i] for k in f), default=-1) for i in (0, 1)]),
    (SEVERAL, "total_degree", lambda m, f: max(map(sum, f), default=-1)),
    (SEVERAL, "is_one", lambda m, f: f == {(0, 0): 1}),
    (SEVERAL, "is_constant", lambda m, f: set(f) <= {(0, 0)}),
    (SEVERAL, "derivative", lambda m, f, _: {(i - 1, j): i * c for (i, j), c in f.items() if i}, ("x", 0)),
    (SEVERAL, "subs", lambda m, f, s: pointwise(lambda x, y: value(f, x, s["y"])), ({"y": 0}, {"y": -2})),
    (SEVERAL, "compose", lambda m, f, g, h: pointwise(lambda *p: value(f, value(g, *p), value(h, *p))), SAME, SAME),
]
RECORDED = [627, 792, 1002, 1255, 1575, 1958, 2436, 3010, 3718, 4565, 5604, 6842, 8349, 10143, 12310, 14883, 17977]
RECORDED += [21637, 26015, 31185, 37338]  # the partitions of 20 to 40, from A000041 in the OEIS


def as_in_claim(x, draw):
    return mapped(lambda c: Q(c.numerator, c.denominator) if c % 1 or draw.random() < 1 / 3 else int(c), x)


def outcome(function, failures):
    try:
        return function()
    except failures as failure:
        return failure


def audit(kind, m, name, oracle, pools, draw):
    pools = [SAME, *pools]
    values = [data(draw, kind, m) if pool is SAME else draw.choice(pool) for pool in pools]
    expected = outcome(lambda: oracle(m, *values), (ValueError, ZeroDivisionError))
    with guarding(), reading(0):
        ours = [as_in_claim(x, draw) for x in values]
        ours = [MAKERS[kind](x, m) if pool is SAME else x for x, pool in zip(ours, pools)]
        method = OPERATORS.get(name) or (lambda owner, *rest: call(getattr(owner, name), *rest))
        got = outcome(lambda: plain(method(*ours)), REFUSALS)
    case = (kind, m, values, got, expected)
    assert isinstance(got, Exception) == isinstance(expected, Exception), case
    if not isinstance(got, Exception):
        assert expected(got) if callable(expected) else got == mapped(F, expected), case
        assert not isinstance(expected, bool) or isinstance(got, bool), case


@pytest.mark.parametrize("row", ROWS, ids=[f"{row[0].split()[0]} {row[1]}" for row in ROWS])
def test_agrees_with_the_definition(row):
    kinds, name, oracle, *pools = row
    draw = random.Random(0)
    for kind in kinds.split():
        moduli = MODULI if "mod" in kind else [3 * ("fq" in kind)]
        for m in moduli * (CALLS * (3 if len(moduli) == 1 else 1)):
            audit(kind, m, name, oracle, pools, draw)


SETUP = f"""from flint import {", ".join(MAKERS)}
x, y = fmpz_mpoly_ctx.get(("x", "y")).gens()
u, v = fmpq_mpoly_ctx.get(("u", "v"), "lex").gens()
N, P = 10**40 + 1, 2**127 - 1
"""
BY_EXAMPLE = {(kind, name) for kind in SEVERAL.split() for name in ("gcd", "factor")}
HOLDING = [
    "all(((a + b) * (a - 2)).gcd((a + b) * b) == a + b for a, b in ((x, y), (u, v)))",
    "all((2 * a * a * b - 2 * b**3).factor()[0] == 2 for a, b in ((x, y), (u, v)))",
    "all(len((a * a - b * b).factor()[1]) == 2 for a, b in ((x, y), (u, v)))",
    "all((a * a - b * b) / (a - b) == a + b and (a * a + 1) % (a - b) == b * b + 1 for a, b in ((x, y), (u, v)))",
    "fmpz(N * N - 1).isqrt() == N - 1 == fmpz(N**7 - 1).root(7) and not fmpz(N * N + 1).is_square()",
    "fmpz(12 * P).factor() == [(2, 2), (3, 1), (P, 1)] and fmpz(3 * P).euler_phi() == 2 * P - 2",
    "(n := fmpz(197**2 * 38149 * 80687**3)).factor() == [(197, 2), (38149, 1), (80687, 3)]",
    "fmpz(197**2 * 38149 * 80687**3).divisor_sigma(0) == 24",
    "fmpz(197**2 * 38149 * 80687**3).euler_phi() == 197 * 196 * 38148 * 80687**2 * 80686",
    "fmpz(P).is_prime() and not fmpz(3317044064679887385961981).is_prime()",
    "nmod(2**70, 2**61 - 1) == 2**9 == nmod(2, 2**61 - 1) ** (61 * N + 9) and fmpz_mod_ctx(P)(2) ** 127 == 1",
    "fmpz_mat([[N, N + 1], [N - 1, N]]).det() == 1 and fmpz_poly([-N * N, 0, 1])(N + 1) == 2 * N + 1",
    "fmpz_mod_mat([[1, 2], [3, 4]], fmpz_mod_ctx(7)).det() == 5 and fq_default_ctx(2, 3).gen() ** 7 == 1",
    "fmpz.gcd(fmpz(4), 6) == 2 and fmpq(1, 2) == 1 / 2 and fmpz_mat(1, 2, np.arange(2))[0, 1] == 1",
    "fmpz_mod_ctx(5) == fmpz_mod_ctx(5) and fmpz_poly.cyclotomic(5).is_cyclotomic() == 5",
    "pow(nmod_poly([0, 1], 7), 7, nmod_poly([1, 0, 1], 7)) == nmod_poly([0, -1], 7)",
]
REFUSED = {
    "fmpz(77).factor(1) == []": "without options",
    "fmpz(77).factor(trial_limit=1) == []": "without options",
    "fmpz(77).factor_smooth(2) == []": "trusted",
    "fq_default_ctx(4, 1, check_prime=False).order() == 4": "without options",
    "nmod(1, 0) == 1": "positive modulus",
    "nmod(1, 5) != nmod(1, 7)": "different n",
    "nmod_poly([0, 1], 7)(nmod_poly([1, 1], 5)) != 0": "one modulus",
    "pow(nmod_poly([0, 1], 6), 5, nmod_poly([1, 2], 6)) == 0": "leading coefficient",
    "nmod_mat([[2]], 6).rank() == 1": "prime modulus",
    "(3 * x) % 2 == x": "leading coefficient",
    "len(fmpz_poly([1, 1]).complex_roots()) == 1": "They round",
}


@pytest.mark.parametrize("statement", [*HOLDING, *REFUSED])
def test_in_a_claim(run_body, statement):
    run = run_body(f"{SETUP}return {statement}")
    assert run.outcome == ("holds" if statement in HOLDING else "error"), run.ending
    assert REFUSED.get(statement, "") in str(run.ending)


def test_the_list_and_the_audit_cover_the_same_methods():
    audited = {(kind, name) for kinds, name, *_ in ROWS for kind in kinds.split()} | BY_EXAMPLE
    audited = {(kind, name) for kind, name in audited if name not in OPERATORS or name == "__call__"}
    # `MAKERS` calls these, and all that follows checks what they made.
    audited |= {(kind, name) for kind in RINGS.split() for name in ("get", "from_dict")}
    audited |= {(kind, "__new__") for kind in MAKERS if kind != FQ and "mpoly" not in kind}
    assert audited == {(kind.__name__, name) for kind, name in flint_calls.MOST_ARGUMENTS}
    assert {kind.__name__ for kind in FLINT_TYPES} == set(MAKERS)
