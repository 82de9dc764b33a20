"""Executes statements. One pass of a loop stands for every pass, so only totals and recurrences are carried on."""

import ast
import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from verify.terms.binders import Scope, entry
from verify.terms.term import Term
from verify.trace.every_size import arithmetic, arrays, values
from verify.trace.every_size.expressions import Expressions
from verify.trace.every_size.frames import Frame, Generator, Tally, Unavailable, lasting
from verify.trace.every_size.recurrences import Recurrence
from verify.trace.every_size.source import assigned, has, may_lose_answer, own_nodes
from verify.trace.every_size.values import Instance, Once, Piece, Refused, condition

TALLIED: dict[type, str] = {ast.Add: "+", ast.Sub: "+", ast.Mult: "*"}
BINDERS = {"+": "sum", "*": "product"}
UNSET = Unavailable("may have no value here")
CARRIED = Unavailable("is carried to the next pass of a loop, or out of it; only a number set before the loop may be")


@dataclass(frozen=True)
class Return:
    value: Any


class Blocks(Expressions):
    top: Frame | None = None  # that of the claim itself
    must_return = False  # the claim has no other way to state something
    has_answers = False  # it returns a value somewhere, so only a bare `return` may give none
    loops = 0  # around the statement in hand, within its function

    def state(self, statement: Any) -> None:
        raise NotImplementedError

    def asserted(self, statement: Any, frame: Frame) -> None:
        raise NotImplementedError

    def block(self, nodes: Sequence[ast.stmt], frame: Frame) -> Return | None:
        """None if it ends without `return`, as it does at a `continue`."""
        for position, node in enumerate(nodes):
            if isinstance(node, ast.Continue):
                return None
            if isinstance(node, ast.If) and has([node], ast.Return, ast.Continue):
                # Either branch may skip what follows, so that becomes a part of both.
                return self.visit(node, frame, nodes[position + 1 :])
            if ending := self.visit(node, frame):
                return ending
        return None

    def _If(self, node: ast.If, frame: Frame, rest: Sequence[ast.stmt] = ()) -> Return | None:
        test = condition(self.visit(node.test, frame))
        if type(test) is bool:
            return self.block([*(node.body if test else node.orelse), *rest], frame)
        before, endings, names = frame.names, [], []
        for guard, body in ((test, node.body), (~test, node.orelse)):
            frame.names = before.copy()
            with self.run.inside(Scope(guard)):
                endings.append(self.block([*body, *rest], frame))
            names.append(frame.names)
        frame.names = {name: _merged(test, names[0][name], names[1][name]) for name in before}
        if not any(endings):
            return None
        if not all(endings) and self.loops:
            raise Refused("a loop is left by `return` under a symbolic condition")
        return Return(values.chosen(test, *(ending and lasting(ending.value) for ending in endings)))

    def _For(self, node: ast.For, frame: Frame) -> Return | None:
        frame.captured.clear()
        changed, items = assigned([node]), self.visit(node.iter, frame)
        # Python makes an iterator's items one pass at a time, and here they have all been made already.
        if node.orelse or (isinstance(items, Once) and not frame.captured.isdisjoint(changed)):
            raise Refused("a loop has an `else`, or changes what its own iterator reads")
        pieces = self.run.pieces(items)
        self.loops += 1
        try:
            if any(scopes for scopes, _ in pieces):
                self._every_pass(node, pieces, changed, frame)
                return None
            for _, item in pieces:
                self.assign(node.target, item, frame)
                if ending := self.block(node.body, frame):
                    return ending
            return None
        finally:
            self.loops -= 1

    def _every_pass(self, node: ast.For, pieces: list[values.Piece], changed: list[str], frame: Frame) -> None:
        if has(node.body, ast.Return):
            raise Refused("a loop of symbolic length is left by `return`; use all or any")
        before = {name: frame.names[name] for name in changed}
        tallies = {name: self._tally(node, name, value) for name, value in before.items()}
        numbers = [name for name, value in before.items() if values.is_scalar(value) and not values.is_condition(value)]
        is_plain = len(pieces) == 1 and [index is not None for _, index in pieces[0].scopes] == [True]
        if self.run.carrying and is_plain and any(not tallies[name] or _is_read(node, name) for name in numbers):
            self._recurrence(node, pieces[0], before, numbers, frame)
            return
        # The passes of several pieces may take turns, so that none of them is over before the next begins.
        take_turns = len(pieces) > 1 and any(index is not None for scopes, _ in pieces for _, index in scopes)
        sealed = "a loop over a comprehension with a second `for`" if take_turns else self.run.sealed
        for scopes, item in pieces:
            frame.names |= {name: tally or CARRIED for name, tally in tallies.items()}
            with self.run.inside(*scopes), self.run.setting(sealed=sealed):
                self.assign(node.target, item, frame)
                self.block(node.body, frame)
        for name, tally in tallies.items():
            total = before[name] if tally else CARRIED
            if tally and tally is not total:
                total = reduce(partial(arithmetic.binary, self.run, tally.sign), tally.parts, total)
            frame.names[name] = total

    def _recurrence(
        self, node: ast.For, piece: Piece, before: dict[str, Any], numbers: list[str], frame: Frame
    ) -> None:
        """The names that hold numbers before the loop must hold numbers after each pass."""
        run, ((count, index),) = self.run, piece.scopes
        assert index is not None
        run.require_length(count)
        others = {name: value if isinstance(value, Tally) else CARRIED for name, value in before.items()}
        sequences = tuple(map(run.sequence, numbers))
        frame.names |= others | {name: entry(sequence, index) for name, sequence in zip(numbers, sequences)}
        with run.inside(*piece.scopes):
            self.assign(node.target, piece.item, frame)
            self.block(node.body, frame)
        starts = tuple(values.term(before[name]) for name in numbers)
        steps = tuple(values.term(values.quantity(frame.read(name))) for name in numbers)
        recurrence = Recurrence(sequences, starts, index, steps)
        recurrence.require_closed([scope.position for scope in run.scopes])
        run.recurrences.append(recurrence)
        first = next(filter(recurrence.is_like, run.recurrences))
        frame.names |= others | {name: entry(sequence, count) for name, sequence in zip(numbers, first.sequences)}

    def _tally(self, loop: ast.For, name: str, start: Any) -> Tally | None:
        """A name is a total if the loop only ever adds to it, or only multiplies it."""
        if isinstance(start, Tally):  # of a loop around this one
            return start
        signs = [TALLIED[type(update[1])] for node in own_nodes(loop.body) if (update := _update(node, name))]
        if values.is_scalar(start) and len(signs) == assigned([loop]).count(name) and len(set(signs)) == 1:
            return Tally("is read before its loop has finished adding to it", signs[0], len(self.run.scopes))
        return None

    def _added(self, node: ast.stmt, target: ast.expr, frame: Frame) -> bool:
        """Adds to a total, if that is what the statement does."""
        tally = frame.names.get(target.id) if isinstance(target, ast.Name) else None
        if not (isinstance(target, ast.Name) and isinstance(tally, Tally) and (update := _update(node, target.id))):
            return False
        part = values.number(self.visit(update[0], frame))
        part = -part if isinstance(update[1], ast.Sub) else part
        tally.parts.append(arrays.folded(self.run, BINDERS[tally.sign], self.run.scopes[tally.depth :], part))
        return True

    def _Assign(self, node: ast.Assign, frame: Frame) -> None:
        if not self._added(node, node.targets[0], frame):
            value = self.visit(node.value, frame)
            for target in node.targets:
                self.assign(target, value if len(node.targets) == 1 else lasting(value), frame)

    def _AnnAssign(self, node: ast.AnnAssign, frame: Frame) -> None:
        if node.value:
            self.assign(node.target, self.visit(node.value, frame), frame)

    def _AugAssign(self, node: ast.AugAssign, frame: Frame) -> None:
        if not self._added(node, node.target, frame):
            if not (isinstance(node.target, ast.Name) and values.is_scalar(current := frame.read(node.target.id))):
                raise Refused(f"`{ast.unparse(node.target):.60}` is changed in place")
            self.assign(node.target, self.operate(node.op, current, self.visit(node.value, frame)), frame)

    def assign(self, target: ast.expr, value: Any, frame: Frame) -> None:
        owner = self.visit(target.value, frame) if isinstance(target, ast.Attribute) else None
        if isinstance(target, ast.Attribute) and isinstance(owner, Instance) and owner.open_at == len(self.run.scopes):
            if inspect.isdatadescriptor(inspect.getattr_static(owner.kind, target.attr, None)):
                raise Refused(f"{target.attr} is set through a property or a slot")
            if target.attr in owner.attributes or target.attr in owner.read:
                raise Refused(f"{target.attr} is set twice, or after it has been read")
            owner.attributes[target.attr] = lasting(value)
            return
        super().assign(target, value, frame)
        if isinstance(target, ast.Name) and isinstance(value, Term) and value.arguments and frame is self.top:
            self.run.names.setdefault(value, target.id)

    def _FunctionDef(self, node: ast.FunctionDef, frame: Frame) -> None:
        if node.decorator_list:
            raise Refused("a function inside another has a decorator")
        frame.names[node.name] = self.closure(node, frame)

    def _Return(self, node: ast.Return, frame: Frame) -> Return:
        value = node.value and self.visit(node.value, frame)
        if frame is not self.top:
            return Return(value)
        if value is not None:  # here, so that it has this line and the conditions of this branch
            self.state(value)
        elif self.must_return or (self.has_answers and node.value):
            self.run.require(False, "the claim returns a statement")
        return Return(None)

    def _Expr(self, node: ast.Expr, frame: Frame) -> None:
        if isinstance(node.value, ast.Yield) and node.value.value:
            self.state(self.visit(node.value.value, frame))
        elif isinstance(node.value, ast.YieldFrom):
            self.state(_yielded_from(self.visit(node.value.value, frame)))
        elif not isinstance(node.value, ast.Constant) and self.visit(node.value, frame) is not None:
            raise Refused("a value is computed and then dropped")

    def _Assert(self, node: ast.Assert, frame: Frame) -> None:
        self.asserted(self.visit(node.test, frame), frame)

    def _Pass(self, node: ast.Pass, frame: Frame) -> None:
        pass

    def _Raise(self, node: ast.Raise, frame: Frame) -> None:
        self.run.require(False, "no exception is raised")

    def body(self, function: ast.FunctionDef | ast.Lambda, frame: Frame) -> Any:
        """What it returns."""
        if isinstance(function, ast.Lambda):
            return self.visit(function.body, frame)
        for node in own_nodes(function.body):
            if isinstance(node, ast.Global | ast.Nonlocal):  # it acts even where it is not reached
                self.visit(node, frame)
        frame.names = dict.fromkeys(assigned(function.body), UNSET) | frame.names
        loops, self.loops = self.loops, 0
        ending = self.block(function.body, frame)
        self.loops = loops
        return ending and ending.value

    def drain(self, generator: Generator) -> None:
        if (returned := self.body(generator.syntax, generator.frame)) is not None:
            self.state(returned)
        elif generator.frame is not self.top and may_lose_answer(generator.syntax):
            raise Refused("a generator returns a statement in one place, and nothing in another")


