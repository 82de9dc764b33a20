"""Bocu's model against reference values, and against a brute force over individuals on `fractions`."""

import itertools
import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

import verify
from verify import Q

# Model-labelled, with the fitness one more than the point read in base alpha.
REFERENCE = [
    (2, "000 000 011 110", "0*0", "1/2", "1/10", "spm", "by_individual", "38/39"),
    (2, "000 000 011 110", "0*0", "1/2", "1/10", "locus", "by_individual", "4289/4225"),
    (2, "000 000 011 110", "0*0", "1/2", "1/10", "spm", "by_type", "104/135"),
    (3, "00 12 12 21", "12", "1/4", "1/10", "spm", "by_individual", "453/245"),
    (3, "00 12 12 21", "12", "1/4", "1/10", "locus", "by_type", "5643/5000"),
    (3, "012 201", "0*1", "1", "1/4", "locus", "by_individual", "441/1352"),
]


@pytest.fixture(scope="module")
def model(papers):
    return verify.load(papers / "bocu" / "model.py")


@pytest.fixture(scope="module")
def small(papers):
    return verify.load(papers / "bocu" / "small_spaces.py")


def by_definition(model, small, alpha, individuals, H, p_c, p_m, mutation):
    """The expectation that the theorem for every size speaks of, with only the points present listed."""
    counts = Counter(individuals)
    n, f = np.array(list(counts.values()), dtype=object), np.array([Q(int(x, alpha) + 1) for x in counts])
    population = model.Population(np.array([small.word(x) for x in counts]), n, f)
    return population.expectation(alpha, small.word(H), p_c, p_m, getattr(model, mutation))


def vectors(alpha, individuals):
    size = alpha ** len(individuals[0])
    counts = Counter(int(x, alpha) for x in individuals)
    return np.array([counts[i] for i in range(size)], dtype=object), np.array([Q(i + 1) for i in range(size)])


def mutate(alpha, x, p_m, mutation):
    """Every outcome of the random choices, with repeats."""
    others = [[str(s) for s in range(alpha) if str(s) != symbol] for symbol in x]
    if mutation == "spm":
        yield x, 1 - p_m
        for k in range(len(x)):
            for symbol in others[k]:
                yield x[:k] + symbol + x[k + 1 :], p_m / len(x) / (alpha - 1)
    elif x:
        for rest, chance in mutate(alpha, x[1:], p_m, mutation):
            yield x[0] + rest, chance * (1 - p_m)
            for symbol in others[0]:
                yield symbol + rest, chance * p_m / (alpha - 1)
    else:
        yield "", 1


def couples(alpha, individuals, p_c, p_m, mutation):
    """The law of the two children of one mating."""
    law, L, total = Counter(), len(individuals[0]), sum(int(x, alpha) + 1 for x in individuals)
    for x, y in itertools.product(individuals, repeat=2):
        parents = Fraction((int(x, alpha) + 1) * (int(y, alpha) + 1), total**2)
        for cut in range(1, L + 1):  # a cut after the last locus is no crossover
            crossed = parents * (1 - p_c if cut == L else p_c / (L - 1))
            for first, one in mutate(alpha, x[:cut] + y[cut:], p_m, mutation):
                for second, other in mutate(alpha, y[:cut] + x[cut:], p_m, mutation):
                    law[first, second] += crossed * one * other
    return law


@pytest.mark.parametrize(("alpha", "population", "H", "p_c", "p_m", "mutation", "selection", "E"), REFERENCE)
def test_reference_expectations(model, small, alpha, population, H, p_c, p_m, mutation, selection, E):
    n, f = vectors(alpha, population.split())
    assert small.expectation(alpha, n, f, H, Q(p_c), Q(p_m), mutation, getattr(model, selection)) == Q(E)
    if selection == "by_individual":
        assert by_definition(model, small, alpha, population.split(), H, Q(p_c), Q(p_m), mutation) == Q(E)


@pytest.mark.parametrize("mutation", ["spm", "locus"])
@pytest.mark.parametrize(("alpha", "L"), [(2, 2), (2, 3), (2, 4), (3, 2)])
def test_every_schema_matches_the_brute_force(model, small, alpha, L, mutation):
    source = random.Random(f"{alpha} {L}")
    individuals = ["".join(str(source.randrange(alpha)) for _ in range(L)) for _ in range(4)]
    law = couples(alpha, individuals, Fraction(2, 3), Fraction(1, 7), mutation)
    n, f = vectors(alpha, individuals)
    schemata = small.schemata(alpha, L)
    assert len(set(schemata)) == (alpha + 1) ** L
    for H in schemata:
        hits = {x for couple in law for x in couple if all(s in ("*", symbol) for s, symbol in zip(H, x))}
        expected = 2 * sum(chance * ((x in hits) + (y in hits)) for (x, y), chance in law.items())
        assert small.expectation(alpha, n, f, H, Q(2, 3), Q(1, 7), mutation) == Q(str(expected))
        assert by_definition(model, small, alpha, individuals, H, Q(2, 3), Q(1, 7), mutation) == Q(str(expected))


@pytest.mark.parametrize("mutation", ["spm", "locus"])
@pytest.mark.parametrize("individuals", [["01", "10"], ["00", "11", "11"], ["00", "01", "01", "11"]])
def test_the_next_population_matches_the_brute_force(model, small, individuals, mutation):
    M, law = len(individuals), couples(2, individuals, Fraction(1, 3), Fraction(1, 5), mutation)
    expected = Counter()
    for (first, one), (second, other) in itertools.product(law.items(), repeat=2):
        expected[tuple(map((first + second)[:M].count, ["00", "01", "10", "11"]))] += one * other
    found = small.next_populations(2, 2, M, model.by_individual(*vectors(2, individuals)), Q(1, 3), Q(1, 5), mutation)
    assert found == {counts: Q(str(chance)) for counts, chance in expected.items()}


@pytest.mark.parametrize(("H", "measures"), [("*1*10", (3, 2, 3)), ("*0*", (1, 1, 0)), ("**", (0, 0, 0))])
def test_the_measures_of_a_schema(model, small, H, measures):
    assert (model.order(small.word(H)), small.printed_order(H), model.defining_length(small.word(H))) == measures


def test_the_representation_and_the_utility_of_a_schema(model, small):
    X = np.array([small.word(x) for x in ("000", "011", "010")])
    population = model.Population(X, np.array([2, 5, 1], dtype=object), np.array([Q(1), Q(4), Q(3)]))
    assert (population.representation(small.word("0*0")), population.utility(small.word("0*0"))) == (3, Q(5, 3))


def test_the_wheel_selects_each_point_on_its_share_of_a_grid(model):
    wheel = model.repaired_wheel(np.array([2, 0, 1, 5], dtype=object), np.array([Q(3), Q(9), Q(1), Q(2)]))
    assert [wheel.select(Q(k, 2)) for k in range(12)] == [0] * 6 + [2] * 2 + [3] * 4
    assert list(wheel.law()) == [Q(1, 2), 0, Q(1, 6), Q(1, 3)]
