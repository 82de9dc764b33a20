"""The constants that the paper's proofs give. In section 4, p(0) fixes them, and a_j has the index j - 1.

Park gives no rate past a_2, so for j >= 3 the rate c_j and the 2 in K_j are ours. His rate for a_2 is L / (2D),
which gives our c_2 if L stands for its limit.
"""

import math

from verify import log

from .model import b, below, coordinates, u, v


def spread(f):
    """R."""
    return f.max() / f.min()


def central_binomial(n):
    """math.comb(n, n // 2), in a form that a proof for every n can read."""
    return math.prod((n - j) / (n // 2 - j) for j in range(n // 2))


def K_1(n, R):
    return 2 * R**2 * central_binomial(n) * n


def K_2(n, m, R):
    return (2 * m) ** n * K_1(n, R)


def c_v(x):
    """Lemma 3's c."""
    return x.p[u] * x.g(u, v) / x.F


class Constants:
    """Those that the proof of Lemma 4 derives from one coordinate of p(0)."""

    def __init__(self, x):
        self.x, self.middle = x, range(1, x.m - 1)
        # c_v, c_2, ..., c_{m-1}
        self.rates = [x.p[u] * x.g(u, a) * (1 / x.F if a == v else 1 / (2 * x.U)) for a in range(x.m - 1)]
        self.c = min(self.rates)

    def A(self, a):
        return self.x.p[u] * self.x.g(u, a) / self.x.G(a, v)

    def threshold(self, a, numerator):
        """ln(numerator / A_j) / min(c_v, c_2, ..., c_{j-1})."""
        return log(numerator / self.A(a)) / min(self.rates[:a])

    def K(self):
        return max(self.threshold(a, 2) for a in self.middle) if self.x.m > 2 else 0

    def L(self, a, state):
        return self.x.p[u] * self.x.g(u, a) - self.x.G(a, v) * below(state[0], a)


def overall_constants(f, p):
    """Theorem 2's c and K."""
    each = [Constants(x) for x in coordinates(f, p)]
    return min(constants.c for constants in each), max(constants.K() for constants in each)


def c_best(f, p):
    """Our rate for Theorem 1, where the paper has none."""
    f_max = f.max()
    return min(x.p[u] * x.g(u, b) / f_max for x in coordinates(f, p))
