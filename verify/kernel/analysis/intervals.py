"""Intervals whose ends may be open or infinite. Each encloses a term's value wherever the term is defined.

The ends are exact numbers of Arb, rounded outwards. A low end is never +∞, nor a high end -∞.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from flint import arb, fmpq

from verify.kernel.proofs import Work
from verify.terms.term import Term, subterms

INFINITY, ZERO, ONE = arb.pos_inf(), arb(0), arb(1)
WORK_PER_TERM = 4


class Interval(NamedTuple):
    low: arb
    high: arb
    low_open: bool = False
    high_open: bool = False

    def is_positive(self, strictly: bool = True) -> bool:
        return self.low > 0 or (self.low == 0 and (self.low_open or not strictly))

    def is_negative(self, strictly: bool = True) -> bool:
        return self.high < 0 or (self.high == 0 and (self.high_open or not strictly))

    def is_bounded(self) -> bool:
        return self.low.is_finite() and self.high.is_finite()

    def ball(self) -> arb:
        return self.low.union(self.high)


LINE = Interval(-INFINITY, INFINITY, True, True)


def _down(ball: arb) -> arb:
    return ball.lower() if ball.is_finite() else LINE.low


def _up(ball: arb) -> arb:
    return ball.upper() if ball.is_finite() else INFINITY


def around(ball: arb) -> Interval:
    return Interval(_down(ball), _up(ball))


def negate(a: Interval) -> Interval:
    return Interval(_down(-a.high), _up(-a.low), a.high_open, a.low_open)


def add(a: Interval, b: Interval) -> Interval:
    return Interval(_down(a.low + b.low), _up(a.high + b.high), a.low_open or b.low_open, a.high_open or b.high_open)


def _corner(x: arb, x_open: bool, y: arb, y_open: bool) -> tuple[arb, arb, bool]:
    """Bounds on a product of two ends, and whether it is out of reach."""
    if x.is_zero() or y.is_zero():
        return ZERO, ZERO, (x_open or not x.is_zero()) and (y_open or not y.is_zero())
    if x.is_finite() and y.is_finite():
        product = x * y
        return _down(product), _up(product), x_open or y_open
    infinite = INFINITY if (x > 0) == (y > 0) else LINE.low
    return infinite, infinite, True


def multiply(a: Interval, b: Interval) -> Interval:
    least, greatest = _corner(a.low, a.low_open, b.low, b.low_open), _corner(a.high, a.high_open, b.high, b.high_open)
    if a.low >= 0 and b.low >= 0 and a.high > 0 and b.high > 0:
        return Interval(least[0], greatest[1], least[2], greatest[2])
    mixed = _corner(a.low, a.low_open, b.high, b.high_open), _corner(a.high, a.high_open, b.low, b.low_open)
    return _hull([Interval(low, high, is_open, is_open) for low, high, is_open in (least, greatest, *mixed)])


def _hull(parts: list[Interval]) -> Interval:
    low, high = min(part.low for part in parts), max(part.high for part in parts)
    low_open = all(part.low_open for part in parts if part.low == low)
    return Interval(low, high, low_open, all(part.high_open for part in parts if part.high == high))


def _reciprocal(a: Interval) -> Interval:
    if a.low < 0:
        return negate(_reciprocal(negate(a))) if a.high <= 0 else LINE
    if a.high == 0:
        return LINE
    low = _down(1 / a.high) if a.high.is_finite() else ZERO
    return Interval(low, _up(1 / a.low), a.high_open or low == 0, a.low_open)


def _absolute(a: Interval) -> Interval:
    if a.low >= 0 or a.high <= 0:
        return a if a.low >= 0 else negate(a)
    return Interval(ZERO, max(negate(a).high, a.high), False, a.low_open and a.high_open)


def _increasing(function: Callable[[arb], arb], a: Interval, least: arb = LINE.low, most: arb = INFINITY) -> Interval:
    """Of a strictly increasing function, whose values lie strictly between `least` and `most`."""
    low = _down(function(a.low)) if a.low.is_finite() else least
    high = _up(function(a.high)) if a.high.is_finite() else most
    return Interval(max(low, least), min(high, most), a.low_open or low <= least, a.high_open or high >= most)


def _power(a: Interval, exponent: Fraction) -> Interval:
    top, bottom = exponent.numerator, exponent.denominator
    if top <= 0:
        return _reciprocal(_power(a, -exponent)) if top else Interval(ONE, ONE)
    if bottom == 1:
        return _increasing(lambda x: x**top, a if top % 2 else _absolute(a))
    if a.low < 0:  # a root is defined on the rest alone
        a = Interval(ZERO, a.high, False, a.high_open)
    return _increasing(lambda x: x if x.is_zero() else x ** arb(fmpq(top, bottom)), a)


def _exp(a: Interval) -> Interval:
    return _increasing(arb.exp, a, ZERO)


def _log(a: Interval) -> Interval:
    return _increasing(arb.log, a)  # Arb's log is not finite at 0 or below


def _wave(function: Callable[[arb], arb], slope: Callable[[arb], arb], a: Interval) -> Interval:
    if not a.is_bounded():
        return Interval(-ONE, ONE)
    ball = a.ball()
    if slope(ball) > 0:
        value = _increasing(function, a)
    elif slope(ball) < 0:
        value = negate(_increasing(lambda x: -function(x), a))
    else:
        value = around(function(ball))
    return value._replace(low=max(value.low, -ONE), high=min(value.high, ONE))


_FUNCTIONS: dict[str, Callable[..., Interval]] = {
    "pi": lambda: around(arb.pi()),
    "add": add,
    "sub": lambda a, b: add(a, negate(b)),
    "neg": negate,
    "mul": multiply,
    "div": lambda a, b: multiply(a, _reciprocal(b)),
    "abs": _absolute,
    "min": lambda a, b: Interval(min(a.low, b.low), min(a.high, b.high), a.low_open and b.low_open),
    "max": lambda a, b: Interval(max(a.low, b.low), max(a.high, b.high), a.low_open and b.low_open),
    "where": lambda condition, a, b: _hull([a, b]),
    "pow": lambda base, exponent: _exp(multiply(exponent, _log(base))) if base.is_positive() else LINE,
    "exp": _exp,
    "log": _log,
    "xlogy": lambda x, y: multiply(x, _log(y)),
    "sin": lambda a: _wave(arb.sin, arb.cos, a),
    "cos": lambda a: _wave(arb.cos, lambda x: -x.sin(), a),
    "tanh": lambda a: _increasing(arb.tanh, a, -ONE, ONE),
    "atan": lambda a: _increasing(arb.atan, a, _down(-arb.pi() / 2), _up(arb.pi() / 2)),
}


class Enclosures:
    """The intervals of terms, given those of the variables."""

    def __init__(self, cell: Mapping[Term, Interval], work: Work) -> None:
        self.known, self.work = dict(cell), work

    def of(self, root: Term) -> Interval:
        if root not in self.known:
            self.prepare(subterms([root], self.known))
        return self.known[root]

    def prepare(self, terms: Iterable[Term]) -> None:
        """`terms` come with their arguments first."""
        known, before = self.known, len(self.known)
        for term in terms:
            if term in known:
                continue
            if term.operation == "const":
                known[term] = around(arb(fmpq(*term.value)))
            elif term.operation == "pow" and (exponent := term.arguments[1].rational) is not None:
                known[term] = _power(known[term.arguments[0]], exponent)
            elif term.operation in _FUNCTIONS:
                known[term] = _FUNCTIONS[term.operation](*[known[argument] for argument in term.arguments])
            else:
                known[term] = LINE
        self.work.charge(WORK_PER_TERM * (len(known) - before))

    def shows(self, condition: Term) -> bool:
        """Whether a condition, with its negations pushed inwards, holds throughout."""
        operation, arguments = condition.operation, condition.arguments
        if operation in ("and", "or"):
            return (all if operation == "and" else any)(map(self.shows, arguments))
        if operation == "not":
            left, right = arguments[0].arguments
            return self.shows(left < right) or self.shows(right < left)
        if operation == "bool":
            return condition.value
        left, right = arguments
        if left is right:
            return operation != "lt"
        if operation == "eq":
            return self.shows(left <= right) and self.shows(right <= left)
        return add(self.of(right), negate(self.of(left))).is_positive(strictly=operation == "lt")
