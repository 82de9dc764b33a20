"""Traced values. Arithmetic on them builds terms; any use of their value abandons the trace."""

from typing import Any, NoReturn

import numpy as np

from verify.language.comparisons import Comparison
from verify.language.statements import Entry, implication, is_truth, truth
from verify.numbers.state import Untraceable, interrupt, state
from verify.numbers.values import Ball, Q, Real, apply, exact, is_symbolic, number
from verify.terms.operations import OPERATIONS
from verify.terms.term import FALSE, TRUE, Term, constant, make, subterms, variable
from verify.trace.positivity import Positivity

MAX_TERMS = 400_000
MAX_DEPTH = 50  # of the operations that make an irrational constant
BITWISE = "bitwise arithmetic has no traceable form"
BRANCHES = "a library function or a filter must know whether a condition on it holds"


class Builder:
    """What one trace has made so far."""

    def __init__(self) -> None:
        self.order: dict[Term, int] = {}  # when each term was first made, which settles the order of `a + b`
        self.operations = 0  # repeats included, as a plain run repeats them
        self.required: set[Term] = set()
        self.positivity = Positivity()
        self.absorbed: list[Term] = []  # conditions that a constant beside them made irrelevant
        self.small_integers: set[Term] = set()  # variables that could be traced once for each value

    def add(self, term: Term) -> Term:
        self.operations += 1
        if self.order.setdefault(term, len(self.order)) > MAX_TERMS:
            interrupt(Untraceable(f"the trace is past the limit of {MAX_TERMS:,} operations"))
        return term

    def variable(self, index: int, integer: bool) -> "Symbol":
        return Symbol(self, self.add(variable(index, integer)))

    def make(self, operation: str, *arguments: Term) -> "Symbol":
        row = OPERATIONS[operation]
        if row.commutative and self.order[arguments[0]] > self.order[arguments[1]]:
            arguments = arguments[::-1]
        return Symbol(self, self.add(make(operation, *arguments)), row.condition)

    def term(self, x: Any) -> Term:
        kind = type(x)
        if kind is Symbol:
            if x.builder is not self:
                interrupt(Untraceable("a value was kept from an earlier run"))
            return x.term
        if kind is int or kind is Q:
            return self.add(constant(x))
        if kind is bool or kind is np.bool_ or kind is Comparison:
            return self.add(TRUE if x else FALSE)
        return self._irrational(x, depth=0)

    def _irrational(self, ball: Ball, depth: int) -> Term:
        if ball.operation == "long":
            return self.term(ball.arguments[0])
        if depth > MAX_DEPTH or ball.operation not in OPERATIONS:
            interrupt(Untraceable("an irrational constant has no traceable form"))
        parts = [self._irrational(a, depth + 1) if isinstance(a, Ball) else self.term(a) for a in ball.arguments]
        return self.add(make(ball.operation, *parts))


def _quick(operation: str, general: Any) -> Any:
    """Most operations join two traced numbers, and need none of the checks in `apply`."""

    def method(self: "Symbol", other: Any) -> Any:
        if type(other) is Symbol and other.builder is self.builder and not (self.boolean or other.boolean):
            return self.builder.make(operation, self.term, other.term)
        # The claim's own operators turn truth values into numbers first, so this call is from a library.
        if self.boolean and is_truth(other):
            self.abandon("a library does arithmetic on bools, which numpy reads as logic; multiply them by 1 first")
        return general(self, other)

    return method


