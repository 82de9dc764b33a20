"""Looks for a proof that a homogeneous sum of roots is nonnegative on the orthant."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from verify.kernel.algebra.orthant import MOVES, is_evident, negative_somewhere
from verify.kernel.algebra.polynomials import Polynomial, Ring, degree, factored, is_positive, unknowns_of, written
from verify.kernel.algebra.radicals import Sum, index_of, polynomials_of
from verify.kernel.proofs import Work
from verify.provers.algebra.effort import EVIDENT, Found, by_move, left, within
from verify.provers.algebra.guesses import bounds_for
from verify.provers.algebra.sampling import NOISE, NumericSum, on_simplex, sign_on_orthant
from verify.provers.algebra.squares import by_squares

MAX_ORDERED = 6
DEEPEST_ORDER = 10  # of a polynomial
DEEPEST_CELL = 4  # in which roots are bounded
ORDER_WORK, ORDER_WORK_PER_TERM = 30_000, 60  # for one way of ordering a polynomial; per term and degree
MAX_FACTORED = 1500  # terms
DESCENT_STEPS, DESCENT_POINTS = 30, 24
FIRST_STEP, AFTER_GAIN, AFTER_NO_GAIN = 0.5, 0.85, 0.4  # of the descent, in logs; and what it is then multiplied by
SIMPLE_DENOMINATOR, DENOMINATOR_PENALTY = 24, 1e-3
STRETCHED_SHARE = 0.7  # of the work
FARTHEST = 200  # a tightest point with a larger ratio of coordinates is on the boundary


class Orthant:
    def __init__(self, ring: Ring, work: Work) -> None:
        self.ring, self.work = ring, work
        self.points = on_simplex(ring.nvars())

    def prove(self, radicals: Sum) -> Found:
        if is_evident(radicals):
            return EVIDENT
        if self.seems_false(radicals):
            return None
        if len(radicals) == 1:
            return self._by_factors(radicals, self._polynomial)
        return self._try(self._by_powers, radicals, self.prove) or self._recentred(radicals, self._in_cells)

    def seems_false(self, radicals: Sum) -> bool:
        return bool((NumericSum(radicals, self.work).relative(self.points) < -NOISE).any())

    def _try(self, search: Callable[..., Found], *arguments: Any, share: float = 1) -> Found:
        return within(self.work, share * left(self.work), search, *arguments)

    def _move(self, name: str, argument: Any, radicals: Sum, then: Callable[[Sum], Found]) -> Found:
        return by_move(name, argument, map(then, MOVES[name](radicals, self.ring, argument, self.work)))

    def _polynomial(self, radicals: Sum) -> Found:
        if proof := self._recentred(radicals, self._by_orders):
            return proof
        return self._try(by_squares, negative_somewhere(radicals[0].coefficient, self.work))

    def _by_factors(self, radicals: Sum, then: Callable[[Sum], Found]) -> Found:
        """Divides out the squares and the nonnegative factors that all the coefficients share."""
        shared = radicals[0].coefficient
        for radical in radicals[1:]:
            shared = shared.gcd(radical.coefficient)
        if len(shared) > MAX_FACTORED or shared.is_constant():
            return then(radicals)
        factors = factored(shared, self.work)[1]
        root = rest = self.ring.constant(1)
        for factor, count in factors:
            root *= factor ** (count // 2)
            if count % 2 and is_positive(factor):
                rest *= factor
        doubtful = sorted((f for f, count in factors if count % 2 and not is_positive(f)), key=len)
        if root.is_one() and rest.is_one():
            signed = (sign_on_orthant(f, self.work) * f for f in doubtful[: -1 if len(radicals) == 1 else None])
            rest = next((factor for factor in signed if not factor.is_zero()), rest)
            if rest.is_one():
                return then(radicals)
        argument = [written(root), written(rest)]
        quotient, divisor = MOVES["divide"](radicals, self.ring, argument, self.work)
        if (own := self.prove(divisor)) is None:
            return then(radicals)
        return by_move("divide", argument, [EVIDENT if is_evident(quotient) else self._by_factors(quotient, then), own])

    def _by_orders(self, radicals: Sum) -> Found:
        """Orders the unknowns again and again, until no coefficient is negative. Each weighting has its own cells."""
        polynomial = radicals[0].coefficient
        amount = ORDER_WORK + ORDER_WORK_PER_TERM * len(polynomial) * (1 + degree(polynomial) // 8)
        for barycentric in (False, True):
            if proof := within(self.work, amount, self._ordered, radicals, barycentric, DEEPEST_ORDER):
                return proof
        return None

    def _ordered(self, radicals: Sum, barycentric: bool, depth: int) -> Found:
        if is_evident(radicals):
            return EVIDENT
        if not depth or _negative_at_vertex(radicals[0].coefficient):
            return None
        return self._split(radicals, barycentric, lambda cell: self._ordered(cell, barycentric, depth - 1))

    def _split(self, radicals: Sum, barycentric: bool, then: Callable[[Sum], Found]) -> Found:
        chosen = unknowns_of(*polynomials_of(radicals))
        if not 1 < len(chosen) <= MAX_ORDERED:
            return None
        whole = math.lcm(*range(1, len(chosen) + 1))
        weights = [str(whole // (i + 1) if barycentric else 1) for i in range(len(chosen))]
        return self._move("order", [chosen, weights], radicals, then)

    def _recentred(self, radicals: Sum, search: Callable[[Sum], Found]) -> Found:
        """The cells meet where the unknowns are equal, so an inequality that is tight elsewhere is stretched."""
        cheap = len(radicals) == 1  # then it costs less to try than to look for that point
        if cheap and (proof := self._try(search, radicals)):
            return proof
        weights = self._tightest(radicals)
        if weights and (proof := self._try(self._move, "stretch", weights, radicals, search, share=STRETCHED_SHARE)):
            return proof
        return None if cheap else self._try(search, radicals)

    def _tightest(self, radicals: Sum) -> list[str] | None:
        """A simple rational point inside the orthant, other than the centre, near which the sum is least."""
        numeric, count = NumericSum(radicals, self.work), self.ring.nvars()
        used = unknowns_of(*polynomials_of(radicals))
        if not used or numeric.relative(np.ones((1, count)))[0] < NOISE:
            return None
        inner = np.log(self.points[self.points.min(axis=1) > 1 / FARTHEST])
        best = inner[np.argmin(np.nan_to_num(numeric.relative(np.exp(inner)), nan=1))]
        source, step = np.random.default_rng(0), FIRST_STEP
        for _ in range(DESCENT_STEPS):
            tried = np.vstack([best, best + step * source.normal(size=(DESCENT_POINTS, count))])
            winner = int(np.argmin(np.nan_to_num(numeric.relative(np.exp(tried)), nan=1)))
            best, step = tried[winner], step * (AFTER_GAIN if winner else AFTER_NO_GAIN)
        ratios = np.exp(best[used] - best[used].min())
        if ratios.max() > FARTHEST:
            return None
        weights = [Fraction(1)] * count
        for unknown, ratio in zip(used, ratios):
            weights[unknown] = _simple_fraction(ratio)
        return list(map(str, weights)) if set(weights) != {1} else None

    def _by_powers(self, radicals: Sum, then: Callable[[Sum], Found]) -> Found:
        """Raises both sides to a power, where that leaves fewer roots."""
        exponent = math.lcm(*(index_of(radical.powers) for radical in radicals))
        signs = [sign_on_orthant(radical.coefficient, self.work) for radical in radicals]
        for larger in _sides(signs):
            sizes = len(larger), len(radicals) - len(larger)
            if sizes == (1, 1) or (exponent == 2 and max(sizes) == 2):
                argument = [exponent, larger]
                side, difference = MOVES["powers"](radicals, self.ring, argument, self.work)
                fewer = len(difference) < len(radicals) and not self.seems_false(difference or side)
                if fewer and (proof := by_move("powers", argument, map(then, (side, difference)))):
                    return proof
        return None

    def _in_cells(self, radicals: Sum, depth: int = 0) -> Found:
        """Bounds the roots by rational functions, in cells that are small enough for the bounds to be close."""
        if is_evident(radicals):
            return EVIDENT
        if len(radicals) == 1:
            return self._by_factors(radicals, self._by_orders)
        if depth and (proof := self._try(self._by_powers, radicals, self._quickly)):
            return proof
        for argument in bounds_for(radicals, self.ring, self.work, refined=depth > 1):
            if proof := self._try(self._move, "bound", argument, radicals, self._quickly):
                return proof
        if depth == DEEPEST_CELL or self.seems_false(radicals):
            return None
        return self._split(radicals, False, lambda cell: self._in_cells(cell, depth + 1))

    def _quickly(self, radicals: Sum) -> Found:
        if is_evident(radicals):
            return EVIDENT
        if len(radicals) > 1:
            return self._by_powers(radicals, self._quickly)
        return self._by_factors(radicals, self._by_orders)


def _simple_fraction(ratio: float) -> Fraction:
    """A larger denominator must earn its place by a much smaller error."""
    nearby = (Fraction(ratio).limit_denominator(limit) for limit in range(1, SIMPLE_DENOMINATOR))
    return min(nearby, key=lambda w: abs(w / ratio - 1) * w.denominator**3 + DENOMINATOR_PENALTY * w.denominator)


def _sides(signs: list[int]) -> Iterator[list[int]]:
    """The terms that might make the larger side: the positive ones, without and with those of either sign."""
    positive = [i for i, sign in enumerate(signs) if sign > 0]
    if positive:
        yield positive
    if 0 in signs:
        yield [i for i, sign in enumerate(signs) if sign >= 0]


def _negative_at_vertex(polynomial: Polynomial) -> bool:
    count, highest = polynomial.context().nvars(), degree(polynomial)
    return any(polynomial[tuple(highest * (i == j) for j in range(count))] < 0 for i in range(count))
