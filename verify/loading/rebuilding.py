"""Pieces together a claim file for a claim that has none: one in a notebook cell, a script or a function.

Its live objects were made with floats, so they only say what to copy: the text of each function, import
and assignment that the claim refers to. The text is then run here, on floats, and must make the same
objects. That shows that it is the claim the caller has, before a worker loads it with exact numbers.
"""

import __future__

import ast
import builtins
import inspect
import sys
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np

import verify
from verify.domains.base import Domain
from verify.errors import UsageError
from verify.language.claims import DECLARED, Claim
from verify.loading.collect import Rebuilt
from verify.loading.source_text import (
    Statement,
    binders,
    definition,
    is_notebook,
    names_bound,
    names_read,
    parsed,
    text_of,
)
from verify.numbers.values import Q
from verify.usercode.sources import PREFIX, first_line, public

MAX_DEPTH = 12  # to which objects are compared
Q_NAME = "__verify_Q__"


def _frames() -> Iterator[FrameType]:
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        yield frame


def reloadable_file(claim: Claim) -> Path | None:
    """Its file, if loading that makes this claim and does not start the caller's own work again."""
    namespace = claim.namespace
    file = Path(namespace.get("__file__") or "")
    if file.suffix != ".py" or not file.is_file() or is_notebook(namespace):
        return None
    if not any(value is claim for value in (*namespace.get(DECLARED, ()), *namespace.values())):
        return None
    module = parsed(text_of(str(file), namespace))
    guards = [n for n in module.body if isinstance(n, ast.If) and ast.unparse(n.test) == "__name__ == '__main__'"]

    def guarded(line: int) -> bool:
        return any(guard.lineno <= line <= (guard.body[-1].end_lineno or 0) for guard in guards)

    running = [f.f_lineno for f in _frames() if f.f_globals is namespace and f.f_code.co_name == "<module>"]
    made_here = claim.rewritten or ("<locals>" not in claim.code.co_qualname and not guarded(claim.code.co_firstlineno))
    return file.resolve() if made_here and all(map(guarded, running)) else None


def rebuild(claim: Claim) -> tuple[Path, Rebuilt]:
    """The text, and the file that it stands for. Modules beside that file are made exact, as for any claim."""
    builder = _Builder(claim)
    builder.define(claim.name, claim)
    source = "\n".join(builder.lines) + "\n"
    builder.confirm(source)
    file = Path(builder.namespace.get("__file__") or "")
    if file.suffix != ".py" or is_notebook(builder.namespace):
        file = Path("notebook.py")
    return file.resolve(), Rebuilt(source, builder.origins)


