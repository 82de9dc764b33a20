"""Each side condition of each rule of analysis, forged alone.

A forgery applies a rule to a false problem. Either the rule refuses, for the reason given, or it leaves a premise that
fails at the point given. Where one condition is all that stands in the way, every other premise holds there.
"""

from fractions import Fraction

import pytest
from flint import arb, fmpq

from verify.kernel.analysis.checker import arithmetic, premises
from verify.kernel.analysis.problems import problem
from verify.kernel.proofs import Rejected, Work
from verify.kernel.theorem import check
from verify.provers.analysis.samples import Samples
from verify.terms.goal import Goal, Step
from verify.terms.term import PI, as_term, constant, encode, equal, make, variable
from verify.trace.tracer import trace_claim

x, y, n = variable(0), variable(1), variable(2, integer=True)
HALF, ZERO, ONE = Fraction(1, 2), constant(0), constant(1)
UNIT, CLOSED, AROUND = [x > 0, x < 1], [x >= 0, x <= 1], [x > -1, x < 1]
GRID = [fmpq(k, 4) for k in range(-16, 17)]


def call(name):
    return lambda *arguments: make(name, *map(as_term, arguments))


exp, log, sin, cos, where, xlogy = map(call, ["exp", "log", "sin", "cos", "where", "xlogy"])


@pytest.fixture(autouse=True)
def _arithmetic():
    with arithmetic():
        yield


def fails(p):
    """Whether it is false at a point of the grid. The sampler's arithmetic shares nothing with the rules."""
    points = [[]]
    for v in p.box:
        points = [[*point, arb(value)] for point in points for value in GRID if value.q == 1 or not v.integer]
    samples = Samples({v: [point[k] for point in points] for k, v in enumerate(p.box)}, Work(10**9))
    conditions = [samples.of(condition) for condition in (*p.bounds, *p.hypotheses)]
    truths = samples.of(p.conclusion)
    if p.conclusion.operation == "not":
        left, right = map(samples.of, p.conclusion.arguments[0].arguments)
        truths = [False if a == b else None for a, b in zip(left, right)]
    return any(truth is False and all(c[k] for c in conditions) for k, truth in enumerate(truths))


def left_by(conditions, conclusion, rule, *terms):
    return premises(problem(conditions, conclusion), rule, [as_term(term) for term in terms], Work(10**9))


