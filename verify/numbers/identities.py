"""Proves two balls equal by algebra, where no precision can. It may fail to, but never guesses.

Each ball keeps the operations that made it. These become a quotient of polynomials in *atoms*: roots, logarithms
and the like. Some atoms come with a polynomial that is known to vanish, such as s**2 - 3 for sqrt(3). Two balls
are equal if the numerator of their difference leaves no remainder by those.
"""

import math
from typing import Any, NamedTuple

from flint import arb, fmpq, fmpq_mpoly_ctx, fmpz

from verify.numbers.recipes import EQUALITY_PROOFS, enclosure
from verify.numbers.values import Ball, Q, apply, e, rational

MAX_ATOMS, MAX_BALLS, MAX_MONOMIALS, MAX_EXPONENT = 24, 2000, 600, 64
SMALL_PRIMES = 12  # bits; squares of such primes are taken out from under a square root
QUARTER_TURN = 6  # in twelfths of pi
SINES = {0: 0, 2: 1, 3: 2, 4: 3, 6: 4}  # the sine of so many twelfths is half the square root of this
RATIONAL_AT = {"exp": 0, "log": 1, "sin": 0, "cos": 0, "tanh": 0, "atan": 0}
INVERSES = {"exp": "log", "log": "exp"}
# Later atoms come first in the order of monomials, so that a remainder is free of their high powers.
RING = fmpq_mpoly_ctx.get(("a", MAX_ATOMS), "lex")
GENERATORS, ONE = RING.gens()[::-1], RING.constant(1)


class TooLong(Exception):
    pass


class Quotient(NamedTuple):
    """The value of `bottom` is never zero."""

    top: Any
    bottom: Any = ONE

    def plus(self, other: "Quotient", sign: int = 1) -> "Quotient":
        return _lowest(self.top * other.bottom + sign * other.top * self.bottom, self.bottom * other.bottom)

    def times(self, other: "Quotient") -> "Quotient":
        return _lowest(self.top * other.top, self.bottom * other.bottom)

    def power(self, exponent: int) -> "Quotient":
        if abs(exponent) > MAX_EXPONENT:
            raise TooLong
        result, base = Quotient(ONE), self if exponent > 0 else Quotient(self.bottom, self.top)
        for _ in range(abs(exponent)):
            result = result.times(base)
        return result


def _lowest(top: Any, bottom: Any) -> Quotient:
    if len(top) + len(bottom) > MAX_MONOMIALS or bottom.is_zero():
        raise TooLong
    common = top.gcd(bottom) * bottom.leading_coefficient()
    return Quotient(top / common, bottom / common)


