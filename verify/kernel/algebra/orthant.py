"""Shows that a sum of roots is nonnegative almost everywhere on the open orthant.

Each move gives the sums that are left to show. A proof is a list: the move's name, its data, and their proofs.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from verify.kernel.algebra.polynomials import (
    MAX_DEGREE,
    PRODUCTS_PER_UNIT,
    Polynomial,
    Ring,
    as_move,
    as_polynomial,
    as_rational,
    composed,
    is_positive,
    product,
    times,
)
from verify.kernel.algebra.radicals import (
    Base,
    Powers,
    Radical,
    Sum,
    absolute,
    bases_of,
    collected,
    index_of,
    joined,
    sum_times,
)
from verify.kernel.algebra.squares import check_squares
from verify.kernel.algebra.system import Fact, System, fact_of
from verify.kernel.proofs import Rejected, Work, as_index, as_indices, as_list, with_proofs
from verify.kernel.sign_sets import NEGATIVE, POSITIVE

MAX_ORDERED = 7


def check_nonnegative(radicals: Sum, ring: Ring, proof: Any, work: Work) -> None:
    name, *data = as_move(proof)
    if name == "evident":
        if not is_evident(radicals):
            raise Rejected("a coefficient is negative")
    elif name == "squares":
        if len(radicals) != 1:
            raise Rejected("a sum of roots is not a polynomial")
        check_squares(negative_somewhere(radicals[0].coefficient, work), as_list(data, 1)[0])
    elif name in MOVES:
        argument, proofs = as_list(data, 2)
        for part, own in with_proofs(MOVES[name](radicals, ring, argument, work), proofs):
            check_nonnegative(part, ring, own, work)
    else:
        raise Rejected("a move is unknown")


def is_evident(radicals: Sum) -> bool:
    return all(is_positive(radical.coefficient) for radical in radicals)


def negative_somewhere(polynomial: Polynomial, work: Work) -> System:
    ring = polynomial.context()
    orthant = [Fact([(unknown, 1)], POSITIVE) for unknown in ring.gens()]
    return System(ring, [*orthant, fact_of([(polynomial, 1)], NEGATIVE, work, failing=True)], work)


def substituted(radicals: Sum, values: Sequence[Polynomial], work: Work) -> Sum:
    """The values must be independent linear forms with positive coefficients, so that each base stays positive.

    A positive factor is dropped from the result.
    """
    images: dict[Base, Powers] = {}
    for base in bases_of(radicals):
        image = composed(base.polynomial, values, work)
        images[base] = absolute(image, [image], work)
    terms = []
    for coefficient, old in radicals:
        powers: Powers = {}
        for base, exponent in old.items():
            powers = joined(powers, images[base], exponent)
        terms.append(Radical(composed(coefficient, values, work), powers))
    return collected(terms, work)[0]


def order(radicals: Sum, ring: Ring, data: Any, work: Work) -> Iterator[Sum]:
    """[unknowns, weights]: a cell for each order of these unknowns, but for those that a symmetry makes the same.

    Where x ≥ y ≥ z, they are put as ax + by + cz, by + cz and cz, for the weights a, b and c.
    """
    chosen, weights = as_list(data, 2)
    chosen = as_indices(chosen, ring.nvars())
    if len(set(chosen)) != len(chosen) or len(chosen) > MAX_ORDERED:
        raise Rejected("an unknown is ordered twice, or too many are")
    weights = _as_weights(weights, len(chosen))
    descending = list(ring.gens())
    total = ring.constant(0)
    for unknown, weight in zip(reversed(chosen), reversed(weights)):
        total = descending[unknown] = total + weight * ring.gen(unknown)
    seen: list[Sum] = []
    for permutation in itertools.permutations(chosen):
        renaming = list(ring.gens())
        for old, new in zip(permutation, chosen):
            renaming[old] = ring.gen(new)
        renamed = substituted(radicals, renaming, work)
        if renamed not in seen:
            seen.append(renamed)
            yield substituted(renamed, descending, work)


def stretch(radicals: Sum, ring: Ring, data: Any, work: Work) -> Iterator[Sum]:
    """weights: each unknown is multiplied by its own."""
    weights = _as_weights(data, ring.nvars())
    yield substituted(radicals, [weight * unknown for weight, unknown in zip(weights, ring.gens())], work)


def _as_weights(data: Any, count: int) -> list[Any]:
    weights = [as_rational(weight) for weight in as_list(data, count)]
    if any(weight <= 0 for weight in weights):
        raise Rejected("a weight is not positive")
    return weights


def divide(radicals: Sum, ring: Ring, data: Any, work: Work) -> Iterator[Sum]:
    """[g, h]: every coefficient is divided by g²h. That leaves the quotient, and h."""
    root, rest = (as_polynomial(part, ring, work) for part in as_list(data, 2))
    divisor = times(times(root, root, work), rest, work)
    if divisor.is_zero():
        raise Rejected("a divisor is zero")
    quotients = []
    for coefficient, powers in radicals:
        work.charge(len(coefficient) * (1 + len(divisor) // PRODUCTS_PER_UNIT))
        quotient, remainder = divmod(coefficient, divisor)
        if not remainder.is_zero():
            raise Rejected("a division leaves a remainder")
        quotients.append(Radical(quotient, powers))
    yield quotients
    yield [Radical(rest, {})]


def compare_powers(radicals: Sum, ring: Ring, data: Any, work: Work) -> Iterator[Sum]:
    """[k, positions]: the sum is A − B, where A has the terms at these positions. That leaves A, and Aᵏ − Bᵏ.

    B may have either sign: for an even k, these give A ≥ |B|.
    """
    exponent, positions = as_list(data, 2)
    if as_index(exponent, MAX_DEGREE) == 0:
        raise Rejected("an exponent is zero")
    positions = as_indices(positions, len(radicals))
    larger = [term for i, term in enumerate(radicals) if i in positions]
    smaller = [Radical(-term.coefficient, term.powers) for i, term in enumerate(radicals) if i not in positions]
    yield collected(larger, work)[0]
    a, b = larger, smaller
    for _ in range(exponent - 1):
        a, b = sum_times(a, larger, work), sum_times(b, smaller, work)
    yield collected([*a, *(Radical(-term.coefficient, term.powers) for term in b)], work)[0]


def bound(radicals: Sum, ring: Ring, data: Any, work: Work) -> Iterator[Sum]:
    """[multiplier, guesses]: the sum is multiplied by some powers, and then roots give way to rational bounds.

    The multiplier is a list of [polynomial, exponent]. Each term has null, or a guess [sign, top, bottom] at its root.
    That leaves the new sum, and each coefficient with a guess, times its sign.
    """
    multiplier, guesses = as_list(data, 2)
    known, powers = [base.polynomial for base in bases_of(radicals)], Powers()
    for pair in as_list(multiplier):
        base, exponent = as_list(pair, 2)
        exponent = as_rational(exponent)
        own = absolute(as_polynomial(base, ring, work), known, work)
        powers = joined(powers, own, Fraction(int(exponent.p), int(exponent.q)))
    terms, conditions = [], []
    for (coefficient, own), guess in zip(radicals, as_list(guesses, len(radicals))):
        root = joined(own, powers)
        if guess is None:
            terms.append(Radical(coefficient, root))
            continue
        sign, top, bottom = as_list(guess, 3)
        top, bottom = as_polynomial(top, ring, work), as_polynomial(bottom, ring, work)
        if type(sign) is not int or sign not in (1, -1) or not (is_positive(top) and is_positive(bottom)):
            raise Rejected("a guess has no sign, or is not positive")
        near = joined(absolute(top, [], work), absolute(bottom, [], work), -1)
        terms.append(Radical(coefficient, _bounded(root, near, sign > 0, ring, work)))
        conditions.append([Radical(sign * coefficient, {})])
    yield collected(terms, work)[0]
    yield from conditions


def _bounded(root: Powers, guess: Powers, below: bool, ring: Ring, work: Work) -> Powers:
    """By AM–GM, r ≤ w(q − 1 + (r/w)^q)/q for any w > 0. The same of 1/r and 1/w bounds r below."""
    side = -1 if below else 1
    quotient = joined(root, guess, -1)
    q = index_of(quotient)
    ratio = {base: int(side * q * exponent) for base, exponent in quotient.items()}
    top = product(ring, [(base.polynomial, k) for base, k in ratio.items() if k > 0], work)
    bottom = product(ring, [(base.polynomial, -k) for base, k in ratio.items() if k < 0], work)
    total = ((q - 1) * bottom + top) / q  # positive almost everywhere, as the bases are
    mean = joined(absolute(total, [total], work), {base: Fraction(k) for base, k in ratio.items() if k < 0})
    return joined(guess, mean, side)


MOVES: dict[str, Callable[[Sum, Ring, Any, Work], Iterator[Sum]]] = {
    "order": order,
    "stretch": stretch,
    "divide": divide,
    "powers": compare_powers,
    "bound": bound,
}
