"""The moves that remove a variable from an open box."""

from contextlib import suppress
from itertools import permutations

from verify.kernel.analysis.calculus import build, replace, variables_of
from verify.kernel.analysis.intervals import Enclosures
from verify.kernel.analysis.problems import Problem, Range, margin
from verify.kernel.proofs import Rejected
from verify.provers.analysis import shapes
from verify.provers.analysis.hypotheses import LANDMARKS, is_inside
from verify.provers.analysis.samples import simple_fraction
from verify.provers.analysis.search import Move, Moves, Search
from verify.terms.term import ONE, TRUE, ZERO, Term, constant

MAX_TO_PAIR = 4  # variables; with more, no pair is tried for a change of variable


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
    along = build(
        "sub", search.slope(f, y), build("mul", search.slope(f, x), search.slope(new, y) / search.slope(new, x))
    )
    rates = [rate for rate in search.samples(p).of(along * y / f) if rate.is_finite() and rate.rad() < 1e-20]
    return len(rates) > 3 and all(abs(rate - rates[0]) < 1e-15 for rate in rates)


def _bounds(search: Search, p: Problem, x: Term, new: Term) -> Term:
    side, bounds = Enclosures(p.cell, search.work).of(new), TRUE
    for end, is_open, outwards in ((side.low, side.low_open, -1), (side.high, side.high_open, 1)):
        near = simple_fraction(end, 1e-12)
        if near is not None and near.denominator > 1000:
            near = simple_fraction(end + outwards * 2e-9, 1e-9)
        if near is not None:
            ends = (
                Range(low=constant(near), low_open=is_open)
                if outwards < 0
                else Range(None, constant(near), True, is_open)
            )
            bounds &= ends.conditions(x)[0]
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
        yield (
            Move("product", (divisor**-1, (first + second) ** 1))
            if divisor is not ONE
            else Move("summands", (first, second))
        )


def _points(search: Search, p: Problem, f: Term, x: Term) -> list[Term]:
    """Where f may be least as x varies."""
    ends = [end for end in p.box[x][:2] if isinstance(end, Term)]
    points = [*(y for y in p.box if y is not x), *(c for c in LANDMARKS[:2] if is_inside(c, p.box[x]))]
    with suppress(Rejected):
        forms = search.forms(p)
        points = [*shapes.solutions(forms, forms.of(search.slope(f, x)), x), *points]
    return list(dict.fromkeys([*ends, *points]))


def anchoring(search: Search, p: Problem, depth: int) -> Moves:
    """Variables whose derivative is simplest go first."""
    f, strict = margin(p.conclusion)
    later = []
    for x in sorted(p.box, key=lambda x: shapes.size(search.slope(f, x))):
        slope = search.slope(f, x)
        is_convex = search.sign(p, search.slope(slope, x)) > 0
        for point in _points(search, p, f, x):
            if -1 not in search.samples(p).signs(p, (x - point) * slope):
                at_end = point in p.box[x][:2]
                moves = [
                    Move("anchor", (x, point, rising), cost=1) for rising in ([False, True] if strict else [False])
                ]
                if is_convex and not at_end:
                    moves.insert(0, Move("tangent", (x, point), cost=1))
                yield from moves
            elif is_convex and point not in p.box[x][:2]:
                later.append(Move("tangent", (x, point), cost=2))
        if p.cell[x].is_bounded() and 1 not in search.samples(p).signs(p, search.slope(slope, x)):
            yield Move("chord", (x,), cost=1)
    for x in p.box:
        if is_inside(ZERO, p.box[x]):
            yield Move("split", (x, 0), cost=1)
    yield from later
