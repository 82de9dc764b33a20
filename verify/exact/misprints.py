"""Spellings that Python reads otherwise than they are likely to be meant, such as `n^2` and `a > 0 & b > 0`.

Each is found in the text, and is refused when it runs, if its operands are of a kind that has both readings.
"""

import ast
from copy import deepcopy
from itertools import accumulate, pairwise
from typing import Any

from verify.exact.nodes import call

SMALL = range(2, 100)  # in hexadecimal or binary, each of these takes more characters than in decimals
# Python reads 3*n^2 + 1 as (3*n) ^ (2 + 1).
ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.MatMult, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow)
EQUATING = (ast.Eq, ast.NotEq)


class Misprints(ast.NodeTransformer):
    def __init__(self, source: str) -> None:
        self.text = source.encode()  # columns count bytes
        self.line_starts = [0, *accumulate(map(len, self.text.splitlines(keepends=True)))]

    def _between(self, before: Any, after: ast.expr) -> bytes:
        start = self.line_starts[before.end_lineno - 1] + before.end_col_offset
        return self.text[start : self.line_starts[after.lineno - 1] + after.col_offset]

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        looks_like_power = isinstance(node.op, ast.BitXor) and (
            b" " not in self._between(node.left, node.right)
            or _is_small_decimal(_nearest(node, "left", "right"))
            or _is_small_decimal(_nearest(node, "right", "left"))
        )
        self.generic_visit(node)
        return call("doubts.caret", node, node.left, node.right) if looks_like_power else node

    def visit_Compare(self, node: ast.Compare) -> Any:
        if _equates_conditions(node):
            return call("doubts.equivalence", node)
        sides = [node.left, *node.comparators]
        joining = [place for place in range(len(sides)) if self._joins_conditions(node, sides, place)]
        listing = [place for place, side in enumerate(sides) if _lists_numbers(side, node)]
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        for place in joining:
            sides[place] = call("doubts.joined", sides[place], sides[place])
        for place in listing:
            sides[place] = call("doubts.lone", sides[place], sides[place])
        node.left, *node.comparators = sides
        return node

    def _joins_conditions(self, node: ast.Compare, sides: list[ast.expr], place: int) -> bool:
        """In `a > 0 & b > 0` and in `a > 0 & (b > 0)`, Python first takes the &."""
        side = sides[place]
        if not (isinstance(side, ast.BinOp) and isinstance(side.op, ast.BitAnd | ast.BitOr)):
            return False
        is_bracketed = b"(" in self._between(sides[place - 1], side) if place else side.col_offset != node.col_offset
        is_middle = 0 < place < len(node.ops)
        far_operand = side.right if place else side.left
        return not is_bracketed and (is_middle or isinstance(far_operand, ast.Compare))

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        """`r == 0 or 1` and `r != 0 and 1` say nothing of the 1."""
        relation = ast.Eq if isinstance(node.op, ast.Or) else ast.NotEq
        lone = [
            place
            for place, (before, value) in enumerate(pairwise(node.values), 1)
            if _may_be_value(value) and _ends_in(before, relation)
        ]
        self.generic_visit(node)
        for place in lone:
            node.values[place] = call("doubts.lone", node.values[place], node.values[place])
        return node

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        """In `a == 1 if i == j else 0`, the 0 is compared with nothing."""
        is_lone = isinstance(node.body, ast.Compare) and _may_be_value(node.orelse)
        self.generic_visit(node)
        if is_lone:
            node.orelse = call("doubts.lone_case", node.orelse, node.orelse)
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        """In A[i], A[j] = A[j], A[i], a row is overwritten before it is read."""
        self.generic_visit(node)
        targets, values = node.targets[0], node.value
        if isinstance(targets, ast.Tuple) and isinstance(values, ast.Tuple):
            for place, value in enumerate(values.elts):
                earlier = map(_place, targets.elts[:place])
                if isinstance(value, ast.Subscript) and _place(value) in earlier and _can_repeat(value.value):
                    values.elts[place] = call("doubts.swapped", value, deepcopy(value.value), value)
        return node


def _can_repeat(node: ast.expr) -> bool:
    return not any(isinstance(part, ast.Call | ast.NamedExpr | ast.Yield) for part in ast.walk(node))


def _ends_in(node: ast.expr, relation: type) -> bool:
    if isinstance(node, ast.BoolOp):
        return _ends_in(node.values[-1], relation)
    return isinstance(node, ast.Compare) and isinstance(node.ops[-1], relation)


def _place(node: ast.expr) -> str:
    """The same text for A[i] and A[i, :]."""
    return ast.unparse(node).replace(", :]", "]")


def _equates_conditions(node: ast.Compare) -> bool:
    """As in `x > 0 == y > 0`, where one of the two conditions may have its brackets."""
    sides = [node.left, *node.comparators]
    has_numbers = any(map(_is_number, sides)) or not all(isinstance(relation, EQUATING) for relation in node.ops)
    for place, relation in enumerate(node.ops):
        is_inner = 0 < place < len(node.ops) - 1
        has_condition = any(isinstance(side, ast.Compare) for side in sides[place : place + 2])
        is_half_bracketed = has_condition and has_numbers and len(node.ops) > 1
        if isinstance(relation, EQUATING) and (is_half_bracketed or (is_inner and _is_number(sides[place]))):
            return True
    return False


def _lists_numbers(side: ast.expr, node: ast.Compare) -> bool:
    """As in `r == (1 or 3)`. In `1 <= (n - 1 or 1)` and `(n % 9 or 9) == r`, the second is a default."""
    if not isinstance(side, ast.BoolOp):
        return False
    first, last = side.values[0], side.values[-1]
    may_be_default = _is_number(last) and not isinstance(node.ops[0], EQUATING)
    return _is_number(first) or (_may_be_value(first) and not may_be_default)


def _may_be_value(node: ast.expr) -> bool:
    """By the way it is written. `n % d` is left out, since it is a usual way to say that d does not divide n."""
    match _unsigned(node):
        case ast.BinOp(left, ast.Mod()):
            return _is_number(left)
        case ast.BinOp(op=operation):
            return isinstance(operation, ARITHMETIC)
        case ast.Name() | ast.Call(ast.Name("len")) | ast.Constant(str()):
            return True
    return _is_number(node)


def _is_number(node: ast.expr) -> bool:
    node = _unsigned(node)
    return isinstance(node, ast.Constant) and type(node.value) in (int, float)


def _unsigned(node: ast.expr) -> ast.expr:
    return node.operand if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub) else node


def _nearest(node: ast.BinOp, side: str, inward: str) -> ast.expr:
    """The operand that is written next to this operator, on one side."""
    operand = getattr(node, side)
    while isinstance(operand, ast.BinOp) and isinstance(operand.op, ARITHMETIC) and not _is_bracketed(operand, node):
        node, operand = operand, getattr(operand, inward)
    return operand


def _is_bracketed(operand: ast.expr, node: ast.BinOp) -> bool:
    """The span of an operation takes in the brackets around its operands."""
    if operand is node.left:
        return operand.col_offset != node.col_offset
    return operand.end_col_offset != node.end_col_offset


def _is_small_decimal(node: ast.expr) -> bool:
    """Or -1, as in (-1)^n."""
    digits = _unsigned(node)
    if not (isinstance(digits, ast.Constant) and type(digits.value) is int):
        return False
    is_small = digits.value in SMALL or (digits.value == 1 and digits is not node)
    return is_small and digits.end_col_offset == digits.col_offset + len(str(digits.value))
