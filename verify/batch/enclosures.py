"""Rigorous arithmetic as tape instructions, choosing for each value the cheapest form that is sound.

A *point* is one float that has been through `roundings` roundings, with no cancellation, underflow or
overflow, so it is within a known relative error of the truth and has its sign. Anything else is an
*interval*. What is known before any instance is seen, from the ranges of the weights, decides which.

`low`, `high` and `integer` describe the true value wherever it is defined, and may never lean on a guard:
a comparison that they settle is folded, and the guards of its operands are then dead code.
"""

import math
from fractions import Fraction
from typing import NamedTuple

from verify.batch import instructions as op
from verify.batch.instructions import EXACT_BELOW, LIMIT
from verify.batch.instructions import FUNCTION_ERROR as ERROR

UNIT = 2.0**-53
TINY = 2.0**-500  # covers underflow; the least subnormal would too, but arithmetic on it is slow
MAX_ROUNDINGS = 256
POINT_RANGE = 2.0**400
LOG_REACH = 400.0  # above the size of any logarithm within that range
SPARE_ROUNDINGS = 4  # for the arithmetic of the instruction that widens or compares
PADDING = 1.001  # on a bound, for its own rounding and for errors that compound
LARGEST_EXPONENT = 700  # `elementary.exp` grows no further
NUDGE = 1e-30  # settles a tie in a margin
INF, SUBNORMAL = math.inf, math.ulp(0.0)


class Unsupported(Exception):
    """No tape can be made. Plain runs take over."""


class Value(NamedTuple):
    lo: int  # registers; the same one for a point
    hi: int
    low: float  # bounds on the true value
    high: float
    reach: float  # a bound on the size of what the registers hold
    roundings: int = 0
    least: float = 0.0  # of a point, a bound on its size when it is not zero
    integer: bool = False  # the true value is an integer, and a point holds it exactly

    @property
    def point(self) -> bool:
        return self.lo == self.hi


def _error(roundings: int) -> float:
    """A bound on the relative error."""
    return roundings * UNIT * PADDING


def _outward(*candidates: float) -> tuple[float, float]:
    """Static bounds from sums or quotients, widened for their own rounding. Zero is exact."""
    if any(map(math.isnan, candidates)):
        return -INF, INF
    low, high = min(candidates), max(candidates)
    return low and math.nextafter(low, -INF), high and math.nextafter(high, INF)


def _product_bounds(a: Value, b_low: float, b_high: float) -> tuple[float, float]:
    # The least subnormal stands for an underflow, so that zero stays exact.
    products = [
        x * y or math.copysign(SUBNORMAL, x * y) if x and y else 0.0 for x in (a.low, a.high) for y in (b_low, b_high)
    ]
    return _outward(*products)


