"""The search proves known theorems, and never a false neighbour of one."""

import json
import math
import random
from fractions import Fraction
from functools import reduce
from pathlib import Path

import pytest

import verify
from verify.provers.signs.local import solve_local
from verify.terms.operations import OPERATIONS
from verify.trace.tracer import trace_claim

from .graphs import (
    EVERYTHING,
    POLYNOMIAL,
    TIGHT,
    Graph,
    build,
    check_certificate,
    dot,
    fails_on_grid,
    find_certificate,
    near_misses,
    tight,
)

BUDGET = 3_000_000
CLAIMS = Path(__file__).parents[2] / "claims"


def proves(trace, budget=BUDGET):
    """Whatever the search returns must be accepted, after a trip through JSON."""
    certificate, spent = find_certificate(trace, budget)
    assert spent <= budget
    if certificate is not None:
        check_certificate(trace, json.loads(json.dumps(certificate)))
    return certificate is not None


def greatest(graph, values):
    return reduce(lambda a, b: graph.apply("max", a, b), values)


def least(graph, values):
    return reduce(lambda a, b: graph.apply("min", a, b), values)


# Each of these returns two sides with left >= right, and with equality somewhere.


def am_hm(graph):
    x = graph.reals(4, gt=0)
    return sum(x) / 4, 4 / sum(1 / v for v in x)


def am_gm(graph):
    x = graph.reals(4, ge=0)
    return (sum(x) / 4) ** 4, math.prod(x)


def nesbitt(graph):
    a, b, c = graph.reals(3, gt=0)
    return a / (b + c) + b / (a + c) + c / (a + b), Fraction(3, 2)


def bernoulli(graph):
    x = graph.real(ge=-1)
    return (1 + x) ** 50, 1 + 50 * x


def cauchy_schwarz(graph):
    x, y = graph.reals(4), graph.reals(4)
    return dot(x, x) * dot(y, y), dot(x, y) ** 2


def chebyshev(graph):
    x, y = graph.reals(4), graph.reals(4)
    for row in x, y:
        for low, high in zip(row, row[1:]):
            graph.restrict(low <= high)
    return 4 * dot(x, y), sum(x) * sum(y)


def weierstrass(graph):
    x = graph.reals(5, ge=0, le=1)
    return math.prod(1 - v for v in x), 1 - sum(x)


def many_intervals(graph):
    x = graph.reals(30, ge=0, le=1)
    return sum(x), dot(x, x)


def variance(graph):
    p, x = graph.simplex(4, closed=True), graph.reals(4)
    return dot(p, [v * v for v in x]), dot(p, x) ** 2


def mean_below_maximum(graph):
    p, x = graph.simplex(4, closed=True), graph.reals(4)
    return greatest(graph, x), dot(p, x)


def minimax(graph):
    rows = [graph.reals(3) for _ in range(3)]
    upper = least(graph, [greatest(graph, column) for column in zip(*rows)])
    return upper, greatest(graph, [least(graph, row) for row in rows])


def reverse_triangle(graph):
    x, y = graph.reals(2)
    return abs(x - y), abs(abs(x) - abs(y))


def pigeonhole(graph):
    return greatest(graph, graph.simplex(4, closed=True, total=9, integer=True)), 3


def integer_square(graph):
    n = graph.real(integer=True)
    return n * n, n


def gibbs(graph):
    p, q = graph.simplex(3), graph.simplex(3)
    return sum(a * graph.apply("log", a / b) for a, b in zip(p, q)), 0


def equation_as_hypothesis(graph):
    x, y = graph.reals(2)
    graph.assume(x + y == 2)
    return 1, x * y


def negative_denominator(graph):
    x, y = graph.real(lt=0), graph.real(lt=0)
    graph.assume(x <= y)
    return 1 / x, 1 / y


def denominator_with_a_hidden_sign(graph):
    x, y = graph.reals(2)
    return 2, 2 / (x * x - x * y + y * y + 1)


def either_hypothesis(graph):
    x = graph.real()
    graph.assume((x >= 1) | (x <= -1))
    return x * x, 1


@pytest.mark.parametrize(
    "theorem",
    [
        *(am_hm, am_gm, nesbitt, bernoulli, cauchy_schwarz, chebyshev, weierstrass, many_intervals, variance),
        *(mean_below_maximum, minimax, reverse_triangle, pigeonhole, integer_square, gibbs),
        *(equation_as_hypothesis, negative_denominator, denominator_with_a_hidden_sign, either_hypothesis),
    ],
)
@pytest.mark.parametrize("strict", [False, True])
def test_a_tight_inequality_is_proved_and_its_strict_form_is_not(theorem, strict):
    graph = Graph()
    left, right = theorem(graph)
    assert proves(graph.state(left > right if strict else left >= right), 400_000) != strict


