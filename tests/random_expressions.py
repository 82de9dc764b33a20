"""Random expressions over the whole language: each is its text, and a function that gives its value."""

import math
from fractions import Fraction

from tests import oracle
from tests.oracle import PI, E, exp, floor, log, power, stepped

LITERALS = {
    "0": Fraction(0),
    "1": Fraction(1),
    "2": Fraction(2),
    "3": Fraction(3),
    "(-1)": Fraction(-1),
    "0.5": Fraction(1, 2),
    "0.1": Fraction(1, 10),
    "(2/3)": Fraction(2, 3),
}


def natural(x):
    return abs(int(floor(x)))


# Each template has its weight and its meaning. These keep rationals rational.
RATIONAL = {
    "({} + {})": (8, lambda a, b: a + b),
    "({} - {})": (8, lambda a, b: a - b),
    "({} * {})": (8, lambda a, b: a * b),
    "({} / {})": (3, lambda a, b: a / b),
    "({} // {})": (1, lambda a, b: floor(a / b)),
    "({} % {})": (1, lambda a, b: a - b * floor(a / b)),
    "min({}, {})": (3, min),
    "maximum({}, {})": (3, max),
    "abs({})": (3, abs),
    "(-{})": (1, lambda a: -a),
    "({} ** 2)": (4, lambda a: a * a),
    "({} ** 3)": (1, lambda a: a * a * a),
    "({} ** -1)": (1, lambda a: 1 / a),
    "({} ** 0)": (1, lambda a: Fraction(1)),
    "((-1) ** floor({}))": (3, lambda a: Fraction(1 - 2 * (natural(a) % 2))),
    "({} ** (floor({}) % 7 - 2))": (3, lambda a, b: power(a, floor(b) % 7 - 2)),
    "sqrt({} ** 2)": (1, abs),
    "floor({})": (1, floor),
    "ceil({})": (1, lambda a: stepped(math.ceil, a)),
    "int({})": (1, lambda a: stepped(int, a)),
    "round({})": (0.5, lambda a: stepped(round, a)),
    "math.comb(abs(floor({})), floor({}) % 4)": (0.5, lambda a, b: Fraction(math.comb(natural(a), int(floor(b)) % 4))),
    "math.factorial(floor({}) % 6)": (0.5, lambda a: Fraction(math.factorial(int(floor(a)) % 6))),
    "math.gcd(floor({}), floor({}))": (0.5, lambda a, b: Fraction(math.gcd(natural(a), natural(b)))),
    "math.isqrt(abs(floor({})))": (0.5, lambda a: Fraction(math.isqrt(natural(a)))),
}
IRRATIONAL = {
    "({} ** {})": (6, power),
    "((-2) ** {})": (2, lambda a: power(Fraction(-2), a)),
    "(abs({}) ** {})": (2, lambda a, b: power(abs(a), b)),
    "({} ** (1/3))": (1, lambda a: power(a, Fraction(1, 3))),
    "(abs({}) ** -1.5)": (1, lambda a: power(abs(a), Fraction(-3, 2))),
    "sqrt({})": (1, oracle.sqrt),
    "sqrt(abs({}))": (2, lambda a: oracle.sqrt(abs(a))),
    "exp({})": (3, exp),
    "(e ** {})": (0.5, lambda a: power(E, a)),
    "(pi * {})": (1, lambda a: PI * a),
    "log({})": (1, log),
    "log(1 + abs({}))": (2, lambda a: log(1 + abs(a))),
    "log2(abs({}))": (0.5, lambda a: log(abs(a)) / log(Fraction(2))),
    "log({}, {})": (0.5, lambda a, b: log(a) / log(b)),
    "xlogy({}, {})": (1, oracle.xlogy),
    "xlogy({}, abs({}))": (1, lambda a, b: oracle.xlogy(a, abs(b))),
    "sin({})": (2, oracle.sin),
    "cos({})": (2, oracle.cos),
    "tan({})": (1, lambda a: oracle.sin(a) / oracle.cos(a)),
    "atan({})": (0.5, oracle.atan),
    "asin({})": (0.5, oracle.asin),
    "acos({})": (0.5, lambda a: PI / 2 - oracle.asin(a)),
    "sinh({})": (1, lambda a: (exp(a) - exp(-a)) / 2),
    "cosh({})": (1, lambda a: (exp(a) + exp(-a)) / 2),
    "tanh({})": (1, oracle.tanh),
}
RELATIONS = {
    "({} < {})": lambda a, b: a < b,
    "({} <= {})": lambda a, b: a <= b,
    "({} >= {})": lambda a, b: a >= b,
    "({} > {})": lambda a, b: a > b,
    "({} == {})": lambda a, b: a == b,
    "({} != {})": lambda a, b: a != b,
}
MEMBERSHIPS = {
    "({} in ({}, {}))": lambda a, b, c: a == b or a == c,  # noqa: SIM109 (an interval has no identity to ask first)
    "({} not in [{}, 1])": lambda a, b: a != b and a != 1,
    "(floor({}) % 4 in {{0, 3}})": lambda a: floor(a) % 4 in (0, 3),
    "(floor({}) / 2 in range(-3, 6, 2))": lambda a: floor(a) in (-6, -2, 2, 6, 10),
}
# These take their operands unevaluated, so that a short circuit skips a division as Python's does.
LOGIC = {
    "({} and {})": lambda p, q: p() and q(),
    "({} or {})": lambda p, q: p() or q(),
    "({} & {})": lambda p, q: p() & q(),
    "({} | {})": lambda p, q: p() | q(),
    "implies({}, {})": lambda p, q: not p() or q(),
    "all([{}, {}])": lambda p, q: p() & q(),
    "any({} if k else {} for k in (1, 0))": lambda p, q: p() or q(),
    "(not {})": lambda p: not p(),
    "(~{})": lambda p: not p(),
}
MIXED = {
    "({1} if {0} else {2})": lambda p, a, b: a() if p() else b(),
    "where({}, {}, {})": lambda p, a, b: a() if p() else b(),
    "({1} + {0} * {2})": lambda p, a, b: a() + p() * b(),
}
NEARLY_TRUE = {
    "({0} <= {0} + abs({1}))": lambda x, y: True,
    "({0} < {0} + {1} ** 2)": lambda x, y: y != 0,
    "(2 * {0} * {1} <= {0} ** 2 + {1} ** 2)": lambda x, y: True,
    "(min({0}, {1}) <= ({0} + {1}) / 2)": lambda x, y: True,
    "({0} * 0.1 + {0} * 0.2 == {0} * 0.3 + 0 * {1})": lambda x, y: True,
    "({0} + {1} <= 12)": lambda x, y: x + y <= 12,
    "({0} * {1} >= 0)": lambda x, y: x * y >= 0,
}


