"""The goal says what plain runs do, and what it cannot follow is refused at its line."""

import pytest

from verify.errors import Disagreement
from verify.trace.every_size import arrays
from verify.trace.every_size.agreement import compare_with_runs
from verify.trace.every_size.goals import run_symbolically
from verify.trace.every_size.values import Refused
from verify.usercode.sources import place

SIZES = [{"n": 2}, {"n": 3}]
HELPERS = """
    from dataclasses import dataclass
    from functools import cache, partial
    from itertools import pairwise

    class Law:
        def __init__(self, weights):
            self.p = normalize(weights)
        @property
        def first(self):
            return self.p[0]
        def mean(self, values, scale=2):
            return scale * (self.p @ values)

    @dataclass(frozen=True)
    class Line:
        slope: object
        offset: object = 1

    @cache
    def triangular(k):
        return sum(range(k + 1))

    def clipped(v, top):
        if v > top:
            return top
        if v < 0:
            v = 0
        return v

    def totals(A):
        total, product = 1, 2
        for i, row in enumerate(A):
            product *= row[i]
            for j in range(i):
                if row[j] < 0:
                    continue
                total -= row[j]
        return total + product
"""


@pytest.mark.parametrize(
    "number",
    [
        "sum(a * b for a, b in zip(x, y[1:])) + sum(k * v for k, v in enumerate(reversed(y), 2))",
        "max(x) - min(y) + max(x[0], y[-1], 0.1) + maximum(x, y).sum() + minimum(A)",
        "x @ A @ y + (A @ A.T)[0, 1] + np.trace(np.outer(x, y)) + np.diag(A) @ np.diag(x)[1]",
        "A.sum(axis=0)[0] + A.max(axis=1)[1] + (A / A.shape[0]).mean() + (A - A.sum(1, keepdims=True))[1, 0]",
        "(x[:, None] * y)[1, 0] + A[1:, :-1].sum() + np.delete(A, 1, axis=0).sum() + np.append(x, 5)[n]",
        "np.cumsum(x) @ np.arange(n) + np.diff(y).prod() + np.eye(n)[1] @ (np.ones(n) + np.zeros(n))",
        "len([v for v in y if v > 0]) + (y > 0).sum() + int(all(y > 0)) + 2 * any(v > 1 for v in x) + (1 in x)",
        "sum(y[i] - y[i - 1] if i > 0 else 7 for i in range(n)) + sum(b / a for a, b in pairwise(x))",
        "sum(i % 2 + i // 2 + (-1) ** i for i in range(n, 0, -1)) + math.factorial(n) + ([3] + list(x))[1]",
        "sum(log(x)) + sqrt(x @ x) + sum(exp(-x)) + floor(y[0]) + ceil(y[1]) + sum(xlogy(x, x))",
        "Law(x).mean(y) + Law(x).first + Line(y[0]).slope * Line(2).offset + triangular(n)",
        "sum(partial(clipped, top=1)(v) for v in y) + totals(A)",
        "sum(math.prod(A[j, z[j]] + j for j in range(n)) * k for k, z in enumerate(words(n, n)))",
    ],
)
def test_the_goal_has_the_values_of_plain_runs(claim_with, number):
    claim = claim_with(f"return {number} >= 0.125", HELPERS)
    assert compare_with_runs(claim, run_symbolically(claim), SIZES) >= 4


def test_slices_of_any_number_of_axes(load_claims):
    claim = load_claims("""
        @claim
        @forall(n=Sizes(1), m=Sizes(1), f=lambda n, m: Monotone((m,) * n))
        def c(n, f):
            return [slices(f, i) >= f.ravel()[-1] * (1 + np.arange(f.size // len(f)) + i) for i in range(n)]
    """).c
    assert compare_with_runs(claim, run_symbolically(claim), [{"n": 3, "m": 2}, {"n": 2, "m": 3}]) == 6


def test_a_goal_with_other_values_is_an_error(claim_with, monkeypatch):
    claim = claim_with("return sum(v for v in x if v > 2) >= -1")
    monkeypatch.setitem(arrays.NEUTRAL, "sum", 1)  # the statement stays true
    with pytest.raises(Disagreement, match="no comparison with the sides"):
        compare_with_runs(claim, run_symbolically(claim), SIZES)


@pytest.mark.parametrize(
    "body",
    [
        "s = 0\ndef bump(v):\n    nonlocal s  # here\n    s += 1\nz = [bump(v) for v in x]\nreturn s == 1",
        "seen = []\nz = [seen.append(v) for v in x]  # here\nreturn len(seen) == 1",
        "for v in x:\n    yield v > 0\nyield v == x[0]  # here",
        "last = x\nfor v in x:\n    yield last <= 0  # here\n    last = v * x",
        "s = 0\nfor v in x:  # here\n    yield s == 0\n    s = x\nyield s == 0",
        "s = 0\nfor v in x:  # here\n    yield s <= 1\n    s = v > 0",
        "seen = False\nfor v in y:\n    seen = seen or v > 0  # here\nreturn seen",
        "s = 1\nfor v in (v for v in y if v > 0):\n    s = s * s + v  # here\nreturn s > 0",
        "for v in x:\n    s = v\n    for w in x:  # here\n        s = s * s + w\n    yield s > 0",
        "for v in x:\n    s = 1\n    for w in x:  # here\n        s = s * s + v\n    yield s > 0",
        "for v in x:\n    yield v > 0\n    break  # here",
        "for v in y:  # here\n    return v == y[0]",
        "while n > 0:  # here\n    n -= 1\nreturn n == 0",
        "z = x\nz += 1  # here\nreturn x < z",
        "x[0] = 1  # here\nreturn x[0] == 1",
        "g = (v for v in x)  # here\nreturn sum(g) == sum(g)",
        "return len(list(zip(*[(v for v in x)] * 2))) == n  # here",
        "z = [assume(v > 1) for v in x]  # here\nreturn x > 1",
        "return sum((x > 0) + (x > 0)) == 2 * n  # here",
        "return list(x) <= list(x + 1)  # here",
        "return sum(x[x > 1]) >= 0  # here",
        "return sorted(x)[0] > 0  # here",
        "return sum(f() for f in [lambda: v for v in x]) == sum(x)  # here",
        "law = Law(x)\nlaw.p = y  # here\nreturn law.first > 0",
    ],
)
def test_what_is_not_pure_is_refused_at_its_line(claim_with, body):
    with pytest.raises(Refused) as refusal:
        run_symbolically(claim_with(body, HELPERS))
    assert place(*refusal.value.line).source.endswith("# here")
