"""A baseline against edits that weaken a claim, strengthen it, or leave it as it was."""

import json
import re

import pytest

from tests.fixtures.driving import FIXTURES, command, write
from verify.meaning.reads import Reads

MODEL = """
from dataclasses import dataclass
from functools import cache
from pathlib import Path
import os

LIMIT = 30
WEIGHTS = {"a": [1, 2], "b": [3]}

def digits(k, base=10):
    '''Not traceable.'''
    count = len(str(k))
    return count + base - 10

def gap(a, b):
    return a - b

def even(k):
    return k % 2 == 0 if isinstance(k, int) else True

def odd(k):
    return k % 2 == 1 if isinstance(k, int) else True

@cache
def top():
    return int((Path(__file__).parent / "top.txt").read_text())

@dataclass
class Box:
    side: int
    slack: int = 0

    def area(self):
        return self.side**2 + self.slack

    def unused(self):
        return 1

def scaled(factor):
    return lambda k: factor * k
"""
CLAIMS = """
import math
import os
from hypothesis import strategies as st
import model
from model import LIMIT, WEIGHTS, Box, digits, even, gap, odd, scaled, top

twice = scaled(2)

@claim
@forall(k=Integers(1, LIMIT))
def short(k):
    '''A docstring.'''
    assume(digits(k) < 3, "small")
    size = digits(k)
    yield "below", size <= k
    yield "positive", size > 0

@claim
@forall(n=Sizes(1, 3), j=lambda n: Integers(0, 4 * n))
def counted(n, j):
    return len(str(j)) <= n + j

@claim
@forall(test=Choice(even, odd), k=Integers(0, 3))
def parity(test, k):
    return test(k) or test(k + 1)

@claim
def closed():
    yield Box(3).area() >= 9
    yield sum(WEIGHTS["a"]) >= 3
    yield twice(4) >= 8
    yield gap(a=5, b=5 - 1) ** 2 > 0
    yield 0.1 > 0
    yield math.gcd(4, 6) >= 2

@claim
def from_file():
    return all(k * k >= k for k in range(top()))

@claim
def from_file_too():
    return all(k**3 >= k for k in range(model.top() + int(os.environ.get("FURTHER", "0"))))

@claim
@forall(k=st.integers(0, 9).filter(even))
def drawn(k):
    return k < 10

def square(x):
    return x * x

def facts(x):
    assume(x > 0)
    yield square(x) + 1 >= 2 * x

@claim
@forall(x=Reals())
def traced(x):
    yield from facts(x)

@claim
@forall(X=Orbit(lambda y: y // 2, Integers(0, 8)))
def halved(X):
    return X[2] <= X[0]
"""


def lay_out(folder):
    write(folder / "claims" / "model.py", MODEL)
    write(folder / "claims" / "c.py", CLAIMS)
    (folder / "claims" / "top.txt").write_text("20")


@pytest.fixture(scope="module")
def baseline(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meaning")
    lay_out(folder)
    ran = command("check", folder / "claims", "--effort", "quick", "--jobs", 1, "--json", folder / "base.json")
    assert ran.status == 0, ran.out + ran.err
    return (folder / "base.json").read_bytes()


@pytest.fixture
def compare(baseline, tmp_path, monkeypatch):
    """The project is moved to another folder, too."""
    lay_out(tmp_path)
    (tmp_path / "base.json").write_bytes(baseline)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "300")

    def run(select, *edits):
        for old, new in zip(edits[::2], edits[1::2]):
            files = [file for file in (tmp_path / "claims").iterdir() if old in file.read_text()]
            assert files, old
            for file in files:
                file.write_text(file.read_text().replace(old, new))
        return command("check", "--baseline", "base.json", "--jobs", 1, *["-k", select] * bool(select))

    return run


def rows(ran, kind):
    return [" ".join(line.split()[1:]) for line in ran.out.splitlines() if line.startswith(f"  {kind} ")]


def test_sixteen_weakenings_all_regress_and_none_replays(tmp_path):
    file, results = tmp_path / "b.py", tmp_path / "r.json"
    file.write_text((FIXTURES / "weakened_before.txt").read_text())
    assert command("check", file, "--effort", "quick", "--jobs", 1, "--json", results).status == 0
    file.write_text((FIXTURES / "weakened_after.txt").read_text())
    ran = command("check", file, "--jobs", 1, "--baseline", results)
    assert ran.status == 1 and "16 regressed, 0 unchanged" in ran.out
    ran = command("replay", results, file, "--jobs", 1)
    assert ran.status == 1 and ran.out.count("not the claim that was stored") == 16 and "\n0 confirmed" in ran.out