class Symbol(Real):
    __slots__ = ("boolean", "builder", "term")
    symbolic = True

    def __init__(self, builder: Builder, term: Term, boolean: bool = False) -> None:
        self.builder, self.term, self.boolean = builder, term, boolean

    __add__ = __radd__ = _quick("add", Real.__add__)
    __mul__ = __rmul__ = _quick("mul", Real.__mul__)
    __sub__ = _quick("sub", Real.__sub__)

    def __rsub__(self, other: Any) -> Any:
        return -(self - other) if self.boolean else Real.__rsub__(self, other)

    def record(self, operation: str, arguments: tuple[Any, ...]) -> Any:
        builder, a, b = self.builder, arguments[0], arguments[-1]
        if operation in ("<", "<=", ">", ">=", "==", "!="):
            left, right = builder.term(a), builder.term(b)
            # Where a diagnosis may read < as <=, even x < x must keep its sides.
            if left is right and not (operation in "<>" and state.recorder and state.recorder.variant.weakened):
                return "=" in operation and operation != "!="
            if operation in ("==", "!="):
                equal = builder.make("eq", left, right)
                return equal if operation == "==" else ~equal
            name = "le" if "=" in operation else "lt"
            return builder.make(name, left, right) if "<" in operation else builder.make(name, right, left)
        if operation == "floordiv" and type(b) is int and b == 1 and a.term.integer:
            return a
        if type(a) is not Symbol or type(b) is not Symbol:
            folded = _fold(operation, a, b)
            if folded is not None:
                return folded
        if operation == "pow" and type(b) is Symbol and builder.small_integers:
            b.abandon_if_structural()
        return builder.make(operation, *map(builder.term, arguments))

    def abandon_if_structural(self) -> None:
        """An exponent with a few values is better traced once for each, as a polynomial."""
        variables = {term for term in subterms([self.term]) if term.operation == "var"}
        if variables <= self.builder.small_integers:
            self.abandon("it is an exponent")

    def require(self) -> None:
        """This condition must hold for the operation in hand to be defined."""
        if self.is_conditional():
            state.marks += 1
            implication(state.recorder.path, self).require_everywhere()
        else:
            self.require_everywhere()

    def require_everywhere(self) -> None:
        if self.term not in self.builder.required and state.recorder is not None:
            self.builder.required.add(self.term)
            state.recorder.entries.append(Entry("defined", "", self))

    def unrequire(self) -> None:
        """No run does the operation that required this."""
        self.builder.required.discard(self.term)

    def is_conditional(self) -> bool:
        """Whether this condition of definedness arises on only some of the runs that the trace stands for."""
        if state.recorder is None or self.term in self.builder.required:
            return False
        return state.recorder.path is not None and not self.builder.positivity.shows(self.term)

    def harmless_off_path(self, operation: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """The arguments, with 1 for each where a run would not come here. A goal computes every value."""
        path, defined = state.recorder.path, OPERATIONS[operation].defined
        assert defined is not None
        state.marks += 1  # the result is right only on this path, so no cache may keep it
        kept = 1 if operation in ("div", "floordiv") else 0  # any numerator will do
        varying = [index >= kept and is_symbolic(x) for index, x in enumerate(arguments)]
        if defined(*[1 if varies else x for varies, x in zip(varying, arguments)]) is not True:
            self.abandon("it guards what may be undefined")
        arguments = tuple(path.select(x, 1) if varies else x for varies, x in zip(varying, arguments))
        defined(*arguments).require_everywhere()
        return arguments

    def number(self) -> Any:
        return self.select(1, 0) if self.boolean else self

    def select(self, if_true: Any, if_false: Any) -> Any:
        condition = truth(self)
        if is_truth(if_true) and is_truth(if_false):
            return (condition.rigid() & if_true) | ((~condition).rigid() & if_false)
        if (
            exact(if_true) is NotImplemented
            or exact(if_false) is NotImplemented
            or is_truth(if_true)
            or is_truth(if_false)
        ):
            self.abandon("it chooses between values that are not both numbers")
        branches = [self.builder.term(number(branch)) for branch in (if_true, if_false)]
        return self.builder.make("where", condition.term, *branches)

    def loosened(self) -> Any:
        """This condition with < read as <=."""
        operation, arguments = self.term.operation, self.term.arguments
        if operation in ("and", "or"):
            return self.builder.make(operation, *(Symbol(self.builder, a, True).loosened().term for a in arguments))
        if operation == "lt" and arguments[0] is arguments[1]:
            return Symbol(self.builder, self.builder.add(TRUE), True)
        return self.builder.make("le", *arguments) if operation == "lt" else self

    def rigid(self) -> Any:
        """The same condition, in a form that `loosened` leaves alone."""
        if self.term.operation not in ("lt", "and", "or"):
            return self
        return self.builder.make("not", (~self).term)

    def _connect(self, operation: str, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return NotImplemented
        if not (self.boolean and is_truth(other)):
            self.abandon(BITWISE)
        if type(other) is not Symbol:
            state.branches.settled = True
            if bool(other) == (operation == "and"):
                return self
            self.builder.absorbed.append(self.term)
            return bool(other)
        return self.builder.make(operation, self.term, self.builder.term(other))

    def __and__(self, other: Any) -> Any:
        return self._connect("and", other)

    def __or__(self, other: Any) -> Any:
        return self._connect("or", other)

    def __xor__(self, other: Any) -> Any:
        return (self | other) & ~(self & other) if type(other) is Symbol else self.abandon("^ has no traceable form")

    def __lshift__(self, other: Any) -> NoReturn:
        self.abandon(BITWISE)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__
    __rlshift__ = __rshift__ = __rrshift__ = __lshift__

    def __invert__(self) -> Any:
        if not self.boolean:
            self.abandon(BITWISE)
        operation, arguments = self.term.operation, self.term.arguments
        if operation == "not":
            return Symbol(self.builder, arguments[0], True)
        if operation in ("lt", "le"):
            return self.builder.make("le" if operation == "lt" else "lt", *arguments[::-1])
        return self.builder.make("not", self.term)

    def __trunc__(self) -> Any:
        value = self.number()
        if value.builder.small_integers:
            value.abandon_if_structural()
        return (value >= 0).select(apply("floordiv", value, 1), -apply("floordiv", -value, 1))

    def abandon(self, why: str) -> NoReturn:
        interrupt(Untraceable(f"a variable's value is needed: {why}", self.term))

    def __bool__(self) -> NoReturn:
        self.abandon(BRANCHES)

    def __index__(self) -> NoReturn:
        self.abandon("it is an index, a count or goes to a function of ints; if it has few values, use Sizes")

    def __hash__(self) -> NoReturn:
        self.abandon("it goes into a set, a dict or a cache")

    def __float__(self) -> NoReturn:
        self.abandon("it is turned into a float")

    def __repr__(self) -> NoReturn:
        self.abandon("it is turned into text")

    def __format__(self, spec: str) -> NoReturn:
        self.abandon("it is turned into text")

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        self.abandon(f"its attribute {name} is read")

    __int__ = __index__


def _fold(operation: str, a: Any, b: Any) -> Any:
    """Arithmetic with 0 and 1. A `require` has been recorded already, so dropping a value is safe."""
    first = a if type(a) in (int, Q) else None
    second = b if type(b) in (int, Q) else None
    if (second == 0 and operation in ("add", "sub")) or (second == 1 and operation in ("mul", "div", "pow")):
        return a
    if (first == 0 and operation == "add") or (first == 1 and operation == "mul"):
        return b
    if (first == 0 and operation in ("mul", "div", "xlogy")) or (second == 0 and operation == "mul"):
        return Q(0)
    return Q(1) if second == 0 and operation == "pow" else None
