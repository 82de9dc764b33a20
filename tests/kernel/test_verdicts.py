"""Each verdict, from claims whose truth is plain, through the whole engine."""

import pytest

from verify.errors import Disagreement
from verify.instances.second_opinion import concur
from verify.instances.space import OutsideDomain
from verify.instances.witness import confirm
from verify.numbers.functions import sqrt

CASES = [
    ("k=Integers(0, 9)", "return k < 10", "proved"),
    ("k=Integers(0)", "return len(str(k)) > 0", "tested"),
    ("x=Reals()", "return x < 10**15", "refuted"),
    ("x=Reals(gt=0)", "return x > 1e-15", "refuted"),
    ("k=Integers(0, 2**70)", "return len(str(k)) < 21", "refuted"),
    ("x=Reals(ge=0, le=1)", "return 1000003 * x != 777777", "refuted"),
    ("k=Integers(0, 9)", "return 1 / (k - 9) < 0", "undefined"),
    ("k=Integers(0, 9)", "return 1 / k > 1/9", "refuted"),
    ("k=Integers(0, 9)", "return [k < 3][k // 9]", "error"),
    ("n=Sizes(1, 4)", "return [True, False, True][n - 1]", "error"),
    ("x=Reals()", "assume(x * x < 0); return False", "vacuous"),
    ("x=Reals()", "assume(len({x}) == 0); return False", "vacuous"),
    ("x=Reals(gt=0)", "return x * x != 2", "refuted"),
    ("x=Reals(gt=0)", "return (x * x - 2) ** 2 > 0", "refuted"),
    ("x=Reals(gt=0)", "assume(x * x == 2); return x > 5", "refuted"),
    ("k=Integers(2, 3)", "return log(k) + log(k) <= log(k * k)", "undecided"),
    ("k=Integers(1, 3)", "return log(k) + log(k) <= log(k * k)", "proved"),
    ("k=Integers(1, 3)", "return exp(log(k)) < k + (k == 1)", "undecided"),
    ("x=Reals(gt=0), y=lambda x: Reals(gt=x)", "return y * y > x * x", "proved"),
    ("x=Reals(), y=lambda x: Reals(gt=0, lt=x)", "return y < 100", "refuted"),
    ("x=Reals(gt=0, lt=pi)", "return sin(x) > 0", "proved"),
    ("x=Reals(gt=0, lt=pi)", "return x < 3.14159", "refuted"),
    ("g=Graphs(4), v=lambda g: Choice(*g)", "return g.degree(v) < 4", "proved"),
    ("n=Integers(1, 4), v=lambda n: Vector(Reals(ge=0), n)", "return sum(v) >= max(v)", "proved"),
    ("v=Vector(Integers(0, 2), 2)", "v[0] += 5; return v[0] < 8", "proved"),
    ("v=Choice([1], [2])", "v.append(0); return len(v) == 2", "proved"),
    ("n=Sizes(1, 3), k=lambda n: Integers(2, n)", "return k > 1", "proved"),
    ("n=Sizes(1, 2), k=lambda n: Integers(5, n)", "return False", "error"),
    ("n=Sizes(1, 2), k=lambda n: [][n]", "return True", "error"),
    ("x=Reals(gt=math.sqrt(2))", "return x * x > 2", "proved"),
    ("n=Integers(1)", "return math.factorial(n) >= 2 ** (n - 1)", "proved"),
    ("n=Integers(1)", "return math.comb(2 * n, n) <= 4**n", "tested"),
    ("n=Integers(0)", "return (3**n - 1) % 2 == 0", "tested"),
    ("n=Integers(0)", "return (1 << n) > n", "tested"),
    ("k=Integers(0, 10**12)", "return all(i != 500 for i in range(k))", "refuted"),
    ("k=Integers(0, 10**12)", "return sum(1 for i in range(k)) == k", "tested"),
    ("t=Trees(5)", "return t.degree(4) == 1", "refuted"),
    ("k=st.integers(0, 3)", "return k < 4", "tested"),
    ("k=st.lists(st.integers())", "return sum(k) < 100", "refuted"),
    ("x=st.floats(0, 1)", "return x + 0.1 - 0.1 == x", "tested"),
]


def source(domains, body, decorator="@claim"):
    names = ", ".join(part.partition("=")[0] for part in domains.split(", ") if part[1:2] == "=")
    return f"from hypothesis import strategies as st\n{decorator}\n@forall({domains})\ndef c({names}):\n    {body}"


