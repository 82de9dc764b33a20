"""What a check says of constants, and of how loose a bound is."""

import re

import pytest

import verify
from tests.fixtures.driving import command
from verify.report.html import render_html
from verify.report.markdown import render_markdown
from verify.report.tightness import looseness_text

# By Cauchy and Schwarz, the best constant is n.
SQUARES = """
@claim({options})
@forall(n=Sizes(1, 3), x=lambda n: Vector(Reals(), n))
def c(n, x, K={default}):
    return sum(x) ** 2 <= {use} * sum(x * x)
"""
FALSE = SQUARES.format(options="", default="3 / 2", use="K")
BY_SIZE = SQUARES.format(options='best="K"', default="lambda n: 5**n", use="K(n)")


def test_a_refuted_claim_says_at_what_value_it_would_hold(claim_file):
    results = verify.check(claim_file(FALSE), effort="quick")
    (result,) = results.claims
    (bracket,) = result.best[0].brackets
    assert (result.verdict, result.constants, bracket.fails.value) == ("refuted", {"K": "3/2"}, "2.9999")
    for text in repr(result), render_markdown(results), render_html(results):
        read = re.sub("</?span.*?>", "", text).replace("\xa0", " ").replace("…", "..")
        assert "K = 3/2" in read and "at K = 3 it is proved at n = 1..3 by a checked certificate" in read


def test_replay_confirms_the_witness_at_another_value(claim_file, tmp_path):
    file, stored = claim_file(FALSE), tmp_path / "results.json"
    command("check", file, "--effort", "quick", "--json", stored)
    assert "confirmed example.c: witness at K = 2.9999" in command("replay", stored, file).out
    stored.write_text(stored.read_text().replace('"2.9999"', '"3.0001"'))
    assert command("replay", stored, file).status == 1


def test_a_report_sets_the_best_constant_beside_the_stated_one(claim_file):
    results = verify.check(claim_file(BY_SIZE), effort="quick", jobs=1)
    rows = [(b.size["n"], b.declared.exact, b.holds.value) for b in results.claims[0].best[0].brackets]
    assert rows == [(1, "5", "1"), (2, "25", "2"), (3, "125", "3")]
    assert "| n = 2 | 25 | 2 | 1.9999 | 12.5 | proved by a checked certificate |" in render_markdown(results)
    assert "|n\xa0=\xa02|25|2|1.9999" in re.sub("<td.*?>", "|", render_html(results))


@pytest.mark.parametrize(
    ("options", "parameters", "words"),
    [
        ("", "x, C=math.inf", "the constant C is inf"),
        ("", "x=1", "both a variable and a constant"),
        ('best="D"', "x, C=1", "no constant D"),
        ("best=1", "x, C=1", "best takes the name"),
    ],
)
def test_a_bad_constant_is_refused(check_claim, options, parameters, words):
    with pytest.raises(verify.UsageError, match=words):
        check_claim(f"@claim({options})\n@forall(x=Reals())\ndef c({parameters}):\n    return x == x")


def test_an_irrational_constant_is_marked_and_other_defaults_are_passed_on(check_claim):
    result = check_claim("@claim\ndef c(C=sqrt(2), table=(1, 2)):\n    return C < sum(table)")
    assert (result.verdict, result.constants) == ("proved", {"C": "~1.4142136"})


def test_a_default_function_is_a_constant_only_if_it_takes_sizes(check_claim):
    result = check_claim(
        "@claim\n@forall(n=Sizes(1, 2), m=lambda n: Sizes(n, 2), k=lambda m: Integers(0, m))\n"
        "def c(m, k, f=lambda k: k * k, K=lambda m: m):\n    return f(k) <= K(m) * k"
    )
    assert (result.verdict, result.constants) == ("proved", {"K": "K(m)"})


@pytest.mark.parametrize(
    ("domain", "statement"),
    [
        ("Integers(0, 100)", 'bin(s).count("1") <= 2 * s'),
        ("Vector(Reals(ge=0), 2)", "[s[0] <= 2 * s[0], 0 * s[1] <= 0 * s[0]]"),
        ("Reals()", "log(cosh(s)) <= s**2"),
    ],
)
def test_looseness_ignores_a_tie_where_both_sides_vanish(check_claim, domain, statement):
    result = check_claim(f"@claim\n@forall(s={domain})\ndef c(s):\n    return {statement}", effort="standard")
    assert float(result.parts[0].slack[0].ratio) == pytest.approx(1 / 2, rel=0.01)


def test_sides_that_meet_only_at_zero_still_meet_if_there_is_no_ratio(check_claim):
    result = check_claim("@claim\n@forall(s=Reals())\ndef c(s):\n    return s * s >= 0")
    assert looseness_text(result.parts[0].slack) == "equality is attained"
