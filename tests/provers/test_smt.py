"""Z3 proves what needs squares or roots, and none of its own conventions leaks into an answer."""

import math
import random
from fractions import Fraction

import pytest

from verify.kernel.solver import decide as solve

from .graphs import EVERYTHING, POLYNOMIAL, TIGHT, Graph, build, dot, near_misses, outcome, tight

BUDGET = 300_000


def satisfy(goal, work):
    return solve(goal.emptiness(), work)


def am_gm(graph):
    a, b, c = graph.reals(3, ge=0)
    return (a + b + c) / 3 >= (a * b * c) ** Fraction(1, 3)


def nesbitt(graph, ends=(("gt", 0),)):
    a, b, c = graph.reals(3, **dict(ends))
    return a / (b + c) + b / (a + c) + c / (a + b) >= Fraction(3, 2)


def schur(graph, strict=False):
    a, b, c = graph.reals(3, ge=0)
    total = a * (a - b) * (a - c) + b * (b - a) * (b - c) + c * (c - a) * (c - b)
    if strict:
        graph.assume((a != b) | (b != c))
    return total > 0 if strict else total >= 0


def zero_to_the_zero(graph):
    return graph.real() ** 0 == 1


def floor_rounds_down(graph):
    n = graph.real(ge=1, le=1, integer=True)
    return graph.apply("floordiv", n, -2) == -1


def root_is_not_negative(graph):
    x = graph.real()
    return (x * x) ** Fraction(1, 2) == abs(x)


def negative_denominator(graph):
    x = graph.real(lt=-1)
    return (1 / x > -1) & (x**-3 < 0)


def no_integer_between(graph):
    n = graph.real(integer=True)
    return 2 * n != 1


@pytest.mark.parametrize(
    "theorem",
    [
        *(am_gm, nesbitt, schur, zero_to_the_zero, floor_rounds_down, root_is_not_negative),
        *(negative_denominator, no_integer_between),
    ],
)
def test_proves(theorem):
    assert solve(build(theorem), BUDGET).status == "proved"


def test_bernoulli_to_fifty():
    for n in range(1, 51):
        graph = Graph()
        x = graph.real(ge=-1)
        assert solve(graph.state((1 + x) ** n >= 1 + n * x), BUDGET).status == "proved"


def guarded_ratio(graph):
    a, b = graph.reals(2)
    graph.assume(b != 1)
    return a / (b - 1) != 4


def pythagoras(graph):
    a, b, c = graph.reals(3, ge=1, integer=True)
    return a * a + b * b != c * c


def parabola(graph):
    x, y = graph.reals(2, gt=0)
    return x * x != 2 * y


@pytest.mark.parametrize(
    "trace",
    [
        build(schur, True),
        build(nesbitt, {"ge": 0}),
        build(lambda graph: 0 * (1 / graph.real()) == 0),
        build(lambda graph: graph.real(ge=0, le=1) != Fraction(3, 7)),
        *map(build, (guarded_ratio, pythagoras, parabola)),
    ],
)
def test_a_model_breaks_the_claim(trace):
    answer = solve(trace, BUDGET)
    assert answer.status == "model"
    assert outcome(trace, answer.point) == "fails"


def test_a_root_of_a_negative_number_is_found():
    answer = solve(build(lambda graph: graph.real() ** Fraction(1, 3) >= 0), BUDGET)
    assert answer.status == "model" and answer.point[0] < 0


def test_an_irrational_model_comes_with_its_digits():
    answer = solve(build(lambda graph: graph.real(gt=0) ** 2 != 2), BUDGET)
    assert answer.status == "irrational"
    assert abs(answer.point[0] ** 2 - 2) < Fraction(1, 10**25)


def product_bound(graph, bound):
    a, b, c = graph.reals(3, gt=0)
    graph.assume(a + b + c == 1)
    graph.assume(a * b * c >= bound)
    return a >= 2


def test_vacuous_hypotheses():
    assert satisfy(build(product_bound, Fraction(1, 26)), BUDGET).status == "proved"
    answer = satisfy(build(product_bound, Fraction(1, 27)), BUDGET)
    assert (answer.status, answer.point) == ("model", [Fraction(1, 3)] * 3)


def test_a_claim_that_is_nowhere_defined_is_not_called_vacuous():
    assert satisfy(build(lambda graph: 1 / graph.real(ge=0, le=0) > 0), BUDGET).point == [0]


def test_a_later_hypothesis_does_not_make_a_claim_vacuous():
    graph = Graph()
    x = graph.real(gt=0)
    graph.state(x > 0)
    graph.assume(x < 0)
    assert satisfy(graph.state(x > 1), BUDGET).status == "model"


@pytest.mark.parametrize("operation", TIGHT)
def test_each_operation(operation):
    assert solve(tight(operation, strict=False), BUDGET).status == "proved"
    assert solve(tight(operation, strict=True), BUDGET).status != "proved"


@pytest.mark.parametrize("operations", [POLYNOMIAL, EVERYTHING], ids=["polynomial", "piecewise"])
def test_no_random_false_claim_is_proved(operations):
    source, models = random.Random(2), 0
    for _ in range(40):
        for trace in near_misses(source, operations)[1:]:
            answer = solve(trace, 50_000)
            assert answer.status != "proved"
            if answer.status == "model":
                assert outcome(trace, answer.point) == "fails"
                models += 1
    assert models >= 60


def test_the_budget_is_kept_and_earlier_calls_change_nothing():
    first = solve(build(schur, True), BUDGET)
    short = solve(build(nesbitt), 10_000)
    assert short.status == "unknown" and 0 < short.spent <= 10_000
    assert solve(build(schur, True), BUDGET) == first


def test_many_unknowns_are_declined_unless_linear():
    graph = Graph()
    x, y = graph.reals(10, gt=0), graph.reals(10, gt=0)
    assert solve(graph.state(sum(x) + sum(y) > x[0]), BUDGET).status == "proved"
    answer = solve(graph.state(dot(x, y) + math.prod(x) > 0), BUDGET)
    assert (answer.status, answer.spent) == ("unknown", 0)
