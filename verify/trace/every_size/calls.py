"""Calls and attributes: the user's functions and classes are interpreted, and a library's are looked up."""

import ast
import dataclasses
import functools
import inspect
from collections.abc import Hashable
from types import FunctionType, ModuleType
from typing import Any

from verify.exact.caches import cached
from verify.exact.calls import home_of, name_of
from verify.exact.runtime import attribute
from verify.trace.every_size import arithmetic, arrays, values
from verify.trace.every_size.domains import CONSTRUCTORS
from verify.trace.every_size.frames import Bound, Builtin, Closure, Frame, Generator, bound, closure_of, lasting
from verify.trace.every_size.functions import FORMS
from verify.trace.every_size.numpy_functions import METHODS, NUMPY_FORMS
from verify.trace.every_size.source import has
from verify.trace.every_size.statements import Blocks
from verify.trace.every_size.values import Cube, Instance, Refused, Row, described, imported
from verify.usercode.sources import RUNTIME, is_users

# With one of these, an object's attributes are not simply what was assigned.
HOOKS = ("__new__", "__getattr__", "__getattribute__", "__setattr__")
KNOWN = FORMS | NUMPY_FORMS | CONSTRUCTORS
# The only keywords of Python's and numpy's functions that their forms know by the same names.
LIBRARY_KEYWORDS = {"axis", "base", "dtype", "fill_value", "keepdims", "start", "strict"}
CACHED = cached(len).__code__  # that of every function under `functools.cache`


def _is_hashable(x: Any) -> bool:
    if isinstance(x, Row):
        return x.kind in ("tuple", "range", "orbit")
    if isinstance(x, tuple):
        return all(map(_is_hashable, x))
    if isinstance(x, Instance):
        return issubclass(x.kind, Hashable)
    return not isinstance(x, list | Cube | values.Stream | values.Either)


class Calls(Blocks):
    def call(self, function: Any, arguments: list[Any], options: dict[str, Any]) -> Any:
        match function:
            case Closure():
                return self._call_closure(function, arguments, options)
            case Bound():
                return self.call(function.function, [*function.arguments, *arguments], function.options | options)
            case Builtin(form):
                bound(inspect.signature(form), [self.run, *arguments], options)
                result = form(self.run, *arguments, **options)
                arithmetic.shape(self.run, result)  # which refuses an array that mixes numbers and truth values
                return values.marked(result, arithmetic.is_mask(self.run, result) and values.is_ambiguous(arguments))
            case FunctionType() if RUNTIME in function.__globals__:
                return self._call_closure(closure_of(function), arguments, options)
            case FunctionType() if function.__code__ is CACHED:
                if not _is_hashable((*arguments, *options.values())):
                    raise Refused("a cached function is given a list, an array, or an object with no hash")
                return self.call(function.__wrapped__, arguments, options)  # type: ignore[attr-defined]
            case type() if is_users(function):
                return self._construct(function, arguments, options)
        if function is functools.partial and arguments:
            return Bound(arguments[0], lasting(tuple(arguments[1:])), {k: lasting(v) for k, v in options.items()})
        if isinstance(function, Hashable) and (known := KNOWN.get(function)):
            if options.keys() - LIBRARY_KEYWORDS and not home_of(function).startswith("verify."):
                raise Refused(f"{name_of(function)} is given a keyword that is not known here")
            return self.call(Builtin(known), arguments, options)
        raise Refused(f"{name_of(function) if callable(function) else described(function)} has no symbolic form")

    def frame_for(self, closure: Closure, arguments: list[Any], options: dict[str, Any]) -> Frame:
        lasting([*arguments, *options.values()])
        return Frame(closure.frame.origin, closure.frame, closure.bind(arguments, options))

    def _call_closure(self, closure: Closure, arguments: list[Any], options: dict[str, Any]) -> Any:
        frame, syntax = self.frame_for(closure, arguments, options), closure.syntax
        if isinstance(syntax, ast.FunctionDef) and has(syntax.body, ast.Yield, ast.YieldFrom):
            return Generator(syntax, frame)
        return self.body(syntax, frame)

    def _construct(self, kind: type, arguments: list[Any], options: dict[str, Any]) -> Instance:
        bases = kind.__mro__[:-1]
        frozen = dataclasses.is_dataclass(kind) and kind.__dataclass_params__.frozen  # type: ignore[attr-defined]
        hooks = [name for base in bases for name in HOOKS if name in vars(base) and not (frozen and name == HOOKS[-1])]
        if type(kind) is not type or hooks or not all(map(is_users, bases)):
            raise Refused(f"{kind.__name__} is not a plain class or a dataclass")
        instance, initialise = Instance(kind, open_at=len(self.run.scopes)), inspect.getattr_static(kind, "__init__")
        if dataclasses.is_dataclass(kind) and initialise.__code__.co_filename == "<string>":
            fields = bound(inspect.signature(kind), lasting(arguments), options)
            instance.attributes = {name: lasting(imported(value)) for name, value in fields.items()}
            if hasattr(kind, "__post_init__"):
                self.call(kind.__post_init__, [instance], {})
        elif initialise is not object.__init__ or arguments or options:
            self.call(initialise, [instance, *arguments], options)
        instance.open_at = None
        return instance

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, ModuleType) and hasattr(owner, name):
            return imported(attribute(owner, name))
        if isinstance(owner, Instance):
            return self._member(owner, name)
        if values.is_array(owner) or isinstance(owner, Cube):
            return Bound(Builtin(METHODS[name]), (owner,)) if name in METHODS else self._measure(owner, name)
        raise Refused(f"the attribute {name} of {described(owner)} has no symbolic form")

    def _member(self, owner: Instance, name: str) -> Any:
        owner.read.add(name)
        member = inspect.getattr_static(owner.kind, name, None)
        if isinstance(member, property):
            return self.call(member.fget, [owner], {})
        if name in owner.attributes:
            return owner.attributes[name]
        if isinstance(member, functools.cached_property) and owner.open_at is None:
            return lasting(self.call(member.func, [owner], {}))
        if isinstance(member, staticmethod):
            return member.__func__
        if isinstance(member, FunctionType):
            return Bound(member, (owner,))
        if member is None or hasattr(member, "__get__"):
            raise Refused(f"the attribute {name} of {described(owner)} has no symbolic form")
        return imported(member)

    def _measure(self, array: Row | Cube, name: str) -> Any:
        if isinstance(array, Cube):
            known = {
                "ndim": array.axes,
                "size": array.flat.length,
                "shape": Row(array.axes, lambda i: array.side, "tuple"),
            }
        elif name == "T":
            return arrays.transposed(self.run, array)
        else:
            sides = arithmetic.shape(self.run, array)
            known = {"ndim": len(sides), "size": arrays.fold(self.run, "product", sides), "shape": sides}
        if name not in known:
            raise Refused(f"the attribute {name} of an array has no symbolic form")
        return known[name]
