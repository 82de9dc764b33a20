"""Asks Z3 whether a step of a goal can fail. A point that it finds is only a proposal, until a run confirms it."""

from fractions import Fraction
from typing import Any

import z3

from verify.kernel.solver.translation import Declined, Terms
from verify.terms.goal import Goal
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, fixed_exponent

# Z3's procedure for polynomials is doubly exponential in the unknowns, and stalls without counting its work.
MAX_DEGREE = (256, 256, 24, 16, 14, 12, 7, 7, 5, 5, 5)  # by the number of unknowns
MAX_NONLINEAR_NODES = 600
MAX_LINEAR_NODES = 6000

# The exchange rates into units of about a microsecond.
RESOURCES_PER_UNIT = 4
UNITS_PER_NODE = 60
UNITS_PER_QUERY = 800
UNITS_PER_CONTEXT = 6000

MAX_RESOURCES = 2**31 - 1  # Z3 reads its limit as a 32-bit integer
PIN_DENOMINATORS = (10, 10**4, 10**12)  # of the rationals that are tried in place of an irrational value
DIGITS = 30  # of an irrational value
ORDERING = "variable_ordering_strategy"  # 1 is Brown's, which proves more; an older Z3 may lack the option

Finding = tuple[Any, list[Fraction]]  # the status of an `Answer`, and its point
PROVED: Finding = "proved", []
UNKNOWN: Finding = "unknown", []


def solve(goal: Goal, budget: int, incremental: bool = False) -> tuple[Any, list[Fraction], int]:
    """Proves every "defined" and "state" step, or finds a point where the first that can fail does; and the work.

    The `incremental` method is incomplete, but takes any number of unknowns.
    """
    cost = UNITS_PER_CONTEXT + UNITS_PER_NODE * len(goal.terms)
    if cost > budget or not (incremental or within_reach(goal.terms)):
        return *UNKNOWN, 0
    session = Session(budget, cost, incremental)
    try:
        finding = session.decide(goal)
    except (Declined, z3.Z3Exception):
        finding = UNKNOWN
    return *finding, min(session.spent, budget)


def within_reach(terms: list[Term]) -> bool:
    """A guess at whether Z3 has a chance, from the number of unknowns and the degree."""
    if len(terms) > MAX_LINEAR_NODES:
        return False
    degrees: dict[Term, int] = {}
    unknowns, denominators = 0, set()
    for term in terms:
        row, inner = OPERATIONS[term.operation], [degrees[argument] for argument in term.arguments]
        degree = max(inner, default=0)
        if row.name in ("mul", "div"):
            degree = sum(inner)
        elif (exponent := fixed_exponent(term)) is not None and exponent.denominator == 1:
            degree *= abs(exponent.numerator)
        elif row.name == "var" or row.bounds:
            unknowns += 1
            degree = max(degree, 2 if row.defined and not row.rational else 1)  # a root or a log brings a product
        if row.name in ("div", "floordiv") and inner[1]:
            denominators.add(term.arguments[1])
        degrees[term] = degree
    highest = max(degrees.values(), default=0) + len(denominators)  # clearing each one raises the degree
    small = unknowns < len(MAX_DEGREE) and len(terms) <= MAX_NONLINEAR_NODES
    return highest <= 1 or (small and highest <= MAX_DEGREE[unknowns])


class Session:
    """One call's own Z3 context, so that no answer depends on an earlier call."""

    def __init__(self, budget: int, spent: int, incremental: bool) -> None:
        self.context, self.incremental = z3.Context(), incremental
        self.budget, self.spent, self.resources = budget, spent, 0
        options = z3.Tactic("nlsat", self.context).param_descrs()
        self.can_order = any(options.get_name(i) == ORDERING for i in range(options.size()))

    def decide(self, goal: Goal) -> Finding:
        relaxed, whole = Terms(goal, self.context, whole=False), None
        known = list(goal.domain)
        for step in goal.steps:
            if step.kind == "assume":
                known.append(step.condition)
            elif step.condition not in known:
                finding = self._break(relaxed, known, step.condition)
                if finding == UNKNOWN and relaxed.relaxed:
                    whole = whole or Terms(goal, self.context, whole=True)
                    finding = self._break(whole, known, step.condition)
                if finding != PROVED:
                    return finding
        return PROVED

    def _break(self, terms: Terms, known: list[Term], goal: Term) -> Finding:
        """Look for a point where the known conditions hold and the goal does not."""
        query = [*map(terms.condition, known), z3.Not(terms.condition(goal)), *terms.definitions]
        # Integers may succeed where their relaxation stalls, so leave them half of the budget.
        result, model = self._check(query, terms.whole, share=2 if terms.relaxed else 1)
        if result != z3.sat:
            return PROVED if result == z3.unsat else UNKNOWN
        for _ in terms.variables:
            loose = [x for x in terms.variables if not _value(model, x)[1]]
            if not loose or not (better := self._pin(query, model, loose, terms.whole)):
                break
            model = better
        if any(not exact or x.denominator > 1 for x, exact in (_value(model, n) for n in terms.relaxed)):
            return UNKNOWN
        values = [_value(model, variable) for variable in terms.variables]
        if all(exact for _, exact in values):
            return ("model", [x for x, _ in values])
        return UNKNOWN if terms.abstract else ("irrational", [x for x, _ in values])

    def _pin(self, query: list[Any], model: Any, loose: list[Any], whole: bool) -> Any:
        """A model with one of the irrational variables at a nearby rational, which then joins the query."""
        for limit in PIN_DENOMINATORS:
            for variable in loose:
                near = _value(model, variable)[0].limit_denominator(limit)
                pin = variable == z3.RealVal(str(near), self.context)
                result, better = self._check([*query, pin], whole, share=4)
                if result == z3.sat:
                    query.append(pin)
                    return better
        return None

    def _check(self, query: list[Any], whole: bool, share: int) -> tuple[Any, Any]:
        self.spent += UNITS_PER_QUERY
        allowance = (self.budget - self.spent) * RESOURCES_PER_UNIT // share
        if allowance <= 0:  # to Z3, a limit of 0 is no limit
            return z3.unknown, None
        whole = whole or self.incremental
        solver = z3.SimpleSolver(self.context) if whole else z3.Tactic("qfnra-nlsat", self.context).solver()
        if not whole and self.can_order:
            solver.set(ORDERING, 1)
        solver.set("rlimit", min(allowance, MAX_RESOURCES))
        solver.add(query)
        result = solver.check()
        statistics = solver.statistics()
        if "rlimit count" in statistics.keys():  # noqa: SIM118 (it is not a dict)
            total = statistics.get_key_value("rlimit count")
            self.spent += -((self.resources - total) // RESOURCES_PER_UNIT)
            self.resources = total
        return result, solver.model() if result == z3.sat else None


def _value(model: Any, unknown: Any) -> tuple[Fraction, bool]:
    """The value, rounded if it is irrational, and whether it is exact."""
    value = model.eval(unknown, model_completion=True)
    exact = not z3.is_algebraic_value(value)
    try:
        return Fraction((value if exact else value.approx(DIGITS)).as_string()), exact
    except ValueError:  # too long to read
        raise Declined from None
