"""Facial reduction: leaves out of a sum of squares what cannot be in it, so that its matrices can be definite.

Only a definite matrix survives rounding.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat

from verify.kernel.algebra.polynomials import Polynomial
from verify.kernel.proofs import Work

Monomial = tuple[int, ...]

RADIX, MODULUS = 131, 2**55 - 55  # primes: above any exponent here, and small enough that a code fits in 64 bits


class Precision(NamedTuple):
    """How far a numerical kernel is believed."""

    scale: float  # about the inverse of its error
    leaning: float  # the most, and the greatest length, of a whole vector that is taken to be orthogonal to it
    length: float


PRECISIONS = Precision(30_000, 2e-4, 300), Precision(500, 1e-2, 30)  # a degenerate program is solved less well


class Block(NamedTuple):
    """A product of facts, times a sum of squares of combinations of a basis."""

    factors: list[Polynomial]
    weight: Polynomial  # their product
    needed: bool
    monomials: list[Monomial]
    basis: np.ndarray  # a row of whole coefficients of those monomials for each member

    @staticmethod
    def of(factors: list[Polynomial], weight: Polynomial, needed: bool, monomials: list[Monomial]) -> "Block":
        return Block(factors, weight, needed, monomials, np.eye(len(monomials), dtype=object))

    def members(self) -> list[Polynomial]:
        ring = self.weight.context()
        return [ring.from_dict({m: int(x) for m, x in zip(self.monomials, row) if x}) for row in self.basis]


def monomials_of(degree: int, used: list[int], count: int) -> Iterator[Monomial]:
    """Those of this degree in the unknowns that are `used`, out of `count` in all."""
    return (tuple(choice.count(i) for i in range(count)) for choice in combinations_with_replacement(used, degree))


def exponents(polynomial: Polynomial) -> np.ndarray:
    return np.array([list(map(int, monomial)) for monomial in polynomial.monoms()])


def orbit_codes(monomials: np.ndarray, group: list[list[int]]) -> np.ndarray:
    """A number for each row of exponents, the same throughout an orbit. Among many unknowns it is only a hash."""
    places = np.array([pow(RADIX, i, MODULUS) for i in range(monomials.shape[-1])])
    return np.min([monomials @ places[permutation] for permutation in group], axis=0)


def product_codes(block: Block, group: list[list[int]], work: Work) -> np.ndarray:
    """For each term of the weight and each two monomials, the orbit of their product."""
    monomials, own = np.array(block.monomials), exponents(block.weight)
    work.charge(40 + 4 * len(own) + len(group) * (5 + len(own) * len(monomials) ** 2 // 40))
    return orbit_codes(own[:, None, None] + monomials[:, None] + monomials, group)


def pruned(blocks: list[Block], group: list[list[int]], work: Work) -> list[Block]:
    """Without each monomial whose square nothing could cancel. What is left is like the Newton polytope."""
    codes = [product_codes(block, group, work) for block in blocks]
    plain = [len(block.weight) == 1 and block.weight.leading_coefficient() > 0 for block in blocks]
    kept = [np.arange(len(block.monomials)) for block in blocks]
    while True:
        cancelling: set[int] = set()
        for own, is_plain, rows in zip(codes, plain, kept):
            work.charge(20 + len(own) * len(rows) ** 2 // 10)
            table = own[:, rows][:, :, rows]
            cancelling.update((table[0][np.triu_indices(len(rows), 1)] if is_plain else table.ravel()).tolist())
        fewer = [
            rows[[int(own[0, i, i]) in cancelling for i in rows]] if is_plain and len(rows) else rows
            for own, is_plain, rows in zip(codes, plain, kept)
        ]
        if list(map(len, fewer)) == list(map(len, kept)):
            break
        kept = fewer
    return [Block.of(*b[:3], [b.monomials[i] for i in rows]) for b, rows in zip(blocks, kept) if len(rows)]


def vanishing_at(block: Block, zeros: list[list[int]], work: Work) -> Block | None:
    """With a basis that is zero at each of these points where the weight is not; None if there is none."""
    work.charge(len(zeros) * (5 + len(block.weight) + 3 * len(block.monomials)))
    points = [zero for zero in zeros if block.weight(*zero) != 0]
    if not points:
        return block
    rows = np.prod(np.array(points, dtype=object)[:, None] ** np.array(block.monomials, dtype=object), axis=2)
    size = len(block.monomials)
    work.charge(size**3 // 20)
    kernel, count = fmpz_mat(rows.tolist()).nullspace()
    if not count:
        return None
    vectors = np.array([[int(kernel[i, j]) for i in range(size)] for j in range(count)], dtype=object)
    vectors //= np.gcd.reduce(vectors, axis=1)[:, None]
    return block._replace(basis=_reduced(vectors.tolist()))


def _reduced(rows: list[list[int]]) -> np.ndarray:
    return np.array([[int(x) for x in row] for row in fmpz_mat(rows).lll().tolist()], dtype=object)


def on_face(block: Block, gram: np.ndarray, negligible: float, precision: Precision, work: Work) -> Block | None:
    """With a basis of short whole vectors, found by LLL, that are orthogonal to the kernel of a numerical solution."""
    eigenvalues, vectors = np.linalg.eigh(gram)
    kernel, size = vectors[:, eigenvalues < negligible], len(gram)
    nullity = kernel.shape[1]
    if nullity in (0, size):
        return None if nullity else block
    work.charge(100 + size**3 // 4)
    lattice = np.hstack([np.eye(size), np.round(precision.scale * kernel)]).astype(int)
    short = _reduced(lattice.tolist())[:, :size]
    lengths = np.linalg.norm(short.astype(float), axis=1)
    leaning = np.linalg.norm(short.astype(float) @ kernel, axis=1) / lengths
    rows = short[(leaning < precision.leaning) & (lengths < precision.length)][: size - nullity]
    return block._replace(basis=rows @ block.basis) if len(rows) else None
