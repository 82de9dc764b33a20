# mypy: ignore-errors
"""What an exported script may carry. Each takes only the definitions that it reaches, as text.

They are for a paper's author to read, so they are short and have no annotations.
"""

import math
import operator
import sys
from decimal import Decimal
from fractions import Fraction

import mpmath
import networkx

DIGITS = 50  # of each irrational value; the arithmetic around them is exact
RELATIONS = {"<": operator.lt, "<=": operator.le, "==": operator.eq}
RELATIONS.update({">": operator.gt, ">=": operator.ge, "!=": operator.ne})
CHECKS = {}  # the conditions met so far, by kind and name
Q = Fraction


class Comparison:
    """A truth value that remembers its sides."""

    def __init__(self, left, relation, right):
        self.left, self.relation, self.right = left, relation, right

    def __bool__(self):
        return bool(RELATIONS[self.relation](self.left, self.right))

    def __str__(self):
        left, right = readable(self.left), readable(self.right)
        if left == right and self.left != self.right:
            right += f", with left - right = {readable(self.left - self.right)},"
        return f"{left} {self.relation} {right}"


class Either:
    def __init__(self, *parts):
        self.parts = parts

    def __bool__(self):
        return any(self.parts)

    def __str__(self):
        return " or ".join(map(str, self.parts))


class Implication:
    def __init__(self, *parts):
        self.parts = parts

    def __bool__(self):
        return not self.parts[0] or bool(self.parts[1])

    def __str__(self):
        return "if {} then {}".format(*self.parts)


def readable(x):
    if not isinstance(x, Fraction):
        return str(x)
    decimals = f"{Decimal(int(x.numerator)) / int(x.denominator):.12g}"
    if max(abs(x.numerator), x.denominator) > 10**30:
        return f"about {decimals}"
    return str(x) if x.denominator == 1 else f"{x} ({'' if Fraction(decimals) == x else 'about '}{decimals})"


def entries(x):
    nested = hasattr(x, "__iter__") and not isinstance(x, str)
    return [leaf for item in x for leaf in entries(item)] if nested else [x]


def assume(condition, name=""):
    if isinstance(condition, str):
        condition, name = name, condition
    conditions = CHECKS.setdefault(("hypothesis", name or f"line {sys._getframe(1).f_lineno}"), [])
    conditions += entries(condition)
    if not all(conditions):
        conclude()


def state(condition, name=""):
    CHECKS.setdefault(("claim", name), []).extend(entries(condition))


def require(condition):
    """What the next operation needs in order to be defined."""
    CHECKS["definedness", ""] = [condition]
    conclude()


def conclude():
    """Prints each check, by its first failing condition if it has one."""
    for (kind, name), conditions in CHECKS.items():
        failing = [condition for condition in conditions if not condition]
        print(f"{kind} ({name})" if name else kind, "FAILS" if failing else "holds", sep=": ")
        for condition in failing[:1] or conditions * (len(conditions) == 1):
            if not isinstance(condition, bool):
                print("   ", condition, "is", "false" if failing else "true")
    if any(kind != "hypothesis" and not all(conditions) for (kind, _), conditions in CHECKS.items()):
        print("VIOLATED: these values are a counterexample.")
        sys.exit(0)
    sys.exit("No violation is shown at these values.")


def state_all(statement, name=""):
    """Whatever a claim returns or yields: conditions, named ones, and the links of a chain."""
    if isinstance(statement, tuple) and len(statement) == 2 and isinstance(statement[0], str):
        state_all(statement[1], f"{name}: {statement[0]}" if name else statement[0])
    elif hasattr(statement, "__next__"):
        try:
            while True:
                state_all(next(statement), name)
        except StopIteration as stop:
            state_all(stop.value, name)
    elif isinstance(statement, (list, tuple)) or hasattr(statement, "links"):
        state_all(iter(getattr(statement, "links", statement)), name)
    elif statement is not None:
        state(statement, name)


def insist(statement):
    """An assert in the claim: it states something, and guards what follows."""
    state_all(statement)
    if not all(all(conditions) for conditions in CHECKS.values()):
        conclude()


class chain:
    """A displayed calculation, with a check for each link."""

    def __init__(self, *items):
        relations = ["==" if relation == "=" else relation for relation in items[1::2]]
        links = map(compare, items[::2], relations, items[2::2])
        self.links = [(f"link {number}", link) for number, link in enumerate(links, 1)]

    def __bool__(self):
        return all(entries(link for _, link in self.links))


def compare(left, relation, right):
    return Comparison(left, relation, right)


def every(conditions):
    """Like all, but it keeps the condition that fails."""
    return next((condition for condition in conditions if not condition), True)


def note(**values):
    for name, value in values.items():
        print(name, "=", ", ".join(map(readable, entries(value))))


def increasing(array):
    """Strictly, along every axis."""
    if not hasattr(array, "__iter__"):
        return True
    rises = all(a < b for one, other in zip(array, array[1:]) for a, b in zip(entries(one), entries(other)))
    return rises and all(map(increasing, array))


def graph_on(vertices, edges):
    graph = networkx.empty_graph(vertices)
    graph.add_edges_from(edges)
    return graph


def elementwise(function, *arguments):
    if any(isinstance(argument, (list, tuple)) for argument in arguments):
        raise TypeError("this needs numpy")
    return function(*arguments)


def implies(hypothesis, conclusion):
    if hasattr(conclusion, "links"):
        conclusion.links = [(name, implies(hypothesis, link)) for name, link in conclusion.links]
        return conclusion
    return elementwise(Implication, hypothesis, conclusion)


