"""Enclosures, normal forms, derivatives and series of random terms, against their values at points."""

import random
from contextlib import suppress
from fractions import Fraction

import pytest
from flint import arb, fmpq

from verify.kernel.analysis.calculus import definedness, derivative, series, smoothness
from verify.kernel.analysis.checker import arithmetic
from verify.kernel.analysis.forms import Forms
from verify.kernel.analysis.intervals import Enclosures
from verify.kernel.analysis.problems import Range
from verify.kernel.proofs import Rejected, Work
from verify.provers.analysis.samples import Samples
from verify.terms.term import PI, constant, make, subterms, variable

x, y = variable(0), variable(1)
NUMBERS = [Fraction(k, 2) for k in (-4, -2, -1, 0, 1, 2, 4, 6)]
EXPONENTS = [-2, -1, 0, 2, 3, Fraction(1, 2), Fraction(-1, 2), Fraction(2, 3), Fraction(3, 2)]
UNARY = ["neg", "abs", "exp", "log", "sin", "cos", "tanh", "atan"]
BINARY = ["add", "sub", "mul", "div"] * 3 + ["min", "max", "pow", "xlogy"]


@pytest.fixture(autouse=True)
def _arithmetic():
    with arithmetic():
        yield


def random_term(draw, depth, leaves):
    if not depth:
        return draw.choice([*leaves, *leaves, PI, constant(draw.choice(NUMBERS))])
    inner, kind = random_term(draw, depth - 1, leaves), draw.random()
    if kind < 0.5:
        return make(draw.choice(UNARY), inner) if kind < 0.35 else inner ** draw.choice(EXPONENTS)
    return make(draw.choice(BINARY), *draw.sample([inner, random_term(draw, draw.randrange(depth), leaves)], 2))


def random_side(draw):
    """A range, and six of its points, with its closed ends among them."""
    low, high = sorted(draw.sample(NUMBERS, 2))
    ends = Range(constant(low), constant(high), draw.random() < 0.5, draw.random() < 0.5)
    points = [low + (high - low) * Fraction(k, 16) for k in (int(ends.low_open), 16 - ends.high_open, 3, 4, 8, 12)]
    if draw.random() < 0.3:
        ends = draw.choice([ends._replace(low=None, low_open=True), ends._replace(high=None, high_open=True)])
    return ends.interval(), [arb(fmpq(p.numerator, p.denominator)) for p in draw.sample(points, 6)]


def trials(count, leaves=(x, y)):
    """A term, a cell, samples of that, and the points at which the term is defined."""
    draw = random.Random(count)
    for _ in range(count):
        term, sides = random_term(draw, draw.randint(1, 4), leaves), {v: random_side(draw) for v in leaves}
        samples = Samples({v: points for v, (_, points) in sides.items()}, Work(10**9))
        truths = [samples.of(condition) for condition in definedness([term])]
        defined = [k for k in range(6) if all(truth[k] for truth in truths) and samples.of(term)[k].is_finite()]
        if defined:
            yield term, {v: side for v, (side, _) in sides.items()}, samples, defined


def test_an_enclosure_holds_every_value_and_misses_its_open_ends():
    for term, cell, samples, defined in trials(4000):
        side = Enclosures(cell, Work(10**9)).of(term)
        for value in (samples.of(term)[k] for k in defined):
            assert not (value <= side.low if side.low_open else value < side.low)
            assert not (value >= side.high if side.high_open else value > side.high)


def test_a_normal_form_has_the_value_of_its_term():
    compared = 0
    for term, cell, samples, defined in trials(4001):
        forms = Forms(cell, Work(10**9))
        with suppress(Rejected):
            normal = forms.term(forms.of(term))
            conditions = [samples.of(condition) for condition in definedness([normal])]
            for k in defined:
                assert not any(truths[k] is False for truths in conditions)
                assert samples.of(term)[k].overlaps(samples.of(normal)[k])
                compared += samples.of(normal)[k].is_finite()
    assert compared > 10_000


def test_derivatives_agree_with_series():
    compared = 0
    for term, _, samples, defined in trials(1500, leaves=(x,)):
        with suppress(Rejected):
            conditions, slope = smoothness(term, x), derivative(term, x)
            for k in defined:
                if coefficients := series(subterms([term]), samples.of(x)[k], 3):
                    assert not any(samples.of(condition)[k] is False for condition in conditions)
                    assert coefficients[0].overlaps(samples.of(term)[k])
                    assert coefficients[1].overlaps(samples.of(slope)[k])
                    assert coefficients[2].overlaps(samples.of(derivative(slope, x) / 2)[k])
                    compared += 1
    assert compared > 3000


@pytest.mark.parametrize("angle", [Fraction(k, d) for d in (1, 2, 3, 4, 6) for k in (-5, 1, 7)])
def test_the_sines_of_known_angles_are_exact(angle):
    forms, samples = Forms({}, Work(10**9)), Samples({}, Work(10**9))
    for term in (make("sin", angle * PI), make("cos", angle * PI)):
        normal = forms.term(forms.of(term))
        assert PI not in subterms([normal])
        assert samples.of(term)[0].overlaps(samples.of(normal)[0])


ROOT_2, ROOT_3 = (constant(k) ** Fraction(1, 2) for k in (2, 3))


@pytest.mark.parametrize("tangent", [ROOT_3, -1 / ROOT_3, constant(-1), ROOT_2 - 1, ROOT_3 - 2, ROOT_2 + 1])
def test_the_arctangents_of_known_values_are_right(tangent):
    forms, samples, term = Forms({}, Work(10**9)), Samples({}, Work(10**9)), make("atan", tangent)
    assert samples.of(term)[0].overlaps(samples.of(forms.term(forms.of(term)))[0])
