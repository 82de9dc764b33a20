"""The stored form of an irrational value: a formula, such as "(1 + sqrt(5))/2" or "root(t*exp(t) - 2, 4/5, 9/10)".

The second is the only t between 4/5 and 9/10 at which its first argument is zero. Text is parsed, and never run.
"""

import ast
from typing import Any, NamedTuple

import numpy as np

from verify.numbers.identities import Irrational, simplified
from verify.numbers.solutions import UNKNOWN, Solution, evaluated
from verify.numbers.state import Tie
from verify.numbers.text import TooLong, from_text, to_text
from verify.numbers.values import HALF, Ball, Q, apply, approximate, pi
from verify.terms.term import Term, make, variable

MAX_LENGTH = 20_000  # characters
FUNCTIONS = {"exp": 1, "log": 1, "sin": 1, "cos": 1, "tanh": 1, "atan": 1, "abs": 1, "min": 2, "max": 2, "xlogy": 2}
UNWRITTEN = ("root", "eigenvalue")  # their arguments are ranks and coefficients, which would tell a reader nothing
OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div", ast.Pow: "pow"}
SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly a formula binds
# The sign of each operator, how tightly it binds, and how tightly its two sides must.
SIGNS = {
    "add": (" + ", SUM, SUM, PRODUCT),
    "sub": (" - ", SUM, SUM, PRODUCT),
    "mul": ("*", PRODUCT, PRODUCT, POWER),
    "div": ("/", PRODUCT, PRODUCT, POWER),
    "pow": ("**", POWER, ATOM, ATOM),
}


class _Text(NamedTuple):
    text: str
    binding: int = ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def to_formula(x: Any) -> str:
    """Raises TooLong."""
    if not isinstance(x, Irrational):
        return to_text(x)
    return min(_written(simplified(x)).text, _written(x).text, key=len)


def as_computed(x: Any) -> str | None:
    """The formula by which a number was made, such as "pi/2", if it has one at every precision. Raises TooLong."""
    text = _written(x).text
    return text if _has_formula(x) else None


def _has_formula(x: Any) -> bool:
    if not isinstance(x, Ball):
        return True
    return x.operation not in UNWRITTEN and not x.may_be_long_rational() and all(map(_has_formula, x.arguments))


def _written(x: Any) -> _Text:
    if not isinstance(x, Ball):
        return _Text(to_text(x), SUM if x < 0 else ATOM if x.denominator == 1 else PRODUCT)
    parts = [_written(argument) for argument in x.arguments]
    if isinstance(x, Solution):
        equation = evaluated(x.equation, [_Text("t"), *parts[2:]], _joined, _written)
        return _Text(f"root({equation.text}, {parts[0].text}, {parts[1].text})")
    return _joined(x.operation, *parts)


def _joined(operation: str, *parts: _Text) -> _Text:
    if sum(len(part.text) for part in parts) > MAX_LENGTH:
        raise TooLong(f"an irrational value has no formula of at most {MAX_LENGTH:,} characters")
    if operation == "long":
        return parts[0]
    if operation == "neg":
        return _Text("-" + parts[0].within(PRODUCT), SUM)
    if operation == "pow" and parts[1].text == "1/2":
        return _Text(f"sqrt({parts[0].text})")
    if operation in SIGNS:
        sign, binding, left, right = SIGNS[operation]
        return _Text(parts[0].within(left) + sign + parts[1].within(right), binding)
    return _Text(f"{operation}({', '.join(part.text for part in parts)})" if parts else operation)


def has_irrational(value: Any) -> bool:
    return any(isinstance(x, Irrational) for x in (value.flat if isinstance(value, np.ndarray) else [value]))


def nearest_fractions(value: Any) -> Any:
    """A value with each irrational number in it replaced by a close fraction, to search or to plot from."""
    if not has_irrational(value):
        return value
    if isinstance(value, np.ndarray):
        return np.frompyfunc(nearest_fractions, 1, 1)(value)
    return Q(*approximate(value).as_integer_ratio())


def from_formula(text: Any) -> Any:
    """A fraction, or an `Irrational`. Raises ValueError."""
    try:
        return from_text(text)
    except ValueError:
        if not isinstance(text, str) or len(text) > MAX_LENGTH or not ("(" in text or "pi" in text):
            raise
    try:
        value = _read(ast.parse(text, mode="eval").body, None)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f'{text!r:.60} is not an exact number, such as "-2/3" or "1 + sqrt(2)"') from None
    except (ArithmeticError, Tie):
        raise ValueError(f"{text!r:.60} is not shown to be a real number") from None
    return Irrational(value) if isinstance(value, Ball) else Q(value)


def _read(node: ast.expr, parameters: list[Any] | None) -> Any:
    """A number; or, inside the equation of a root, a term if it holds t. `parameters` takes that term's numbers."""
    match node:
        case ast.Constant(int(whole)) if type(whole) is int:
            return whole
        case ast.Name("pi"):
            return pi
        case ast.Name("t") if parameters is not None:
            return UNKNOWN
        case ast.UnaryOp(ast.USub(), operand):
            return operated("neg", [_read(operand, parameters)], parameters)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return operated(OPERATORS[type(sign)], [_read(left, parameters), _read(right, parameters)], parameters)
        case ast.Call(ast.Name("sqrt"), [square], []):
            return operated("pow", [_read(square, parameters), HALF], parameters)
        case ast.Call(ast.Name(name), arguments, []) if FUNCTIONS.get(name) == len(arguments):
            return operated(name, [_read(argument, parameters) for argument in arguments], parameters)
        case ast.Call(ast.Name("root"), [equation, low, high], []):
            own: list[Any] = []
            if isinstance(term := _read(equation, own), Term):
                return Solution(term, _read(low, None), _read(high, None), own)
    raise SyntaxError


def operated(operation: str, operands: list[Any], parameters: list[Any] | None) -> Any:
    """One operation on numbers, or on terms of an equation. Numbers that meet a term are added to its `parameters`."""
    if parameters is None or not any(isinstance(operand, Term) for operand in operands):
        return apply(operation, *operands)
    terms = []
    for operand in operands:
        if not isinstance(operand, Term):
            parameters.append(operand)
        terms.append(operand if isinstance(operand, Term) else variable(len(parameters)))
    return make(operation, *terms)
