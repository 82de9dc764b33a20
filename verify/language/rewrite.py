"""Rewrites a claim file so that its numbers are exact, as pytest rewrites `assert`.

Literals, operators, comparisons and a few calls become calls into `runtime`, which the loader puts
in the module under the name `RUNTIME`.
"""

import ast
import copy
from fractions import Fraction
from types import CodeType
from typing import Any

from verify.language.runtime import WATCHED

RUNTIME = "__verify__"
MAX_EXPONENT = 100_000  # of a literal such as 1e-300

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
}
RELATIONS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.GtE: ">=",
    ast.Gt: ">",
}
# Calls with no side effect, which a trace may make where a run would have skipped them.
HARMLESS = {"abs", "all", "any", "enumerate", "len", "max", "min", "range", "sum", "zip", "combinations", "product"}
HARMLESS |= {"Q", "ceil", "floor", "implies", "maximum", "minimum", "where", "sqrt", "exp", "log", "log2"}
HARMLESS |= {"sin", "cos", "tan", "sinh", "cosh", "tanh", "tested", "operand"}
HIGHER_ORDER = {"accumulate", "map", "partial", "reduce", "starmap"}


def compile_exact(source: str, filename: str) -> CodeType:
    tree = ast.parse(source, filename)
    _add_guards(tree)
    tree = _Rewriter(source, _watched_names(tree)).visit(tree)
    # optimize=0 keeps docstrings, which are the statements, under `python -OO`.
    return compile(ast.fix_missing_locations(tree), filename, "exec", dont_inherit=True, optimize=0)


def _runtime(path: str) -> ast.expr:
    node: ast.expr = ast.Name(RUNTIME, ast.Load())
    for name in path.split("."):
        node = ast.Attribute(node, name, ast.Load())
    return node


def _call(path: str, origin: ast.AST, *arguments: Any) -> ast.expr:
    nodes = [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments]
    return ast.copy_location(ast.Call(_runtime(path), nodes, []), origin)


def _thunk(body: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Lambda(ast.arguments([], [], None, [], [], None, []), body), body)


def _name(node: ast.expr) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def _watched_names(tree: ast.AST) -> frozenset[str]:
    return WATCHED | {n.asname for n in ast.walk(tree) if isinstance(n, ast.alias) and n.asname and n.name in WATCHED}


def _can_defer(*nodes: ast.AST) -> bool:
    """Whether these mean the same inside a lambda."""
    return not any(
        isinstance(n, ast.Yield | ast.YieldFrom | ast.Await | ast.NamedExpr) or getattr(n, "id", "") == "super"
        for node in nodes
        for n in ast.walk(node)
    )


def _is_harmless(*nodes: ast.AST) -> bool:
    calls = [n for node in nodes for n in ast.walk(node) if isinstance(n, ast.Call)]
    return _can_defer(*nodes) and all(_name(call.func) in HARMLESS for call in calls)


def _integer_checks(node: ast.AST) -> list[tuple[str, bool]] | None:
    """For arithmetic on names alone: each name, and whether it divides. None for anything else."""
    match node:
        case ast.Name(id=name):
            return [(name, False)]
        case ast.Constant(value=int()):
            return []
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right) | ast.Compare(left, [_], [right]):
            first, second = _integer_checks(left), _integer_checks(right)
        case ast.BinOp(left, ast.FloorDiv() | ast.Mod(), ast.Name(id=name)):
            first, second = _integer_checks(left), [(name, True)]
        case ast.BinOp(left, ast.FloorDiv() | ast.Mod(), ast.Constant(value=int(divisor))) if divisor:
            first, second = _integer_checks(left), []
        case _:
            return None
    return None if first is None or second is None else first + second


def _filtered_sum(node: ast.Call) -> bool:
    """Whether it is `sum(term for ... if condition)`, with a term that a trace may compute where a run skips it."""
    match node:
        case ast.Call(ast.Name("sum"), [ast.GeneratorExp(term, loops) | ast.ListComp(term, loops)], []):
            return bool(loops[-1].ifs) and _can_defer(node) and _is_harmless(term, *loops[-1].ifs[1:])
    return False


def _unfiltered(terms: Any) -> ast.expr:
    """The same terms, with 0 for each that is left out."""
    *outer, last = terms.generators
    term = terms.elt
    for condition in reversed(last.ifs):
        term = _call("choose", terms, condition, _thunk(term), _thunk(ast.copy_location(ast.Constant(0), terms)))
    loops = [*outer, ast.comprehension(last.target, last.iter, [], last.is_async)]
    return ast.copy_location(ast.GeneratorExp(term, loops), terms)