class Algebra:
    """The atoms of some balls, and what is known of them. Its methods raise TooLong."""

    def __init__(self) -> None:
        self.atoms: list[Any] = []  # their values
        self.vanishing: list[Any] = []
        self._named: dict[str, Quotient] = {}
        self._applied: dict[str, tuple[str, Quotient]] = {}  # for an atom such as log(u): "log" and u
        self._pi: Quotient | None = None
        self._known: dict[int, tuple[Ball, Quotient]] = {}

    def quotient(self, x: Any) -> Quotient:
        if not isinstance(x, Ball):
            return Quotient(RING.constant(Q(x).value))
        pending = [x]
        while pending:
            ball = pending[-1]
            missing = [a for a in ball.arguments if isinstance(a, Ball) and id(a) not in self._known]
            pending += missing
            if not missing and id(pending.pop()) not in self._known:
                self._known[id(ball)] = ball, self._convert(ball, [self.quotient(a) for a in ball.arguments])
        return self._known[id(x)][1]

    def remainder(self, polynomial: Any) -> Any:
        """It has the same value."""
        for relation in reversed(self.vanishing):
            polynomial %= relation
        return polynomial

    def is_zero(self, x: Quotient) -> bool:
        """False also where it cannot tell."""
        return bool(self.remainder(x.top).is_zero())

    def reduced(self, x: Quotient) -> Quotient:
        return _lowest(self.remainder(x.top), self.remainder(x.bottom))

    def value(self, polynomial: Any) -> Any:
        total: Any = Q(0)
        for exponents, coefficient in polynomial.terms():
            factors = [atom ** int(k) if k > 1 else atom for atom, k in zip(self.atoms, exponents[::-1]) if k]
            for factor in factors[1:]:
                factors[0] *= factor
            size = abs(rational(coefficient))
            term = _scaled(factors[0], size) if factors else size
            if type(total) is Q and total == 0:
                total = term if coefficient > 0 else -term
            else:
                total = total + term if coefficient > 0 else total - term
        return total

    def _convert(self, ball: Any, parts: list[Quotient]) -> Quotient:
        operation, arguments = ball.operation, ball.arguments
        match operation:
            case "long":
                return parts[0]
            case "add" | "sub":
                return parts[0].plus(parts[1], 1 if operation == "add" else -1)
            case "mul" | "div":
                return parts[0].times(parts[1] if operation == "mul" else parts[1].power(-1))
            case "neg" | "abs" if operation == "neg" or enclosure(arguments[0]) < 0:
                return Quotient(-parts[0].top, parts[0].bottom)
            case "abs" if enclosure(arguments[0]) > 0 or self.is_zero(parts[0]):
                return parts[0]
            case "min" | "max" if not enclosure(arguments[0]).overlaps(enclosure(arguments[1])):
                return parts[(enclosure(arguments[0]) < enclosure(arguments[1])) == (operation == "max")]
            case "min" | "max" if self.is_zero(parts[0].plus(parts[1], -1)):
                return parts[0]
            case "pow" if not isinstance(arguments[1], Ball):
                exponent = Q(arguments[1])
                return self._root(arguments[0], parts[0], exponent.denominator).power(exponent.numerator)
            case "pow" if enclosure(arguments[0]) > 0:
                return self.quotient(apply("exp", arguments[1] * apply("log", arguments[0])))
        parts = [self.reduced(part) for part in parts]
        if operation in INVERSES and (inner := self._applied.get(repr(parts[0]))) and inner[0] == INVERSES[operation]:
            return inner[1]
        if operation in RATIONAL_AT and parts[0] == self.quotient(RATIONAL_AT[operation]):
            return self.quotient(apply(operation, RATIONAL_AT[operation]))
        if operation == "exp" and parts[0] == Quotient(-ONE):
            reciprocal = self.quotient(e).power(-1)
            self._applied[repr(reciprocal)] = operation, parts[0]
            return reciprocal
        if operation in ("sin", "cos") and (known := self._at_known_angle(operation, parts[0])):
            return known
        name = f"{operation} {ball.label()} {parts}"
        if name not in self._named:
            atom = self._named[name] = self._atom(ball)
            if operation in INVERSES:
                self._applied[repr(atom)] = operation, parts[0]
            if operation == "pi":
                self._pi = atom
            if operation == "solution":
                self._known[id(ball)] = ball, atom
                self._vanishes(self.quotient(ball.residual()).top)
        return self._named[name]

    def _at_known_angle(self, operation: str, angle: Quotient) -> Quotient | None:
        """The sine or the cosine of a multiple of pi/4 or of pi/6."""
        ratio = angle.times(self._pi.power(-1)) if self._pi else None
        if ratio is None or not (ratio.top.is_constant() and ratio.bottom.is_one()):
            return None
        twelfths = 2 * QUARTER_TURN * rational(ratio.top.leading_coefficient()) + QUARTER_TURN * (operation == "cos")
        half_turns, rest = divmod(twelfths, 2 * QUARTER_TURN)
        if (square := SINES.get(min(rest, 2 * QUARTER_TURN - rest))) is None:
            return None
        half = Quotient(RING.constant(fmpq(-1 if half_turns % 2 else 1, 2)))
        if (root := math.isqrt(square)) ** 2 == square:
            return half.times(self.quotient(root))
        return half.times(self._root(square, self.quotient(square), 2))

    def _atom(self, value: Any) -> Quotient:
        if len(self.atoms) == MAX_ATOMS:
            raise TooLong
        self.atoms.append(value)
        return Quotient(GENERATORS[len(self.atoms) - 1])

    def _root(self, base: Any, quotient: Quotient, degree: int) -> Quotient:
        if degree == 1:
            return quotient
        if degree > MAX_EXPONENT:
            raise TooLong
        top, bottom = self.reduced(quotient)
        outside = fmpq(1)
        if degree == 2 and top.is_constant() and bottom.is_one() and not top.is_zero():
            outside, base = _square_taken_out(top.leading_coefficient())
            top = RING.constant(base)
        name = f"root {degree} {top} {bottom}"
        if name not in self._named:
            # The atom is the root times `bottom`, so that its power is a polynomial.
            root = apply("pow", base, Q(1, degree))
            atom = self._atom(root if bottom.is_one() else root * self.value(bottom)).top
            self._vanishes(atom**degree - top * bottom ** (degree - 1))
            self._named[name] = Quotient(atom, bottom)
        return self._named[name].times(Quotient(RING.constant(outside)))

    def _vanishes(self, polynomial: Any) -> None:
        """Keeps the factors that may be the reason."""
        if not (polynomial := self.remainder(polynomial)).is_zero():
            factors = [factor for factor, _ in polynomial.factor()[1] if not self._is_nonzero(factor)]
            self.vanishing += [math.prod(factors)] if factors else []

    def _is_nonzero(self, polynomial: Any) -> bool:
        atoms, total = [enclosure(atom) for atom in self.atoms], arb(0)
        for exponents, coefficient in polynomial.terms():
            total += math.prod((a ** int(k) for a, k in zip(atoms, exponents[::-1]) if k), start=arb(coefficient))
        return bool(total > 0 or total < 0)


