"""Finds the syntax of a function of the user's."""

import ast
import linecache
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from types import CodeType

from verify.exact.value_guards import ends_by_stating
from verify.trace.every_size.values import Line, Refused
from verify.usercode.sources import first_line

Function = ast.FunctionDef | ast.Lambda
OWN_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ClassDef, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@lru_cache(maxsize=16)
def _functions(source: str) -> list[Function]:
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, Function)]


def syntax_of(code: CodeType) -> Function:
    functions = _functions("".join(linecache.getlines(code.co_filename)))
    found = [node for node in functions if _starts(node) == (code.co_name, code.co_firstlineno)]
    if len(found) > 1:  # lambdas on one line: the last is the innermost
        found = [node for node in found if _holds(node, code)][-1:]
    if not found:
        raise Refused(f"the source of {code.co_name} cannot be found")
    return found[0]


def declaring_line(code: CodeType, variable: str | None = None) -> Line:
    """Where a decorator of the function gives the variable its domain, or else the line of its `def`."""
    try:
        syntax = syntax_of(code)
    except Refused:
        return code.co_filename, code.co_firstlineno
    calls = [node for node in getattr(syntax, "decorator_list", ()) if isinstance(node, ast.Call)]
    lines = (keyword.lineno for call in calls for keyword in call.keywords if variable and keyword.arg == variable)
    return code.co_filename, next(lines, syntax.lineno)


def _starts(node: Function) -> tuple[str, int]:
    if isinstance(node, ast.Lambda):
        return "<lambda>", node.lineno
    return node.name, first_line(node)


def _holds(node: Function, code: CodeType) -> bool:
    """Whether each instruction that has a place lies in the body of this lambda."""
    if not isinstance(node, ast.Lambda):
        return False
    start, end = (node.body.lineno, node.body.col_offset), (node.body.end_lineno, node.body.end_col_offset)
    whole = (node.lineno, node.col_offset), end
    places = [((line, column), (last, stop)) for line, last, column, stop in code.co_positions() if stop]
    places = [place for place in places if place != whole]
    return bool(places) and all(start <= first and last <= end for first, last in places)


def literal(filename: str, node: ast.Constant) -> Fraction:
    """A decimal as it was written, which the parser has rounded."""
    text = linecache.getline(filename, node.lineno).encode()[node.col_offset : node.end_col_offset].decode()
    if float(text) != node.value:
        raise Refused("the digits of a number cannot be found")
    return Fraction(text.replace("_", ""))


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """All beneath these, short of the insides of other functions and comprehensions."""
    for node in nodes:
        yield node
        if not isinstance(node, OWN_SCOPES):
            yield from own_nodes(ast.iter_child_nodes(node))


def assigned(nodes: Iterable[ast.AST]) -> list[str]:
    """The names that these statements bind, once for each place that does."""
    names = []
    for node in own_nodes(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.append(node.id)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
    return names


def has_answers(function: Function) -> bool:
    """Whether it has a `return` with a value."""
    returned = [node.value for node in own_nodes(ast.iter_child_nodes(function)) if isinstance(node, ast.Return)]
    return any(value and not (isinstance(value, ast.Constant) and value.value is None) for value in returned)


def may_lose_answer(function: Function) -> bool:
    """Whether a run takes it for an error if this function, which asserts or yields, ends with no value."""
    return isinstance(function, ast.FunctionDef) and has_answers(function) and not ends_by_stating(function.body[-1])


def has(nodes: Iterable[ast.AST], *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in own_nodes(nodes))
