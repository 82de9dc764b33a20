"""A rational hashes as the Fraction or the integer that it equals, so that a set finds one by the other."""

import sys
from fractions import Fraction

import pytest

from verify import Q

MODULUS = sys.hash_info.modulus


@pytest.mark.parametrize("denominator", [1, 3, 10**30 + 1, MODULUS, 2 * MODULUS])
@pytest.mark.parametrize("numerator", [0, 1, -1, -2, 7, MODULUS, -MODULUS - 1, -(10**40)])
def test_the_hash_is_pythons(numerator, denominator):
    assert hash(Q(numerator, denominator)) == hash(Fraction(numerator, denominator))
