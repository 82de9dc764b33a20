"""Best constants, against values that are known in closed form."""

from fractions import Fraction

import pytest

import verify
from tests.fixtures.driving import command

HOEFFDING = """
@claim
@forall(p=Reals(ge=0, le=1), s=Reals())
def c(p, s, C=1 / 4):
    return (1 - p) * exp(-p * s) + p * exp((1 - p) * s) <= exp(C * s**2)
"""
OLYMPIAD = """
@claim
@forall(a=Reals(), b=Reals(), c=Reals())
def c(a, b, c, C=1):
    total = a * b * (a**2 - b**2) + b * c * (b**2 - c**2) + c * a * (c**2 - a**2)
    return abs(total) <= C * (a**2 + b**2 + c**2) ** 2
"""


def of_x(statement, domain="Reals(ge=0, le=1)", default="1 / 2"):
    return f"@claim\n@forall(x={domain})\ndef c(x, C={default}):\n    return {statement}\n"


def ends(bracket):
    return Fraction(bracket.fails.value), Fraction(bracket.holds.value)


@pytest.fixture
def best(claim_file):
    def find(source, name="C", effort="quick", **options):
        return verify.explore("c", claim_file(source), effort=effort, jobs=1, **options).best(name)

    return find


def test_hoeffdings_constant_is_bracketed_although_nothing_attains_it(best):
    (bracket,) = best(HOEFFDING, effort="standard")
    fails, holds = ends(bracket)
    assert fails < Fraction(1, 8) <= holds and holds - fails < Fraction(1, 20_000)


def test_the_olympiads_constant_is_bracketed(best):
    (bracket,) = best(OLYMPIAD, effort="standard")
    fails, holds = ends(bracket)
    assert fails**2 < Fraction(81 * 2, 32**2) < holds**2 and holds - fails < Fraction(1, 20_000)
    a, b, c = map(Fraction, bracket.fails.witness.values.values())
    assert abs((a - b) * (b - c) * (c - a) * (a + b + c)) > fails * (a * a + b * b + c * c) ** 2


def test_smaller_values_may_be_the_safe_ones_and_a_strict_bound_fails_at_the_best(best):
    found = best("""
        @claim
        @forall(n=Sizes(1, 2), x=lambda n: Vector(Reals(gt=0), n))
        def c(x, C=3 / 4):
            return sum(x * x) > C * sum(x) ** 2
    """)
    assert [(b.size, b.fails.value, b.holds.value, b.holds.verdict) for b in found] == [
        ({"n": 1}, "1", "0.99999", "proved"),
        ({"n": 2}, "0.5", "0.49999", "proved"),
    ]
    assert "where the sides are equal" in repr(found) and "0.49999" in found._repr_html_()


def test_a_value_that_is_not_proved_is_only_tested(best):
    found = best(of_x("x * (1 - x) <= C"), engines="enumerate,sample,search")
    assert (found[0].holds.value, found[0].holds.verdict) == ("0.25", "tested")
    assert "only tested" in repr(found) and "proved" not in repr(found)


@pytest.mark.parametrize("default", ["1 / 2", "-3", "7"])
def test_a_claim_that_fails_on_both_sides_has_two_brackets(best, default):
    found = best(of_x("abs(x - C) <= 3 / 4", default=default))
    assert sorted((b.fails.value, b.holds.value) for b in found) == [("0.24999", "0.25"), ("0.75001", "0.75")]


def test_a_constant_that_counts_terms_stays_whole(best):
    # The remainder at x = 1 is 2^(1 - C), and 2^-7 < 1/100 < 2^-6.
    (bracket,) = best(of_x("sum((x / 2) ** k for k in range(C)) >= 1 / (1 - x / 2) - 1 / 100", default="2"))
    assert ends(bracket) == (7, 8)


@pytest.mark.parametrize(
    ("statement", "state", "words"),
    [
        ("x * x <= C * x", "never holds", "no value of C was found to hold"),
        ("x + C * C >= 0", "never fails", "no value of C was found to fail"),
        ("x >= 0", "no effect", "C has no effect"),
        ("x + (C - C) <= 1", "no effect", "C has no effect"),
    ],
)
def test_it_says_when_there_is_no_best_value(best, statement, state, words):
    found = best(of_x(statement, "Reals(gt=0)"))
    assert [bracket.state for bracket in found] == [state] and words in repr(found)


def test_the_command(claim_file):
    file = claim_file(of_x("x * (1 - x) <= C"))
    ran = command("explore", "c", file, "--best", "C", "--effort", "quick")
    assert ran.status == 0 and "fails at C = 0.24999, and is proved at 0.25; stated as 1/2" in ran.out


@pytest.mark.parametrize(
    ("default", "name", "words"),
    [("1", "D", "no constant D. Its constants: C"), ("1", "x", "a variable"), ("'1/8'", "C", "must be a number")],
)
def test_a_name_that_is_no_constant_is_refused(best, default, name, words):
    with pytest.raises(verify.UsageError, match=words):
        best(of_x("x <= 1", default=default), name)
