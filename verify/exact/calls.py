"""What a claim may call. Every call in a claim file asks `callee` first, which goes by identity and not by name.

Rewritten code runs as it is. A library's function runs in the exact form that `libraries/` lists for it. Anything
else is refused, unless the file has marked it as `trusted`.
"""

import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from types import (
    BuiltinMethodType,
    FrameType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

import numpy as np

from verify.exact import tallies
from verify.exact.admission import admit, package_of
from verify.exact.advice import advice
from verify.exact.lookups import DICT_METHODS, LIST_METHODS, SET_METHODS
from verify.exact.texts import TEXT_METHODS
from verify.numbers.floats import is_infinite, is_rounded
from verify.numbers.state import Untraceable, guarding, interrupt, misuse, state
from verify.numbers.values import Q, is_symbolic
from verify.usercode.sources import PREFIX, RUNTIME, TRUSTED, is_users, loading_frame

Function = Callable[..., Any]
ALLOWED = "__verify_allowed__"  # in a rewritten module: the wrapper of each function that it trusts, by id
# The file in `libraries/` for each package. It is imported when the package is first called.
LIBRARIES = {"numpy": "arrays", "networkx": "graphs", "sympy": "sympy_calls", "flint": "flint_calls"}
# Their methods only move values about, apart from those that look for a value or format one, which have a stand-in.
CONTAINERS: dict[type, dict[str, Function]] = {
    str: TEXT_METHODS,
    **dict.fromkeys((int, range), {}),
    **dict.fromkeys((list, tuple, deque), LIST_METHODS),
    **dict.fromkeys((set, frozenset), SET_METHODS),
    **dict.fromkeys((dict, defaultdict, Counter, OrderedDict, tallies.Counter, tallies.defaultdict), DICT_METHODS),
}
MAX_REMEMBERED = 4096

_forms: dict[int, tuple[Any, Function]] = {}  # by address; the function is kept so that this stays its own
_address = object.__hash__  # as good as `id`, each call of which goes to a worker's audit hook


def callee(function: Any) -> Any:
    """What to call in place of `function`."""
    if (known := _forms.get(_address(function))) and state.guarded:
        return known[1]
    kind = type(function)
    if kind is FunctionType and RUNTIME in function.__globals__:
        return function
    if kind is BuiltinMethodType and (stand_ins := CONTAINERS.get(type(function.__self__))) is not None:
        if (name := function.__name__) in stand_ins:
            return MethodType(stand_ins[name], function)
        if name != "sort":  # which takes a function, that has to be looked at
            return function
    if is_users(function) or not callable(function):
        return function
    if kind in (MethodDescriptorType, WrapperDescriptorType):  # such as list.append, known once it has its list
        return lambda owner, *arguments, **options: callee(function.__get__(owner))(*arguments, **options)
    form = known[1] if known else _form(function)
    if form is None:
        return _unknown(function) if state.guarded else function
    return form if state.guarded or form is function else _unless_inexact(function, form)


def _form(function: Any) -> Function | None:
    owner = owner_of(function)
    package = home_of(function).partition(".")[0]
    if package == "verify" or package.startswith(PREFIX):
        form = function
    else:
        form = import_module(f"verify.exact.libraries.{LIBRARIES.get(package, 'standard')}").form_of(function)
    if form is not None and owner is None and (isinstance(function, type) or hasattr(function, "__name__")):
        if len(_forms) >= MAX_REMEMBERED:
            _forms.clear()
        _forms[_address(function)] = function, form
    return form


def owner_of(function: Any) -> Any:
    """The object whose method this is, or None."""
    is_method = isinstance(function, MethodType | BuiltinMethodType | MethodWrapperType)
    return function.__self__ if is_method and not isinstance(function.__self__, ModuleType) else None


def home_of(function: Any) -> str:
    """The module that defines it."""
    owner = owner_of(function)
    if owner is None:
        return "numpy" if type(function) is np.ufunc and hasattr(np, function.__name__) else _module(function)
    kind = owner if isinstance(owner, type) else type(owner)
    if type(function) is MethodType and package_of(function.__func__) not in ("", "None"):
        return _module(function.__func__)
    return next((base for base in kind.__mro__ if function.__name__ in vars(base)), kind).__module__


def _module(definition: Any) -> str:
    return getattr(definition, "__module__", None) or type(definition).__module__


def name_of(function: Any) -> str:
    name = getattr(function, "__qualname__", None) or getattr(function, "__name__", type(function).__name__)
    package = home_of(function).partition(".")[0].lstrip("_")
    return name if is_users(function) or package == "builtins" else f"{package}'s {name}"


def checked(function: Function, name: str = "") -> Function:
    """For a library's function that is exact on exact values. It may call what it is given, and must give the same."""
    name = name or name_of(function)

    def call(*arguments: Any, **options: Any) -> Any:
        options = {key: passed(value) for key, value in options.items()}
        return admit(function(*map(passed, arguments), **options), name)

    return call


def passed(argument: Any) -> Any:
    """A function that is handed to a library is called by the same rule."""
    if not callable(argument) or isinstance(argument, Iterable):  # a graph's views are both
        return argument
    is_graph_class = isinstance(argument, type) and package_of(argument) == "networkx"
    return argument if is_graph_class else callee(argument)


def _holds(test: Callable[[Any], bool], x: Any) -> bool:
    if isinstance(x, np.ndarray):
        return any(map(test, x.flat if x.dtype == object else x.flat[:1]))
    if isinstance(x, dict):
        return _holds(test, list(x.values()))
    return any(_holds(test, item) for item in x) if isinstance(x, list | tuple) else test(x)


def _is_inexact(x: Any) -> bool:
    return (is_rounded(x) and not is_infinite(x)) or package_of(type(x)) == "sympy"


def _unless_inexact(function: Function, form: Function) -> Function:
    """Outside a claim, as in a plot, floats keep the library's own meaning."""

    def call(*arguments: Any, **options: Any) -> Any:
        return (function if _holds(_is_inexact, [arguments, options]) else form)(*arguments, **options)

    return call


def _user_frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if RUNTIME in frame.f_globals:
            yield frame
        frame = frame.f_back


def _unknown(function: Any) -> Function:
    """It is refused only if it is called, since a function may also be passed around as data."""

    def call(*arguments: Any, **options: Any) -> Any:
        for frame in _user_frames():
            if allowed := frame.f_globals.get(ALLOWED, {}).get(id(function)):
                return allowed(*arguments, **options)
        return misuse(f"{name_of(function)} is not known to be exact. {advice(function, home_of(function))}")

    return call


def trusted(function: Function) -> Function:
    """Lets a claim call one function that verify cannot vouch for. Each verdict that rests on it names it.

    What it returns must still be exact. It may also be a function of your own, which may then call anything.
    """
    if not callable(function):
        misuse(f"trusted takes a function, not a {type(function).__name__}.")
    name = name_of(function)

    def call(*arguments: Any, **options: Any) -> Any:
        if state.tracing and _holds(is_symbolic, [arguments, options]):
            interrupt(Untraceable(f"{name} is trusted, and takes no traced values"))
        rest_on([name])
        with guarding(False):
            result = function(*map(_whole, arguments), **options)
            result = list(result) if isinstance(result, Iterator) else result
        return admit(result, name, finite=True)

    call.__wrapped__ = function  # type: ignore[attr-defined]
    call.__name__, call.__doc__ = getattr(function, "__name__", name), function.__doc__
    if state.recorder is None and not is_users(function) and (frame := next(_user_frames(), None)):
        frame.f_globals.setdefault(ALLOWED, {})[id(function)] = call  # so the file may call it by its old name too
    return call


def _whole(x: Any) -> Any:
    """Libraries know Python's integers, and not always our rationals."""
    return x.numerator if type(x) is Q and x.is_integer() else x


def trusted_so_far() -> set[str]:
    if state.recorder is not None:
        return state.recorder.trusted
    frame = loading_frame()
    return frame.f_globals.setdefault(TRUSTED, set()) if frame and RUNTIME in frame.f_globals else set()


def rest_on(names: Iterable[str]) -> None:
    """Notes that the run in hand, or the file that is loading, relies on these trusted functions."""
    trusted_so_far().update(names)