def node(template, function, operands, lazy=False):
    """An expression is its text, and a function from the variables to its value."""

    def value(point):
        if lazy:
            return function(*[lambda own=own: own(point) for _, own in operands])
        return function(*[own(point) for _, own in operands])

    return template.format(*[text for text, _ in operands]), value


class Grammar:
    """`leaves` are the expressions of the variables."""

    def __init__(self, source, leaves, irrational):
        self.source, self.leaves = source, leaves
        self.operations = RATIONAL | IRRATIONAL if irrational else RATIONAL

    def number(self, depth):
        source = self.source
        if depth == 0 or source.random() < 0.2:
            if source.random() < 0.7:
                return source.choice(self.leaves)
            text = source.choice(list(LITERALS))
            return text, lambda point: LITERALS[text]
        if source.random() < 0.1:
            template = source.choice(list(MIXED))
            operands = [self.condition(depth - 1), self.number(depth - 1), self.number(depth - 1)]
            return node(template, MIXED[template], operands, lazy=True)
        (template,) = source.choices(list(self.operations), [weight for weight, _ in self.operations.values()])
        operands = [self.number(depth - 1) for _ in range(template.count("{}"))]
        return node(template, self.operations[template][1], operands)

    def condition(self, depth):
        kind = self.source.random()
        if depth and kind < 0.25:
            template = self.source.choice(list(LOGIC))
            operands = [self.condition(depth - 1) for _ in range(template.count("{}"))]
            return node(template, LOGIC[template], operands, lazy=True)
        a, b, c = (self.number(depth) for _ in range(3))
        if kind > 0.92:
            return node("({} < {} <= {})", lambda x, y, z: x() < y() <= z(), [a, b, c], lazy=True)
        if kind > 0.86:
            template = self.source.choice(list(MEMBERSHIPS))
            return node(template, MEMBERSHIPS[template], [a, b, c][: template.count("{}")])
        template = self.source.choice(list(RELATIONS))
        return node(template, RELATIONS[template], [a, b])

    def conclusion(self):
        """A random comparison is nearly always false, so most are built to be true or only just false."""
        if self.source.random() < 0.3:
            return self.condition(2)
        template = self.source.choice(list(NEARLY_TRUE))
        return node(template, NEARLY_TRUE[template], [self.number(2), self.number(1)])

    def needle(self, place):
        """False at most where the first variable is `place`, so a glance at a few instances misses it."""
        template = f"(({{}} != {place}) | {{}})"
        return node(template, lambda a, holds: a != place or holds, [self.leaves[0], self.condition(1)])
