from fractions import Fraction

import pytest


def test_each_link_gets_its_own_result(check_claim):
    result = check_claim("""
        @claim
        @forall(x=Reals(ge=0))
        def c(x):
            return chain(x - 1, "<", x, "<", 2 * x, "<=", 2 * x + 50 - x * x)
    """)
    parts = {part.name: (part.verdict, part.only_equality) for part in result.parts}
    assert parts == {
        "link 1": ("proved", False),
        "link 2": ("refuted", True),
        "link 3": ("refuted", False),
        "end to end": ("refuted", False),
    }
    assert Fraction(result.parts[2].witness.values["x"]) ** 2 > 50


def test_a_hypothesis_is_needed_or_not(check_claim):
    result = check_claim("""
        @claim
        @forall(x=Reals())
        def c(x):
            assume(x >= 1, "large")
            assume(x < 100, "small")
            return x * x >= x
    """)
    large, small = result.hypotheses
    assert (result.verdict, large.witness.values, small.witness) == ("proved", {"x": "1/2"}, None)


def test_looseness_is_measured_by_size(check_claim):
    result = check_claim(
        """
        @claim
        @forall(n=Sizes(1, 4), x=lambda n: Vector(Reals(gt=0), n))
        def c(n, x):
            return sum(x) <= 2**n * max(x)
        """,
        effort="standard",
    )
    assert [float(slack.ratio) for slack in result.parts[0].slack] == pytest.approx(
        [n / 2**n for n in (1, 2, 3, 4)], rel=0.01
    )


@pytest.mark.parametrize(
    "body",
    [
        "implies(n > 5, 2**n > n * n)",
        "n <= 5 or 2**n > n * n",
        "(n <= 5) | (2**n > n * n)",
        "any([n <= 5, 2**n > n * n])",
    ],
)
def test_sharpness_never_measures_a_hypothesis(check_claim, body):
    result = check_claim(f"@claim\n@forall(n=Integers(0, 30))\ndef c(n):\n    return {body}")
    bound = [n * n / 2**n for n in range(6, 31)]
    assert result.verdict == "proved" and all(
        int(n) > 5 for n in getattr(result.parts[0].tightest, "values", {}).values()
    )
    for slack in result.parts[0].slack:
        assert any(float(slack.ratio) == pytest.approx(ratio, rel=1e-4) for ratio in bound)


def test_the_conclusion_of_an_implication_has_a_sharpness(check_claim):
    result = check_claim("@claim\n@forall(n=Integers(0, 30))\ndef c(n):\n    return implies(n > 0, 10 * n < 301)")
    assert float(result.parts[0].slack[0].ratio) == pytest.approx(300 / 301)


def test_a_bound_by_zero_is_tightest_where_the_difference_is_small(check_claim):
    result = check_claim("@claim\n@forall(n=Integers(1, 40))\ndef c(n):\n    return (n - 20) ** 2 + 3 >= 0")
    assert (result.parts[0].tightest.values, float(result.parts[0].slack[0].margin)) == ({"n": "20"}, 3)


def test_a_witness_shrinks_across_sizes(check_claim):
    result = check_claim(
        """
        @claim
        @forall(n=Sizes(1, 12), x=lambda n: Vector(Integers(0, 1000), n))
        def c(x):
            return sum(x) <= 6990
        """,
        effort="standard",
    )
    assert (result.witness["n"], sum(map(int, result.witness["x"]))) == (7, 6991)


PROOFS = """
    numbers = forall(x=Reals(ge=0))

    def step(name, statement, **options):
        def function(x):
            return statement(x)
        function.__name__ = name
        return claim(**options)(numbers(function))

    step("sound", lambda x: x >= 0, argued="a limit")
    step("strict", lambda x: chain(0, "<", x, "<", x + 1))
    step("typo", lambda x: x < -x, flaw=("misprint", "."))
    step("mended", lambda x: -x <= x, repairs="typo")
    step("unmended", lambda x: x < 1, flaw=("misprint", "."))
    step("wrong", lambda x: x < 5, uses=["sound"])
    step("later", lambda x: x < 7, uses=["wrong"])
    step("true_anyway", lambda x: x > -1, uses=["later"])

    step("good", lambda x: x > -1, uses=["sound"])
    step("slipped", lambda x: x > -1, uses=["sound", "strict", "typo"])
    step("broken", lambda x: x > -1, uses=["true_anyway", "strict", "unmended"])
"""


def test_the_state_of_a_proof_is_apart_from_its_verdict(check_claims):
    results = check_claims(PROOFS)
    good, slipped, broken = (results[name].proof for name in ("good", "slipped", "broken"))
    assert {results[name].verdict for name in ("good", "slipped", "broken")} == {"proved"}
    assert (good.state, good.argued) == ("holds", ["example.sound"])
    assert (slipped.state, slipped.slips) == ("slips", ["example.strict", "example.typo"])
    assert (broken.state, broken.faults) == ("gap", ["example.unmended", "example.wrong"])
    assert broken.affected == ["example.later", "example.true_anyway"]


def test_a_proof_is_not_judged_from_some_of_its_steps(check_claims):
    assert check_claims(PROOFS, select="good")["good"].proof is None


def test_a_part_that_is_never_reached_is_not_proved(check_claim):
    result = check_claim("""
        @claim
        @forall(x=Reals())
        def c(x):
            yield "reached", x * x >= 0
            assume(x * x < 0)
            yield "not reached", x > x + 1
    """)
    assert [part.verdict for part in result.parts] == ["proved", "vacuous"]
