"""From a trace to values and formulas. Standard library only.

Whatever is not a rational function becomes a fresh atom, together with facts that are true of it. A node is
expanded only when a step needs it, and so after the steps that show it to be defined: a square root's fact
r * r == x can never be used to show that x >= 0.
"""

from collections import Counter
from fractions import Fraction
from itertools import takewhile
from typing import Any

from verify.kernel.signs.polynomials import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    POSITIVE,
    ZERO,
    Facts,
    Formula,
    Rejected,
    Value,
    Work,
    negated,
    power,
    times,
)
from verify.terms.graph import Trace, arguments, reachable

ONE: Value = (1, {})
SUMS = ("add", "sub", "neg")
KEEP_INTEGERS = (*SUMS, "mul", "abs", "min", "max")
RELATIONS = {"lt": POSITIVE, "le": NONNEGATIVE, "eq": ZERO}  # the signs of right minus left


class Expansion:
    """Expands the nodes of one trace. `facts` starts out holding the domain and the opening hypotheses."""

    def __init__(self, trace: Trace, homogeneous: bool, work: Work) -> None:
        work.charge(50 + len(trace.nodes))
        self.nodes = trace.nodes
        self.facts = Facts(work)
        # Only what the steps need is counted, so that stray nodes never change the numbering of factors.
        needed = reachable(trace.nodes, [*trace.domain, *(step.node for step in trace.steps)])
        self.uses = Counter(argument for index in needed for argument in arguments(trace.nodes[index]))
        self.values: dict[int, Value] = {}
        self.formulas: dict[tuple[int, bool], Formula] = {}
        self.named: dict[Any, Value] = {}  # the atom for an operation on given values
        self.integers = {variable.node for variable in trace.variables if variable.integer}
        # For the search; the checker reads none of these three.
        self.blocks: list[int] = []  # the factor that is the sum of each simplex
        self.definitions: dict[int, range] = {}  # atom -> where its facts are in `facts.learned`
        self.piecewise: dict[int, tuple[str, int]] = {}  # atom -> its operation, its index in `facts.choices`

        opening = [step.node for step in takewhile(lambda step: step.kind == "assume", trace.steps)]
        self.steps = trace.steps[len(opening) :]
        self._choose_coordinates([v.node for v in trace.variables], trace.domain + opening, homogeneous)
        edges = []
        for condition in trace.domain:
            operation, *sides = self.nodes[condition]
            if operation in ("lt", "le") and all(ends := [self._unit(side) for side in sides]):
                edges.append((ends[0], ends[1], operation == "lt"))
            else:
                self.facts.assume(self.formula(condition))
        self.facts.assume_order(edges)
        for condition in opening:
            self.facts.assume(self.formula(condition))
        self.facts.revisit()

    def _choose_coordinates(self, variables: list[int], conditions: list[int], homogeneous: bool) -> None:
        """Write the variables in atoms that the domain will make nonnegative.

        Each substitution can take every value that the conditions allow, and the conditions are assumed
        afterwards in the ordinary way, so a poor choice here loses proofs but cannot make a wrong one.
        """
        facts, values = self.facts, self.values
        lower: dict[int, Fraction] = {}
        upper: dict[int, Fraction] = {}
        orders, simplices = [], []
        for condition in conditions:
            operation, *sides = self.nodes[condition]
            if operation not in RELATIONS or not (linear := self._linear(*sides)):
                continue
            weights, constant = linear
            if operation == "eq":
                if set(weights.values()) in ({1}, {-1}) and (total := -constant * max(weights.values())) > 0:
                    simplices.append((sorted(weights), total))
            elif len(weights) == 1:
                [(variable, weight)] = weights.items()
                bounds, tighter = (lower, max) if weight > 0 else (upper, min)
                bounds[variable] = tighter(-constant / weight, bounds.get(variable, -constant / weight))
            elif not constant and sorted(weights.values()) == [-1, 1]:
                orders.append(sorted(weights, key=weights.__getitem__))

        for members, total in simplices if homogeneous else []:
            if all(v in lower and lower[v] >= 0 and v not in values for v in members):
                for variable, share in zip(members, self._shares(len(members))):
                    values[variable] = times((total, {}), share)
        ordered = {variable for pair in orders for variable in pair}
        below = {high: low for low, high in orders}
        in_chains = len(orders) == len(below) == len(set(below.values()))
        for variable in variables:
            if variable in values:
                continue
            low, high = lower.get(variable), upper.get(variable)
            if in_chains and below.get(variable) in values:
                values[variable] = facts.add([values[below[variable]], facts.atom()])
            elif homogeneous and low is not None and high is not None and low < high and variable not in ordered:
                values[variable] = facts.add([(low, {}), times((high - low, {}), self._shares(2)[0])])
            elif low is None and high is not None:
                values[variable] = facts.subtract((high, {}), facts.atom())
            else:
                values[variable] = facts.add([(low or 0, {}), facts.atom()])

    def _unit(self, index: int) -> int:
        """If a node is a variable that stands for one atom, that atom's monomial, else 0."""
        coefficient, powers = self.values.get(index, ONE)
        plain = coefficient == 1 and list(powers.values()) == [1] and index not in self.integers
        return self.facts.units[min(powers)] if plain else 0

    def _shares(self, count: int) -> list[Value]:
        """Any `count` numbers whose sum is 1, as atoms over their positive sum."""
        atoms = [self.facts.atom() for _ in range(count)]
        total = self.facts.add(atoms)
        self.facts.restrict(total, POSITIVE)
        self.blocks.extend(total[1])
        return [times(atom, power(total, -1)) for atom in atoms]

    def _linear(self, left: int, right: int) -> tuple[dict[int, int], Fraction] | None:
        """Right minus left, if it only adds and subtracts variables and constants."""
        weights: dict[int, int] = {}
        constant = Fraction(0)
        for index, sign in self._flatten([(left, -1), (right, 1)], SUMS, shared=True):
            node = self.nodes[index]
            if node[0] == "var":
                weights[index] = weights.get(index, 0) + sign
            elif node[0] != "const":
                return None
            elif node[1]:
                constant += Fraction(sign * node[1], node[2])
        return (weights, constant) if weights and all(weights.values()) else None

    def _flatten(
        self, stack: list[tuple[int, int]], operations: tuple[str, ...], shared: bool
    ) -> list[tuple[int, int]]:
        """The signed operands under nested `operations`. Nodes used twice are opened only if `shared`."""
        operands = []
        while stack:
            self.facts.work.charge(1)
            index, sign = stack.pop()
            if self.nodes[index][0] in operations and (shared or self.uses[index] == 1):
                stack += self._signed_arguments(index, sign)
            else:
                operands.append((index, sign))
        return operands[::-1]

    def _signed_arguments(self, index: int, sign: int = 1) -> list[tuple[int, int]]:
        node = self.nodes[index]
        if node[0] in ("sub", "neg"):
            return [(argument, sign) for argument in node[1:-1]] + [(node[-1], -sign)]
        return [(argument, sign) for argument in arguments(node)]

    def _operands(self, index: int) -> list[tuple[int, int]]:
        operation, operands = self.nodes[index][0], self._signed_arguments(index)
        if operation in SUMS:
            return self._flatten(operands, SUMS, shared=False)
        if operation in ("min", "max"):
            return self._flatten(operands, (operation,), shared=True)
        return operands[1:] if operation == "where" else operands

    def value(self, root: int) -> Value:
        values = self.values
        stack: list[tuple[int, list[tuple[int, int]] | None]] = [(root, None)]
        while stack:
            index, operands = stack.pop()
            if index in values:
                continue
            if operands is None:
                operands = self._operands(index)
                if missing := [(i, None) for i, _ in operands if i not in values]:
                    stack += [(index, operands), *missing]
                    continue
            self.facts.work.charge(5)
            node = self.nodes[index]
            values[index] = self._apply(node, [values[i] if s > 0 else negated(values[i]) for i, s in operands])
            whole = node[0] in KEEP_INTEGERS and all(i in self.integers for i, _ in operands)
            if whole or node[0] == "floordiv" or (node[0] == "const" and node[2] == 1):
                self.integers.add(index)
        return values[root]

    def _apply(self, node: tuple[Any, ...], operands: list[Value]) -> Value:
        operation = node[0]
        if operation == "mul":
            return times(*operands)
        if operation in SUMS:
            return self.facts.add(operands)
        if operation == "const":
            return node[1] if node[2] == 1 else Fraction(node[1], node[2]), {}
        if operation == "div":
            return times(operands[0], power(operands[1], -1))
        if operation == "pow" and not operands[1][1]:
            base, (exponent, _) = operands
            if exponent.denominator > 1:
                base = self._atom("root", [base, (exponent.denominator, {})])
            return power(base, exponent.numerator)
        if operation == "abs":
            return self._greatest([operands[0], negated(operands[0])], "abs")
        if operation == "max":
            return self._greatest(operands, "max")
        if operation == "min":
            return negated(self._greatest([negated(operand) for operand in operands], "min"))
        if operation == "where":
            return self._where(node[1], *operands)
        return self._atom(operation, operands)

    def _greatest(self, values: list[Value], operation: str) -> Value:
        facts = self.facts
        distinct = {_key(value): value for value in values}
        values = list(distinct.values())

        def at_most(a: Value, b: Value) -> bool:
            return not facts.signs_of(facts.subtract(b, a)) & NEGATIVE

        best = values[0]
        for value in values[1:]:
            best = value if at_most(best, value) else best
        if all(at_most(value, best) for value in values):
            return best
        key = frozenset(distinct)
        if key not in self.named:
            signs = [facts.signs_of(value) for value in values]
            known = POSITIVE if any(s & POSITIVE for s in signs) else 0
            if all(s & NONPOSITIVE for s in signs):
                known |= ZERO if any(s & ZERO for s in signs) else 0
                known |= NEGATIVE if operation != "abs" and all(s & NEGATIVE for s in signs) else 0
            # A minimum is minus this maximum. The atom stands for the minimum, which is more often positive.
            atom = facts.atom()
            greatest = self.named[key] = negated(atom) if operation == "min" else atom
            facts.restrict(greatest, known)
            start = len(facts.learned)
            gaps = [facts.subtract(greatest, value) for value in values]
            for gap in gaps:
                facts.restrict(gap, NONNEGATIVE)
            self._record(atom, start, operation, [("sign", gap, ZERO) for gap in gaps])
        return self.named[key]

    def _where(self, condition: int, a: Value, b: Value) -> Value:
        facts, branches = self.facts, [(self.formula(condition), a), (self.formula(condition, False), b)]
        for (formula, _), (_, other) in zip(branches, branches[::-1]):
            if formula[0] == "sign" and not facts.signs_of(formula[1]) & formula[2]:
                return other
        atom = facts.atom(facts.signs_of(a) | facts.signs_of(b))
        cases = [("and", [when, ("sign", facts.subtract(atom, value), ZERO)]) for when, value in branches]
        self._record(atom, len(facts.learned), "where", cases)
        return atom

    def _atom(self, operation: str, operands: list[Value]) -> Value:
        facts, key = self.facts, (operation, *map(_key, operands))
        if key in self.named:
            return self.named[key]
        x = operands[0] if operands else ONE
        known = ANY
        if operation in ("exp", "pi") or (operation == "pow" and facts.signs_of(x) == POSITIVE):
            known = POSITIVE
        elif operation == "root":
            known = facts.signs_of(x) & NONNEGATIVE
        atom = self.named[key] = facts.atom(known)
        start = len(facts.learned)
        bounds: list[tuple[Value, int, Value]] = []  # left, the signs of right minus left, right
        if operation == "root":
            bounds = [(power(atom, int(operands[1][0])), ZERO, x)]
        elif operation == "exp":
            bounds = [(facts.add([ONE, x]), NONNEGATIVE, atom)]
        elif operation == "log":
            least, most = facts.subtract(ONE, power(x, -1)), facts.subtract(x, ONE)
            bounds = [(least, NONNEGATIVE, atom), (atom, NONNEGATIVE, most)]
        elif operation in ("sin", "cos", "tanh"):
            bounds = [(negated(ONE), NONNEGATIVE, atom), (atom, NONNEGATIVE, ONE)]
        elif operation == "pi":
            bounds = [((Fraction(333, 106), {}), POSITIVE, atom), (atom, POSITIVE, (Fraction(355, 113), {}))]
        elif operation == "floordiv":
            quotient = times(x, power(operands[1], -1))
            bounds = [(atom, NONNEGATIVE, quotient), (quotient, POSITIVE, facts.add([atom, ONE]))]
        elif operation not in ("pow", "xlogy"):
            raise Rejected(f"{operation} is not an operation on numbers")
        for left, signs, right in bounds:
            facts.restrict(facts.subtract(right, left), signs)
        self._record(atom, start, operation, [])
        return atom

    def _record(self, atom: Value, start: int, operation: str, cases: list[Formula]) -> None:
        [factor] = atom[1]
        self.definitions[factor] = range(start, len(self.facts.learned))
        if cases:
            self.piecewise[factor] = operation, len(self.facts.choices)
            self.facts.assume(("or", cases))

    def formula(self, index: int, truth: bool = True) -> Formula:
        """The formula that says that a condition has this truth value."""
        if (index, truth) not in self.formulas:
            self.formulas[index, truth] = self._formula(index, truth)
        return self.formulas[index, truth]

    def _formula(self, index: int, truth: bool) -> Formula:
        operation, *sides = self.nodes[index]
        if operation == "bool":
            return "sign", ONE, POSITIVE if sides[0] == truth else ZERO
        if operation == "not":
            return self.formula(sides[0], not truth)
        if operation in ("and", "or"):
            parts = [self.formula(i, truth) for i, _ in self._flatten([(index, 1)], (operation,), shared=True)]
            return "and" if (operation == "and") == truth else "or", parts
        if operation not in RELATIONS:
            raise Rejected(f"{operation} is not a condition")
        left, right = self.value(sides[0]), self.value(sides[1])
        gap = self.facts.subtract(right, left)
        signs = RELATIONS[operation] if truth else ANY - RELATIONS[operation]
        if signs in (POSITIVE, NEGATIVE) and self.integers.issuperset(sides):
            # Integers that differ do so by at least 1.
            margin = self.facts.subtract(gap if signs == POSITIVE else negated(gap), ONE)
            return "and", [("sign", gap, signs), ("sign", margin, NONNEGATIVE)]
        return "sign", gap, signs


def _key(value: Value) -> tuple[Fraction | int, frozenset[tuple[int, int]]]:
    return value[0], frozenset(value[1].items())
