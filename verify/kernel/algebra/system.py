"""What is known of some real unknowns: the signs that certain polynomials in them may have.

Every fact that is added follows from those that were given. A fact may be lost, which only makes a refutation harder.
"""

from collections.abc import Iterable
from typing import NamedTuple

from verify.kernel.algebra.polynomials import CALL, Factors, Polynomial, Ring, factored, product
from verify.kernel.proofs import Work
from verify.kernel.sign_sets import ANY, NEGATIVE, NONZERO, POSITIVE, ZERO, added, multiplied, negated, raised


class Fact(NamedTuple):
    """The product of the factors has one of the signs."""

    factors: Factors  # irreducible
    signs: int
    failing: bool = False  # it comes from the failure of the statement; only the search reads this


def fact_of(factors: Iterable[tuple[Polynomial, int]], signs: int, work: Work, failing: bool = False) -> Fact:
    """The same, of factors that need not be irreducible. Their exponents are positive."""
    found: Factors = []
    for polynomial, exponent in factors:
        constant, parts = factored(polynomial, work)
        if constant == 0:
            return Fact([], ANY if signs & ZERO else 0, failing)
        if constant < 0 and exponent % 2:
            signs = negated(signs)
        for part, count in parts:
            earlier = sum(k for other, k in found if other == part)
            found = [pair for pair in found if pair[0] != part] + [(part, earlier + count * exponent)]
    return Fact(found, signs, failing)


class System:
    """It does not change once it is made."""

    ROUNDS = 2  # a fact may simplify one that came before it

    def __init__(self, ring: Ring, facts: Iterable[Fact], work: Work) -> None:
        self.ring, self.work = ring, work
        self.unknowns = list(ring.gens())
        self.unknown_signs = [ANY] * len(self.unknowns)
        self.contradictory = False
        self.facts = list(facts)
        for _ in range(self.ROUNDS):
            given, self.facts = self.facts, []
            self.unknown_signs = [ANY] * len(self.unknowns)
            for fact in sorted(given, key=lambda fact: sum(len(factor) for factor, _ in fact.factors)):
                self._add(fact)

    def extended(self, *facts: Fact) -> "System":
        system = System(self.ring, [*self.facts, *facts], self.work)
        system.contradictory |= self.contradictory
        return system

    def expanded(self, fact: Fact) -> Polynomial:
        return product(self.ring, fact.factors, self.work)

    def signs(self, polynomial: Polynomial) -> int:
        """Those that it may have, for all that is evident."""
        evident = self._signs_of_terms(polynomial)
        if evident in (NEGATIVE, ZERO, POSITIVE):
            return evident
        constant, factors = factored(polynomial, self.work)
        signs = self.signs_of_product(factors)
        return evident & (signs if constant > 0 else negated(signs))

    def signs_of_product(self, factors: Factors) -> int:
        rest, negative, signs = self._stripped(factors)
        if (known := self._find(rest)) is not None:
            signs &= self.facts[known].signs
        return negated(signs) if negative else signs

    def _add(self, fact: Fact) -> None:
        """Records what it says beyond the signs that are evident already."""
        if not fact.signs & ZERO and not is_simple(fact):
            for factor, _ in fact.factors:
                self._add(Fact([(factor, 1)], NONZERO, fact.failing and fact.signs == NONZERO))
        # A fact about one factor is never stripped of it: it may be the reason that its sign is known.
        if is_simple(fact):
            rest, negative, possible = fact.factors, False, self._signs_of_factor(fact.factors[0][0])
        else:
            rest, negative, possible = self._stripped(fact.factors)
        signs = possible & (negated(fact.signs) if negative else fact.signs)
        if len(rest) == 1 and rest[0][1] == 2:  # a square says only whether its root is zero
            root_signs = signs & ZERO | (NONZERO if signs & POSITIVE else 0)
            self._add(Fact([(rest[0][0], 1)], root_signs, fact.failing))
        elif signs != possible or not signs:
            self._record(Fact(rest, signs, fact.failing))

    def _record(self, fact: Fact) -> None:
        if (known := self._find(fact.factors)) is not None:
            earlier = self.facts.pop(known)
            fact = Fact(fact.factors, fact.signs & earlier.signs, fact.failing or earlier.failing)
        self.facts.append(fact)
        self.contradictory |= not fact.signs
        if is_simple(fact) and fact.factors[0][0] in self.unknowns:
            self.unknown_signs[self.unknowns.index(fact.factors[0][0])] = fact.signs

    def _find(self, factors: Factors) -> int | None:
        """The position of the fact about this very product. No factor occurs twice in either."""
        for position, fact in enumerate(self.facts):
            if len(fact.factors) == len(factors) and all(pair in fact.factors for pair in factors):
                return position
        return None

    def _stripped(self, factors: Factors) -> tuple[Factors, bool, int]:
        """The factors whose signs are in doubt; whether the product of the others is negative; and the signs of
        the product of those in doubt. Their exponents become 1 or 2, which keeps those signs.
        """
        rest, negative, signs = [], False, POSITIVE
        for factor, exponent in factors:
            own = raised(self._signs_of_factor(factor), exponent)
            if own == NEGATIVE:
                negative = not negative
            elif own != POSITIVE:
                rest.append((factor, 1 if exponent % 2 else 2))
                signs = multiplied(signs, own)
        return rest, negative, signs

    def _signs_of_factor(self, factor: Polynomial) -> int:
        self.work.charge(CALL + len(self.facts))
        known = self._find([(factor, 1)])
        return self._signs_of_terms(factor) & (ANY if known is None else self.facts[known].signs)

    def _signs_of_terms(self, polynomial: Polynomial) -> int:
        total = ZERO
        for position in range(len(polynomial)):
            self.work.charge(CALL)
            signs = POSITIVE if polynomial.coefficient(position) > 0 else NEGATIVE
            for own, exponent in zip(self.unknown_signs, polynomial.monomial(position)):
                if own != POSITIVE and exponent:
                    signs = multiplied(signs, raised(own, int(exponent)))
            total = added(total, signs)
            if total == ANY:
                break
        return total


def is_simple(fact: Fact) -> bool:
    return len(fact.factors) == 1 and fact.factors[0][1] == 1