@pytest.mark.parametrize(("domains", "body", "verdict"), CASES)
def test_verdict(check_claim, domains, body, verdict):
    result = check_claim(source(domains, body))
    assert result.verdict == verdict, result.problem or result.reason
    assert "INTERNAL" not in str(result.problem)
    assert bool(result.mismatch) == (verdict not in ("proved", "tested"))


def test_an_irrational_point_from_the_solver_is_a_doubt_until_the_search_confirms_it(check_claim):
    result = check_claim(source("x=Reals(gt=0)", "return (x * x - 2) ** 2 > 0"), engines="prove,sample")
    assert result.verdict == "undecided" and "irrational point" in result.reason


def test_a_tie_is_no_instance(check_claim):
    result = check_claim(source("k=Integers(1, 3)", "return log(k) + log(k) <= log(k * k)"))
    assert (result.instances, result.ties) == (1, 2)


def test_vacuity_says_whether_it_is_proved(check_claim):
    assert check_claim(source("k=Integers(0, 3)", "assume(k > 3); return False")).trusts == ["enumeration"]
    assert check_claim(source("k=Integers(0)", "assume(len(str(k)) == 0); return False")).trusts == []


def test_samples_are_spread_over_the_sizes(check_claim):
    result = check_claim(source("n=Sizes(1, 4), x=Reals(gt=0)", "return x + n > 0"), engines="sample", samples=100_000)
    assert [22_000 < size.instances <= 25_000 for size in result.sizes] == [True] * 4  # a few are repeats


def test_a_proof_of_some_sizes_is_no_proof(check_claim):
    result = check_claim(source("n=Sizes(1, 2), x=Reals(gt=0)", "return x > 0 if n == 1 else len({x}) == 1"))
    assert result.verdict == "tested"
    assert [size.proved_by for size in result.sizes] == [["certificate"], []]
    assert result.untraced.frames[0].line == 9


def test_a_strategy_is_shrunk(check_claim):
    assert check_claim(source("k=st.lists(st.integers())", "return sum(k) < 100")).witness == {"k": ["100"]}


def test_a_claim_that_changes_its_answer_is_an_error(check_claim):
    result = check_claim(
        "import os\n@claim\ndef c():\n    os.environ['RUNS'] = os.environ.get('RUNS', '') + '.'\n"
        "    return os.environ['RUNS'] != '.'",
        jobs=1,
    )
    assert result.verdict == "error"


@pytest.mark.parametrize(
    ("flaw", "body", "as_declared"),
    [
        ("Flaw('error', '.')", "return k < 3", True),
        ("('error', '.')", "return k < 9", False),
        ("Flaw('error', '.')", "return 1 / k > 0", False),
        ("Flaw('hypothesis', '.', undefined=True)", "return 1 / k > 0", True),
        ("Flaw('equality', '.')", "return k < 5", True),
        ("Flaw('equality', '.')", "return k < 4", False),
        ("Flaw('error', '.', where=2)", "return chain(-1, '<', k, '<', 3)", True),
        ("Flaw('error', '.', where=1)", "return chain(-1, '<', k, '<', 3)", False),
        ("Flaw('error', '.', where='a')", "yield 'a', k > 0; yield 'b', k < 4", False),
    ],
)
def test_a_flaw_must_fail_as_it_declares(check_claim, flaw, body, as_declared):
    assert (check_claim(source("k=Integers(0, 5)", body, f"@claim(flaw={flaw})")).mismatch == "") == as_declared


@pytest.mark.parametrize("stored", [{"p": ["1/2", "1/3"]}, {"p": ["0", "1"]}, {"p": ["1"]}, {"p": [0.5, 0.5]}, {}])
def test_the_kernel_refuses_a_witness_outside_the_domain(load_claims, stored):
    with pytest.raises(OutsideDomain):
        confirm(load_claims(source("p=Simplex(2)", "return False")).c, stored, {})


def test_the_kernel_shows_both_sides_and_the_line(load_claims):
    module = load_claims(source("x=Reals()", "assume(x > 0, 'positive'); note(y=2 * x)\n    return x + 1e-20 <= x"))
    evidence = confirm(module.c, {"x": "1/2"}, {})
    hypothesis, statement = evidence.checks
    assert (evidence.outcome, evidence.notes, hypothesis.name, hypothesis.holds) == (
        "refuted",
        {"y": "1"},
        "positive",
        True,
    )
    assert (statement.left.decimal, statement.right.exact) == ("0.50000000000000000001", "1/2")
    assert statement.place.source == "return x + 1e-20 <= x"


def test_mpmath_vetoes_a_wrong_decision():
    concur([("<", sqrt(2), sqrt(3))], 128)
    with pytest.raises(Disagreement):
        concur([(">", sqrt(2), sqrt(3))], 128)
