"""The moves on an open interval: exact zeros, ends that are infinite or singular, and derivatives."""

import math
from collections.abc import Iterable
from fractions import Fraction
from itertools import pairwise

from flint import arb

from verify.kernel.analysis.calculus import build, replace, series
from verify.kernel.analysis.cells import WORK_PER_SERIES
from verify.kernel.analysis.forms import Forms
from verify.kernel.analysis.intervals import LINE
from verify.kernel.analysis.problems import Problem, margin, value_of
from verify.kernel.analysis.zeros import MAX_ORDER, first_term_leads
from verify.provers.analysis import shapes
from verify.provers.analysis.hypotheses import LANDMARKS, is_inside, zeros
from verify.provers.analysis.samples import Samples, along, simple_fraction
from verify.provers.analysis.search import Move, Moves, Search
from verify.terms.term import PI, Term, constant, fixed_exponent, make, subterms, variable

TINY = 2.0**-120  # a value below this is taken for an exact zero
HALVINGS = 44  # in the search for a minimum
MINIMUM_ERROR, MINIMUM_DENOMINATOR = 1e-9, 1000  # within which a minimum is taken for a simple multiple of a unit
WIDEST, MAX_SHRINKINGS = 2.0, 24  # of the interval beside a zero
SHARES_BESIDE_AN_END = (1 / 4, 1 / 64)  # of the interval, to cut off where f is not smooth
E = make("exp", constant(1))
UNITS = [constant(1), PI, E, 1 / E, *(constant(k) ** Fraction(1, 2) for k in (2, 3)), make("log", constant(2))]


def _value(search: Search, f: Term, x: Term, point: arb) -> arb:
    return Samples({x: [point]}, search.work).of(f)[0]


def _vanishes(search: Search, f: Term, x: Term, point: Term) -> bool:
    return abs(_value(search, f, x, value_of(point).ball())) < TINY


def has_a_zero(search: Search, p: Problem) -> bool:
    """At an end or a landmark, where bisection would never finish."""
    (x,), (f, _) = p.box, margin(p.conclusion)
    points = p.box[x].finite_ends() + [c for c in LANDMARKS if is_inside(c, p.box[x])]
    values = Samples({x: [value_of(point).ball() for point in points]}, search.work).of(f) if points else []
    return any(abs(value) < TINY for value in values)


def _minima(search: Search, p: Problem, f: Term, x: Term) -> list[Term]:
    """Simple constants at which f has a minimum."""
    slope, samples, found = search.slope(f, x), search.samples(p), []
    for (low, falling), (high, rising) in pairwise(zip(samples.of(x), samples.of(slope))):
        if falling < 0 < rising:
            for _ in range(HALVINGS):
                middle = ((low + high) / 2).mid()
                low, high = (middle, high) if _value(search, slope, x, middle) < 0 else (low, middle)
            for unit in UNITS:
                multiple = simple_fraction(low / value_of(unit).ball(), MINIMUM_ERROR)
                if multiple is not None and multiple.denominator < MINIMUM_DENOMINATOR:
                    found.append(constant(multiple) if unit is UNITS[0] or not multiple else multiple * unit)
    return found


def _ends(p: Problem, x: Term) -> list[tuple[Term | None, int]]:
    """Each with the direction that leads inwards."""
    return [(p.box[x].low, 1), (p.box[x].high, -1)]


def at_zeros(search: Search, p: Problem, depth: int) -> Moves:
    """An exact zero becomes an end, and beside it f has the sign of its derivative."""
    (x,), (f, _) = p.box, margin(p.conclusion)
    if not search.samples(p).signs(p, f):  # it seems to vanish throughout
        return
    yield from _splitting(search, p, f, x, LANDMARKS)
    yield from _splitting(search, p, f, x, _minima(search, p, f, x))
    if not p.box[x].finite_ends():
        yield Move("split", (x, 0), final=True)
    yield from _beside_zeros(search, p)


def _splitting(search: Search, p: Problem, f: Term, x: Term, points: Iterable[Term]) -> Moves:
    for point in points:
        if is_inside(point, p.box[x]) and _vanishes(search, f, x, point):
            yield Move("split", (x, point), final=True)


