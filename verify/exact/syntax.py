"""Questions about a claim file's text that the rewrite asks."""

import ast
from collections.abc import Iterator

from verify.usercode.sources import first_line

# Calls with no side effect, which may be made where Python would have skipped them.
HARMLESS = {"abs", "all", "any", "enumerate", "len", "max", "min", "range", "sum", "zip", "combinations", "product"}
HARMLESS |= {"Q", "ceil", "floor", "implies", "maximum", "minimum", "where", "sqrt", "exp", "log", "log2"}
HARMLESS |= {"sin", "cos", "tan", "sinh", "cosh", "tanh", "tested", "chain"}
HARMLESS |= {"conjunct", "last_operand", "distinct", "with_inverse", "walked", "lone", "lone_case"}
MUTATORS = frozenset(("add", "append", "appendleft", "discard", "extend", "insert", "pop", "remove", "update"))
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
WITHOUT_OWN_NODES = (*SCOPES, ast.Name, ast.Constant)


def last_name(node: ast.expr) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def can_defer(*nodes: ast.AST) -> bool:
    """Whether these mean the same inside a lambda."""
    return not any(
        isinstance(n, ast.Yield | ast.YieldFrom | ast.Await | ast.NamedExpr) or getattr(n, "id", "") == "super"
        for node in nodes
        for n in ast.walk(node)
    )


def is_harmless(*nodes: ast.AST) -> bool:
    calls = [n for node in nodes for n in ast.walk(node) if isinstance(n, ast.Call)]
    return can_defer(*nodes) and all(last_name(call.func) in HARMLESS for call in calls)


def is_written_integer(node: ast.AST) -> bool:
    match node:
        case ast.Constant(value=int()) | ast.UnaryOp(ast.USub(), ast.Constant(value=int())):
            return True
    return False


def integer_checks(node: ast.AST) -> list[tuple[str, bool]] | None:
    """For arithmetic on names alone: each name, and whether it divides. None for anything else."""
    match node:
        case ast.Name(id=name):
            return [(name, False)]
        case ast.Constant(value=int()):
            return []
        case ast.BinOp(
            left, ast.Add() | ast.Sub() | ast.Mult() | ast.BitAnd() | ast.BitOr() | ast.BitXor() | ast.RShift(), right
        ) | ast.Compare(left, [_], [right]):
            first, second = integer_checks(left), integer_checks(right)
        case ast.BinOp(left, ast.FloorDiv() | ast.Mod(), ast.Name(id=name)):
            first, second = integer_checks(left), [(name, True)]
        case ast.BinOp(left, ast.FloorDiv() | ast.Mod(), ast.Constant(value=int(divisor))) if divisor:
            first, second = integer_checks(left), []
        case _:
            return None
    return None if first is None or second is None else first + second


def own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """Those of its body, leaving out the functions nested in it."""
    waiting = _children_backwards(function)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.AST):
            yield node
            if not isinstance(node, WITHOUT_OWN_NODES):
                waiting += _children_backwards(node)


def _children_backwards(node: ast.AST) -> list[object]:
    """With the fields that are no nodes. The rewrite spends most of its time here, and `ast` takes twice as long."""
    children: list[object] = []
    for name in node._fields:
        value = getattr(node, name, None)
        children += value if type(value) is list else [value]
    return children[::-1]


def functions_in(parent: ast.AST) -> list[ast.FunctionDef]:
    """At any depth, the outer ones first. No expression holds one."""
    found = [parent] if isinstance(parent, ast.FunctionDef) else []
    for child in ast.iter_child_nodes(parent):
        found += [] if isinstance(child, ast.expr) else functions_in(child)
    return found


def is_generator(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(function))


def is_claim(function: ast.FunctionDef) -> bool:
    return any(last_name(getattr(d, "func", d)) == "claim" for d in function.decorator_list)


def dotted(node: ast.expr) -> list[str] | None:
    """The parts of `a.b.c`."""
    if isinstance(node, ast.Attribute):
        return (start := dotted(node.value)) and [*start, node.attr]
    return [node.id] if isinstance(node, ast.Name) else None


def imported_names(tree: ast.AST) -> frozenset[str]:
    return frozenset((n.asname or n.name).partition(".")[0] for n in ast.walk(tree) if isinstance(n, ast.alias))


def procedures(tree: ast.AST) -> frozenset[int]:
    """The first line of each, as its code object gives it."""
    return frozenset(map(first_line, filter(_is_procedure, functions_in(tree))))


def _is_procedure(function: ast.FunctionDef) -> bool:
    """Whether it changes something of its caller's, and returns only True or False to report on that.

    So does the `union` of a union-find, whose answer may be ignored.
    """
    nodes = list(own_nodes(function))
    shared = {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    assigned = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    changed = [n.value for n in nodes if isinstance(n, ast.Subscript | ast.Attribute) and isinstance(n.ctx, ast.Store)]
    changed += [n.value for n in nodes if isinstance(n, ast.Attribute) and n.attr in MUTATORS]
    has_effect = bool(shared & assigned) or any(root(target) not in assigned for target in changed)
    answers = [node.value for node in nodes if isinstance(node, ast.Return)]
    return has_effect and all(answer is None or isinstance(answer, ast.Constant) for answer in answers)


def root(node: ast.expr) -> str:
    return root(node.value) if isinstance(node, ast.Subscript | ast.Attribute) else getattr(node, "id", "")


def sequence_depth(pattern: ast.AST) -> int:
    """How many sequence patterns lie one inside another."""
    return isinstance(pattern, ast.MatchSequence) + max(map(sequence_depth, ast.iter_child_nodes(pattern)), default=0)