def _scaled(x: Any, size: Q) -> Any:
    """In the form that reads best: 2*sqrt(3)/5."""
    x = x if size.numerator == 1 else size.numerator * x
    return x if size.denominator == 1 else x / size.denominator


def _square_taken_out(x: fmpq) -> tuple[fmpq, int]:
    """k and a whole d such that sqrt(x) = k sqrt(d)."""
    outside, inside = fmpz(1), fmpz(1)
    for factor, count in (x.p * x.q).factor_smooth(SMALL_PRIMES):
        outside, inside = outside * factor ** (count // 2), inside * factor ** (count % 2)
    return fmpq(outside, x.q), int(inside)


def _descends_from(kind: type, *numbers: Any) -> bool:
    """False also if they are made of too many balls."""
    pending, seen, found = [x for x in numbers if isinstance(x, Ball)], set[int](), False
    while pending and len(seen) < MAX_BALLS:
        if id(ball := pending.pop()) not in seen:
            seen.add(id(ball))
            found |= type(ball) is kind
            pending += [argument for argument in ball.arguments if isinstance(argument, Ball)]
    return found and not pending


class Irrational(Ball):
    """The value of a variable that is not a fraction. Ties among what is made of it are settled by algebra."""

    __slots__ = ()
    in_use = False  # until then, a tie need not be looked into

    def __init__(self, value: Ball) -> None:
        super().__init__("long", (value,))  # the operation that changes nothing
        Irrational.in_use = True


def proved_equal(a: Any, b: Any) -> bool:
    if not (Irrational.in_use and _descends_from(Irrational, a, b)):
        return False
    algebra = Algebra()
    try:
        difference = algebra.quotient(a).plus(algebra.quotient(b), -1)
    except TooLong:
        return False
    return algebra.is_zero(difference)


EQUALITY_PROOFS.append(proved_equal)


def simplified(x: Ball) -> Any:
    """The same number, with like terms collected."""
    algebra = Algebra()
    try:
        top, bottom = algebra.reduced(algebra.quotient(x))
    except TooLong:
        return x
    return algebra.value(top) if bottom.is_one() else algebra.value(top) / algebra.value(bottom)
