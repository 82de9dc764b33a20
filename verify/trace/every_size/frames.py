"""The names of a function that is being interpreted, and the values that hold such names."""

import builtins
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from verify.trace.every_size.source import Function, syntax_of
from verify.trace.every_size.values import Carried, Once, Refused, imported


@dataclass
class Unavailable:
    """In place of the value of a name that must not be read."""

    why: str


@dataclass
class Tally(Unavailable):
    """In place of a total, while a loop of symbolic length adds to it or multiplies it."""

    sign: str = "+"
    depth: int = 0  # the number of scopes around the loop
    parts: list[Any] = field(default_factory=list)


@dataclass(eq=False)
class Frame:
    origin: FunctionType  # the real function in whose text this code stands
    parent: "Frame | None" = None
    names: dict[str, Any] = field(default_factory=dict)
    captured: set[str] = field(default_factory=set)  # the names that functions and comprehensions inside it have read

    @property
    def filename(self) -> str:
        return self.origin.__code__.co_filename

    def read(self, name: str) -> Any:
        if name not in self.names:
            if self.parent:
                self.parent.captured.add(name)
            return self.parent.read(name) if self.parent else imported(self._outside(name))
        if isinstance(value := self.names[name], Unavailable):
            raise Carried(f"{name} {value.why}")
        return value

    def _outside(self, name: str) -> Any:
        cells = dict(zip(self.origin.__code__.co_freevars, self.origin.__closure__ or ()))
        if name in cells:
            return cells[name].cell_contents
        for names in (self.origin.__globals__, vars(builtins)):
            if name in names:
                return names[name]
        raise Refused(f"{name} is not defined")


@dataclass(frozen=True, eq=False)
class Closure:
    syntax: Function
    frame: Frame
    defaults: dict[str, Any]

    def bind(self, arguments: list[Any], options: dict[str, Any]) -> dict[str, Any]:
        declared, kinds = self.syntax.args, inspect.Parameter
        groups = [
            (declared.posonlyargs, kinds.POSITIONAL_ONLY),
            (declared.args, kinds.POSITIONAL_OR_KEYWORD),
            ([declared.vararg] if declared.vararg else [], kinds.VAR_POSITIONAL),
            (declared.kwonlyargs, kinds.KEYWORD_ONLY),
            ([declared.kwarg] if declared.kwarg else [], kinds.VAR_KEYWORD),
        ]
        parameters = [
            kinds(name.arg, kind, default=self.defaults.get(name.arg, kinds.empty))
            for names, kind in groups
            for name in names
        ]
        return bound(inspect.Signature(parameters), arguments, options)


@dataclass(frozen=True, eq=False)
class Bound:
    """A function with its first arguments, such as a method with its object."""

    function: Any
    arguments: tuple[Any, ...]
    options: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Builtin:
    """A form that takes the run first."""

    form: Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Generator:
    """A call of a function that yields. Nothing in it runs until it is stated."""

    syntax: Function
    frame: Frame


def bound(signature: inspect.Signature, arguments: list[Any], options: dict[str, Any]) -> dict[str, Any]:
    try:
        binding = signature.bind(*arguments, **options)
    except TypeError as error:
        raise Refused(f"a call has arguments that are not known here ({error})") from None
    binding.apply_defaults()
    return dict(binding.arguments)


def closure_of(function: FunctionType) -> Closure:
    code = function.__code__
    positional = zip(reversed(code.co_varnames[: code.co_argcount]), reversed(function.__defaults__ or ()))
    defaults = dict(positional) | (function.__kwdefaults__ or {})
    return Closure(syntax_of(code), Frame(function), {name: imported(value) for name, value in defaults.items()})


def lasting(value: Any) -> Any:
    """A value that is about to get a name, or a place in a list."""
    if isinstance(value, Once | Generator):
        raise Refused("an iterator is kept, though it can be read only once; make it a list")
    for item in value if isinstance(value, list | tuple) else ():
        lasting(item)
    return value
