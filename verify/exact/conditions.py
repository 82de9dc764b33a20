"""The first pass of the rewrite: it guards each place where Python takes a truth value or may hide an exception."""

import ast

from verify.exact.nodes import call
from verify.exact.syntax import is_claim, last_name, own_nodes

POPPING = frozenset(("pop", "popleft", "popitem"))
FOR_ALL = "for_all"  # an attribute of a node


def add_guards(tree: ast.AST) -> None:
    guards = _Guards()
    for node in list(ast.walk(tree)):  # outer nodes come first
        guards.add(node)


class _Guards:
    def __init__(self) -> None:
        self.conditions: set[ast.AST] = set()  # each `and` or `or` of which only the truth is used
        self.stacks: set[ast.AST] = set()  # names that stand for "is not empty", whatever they hold

    def add(self, node: ast.AST) -> None:
        if isinstance(node, ast.While):
            self.stacks.update(_stacks(node))
        for statement in _stated_by(node):
            _guard_last_operand(statement)
            _mark_conjuncts(statement)
        match node:
            case ast.If() | ast.While() | ast.IfExp():
                node.test = self._tested(node.test)
            case ast.comprehension():
                node.ifs = [self._tested(test) for test in node.ifs]
            case ast.match_case(guard=ast.expr() as guard):
                node.guard = self._tested(guard)
            case ast.UnaryOp(ast.Not()):
                node.operand = self._tested(node.operand)
            case ast.BoolOp(ast.And()) if node not in self.conditions:
                node.values[:-1] = [v if _is_truth(v) else call("guards.conjunct", v, v) for v in node.values[:-1]]
            case ast.BoolOp():
                node.values[:-1] = [self._tested(value) for value in node.values[:-1]]
            case ast.ExceptHandler():
                node.body.insert(0, ast.copy_location(ast.Expr(call("guards.caught", node)), node))
            case ast.Try(finalbody=[first, *_]) | ast.TryStar(finalbody=[first, *_]):
                node.finalbody.insert(0, ast.copy_location(ast.Expr(call("guards.caught", first)), first))

    def _tested(self, node: ast.expr) -> ast.expr:
        """For an expression whose truth Python takes."""
        if isinstance(node, ast.BoolOp):
            self.conditions.add(node)
            node.values[-1] = self._tested(node.values[-1])
            return node
        return node if _is_truth(node) or node in self.stacks else call("guards.tested", node, node)


def _is_truth(node: ast.expr) -> bool:
    """A comparison needs no guard."""
    if isinstance(node, ast.BoolOp):
        return all(map(_is_truth, node.values))
    return isinstance(node, ast.Compare | ast.Constant) or isinstance(getattr(node, "op", None), ast.Not)


def _stacks(loop: ast.While) -> list[ast.AST]:
    """Each mention of what the loop takes entries from, as in `while stack: ... stack.pop()`."""
    nodes, popped = list(ast.walk(loop)), set()
    for node in nodes:
        match node:
            case ast.Call(function, [ast.Name(name)]) if last_name(function) == "heappop":
                popped.add(name)
            case ast.Call(ast.Attribute(ast.Name(name), method)) if method in POPPING:
                popped.add(name)
    return [node for node in nodes if isinstance(node, ast.Name) and node.id in popped]


def _stated_by(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(function, arguments) if last_name(function) in ("assume", "have"):
            return arguments
        case ast.FunctionDef() if is_claim(node):
            values = [n.value for n in own_nodes(node) if isinstance(n, ast.Return | ast.Yield) and n.value]
            return [part for value in values for part in getattr(value, "elts", [value])]
    return []


def _mark_conjuncts(node: ast.expr) -> None:
    """In an `and` that is stated or assumed, a comparison of arrays can only stand for all its entries."""
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And):
        for value in node.values:
            setattr(value, FOR_ALL, True)


def _guard_last_operand(node: ast.expr) -> None:
    if not isinstance(node, ast.BoolOp):
        return
    last = node.values[-1]
    if isinstance(last, ast.BoolOp):
        _guard_last_operand(last)
    elif not _is_truth(getattr(last, "elt", last)):  # an empty list of comparisons holds
        node.values[-1] = call("guards.last_operand", last, last)
