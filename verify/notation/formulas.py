"""Typesets a plain Python expression as LaTeX. What a reader might take in another sense is refused."""

import ast
import builtins
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from verify.language.claims import Claim
from verify.meaning.definitions import Definition, definition_of, locals_of
from verify.meaning.digests import is_users_function
from verify.notation.symbols import code, symbol_of
from verify.numbers.text import to_text
from verify.numbers.values import Q, e, pi
from verify.usercode.reach import is_cache

LOGIC, RELATION, MODULO, SUM, PRODUCT, POWER, ATOM = range(7)  # how tightly each binds
RELATIONS = {ast.Lt: "<", ast.LtE: r"\le", ast.Gt: ">", ast.GtE: r"\ge", ast.Eq: "=", ast.NotEq: r"\ne"}
CONNECTIVES = {ast.And: "and", ast.BitAnd: "and", ast.Or: "or", ast.BitOr: "or"}
LIBRARIES = ("builtins", "math", "verify")  # whose functions mean what their names say
OF_NUMBERS = {  # by the name and the number of arguments
    ("abs", 1): "|#1|",
    ("sqrt", 1): r"\sqrt{#1}",
    ("floor", 1): r"\lfloor #1 \rfloor",
    ("ceil", 1): r"\lceil #1 \rceil",
    ("log", 1): r"\ln(#1)",
    ("comb", 2): r"\binom{#1}{#2}",
    **{(name, 1): rf"\{name}(#1)" for name in ("exp", "sin", "cos", "tan")},
    **{(name, 2): rf"\{name}(#1, #2)" for name in ("min", "max", "gcd")},
}
OF_VECTORS = {"sum": r"\sum", "prod": r"\prod", "min": r"\min", "max": r"\max"}
INDEX_LETTERS = "ijklrsuvw"
MISSING = object()


class NotPlain(Exception):
    """The expression has no formula that is sure to mean the same."""


class Kind(Enum):
    NUMBER, VECTOR, ARRAY, TRUTH = range(4)
    UNKNOWN = 4  # the result of the user's own function, which the notation has named
    OTHER = 5  # a set, a list or a graph, on which Python's signs are not those of arithmetic


ARRAYS = (Kind.VECTOR, Kind.ARRAY)


class Formula(NamedTuple):
    latex: str
    level: int = ATOM
    kind: Kind = Kind.NUMBER

    def within(self, level: int) -> str:
        return self.latex if self.level >= level else f"({self.latex})"