WEAKER = [
    ("short", "digits in model.py was edited", "count + base - 10", "min(count, 1)"),
    ("short", "base was 10, and is now 11", "base=10", "base=11"),
    ("short", "its own code was edited", '    yield "positive", size > 0', '    yield "positive", True'),
    (
        "counted",
        "the domain of j was [0, 8], integers, and is now [0, 7], integers at n = 2",
        "4 * n",
        "4 * n - (n == 2)",
    ),
    ("parity", "the domain of test has lost a value", "k % 2 == 1 if", "k % 1 == 0 if"),
    ("closed", "Box.area in model.py was edited", "self.side**2", "self.side**3"),
    ("closed", "its meaning changed", "slack: int = 0", "slack: int = 5"),
    ("closed", "the value of WEIGHTS changed", "[1, 2]", "[1, 7]"),
    ("closed", "factor was 2, and is now 3", "scaled(2)", "scaled(3)"),
    ("closed", "its meaning changed", "def gap(a, b):\n    return a - b", "def gap(b, a):\n    return b - a"),
    ("closed", "its own code was edited", "0.1 >", "0.10000000000000000000001 >"),
    ("closed", "its meaning changed", "math.gcd", "math.lcm"),
    ("from_file_too", "the data file top.txt changed", "20", "2"),
    ("drawn", "the domain of k", "k % 2 == 0 if", "k % 4 == 0 if"),
    ("traced", "facts in c.py was edited", "assume(x > 0)", "assume(x > 1)"),
    ("halved", "the domain of X", "y // 2", "y // 3"),
]


@pytest.mark.parametrize(("name", "said", "old", "new"), WEAKER, ids=[row[3] for row in WEAKER])
def test_a_change_of_meaning_regresses_and_is_located(compare, name, said, old, new):
    ran = compare(name, old, new)
    assert ran.status == 1 and any(said in row and row.startswith(f"c.{name} ") for row in rows(ran, "regressed")), (
        ran.out
    )


def test_an_environment_variable_is_part_of_the_meaning(compare, monkeypatch):
    monkeypatch.setenv("FURTHER", "-19")
    ran = compare("from_file")
    assert rows(ran, "regressed") == ["c.from_file_too its meaning changed: the environment variable FURTHER changed"]


def test_harmless_edits_change_nothing(compare, tmp_path):
    moved = "def gap(a, b):\n    return a - b\n"
    edits = [
        *("A docstring.", "Another one.", "    size = digits(k)", "    # a comment\n    size: int = (digits(k))"),
        *("size", "length", "count =", "total =", "count +", "total +", "digits", "places", "LIMIT", "BOUND"),
        *('"small"', '"little"', '"below"', '"under"', "odd", "uneven", "Box", "Square", "factor", "ratio"),
        *("n=Sizes(1, 3), j=lambda n: Integers(0, 4 * n)", "m=Sizes(1, 3), i=lambda m: Integers(0, 4 * m)"),
        *("(n, j):\n    return len(str(j)) <= n + j", "(m, i):\n    note(i=i)\n    return len(str(i)) <= m + i"),
        *(moved, "", " gap,", "", "twice = ", f"{moved}TENTH = 1 / 10\ntwice = ", "0.1 >", "TENTH >"),
        *("(a, b):\n    return a - b", "(p, q):\n    return p - q", "a=5, b=", "p=5, q="),
        *("import math", "from math import gcd", "math.gcd", "gcd", "        return 1\n", "        return 2\n"),
        *("square(x) + 1", "1 + x * x", "lambda y: y // 2", "lambda z: z // 2"),
    ]
    ran = compare("", *edits)
    assert ran.status == 0 and "0 regressed, 9 unchanged" in ran.out, ran.out


