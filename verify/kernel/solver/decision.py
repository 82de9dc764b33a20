"""Z3 as a second prover, for what needs squares or roots, and as a source of witnesses on thin sets.

A "proved" from here trusts Z3. A model is only a proposal until the claim's own function confirms it. Z3
sometimes ignores its limit, so call these functions where they can be killed.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from typing import Any, Literal

import z3

from verify.kernel.solver.translation import Declined, Terms
from verify.terms.graph import Step, Trace, arguments, reachable

# Z3's procedure for polynomials is doubly exponential in the unknowns, and stalls without counting its work.
MAX_DEGREE = (256, 256, 24, 16, 14, 12, 7, 7, 5, 5, 5)  # by the number of unknowns
MAX_NONLINEAR_NODES = 600
MAX_LINEAR_NODES = 6000

# The exchange rates into units of about a microsecond.
RESOURCES_PER_UNIT = 4
UNITS_PER_NODE = 60
UNITS_PER_QUERY = 800
UNITS_PER_CONTEXT = 6000

ORDERING = "variable_ordering_strategy"  # 1 is Brown's, which proves more; an older Z3 may lack the option

Status = Literal["proved", "model", "irrational", "unknown"]


@dataclass
class Answer:
    status: Status
    point: list[Fraction] = field(default_factory=list)  # in the order of `Trace.variables`
    spent: int = 0


def solve(trace: Trace, budget: int) -> Answer:
    """Prove every "defined" and "state" step, or find a point where the first that can fail does."""
    return _run(trace, trace.steps, budget)


def satisfy(trace: Trace, budget: int) -> Answer:
    """Find a point that gets as far as the first "state" step. Here "proved" means that there is none."""
    before = list(takewhile(lambda step: step.kind != "state", trace.steps))
    steps = [*(Step("assume", step.node) for step in before), Step("state", len(trace.nodes))]
    answer = _run(Trace([*trace.nodes, ("bool", False)], trace.variables, trace.domain), steps, budget)
    if answer.status == "proved" and any(step.kind == "defined" for step in before):
        # If points are lost to an undefined operation, the claim is undefined and not vacuous.
        defined = _run(trace, before, budget - answer.spent)
        return Answer("proved" if defined.status == "proved" else "unknown", [], answer.spent + defined.spent)
    return answer


def _run(trace: Trace, steps: list[Step], budget: int) -> Answer:
    used = reachable(trace.nodes, [*trace.domain, *(step.node for step in steps)])
    cost = UNITS_PER_CONTEXT + UNITS_PER_NODE * len(used)
    if cost > budget or not within_reach(trace, used):
        return Answer("unknown")
    session = Session(budget, cost)
    try:
        answer = session.decide(trace, steps)
    except (Declined, z3.Z3Exception):
        answer = Answer("unknown")
    answer.spent = min(session.spent, budget)
    return answer


def within_reach(trace: Trace, used: list[int]) -> bool:
    """A guess at whether Z3 has a chance, from the number of unknowns and the degree."""
    if len(used) > MAX_LINEAR_NODES:
        return False
    degrees: dict[int, int] = {}
    unknowns, denominators = 0, set()
    for index in used:
        node = trace.nodes[index]
        inner = [degrees[argument] for argument in arguments(node)]
        exponent = trace.nodes[node[2]] if node[0] == "pow" else ()
        degree = max(inner, default=0)
        if node[0] in ("mul", "div"):
            degree = sum(inner)
        elif exponent[:1] == ("const",) and exponent[2] == 1:
            degree *= abs(exponent[1])
        elif node[0] in ("var", "pi", "pow", "floordiv", "exp", "log", "xlogy", "sin", "cos", "tanh"):
            unknowns += 1
            degree = max(degree, 2 if node[0] in ("pow", "log") else 1)
        if node[0] in ("div", "floordiv") and inner[1]:
            denominators.add(node[2])
        degrees[index] = degree
    highest = max(degrees.values(), default=0) + len(denominators)  # clearing each one raises the degree
    small = unknowns < len(MAX_DEGREE) and len(used) <= MAX_NONLINEAR_NODES
    return highest <= 1 or (small and highest <= MAX_DEGREE[unknowns])


class Session:
    """One call's own Z3 context, so that no answer depends on an earlier call."""

    def __init__(self, budget: int, spent: int) -> None:
        self.context = z3.Context()
        self.budget, self.spent, self.resources = budget, spent, 0
        options = z3.Tactic("nlsat", self.context).param_descrs()
        self.can_order = any(options.get_name(i) == ORDERING for i in range(options.size()))

    def decide(self, trace: Trace, steps: list[Step]) -> Answer:
        relaxed, whole = Terms(trace, self.context, whole=False), None
        known = list(trace.domain)
        for step in steps:
            if step.kind != "assume" and step.node not in known:
                answer = self._break(relaxed, known, step.node)
                if answer.status == "unknown" and relaxed.relaxed:
                    whole = whole or Terms(trace, self.context, whole=True)
                    answer = self._break(whole, known, step.node)
                if answer.status != "proved":
                    return answer
            if step.kind == "assume":
                known.append(step.node)
        return Answer("proved")

    def _break(self, terms: Terms, known: list[int], goal: int) -> Answer:
        """Look for a point where the known conditions hold and the goal does not."""
        query = [*map(terms.condition, known), z3.Not(terms.condition(goal)), *terms.definitions]
        # Integers may succeed where their relaxation stalls, so leave them half of the budget.
        result, model = self._check(query, terms.whole, share=2 if terms.relaxed else 1)
        if result != z3.sat:
            return Answer("proved" if result == z3.unsat else "unknown")
        for _ in terms.variables:
            loose = [x for x in terms.variables if not _value(model, x)[1]]
            if not loose or not (better := self._pin(query, model, loose, terms.whole)):
                break
            model = better
        if any(not exact or x.denominator > 1 for x, exact in (_value(model, n) for n in terms.relaxed)):
            return Answer("unknown")
        values = [_value(model, variable) for variable in terms.variables]
        if all(exact for _, exact in values):
            return Answer("model", [x for x, _ in values])
        return Answer("unknown") if terms.abstract else Answer("irrational", [x for x, _ in values])

    def _pin(self, query: list[Any], model: Any, loose: list[Any], whole: bool) -> Any:
        """A model with one of the irrational variables at a nearby rational, which then joins the query."""
        for limit in (10, 10**4, 10**12):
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
        solver = z3.SimpleSolver(self.context) if whole else z3.Tactic("qfnra-nlsat", self.context).solver()
        if not whole and self.can_order:
            solver.set(ORDERING, 1)
        solver.set("rlimit", min(allowance, 2**31 - 1))
        solver.add(query)
        result = solver.check()
        statistics = solver.statistics()
        if "rlimit count" in statistics.keys():  # noqa: SIM118 (it is not a dict)
            total = statistics.get_key_value("rlimit count")
            self.spent += -((self.resources - total) // RESOURCES_PER_UNIT)
            self.resources = total
        return result, solver.model() if result == z3.sat else None


def _value(model: Any, unknown: Any) -> tuple[Fraction, bool]:
    """The value, to 30 digits if it is irrational, and whether it is exact."""
    value = model.eval(unknown, model_completion=True)
    exact = not z3.is_algebraic_value(value)
    try:
        return Fraction((value if exact else value.approx(30)).as_string()), exact
    except ValueError:  # too long to read
        raise Declined from None
