"""The script as the claim's own code, with the definitions that it reaches in the files beside it."""

import ast
import inspect
import math
import sys
from dataclasses import dataclass
from importlib.util import decode_source
from types import ModuleType
from typing import Any

import numpy as np

from verify.exact.rewrite import RELATIONS
from verify.exact.syntax import last_name
from verify.explorer.catalogue import Loaded
from verify.explorer.script import helpers, inputs
from verify.explorer.script.orbits import lambda_text
from verify.explorer.script.text import Editor, NoScript, joined, main_function
from verify.instances.space import orbit_of
from verify.language.claims import Claim
from verify.loading.loader import root_of
from verify.loading.source_text import names_changed, names_read, parsed, whole_lines
from verify.results import Example
from verify.usercode.sources import PREFIX

ELEMENTARY = "sqrt exp log log2 sin cos tan asin acos atan sinh cosh tanh"
# Library functions that are exact only in a claim file, by the helper that stands for each.
STAND_INS = {
    id(getattr(library, name)): name
    for library, names in [(np, ELEMENTARY), (math, ELEMENTARY), (np.linalg, "det inv matrix_rank")]
    for name in names.split()
}


@dataclass
class Body:
    """A script without its heading and helpers. It defines `main`."""

    code: str
    imports: list[str]
    numpy: bool = False  # its arrays are numpy's, not lists


def _is_ours(module: Any) -> bool:
    """Whether the script replaces it: verify by the prelude, and a claim file by its definitions."""
    return isinstance(module, ModuleType) and (
        module.__name__.partition(".")[0] == "verify" or module.__name__.startswith(PREFIX)
    )


def _source_of(module: ModuleType) -> str:
    """As it was when it was loaded."""
    assert module.__spec__ is not None
    return decode_source(root_of(module.__name__).files[module.__spec__.loader_state])


class _Bundle:
    def __init__(self) -> None:
        self.imports: dict[str, None] = {}
        self.statements: dict[tuple[str, int], str] = {}  # by module and line
        self.meanings: dict[str, Any] = {}  # the script has one namespace
        self.seen: set[tuple[str, str]] = set()

    def add(self, module: ModuleType, name: str) -> None:
        if (module.__name__, name) in self.seen or name not in vars(module):
            return
        self.seen.add((module.__name__, name))
        if self.meanings.setdefault(name, vars(module)[name]) is not vars(module)[name]:
            raise NoScript(f"two of its files give different meanings to {name}")
        source = _source_of(module)
        statements = parsed(source).body
        binding = [statement for statement in statements if name in names_changed(statement)]
        for statement in binding or [s for s in statements if "*" in names_changed(s)]:
            if isinstance(statement, ast.Import | ast.ImportFrom):
                self._import(module, statement, name)
            elif (module.__name__, statement.lineno) not in self.statements:
                claim = isinstance(statement, ast.FunctionDef) and isinstance(vars(module)[name], Claim)
                text = self._edited(module, whole_lines(source, statement, decorated=not claim), claim)
                self.statements[module.__name__, statement.lineno] = text
                for used in names_read(text):
                    if not _is_ours(vars(module).get(used)):
                        self.add(module, used)

    def _import(self, module: ModuleType, statement: ast.Import | ast.ImportFrom, name: str) -> None:
        alias = next((a for a in statement.names if (a.asname or a.name).partition(".")[0] == name), ast.alias(name))
        if isinstance(statement, ast.Import):
            self.imports[ast.unparse(ast.Import([alias]))] = None
            return
        importer = vars(module)["__builtins__"]["__import__"]
        origin = importer(statement.module or "", vars(module), None, [alias.name], statement.level)
        if not hasattr(origin, alias.name):  # one of several `import *`
            return
        if not _is_ours(origin):
            self.imports[ast.unparse(ast.ImportFrom(statement.module, [alias], 0))] = None
            return
        self._borrow(origin, alias.name)
        if alias.name != name:
            key = module.__name__, statement.lineno
            self.statements[key] = f"{self.statements.get(key, '')}\n{name} = {alias.name}".strip()

    def _borrow(self, origin: ModuleType, name: str) -> None:
        if origin.__name__.startswith(PREFIX):
            self.add(origin, name)
        elif name not in helpers.definitions(numpy=False):
            raise NoScript(f"its code uses {name} from verify")

    def _edited(self, module: ModuleType, text: str, claim: bool) -> str:
        editor = Editor(text)
        for node in ast.walk(editor.tree):
            if isinstance(node, ast.Attribute) and _is_ours(owner := _resolved(module, node.value)):
                if not _is_ours(getattr(owner, node.attr, None)):
                    self._borrow(owner, node.attr)
                    editor.edits[node] = lambda node: node.attr
            elif isinstance(node, ast.Attribute) and id(_resolved(module, node)) in STAND_INS:
                editor.edits[node] = lambda node: STAND_INS[id(_resolved(module, node))]
            elif isinstance(node, ast.Constant) and type(node.value) is float:
                editor.edits[node] = lambda node: f'Fraction("{ast.get_source_segment(text, node)}")'
            elif isinstance(node, ast.Call) and last_name(node.func) == "assume":
                for argument in node.args:
                    _keep_sides(editor, argument)
        for part in (part for node in ast.walk(editor.tree) if isinstance(node, ast.JoinedStr) for part in node.values):
            for node in ast.walk(part):
                editor.edits.pop(node, None)
        if claim:
            _mark_statements(editor, editor.tree.body[0])
        return editor.result()

    def function_name(self, value: Any) -> str:
        """Of a function or class that a `Choice` holds."""
        module = sys.modules.get(getattr(value, "__module__", ""))
        name = getattr(value, "__name__", "")
        if module is None or getattr(module, name, None) is not value:
            raise NoScript(f"a {type(value).__name__} among its values has no name at the top level of a file")
        if _is_ours(module):
            self._borrow(module, name)
        elif module.__name__ != "builtins":
            self.imports[f"from {module.__name__} import {name}"] = None
        return name

    def step_code(self, step: Any, variables: set[str]) -> str:
        """Of the step of an orbit."""
        if getattr(step, "__name__", "") != "<lambda>":
            return self.function_name(step)
        module = sys.modules[step.__module__]
        text = self._edited(module, lambda_text(step, _source_of(module), variables), claim=False)
        for used in names_read(text):
            if used not in step.__code__.co_freevars and not _is_ours(vars(module).get(used)):
                self.add(module, used)
        return text

    def code(self) -> list[str]:
        # A module takes its place in sys.modules once it has loaded, so after those that it imports.
        order = {name: position for position, name in enumerate(list(sys.modules))}
        return [self.statements[key] for key in sorted(self.statements, key=lambda key: (order[key[0]], key[1]))]