step = where(x <= 0, 1, -1)
circle = equal(x**2, 1)
ONE_FALSE_PREMISE = {
    "both: the first member": (UNIT, (x < HALF) & (x < 2), "both"),
    "both: the second member": (UNIT, (x < 2) & (x < HALF), "both"),
    "both: at most": (UNIT, equal(x, 0), "both"),
    "both: at least": (UNIT, equal(x, 1), "both"),
    "either: the boundary of the other": (UNIT, (x < HALF) | (x > HALF), "either", x < HALF),
    "cases: the first": ([(x < 0) | (x > 1)], x > 0, "cases", (x < 0) | (x > 1)),
    "cases: the last": ([(x < 0) | (x > 1)], x < 0, "cases", (x < 0) | (x > 1)),
    "refute: it holds at one point": ([x * x <= 0], x > 1, "refute", x * x <= 0),
    "branch: abs below zero": (AROUND, abs(x) <= x, "branch", abs(x)),
    "branch: abs above zero": (AROUND, abs(x) <= -x, "branch", abs(x)),
    "branch: min": (AROUND, make("min", x, ZERO) >= 0, "branch", make("min", x, ZERO)),
    "branch: max": (AROUND, make("max", x, ZERO) <= 0, "branch", make("max", x, ZERO)),
    "branch: where": (AROUND, step > 0, "branch", step),
    "branch: xlogy at zero": ([x >= 0, x < 1], xlogy(x, x) < 0, "branch", xlogy(x, x)),
    "branch: a power of zero": ([*CLOSED, y > 0], x**y > 0, "branch", x**y),
    "relax: the conclusion is defined": ([x * x > 0], (1 / x) ** 2 >= 0, "relax"),
    "relax: a kept hypothesis is defined": ([x * x > 0, 1 / x > 1], x * x >= 0, "relax", 1 / x > 1),
    "relax: integers become reals": ([], n * n >= n, "relax"),
    "relax: defined between the integers": ([], (1 / (2 * n - 1)) ** 2 >= 0, "relax"),
    "peel: the least value": ([n >= 0], n * n > 0, "peel", n),
    "peel: the least above an open end": ([n > 0], n * n > 1, "peel", n),
    "peel: the next value": ([n >= 0], (n - 1) ** 2 > 0, "peel", n),
    "split: the point": (AROUND, x * x > 0, "split", x, 0),
    "split: below": (AROUND, x >= 0, "split", x, 0),
    "split: above": (AROUND, x <= 0, "split", x, 0),
    "split: the point is defined": ([], x * x + y * y >= 0, "split", x, log(y)),
    "interior: continuous": (CLOSED, HALF - ZERO**x >= 0, "interior"),
    "interior: inside": (CLOSED, x >= HALF, "interior"),
    "periodic: it repeats": ([], x + 1 > 0, "periodic", x, 1),
    "periodic: one period": ([], sin(x) >= 0, "periodic", x, 2 * PI),
    "periodic: defined on the line": ([x > 0], (x / x) ** 2 >= 0, "periodic", x, 1),
    "change: the bounds are met": (AROUND, x > 0, "change", x, x, x, x > 0),
    "change: it comes back": (AROUND, x >= 0, "change", x, x * x, x, x < 2),
    "change: the new value is defined": (AROUND, x * x > 0, "change", x, x * x / x, x * x / x, x < 2),
    "change: the old value is defined": (AROUND, x * x > 0, "change", x, x * x / x, x, x < 2),
    "change: the bounds are defined": (AROUND, x * x > 0, "change", x, x, x, (1 / x) ** 2 >= 0),
    "solve: the sign of the root": ([circle], x > 0, "solve", circle, x, 2, 1, 1),
    "solve: the equation": ([circle, x < 2], x > 0, "solve", circle, x, 1, 1, 1),
    "solve: the scale": ([equal(x * y, 0)], x <= 0, "solve", equal(x * y, 0), x, 1, 0, y),
    "solve: the value is defined": ([equal(x, y)], y * y > 0, "solve", equal(x, y), x, 1, y * y / y, 1),
    "product: the identity": (AROUND, x >= 0, "product", (x * x) ** 1),
    "product: a sign": (AROUND, x >= 0, "product", x**1),
    "product: strictness": ([x >= 0], x * x > 0, "product", x**2),
    "product: a divisor": ([x >= 0], x >= 0, "product", x**2, x**-1),
    "product: defined": ([x >= 0], x >= 0, "product", (x * x / x) ** 1),
    "summands: the identity": (AROUND, x >= 0, "summands", 1, 1),
    "summands: the first": (AROUND, x >= 0, "summands", x, 0),
    "summands: the second": (AROUND, x >= 0, "summands", 1, x - 1),
    "summands: strictness": (AROUND, x * x > 0, "summands", x**2, 0),
    "summands: defined": (AROUND, x * x >= 0, "summands", (x * x / x) ** 2, 0),
    "logs: the identity": (UNIT, x >= 1, "logs", 2, 1),
    "logs: the comparison": (UNIT, x >= 1, "logs", x, 1),
    "logs: the first is positive": ([x < 0], x >= 1, "logs", x, 1),
    "logs: the second is positive": ([x < 0], 1 - x >= 0, "logs", 1, x),
    "powers: the identity": (UNIT, x >= 1, "powers", 2, 1, 2),
    "powers: the comparison": (UNIT, x >= 1, "powers", x, 1, 2),
    "powers: the sign": ([x < -1], x >= 1, "powers", x, 1, 2),
    "powers: defined": ([x >= 0], x >= 0, "powers", x * x / x, 0, 2),
    "anchor: the value": (UNIT, x >= HALF, "anchor", x, 0, False),
    "anchor: the growth": (UNIT, HALF - x >= 0, "anchor", x, 0, False),
    "anchor: the growth from above": (UNIT, x - HALF >= 0, "anchor", x, 1, False),
    "anchor: a strict value": (AROUND, x**2 > 0, "anchor", x, 0, False),
    "anchor: strict growth": (AROUND, x**2 > 0, "anchor", x, 0, True),
    "anchor: strict growth from a closed end": (CLOSED, x > 0, "anchor", x, 0, True),
    "anchor: smooth": (AROUND, abs(x) >= 0, "anchor", x, 0, False),
    "anchor: the point is in range": ([x > 0], -1 / x >= 0, "anchor", x, -1, False),
    "anchor: defined at the point": (UNIT, x * x / x >= 0, "anchor", x, 0, False),
    "tangent: the line": (AROUND, x * x >= HALF, "tangent", x, 0),
    "tangent: convex": (AROUND, -x * x >= 0, "tangent", x, 0),
    "tangent: smooth": (AROUND, 1 - abs(x) >= 0, "tangent", x, HALF),
    "tangent: the point is in range": ([x > 0], x**3 - 3 * x - 1 >= 0, "tangent", x, -1),
    "chord: the lower end": (UNIT, x >= HALF, "chord", x),
    "chord: the upper end": (UNIT, x <= HALF, "chord", x),
    "chord: concave": (AROUND, x * x >= HALF, "chord", x),
    "chord: smooth": (AROUND, abs(x) >= HALF, "chord", x),
    "chord: strictness": (CLOSED, x > 0, "chord", x),
    "vanishing: the value": (UNIT, x - HALF > 0, "vanishing", 0, 1),
    "vanishing: a lower derivative": (UNIT, x * x - x / 2 > 0, "vanishing", 0, 2),
    "vanishing: a derivative by the chain rule": (UNIT, exp(x) - 1 - 2 * x > 0, "vanishing", 0, 2),
}


