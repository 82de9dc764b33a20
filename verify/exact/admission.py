"""The values that may reach a claim. All that a library hands over passes through `admit`."""

import math
import numbers
import sys
from collections import deque
from types import GeneratorType, ModuleType
from typing import Any, NoReturn

import numpy as np
from flint import fmpq, fmpz

from verify.language.equality import SYMBOLIC
from verify.numbers.floats import float_remedy, is_infinite, is_rounded
from verify.numbers.foreign import FLINT_TYPES
from verify.numbers.functions import objects
from verify.numbers.special import euler_gamma
from verify.numbers.state import Untraceable, interrupt, misuse, state
from verify.numbers.values import Ball, Q, Real, approximate, e, exact, is_truth, pi
from verify.usercode.sources import PREFIX

EXACT_TYPES = frozenset((int, bool, Q, Ball, str, bytes, range, fmpz, fmpq, type(None)))
CONSTANTS = {math.pi: pi, math.e: e, math.tau: 2 * pi}
SYMPY_CONSTANTS = {"pi": pi, "E": e, "EulerGamma": euler_gamma, "GoldenRatio": (1 + Q(5).sqrt()) / 2}
# Their other objects, such as graphs and paths, do no arithmetic that the list of calls does not see.
KNOWN_PACKAGES = frozenset(("verify", "numpy", "networkx", "flint", "hypothesis", "pytest", "_pytest"))


def package_of(definition: Any) -> str:
    return str(getattr(definition, "__module__", "")).partition(".")[0]


def _is_known(package: str) -> bool:
    return package in sys.stdlib_module_names or package in KNOWN_PACKAGES or package.startswith(PREFIX)


def admit(x: Any, source: str, finite: bool = False) -> Any:
    """`x` in exact values alone. `source` names what gave it. Unless `finite`, an infinity is taken as meant."""
    kind = type(x)
    if kind in EXACT_TYPES or isinstance(x, Real):
        return x
    if isinstance(x, np.ndarray):
        return _array(x, source, finite)
    if isinstance(x, list | tuple | set | frozenset | deque | dict):
        return _container(x, source, finite)
    if kind is GeneratorType and not x.gi_frame.f_globals["__name__"].startswith(PREFIX):
        return map(lambda item: admit(item, source, finite), x)  # noqa: C417 (a generator would be a statement)
    if isinstance(x, np.bool_ | np.str_):
        return x.item()
    if isinstance(x, numbers.Rational) and not package_of(kind).startswith(PREFIX):
        return exact(x)
    if is_infinite(x) and not finite:
        return float(x)
    if package_of(kind) == "sympy":
        return _from_sympy(x, source)
    if is_rounded(x):
        return _refuse(x, f"{source} gives the float {x}. {float_remedy(x)}")
    if not (_is_known(package_of(kind)) or callable(x)) or (package_of(kind) == "flint" and kind not in FLINT_TYPES):
        return _refuse(x, f"{source} gives a {kind.__name__}, which is not known to be exact. Turn it into lists.")
    return x


def _refuse(x: Any, message: str) -> Any:
    """Plots, trusted functions and the user's own programs may hold anything."""
    return misuse(message) if state.guarded else x


def _from_sympy(x: Any, source: str) -> Any:
    sympy = sys.modules["sympy"]
    if x is sympy.true or x is sympy.false:
        return bool(x)
    # Only within a claim: one that is kept at the top of a file may be meant for a trusted function's expressions.
    for name, ours in SYMPY_CONSTANTS.items():
        if x is getattr(sympy, name) and state.guarded and state.recorder is not None:
            return ours
    # A symbol can be handed to a trusted function. Every operator and comparison refuses it.
    is_harmless = x is sympy.sieve or x is sympy.S or type(x) is sympy.Symbol
    return x if is_harmless else _refuse(x, f"{source} gives {x}. {SYMBOLIC}")


def _array(x: np.ndarray, source: str, finite: bool) -> Any:
    """numpy's integers wrap, so an array holds Python's own."""
    if type(x) is not np.ndarray:
        return _refuse(x, f"A numpy {type(x).__name__} has no exact arithmetic. Use np.array, with @ and matrix_power.")
    if x.ndim == 0:
        return admit(x.item(), source, finite)
    if x.dtype.kind in "bUS" or (x.dtype.kind in "fc" and not state.guarded):
        return x
    entries = x.astype(object, copy=False)
    if x.dtype.kind not in "iu" and not EXACT_TYPES.issuperset(map(type, entries.flat)):
        for index, entry in np.ndenumerate(entries):
            if (admitted := admit(entry, source, finite)) is not entry:
                entries[index] = admitted
    return entries