def test_every_operation_that_the_checker_knows_exactly_has_an_example():
    """Of any other it knows only the bounds in its row of the table, which are tested with the table."""
    assert {name for name, row in OPERATIONS.items() if row.kind == "number" and not row.bounds} <= TIGHT.keys()


@pytest.mark.parametrize("operation", TIGHT)
def test_each_operation(operation):
    assert proves(tight(operation, strict=False))
    assert not proves(tight(operation, strict=True))


@pytest.mark.parametrize("truth", [True, False])
def test_a_constant_statement(truth):
    assert proves(Graph().state(truth)) == truth


def test_integrality_is_used_only_for_integers():
    assert not proves(build(lambda graph: (x := graph.real()) * x >= x))
    assert not proves(build(lambda graph: greatest(graph, graph.simplex(4, closed=True, total=9)) >= 3))


@pytest.mark.parametrize("ends, defined", [({"gt": 0}, True), ({"ge": 0}, False)])
def test_an_unused_value_must_be_defined(ends, defined):
    assert proves(build(lambda graph: 0 * (1 / graph.real(**ends)) == 0)) == defined


@pytest.mark.parametrize("operations", [POLYNOMIAL, EVERYTHING], ids=["polynomial", "piecewise"])
def test_no_random_false_claim_is_proved(operations):
    source, proved = random.Random(1), 0
    for _ in range(80):
        nearby, *false = near_misses(source, operations)
        assert not any(proves(trace, 100_000) for trace in false)
        if proves(nearby, 100_000):
            assert not fails_on_grid(nearby)
            proved += 1
    assert proved >= 25  # so the false claims are close to ones within reach


def paper(path, name, **case):
    return trace_claim(getattr(verify.load(CLAIMS / path), name), case).without_hints()


@pytest.mark.parametrize(
    "path, name, case",
    [
        ("park/our_orbits.py", "one_generation", {"n": 3, "m": 3}),
        ("park/convergence.py", "lemma_1_stationary", {"n": 2, "m": 3}),
        ("park/convergence.py", "lemma_2_condition", {"n": 3, "m": 4, "a": 2}),
        ("park/rates.py", "lemma_3", {"n": 4, "m": 4, "t": 0}),
        ("park/rates.py", "prop_2", {"n": 3, "m": 4}),
        ("park/additions.py", "theorem_2_no_transient", {"n": 3, "m": 3}),
        ("park/transient.py", "theorem_2_norm", {"n": 2, "m": 3}),
        ("bocu/schema_theorem.py", "theorem_2_2_small_spaces", {"alpha": 2, "L": 4, "H": "1*01"}),
    ],
)
def test_the_papers(path, name, case):
    assert proves(paper(path, name, **case))


def test_a_flawed_step_of_a_paper_is_not_proved():
    assert not proves(paper("park/rates.py", "lemma_3_lower_chain", n=2, m=3))


def test_neither_work_nor_certificate_depends_on_the_cache():
    trace = paper("park/rates.py", "lemma_3", n=2, m=3, t=0)
    solve_local.cache_clear()
    cold = find_certificate(trace, BUDGET)
    assert cold[0] and solve_local.cache_info().currsize
    assert find_certificate(trace, BUDGET) == cold
    assert not proves(trace, cold[1] // 2)


def test_runaway_expansion_stops_within_the_budget():
    graph = Graph()
    x, y, z = graph.reals(3, gt=0)
    for _ in range(200):
        x, y, z = x * y + z, y * z + x, z * x + y
    assert not proves(graph.state(x > y), 200_000)


def test_a_long_sum_needs_no_deep_recursion():
    graph = Graph()
    x = graph.real(gt=0)
    assert proves(graph.state(sum(k * x for k in range(1, 3001)) == 3000 * 3001 // 2 * x))


def test_a_difference_in_the_domain_learns_the_order():
    graph = Graph()
    x, y, z, w, t = graph.reals(5)
    for condition in t <= z - x, x < y, y < z, x < w:
        graph.restrict(condition)
    graph.assume(t >= 0)
    assert proves(graph.state(2 * z > 2 * x + t))


def test_a_certificate_survives_nodes_that_no_step_uses():
    graph = Graph()
    x, y = graph.reals(2)
    part = x * x + y * y
    trace = graph.state(part - 2 * x * y >= 0)
    certificate, _ = find_certificate(trace, BUDGET)
    abs(part)
    check_certificate(trace, certificate)
