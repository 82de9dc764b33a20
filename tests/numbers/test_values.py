import doctest
import math
import operator
import pickle
import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from verify import Q, cos, eigenvalues, exp, floor, log, maximum, minimum, normalize, pi, sin, sqrt, tanh, xlogy
from verify.numbers import eigenvalues as eigenvalues_module
from verify.numbers import functions, values
from verify.numbers.recipes import enclosure
from verify.numbers.state import Undefined, precision
from verify.numbers.text import from_text, to_text
from verify.numbers.values import Ball

BINARY = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod]
RELATIONS = [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]


def fractions(count):
    source = random.Random(0)
    return [Fraction(source.randint(-30, 30), source.randint(1, 6)) for _ in range(count)]


@pytest.mark.parametrize("module", [values, functions, eigenvalues_module])
def test_docstring_examples(module):
    result = doctest.testmod(module)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("operation", BINARY + RELATIONS)
def test_rationals_agree_with_fractions(operation):
    for a, b in zip(fractions(200), fractions(201)[1:]):
        if b:
            expected = operation(a, b)
            assert operation(Q(a), Q(b)) == operation(Q(a), b) == operation(a, Q(b)) == expected
            assert operation(a.numerator, Q(b)) == operation(a.numerator, b)


@pytest.mark.parametrize("rounding", [math.floor, math.ceil, math.trunc, round, lambda x: round(x, 1), hash, abs])
def test_rounding_and_hash_agree_with_fractions(rounding):
    assert [rounding(Q(x)) for x in fractions(200)] == [rounding(x) for x in fractions(200)]


def test_rational_powers_and_roots_are_exact():
    assert [Q(8, 27) ** Q(2, 3), Q(0) ** 0, Q(-2) ** -3, Q(0) ** Q(1, 2), Q(-1) ** 10**30] == [
        Q(4, 9),
        1,
        Q(-1, 8),
        0,
        1,
    ]
    assert [log(1), exp(0), sin(0), cos(0), tanh(0), xlogy(0, 0), log(1000, 10)] == [0, 1, 0, 1, 0, 0, 3]


@pytest.mark.parametrize(
    "undefined",
    [
        lambda: Q(1) / 0,
        lambda: 1 % Q(0),
        lambda: Q(0) ** -1,
        lambda: Q(-8) ** Q(1, 3),
        lambda: Q(-2) ** pi,
        lambda: log(0),
        lambda: log(2, 1),
        lambda: sqrt(1 - pi),
        lambda: xlogy(1, 0),
    ],
)
def test_undefined_operations(undefined):
    with pytest.raises(Undefined):
        undefined()


@pytest.mark.parametrize("name", ["sqrt", "log", "exp", "sin", "cos", "tanh"])
def test_balls_agree_with_mpmath(name):
    with mpmath.workprec(400):
        for x in (abs(x) + Fraction(1, 7) for x in fractions(20)):
            expected = Fraction(mpmath.nstr(getattr(mpmath, name)(mpmath.mpf(x.numerator) / x.denominator), 100))
            assert abs(getattr(functions, name)(x) - expected) < Q(1, 10**80)


def test_a_constant_follows_a_rise_in_precision():
    constant = sqrt(2) + pi
    with precision(2048):
        assert enclosure(constant).rel_accuracy_bits() > 2000
    assert floor(pi * 10**60) == 3141592653589793238462643383279502884197169399375105820974944


def test_long_rationals_become_balls():
    with precision(128):
        x = Q(1, 3)
        for _ in range(40):
            x = x * x + Q(1, 7)
        assert isinstance(x, Ball)
        assert abs(x - (1 - sqrt(Q(3, 7))) / 2) < Q(1, 10**12)


def test_normalize_keeps_a_long_orbit_tight():
    with precision(128):
        p = normalize([sqrt(2), 1, 1])
        for _ in range(500):
            p = normalize(p * np.array([Q(11, 10), 1, Q(9, 10)], dtype=object))
        assert enclosure(p[2]).rel_accuracy_bits() > 60


def test_extremes_of_overlapping_balls_need_no_decision():
    assert maximum(sqrt(2) ** 2, 2) > Q(199, 100)
    assert minimum([[3, 1], [2, 5]]) == 1
    assert list(maximum([1, 5], 3)) == [3, 5]


def test_eigenvalues_agree_with_numpy():
    source = np.random.default_rng(0)
    for size in range(1, 7):
        matrix = source.integers(-3, 4, (size, size))
        matrix += matrix.T
        for scale in (1, sqrt(2)):
            found = [float(x) for x in eigenvalues(matrix.astype(object) * scale)]
            assert found == pytest.approx(np.linalg.eigvalsh(matrix) * float(scale), abs=1e-9)
    assert list(eigenvalues(np.ones((3, 3), dtype=int))) == [0, 0, 3]


def test_long_numbers_survive_text_and_pickle():
    x = Q(7**9000, 3)
    assert from_text(to_text(x)) == x == pickle.loads(pickle.dumps(x))
    assert from_text("-0.25") == Q(-1, 4)


@pytest.mark.parametrize("text", ["1/0", "1e9", "", "x", 0.5, True, None, "1" * 200_000], ids=lambda t: str(t)[:5])
def test_text_that_is_no_exact_number_is_refused(text):
    with pytest.raises(ValueError):
        from_text(text)
