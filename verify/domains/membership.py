"""Asks whether a value that a claim has computed could belong to a domain."""

from typing import Any

import numpy as np

from verify.domains.base import Domain
from verify.domains.number import Number
from verify.numbers.functions import elementwise
from verify.numbers.values import Ball, Q, exact, is_symbolic


def conformed(domain: Domain, value: Any) -> Any:
    """The value in the form of the domain's own, ready for its `constraints`. Raises ValueError if it has none."""
    if not isinstance(entry := domain.innermost, Number):
        try:
            return domain.decode(domain.encode(value))
        except (TypeError, AttributeError, LookupError):
            raise ValueError("it is a value of another kind") from None
    if (shape := shape_of(value)) != domain.shape:
        raise ValueError(f"its shape is {shape}, not {domain.shape}")
    value = value.item() if isinstance(value, np.ndarray) and not shape else value
    return elementwise(_integer if entry.integer else _number, value)


def shape_of(value: Any) -> tuple[int, ...]:
    return np.asarray(value, dtype=object).shape if isinstance(value, np.ndarray | list | tuple | range) else ()


def _number(value: Any) -> Any:
    if (number := exact(value)) is NotImplemented:
        raise ValueError(f"it holds a {type(value).__name__}, not a number")
    return number


def _integer(value: Any) -> Any:
    number = _number(value)
    if type(number) is Q and number.is_integer():
        return number.numerator
    if is_symbolic(number) and not number.term.integer:
        number.abandon("it must be an integer")
    if isinstance(number, Ball):
        number.refuse_if_shortened()  # it may be a long integer
    if isinstance(number, Q | Ball):
        raise ValueError("it is not an integer")
    return number