def _beside_zeros(search: Search, p: Problem) -> Moves:
    """Cuts off as much beside a zero at an end as the series there can show."""
    (x,), (f, _) = p.box, margin(p.conclusion)
    terms, side = subterms([f]), p.cell[x]
    for end, inwards in _ends(p, x):
        if end is None or not _vanishes(search, f, x, end):
            continue
        at = value_of(end).ball()
        search.work.charge(2 * WORK_PER_SERIES * len(terms))
        order = next((k for k, c in enumerate(series(terms, at, MAX_ORDER + 1) or []) if not c.contains(0)), None)
        if order is None:
            continue
        width = min(float(side.high - side.low), WIDEST) if side.is_bounded() else WIDEST
        for halvings in range(MAX_SHRINKINGS):
            cut = simple_fraction(at + inwards * width / 2**halvings, width / 2 ** (halvings + 3))
            is_whole = not halvings and side.is_bounded()
            interval = side.ball() if is_whole else at.union(value_of(constant(cut)).ball())
            search.work.charge(2 * WORK_PER_SERIES * len(terms))
            if first_term_leads(terms, at, interval, order, inwards > 0):
                search.work.charge(WORK_PER_SERIES * len(terms) * order**2 // 4)
                yield Move("vanishing", (end, order)) if is_whole else Move("split", (x, cut))
                break


def _is_exponential_sum(p: Problem) -> bool:
    """A polynomial in x and exp(cx). Dividing out exponentials and differentiating always brings it to an end."""
    for term in p.terms:
        exponent = fixed_exponent(term)
        if term.operation == "exp":
            if any(part.operation not in ("var", "const", "mul") for part in subterms(term.arguments)):
                return False
        elif term.operation not in ("var", "const", "add", "mul", "lt", "le") and (exponent is None or exponent % 1):
            return False
    return True


def anchoring(search: Search, p: Problem, depth: int) -> Moves:
    """From an end, if f is monotone."""
    (x,), (f, _) = p.box, margin(p.conclusion)
    slope = search.slope(f, x)
    for end, inwards in _ends(p, x):
        if end is not None and -inwards not in search.samples(p).signs(p, slope):
            yield Move("anchor", (x, end, _vanishes(search, f, x, end)), cost=not _is_exponential_sum(p))
    if search.sign(p, slope) == 0:
        yield Move("chord", (x,), cost=1)
        for point in zeros(search, p, slope, x):
            if is_inside(point, p.box[x]):
                yield Move("anchor", (x, point, False), cost=1)


def at_ends(search: Search, p: Problem, depth: int) -> Moves:
    """Brings infinity to zero, makes a root smooth, or cuts off the part beside an end that is not smooth."""
    (x,), (f, _) = p.box, margin(p.conclusion)
    side, terms = p.cell[x], subterms([f])
    grows = any(term.operation in ("exp", "tanh") and x in subterms([term]) for term in terms)
    for term in terms:
        exponent = fixed_exponent(term)
        if exponent and exponent.denominator > 1 and x in subterms([term]):
            yield from _renaming(search, p, x, term.arguments[0] ** Fraction(1, exponent.denominator))
    if not side.is_bounded() and (side.low > 0 or side.high < 0):
        last = build("div", 1, p.box[x].low if side.low > 0 else p.box[x].high)
        bounds = (x > 0) & (x < last) if side.low > 0 else (x < 0) & (x > last)
        yield Move("change", (x, 1 / x, 1 / x, bounds), cost=1 + grows)
        for term in terms:
            if term.operation == "exp" and x in subterms([term]) and search.sign(p, term - 1):
                decaying = term if search.sign(p, term - 1) < 0 else make("exp", -term.arguments[0])
                yield from _renaming(search, p, x, decaying)
                break
    for end, inwards in _ends(p, x):
        if end is None:
            start = p.box[x].low if inwards < 0 else p.box[x].high
            reach = max(1, math.ceil(abs(float(value_of(start).ball())))) if start is not None else 1
            first = 1 if side.low <= 0 <= side.high else 4
            for factor in (first, 8 * first):
                yield Move("split", (x, -inwards * reach * factor), cost=1)
        elif series(terms, value_of(end).ball(), 2) is None and side.is_bounded():
            for share in SHARES_BESIDE_AN_END:
                at = along(side.low, side.high, share if inwards > 0 else 1 - share)
                point = simple_fraction(at, float(side.high - side.low) * share / 4)
                if point is not None:
                    yield Move("split", (x, point), cost=1)


def _renaming(search: Search, p: Problem, x: Term, new: Term) -> Moves:
    """A root or an exponential of something simple becomes the variable."""
    fresh = variable(x.value[0] + 1)
    inner = make("log", fresh) if new.operation == "exp" else fresh ** build("div", 1, new.arguments[1])
    forms = Forms(p.cell | {fresh: LINE}, search.work)
    form = forms.of(new.arguments[0] - inner)
    shape = shapes.binomial(forms, form, x)
    if shape and shape.degree == 1 and x not in subterms([old := forms.term(shape.power_at_zero())]):
        yield Move("change", (x, replace([old], fresh, x)[0], new, x > 0), cost=1)
