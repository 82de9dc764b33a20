"""Domains and hypotheses as mathematics: what is typeset, and what must be left as code."""

import pytest

from verify.notation.domains import given
from verify.notation.hypotheses import assumes
from verify.report import formulas

HELPERS = """
TOP = 5
UNIT = Reals(ge=0, le=1)
def norm(x): return abs(x).max()
def small(m): return Reals(gt=0, le=1 / (2 * m))
def positive(value): assume(value > 0)
def distinct(v): assume(len(set(v)) == len(v))
def divisors(n): return {d for d in range(1, n + 1) if n % d == 0}
def zeros(n): return [0] * n
def spoil(v): v[0] = -1
def doubled(v):
    v *= 2
    return v
def total(v):
    s = 0
    for u in v:
        s += u
    return s
def power(k):
    def f(u): return u**k
    return f
square, cube = power(2), power(3)
def large_unless_negative(u):
    if u < 0:
        return
    assume(u > 1, "large")
def large_square(u):
    s = u * u
    assume(s > 1)
def checked(u):
    assume(u > 1)
    return u
import functools
remembered = functools.cache(checked)
class Model:
    def __init__(self, u): self.u = u
    @property
    def rate(self): return checked(self.u)
MODEL = Model(2)
def long_winded(n):
    top = n + 1
    return Integers(0, top)
@claim
@forall(z=Reals())
def lemma(z):
    assume(z > 3)
    return z > 0
"""


def is_typeset(text):
    return all(formulas.mathml(piece) for kind, piece in formulas.split(text) if kind == "inline")


@pytest.mark.parametrize(
    ("domain", "expected"),
    [
        ("Sizes(1)", r"integer $x \ge 1$"),
        ("Integers(None, TOP)", r"integer $x \le 5$"),
        ("Reals()", r"$x \in \mathbb{R}$"),
        ("Reals(gt=-1 / 3, le=pi)", r"real $\frac{-1}{3} < x \le \pi$"),
        ("lambda n: Vector(Reals(gt=0), n)", r"$x \in \mathbb{R}^{n}$, each $x_{i} > 0$"),
        ("lambda n: Array(UNIT, (n + 1, 2))", r"$x \in \mathbb{R}^{(n + 1) \times 2}$, each $0 \le x_{ij} \le 1$"),
        ("Vector(Integers(), 3, ascending=True)", r"$x \in \mathbb{Z}^{3}$, never decreasing"),
        ("lambda n: Simplex(n, closed=True)", r"$x \in \mathbb{R}^{n}$, each $x_{i} \ge 0$, $\sum_i x_{i} = 1$"),
        ("lambda n: Counts(3, n)", r"$x \in \mathbb{Z}^{3}$, each $x_{i} \ge 0$, $\sum_i x_{i} = n$"),
        ("lambda n: small(n + 1)", r"real $0 < x \le \frac{1}{2 (n + 1)}$"),
        ("lambda n: Choice(*range(1, n))", r"integer $1 \le x < n$"),
        ("Choice('$a', 2)", r"$x$, one of \$a, 2"),
        ("lambda n: Permutations(n)", r"$x$, a permutation of $\{0, \dots, n - 1\}$"),
        (
            "lambda n: Orbit(lambda y: y / n, UNIT)",
            r"the sequence $x(t + 1) = \frac{x(t)}{n}$, from real $0 \le x(0) \le 1$",
        ),
        (
            "Orbit(lambda y: y / TOP, UNIT)",
            r"the sequence $x(t + 1) = \frac{x(t)}{5}$, from real $0 \le x(0) \le 1$",
        ),
        ("lambda n: Simplex(n, closed=n > 2)", "$x$ in `Simplex(n, closed=n > 2)`"),
        ("lambda n, TOP=2: Integers(n, TOP)", "$x$ in `Integers(n, TOP)`"),
        ("Choice(1, sqrt(2))", r"$x$, one of 1, $\sqrt{2}$"),
        ("Subsets([1, 5])", "$x$ in `Subsets([1, 5])`"),
        ("long_winded", "$x$ in `long_winded(n)`"),
    ],
)
def test_domains(load_claims, domain, expected):
    module = load_claims(f"{HELPERS}@claim\n@forall(n=Sizes(1, 3), x={domain})\ndef c(x): return True")
    assert given(module.c, {})[0] == [r"integer $1 \le n \le 3$", expected]
    assert is_typeset(expected)