STRONGER = [
    ("short", "LIMIT = 30", "LIMIT = 40"),
    ("short", '    assume(digits(k) < 3, "small")\n', ""),
    ("short", '    yield "below"', '    yield "new", digits(k + 1) > 0\n    yield "below"'),
    ("counted", "Sizes(1, 3), j=lambda n: Integers(0, 4 * n)", "Sizes(1, 4), j=lambda n: Integers(0, 5 * n)"),
    (
        "counted",
        "    return len(str(j)) <= n + j",
        "    yield len(str(j)) <= n + j\n    for i in range(n):\n        yield i < n",
    ),
    ("parity", "Choice(even, odd)", "Choice(odd, lambda k: True, even)"),
    ("traced", "    assume(x > 0)\n", ""),
    ("traced", "    assume(x > 0)\n", "    yield x**4 >= 0\n    assume(x > 0)\n"),
]


@pytest.mark.parametrize(("name", "old", "new"), STRONGER)
def test_a_stronger_claim_passes(compare, name, old, new):
    ran = compare(name, old, new)
    assert ran.status == 0 and any("says no less" in row for row in rows(ran, "improved")), ran.out


def test_an_irrational_end_is_compared_exactly(tmp_path):
    text = "@claim\n@forall(x=Reals(le=sqrt(2)))\ndef c(x):\n    return x < 2\n"
    file, results = write(tmp_path / "e.py", text), tmp_path / "r.json"
    assert command("check", file, "--effort", "quick", "--jobs", 1, "--json", results).status == 0
    for end, status in (("sqrt(2) - 1e-60", 1), ("sqrt(3)", 0)):
        write(file, text.replace("sqrt(2)", end))
        assert command("check", file, "--jobs", 1, "--baseline", results).status == status


SETTLED = [
    "return x * x >= 0 and FACT",
    "return FACT and x * x >= 0",
    "return (x * x >= 0) & (FACT)",
    "return all([FACT, x * x >= 0])",
    "return all([x * x >= 0, FACT])",
    "return x * x >= 0 if FACT else False",
    "if not FACT:\n        return False\n    return x * x >= 0",
    "assert FACT\n    return x * x >= 0",
]


def test_a_fact_that_leaves_no_mark_on_the_formulas_is_still_part_of_the_meaning(tmp_path):
    text = "".join(
        f"def h{i}(x):\n    {body}\n@claim\n@forall(x=Reals())\ndef c{i}(x):\n    return h{i}(x)\n"
        for i, body in enumerate(SETTLED)
    )
    file, results = write(tmp_path / "e.py", text.replace("FACT", "2**10 > 1000")), tmp_path / "r.json"
    assert command("check", file, "--effort", "quick", "--jobs", 1, "--json", results).status == 0
    write(file, text.replace("FACT", "2**10 > 0"))
    assert f"{len(SETTLED)} regressed, 0 unchanged" in command("check", file, "--jobs", 1, "--baseline", results).out


CACHED_FACT = """
from functools import cache
@cache
def slope():
    return 1 if FACT else -1
slope()
@claim
@forall(x=Reals(ge=0))
def rises(x):
    return slope() * x >= 0
"""


def test_a_fact_is_part_of_the_meaning_when_a_cache_has_the_answer_already(tmp_path):
    file, results = write(tmp_path / "e.py", CACHED_FACT.replace("FACT", "2**10 > 1000")), tmp_path / "r.json"
    assert command("check", file, "--effort", "quick", "--jobs", 1, "--json", results).status == 0
    write(file, CACHED_FACT.replace("FACT", "2**10 > 0"))
    assert "1 regressed, 0 unchanged" in command("check", file, "--jobs", 1, "--baseline", results).out


HINTED = """
def large(u):
    assume(u > 1)
    return u
class Model:
    def __init__(self, u): self.u = u
    def size(self): return large(self.u)
    def twice(self): return 2 * self.size()
    def square(self): return self.u**2
@claim
@forall(x=Reals())
def by_function(x):
    pass  # have(large(x) > 0)
    return x * x >= 0
@claim
@forall(x=Reals())
def by_method(x):
    model = Model(x)
    pass  # have(model.twice() > 0)
    return x * x >= 0
@claim
@forall(x=Reals())
def harmless(x):
    model = Model(x)
    pass  # have(model.square() >= 0)
    return x * x >= 0
@claim
@forall(n=Sizes(1))
def at_every_size(n):
    yield 2**10 < 1025
    yield n >= 1
"""


def test_a_hint_that_assumes_and_a_closed_statement_are_part_of_the_meaning(tmp_path):
    file, results = write(tmp_path / "e.py", HINTED), tmp_path / "r.json"
    assert command("check", file, "--effort", "quick", "--jobs", 1, "--json", results).status == 0
    write(file, HINTED.replace("pass  # ", "").replace("1025", "2000"))
    ran = command("check", file, "--jobs", 1, "--baseline", results)
    assert "3 regressed, 1 unchanged" in ran.out and not any("harmless" in row for row in rows(ran, "regressed"))


