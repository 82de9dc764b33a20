"""The domains and hypotheses that several of Bocu's claims share."""

from itertools import combinations

from verify import Choice, Integers, Reals, Sizes, Vector, assume, forall

from .model import STAR
from .small_spaces import representation, schemata

ALPHABETS = Sizes(2, 3)
PROBABILITY = Reals(ge=0, le=1)


def lengths(alpha):
    return Sizes(2, 4 if alpha == 2 else 2)


def schema(alpha, L):
    return Choice(*schemata(alpha, L))


def population(alpha, L):
    """Of any size M, which is the sum of the counts."""
    return Vector(Integers(0), alpha**L)


def fitness(alpha, L):
    return Vector(Reals(gt=0), alpha**L)


every_space = forall(alpha=ALPHABETS, L=lengths)
every_schema = forall(alpha=ALPHABETS, L=lengths, H=schema)
every_population = forall(n=population, f=fitness)
every_rate = forall(p_c=PROBABILITY, p_m=PROBABILITY)
# The proof of Theorem 2.2 is "for low values of p_m", so a counterexample must have one.
low_mutation_rate = forall(p_c=PROBABILITY, p_m=Reals(ge=0, le=1 / 100))


# At any size, points and schemata are vectors of digits.


def point(alpha, L):
    return Vector(Integers(0, alpha - 1), L)


def some_points(alpha, L, N):
    return Vector(point(alpha, L), N)


any_schema = forall(alpha=Sizes(2), L=Sizes(2), H=lambda alpha, L: Vector(Integers(STAR, alpha - 1), L))
any_population = forall(N=Sizes(1), n=lambda N: Vector(Integers(0), N), f=lambda N: Vector(Reals(gt=0), N))


def assume_represented(alpha, n, H):
    assume(representation(alpha, n, H) > 0)


def assume_breeding(n, f):
    """The paper's own setting, in which a counterexample must lie: two parents, and an injective fitness."""
    assume(sum(n) >= 2)
    assume_injective(f)


def assume_injective(f):
    """Definition 2.10. A counterexample must meet it. The claims that hold do so without it."""
    assume([one != other for one, other in combinations(f, 2)])
