"""Domains whose lengths and ends are symbolic: a variable for each, and the conditions that make a value a member."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from verify.domains.array_rules import Ascending, Each, Increasing, Mirrored, SumsTo
from verify.domains.arrays import Array, Symmetric, Vector
from verify.domains.base import Rule
from verify.domains.bounds import Bounds
from verify.domains.integers import Integers, Sizes
from verify.domains.monotone import Monotone
from verify.domains.reals import Reals
from verify.domains.sums import Counts, Simplex
from verify.language.orbits import Orbit
from verify.terms.binders import Scope, entry, throughout
from verify.terms.term import ENDLESS, Term, as_term, equal, make
from verify.trace.every_size import arrays, values
from verify.trace.every_size.functions import slices_of
from verify.trace.every_size.recording import Recording
from verify.trace.every_size.values import Cube, Refused, Row, imported, integer, term


@dataclass(frozen=True)
class Numbers:
    integer: bool
    bounds: Bounds


@dataclass(frozen=True)
class Arrays:
    element: Any
    sides: tuple[Any, ...]
    rules: tuple[Rule, ...] = ()  # besides that each item is in `element`
    least: int = 0  # of each side; the domain is empty otherwise


@dataclass(frozen=True)
class Cubes:
    """Arrays of the shape (side,) * axes."""

    element: Numbers
    side: Any
    axes: Any
    increasing: bool


@dataclass(frozen=True)
class Orbits:
    step: Any
    states: Any


POSITIVE = Numbers(False, Bounds(0, lo_open=True))


def symbolic(domain: Any) -> Any:
    """The same domain in the form of this file."""
    kind = type(domain)
    if kind in (Numbers, Arrays, Cubes, Orbits):
        return domain
    if kind in (Reals, Integers, Sizes) and domain.rules() == [domain.bounds]:
        return Numbers(domain.integer, replace(domain.bounds, lo=imported(domain.lo), hi=imported(domain.hi)))
    if kind in (Array, Vector, Symmetric, Simplex, Counts, Monotone):
        rules = tuple(rule for rule in domain.rules() if not isinstance(rule, Each))
        return Arrays(_element(domain.element), domain.outer, rules)
    if kind is Orbit:
        return Orbits(domain.step, _element(domain.domain))
    raise Refused(f"the domain {kind.__name__} has no symbolic form")


def _element(domain: Any) -> Any:
    if not isinstance(element := symbolic(domain), Numbers | Arrays):
        raise Refused("the items of an array or an orbit must be numbers, or arrays with a known number of axes")
    return element


def _end(end: Any, whole: bool = False) -> Any:
    return None if end is None else integer(end) if whole else values.number(end)


def _flag(flag: Any) -> bool:
    if type(flag) is not bool:
        raise Refused("an option of a domain is not plainly True or False")
    return flag


def _reals(run: Recording, *, gt: Any = None, ge: Any = None, lt: Any = None, le: Any = None) -> Numbers:
    if (gt is not None and ge is not None) or (lt is not None and le is not None):
        raise Refused("Reals has two ends on one side")
    lo, hi = _end(ge if gt is None else gt), _end(le if lt is None else lt)
    return Numbers(False, Bounds(lo, hi, gt is not None, lt is not None))


def _integers(run: Recording, lo: Any = None, hi: Any = None) -> Numbers:
    return Numbers(True, Bounds(_end(lo, whole=True), _end(hi, whole=True)))


def _sides(shape: Any) -> tuple[Any, ...]:
    return tuple(map(integer, shape if isinstance(shape, tuple | list) else [shape]))


def _cubes(run: Recording, element: Any, shape: Row, increasing: bool) -> Cubes:
    side = integer(shape.at(index := run.index()))
    if index in values.variables_of((side,)) or not isinstance(element, Numbers):
        raise Refused("with any number of axes, an array needs them all of one length, as in (m,) * n")
    return Cubes(element, side, shape.length, increasing)


def _array(run: Recording, domain: Any, shape: Any) -> Arrays | Cubes:
    if not isinstance(shape, Row):
        return Arrays(_element(domain), _sides(shape))
    cubes = _cubes(run, _element(domain), shape, increasing=False)
    # The facts about a cube need this. `Monotone` has no member without it, but `Array` has.
    run.require((term(cubes.side) >= 1) & (term(cubes.axes) >= 1), "an array has an axis and an entry")
    return cubes


def _vector(run: Recording, domain: Any, n: Any, ascending: Any = False) -> Arrays:
    return Arrays(_element(domain), (integer(n),), (Ascending(),) if _flag(ascending) else ())


def _symmetric(run: Recording, domain: Any, n: Any) -> Arrays:
    return Arrays(_element(domain), (integer(n),) * 2, (Mirrored(),))


def _simplex(run: Recording, k: Any, closed: Any = False) -> Arrays:
    return Arrays(Numbers(False, Bounds(0, lo_open=not _flag(closed))), (integer(k),), (SumsTo(1),), least=1)


def _counts(run: Recording, k: Any, total: Any) -> Arrays:
    return Arrays(Numbers(True, Bounds(0)), (integer(k),), (SumsTo(integer(total)),), least=1)


def _monotone(run: Recording, shape: Any) -> Arrays | Cubes:
    if isinstance(shape, Row):
        return _cubes(run, POSITIVE, shape, increasing=True)
    return Arrays(POSITIVE, _sides(shape), (Increasing(),), least=1)


CONSTRUCTORS: dict[Any, Any] = {
    Reals: _reals,
    Integers: _integers,
    Sizes: _integers,
    Array: _array,
    Vector: _vector,
    Symmetric: _symmetric,
    Simplex: _simplex,
    Counts: _counts,
    Monotone: _monotone,
    Orbit: lambda run, step, domain: Orbits(step, _element(domain)),
}


def sides_of(domain: Any) -> tuple[Any, ...]:
    if isinstance(domain, Orbits):
        return (ENDLESS, *sides_of(domain.states))
    if isinstance(domain, Cubes):
        return (make("words", term(domain.side), term(domain.axes)),)
    return (*domain.sides, *sides_of(domain.element)) if isinstance(domain, Arrays) else ()


def is_integer(domain: Any) -> bool:
    if isinstance(domain, Orbits | Arrays | Cubes):
        return is_integer(domain.states if isinstance(domain, Orbits) else domain.element)
    return isinstance(domain, Numbers) and domain.integer


def value_of(domain: Any, variable: Term) -> Any:
    """The value that a claim is given for this variable."""

    def nested(head: Term, sides: tuple[Any, ...]) -> Any:
        if not sides:
            return head
        return Row(sides[0], lambda i: nested(entry(head, i), sides[1:]), "orbit" if sides[0] is ENDLESS else "array")

    value = nested(variable, sides_of(domain))
    return Cube(domain.side, domain.axes, value) if isinstance(domain, Cubes) else value


def conditions(run: Recording, domain: Any, x: Any) -> Iterator[Term]:
    """They all hold just if a value of the right shape is a member."""
    if isinstance(domain, Numbers):
        yield from domain.bounds.conditions(term(x))
    elif isinstance(domain, Cubes):
        if domain.increasing:  # any other array may be empty, and the goal must show that it is not
            yield from (term(side) >= 1 for side in (domain.side, domain.axes))
        yield from _of_items(run, Arrays(domain.element, sides_of(domain)), x.flat)
        axis = run.index()
        matrix = slices_of(x, axis)
        # The bounds on the slices follow already, but this is the form in which a proof wants them.
        each = [*_of_items(run, Arrays(domain.element, (x.side, matrix.at(0).length)), matrix)]
        each += [_ordered(run, matrix, "lt")] if domain.increasing else []
        yield from (throughout([Scope(term(x.axes), axis)], condition) for condition in each)
    else:
        yield from _lengths(domain)
        yield from _of_items(run, domain, x)


def _lengths(domain: Any) -> Iterator[Term]:
    if isinstance(domain, Arrays):
        yield from (term(side) >= domain.least for side in domain.sides)
        yield from _lengths(domain.element)


def _of_items(run: Recording, domain: Any, x: Any) -> Iterator[Term]:
    if isinstance(domain, Numbers):
        yield from conditions(run, domain, x)
        return
    scopes, item = [Scope(term(side), run.index()) for side in domain.sides], x
    for scope in scopes:
        item = item.at(scope.position)
    yield from (throughout(scopes, condition) for condition in _of_items(run, domain.element, item))
    for rule in domain.rules:
        yield from _of_rule(run, rule, x, scopes)


def _of_rule(run: Recording, rule: Rule, x: Row, scopes: list[Scope]) -> Iterator[Term]:
    if isinstance(rule, SumsTo):
        yield equal(arrays.fold(run, "sum", x), rule.total)
    elif isinstance(rule, Mirrored):
        (_, i), (_, j) = scopes
        yield throughout(scopes, equal(x.at(i).at(j), x.at(j).at(i)))
    elif isinstance(rule, Ascending):
        yield _ordered(run, x, "le")
    elif isinstance(rule, Increasing):
        for axis, (_, index) in enumerate(scopes):
            yield throughout(scopes[:axis], _ordered(run, x, "lt"))
            x = x.at(index)
    else:
        raise Refused(f"the rule {type(rule).__name__} of a domain has no symbolic form")


def _ordered(run: Recording, x: Row, relation: str) -> Term:
    """Of any two items, and not only of neighbours, which would need an induction each time."""
    i, j = run.index(), run.index()
    scopes, low, high = [Scope(as_term(x.length), i), Scope(i, j)], x.at(j), x.at(i)
    while isinstance(low, Row):
        scopes.append(Scope(as_term(low.length), index := run.index()))
        low, high = low.at(index), high.at(index)
    return throughout(scopes, make(relation, term(low), term(high)))
