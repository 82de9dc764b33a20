"""Asks Z3 which of many facts clash. Its answer only picks the facts for a leaf, which is then proved on its own."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

import z3

from verify.kernel.every_size.normal import Normal, members
from verify.kernel.every_size.polynomials import Monomial, monomials
from verify.provers.every_size.patterns import Matcher, compared
from verify.terms.term import Term

RESOURCES_PER_UNIT = 1  # of Z3's, in a unit of work
WORK_PER_QUERY, WORK_PER_FACT = 1500, 40
RELATIONS = {"lt": "<", "le": "<=", "eq": "="}


class Oracle:
    """It has a Z3 context of its own, so no answer depends on another claim."""

    def __init__(self, normal: Normal, matcher: Matcher) -> None:
        self.normal, self.matcher, self.context = normal, matcher, z3.Context()
        self.resources = 0
        self._texts: dict[Term, str] = {}
        self._declarations: dict[str, str] = {}  # by name
        self._names: dict[Term, str] = {}

    def core(self, facts: Sequence[Term], work: int, complete: bool = False) -> list[int] | Literal["fit", "unknown"]:
        """The positions of some facts that clash. The `complete` method suits few unknowns."""
        self.normal.work.charge(WORK_PER_QUERY + WORK_PER_FACT * len(facts))
        solver = z3.SimpleSolver(self.context)
        if complete:
            solver = z3.Tactic("qfnra-nlsat", self.context).solver()
        solver.set("rlimit", work * RESOURCES_PER_UNIT)
        solver.set("unsat_core", True)
        solver.from_string(self._problem(facts))
        answer = solver.check()
        self._charge(solver.statistics())
        if answer == z3.unsat:
            return sorted(int(label.decl().name().removeprefix("fact")) for label in solver.unsat_core())
        return "fit" if answer == z3.sat else "unknown"

    def _charge(self, statistics: z3.Statistics) -> None:
        if "rlimit count" in statistics.keys():  # noqa: SIM118 (it is not a dict)
            before, self.resources = self.resources, statistics.get_key_value("rlimit count")
            self.normal.work.charge((self.resources - before) // RESOURCES_PER_UNIT)

    def _problem(self, facts: Sequence[Term]) -> str:
        asserted = [f"(assert (! {self._condition(fact)} :named fact{number}))" for number, fact in enumerate(facts)]
        atoms = dict.fromkeys(atom for fact in facts for atom in self.matcher.atoms(fact))
        meanings = [self._meaning_of_inverse(atom) for atom in atoms if atom.operation == "div"]
        meanings += [self._cases_of_indicator(atom) for atom in atoms if atom.operation == "where"]
        lines = [f"(declare-const {self._name(atom)} Real)" for atom in atoms if atom.operation != "where"]
        return "".join(
            ["(set-option :produce-unsat-cores true)", *lines, *self._declarations.values(), *meanings, *asserted]
        )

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
        return self._names.setdefault(atom, f"a{len(self._names)}")

    def _condition(self, condition: Term) -> str:
        if condition not in self._texts:
            operation = condition.operation
            if operation == "bool":
                text = str(condition.value).lower()
            elif operation == "every":
                text = self._name(condition)
                self._declarations[text] = f"(declare-const {text} Bool)"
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
        product = f"(* {' '.join(factors)})" if factors[1:] else "".join(factors) or "1.0"
        return f"(ite (and true {' '.join(conditions)}) {product} 0.0)" if conditions else product


def _rational(number: Fraction | int) -> str:
    size = f"(/ {abs(number.numerator)}.0 {number.denominator}.0)"
    return size if number >= 0 else f"(- {size})"
