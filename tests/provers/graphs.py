"""Goals built directly, and a plain evaluator of them that shares nothing with the provers."""

import itertools
import math
import operator
from fractions import Fraction

from verify.kernel.theorem import check
from verify.provers import signs
from verify.terms.goal import Goal, Step, Variable
from verify.terms.term import as_term, make, variable


class Term:
    def __init__(self, graph, node):
        self.graph, self.node = graph, node

    def __add__(self, other):
        return self.graph.apply("add", self, other)

    def __sub__(self, other):
        return self.graph.apply("sub", self, other)

    def __rsub__(self, other):
        return self.graph.apply("sub", other, self)

    def __mul__(self, other):
        return self.graph.apply("mul", self, other)

    def __truediv__(self, other):
        return self.graph.apply("div", self, other)

    def __rtruediv__(self, other):
        return self.graph.apply("div", other, self)

    def __pow__(self, other):
        return self.graph.apply("pow", self, other)

    def __neg__(self):
        return self.graph.apply("neg", self)

    def __abs__(self):
        return self.graph.apply("abs", self)

    def __lt__(self, other):
        return self.graph.apply("lt", self, other)

    def __le__(self, other):
        return self.graph.apply("le", self, other)

    def __gt__(self, other):
        return self.graph.apply("lt", other, self)

    def __ge__(self, other):
        return self.graph.apply("le", other, self)

    def __eq__(self, other):
        return self.graph.apply("eq", self, other)

    def __ne__(self, other):
        return ~(self == other)

    def __invert__(self):
        return self.graph.apply("not", self)

    def __and__(self, other):
        return self.graph.apply("and", self, other)

    def __or__(self, other):
        return self.graph.apply("or", self, other)

    __radd__, __rmul__ = __add__, __mul__


class Graph:
    def __init__(self):
        self.variables, self.domain, self.steps = [], [], []

    @property
    def trace(self):
        return Goal(tuple(self.variables), tuple(self.domain), tuple(self.steps))

    def term(self, x):
        return x if isinstance(x, Term) else Term(self, as_term(x))

    def apply(self, operation, *operands):
        terms = [self.term(operand) for operand in operands]
        if operation in ("div", "floordiv"):
            self._step("defined", terms[1] != 0)
        elif operation == "log":
            self._step("defined", terms[0] > 0)
        elif operation == "xlogy":
            self._step("defined", (terms[0] == 0) | (terms[1] > 0))
        elif operation == "pow":
            base, exponent = terms[0], operands[1]
            if isinstance(exponent, Term):
                self._step("defined", base > 0)
            elif exponent.denominator > 1:
                self._step("defined", base >= 0 if exponent > 0 else base > 0)
            elif exponent < 0:
                self._step("defined", base != 0)
        return Term(self, make(operation, *(term.node for term in terms)))

    def real(self, gt=None, ge=None, lt=None, le=None, integer=False):
        x = Term(self, variable(len(self.variables), integer))
        self.variables.append(Variable(f"x{len(self.variables)}", x.node))
        for bound, relation in zip((gt, ge, lt, le), (operator.gt, operator.ge, operator.lt, operator.le)):
            if bound is not None:
                self.restrict(relation(x, bound))
        return x

    def reals(self, count, **bounds):
        return [self.real(**bounds) for _ in range(count)]

    def simplex(self, count, closed=False, total=1, integer=False):
        p = self.reals(count, **{"ge" if closed else "gt": 0}, integer=integer)
        self.restrict(sum(p) == total)
        return p

    def restrict(self, condition):
        self.domain.append(condition.node)

    def _step(self, kind, condition):
        self.steps.append(Step(kind, self.term(condition).node))

    def assume(self, condition):
        self._step("assume", condition)

    def state(self, condition):
        self._step("state", condition)
        return self.trace


def build(claim, *arguments):
    """The trace of a function that takes a graph and returns its last statement."""
    graph = Graph()
    return graph.state(claim(graph, *arguments))


def find_certificate(goal, work):
    attempt = signs.attempt(goal, work)
    return attempt.proof, attempt.spent


def check_certificate(goal, proof, **limit):
    check(goal, proof, **limit)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


EXACT = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    "floordiv": lambda a, b: Fraction(math.floor(a / b)),
    "pow": operator.pow,
    "where": lambda condition, a, b: a if condition else b,
    "lt": operator.lt,
    "le": operator.le,
    "eq": operator.eq,
    "not": operator.not_,
    "and": operator.and_,
    "or": operator.or_,
}


def evaluate(trace, point):
    """Each term's value, or None where it is undefined."""
    values = {}
    for term in trace.terms:
        if term.operation == "var":
            values[term] = Fraction(point[term.value[0]])
        elif term.operation in ("const", "bool"):
            values[term] = Fraction(*term.value) if term.operation == "const" else term.value
        else:
            operands = [values[argument] for argument in term.arguments]
            try:
                values[term] = None if None in operands else EXACT[term.operation](*operands)
            except ZeroDivisionError:
                values[term] = None
    return values


def outcome(trace, point):
    """One of "outside", "skipped", "fails" and "holds"."""
    values = evaluate(trace, point)
    whole = all(Fraction(x).denominator == 1 for x, v in zip(point, trace.variables) if v.term.integer)
    if not whole or not all(values[condition] for condition in trace.domain):
        return "outside"
    for step in trace.steps:
        if not values[step.condition]:
            return "skipped" if step.kind == "assume" else "fails"
    return "holds"


