"""A function's syntax, without what makes no difference: comments, docstrings, annotations, layout and names.

A local variable becomes a number, and any other name the value that it stands for. Stored digests depend on this
form, so it must stay the same from one release to the next, ours or Python's.
"""

import ast
import builtins
import operator
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any, Literal, NamedTuple

from verify.language.verbs import assume
from verify.meaning.definitions import (
    Comprehension,
    Definition,
    Function,
    body_of,
    definition_of,
    locals_of,
    parameters_of,
)
from verify.numbers.values import Q
from verify.usercode.reach import is_user_module
from verify.usercode.sources import RUNTIME

IGNORED_FIELDS = frozenset(("ctx", "annotation", "returns", "type_comment", "type_params", "kind", "simple"))
ASIDES = frozenset(("note", "print"))  # they show values, and state nothing
HINTS = frozenset(("use", "have"))  # they belong to the proof, and not to the statement
ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: Fraction}
MUTATORS = frozenset(
    """add append clear discard extend fill insert pop popitem popleft put remove reverse setdefault shuffle sort
    update add_edge add_node remove_edge remove_node""".split()  # noqa: SIM905
)


class Value(NamedTuple):
    value: Any
    name: str = ""  # none for a literal


@dataclass
class Statement:
    """One at the top level of a function."""

    kind: Literal["assume", "state", "other"] = "other"
    tokens: list[str | Value] = field(default_factory=list)
    changes_values: bool = False  # it may change what later statements see


@dataclass
class Form:
    definition: Definition
    head: str = ""
    statements: list[Statement] = field(default_factory=list)
    named: list[Value] = field(default_factory=list)  # all that it refers to, in hints and asides too
    attributes: set[str] = field(default_factory=set)
    keywords: set[str] = field(default_factory=set)  # in calls of functions that are not known; "**" for any


@lru_cache(maxsize=4096)
def form_of(function: FunctionType, as_claim: bool = False) -> Form | None:
    definition = definition_of(function.__code__)
    return definition and _Writer(function, definition, as_claim).form