def _yielded_from(source: Any) -> Any:
    """What `yield from` states."""
    match source:
        case tuple():
            return list(source)  # so that a name in it is no name
        case list() | values.Row() | values.Stream() | Once() | Generator() | values.Statements(is_iterable=True):
            return source
        case _ if values.is_condition(source):
            return source
    raise Refused(f"`yield from` cannot go through {values.described(source)}; write `yield`")


def _merged(test: Term, if_true: Any, if_false: Any) -> Any:
    if if_true is not if_false and (isinstance(if_true, Unavailable) or isinstance(if_false, Unavailable)):
        return UNSET
    return values.chosen(test, if_true, if_false)


def _update(node: ast.AST, name: str) -> tuple[ast.expr, ast.operator] | None:
    """The operand and the operator of `name += x` or `name = name + x`."""
    match node:
        case ast.AugAssign(ast.Name(target), operation, operand):
            source = target
        case ast.Assign([ast.Name(target)], ast.BinOp(ast.Name(source), operation, operand)):
            pass
        case _:
            return None
    return (operand, operation) if target == source == name and type(operation) in TALLIED else None


def _is_read(loop: ast.For, name: str) -> bool:
    """Other than by its own updates, each of which mentions it once, or twice as in `name = name + x`."""
    mentions = sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(loop))
    return mentions > sum(1 + isinstance(node, ast.Assign) for node in own_nodes(loop.body) if _update(node, name))
