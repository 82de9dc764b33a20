"""The moves that remove a variable from an open box."""

from contextlib import suppress
from itertools import permutations

from verify.kernel.analysis.calculus import build, replace, variables_of
from verify.kernel.analysis.intervals import Enclosures
from verify.kernel.analysis.problems import Problem, margin
from verify.kernel.proofs import Rejected
from verify.provers.analysis import shapes
from verify.provers.analysis.hypotheses import LANDMARKS, is_inside
from verify.provers.analysis.samples import simple_fraction
from verify.provers.analysis.search import Move, Moves, Search
from verify.terms.term import ONE, TRUE, ZERO, Term, constant, make

MAX_TO_PAIR = 4  # variables; with more, no pair is tried for a change of variable
# A rate is taken for a constant if so many samples give it, each so precisely, and they agree so closely.
LEAST_RATES, RATE_RADIUS, RATE_SPREAD = 4, 1e-20, 1e-15
# An end is taken for a fraction this near and this simple. Any other is moved outwards, and rounded by half as much.
END_ERROR, END_DENOMINATOR, END_MARGIN = 1e-12, 1000, 2e-9


def reducing(search: Search, p: Problem, depth: int) -> Moves:
    """Finds a ratio, product, sum or difference of two variables that leaves one of them out of the inequality."""
    f, _ = margin(p.conclusion)
    if len(p.box) > MAX_TO_PAIR:
        return
    for x, y in permutations(p.box, 2):
        scalings = [(x * y, x / y), (x / y, x * y)] if p.cell[y].is_positive() else []
        for old, new in [*scalings, (x + y, x - y), (x - y, x + y)]:
            if _is_free_of(search, p, f, x, y, new):
                yield Move("change", (x, old, new, _bounds(search, p, x, new)), then=_forgetting)
    yield from _separating(search, p, f)


def _is_free_of(search: Search, p: Problem, f: Term, x: Term, y: Term, new: Term) -> bool:
    """Whether f keeps its value, up to a power of y, along the curves on which `new` is constant."""
    by_y, by_x = search.slope(f, y), search.slope(f, x)
    along = build("sub", by_y, build("mul", by_x, search.slope(new, y) / search.slope(new, x)))
    rates = [rate for rate in search.samples(p).of(along * y / f) if rate.is_finite() and rate.rad() < RATE_RADIUS]
    return len(rates) >= LEAST_RATES and all(abs(rate - rates[0]) < RATE_SPREAD for rate in rates)


def _bounds(search: Search, p: Problem, x: Term, new: Term) -> Term:
    side, bounds = Enclosures(p.cell, search.work).of(new), TRUE
    for end, is_open, outwards in ((side.low, side.low_open, -1), (side.high, side.high_open, 1)):
        near = simple_fraction(end, END_ERROR)
        if near is not None and near.denominator > END_DENOMINATOR:
            near = simple_fraction(end + outwards * END_MARGIN, END_MARGIN / 2)
        if near is not None:
            sides = (constant(near), x) if outwards < 0 else (x, constant(near))
            bounds &= make("lt" if is_open else "le", *sides)
    return bounds


def _forgetting(search: Search, p: Problem, depth: int) -> Moves:
    yield Move("relax") if p.hypotheses else Move("evident")


def _separating(search: Search, p: Problem, f: Term) -> Moves:
    """Parts the summands that share no variable. A product of two sides may part after logs are taken."""
    parts = shapes.summands(f)
    group = set(variables_of(parts[0]))
    for _ in p.box:
        group.update(x for part in parts if group & set(variables_of(part)) for x in variables_of(part))
    inside = [part for part in parts if group & set(variables_of(part))]
    if inside and len(group) < len(p.box):
        first, second = shapes.total(inside), shapes.total([part for part in parts if part not in inside])
        yield Move("summands", (first, second))
        yield Move("summands", (second, first))


def halving(search: Search, p: Problem, depth: int) -> Moves:
    """Once its mixed denominators are cleared, f may be h(x) + h(y), where h is half its value on the diagonal."""
    (x, y), (f, _) = p.box, margin(p.conclusion)
    if p.box[x] != p.box[y]:
        return
    forms = search.forms(p)
    mixed = [(forms.term(factor), k) for factor, k in forms.factors(forms.of(f))[1] if k < 0]
    divisor = shapes.product([build("pow", term, -k) for term, k in mixed if len(variables_of(term)) > 1])
    whole = build("mul", f, divisor)
    first, second = replace([whole], y, x)[0] / 2, replace([whole], x, y)[0] / 2
    if all(value.contains(0) for value in search.samples(p).of(whole - first - second)):
        if divisor is ONE:
            yield Move("summands", (first, second))
        else:
            yield Move("product", (divisor**-1, (first + second) ** 1))


def _points(search: Search, p: Problem, f: Term, x: Term) -> list[Term]:
    """Where f may be least as x varies."""
    points = [*(y for y in p.box if y is not x), *(c for c in LANDMARKS[:2] if is_inside(c, p.box[x]))]
    with suppress(Rejected):
        forms = search.forms(p)
        points = [*shapes.solutions(forms, forms.of(search.slope(f, x)), x), *points]
    return list(dict.fromkeys([*p.box[x].finite_ends(), *points]))


def anchoring(search: Search, p: Problem, depth: int) -> Moves:
    """Variables whose derivative is simplest go first."""
    f, strict = margin(p.conclusion)
    later = []
    for x in sorted(p.box, key=lambda x: shapes.size(search.slope(f, x))):
        slope = search.slope(f, x)
        is_convex = search.sign(p, search.slope(slope, x)) > 0
        for point in _points(search, p, f, x):
            has_tangent = is_convex and point not in p.box[x].finite_ends()
            if -1 not in search.samples(p).signs(p, (x - point) * slope):
                if has_tangent:
                    yield Move("tangent", (x, point), cost=1)
                for rising in (False, True) if strict else (False,):
                    yield Move("anchor", (x, point, rising), cost=1)
            elif has_tangent:
                later.append(Move("tangent", (x, point), cost=2))
        if p.cell[x].is_bounded() and 1 not in search.samples(p).signs(p, search.slope(slope, x)):
            yield Move("chord", (x,), cost=1)
    for x in p.box:
        if is_inside(ZERO, p.box[x]):
            yield Move("split", (x, 0), cost=1)
    yield from later
