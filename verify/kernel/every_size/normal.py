"""The normal form. It has the value of the term that it comes from, whatever the variables are.

A number becomes a polynomial in atoms, by the ring laws and the linearity of sums. Nothing cancels: x * (1 / x) stays
as it is. A condition becomes `and`, `or` and `every` over `0 <= p`, `0 < p` and `p == 0`, with `not` only before `==`
and `every`.
"""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import reduce

from verify.kernel.every_size.polynomials import (
    ONE,
    ZERO,
    Polynomial,
    as_number,
    as_sum,
    atoms,
    content,
    joined,
    monomials,
    of_atom,
    of_number,
    rank,
    scaled,
    times,
    total,
)
from verify.kernel.proofs import Rejected, Work
from verify.terms.binders import filled, indexed, loose, parts, shifted
from verify.terms.operations import OPERATIONS
from verify.terms.term import ENDLESS, FALSE, TRUE, Term, as_term, constant, make

MAX_WRITTEN_OUT = 64  # terms of a sum or a product, or factors of a power
MAX_COEFFICIENT_BITS = 8192
WORK_PER_TERM, WORK_PER_MONOMIAL = 12, 6
LONG_POLYNOMIAL, WORK_PER_FACTOR = 256, 2  # with more monomials, even adding and copying them takes time
VALUE_AT = {"exp": (0, 1), "log": (1, 0), "sin": (0, 0), "cos": (0, 1), "tanh": (0, 0), "atan": (0, 0)}


def members(operation: str, condition: Term) -> list[Term]:
    """Of an `and` or an `or`. Any other condition is its own one member."""
    if condition.operation == operation:
        return [member for side in condition.arguments for member in members(operation, side)]
    return [] if condition is (TRUE if operation == "and" else FALSE) else [condition]


def junction(operation: str, conditions: Iterable[Term]) -> Term:
    """The `and` or the `or` of conditions that are in normal form."""
    neutral, decisive = (TRUE, FALSE) if operation == "and" else (FALSE, TRUE)
    distinct = {member for condition in conditions for member in members(operation, condition)}
    return decisive if decisive in distinct else joined(operation, sorted(distinct, key=rank) or [neutral])