def _container(x: Any, source: str, finite: bool) -> Any:
    items = [item for pair in x.items() for item in pair] if isinstance(x, dict) else x
    if EXACT_TYPES.issuperset(map(type, items)):
        return x
    admitted = [admit(item, source, finite) for item in items]
    if all(new is old for new, old in zip(admitted, items)):
        return x
    if isinstance(x, dict):
        return dict(zip(admitted[::2], admitted[1::2]))
    return x._make(admitted) if hasattr(x, "_make") else type(x)(admitted)


def constant(x: Any, package: str, name: str) -> Any:
    """What is read from a module by name, such as `math.pi`."""
    if type(x) is float and x in CONSTANTS:
        return CONSTANTS[x]
    if package.startswith(PREFIX) or isinstance(x, ModuleType | str | type) or (callable(x) and package != "sympy"):
        return x
    if package == "numpy" and (x is np.r_ or x is np.c_):
        return Concatenator(x) if state.guarded else x
    if package == "numpy" and (x is np.mgrid or x is np.ogrid):
        return _refuse(x, f"{name} makes numbers that round or wrap. Use np.meshgrid and np.arange.")
    if not (_is_known(package) or package == "sympy"):
        return _refuse(x, f"{name} comes from {package}, which is not known to be exact. Use a trusted function.")
    return x if type(x) in (list, dict) or isinstance(x, tuple) else admit(x, name)


class Concatenator:
    """`np.r_` or `np.c_`, on numbers and arrays."""

    def __init__(self, original: Any) -> None:
        self.original = original

    def __getitem__(self, pieces: Any) -> Any:
        pieces = pieces if type(pieces) is tuple else (pieces,)
        if any(isinstance(piece, slice | str) for piece in pieces):
            misuse("In np.r_ and np.c_, a slice makes numbers that round or wrap. Use np.arange or np.concatenate.")
        return promoted(self.original[tuple(map(objects, pieces))], *pieces)


def truth_as_number(x: Any) -> Any:
    return exact(x) if is_truth(x) else x


def as_mask(x: Any) -> Any:
    """An array of plain bools gets their dtype, so that it is still known for a mask when it has no entries left."""
    is_plain = isinstance(x, np.ndarray) and x.dtype == object and {bool, np.bool_}.issuperset(map(type, x.flat))
    return x.astype(bool) if is_plain else x


def _has_numbers(source: Any) -> bool:
    entries = np.asarray(source, dtype=object)
    if entries.size:
        return any(isinstance(entry, int | Real | float) and not is_truth(entry) for entry in entries.flat)
    return not isinstance(source, np.ndarray) or source.dtype != bool


def promoted(result: Any, *sources: Any) -> Any:
    """What was put together from these values. As in numpy, bools stay bools unless numbers are among them."""
    if not isinstance(result, np.ndarray):
        return exact(result) if is_truth(result) and any(map(_has_numbers, sources)) else result
    if result.dtype != object or (result.size and {int, Q}.issuperset(map(type, result.flat))):
        return result
    numeric = list(filter(_has_numbers, sources))
    if state.detailed and result.size and numeric and all(isinstance(x, np.ndarray) and not x.size for x in numeric):
        # Here a mask holds objects too, so an array with no entries may be either.
        return interrupt(Untraceable("an empty array is joined to a mask")) if state.tracing else result
    return np.asarray(np.frompyfunc(truth_as_number, 1, 1)(result), dtype=object) if numeric else as_mask(result)


class Inexact(Real):
    """Stands for a value that may be shown, and nothing else: all arithmetic starts by asking for its `number`."""

    def __init__(self, value: Any, reason: str) -> None:
        self.value, self.reason = value, reason

    def __repr__(self) -> str:
        return repr(self.value)

    def number(self) -> NoReturn:
        misuse(self.reason)

    def __format__(self, spec: str) -> str:
        return format(self.value, spec)

    def __round__(self, digits: int | None = None) -> "Inexact":
        return Inexact(round(self.value, digits), self.reason)

    __hash__ = __float__ = number


def rounded(x: Any) -> Any:
    """`float(x)`. A claim that does arithmetic on it might be about the real number or about its rounding."""
    value = approximate(x)
    reason = "float() rounds, so its result can only be shown. Leave it out: the value is exact already."
    return Inexact(value, reason) if state.guarded else value