def test_a_size_from_the_command_is_the_one_shown(check_claim):
    result = check_claim(
        "@claim\n@forall(n=Sizes(1))\ndef c(n):\n    assume(n > 2)\n    return n > 0", size={"n": (2, 4)}
    )
    assert (result.given, result.assumes) == ([r"integer $2 \le n \le 4$"], ["$n > 2$"])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("assume(0 < a - (b - 1) <= 0.10)", [r"$0 < a - (b - 1) \le 0.10$"]),
        ("assume((-a) ** 2 != (a**2) ** b, 'odd')", [r"$(-a)^{2} \ne (a^{2})^{b}$ (odd)"]),
        ("assume(2 * (1 / a) > a % 2 + 1e-3)", [r"$2 \cdot \frac{1}{a} > (a \bmod 2) + (1 \times 10^{-3})$"]),
        ("assume((a > 0 or b > 0) and a < TOP)", [r"$(a > 0 \text{ or } b > 0) \text{ and } a < 5$"]),
        ("assume(sum(x) * a > sqrt(x[0]))", [r"$(\sum_i x_{i}) \cdot a > \sqrt{x_{0}}$"]),
        ("assume(x < y)", [r"$x < y \text{ in every entry}$"]),
        ("s = a + b; assume(s > 0)", ["$s > 0$, where $s = a + b$"]),
        ("positive(a - b)", ["$a - b > 0$"]),
        ("distinct(x)", ["what `distinct(x)` assumes"]),
        ("yield lemma(a)", []),
        ("yield a > 0; assume(b > 0)", ["$b > 0$, for the statements after it"]),
        # A formula for any of these would say something else.
        ("assume(x * y > 0)", ["`x * y > 0`"]),
        ("assume(x[-1] > 0, 'last')", ["last"]),
        ("assume(A <= A - A)", ["`A <= A - A`"]),
        ("assume(a & 1)", ["`a & 1`"]),
        ("a = a - 1; assume(a > 0)", ["`a > 0`, after a change to `a`"]),
        ("z = x; spoil(z); assume(x[0] > 0)", ["`x[0] > 0`, after a possible change to `x`"]),
        ("z = doubled(x); assume(x[0] > 0)", ["`x[0] > 0`, after a possible change to `x`"]),
        ("z = total(x); assume(x[0] > 0)", ["$x_{0} > 0$"]),
        ("assume(square(a) == cube(a))", [r"$\mathrm{square}(a) = \mathrm{cube}(a)$"]),
        ("assume(square(a) + 1 < cube(a))", [r"$\mathrm{square}(a) + 1 < \mathrm{cube}(a)$"]),
        ("assume(divisors(a) <= divisors(b))", ["`divisors(a) <= divisors(b)`"]),
        ("assume(2 * zeros(a) == zeros(b))", ["`2 * zeros(a) == zeros(b)`"]),
        ("def f(a): assume(a > 0)\n    f(b)", ["whatever `f` assumes"]),
        ("f = lambda a: checked(a)", ["whatever `lambda a: checked(a)` assumes"]),
        ("assume([a > 0 or b > 0, a < 1])", [r"$(a > 0 \text{ or } b > 0)$, $a < 1$"]),
        ("x_0 = a; assume(x[0] > x_0)", ["`x[0] > x_0`"]),
        ("i = a - 1; assume(sum(x) > i)", [r"$\sum_j x_{j} > i$, where $i = a - 1$"]),
        ("s = a + b; large_square(s)", ["what `large_square(s)` assumes"]),
        ("large_unless_negative(a)", ["what `large_unless_negative(a)` assumes"]),
        ("z = where(b > 0, checked(a), 0)", ["what `checked(a)` assumes, wherever its branch or loop is run"]),
        ("yield 0 < b < checked(a)", ["what `checked(a)` assumes, wherever its branch or loop is run"]),
        # However a hypothesis is reached, it is not left out.
        ("z = remembered(a)", ["what `remembered(a)` assumes"]),
        ("z = Model(a).rate", ["what `Model(a)` assumes"]),
        ("z = MODEL.rate", ["whatever `MODEL` assumes"]),
        ("z = list(map(checked, x))", ["whatever `checked` assumes"]),
        ("TOP = x.max(); assume(a < TOP)", ["`a < TOP`"]),
        ("if a > 0: assume(b > 0)", ["`b > 0`, wherever its branch or loop is run"]),
    ],
)
def test_hypotheses(load_claims, body, expected):
    domains = "a=Integers(), b=Integers(), x=Vector(Reals(), 2), y=Vector(Reals(), 2), A=Subsets(3)"
    module = load_claims(f"{HELPERS}@claim\n@forall({domains})\ndef c(a, b, x, y, A):\n    {body}\n    return True")
    assert assumes(given(module.c, {})[1]) == expected
    assert all(map(is_typeset, expected))


@pytest.mark.parametrize(
    ("domain", "parameter"),
    [("f=Choice(norm, checked)", "f"), ("f=Orbit(checked, UNIT)", "f"), ("a=UNIT", "a, f=checked")],
)
def test_a_hypothesis_that_comes_with_a_parameter_is_mentioned(load_claims, domain, parameter):
    module = load_claims(f"{HELPERS}@claim\n@forall({domain})\ndef c({parameter}): return True")
    assert assumes(given(module.c, {})[1]) == ["whatever `f` assumes"]


def test_the_hypothesis_of_a_decorator_is_mentioned(load_claims):
    module = load_claims(
        """
import functools
def for_large(function):
    @functools.wraps(function)
    def guarded(a):
        assume(a > 1)
        return function(a)
    return guarded
@claim
@forall(a=Reals())
@for_large
def c(a): return a > 0
"""
    )
    assert assumes(given(module.c, {})[1]) == ["whatever its decorator assumes"]


def test_the_symbols_are_the_notations(load_claims):
    module = load_claims(
        HELPERS
        + r"""
words = Notation(rate=("$p_m$", "the rate"), v="$p_i$", norm=r"$\|#1\|$", distinct=("", "no two are equal"))
@claim(notation=words)
@forall(rate=UNIT, v=Vector(Reals(gt=0), 2))
def c(rate, v):
    assume(norm(v + v) <= rate**2)
    distinct(v)
    return True
"""
    )
    domains, scope = given(module.c, {})
    assert domains[0] == r"real $0 \le p_m \le 1$ (the rate)"
    assert assumes(scope) == [r"$\|p_i + p_i\| \le p_m^{2}$", "no two are equal"]
    assert domains[1] == r"$p_i \in \mathbb{R}^{2}$, each $(p_i)_{j} > 0$"
