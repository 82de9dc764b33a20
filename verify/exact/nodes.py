"""Builds the pieces of syntax that the rewrite puts into a claim file."""

import ast
from typing import Any

from verify.exact import syntax
from verify.usercode.sources import RUNTIME


def lookup(path: str) -> ast.expr:
    node: ast.expr = ast.Name(RUNTIME, ast.Load())
    for name in path.split("."):
        node = ast.Attribute(node, name, ast.Load())
    return node


def call(path: str, origin: ast.AST, *arguments: Any) -> ast.expr:
    nodes = [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments]
    return ast.copy_location(ast.Call(lookup(path), nodes, []), origin)


def thunk(body: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Lambda(ast.arguments([], [], None, [], [], None, []), body), body)


def assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], value), value)


def is_ours(node: ast.Call) -> bool:
    """Whether the rewrite itself put this call there."""
    return (syntax.dotted(node.func) or [""])[0] == RUNTIME
