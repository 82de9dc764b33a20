"""The part of the rewrite that guards the index of `a[i]`."""

import ast
import copy

from verify.exact.nodes import call, lookup

READS = (ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.Constant, ast.Load)


def is_repeatable(node: ast.expr) -> bool:
    return all(isinstance(part, READS) for part in ast.walk(node))


def guarded_subscript(node: ast.Subscript, repeatable: bool, about_graphs: bool) -> ast.expr:
    """A dict may spell an edge in another way, so the guard is shown `a` too, if that can be evaluated twice."""
    match node.slice:
        case ast.UnaryOp(ast.USub(), ast.Constant()):
            node.value = call("guards.with_end", node, node.value)
            return node
    guard = "guards.stored" if isinstance(node.ctx, ast.Store) else "guards.subscript"
    owner = [copy.deepcopy(node.value)] if repeatable else []
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    is_key = not (isinstance(node.slice, ast.Constant) or any(isinstance(p, ast.Slice | ast.Starred) for p in parts))
    if about_graphs and is_key and not repeatable:
        node.value = call("guards.Keyed", node, node.value)
    elif isinstance(node.slice, ast.Tuple) and not (about_graphs and is_key):
        node.slice.elts = [_guarded(guard, part, []) for part in parts]
    else:
        node.slice = _guarded(guard, node.slice, owner)
    return node


def _guarded(guard: str, index: ast.expr, owner: list[ast.expr]) -> ast.expr:
    if isinstance(index, ast.Slice | ast.Constant | ast.Starred):
        return index
    if isinstance(index, ast.Name):  # the common case must stay cheap
        whole = ast.Compare(call("kind", index, index), [ast.Is()], [lookup("integer")])
        return ast.copy_location(ast.IfExp(whole, index, call(guard, index, index, *owner)), index)
    return call(guard, index, index, *owner)
