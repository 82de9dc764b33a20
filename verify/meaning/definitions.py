"""Finds the syntax tree that a function came from, and the names that each of its scopes binds."""

import ast
import linecache
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

from verify.usercode.sources import first_line, is_user_file

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


class Definition(NamedTuple):
    node: Function
    lines: list[str]  # of its whole file


def definition_of(code: CodeType) -> Definition | None:
    """None for code with no source of the user's, such as the methods that `dataclass` writes."""
    lines = linecache.getlines(code.co_filename) if is_user_file(code.co_filename) else []
    candidates = _functions("".join(lines)).get((code.co_name, code.co_firstlineno))
    if not candidates:
        return None
    # Of several lambdas on a line: the one whose body holds most of the instructions, and then the innermost.
    return Definition(max(candidates, key=lambda node: (_held(node, code), node.col_offset)), lines)


@lru_cache(maxsize=256)
def _functions(text: str) -> dict[tuple[str, int], list[Function]]:
    found: dict[tuple[str, int], list[Function]] = {}
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, Function):
            found.setdefault((getattr(node, "name", "<lambda>"), first_line(node)), []).append(node)
    return found


def _held(node: Function, code: CodeType) -> int:
    if not isinstance(node, ast.Lambda):
        return 0
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    spans = [span for span in code.co_positions() if None not in span]
    return sum(start <= (line, column) and (last, stop) <= end for line, last, column, stop in spans)


def parameters_of(node: Function) -> list[str]:
    given = node.args
    return [one.arg for one in (*given.posonlyargs, *given.args, *given.kwonlyargs, given.vararg, given.kwarg) if one]


def body_of(node: Function) -> list[ast.stmt]:
    return [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body


def locals_of(node: Function | ast.ClassDef) -> list[str]:
    """Parameters first, and the others in the order in which they are first bound."""
    body = node.body if isinstance(node, ast.ClassDef) else body_of(node)
    names = [] if isinstance(node, ast.ClassDef) else parameters_of(node)
    outer: list[str] = []
    for inner in (inner for statement in body for inner in _in_scope(statement)):
        match inner:
            case ast.Global(declared) | ast.Nonlocal(declared):
                outer += declared
            case ast.Name(name, ast.Store() | ast.Del()):
                names.append(name)
            case ast.alias(name, alias):
                names.append(alias or name.partition(".")[0])
            case _ if bound := getattr(inner, "name", None) or getattr(inner, "rest", None):
                names.append(bound)  # of a def, a class, an except or a pattern
    return [name for name in dict.fromkeys(names) if name not in outer]


def _in_scope(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if isinstance(node, Function | ast.ClassDef):
        return
    for child in ast.iter_child_nodes(node):
        if not (isinstance(node, ast.comprehension) and child is node.target):
            yield from _in_scope(child)
