"""From a goal to a system that has a solution wherever the goal fails, with disjunctions still to be split.

Integers are relaxed to reals. Nothing relies on an operation being defined. Where one is not, the truth of a goal's
step does not depend on its value, so we choose that: any integer for a // b, the p-th power of x^(1/q) for x^(p/q),
and otherwise any real.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from flint import fmpq

from verify.kernel.algebra.polynomials import MAX_DEGREE, Polynomial, power, ring_of, times
from verify.kernel.algebra.system import Fact, System, fact_of
from verify.kernel.proofs import Rejected, Work, one_step, refuse_binders
from verify.kernel.sign_sets import ANY, NEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from verify.terms.goal import Goal
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, as_term, equal, fixed_exponent, subterms

COMPARISONS = {"lt": NEGATIVE, "le": NONPOSITIVE, "eq": ZERO}  # the signs of the left side less the right
ARITHMETIC = ("const", "add", "sub", "mul", "div", "neg")
SPARE_UNKNOWNS = 3  # for quotients whose denominators are not evidently nonzero
UNITS_PER_TERM = 10


class Either(NamedTuple):
    """One of the alternatives holds, and each is a conjunction."""

    alternatives: list[list["Fact | Either"]]


Conjunction = list[Fact | Either]


class Case(NamedTuple):
    system: System
    choices: list[Either]

    def assuming(self, conjunction: Conjunction) -> "Case":
        system = self.system.extended(*(part for part in conjunction if isinstance(part, Fact)))
        choices: list[Either] = []
        pending = [*self.choices, *(part for part in conjunction if isinstance(part, Either))]
        for position, choice in enumerate(pending):
            left = [parts for parts in choice.alternatives if not _evidently_fails(system, parts)]
            if not left:
                return Case(system.extended(Fact([], 0)), [])
            if len(left) == 1:
                return Case(system, [*choices, *pending[position + 1 :]]).assuming(left[0])
            if not any(_evidently_holds(system, parts) for parts in left):
                choices.append(Either(left))
        return Case(system, choices)

    def split(self, position: int) -> Iterable["Case"]:
        rest = Case(self.system, self.choices[:position] + self.choices[position + 1 :])
        return map(rest.assuming, self.choices[position].alternatives)


def _evidently_holds(system: System, conjunction: Conjunction) -> bool:
    facts = [part for part in conjunction if isinstance(part, Fact)]
    return len(facts) == len(conjunction) and not any(system.signs_of_product(f.factors) & ~f.signs for f in facts)


def _evidently_fails(system: System, conjunction: Conjunction) -> bool:
    facts = [part for part in conjunction if isinstance(part, Fact)]
    return any(not system.signs_of_product(fact.factors) & fact.signs for fact in facts)


class Ratio(NamedTuple):
    top: Polynomial
    bottom: Polynomial  # it is not zero at any solution


class Translation:
    """The ring grows no more after it is made, so it has room for an unknown for each term that may need one."""

    def __init__(self, goal: Goal, work: Work) -> None:
        hypotheses, conclusion = one_step(goal)
        work.charge(UNITS_PER_TERM * len(goal.terms))
        refuse_binders(goal.terms)
        self.work = work
        self.ring = ring_of(_room(goal.terms))
        self.one = self.ring.constant(1)
        self.atoms: list[Term] = []  # what each unknown stands for
        self.values: dict[Term, Ratio] = {}
        self.conditions: dict[tuple[Term, bool], Conjunction] = {}
        self.case = Case(System(self.ring, [], work), [])
        for hypothesis in hypotheses:
            self._assume(hypothesis)
        failure = self._condition(conclusion, False)
        self.case = self.case.assuming(_failing(failure))

    def _assume(self, condition: Term) -> None:
        conjunction = self._condition(condition, True)  # this may add to `self.case`
        self.case = self.case.assuming(conjunction)

    def _condition(self, term: Term, truth: bool) -> Conjunction:
        """What follows if the condition has this truth value."""
        if (term, truth) not in self.conditions:
            self.conditions[term, truth] = self._translate_condition(term, truth)
        self.work.charge(len(self.conditions[term, truth]))
        return self.conditions[term, truth]

    def _translate_condition(self, term: Term, truth: bool) -> Conjunction:
        if term.operation == "bool":
            return [] if term.value == truth else [Fact([], 0)]
        if term.operation == "not":
            return self._condition(term.arguments[0], not truth)
        if term.operation in ("and", "or"):
            a, b = (self._condition(argument, truth) for argument in term.arguments)
            return a + b if (term.operation == "and") == truth else [Either([a, b])]
        if term.operation not in COMPARISONS:
            raise Rejected(f"it does not know {term.operation}")
        left, right = term.arguments
        signs = COMPARISONS[term.operation] if truth else ANY & ~COMPARISONS[term.operation]
        if left.integer and right.integer and signs in (NEGATIVE, POSITIVE):  # they differ by 1 or more
            return self._condition(left + 1 <= right if signs == NEGATIVE else right + 1 <= left, True)
        difference = self._value(left - right)  # N/D has the sign of ND
        return [fact_of([(difference.top, 1), (difference.bottom, 1)], signs, self.work)]

    def _value(self, root: Term) -> Ratio:
        for term in subterms([root], self.values):
            if term not in self.values and not OPERATIONS[term.operation].condition:
                self.values[term] = self._translate(term)
        return self.values[root]

    def _translate(self, term: Term) -> Ratio:
        if term.operation == "const":
            return Ratio(self.ring.constant(fmpq(*term.value)), self.one)
        pattern: list = [term.operation, *(self.values.get(argument) for argument in term.arguments)]
        match pattern:
            case "neg", a:
                return Ratio(-a.top, a.bottom)
            case (("add" | "sub"), a, b):
                shared = a.bottom.gcd(b.bottom)
                x, y = times(a.top, b.bottom / shared, self.work), times(b.top, a.bottom / shared, self.work)
                bottom = times(a.bottom, b.bottom / shared, self.work)
                return Ratio(x + y if term.operation == "add" else x - y, bottom)
            case "mul", a, b:
                return Ratio(times(a.top, b.top, self.work), times(a.bottom, b.bottom, self.work))
            case "div", a, b if self._is_nonzero(b):
                return Ratio(times(a.top, b.bottom, self.work), times(a.bottom, b.top, self.work))
            case "pow", a, _ if term.arguments[1].integer and (exponent := term.arguments[1].rational) is not None:
                if exponent >= 0 or self._is_nonzero(a):
                    top, bottom = (power(side, abs(exponent.numerator), self.work) for side in a)
                    return Ratio(top, bottom) if exponent >= 0 else Ratio(bottom, top)
            case "pow", _, _ if (root := _root_of(term)) is not None and root is not term:
                return self._value(root ** term.arguments[1].value[0])
        return self._atom(term)

    def _is_nonzero(self, value: Ratio) -> bool:
        return not self.case.system.signs(value.top) & ZERO

    def _is_positive(self, term: Term) -> bool:
        top, bottom = map(self.case.system.signs, self._value(term))
        return top == bottom == POSITIVE or top == bottom == NEGATIVE

    def _atom(self, term: Term) -> Ratio:
        if len(self.atoms) == self.ring.nvars():
            raise Rejected("the goal has too many unknowns")
        self.values[term] = Ratio(self.ring.gen(len(self.atoms)), self.one)
        self.atoms.append(term)
        for condition in _known_of(term, self._is_positive):
            self._assume(condition)
        return self.values[term]


def _root_of(term: Term) -> Term | None:
    """Of x^(p/q) with q > 1, the root x^(1/q), whose p-th power it is wherever it is defined."""
    exponent = fixed_exponent(term)
    if exponent is None or exponent.denominator == 1:
        return None
    if exponent.denominator > MAX_DEGREE:
        raise Rejected("the degree is too high")
    return term.arguments[0] ** (exponent / exponent.numerator)


def _known_of(y: Term, is_positive: Callable[[Term], bool]) -> list[Term]:
    """Conditions that are true of a term, whatever value it is given where it is undefined."""
    row = OPERATIONS[y.operation]
    pattern: list = [y.operation, *y.arguments]
    match pattern:
        case "abs", x:
            return [y >= 0, (x >= 0) & equal(y, x) | (x < 0) & equal(y, -x)]
        case "min", a, b:
            return [(a <= b) & equal(y, a) | (b < a) & equal(y, b)]
        case "max", a, b:
            return [(b <= a) & equal(y, a) | (a < b) & equal(y, b)]
        case "where", condition, a, b:
            return [condition & equal(y, a) | ~condition & equal(y, b)]
        case "div", a, b:
            return [equal(b, 0) | equal(y * b, a)]
        case "floordiv", a, b:
            return [equal(b, 0) | (y <= a / b) & (a / b < y + 1)]
        case "pow", x, exponent if exponent.rational is not None:
            p, q = exponent.value
            if q > 1:  # then p is 1
                return [(x < 0) | (y >= 0) & equal(y**q, x), *([y > 0] if is_positive(x) else [])]
            return [equal(x, 0) | equal(y * x**-p, 1)]  # p is negative, or y would need no unknown
    if row.bounds is None:
        return []
    bounds = [as_term(bound) for bound in row.bounds(y, *y.arguments)]
    if row.defined is None or y.operation == "pow":  # the bound on a power has its own condition
        return bounds
    # Only with one argument is `defined` sure to take terms. Bounds that are left out only weaken the system.
    defined = row.defined(*y.arguments) if row.arity == 1 else None
    return [~defined | bound for bound in bounds] if isinstance(defined, Term) else []


def _room(terms: list[Term]) -> int:
    """Enough unknowns for most goals: a quotient seldom needs one."""
    atoms = quotients = 0
    for term in terms:
        exponent = fixed_exponent(term)
        quotients += term.operation in ("div", "floordiv", "log") or (exponent is not None and exponent < 0)
        if exponent is None or exponent.denominator > 1:
            atoms += term.operation not in ARITHMETIC and not OPERATIONS[term.operation].condition
    return atoms + min(quotients, SPARE_UNKNOWNS)


def _failing(conjunction: Conjunction) -> Conjunction:
    return [
        part._replace(failing=True) if isinstance(part, Fact) else Either(list(map(_failing, part.alternatives)))
        for part in conjunction
    ]
