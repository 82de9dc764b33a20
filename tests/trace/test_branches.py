"""A trace goes through both sides of a branch, and then means what Python means; or there is none."""

import textwrap

import pytest

import verify
from tests import random_programs
from verify.instances.space import Space
from verify.trace.tracer import NoTrace, trace_space

DECLARED = "@claim\n@forall(x=Reals(), v=Vector(Reals(), 3))\ndef c(x, v):\n"


def source(body, before=""):
    return textwrap.dedent(before) + "\n" + DECLARED + textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")


def test_random_programs_agree_with_python():
    outcomes, wrong = random_programs.compare(range(60))
    assert wrong == []
    assert outcomes["traced"] >= 25


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("if x == 1:\n    return True\nreturn (x**2 - 1) / (x - 1) == x + 1", "proved"),
        ("if x == 2:\n    return True\nreturn (x**2 - 1) / (x - 1) == x + 1", "undefined"),
        ("return implies(x > 0, 1 / x > 0)", "proved"),
        ("return implies(x >= 0, 1 / x > 0)", "undefined"),
        ("return where(x != 0, x / x, 1) == 1", "proved"),
        ("return [implies(i < 3, v[i] ** 2 >= 0) for i in range(4)]", "proved"),
        ("yield implies(False, 1 / x > 0)\nyield 1 / x != 0", "undefined"),
        ("return sum(where(x > 0, v * 0, 1)) == (0 if x > 0 else 3)", "proved"),
        ("return where(x != 0, v * x / x, v) == v", "proved"),
        ("return implies(x > 0, v * v / x >= 0)", "proved"),
        ("return implies(x > 0, chain(0, '<', 1 / x, '<', 2 / x))", "proved"),
        ("if x > 0:\n    assume(v[0] > 1)\nreturn x <= 0 or v[0] > 0", "proved"),
        ("if x > 0:\n    assume(v[0] > 1)\nreturn v[0] > 0", "refuted"),
        ("if x > 0:\n    assume(False)\nreturn x <= 0", "proved"),
        ("if x * x < 0:\n    yield x > 5", "vacuous"),
        ("if x > 0:\n    assert x**3 > 0\nelse:\n    assert x**3 <= 0", "proved"),
        ("if x * x < 0:\n    raise ValueError\nreturn True", "proved"),
        ("if x > 7:\n    raise ValueError\nreturn True", "error"),
        ("if x <= 7:\n    return True", "error"),
        ("if x <= 7:\n    y = 1\nreturn y == 1", "error"),
        ("for a in v:\n    if a < 0:\n        break\nelse:\n    return sum(v) >= 0\nreturn min(v) < 0", "proved"),
        ("flags = (x > 7, x > 0)\nmatch flags:\n    case (True, True):\n        return False\nreturn True", "refuted"),
        ("s = [x, 1]\nreturn where(len(s) > 5, s.pop(), 0) + sum(s) == x + 1", "proved"),
        ("def f(k):\n    return where(k < 2, k, f(k - 1) + f(k - 2))\nreturn f(10) == 55", "proved"),
        ("def f():\n    return v * v >= 0\nreturn implies(x > 0, f())", "proved"),
        (
            "d = dict(enumerate(v))\ndel d[0]\nfor k in d:\n    if x == 37:\n        d[k] = 0\nreturn d[2] == v[2]",
            "refuted",
        ),
        (
            "for part in [v[i:] for i in range(2)]:\n    if x == 37:\n        break\n    v[1] = 0\nreturn v[1] == 0",
            "refuted",
        ),
        ("if x == 0:\n    return True\nyield x * x > 0", "proved"),
        ("return (~np.triu(np.greater.outer(v, v), 1)).sum() <= 8", "refuted"),
        ("return np.sum(np.array([1, -1]), dtype=bool) & (x == x)", "proved"),
        ("return np.prod(np.arange(1, 25), 0, int) < 0", "error"),
        ("w = v if x > 0 else -v\nreturn w @ w == v @ v", "proved"),
    ],
)
def test_verdict(check_claim, body, verdict):
    assert check_claim(source(body)).verdict == verdict


