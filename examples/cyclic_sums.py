"""A proof of Nesbitt's inequality with a faulty step planted in it, and Shapiro's false generalisation."""

import numpy as np

from verify import Flaw, Reals, Sizes, Vector, chain, claim, forall

triples = forall(x=Vector(Reals(gt=0), 3))


def neighbours(x):
    """The sum of the next two entries, around the cycle."""
    return np.roll(x, -1) + np.roll(x, -2)


@claim("Step 1", role="step")
@triples
def cauchy_schwarz(x):
    """The Cauchy-Schwarz inequality, in Engel's form."""
    return sum(x / neighbours(x)) >= sum(x) ** 2 / (x @ neighbours(x))


@claim("Step 2", role="step", flaw=Flaw("error", "The first link gives away too much.", where=2))
@triples
def denominator(x):
    """Bound each product by a mean of squares."""
    return chain(sum(x) ** 2 / (x @ neighbours(x)), ">=", sum(x) ** 2 / (2 * x @ x), ">=", 3 / 2)


@claim("Nesbitt's inequality", uses=[cauchy_schwarz, denominator])
@triples
def nesbitt(x):
    r"""$a/(b + c) + b/(c + a) + c/(a + b) \ge 3/2$."""
    return sum(x / neighbours(x)) >= 3 / 2


@claim("Shapiro's inequality", flaw=Flaw("error", "It fails for even $n$ from 14, and odd $n$ from 25."))
@forall(n=Sizes(12, 14), x=lambda n: Vector(Reals(gt=0), n))
def shapiro(n, x):
    """The cyclic sum of $n$ terms is at least $n/2$."""
    return sum(x / neighbours(x)) >= n / 2
