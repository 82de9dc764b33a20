"""Sums of roots, as functions on the open orthant, where every unknown is positive.

They matter only almost everywhere, so a polynomial that is not zero may be divided by.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from verify.kernel.algebra.polynomials import CALL, Polynomial, factored, is_positive, product, times
from verify.kernel.proofs import Rejected, Work

SMALL_PRIME_BITS = 12  # larger primes are not looked for in a constant


@dataclass(frozen=True, order=True)
class Base:
    """A polynomial that is positive almost everywhere."""

    text: str
    polynomial: Polynomial = field(compare=False)


Powers = dict[Base, Fraction]  # their product


class Radical(NamedTuple):
    coefficient: Polynomial
    powers: Powers


Sum = list[Radical]


def joined(a: Powers, b: Powers, exponent: Fraction | int = 1) -> Powers:
    """The product of a and this power of b."""
    powers = {base: a.get(base, 0) + exponent * b.get(base, 0) for base in sorted({*a, *b})}
    return {base: Fraction(own) for base, own in powers.items() if own}


def absolute(polynomial: Polynomial, nonnegative: Sequence[Polynomial], work: Work) -> Powers:
    """Its absolute value. `nonnegative` are polynomials that are known to be so on the orthant.

    If it is known to be nonnegative itself, all the exponents are whole.
    """
    constant, factors = factored(polynomial, work)
    if constant == 0:
        raise Rejected("a base is zero")
    parts: list[tuple[Polynomial, Fraction]] = []
    for whole, side in ((abs(constant.p), 1), (constant.q, -1)):
        for prime, count in whole.factor_smooth(SMALL_PRIME_BITS, 0):
            parts.append((polynomial.context().constant(prime), Fraction(side * int(count))))
    doubtful, sign = [], 1 if constant > 0 else -1
    for factor, count in factors:
        if _is_known(factor, nonnegative):
            parts.append((factor, Fraction(count)))
        elif _is_known(-factor, nonnegative):
            parts.append((-factor, Fraction(count)))
            sign *= (-1) ** count
        else:
            doubtful.append((factor, count))
    if _is_known(polynomial, nonnegative) and any(count % 2 for _, count in doubtful):
        parts.append((sign * product(polynomial.context(), doubtful, work), Fraction(1)))  # the rest is positive
    else:
        parts += [(times(factor, factor, work), Fraction(count, 2)) for factor, count in doubtful]
    powers: Powers = {}
    for base, exponent in parts:
        work.charge(10 * CALL + 2 * len(base))
        powers = joined(powers, {Base(str(base), base): exponent})
    return powers


def _is_known(a: Polynomial, nonnegative: Sequence[Polynomial]) -> bool:
    """Whether it is evidently nonnegative, or a positive multiple of one of these."""
    alike = (b for b in nonnegative if len(a) == len(b))
    return is_positive(a) or any(a * abs(b.leading_coefficient()) == b * abs(a.leading_coefficient()) for b in alike)


def collected(radicals: Iterable[Radical], work: Work) -> tuple[Sum, Powers]:
    """A sum whose exponents lie between 0 and 1, with like terms joined; and the powers that were taken out of it."""
    radicals = [radical for radical in radicals if not radical.coefficient.is_zero()]
    bases = bases_of(radicals)
    work.charge(2 * CALL * len(radicals) * (1 + len(bases)))
    shared = {base: min(radical.powers.get(base, Fraction(0)) for radical in radicals) for base in bases}
    coefficients: dict[tuple[tuple[Base, Fraction], ...], Polynomial] = {}
    for coefficient, powers in radicals:
        powers = joined(powers, shared, -1)
        whole = [(base.polynomial, math.floor(exponent)) for base, exponent in powers.items()]
        coefficient = times(coefficient, product(coefficient.context(), whole, work), work)
        root = tuple((base, exponent % 1) for base, exponent in powers.items() if exponent % 1)
        coefficients[root] = coefficient + coefficients.get(root, 0)
    terms = [Radical(coefficients[root], dict(root)) for root in sorted(coefficients)]
    return [term for term in terms if not term.coefficient.is_zero()], joined({}, shared)


def sum_times(a: Sum, b: Sum, work: Work) -> Sum:
    """Their product, collected but with nothing taken out."""
    terms = [Radical(times(x.coefficient, y.coefficient, work), joined(x.powers, y.powers)) for x in a for y in b]
    terms, shared = collected(terms, work)
    return [Radical(term.coefficient, joined(term.powers, shared)) for term in terms]


def bases_of(radicals: Sum) -> list[Base]:
    return sorted({base for radical in radicals for base in radical.powers})


def polynomials_of(radicals: Sum) -> list[Polynomial]:
    return [*(radical.coefficient for radical in radicals), *(base.polynomial for base in bases_of(radicals))]


def index_of(root: Powers) -> int:
    """The least q for which its q-th power is rational."""
    return math.lcm(*(exponent.denominator for exponent in root.values()))
