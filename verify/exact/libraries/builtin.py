"""Python's built-in functions, where their own meaning would round or could not be traced."""

import builtins
import math
import operator
from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import Any

from flint import fmpz
from numpy import ndarray

from verify.exact import operators
from verify.exact.admission import admit, rounded
from verify.exact.calls import callee, checked, passed
from verify.exact.guards import attribute, plain, tested
from verify.exact.kinds import is_instance, type_of
from verify.exact.libraries import named
from verify.exact.logic import fold
from verify.exact.lookups import distinct
from verify.exact.texts import field
from verify.language.ambiguity import listed
from verify.language.equality import by_own, has_own, require_ordered
from verify.language.statements import is_truth, truth
from verify.numbers.floats import is_infinite
from verify.numbers.foreign import FLINT_STRUCTURES
from verify.numbers.functions import elementwise, in_order, maximum, minimum
from verify.numbers.state import misuse, state
from verify.numbers.values import Ball, Q, Real, approximate, exact, is_symbolic, number, rational, require
from verify.usercode.copies import original

LONG_MODULUS = 2**64  # past it, flint is much the faster
SHORT_SUM = 100  # terms; the length of so short a sum is measured once, at the end


def _extreme(function: Any, traceable: Any, *arguments: Any, **options: Any) -> Any:
    if len(arguments) == 1 and isinstance(arguments[0], Iterable):
        arguments = (list(arguments[0]),)
        items = arguments[0]
    else:
        items = list(arguments)
    if (key := options.get("key")) is not None and items:
        keys = list(map(passed(key), items))
        require_ordered(keys, function)
        return items[function(range(len(items)), **options | {"key": keys.__getitem__})]
    if not {int, Q}.issuperset(map(type, items)):
        inexact = any(is_symbolic(x) or isinstance(x, Ball) for x in items)
        if inexact and all(isinstance(x, Real | int) or is_infinite(x) for x in items):
            return traceable(items)
        require_ordered(items, function)
    return function(*arguments, **options)


def _sorted(items: Any, *, key: Any = None, reverse: Any = False) -> Any:
    items = list(items)
    if (
        state.tracing
        and key is None
        and all(type(x) is int or (isinstance(x, Real) and not is_truth(x)) for x in items)
    ):
        return in_order(items)[:: -1 if reverse else 1]
    sort(items, key=key, reverse=reverse)
    return items


def sort(items: list[Any], /, *, key: Any = None, reverse: Any = False) -> None:
    keys = items if key is None else list(map(passed(key), items))
    require_ordered(keys)
    if key is None:
        items.sort(reverse=bool(reverse))
    else:
        items[:] = [items[place] for place in sorted(range(len(items)), key=keys.__getitem__, reverse=bool(reverse))]


def first_few(reverse: bool, n: int, iterable: Any, key: Any = None) -> list[Any]:
    """`heapq.nsmallest`, or with `reverse`, `nlargest`."""
    return _sorted(iterable, key=key, reverse=reverse)[: max(n, 0)]


def total(items: Any, start: Any = 0) -> Any:
    if type(start) is int and type(items) is range:
        return sum(items, start)
    if type(start) is int:
        items = list(items)
        kinds = set(map(type, items))
        if kinds == {Q} and len(items) <= SHORT_SUM:
            return rational(sum([item.value for item in items[1:]], items[0].value)) + start
        if kinds <= {int, bool, Q}:
            return sum(items, start)
    for item in items:
        start = operators.add(start, item)
    return start


def _unrounded(x: Any) -> Any:
    """A float can come out of a library's container, such as array("f"). It must not go on as an integer."""
    return admit(x, "A library") if type(x) is float else x


def integer(x: Any = 0, *rest: Any, **options: Any) -> Any:
    if is_symbolic(x) and x.boolean:
        return x.number()
    return math.trunc(x) if isinstance(x, Real) else int(_unrounded(x), *rest, **options)


def real(x: Any = 0) -> Any:
    """Text has one reading: the decimal that it spells."""
    if is_infinite(x) or not state.guarded and not isinstance(x, Real):
        return float(x)
    if isinstance(x, str):
        return admit(float(x), "float") if x.strip().lstrip("+-").isalpha() else Q(x.strip().replace("_", ""))
    return rounded(plain(x))


def boolean(x: Any = False) -> Any:
    return truth(tested(x))


def _power(base: Any, exp: Any, mod: Any = None) -> Any:
    if mod is None:
        return operators.power(base, exp)
    if type(base) in FLINT_STRUCTURES and hasattr(base, "pow_mod"):  # whose listed form checks the modulus
        return callee(base.pow_mod)(exp, mod)
    if has_own("__pow__", base, exp) or type(base) in FLINT_STRUCTURES:
        return pow(base, exp, mod)
    base, exp, mod = map(operator.index, (base, exp, mod))
    require(mod != 0, "division by zero")
    require(exp >= 0 or math.gcd(base, mod) == 1, "inverse of a number that shares a factor with the modulus")
    return int(pow(fmpz(base), exp, mod)) if exp > 0 and mod > LONG_MODULUS else pow(base, exp, mod)


def _round(number: Any, ndigits: Any = None) -> Any:
    if type(number) is ndarray:
        return elementwise(lambda x: round(x, ndigits), number)
    return round(_unrounded(number), ndigits)


def _divmod(a: Any, b: Any) -> Any:
    return by_own(divmod, a, b) if has_own("__divmod__", a, b) else (operators.floordiv(a, b), operators.mod(a, b))


def _fraction(numerator: Any = 0, denominator: Any = 1) -> Any:
    if isinstance(numerator, Fraction):  # even of the user's own class, since this asks for its plain value
        numerator = exact(numerator)
    return Q(numerator if isinstance(numerator, str) else number(numerator), denominator)


def from_float(x: Any) -> Any:
    value = _fraction(x)
    if type(value) is not Q or Fraction(*value.as_integer_ratio()) != approximate(value):
        misuse("Fraction.from_float could mean this number or the float nearest to it. Write Fraction(x).")
    return value


# These only move values about, or look at the frame that calls them.
UNCHANGED = named(
    builtins,
    "abs ascii bin bytearray bytes callable chr classmethod delattr dir enumerate "
    "globals hasattr hash hex issubclass len locals next object oct open ord print property range repr "
    "reversed setattr slice staticmethod str super vars zip __import__",
)
FORMS: dict[Any, Any] = {
    **{function: function for function in UNCHANGED},
    **{function: checked(function) for function in (iter, map)},
    getattr: checked(attribute, "getattr"),
    filter: lambda test, items: filter(boolean if test is None else lambda x: tested(passed(test)(x)), items),
    all: partial(fold, True),
    any: partial(fold, False),
    min: partial(_extreme, min, minimum),
    max: partial(_extreme, max, maximum),
    sum: total,
    sorted: _sorted,
    int: integer,
    float: real,
    bool: boolean,
    format: lambda value, spec="", /: format(field(value), spec),
    pow: _power,
    round: _round,
    divmod: _divmod,
    id: lambda x, /: id(original(x)),
    isinstance: is_instance,
    type: type_of,
    list: lambda items=(), /: listed(list, items) if type(items) is ndarray else list(items),
    tuple: lambda items=(), /: listed(tuple, items) if type(items) is ndarray else tuple(items),
    dict: lambda *arguments, **entries: distinct(dict(*arguments, **entries)),
    set: lambda items=(), /: distinct(set(items)),
    frozenset: lambda items=(), /: distinct(frozenset(items)),
    Fraction: _fraction,
}
