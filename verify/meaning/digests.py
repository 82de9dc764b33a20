"""The digest of a value, and so of all the code and constants that it reaches."""

import dataclasses
import enum
import inspect
import os
import random
import re
from base64 import urlsafe_b64encode
from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property, partial
from hashlib import blake2b
from pathlib import PurePath
from types import CellType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import numpy as np

from verify.domains.base import Domain
from verify.domains.choice import Choice
from verify.domains.strategies import Strategy, is_strategy
from verify.instances.space import needs
from verify.language.claims import Claim, Flaw
from verify.language.orbits import Orbit
from verify.language.verbs import assume
from verify.meaning import libraries
from verify.meaning.definitions import parameters_of
from verify.meaning.normal_form import Form, Parameter, Statement, Value, form_of
from verify.numbers.values import Ball, Q
from verify.usercode.reach import ATOMS, GRAPH_DATA, WRAPPED, WRAPPERS, is_cache, is_graph, is_user_module, slot_values
from verify.usercode.sources import RUNTIME, is_users, public

DIGEST_BYTES = 15
MAX_INSIDE = 100_000  # objects within one of a library's, among which the user's own are sought
COLLECTIONS = (list, tuple, deque, set, frozenset)
FIELD_OPTIONS = ("name", "default", "default_factory", "init", "compare", "kw_only")


def digest(*parts: str | bytes) -> str:
    state = blake2b(digest_size=DIGEST_BYTES)
    for part in parts:
        content = part if isinstance(part, bytes) else part.encode(errors="backslashreplace")
        state.update(b"%d:" % len(content) + content)
    return urlsafe_b64encode(state.digest()).decode()


def is_users_function(x: Any) -> bool:
    return type(x) is FunctionType and RUNTIME in x.__globals__


@dataclasses.dataclass
class Mentions:
    """The names that count, because some code that was reached spells them out. "**" stands for all."""

    attributes: set[str] = dataclasses.field(default_factory=set)
    keywords: set[str] = dataclasses.field(default_factory=set)


