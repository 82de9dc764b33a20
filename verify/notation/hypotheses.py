"""Each hypothesis of a claim, from its source: as mathematics where that is plain, and else by its name or its code."""

import ast
import inspect
from collections.abc import Iterator
from typing import Any

from verify.exact.skipping import SKIPPING
from verify.language.verbs import assume
from verify.meaning.definitions import body_of
from verify.meaning.digests import is_users_function
from verify.meaning.effects import assuming_parameters, may_assume, may_write, names_within
from verify.meaning.normal_form import ASIDES, HINTS, MUTATORS, form_of
from verify.notation.formulas import ATOM, MISSING, RELATION, Formula, Kind, NotPlain, Scope
from verify.notation.symbols import code, declared_symbol, symbol_of

MAX_DEPTH = 4  # of helpers within helpers
STATING = (ast.Yield, ast.YieldFrom, ast.Assert, ast.Return)
HARMLESS = {*ASIDES, *HINTS, "assume"}  # they do not change their arguments
IN_SOME_RUNS = ", wherever its branch or loop is run"
FOR_THE_REST = ", for the statements after it"


def assumes(variables: Scope) -> list[str]:
    """`variables` is the scope that `given` returns."""
    claim = variables.claim
    try:
        scope, definition = variables.of(inspect.unwrap(claim.function))
    except NotPlain:
        return ["whatever its code assumes"] * may_assume(claim.function)
    if not hasattr(claim.function, "__wrapped__"):  # a decorator may pass it other values
        scope.locals |= {name: variables.locals[name] for name in claim.parameters}
    found = ["whatever its decorator assumes"] * _decorator_assumes(claim.function)
    found += [f"whatever {code(name)} assumes" for name in assuming_parameters(claim)]
    return list(dict.fromkeys([*found, *_Reader(scope, depth=0).hypotheses(body_of(definition.node))]))


def _decorator_assumes(function: Any) -> bool:
    if (inner := getattr(function, "__wrapped__", None)) is None:
        return False
    form = form_of(function) if is_users_function(function) else None
    own = [named.value for named in form.named if named.value is not inner] if form else []
    return may_assume(own) or _decorator_assumes(inner)


