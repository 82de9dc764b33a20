"""What a statement reads and binds, and which one made a function or a name, in a file or a notebook's cells.

Rebuilding a claim and exporting a script both follow its dependencies with these.
"""

import ast
import functools
import linecache
from collections.abc import Iterator
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

from verify.usercode.reach import names_in
from verify.usercode.sources import first_line

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


class Statement(NamedTuple):
    node: ast.stmt
    text: str  # of the whole file or cell
    file: str  # as it is shown
    scopes: tuple[Any, ...] = ()  # the functions around it, innermost first

    @property
    def first_line(self) -> int:
        return first_line(self.node)

    def lines(self) -> list[str]:
        """As written, since a decimal must keep its digits, but moved to the margin."""
        node = self.node
        lines = [line.encode() for line in whole_lines(self.text, node).split("\n")]
        lines[-1] = lines[-1][: node.end_col_offset]
        strings = [n for n in ast.walk(node) if isinstance(n, ast.Constant | ast.JoinedStr)]
        inside = {line for n in strings for line in range(n.lineno + 1, (n.end_lineno or 0) + 1)}
        for index, line in enumerate(lines):
            if index == 0 or (self.first_line + index not in inside and line[: node.col_offset].isspace()):
                lines[index] = line[node.col_offset :]
        return [line.decode() for line in lines]


def whole_lines(text: str, node: ast.stmt, decorated: bool = True) -> str:
    """The lines of `text` that the statement stands on, with their comments."""
    start = first_line(node) if decorated else node.lineno
    return "\n".join(text.split("\n")[start - 1 : node.end_lineno])


@functools.lru_cache(maxsize=256)
def parsed(text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def text_of(filename: str, namespace: dict[str, Any]) -> str:
    return "".join(linecache.getlines(filename, namespace))


def is_notebook(namespace: dict[str, Any]) -> bool:
    return isinstance(namespace.get("_ih"), list)


def definition(code: CodeType, namespace: dict[str, Any]) -> Statement | None:
    """The `def` that this code came from."""
    text = text_of(code.co_filename, namespace)
    file = Path(code.co_filename).name if code.co_filename == namespace.get("__file__") else "cell"
    pending: list[tuple[ast.AST, tuple[Any, ...]]] = [(parsed(text), ())]
    while pending:
        node, scopes = pending.pop()
        if isinstance(node, ast.FunctionDef):
            statement = Statement(node, text, file, scopes)
            if (node.name, statement.first_line) == (code.co_name, code.co_firstlineno):
                return statement
            scopes = (node, *scopes)
        pending += [(child, scopes) for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]
    return None


def _own_statements(scope: ast.AST) -> Iterator[ast.stmt]:
    for child in ast.iter_child_nodes(scope):
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, (*SCOPES, ast.expr)):
            yield from _own_statements(child)


def names_read(source: str, flags: int = 0) -> list[str]:
    """The globals and builtins that it needs, apart from Python's own, such as `__name__`. Raises SyntaxError."""
    code = compile(source, "<copied>", "exec", flags, dont_inherit=True, optimize=0)
    read = names_in(code, class_variables=False).read
    return [name for name in read if not (name.startswith("__") and name.endswith("__"))]


def names_bound(node: ast.AST) -> list[str]:
    """Those that this very statement defines."""
    match node:
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return [alias.asname or alias.name.partition(".")[0] for alias in aliases]
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Assign() | ast.AnnAssign(value=ast.expr()):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            stored = (n for target in targets for n in ast.walk(target) if isinstance(n, ast.Name))
            return [n.id for n in stored if isinstance(n.ctx, ast.Store)]
    return []


def names_changed(node: ast.AST) -> list[str]:
    """Those that a top-level statement, or any within it, defines or may give another value."""
    match node:
        case ast.FunctionDef() | ast.ClassDef() | ast.Import() | ast.ImportFrom():
            return names_bound(node)
        case ast.Name(name, ast.Store()) | ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
            return [name]
        case ast.Subscript(ast.Name(name), ctx=ast.Store()) | ast.Attribute(ast.Name(name), ctx=ast.Store()):
            return [name]
        case ast.Lambda() | ast.comprehension() | ast.If(ast.Compare(ast.Name("__name__"))):
            return []
    return [name for child in ast.iter_child_nodes(node) for name in names_changed(child)]


def binders(name: str, near: Statement, namespace: dict[str, Any]) -> list[Statement]:
    """The statements that bind `name` as it is seen from `near`: in a notebook, those of the latest cell that does."""
    places = [(scope, near.text, near.file, near.scopes[i:]) for i, scope in enumerate(near.scopes)]
    if is_notebook(namespace):
        places += [(parsed(cell), cell, "cell", ()) for cell in reversed(namespace["_ih"])]
    places.append((parsed(near.text), near.text, near.file, ()))
    for scope, text, file, scopes in places:
        if found := [Statement(n, text, file, scopes) for n in _own_statements(scope) if name in names_bound(n)]:
            return found
        arguments = ast.walk(scope.args) if isinstance(scope, ast.FunctionDef) else ()
        if any(isinstance(argument, ast.arg) and argument.arg == name for argument in arguments):
            break
    return []