def _guarded(guard: str, node: ast.expr) -> ast.expr:
    """For an expression whose truth Python takes. A comparison needs no guard."""
    if isinstance(node, ast.BoolOp):
        node.values[-1] = _guarded(guard, node.values[-1])
    if isinstance(node, ast.Compare | ast.Constant | ast.BoolOp) or isinstance(getattr(node, "op", None), ast.Not):
        return node
    return _call(f"guards.{guard}", node, node)


def _add_guards(tree: ast.AST) -> None:
    for node in list(ast.walk(tree)):
        match node:
            case ast.If() | ast.While() | ast.IfExp():
                node.test = _guarded("tested", node.test)
            case ast.comprehension():
                node.ifs = [_guarded("tested", test) for test in node.ifs]
            case ast.UnaryOp(ast.Not()):
                node.operand = _guarded("tested", node.operand)
            case ast.BoolOp():
                node.values[:-1] = [_guarded("operand", value) for value in node.values[:-1]]
            case ast.ExceptHandler():
                node.body.insert(0, ast.copy_location(ast.Expr(_call("guards.caught", node)), node))
            case ast.Try(finalbody=[first, *_]) | ast.TryStar(finalbody=[first, *_]):
                node.finalbody.insert(0, ast.copy_location(ast.Expr(_call("guards.caught", first)), first))


