"""The normal form: a quotient of polynomials in atoms, by the laws of exp, log, powers and trigonometry.

It equals the term at each point of the box where the term is defined, and its atoms are defined there. A law that needs
a sign is used only where an enclosure shows that sign. Equal terms may have different forms; that loses proofs only.
"""

import math
from collections.abc import Mapping
from fractions import Fraction

from flint import fmpq_mpoly, fmpz

from verify.kernel.analysis.calculus import FOLDED, build, variables_of
from verify.kernel.analysis.intervals import Enclosures, Interval
from verify.kernel.analysis.problems import inwards
from verify.kernel.analysis.ratios import ATOMS, MAX_ATOMS, ONE, ZERO, Ratio, fraction, number, ratio
from verify.kernel.proofs import Rejected, Work
from verify.terms.operations import OPERATIONS
from verify.terms.term import PI, Term, constant, fixed_exponent, make, subterms

MAX_MULTIPLE = 16  # exp(kx), sin(kx) and x**(k/q) are written with one atom up to this k
MAX_FACTORED_BITS = 48  # a longer integer is not split into primes
HALF = Fraction(1, 2)
SQUARED_SINES = {1: Fraction(0), 2: Fraction(1), 3: Fraction(3, 4), 4: HALF, 6: Fraction(1, 4)}  # of pi / key
WORK_PER_TERM, WORK_PER_MONOMIAL, WORK_TO_FACTOR = 8, 6, 100


class _Refined(Exception):
    """An atom such as exp(x) must give way to a finer one such as exp(x / 2)."""


