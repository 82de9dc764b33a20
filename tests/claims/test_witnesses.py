"""The engine's witnesses for the headline findings, confirmed from the papers' formulas on `fractions`.

Nothing here uses the code in claims/, apart from asking the engine for a witness.
"""

import itertools
import math
from fractions import Fraction

import pytest

import verify


@pytest.fixture
def witness(declared):
    def find(id):
        result = verify.check(declared[id], jobs=1)
        assert result.verdict == "refuted"
        assert [shown for shown in result.evidence.shown if "notation failed" in shown.text] == []
        return result.witness

    return find


def numbers(stored):
    return [numbers(entry) for entry in stored] if isinstance(stored, list) else Fraction(stored)


def park(stored):
    """n, m, the fitness as a dict over the points, and p."""
    n, m, f = stored["n"], stored["m"], numbers(stored["f"])
    for _ in range(n - 1):
        f = [entry for row in f for entry in row]
    assert min(f) > 0
    return n, m, dict(zip(itertools.product(range(m), repeat=n), f, strict=True)), state(stored["p"])


def state(stored):
    p = numbers(stored)
    assert all(sum(row) == 1 and min(row) >= 0 for row in p)
    return p


def step(f, p):
    mass = {x: f[x] * math.prod(p[i][letter] for i, letter in enumerate(x)) for x in f}
    return [
        [sum(mass[x] for x in f if x[i] == j) / sum(mass.values()) for j in range(len(p[i]))] for i in range(len(p))
    ]


def differences(p, q):
    return [x - y for one, other in zip(p, q) for x, y in zip(one, other)]


