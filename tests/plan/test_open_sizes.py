import math

import msgspec
import pytest

import verify
from verify.instances.cases import FIRST_ENTRIES, cases
from verify.kernel.theorem import by_enumeration
from verify.plan import whole_claim
from verify.plan.case_record import WholeProof
from verify.report.scope import scope
from verify.store.baseline import compare

SQUARES = """
@claim
@forall(n=Sizes(1), x=lambda n: Vector(Reals(), n))
def squares(n, x):
    return {}
"""
TRUE = SQUARES.format("x @ x >= 0")


@pytest.fixture
def supply(monkeypatch):
    """Stands in for a prover of every size."""

    def with_theorem_about(goal):
        def attempt(exam, work):
            yield from ()
            return WholeProof("whole", by_enumeration(goal, True, 0))

        monkeypatch.setattr(whole_claim, "_attempt", attempt)

    return with_theorem_about


def test_finitely_many_sizes_prove_nothing(check_claim, supply):
    supply("another goal")
    result = check_claim(SQUARES.format("x @ x + 10**6 >= n"))
    assert (result.verdict, result.every_size, result.trusts) == ("tested", False, [])
    assert all(size.proved_by for size in result.sizes if not size.further)
    assert "proved at n = 1..8" in scope(result) and "not proved for every n" in scope(result)


def test_size_reaches_past_the_first_range(check_claim, supply):
    supply("whole")
    assert check_claim(SQUARES.format("x @ x + 50 >= n"), size={"n": 51}).verdict == "refuted"
    assert check_claim(TRUE, size={"n": 20}).verdict == "tested"


def test_a_theorem_about_the_whole_claim(check_claim, supply, tmp_path):
    supply("whole")
    result = check_claim(TRUE)
    assert (result.verdict, result.every_size) == ("proved", True)
    assert result.instances >= 1000
    assert "for every n ≥ 1" in scope(result) and "also run on" in scope(result)
    verify.results.write_results(tmp_path / "results.json", verify.results.Results(1, [result]))
    assert verify.results.read_results(tmp_path / "results.json").claims[0].every_size
    weaker = msgspec.structs.replace(result, every_size=False)
    assert [change.kind for change in compare([result], [weaker], {})[result.id]] == ["regressed"]


def test_a_theorem_does_not_outrank_a_witness(check_claim, supply):
    supply("whole")
    assert check_claim(SQUARES.format("x @ x + 5 >= n")).verdict == "refuted"


def test_the_first_range_keeps_instances_small(load_claims):
    module = load_claims("""
        @claim
        @forall(n=Sizes(1), m=Sizes(2), f=lambda n, m: Monotone((m,) * n))
        def fitness(f):
            return f > 0
    """)
    sizes = {(size["n"], size["m"]) for _, size in cases(module.fitness, {})}
    assert {(1, 2), (2, 4), (4, 2)} <= sizes
    assert max(m**n for n, m in sizes) <= FIRST_ENTRIES


@pytest.mark.parametrize(("name", "message"), [("k", "name of a variable"), ("x", "not from Sizes or Integers")])
def test_induct_names_an_integer(load_claims, name, message):
    source = "@claim(induct={!r})\n@forall(n=Sizes(1), x=Reals())\ndef c(n, x):\n    return x < x + n"
    assert load_claims(source.format("n")).c.induct == "n"
    with pytest.raises(verify.UsageError, match=message):
        load_claims(source.format(name))


# Its digits keep it from being traced. About one sample in five is an instance, and none is at n = 2.
SELDOM_MET = """
@claim(role={!r})
@forall(n=Sizes(1), x=Integers(0, 10**9))
def seldom(n, x):
    assume(str(x)[-1] in "38" and n != 2)
    return {}
"""


@pytest.mark.parametrize(("role", "least", "most"), [("result", 1000, math.inf), ("step", 100, 999)])
def test_a_claim_that_is_proved_whole_is_run_as_its_role_asks(check_claim, supply, role, least, most):
    supply("whole")
    result = check_claim(SELDOM_MET.format(role, "sum(k * x for k in range(1000)) >= 0"))
    assert result.every_size and least <= result.instances <= most


def test_a_witness_that_comes_after_the_theorem_is_an_error(check_claim, supply):
    supply("whole")
    result = check_claim(SELDOM_MET.format("result", "x % 1000 != 773"), engines="sample,prove", seed=1)
    assert result.verdict == "error" and "a theorem has the witness" in result.problem.message
