"""Reads the values that a user types. Text is parsed into a tree, and nothing in it is ever run."""

import ast
import numbers
import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from verify.numbers.text import MAX_DIGITS, from_text
from verify.numbers.values import Q

MAX_BITS = 3 * MAX_DIGITS
LONG_TEXT = 4000  # characters; Python's parser refuses a number that is much longer
FLOAT_DIGITS = 12  # a longer float was probably rounded from something else, such as 1/3
FORMS = "Write numbers such as 3, 0.25, -2/3 or 1e-9, and lists of them such as [1/3, 2/3]"


def parse(text: str) -> Any:
    """Numbers come out exact. Raises ValueError.

    >>> parse("[0.1, 1 - 2**-2]")
    [Q(1, 10), Q(3, 4)]
    """
    text = text.strip()
    if len(text) > LONG_TEXT and re.fullmatch(r"[-0-9/.]+", text):
        return from_text(text)
    try:
        return _value(ast.parse(text, mode="eval").body, text)
    except (SyntaxError, RecursionError, MemoryError, TypeError):
        raise ValueError(f"{text!r:.60} cannot be read. {FORMS}") from None
    except ZeroDivisionError:
        raise ValueError(f"{text!r:.60} divides by zero") from None


def _value(node: ast.expr, text: str) -> Any:
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            kind = {ast.List: list, ast.Tuple: tuple, ast.Set: set}[type(node)]
            return kind(_value(item, text) for item in items)
        case ast.Dict(keys, items) if None not in keys:
            return {_value(key, text): _value(item, text) for key, item in zip(keys, items) if key}
        case ast.Constant(None | bool() | str() | bytes()):
            return node.value
        case ast.Name(name):
            return name  # the label of a Choice
    return _exact(_number(node, text))


def _number(node: ast.expr, text: str) -> int | Fraction:
    match node:
        case ast.Constant(int(whole)):
            return whole
        case ast.Constant(float()):
            written = Decimal(ast.get_source_segment(text, node) or "")
            _limit(abs(written.adjusted()) * 3)
            return Fraction(written)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return _number(operand, text) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() | ast.Div() | ast.Pow() as operation, right):
            result = _arithmetic(operation, _number(left, text), _number(right, text))
            _limit(_bits(result))
            return result
    raise SyntaxError


def _arithmetic(operation: ast.operator, a: int | Fraction, b: int | Fraction) -> int | Fraction:
    match operation:
        case ast.Add():
            return a + b
        case ast.Sub():
            return a - b
        case ast.Mult():
            return a * b
        case ast.Div():
            return Fraction(a) / b
    if b.denominator != 1:
        raise ValueError("a value must be rational, so an exponent must be an integer")
    _limit((_bits(a) - 1) * abs(int(b)))
    return a ** int(b) if b >= 0 else Fraction(a) ** int(b)


def _bits(x: int | Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def _limit(bits: int) -> None:
    if bits > MAX_BITS:
        raise ValueError(f"a number is past the limit of about {MAX_DIGITS:,} digits")


def _exact(x: Any) -> int | Q:
    return int(x) if isinstance(x, numbers.Integral) else Q(int(x.numerator), int(x.denominator))


def plain(value: Any) -> Any:
    """A Python value with its numbers exact and its arrays as lists. Raises ValueError."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map(plain, value))
    if isinstance(value, float | Decimal):
        written = Decimal(str(value))
        if not written.is_finite():
            raise ValueError(f"{value} is not a real number")
        if isinstance(value, float) and len(written.normalize().as_tuple().digits) > FLOAT_DIGITS:
            raise ValueError(f'the float {value} looks rounded. Give it exactly, as in "1/3" or Fraction(1, 3)')
        return _exact(Fraction(written))
    return _exact(value) if isinstance(value, numbers.Rational) and not isinstance(value, bool) else value


def exact(given: Any) -> Any:
    """What a user gave, as text or as a Python value. Raises ValueError."""
    return parse(given) if isinstance(given, str) else plain(given)


def number(value: Any) -> int | Q:
    """Raises ValueError."""
    read = exact(value)
    if type(read) not in (int, Q):
        raise ValueError(f"expected a number, not {'a list' if isinstance(read, list | tuple) else repr(read)[:60]}")
    return read