def lipschitz(stored):
    """The signed slopes of equation 1 between p and q, and K_1 without its factor R^2."""
    n, m, f, p = park(stored)
    q = state(stored["q"])
    delta = max(map(abs, differences(p, q)))
    assert 0 < delta <= Fraction(1, 2 * m)
    return [change / delta for change in differences(step(f, p), step(f, q))], 2 * math.comb(n, n // 2) * n


def test_proposition_1_fails_with_a_constant_free_of_the_fitness(witness):
    stored = witness("park.prop_1_uniform")
    slopes, constant = lipschitz(stored)
    assert max(map(abs, slopes)) > (2 * stored["m"]) ** stored["n"] * constant


def test_the_constant_of_case_1_is_too_small(witness):
    stored = witness("park.prop_1_case_1")
    slopes, constant = lipschitz(stored)
    values = park(stored)[2].values()
    assert max(slopes) >= (max(values) / min(values)) ** 2 * constant


def test_the_summation_step_drops_powers_of_m(witness):
    stored = witness("park.prop_1_summation")
    (n, m, f, p), delta = park(stored), Fraction(stored["delta"])
    assert 0 < delta <= Fraction(1, 2 * m)
    excess = {
        x: f[x] * (math.prod(p[i][x[i]] + delta for i in range(n)) - math.prod(p[i][x[i]] for i in range(n))) for x in f
    }
    largest = max(sum(excess[x] for x in f if x[0] == j) for j in range(m))
    # Both sides have been divided by f_max / f_min^2.
    bound = 2 * max(f.values()) * math.comb(n, n // 2) * sum(delta**k for k in range(1, n + 1))
    assert sum(excess.values()) + largest > bound


def test_the_printed_threshold_of_lemma_4_fails_with_a_positive_transient(witness):
    stored = witness("park.lemma_4_printed_threshold")
    f, (p,), A_3 = numbers(stored["others"]), state(stored["p"]), Fraction(stored["A_3"])
    f.append(f[2] + A_3 * (f[2] - f[0]) / p[3])
    assert 0 < f[0] < f[1] < f[2] < f[3] and min(p) > 0
    rates = [p[3] * (f[3] - f[a]) / (sum(f) if a == 0 else 2 * sum(f)) for a in range(3)]
    A = {a: p[3] * (f[3] - f[a]) / (f[a] - f[0]) for a in (1, 2)}
    K = max(math.log(2 / A[1]) / rates[0], math.log(1 / A[2]) / min(rates[:2]))
    assert K > 0

    def at(t, a):
        return p[a] * f[a] ** t / sum(p_k * f_k**t for p_k, f_k in zip(p, f))

    first = math.floor(2 * K) + 1
    assert any(at(t + 1, 2) >= (1 - min(rates)) * at(t, 2) for t in range(first, first + 8))


def bocu(stored):
    """The points present, each with its count and its fitness."""
    digits = "".join(map(str, range(stored["alpha"])))
    space = ["".join(x) for x in itertools.product(digits, repeat=stored["L"])]
    counts, f = numbers(stored["n"]), numbers(stored["f"])
    assert min(f) > 0 and len(set(f)) == len(space)
    assert all(count >= 0 and count.denominator == 1 for count in counts)
    return {x: (count, value) for x, count, value in zip(space, counts, f, strict=True) if count}


def schema_sides(stored, mutation, counts_copies=True):
    """E by listing parents and cuts, then S, a and p_m."""
    present, H, L = bocu(stored), stored["H"], stored["L"]
    p_c, p_m, others = Fraction(stored["p_c"]), Fraction(stored["p_m"]), stored["alpha"] - 1
    assert 0 <= p_c <= 1 and 0 <= p_m <= Fraction(1, 100)  # the paper's setting: a low rate, and two parents
    assert sum(count for count, _ in present.values()) >= 2
    places = [i for i in range(L) if H[i] != "*"]

    def ends_in_H(x):
        wrong = sum(x[i] != H[i] for i in places)
        if mutation == "locus":
            return (p_m / others) ** wrong * (1 - p_m) ** (len(places) - wrong)
        return {0: 1 - p_m * len(places) / L, 1: p_m / L / others}.get(wrong, 0)

    weights = {x: value * (count if counts_copies else 1) for x, (count, value) in present.items()}
    M, E = sum(count for count, _ in present.values()), 0
    for x, y in itertools.product(present, repeat=2):
        crossed = sum(ends_in_H(x[:k] + y[k:]) for k in range(1, L)) / Fraction(L - 1)
        E += M * weights[x] * weights[y] / sum(weights.values()) ** 2 * ((1 - p_c) * ends_in_H(x) + p_c * crossed)
    totals = {x: count * value for x, (count, value) in present.items()}
    S = M * sum(totals[x] for x in present if all(x[i] == H[i] for i in places)) / sum(totals.values())
    assert S > 0
    return E, S, p_c * (places[-1] - places[0] if places else 0) / (L - 1), p_m


def fixed_positions(stored):
    return len(stored["H"].replace("*", ""))


def test_the_schema_theorem_fails_as_printed_and_holds_there_with_the_other_sign(witness):
    stored = witness("bocu.theorem_2_2")
    E, S, a, p_m = schema_sides(stored, "spm")
    b = fixed_positions(stored) * p_m
    assert S * (1 - a - b) <= E < S * (1 - a + b)


def test_the_schema_theorem_fails_under_the_papers_own_selection(witness):
    stored = witness("bocu.theorem_2_2_own_selection")
    E, S, a, p_m = schema_sides(stored, "spm", counts_copies=False)
    assert S * (1 - a - fixed_positions(stored) * p_m) > E


def test_counting_distinct_symbols_fails_only_with_a_mutation_that_is_not_the_papers(witness):
    stored = witness("bocu.theorem_2_2_own_order")
    E, S, a, p_m = schema_sides(stored, "locus")
    assert S * (1 - a - len(set(stored["H"]) - {"*"}) * p_m) > E
    assert S * (1 - a - len(set(stored["H"]) - {"*"}) * p_m) <= schema_sides(stored, "spm")[0]


def test_the_printed_roulette_wheel_never_selects_a_point_that_is_present(witness):
    stored = witness("bocu.theorem_2_1")
    present = {int(x, stored["alpha"]) for x in bocu(stored)}
    selectable = {i for i in present if i >= 1 and i - 1 in present}
    assert selectable < present
