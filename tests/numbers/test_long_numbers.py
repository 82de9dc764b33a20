"""Numbers of many digits, or with few digits left after cancellation, give a witness like any other."""

from decimal import Decimal
from fractions import Fraction

import pytest

from verify.numbers.formulas import from_formula
from verify.numbers.identities import proved_equal
from verify.numbers.values import apply


def sides(claim):
    (check,) = (check for check in claim.evidence.checks if check.holds is False)
    return check.left.decimal, check.right.decimal


def test_a_long_constant_is_shown(check_claim):
    claim = check_claim("TINY = 0.99**2000\n@claim\n@forall(x=Reals(ge=0, le=1))\ndef above(x):\n    return x > TINY")
    assert claim.verdict == "refuted"
    assert Fraction(Decimal(sides(claim)[1])) == pytest.approx(Fraction(99, 100) ** 2000, rel=1e-7, abs=0)


def test_mpmath_takes_every_digit_of_an_integer(check_claim):
    claim = check_claim("@claim\ndef sign():\n    yield sin(3**200) > 0\n    yield sin(3**200) < 0")
    assert claim.verdict == "refuted" and claim.evidence.second_opinion


def test_a_bound_may_have_a_denominator_past_the_range_of_floats(check_claim):
    claim = check_claim("@claim\n@forall(x=Reals(ge=0, le=0.99**200))\ndef below(x):\n    return x * x < x")
    assert (claim.verdict, claim.witness) == ("refuted", {"x": "0"})


@pytest.mark.parametrize(
    ("domains", "statement", "digits"),
    [
        ("n=Choice(300), x=lambda n: Choice((1 + 1 / n) ** (n + 1))", "x < e", "~2.72281"),
        ("n=Choice(10**30), x=lambda n: Choice((sqrt(n * n - 4) - n) / 2)", "x < -1", "~-1e-30"),
        ("n=Choice(1), x=Choice(*eigenvalues([[0, 1], [1, 1]]))", "x > 0", "~-0.6180339887"),
    ],
)
def test_an_option_has_one_name_at_every_precision(check_claim, domains, statement, digits):
    claim = check_claim(f"@claim\n@forall({domains})\ndef named(n, x):\n    return {statement}")
    assert claim.verdict == "refuted" and claim.witness["x"].startswith(digits)


def test_a_side_shows_no_digit_that_is_chance(check_claims):
    claims = check_claims("""
        @claim
        def zero():
            return sin(pi) > 1 / 2

        @claim
        def cancelled():
            return sqrt(10**200 + 1) - 10**100 > 1
    """)
    assert sides(claims["zero"])[0] == "0" and Decimal(sides(claims["cancelled"])[0]) == Decimal("5e-101")


def test_algebra_knows_the_size_of_zero_and_the_larger_of_equals():
    root = from_formula("sqrt(2)")
    assert proved_equal(abs(root * root - 2), 0) and proved_equal(apply("max", root * root, 2), 2)
    assert not proved_equal(abs(root * root - 3), 0) and not proved_equal(apply("min", root * root, 1), 2)