class Digester:
    """One walk. A `literal` one also counts names, hints and unused methods, which can show in a result."""

    def __init__(self, folder: str, mentions: Mentions, literal: bool = False) -> None:
        self.folder, self.mentions, self.literal = folder, mentions, literal
        self.found = Mentions(set(mentions.attributes), set(mentions.keywords))
        self.functions: dict[FunctionType, Form] = {}
        self.caches: list[Any] = []
        self.libraries: set[str] = set()  # the names of their functions and classes
        self.unsteady = False  # it reaches something that may differ in another run, with the same digest
        self.effects = 0  # goes up with each hypothesis or change of a value
        self._known: dict[int, tuple[Any, str, bool]] = {}  # by id; the object is kept so that the id stays its own

    def of(self, x: Any) -> str:
        if (text := self._atom(x)) is not None:
            return text
        if is_cache(x):
            self.caches.append(x)
            return self.of(x.__wrapped__) + " cached" * self.literal
        if id(x) not in self._known:
            before = self.effects
            self._known[id(x)] = x, f"again {len(self._known) if self.literal else self._own(x)}", False
            self._known[id(x)] = x, digest(*self._parts(x)), self.effects > before
        _, text, has_effects = self._known[id(x)]
        self.effects += has_effects
        return text

    def all(self, items: Iterable[Any]) -> list[str]:
        return [self.of(item) for item in items]

    def _own(self, x: Any) -> str:
        """Stands for an object within itself."""
        form = form_of(x) if is_users_function(x) else None
        return own_digest(form) if form else "class" if isinstance(x, type) else "value"

    def _atom(self, x: Any) -> str | None:
        kind = type(x)
        if kind is int:
            return f"{x:#x}"
        if kind in (Q, Fraction):
            return f"{int(x.numerator):#x}/{int(x.denominator):#x}" + kind.__name__ * self.literal
        if kind is str:
            return ascii(self._portable(x))
        if kind is Parameter:
            return f"parameter {x.name if _is_in(x.name, self.mentions.keywords) else ''}"
        return ascii(x) if kind in (bool, float, complex, bytes, range, type(None), type(...)) else None

    def _portable(self, text: str) -> str:
        """A path is told from the folder of the claims, so that a project can be moved."""
        movable = not self.literal and len(text) > 1 and text.startswith(os.sep) and os.path.exists(text)
        return f"path {os.path.relpath(text, self.folder)}" if movable else text

    def statement(self, statement: Statement) -> str:
        self.effects += statement.changes_values
        return digest(*(self.of(token.value) if isinstance(token, Value) else token for token in statement.tokens))

    def head(self, function: FunctionType, form: Form) -> str:
        """All of a function but its statements."""
        self.functions[function] = form
        self.found.attributes |= form.attributes
        self.found.keywords |= form.keywords
        names = parameters_of(form.definition.node)
        defaults = [(names.index(name), value) for name, value in (function.__kwdefaults__ or {}).items()]
        parts = [function.__defaults__, defaults, dict(vars(function)), *map(Parameter, names)]
        if self.literal:
            parts += [named.value for named in form.named if not isinstance(named.value, ModuleType)]
        if any(named.value is globals for named in form.named):
            parts.append(_variables(function.__globals__))
        return digest(form.head, *self.all(parts))

    def variable(self, claim: Claim, name: str) -> str:
        declared, order = claim.domains[name], variables_of(claim)
        taken = list(inspect.signature(declared).parameters) if needs(claim, name) else []
        return digest(self.of(declared), str([order.index(other) if other in order else None for other in taken]))

    def _parts(self, x: Any) -> Iterator[str]:
        if self.literal or not self.mentions.attributes.isdisjoint(("__name__", "__qualname__", "__doc__")):
            yield from self._names(x)
        if is_users_function(x) and (form := form_of(x)):
            yield from (self.head(x, form), *map(self.statement, form.statements))
        elif isinstance(x, Claim):
            yield from ("claim", self.of(x.function))
            if self.literal:
                options = {name: value for name, value in vars(x).items() if isinstance(value, str | Flaw)}
                yield from (str(x.namespace.get("__file__")), ascii(options), self.of(x.notation))
            if self.literal or "domains" in self.mentions.attributes:
                yield from (name + self.variable(x, name) for name in x.domains)
        elif isinstance(x, type) and is_users(x):
            yield from self._class(x)
        elif is_user_module(x):
            yield from ("module", self.of(_variables(vars(x))))
        elif isinstance(x, enum.Enum):
            yield from self.all([type(x), x.name, x.value])
        elif is_users(type(x)):
            yield from self.all([type(x), _attributes(x), slot_values(x)])
            yield from self._data(x) or ()
        else:
            yield from self._data(x) or self._foreign(x)

    def _names(self, x: Any) -> Iterator[str]:
        if isinstance(x, type | FunctionType):
            yield from (x.__name__, x.__qualname__, str(x.__doc__) * is_users(x))

    def _data(self, x: Any) -> list[str] | None:
        if isinstance(x, dict | MappingProxyType):
            parts = self.all([getattr(x, "default_factory", None), list(x), list(x.values())])
        elif isinstance(x, set | frozenset):
            parts = self.all(x) if self.literal else sorted(self.all(x))
        elif isinstance(x, COLLECTIONS):
            parts = [ascii(getattr(x, "_fields", getattr(x, "maxlen", None))), *self.all(x)]
        elif isinstance(x, np.ndarray | np.generic):
            parts = [f"{x.shape} {x.dtype}", *self.all(x.ravel().tolist())]
        elif isinstance(x, Ball):
            parts = self._ball(x)
        elif is_graph(x):
            parts = self.all(vars(x).get(attribute) for attribute in GRAPH_DATA)
        elif isinstance(x, int | str):  # of a subclass
            parts = [int.__repr__(x) if isinstance(x, int) else str.__repr__(x)]
        else:
            return None
        return [type(x).__name__ * (not is_users(type(x)) and not isinstance(x, Ball)), *parts]

    def _ball(self, ball: Ball) -> list[str]:
        pending = [ball]  # deepest first, since an orbit is deeper than Python's stack
        while pending:
            new = [a for a in pending[-1].arguments if isinstance(a, Ball) and id(a) not in self._known]
            if new:
                pending += new
            elif (inner := pending.pop()) is not ball:
                self._known[id(inner)] = inner, digest("", inner.operation, *self.all(inner.arguments)), False
        return [ball.operation, *self.all(ball.arguments)]

    def _class(self, kind: type) -> Iterator[str]:
        yield from ("class", *self.all(kind.__bases__), ascii(getattr(kind, "_fields", None)))
        yield self.of(getattr(kind, "_field_defaults", None))
        if dataclasses.is_dataclass(kind):
            options: Any = vars(kind).get("__dataclass_params__")
            yield str([getattr(options, name, None) for name in ("eq", "order", "frozen")])
            for field in dataclasses.fields(kind):
                given = [getattr(field, option) for option in FIELD_OPTIONS]
                yield from self.all(value for value in given if value is not dataclasses.MISSING)
        # A library's class may call any method of its heir.
        whole = self.literal or not all(is_users(base) or base in (object, tuple) for base in kind.__mro__)
        for name, member in sorted(vars(kind).items()):
            if _is_written(name, member) and (whole or name[0] == "_" or _is_in(name, self.mentions.attributes)):
                yield from (name, self.of(member))

    def _foreign(self, x: Any) -> Iterator[str]:
        """Something of a library's, or of ours."""
        self.effects += x is assume or x is next or x is setattr
        if isinstance(x, Domain):
            yield from self._domain(x)
        elif isinstance(x, Orbit):
            yield from ("Orbit", *self.all([x.step, x.domain]))
        elif is_strategy(x):
            yield from (public(repr(x)), *self.inside(x))
        elif isinstance(x, PurePath):
            self.libraries.add("Path")
            yield from ("path", os.path.relpath(x, self.folder) if x.is_absolute() and not self.literal else str(x))
        elif isinstance(x, WRAPPERS) and not isinstance(getattr(x, "__self__", None), ModuleType):
            self.found.keywords |= set(x.keywords if isinstance(x, partial) else ())
            yield str(x.__name__ if inspect.isbuiltin(x) else type(x).__name__)
            yield from self.all(getattr(x, attribute, None) for attribute in WRAPPED)
        elif isinstance(x, ModuleType | type) or (callable(x) and hasattr(x, "__name__")):
            yield from self._library_function(x)
        elif isinstance(x, os._Environ):
            self.unsteady |= x is not os.environ  # the only one whose reads are seen
            yield "environment"
        elif isinstance(x, random.Random):
            yield self.of(x.getstate())
        elif isinstance(x, re.Pattern):
            yield from self.all([x.pattern, x.flags])
        else:
            yield from self._object(x)

    def _domain(self, domain: Domain) -> Iterator[str]:
        if isinstance(domain, Choice):
            yield from ("Choice", *self.all(domain.options))
        elif isinstance(domain, Strategy):
            yield self.of(domain.strategy)
        else:
            yield from (ascii(tuple(domain.coverage())), *self.inside(domain))
        yield public(repr(domain)) * self.literal

    def _library_function(self, x: Any) -> Iterator[str]:
        self.libraries.add("Path" if libraries.package(x) == "pathlib" else x.__name__)
        self.unsteady |= libraries.looks_outward(x)
        made_here = isinstance(x, FunctionType) and "<locals>" in x.__code__.co_qualname
        if made_here and hasattr(x, "__wrapped__"):  # by `trusted`, say
            yield self.of(x.__wrapped__)
        else:
            yield libraries.public_name(x)
        if made_here or not isinstance(x, ModuleType | type | FunctionType):
            yield from self.inside(x)

    def _object(self, x: Any) -> Iterator[str]:
        try:
            recipe: Any = x.__reduce_ex__(2)  # how it would be built again; nothing is built
        except Exception:
            self.unsteady = True
            yield from (type(x).__name__, public(repr(x)), *self.inside(x))
            return
        parts = [recipe] if isinstance(recipe, str) else recipe
        yield from self.all(list(part) if isinstance(part, Iterator) else part for part in parts)

    def inside(self, outer: Any) -> list[str]:
        """The user's own things within a library's object, whose other state is the library's business."""
        pending, seen, found = _held_by(outer), {id(outer): outer}, []
        while pending and len(seen) < MAX_INSIDE:
            x = pending.pop()
            if id(x) in seen or (type(x) in ATOMS and not isinstance(x, Ball)):
                continue
            seen[id(x)] = x
            if is_users_function(x) or is_users(x) or isinstance(x, Choice | Ball | Claim | np.ndarray | partial):
                found.append(self.of(x))
            elif not isinstance(x, type | ModuleType):
                pending += _held_by(x)
        self.unsteady |= bool(pending)
        return list(dict.fromkeys(found))