@dataclass
class Scope:
    """What the names in one function stand for. A local that is None has no formula."""

    claim: Claim
    locals: dict[str, Formula | None] = field(default_factory=dict)
    outer: Mapping[str, Any] = field(default_factory=dict)
    text: str = ""  # of the file
    taken: frozenset[str] = frozenset()  # the symbols that no index may be

    def of(self, function: FunctionType) -> tuple["Scope", Definition]:
        """The scope of another function, in which no local is known yet."""
        if not is_users_function(function) or not (definition := definition_of(function.__code__)):
            raise NotPlain
        outer = vars(builtins) | function.__globals__
        for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
            outer[name] = MISSING
            with suppress(ValueError):  # the cell is empty
                outer[name] = cell.cell_contents
        unknown = dict.fromkeys(locals_of(definition.node))
        return Scope(self.claim, unknown, outer, "".join(definition.lines), self.taken), definition

    def called(self, function: FunctionType, call: ast.Call) -> tuple["Scope", Definition]:
        """The scope of a function, with its parameters standing for the arguments of this call."""
        inner, definition = self.of(function)
        if not any(isinstance(argument, ast.Starred) for argument in call.args):
            parameters = [parameter.arg for parameter in definition.node.args.posonlyargs + definition.node.args.args]
            given = dict(zip(parameters, call.args)) | {k.arg: k.value for k in call.keywords if k.arg in parameters}
            inner.locals |= {str(name): self.attempt(argument) for name, argument in given.items()}
        return inner, definition

    def value(self, node: ast.AST) -> Any:
        """Of a name from outside the function, or of a dotted name within a module; otherwise MISSING."""
        if isinstance(node, ast.Attribute) and isinstance(module := self.value(node.value), ModuleType):
            return vars(module).get(node.attr, MISSING)
        return (
            self.outer.get(node.id, MISSING) if isinstance(node, ast.Name) and node.id not in self.locals else MISSING
        )

    def source(self, node: ast.expr) -> str:
        lines = [line.encode() for line in self.text.split("\n")[node.lineno - 1 : node.end_lineno]]
        if len(lines) != 1:  # several lines may hold comments
            return ast.unparse(node)
        return lines[0][node.col_offset : node.end_col_offset].decode()

    def code(self, node: ast.expr) -> str:
        return code(self.source(node))

    def index(self, used: str = "", letters: str = INDEX_LETTERS) -> str:
        for letter in letters:
            if letter not in self.taken and letter not in used:
                return letter
        raise NotPlain

    def attempt(self, node: ast.expr) -> Formula | None:
        try:
            return self.formula(node)
        except NotPlain:
            return None

    def number(self, node: ast.expr) -> Formula:
        return _only(self.formula(node), Kind.NUMBER, Kind.UNKNOWN)

    def formula(self, node: ast.expr) -> Formula:
        """Raises NotPlain."""
        match node:
            case ast.Constant(value) if type(value) is int:
                return Formula(to_text(value))
            case ast.Constant(float()):  # as it is written, since its digits count
                digits, _, exponent = self.source(node).lower().replace("_", "").partition("e")
                return Formula(rf"{digits} \times 10^{{{int(exponent)}}}", SUM) if exponent else Formula(digits)
            case ast.Name(name) if known := self.locals.get(name):
                return known
            case ast.Name() | ast.Attribute():
                return _constant(self.value(node))
            case ast.UnaryOp(ast.USub(), operand):
                return Formula("-" + self.number(operand).within(PRODUCT), SUM)
            case ast.UnaryOp(ast.Not(), operand):
                return Formula(rf"\text{{not }} ({_only(self.formula(operand), Kind.TRUTH).latex})", LOGIC, Kind.TRUTH)
            case ast.BoolOp(sign, operands):
                return self._joined(CONNECTIVES[type(sign)], operands)
            case ast.BinOp(left, ast.BitAnd() | ast.BitOr() as sign, right):
                return self._joined(CONNECTIVES[type(sign)], [left, right])
            case ast.BinOp(left, sign, right):
                return _arithmetic(self.formula(left), sign, self.formula(right))
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp(test, body, otherwise):
                condition = _only(self.formula(test), Kind.TRUTH).latex
                one, other = self.number(body).latex, self.number(otherwise).latex
                return Formula(rf"({one} \text{{ if }} {condition} \text{{, else }} {other})")
            case ast.Subscript(array, ast.Constant(position)) if type(position) is int:
                entry = subscripted(_only(self.formula(array), Kind.VECTOR).within(ATOM), str(position))
                if entry not in self.taken:  # by a variable such as x_0
                    return Formula(entry)
            case ast.Call(function, arguments, []):
                return self._call(function, arguments)
        raise NotPlain

    def _joined(self, connective: str, operands: list[ast.expr]) -> Formula:
        parts = [_only(self.formula(operand), Kind.TRUTH).within(RELATION) for operand in operands]
        return Formula(rf" \text{{ {connective} }} ".join(parts), LOGIC, Kind.TRUTH)

    def _comparison(self, node: ast.Compare) -> Formula:
        sides = [_only(self.formula(s), Kind.NUMBER, Kind.UNKNOWN, *ARRAYS) for s in (node.left, *node.comparators)]
        signs = [RELATIONS.get(type(sign), "") for sign in node.ops]
        of_arrays = any(side.kind in ARRAYS for side in sides)
        if "" in signs or (of_arrays and r"\ne" in signs) or not all(map(_is_arithmetic, sides, signs, sides[1:])):
            raise NotPlain
        latex = sides[0].latex + "".join(f" {sign} {side.latex}" for sign, side in zip(signs, sides[1:]))
        if of_arrays:  # it is no single truth value, so it cannot be negated or joined
            return Formula(latex + r" \text{ in every entry}", LOGIC, Kind.OTHER)
        return Formula(latex, RELATION, Kind.TRUTH)

    def _call(self, callee: ast.expr, arguments: list[ast.expr]) -> Formula:
        function = self.value(callee)
        function = function.__wrapped__ if is_cache(function) else function
        name = getattr(function, "__name__", "")
        if is_users_function(function):
            written = ast.unparse(callee)  # its own name may be that of many, as with those that a function makes
            name = name if written.endswith(f".{name}") and name in self.claim.notation else written
            listed = ", ".join(f"#{number}" for number in range(1, len(arguments) + 1))
            template = symbol_of(self.claim, name)
            return self._filled(template if "#" in template else f"{template}({listed})", arguments, Kind.UNKNOWN)
        if str(getattr(function, "__module__", "")).partition(".")[0] not in LIBRARIES:
            raise NotPlain
        given = [self.formula(argument) for argument in arguments]
        if (name, len(given)) in OF_NUMBERS and all(one.kind is Kind.NUMBER for one in given):
            return self._filled(OF_NUMBERS[name, len(given)], arguments, Kind.NUMBER)
        if name in OF_VECTORS and [(one.kind, one.level) for one in given] == [(Kind.VECTOR, ATOM)]:
            index = self.index()
            return Formula(f"{OF_VECTORS[name]}_{index} {subscripted(given[0].latex, index)}", MODULO)
        raise NotPlain

    def _filled(self, template: str, arguments: list[ast.expr], kind: Kind) -> Formula:
        """As in a macro of LaTeX, #1 stands for the first argument."""
        for number, argument in enumerate(arguments, 1):
            if (slot := f"#{number}") in template:
                given = self.formula(argument)
                before, _, after = template.partition(slot)
                enclosed = before.rstrip().endswith((*"({|,", "floor", "ceil")) and template.count(slot) == 1
                enclosed &= after.lstrip().startswith((*")}|,", r"\|", r"\rfloor", r"\rceil"))
                template = template.replace(slot, given.latex if enclosed else given.within(ATOM))
        if "#" in template or len(arguments) > 9:
            raise NotPlain
        return Formula(template, ATOM, kind)


