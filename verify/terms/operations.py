"""The one table of operations. Every back end reads what it needs from here, and declines what it cannot do."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Rational
from typing import Any, Literal

from flint import arb, arb_series, fmpq, fmpz

MAX_POWER_BITS = 2**24  # a longer power is not written out
Kind = Literal["leaf", "number", "comparison", "connective", "binder", "indexing"]


@dataclass(frozen=True)
class Operation:
    name: str
    arity: int
    kind: Kind = "number"
    condition: bool = False  # its value is a truth value
    commutative: bool = False
    rational: bool = False  # it takes rationals to rationals
    integral: Literal["never", "on integers", "always"] = "never"  # when its value is an integer

    # Its value, on arguments where it is defined.
    exact: Callable[..., Any] = lambda *rationals: None  # on flint's rationals; None if it is not one
    ball: Callable[..., arb] | None = None  # on Arb's balls
    second: Callable[..., Any] | None = None  # on mpmath's numbers, for a second opinion; None if mpmath has its name
    # Where it is defined, as a function of exact or traced numbers, and what it is called elsewhere.
    defined: Callable[..., Any] | None = None
    undefined: str = ""
    # What a prover may assume of it where it is defined: conditions on its own term, and those of its arguments.
    # None for the operations that the provers know exactly.
    bounds: Callable[..., Sequence[Any]] | None = None
    # Its calculus, if it has one. `smooth` gives conditions, on terms or balls, under which it has every derivative.
    smooth: Callable[..., Sequence[Any]] = lambda *arguments: []
    slopes: Callable[..., Sequence[Any]] | None = None  # by each argument, given a maker of terms and its own term
    series: Callable[..., arb_series] | None = None  # on Arb's power series

    def is_integer(self, arguments: Sequence[Any], value: Any) -> bool:
        if self.integral == "on integers":
            return arguments[-1].integer and arguments[-2 if self.arity > 1 else 0].integer
        if self.arity:
            return self.integral == "always"
        return value[1] == 1 if self.name in ("const", "var", "array") else self.name == "bound"

    def accepts(self, arguments: Sequence[Any], value: Any) -> bool:
        """Whether these make a term, with conditions and numbers each in their places."""
        if self.kind == "leaf":
            return not arguments and LEAF_VALUES[self.name](value)
        arrays = [argument.operation in ("array", "entry") for argument in arguments]
        if self.name == "entry" and arrays[:1] != [True]:
            return False
        if any(argument.operation == "array" for argument in arguments[self.name == "entry" :]):
            return False
        if self.kind == "binder":
            wanted = [False, self.condition or self.name == "exception"]
        else:
            wanted = [True, False, False] if self.name == "where" else [self.kind == "connective"] * self.arity
        return value is None and [OPERATIONS[argument.operation].condition for argument in arguments] == wanted


def _is_pair(value: Any, second: type) -> bool:
    return type(value) is tuple and list(map(type, value)) == [int, second]


LEAF_VALUES: dict[str, Callable[[Any], bool]] = {
    "var": lambda value: _is_pair(value, bool),  # its number, and whether it is an integer
    "array": lambda value: _is_pair(value, bool),  # likewise, of its entries
    "const": lambda value: _is_pair(value, int) and value[1] > 0 and math.gcd(*value) == 1,
    "bound": lambda value: type(value) is int and value >= 0,
    "bool": lambda value: type(value) is bool,
    "pi": lambda value: value is None,
    "endless": lambda value: value is None,
}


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
    return base ** int(exponent.p) if base.height_bits() * abs(exponent.p) <= MAX_POWER_BITS else None


def _ball_power(base: arb, exponent: arb) -> arb:
    if not base.contains(0) or base.is_zero():
        return base**exponent
    # Arb gives NaN for a ball around zero, where the power is still bounded.
    return arb(0, (base.abs_upper() ** exponent).abs_upper()) if exponent > 0 else arb.nan()


def _is_rational(x: Any) -> bool:
    return isinstance(x, Rational)


def _power_is_defined(base: Any, exponent: Any) -> Any:
    if type(exponent) is int or (_is_rational(exponent) and exponent.denominator == 1):
        return exponent >= 0 or base != 0
    if _is_rational(exponent):
        return base >= 0 if exponent.numerator > 0 else base > 0
    if (base > 0) is True:
        return True
    whole = exponent == math.floor(exponent)
    return (base > 0) | ((base == 0) & (exponent >= 0)) | ((base < 0) & whole)


def _xlogy_is_defined(x: Any, y: Any) -> Any:
    if _is_rational(x) and x == 0:
        return True
    positive = y > 0
    return positive is True or positive | (x == 0)


def _arithmetic(name: str, arity: int, function: Any, **row: Any) -> Operation:
    """One function serves for rationals, balls and mpmath's numbers."""
    columns = {"exact": function, "ball": function, "second": function, "integral": "on integers"}
    return Operation(name, arity, rational=True, **columns | row)


