"""Number theory and combinatorics."""

from itertools import combinations
from math import factorial, isqrt

from verify import Flaw, Integers, Permutations, Sizes, Subsets, assume, claim, e, exp, forall, pi, sqrt


@claim("Converse of Fermat's theorem", flaw=Flaw("error", "There are pseudoprimes."))
@forall(n=Integers(2, 10**6))
def fermat_converse(n):
    """If $n$ divides $2^n - 2$, it is prime."""
    assume(pow(2, n, n) == 2 % n)
    return all(n % d != 0 for d in range(2, isqrt(n) + 1))


@claim("Robbins's bounds")
@forall(n=Integers(1, 300))
def stirling(n):
    """The error of Stirling's formula, from both sides."""
    estimate = sqrt(2 * pi * n) * (n / e) ** n
    return estimate * exp(1 / (12 * n + 1)) < factorial(n) < estimate * exp(1 / (12 * n))


@claim("Sums and differences", flaw=Flaw("error", "Some sets have more sums than differences."))
@forall(A=Subsets(15))
def fewer_sums(A):
    r"""Addition commutes and subtraction does not, so $|A + A| \le |A - A|$."""
    return len({a + b for a in A for b in A}) <= len({a - b for a in A for b in A})


@claim("Diaconis and Graham's inequality")
@forall(n=Sizes(1, 6), s=lambda n: Permutations(n))
def displacement(n, s):
    """The total displacement lies between the number of inversions and twice that."""
    inversions = sum(a > b for a, b in combinations(s, 2))
    return inversions <= sum(abs(s[i] - i) for i in range(n)) <= 2 * inversions
