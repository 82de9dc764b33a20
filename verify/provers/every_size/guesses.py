"""Terms that may well be nonnegative at every index, and whose sum would then say something of the sums in hand."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from verify.kernel.every_size.polynomials import ONE, ZERO, joined
from verify.provers.every_size.facts import Known
from verify.provers.every_size.patterns import without_factor
from verify.provers.every_size.scene import Scene, is_root
from verify.terms.binders import indexed
from verify.terms.term import Term, equal, make, substitute

MAX_BOUNDS = 10
MAX_VECTORS = 4
MULTIPLIERS = (Fraction(1, 2), 0, 1, -1, 2, -2)


def cancellations(scene: Scene, known: Known, count: Term) -> Iterator[Term]:
    """The sum of x[i] / x[i] is n, if no x[i] is 0."""
    for term in scene.terms(count, scene.own):
        if (simpler := scene.cancelled(term)) is not term:
            yield from (term - simpler, simpler - term)


def products_of_bounds(scene: Scene, known: Known, count: Term) -> Iterator[Term]:
    """Such as p[i] * (high - x[i]) * (x[i] - low), if its sum brings in no new one."""
    bounds = scene.bounds(known, count)[:MAX_BOUNDS]
    proper = [bound for bound in bounds if len(scene.normal.polynomial(bound)) > 1]
    for product in [*proper, *(a * b for a, b in combinations(proper, 2))]:
        for weight in [ONE, *scene.terms(count, scene.sums)]:
            term = scene.cancelled(weight * product)
            sums = {atom for atom in scene.matcher.atoms(scene.total(count, term)) if atom.operation == "sum"}
            if sums.issubset(scene.sums) and not sums.isdisjoint(scene.own):
                yield term


def with_multipliers(scene: Scene, known: Known, count: Term) -> Iterator[Term]:
    """Lagrange's: what is wanted, with its constant shared out between two sums whose values are known."""
    fixed = [(atom, value) for atom, value in scene.values.items() if atom.arguments[0] is count and value.rational]
    laws = [scene.term(atom) / value for atom, value in fixed]
    for wanted in scene.wanted():
        if (parts := _linear_parts(scene, wanted, count)) is None:
            continue
        summands, rest = parts
        term, scale = joined("add", summands), ONE if rest is ZERO else rest
        for p, q in combinations(laws[:MAX_VECTORS], 2):
            yield from (term + rest * q + scale * multiplier * (p - q) for multiplier in MULTIPLIERS)


def _linear_parts(scene: Scene, wanted: Term, count: Term) -> tuple[list[Term], Term] | None:
    """The terms of its sums of this length, and the rest. None if it has no such sum, or multiplies two."""
    summands, rest = [], {}
    for monomial, coefficient in scene.normal.polynomial(wanted).items():
        sums = [pair for pair in monomial if pair[0].operation == "sum" and pair[0].arguments[0] is count]
        if sum(power for _, power in sums) > 1:
            return None
        if sums:
            factor = scene.normal.term({tuple(pair for pair in monomial if pair not in sums): coefficient})
            summands.append(scene.normal.number(factor * scene.term(sums[0][0])))
        else:
            rest[monomial] = coefficient
    return (summands, scene.normal.term(rest)) if summands else None


def tangents(scene: Scene, known: Known, count: Term) -> Iterator[Term]:
    """Jensen's: the gap between log or exp and its tangent at a weighted mean of the arguments."""
    for term in scene.terms(count, scene.own):
        for atom in scene.factors(term):
            if atom.operation not in ("log", "exp"):
                continue
            weight, x = scene.cancelled(term / atom), atom.arguments[0]
            mass = scene.value(count, weight)
            mean = scene.value(count, weight * x) / mass
            if atom.operation == "exp":
                yield weight * (atom - make("exp", mean) * (1 + x - mean))
                continue
            harmonic = mass / scene.value(count, weight / x)
            yield weight * (make("log", mean) - atom - 1) + scene.cancelled(weight * x) / mean
            yield weight * (atom - make("log", harmonic) - 1) + scene.cancelled(weight / x) * harmonic


def projections(scene: Scene, count: Term) -> Iterator[tuple[Term, Term]]:
    """Bessel's: a weight, and what is left of one vector when its projection on two others is taken away."""
    terms = scene.terms(count, scene.own)
    if not terms:
        return
    laws = [law for law in scene.terms(count, scene.values) if all(law in scene.factors(term) for term in terms)]
    weight = laws[0] if laws else ONE
    rests = [scene.cancelled(term / weight) for term in terms]
    vectors = list(dict.fromkeys(factor for rest in rests for factor in scene.factors(rest)))
    squared = [vector for vector in vectors if scene.normal.number(vector * vector) in rests]
    places = {make("where", equal(scene.index, place), ONE, ZERO): place for place in singled_out(scene, vectors)}
    others = [*vectors, *[ONE] * any(vector in rests for vector in vectors), *places][:MAX_VECTORS]

    def inner(a: Term, b: Term) -> Term:
        for unit, other in ((a, b), (b, a)):
            if unit in places:
                return substitute([weight * other], {scene.index: places[unit]})[0]
        return scene.value(count, weight * a * b)

    for x in squared:
        for u, v in combinations([other for other in others if other is not x], 2):
            uu, uv, vv, xu, xv = inner(u, u), inner(u, v), inner(v, v), inner(x, u), inner(x, v)
            yield weight, (uu * vv - uv * uv) * x - (xu * vv - xv * uv) * u - (xv * uu - xu * uv) * v


def singled_out(scene: Scene, entries: list[Term]) -> list[Term]:
    """The indices at which the focus speaks of one of these entries by itself."""
    atoms = [atom for fact in scene.focus for atom in scene.matcher.atoms(fact.condition) if atom.operation == "entry"]
    places = [
        place
        for atom in atoms
        for place in indexed(atom)[1]
        if any(substitute([entry], {scene.index: place})[0] is atom for entry in entries)
    ]
    return list(dict.fromkeys(places))


def means(scene: Scene, count: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Terms x, y and z with z * z == x * y, for Cauchy-Schwarz. First those that get rid of a quotient or a root."""
    for term in scene.terms(count, scene.own):
        for atom in scene.factors(term):
            weight = scene.normal.term(without_factor(scene.normal.polynomial(term), atom))
            if atom.operation == "div" and atom.arguments[1].operation != "entry":
                yield term, weight * atom.arguments[1], weight
            elif is_root(atom):
                yield weight, weight * atom.arguments[0], term
    terms = [*scene.terms(count, scene.sums), ONE]
    # The sum of 1 / x[i] links that of 1 / x[i]**2 to that of x[i].
    terms += [f for term in terms for f in scene.factors(term) if f.operation == "div" and f not in terms]
    for x, y in combinations(terms, 2):
        product = scene.cancelled(x * y)
        yield from ((x, y, z) for z in terms if scene.cancelled(z * z) is product)
