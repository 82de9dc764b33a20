"""The claims in examples/, against what the literature says of them."""

import math
from fractions import Fraction
from pathlib import Path

import pytest

import verify

VERDICTS = {
    "counting.fermat_converse": "refuted",
    "counting.stirling": "proved",
    "counting.fewer_sums": "refuted",
    "counting.displacement": "proved",
    "cyclic_sums.cauchy_schwarz": "proved",
    "cyclic_sums.denominator": "refuted",
    "cyclic_sums.nesbitt": "proved",
    "cyclic_sums.shapiro": "refuted",
    "matrices.determinant_of_product": "proved",
    "matrices.leading_minors": "refuted",
    "matrices.spectral_radius": "proved",
    "probability.markov": "proved",
    "probability.binomial_mean": "proved",
    "probability.pinsker": "tested",
    "probability.divergence_triangle": "refuted",
}


@pytest.fixture(scope="module")
def results():
    return {claim.id: claim for claim in verify.check(Path(__file__).parents[1] / "examples").claims}


def test_each_claim_gets_its_verdict_and_declares_its_flaw(results):
    assert {name: claim.verdict for name, claim in results.items()} == VERDICTS
    assert all(claim.ok for claim in results.values())


def test_the_least_pseudoprime_is_found(results):
    assert results["counting.fermat_converse"].witness == {"n": "341"}  # OEIS A001567


def test_the_least_set_with_more_sums_is_conways(results):
    conway = {0, 2, 3, 4, 7, 11, 12, 14}
    assert set(map(int, results["counting.fewer_sums"].witness["A"])) in (conway, {14 - a for a in conway})


def test_shapiros_inequality_first_fails_with_fourteen_terms(results):
    x = list(map(Fraction, results["cyclic_sums.shapiro"].witness["x"]))
    assert len(x) == 14 and sum(x[i - 2] / (x[i - 1] + x[i]) for i in range(14)) < 7


def test_the_matrix_is_the_textbooks(results):
    assert results["matrices.leading_minors"].witness == {"n": 2, "A": [["0", "0"], ["0", "-1"]]}


def test_two_outcomes_break_the_triangle_inequality(results):
    p, q, r = (list(map(Fraction, results["probability.divergence_triangle"].witness[name])) for name in "pqr")
    assert len(p) == 2 and sum((a - b) * math.log(b / c) for a, b, c in zip(p, q, r)) > 0


def test_the_planted_step_is_the_gap(results):
    proof = results["cyclic_sums.nesbitt"].proof
    assert (proof.state, proof.faults) == ("gap", ["cyclic_sums.denominator"])
