"""Real arithmetic for tests, sharing no code with the engine: a `Fraction`, or else an mpmath interval.

An operation outside its range raises `NoValue`. A question that the intervals leave open raises `Unsure`,
so whatever is answered is right.
"""

import math
import operator
from fractions import Fraction

from mpmath import libmp
from mpmath.ctx_iv import MPIntervalContext

iv = MPIntervalContext()
iv.prec = 256
MAX_BITS = 20_000  # of an exact power, and of the size of any other value

NoValue = ZeroDivisionError  # as `Fraction` raises it


class Unsure(Exception):
    """A near-tie, or a value too large to work with."""


def interval(x):
    return x.interval if isinstance(x, Inexact) else iv.mpf(x.numerator) / x.denominator


def ends(x):
    return (x.low, x.high) if isinstance(x, Inexact) else (x, x)


def sign(x):
    low, high = ends(x)
    if low <= 0 <= high and low != high:
        raise Unsure
    return (low > 0) - (high < 0)


def _arithmetic(operation):
    def forward(a, b):
        if operation is operator.truediv and sign(b) == 0:
            raise NoValue
        return Inexact(operation(interval(a), interval(b)))

    return forward, lambda a, b: forward(b, a)


def _relation(relation):
    return lambda a, b: relation(sign(a - b), 0)


class Inexact:
    def __init__(self, enclosure):
        self.interval = enclosure
        if any(abs(exponent) > MAX_BITS for _, _, exponent, _ in enclosure._mpi_):
            raise Unsure
        self.low, self.high = (Fraction(*map(int, libmp.to_rational(end))) for end in enclosure._mpi_)

    __add__, __radd__ = _arithmetic(operator.add)
    __sub__, __rsub__ = _arithmetic(operator.sub)
    __mul__, __rmul__ = _arithmetic(operator.mul)
    __truediv__, __rtruediv__ = _arithmetic(operator.truediv)
    __lt__, __le__, __eq__ = map(_relation, (operator.lt, operator.le, operator.eq))
    __gt__, __ge__, __ne__ = map(_relation, (operator.gt, operator.ge, operator.ne))

    def __neg__(self):
        return Inexact(-self.interval)

    def __abs__(self):
        return Inexact(abs(self.interval))


PI, E = Inexact(+iv.pi), Inexact(+iv.e)


def stepped(step, x):
    """A monotone function with whole values, such as `math.floor` or `round`."""
    low, high = map(step, ends(x))
    if low != high:
        raise Unsure
    return Fraction(low)


def floor(x):
    return stepped(math.floor, x)


def _transcendental(function, point, value, limit=math.inf):
    def apply(x):
        if ends(x) == (point, point):
            return Fraction(value)
        if max(map(abs, ends(x))) > limit:
            raise Unsure
        return Inexact(function(interval(x)))

    return apply


exp = _transcendental(iv.exp, 0, 1, limit=MAX_BITS)
sin = _transcendental(iv.sin, 0, 0, limit=2**100)
cos = _transcendental(iv.cos, 0, 1, limit=2**100)
atan = _transcendental(lambda x: iv.atan2(x, 1), 0, 0)
_log = _transcendental(iv.log, 1, 0)


def log(x):
    if x <= 0:
        raise NoValue
    return _log(x)


def xlogy(x, y):
    return Fraction(0) if x == 0 else x * log(y)


def tanh(x):
    return 1 - 2 / (exp(2 * x) + 1)


def asin(x):
    if abs(x) > 1:
        raise NoValue
    return x * PI / 2 if abs(x) == 1 else atan(x / sqrt(1 - x * x))


def sqrt(x):
    if x < 0:
        raise NoValue
    if isinstance(x, Fraction):
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        if root * root == x:
            return root
    return Inexact(iv.sqrt(interval(x)))


def power(base, exponent):
    if base == 0:
        if exponent < 0:
            raise NoValue
        return Fraction(exponent == 0)
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator == 1:
        bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        if bits * abs(exponent) <= MAX_BITS:
            return base**exponent
    if base > 0:
        return exp(exponent * log(base))
    if exponent != floor(exponent):
        raise NoValue
    return power(-base, exponent) * (-1 if floor(exponent) % 2 else 1)
