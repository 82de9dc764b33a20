"""From terms to values and formulas.

Whatever is not a rational function becomes a fresh atom, together with facts that are true of it. A term is
expanded only when a step needs it, and so after the steps that show it to be defined: a square root's fact
r * r == x can never be used to show that x >= 0.
"""

from collections import Counter
from fractions import Fraction
from itertools import takewhile
from typing import Any, NamedTuple

from verify.kernel.proofs import Rejected, Work
from verify.kernel.sign_sets import ANY, NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from verify.kernel.signs.polynomials import Facts, Formula, Value, negated, power, times
from verify.terms.goal import Goal
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term

Signed = tuple[Term, int]  # an operand, and 1 or -1
ONE: Value = (1, {})
SUMS = ("add", "sub", "neg")
RELATIONS = {"lt": POSITIVE, "le": NONNEGATIVE, "eq": ZERO}  # the signs of right minus left


class Region(NamedTuple):
    """What the simplest linear conditions say of the variables."""

    lower: dict[Term, Fraction]
    upper: dict[Term, Fraction]
    orders: list[list[Term]]  # pairs, the lesser first
    simplices: list[tuple[list[Term], Fraction]]  # variables, and their sum


class Expansion:
    """Expands the terms of one goal. `facts` starts out holding the domain and the opening hypotheses."""

    def __init__(self, goal: Goal, homogeneous: bool, work: Work) -> None:
        work.charge(50 + len(goal.terms))
        self.facts = Facts(work)
        self.uses = Counter(argument for term in goal.terms for argument in term.arguments)
        self.values: dict[Term, Value] = {}
        self.formulas: dict[tuple[Term, bool], Formula] = {}
        self.named: dict[Any, Value] = {}  # the atom for an operation on given values
        # For the search; the checker reads none of these three.
        self.blocks: list[int] = []  # the factor that is the sum of each simplex
        self.definitions: dict[int, range] = {}  # atom -> where its facts are in `facts.learned`
        self.piecewise: dict[int, tuple[str, int]] = {}  # atom -> its operation, its index in `facts.choices`

        opening = [step.condition for step in takewhile(lambda step: step.kind == "assume", goal.steps)]
        self.steps = goal.steps[len(opening) :]
        region = self._region([*goal.domain, *opening])
        self._choose_coordinates([v.term for v in goal.variables], region, homogeneous)
        edges = []
        for condition in goal.domain:
            operation = condition.operation
            if operation in ("lt", "le") and all(ends := [self._unit(side) for side in condition.arguments]):
                edges.append((ends[0], ends[1], operation == "lt"))
            else:
                self.facts.assume(self.formula(condition))
        self.facts.assume_order(edges)
        for condition in opening:
            self.facts.assume(self.formula(condition))
        self.facts.revisit()

    def _region(self, conditions: list[Term]) -> Region:
        lower, upper, orders, simplices = region = Region({}, {}, [], [])
        for condition in conditions:
            operation = condition.operation
            if operation not in RELATIONS or not (linear := self._linear(*condition.arguments)):
                continue
            weights, constant = linear
            if operation == "eq":
                if set(weights.values()) in ({1}, {-1}) and (total := -constant * max(weights.values())) > 0:
                    simplices.append((sorted(weights, key=lambda variable: variable.value), total))
            elif len(weights) == 1:
                [(variable, weight)] = weights.items()
                bounds, tighter = (lower, max) if weight > 0 else (upper, min)
                bounds[variable] = tighter(-constant / weight, bounds.get(variable, -constant / weight))
            elif not constant and sorted(weights.values()) == [-1, 1]:
                orders.append(sorted(weights, key=weights.__getitem__))
        return region

    def _choose_coordinates(self, variables: list[Term], region: Region, homogeneous: bool) -> None:
        """Write the variables in atoms that the domain will make nonnegative.

        Each substitution can take every value that the conditions allow, and the conditions are assumed
        afterwards in the ordinary way, so a poor choice here loses proofs but cannot make a wrong one.
        """
        facts, values = self.facts, self.values
        lower, upper, orders, simplices = region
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

    def _unit(self, term: Term) -> int:
        """If a term is a variable that stands for one atom, that atom's monomial, else 0."""
        coefficient, powers = self.values.get(term, ONE)
        plain = coefficient == 1 and list(powers.values()) == [1] and not term.integer
        return self.facts.units[min(powers)] if plain else 0

    def _shares(self, count: int) -> list[Value]:
        """Any `count` numbers whose sum is 1, as atoms over their positive sum."""
        atoms = [self.facts.atom() for _ in range(count)]
        total = self.facts.add(atoms)
        self.facts.restrict(total, POSITIVE)
        self.blocks.extend(total[1])
        return [times(atom, power(total, -1)) for atom in atoms]

    def _linear(self, left: Term, right: Term) -> tuple[dict[Term, int], Fraction] | None:
        """Right minus left, if it only adds and subtracts variables and constants."""
        weights: dict[Term, int] = {}
        constant = Fraction(0)
        for term, sign in self._flatten([(left, -1), (right, 1)], SUMS, shared=True):
            if term.operation == "var":
                weights[term] = weights.get(term, 0) + sign
            elif term.rational is None:
                return None
            else:
                constant += sign * term.rational
        return (weights, constant) if weights and all(weights.values()) else None

    def _flatten(self, stack: list[Signed], operations: tuple[str, ...], shared: bool) -> list[Signed]:
        """The signed operands under nested `operations`. Terms used twice are opened only if `shared`."""
        operands = []
        while stack:
            self.facts.work.charge(1)
            term, sign = stack.pop()
            if term.operation in operations and (shared or self.uses[term] == 1):
                stack += _signed_arguments(term, sign)
            else:
                operands.append((term, sign))
        return operands[::-1]

    def _operands(self, term: Term) -> list[Signed]:
        operation, operands = term.operation, _signed_arguments(term)
        if operation in SUMS:
            return self._flatten(operands, SUMS, shared=False)
        if operation in ("min", "max"):
            return self._flatten(operands, (operation,), shared=True)
        return operands[1:] if operation == "where" else operands

    def value(self, root: Term) -> Value:
        values = self.values
        stack: list[tuple[Term, list[Signed] | None]] = [(root, None)]
        while stack:
            term, operands = stack.pop()
            if term in values:
                continue
            if operands is None:
                operands = self._operands(term)
                if missing := [(part, None) for part, _ in operands if part not in values]:
                    stack += [(term, operands), *missing]
                    continue
            self.facts.work.charge(5)
            values[term] = self._apply(term, [values[t] if sign > 0 else negated(values[t]) for t, sign in operands])
        return values[root]

    def _apply(self, term: Term, operands: list[Value]) -> Value:
        operation = term.operation
        if operation == "mul":
            return times(*operands)
        if operation in SUMS:
            return self.facts.add(operands)
        if operation == "const":
            return term.value[0] if term.integer else Fraction(*term.value), {}
        if operation == "div":
            return times(operands[0], power(operands[1], -1))
        if operation == "pow" and not operands[1][1]:
            base, (exponent, _) = operands
            root = self._root(base, exponent.denominator) if exponent.denominator > 1 else base
            return power(root, exponent.numerator)
        if operation == "abs":
            return self._greatest([operands[0], negated(operands[0])], "abs")
        if operation == "max":
            return self._greatest(operands, "max")
        if operation == "min":
            return negated(self._greatest([negated(operand) for operand in operands], "min"))
        if operation == "where":
            return self._where(term.arguments[0], *operands)
        return self._bounded(term, operands)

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

    def _where(self, condition: Term, a: Value, b: Value) -> Value:
        facts, branches = self.facts, [(self.formula(condition), a), (self.formula(condition, False), b)]
        for (formula, _), (_, other) in zip(branches, branches[::-1]):
            if formula[0] == "sign" and not facts.signs_of(formula[1]) & formula[2]:
                return other
        atom = facts.atom(facts.signs_of(a) | facts.signs_of(b))
        cases = [("and", [when, ("sign", facts.subtract(atom, value), ZERO)]) for when, value in branches]
        self._record(atom, len(facts.learned), "where", cases)
        return atom

    def _root(self, base: Value, degree: int) -> Value:
        facts, key = self.facts, ("root", _key(base), degree)
        if key not in self.named:
            atom = self.named[key] = facts.atom(facts.signs_of(base) & NONNEGATIVE)
            start = len(facts.learned)
            facts.restrict(facts.subtract(base, power(atom, degree)), ZERO)
            self._record(atom, start, "root", [])
        return self.named[key]

    def _bounded(self, term: Term, operands: list[Value]) -> Value:
        """An atom, of which only the bounds in the table of operations are known."""
        facts, key = self.facts, (term.operation, *map(_key, operands))
        if (bounds := OPERATIONS[term.operation].bounds) is None:
            raise Rejected(f"{term.operation} is not an operation on numbers")
        if key not in self.named:
            atom = self.named[key] = self.values[term] = facts.atom()
            start = len(facts.learned)
            for formula in map(self.formula, bounds(term, *term.arguments)):
                cases = formula[1] if formula[0] == "or" else [formula]
                possible = [case for case in cases if case[0] != "sign" or facts.signs_of(case[1]) & case[2]]
                if len(possible) == 1:  # any other disjunction would only multiply the cases
                    facts.assume(possible[0])
            self._record(atom, start, term.operation, [])
        return self.named[key]

    def _record(self, atom: Value, start: int, operation: str, cases: list[Formula]) -> None:
        [factor] = atom[1]
        self.definitions[factor] = range(start, len(self.facts.learned))
        if cases:
            self.piecewise[factor] = operation, len(self.facts.choices)
            self.facts.assume(("or", cases))

    def formula(self, condition: Term, truth: bool = True) -> Formula:
        """The formula that says that a condition has this truth value."""
        if (condition, truth) not in self.formulas:
            self.formulas[condition, truth] = self._formula(condition, truth)
        return self.formulas[condition, truth]

    def _formula(self, condition: Term, truth: bool) -> Formula:
        operation, sides = condition.operation, condition.arguments
        if operation == "bool":
            return "sign", ONE, POSITIVE if condition.value == truth else ZERO
        if operation == "not":
            return self.formula(sides[0], not truth)
        if operation in ("and", "or"):
            members = self._flatten([(condition, 1)], (operation,), shared=True)
            return "and" if (operation == "and") == truth else "or", [self.formula(m, truth) for m, _ in members]
        if operation not in RELATIONS:
            raise Rejected(f"{operation} is not a condition")
        left, right = self.value(sides[0]), self.value(sides[1])
        gap = self.facts.subtract(right, left)
        signs = RELATIONS[operation] if truth else ANY - RELATIONS[operation]
        if signs in (POSITIVE, NEGATIVE) and all(side.integer for side in sides):
            # Integers that differ do so by at least 1.
            margin = self.facts.subtract(gap if signs == POSITIVE else negated(gap), ONE)
            return "and", [("sign", gap, signs), ("sign", margin, NONNEGATIVE)]
        return "sign", gap, signs


def _signed_arguments(term: Term, sign: int = 1) -> list[Signed]:
    if term.operation in ("sub", "neg"):
        return [(argument, sign) for argument in term.arguments[:-1]] + [(term.arguments[-1], -sign)]
    return [(argument, sign) for argument in term.arguments]


def _key(value: Value) -> tuple[Fraction | int, frozenset[tuple[int, int]]]:
    return value[0], frozenset(value[1].items())
