"""The pass of the rewrite that finds text which is only shown: notes, prints, messages and the names of parts.

Anywhere else a claim might compute with the text, and a fraction refuses to become one.
"""

import ast

from verify.exact.nodes import call, thunk
from verify.exact.syntax import can_defer, functions_in, is_claim, last_name, own_nodes

SHOWING = frozenset(("note", "print"))
STATING = frozenset(("chain", "implies", "all", "any"))


def mark_shown_text(tree: ast.AST) -> None:
    for function in functions_in(tree):
        nodes, in_claim = list(own_nodes(function)), is_claim(function)
        shown = [text for node in nodes for text in _shown_by(node, in_claim)]
        shown += _held_in_variables(function, nodes, shown)
        if texts := {text for text in shown if _may_make_text(text) and can_defer(text)}:
            _Marker(texts).visit(function)


def _shown_by(node: ast.AST, in_claim: bool) -> list[ast.expr]:
    match node:
        case ast.Expr(ast.Call(function, arguments, keywords) as whole) if last_name(function) in SHOWING:
            is_note = last_name(function) == "note"  # which makes no text itself
            return [*arguments, *(keyword.value for keyword in keywords)] if is_note else [whole]
        case ast.Call(function, [_, name]) if last_name(function) == "assume":
            return [name] if isinstance(name, ast.Name) or _is_template(name) else []
        case ast.Raise(ast.expr() as message) | ast.Assert(_, ast.expr() as message):
            return [message]
        case ast.Yield(ast.Tuple([name, _])) | ast.Return(ast.Tuple([ast.JoinedStr() as name, _])) if in_claim:
            return [name]
        case ast.Tuple([name, statement]) if _is_template(name) and _is_statement(statement):
            return [name]
        case ast.DictComp(ast.JoinedStr() as name, statement) if _is_statement(statement):
            return [name]
        case ast.Dict(names, statements) if all(map(_is_statement, statements)):
            return [name for name in names if isinstance(name, ast.JoinedStr)]
    return []


def _is_template(node: ast.expr) -> bool:
    match node:
        case ast.JoinedStr() | ast.BinOp(ast.Constant(str()), ast.Mod()):
            return True
    return False


def _is_statement(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare) or (isinstance(node, ast.Call) and last_name(node.func) in STATING)


def _held_in_variables(function: ast.FunctionDef, nodes: list[ast.AST], shown: list[ast.expr]) -> list[ast.expr]:
    """The text in `name = f"..."`, where every use of the name is shown."""
    within = {node for text in shown for node in ast.walk(text)}
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    used = {node.id for node in names if node not in within}
    used.update(name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names)
    texts = [node for node in nodes if isinstance(node, ast.Assign) and _is_template(node.value)]
    return [n.value for n in texts if all(isinstance(t, ast.Name) and t.id not in used for t in n.targets)]


def _may_make_text(node: ast.expr) -> bool:
    return not isinstance(node, ast.Starred) and any(
        isinstance(part, ast.JoinedStr | ast.Call | ast.Mod) for part in ast.walk(node)
    )


class _Marker(ast.NodeTransformer):
    def __init__(self, texts: set[ast.expr]) -> None:
        self.texts = texts

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.expr) and node in self.texts:
            return call("guards.shown", node, thunk(node))
        return self.generic_visit(node)