def _elementary(name: str, rational_at: tuple[int, int], bounds: Any, **row: Any) -> Operation:
    """A function of one number that Arb and mpmath know by name, and that is rational at one rational alone."""
    point, value = rational_at
    exact = lambda x: fmpq(value) if x == point else None  # noqa: E731
    return Operation(name, 1, exact=exact, ball=getattr(arb, name), bounds=bounds, **row)


def _between(low: Any, high: Any) -> Any:
    return lambda y, *arguments: [y >= low, y <= high]


def _first_exception(held: list[bool]) -> int:
    return next((index for index, holds in enumerate(held) if not holds), 0)


def _words(letters: int, length: int) -> int:
    return max(letters, 1) ** max(length, 0)


def _letter(letters: int, length: int, word: int, position: int) -> int:
    return word // _words(letters, length - 1 - position) % max(letters, 1)


def _inserted(letters: int, length: int, word: int, position: int, letter: int) -> int:
    stride = _words(letters, length - position)
    before, after = divmod(word, stride)
    return ((before * letters + letter) * stride + after) % _words(letters, length + 1)


def _on_integers(name: str, arity: int, function: Any) -> Operation:
    return Operation(name, arity, "indexing", rational=True, integral="always", exact=function)


_DIVISION: dict[str, Any] = {"defined": lambda a, b: b != 0, "undefined": "division by zero"}
_LOGARITHM = "log of a number that is not positive"
PI_BELOW, PI_ABOVE = Fraction(333, 106), Fraction(355, 113)

