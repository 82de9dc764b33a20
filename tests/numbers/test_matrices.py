import math
import random
from itertools import combinations, permutations

import numpy as np
import pytest

from verify import Q, pi, sqrt
from verify.numbers.matrices import determinant, inverse, rank
from verify.numbers.recipes import enclosure


def leibniz(rows):
    return sum(
        (-1) ** sum(a > b for a, b in combinations(order, 2)) * math.prod(row[j] for row, j in zip(rows, order))
        for order in permutations(range(len(rows)))
    )


def random_matrix(size):
    source = random.Random(size)
    return np.array([[Q(source.randint(-9, 9), source.randint(1, 5)) for _ in range(size)] for _ in range(size)])


def encloses(ball, value):
    return abs(enclosure(ball) - enclosure(value)) < 1e-20


@pytest.mark.parametrize("size", range(1, 7))
def test_both_determinants_agree_with_the_sum_over_permutations(size):
    matrix = random_matrix(size)
    assert determinant(matrix) == leibniz(matrix)
    assert encloses(determinant(matrix * pi), leibniz(matrix) * pi**size)


@pytest.mark.parametrize("size", range(1, 5))
def test_both_inverses_undo_the_matrix(size):
    matrix = random_matrix(size)
    assert (inverse(matrix) @ matrix == np.eye(size, dtype=object)).all()
    assert all(map(encloses, (inverse(matrix * pi) @ matrix * pi).flat, np.eye(size, dtype=object).flat))


def test_the_hilbert_matrix_is_beyond_floats_but_exact():
    hilbert = [[Q(1, i + j + 1) for j in range(15)] for i in range(15)]
    assert rank(hilbert) == 15
    assert inverse(hilbert).sum() == 15**2
    assert determinant([row[:5] for row in hilbert[:5]]) == Q(1, 266_716_800_000)  # OEIS A005249


def test_rank_with_irrational_entries():
    assert rank([[0, sqrt(2), 1], [0, 1, sqrt(3)], [0, 0, 0]]) == 2