def _is_label(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def _is_inert(node: ast.AST) -> bool:
    return not any(isinstance(inner, ast.Call | ast.NamedExpr | ast.Yield | ast.YieldFrom) for inner in ast.walk(node))


def _shape(node: Function) -> str:
    given = node.args
    counts = len(given.posonlyargs) + len(given.args), len(given.kwonlyargs), bool(given.vararg), bool(given.kwarg)
    return f"function {counts}"


class _Writer:
    def __init__(self, function: FunctionType, definition: Definition, as_claim: bool) -> None:
        self.function, self.as_claim = function, as_claim
        self.form = Form(definition, _shape(definition.node))
        self.scopes: list[tuple[list[str], bool]] = [(locals_of(definition.node), False)]  # with: is it a class?
        body = self.essential(body_of(definition.node))
        for node in body:
            self.statement = Statement()
            self.form.statements.append(self.statement)
            self.top_level(node, node is body[-1])
        for inner in (inner for node in body_of(definition.node) for inner in ast.walk(node)):
            if isinstance(inner, ast.Name | ast.Attribute) and (found := self.resolved(inner)):
                self.form.named.append(found)

    def top_level(self, node: ast.stmt, last: bool) -> None:
        stated = None
        match node:
            case ast.Expr(ast.Call(function)) if (found := self.resolved(function)) and found.value is assume:
                self.statement.kind = "assume"
            case ast.Expr(ast.Yield(value) | ast.YieldFrom(value)) | ast.Assert(value) if self.as_claim:
                stated = value
            case ast.Return(value) if self.as_claim and last:
                stated = value
        if stated:
            self.statement.kind = "state"
        self.write(self.unnamed(stated) if stated else node)

    def unnamed(self, node: ast.expr) -> ast.expr:
        """A claim's statement without its name."""
        return node.elts[1] if isinstance(node, ast.Tuple) and len(node.elts) == 2 and _is_label(node.elts[0]) else node

    def essential(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return [node for node in body if not self.is_idle(node)]

    def is_idle(self, node: ast.stmt) -> bool:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                return True
            case ast.Expr(ast.Call(function, arguments, keywords)) if found := self.resolved(function):
                ours = str(getattr(found.value, "__module__", "")).partition(".")[0] in ("verify", "builtins")
                name = getattr(found.value, "__name__", "") if ours else ""
                if name in HINTS:  # a name that it binds may be stated later
                    return not any(isinstance(inner, ast.NamedExpr) for inner in ast.walk(node))
                return name in ASIDES and all(map(_is_inert, [*arguments, *keywords]))
            case ast.If(test, body, otherwise):
                return _is_inert(test) and not self.essential(body + otherwise)
        return False

    def local(self, name: str) -> str | None:
        """Its number, if it is a local variable. The names of a class are its attributes, so they get none."""
        for depth, (names, is_class) in reversed(list(enumerate(self.scopes))):
            if name in names and not is_class:
                return f"local {depth} {names.index(name)}"
        return None

    def resolved(self, node: ast.expr) -> Value | None:
        """The value of a name from outside the function, or of a dotted name within a module."""
        if isinstance(node, ast.Attribute):
            owner = self.resolved(node.value)
            found = owner and isinstance(owner.value, ModuleType) and hasattr(owner.value, node.attr)
            return Value(getattr(owner.value, node.attr), node.attr) if owner and found else None
        if not isinstance(node, ast.Name) or self.local(node.id):
            return None
        cells = dict(zip(self.function.__code__.co_freevars, self.function.__closure__ or ()))
        with suppress(KeyError, ValueError):
            return Value(cells[node.id].cell_contents, node.id)
        scope = self.function.__globals__ if node.id in self.function.__globals__ else vars(builtins)
        return Value(scope[node.id], node.id) if node.id in scope else None

    def number(self, node: ast.expr) -> int | Fraction | None:
        """So that `1 / 2`, `0.5` and a constant that holds either are all the same."""
        match node:
            case ast.Constant(float()):  # its digits count, and not the nearest float
                line = self.form.definition.lines[node.lineno - 1].encode()
                with suppress(ValueError):
                    return Fraction(line[node.col_offset : node.end_col_offset].decode().replace("_", ""))
            case ast.Constant(value) if type(value) is int:
                return value
            case ast.UnaryOp(ast.USub(), operand) if (inner := self.number(operand)) is not None:
                return -inner
            case ast.BinOp(left, sign, right) if type(sign) in ARITHMETIC and (b := self.number(right)):
                return None if (a := self.number(left)) is None else ARITHMETIC[type(sign)](a, b)
            case ast.Name() | ast.Attribute() if (found := self.resolved(node)) and type(found.value) in (int, Q):
                exact = found.value
                return exact if type(exact) is int else Fraction(int(exact.numerator), int(exact.denominator))
        return None

    def emit(self, *tokens: str | Value) -> None:
        self.statement.tokens += tokens

    def write(self, node: Any) -> None:
        if isinstance(node, list):
            self.emit("[")
            for item in self.essential(node) if node and isinstance(node[0], ast.stmt) else node:
                self.write(item)
            self.emit("]")
        elif not isinstance(node, ast.AST):
            self.emit(ascii(node))
        elif isinstance(node, ast.expr) and (number := self.number(node)) is not None:
            literal = not any(isinstance(inner, ast.Name) for inner in ast.walk(node))
            self.emit(Value(number, "" if literal else "constant"))
        else:
            self.notice(node)
            self.write_node(node)

    def notice(self, node: ast.AST) -> None:
        stored = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        attributes = [node.attr] if isinstance(node, ast.Attribute) else getattr(node, "kwd_attrs", [])
        self.form.attributes.update(attributes)
        self.statement.changes_values |= (
            (stored and isinstance(node, ast.Subscript | ast.Attribute))
            or isinstance(node, ast.NamedExpr | ast.Global | ast.Nonlocal | ast.AugAssign)
            or not MUTATORS.isdisjoint(attributes)
        )

    def write_node(self, node: ast.AST) -> None:
        match node:
            case ast.Constant(value):
                self.emit(Value(value))
            case ast.Name(name):
                self.write_name(name)
            case ast.Attribute(ctx=ast.Load()) if found := self.resolved(node):
                self.emit(found)
            case ast.AnnAssign(target, _, value) if value:
                self.write(ast.Assign([target], value))
            case ast.Yield(value) if value and self.as_claim and len(self.scopes) == 1:
                self.write_fields(ast.Yield(self.unnamed(value)))
            case ast.Assert(test):
                self.write_fields(ast.Assert(test, None))
            case ast.Call():
                self.write_call(node)
            case ast.Import() | ast.ImportFrom():
                self.write_import(node)
            case ast.ClassDef():
                self.write_name(node.name)
                self.write([*node.decorator_list, *node.bases, *node.keywords])
                self.within(locals_of(node), [node.body], is_class=True)
            case _ if isinstance(node, Function):
                self.write_function(node)
            case _ if isinstance(node, Comprehension):
                self.write_comprehension(node)
            case _:
                self.write_fields(node)

    def write_fields(self, node: ast.AST) -> None:
        self.emit(f"({type(node).__name__}")
        for name, value in sorted(ast.iter_fields(node), key=operator.itemgetter(0)):
            if name not in IGNORED_FIELDS and value is not None and value != []:  # Python adds such fields
                self.emit(name)
                if isinstance(value, str) and name in ("name", "rest"):  # bound by an except or a pattern
                    self.write_name(value)
                elif not isinstance(node, ast.Nonlocal):
                    self.write(value)
        self.emit(")")

    def write_name(self, name: str) -> None:
        names, is_class = self.scopes[-1]
        if is_class and name in names:
            self.emit(f"attribute {name}")
        self.emit(self.local(name) or self.resolved(ast.Name(name)) or f"unbound {name}")

    def within(self, names: list[str], parts: list[Any], is_class: bool = False) -> None:
        self.scopes.append((names, is_class))
        self.write(parts)
        self.scopes.pop()

    def write_function(self, node: Function) -> None:
        self.emit(_shape(node))
        if not isinstance(node, ast.Lambda):
            self.write_name(node.name)
            self.write(node.decorator_list)
        self.write([node.args.defaults, node.args.kw_defaults])
        # A parameter's name counts only if some call passes it by keyword.
        self.emit(*(Value(Parameter(name), name) for name in parameters_of(node)))
        self.within(locals_of(node), [body_of(node)])

    def write_comprehension(self, node: Comprehension) -> None:
        first, *others = node.generators
        self.emit(type(node).__name__)
        self.write(first.iter)  # it alone is evaluated outside
        targets = [inner for loop in node.generators for inner in ast.walk(loop.target) if isinstance(inner, ast.Name)]
        names = [target.id for target in targets if isinstance(target.ctx, ast.Store)]
        results = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        self.within(list(dict.fromkeys(names)), [first.target, first.ifs, others, results])

    def write_call(self, node: ast.Call) -> None:
        callee = found.value if (found := self.resolved(node.func)) else None
        arguments, keywords = node.args, node.keywords
        if callee is assume:
            arguments = [argument for argument in arguments if not _is_label(argument)]
            keywords = [keyword for keyword in keywords if not _is_label(keyword.value)]
        code = callee.__code__ if type(callee) is FunctionType and RUNTIME in callee.__globals__ else None
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount] if code else ()
        self.emit("(call")
        self.write([node.func, *arguments])
        for keyword in keywords:
            if keyword.arg in names:
                self.emit(f"parameter {names.index(keyword.arg)}")
            else:
                self.emit(f"keyword {keyword.arg}")
                self.form.keywords.add(keyword.arg or "**")
            self.write(keyword.value)
        self.emit(")")

    def write_import(self, node: ast.Import | ast.ImportFrom) -> None:
        """A module of the user's that is imported inside a function counts as a whole."""
        scope = self.function.__globals__
        for alias in node.names:
            self.write_name(alias.asname or alias.name.partition(".")[0])
            source, wanted, level = alias.name, "__name__", 0
            if isinstance(node, ast.ImportFrom):
                source, wanted, level = node.module or "", alias.name, node.level
            self.emit(f"import {level} {source} {wanted} {bool(alias.asname)}")
            with suppress(Exception):  # the run meets it again, if it comes to this line
                module = scope["__builtins__"]["__import__"](source, scope, None, [wanted], level)
                whole = wanted == "__name__"
                found = Value(module if whole else getattr(module, wanted), alias.name)
                self.form.named.append(found)
                if is_user_module(module):
                    self.emit(found)


class Parameter(NamedTuple):
    name: str
