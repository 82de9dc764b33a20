"""Library functions at the edges: lists that are reused, lone or many arguments, infinities and deep recursion."""

import pytest

SETUP = "import statistics, sympy\nfrom sympy.utilities.iterables import multiset_derangements, ordered_partitions\n"
HOLDING = [
    "return sorted(ordered_partitions(6, 3)) == [[1, 1, 4], [1, 2, 3], [2, 2, 2]]",
    "return sorted(multiset_derangements([1, 2, 3, 3])) == [[3, 3, 1, 2], [3, 3, 2, 1]]",
    "return len([p.reverse() for p in ordered_partitions(7, 2)]) == 3",
    "return sympy.gcd([-3]) == 3 == sympy.lcm(np.array([-3])) and sympy.gcd([]) == 0 and sympy.lcm([]) == 1",
    "return sympy.gcd(4, 6, 9) == 1 and sympy.lcm(*range(1, 7)) == 60 and sympy.lcm(0, 5) == 0",
    "return sympy.gcd(1 / 2, -3 / 4) == 1 / 4 and sympy.lcm(1 / 2, 3 / 4) == 3 / 2",
    "return 1.5707 < math.atan(math.inf) < 1.5708 and -1.5708 < np.arctan([0, -math.inf])[1] < -1.5707",
    "return math.tanh(-math.inf) == -1 == math.erf(-math.inf) and math.erfc(math.inf) == 0",
    "law = statistics.NormalDist(1, 2)\nreturn law.cdf(math.inf) == 1 and law.cdf(-math.inf) == 0",
]
REFUSED = {
    "return math.sin(math.inf) < 2": "Treat the infinite case apart",
    "def total(n):\n    return n and n + total(n - 1)\nreturn total(10**5) > 0": "write it as a loop",
    "return sympy.gcd(math.sqrt(2), 2) == 1": "no irrational number",
}


@pytest.mark.parametrize("body", HOLDING)
def test_holds(expect_holding, body):
    expect_holding(SETUP + body)


@pytest.mark.parametrize("body", REFUSED)
def test_refused_with_a_remedy(expect_refusal, body):
    expect_refusal(SETUP + body, REFUSED[body])
