"""The last pass of the rewrite. A function with a branch gets a second body, for traces, that a `Flow` steers.

Until a test depends on a variable, no strand waits, and the second body does just what the first does.
"""

import ast
import copy
from itertools import count
from typing import Any

from verify.exact import syntax
from verify.exact.flow import END
from verify.exact.nodes import assign, call, lookup, thunk
from verify.usercode.sources import RUNTIME

OURS = "__verify_"  # how the names of the rewrite's own variables start
FLOW, ITEM = "__verify_flow__", "__verify_item__"
EXITS = (ast.Return, ast.Break, ast.Continue, ast.Raise)
Block = list[ast.stmt]


def add_traced_bodies(tree: ast.AST) -> None:
    for function in syntax.functions_in(tree):
        nodes = list(_statements(function))
        if any(map(_is_branch, nodes)):
            documented = 1 if ast.get_docstring(function, clean=False) is not None else 0
            declarations = [node for node in nodes if isinstance(node, ast.Global | ast.Nonlocal)]
            plain = _Undeclared().generic_visit(ast.Module(function.body[documented:], [])).body  # type: ignore[attr-defined]
            traced = [_start(function.args, plain, declarations), *_Steering().block(plain), ast.Return(_ask("result"))]
            choice = ast.copy_location(ast.If(lookup("state.tracing"), traced, plain), plain[0])
            function.body[documented:] = [*declarations, choice]


def _statements(parent: ast.AST) -> Any:
    """At any depth, leaving out those of the functions and classes nested in it."""
    for child in ast.iter_child_nodes(parent):
        if not isinstance(child, ast.expr):
            yield child
            if not isinstance(child, syntax.SCOPES):
                yield from _statements(child)


def _is_branch(node: ast.AST) -> bool:
    if not isinstance(node, ast.If | ast.While):
        return False
    return not (isinstance(node.test, ast.Compare) and getattr(node.test.left, "id", "").startswith(OURS))


