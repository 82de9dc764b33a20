"""Refutes one fact of a system on the whole orthant, with no help from the others."""

import math
from collections.abc import Iterator

import numpy as np
from flint import fmpq

from verify.kernel.algebra.moves import MOVES
from verify.kernel.algebra.polynomials import Polynomial, degree, is_positive, unknowns_of, written
from verify.kernel.algebra.radicals import Sum, bases_of
from verify.kernel.algebra.roots import on_orthant
from verify.kernel.algebra.squares import check_squares
from verify.kernel.algebra.system import Fact, System
from verify.kernel.proofs import Rejected
from verify.kernel.sign_sets import NEGATIVE, POSITIVE, ZERO
from verify.provers.algebra.dependence import Root, Samples, needed_by, roots_of
from verify.provers.algebra.effort import EVIDENT, Found, by_move, left, within
from verify.provers.algebra.orthant import Orthant
from verify.provers.algebra.sampling import TINY, sign_on_orthant, values
from verify.provers.algebra.substitutions import State, is_unknown, size_of, unknowns_in

MARGIN_BITS = 3  # a margin is the least that the samples show, halved so many times
MAX_INFLATION = 7
SHARE = 0.6  # of the work, for the first of two ways


def by_orthant(state: State, fact: Fact, samples: Samples) -> Found:
    if not fact.signs & ZERO:
        return _strict(state, fact)
    signs = set(samples.signs(fact).tolist()) - {0}
    if len(signs) != 1:
        return None
    positive = state.system.expanded(fact) * int(signs.pop())
    for weight, margin in _margins(state, positive, samples):
        work = state.system.work
        if proof := within(work, SHARE * left(work), _by_margin, state, positive * weight, margin):
            return proof
    return None


def _margins(state: State, polynomial: Polynomial, samples: Samples) -> Iterator[tuple[Polynomial, Polynomial]]:
    """Positive weights, each with a positive monomial that the weighted polynomial seems to stay above.

    It is one of the polynomial's own. If the two sides meet at the boundary, it is damped to vanish there.
    """
    system, one = state.system, state.system.ring.constant(1)
    strict = [m for m in polynomial.monoms() if system.signs(system.ring.from_dict({m: 1})) == POSITIVE]
    if not strict or not len(samples.points):
        return
    involved = needed_by(set(unknowns_of(polynomial)), roots_of(state))[1] - set(state.roots)
    inner = [system.unknowns[i] for i in sorted(involved) if system.unknown_signs[i] == POSITIVE]
    sizes = np.exp(np.log(abs(samples.points) + TINY) @ np.array(strict, float).T)
    ratios = np.nan_to_num(values(polynomial, samples.points, system.work)[:, None] / sizes).min(axis=0)
    best = int(np.argmax(ratios))
    if not ratios[best] > 0:
        return
    margin = system.ring.from_dict({strict[best]: fmpq(2) ** (math.floor(math.log2(ratios[best])) - MARGIN_BITS)})
    yield one, margin
    if len(inner) > 1:
        yield sum(inner[1:], inner[0]) ** len(inner), math.prod(inner, start=margin)
    yield math.prod((1 + x**2 for x in inner), start=one), math.prod(inner, start=margin / 2**MARGIN_BITS)


def _by_margin(state: State, polynomial: Polynomial, margin: Polynomial) -> Found:
    """It is at least the margin, so it is positive."""
    excess = polynomial - margin
    argument = [written(excess), NEGATIVE]
    below, above = MOVES["split"](state.system, argument)
    if below.contradictory:
        proof: Found = EVIDENT
    else:
        new = [fact for fact in below.facts if fact.signs in (NEGATIVE, POSITIVE) and fact not in state.system.facts]
        proof = _strict(state._replace(system=below), max(new, key=size_of)) if new else None
    one = [written(state.system.ring.constant(1))]
    zero = [[[written(term)], one, [["1"]]] for term in (excess, margin, -polynomial)]
    if proof and not above.contradictory:
        check_squares(above, zero)  # the system may have lost sight of a sign
    return by_move("split", argument, [proof, EVIDENT if above.contradictory else ["squares", zero]])


def _strict(state: State, fact: Fact, inflating: bool = True) -> Found:
    system, work = state.system, state.system.work
    roots, involved = needed_by(unknowns_in(fact), roots_of(state))
    argument: list = [system.facts.index(fact), [[root.equation, root.unknown] for root in roots], []]
    try:
        ring, (radicals,) = on_orthant(system, argument)
    except Rejected:  # perhaps a root is under another, and goes when the unknowns are powers
        indices = [root.exponent for root in roots if len(root.top) == len(root.bottom) == 1]
        return _inflated(state, fact, involved, roots, math.lcm(*indices)) if inflating else None
    if known := list(_signed_radicands(radicals, system)):
        argument[-1] = list(map(written, known))
    sums = on_orthant(system, argument)[1] if known else [radicals]
    orthant = Orthant(ring, work)
    exponents = [e for term in sums[0] for base, e in term.powers.items() if is_unknown(base.polynomial)]
    index = math.lcm(*(exponent.denominator for exponent in exponents))
    if inflating and len(sums[0]) > 2 and not orthant.seems_false(sums[0]):
        proof = within(work, SHARE * left(work), _inflated, state, fact, involved, roots, index)
        if proof:
            return proof
    return by_move("orthant", argument, map(orthant.prove, sums))


def _signed_radicands(radicals: Sum, system: System) -> Iterator[Polynomial]:
    """The kernel squares a base whose sign it does not know. These seem to have one."""
    for base in bases_of(radicals):
        if not is_positive(base.polynomial) or degree(base.polynomial) > 2:
            _, factors = base.polynomial.factor_squarefree()
            if len(factors) == 1 and factors[0][1] == 2 and (sign := sign_on_orthant(factors[0][0], system.work)):
                yield sign * factors[0][0]


def _inflated(state: State, fact: Fact, involved: set[int], roots: list[Root], index: int) -> Found:
    """Writes each unknown as a power, which makes the roots of monomials rational."""
    if not 1 < index <= MAX_INFLATION:
        return None
    chosen = sorted(involved - {root.unknown for root in roots})
    marked = [own._replace(failing=own is fact) for own in state.system.facts]
    argument = [chosen, index]
    # The fact is found again by its mark, which changes nothing else.
    (system,) = MOVES["inflate"](System(state.system.ring, marked, state.system.work), argument)
    (real,) = MOVES["inflate"](state.system, argument)
    if real.contradictory:
        return ["inflate", argument, [EVIDENT]]
    images = [own for own in real.facts if own._replace(failing=True) in system.facts]
    return by_move("inflate", argument, [_strict(state._replace(system=real), images[0], False) if images else None])
