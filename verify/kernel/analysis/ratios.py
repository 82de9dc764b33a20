"""Quotients of polynomials in numbered atoms, in lowest terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.analysis.calculus import by_squaring
from verify.kernel.proofs import Rejected

MAX_ATOMS, MAX_TERMS, MAX_DEGREE, MAX_BITS = 40, 600, 80, 4096
RING = fmpq_mpoly_ctx.get(("z", MAX_ATOMS), "lex")
ATOMS, UNIT = RING.gens(), RING.constant(1)


def fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


@dataclass(frozen=True)
class Ratio:
    """Its denominator divides a product of what was divided by, so it is nonzero wherever those are."""

    top: fmpq_mpoly
    bottom: fmpq_mpoly

    def __add__(self, other: "Ratio") -> "Ratio":
        if self.bottom == other.bottom:
            return ratio(self.top + other.top, self.bottom)
        return ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __neg__(self) -> "Ratio":
        return Ratio(-self.top, self.bottom)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio") -> "Ratio":
        return ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Ratio") -> "Ratio":
        return ratio(self.top * other.bottom, self.bottom * other.top)

    def __pow__(self, exponent: int) -> "Ratio":
        result = by_squaring(self, abs(exponent), ONE)
        return result if exponent >= 0 else ONE / result

    def size(self) -> int:
        return len(self.top) + len(self.bottom)

    def rational(self) -> Fraction | None:
        if self.top.is_zero():
            return Fraction(0)
        return fraction(self.top.leading_coefficient()) if self.top.is_constant() and self.bottom.is_one() else None

    def factors(self) -> tuple[Fraction, list[tuple["Ratio", int]]]:
        """A constant, and irreducible polynomials with their exponents."""
        (above, tops), (below, bottoms) = self.top.factor(), self.bottom.factor()
        powers = [(Ratio(p, UNIT), int(k)) for p, k in tops] + [(Ratio(p, UNIT), -int(k)) for p, k in bottoms]
        return fraction(above / below), powers

    def parts(self) -> Iterator[tuple[Fraction, "Ratio"]]:
        """Constant multiples that add up to it: of monomials, and of what division leaves over."""
        if len(self.bottom) == 1:
            whole, divisor = self.top, self.bottom
        else:
            (whole, rest), divisor = divmod(self.top, self.bottom), UNIT
            if not rest.is_zero():
                yield fraction(rest.leading_coefficient()), ratio(rest / rest.leading_coefficient(), self.bottom)
        for exponents, coefficient in whole.terms():
            yield fraction(coefficient), ratio(RING.term(exp_vec=exponents), divisor)


def ratio(top: fmpq_mpoly, bottom: fmpq_mpoly = UNIT) -> Ratio:
    if bottom.is_zero():
        raise Rejected("a denominator is zero")
    for side in (top, bottom):
        if len(side) > MAX_TERMS or side.total_degree() > MAX_DEGREE:
            raise Rejected("a formula is too large to multiply out")
    if not top.is_zero() and top.leading_coefficient().height_bits() > MAX_BITS:
        raise Rejected("a coefficient is too long")
    if bottom.is_one():
        return Ratio(top, bottom)
    common = top.gcd(bottom)
    common *= (bottom / common).leading_coefficient()
    return Ratio(top / common, bottom / common)


def number(value: Fraction | int) -> Ratio:
    return ratio(RING.constant(fmpq(value.numerator, value.denominator)))


ZERO, ONE = number(0), number(1)
