"""Park's model against closed forms, and against a brute force on `fractions`."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

import verify
from verify import Q
from verify.instances.witness import confirm
from verify.language.recorder import Recorder

SHAPES = [(1, 2), (1, 4), (2, 2), (2, 3), (3, 2), (3, 3)]


@pytest.fixture(scope="module")
def model(papers):
    return verify.load(papers / "park" / "model.py")


def exact(values):
    return np.frompyfunc(lambda x: Q(x.numerator, x.denominator), 1, 1)(np.array(values, dtype=object))


def plain(values):
    return np.frompyfunc(lambda x: Fraction(int(x.numerator), int(x.denominator)), 1, 1)(values).tolist()


def instance(n, m):
    source = random.Random(f"{n} {m}")
    f = {x: source.randint(1, 9) for x in itertools.product(range(m), repeat=n)}
    rows = [[source.randint(1, 5) for _ in range(m)] for _ in range(n)]
    return f, [[Fraction(weight, sum(row)) for weight in row] for row in rows]


def table(f, n, m):
    return exact(list(f.values())).reshape((m,) * n)


def brute_force_step(f, p):
    """Weigh every point by its fitness, and read off the marginals."""
    weights = {x: f[x] * math.prod(row[letter] for row, letter in zip(p, x)) for x in f}
    total = sum(weights.values())
    return [
        [sum(weight for x, weight in weights.items() if x[i] == j) / total for j in range(len(row))]
        for i, row in enumerate(p)
    ]


def test_one_step_worked_by_hand(model):
    # The points 00, 01, 10, 11 have the weights 1/8, 6/8, 3/8, 15/8.
    f, p = exact([[1, 2], [3, 5]]), exact([[Fraction(1, 2)] * 2, [Fraction(1, 4), Fraction(3, 4)]])
    assert plain(model.h(f, p) * 25) == [[7, 18], [4, 21]]


def test_gaps_and_bounds_worked_by_hand(model):
    f, p = exact([[1, 2], [4, 9]]), exact([[Fraction(1, 2)] * 2] * 2)
    first, second = model.coordinates(f, p)
    assert (first.g(1, 0), first.G(1, 0), first.F, first.U) == (3, 7, 11, 16)
    assert (second.g(1, 0), second.G(1, 0), second.F, second.U) == (1, 5, 13, 16)


@pytest.mark.parametrize(("n", "m"), SHAPES)
def test_equation_1_and_orbits_match_the_brute_force(model, n, m):
    f, p = instance(n, m)
    expected = [p]
    for _ in range(3):
        expected.append(brute_force_step(f, expected[-1]))
    assert plain(model.h(table(f, n, m), exact(p))) == expected[1]
    assert [plain(state) for state in model.orbit(table(f, n, m), exact(p), 3)] == expected


@pytest.mark.parametrize(("time", "steps"), [(Q(-7), 0), (Q(0), 1), (Q(3, 2), 2), (Q(2), 3), (Q(7, 2), 4)])
def test_the_state_after_a_transient_is_the_first_one_strictly_past_it(model, time, steps):
    f, p = instance(2, 2)
    expected = p
    for _ in range(steps):
        expected = brute_force_step(f, expected)
    assert plain(model.first_state_after(time, table(f, 2, 2), exact(p), 4)) == expected


@pytest.mark.parametrize(("n", "m", "order_types"), [(2, 2, 2), (2, 3, 42)])
def test_monotonic_ascending_arrays_are_the_standard_young_tableaux(model, n, m, order_types):
    def ascending_rows(values):
        if not values:
            yield []
        for row in itertools.combinations(values, m):
            for rest in ascending_rows([x for x in values if x not in row]):
                yield [row, *rest]

    arrays = [exact(rows) for rows in ascending_rows(list(range(m**n)))]
    # Each tableau comes once for each order of its rows.
    assert sum(bool(model.is_monotonic(f)) for f in arrays) == order_types * math.factorial(m)


def test_crossover_worked_by_hand(model):
    # The child is 1 only if both parents are.
    Pr = exact([[[1, 0], [1, 0]], [[1, 0], [0, 1]]])
    assert plain(model.T_c(Pr, exact([Fraction(1, 3), Fraction(2, 3)])) * 9) == [5, 4]


def test_a_large_sample_follows_equation_1_and_a_single_point_does_not(model):
    f, p = instance(2, 3)
    large = model.sampled_generation(table(f, 2, 3), exact(p), 4000, random.Random(0))
    assert abs(np.array(plain(large)) - np.array(brute_force_step(f, p))).max() < Fraction(1, 30)
    single = model.sampled_generation(table(f, 2, 3), exact(p), 1, random.Random(0))
    assert [sorted(row) for row in plain(single)] == [[0, 0, 1]] * 2


def test_the_central_binomial_coefficient(papers):
    central_binomial = verify.load(papers / "park" / "constants.py").central_binomial
    assert [central_binomial(n) for n in range(1, 12)] == [math.comb(n, n // 2) for n in range(1, 12)]


def test_lemma_4s_constants_worked_by_hand(model, papers):
    # f = (1, 2, 4, 8) from a uniform start: F = U = 15, A_2 = 3/2 and A_3 = 1/3.
    x = model.Coordinate(exact([1, 2, 4, 8]), exact([[Fraction(1, 4)] * 4]))
    constants = verify.load(papers / "park" / "constants.py").Constants(x)
    assert constants.rates == [Q(7, 60), Q(1, 20), Q(1, 30)]
    assert constants.c == Q(1, 30)
    assert Q("2.465") < constants.threshold(1, 2) < Q("2.466")  # (60/7) ln(4/3)
    assert Q("35.835") < constants.K() < Q("35.836")  # 20 ln 6
    assert constants.L(2, exact([[Fraction(1, 8), Fraction(1, 8), Fraction(1, 4), Fraction(1, 2)]])) == Q(1, 4)


@pytest.mark.parametrize(("horizon", "statements"), [(1419, 0), (1420, 8)])
def test_theorem_2_counts_a_long_orbit_only_once_it_has_passed_its_transient(declared, horizon, statements):
    # With f = 1 + x + y and a uniform start, c_2 = 1/256 and A_3 = 1/8, so (m - 2) K = 512 ln 16.
    f, p = exact([[1 + x + y for y in range(4)] for x in range(4)]), exact([[Fraction(1, 4)] * 4] * 2)
    run = Recorder(declared["park.theorem_2_long_orbits"])
    run.run({"m": 4, "T": horizon, "f": f, "p": p})
    assert [bool(entry.value) for entry in run.entries if entry.kind == "state"] == [True] * statements


@pytest.mark.parametrize(("name", "more"), [("lemma_2", {}), ("lemma_4", {"i": "1"}), ("theorem_2", {})])
def test_the_results_hold_past_a_transient_with_two_variables(declared, name, more):
    """Their own runs stop at t = 1. Here A_2 = 8/5 and c_v = 9/215, so K = ln(5/4) / c_v is between 5 and 6."""
    f = [[str(x + y) for y in (1, 2, 10)] for x in (1, 2, 10)]
    point = {"n": 2, "m": 3, "f": f, "p": [["1/2", "3/10", "1/5"]] * 2} | more
    outcomes = [confirm(declared[f"park.{name}"], point | {"t": t}, {}).outcome for t in (5, 6, 7)]
    assert outcomes == ["skipped", "holds", "holds"]
