"""From a trace to Z3 terms, with nothing left to Z3's own x/0, powers, roots, div or mod.

A number is a numerator over a product of denominators, so Z3 sees only polynomials. Translate a node only
once the steps that make it defined are settled: from then on its denominators are nonzero and its roots
exist.
"""

from collections import Counter
from fractions import Fraction
from typing import Any, NamedTuple

import z3

from verify.terms.graph import Trace, reachable

MAX_EXPONENT = 256
MAX_CONSTANT_BITS = 8192  # Python refuses to print much longer integers, and Z3 reads them as text


class Declined(Exception):
    """The trace has no translation that Z3 could use."""


class Ratio(NamedTuple):
    top: Any
    bottom: Counter[int]  # the id of a term in `Terms.denominators` -> its exponent


class Terms:
    """`definitions` holds what is true of the auxiliary unknowns. Unless `whole`, integers are relaxed."""

    def __init__(self, trace: Trace, context: z3.Context, whole: bool) -> None:
        self.nodes, self.context, self.whole = trace.nodes, context, whole
        self.one = self._constant(1)
        self.terms: dict[int, Any] = {}
        self.denominators: dict[int, Any] = {}
        self.definitions: list[Any] = []
        self.relaxed: list[Any] = []  # the unknowns that stand for integers
        self.abstract = False  # whether some operation is only bounded, so that a model may be spurious
        self.unknowns = 0
        self.variables = [self._unknown(variable.integer) for variable in trace.variables]

    def condition(self, root: int) -> Any:
        for index in reachable(self.nodes, [root]):
            if index not in self.terms:
                self.terms[index] = self._translate(self.nodes[index])
        return self.terms[root]

    def _constant(self, number: Fraction | int) -> Any:
        if max(number.numerator.bit_length(), number.denominator.bit_length()) > MAX_CONSTANT_BITS:
            raise Declined
        return z3.RealVal(str(number), self.context)

    def _unknown(self, integer: bool = False) -> Any:
        self.unknowns += 1
        if integer and self.whole:
            return z3.ToReal(z3.Int(f"n{self.unknowns}", self.context))
        unknown = z3.Real(f"x{self.unknowns}", self.context)
        if integer:
            self.relaxed.append(unknown)
        return unknown

    def _translate(self, node: tuple[Any, ...]) -> Any:
        operation = node[0]
        if operation == "var":
            return _plain(self.variables[node[1]])
        if operation == "const":
            return _plain(self._constant(Fraction(node[1], node[2])))
        if operation == "bool":
            return z3.BoolVal(node[1], self.context)
        operands = [self.terms[index] for index in node[1:]]
        match operation, *operands:
            case "not", a:
                return z3.Not(a)
            case "and", a, b:
                return z3.And(a, b)
            case "or", a, b:
                return z3.Or(a, b)
            case (("lt" | "le" | "eq"), a, b):
                return self._compare(operation, a, b)
            case (("add" | "sub"), a, b):
                x, y, bottom = self._together(a, b)
                return Ratio(x + y if operation == "add" else x - y, bottom)
            case "neg", a:
                return Ratio(-a.top, a.bottom)
            case "mul", a, b:
                return Ratio(a.top * b.top, a.bottom + b.bottom)
            case "div", a, b:
                return self._divide(a, b)
            case "abs", a:
                minus = Ratio(-a.top, a.bottom)
                return self._choose(self._compare("le", minus, a), a, minus)
            case "min", a, b:
                return self._choose(self._compare("le", a, b), a, b)
            case "max", a, b:
                return self._choose(self._compare("le", a, b), b, a)
            case "where", condition, a, b:
                return self._choose(condition, a, b)
            case "floordiv", a, b:
                floor, quotient = self._unknown(integer=True), self._divide(a, b)
                self.definitions.append(self._compare("le", _plain(floor), quotient))
                self.definitions.append(self._compare("lt", quotient, _plain(floor + 1)))
                return _plain(floor)
            case "pow", a, _ if self.nodes[node[2]][0] == "const":
                return self._power(a, *self.nodes[node[2]][1:])
        return self._bound(operation, operands)

    def _times(self, term: Any, factors: Counter[int]) -> Any:
        if factors.total() > MAX_EXPONENT:
            raise Declined
        return z3.Product(term, *(self.denominators[i] for i in factors.elements())) if factors else term

    def _together(self, a: Ratio, b: Ratio) -> tuple[Any, Any, Counter[int]]:
        bottom = a.bottom | b.bottom
        return self._times(a.top, bottom - a.bottom), self._times(b.top, bottom - b.bottom), bottom

    def _divide(self, a: Ratio, b: Ratio) -> Ratio:
        top = self._times(a.top, b.bottom - a.bottom)
        self.denominators[b.top.get_id()] = b.top
        return Ratio(top, a.bottom - b.bottom + Counter([b.top.get_id()]))

    def _compare(self, relation: str, a: Ratio, b: Ratio) -> Any:
        x, y, bottom = self._together(a, b)
        if relation == "eq":
            return x == y
        forwards, backwards = (x < y, y < x) if relation == "lt" else (x <= y, y <= x)
        odd = Counter(factor for factor, exponent in bottom.items() if exponent % 2)
        return z3.If(self._times(self.one, odd) > 0, forwards, backwards) if odd else forwards

    def _choose(self, condition: Any, a: Ratio, b: Ratio) -> Ratio:
        x, y, bottom = self._together(a, b)
        return Ratio(z3.If(condition, x, y), bottom)

    def _power(self, base: Ratio, numerator: int, denominator: int) -> Ratio:
        if max(abs(numerator), denominator) > MAX_EXPONENT:
            raise Declined
        if denominator > 1:
            root = _plain(self._unknown())
            self.definitions += [root.top >= 0, self._compare("eq", self._power(root, denominator, 1), base)]
            base = root
        if numerator < 0:
            base = self._divide(_plain(self.one), base)
        count = abs(numerator)
        bottom = Counter({factor: exponent * count for factor, exponent in base.bottom.items()})
        return Ratio(z3.Product(self.one, *[base.top] * count), +bottom)

    def _bound(self, operation: str, operands: list[Ratio]) -> Ratio:
        """A transcendental value is an unknown with a few true bounds."""
        self.abstract = True
        y = self._unknown()
        zero = _plain(self._constant(0))
        x = operands[0] if operands else zero
        match operation:
            case "pi":
                self.definitions += [106 * y > 333, 113 * y < 355]
            case "exp":
                self.definitions += [y > 0, self._compare("le", x, _plain(y - 1))]
            case "log":
                reciprocal = self._divide(_plain(self.one), x)
                self.definitions.append(self._compare("le", _plain(y + 1), x))
                self.definitions.append(self._compare("le", _plain(1 - y), reciprocal))
            case "sin" | "cos" | "tanh":
                self.definitions += [y >= -1, y <= 1]
            case "pow":
                self.definitions.append(z3.Implies(self._compare("lt", zero, x), y > 0))
            case "xlogy":
                pass
            case _:
                raise Declined
        return _plain(y)


def _plain(term: Any) -> Ratio:
    return Ratio(term, Counter())