def _resolved(module: ModuleType, node: ast.expr) -> Any:
    """What a name stands for, if it is global or within a module."""
    if isinstance(node, ast.Attribute):
        owner = _resolved(module, node.value)
        return getattr(owner, node.attr, None) if isinstance(owner, ModuleType) else None
    return vars(module).get(node.id) if isinstance(node, ast.Name) else None


def _mark_statements(editor: Editor, parent: ast.AST) -> None:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom) and node.value:
            _keep_sides(editor, node.value)
        elif isinstance(node, ast.Assert):
            _keep_sides(editor, node.test)
            editor.edits[node] = lambda node: f"insist({editor.text(node.test)})"
        if not isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef):
            _mark_statements(editor, node)


def _keep_sides(editor: Editor, node: ast.expr) -> None:
    """Turns the comparisons that make up a statement into calls, so that the script can print their sides."""

    def comparison(node: ast.Compare) -> str:
        sides = [editor.text(side) for side in (node.left, *node.comparators)]
        calls = [f'compare({a}, "{RELATIONS[type(op)]}", {b})' for a, op, b in zip(sides, node.ops, sides[1:])]
        return calls[0] if len(calls) == 1 else f"({' and '.join(calls)})"

    parts: list[ast.expr] = []
    match node:
        case ast.Compare(ops=ops) if all(type(op) in RELATIONS for op in ops):
            editor.edits[node] = comparison
        case ast.Call(ast.Name("all") as function, [ast.GeneratorExp() | ast.ListComp() | ast.List() as items]):
            editor.edits[function], parts = lambda node: "every", [items]
        case ast.Call(ast.Name("implies"), items) | ast.Tuple(items) | ast.List(items) | ast.BoolOp(ast.And(), items):
            parts = items
        case ast.GeneratorExp(item) | ast.ListComp(item):
            parts = [item]
        case ast.IfExp(_, if_true, if_false):
            parts = [if_true, if_false]
    for part in parts:
        _keep_sides(editor, part)


def source_body(loaded: Loaded, example: Example, numpy: bool) -> Body:
    """Raises NoScript."""
    claim, point, bundle = loaded.claim, loaded.decode(example.values), _Bundle()
    function = inspect.unwrap(claim.function)
    module = sys.modules[function.__module__]
    if getattr(module, claim.name, None) is not claim or function is not claim.function or function.__closure__:
        raise NoScript("it is not a plain function at the top level of its file")
    bundle.add(module, claim.name)
    domains = {name: loaded.domain(name, point) for name in point}
    lines = ["# The counterexample."]
    for name, value in point.items():
        lines += inputs.assignment(name, domains[name], value, numpy, bundle.function_name)
    if checks := [line for name in point for line in inputs.domain_check(name, name, domains[name])]:
        lines += ["", *checks]
    for name in point:
        if orbit := orbit_of(claim, name, point):
            lines.append(f"{name} = Orbit({bundle.step_code(orbit.step, set(point))}, {name})")
    call = f"state_all({claim.name}({', '.join(claim.parameters)}))"
    if example.evidence.outcome == "undefined":
        lines += ["try:", f"    {call}", "except ArithmeticError as error:"]
        lines += ['    print("The claim is undefined here:", repr(error))', "    require(False)"]
    else:
        lines.append(call)
    return Body(joined([*bundle.code(), main_function(lines)]), list(bundle.imports), numpy)


def _site(node: Any) -> tuple[int, ...]:
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def made_exact(code: str, sites: dict[tuple[int, ...], str]) -> str:
    """Mends the divisions and powers at which plain Python would round, and leaves the others as they are."""
    editor = Editor(code)

    def mended(node: Any) -> str:
        kind = sites[_site(node)]
        augmented = isinstance(node, ast.AugAssign)
        first, second = (node.target, node.value) if augmented else (node.left, node.right)
        left, right, (start, end) = editor.text(first), editor.text(second), editor.span(node)
        sign = "/" if isinstance(node.op, ast.Div) else "**"
        if kind == "root":
            value = f"power({left}, {right})"
        elif kind == "array":
            value = f"((Fraction(1) * ({left})) {sign} ({right}))"
        elif augmented:
            value = f"Fraction({left}) {sign} ({right})"
        elif sign == "/" and isinstance(first, ast.Constant):
            value = f"Fraction({left}, {right})"
        elif editor.span(first)[0] > start:  # it has brackets already
            value = "Fraction" + editor.between(start, end, without=node)
        else:
            value = f"Fraction({left})" + editor.between(editor.span(first)[1], end)
        return f"{left} = {value}" if augmented else value

    for node in ast.walk(editor.tree):
        if isinstance(node, ast.BinOp | ast.AugAssign) and _site(node) in sites:
            editor.edits[node] = mended
    return editor.result()
