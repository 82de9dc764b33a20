"""`have` and `use` are tested on each run, and a hint that fails is never taken for a counterexample."""

import pytest

LEMMA = """
@claim
@forall(n=Sizes(1, 3), x=lambda n: Vector(Reals(ge=0), n))
def lemma(x):
    assume(sum(x) <= 1, "small")
    return x @ x <= 1
"""
CITING = """
@claim
@forall(n=Sizes(1, 2), x=lambda n: Vector(Reals(ge=0, le=1 / 2), n))
def citing(n, x):
    {}
    return x @ x <= 1
"""


def stepping(step, conclusion, domain="Reals()"):
    return f"@claim\n@forall(x={domain})\ndef stepping(x):\n    {step}\n    return {conclusion}"


@pytest.mark.parametrize("domain", ["Reals()", "Integers(-3, 3)"])
def test_a_false_step_is_no_counterexample(check_claim, domain):
    result = check_claim(stepping("have(x >= 0)", "x * x >= 0", domain))
    assert (result.verdict, result.witness) == ("error", {"x": "-1"})
    assert "no counterexample" in result.problem.message
    assert result.problem.frames[0].source == "have(x >= 0)"
    assert {check.kind: check.holds for check in result.evidence.checks} == {"statement": True, "step": False}


def test_a_false_step_does_not_hide_a_counterexample(check_claim):
    result = check_claim(stepping("have(x != 0)", "x < 1000"))
    assert result.verdict == "refuted"
    assert [part.name for part in result.parts] == [""]


def test_a_step_that_seldom_fails_is_found_on_the_tape(check_claim):
    result = check_claim(stepping("have(x != 77777)", "x >= 0", "Integers(0, 100_000)"), engines="enumerate")
    assert (result.verdict, result.witness) == ("error", {"x": "77777"})


def test_a_step_alone_states_nothing(check_claim):
    assert check_claim(stepping("have(x * x >= 0)", "[]")).verdict == "vacuous"


def test_a_step_that_is_a_tie_costs_no_evidence(check_claim):
    result = check_claim(stepping("have(exp(log(x)) == x)", "log(sum(x)) > -50", "Vector(Integers(2, 4), 2)"))
    assert (result.verdict, result.instances) == ("proved", 9)


def test_a_step_does_not_show_that_a_hypothesis_is_needed(check_claim):
    result = check_claim(stepping("assume(x > 0, 'positive'); have(x > 0)", "x * x >= 0"))
    assert [hypothesis.witness for hypothesis in result.hypotheses] == [None]


def test_steps_work_in_helpers_and_loops(check_claim):
    helper = "def bound(v):\n    for k in (2, 1):\n        have(v < k)\n"
    result = check_claim(helper + stepping("bound(x)", "x >= 0", "Integers(0, 1)"))
    assert (result.witness, result.problem.frames[0].source) == ({"x": "1"}, "have(v < k)")


@pytest.mark.parametrize(
    "hint",
    [
        "use(lemma)",
        "use(lemma, x=[x[0]])",
        "use(lemma, x=[*x, 0])",
        "use(lemma, n=1, x=[1])",
        "[use(lemma, x=[v]) for v in x]",
    ],
)
def test_lengths_are_inferred(check_claims, hint):
    assert check_claims(LEMMA + CITING.format(hint))["citing"].verdict == "proved"


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        ("use(lemma, x=-x)", "the domain of x in lemma. That is no counterexample"),
        ("use(lemma, x=[0, 0, 0, 0])", "the domain of n in lemma"),
        ("use(lemma, n=3)", "the domain of x in lemma"),
        ("use(lemma, x=4 * x)", 'the hypothesis "small" of lemma. That is no counterexample'),
        ("use(lemma, y=x)", "lemma has no variable y"),
        ("use(lemma(x))", "use takes a claim"),
        ("have()", "have takes"),
        ("have(x[0])", "take a comparison"),
        ("have(x != 2 * x + 1)", "two readings"),
    ],
)
def test_a_hint_that_does_not_apply(check_claims, hint, message):
    result = check_claims(LEMMA + CITING.format(hint))["citing"]
    assert result.verdict == "error"
    assert message in result.problem.message


def test_a_variable_that_no_length_tells_must_be_given(check_claims):
    lemma = "@claim\n@forall(k=Integers(1), x=lambda k: Vector(Reals(le=k), 1))\ndef lemma(k, x):\n    return x <= k\n"
    result = check_claims(lemma + CITING.format("use(lemma, x=[0])"))["citing"]
    assert "cannot tell what k is" in result.problem.message


@pytest.mark.parametrize(("arguments", "culprit"), [("x=[1], z=[1, 2], s=0", "z"), ("x=[0], z=[0], s=0", "s")])
def test_a_domain_that_fails_is_named_even_if_a_length_is_left_out(check_claims, arguments, culprit):
    domains = "x=lambda k: Vector(Reals(), k), z=lambda k: Vector(Reals(), k), s=lambda x: Reals(gt=0, le=x[0])"
    lemma = f"@claim\n@forall(k=Sizes(1, 2), {domains})\ndef lemma(x, s):\n    return s <= x[0]\n"
    result = check_claims(lemma + CITING.format(f"use(lemma, {arguments})"))["citing"]
    assert result.verdict == "error"
    assert f"domain of {culprit} in lemma" in str(result)


def test_size_replaces_the_range_of_a_cited_claim_too(check_claims):
    results = check_claims(LEMMA + CITING.format("use(lemma, x=x / n)"), size={"n": 4})
    assert results["citing"].verdict in ("proved", "tested")


def test_the_length_of_a_permutation_is_inferred(check_claims):
    lemma = "@claim\n@forall(k=Sizes(1, 4), p=lambda k: Permutations(k))\ndef lemma(k, p):\n    return max(p) < k\n"
    assert check_claims(lemma + CITING.format("use(lemma, p=[1, 0, 2])"))["citing"].verdict == "proved"