def where(condition, if_true, if_false):
    return elementwise(lambda c, a, b: a if c else b, condition, if_true, if_false)


def minimum(*values):
    return min(entries(values[0])) if len(values) == 1 else elementwise(min, *values)


def maximum(*values):
    return max(entries(values[0])) if len(values) == 1 else elementwise(max, *values)


def floor(x):
    return elementwise(math.floor, x)


def ceil(x):
    return elementwise(math.ceil, x)


def normalize(weights):
    return [Fraction(weight) / sum(weights) for weight in weights]


def approximately(function, *arguments):
    """One of mpmath's functions, from fractions to a fraction."""
    with mpmath.workdps(DIGITS + 20):
        value = function(*(mpmath.mpf(x.numerator) / x.denominator for x in map(Fraction, arguments)))
        if not mpmath.isfinite(value) or mpmath.im(value):
            raise ArithmeticError("a log or a root is out of range")
        return Fraction(mpmath.nstr(value, DIGITS))


def rounded(x):
    """The exact fraction would grow too long."""
    return approximately(mpmath.mpf, x)


def power(base, exponent):
    def one(x, y):
        value, y = approximately(mpmath.power, x, y), Fraction(y)
        simple = value.limit_denominator(10**15)  # a rational root stays exact
        small = max(abs(y.numerator), y.denominator) < 100
        return simple if small and simple**y.denominator == Fraction(x) ** y.numerator else value

    return elementwise(one, base, exponent)


def sqrt(x):
    return power(x, Fraction(1, 2))


def log(x, base=None):
    return elementwise(lambda *values: approximately(mpmath.log, *values), *([x] if base is None else [x, base]))


def log2(x):
    return log(x, 2)


def xlogy(x, y):
    return elementwise(lambda a, b: a * log(b) if a else Fraction(0), x, y)


def exp(x):
    return elementwise(lambda value: approximately(mpmath.exp, value), x)


def sin(x):
    return elementwise(lambda value: approximately(mpmath.sin, value), x)


def cos(x):
    return elementwise(lambda value: approximately(mpmath.cos, value), x)


def tan(x):
    return elementwise(lambda value: approximately(mpmath.tan, value), x)


def asin(x):
    return elementwise(lambda value: approximately(mpmath.asin, value), x)


def acos(x):
    return elementwise(lambda value: approximately(mpmath.acos, value), x)


def atan(x):
    return elementwise(lambda value: approximately(mpmath.atan, value), x)


def sinh(x):
    return elementwise(lambda value: approximately(mpmath.sinh, value), x)


def cosh(x):
    return elementwise(lambda value: approximately(mpmath.cosh, value), x)


def tanh(x):
    return elementwise(lambda value: approximately(mpmath.tanh, value), x)


def eigenvalues(matrix):
    """Of a symmetric matrix, ascending."""
    with mpmath.workdps(DIGITS + 20):
        rows = [[mpmath.mpf(int(x.numerator)) / int(x.denominator) for x in row] for row in matrix]
        spectrum = mpmath.chop(mpmath.eigsy(mpmath.matrix(rows), eigvals_only=True), mpmath.mpf(10) ** -DIGITS)
        return vector(sorted(Fraction(mpmath.nstr(x, DIGITS)) for x in spectrum))


def eliminate(matrix):
    """The reduced row echelon form, and the pivots, negated where rows were swapped."""
    rows, pivots = [[Fraction(int(x.numerator), int(x.denominator)) for x in row] for row in matrix], []
    for column in range(len(rows[0]) if rows else 0):
        top = len(pivots)
        found = next((i for i in range(top, len(rows)) if rows[i][column]), None)
        if found is not None:
            rows[top], rows[found] = rows[found], rows[top]
            pivots.append(rows[top][column] * (1 if found == top else -1))
            unit = [x / rows[top][column] for x in rows[top]]
            rows = [[x - row[column] * y for x, y in zip(row, unit)] for row in rows]
            rows[top] = unit
    return rows, pivots


def matrix_rank(matrix):
    return len(eliminate(matrix)[1])


def det(matrix):
    pivots = eliminate(matrix)[1]
    return math.prod(pivots) if len(pivots) == len(matrix) else Fraction(0)


def inv(matrix):
    if not det(matrix):
        raise ArithmeticError("the matrix is singular")
    size = len(matrix)
    rows = eliminate([*row, *(int(i == j) for j in range(size))] for i, row in enumerate(matrix))[0]
    return vector([row[size:] for row in rows])


def vector(items):
    return list(items)


pi = approximately(lambda: +mpmath.pi)
e = exp(1)


def have(*steps):
    """A step of the proof, which plays no part in a counterexample."""


def use(lemma, /, **terms):
    """A citation in the proof, which plays no part in a counterexample."""


class Orbit:
    """The sequence from `start`, in which each term is `step` of the one before."""

    def __init__(self, step, start):
        self.step, self.terms = step, [start]

    def __getitem__(self, t):
        if isinstance(t, slice):
            return [self[index] for index in range(t.start or 0, t.stop, t.step or 1)]
        if t < 0:
            raise ArithmeticError("an orbit has no term before X[0]")
        while len(self.terms) <= t:
            self.terms.append(self.step(self.terms[-1]))
        return self.terms[t]


def tends_to(a, limit, C, rate):
    """The geometric bound that the limit rests on, for the first terms."""
    bounds = [compare(abs(a(t) - limit), "<=", C * rate**t) for t in range(16)]
    return [compare(0, "<=", rate), compare(rate, "<", 1), *bounds]