class _Builder:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.namespace = claim, inspect.unwrap(claim.function).__globals__
        self.flags = claim.code.co_flags & __future__.annotations.compiler_flag
        self.lines = ["from __future__ import annotations"] * bool(self.flags) + [f"from verify import Q as {Q_NAME}"]
        self.origins: dict[int, tuple[str, int]] = {}
        self.values: dict[str, Any] = {}  # the live object behind each name in the text
        self.copied: set[ast.stmt] = set()

    def refuse(self, cause: str) -> NoReturn:
        raise UsageError(
            f"{self.claim.name} cannot be rebuilt with exact numbers: {cause}. "
            "Or put the claim in a file of its own, and check that."
        )

    def define(self, name: str, value: Any) -> None:
        """Copies the `def` of a function or a claim."""
        function = _function_in(value)
        statement = definition(function.__code__, self.namespace)
        if statement is None:
            self.refuse(f"Python has kept no source for {name}. Write it with def, in a script or a notebook")
        if self._note(function.__code__.co_name, value):
            domains = value.domains.values() if isinstance(value, Claim) else ()
            self._copy(statement, self._scope([function, *filter(inspect.isfunction, domains)], statement))
        if name != function.__code__.co_name:
            self.lines.append(f"{name} = {function.__code__.co_name}")

    def _scope(self, functions: list[Any], statement: Statement) -> Mapping[str, Any]:
        """What names mean there. Those of a decorator are not in the closure, so running functions are asked."""
        around = {(s.name, first_line(s)) for s in statement.scopes}
        running = [
            frame.f_locals
            for frame in _frames()
            if frame.f_globals is self.namespace and (frame.f_code.co_name, frame.f_code.co_firstlineno) in around
        ]
        return ChainMap(*(_closure(f) for f in functions if f.__globals__ is self.namespace), *running, self.namespace)

    def _note(self, name: str, value: Any) -> bool:
        """Whether the name is new."""
        if name in self.values and not _same(self.values[name], value):
            self.refuse(f"{name} means two things in the functions that it uses. Rename one")
        new = name not in self.values
        self.values[name] = value
        return new

    def _copy(self, statement: Statement, scope: Mapping[str, Any]) -> None:
        if statement.node in self.copied:
            return
        self.copied.add(statement.node)
        lines = statement.lines()
        try:
            names = names_read("\n".join(lines), self.flags)
        except SyntaxError as error:
            self.refuse(f"line {statement.first_line} cannot stand alone ({error.msg}). Keep no state between calls")
        for name in names:
            if name in scope:
                self._bind(name, scope[name], statement, scope)
            elif not hasattr(builtins, name) and statement.scopes:
                self._bind_unseen(name, statement, scope)
        for offset, line in enumerate(lines):
            self.lines.append(line)
            self.origins[len(self.lines)] = statement.file, statement.first_line + offset

    def _bind_unseen(self, name: str, near: Statement, scope: Mapping[str, Any]) -> None:
        """A local of a function that has returned."""
        found = binders(name, near, self.namespace)
        if len(found) != 1:
            self.refuse(f"the value of {name} has not been kept. Check the claim inside the function that makes it")
        self._copy(found[0], scope)

    def _bind(self, name: str, value: Any, near: Statement, scope: Mapping[str, Any]) -> None:
        function = _function_in(value) if callable(value) else None
        own = inspect.isfunction(function) and function.__globals__ is self.namespace
        if own and function is not None and function.__code__.co_name != "<lambda>":
            if name == function.__code__.co_name or self._note(name, value):
                self.define(name, value)
            return
        if not self._note(name, value):
            return
        found, literal = binders(name, near, self.namespace), _literal(value)
        imported = bool(found) and isinstance(found[-1].node, ast.Import | ast.ImportFrom)
        if imported and isinstance(value, ModuleType):
            for statement in found:  # `import a.b` and `import a.c` both bind a
                self._copy(statement, scope)
        elif literal is not None and not self._may_have_rounded(name, near, set()):
            self.lines.append(f"{name} = {literal}")
        elif found and (imported or len({ast.dump(statement.node) for statement in found}) == 1):
            for other in names_bound(found[-1].node) * (not imported):
                self._note(other, scope.get(other))
            self._copy(found[-1], scope)
        elif line := _import_line(name, value):
            self.lines.append(line)
        else:
            self._refuse_value(name, value)

    def _may_have_rounded(self, name: str, near: Statement, seen: set[str]) -> bool:
        """Even an integer may owe its value to floats, as `int(0.29 * 100)` does. Then its text must be copied."""
        seen.add(name)
        for statement in binders(name, near, self.namespace):
            for node in ast.walk(statement.node):
                match node:
                    case ast.Div() | ast.Constant(float()) | ast.BinOp(_, ast.Pow(), ast.UnaryOp()):
                        return True
                    case ast.Name(other) if other not in seen and self._may_have_rounded(other, statement, seen):
                        return True
        return False

    def _refuse_value(self, name: str, value: Any) -> NoReturn:
        self.refuse(
            f"{name} is {public(repr(value)):.60}, and no single statement makes it so now. "
            "Assign it once, in one statement, or hold its numbers as integers and Q(1, 3)"
        )

    def confirm(self, source: str) -> None:
        made = {key: self.namespace[key] for key in ("__name__", "__package__", "__file__") if key in self.namespace}
        try:
            exec(compile(source, "<rebuilt>", "exec", dont_inherit=True), made)
        except Exception as error:
            self.refuse(f"its definitions do not run alone ({type(error).__name__}: {error})")
        for name, value in reversed(self.values.items()):
            if not _same(value, made.get(name)):
                if inspect.isfunction(value) or isinstance(value, Claim):
                    self.refuse(f"{name} was defined with values that have changed since. Run its definition again")
                self._refuse_value(name, value)


