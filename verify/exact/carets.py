"""`n^2`, which is a power on paper and in Sage, and an exclusive or in Python."""

import ast
from typing import Any

from verify.exact.nodes import call

SMALL = range(2, 100)  # in hexadecimal or binary, each of these takes more characters than in decimals
TIGHTER = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.Pow)  # Python reads 3*n^2 + 1 as (3*n) ^ (2 + 1)


class Carets(ast.NodeTransformer):
    """Puts a refusal in place of each ^ that has a small decimal number directly before or after it."""

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if isinstance(node.op, ast.BitXor):
            neighbours = _nearest(node, "left", "right"), _nearest(node, "right", "left")
            if any(map(_is_small_decimal, neighbours)):
                return call("operators.refuse_caret", node)
        return self.generic_visit(node)


def _nearest(node: ast.BinOp, side: str, inward: str) -> ast.expr:
    """The operand that is written next to this operator, on one side."""
    operand = getattr(node, side)
    while isinstance(operand, ast.BinOp) and isinstance(operand.op, TIGHTER) and not _is_bracketed(operand, node):
        node, operand = operand, getattr(operand, inward)
    return operand


def _is_bracketed(operand: ast.expr, node: ast.BinOp) -> bool:
    """The span of an operation takes in the brackets around its operands."""
    if operand is node.left:
        return operand.col_offset != node.col_offset
    return operand.end_col_offset != node.end_col_offset


def _is_small_decimal(node: ast.expr) -> bool:
    if not (isinstance(node, ast.Constant) and type(node.value) is int and node.value in SMALL):
        return False
    return node.end_col_offset == node.col_offset + len(str(node.value))
