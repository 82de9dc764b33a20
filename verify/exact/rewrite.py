"""Rewrites a claim file so that its numbers are exact, as pytest rewrites `assert`.

Literals, operators, comparisons and calls become calls into `runtime`, which the loader puts
in the module under the name `RUNTIME`.
"""

import ast
import copy
from fractions import Fraction
from types import CodeType
from typing import Any

from verify.exact import filters, runtime, syntax
from verify.exact.conditions import FOR_ALL, add_guards
from verify.exact.edge_marks import EdgeMarks, speaks_of_graphs
from verify.exact.guards import GUARDED, PROCEDURES
from verify.exact.indices import guarded_subscript, is_repeatable
from verify.exact.laziness import guard_laziness
from verify.exact.misprints import Misprints
from verify.exact.nodes import assign, call, is_ours, lookup, thunk
from verify.exact.predication import add_traced_bodies
from verify.exact.showing import mark_shown_text
from verify.exact.skipping import GUARDING
from verify.exact.syntax import can_defer, integer_checks, is_harmless
from verify.exact.value_guards import StoreGuards, ValueGuards, guard_answers
from verify.language.edges import ABOUT_GRAPHS
from verify.language.numpy_scalars import numpy_subjects
from verify.usercode.sources import RUNTIME

MAX_EXPONENT = 100_000  # of a literal such as 1e-300
LONG_CONSTANT = 10**4000
MAX_LADDER = 4  # conditional expressions within one that is traced, since each doubles the code

ARITHMETIC: dict[type, tuple[str, str]] = {
    ast.Add: ("add", "iadd"),
    ast.Sub: ("sub", "isub"),
    ast.Mult: ("mul", "imul"),
    ast.Div: ("div", "itruediv"),
    ast.FloorDiv: ("floordiv", "ifloordiv"),
    ast.Mod: ("mod", "imod"),
    ast.Pow: ("power", "ipow"),
    ast.LShift: ("lshift", "ilshift"),
    ast.MatMult: ("matmul", "imatmul"),
    ast.BitAnd: ("both", "iand"),
    ast.BitOr: ("either", "ior"),
    ast.BitXor: ("xor", "ixor"),
}
RELATIONS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.GtE: ">=",
    ast.Gt: ">",
}
# numpy's scalars have these.
SCALAR_METHODS = frozenset(("item", "all", "any", "sum", "prod", "min", "max", "mean", "is_integer"))
SYMPY_PROPERTIES = frozenset(("is_integer",))  # of its numbers, where ours have a method of the same name
CALLED, VALUE = "__verify_called__", "__verify_result__"  # temporaries, for a call alone on its line


def compile_exact(source: str, filename: str) -> tuple[CodeType, dict[str, Any]]:
    """The code, and the names that its module must start with."""
    tree = ast.parse(source, filename)
    tree = Misprints(source).visit(tree)
    procedures = syntax.procedures(tree)
    about_graphs = speaks_of_graphs(source)
    mark_shown_text(tree)
    tree = EdgeMarks().visit(tree) if about_graphs else tree
    guard_laziness(tree)
    add_guards(tree)
    guard_answers(tree)
    tree = ValueGuards().visit(tree)
    tree = _Rewriter(source, syntax.imported_names(tree), about_graphs).visit(tree)
    tree = StoreGuards().visit(tree)
    add_traced_bodies(tree)
    # optimize=0 keeps docstrings, which are the statements, under `python -OO`.
    code = compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True, optimize=0)
    subjects = {ABOUT_GRAPHS: about_graphs, **numpy_subjects(source)}
    return code, {RUNTIME: runtime, PROCEDURES: procedures, **subjects}


