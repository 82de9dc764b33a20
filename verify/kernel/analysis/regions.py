"""The rules that take a problem apart by logic, or reshape its region. Each returns the problems that suffice."""

import math
from fractions import Fraction

from verify.kernel.analysis.calculus import continuity, definedness, replace, variables_of
from verify.kernel.analysis.forms import pieces
from verify.kernel.analysis.problems import Problem, Range, is_below, margin, members, problem
from verify.kernel.proofs import Rejected
from verify.terms.term import ZERO, Term, constant, equal, substitute, variable


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise Rejected(otherwise)


def need_reals(p: Problem, x: Term) -> None:
    need(x in p.box, "the rule needs one of the problem's variables")
    need(not x.integer, "the rule needs a real variable")


def need_box(p: Problem) -> None:
    need(not p.hypotheses and not any(x.integer for x in p.box), "the rule needs a box of reals and no hypotheses")


def as_degree(degree: Term) -> int:
    k = degree.rational or Fraction(0)
    need(k.denominator == 1 and k >= 1, "the degree is not a positive integer")
    return k.numerator


def both(p: Problem) -> list[Problem]:
    """Each member of a conjunction, or each half of an equation."""
    if p.conclusion.operation == "eq":
        left, right = p.conclusion.arguments
        return [p.asking(left <= right), p.asking(right <= left)]
    return [p.asking(member) for member in members(p.conclusion, "and")]


def either(p: Problem, chosen: Term) -> list[Problem]:
    """One member of a disjunction, where the others fail."""
    options = list(members(p.conclusion, "or"))
    need(chosen in options, "that is no member of the conclusion")
    return [p.asking(chosen, *[~option for option in options if option is not chosen])]


def _around(p: Problem, hypothesis: Term) -> tuple[list[Term], list[Term]]:
    need(hypothesis in p.hypotheses, "that is not a hypothesis")
    position = p.hypotheses.index(hypothesis)
    return [*p.bounds, *p.hypotheses[:position]], list(p.hypotheses[position + 1 :])


def cases(p: Problem, hypothesis: Term) -> list[Problem]:
    """Each member of a disjunction that is assumed."""
    before, after = _around(p, hypothesis)
    return [problem([*before, member, *after], p.conclusion) for member in members(hypothesis, "or")]


def refute(p: Problem, hypothesis: Term) -> list[Problem]:
    """A hypothesis never holds."""
    return [problem(_around(p, hypothesis)[0], ~hypothesis)]


def branch(p: Problem, term: Term) -> list[Problem]:
    """Each piece of abs, min, max, where, xlogy or a power in the conclusion."""
    need(term in p.terms and pieces(term), "that is not a piecewise part of the problem")
    return [p.asking(replace([p.conclusion], term, value)[0], condition) for condition, value in pieces(term)]


def relax(p: Problem, *kept: Term) -> list[Problem]:
    """Keeps some hypotheses and takes integers for reals. On that larger region, all is shown defined afresh."""
    need(all(hypothesis in p.hypotheses for hypothesis in kept), "that is not a hypothesis")
    need(len({x.value[0] for x in p.box}) == len(p.box), "two variables have one number")
    reals = {x: variable(x.value[0]) for x in p.box}
    known, premises = substitute(p.bounds, reals), []
    for condition in substitute([*kept, p.conclusion], reals):
        premises += [problem(known, needed) for needed in definedness([condition])]
        known = [*known, condition]
    return [*premises, problem(known[:-1], known[-1])]


def peel(p: Problem, n: Term) -> list[Problem]:
    """An integer has its least value, or is at least one more."""
    need(n in p.box and n.integer, "the rule needs an integer variable")
    low, _, low_open, _ = p.box[n]
    if low is None or low.rational is None:
        raise Rejected("the rule needs a rational lower end")
    least = math.floor(low.rational) + 1 if low_open else math.ceil(low.rational)
    return [p.putting(n, constant(least)), p.asking(p.conclusion, n >= least + 1)]


def split(p: Problem, x: Term, at: Term) -> list[Problem]:
    """x is equal to a term, below it or above it."""
    need_reals(p, x)
    need(x not in variables_of(at), "the term depends on the variable")
    sides = [p.putting(x, at), p.asking(p.conclusion, x < at), p.asking(p.conclusion, at < x)]
    return [*map(p.asking, definedness([at])), *sides]


def interior(p: Problem) -> list[Problem]:
    """A continuous function that is not negative inside a box is not negative on its faces."""
    need_box(p)
    f, strict = margin(p.conclusion)
    need(not strict, "a strict inequality may fail on a face")
    for low, high, _, _ in p.box.values():
        need(low is None or high is None or is_below(low, high), "the box may have no inside")
    inside = [condition for x, ends in p.ranges for condition in Range(ends.low, ends.high).conditions(x)]
    return [*[p.asking(c) for x in p.box for c in continuity(f, x)], p.asking(p.conclusion, *inside)]


def periodic(p: Problem, x: Term, period: Term) -> list[Problem]:
    """f is defined for every real x and repeats itself, so one period is enough."""
    need_box(p)
    need_reals(p, x)
    need(not variables_of(period) and is_below(ZERO, period), "the period is not a positive constant")
    f, _ = margin(p.conclusion)
    others = p.bounds_without(x)
    everywhere = [*definedness([f]), equal(f, substitute([f], {x: x + period})[0])]
    return [*[problem(others, c) for c in everywhere], problem([*others, x >= 0, x <= period], p.conclusion)]


def change(p: Problem, x: Term, old: Term, new: Term, bounds: Term) -> list[Problem]:
    """Puts `old` for x. Each point is reached: from `new`, which meets `bounds`, and which `old` takes back to x."""
    need_reals(p, x)
    assumed = [*definedness([bounds]), bounds]
    *met, back = substitute([*assumed, *definedness([old]), old], {x: new})
    return [*p.defining(new), *map(p.asking, met), p.asking(equal(back, x)), p.putting(x, old, *assumed)]


def solve(p: Problem, hypothesis: Term, x: Term, degree: Term, value: Term, scale: Term) -> list[Problem]:
    """Removes x by an equation whose sides differ by scale * (x**degree - value)."""
    need_reals(p, x)
    need(hypothesis in p.hypotheses and hypothesis.operation == "eq", "that is not an equation that is assumed")
    need(x not in variables_of(value), "the value depends on the variable")
    k = as_degree(degree)
    left, right = hypothesis.arguments
    premises = [*map(p.asking, definedness([value, scale])), p.asking(abs(scale) > 0)]
    premises.append(p.asking(equal(left - right, scale * (x**degree - value))))
    if k == 1:
        return [*premises, p.putting(x, value)]
    return [*premises, p.asking(x >= 0), p.putting(x, value ** Fraction(1, k))]
