"""Python's comparisons, where an operand is not a number. `==` is let through only where it goes by value."""

from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum
from itertools import chain, pairwise, repeat
from numbers import Number
from operator import eq
from types import BuiltinMethodType, MethodType
from typing import Any, NoReturn

import numpy as np

from verify.language.dtypes import require_known_dtype
from verify.language.edge_keys import SETS, aligned
from verify.language.edges import EITHER_WAY, is_sorted_otherwise
from verify.language.keys import ARITHMETIC, SPELLED, never_equal, require_matching, spells
from verify.language.numpy_scalars import AS_ARRAY
from verify.numbers.foreign import FLINT_STRUCTURES, REFLECTED, own_operators
from verify.numbers.recipes import RELATIONS
from verify.numbers.state import misuse, state
from verify.numbers.values import Ball, Q, Real, is_truth, with_flint
from verify.usercode.reach import is_graph

SYMBOLIC = (
    "sympy's expressions are equal only if they are written alike, so they cannot decide a claim. Use variables "
    "and verify's functions, or work with them inside a function marked @trusted."
)
PLAIN = frozenset((int, bool, Q, Ball, str, bytes, type(None)))
NESTING = (list, tuple, deque)
METHODS = (MethodType, BuiltinMethodType)
MAX_DEPTH = 20  # to which containers are looked into; one may hold itself


def has_own(method: str, a: Any, b: Any) -> bool:
    """Whether the user has written this operator for these operands. An array hands it on to each entry."""
    if method in own_operators(a):
        return True
    return REFLECTED[method] in own_operators(b) and not isinstance(a, np.ndarray)


def is_number(x: Any) -> bool:
    return type(x) is int or (isinstance(x, Real) and not is_truth(x))


def by_own(operation: Any, a: Any, b: Any) -> Any:
    """An operator that `has_own`."""
    if operation is eq and (is_number(a) or is_number(b)):
        x, number = (b, a) if is_number(a) else (a, b)
        if (result := x.__eq__(number)) is not NotImplemented:
            return result
        _require_comparable(x, number)
    return operation(a, b)


def refuse_symbolic(*operands: Any) -> None:
    if state.guarded and any(str(type(x).__module__).startswith("sympy.") for x in operands):
        misuse(SYMBOLIC)


def refuse_sympy_class(kind: Any) -> None:
    """sympy's numbers become ours, so `type(x)` is never one of its classes."""
    if state.guarded and isinstance(kind, type) and kind.__module__ == "sympy.core.numbers":
        misuse(f"No number in a claim has the very type {kind.__name__}. Ask by isinstance, and not by type.")


def compare_objects(relation: str, a: Any, b: Any) -> Any:
    if a is None or b is None or isinstance(a, str) or isinstance(b, str):
        if type(a) is not type(b) and state.guarded and spells(a, b):
            misuse(SPELLED)
        return RELATIONS[relation](a, b)
    refuse_symbolic(a, b)
    if type(a) in FLINT_STRUCTURES or type(b) in FLINT_STRUCTURES:
        return with_flint(RELATIONS[relation], a, b)
    if state.edges:
        a, b = aligned(a, b)
    answer = RELATIONS[relation](a, b)
    if relation in ("==", "!=") and answer is (relation == "!="):
        require_unequal(a, b)
    elif isinstance(a, SETS) and isinstance(b, SETS):
        require_matching(a, b)
    return answer


def refuse_uncalled(method: Any) -> NoReturn:
    misuse(f"{method.__name__} is a method, and has no value until it is called. Write {method.__name__}().")


