"""A small paper whose every counterexample can be checked by hand."""

import subprocess
import sys

import pytest

import verify
from verify.results import FORMAT, ClaimResult, Results

MODEL = '''
def mean(x):
    """The arithmetic mean."""
    return sum(x) / len(x)


def harmonic(n):
    return sum(1 / k for k in range(1, n + 1))


def unrelated():
    return "never exported"
'''

CLAIMS = '''
import numpy as np
from hypothesis import strategies

import verify
from verify import *

from . import model
from .model import mean

UNIT = Reals(ge=0, le=1)


@claim("Lemma $1$ <script>alert(1)</script>")
@forall(x=Reals(ge=0, le=2))
def square(x):
    r"""For 100% of x, $x^2 \\ge x$ & <b>more</b>. $\\input{secrets}$"""
    return x**2 >= x


@claim
@forall(x=Reals())
def am_gm(x):
    return x**2 + 1 >= 2 * x


@claim(uses=["sum_is_one", "positive_gap", "small_only", "needs_y", "guarded", "every_power"])
@forall(n=Sizes(2, 4), p=lambda n: Simplex(n), x=lambda n: Vector(Reals(gt=0), n))
def weighted(n, p, x):
    """A weighted mean is at least the plain one."""
    assume(x[0] != x[1], "not constant")
    gap = p @ x - mean(x)
    note(gap=gap)
    return p @ x >= mean(x)


@claim
@forall(n=Sizes(1, 4), p=lambda n: Simplex(n))
def sum_is_one(p):
    return sum(p) == 1


@claim(uses=["closed"])
@forall(gap=Reals())
def positive_gap(gap):
    return gap >= 0


@claim
def closed():
    return 1 / 10 + 2 / 10 == 3 / 10


@claim
@forall(n=Sizes(3, 4), p=lambda n: Simplex(n))
def small_only(p):
    return p[0] > 2


@claim
@forall(n=Sizes(1, 4), x=lambda n: Vector(Reals(), n), y=Reals())
def needs_y(x, y):
    return y < x[0]


@claim
@forall(n=Sizes(1, 4), x=lambda n: Vector(Reals(), n))
def guarded(x):
    assume(x[0] > 100, "large")
    return False


@claim
@forall(k=Sizes(0, 3), n=Sizes(1, 4), x=lambda n: Vector(Reals(), n))
def every_power(k, x):
    return x[1] ** k < 5


@claim
@forall(n=Sizes(1, 3), m=Sizes(2, 3), f=lambda n, m: Monotone((m,) * n), p=lambda n, m: Vector(Simplex(m), n))
def grid(f, p):
    return f.max() * p[0, 0] < 1


@claim
@forall(a=Sizes(1, 4), b=Sizes(1, 4), x=lambda a, b: Vector(UNIT, a * b), H=Choice("01", "0*", 1 / 2, mean))
def product_length(x, H):
    return sum(x) < 1


@claim
@forall(k=Integers(1), c=lambda k: Counts(k, 6))
def counts(c):
    return max(c) < 5


@claim
@forall(x=Reals(ge=-2, le=2), y=Reals(gt=-2, le=2))
def disc(x, y):
    assume(x <= 1)
    return (x**2 + y**2) / x**2 * x**2 >= 1


@claim
@forall(x=Reals(ge=0))
def links(x):
    return chain(x, "<", x + 1, "<=", 2 * x + 0.1, "<", 100)


@claim
@forall(x=Reals(gt=0))
def logarithm(x):
    assume(x**0.5 > 1)
    return log(x) >= sqrt(x) + pi / 100


@claim
@forall(x=Reals(gt=0))
def barely(x):
    return exp(x) <= 1 + x


@claim
@forall(x=Reals(), y=Reals())
def quotient(x, y):
    return x / (x - y) * (x - y) == x


@claim
@forall(n=Integers(1))
def harmonic_bound(n):
    total = 2**-n
    total /= 2
    assert model.harmonic(n) + total < 2, "it diverges"


@claim
@forall(n=Sizes(2, 3), x=lambda n: Vector(Reals(), n))
def sorted_gap(x):
    ordered = np.array(sorted(x, key=lambda v: v))
    yield "ascending", ordered[:-1] <= ordered[1:]
    yield "close", ordered[1:] - ordered[:-1] <= 1 / 2


@claim
@forall(n=Sizes(1, 5), G=lambda n: Graphs(n))
def sparse(n, G):
    return G.number_of_edges() < n


@claim
@forall(words=strategies.lists(strategies.text()), rule=Choice(mean, max))
def short_words(words, rule):
    return rule([len(word) for word in words] + [0]) < 3


@claim
@forall(x=Reals(), y=Reals())
def order(x, y):
    return implies(x < y, x**2 < verify.maximum(y, 0) ** 2)


@claim
@forall(x=Reals(gt=0, lt=1))
def orbit(x):
    for _ in range(60):
        x = 3.2 * x * (1 - x)
    return x < 0.5


@claim
@forall(n=Sizes(1, 4), s=lambda n: Permutations(n), A=lambda n: Subsets(n))
def displaced(s, A):
    return sum(s[i] for i in A) < 3


@claim
@forall(x=Reals())
def arc(x):
    return np.arctan(x) * e > tan(x)


@claim
@forall(A=Symmetric(Reals(), 2))
def symmetric(A):
    return np.linalg.det(A) + np.linalg.matrix_rank(A) + np.linalg.inv(A)[-1, -1] > 2 - 2 * A.diagonal()[0]


def made(bound):
    @claim
    @forall(x=Vector(Reals(), 2))
    def from_a_factory(x):
        return sorted(x, key=abs)[0] < bound

    return from_a_factory


made(1)
'''


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("explorer") / "claims"
    (root / "demo").mkdir(parents=True)
    (root / "demo" / "model.py").write_text(MODEL)
    (root / "demo" / "paper.py").write_text(CLAIMS)
    return root


@pytest.fixture
def explore(folder):
    """With a `witness`, from results that store it. A point given in full starts no search either."""

    def start(name, witness=None, verdict="refuted", **options):
        stored = witness and Results(FORMAT, [ClaimResult(f"demo.{name}", verdict, 1, witness)])
        return verify.explore(f"demo.{name}", folder, results=stored, jobs=1, effort="quick", **options)

    return start


@pytest.fixture
def weighted(explore):
    """The weighted mean is 3/2, and the plain one 2."""
    return explore("weighted", {"n": 2, "p": ["3/4", "1/4"], "x": ["1", "3"]})


@pytest.fixture
def run_script(tmp_path):
    """Without site-packages unless `libraries` are allowed, and never with verify."""

    def run(text, libraries=False):
        guard = 'import runpy, sys; sys.modules["verify"] = None; runpy.run_path("script.py")'
        (tmp_path / "script.py").write_text(text, encoding="utf-8")
        command = [sys.executable, "-I", *(["-c", guard] if libraries else ["-S", "script.py"])]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run
