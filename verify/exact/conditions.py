"""The first pass of the rewrite: it guards each place where Python takes a truth value or may hide an exception."""

import ast

from verify.exact.nodes import call


def _tested(node: ast.expr) -> ast.expr:
    """For an expression whose truth Python takes. A comparison needs no guard."""
    if isinstance(node, ast.BoolOp):
        node.values[-1] = _tested(node.values[-1])
    if isinstance(node, ast.Compare | ast.Constant | ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not):
        return node
    return call("guards.tested", node, node)


def add_guards(tree: ast.AST) -> None:
    for node in list(ast.walk(tree)):
        match node:
            case ast.If() | ast.While() | ast.IfExp():
                node.test = _tested(node.test)
            case ast.comprehension():
                node.ifs = [_tested(test) for test in node.ifs]
            case ast.match_case(guard=ast.expr() as guard):
                node.guard = _tested(guard)
            case ast.UnaryOp(ast.Not()):
                node.operand = _tested(node.operand)
            case ast.BoolOp():
                node.values[:-1] = [_tested(value) for value in node.values[:-1]]
            case ast.ExceptHandler():
                node.body.insert(0, ast.copy_location(ast.Expr(call("guards.caught", node)), node))
            case ast.Try(finalbody=[first, *_]) | ast.TryStar(finalbody=[first, *_]):
                node.finalbody.insert(0, ast.copy_location(ast.Expr(call("guards.caught", first)), first))