def require_unequal(a: Any, b: Any, depth: int = 0) -> None:
    """Python has found them unequal. That is also its answer for whatever it does not know how to compare."""
    if not state.guarded or a is b or depth > MAX_DEPTH or (type(a) in PLAIN and type(b) in PLAIN):
        return
    if any(x is None or isinstance(x, str | Enum) for x in (a, b)):
        return
    kinds = {type(a), type(b)}
    if kinds <= ARITHMETIC and not kinds.isdisjoint(FLINT_STRUCTURES) and len(kinds) > 1 and with_flint(eq, a, b):
        misuse(f"Inside a container, flint does not convert to compare. {never_equal(a, b)}")
    for x, other in ((a, b), (b, a)):
        if isinstance(x, METHODS) and isinstance(other, int | Real):
            refuse_uncalled(x)
        require_known_dtype(x, other)
        refuse_sympy_class(x)
        _require_equality(x)
        if is_number(other):
            _require_comparable(x, other)
    if not (isinstance(a, Collection) and isinstance(b, Collection)) or len(a) != len(b):
        return
    if type(a) is not type(b) and a.__eq__(b) is NotImplemented and b.__eq__(a) is NotImplemented:
        if all(entry in b for entry in a):
            misuse(never_equal(a, b))
    elif isinstance(a, Mapping) and isinstance(b, Mapping):
        require_matching(a, b)
        for key in a.keys() & b.keys():
            require_unequal(a[key], b[key], depth + 1)
    elif isinstance(a, SETS) and isinstance(b, SETS):  # whose entries do not pair off
        require_value(next(iter(a), None))
        require_matching(a, b)
    elif isinstance(a, NESTING) and isinstance(b, NESTING) and not PLAIN.issuperset(map(type, chain(a, b))):
        if state.edges and is_sorted_otherwise(a, b):
            misuse(f"These lists hold the same undirected edges, but one is sorted by their directions. {EITHER_WAY}")
        for x, y in zip(a, b):
            require_unequal(x, y, depth + 1)


def _require_comparable(x: Any, number: Any) -> None:
    """Tuples and records may lie among numbers, as vertices or as terms do. These others stand for numbers."""
    name = type(x).__name__
    if isinstance(x, list | deque | range | set | frozenset) and state.guarded:
        misuse(
            f"Python never finds a {name} equal to a number. Compare its entries or its length. {AS_ARRAY} "
            "If it is the one value of a Choice, write Choice(*values)."
        )
    is_number_like = own_operators(x) & {"__add__", "__mul__"} and not isinstance(x, Number)
    if is_number_like and state.guarded and x.__eq__(number) is NotImplemented:
        misuse(f"Python never finds a {name} equal to a number. Make the number a {name}, or extend its __eq__.")


def require_value(x: Any) -> None:
    """For a member of a set, or a key."""
    if isinstance(x, tuple | frozenset):
        if not PLAIN.issuperset(map(type, x)):
            for entry in x:
                require_value(entry)
    elif state.guarded and type(x) not in PLAIN and not isinstance(x, Enum):
        _require_equality(x)


def _require_equality(x: Any) -> None:
    kind: Any = type(x)
    is_named = callable(x) and "<" not in getattr(x, "__qualname__", getattr(x, "__name__", "<"))  # as in <lambda>
    if kind.__eq__ is not object.__eq__ or kind is object or x is None or is_named:
        return
    if is_graph(x):
        remedy = "Use nx.utils.graphs_equal or nx.is_isomorphic"
    elif hasattr(x, "__iter__"):
        remedy = "Compare list(...) of it"
    else:
        remedy = "Compare its values" if callable(x) else "Give its class an __eq__, or make it a dataclass"
    misuse(
        f"On a {kind.__name__}, == asks only whether two are the same object, and so do `in` and sets. "
        f"{remedy}; or write `is`, or use id(x) as the key."
    )


def _holds_sets(x: Any) -> bool:
    return isinstance(x, set | frozenset) or (isinstance(x, list | tuple) and any(map(_holds_sets, x)))


def require_ordered(keys: Sequence[Any], extreme: Callable[[Any], Any] | None = None) -> None:
    """For what Python has sorted by, or has picked an extreme of."""
    if state.guarded and keys and _holds_sets(keys[0]):
        pairs = zip(keys, repeat(extreme(keys))) if extreme else pairwise(sorted(keys))
        if not all(a <= b or b <= a for a, b in pairs):
            misuse("Python orders sets by inclusion, which leaves these in no order. Go by sorted(A) or len(A).")