class _Undeclared(ast.NodeTransformer):
    """`global` and `nonlocal` must come before both bodies."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Global | ast.Nonlocal):
            return ast.copy_location(ast.Pass(), node)
        return node if isinstance(node, (ast.expr, *syntax.SCOPES)) else self.generic_visit(node)


def _start(parameters: ast.arguments, body: Block, declarations: list[Any]) -> ast.stmt:
    names = {node.id for statement in body for node in ast.walk(statement) if isinstance(node, ast.Name)}
    names |= {node.arg for node in ast.walk(parameters) if isinstance(node, ast.arg)}  # `super()` uses the first
    if any(isinstance(node, ast.Global) for node in declarations):
        names.add("globals")  # which tells `reach` that it assigns some
    mentioned: list[ast.expr] = [_name(name) for name in sorted(names) if name != RUNTIME and not name.startswith(OURS)]
    return assign(FLOW, call("flow.Flow", body[0], thunk(ast.copy_location(ast.Tuple(mentioned, ast.Load()), body[0]))))


def _name(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def _flow(attribute: str) -> ast.expr:
    return ast.Attribute(_name(FLOW), attribute, ast.Load())


def _ask(method: str, *arguments: Any) -> ast.expr:
    return ast.Call(_flow(method), [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments], [])


def _if_waiting(*requests: ast.expr, otherwise: ast.stmt | None = None) -> ast.stmt:
    return ast.If(_flow("waiting"), [ast.Expr(request) for request in requests], [otherwise] if otherwise else [])


def _if_alive(block: Block) -> Block:
    return [ast.copy_location(ast.If(_flow("alive"), block, []), block[0])] if block else []


def _is(value: ast.expr, constant: bool | None, negated: bool = False) -> ast.expr:
    return ast.Compare(value, [ast.IsNot() if negated else ast.Is()], [ast.Constant(constant)])


def _yields(node: ast.AST) -> bool:
    return not isinstance(node, syntax.SCOPES) and any(
        isinstance(child, ast.Yield | ast.YieldFrom) or (isinstance(child, ast.expr) and _yields(child))
        for child in ast.iter_child_nodes(node)
    )


class _Steering:
    """Makes new statements, and shares the expressions of the old."""

    def __init__(self) -> None:
        self.labels = count(END + 1)
        self.next_round = self.loop_end = END  # the labels of the innermost loop

    def block(self, statements: Block) -> Block:
        steered: Block = []
        may_have_left = False
        for node in statements:
            own = [_if_waiting(_ask("yields"))] if _yields(node) else []
            own = [ast.copy_location(new, node) for new in (*own, *self._statement(node))]
            steered += _if_alive(own) if may_have_left else own
            may_have_left |= any(isinstance(inner, EXITS) for inner in (node, *_statements(node)))
        return steered

    def _statement(self, node: ast.stmt) -> Block:
        match node:
            case ast.If() if _is_branch(node):
                return self._if(node)
            case ast.For() | ast.While():
                return self._loop(node)
            case ast.Return():
                return [_if_waiting(_ask("returns", node.value), otherwise=node)]
            case ast.Break():
                return [_if_waiting(_ask("leave", self.loop_end), otherwise=node)]
            case ast.Continue():
                return [_if_waiting(_ask("leave", self.next_round), otherwise=node)]
            case ast.Raise():
                return [_if_waiting(_ask("raises"), otherwise=node)]
            case ast.Try() | ast.TryStar():  # a trace ends at any handler, `finally` or `with`
                attempt = copy.copy(node)
                attempt.body, attempt.orelse = self.block(node.body), _if_alive(self.block(node.orelse))
                return [attempt]
            case ast.Match():
                cases = [ast.match_case(case.pattern, case.guard, self.block(case.body)) for case in node.cases]
                return [ast.Match(node.subject, cases)]
        return [node]

    def _if(self, node: ast.If) -> Block:
        otherwise, end = next(self.labels), next(self.labels)
        taken = f"{OURS}side_{end}__"
        forked = _is(_name(taken), None)
        return [
            ast.Assign([ast.Name(taken, ast.Store())], _ask("fork", node.test, otherwise)),
            ast.If(_is(_name(taken), False, negated=True), self.block(node.body), []),
            ast.If(forked, [ast.Expr(_ask("leave", end)), ast.Expr(_ask("arrive", otherwise))], []),
            ast.If(_is(_name(taken), True, negated=True), self.block(node.orelse) or [ast.Pass()], []),
            ast.If(forked, [ast.Expr(_ask("arrive", end))], []),
        ]

    def _loop(self, node: ast.For | ast.While) -> Block:
        outer = self.next_round, self.loop_end
        next_round, exhausted, end = next(self.labels), next(self.labels), next(self.labels)
        self.next_round, self.loop_end = next_round, end
        all_have_left = ast.If(_flow("alive"), [ast.Pass()], [ast.Break()])
        body = [*self.block(node.body), _if_waiting(_ask("arrive", next_round)), all_have_left]
        self.next_round, self.loop_end = outer
        loop: ast.stmt
        # The `else` of a loop runs unless a `break` ended it.
        ran_out = f"{OURS}ran_out_{end}__"
        sets_flag: Block = [ast.Assign([ast.Name(ran_out, ast.Store())], ast.Constant(True))]
        if isinstance(node, ast.For):
            taken = [_if_waiting(_ask("meets", _name(ITEM))), ast.Assign([node.target], _name(ITEM))]
            loop = ast.For(ast.Name(ITEM, ast.Store()), node.iter, [*taken, *body], sets_flag)
        else:
            goes_on = _is(_ask("fork", node.test, exhausted), False, negated=True)
            loop = ast.While(goes_on, [_if_waiting(_ask("repeats", exhausted, end)), *body], sets_flag)
        some_ran_out = ast.Compare(ast.Constant(exhausted), [ast.In()], [_flow("waiting")])
        otherwise = [_if_waiting(_ask("arrive", exhausted)), *self.block(node.orelse)]
        return [
            ast.Assign([ast.Name(ran_out, ast.Store())], ast.Constant(False)),
            loop,
            ast.If(ast.BoolOp(ast.Or(), [_name(ran_out), some_ran_out]), otherwise, []),
            _if_waiting(_ask("arrive", end)),
        ]
