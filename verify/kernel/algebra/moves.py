"""Refutes a goal's failure. Each move turns a system that has a solution into systems of which one has a solution.

A proof is a list: the move's name, its data, and the proofs for those systems.
"""

from collections.abc import Callable, Iterator
from typing import Any

from verify.kernel.algebra.orthant import check_nonnegative
from verify.kernel.algebra.polynomials import (
    MAX_DEGREE,
    Polynomial,
    as_move,
    as_polynomial,
    by_powers,
    degree,
    power,
    ring_of,
    times,
)
from verify.kernel.algebra.roots import on_orthant, solved
from verify.kernel.algebra.squares import check_squares
from verify.kernel.algebra.system import Fact, System, fact_of
from verify.kernel.algebra.translation import Case, Translation
from verify.kernel.proofs import Checking, Proof, Rejected, as_index, as_indices, as_list, with_proofs
from verify.kernel.sign_sets import ANY, NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO, multiplied
from verify.terms.goal import Goal


def check_algebra(goal: Goal, proof: Proof, checking: Checking) -> None:
    """The one step of the goal cannot fail: {"by": "algebra", "refutation": ...}."""
    _check_case(Translation(goal, checking.work).case, proof.get("refutation"))


def _check_case(case: Case, proof: Any) -> None:
    name, *data = as_move(proof)
    if name != "cases":
        check_refutation(case.system, proof)
        return
    position, proofs = as_list(data, 2)
    for part, own in with_proofs(case.split(as_index(position, len(case.choices))), proofs):
        _check_case(part, own)


def check_refutation(system: System, proof: Any) -> None:
    name, *data = as_move(proof)
    if name == "evident":
        if not system.contradictory:
            raise Rejected("the contradiction is not evident")
    elif name == "squares":
        check_squares(system, as_list(data, 1)[0])
    elif name == "orthant":
        argument, proofs = as_list(data, 2)
        ring, sums = on_orthant(system, argument)
        for part, own in with_proofs(sums, proofs):
            check_nonnegative(part, ring, own, system.work)
    elif name in MOVES:
        argument, proofs = as_list(data, 2)
        for remaining, own in with_proofs(MOVES[name](system, argument), proofs):
            check_refutation(remaining, own)
    else:
        raise Rejected("a move is unknown")


def split(system: System, data: Any) -> Iterator[System]:
    """[polynomial, signs]: it has one of these signs, or one of the others."""
    polynomial, signs = as_list(data, 2)
    polynomial, signs = as_polynomial(polynomial, system.ring, system.work), as_index(signs, ANY)
    for own in (signs, ANY & ~signs):
        yield system.extended(fact_of([(polynomial, 1)], own, system.work))


def define(system: System, data: Any) -> Iterator[System]:
    """[top, bottom]: a new unknown is their quotient."""
    top, bottom = (as_polynomial(part, system.ring, system.work) for part in as_list(data, 2))
    if system.signs(bottom) & ZERO:
        raise Rejected("a denominator may be zero")
    ring, work = ring_of(system.ring.nvars() + 1), system.work
    new = ring.gens()[-1]
    sign = Fact([(new, 1)], multiplied(system.signs(top), system.signs(bottom)))
    equation = fact_of([(new * bottom.project_to_context(ring) - top.project_to_context(ring), 1)], ZERO, work)
    facts = [f._replace(factors=[(g.project_to_context(ring), k) for g, k in f.factors]) for f in system.facts]
    yield System(ring, [*facts, sign, equation], work)


def scale(system: System, data: Any) -> Iterator[System]:
    """unknowns: each is multiplied by one new, positive unknown. A solution remains, with 1 for that."""
    chosen = as_indices(data, system.ring.nvars())
    ring = ring_of(system.ring.nvars() + 1)
    *old, new = ring.gens()
    values = [new * unknown if i in chosen else unknown for i, unknown in enumerate(old)]
    yield System(ring, [*_rewritten(system, lambda g: g.compose(*values)), Fact([(new, 1)], POSITIVE)], system.work)


def inflate(system: System, data: Any) -> Iterator[System]:
    """[unknowns, k]: each is nonnegative, so it is the k-th power of a nonnegative unknown, which takes its place."""
    chosen, exponent = as_list(data, 2)
    chosen = as_indices(chosen, system.ring.nvars())
    if as_index(exponent, MAX_DEGREE) == 0 or any(system.unknown_signs[i] & NEGATIVE for i in chosen):
        raise Rejected("an unknown may not be such a power")
    values = [unknown**exponent if i in chosen else unknown for i, unknown in enumerate(system.unknowns)]
    signs = [Fact([(system.unknowns[i], 1)], NONNEGATIVE) for i in chosen]
    yield System(system.ring, [*signs, *_rewritten(system, lambda g: g.compose(*values))], system.work)


def eliminate(system: System, data: Any) -> Iterator[System]:
    """[equation, unknown]: the equation is linear in the unknown, and is solved for it."""
    position, unknown = as_list(data, 2)
    exponent, top, bottom = solved(system, position, unknown)
    if exponent != 1:
        raise Rejected("an equation is not linear in the unknown")
    work = system.work

    def cleared(factor: Polynomial) -> Polynomial:
        """Its value, times bottom to its degree in the unknown."""
        parts = by_powers(factor, unknown, work)
        value = system.ring.constant(0)
        for k in range(max(parts), -1, -1):
            value = times(value, top, work)
            if k in parts:
                value += times(parts[k], power(bottom, max(parts) - k, work), work)
        return value

    facts = [fact_of([(bottom, 1)], system.signs(bottom) & NONZERO, work)]
    for fact in system.facts:
        if count := sum(k * int(factor.degrees()[unknown]) for factor, k in fact.factors):
            # Clearing multiplies the product by bottom**count. Doing so twice keeps its sign.
            factors = [(cleared(factor), k) for factor, k in fact.factors] + [(bottom, count)]
            fact = fact_of(factors, fact.signs, work, fact.failing)
        facts.append(fact)
    yield System(system.ring, facts, work)


def _rewritten(system: System, image: Callable[[Polynomial], Polynomial]) -> Iterator[Fact]:
    for fact in system.facts:
        factors = [(image(factor), k) for factor, k in fact.factors]
        if any(degree(factor) > MAX_DEGREE for factor, _ in factors):
            raise Rejected("the degree is too high")
        yield fact_of(factors, fact.signs, system.work, fact.failing)


MOVES: dict[str, Callable[[System, Any], Iterator[System]]] = {
    "split": split,
    "define": define,
    "scale": scale,
    "inflate": inflate,
    "eliminate": eliminate,
}
