"""Finds the equations that give a system's roots, and with them the values of its facts at sample points."""

from typing import NamedTuple

import numpy as np

from verify.kernel.algebra.polynomials import Polynomial, unknowns_of
from verify.kernel.algebra.roots import solved
from verify.kernel.algebra.system import Fact, System
from verify.kernel.proofs import Rejected
from verify.kernel.sign_sets import NEGATIVE, NONZERO, POSITIVE, ZERO
from verify.provers.algebra.sampling import NOISE, in_space, relative, values
from verify.provers.algebra.substitutions import State, unknowns_in


class Root(NamedTuple):
    equation: int  # its position among the facts
    unknown: int
    exponent: int  # this power of it is top / bottom
    top: Polynomial
    bottom: Polynomial


def roots_of(state: State) -> list[Root]:
    """Each after those that it depends on."""
    system, found = state.system, list[Root]()
    equations = [(i, unknowns_in(f)) for i, f in enumerate(system.facts) if f.signs == ZERO and not f.failing]
    pending = set(state.roots)
    for _ in state.roots:
        for position, unknowns in equations:
            if len(unknowns & pending) == 1:
                (unknown,) = unknowns & pending
                try:
                    found.append(Root(position, unknown, *solved(system, position, unknown)))
                except Rejected:
                    continue
                pending.remove(unknown)
    return found


def needed_by(unknowns: set[int], roots: list[Root]) -> tuple[list[Root], set[int]]:
    """The roots that these unknowns need, and all the unknowns that are then involved."""
    needed: list[Root] = []
    for root in reversed(roots):
        if root.unknown in unknowns:
            needed.insert(0, root)
            unknowns = unknowns | set(unknowns_of(root.top, root.bottom))
    return needed, unknowns


class Samples:
    """Points that have the right sign in each unknown, and the right value in each root."""

    def __init__(self, system: System, roots: list[Root]) -> None:
        self.system, self.points = system, in_space(system.ring.nvars()).copy()
        for unknown, signs in enumerate(system.unknown_signs):
            if signs & NONZERO != NONZERO:
                self.points[:, unknown] = abs(self.points[:, unknown]) * (bool(signs & POSITIVE) - (signs & NEGATIVE))
        for root in roots:
            power = values(root.top, self.points, system.work) / values(root.bottom, self.points, system.work)
            self.points[:, root.unknown] = power if root.exponent == 1 else power ** (1 / root.exponent)
        self.points = self.points[np.isfinite(self.points).all(axis=1)]

    def signs(self, fact: Fact) -> np.ndarray:
        """The sign of its polynomial at each point, or 0 where that is in doubt."""
        result = np.ones(len(self.points))
        for factor, exponent in fact.factors:
            seen = relative(factor, self.points, self.system.work)
            result *= ((seen > NOISE) * 1 - (seen < -NOISE)) ** exponent
        return result

    def holding(self, fact: Fact) -> np.ndarray:
        """Where it clearly holds."""
        signs = self.signs(fact)
        return (signs > 0) & bool(fact.signs & POSITIVE) | (signs < 0) & bool(fact.signs & NEGATIVE)