@pytest.mark.parametrize("forgery", ONE_FALSE_PREMISE.values(), ids=ONE_FALSE_PREMISE)
def test_one_premise_alone_stops_a_forgery(forgery):
    assert sum(map(fails, left_by(*forgery))) == 1


REFUSED = {
    "either: a member": ("no member", UNIT, (x < 0) | (x > 1), "either", x > 0),
    "cases: a hypothesis": ("not a hypothesis", UNIT, x > 1, "cases", (x < 0) | (x > 1)),
    "refute: a hypothesis": ("not a hypothesis", UNIT, x > 1, "refute", x > 2),
    "relax: a hypothesis": ("not a hypothesis", UNIT, x > 1, "relax", x > 2),
    "relax: two sorts": ("one number", [], n <= variable(2), "relax"),
    "branch: it has pieces": ("piecewise", UNIT, x > 1, "branch", x),
    "branch: it is defined": ("piecewise", UNIT, x > 1, "branch", abs(log(-x))),
    "peel: an integer": ("integer", [x >= 0], x * x >= x, "peel", x),
    "split: a real": ("real variable", [], n > 0, "split", n, HALF),
    "split: no circle": ("depends", UNIT, x > 1, "split", x, x + 1),
    "interior: not strict": ("strict", CLOSED, x > 0, "interior"),
    "interior: an inside": ("no inside", [x >= 0, x <= 0], x >= 1, "interior"),
    "interior: no hypotheses": ("no hypotheses", [*CLOSED, x * x <= 0], x >= 1, "interior"),
    "interior: no integers": ("box of reals", [n >= 0, n <= 1], n >= 5, "interior"),
    "interior: no jump": ("not smooth", CLOSED, -step >= 0, "interior"),
    "periodic: a positive period": ("positive constant", [], x + 1 > 0, "periodic", x, 0),
    "periodic: a constant period": ("positive constant", [], x + y > 0, "periodic", x, exp(y)),
    "periodic: no hypotheses": ("no hypotheses", [x * x > 1], sin(x) > 0, "periodic", x, 2 * PI),
    "change: a real": ("real variable", [], n * n >= n, "change", n, n, n, n < 9),
    "solve: an equation": ("not an equation", [x <= y], x >= y, "solve", x <= y, x, 1, y, 1),
    "solve: assumed": ("not an equation", [], x >= y, "solve", equal(x, y), x, 1, y, 1),
    "solve: no circle": ("depends", [circle], x > 0, "solve", circle, x, 1, x, 1),
    "solve: the degree": ("degree", [circle], x > 0, "solve", circle, x, 0, 1, 1),
    "product: whole powers": ("whole power", UNIT, x > 1, "product", x**HALF),
    "powers: the degree": ("degree", UNIT, x >= 1, "powers", x, 1, -1),
    "anchor: no hypotheses": ("no hypotheses", [x * x > 1], x * x >= 2, "anchor", x, 0, False),
    "anchor: no integers": ("box of reals", [], x * x + n >= 0, "anchor", x, 0, False),
    "anchor: no circle": ("depends", UNIT, x >= 1, "anchor", x, x, False),
    "anchor: no jump": ("not smooth", UNIT, step >= 0, "anchor", x, 0, False),
    "anchor: the source of strictness": ("strictness", AROUND, x * x > 0, "anchor", x, 0, x > 0),
    "tangent: no circle": ("depends", UNIT, x >= 1, "tangent", x, x),
    "chord: two ends": ("two finite ends", [x > 0], 1 - x >= 0, "chord", x),
    "vanishing: an open end": ("open end", CLOSED, x > 0, "vanishing", 0, 1),
    "vanishing: an end": ("open end", AROUND, x > 0, "vanishing", 0, 1),
    "vanishing: the side": ("outweigh", [x > -1, x < 0], x > 0, "vanishing", 0, 1),
    "vanishing: later terms": ("outweigh", UNIT, x - 2 * x**2 > 0, "vanishing", 0, 1),
    "vanishing: the remainder": ("outweigh", UNIT, x - 2 * x**12 > 0, "vanishing", 0, 1),
    "vanishing: smooth": ("outweigh", UNIT, HALF - abs(x - HALF) * 2 + HALF > 0, "vanishing", 0, 1),
    "vanishing: one variable": ("one variable", UNIT, x * y > 0, "vanishing", 0, 1),
    "vanishing: the order": ("order", UNIT, x > 0, "vanishing", 0, HALF),
    "a foreign variable": ("has not", UNIT, x > 0, "summands", y, x - y),
    "a condition for a number": ("do not suit", UNIT, x > 0, "summands", x > 0, x),
    "no such rule": ("names no rule", UNIT, x > 0, "trust"),
}


