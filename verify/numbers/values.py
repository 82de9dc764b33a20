"""The numbers that a claim sees: `int`, the rational `Q`, and `Ball` for the rest.

Start at `apply`: every operation goes through it, apart from the fast paths of `Q` and `Ball`. These classes and
`apply` need one another, and so share a file. What a ball's enclosure shows is in `recipes.py`.
"""

import math
import numbers
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpz, nmod

from verify.numbers.floats import float_remedy, is_infinite, is_rounded
from verify.numbers.foreign import FLINT_STRUCTURES, by_reflected, flint_operation, own_operators
from verify.numbers.formats import formatted, is_numeric, require_shown
from verify.numbers.recipes import (
    RATIONAL,
    RELATIONS,
    Recipe,
    compare,
    digits_of,
    enclosure,
    floor_of,
    nearest_fraction,
)
from verify.numbers.state import Tie, Undefined, Untraceable, interrupt, misuse, state
from verify.terms.operations import OPERATIONS

TRUTH_TYPES = (bool, np.bool_)
NOT_FINITE = "This operation takes only finite numbers. Treat the infinite case apart, with `if abs(x) == math.inf`."
NOT_WHOLE = "An integer is needed here, and this number is not whole. Use floor, ceil or //."


def _binary(operation: str, reflected: bool = False) -> Callable[[Any, Any], Any]:
    native = getattr(operator, "truediv" if operation == "div" else operation)

    def method(self: Any, other: Any) -> Any:
        if type(other) in FLINT_STRUCTURES:
            return with_flint(native, other, self) if reflected else with_flint(native, self, other)
        if not reflected and (result := by_reflected(native, self, other)) is not NotImplemented:
            return result
        if operation in ("add", "sub") and is_infinite(other):
            return -other if operation == "sub" and not reflected else other
        other = exact(other)
        if other is NotImplemented:
            return NotImplemented
        return apply(operation, other, exact(self)) if reflected else apply(operation, exact(self), other)

    return method


def _unary(operation: str) -> Callable[[Any], Any]:
    return lambda self: apply(operation, exact(self))


def _relation(relation: str) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if is_infinite(other):
            return RELATIONS[relation](0, float(other))
        if type(other) in FLINT_STRUCTURES:
            return with_flint(RELATIONS[relation], self, other)
        if (answer := by_reflected(RELATIONS[relation], self, other)) is not NotImplemented:
            return answer
        other = exact(other)
        if other is NotImplemented:
            return NotImplemented
        answer = relate(relation, exact(self), other)
        return interrupt(Tie()) if answer is None else answer

    return method