class _Reader:
    """Goes through the statements of one function in order, and keeps track of what its names stand for."""

    def __init__(self, scope: Scope, depth: int) -> None:
        self.scope, self.depth = scope, depth
        self.definitions: dict[str, str] = {}  # of the locals that a formula may mention: "s = x + y"
        self.bound = {name for name, known in scope.locals.items() if known}
        self.changed: set[str] = set()  # the names that no longer stand for their first value
        self.rebound: set[str] = set()  # those of them that were given another

    def hypotheses(self, body: list[ast.stmt]) -> Iterator[str]:
        has_stated = may_have_left = False
        for statement in body:
            is_simple = isinstance(statement, (ast.Expr, ast.Assign, *STATING))
            always_run = statement if is_simple else getattr(statement, "iter", ast.Pass())
            certain = [] if may_have_left else self._certain_calls(always_run)
            for call in certain:
                yield from (hypothesis + FOR_THE_REST * has_stated for hypothesis in self._of_call(call, True))
            self._assign(statement)  # first, since a loop may change a name before it comes round to a hypothesis
            for call in (node for node in _own_nodes(statement) if isinstance(node, ast.Call) and node not in certain):
                yield from (hypothesis + IN_SOME_RUNS for hypothesis in self._of_call(call, False))
            yield from self._of_inner_functions(statement)
            yield from self._of_mentions(statement)
            has_stated |= any(isinstance(node, STATING) for node in _own_nodes(statement))
            # A claim that returns early states nothing more. A helper's caller goes on, without the hypothesis.
            may_have_left |= self.depth > 0 and any(isinstance(node, ast.Return) for node in _own_nodes(statement))

    def _certain_calls(self, node: ast.AST) -> list[ast.Call]:
        """Those that are made once whenever this statement is run."""
        children = list(ast.iter_child_nodes(node))
        match node:
            case _ if isinstance(node, ast.IfExp | ast.BoolOp | ast.Lambda) or hasattr(node, "generators"):
                children = []
            case ast.Call(function, arguments) if any(self.scope.value(function) is known for known in SKIPPING):
                children = [*arguments[:1]]
            case ast.Compare(left, _, [second, *_]):
                children = [left, second]
            case ast.Assert(test):
                children = [test]
        inner = [call for child in children for call in self._certain_calls(child)]
        return [*inner, node] if isinstance(node, ast.Call) else inner

    def _of_inner_functions(self, statement: ast.stmt) -> Iterator[str]:
        """Their code is in their own names, which may hide the claim's."""
        for node in ast.walk(statement):
            if isinstance(node, ast.FunctionDef | ast.Lambda):
                callees = [self.scope.value(call.func) for call in ast.walk(node) if isinstance(call, ast.Call)]
                name = self.scope.code(node) if isinstance(node, ast.Lambda) else code(node.name)
                yield from [f"whatever {name} assumes"] * may_assume(callees)

    def _of_mentions(self, node: ast.AST) -> Iterator[str]:
        """Of the functions and objects that it names without calling them, as in `map(f, x)` or `RULES.check(x)`."""
        if isinstance(node, ast.expr) and (value := self.scope.value(node)) is not MISSING:
            yield from [f"whatever {self.scope.code(node)} assumes"] * may_assume(value)
            return
        for child in ast.iter_child_nodes(node):
            if not (isinstance(node, ast.Call) and child is node.func and self.scope.value(child) is not MISSING):
                yield from self._of_mentions(child)

    def _of_call(self, call: ast.Call, is_certain: bool) -> Iterator[str]:
        function = self.scope.value(call.func)
        if function is assume:
            yield self._hypothesis(call, is_certain)
        elif may_assume(function):
            entry = self.scope.claim.notation.get(getattr(function, "__name__", ""))
            if entry and entry.meaning:
                yield entry.meaning
            else:
                yield from self._of_helper(function, call, is_certain) or [f"what {self.scope.code(call)} assumes"]

    def _of_helper(self, function: Any, call: ast.Call, is_certain: bool) -> list[str]:
        is_plain = is_users_function(function) and not hasattr(function, "__wrapped__")
        if not (is_plain and is_certain and self.depth < MAX_DEPTH):
            return []
        inner, definition = self.scope.called(function, call)
        inside = list(_Reader(inner, self.depth + 1).hypotheses(body_of(definition.node)))
        # Code would be in the helper's own names, which mean nothing beside the claim.
        if any("`" in hypothesis or IN_SOME_RUNS in hypothesis for hypothesis in inside):
            return []
        return [hypothesis + self._where(call) for hypothesis in inside]

    def _hypothesis(self, call: ast.Call, is_certain: bool) -> str:
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        names = [node.value for node in arguments if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        conditions = [node for node in arguments if not isinstance(node, ast.Constant | ast.JoinedStr)]
        if len(conditions) != 1:
            return self.scope.code(call)
        (condition,), name = conditions, "".join(names)
        parts = condition.elts if isinstance(condition, ast.List | ast.Tuple) else [condition]
        formulas = [self.scope.attempt(part) for part in parts] if is_certain else []
        if formulas and all(formulas):
            level = RELATION if len(formulas) > 1 else 0  # so that no `or` runs on past a comma
            shown = [one.within(level) if one.kind is Kind.TRUTH else one.latex for one in formulas if one]
            plain = ", ".join(f"${latex}$" for latex in shown) + self._where(condition)
            return f"{plain} ({name})" if name else plain
        altered = sorted(self.changed & names_within(condition))
        change = "a change" if self.rebound.issuperset(altered) else "a possible change"
        return name or self.scope.code(condition) + (f", after {change} to {code(', '.join(altered))}" * bool(altered))

    def _where(self, node: ast.expr) -> str:
        defined = [definition for name, definition in self.definitions.items() if name in names_within(node)]
        return f", where {' and '.join(defined)}" if defined else ""

    def _assign(self, statement: ast.stmt) -> None:
        """A local has a symbol if it is given a plain value, or if the notation says what it is."""
        claim, before = self.scope.claim, set(self.bound)
        value, mentions_local = None, False
        if isinstance(statement, ast.Assign):
            value, mentions_local = self.scope.attempt(statement.value), bool(self._where(statement.value))
        self._forget(statement)
        for target in statement.targets if isinstance(statement, ast.Assign) else ():
            for node in target.elts if isinstance(target, ast.Tuple) else [target]:
                if not isinstance(node, ast.Name) or node.id in before or node.id in claim.domains:
                    continue
                symbol = symbol_of(claim, node.id)
                if value and node is target and not mentions_local and symbol not in self.scope.taken:
                    self.scope.locals[node.id] = Formula(symbol, ATOM, value.kind)
                    self.scope.taken |= {symbol}
                    self.definitions[node.id] = f"${symbol} = {value.within(ATOM if value.kind is Kind.TRUTH else 0)}$"
                elif declared_symbol(claim, node.id):
                    self.scope.locals[node.id] = Formula(symbol, ATOM, Kind.UNKNOWN)

    def _forget(self, statement: ast.stmt) -> None:
        """The names that a statement may change stand for nothing from then on."""
        rebound, written = set(), set()
        for node in ast.walk(statement):
            match node:
                case ast.Name(name, ast.Store() | ast.Del()):
                    rebound.add(name)
                case ast.AugAssign(target) | (
                    ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()) as target
                ):
                    written |= self._arrays_in(target)
                case ast.Expr(ast.Call(function) as call) if not self._only_reads(function):
                    written |= self._arrays_in(call)
                case ast.Call(function) if self._writes(function):
                    written |= self._arrays_in(node)
        if written:  # one array may be a view of another, under any name
            written = {name for name in self.bound if self._is_mutable(name)}
        for name in rebound | written:
            self.scope.locals[name] = None
            self.definitions.pop(name, None)
        self.changed |= (rebound | written) & self.bound
        self.rebound |= rebound & self.bound
        self.bound |= rebound

    def _only_reads(self, callee: ast.expr) -> bool:
        """Of a call whose value is dropped, and which must therefore be there for some other purpose."""
        function = self.scope.value(callee)
        if is_users_function(function):
            return may_assume(function) and not may_write(function)
        return getattr(function, "__name__", "") in HARMLESS

    def _writes(self, callee: ast.expr) -> bool:
        if (function := self.scope.value(callee)) is not MISSING:
            return may_write(function)
        return isinstance(callee, ast.Attribute) and callee.attr in MUTATORS

    def _arrays_in(self, node: ast.AST) -> set[str]:
        return {name for name in names_within(node) & self.bound if self._is_mutable(name)}

    def _is_mutable(self, name: str) -> bool:
        known = self.scope.locals.get(name)
        return not known or known.kind is not Kind.NUMBER


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    if not isinstance(node, ast.FunctionDef | ast.Lambda):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _own_nodes(child)