_TABLE = [
    *(Operation(name, 0, "leaf", rational=True) for name in ("var", "array", "const", "bound")),
    Operation("endless", 0, "leaf", rational=True),  # the count of an `every` over all the natural numbers
    Operation("bool", 0, "leaf", condition=True, rational=True),
    Operation("pi", 0, "leaf", ball=arb.pi, bounds=lambda y: [y > PI_BELOW, y < PI_ABOVE]),
    _arithmetic("add", 2, operator.add, commutative=True),
    _arithmetic("sub", 2, operator.sub),
    _arithmetic("mul", 2, operator.mul, commutative=True),
    _arithmetic("div", 2, operator.truediv, integral="never", **_DIVISION),
    _arithmetic("neg", 1, operator.neg),
    _arithmetic("abs", 1, abs),
    _arithmetic("min", 2, min, commutative=True, ball=arb.min),
    _arithmetic("max", 2, max, commutative=True, ball=arb.max),
    Operation("where", 3, rational=True, integral="on integers"),  # a condition, then two numbers
    # floor(a / b); floor, ceil and % are written with it. On balls it is decided, and never enclosed.
    Operation(
        "floordiv",
        2,
        rational=True,
        integral="always",
        exact=lambda a, b: fmpq((a / b).floor()),
        bounds=lambda y, a, b: [y <= a / b, a / b < y + 1],
        **_DIVISION,
    ),
    # 0**0 is 1, and sqrt is the exponent 1/2. The provers know a constant exponent exactly.
    Operation(
        "pow",
        2,
        exact=_exact_power,
        ball=_ball_power,
        second=lambda base, exponent: (base**exponent).real,
        defined=_power_is_defined,
        undefined="root of a negative number, or a negative power of zero",
        bounds=lambda y, base, exponent: [(base <= 0) | (y > 0)],
    ),
    _elementary("exp", (0, 1), lambda y, x: [y > 0, 1 + x <= y]),
    _elementary(
        "log", (1, 0), lambda y, x: [1 - 1 / x <= y, y <= x - 1], defined=lambda x: x > 0, undefined=_LOGARITHM
    ),
    # 0 where x is 0, and otherwise x log y.
    Operation(
        "xlogy",
        2,
        exact=lambda x, y: fmpq(0) if x == 0 or y == 1 else None,
        ball=lambda x, y: x * y.log(),
        second=lambda x, y: x * y.context.log(y),
        defined=_xlogy_is_defined,
        undefined=_LOGARITHM,
        bounds=lambda value, x, y: [],
    ),
    _elementary("sin", (0, 0), _between(-1, 1)),
    _elementary("cos", (0, 1), _between(-1, 1)),
    _elementary("tanh", (0, 0), _between(-1, 1)),
    _elementary("atan", (0, 0), _between(-PI_ABOVE / 2, PI_ABOVE / 2)),
    *(
        Operation(name, 2, "comparison", True, commutative=name == "eq", rational=True, exact=getattr(operator, name))
        for name in ("lt", "le", "eq")
    ),
    Operation("not", 1, "connective", True, rational=True, exact=operator.not_),
    Operation("and", 2, "connective", True, commutative=True, rational=True, exact=operator.and_),
    Operation("or", 2, "connective", True, commutative=True, rational=True, exact=operator.or_),
    # A count n, and a body whose bound index runs from 0 to n - 1. `exact` takes the list of its values.
    # A sum runs backwards if n is negative, as an integral does: it is minus the sum from n to -1.
    Operation("sum", 2, "binder", rational=True, integral="on integers", exact=sum),
    Operation("product", 2, "binder", rational=True, integral="on integers", exact=math.prod),
    Operation("every", 2, "binder", condition=True, rational=True, exact=all),
    Operation("greatest", 2, "binder", rational=True, integral="on integers", exact=max),  # its index 0 always counts
    # The first index at which a condition fails, or 0 if there is none. Only proofs use it.
    Operation("exception", 2, "binder", rational=True, integral="always", exact=_first_exception),
    # An array and an index. With two indices it is entry(entry(a, i), j).
    Operation("entry", 2, "indexing", rational=True, integral="on integers", exact=operator.getitem),
    # The words of some length over the letters 0, 1, ... are numbered in dictionary order.
    _on_integers("words", 2, _words),  # how many there are
    _on_integers("letter", 4, _letter),  # the letter of a word at a position
    _on_integers("inserted", 5, _inserted),  # the longer word that has one more letter, at this position
]
OPERATIONS = {row.name: row for row in _TABLE}


def _calculus(name: str, series: Any, slopes: Any, **row: Any) -> None:
    OPERATIONS[name] = replace(OPERATIONS[name], series=series, slopes=slopes, **row)


_calculus("add", operator.add, lambda make, y, a, b: [1, 1])
_calculus("sub", operator.sub, lambda make, y, a, b: [1, -1])
_calculus("neg", operator.neg, lambda make, y, a: [-1])
_calculus("mul", operator.mul, lambda make, y, a, b: [b, a])
_calculus("div", operator.truediv, lambda make, y, a, b: [1 / b, -y / b], smooth=lambda a, b: [abs(b) > 0])
_calculus("abs", lambda x: x if x[0] > 0 else -x, lambda make, y, x: [x / y], smooth=lambda x: [abs(x) > 0])
_calculus(
    "pow",
    lambda base, exponent: (exponent * base.log()).exp(),
    lambda make, y, base, exponent: [exponent * base ** make("sub", exponent, 1), y * make("log", base)],
    smooth=lambda base, exponent: [base > 0],
)
_calculus("exp", arb_series.exp, lambda make, y, x: [y])
_calculus("log", arb_series.log, lambda make, y, x: [1 / x], smooth=lambda x: [x > 0])
_calculus("xlogy", lambda x, y: x * y.log(), lambda make, _, x, y: [make("log", y), x / y], smooth=lambda x, y: [y > 0])
_calculus("sin", arb_series.sin, lambda make, y, x: [make("cos", x)])
_calculus("cos", arb_series.cos, lambda make, y, x: [-make("sin", x)])
# By way of a log, since dividing a series by a wide ball raises an error.
_calculus("tanh", lambda x: 1 - 2 * (-((2 * x).exp() + 1).log()).exp(), lambda make, y, x: [1 - y**2])
_calculus("atan", arb_series.atan, lambda make, y, x: [1 / (1 + x**2)])