@pytest.mark.parametrize("forgery", REFUSED.values(), ids=REFUSED)
def test_a_rule_refuses_a_forgery(forgery):
    with pytest.raises(Rejected, match=forgery[0]):
        left_by(*forgery[1:])


def test_an_anchor_needs_continuity_where_the_value_is_defined():
    # 0**x is 1 at the anchor, and 0 just beside it.
    left = left_by(UNIT, ZERO**x >= HALF, "anchor", x, 0, False)
    assert any(fails(p) and p.conclusion is (ZERO > 0) for p in left)


def by_cells(conditions, conclusion, cuts):
    return check(problem(conditions, conclusion).goal(), {"by": "analysis", "rule": "cells", "cuts": cuts})


@pytest.mark.parametrize(
    "conditions, conclusion, cuts, reason",
    [
        (CLOSED, x >= HALF, [1, 0], "left over"),
        (CLOSED, x >= 0, [0, 0], "more cuts"),
        (CLOSED, x >= 0, [2], "index"),
        (CLOSED, x > 0, [0], "not evident"),  # a closed end
        (AROUND, x * x > 0, [1, 0, 0], "not evident"),  # the cut itself
        (AROUND, 1 - 2 * x**10 > 0, [0], "not evident"),  # Taylor's remainder
        (AROUND, 1 - 2 * x**2 > 0, [0], "not evident"),  # a negative term of even order
        (AROUND, 1 + 2 * x**3 > 0, [0], "not evident"),  # a positive term of odd order
        ([x > -3, x < 4], 9 - abs(x) - 2 * abs(x + 2) > 0, [0], "not evident"),  # a kink
        ([*CLOSED, y >= 0, y <= 1], 1 + where(x + y > 0, -2, 0) > 0, [0], "not evident"),  # a jump
        ([*AROUND, y > 0, y < 1], x * y + HALF > 0, [0], "not evident"),  # the mean value's slopes
        ([x > 0], 100 - x > 0, [0], "not evident"),  # an infinite end
    ],
)
def test_a_bisection_is_checked(conditions, conclusion, cuts, reason):
    with pytest.raises(Rejected, match=reason):
        by_cells(conditions, conclusion, cuts)


def test_a_sound_bisection_is_accepted():
    assert by_cells(CLOSED, exp(x) > x + HALF, [1, 0, 0]).trusts == {"certificate"}


EVIDENT = {"by": "analysis", "rule": "evident", "terms": encode([]), "proofs": []}


def test_a_premise_cannot_be_left_without_a_proof():
    with pytest.raises(Rejected, match="wrong length"):
        check(problem(UNIT, x > HALF).goal(), EVIDENT)


def test_an_earlier_statement_is_not_taken_for_a_hypothesis():
    with pytest.raises(Rejected, match="last step alone"):
        check(Goal(steps=(Step("state", x > 1), Step("state", x > 0))), EVIDENT)


def test_an_end_may_have_a_condition_in_it():
    end = where((ZERO < ONE) & (ZERO <= ONE), 0, 0)
    assert left_by([x > end, x < 1], sin(x) > 0, "vanishing", end, 1) == []
    assert sum(map(fails, left_by([x > end, x < 1], sin(x) - HALF > 0, "vanishing", end, 1))) == 1


def test_a_value_on_one_side_of_a_branch_is_not_taken_for_defined_on_the_other(load_claims):
    # The rules believe that every term of a problem is defined. Were log(x) among them, x = exp(log(x)) > 0.
    body = "assume((log(x) if x > 0 else 1) > 0)\n    return x > 0"
    goal = trace_claim(load_claims(f"@claim\n@forall(x=Reals())\ndef it(x):\n    {body}").it, {})
    forged = {"by": "analysis", "rule": "summands", "terms": encode([exp(log(x)), ZERO]), "proofs": []}
    with pytest.raises(Rejected, match="wrong length"):
        check(list(goal.obligations())[-1], forged)