def test_each_side_keeps_the_names_of_its_statements(check_claim):
    result = check_claim(source('if x > 0:\n    return "right", x > -1\nreturn "left", x < -1'))
    assert {part.name: part.verdict for part in result.parts} == {"right": "proved", "left": "refuted"}


def test_what_is_plainly_defined_needs_no_guard(load_claims):
    text = "@claim\n@forall(p=Simplex(3))\ndef c(p):\n    return implies(p[0] < 1 / 2, p[0] / (p[1] + p[2]) < 1)"
    goal = trace_space(Space(load_claims(text).c, {})).goal
    assert "where" not in {term.operation for term in goal.terms}


def test_a_branch_in_a_loop_does_not_multiply(load_claims):
    def size(rounds):
        body = f"s = 0\nfor k in range({rounds}):\n    if s < x:\n        s += k * x\nreturn s >= 0"
        return len(trace_space(Space(load_claims(source(body)).c, {})).goal.terms)

    assert size(80) < 2.2 * size(40)


@pytest.mark.parametrize(
    ("before", "body", "why"),
    [
        ("", "while x > 0:\n    x -= 1\nreturn x <= 0", "while loop"),
        ("import itertools", "for k in itertools.count():\n    if k > x:\n        return True", "512 places"),
        ("def f(x):\n    return 0 if x < 0 else f(x - 1)", "return f(x) == 0", "RecursionError"),
        ("", "rest = iter(v)\nif x > 0:\n    next(rest)\nreturn next(rest) == v[0]", "iterator in rest"),
        ("def g(v):\n    for a in v:\n        if a > 0:\n            yield a", "return len(list(g(v))) == 3", "yields"),
        ("", "w = v if x > 0 else -v\nw[0] = 0\nreturn v[0] == 0", "copy it"),
        ("", "w = v if x > 0 else -v\nreturn w is v", "identity"),
        ("import random", "random.seed(0)\nif x > 0:\n    random.random()\nreturn random.random() < 1", "random"),
        ("import random", "r = random.Random(0)\nif x > 0:\n    r.random()\nreturn r.random() < 1", "Random"),
        ("class Log:\n    n = 0", "if x > 0:\n    Log.n = 1\nreturn Log.n == 0", "changes a type"),
        ("", "if x > 0:\n    y = [1]\nelse:\n    y = [2]\nreturn y[0] > 0", "reads a variable"),
        (
            "def g(x):\n    if x > 0:\n        yield 0\n    yield 1",
            "yield from map(lambda pair: pair[0] == pair[1], enumerate(g(x)))",
            "yields",
        ),
        ("def g(x):\n    if x > 0:\n        yield x\n    yield 1", "return map(lambda a: a > 0, g(x))", "yields"),
        ("", "if x > 0:\n    v.shape = (3, 1)\nreturn v.ndim == 1", "shape"),
        (
            "import functools",
            "f = functools.cache(lambda: 1)\nif x > 0:\n    _ = f()\nreturn f.cache_info().misses == 1",
            "counts the calls",
        ),
        ("", "p = (x, 1)\nreturn (p if x > 0 else (0, 0)) is p", "identity"),
        ("", "take = iter(v).__next__\nif x > 0:\n    _ = take()\nreturn take() == v[0]", "iterator"),
        (
            "import functools",
            "k = [1]\nf = functools.cache(lambda: k[0])\nif x > 0:\n    _ = f()\nk[0] = 2\nreturn f() == 1",
            "changed later",
        ),
        ("", "return where(x != 0, v / x, 1).sum() == 3", "may be undefined"),
        (
            "def f(x):\n    if x < 0:\n        raise ValueError\n    return 1",
            "try:\n    return f(x) == 1\nexcept ValueError:\n    return False",
            "may be caught",
        ),
        (
            "import functools",
            "f = functools.cache(lambda: 1 / x)\nif x > 0:\n    f()\nreturn f() != 0",
            "cache",
        ),
        (
            "class A:\n    def __init__(self, x):\n        self.x = x\n    @property\n    def p(self):\n"
            "        if self.x > 0:\n            return self.missing\n        return 1",
            "return hasattr(A(x), 'p')",
            "exception",
        ),
    ],
)
def test_what_cannot_be_merged_is_not_traced(load_claims, before, body, why):
    with pytest.raises(NoTrace, match=why):
        trace_space(Space(load_claims(source(body, before)).c, {}))