class Normal:
    def __init__(self, work: Work, rising: tuple[Term, int] | None = None) -> None:
        """`rising` is the variable of an induction and its least value. A sum up to it sheds its last terms."""
        self.work, self.rising = work, rising
        self._polynomials: dict[Term, Polynomial] = {}
        self._conditions: dict[tuple[Term, bool], Term] = {}

    # Numbers

    def number(self, term: Term) -> Term:
        return self.term(self.polynomial(term))

    def term(self, polynomial: Polynomial) -> Term:
        """The polynomial must be in normal form."""
        self.work.charge(WORK_PER_MONOMIAL * len(polynomial))
        term = as_sum(polynomial)
        self._polynomials.setdefault(term, polynomial)
        return term

    def polynomial(self, term: Term) -> Polynomial:
        if term not in self._polynomials:
            self.work.charge(WORK_PER_TERM)
            polynomial = self._polynomial(term)
            if len(polynomial) > LONG_POLYNOMIAL:
                self.work.charge(WORK_PER_FACTOR * sum(map(len, polynomial)))
            self._polynomials[term] = polynomial
        return self._polynomials[term]

    def _polynomial(self, term: Term) -> Polynomial:
        of = self.polynomial
        match parts(term):
            case ("const",):
                return of_number(term.value[0] if term.integer else Fraction(*term.value))
            case ("var" | "bound" | "pi" | "exception", *_):
                return of_atom(term)
            case "add", a, b:
                return total([of(a), of(b)])
            case "sub", a, b:
                return total([of(a), scaled(of(b), -1)])
            case "neg", a:
                return scaled(of(a), -1)
            case "mul", a, b:
                return self.product([of(a), of(b)])
            case "div", a, b:
                return self.product([of(a), self._inverse(of(b))])
            case "abs", a:
                return of(make("where", a >= 0, a, -a))
            case "max", a, b:
                return of(make("where", a <= b, b, a))
            case "min", a, b:
                return of(make("where", a <= b, a, b))
            case "where", condition, a, b:
                return total([of(b), self.product([self._indicator(condition), of(a - b)])])
            case "xlogy", a, b:
                return of(a * make("log", b))
            case "pow", base, exponent:
                return self._power(of(base), of(exponent))
            case (("sum" | "product" | "greatest") as binder, count, body):
                return self._fold(binder, of(self._integer(count)), self.number(body))
            case "entry", _, _:
                head, indices = indexed(term)
                return of_atom(reduce(lambda row, i: make("entry", row, self._integer(i)), indices, head))
        return self._function(term)

    def _integer(self, term: Term) -> Term:
        if not term.integer:
            raise Rejected("an index or a count is not an integer")
        return self.number(term)

    def _function(self, term: Term) -> Polynomial:
        row = OPERATIONS[term.operation]
        if row.kind not in ("number", "indexing"):
            raise Rejected(f"{row.name} is not a number")
        arguments = [self._integer(a) if row.kind == "indexing" else self.number(a) for a in term.arguments]
        if row.name in VALUE_AT and arguments[0].rational == VALUE_AT[row.name][0]:
            return of_number(VALUE_AT[row.name][1])
        return of_atom(make(row.name, *arguments))

    def product(self, factors: Iterable[Polynomial]) -> Polynomial:
        result = of_number(1)
        for factor in factors:
            self.work.charge(WORK_PER_MONOMIAL * len(result) * len(factor))
            result = times(result, factor)
            if any(max(abs(c.numerator), c.denominator).bit_length() > MAX_COEFFICIENT_BITS for c in result.values()):
                raise Rejected("a coefficient is too long")
        return result

    def _indicator(self, condition: Term) -> Polynomial:
        condition = self.condition(condition)
        if condition.operation == "bool":
            return of_number(int(condition.value))
        return of_atom(make("where", condition, ONE, ZERO))

    def _inverse(self, polynomial: Polynomial) -> Polynomial:
        """Since 1 / 0 is 0, the inverse of a product is the product of the inverses."""
        if len(polynomial) > 1:
            scale = 1 / content(polynomial)
            return scaled(of_atom(ONE / self.term(scaled(polynomial, scale))), scale)
        for monomial, coefficient in polynomial.items():
            factors = [self._inverse_of_atom(atom) for atom, exponent in monomial for _ in range(exponent)]
            return scaled(self.product(factors), 1 / Fraction(coefficient))
        return {}

    def _inverse_of_atom(self, atom: Term) -> Polynomial:
        return self.polynomial(atom.arguments[1]) if atom.operation == "div" else of_atom(ONE / atom)

    def _power(self, base: Polynomial, exponent: Polynomial) -> Polynomial:
        number = as_number(exponent)
        if as_number(base) == 1:
            return base
        if number is not None and abs(number.numerator) <= MAX_WRITTEN_OUT:
            if number.denominator > 1:
                base = of_atom(self.term(base) ** Fraction(1, number.denominator))
            return self.product([base if number > 0 else self._inverse(base)] * abs(number.numerator))
        if self._sheds(exponent, signed=False):
            return self.product([base, self._power(base, total([exponent, of_number(-1)]))])
        return of_atom(self.term(base) ** self.term(exponent))

    def _sheds(self, count: Polynomial, signed: bool) -> bool:
        """Whether to split off the last term. Only a sum, which is `signed`, may do so when it might have none."""
        if self.rising is None:
            return False
        own = ((self.rising[0], 1),)
        slope, others = count.get(own, 0), count.keys() - {own, ()}
        least = slope * self.rising[1] + count.get((), 0)
        return slope > 0 and 1 <= least <= MAX_WRITTEN_OUT and (signed or not others)

    def _fold(self, binder: str, count: Polynomial, body: Term) -> Polynomial:
        number = as_number(count)
        if binder == "greatest":
            constant_body = not loose(body) & 1 or number == 1
            return (
                self.polynomial(filled(body, (ZERO,)))
                if constant_body
                else of_atom(make(binder, self.term(count), body))
            )
        if number == 0:
            return of_number(int(binder == "product"))
        if (number is not None and 0 < number <= MAX_WRITTEN_OUT) or self._sheds(count, signed=binder == "sum"):
            fewer = total([count, of_number(-1)])
            pieces = [self._fold(binder, fewer, body), self.polynomial(filled(body, (self.term(fewer),)))]
            return total(pieces) if binder == "sum" else self.product(pieces)
        if binder == "product":
            return of_number(1) if body is ONE else of_atom(make(binder, self.term(count), body))
        return self._sum(count, self.polynomial(body))

    def _sum(self, count: Polynomial, body: Polynomial) -> Polynomial:
        """Each monomial is summed apart, with the factors that lack the index outside."""
        sums = []
        for monomial, coefficient in body.items():
            inside = tuple(factor for factor in monomial if loose(factor[0]) & 1)
            outside = [shifted(atom, -1) for atom, exponent in monomial if not loose(atom) & 1 for _ in range(exponent)]
            summed = of_atom(make("sum", self.term(count), self.term({inside: 1}))) if inside else count
            sums.append(scaled(self.product([summed, *map(self.polynomial, outside)]), coefficient))
        return total(sums)

    # Conditions

    def condition(self, term: Term, truth: bool = True) -> Term:
        """That the term has this truth value."""
        if (term, truth) not in self._conditions:
            self.work.charge(WORK_PER_TERM)
            self._conditions[term, truth] = self._condition(term, truth)
        return self._conditions[term, truth]

    def _condition(self, term: Term, truth: bool) -> Term:
        match parts(term):
            case ("bool",):
                return as_term(term.value == truth)
            case "not", inner:
                return self.condition(inner, not truth)
            case (("and" | "or") as operation, *sides):
                return junction(
                    "and" if (operation == "and") == truth else "or", [self.condition(s, truth) for s in sides]
                )
            case (("lt" | "le") as relation, a, b):
                return self._sign(self.polynomial(b - a if truth else a - b), strict=(relation == "lt") == truth)
            case "eq", a, b:
                return self._equation(self.polynomial(a - b), truth)
            case "every", count, body:
                count = count if count is ENDLESS else self._integer(count)
                empty = count.rational is not None and count.rational <= 0
                each = [] if empty else [make("every", count, part) for part in members("and", self.condition(body))]
                return junction("and", each) if truth else junction("or", [~part for part in each])
        raise Rejected(f"{term.operation} is not a condition")

    def _sign(self, polynomial: Polynomial, strict: bool) -> Term:
        if (number := as_number(polynomial)) is not None:
            return as_term(number > 0 if strict else number >= 0)
        varying = {monomial: coefficient for monomial, coefficient in polynomial.items() if monomial}
        scale = 1 / content(varying)
        offset: Fraction | int = polynomial.get((), 0) * scale
        if all(atom.integer for atom in atoms(varying)):  # such a sum is whole, so the offset can be rounded
            offset, strict = math.ceil(offset) - 1 if strict else math.floor(offset), False
        return make("lt" if strict else "le", ZERO, self.term(total([scaled(varying, scale), of_number(offset)])))

    def _equation(self, polynomial: Polynomial, truth: bool) -> Term:
        if (number := as_number(polynomial)) is not None:
            return as_term((number == 0) == truth)
        sign = 1 if polynomial[monomials(polynomial)[0]] > 0 else -1
        equation = make("eq", self.term(scaled(polynomial, sign / content(polynomial))), constant(0))
        return equation if truth else ~equation
