"""Solves the equations of a system for its roots, and so turns a strict fact into a sum of roots on the orthant."""

from fractions import Fraction
from typing import Any

from verify.kernel.algebra.polynomials import Polynomial, Ring, as_polynomial, by_powers, degree, ring_of, unknowns_of
from verify.kernel.algebra.radicals import Powers, Radical, Sum, absolute, collected, joined
from verify.kernel.algebra.system import System
from verify.kernel.proofs import Rejected, as_index, as_list
from verify.kernel.sign_sets import NEGATIVE, POSITIVE, ZERO


def solved(system: System, position: Any, unknown: Any) -> tuple[int, Polynomial, Polynomial]:
    """q, N and D ≠ 0, such that the equation says that the q-th power of the unknown is N/D."""
    fact = system.facts[as_index(position, len(system.facts))]
    parts = by_powers(system.expanded(fact), as_index(unknown, system.ring.nvars()), system.work)
    top = -parts.pop(0, system.ring.constant(0))
    if fact.signs != ZERO or len(parts) != 1:
        raise Rejected("a fact is not an equation for a power of the unknown")
    ((exponent, bottom),) = parts.items()
    # By the equation, where D is zero so is N. So it is enough that either is known not to be.
    if system.signs(bottom) & system.signs(top) & ZERO:
        raise Rejected("a denominator may be zero")
    return exponent, top, bottom


def on_orthant(system: System, data: Any) -> tuple[Ring, list[Sum]]:
    """[fact, roots, nonnegative]: the sums to show nonnegative, in order that a strict fact cannot hold.

    A root is [equation, unknown]: that is a continuous function of the roots before it, and of the other unknowns,
    which are all nonnegative. So if the fact holds at a point, it holds on an open part of the orthant.
    Those other unknowns are divided by a new one, which makes every sum homogeneous.
    """
    position, roots, nonnegative = as_list(data, 3)
    fact, work = system.facts[as_index(position, len(system.facts))], system.work
    if fact.signs not in (NEGATIVE, POSITIVE):
        raise Rejected("a fact is not strict")
    target = system.expanded(fact) * (1 if fact.signs == NEGATIVE else -1)
    equations = [(as_list(root, 2)[1], *solved(system, *root)) for root in as_list(roots)]
    dependent = [unknown for unknown, *_ in equations]
    used = unknowns_of(target, *(side for *_, top, bottom in equations for side in (top, bottom)))
    if any(system.unknown_signs[unknown] & NEGATIVE for unknown in (*used, *dependent)):
        raise Rejected("an unknown may be negative")
    if len(set(dependent)) != len(dependent):
        raise Rejected("a root is defined twice")
    free = [unknown for unknown in used if unknown not in dependent]
    ring = ring_of(len(free) + 1)
    known = [as_polynomial(polynomial, ring, work) for polynomial in as_list(nonnegative)]
    values: dict[int, Powers] = {}
    for unknown, exponent, top, bottom in equations:
        sides = []
        for side in (top, bottom):
            terms, shared = _evaluated(side, free, values, system)
            if len(terms) != 1:
                raise Rejected("a root is of a sum of roots")
            sides.append(joined(joined(shared, terms[0].powers), absolute(terms[0].coefficient, known, work)))
        # The unknown is nonnegative, so it is |N/D|^(1/q). That is continuous at a solution, even where N changes sign.
        values[unknown] = joined({}, joined(sides[0], sides[1], -1), Fraction(1, exponent))
    return ring, [_evaluated(target, free, values, system)[0], *([Radical(each, {})] for each in known)]


def _evaluated(polynomial: Polynomial, free: list[int], roots: dict[int, Powers], system: System) -> tuple[Sum, Powers]:
    """Its value as a sum times some powers, with u/t for each free unknown u, where t is the last of the new ring."""
    if not set(unknowns_of(polynomial)) <= {*free, *roots}:
        raise Rejected("a root is used before it is defined")
    ring, work, highest = ring_of(len(free) + 1), system.work, degree(polynomial)
    work.charge(5 * len(polynomial))
    groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = {}
    for monomial, coefficient in polynomial.terms():
        own = [int(monomial[unknown]) for unknown in free]
        groups.setdefault(tuple(int(monomial[root]) for root in roots), {})[(*own, highest - sum(own))] = coefficient
    divisor, terms = absolute(ring.gens()[-1], [], work), []
    for exponents, coefficients in groups.items():
        spare = min(monomial[-1] for monomial in coefficients)
        powers = joined({}, divisor, spare - highest)
        for root, exponent in zip(roots.values(), exponents):
            powers = joined(powers, root, exponent)
        terms.append(Radical(ring.from_dict(coefficients) / ring.gens()[-1] ** spare, powers))
    return collected(terms, work)