def test_a_global_that_a_side_changes_is_merged_and_put_back(check_claim):
    before = "calls = 0\ndef count():\n    global calls\n    calls += 1"
    assert check_claim(source("if x > 0:\n    count()\nreturn calls == (x > 0)", before)).verdict == "proved"
    assert check_claim(source("if x > 0:\n    count()\nreturn calls == 1", before)).verdict == "refuted"


def test_state_in_a_helper_module_is_put_back_and_merged(claim_file):
    path = claim_file(
        """
        import model

        @claim
        @forall(n=Integers(0, 5))
        def remembered(n):
            model.memo.setdefault("v", len(range(n)))
            return model.memo["v"] != 4

        @claim
        @forall(x=Reals())
        def counted(x):
            if x != 37:
                model.count()
            return model.calls() == 1
        """
    )
    helper = "memo, log = {}, [0]\ndef count():\n    log[0] += 1\ndef calls():\n    return log[0]\n"
    path.with_name("model.py").write_text(helper)
    results = verify.check(path, effort="quick").claims
    assert [result.witness for result in results] == [{"n": "4"}, {"x": "37"}]


def test_a_skipped_term_of_an_orbit_must_still_be_defined_where_it_is_used(check_claim):
    declared = "@claim\n@forall(X=Orbit(lambda x: (x - 37) / (x - 37), Reals()))\n"
    body = "def c(X):\n    return [implies(t > 0, X[1] ** 2 >= 0) for t in range(2)]"
    assert check_claim(declared + body).verdict == "undefined"


def test_a_filter_adds_nothing_for_an_item_that_it_leaves_out(check_claim):
    before = "class Least:\n    def __init__(self, v):\n        self.v = v\n    def __add__(self, o):\n"
    before += "        return Least(min(self.v, getattr(o, 'v', o)))\n    def __radd__(self, o):\n        return self"
    assert (
        check_claim(source("return sum(Least(v[i]) for i in range(3) if i != 1).v <= 0", before)).verdict == "refuted"
    )


COUNTERS = """
import functools
class Base:
    def __init__(self):
        self.n = 0
    def add(self):
        self.n += 1
class Picky(Base):
    def add(self, x):
        if x != 37:
            super().add()
def counting(wrap):
    base = Base()
    def count(a, b=0):
        base.add()
        return a - b
    return base, wrap(count)
def unless_37(x, action, *arguments, **options):
    if x != 37:
        action(*arguments, **options)
def steps(x):
    if x == 37:
        yield False
    yield True
"""


@pytest.mark.parametrize(
    "body",
    [
        "c = Picky()\nc.add(x)\nreturn c.n == 1",
        "c, key = counting(functools.cmp_to_key)\nunless_37(x, sorted, [1, 2], key=key)\nreturn c.n == 1",
        "c, f = counting(lambda f: np.frompyfunc(f, 1, 1))\nunless_37(x, f, 1)\nreturn c.n == 1",
        "yield from steps(x)",
    ],
)
def test_a_rare_side_is_seen_through_whatever_carries_its_effect(check_claim, body):
    assert check_claim(source(body, COUNTERS)).witness["x"] == "37"
