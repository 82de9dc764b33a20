"""The passes of the rewrite that guard values: what is returned, stored, put in a set, matched or inverted."""

import ast

from verify.exact.nodes import assign, call, lookup
from verify.exact.syntax import functions_in, is_generator, own_nodes

STORE_PARTS = ("stored", "owner", "index", "kind")  # the temporaries of `a[i] = value`
BITWISE: dict[type, str] = {ast.BitAnd: "operators.both", ast.BitOr: "operators.either", ast.BitXor: "operators.xor"}


def guard_answers(tree: ast.AST) -> None:
    """A function that asserts or yields needs no `return`. If it has one with a value, then None is a lost answer."""
    for function in functions_in(tree):
        nodes = list(own_nodes(function))
        returns = [node for node in nodes if isinstance(node, ast.Return) and node.value]
        yields = is_generator(function)
        if all(isinstance(node.value, ast.Constant) and node.value.value is None for node in returns):
            for node in returns:
                node.value = None
        elif yields or any(isinstance(node, ast.Assert) for node in nodes):
            last = function.body[-1]
            # If it ends by stating something, that is its answer. If it ends in a search, the search has failed.
            if not isinstance(last, ast.Return) and not ends_by_stating(last):
                returns.append(ast.copy_location(ast.Return(ast.Constant(None)), function.body[-1]))
                function.body.append(ast.fix_missing_locations(returns[-1]))
            for node in [] if yields else returns:  # `guards.returned` sees those of a generator
                node.value = call("guards.answer", node, node.value)


def ends_by_stating(last: ast.stmt) -> bool:
    if isinstance(last, ast.If) and last.orelse:
        ends = last.body[-1], last.orelse[-1]
        return all(isinstance(end, ast.Return | ast.Raise) or ends_by_stating(end) for end in ends)
    kinds = {type(node) for node in (last, *own_nodes(last))}
    return ast.Return not in kinds and bool(kinds & {ast.Assert, ast.Yield, ast.YieldFrom})


def _is_inverse(node: ast.expr) -> bool:
    """Whether it is `~x`, where x may be a bool. The usual `~(1 << k)` stays cheap."""
    match node:
        case ast.UnaryOp(ast.Invert(), operand):
            return not (isinstance(operand, ast.BinOp) and type(operand.op) not in BITWISE)
    return False


class _DecimalPatterns(ast.NodeTransformer):
    """`case 0.5` would keep its float, so it becomes a class of all that equals the exact number."""

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        if not any(isinstance(part, ast.Constant) and type(part.value) is float for part in ast.walk(node)):
            return node
        return ast.copy_location(ast.MatchClass(call("kinds.equal_to", node, node.value), [], [], []), node)


class ValueGuards(ast.NodeTransformer):
    """It runs before the main rewrite."""

    def visit_Set(self, node: ast.Set | ast.SetComp) -> ast.AST:
        members = node.elts if isinstance(node, ast.Set) else [node.elt]
        self.generic_visit(node)
        is_plain = all(isinstance(member, ast.Constant) for member in members)
        return node if is_plain else call("lookups.distinct", node, node)

    visit_SetComp = visit_Set

    def visit_DictComp(self, node: ast.DictComp) -> ast.AST:
        return call("lookups.distinct", node, self.generic_visit(node))

    def visit_Dict(self, node: ast.Dict) -> ast.AST:
        self.generic_visit(node)
        is_plain = all(isinstance(key, ast.Constant) for key in node.keys)
        return node if is_plain else call("lookups.distinct", node, node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        inverted = _is_inverse(node.left), _is_inverse(node.right)
        self.generic_visit(node)
        if type(node.op) not in BITWISE or not any(inverted):
            return node
        return call("guards.with_inverse", node, lookup(BITWISE[type(node.op)]), node.left, node.right, inverted)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if type(node.op) in BITWISE and _is_inverse(node.value) and isinstance(node.target, ast.Name):
            node.value = call("guards.inverse_beside", node, node.value, ast.Name(node.target.id, ast.Load()))
        return node

    def visit_Match(self, node: ast.Match) -> list[ast.stmt]:
        """A pattern cannot hold a call, so each of its classes goes into a temporary."""
        self.generic_visit(node)
        for case in node.cases:
            case.pattern = _DecimalPatterns().visit(case.pattern)
        patterns = [part for case in node.cases for part in ast.walk(case.pattern) if isinstance(part, ast.MatchClass)]
        before = []
        for number, pattern in enumerate(patterns):
            name = f"__verify_class_{number}__"
            before.append(assign(name, call("kinds.in_pattern", pattern, pattern.cls)))
            pattern.cls = ast.copy_location(ast.Name(name, ast.Load()), pattern)
        return [*before, node]


class StoreGuards(ast.NodeTransformer):
    """It runs after the main rewrite, which must not slow its tests down."""

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            return ast.copy_location(ast.Subscript(call("stores.target", node, node.value), node.slice, node.ctx), node)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST | list[ast.stmt]:
        """The usual `a[i] = value` costs a list or a dict no call."""
        target, *others = node.targets
        if others or not isinstance(target, ast.Subscript):
            return self.generic_visit(node)
        value, owner, index, kind = (ast.Name(f"__verify_{part}__", ast.Load()) for part in STORE_PARTS)
        if any(isinstance(part, ast.Slice | ast.Starred) for part in getattr(target.slice, "elts", [target.slice])):
            return self.generic_visit(node)
        parts = [(value, node.value), (owner, target.value), (index, target.slice), (kind, call("kind", node, owner))]
        steps = [assign(name.id, self.visit(part)) for name, part in parts]
        converts = ast.Compare(kind, [ast.In()], [lookup("converting")])
        plain = ast.Assign([ast.Subscript(owner, index, ast.Store())], value)
        steps.append(ast.If(converts, [ast.Expr(call("stores.put", node, value, owner, index))], [plain]))
        # A temporary must not keep anything alive, or outlast a run as a global variable.
        steps.append(ast.Delete([ast.Name(name.id, ast.Del()) for name, _ in parts]))
        return [ast.copy_location(step, node) for step in steps]
