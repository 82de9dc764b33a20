"""Questions about the type of a number. A Q stands for a Fraction, and for the float that Python would have made."""

import functools
import math
import sys
from fractions import Fraction
from typing import Any, get_args

import numpy as np
from flint import fmpq, fmpz

from verify.exact.calls import Function, callee
from verify.exact.guards import plain
from verify.language.dtypes import NO_DTYPE
from verify.language.edges import Arc, Edge
from verify.numbers.state import misuse, state
from verify.numbers.values import Ball, Q, Real, exact

NUMBER_TYPES = (Q, Fraction, int, float)  # in the order in which a rational prefers them
REMEDY = "Ask whether x is rational by isinstance(x, int | Fraction), and whether it is whole by x == floor(x)."


def _classes(kinds: Any) -> list[Any]:
    members = kinds if isinstance(kinds, tuple) else get_args(kinds)
    return [kind for member in members for kind in _classes(member)] if members else [kinds]


def _is_foreign(kind: Any) -> bool:
    """A library's class of numbers or expressions. `admit` turns its numbers into ours, so none is ever seen."""
    if not isinstance(kind, type):
        return False
    if issubclass(kind, np.generic):
        return issubclass(kind, np.number)
    sympy = sys.modules.get("sympy")
    return sympy is not None and issubclass(kind, sympy.Basic) and not issubclass(kind, sympy.Symbol)


def _is_covered(kind: type, usual: tuple[type, ...]) -> bool:
    """As in (int, np.integer) or (float, np.floating)."""
    return issubclass(kind, np.number) and issubclass(int if issubclass(kind, np.integer) else float, usual)


@functools.lru_cache(maxsize=256)
def _split(kinds: Any) -> tuple[tuple[type, ...], tuple[type, ...]]:
    """The usual classes among these, and the foreign ones that add something to them."""
    usual = tuple(kind for kind in _classes(kinds) if not _is_foreign(kind))
    return usual, tuple(kind for kind in _classes(kinds) if kind not in usual and not _is_covered(kind, usual))


def _stands_for(x: Any, kind: type) -> bool:
    """Whether the library would have given x this class."""
    if issubclass(kind, np.generic):
        misuse(NO_DTYPE)
    sympy = sys.modules["sympy"]
    if kind is sympy.Integer:
        return bool(x == math.floor(x))
    if kind is not sympy.Rational:
        misuse(f"A number in a claim may or may not stand for sympy's {kind.__name__}. {REMEDY}")
    return is_instance(x, int | Fraction)


def is_instance(x: Any, kinds: Any) -> bool:
    if type(x) is fmpz or type(x) is fmpq:
        return isinstance(x, kinds) or is_instance(exact(x), kinds)
    if kinds is not int and state.guarded and (type(x) in (int, Q) or isinstance(x, Ball)):
        usual, foreign = _split(kinds)
        if foreign:
            return isinstance(x, usual) or any(_stands_for(x, kind) for kind in foreign) or is_instance(x, usual)
    if type(x) is not Q and not isinstance(x, Ball):
        return isinstance(plain(x), kinds)
    # Arithmetic on flint's numbers gives a Q too.
    exact_kind = issubclass(Q, kinds) or issubclass(Fraction, kinds) or issubclass(fmpq, kinds)
    whole_kind = issubclass(int, kinds) or issubclass(fmpz, kinds)
    if issubclass(Ball, kinds):
        return True
    if issubclass(float, kinds):
        if exact_kind or whole_kind:  # it asks whether x is a number
            return True
        if not isinstance(x, Ball):
            misuse(f"A rational may stand for a float or for a Fraction, and a claim has no floats. {REMEDY}")
        x.refuse_if_shortened()
        return True
    if isinstance(x, Ball):
        if exact_kind or whole_kind:
            x.require_irrational()
        return False
    if whole_kind and not exact_kind and x.is_integer():
        misuse(f"{x} is a whole number, but not of the type int. To ask whether x is whole, write x == floor(x).")
    return exact_kind


def type_of(x: Any, *rest: Any) -> Any:
    if (type(x) is Q or isinstance(x, Ball)) and state.guarded and not state.showing:
        plain(x)
        misuse(f"The type of this number could be float, Fraction or Q. {REMEDY}")
    return tuple if isinstance(x, Edge | Arc) else type(plain(x), *rest)


class _Pattern(type):
    kind: type

    def __instancecheck__(cls, x: Any) -> bool:
        return is_instance(x, cls.kind)


class _Truth(type):
    value: bool

    def __instancecheck__(cls, x: Any) -> bool:
        return plain(x) is cls.value


IsTrue, IsFalse = (_Truth(f"Is{value}", (), {"value": value}) for value in (True, False))


class _Value(type):
    value: Any

    def __instancecheck__(cls, x: Any) -> bool:
        return isinstance(x, int | Real) and bool(x == cls.value)


@functools.cache
def equal_to(value: Any) -> type:
    return _Value("EqualTo", (), {"value": value})


def in_pattern(kind: Any) -> Any:
    """The class to match in `case kind():`, which would otherwise go round `is_instance`."""
    return _pattern(kind) if kind in (*NUMBER_TYPES, bool, fmpz, fmpq) or _is_foreign(kind) else kind


@functools.cache
def _pattern(kind: type) -> type:
    bases = (int,) if kind in (int, float, bool) else ()  # so that `case int(n)` binds the number itself
    return _Pattern(kind.__name__, bases, {"kind": kind})


def single_dispatch(function: Function) -> Function:
    dispatcher = functools.singledispatch(function)

    @functools.wraps(dispatcher)
    def call(x: Any, *arguments: Any, **options: Any) -> Any:
        kind = type(plain(x))
        if kind is Q or isinstance(x, Ball):
            kind = next((k for k in NUMBER_TYPES if k in dispatcher.registry and is_instance(x, k)), kind)
        return callee(dispatcher.dispatch(kind))(x, *arguments, **options)

    vars(call)["register"] = lambda *arguments, **options: dispatcher.register(*arguments, **options)
    return call