def _held_by(x: Any) -> list[Any]:
    if isinstance(x, dict | MappingProxyType):
        return [*x, *x.values()]
    if isinstance(x, COLLECTIONS):
        return list(x)
    if isinstance(x, CellType):
        return [x.cell_contents] if x != CellType() else []
    return [*_attributes(x).values(), *(x.__closure__ or () if isinstance(x, FunctionType) else ())]


def _attributes(x: Any) -> dict[str, Any]:
    """Without those that it has only once they were asked for."""
    own = getattr(x, "__dict__", {})
    return {name: value for name, value in own.items() if not isinstance(getattr(type(x), name, None), cached_property)}


def _is_in(name: str, mentioned: set[str]) -> bool:
    return name in mentioned or "**" in mentioned


def _is_written(name: str, member: Any) -> bool:
    """Whether the user wrote this member of a class. What Python adds differs between its releases."""
    inner = getattr(member, "__func__", member)
    if isinstance(inner, FunctionType):
        return form_of(inspect.unwrap(inner)) is not None or not name.startswith("_")
    generated = inspect.ismemberdescriptor(member) or type(member).__name__ == "_tuplegetter"
    reserved = name.startswith("_") and name.endswith("_") or name in ("_abc_impl", "_fields", "_field_defaults")
    return not generated and not reserved


def _variables(scope: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in sorted(scope.items()) if not name.startswith("__")}


def variables_of(claim: Claim) -> list[str]:
    """In an order that their names have no part in."""
    return list(dict.fromkeys([*claim.parameters, *claim.domains]))


def own_digest(form: Form) -> str:
    """Of a function's own syntax, whatever the names in it stand for."""
    tokens = (token for statement in form.statements for token in statement.tokens)
    return digest(form.head, *(_own_text(token) if isinstance(token, Value) else token for token in tokens))


def _own_text(token: Value) -> str:
    if token.name:
        return "named"
    value = token.value
    return f"{value.numerator:x}/{value.denominator:x}" if isinstance(value, int | Fraction) else ascii(value)
