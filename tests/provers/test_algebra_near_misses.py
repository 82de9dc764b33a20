"""Tight inequalities with roots, perturbed at random. Whatever the kernel accepts must hold on a grid."""

import itertools
import random
from fractions import Fraction

from flint import fmpz

from tests.provers.graphs import build
from verify.kernel.proofs import Rejected
from verify.kernel.theorem import check
from verify.provers import algebra

WORK, TRIES = 100_000, 8
SCALE = 10**30  # a root is enclosed between multiples of its reciprocal
GRID = [Fraction(x) for x in ("0", "1/100", "1/2", "99/100", "1", "101/100", "2", "100")]
SLIPS = [Fraction(sign, 10**digits) for sign in (-1, 1) for digits in (1, 3, 12)]

# Each says that a sum is nonnegative where x, y >= 0. Its terms (c, r, q) are c times the q-th root of r.
SUMS = [
    lambda x, y: [(x + y, 1, 1), (-2, x * y, 2)],
    lambda x, y: [(2 * x + y, 1, 1), (-3, x * x * y, 3)],
    lambda x, y: [(1, x, 2), (1, y, 2), (-1, x + y, 2)],
    lambda x, y: [(1, 2 * (x + y), 2), (-1, x, 2), (-1, y, 2)],
    lambda x, y: [(1, x * x + 1, 2), (1, y * y + 1, 2), (-1, (x + y) ** 2 + 4, 2)],
    lambda x, y: [(x + y, 1, 1), (-1, (x - y) ** 2, 2)],
    lambda x, y: [(x + y + 2, 1, 1), (-2, x, 2), (-2, y, 2)],
    lambda x, y: [(x**3 + y**3 + 1, 1, 1), (-3 * x * y, 1, 1)],
    lambda x, y: [(x**4 * y**2 + x**2 * y**4 + 1, 1, 1), (-3 * x**2 * y**2, 1, 1)],
    lambda x, y: [((x * x + 1) * (y * y + 1), 1, 1), (-((x + y) ** 2), 1, 1)],
]


def inequality(graph, terms, weights, strict):
    parts = zip(weights, terms(*graph.reals(2, ge=0)))
    total = sum((c if q == 1 else c * r ** Fraction(1, q)) * weight for weight, (c, r, q) in parts)
    return total > 0 if strict else total >= 0


def term_at_most(c, r, q):
    scaled = Fraction(r) * SCALE**q
    low = int(fmpz(int(scaled)).root(q))
    high = low if low**q == scaled else low + 1
    return c * Fraction(high if c > 0 else low, SCALE)


def fails_on_grid(terms, weights, strict):
    points = itertools.product(GRID, repeat=2)
    least = min(sum(w * term_at_most(*term) for w, term in zip(weights, terms(*point))) for point in points)
    return least <= 0 if strict else least < 0


def is_accepted(goal, proof):
    try:
        check(goal, proof)
    except Rejected:
        return False
    return True


def test_no_perturbed_inequality_that_fails_at_a_point_is_proved():
    source, false, proved = random.Random(0), 0, 0
    for terms in SUMS:
        ones = [1] * len(terms(1, 1))
        # The search gives up on much that is false, so the kernel is also shown the proof of the true neighbour.
        borrowed = algebra.attempt(build(inequality, terms, ones, False), 10 * WORK).proof
        assert is_accepted(build(inequality, terms, ones, False), borrowed)
        for _ in range(TRIES):
            claim = terms, [1 + source.choice([0, *SLIPS]) for _ in ones], source.random() < 0.25
            goal, fails = build(inequality, *claim), fails_on_grid(*claim)
            accepted = is_accepted(goal, algebra.attempt(goal, WORK).proof) or is_accepted(goal, borrowed)
            assert not (accepted and fails)
            false, proved = false + fails, proved + accepted
    assert false >= len(SUMS) * TRIES // 2 and proved >= len(SUMS)