class _TruthPatterns(ast.NodeTransformer):
    """`case True` asks for that very object, which a comparison that keeps its sides is not."""

    def visit_MatchSingleton(self, node: ast.MatchSingleton) -> Any:
        if node.value is None:
            return node
        return ast.copy_location(ast.MatchClass(lookup(f"kinds.Is{node.value}"), [], [], []), node)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, source: str, imported: frozenset[str], about_graphs: bool) -> None:
        self.imported, self.about_graphs = imported, about_graphs
        self.lines = [line.encode() for line in source.split("\n")]
        self.concluding = False  # inside what a function returns, yields or asserts
        self.in_class = False  # a lambda cannot see the names of a class body
        self.in_generator = False
        self.guarded = False  # inside the slow branch of `_with_integer_path`

    def _within(self, node: ast.AST, **flags: bool) -> Any:
        before = {name: getattr(self, name) for name in flags}
        vars(self).update(flags)
        result = self.generic_visit(node)
        vars(self).update(before)
        return result

    def _definition(self, node: ast.ClassDef | ast.FunctionDef, **flags: bool) -> Any:
        decorators, node.decorator_list = [self.visit(d) for d in node.decorator_list], []
        self._within(node, **flags)
        node.decorator_list = [call("callee", decorator, decorator) for decorator in decorators]
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        return self._definition(node, in_class=True)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        return self._definition(node, in_class=False, in_generator=syntax.is_generator(node))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        node.target, node.value = self.visit(node.target), node.value and self.visit(node.value)
        return node

    def visit_Return(self, node: ast.Return) -> Any:
        self._within(node, concluding=True)
        if self.in_generator and node.value:
            node.value = call("guards.returned", node, node.value)
        return node

    def visit_Yield(self, node: ast.Yield) -> Any:
        return self._within(node, concluding=True)

    def visit_YieldFrom(self, node: ast.YieldFrom) -> Any:
        node.value = call("flow.delegate", node, self.visit(node.value))
        return call("guards.received", node, node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> Any:
        if node.level or node.module in ("__future__", "verify"):
            return node
        if node.names[0].name == "*":
            return [node, ast.copy_location(ast.Expr(call("imported_all", node, node.module)), node)]
        names = [(alias.asname or alias.name, alias.name) for alias in node.names]
        values = [call("imported", node, ast.Name(name, ast.Load()), node.module, own) for name, own in names]
        return [node, *(assign(name, value) for (name, _), value in zip(names, values))]

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        if node.attr in SYMPY_PROPERTIES and isinstance(node.ctx, ast.Load):
            return call("guards.uncalled", node, self.visit(node.value), node.attr)
        root, *path = syntax.dotted(node) or [""]
        if root in self.imported and isinstance(node.ctx, ast.Load):
            return call("attribute", node, ast.Name(root, ast.Load()), *path)
        if node.attr in GUARDED and isinstance(node.ctx, ast.Load):
            return call("guards.attribute", node, self.visit(node.value), node.attr)
        return self.generic_visit(node)

    def visit_Assert(self, node: ast.Assert) -> Any:
        deferred = node.msg is not None and not self.in_class and can_defer(node.msg)
        self._within(node, concluding=True)
        message = [thunk(node.msg)] if deferred and node.msg else []
        return ast.copy_location(ast.Expr(call("asserting", node, node.test, *message)), node)

    def visit_With(self, node: ast.With) -> Any:
        return [ast.copy_location(ast.Expr(call("guards.caught", node)), node), self.generic_visit(node)]

    def visit_Expr(self, node: ast.Expr) -> Any:
        value = node.value
        if isinstance(value, ast.Constant | ast.Yield) or (isinstance(value, ast.Call) and is_ours(value)):
            return self.generic_visit(node)
        if isinstance(value, ast.BoolOp) and isinstance(value.op, ast.Or) and not syntax.is_harmless(value.values[-1]):
            # `done or act()` is an `if`, and drops nothing false when it stops early.
            unless: list[ast.expr] = [
                ast.copy_location(ast.UnaryOp(ast.Not(), test), test) for test in value.values[:-1]
            ]
            test = ast.copy_location(ast.BoolOp(ast.And(), unless), value) if unless[1:] else unless[0]
            action = ast.copy_location(ast.Expr(value.values[-1]), node)
            return self.visit(ast.copy_location(ast.If(test, [action], []), node))
        if not isinstance(value, ast.Call):
            node.value = call("guards.dropped", node, self.visit(value))
            return node
        # Most such calls return None, and must stay cheap.
        function, value.func = value.func, ast.copy_location(ast.Name(CALLED, ast.Load()), value.func)
        called, result = ast.Name(CALLED, ast.Load()), ast.Name(VALUE, ast.Load())
        kept = ast.Compare(result, [ast.IsNot()], [ast.Constant(None)])
        check = ast.If(kept, [ast.Expr(call("guards.dropped", node, result, called))], [])
        # A temporary must not keep anything alive, such as a file that waits to be closed.
        forget = ast.Delete([ast.Name(name, ast.Del()) for name in (CALLED, VALUE)])
        concluding = self.concluding
        self.concluding |= syntax.last_name(function) == "have"  # so that a tie in an array does not end the run
        steps = [assign(CALLED, self._function(function)), assign(VALUE, self.visit(value)), check, forget]
        self.concluding = concluding
        return [ast.copy_location(step, node) for step in steps]

    def visit_Match(self, node: ast.Match) -> Any:
        subject = self.visit(node.subject)
        if isinstance(subject, ast.Tuple):
            subject.elts = [e if isinstance(e, ast.Starred) else call("guards.plain", e, e) for e in subject.elts]
        depth = max(syntax.sequence_depth(case.pattern) for case in node.cases)
        node.subject = call("guards.matched", subject, call("guards.plain", subject, subject), depth)
        for case in node.cases:  # a pattern cannot hold a call
            pattern, case.pattern = case.pattern, ast.MatchAs()
            self.generic_visit(case)
            case.pattern = _TruthPatterns().visit(pattern)
        return node

    def visit_Constant(self, node: ast.Constant) -> Any:
        if type(node.value) is complex:
            return call("admit", node, node, "A literal")
        if type(node.value) is not float:
            return node
        # The parser has rounded it, so read the digits as they were written.
        text = self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(errors="replace")
        try:
            exact_enough = float(text) == node.value
        except ValueError:
            exact_enough = False
        if not exact_enough:  # Python 3.11 misplaces literals in some f-strings
            text = repr(node.value)
        if abs(int(text.lower().partition("e")[2] or 0)) > MAX_EXPONENT:
            raise SyntaxError(f"the exponent of {text} is past the limit of {MAX_EXPONENT:,}", ("", node.lineno, 0, ""))
        ratio = Fraction(text.replace("_", "")).as_integer_ratio()
        # Python cannot show a very long constant, as it does when the code is inspected.
        return call("Q", node, *ratio) if max(ratio) < LONG_CONSTANT else call("Q", node, text.replace("_", ""))

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        self.generic_visit(node)
        if node.format_spec:
            node.value = call("texts.field", node.value, node.value)
        return node

    def _with_integer_path(self, node: ast.BinOp | ast.Compare, checks: list[tuple[str, bool]]) -> ast.expr:
        """Python's own operators where every operand is an `int`, so that integer loops stay fast."""
        untouched = copy.deepcopy(node)
        self.guarded = True
        general = self.visit(node)
        self.guarded = False
        tests: list[ast.expr] = []
        for name in dict(checks):
            kind = call("kind", node, ast.Name(name, ast.Load()))
            tests.append(ast.Compare(kind, [ast.Is()], [lookup("integer")]))
        tests += [ast.Name(name, ast.Load()) for name, divides in checks if divides]
        if isinstance(node, ast.Compare):
            tests.append(ast.UnaryOp(ast.Not(), lookup("state.detailed")))
        test = ast.BoolOp(ast.And(), tests) if len(tests) > 1 else tests[0]
        return ast.copy_location(ast.IfExp(test, untouched, general), node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if not self.guarded and (checks := integer_checks(node)):
            return self._with_integer_path(node, checks)
        self.generic_visit(node)
        if type(node.op) not in ARITHMETIC:
            return node
        return call(f"operators.{ARITHMETIC[type(node.op)][0]}", node, node.left, node.right)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        self.generic_visit(node)
        if isinstance(node.op, ast.UAdd) or (isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant)):
            return node
        name = {ast.USub: "operators.neg", ast.Not: "negate", ast.Invert: "invert"}[type(node.op)]
        return call(name, node, node.operand)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        if type(node.op) not in ARITHMETIC:
            return node
        target, statements = node.target, []
        # The parts of `a[i] += x` are evaluated once, so they go into temporaries.
        for part in ("value", "slice"):
            if hasattr(target, part):
                name = f"__verify_{part}__"
                statements.append(ast.Assign([ast.Name(name, ast.Store())], getattr(target, part)))
                setattr(target, part, ast.Name(name, ast.Load()))
        current = copy.copy(target)
        current.ctx = ast.Load()
        operation, native = ARITHMETIC[type(node.op)]
        functions = lookup(f"operators.{operation}"), lookup(f"native.{native}")
        value = call("operators.in_place", node, *functions, current, node.value)
        if isinstance(node.op, ast.BitXor) and isinstance(target, ast.Name):  # on an integer it needs no guard
            whole = ast.Compare(call("kind", node, current), [ast.Is()], [lookup("integer")])
            value = ast.IfExp(whole, ast.BinOp(current, node.op, node.value), value)
        statements.append(ast.Assign([target], value))
        return [ast.copy_location(statement, node) for statement in statements]

    def visit_Compare(self, node: ast.Compare) -> Any:
        relations = tuple(RELATIONS.get(type(op), "") for op in node.ops)
        if all(relations) and not self.guarded and (checks := integer_checks(node)):
            return self._with_integer_path(node, checks)
        deferrable = can_defer(*node.comparators)
        literal = any(map(syntax.is_written_integer, (node.left, *node.comparators)))
        self.generic_visit(node)
        left, right = node.left, node.comparators[0]
        if len(relations) > 1:
            if not all(relations) or self.in_class or not deferrable:
                return node
            return call("logic.chained", node, relations, self.concluding, left, *map(thunk, node.comparators))
        if relations[0]:
            return call("compare", node, relations[0], left, right, self.concluding, hasattr(node, FOR_ALL), literal)
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            test = call("lookups.member", node, left, right)
            return test if isinstance(node.ops[0], ast.In) else call("negate", node, test)
        if not (isinstance(right, ast.Constant) and right.value is None):
            node.left, node.comparators = call("guards.identity", node, left), [call("guards.identity", node, right)]
        return node

    def _if_tracing(self, traced: ast.expr, node: ast.expr) -> ast.expr:
        return ast.copy_location(ast.IfExp(lookup("state.tracing"), traced, node), node)

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        traceable, harmless = not self.in_class and can_defer(node), is_harmless(*node.values[1:])
        self.generic_visit(node)
        if not traceable:
            return node
        joined = call("logic.join", node, isinstance(node.op, ast.And), *map(thunk, node.values))
        careful = lookup("state.detailed" if harmless else "state.tracing")  # a trace is detailed too
        return ast.copy_location(ast.IfExp(careful, joined, node), node)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        depth = sum(isinstance(n, ast.IfExp) for n in ast.walk(node))
        traceable = not self.in_class and depth <= MAX_LADDER and can_defer(node.body, node.orelse)
        self.generic_visit(node)
        if not traceable:
            return node
        return self._if_tracing(call("logic.choose", node, node.test, thunk(node.body), thunk(node.orelse)), node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        repeatable = isinstance(node.value, ast.Name) or (self.about_graphs and is_repeatable(node.value))
        self.generic_visit(node)
        return guarded_subscript(node, repeatable, self.about_graphs)

    def _function(self, node: ast.expr) -> ast.expr:
        """What is called. `callee` judges it, so a dotted name needs no look of its own."""
        if isinstance(node, ast.Attribute) and node.attr in SCALAR_METHODS and syntax.root(node) not in self.imported:
            return call("guards.method", node, self.visit(node.value), node.attr)
        if (path := syntax.dotted(node)) and GUARDED.isdisjoint(path[1:-1]):
            return node
        if not isinstance(node, ast.Attribute):
            return self.visit(node)
        node.value = self.visit(node.value)  # a method that is called
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        name, deferrable = syntax.last_name(node.func), not self.in_class and can_defer(node)
        taker = filters.taker_of(node) if deferrable else ""
        plain_arguments = not node.keywords and not any(isinstance(a, ast.Starred) for a in node.args)
        harmless = tuple(map(is_harmless, node.args[1:])) if name in GUARDING else ()
        node.func = node.func if is_ours(node) else call("callee", node, self._function(node.func))
        node.args, node.keywords = [self.visit(a) for a in node.args], [self.visit(k) for k in node.keywords]
        if taker:
            return filters.traced_call(taker, node)
        if not (deferrable and plain_arguments and node.args):
            return node
        if name in ("all", "any") and isinstance(node.args[0], ast.GeneratorExp):
            node.args[0] = call("logic.inline", node, thunk(node.args[0]))
        elif len(node.args) == GUARDING.get(name):
            return call("skipping.guarded", node, node.func, harmless, node.args[0], *map(thunk, node.args[1:]))
        return node
