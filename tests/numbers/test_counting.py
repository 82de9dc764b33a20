import math

import mpmath
import pytest

from verify import log
from verify.numbers.counting import comb, factorial
from verify.numbers.values import Ball, approximate


@pytest.mark.parametrize("n", [0, 5, 99, 100, 3000])
def test_short_values_are_the_integers_of_math(n):
    assert type(factorial(n)) is int and factorial(n) == math.factorial(n)
    for k in (0, 1, n // 3, n // 2, n, n + 1):
        assert type(comb(n, k)) is int and comb(n, k) == math.comb(n, k)
    assert comb(2**70, n // 10) == math.comb(2**70, n // 10)


def test_long_values_are_balls():
    n = 10**15
    assert isinstance(factorial(n), Ball)
    with mpmath.workdps(50):
        expected = mpmath.loggamma(n + 1) - n * mpmath.log(n) + n, mpmath.log(mpmath.binomial(3 * n, n)) % 1
    found = log(factorial(n)) - n * log(n) + n, log(comb(3 * n, n)) % 1
    assert list(map(approximate, found)) == pytest.approx(list(map(float, expected)))


def test_a_claim_that_needs_the_digits_of_a_long_factorial_gets_them(run_body):
    """Wilson's theorem: 10,007 is prime."""
    assert run_body("return math.factorial(10_006) % 10_007 == 10_006").outcome == "holds"


def test_an_astronomical_binomial_is_decided_at_once(run_body):
    assert run_body("n = 10**20\nreturn math.comb(2 * n, n) < 4**n / sqrt(pi * n)").outcome == "holds"
    assert run_body("n = 10**20\nreturn math.comb(2 * n, n) < 4**n / sqrt(pi * (n + 1))").outcome == "refuted"
