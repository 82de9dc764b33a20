"""Claims that hold at every fraction, and fail at a lone irrational point."""

import mpmath
import pytest

from tests.hunt.test_equations import in_mpmath, source
from verify import cos, exp, log, pi, sin, sqrt
from verify.numbers.identities import Irrational, proved_equal
from verify.numbers.values import Q, approximate

LINE, POSITIVE = "Reals()", "Reals(gt=0)"
NO_PROVERS = "enumerate,sample,search"


@pytest.mark.parametrize(
    ("names", "domain", "left", "right"),
    [
        ("x", POSITIVE, "x**e", "exp(x)"),
        ("x", POSITIVE, "exp(-1 / e)", "x**x"),
        ("x", POSITIVE, "-1 / e", "x * log(x)"),
        ("x", LINE, "2 - 2 * log(2)", "exp(x) - 2 * x"),
        ("x", LINE, "sin(x) + cos(x)", "sqrt(2)"),
        ("x", LINE, "0", "(x * x - x - 1) ** 2"),
        ("x", "Reals(gt=0, le=pi)", "0", "sin(x)"),
        ("x", "Reals(ge=1000, le=1010)", "-1", "cos(x)"),
        ("xy", LINE, "x * y * exp(-x * x - y * y)", "1 / (2 * e)"),
        ("xy", LINE, "sin(x) - cos(y)", "2"),
    ],
)
def test_a_strict_bound_fails_where_its_sides_touch(check_claim, names, domain, left, right):
    result = check_claim(source(names, [], f"{left} < {right}", domain), engines=NO_PROVERS)
    assert result.verdict == "refuted"
    point = {name: in_mpmath(text) for name, text in result.witness.items()}
    assert abs(in_mpmath(left, point) - in_mpmath(right, point)) < 1e-12


@pytest.mark.parametrize("divisor", ["cos(x)", "log(x) - 1", "x * x - 2", "cos(x) - x", "1 + sin(x)"])
def test_a_quotient_is_undefined_at_its_pole(check_claim, divisor):
    result = check_claim(source("x", [], f"abs(1 / ({divisor})) > 0", POSITIVE), engines=NO_PROVERS)
    assert result.verdict == "undefined"
    assert abs(in_mpmath(divisor, {"x": in_mpmath(result.witness["x"])})) < 1e-12


def test_a_point_that_algebra_cannot_confirm_is_named(check_claim):
    result = check_claim(source("x", [], "3 * sin(x) + 4 * cos(x) < 5"), engines=NO_PROVERS)
    assert result.verdict == "undecided" and "seems to fail at x = root(" in result.reason


@pytest.mark.parametrize(
    ("domain", "hypotheses", "conclusion"),
    [
        ("Reals(gt=0, lt=pi / 2)", [], "tan(x) > x"),
        (POSITIVE, ["x < pi / 2"], "tan(x) > x"),
        (LINE, ["cos(x) > 0"], "1 / cos(x) > 1 / 2"),
        (LINE, ["4 * sin(x) != 3 * cos(x)"], "3 * sin(x) + 4 * cos(x) < 5"),
        (POSITIVE, [], "implies(x != e, log(x) / x < 1 / e)"),
        (LINE, [], "3 * sin(x) + 4 * cos(x) < 5 or x * x > 0.1"),
        (LINE, [], "sin(x) < 1 + 1e-30"),
    ],
)
def test_a_claim_that_avoids_the_point_holds(check_claim, domain, hypotheses, conclusion):
    assert check_claim(source("x", hypotheses, conclusion, domain), engines=NO_PROVERS).verdict == "tested"


def test_a_strict_tie_beside_a_true_alternative_does_no_harm(check_claim):
    body = "exp(log(k)) < k or k > 0"
    assert check_claim(source("k", [], f"k > 3 or {body}", "Integers(1)"), engines=NO_PROVERS).verdict == "tested"


@pytest.mark.parametrize(("function", "reference"), [(sin, mpmath.sin), (cos, mpmath.cos)])
def test_algebra_knows_the_usual_angles_and_no_wrong_value(function, reference):
    values = [sign * sqrt(Q(square)) / 2 for square in range(5) for sign in (1, -1)]
    for twelfths in range(-30, 31):
        angle = Irrational(twelfths * pi / 12 + (pi - pi))
        for value in values:
            is_equal = abs(reference(twelfths * mpmath.pi / 12) - approximate(value)) < 1e-12
            assert proved_equal(function(angle), value) == is_equal, (twelfths, value)


def test_algebra_relates_powers_and_logarithms():
    x = Irrational(exp(Q(-1)))
    assert proved_equal(log(x), -1) and proved_equal(x * exp(Q(1)), 1) and proved_equal(x**x, exp(-x))
    assert proved_equal(log(x * exp(Q(1))), 0) and proved_equal(exp(log(x) + 1), 1)
    assert not proved_equal(log(x), 1) and not proved_equal(x**x, exp(x))
