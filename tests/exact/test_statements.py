"""No statement is lost, read in one of two ways, or guarded by another claim's hypothesis."""

import pytest

from verify.language.comparisons import Comparison, Telling, as_alternative

HELPERS = """
def positive(x):
    return x > 0
def both(x):
    return [x > 0, x < 1]
def steps(x):
    yield x * x >= 0
    return x > 0
a, b = np.array([1, 2]), np.array([1, 3])
"""
REFUSED = {
    "yield True\nall(v > 0 for v in a)": "dropped",
    "yield True\n'sign', 1 < 0": "dropped",
    "yield True\npositive(-1)": "dropped",
    "yield True\n[positive(v) for v in a]": "dropped",
    "yield True\na > b": "dropped",
    "yield True\nsteps(-1)": "dropped",
    "yield True\n(assume(v > 0) for v in a)": "dropped",
    "yield from steps(-1)": "dropped",
    "def helper():\n    1 < 0\n    return True\nreturn helper()": "dropped",
    "def check(xs):\n    xs.sort()\n    return xs[0] > 0\nyield True\ncheck([-1])": "dropped",
    "return list(steps(-1))": "nothing takes",
    "return all(steps(-1))": "nothing takes",
    "return True if both(5) else False": "list of comparisons",
    "return not both(5)": "list of comparisons",
    "return all([('a', 1 < 0)] for _ in a)": "list of comparisons",
    "return len(list(filter(both, [5]))) == 1": "list of comparisons",
    "def helper():\n    assert both(5)\nhelper()\nreturn True": "list of comparisons",
    "return all({'a': 1 < 0})": "keys",
    "return a != b": "two readings",
    "return ~(a == b)": "two readings",
    "return (a != b) & (a > 0)": "two readings",
    "return chain(a, '!=', b)": "two readings",
    "return implies(True, a != b)": "two readings",
    "assume(a != b)\nreturn True": "two readings",
    "return implies(a > 1, sum(a) > 5)": "two readings",
    "return implies([1 > 0, 2 < 0], False)": "two readings",
}
OUTCOMES = {
    "return (a != b).any() and not all(a != b) and sum(a != b) == 1 and b[a != b][0] == 3": "holds",
    "return (a != b) | (a == 1)": "holds",
    "return implies(all(a > 0), [a[0] > 0, b[1] > 5])": "refuted",
    "yield steps(-1)": "refuted",
    "last = yield from steps(-1)\nyield last": "refuted",
    "_ = positive(-1)\nflags = [True]\nflags.pop()\nreturn not flags": "holds",
    "stack = [(0, iter(a))]\nwhile stack:\n    stack.pop()\nreturn True": "holds",
    "seen = set()\ndef visit(v):\n    if v in seen:\n        return False\n    seen.add(v)\n    return True\n"
    "visit(1)\nvisit(1)\nreturn len(seen) == 1": "holds",
}


@pytest.mark.parametrize("body", REFUSED)
def test_refused(expect_refusal, body):
    expect_refusal(HELPERS + body, REFUSED[body])


@pytest.mark.parametrize("body", OUTCOMES)
def test_one_reading(run_body, body):
    assert run_body(HELPERS + body).outcome == OUTCOMES[body]


LEMMAS = """
def on_reals(function):
    return claim(forall(x=Reals())(function))

@on_reals
def reciprocal(x):
    assume(x > 0)
    yield "sum", x + 1 / x >= 2

@on_reals
def root(x):
    assume(x >= 1)
    return sqrt(x) <= x

@on_reals
def asserted(x):
    assume(x < 0)
    assert x * x > 0

@on_reals
def ends_falsely(x):
    yield x * x >= 0
    return x < 100

@on_reals
def never(x):
    assume(x * x < 0)
    return False

@on_reals
def nested(x):
    assume(x < 5)
    yield from reciprocal(x)
    yield x < 6
"""
CALLERS = {
    "yield from reciprocal(x)": "proved",
    "return root(x), asserted(x), ('both', nested(x))": "proved",
    "return all([reciprocal(x), root(x)]) & (reciprocal(-x) | (x == 0))": "proved",
    "yield from reciprocal(x)\n    yield x**3 >= 0": "refuted",
    "return x**3 >= 0, root(x)": "refuted",
    "yield root(x)\n    yield sqrt(x) >= 0": "undefined",
    "yield nested(x)\n    yield x < 7": "refuted",
    "yield from ends_falsely(x)": "refuted",
    "assume(never(x))\n    return x > 0": "refuted",
    "return never(x)": "vacuous",
    "yield True\n    root(x)": "error",
}


@pytest.mark.parametrize("body", CALLERS)
def test_a_called_claims_hypotheses_guard_its_own_statements_only(check_claim, body):
    result = check_claim(f"{LEMMAS}\n@on_reals\ndef caller(x):\n    {body}", select="caller", jobs=1)
    assert result.verdict == CALLERS[body]
    assert result.untraced is None or result.verdict == "error"


@pytest.mark.parametrize(("bound", "verdict"), [(0, "proved"), (1, "refuted")])
@pytest.mark.parametrize("body", ["x * x >= {}", "chain(x * x + 1, '>', x * x, '>=', {})"])
def test_yield_from_states_a_claim_that_returns_one_statement(check_claims, body, bound, verdict):
    results = check_claims(
        f"@claim\n@forall(x=Reals())\ndef lemma(x):\n    return {body.format(bound)}\n"
        "@claim\n@forall(y=Reals())\ndef shifted(y):\n    yield from lemma(y - 1)"
    )
    assert results["shifted"].verdict == verdict


@pytest.mark.parametrize("statement", ['{"low": x >= 0, "high": x <= 1}', '"high", x <= 1'])
def test_yield_from_takes_a_lemma_with_named_parts(check_claims, statement):
    claims = check_claims(f"""
        @claim
        @forall(x=Reals(ge=0, le=1))
        def lemma(x):
            return {statement}

        @claim
        @forall(x=Reals(ge=0, le=1))
        def halved(x):
            yield from lemma(x / 2)

        @claim
        @forall(x=Reals(ge=0, le=1))
        def doubled(x):
            yield from lemma(2 * x)
    """)
    assert claims["halved"].verdict == "proved"
    assert [part.name for part in claims["doubled"].parts if part.verdict == "refuted"] == ["high"]


def test_marking_a_condition_leaves_the_one_that_it_was_made_from():
    condition = Comparison("<", 1, 1, False)
    marked = as_alternative(condition.rigid().told(Telling.TRUTH))
    assert (marked.loosely, marked.telling, marked.optional) == (False, Telling.TRUTH, True)
    assert (condition.loosely, condition.telling, condition.optional) == (True, Telling.SIDES, False)
