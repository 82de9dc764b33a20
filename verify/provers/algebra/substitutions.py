"""Chooses changes of coordinates that use up a hypothesis, so that the unknowns come to range over an orthant."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from verify.kernel.algebra.polynomials import Polynomial, by_powers, degree, unknowns_of
from verify.kernel.algebra.system import Fact, System
from verify.kernel.sign_sets import NEGATIVE, NONZERO, POSITIVE, ZERO

# The ranks of substitutions. To solve or to shift by a slope whose sign is in doubt costs one more.
SOLVE_LINEAR, SHIFT_LINEAR, PIVOT_FORM, SCALE_EQUATION, SOLVE = range(5)
RATIO_OF_ONE, SCALE, SHIFT_OR_RATIO, SOLVE_LOSING_SIGN, PIVOT = range(5, 10)


class State(NamedTuple):
    """A system, and what the search has done with its unknowns."""

    system: System
    roots: tuple[int, ...] = ()  # they are functions of the others
    slacks: tuple[int, ...] = ()  # each measures a hypothesis, which would come back if it were solved for
    scaled: tuple[int, ...] = ()
    depth: int = 0  # the number of substitutions


class Substitution(NamedTuple):
    """Of the kinds:

    - "solve" the equation for the unknown;
    - "shift": the hypothesis, which bounds the unknown below, takes its place;
    - "ratio": the same, of a hypothesis that bounds it above, divided by its negative terms;
    - "scale": a common factor of these unknowns takes up the hypothesis, which leaves their ratios free.
    """

    rank: int  # the lower, the less it complicates the other facts
    kind: Literal["solve", "shift", "ratio", "scale"]
    polynomial: Polynomial  # it is zero, or nonnegative
    unknowns: list[int]


def unknowns_in(fact: Fact) -> set[int]:
    return set(unknowns_of(*(factor for factor, _ in fact.factors)))


def size_of(fact: Fact) -> int:
    return sum(len(factor) + degree(factor) for factor, _ in fact.factors)


def is_unknown(polynomial: Polynomial) -> bool:
    """Or a multiple of one."""
    return len(polynomial) == degree(polynomial) == 1


def is_sign(fact: Fact) -> bool:
    """It is about one unknown itself."""
    return len(fact.factors) == 1 and size_of(fact) == 2


def oriented(system: System, fact: Fact) -> Polynomial:
    """The polynomial that it says is nonnegative, or zero."""
    return system.expanded(fact) * (-1 if fact.signs & NEGATIVE else 1)


def relevant_facts(system: System) -> list[Fact]:
    """Those that shared unknowns link to the failure."""
    system.work.charge(20 * len(system.facts))
    facts = [(fact, unknowns_in(fact)) for fact in system.facts]
    binding = [(fact, own) for fact, own in facts if fact.failing or not (is_sign(fact) or fact.signs == NONZERO)]
    reached = set().union(*(own for fact, own in binding if fact.failing)) or set(range(system.ring.nvars()))
    for _ in binding:
        reached = reached.union(*(own for _, own in binding if own & reached))
    return [fact for fact, own in facts if own <= reached]


def substitutions(state: State, hypotheses: list[Fact]) -> list[Substitution]:
    """The simplest first."""
    found = [each for fact in sorted(hypotheses, key=size_of) for each in _of_fact(state, fact)]
    return sorted(found, key=lambda substitution: substitution.rank)


def _of_fact(state: State, fact: Fact) -> Iterator[Substitution]:
    system, polynomial = state.system, oriented(state.system, fact)
    unknowns = [unknown for unknown in unknowns_of(polynomial) if unknown not in state.roots]
    linear = degree(polynomial) == 1
    degrees = {sum(monomial[i] for i in unknowns) for monomial in polynomial.monoms()}
    unsigned = any(system.unknown_signs[unknown] & NEGATIVE for unknown in unknowns)
    if len(degrees) == 2 and len(unknowns) > 1 and not unsigned and not set(unknowns) & set(state.scaled):
        yield Substitution(SCALE_EQUATION if fact.signs == ZERO else SCALE, "scale", polynomial, unknowns)
    best: list[Substitution] = []
    for unknown in unknowns:
        parts = by_powers(polynomial, unknown, system.work)
        if set(parts) != {0, 1}:
            continue
        slope, rest = system.signs(parts[1]), system.signs(parts[0])
        free = system.unknown_signs[unknown] & NEGATIVE
        rising, falling = not slope & NEGATIVE and not rest & POSITIVE, not slope & POSITIVE and not rest & NEGATIVE
        doubt = slope not in (NEGATIVE, POSITIVE)
        if fact.signs == ZERO:
            rank = (SOLVE_LINEAR if linear else SOLVE) if free or rising or falling else SOLVE_LOSING_SIGN
            best.append(Substitution(rank + doubt, "solve", polynomial, [unknown]))
        elif free or rising:
            rank = SHIFT_LINEAR if linear else SHIFT_OR_RATIO
            best.append(Substitution(rank + doubt, "shift", polynomial, [unknown]))
        elif falling:
            rank = RATIO_OF_ONE if len(unknowns) == 1 else SHIFT_OR_RATIO
            best.append(Substitution(rank, "ratio", polynomial, [unknown]))
        elif linear and unknown not in state.slacks:  # its own sign becomes a hypothesis, as in the simplex method
            best.append(Substitution(PIVOT_FORM if len(degrees) == 1 else PIVOT, "shift", polynomial, [unknown]))
    if best:
        yield min(best, key=lambda substitution: substitution.rank)