def _remainder(a: Any, b: Any) -> Any:
    """A subclass of `int` that has no % of its own must not lend its other operators to this one."""
    a, b = (exact(x) if own_operators(x) else x for x in (a, b))
    return NotImplemented if a is NotImplemented or b is NotImplemented else a - b * (a // b)


class Real:
    """Python's operators, for every kind of value."""

    __slots__ = ()
    symbolic = False
    boolean = False  # it is a truth value

    __add__, __radd__ = _binary("add"), _binary("add", reflected=True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", reflected=True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", reflected=True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", reflected=True)
    __floordiv__, __rfloordiv__ = _binary("floordiv"), _binary("floordiv", reflected=True)
    __pow__, __rpow__ = _binary("pow"), _binary("pow", reflected=True)
    __neg__, __abs__ = _unary("neg"), _unary("abs")
    __lt__, __le__, __ge__, __gt__ = _relation("<"), _relation("<="), _relation(">="), _relation(">")
    __eq__, __ne__ = _relation("=="), _relation("!=")
    # numpy's functions call these on the entries of an object array.
    exp, log, sin, cos, tanh = _unary("exp"), _unary("log"), _unary("sin"), _unary("cos"), _unary("tanh")

    def number(self) -> Any:
        """Its value in arithmetic; a truth value counts as 0 or 1."""
        return self

    def sqrt(self) -> Any:
        return apply("pow", exact(self), HALF)

    def __pos__(self) -> Any:
        return exact(self)

    conjugate = __pos__
    real, imag = property(__pos__), 0

    def __mod__(self, other: Any) -> Any:
        result = by_reflected(operator.mod, self, other)
        return _remainder(self, other) if result is NotImplemented else result

    def __rmod__(self, other: Any) -> Any:
        return _remainder(other, self)

    def __divmod__(self, other: Any) -> Any:
        result = by_reflected(divmod, self, other)
        return (self // other, self % other) if result is NotImplemented else result

    def __rdivmod__(self, other: Any) -> Any:
        return other // self, other % self

    def __floor__(self) -> Any:
        return apply("floordiv", exact(self), 1)

    def __ceil__(self) -> Any:
        return -apply("floordiv", -self, 1)

    def __trunc__(self) -> Any:
        return math.floor(self) if self >= 0 else math.ceil(self)

    def __round__(self, digits: int | None = None) -> Any:
        if digits is not None:
            return round(self * Q(10) ** digits) / Q(10) ** digits
        nearest = math.floor(self + HALF)
        return nearest - 1 if nearest % 2 and nearest == self + HALF else nearest

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __float__(self) -> float:
        if state.guarded:
            misuse(f"An exact value was turned into a float. {float_remedy()}")
        return approximate(self)

    def __int__(self) -> int:
        # The claim's own `int(x)` never comes here, but a library that wants an integer does.
        whole = math.trunc(self)
        if state.guarded and whole != self:
            misuse(NOT_WHOLE)
        return whole

    def is_integer(self) -> Any:
        return self == math.floor(self)

    def __copy__(self) -> "Real":
        return self

    def __deepcopy__(self, memo: Any) -> "Real":
        return self


def _fast(operation: Callable[[Any, Any], fmpq], general: Callable[[Any, Any], Any], divides: bool = False) -> Any:
    def method(self: "Q", other: Any) -> Any:
        kind = type(other)
        if kind is Q:
            right = other.value
        elif kind is int:
            right = other
        else:
            return general(self, other)
        if divides and not right:
            return general(self, other)
        value = operation(self.value, right)
        if value.height_bits() > state.length:
            return Ball("long", (rational(value),))
        result = _new(Q)
        result.value = value
        return result

    return method


def _fast_relation(relation: str) -> Any:
    test, general = RELATIONS[relation], _relation(relation)

    def method(self: "Q", other: Any) -> Any:
        kind = type(other)
        if kind is Q:
            return test(self.value, other.value)
        return test(self.value, other) if kind is int else general(self, other)

    return method


def _on_whole(method: str) -> Any:
    """A method of `int`, for a quotient that came out whole."""
    return lambda self, *others: getattr(operator.index(self), method)(*map(operator.index, others))


class Q(Real):
    """An exact rational.

    >>> Q(1, 3) + Q("0.5")
    Q(5, 6)
    """

    __slots__ = ("value",)
    value: fmpq

    def __new__(cls, numerator: Any = 0, denominator: Any = 1) -> Any:
        if type(numerator) is int is type(denominator) and denominator:
            self = _new(Q)
            self.value = fmpq(numerator, denominator)
            return self
        if type(numerator) is Q and type(denominator) is int and denominator == 1:
            return numerator  # however long it is
        if type(numerator) is str:
            numerator = Fraction(numerator)
        return apply("div", number(numerator), number(denominator))

    __add__ = __radd__ = _fast(operator.add, Real.__add__)
    __mul__ = __rmul__ = _fast(operator.mul, Real.__mul__)
    __sub__ = _fast(operator.sub, Real.__sub__)
    __rsub__ = _fast(lambda a, b: b - a, Real.__rsub__)
    __truediv__ = _fast(operator.truediv, Real.__truediv__, divides=True)
    __lt__, __le__, __eq__ = _fast_relation("<"), _fast_relation("<="), _fast_relation("==")
    __gt__, __ge__, __ne__ = _fast_relation(">"), _fast_relation(">="), _fast_relation("!=")

    def __pow__(self, exponent: Any) -> Any:
        if type(exponent) is int and 0 <= exponent <= state.length // (self.value.height_bits() or 1):
            return rational(self.value**exponent)
        return Real.__pow__(self, exponent)

    @property
    def numerator(self) -> int:
        return int(self.value.p)

    @property
    def denominator(self) -> int:
        return int(self.value.q)

    p, q = numerator, denominator  # as sympy and flint name them

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.numerator, self.denominator

    def limit_denominator(self, max_denominator: int = 1_000_000) -> Any:
        return exact(Fraction(*self.as_integer_ratio()).limit_denominator(max_denominator))

    def is_integer(self) -> bool:
        return self.value.q == 1

    def __index__(self) -> int:
        if self.value.q != 1:
            raise TypeError(f"{self.value} is not an integer; use floor, ceil or //")
        return self.numerator

    bit_length, bit_count = _on_whole("bit_length"), _on_whole("bit_count")
    __invert__ = _on_whole("__invert__")
    __and__ = __rand__ = _on_whole("__and__")
    __or__ = __ror__ = _on_whole("__or__")
    __xor__ = __rxor__ = _on_whole("__xor__")
    __lshift__, __rlshift__ = _on_whole("__lshift__"), _on_whole("__rlshift__")
    __rshift__, __rrshift__ = _on_whole("__rshift__"), _on_whole("__rrshift__")

    def __format__(self, spec: str) -> str:
        if is_numeric(spec):
            return formatted(self.value, spec)
        return format(self.numerator if self.is_integer() else str(self), spec)

    def _sympy_(self) -> Any:
        """How sympy reads one, inside a trusted function."""
        return sys.modules["sympy"].Rational(*self.as_integer_ratio())

    def __hash__(self) -> int:
        """Python's hash of a rational, which flint's own takes six times as long to find."""
        try:
            residue = int(nmod(abs(self.value), sys.hash_info.modulus))
        except (ZeroDivisionError, ValueError):  # the modulus divides the denominator
            return hash(self.value)
        return -residue if self.value < 0 else residue

    def __reduce__(self) -> Any:
        return Q, self.as_integer_ratio()

    def __str__(self) -> str:
        if not self.is_integer():
            require_shown()
        return str(self.value)

    def __repr__(self) -> str:
        if state.recorder is not None and state.guarded:
            return str(self)  # as in the text of a list
        return f"Q({str(self).replace('/', ', ')})"


_new = object.__new__
numbers.Rational.register(Q)
HALF = Q(1, 2)


def rational(value: fmpq) -> Q:
    result = _new(Q)
    result.value = value
    return result


def _of_balls(operation: str, general: Callable[[Any, Any], Any]) -> Any:
    """A sum or product of two balls needs none of the checks in `apply`."""
    return lambda self, other: Ball(operation, (self, other)) if type(other) is Ball else general(self, other)


class Ball(Recipe, Real):
    """A real number known by an enclosure."""

    __slots__ = ()

    __add__, __mul__ = _of_balls("add", Real.__add__), _of_balls("mul", Real.__mul__)

    def _needs_exact_value(self, *arguments: Any) -> Any:
        interrupt(Tie())

    def __index__(self) -> int:
        return self._needs_exact_value() if enclosure(self).contains_integer() else misuse(NOT_WHOLE)

    def may_be_long_rational(self) -> bool:
        """A higher precision would then write it out."""
        pending, seen = [self], {id(self)}
        while pending:
            ball = pending.pop()
            whole_power = ball.operation == "pow" and type(n := ball.arguments[1]) in (int, Q) and n == n // 1
            if not (whole_power or ball.operation in RATIONAL):
                return False
            pending += [a for a in ball.arguments if isinstance(a, Ball) and id(a) not in seen]
            seen.update(map(id, ball.arguments))
        return True

    def refuse_if_shortened(self) -> None:
        if state.recorder is not None and self.may_be_long_rational():
            self._needs_exact_value()

    def require_irrational(self) -> None:
        """Only one operation on rationals is known to give an irrational: sqrt(2) * sqrt(8) is 4."""
        self.refuse_if_shortened()
        is_compound = self.operation in RATIONAL or any(isinstance(argument, Ball) for argument in self.arguments)
        if is_compound or (self.operation == "pow" and _is_long_power(*(Q(x).value for x in self.arguments))):
            misuse("Whether this number is rational cannot be told from its digits. Compare it with a rational.")

    def __hash__(self) -> int:
        self.refuse_if_shortened()
        misuse(
            "An irrational number cannot go into a set or a dict, since its digits cannot show it equal "
            "to another. Use a rational key, such as the square of a distance."
        )

    def __format__(self, spec: str) -> str:
        return digits_of(self, spec) if is_numeric(spec) else format(str(self), spec)

    def limit_denominator(self, max_denominator: int = 1_000_000) -> Any:
        return exact(nearest_fraction(self, operator.index(max_denominator)))

    bit_length = bit_count = as_integer_ratio = _needs_exact_value
    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = __rshift__ = __lshift__ = _needs_exact_value
    numerator = denominator = property(_needs_exact_value)

    def __str__(self) -> str:
        self.refuse_if_shortened()
        return repr(self)

    def __repr__(self) -> str:
        require_shown()
        return self.value.str(15, radius=False)


def approximate(x: Any) -> float:
    """For steering and display only."""
    return float(enclosure(exact(x)).mid())


def exact(x: Any) -> Any:
    """`x` as one of our values, or NotImplemented if it is no number."""
    kind = type(x)
    if kind is int or kind is Q or kind is Ball:
        return x
    if isinstance(x, Real):
        return x.number()
    if kind is str or isinstance(x, np.ndarray):
        return NotImplemented
    if isinstance(x, numbers.Integral | np.bool_ | fmpz):
        return int(x)
    if isinstance(x, numbers.Rational | fmpq):
        return Q(int(x.numerator), int(x.denominator))
    if is_infinite(x):
        misuse(NOT_FINITE)
    if is_rounded(x):
        misuse(f"The float {x} met an exact value or a comparison. {float_remedy(x)}")
    return NotImplemented


def number(x: Any) -> Any:
    value = exact(x)
    if value is NotImplemented:
        misuse(f"Expected a number, not a {type(x).__name__}.")
    if value is not x and own_operators(x):
        misuse(f"This would ignore the operators of {type(x).__name__}. Use them directly, or convert it with int(x).")
    return value


def with_flint(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """An operator of flint's, which does not know our numbers."""
    return flint_operation(operation, for_flint(a), for_flint(b))


def for_flint(x: Any) -> Any:
    value = exact(x)
    if is_symbolic(value):
        value.abandon("it goes to flint")
    if isinstance(value, Ball):
        value.refuse_if_shortened()
        misuse("flint's polynomials, matrices and residues take only rational numbers.")
    if type(value) is Q:
        return value.numerator if value.is_integer() else value.value
    return x if value is NotImplemented else value


def is_symbolic(x: Any) -> bool:
    return isinstance(x, Real) and x.symbolic


def is_truth(x: Any) -> bool:
    return x.boolean if isinstance(x, Real) else isinstance(x, TRUTH_TYPES)


def require(defined: Any, message: str) -> None:
    """The operation in hand is undefined unless this bool, or traced condition, holds."""
    if defined is False:
        if state.tracing and state.recorder.path is not None:
            interrupt(Untraceable("an operation under a condition is never defined"))
        interrupt(Undefined(message))
    if defined is not True:
        defined.require()


def apply(operation: str, *arguments: Any) -> Any:
    """One operation of the table, on values that `exact` has accepted."""
    row = OPERATIONS[operation]
    if row.defined and (defined := row.defined(*arguments)) is not True:
        if defined is not False and defined.is_conditional():
            arguments = defined.harmless_off_path(operation, arguments)
        else:
            require(defined, row.undefined)
    values = []
    for argument in arguments:
        if type(argument) is Q:
            values.append(argument.value)
        elif type(argument) is int:
            values.append(fmpq(argument))
        elif argument.symbolic:
            return argument.record(operation, arguments)
    if len(values) < len(arguments):
        return _apply_to_balls(operation, arguments)
    value = None if operation == "pow" and _is_long_power(*values) else row.exact(*values)
    if value is None:
        return Ball(operation, arguments)
    if operation == "floordiv":
        return int(value.p)
    return Ball("long", (rational(value),)) if value.height_bits() > state.length else rational(value)


def _is_long_power(base: fmpq, exponent: fmpq) -> bool:
    return (base.height_bits() - 1) * abs(exponent.p) > state.length * exponent.q


def _is(x: Any, value: int) -> bool:
    return not isinstance(x, Ball) and x == value


def _apply_to_balls(operation: str, arguments: tuple[Any, ...]) -> Any:
    first, last = arguments[0], arguments[-1]
    if operation == "floordiv":
        quotient = apply("div", first, last)
        return floor_of(quotient) if isinstance(quotient, Ball) else math.floor(quotient)
    # Results that are exact although an argument is not.
    if (operation in ("mul", "div", "xlogy") and _is(first, 0)) or (operation == "mul" and _is(last, 0)):
        return Q(0)
    if operation == "pow" and (_is(last, 0) or _is(first, 1)):
        return Q(1)
    if operation in ("sub", "div") and first is last:
        return Q(int(operation == "div"))
    return Ball(operation, arguments)


def relate(relation: str, a: Any, b: Any) -> Any:
    """True, False, a traced condition, or None if the balls overlap."""
    if type(a) in (int, Q) and type(b) in (int, Q):
        return RELATIONS[relation](a, b)
    for side in (a, b):
        if is_symbolic(side):
            return side.record(relation, (a, b))
    return compare(relation, a, b)


pi = Ball("pi", ())
e = Ball("exp", (1,))