def _function_in(value: Any) -> Any:
    return inspect.unwrap(value.function if isinstance(value, Claim) else value)


def _closure(function: Any) -> dict[str, Any]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):  # not yet assigned
            found[name] = cell.cell_contents
    return found


def _literal(value: Any) -> str | None:
    """Source for a plain constant with no float in it."""
    kind = type(value)
    if value is None or kind in (bool, str, bytes, range):
        return repr(value)
    if kind is int:
        return hex(value)
    if kind is Q:
        return f"{Q_NAME}({value.numerator:#x}, {value.denominator:#x})"
    if kind is Fraction:
        return f"__import__('fractions').Fraction({value.numerator:#x}, {value.denominator:#x})"
    if kind is np.ndarray and value.dtype.kind in "biuO" and (items := _literal(value.tolist())):
        return f"__import__('numpy').array({items}, dtype='{value.dtype}').reshape({value.shape})"
    if kind in (list, tuple, set, frozenset, dict):
        parts = [_literal(item) for item in (value.items() if kind is dict else value)]
        if None not in parts:
            return f"__import__('builtins').{kind.__name__}([{', '.join(map(str, parts))}])"
    return None


def _import_line(name: str, value: Any) -> str | None:
    """For a name that came by `import *`, or as an argument."""
    if isinstance(value, ModuleType):
        return None if value.__name__.startswith(PREFIX) else f"import {value.__name__} as {name}"
    for exported, known in vars(verify).items():
        if known is value and exported in verify.__all__:
            return f"from verify import {exported} as {name}"
    module, own = getattr(value, "__module__", None) or "__main__", getattr(value, "__name__", "")
    if module != "__main__" and not module.startswith(PREFIX) and getattr(sys.modules.get(module), own, None) is value:
        return f"from {module} import {own} as {name}"
    return None


def _constants(code: CodeType) -> set[Any]:
    inner = [_constants(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return {constant for constant in code.co_consts if type(constant) in (int, float)}.union(*inner)


def _same(live: Any, made: Any, depth: int = 0) -> bool:
    """Whether running the text again made an equal object. Functions are the same if their text and data are."""
    if live is made:
        return True
    if depth > MAX_DEPTH or type(live).__name__ != type(made).__name__:
        return depth > MAX_DEPTH

    def alike(first: Any, second: Any) -> bool:
        return _same(first, second, depth + 1)

    if isinstance(live, Claim):
        return alike((live.function, live.domains, live.flaw), (made.function, made.domains, made.flaw))
    if inspect.isfunction(live):
        seen = ChainMap(_closure(made), made.__globals__)
        data = {name: value for name, value in _closure(live).items() if name in seen and not callable(value)}
        return (
            _constants(made.__code__) <= _constants(live.__code__)  # pytest adds some to an assert
            and alike((live.__defaults__, live.__kwdefaults__), (made.__defaults__, made.__kwdefaults__))
            and all(alike(value, seen[name]) for name, value in data.items())
        )
    if isinstance(live, type):
        return live.__name__ == made.__name__ and alike(*(_attributes(kind) for kind in (live, made)))
    if isinstance(live, np.ndarray):
        return alike(live.tolist(), made.tolist())
    if isinstance(live, list | tuple):
        return len(live) == len(made) and all(map(alike, live, made))
    if isinstance(live, dict):
        return alike(list(live.items()), list(made.items()))
    if hasattr(live, "__wrapped__"):
        return alike(live.__wrapped__, made.__wrapped__)
    if hasattr(live, "adj") and hasattr(live, "nodes"):  # a graph keeps views of itself among its attributes
        return alike(*([*graph.nodes(data=True), *graph.edges(data=True)] for graph in (live, made)))
    if isinstance(live, Domain):
        return repr(live) == repr(made) and alike(*(getattr(domain, "options", ()) for domain in (live, made)))
    if type(live).__repr__ is object.__repr__:
        return alike(_attributes(live), _attributes(made))
    return public(repr(live)) == public(repr(made))


def _attributes(value: Any) -> dict[str, Any]:
    own = dict(getattr(value, "__dict__", {}))
    own |= {name: getattr(value, name, None) for name in getattr(type(value), "__slots__", ())}
    return {name: item for name, item in own.items() if not name.startswith("__")}