def subscripted(symbol: str, indices: str) -> str:
    is_bare = not any(mark in symbol for mark in "_^(")
    return f"{symbol if is_bare else f'({symbol})'}_{{{indices}}}" if indices else symbol


def _only(formula: Formula, *kinds: Kind) -> Formula:
    if formula.kind not in kinds:
        raise NotPlain
    return formula


def _is_arithmetic(left: Formula, sign: str, right: Formula) -> bool:
    """Two results of the user's functions may be sets or lists, which Python orders and multiplies in its own way."""
    if {left.kind, right.kind} != {Kind.UNKNOWN}:
        return True
    levels = {left.level, right.level}
    return SUM in levels or (levels == {ATOM} and sign in ("=", r"\ne"))


def _constant(value: Any) -> Formula:
    if value is pi or value is e:
        return Formula(r"\pi" if value is pi else r"\mathrm{e}")
    if type(value) not in (int, Q):
        raise NotPlain
    return Formula(to_text(value), ATOM if value.denominator == 1 and value >= 0 else SUM)


def _arithmetic(left: Formula, sign: ast.operator, right: Formula) -> Formula:
    kinds = {left.kind, right.kind}
    if isinstance(sign, ast.MatMult) and kinds == {Kind.VECTOR}:
        return Formula(rf"\langle {left.latex}, {right.latex} \rangle")
    # Arrays may be added to their like. Their other operations go entry by entry, which a formula would not say.
    adds = isinstance(sign, ast.Add | ast.Sub) and len(kinds) == 1 and left.kind in ARRAYS
    scales = isinstance(sign, ast.Mult | ast.Add | ast.Sub) and kinds == {Kind.NUMBER, Kind.UNKNOWN}
    if not (adds or scales or kinds == {Kind.NUMBER}):
        raise NotPlain
    kind = Kind.UNKNOWN if scales else left.kind
    match sign:
        case ast.Add() | ast.Sub():
            between = "+" if isinstance(sign, ast.Add) else "-"
            return Formula(f"{left.within(SUM)} {between} {right.within(PRODUCT)}", SUM, kind)
        case ast.Mult():
            # Side by side, 2 and 1/2 would be a mixed number, and m and (n + 1) the value of a function.
            is_coefficient = left.latex.isdigit() and right.latex[0].isalpha()
            between = " " if is_coefficient else r" \cdot "
            return Formula(left.within(PRODUCT) + between + right.within(POWER), PRODUCT, kind)
        case ast.Div():
            return Formula(rf"\frac{{{left.latex}}}{{{right.latex}}}", POWER)
        case ast.FloorDiv():
            return Formula(rf"\lfloor {left.within(PRODUCT)} / {right.within(ATOM)} \rfloor")
        case ast.Mod():
            return Formula(rf"{left.within(ATOM)} \bmod {right.within(ATOM)}", MODULO)
        case ast.Pow():
            base = f"({left.latex})" if "^" in left.latex else left.within(ATOM)
            return Formula(f"{base}^{{{right.latex}}}", POWER)
    raise NotPlain