GRID = [Fraction(k, 2) for k in (-4, -2, 0, 1, 2, 4)]


def _random_domain(graph, source):
    kind = source.randrange(6)
    if kind == 0:
        return [*graph.simplex(2, closed=source.random() < 0.7), graph.real(gt=0)]
    if kind == 1:
        return graph.simplex(3, closed=True, total=2, integer=source.random() < 0.5)
    if kind == 2:  # a chain, or two variables above a third
        x, y, z = graph.real(**source.choice([{}, {"gt": 0}, {"ge": 0}, {"ge": -1}])), *graph.reals(2)
        for low, high in (x, y), (source.choice([x, y]), z):
            graph.restrict(low < high if source.random() < 0.5 else low <= high)
        return [x, y, z]
    ends = [{}, {"gt": 0}, {"ge": 0}, {"le": 0}, {"ge": -1}, {"ge": 0, "le": 1}, {"gt": -1, "le": 2}]
    return [graph.real(**source.choice(ends), integer=source.random() < 0.2) for _ in range(3)]


def _random_term(graph, source, variables, depth, operations):
    if not depth:
        return source.choice([*variables, *variables, graph.term(source.randint(-1, 2))])
    a, b = (_random_term(graph, source, variables, source.randrange(depth), operations) for _ in "ab")
    operation = source.choice(operations)
    if operation == "pow":
        return a ** source.choice([2, 2, 3, 0, -1])
    if operation == "where":
        return graph.apply("where", _random_condition(graph, source, variables, operations), a, b)
    return graph.apply(operation, *((a,) if operation in ("abs", "neg") else (a, b)))


def _random_condition(graph, source, variables, operations):
    a, b = (_random_term(graph, source, variables, source.randrange(2), operations[:3]) for _ in "ab")
    condition = source.choice([operator.lt, operator.le, operator.lt, operator.eq, operator.ne])(a, b)
    if source.random() < 0.25:
        join = source.choice([operator.and_, operator.or_])
        return join(condition, _random_condition(graph, source, variables, operations))
    return condition


POLYNOMIAL = ("add", "sub", "mul", "mul", "add")
EVERYTHING = (*POLYNOMIAL, "div", "abs", "neg", "min", "max", "where", "pow", "floordiv")


def near_misses(source, operations):
    """A claim that holds on a grid, and may be true, with two variants that fail at a point of that grid."""
    while True:
        graph = Graph()
        variables = _random_domain(graph, source)
        for _ in range(source.randrange(3)):
            graph.assume(_random_condition(graph, source, variables, operations))
        term = _random_term(graph, source, variables, 3, operations)
        trace, points = graph.trace, itertools.product(GRID, repeat=3)
        whole = Goal(domain=(term.node,))
        seen = [evaluate(whole, point)[term.node] for point in points if outcome(trace, point) == "holds"]
        if seen:
            break
    least = min(seen)
    goals = term >= least, term > least, (term >= least + Fraction(1, 1000)) | (term < least - 1)
    return [Goal(trace.variables, trace.domain, (*trace.steps, Step("state", g.node))) for g in goals]


def fails_on_grid(trace):
    return any(outcome(trace, point) == "fails" for point in itertools.product(GRID, repeat=3))


def _exp_tangent(graph):
    x = graph.real()
    return graph.apply("exp", x), 1 + x


def _binary(operation, bound, **ends):
    def sides(graph):
        x, y = graph.reals(2, **ends)
        return bound(graph.apply(operation, x, y), x, y)

    return sides


def _unary(operation, bound, **ends):
    def sides(graph):
        x = graph.real(**ends)
        return bound(graph.apply(operation, x), x)

    return sides


def _where(graph):
    x = graph.real()
    return graph.apply("where", x < 1, 2 - x, x), 1


# For each operation, two sides with left >= right everywhere, and with equality somewhere.
TIGHT = {
    "add": _binary("add", lambda r, x, y: (r, x), ge=0),
    "sub": _binary("sub", lambda r, x, y: (x, r), ge=0),
    "mul": _binary("mul", lambda r, x, y: (x, r), ge=0, le=1),
    "div": _binary("div", lambda r, x, y: (x, r), ge=1),
    "neg": _unary("neg", lambda r, x: (r, x), le=0),
    "abs": _unary("abs", lambda r, x: (r, -x)),
    "min": _binary("min", lambda r, x, y: (x + y, 2 * r)),
    "max": _binary("max", lambda r, x, y: (2 * r, x + y)),
    "floordiv": _binary("floordiv", lambda r, x, y: (r * y, x), lt=0),
    "pow": lambda graph: (graph.real(ge=0) ** Fraction(3, 2), 0),
    "exp": _exp_tangent,
    "log": _unary("log", lambda r, x: (x - 1, r), gt=0),
    "xlogy": _binary("xlogy", lambda r, x, y: (r * r, 0), gt=0),
    "sin": _unary("sin", lambda r, x: (r, -1)),
    "cos": _unary("cos", lambda r, x: (1 - r, 0)),
    "tanh": _unary("tanh", lambda r, x: (r * r, r**4)),
    "atan": _unary("atan", lambda r, x: (r * r * (r + 2), 0)),
    "where": _where,
    "pi": lambda graph: (graph.real(ge=0) * (graph.apply("pi") - 3), 0),
}


def tight(operation, strict):
    graph = Graph()
    left, right = TIGHT[operation](graph)
    return graph.state(left > right if strict else left >= right)
