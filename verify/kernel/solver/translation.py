"""From our terms to Z3's, with nothing left to Z3's own x/0, powers, roots, div or mod.

A number is a numerator over a product of denominators, so Z3 sees only polynomials. Translate a term only
once the steps that make it defined are settled: from then on its denominators are nonzero and its roots
exist.
"""

from collections import Counter
from fractions import Fraction
from typing import Any, NamedTuple

import z3

from verify.terms.goal import Goal
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, subterms

MAX_EXPONENT = 256
MAX_CONSTANT_BITS = 8192  # Python refuses to print much longer integers, and Z3 reads them as text


class Declined(Exception):
    """The goal has no translation that Z3 could use."""


class Ratio(NamedTuple):
    top: Any
    bottom: Counter[int]  # the id of a term in `Terms.denominators` -> its exponent


class Terms:
    """`definitions` holds what is true of the auxiliary unknowns. Unless `whole`, integers are relaxed."""

    def __init__(self, goal: Goal, context: z3.Context, whole: bool) -> None:
        self.context, self.whole = context, whole
        self.one = self._constant(1)
        self.terms: dict[Term, Any] = {}
        self.denominators: dict[int, Any] = {}
        self.definitions: list[Any] = []
        self.relaxed: list[Any] = []  # the unknowns that stand for integers
        self.abstract = False  # whether some operation is only bounded, so that a model may be spurious
        self.unknowns = 0
        self.variables = [self._unknown(variable.term.integer) for variable in goal.variables]
        self.terms |= {variable.term: _plain(unknown) for variable, unknown in zip(goal.variables, self.variables)}

    def condition(self, root: Term) -> Any:
        for term in subterms([root], self.terms):
            if term not in self.terms:
                self.terms[term] = self._translate(term)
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

    def _translate(self, term: Term) -> Any:
        operation = term.operation
        if term.rational is not None:
            return _plain(self._constant(term.rational))
        if operation == "bool":
            return z3.BoolVal(term.value, self.context)
        operands = [self.terms[argument] for argument in term.arguments]
        pattern: list[Any] = [operation, *operands]
        match pattern:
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
            case "pow", a, _ if term.arguments[1].operation == "const":
                return self._power(a, *term.arguments[1].value)
        return self._bounded(term)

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

    def _bounded(self, term: Term) -> Ratio:
        """An unknown, of which only the bounds in the table of operations are known."""
        row = OPERATIONS[term.operation]
        if row.bounds is None:
            raise Declined
        self.abstract |= not row.rational  # the bounds on a floor say all there is
        self.terms[term] = _plain(self._unknown(term.integer))
        self.definitions += [self.condition(bound) for bound in row.bounds(term, *term.arguments)]
        return self.terms[term]


def _plain(term: Any) -> Ratio:
    return Ratio(term, Counter())
