"""Known mathematics, at standard effort and with no hints. The expected results are from the literature."""

import math
from fractions import Fraction
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import verify

CORPUS = Path(__file__).parents[1] / "benchmarks" / "corpus.py"


@pytest.fixture(scope="module")
def corpus():
    return {claim.id.partition(".")[2]: claim for claim in verify.check(CORPUS).claims}


def numbers(witness):
    return [Fraction(x) for value in witness.values() for x in (value if isinstance(value, list) else [value])]


@pytest.mark.parametrize(
    ("name", "witness"),
    [
        ("euler_primes", {"n": "40"}),
        ("cyclotomic", {"n": "105"}),
        ("chebyshev_bias", {"n": "26861"}),
        ("single_point", {"x": "3/7"}),
        ("small_interval", {"x": "2/5"}),
        ("small_entries", {"n": 1, "x": ["6"]}),
        ("borwein", {}),
        ("exp_rounding", {}),
    ],
)
def test_least_witnesses(corpus, name, witness):
    assert (corpus[name].verdict, corpus[name].witness) == ("refuted", witness)


@pytest.mark.parametrize(("name", "most"), [("shapiro_14", 99), ("simpson", 9), ("olympiad_constant", 50), ("dice", 9)])
def test_witnesses_in_small_integers(corpus, name, most):
    assert corpus[name].verdict == "refuted"
    assert all(x.denominator == 1 and abs(x) <= most for x in numbers(corpus[name].witness))


def test_shapiro_witness_by_fractions(corpus):
    x = numbers(corpus["shapiro_14"].witness)
    assert sum(x[i] / (x[(i + 1) % 14] + x[(i + 2) % 14]) for i in range(14)) < 7


def test_wagner_witness_by_floats(corpus):
    tree = nx.Graph(corpus["wagner"].witness["tree"]["edges"])
    assert nx.is_tree(tree) and len(tree) == 19
    total = np.linalg.eigvalsh(nx.to_numpy_array(tree))[-1] + len(nx.max_weight_matching(tree))
    assert total < math.sqrt(18) + 1 - 1e-6
    assert corpus["wagner"].evidence.second_opinion


def test_divergence_witness_has_small_weights(corpus):
    for row in corpus["divergence_triangle"].witness.values():
        shares = [Fraction(x) for x in row]
        assert max(shares) * math.lcm(*(x.denominator for x in shares)) <= 3


def test_strict_schur_fails_by_equality_on_the_boundary(corpus):
    assert sorted(numbers(corpus["schur_strict"].witness)) == [0, 1, 1]
    assert corpus["schur_strict"].parts[0].only_equality


def test_a_quotient_is_refuted_where_it_is_defined(corpus):
    a, b = numbers(corpus["quotient"].witness)
    assert a / (b - 1) == 4


@pytest.mark.parametrize("name", ["am_gm", "nesbitt", "schur", "bernoulli", "mantel", "rump"])
def test_proved(corpus, name):
    assert corpus[name].verdict == "proved"


@pytest.mark.parametrize("name", ["shapiro_6", "gibbs", "log_bound"])
def test_no_false_alarm(corpus, name):
    assert corpus[name].verdict in ("tested", "proved")


def test_mantel_counts_the_triangle_free_graphs(corpus):
    assert corpus["mantel"].instances == 107  # OEIS A006785


def test_vacuous_undefined_and_tied(corpus):
    assert corpus["impossible_product"].verdict == "vacuous" and corpus["impossible_product"].trusts
    assert corpus["nesbitt_closed"].verdict == "undefined"
    assert corpus["pythagoras"].verdict == "proved"