INDIRECT = [  # in each, the edit puts the last statement under a hypothesis, or changes what it is about
    ("", "x", "def f(u): return large(u)\n    ADD(yield f(x) > 0)"),
    ("", "x", "def f(u): return large(u)\n    ADD(have(f(x) > 0))"),
    ("", "x", "f = large\n    ADD(yield f(x) > 0)"),
    (", f=Choice(large)", "x, f", "ADD(yield f(x) > 0)"),
    (", X=Orbit(large, Reals())", "x, X", "ADD(yield X[1] > 0)"),
    ("", "x, f=large", "ADD(yield f(x) > 0)"),
    ("", "x", "model = Model(x)\n    ADD(yield model.size() > 0)\n    yield x**4 >= 0\n    yield model.size() > 0"),
    ("", "x", "ADD(have((x := x * x) >= 0))"),
    (", v=Vector(Reals(), 1)", "x, v", "ADD(have(emptied(v)))\n    yield v[0] ** 2 >= 0"),
]


def test_a_hypothesis_or_a_change_that_comes_indirectly_is_no_harmless_edit(tmp_path):
    text = HINTED.partition("@claim")[0] + "def emptied(v):\n    v[0] = 0\n    return True\n"
    for i, (domains, parameters, body) in enumerate(INDIRECT):
        text += f"@claim\n@forall(x=Reals(){domains})\ndef c{i}({parameters}):\n    {body}\n    yield x * x >= 0\n"
    added = re.compile(r"ADD\((.*)\)")
    file, results = write(tmp_path / "e.py", added.sub("pass", text)), tmp_path / "r.json"
    assert command("check", file, "--effort", "quick", "--jobs", 1, "--json", results).status == 0
    write(file, added.sub(r"\1", text))
    ran = command("check", file, "--jobs", 1, "--baseline", results)
    assert sum("its meaning changed" in row for row in rows(ran, "regressed")) == len(INDIRECT), ran.out


def test_a_statement_that_brings_a_hypothesis_with_it_is_no_strengthening(compare):
    helper = "def sly(k):\n    assume(k > 1)\n    return True\ntwice = "
    ran = compare("short", "twice = ", helper, '    yield "below"', '    yield sly(k)\n    yield "below"')
    assert any("its meaning changed" in row for row in rows(ran, "regressed"))


@pytest.mark.parametrize("recorded", [True, False])
def test_replay_refuses_a_claim_made_empty(tmp_path, recorded):
    text = "@claim\n@forall(x=Reals())\ndef c(x):\n    return x * x >= 0\n"
    file, results = write(tmp_path / "e.py", text), tmp_path / "r.json"
    assert command("check", file, "--jobs", 1, "--json", results).status == 0
    if not recorded:
        stored = json.loads(results.read_text())
        del stored["claims"][0]["meaning"]
        results.write_text(json.dumps(stored))
        ran = command("check", file, "--jobs", 1, "--baseline", results)
        assert ran.status == 0 and "does not record the meaning of 1 claim" in ran.out
    else:
        write(file, text.replace("return x * x", "square = x * x\n    return square"))
    assert "1 confirmed, 0 failed" in command("replay", results, file, "--jobs", 1).out
    write(file, text.replace("return x * x >= 0", "assume(x * x < 0)\n    return False"))
    ran = command("replay", results, file, "--jobs", 1)
    assert ran.status == 1 and "not the claim that was stored" in ran.out and "\n0 confirmed" in ran.out


def test_the_digests_of_the_source_outlast_a_release(baseline):
    """Every stored baseline would regress if these changed. They were recorded when the digests were introduced."""
    recorded = json.loads((FIXTURES / "meanings.json").read_text())
    assert {claim["id"]: claim["meaning"]["digest"] for claim in json.loads(baseline)["claims"]} == recorded


def test_a_file_that_changes_during_a_run_hides_no_other_input():
    seen = Reads({"edited.txt": "before"})
    seen.add(Reads({"edited.txt": "after", "other.txt": "steady"}))
    assert seen.unsteady and seen.inputs == {"edited.txt": "before", "other.txt": "steady"}
