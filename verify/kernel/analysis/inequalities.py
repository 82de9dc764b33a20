"""The rules that reduce f > 0 or f >= 0 to other inequalities. Each returns the problems that suffice."""

from functools import reduce

from verify.kernel.analysis.calculus import build, continuity, derivative, replace, smoothness, variables_of
from verify.kernel.analysis.problems import Problem, margin, positive
from verify.kernel.analysis.regions import as_degree, need, need_box, need_reals
from verify.kernel.proofs import Rejected
from verify.terms.term import FALSE, ONE, TRUE, Term, equal, fixed_exponent, make, substitute


def product(p: Problem, *powers: Term) -> list[Problem]:
    """f is a product of whole powers, and no base is negative."""
    f, strict = margin(p.conclusion)
    premises = []
    for power in powers:
        exponent = fixed_exponent(power)
        if exponent is None or exponent.denominator != 1:
            raise Rejected("a factor is not a whole power")
        base = power.arguments[0]
        premises += [*p.defining(base), p.asking(positive(base, strict or exponent < 0))]
    return [p.asking(equal(f, reduce(Term.__mul__, powers, ONE))), *premises]


def summands(p: Problem, first: Term, second: Term) -> list[Problem]:
    """f is a sum. The first part is as positive as f must be, and the second is not negative."""
    f, strict = margin(p.conclusion)
    signs = [p.asking(second >= 0), p.asking(positive(first, strict))]
    return [*p.defining(first, second), p.asking(equal(f, first + second)), *signs]


def logs(p: Problem, a: Term, b: Term) -> list[Problem]:
    """f is a - b, and has the sign of log a - log b."""
    f, strict = margin(p.conclusion)
    difference = make("log", a) - make("log", b)
    return [*p.defining(difference), p.asking(equal(f, a - b)), p.asking(positive(difference, strict))]


def powers(p: Problem, a: Term, b: Term, degree: Term) -> list[Problem]:
    """f is a - b with a >= 0, and a power of a is above that of b."""
    f, strict = margin(p.conclusion)
    k = as_degree(degree)
    compared = p.asking(positive(a**k - b**k, strict))
    return [*p.defining(a, b), p.asking(equal(f, a - b)), p.asking(a >= 0), compared]


def _along(p: Problem, x: Term) -> tuple[Term, bool, list[Problem]]:
    """The margin, and the problems which show that it is smooth in x."""
    need_box(p)
    need_reals(p, x)
    f, strict = margin(p.conclusion)
    return f, strict, [p.asking(condition) for condition in smoothness(f, x)]


def _at(p: Problem, f: Term, x: Term, point: Term) -> tuple[Term, list[Problem]]:
    """f at a point of the closed range of x, and the problems which show that f is continuous up to there."""
    need(x not in variables_of(point), "the point depends on the variable")
    within = p.box[x]._replace(low_open=False, high_open=False).conditions(point)
    value, *conditions = substitute([f, *continuity(f, x)], {x: point})
    return replace([f], x, point)[0], [*p.defining(point, value), *map(p.asking, [*within, *conditions])]


def anchor(p: Problem, x: Term, point: Term, rising: Term) -> list[Problem]:
    """f is not negative at a point, and grows away from it. If `rising`, strictness comes from the growth."""
    f, strict, smooth = _along(p, x)
    need(rising in (TRUE, FALSE), "it does not say where strictness comes from")
    value, continuous = _at(p, f, x, point)
    away = 1 if point is p.box[x].low and p.box[x].low_open else x - point
    away = -1 if point is p.box[x].high and p.box[x].high_open else away
    growth = positive(build("mul", away, derivative(f, x)), strict and rising is TRUE)
    return [*smooth, *continuous, p.asking(positive(value, strict and rising is FALSE)), p.asking(growth)]


def tangent(p: Problem, x: Term, point: Term) -> list[Problem]:
    """f is convex in x, so it lies above its tangent at a point."""
    f, strict, smooth = _along(p, x)
    need(x not in variables_of(point), "the point depends on the variable")
    slope = derivative(f, x)
    value, steepness = replace([f, slope], x, point)
    within = [*p.defining(point), *map(p.asking, p.box[x].conditions(point))]
    line = positive(value + steepness * (x - point), strict)
    return [*smooth, *within, p.asking(line), p.asking(derivative(slope, x) >= 0)]


def chord(p: Problem, x: Term) -> list[Problem]:
    """f is concave in x, so it is least at an end."""
    f, strict, premises = _along(p, x)
    ends = p.box[x].finite_ends()
    need(len(ends) == 2, "the rule needs two finite ends")
    for end in ends:
        value, continuous = _at(p, f, x, end)
        premises += [*continuous, p.asking(positive(value, strict))]
    return [*premises, p.asking(-derivative(derivative(f, x), x) >= 0)]