class _Rewriter(ast.NodeTransformer):
    def __init__(self, source: str, watched: frozenset[str]) -> None:
        self.watched = watched
        self.lines = [line.encode() for line in source.split("\n")]
        self.concluding = False  # inside what a function returns, yields or asserts
        self.in_class = False  # a lambda cannot see the names of a class body
        self.guarded = False  # inside the slow branch of `_with_integer_path`

    def _within(self, node: ast.AST, **flags: bool) -> Any:
        before = {name: getattr(self, name) for name in flags}
        vars(self).update(flags)
        result = self.generic_visit(node)
        vars(self).update(before)
        return result

    def visit_ClassDef(self, node: ast.ClassDef) -> Any:
        return self._within(node, in_class=True)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        return self._within(node, in_class=False)

    def visit_Return(self, node: ast.AST) -> Any:
        return self._within(node, concluding=True)

    visit_Yield = visit_Return

    def visit_Assert(self, node: ast.Assert) -> Any:
        deferred = node.msg is not None and not self.in_class and _can_defer(node.msg)
        self._within(node, concluding=True)
        message = [_thunk(node.msg)] if deferred and node.msg else []
        return ast.copy_location(ast.Expr(_call("asserting", node, node.test, *message)), node)

    def visit_With(self, node: ast.With) -> Any:
        return [ast.copy_location(ast.Expr(_call("guards.caught", node)), node), self.generic_visit(node)]

    def visit_Expr(self, node: ast.Expr) -> Any:
        value = node.value
        states = isinstance(value, ast.Compare) or (
            isinstance(value, ast.Call) and _name(value.func) in ("chain", "implies")
        )
        self.generic_visit(node)
        if states:
            node.value = _call("guards.discarded", node, node.value)
        return node

    def visit_Match(self, node: ast.Match) -> Any:
        subject = self.visit(node.subject)
        if isinstance(subject, ast.Tuple):
            subject.elts = [e if isinstance(e, ast.Starred) else _call("plain", e, e) for e in subject.elts]
        node.subject = _call("plain", subject, subject)
        node.cases = [self.visit(case) for case in node.cases]
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> Any:
        return node  # a pattern cannot hold a call

    def visit_Constant(self, node: ast.Constant) -> Any:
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
        return _call("Q", node, *Fraction(text.replace("_", "")).as_integer_ratio())

    def _with_integer_path(self, node: ast.BinOp | ast.Compare, checks: list[tuple[str, bool]]) -> ast.expr:
        """Python's own operators where every operand is an `int`, so that integer loops stay fast."""
        untouched = copy.deepcopy(node)
        self.guarded = True
        general = self.visit(node)
        self.guarded = False
        tests: list[ast.expr] = []
        for name in dict(checks):
            kind = _call("kind", node, ast.Name(name, ast.Load()))
            tests.append(ast.Compare(kind, [ast.Is()], [_runtime("integer")]))
        tests += [ast.Name(name, ast.Load()) for name, divides in checks if divides]
        if isinstance(node, ast.Compare):
            tests.append(ast.UnaryOp(ast.Not(), _runtime("state.detailed")))
        test = ast.BoolOp(ast.And(), tests) if len(tests) > 1 else tests[0]
        return ast.copy_location(ast.IfExp(test, untouched, general), node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        if not self.guarded and (checks := _integer_checks(node)):
            return self._with_integer_path(node, checks)
        self.generic_visit(node)
        if type(node.op) not in ARITHMETIC:
            return node
        return _call(f"operators.{ARITHMETIC[type(node.op)][0]}", node, node.left, node.right)

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        self.generic_visit(node)
        if isinstance(node.op, ast.UAdd) or (isinstance(node.op, ast.USub) and isinstance(node.operand, ast.Constant)):
            return node
        name = {ast.USub: "operators.neg", ast.Not: "negate", ast.Invert: "invert"}[type(node.op)]
        return _call(name, node, node.operand)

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
        functions = _runtime(f"operators.{operation}"), _runtime(f"native.{native}")
        statements.append(ast.Assign([target], _call("operators.in_place", node, *functions, current, node.value)))
        return [ast.copy_location(statement, node) for statement in statements]

    def visit_Compare(self, node: ast.Compare) -> Any:
        relations = tuple(RELATIONS.get(type(op), "") for op in node.ops)
        if all(relations) and not self.guarded and (checks := _integer_checks(node)):
            return self._with_integer_path(node, checks)
        harmless, deferrable = _is_harmless(*node.comparators[1:]), _can_defer(*node.comparators)
        self.generic_visit(node)
        left, right = node.left, node.comparators[0]
        if len(relations) > 1:
            if not all(relations) or self.in_class or not deferrable:
                node.left, *node.comparators = (_call("no_floats", side, side) for side in (left, *node.comparators))
                return node
            return _call("chained", node, relations, harmless, self.concluding, left, *map(_thunk, node.comparators))
        if relations[0]:
            return _call("compare", node, relations[0], left, right, self.concluding)
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            test = _call("guards.member", node, left, right)
            return test if isinstance(node.ops[0], ast.In) else ast.UnaryOp(ast.Not(), test)
        if not (isinstance(right, ast.Constant) and right.value is None):
            node.left, node.comparators = _call("plain", node, left), [_call("plain", node, right)]
        return node

    def visit_SetComp(self, node: ast.SetComp | ast.Set) -> Any:
        return _call("no_floats", node, self.generic_visit(node))

    visit_Set = visit_SetComp

    def _if_tracing(self, traced: ast.expr, node: ast.expr) -> ast.expr:
        return ast.copy_location(ast.IfExp(_runtime("state.tracing"), traced, node), node)

    def visit_BoolOp(self, node: ast.BoolOp) -> Any:
        traceable = not self.in_class and _can_defer(node) and _is_harmless(*node.values[1:])
        self.generic_visit(node)
        if not traceable:
            return node
        joined = _call("join", node, isinstance(node.op, ast.And), *map(_thunk, node.values))
        careful = ast.BoolOp(ast.Or(), [_runtime("state.tracing"), _runtime("state.detailed")])
        return ast.copy_location(ast.IfExp(careful, joined, node), node)

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        # Each level doubles the code, so long ladders of conditions are left alone.
        depth = sum(isinstance(n, ast.IfExp) for n in ast.walk(node))
        traceable = not self.in_class and depth <= 4 and _is_harmless(node.body, node.orelse)
        self.generic_visit(node)
        if not traceable:
            return node
        return self._if_tracing(_call("choose", node, node.test, _thunk(node.body), _thunk(node.orelse)), node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = _call("guards.written", node, node.value)
        indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        guarded = [self._index(index) for index in indices]
        node.slice = ast.Tuple(guarded, ast.Load()) if isinstance(node.slice, ast.Tuple) else guarded[0]
        return node

    def _index(self, index: ast.expr) -> ast.expr:
        if isinstance(index, ast.Slice | ast.Constant | ast.Starred):
            return index
        if isinstance(index, ast.Name):  # the common case must stay cheap
            whole = ast.Compare(_call("kind", index, index), [ast.Is()], [_runtime("integer")])
            return ast.copy_location(ast.IfExp(whole, index, _call("guards.subscript", index, index)), index)
        return _call("guards.subscript", index, index)

    def visit_Call(self, node: ast.Call) -> Any:
        name = _name(node.func)
        generator = bool(node.args) and isinstance(node.args[0], ast.GeneratorExp)
        harmless = generator and name in ("all", "any") and not self.in_class and _is_harmless(node.args[0])
        filtered = not self.in_class and _filtered_sum(node)
        self.generic_visit(node)
        if harmless:
            node.args[0] = _call("harmless", node, _thunk(node.args[0]))
        if name in HIGHER_ORDER:
            node.args = [_call("watch", a, a) if _name(a) in self.watched else a for a in node.args]
        if name in self.watched or generator:
            node.func = _call("watch", node, node.func)
        if filtered:
            builtin = ast.Compare(ast.Name("sum", ast.Load()), [ast.Is()], [_runtime("total")])
            traced = ast.BoolOp(ast.And(), [_runtime("state.tracing"), builtin])
            node.args[0] = ast.copy_location(ast.IfExp(traced, _unfiltered(node.args[0]), node.args[0]), node)
        return node
