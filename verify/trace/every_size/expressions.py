"""Evaluates expressions. Each kind that is known has a method here, and any other is refused."""

import ast
from collections.abc import Callable
from typing import Any

from verify.exact.rewrite import RELATIONS
from verify.exact.skipping import SKIPPING
from verify.terms.binders import Scope
from verify.terms.term import Term
from verify.trace.every_size import arithmetic, arrays, values
from verify.trace.every_size.frames import Closure, Frame, Unavailable, lasting
from verify.trace.every_size.recording import Recording, generic_row
from verify.trace.every_size.source import Function, assigned, literal
from verify.trace.every_size.values import Once, Piece, Refused, Stream, condition, negation

SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.BitAnd: "&",
    ast.BitOr: "|",
}


class Expressions:
    def __init__(self, run: Recording) -> None:
        self.run = run

    def call(self, function: Any, arguments: list[Any], options: dict[str, Any]) -> Any:
        raise NotImplementedError

    def attribute(self, owner: Any, name: str) -> Any:
        raise NotImplementedError

    def visit(self, node: Any, frame: Frame, *more: Any) -> Any:
        self.run.tick()
        with self.run.setting(line=(frame.filename, node.lineno)):
            try:
                if (method := getattr(self, f"_{type(node).__name__}", None)) is None:
                    raise Refused(f"`{ast.unparse(node).splitlines()[0]:.60}` is outside the Python that it knows")
                return method(node, frame, *more)
            except Refused as refusal:
                refusal.line = refusal.line or self.run.line
                raise
            except (TypeError, ValueError, LookupError) as error:
                unknown = Refused(f"symbolic values make it raise {type(error).__name__}")
                unknown.line = self.run.line
                raise unknown from error

    def under(self, test: Any, compute: Callable[[], Any]) -> Any:
        """What a run computes only where the test holds."""
        with self.run.inside(*([] if test is True else [Scope(test)])):
            return compute()

    def assign(self, target: ast.expr, value: Any, frame: Frame) -> None:
        if isinstance(target, ast.Name):
            frame.names[target.id] = lasting(value)
            if isinstance(value, Term) and value.operation == "var":
                self.run.names.setdefault(value, target.id)
        elif isinstance(target, ast.Tuple | ast.List):
            items = values.listed(value.items if isinstance(value, Once) else value)
            if items is None or len(items) != len(target.elts):
                raise Refused("only a sequence of known length can be unpacked, into as many names")
            for part, item in zip(target.elts, items):
                self.assign(part, item, frame)
        else:
            raise Refused(f"`{ast.unparse(target):.60}` is changed in place; build the value with a comprehension")

    def closure(self, node: Function, frame: Frame) -> Closure:
        declared = node.args
        positional = zip(reversed([*declared.posonlyargs, *declared.args]), reversed(declared.defaults))
        defaults = [*positional, *zip(declared.kwonlyargs, declared.kw_defaults)]
        return Closure(node, frame, {name.arg: lasting(self.visit(value, frame)) for name, value in defaults if value})

    # Names and literals

    def _Constant(self, node: ast.Constant, frame: Frame) -> Any:
        return literal(frame.filename, node) if type(node.value) is float else node.value

    def _Name(self, node: ast.Name, frame: Frame) -> Any:
        return frame.read(node.id)

    def _Attribute(self, node: ast.Attribute, frame: Frame) -> Any:
        return self.attribute(self.visit(node.value, frame), node.attr)

    def _Lambda(self, node: ast.Lambda, frame: Frame) -> Any:
        return self.closure(node, frame)

    def _Tuple(self, node: ast.Tuple, frame: Frame) -> Any:
        return tuple(self._items(node.elts, frame))

    def _List(self, node: ast.List, frame: Frame) -> Any:
        return self._items(node.elts, frame)

    def _items(self, nodes: list[ast.expr], frame: Frame) -> list[Any]:
        items = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                items.append(self.visit(node, frame))
            elif (known := values.listed(self.visit(node.value, frame))) is not None:
                items += known
            else:
                raise Refused("* unpacks a sequence whose length is not known")
        return items

    def _JoinedStr(self, node: ast.JoinedStr, frame: Frame) -> Any:
        parts = [self.visit(p.value if isinstance(p, ast.FormattedValue) else p, frame) for p in node.values]
        plain = all(
            not isinstance(p, ast.FormattedValue) or (p.conversion < 0 and not p.format_spec) for p in node.values
        )
        if not plain or not all(type(part) in (str, int) for part in parts):
            raise Refused("a symbolic value is turned into text")
        return "".join(map(str, parts))

    # Operators

    def _BinOp(self, node: ast.BinOp, frame: Frame) -> Any:
        return self.operate(node.op, self.visit(node.left, frame), self.visit(node.right, frame))

    def operate(self, operation: ast.operator, a: Any, b: Any) -> Any:
        lasting([a, b])  # repeating a list would repeat an iterator in it
        if isinstance(operation, ast.MatMult):
            return arrays.matrix_product(self.run, a, b)
        if type(operation) not in SIGNS:
            raise Refused("bitwise arithmetic has no symbolic form")
        return arithmetic.binary(self.run, SIGNS[type(operation)], a, b)

    def _UnaryOp(self, node: ast.UnaryOp, frame: Frame) -> Any:
        x = self.visit(node.operand, frame)
        if isinstance(node.op, ast.Not):
            return negation(condition(x))
        if isinstance(node.op, ast.Invert):
            return values.marked(arithmetic.unary(self.run, arithmetic.inverted, x), ambiguous=True)
        if isinstance(node.op, ast.UAdd):
            return arithmetic.unary(self.run, values.quantity, x)
        return arithmetic.unary(self.run, lambda entry: -values.number(entry), x)

    def _BoolOp(self, node: ast.BoolOp, frame: Frame) -> Any:
        """Each operand is evaluated only where those before it left the answer open."""
        is_and, still_open = isinstance(node.op, ast.And), True
        for operand in node.values:
            if still_open is False:
                break
            value = self.under(still_open, lambda: self.visit(operand, frame))  # noqa: B023 (it is called at once)
            if not (values.is_condition(value) or isinstance(value, values.Statements)):
                raise Refused("`and` or `or` stands between values that are not conditions")
            still_open = values.conjunction([still_open, condition(value) if is_and else negation(condition(value))])
        return still_open if is_and else negation(still_open)

    def _Compare(self, node: ast.Compare, frame: Frame) -> Any:
        sides = [self.visit(node.left, frame)]
        result: Any = True
        for relation, operand in zip(node.ops, node.comparators):
            if result is False:
                break
            guard = True if values.is_array(result) else result
            sides.append(self.under(guard, lambda: self.visit(operand, frame)))  # noqa: B023 (it is called at once)
            link = self._relate(relation, *sides[-2:])
            result = link if result is True else arithmetic.binary(self.run, "&", result, link)
        return result

    def _relate(self, relation: ast.cmpop, a: Any, b: Any) -> Any:
        if type(relation) in RELATIONS:
            return arithmetic.compared(self.run, RELATIONS[type(relation)], a, b)
        if isinstance(relation, ast.Is | ast.IsNot):
            if not (a is None or b is None) or isinstance(a, values.Either) or isinstance(b, values.Either):
                raise Refused("`is` compares with something other than None")
            return (a is b) == isinstance(relation, ast.Is)
        matches = [p._replace(item=arithmetic.compared(self.run, "==", a, p.item)) for p in self.run.pieces(b)]
        found = arrays.holds_for_some(self.run, Stream(matches))
        return found if isinstance(relation, ast.In) else negation(found)

    def _IfExp(self, node: ast.IfExp, frame: Frame) -> Any:
        test = condition(self.visit(node.test, frame))
        if type(test) is bool:
            return self.visit(node.body if test else node.orelse, frame)
        if_true = lasting(self.under(test, lambda: self.visit(node.body, frame)))
        return values.chosen(test, if_true, lasting(self.under(~test, lambda: self.visit(node.orelse, frame))))

    def _Subscript(self, node: ast.Subscript, frame: Frame) -> Any:
        return arrays.subscript(self.run, self.visit(node.value, frame), self.visit(node.slice, frame))

    def _Slice(self, node: ast.Slice, frame: Frame) -> Any:
        return slice(*(part and self.visit(part, frame) for part in (node.lower, node.upper, node.step)))

    def _Call(self, node: ast.Call, frame: Frame) -> Any:
        function, options = self.visit(node.func, frame), dict[str, Any]()
        skips = any(function is known for known in SKIPPING)
        with self.run.setting(sealed="an argument of implies or where" if skips else self.run.sealed):
            arguments = self._items(node.args, frame)
        for keyword in node.keywords:
            value = self.visit(keyword.value, frame)
            if keyword.arg is None and type(value) is not dict:
                raise Refused("** unpacks something other than a function's own keywords")
            options |= value if keyword.arg is None else {keyword.arg: value}
        return self.call(function, arguments, options)

    # Comprehensions

    def _GeneratorExp(self, node: ast.GeneratorExp, frame: Frame) -> Any:
        return Once(self._ListComp(node, frame))

    def _ListComp(self, node: ast.ListComp | ast.GeneratorExp, frame: Frame) -> Any:
        run, depth, pieces = self.run, len(self.run.scopes), list[Piece]()
        unset = Unavailable("is read outside its pass of the comprehension")
        inner = Frame(frame.origin, frame, dict.fromkeys(assigned(loop.target for loop in node.generators), unset))
        targets = [name for loop in node.generators for name in set(assigned([loop.target]))]
        read = {name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Load)}
        if any(targets.count(name) > 1 for name in read):  # one pass would hand its value on to the next
            raise Refused("two loops of a comprehension have the same variable")

        def go_through(clauses: list[Any], outer: Frame) -> None:
            """The clauses are its loops and its conditions, in order."""
            if not clauses:
                pieces.append(Piece(tuple(run.scopes[depth:]), lasting(self.visit(node.elt, inner))))
            elif isinstance(loop := clauses[0], ast.comprehension):
                for scopes, item in run.pieces(self.visit(loop.iter, outer)):
                    with run.inside(*scopes):
                        self.assign(loop.target, item, inner)
                        go_through(clauses[1:], inner)
                inner.names |= dict.fromkeys(assigned([loop.target]), unset)
            elif (test := condition(self.visit(clauses[0], inner))) is not False:
                self.under(test, lambda: go_through(clauses[1:], inner))

        with run.setting(sealed="a comprehension"):
            go_through([clause for loop in node.generators for clause in (loop, *loop.ifs)], frame)
        if not any(scopes for scopes, _ in pieces):
            return [item for _, item in pieces]
        match pieces:
            case [Piece([Scope(length, Term() as index)], item)]:
                return generic_row(length, index, item, "list")
        return Stream(pieces)