class Forms:
    def __init__(self, cell: Mapping[Term, Interval], work: Work) -> None:
        self.enclosures, self.work = Enclosures(cell, work), work
        self.atoms = list(cell)
        self.relations: dict[int, tuple[int, Ratio]] = {}  # this power of the atom with this number is this ratio
        self.coefficients: dict[tuple[str, Term], list[Fraction]] = {}
        self.known: dict[Term, Ratio] = {}

    def of(self, root: Term) -> Ratio:
        while True:
            try:
                return self._form(root)
            except _Refined:
                self.known.clear()

    def term(self, form: Ratio) -> Term:
        return build("div", self._polynomial(form.top), self._polynomial(form.bottom))

    def factors(self, form: Ratio) -> tuple[Fraction, list[tuple[Ratio, int]]]:
        self.work.charge(WORK_TO_FACTOR + form.size() * (WORK_PER_MONOMIAL + form.size() // 4))
        return form.factors()

    def _polynomial(self, polynomial: fmpq_mpoly) -> Term:
        self.work.charge(2 * WORK_PER_MONOMIAL * len(polynomial))
        total = constant(0)
        for exponents, coefficient in polynomial.terms():
            monomial = constant(fraction(coefficient))
            for atom, exponent in zip(self.atoms, exponents):
                if exponent:
                    monomial = build("mul", monomial, build("pow", atom, int(exponent)))
            total = build("add", total, monomial)
        return total

    def _form(self, root: Term) -> Ratio:
        for term in subterms([root], self.known):
            if not OPERATIONS[term.operation].condition:
                form = self.known[term] = self._reduced(self._operate(term))
                self.work.charge(WORK_PER_TERM + form.size() // 2)
        return self.known[root]

    def _operate(self, term: Term) -> Ratio:
        operation = term.operation
        arguments = [self.known[argument] for argument in term.arguments if argument in self.known]
        if operation == "const":
            return number(Fraction(*term.value))
        if operation in FOLDED:
            return OPERATIONS[operation].exact(*arguments)
        if operation in ("sin", "cos"):
            return self._sine_and_cosine(*arguments)[operation == "cos"]
        if operation == "tanh":
            return ONE - number(2) / (self._exp(number(2) * arguments[0]) + ONE)
        if operation in ("exp", "log", "atan"):
            return {"exp": self._exp, "log": self._log, "atan": self._atan}[operation](*arguments)
        if operation == "pow":
            return self._any_power(term, *arguments)
        if operation == "xlogy" and arguments[0] == ZERO:
            return ZERO
        for condition, value in pieces(term):
            if value is not term and self.enclosures.shows(inwards(condition)):
                return self._form(value)
        return self._atom(term)

    def _atom(self, term: Term, relation: tuple[int, Ratio] | None = None) -> Ratio:
        if term not in self.atoms:
            self.atoms.append(term)
        if (index := self.atoms.index(term)) >= MAX_ATOMS:
            raise Rejected("a formula has too many different parts")
        if relation:
            self.relations[index] = relation
        return ratio(ATOMS[index])

    def _reduced(self, form: Ratio) -> Ratio:
        for index, (degree, value) in sorted(self.relations.items(), reverse=True):
            if max(form.top.degrees()[index], form.bottom.degrees()[index]) >= degree:
                power = ATOMS[index] ** degree
                form = _rewritten(form.top, power, value) / _rewritten(form.bottom, power, value)
                self.work.charge(WORK_PER_MONOMIAL * form.size())
        return form

    def _multiple(self, family: str, part: Term, coefficient: Fraction) -> tuple[Fraction, int]:
        """The coefficient as a positive unit times an integer. A part keeps one unit where it can."""
        seen = self.coefficients.setdefault((family, part), [Fraction(1) if family == "pow" else abs(coefficient)])
        unit, finer = _common_unit(seen), _common_unit([*seen, coefficient])
        if max(*seen, abs(coefficient)) > MAX_MULTIPLE * finer:
            return abs(coefficient), 1 if coefficient > 0 else -1
        if finer != unit:
            seen.append(abs(coefficient))
            raise _Refined
        return unit, int(coefficient / unit)

    def _sign(self, form: Ratio) -> int:
        """0 unless it is evidently positive or negative."""
        interval = self.enclosures.of(self.term(form))
        return 1 if interval.is_positive() else -1 if interval.is_negative() else 0

    def _bases(self, form: Ratio) -> list[tuple[Ratio, int]]:
        """Powers whose product is `form`. All the bases are positive but the last, which has the sign of `form`."""
        content, factors = self.factors(form)
        bases, rest = [], number(1 if content > 0 else -1)
        for integer, side in ((abs(content.numerator), 1), (content.denominator, -1)):
            primes = fmpz(integer).factor() if integer.bit_length() <= MAX_FACTORED_BITS else [(integer, 1)]
            bases += [(number(int(prime)), side * int(k)) for prime, k in primes]
        for factor, k in factors:
            if sign := self._sign(factor):
                bases.append((number(sign) * factor, k))
            rest *= (number(sign) if sign else factor) ** k
        return bases if rest == ONE else [*bases, (rest, 1)]

    def _exp(self, argument: Ratio) -> Ratio:
        result = ONE
        for coefficient, form in argument.parts():
            part = self.term(form)
            if part.operation == "log":
                result *= self._power(self._form(part.arguments[0]), coefficient)
            else:
                unit, count = self._multiple("exp", part, coefficient)
                result *= self._atom(make("exp", build("mul", unit, part))) ** count
        return result

    def _log(self, argument: Ratio) -> Ratio:
        if argument == ZERO:
            raise Rejected("it takes the log of zero")
        total = ZERO
        for form, k in self._bases(argument):
            base = self.term(form)
            if base.operation == "exp":
                total += number(k) * self._form(base.arguments[0])
            elif _is_root(base):
                total += number(k) * self._form(base.arguments[1] * make("log", base.arguments[0]))
            else:
                total += number(k) * self._atom(make("log", base))
        return total

    def _any_power(self, term: Term, base: Ratio, exponent: Ratio) -> Ratio:
        if (fixed := exponent.rational()) is not None:
            return self._power(base, fixed)
        if self.enclosures.shows(term.arguments[0] > 0) or self._sign(base) > 0:
            return self._exp(self._reduced(exponent * self._log(base)))
        return ZERO if base == ZERO and self._sign(exponent) > 0 else self._atom(term)

    def _power(self, argument: Ratio, exponent: Fraction) -> Ratio:
        if exponent.denominator == 1 or argument == ZERO:
            return argument**exponent.numerator
        result = ONE
        for form, k in self._bases(argument):
            base, (whole, rest) = self.term(form), divmod(k * exponent, 1)
            result *= form**whole
            if rest and base.operation == "exp":
                result *= self._exp(number(rest) * self._form(base.arguments[0]))
            elif rest:
                unit, count = self._multiple("pow", base, rest)
                relation = (unit.denominator, form) if unit.numerator == 1 else None
                result *= self._atom(base**unit, relation) ** count
        return result

    def _sine_and_cosine(self, argument: Ratio) -> tuple[Ratio, Ratio]:
        sine, cosine = ZERO, ONE
        for coefficient, form in argument.parts():
            s, c, count = self._angle(self.term(form), coefficient)
            s = s if count > 0 else -s
            for _ in range(abs(count)):
                sine, cosine = self._reduced(sine * c + cosine * s), self._reduced(cosine * c - sine * s)
        return sine, cosine

    def _angle(self, part: Term, coefficient: Fraction) -> tuple[Ratio, Ratio, int]:
        """The sine and cosine of an angle, and how many times it goes into `coefficient * part`."""
        top, bottom = coefficient.numerator, coefficient.denominator
        if part is PI and bottom in SQUARED_SINES:
            sine, cosine = (self._power(number(s), HALF) for s in (SQUARED_SINES[bottom], 1 - SQUARED_SINES[bottom]))
            return sine, -cosine if bottom == 1 else cosine, top % (2 * bottom)
        if part.operation == "atan" and bottom == 1 and abs(top) <= MAX_MULTIPLE:
            tangent = self._form(part.arguments[0])
            cosine = self._power(self._reduced(ONE + tangent * tangent), -HALF)
            return tangent * cosine, cosine, top
        unit, count = self._multiple("sin", part, coefficient)
        angle = build("mul", unit, part)
        cosine = self._atom(make("cos", angle))
        return self._atom(make("sin", angle), (2, ONE - cosine * cosine)), cosine, count

    def _atan(self, argument: Ratio) -> Ratio:
        if argument == ZERO:
            return ZERO
        if sign := self._sign(argument):
            if (share := self._share_of_pi(self._reduced(argument * argument))) is not None:
                return number(sign * share) * self._atom(PI)
            # The reciprocal is the better atom where only the denominator comes near zero.
            if self._nears_zero(argument.bottom) and not self._nears_zero(argument.top):
                return number(sign * HALF) * self._atom(PI) - self._atan(ONE / argument)
        odd = number(1 if argument.top.leading_coefficient() > 0 else -1)
        return odd * self._atom(make("atan", self.term(odd * argument)))

    def _share_of_pi(self, square: Ratio) -> Fraction | None:
        """Of the acute angle whose tangent has this square, if it is a well known angle or half of one."""
        squares = {Fraction(1): square}
        if not variables_of(self.term(square)) and self._sign(ONE - square) > 0:
            squares[HALF] = self._reduced(number(4) * square / (ONE - square) ** 2)
        for share, value in squares.items():
            for divisor in (3, 4, 6):
                known = SQUARED_SINES[divisor] / (1 - SQUARED_SINES[divisor])
                if self._reduced(value - number(known)) == ZERO:
                    return share / divisor
        return None

    def _nears_zero(self, polynomial: fmpq_mpoly) -> bool:
        interval = self.enclosures.of(self._polynomial(polynomial))
        return interval.low <= 0 <= interval.high


def pieces(term: Term) -> list[tuple[Term, Term]]:
    """Conditions that cover every case, each with what the term is in that case. Most operations have none."""
    match term.operation, term.arguments:
        case "abs", (a,):
            return [(a >= 0, a), (a <= 0, -a)]
        case "min", (a, b):
            return [(a <= b, a), (b <= a, b)]
        case "max", (a, b):
            return [(a <= b, b), (b <= a, a)]
        case "where", (condition, a, b):
            return [(condition, a), (~condition, b)]
        case "xlogy", (a, b):  # where it is defined and b <= 0, a is 0
            return [(b > 0, a * make("log", b)), (b <= 0, constant(0))]
        case "pow", (a, b) if b.rational is None:
            return [(a > 0, make("exp", b * make("log", a))), (a <= 0, term)]
    return []


def _is_root(term: Term) -> bool:
    exponent = fixed_exponent(term)
    return exponent is not None and exponent.denominator > 1


def _common_unit(numbers: list[Fraction]) -> Fraction:
    return Fraction(math.gcd(*(n.numerator for n in numbers)), math.lcm(*(n.denominator for n in numbers)))


def _rewritten(polynomial: fmpq_mpoly, power: fmpq_mpoly, value: Ratio) -> Ratio:
    """With `value` in place of each whole `power`."""
    quotient, remainder = divmod(polynomial, power)
    return ratio(remainder) if quotient.is_zero() else _rewritten(quotient, power, value) * value + ratio(remainder)