class Arithmetic:
    """With `steering`, every value is one float and nothing is promised."""

    def __init__(self, first_register: int, steering: bool = False) -> None:
        self.code: list[tuple[int, ...]] = []
        self.parameters: list[tuple[float, float, float]] = []
        self.constants: dict[float, int] = {}
        self.registers, self.steering = first_register, steering

    def emit(self, kind: int, a: int, b: int = 0, a_high: int = 0, b_high: int = 0, *parameters: float) -> int:
        """Returns the output register. The high end of an interval is the next one."""
        out = self.registers
        self.registers += 2
        self.code.append((kind, out, out + 1, a, a_high, b, b_high))
        self.parameters.append(parameters or (0.0, 0.0, 0.0))  # type: ignore[arg-type]
        return out

    def literal(self, number: float) -> int:
        if number not in self.constants:
            self.constants[number] = self.registers
            self.registers += 1
        return self.constants[number]

    def constant(self, exact: Fraction | int, roundings: int = 0) -> Value:
        if exact and not Fraction(1 / POINT_RANGE) < abs(Fraction(exact)) < POINT_RANGE:
            raise Unsupported("a constant is outside the range of floats")
        number = float(exact)
        roundings += number != exact
        bounds = _outward(number) if roundings else (number, number)
        register, integer = self.literal(number), not roundings and number.is_integer()
        return Value(register, register, *bounds, abs(number), roundings, abs(number) / 2 or 1.0, integer)

    def _fits(self, reach: float, roundings: int, least: float) -> bool:
        return self.steering or (roundings <= MAX_ROUNDINGS and reach < POINT_RANGE and least > 1 / POINT_RANGE)

    def _interval(
        self, kind: int, a: Value, b: Value, bounds: tuple[float, float], reach: float, integer: bool = False
    ) -> Value:
        """An interval instruction whose slack also covers the error of an operand that is a point."""
        slack, floor = _error(a.roundings + b.roundings + SPARE_ROUNDINGS), 0.0 if bounds[0] >= 0 else -INF
        out = self.emit(kind, a.lo, b.lo, a.hi, b.hi, slack, 0.0 if integer else TINY, floor)
        return self._guarded(Value(out, out + 1, *bounds, max(reach * PADDING, 1 / POINT_RANGE), integer=integer))

    def _guarded(self, x: Value) -> Value:
        if x.reach <= LIMIT:
            return x
        out = self.emit(op.GUARD, x.lo, 0, x.hi)
        return x._replace(lo=out, hi=out + 1, reach=LIMIT)

    def _widen(
        self, lo: int, hi: int, slack: float, absolute: float, bounds: tuple[float, float], reach: float
    ) -> Value:
        out = self.emit(
            op.WIDEN, lo, 0, hi, 0, slack + SPARE_ROUNDINGS * UNIT, absolute, 0.0 if bounds[0] >= 0 else -INF
        )
        return self._guarded(Value(out, out + 1, *bounds, (reach + absolute) * PADDING))

    def ends(self, x: Value) -> Value:
        """The same value with registers that enclose it."""
        if self.steering or not x.roundings:
            return x
        return self._widen(x.lo, x.lo, _error(x.roundings), 0.0, (x.low, x.high), x.reach)

    def add(self, a: Value, b: Value, subtract: bool = False) -> Value:
        b_low, b_high = (-b.high, -b.low) if subtract else (b.low, b.high)
        bounds, reach = _outward(a.low + b_low, a.high + b_high), a.reach + b.reach
        integer = a.integer and b.integer
        if a.point and b.point:
            same_sign = (a.low >= 0 and b_low >= 0) or (a.high <= 0 and b_high <= 0)
            if integer:
                sound, roundings, least = reach < EXACT_BELOW, 0, 1.0
                bounds = (a.low + b_low, a.high + b_high) if sound else bounds
            else:
                sound, roundings = same_sign or a.roundings == b.roundings == 0, max(a.roundings, b.roundings) + 1
                least = min(a.least, b.least) * (1.0 if same_sign else UNIT)
            if self.steering or (sound and self._fits(reach, roundings, least)):
                out = self.emit(op.SUB if subtract else op.ADD, a.lo, b.lo)
                return Value(out, out, *bounds, reach, roundings, least, integer)
        return self._interval(op.I_SUB if subtract else op.I_ADD, a, b, bounds, reach, integer)

    def sub(self, a: Value, b: Value) -> Value:
        return self.add(a, b, subtract=True)

    def mul(self, a: Value, b: Value) -> Value:
        if a is b:
            a = b = self.abs(a)
        bounds, reach, integer = _product_bounds(a, b.low, b.high), a.reach * b.reach, a.integer and b.integer
        if a.point and b.point:
            roundings, least = 0 if integer else a.roundings + b.roundings + 1, a.least * b.least
            if self.steering or (self._fits(reach, roundings, least) and not (integer and reach >= EXACT_BELOW)):
                out = self.emit(op.MUL, a.lo, b.lo)
                return Value(out, out, *bounds, reach, roundings, least, integer)
        return self._interval(op.I_MUL_POSITIVE if min(a.low, b.low) >= 0 else op.I_MUL, a, b, bounds, reach, integer)

    def _quotient_bounds(self, a: Value, b: Value) -> tuple[float, float]:
        """Bounds wherever the quotient is defined."""
        if b.low < 0 < b.high or b.low == b.high == 0:
            return -INF, INF
        sign, near, far = (1, b.low, b.high) if b.high > 0 else (-1, -b.high, -b.low)
        smallest, largest = max(math.nextafter(1 / far, 0), 0.0), math.nextafter(1 / near, INF) if near else INF
        return _product_bounds(a, sign * smallest, sign * largest)

    def div(self, a: Value, b: Value) -> Value:
        bounds = self._quotient_bounds(a, b)
        if self.steering:
            out = self.emit(op.DIV, a.lo, b.lo)
            return Value(out, out, *bounds, INF)
        if a.point and b.point:
            reach, least = a.reach / b.least, a.least / max(b.reach, b.least)
            if self._fits(reach, roundings := a.roundings + b.roundings + 1, least):
                out = self.emit(op.DIV, a.lo, b.lo)
                return Value(out, out, *bounds, reach, roundings, least)
        return self._interval(op.I_DIV, a, b, bounds, INF)

    def share(self, part: Value, total: Value) -> Value:
        """part / total, where total was summed from part and other terms, none negative.

        Plain division would use the part twice, and double the width at each step of an orbit.
        """
        if part.point or total.point:
            return self.div(part, total)
        return self._interval(op.I_SHARE, part, total, (0.0, 1.0), 1.0)

    def floordiv(self, a: Value, b: Value) -> Value:
        if self.steering or (a.integer and b.integer and a.point and b.point and a.reach < EXACT_BELOW):
            quotient = self.div(a, b)._replace(roundings=0)
        elif a.integer and b.integer:
            quotient = self._interval(op.I_DIV, a, b, self._quotient_bounds(a, b), INF, integer=True)
        else:
            quotient = self.ends(a if b.low == b.high == 1 else self.div(a, b))
        lo = self.emit(op.FLOOR, quotient.lo)
        hi = lo if quotient.point else self.emit(op.FLOOR, quotient.hi)
        low, high = (float(math.floor(x)) if math.isfinite(x) else x for x in (quotient.low, quotient.high))
        return Value(lo, hi, low, high, quotient.reach + 1, 0, 1.0, True)

    def neg(self, x: Value) -> Value:
        lo = self.emit(op.NEG, x.hi)
        if x.high <= 0 and not x.point:  # the low end of a nonnegative interval is never negative
            lo = self.emit(op.MAX, lo, self.literal(0.0))
        return x._replace(lo=lo, hi=lo if x.point else self.emit(op.NEG, x.lo), low=-x.high, high=-x.low)

    def abs(self, x: Value) -> Value:
        if x.low >= 0:
            return x
        if x.point:
            lo = hi = self.emit(op.ABS, x.lo)
        else:
            opposite = self.neg(x)
            lo = self.emit(op.MAX, self.emit(op.MAX, x.lo, opposite.lo), self.literal(0.0))
            hi = self.emit(op.MAX, x.hi, opposite.hi)
        return x._replace(lo=lo, hi=hi, low=max(0.0, -x.high), high=max(-x.low, x.high))

    def _pick(self, a: Value, b: Value, bounds: tuple[float, float], kind: int, condition: int | None = None) -> Value:
        """The result is one of the two, so no rounding is added."""
        if not (a.point and b.point):
            a, b = self.ends(a), self.ends(b)

        def emit(x: int, y: int) -> int:
            return self.emit(kind, x, y) if condition is None else self.emit(kind, condition, x, 0, y)

        lo = emit(a.lo, b.lo)
        hi = lo if a.point and b.point else emit(a.hi, b.hi)
        reach, roundings = max(a.reach, b.reach), max(a.roundings, b.roundings)
        return Value(lo, hi, *bounds, reach, roundings, min(a.least, b.least), a.integer and b.integer)

    def min(self, a: Value, b: Value) -> Value:
        return self._pick(a, b, (min(a.low, b.low), min(a.high, b.high)), op.MIN)

    def max(self, a: Value, b: Value) -> Value:
        return self._pick(a, b, (max(a.low, b.low), max(a.high, b.high)), op.MAX)

    def where(self, condition: int, a: Value, b: Value) -> Value:
        if not self.steering:  # an unknown condition leaves the lane undecided
            known = self.emit(op.ABS, condition)
            self.emit(op.DEMAND, known)
            self.emit(op.ASSUME, known)
        return self._pick(a, b, (min(a.low, b.low), max(a.high, b.high)), op.WHERE, condition)

    def _increasing(
        self, kind: int, x: Value, slack: float, absolute: float, bounds: tuple[float, float], reach: float
    ) -> Value:
        x = self.ends(x)
        lo = self.emit(kind, x.lo)
        if self.steering:
            return Value(lo, lo, *bounds, INF)
        return self._widen(lo, lo if x.point else self.emit(kind, x.hi), slack, absolute, bounds, reach)

    def sqrt(self, x: Value) -> Value:
        bounds = _outward(math.sqrt(max(x.low, 0.0)), math.sqrt(max(x.high, 0.0)))
        if x.point:
            out = self.emit(op.SQRT, x.lo)
            return Value(out, out, *bounds, math.sqrt(x.reach), x.roundings + 1, math.sqrt(x.least))
        return self._increasing(op.SQRT, x, 0.0, TINY, bounds, math.sqrt(x.reach))

    def exp(self, x: Value) -> Value:
        return self._increasing(op.EXP, x, ERROR, TINY, (0.0, INF), math.exp(min(x.reach + 1, LARGEST_EXPONENT)))

    def log(self, x: Value) -> Value:
        in_range = x.point and x.low > 0 and x.reach < POINT_RANGE  # a weight may be larger
        return self._increasing(op.LOG, x, ERROR, TINY, (-INF, INF), LOG_REACH if in_range else INF)

    def tanh(self, x: Value) -> Value:
        return self._increasing(op.TANH, x, 0.0, ERROR, (-1.0, 1.0), 2.0)

    def atan(self, x: Value) -> Value:
        return self._increasing(op.ATAN, x, 0.0, ERROR, _outward(-math.pi / 2, math.pi / 2), 2.0)

    def _wave(self, kind: int, x: Value) -> Value:
        x = self.ends(x)
        out = self.emit(kind, x.lo)
        if self.steering:
            return Value(out, out, -1.0, 1.0, 1.0)
        at_low_end = self._widen(out, out, 0.0, ERROR, (-1.0, 1.0), INF)._replace(reach=2.0)
        if x.point:
            return at_low_end
        width = self.emit(op.SUB, x.hi, x.lo)  # the slope is at most 1
        drift = self._widen(self.emit(op.NEG, width), width, 0.0, TINY, (-INF, INF), 2 * x.reach)
        return self.add(at_low_end, drift)._replace(low=-1.0, high=1.0)

    def sin(self, x: Value) -> Value:
        return self._wave(op.SIN, x)

    def cos(self, x: Value) -> Value:
        return self._wave(op.COS, x)

    def _is_zero(self, x: Value) -> int:
        return self.equal(x, self.constant(0))

    def xlogy(self, x: Value, y: Value) -> Value:
        return self.mul(x, self.log(y if y.low > 0 else self.where(self._is_zero(x), self.constant(1), y)))

    def _is_odd(self, whole: Value) -> int:
        two = self.constant(2)
        return self.less(self.mul(two, self.floordiv(whole, two)), whole, strict=True)

    def pow(self, base: Value, exponent: Value) -> Value:
        """A negative base has a power only at a whole exponent, whose parity gives the sign."""
        size = self._unsigned_power(self.abs(base), exponent)
        never_whole = math.isfinite(exponent.high) and math.floor(exponent.high) < exponent.low
        if base.low >= 0 or never_whole:
            return size
        negative = self.emit(op.MIN, self.less(base, self.constant(0), strict=True), self._is_odd(exponent))
        return self.where(negative, self.neg(size), size)

    def _unsigned_power(self, base: Value, exponent: Value) -> Value:
        zero, one = self.constant(0), self.constant(1)
        if base.low == base.high == 1:  # so that (-1)**n is exact
            return one
        if base.low > 0:
            return self.exp(self.mul(exponent, self.log(base)))
        at_zero = self._is_zero(base)
        power = self.exp(self.mul(exponent, self.log(self.where(at_zero, one, base))))
        vanishes = self.emit(op.MIN, at_zero, self.less(zero, exponent, strict=True))  # 0**0 is 1
        return self.where(vanishes, zero, power)

    def whole_power(self, base: Value, exponent: int) -> Value:
        if exponent < 0:
            return self.div(self.constant(1), self.whole_power(base, -exponent))
        if exponent <= 1:
            return base if exponent else self.constant(1)
        half = self.whole_power(base, exponent // 2)
        square = self.mul(half, half)
        return self.mul(square, base) if exponent % 2 else square

    def less(self, a: Value, b: Value, strict: bool) -> int:
        if self.steering:
            return self.emit(op.MARGIN, a.lo, b.lo, 0, 0, 0.0, -NUDGE if strict else NUDGE, 0.0)
        if a.high < b.low or a.low > b.high or (a.low >= b.high if strict else a.high <= b.low):
            return self.literal(1.0 if a.high < b.low or (not strict and a.high <= b.low) else -1.0)
        roundings = max(a.roundings, b.roundings)
        slack = _error(roundings + SPARE_ROUNDINGS) if roundings else 0.0
        return self.emit(op.LESS if strict else op.AT_MOST, a.lo, b.lo, a.hi, b.hi, slack, 0.0, 0.0)

    def equal(self, a: Value, b: Value) -> int:
        if a.high < b.low or a.low > b.high:
            return self.literal(-1.0)
        return self.emit(op.MIN, self.less(a, b, strict=False), self.less(b, a, strict=False))
