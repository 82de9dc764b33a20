"""Everything that a piece of the user's code can get at: its helpers, their globals, and all that these hold."""

import dis
import gc
import inspect
import io
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from types import BuiltinMethodType, CellType, CodeType, FunctionType, MethodType, MethodWrapperType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from verify.numbers.foreign import FLINT_STRUCTURES
from verify.numbers.values import Ball, Q
from verify.usercode.sources import PREFIX, RUNTIME, is_users

ATOMS = frozenset((bool, int, float, Q, Ball, str, bytes, range, type(None)))
METHODS = (MethodType, BuiltinMethodType, MethodWrapperType)
WRAPPERS = (*METHODS, partial, property, cached_property, staticmethod, classmethod)
WRAPPED = ("func", "args", "keywords", "__func__", "__self__", "fget", "fset")
FOLLOWED = (dict, list, tuple, set, deque, np.ndarray, CellType, Iterator)
# What their objects keep changes no value that a claim sees.
INERT_PACKAGES = frozenset(("verify", "hypothesis", "sympy", "logging", "typing", "dataclasses", "_abc", "_pytest"))
GRAPH_DATA = ("graph", "_node", "_adj", "_pred")  # the rest of a networkx graph only caches views of these

Named = tuple[str, Any]  # an object, after the name of the variable that it was found in


class Names(NamedTuple):
    """What some code mentions, the functions nested in it included."""

    read: tuple[str, ...]  # global variables
    attributes: frozenset[str]
    assigns_globals: bool


@lru_cache(maxsize=4096)
def names_in(code: CodeType, class_variables: bool = True) -> Names:
    """A class body may read a global before it assigns the same name. `class_variables` counts those names too."""
    instructions = list(dis.get_instructions(code))
    nested = [names_in(constant, class_variables) for constant in code.co_consts if isinstance(constant, CodeType)]
    own = [i.argval for i in instructions if i.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    if not class_variables and code.co_name != "<module>":
        assigned = {i.argval for i in instructions if i.opname == "STORE_NAME"}
        own = [name for name in own if name not in assigned]
    assigns = "globals" in own or any(i.opname in ("STORE_GLOBAL", "DELETE_GLOBAL") for i in instructions)
    return Names(
        tuple(dict.fromkeys([*own, *(name for inner in nested for name in inner.read)])),
        frozenset(code.co_names).union(*(inner.attributes for inner in nested)),
        assigns or any(inner.assigns_globals for inner in nested),
    )


def is_graph(x: Any) -> bool:
    """networkx is slow to import, and until it is there are no graphs."""
    return "networkx" in sys.modules and isinstance(x, sys.modules["networkx"].Graph)


def is_cache(x: Any) -> bool:
    return type(x) is FunctionType and hasattr(x, "cache_clear")


def is_user_module(x: Any) -> bool:
    return isinstance(x, ModuleType) and x.__name__.startswith(PREFIX)


def reachable(name: str, start: Any, closed: tuple[type, ...] = ()) -> Iterator[Named]:
    """Each object once, apart from numbers and strings. It does not look inside libraries, or what is `closed`."""
    pending, seen = [(name, start)], set()
    if is_user_module(start):
        pending += [(key, value) for key, value in vars(start).items() if not key.startswith("__")]
    while pending:
        name, x = pending.pop()
        if type(x) in ATOMS or id(x) in seen:
            continue
        seen.add(id(x))
        yield name, x
        if type(x) is FunctionType and RUNTIME in x.__globals__:
            pending += _mentioned(x)
        for items in () if isinstance(x, closed) else _contents(x):
            if not ATOMS.issuperset(map(type, items)):
                pending += [(name, item) for item in items]


@lru_cache(maxsize=4096)
def _texts_in(code: CodeType) -> frozenset[str]:
    nested = [_texts_in(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return frozenset(constant for constant in code.co_consts if type(constant) is str).union(*nested)


def _mentioned(function: FunctionType) -> list[Named]:
    names, scope = names_in(function.__code__), function.__globals__
    found = [(name, scope[name]) for name in names.read if name in scope]
    found += zip(function.__code__.co_freevars, function.__closure__ or ())
    # The rewrite turns `model.table` into a call with the text "table".
    spelt, modules = names.attributes | _texts_in(function.__code__), set()
    for _, value in found:  # it grows, as `model.tables.PRIMES` is followed
        if is_user_module(value) and value not in modules:
            modules.add(value)
            found += [(name, item) for name, item in vars(value).items() if name in spelt]
    return found


def _contents(x: Any) -> Iterator[Iterable[Any]]:
    if isinstance(x, dict):
        yield from (x.keys(), x.values(), [x.default_factory] if isinstance(x, defaultdict) else [])
    elif is_user_module(x):  # an iterator that no code names, such as a file that was read, stays as it is
        yield [value for key, value in vars(x).items() if not (key.startswith("__") or isinstance(value, Iterator))]
    elif isinstance(x, list | tuple | set | frozenset | deque):
        yield x
    elif isinstance(x, np.ndarray) and x.dtype == object:
        yield x.ravel()
    elif isinstance(x, CellType) and x != CellType():
        yield [x.cell_contents]
    elif isinstance(x, WRAPPERS):
        yield [getattr(x, attribute, None) for attribute in WRAPPED]
    elif is_graph(x):
        yield [vars(x).get(attribute) for attribute in GRAPH_DATA]
    if isinstance(x, type):
        yield [*vars(x).values(), *x.__bases__] if is_users(x) else []
    elif is_users(type(x)):
        yield [type(x), getattr(x, "__dict__", None), *slot_values(x).values()]
    elif callable(x) and is_users(x):
        yield [getattr(x, attribute, None) for attribute in ("__dict__", "__defaults__", "__kwdefaults__")]
    elif callable(x):
        yield [inspect.getattr_static(x, "__wrapped__", None), *_functions_in(x)]
    elif is_library_state(x) and hasattr(x, "__dict__"):
        yield [vars(x)]


def _functions_in(wrapper: Any) -> list[Any]:
    """Those that a library's callable holds and may call, as the result of `cmp_to_key` does."""
    holders = (wrapper.__closure__ or ()) if type(wrapper) is FunctionType else (wrapper,)
    return [x for x in gc.get_referents(*holders) if callable(x) and not isinstance(x, type)]


def is_library_state(x: Any) -> bool:
    """Whether it is a library's object that a run could change. By Python's rule, one that hashes by value is not."""
    kind: Any = type(x)
    if kind.__hash__ not in (None, object.__hash__) and kind not in FLINT_STRUCTURES:
        return False
    if isinstance(x, (ModuleType, io.IOBase, *FOLLOWED)) or is_graph(x) or is_users(kind) or hasattr(kind, "__get__"):
        return False
    return kind in FLINT_STRUCTURES or not (callable(x) or kind.__module__.partition(".")[0] in INERT_PACKAGES)


def slot_values(x: Any) -> dict[str, Any]:
    slots = [name for kind in type(x).__mro__ for name, slot in vars(kind).items() if inspect.ismemberdescriptor(slot)]
    return {name: getattr(x, name) for name in slots if hasattr(x, name)}
