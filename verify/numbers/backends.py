"""Each operation on rationals and on Arb balls. The arguments are known to be in its range."""

import operator
from collections.abc import Callable

from flint import arb, fmpq, fmpz

from verify.numbers.state import state


def _root(value: fmpz, degree: fmpz) -> fmpz | None:
    if value <= 1:
        return value
    if degree > value.bit_length():
        return None
    root = value.root(int(degree))
    return root if root**degree == value else None


def _exact_power(base: fmpq, exponent: fmpq) -> fmpq | None:
    if exponent == 0:
        return fmpq(1)
    if exponent.q != 1:
        top, bottom = _root(base.p, exponent.q), _root(base.q, exponent.q)
        if top is None or bottom is None:
            return None
        base = fmpq(top, bottom)
    if base in (0, 1, -1):
        return base if exponent.p % 2 else abs(base)
    if (base.height_bits() - 1) * abs(exponent.p) > state.length:
        return None
    return base ** int(exponent.p)


def _only_at(point: int, value: int) -> Callable[[fmpq], fmpq | None]:
    return lambda x: fmpq(value) if x == point else None


# None means that the value is irrational, or too long.
EXACT: dict[str, Callable[..., fmpq | None]] = {
    "pi": lambda: None,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "floordiv": lambda a, b: fmpq((a / b).floor()),
    "pow": _exact_power,
    "exp": _only_at(0, 1),
    "log": _only_at(1, 0),
    "xlogy": lambda x, y: fmpq(0) if x == 0 or y == 1 else None,
    "sin": _only_at(0, 0),
    "cos": _only_at(0, 1),
    "tanh": _only_at(0, 0),
    "atan": _only_at(0, 0),
}


def _ball_power(base: arb, exponent: arb) -> arb:
    if not base.contains(0) or base.is_zero():
        return base**exponent
    # Arb gives NaN for a ball around zero, where the power is still bounded.
    return arb(0, (base.abs_upper() ** exponent).abs_upper()) if exponent > 0 else arb.nan()


BALL: dict[str, Callable[..., arb]] = {
    "pi": arb.pi,
    "long": lambda x: x,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "min": arb.min,
    "max": arb.max,
    "pow": _ball_power,
    "exp": arb.exp,
    "log": arb.log,
    "xlogy": lambda x, y: x * y.log(),
    "sin": arb.sin,
    "cos": arb.cos,
    "tanh": arb.tanh,
    "atan": arb.atan,
    "factorial": lambda n: (n + 1).gamma(),
}
