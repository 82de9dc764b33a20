"""Asks Z3 which of many facts clash. Its answer only picks the facts for a leaf, which is then proved on its own."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

import z3

from verify.kernel.every_size.normal import Normal, members
from verify.kernel.every_size.polynomials import Monomial, monomials
from verify.provers.every_size.patterns import Matcher, compared
from verify.terms.term import Term

WORK_PER_QUERY, WORK_PER_FACT = 1500, 40  # beside one unit for each of the resources that Z3 counts
FEW_ATOMS = 25  # for the complete method
RELATIONS = {"lt": "<", "le": "<=", "eq": "="}
UNKNOWN = re.compile(r"[BR][R0-9]+")  # a truth value, a real, or a product of reals whose names are run together

Core = list[int] | Literal["fit", "unknown"]  # the positions of some facts that clash, if any do


class Oracle:
    """It has a Z3 context of its own, so no answer depends on another claim."""

    def __init__(self, normal: Normal, matcher: Matcher) -> None:
        self.normal, self.matcher, self.context = normal, matcher, z3.Context()
        self.resources = 0
        names: dict[Term, str] = {}
        self.linear, self.exact = (_Writer(normal, matcher, names, linear) for linear in (True, False))

    def core(self, facts: Sequence[Term], work: int) -> Core:
        """First with each product taken for an unknown, which is quick and is not upset by facts that do not matter."""
        linear, exact = self.linear.problem(facts), self.exact.problem(facts)
        core = self._ask(z3.SimpleSolver(self.context), linear, len(facts), work)
        if isinstance(core, list) or linear == exact:
            return core
        core = self._ask(z3.SimpleSolver(self.context), exact, len(facts), work)
        if core == "unknown" and len({atom for fact in facts for atom in self.matcher.atoms(fact)}) < FEW_ATOMS:
            return self._ask(z3.Tactic("qfnra-nlsat", self.context).solver(), exact, len(facts), work)
        return core

    def _ask(self, solver: z3.Solver, problem: str, facts: int, work: int) -> Core:
        self.normal.work.charge(WORK_PER_QUERY + WORK_PER_FACT * facts)
        solver.set("rlimit", work)
        solver.set("unsat_core", True)
        solver.from_string(problem)
        answer, statistics = solver.check(), solver.statistics()
        if "rlimit count" in statistics.keys():  # noqa: SIM118 (it is not a dict)
            before, self.resources = self.resources, statistics.get_key_value("rlimit count")
            self.normal.work.charge(self.resources - before)
        if answer == z3.unsat:
            return sorted(int(label.decl().name().removeprefix("fact")) for label in solver.unsat_core())
        return "fit" if answer == z3.sat else "unknown"


class _Writer:
    """Writes facts in SMT-LIB, with every atom a real unknown."""

    def __init__(self, normal: Normal, matcher: Matcher, names: dict[Term, str], linear: bool) -> None:
        self.normal, self.matcher, self.linear = normal, matcher, linear
        self._texts: dict[Term, str] = {}
        self._names = names

    def problem(self, facts: Sequence[Term]) -> str:
        atoms = dict.fromkeys(atom for fact in facts for atom in self.matcher.atoms(fact))
        lines = [self._meaning_of_inverse(atom) for atom in atoms if atom.operation == "div"]
        lines += [self._cases_of_indicator(atom) for atom in atoms if atom.operation == "where"]
        lines += [f"(assert (! {self._condition(fact)} :named fact{number}))" for number, fact in enumerate(facts)]
        text = "".join(lines)
        names = dict.fromkeys(UNKNOWN.findall(text))
        declarations = [f"(declare-const {name} {'Bool' if name[0] == 'B' else 'Real'})" for name in names]
        return "".join(["(set-option :produce-unsat-cores true)", *declarations, text])

    def _meaning_of_inverse(self, atom: Term) -> str:
        inverse, divisor = self._name(atom), self._number(atom.arguments[1])
        product = self._sum(self.normal.number(atom * atom.arguments[1]), cancel=False)
        signs = "".join(f"(assert (= ({sign} {divisor} 0.0) ({sign} {inverse} 0.0)))" for sign in "<>")
        return f"(assert (or (= {divisor} 0.0) (= {product} 1.0))){signs}"

    def _cases_of_indicator(self, atom: Term) -> str:
        """Z3 takes integers for reals here, so it is told that not i <= n means i >= n + 1."""
        cases = [self._condition(self.normal.condition(atom.arguments[0], truth)) for truth in (True, False)]
        return f"(assert (or {' '.join(cases)}))"

    def _name(self, atom: Term) -> str:
        return self._names.setdefault(atom, f"{'B' if atom.operation == 'every' else 'R'}{len(self._names)}")

    def _condition(self, condition: Term) -> str:
        if condition not in self._texts:
            operation = condition.operation
            if operation == "bool":
                text = str(condition.value).lower()
            elif operation == "every":
                text = self._name(condition)
            elif operation == "not" and (difference := compared(condition)) is not None and difference.integer:
                text = self._condition(self.normal.condition((difference < 0) | (difference > 0)))
            elif operation in RELATIONS:
                text = f"({RELATIONS[operation]} {' '.join(map(self._number, condition.arguments))})"
            else:
                operands = condition.arguments if operation == "not" else members(operation, condition)
                text = f"({operation} {' '.join(map(self._condition, operands))})"
            self._texts[condition] = text
        return self._texts[condition]

    def _number(self, term: Term) -> str:
        if term not in self._texts:
            self._texts[term] = self._sum(term, cancel=True)
        return self._texts[term]

    def _sum(self, term: Term, cancel: bool) -> str:
        polynomial = self.normal.polynomial(term)
        summands = [f"(* {_rational(polynomial[m])} {self._monomial(m, cancel)})" for m in monomials(polynomial)]
        return f"(+ 0.0 0.0 {' '.join(summands)})"

    def _monomial(self, monomial: Monomial, cancel: bool) -> str:
        """Indicators, and x times 1 / x, become cases, which are far easier than products."""
        exponents, conditions = dict(monomial), []
        for atom, _ in monomial:
            if atom.operation == "where":
                conditions.append(self._condition(atom.arguments[0]))
                exponents[atom] = 0
            elif cancel and atom.operation == "div" and (divisor := atom.arguments[1]) in exponents:
                conditions.append(f"(not (= {self._number(divisor)} 0.0))")
                common = min(exponents[atom], exponents[divisor])
                exponents[atom], exponents[divisor] = exponents[atom] - common, exponents[divisor] - common
        factors = [self._name(atom) for atom, exponent in exponents.items() for _ in range(exponent)]
        product = f"(* {' '.join(factors)})" if factors[1:] and not self.linear else "".join(factors) or "1.0"
        return f"(ite (and true {' '.join(conditions)}) {product} 0.0)" if conditions else product


def _rational(number: Fraction | int) -> str:
    size = f"(/ {abs(number.numerator)}.0 {number.denominator}.0)"
    return size if number >= 0 else f"(- {size})"
