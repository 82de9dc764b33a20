"""Solves for the matrices of a sum of squares with Clarabel, and rounds them so that the sum is exactly zero."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat
from scipy import linalg, sparse

from verify.kernel.algebra.polynomials import Polynomial, Ring
from verify.kernel.algebra.squares import is_definite
from verify.kernel.proofs import Work
from verify.provers.algebra.faces import (
    PRECISIONS,
    Block,
    Monomial,
    Precision,
    exponents,
    on_face,
    orbit_codes,
    product_codes,
)

REDUCTIONS = 6
TOLERANCE, MAX_ITERATIONS = 1e-11, 50
DEFINITE, INFEASIBLE = 1e-9, -1e-6  # the least eigenvalue is above the one, or below the other
NEGLIGIBLE = 1e-7  # an eigenvalue, as a part of the largest entry
ERROR_FACTOR = 30  # so is one below this many times the least
DEPENDENT = 1e-10
CANCELLED = 1e-13  # an entry of the equations that is only an error of rounding
SPARE_BITS = 12  # of precision, beyond the least eigenvalue
USUAL_ITERATIONS, OPERATIONS_PER_UNIT, UNITS_PER_PROGRAM = 20, 4000, 1000
PER_PAIR, PER_BLOCK = 150, 20_000  # operations in one iteration, for a pair of entries of a block and for a block


class Term(NamedTuple):
    factors: list[Polynomial]
    basis: list[Polynomial]
    gram: list[list[fmpq]]  # its upper triangle


def _triangle(size: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of an upper triangle, column by column, which is Clarabel's order."""
    columns, rows = np.tril_indices(size)
    return rows, columns


class Program:
    """The unknowns are the upper triangle of each block's matrix, and then a number for each multiple of an equation.

    The sum over the group of the terms is to be zero, so there is one equation for each orbit of monomials.
    """

    def __init__(
        self, ring: Ring, group: list[list[int]], multiples: list[tuple[Polynomial, Monomial]], work: Work
    ) -> None:
        self.ring, self.group, self.work = ring, group, work
        self.multiples = [(equation, ring.from_dict({monomial: 1})) for equation, monomial in multiples]

    def solve(
        self, blocks: list[Block], precisions: Sequence[Precision] = PRECISIONS, reductions: int = REDUCTIONS
    ) -> list[Term] | None:
        if not reductions or not any(block.needed for block in blocks):
            return None
        orbits, matrix = self._equations(blocks)
        solution, least = self._most_definite(blocks, matrix)
        if not np.isfinite(solution).all() or not least > INFEASIBLE or abs(matrix @ solution).max() > -INFEASIBLE:
            return None
        if least > DEFINITE and (terms := self._rounded(blocks, orbits, matrix, solution, least)):
            return terms
        grams = self._grams(blocks, solution)
        negligible = max(NEGLIGIBLE * max(abs(gram).max() for gram in grams), ERROR_FACTOR * abs(least))
        tried = [[block.basis.tolist() for block in blocks]]
        for precision in precisions:
            faces = [face for pair in zip(blocks, grams) if (face := on_face(*pair, negligible, precision, self.work))]
            if (bases := [face.basis.tolist() for face in faces]) not in tried:
                tried.append(bases)
                if terms := self.solve(faces, [precision], reductions - 1):
                    return terms
        return None

    def _equations(self, blocks: list[Block]) -> tuple[np.ndarray, np.ndarray]:
        """The codes of some orbits whose equations are independent, and those equations."""
        self.work.charge(self._cost(blocks))
        codes = [product_codes(block, self.group, self.work) for block in blocks]
        products = [equation * monomial for equation, monomial in self.multiples]
        self.work.charge(sum(40 + 5 * len(product) for product in products))
        others = [orbit_codes(exponents(product), self.group) for product in products]
        orbits = np.unique(np.concatenate([own.ravel() for own in (*codes, *others)]))
        columns = []
        for block, own in zip(blocks, codes):
            self.work.charge(300)
            size, basis = len(block.monomials), block.basis.astype(float)
            entries = np.repeat([float(c) for c in block.weight.coeffs()], size**2)
            places = np.searchsorted(orbits, own.ravel()), np.tile(np.arange(size**2), len(own))
            by_monomials = sparse.coo_array((entries, places), (len(orbits), size**2)).toarray()
            by_members = basis @ by_monomials.reshape(-1, size, size) @ basis.T
            i, j = _triangle(len(basis))
            columns.append(by_members[:, i, j] * np.where(i == j, 1, 2))
        for product, own in zip(products, others):
            weights = [float(c) for c in product.coeffs()]
            columns.append(np.bincount(np.searchsorted(orbits, own), weights, len(orbits))[:, None])
        matrix = np.hstack(columns)
        if not np.isfinite(matrix).all():
            raise OverflowError
        rows, count = matrix.shape
        self.work.charge((USUAL_ITERATIONS * rows**2 * (rows + count) // 3) // OPERATIONS_PER_UNIT)
        matrix[abs(matrix) < CANCELLED] = 0
        matrix /= np.maximum(abs(matrix).max(axis=1, keepdims=True), DEPENDENT)
        independent = _independent_columns(matrix.T)
        return orbits[independent], matrix[independent] if len(independent) else np.zeros((1, count))

    def _cost(self, blocks: list[Block]) -> int:
        """Each iteration factors a dense matrix for each block."""
        entries = [math.comb(len(block.basis) + 1, 2) for block in blocks]
        operations = sum(count**3 // 3 + PER_PAIR * count**2 + PER_BLOCK for count in entries)
        return UNITS_PER_PROGRAM + USUAL_ITERATIONS * operations // OPERATIONS_PER_UNIT

    def _most_definite(self, blocks: list[Block], matrix: np.ndarray) -> tuple[np.ndarray, float]:
        """The solution with the greatest least eigenvalue, among those whose needed blocks have trace 1 in all."""
        rows, count = matrix.shape
        diagonals = [np.equal(*_triangle(len(block.basis))).astype(float) for block in blocks]
        diagonal = np.concatenate(diagonals)
        trace = np.zeros((1, count))
        trace[0, : len(diagonal)] = np.concatenate([own * block.needed for own, block in zip(diagonals, blocks)])
        scaling = sparse.diags(np.where(diagonal, 1, math.sqrt(2)), shape=(len(diagonal), count))
        equations = sparse.csc_matrix(np.vstack([trace, matrix]))
        constraints = sparse.bmat([[equations, None], [-scaling, sparse.csc_matrix(diagonal[:, None])]], format="csc")
        right, objective = np.zeros(constraints.shape[0]), np.zeros(count + 1)
        right[0], objective[-1] = 1, -1
        cones = [clarabel.ZeroConeT(1 + rows), *(clarabel.PSDTriangleConeT(len(block.basis)) for block in blocks)]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads, settings.max_iter = False, 1, MAX_ITERATIONS
        settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = TOLERANCE
        settings.chordal_decomposition_enable = False
        no_quadratic = sparse.csc_matrix((count + 1, count + 1))
        solver = clarabel.DefaultSolver(no_quadratic, objective, constraints, right, cones, settings)
        try:
            *solution, least = solver.solve().x
        except BaseException as error:
            if type(error).__name__ != "PanicException":  # Rust's, when an eigenvalue routine fails; it has no module
                raise
            return np.zeros(count), -math.inf
        return np.array(solution), least

    def _grams(self, blocks: list[Block], solution: np.ndarray) -> list[np.ndarray]:
        grams, start = [], 0
        for block in blocks:
            size = len(block.basis)
            i, j = _triangle(size)
            gram = np.zeros((size, size), solution.dtype)
            gram[i, j] = gram[j, i] = solution[start : start + len(i)]
            grams.append(gram)
            start += len(i)
        return grams

    def _rounded(
        self, blocks: list[Block], orbits: np.ndarray, matrix: np.ndarray, solution: np.ndarray, least: float
    ) -> list[Term] | None:
        """Rounds every unknown, and then solves exactly for as many of them as there are equations."""
        denominator = 2 ** (SPARE_BITS + max(0, -math.floor(math.log2(least))))
        exact = np.array([fmpq(round(x * denominator), denominator) for x in solution], dtype=object)
        bases = [block.members() for block in blocks]
        self.work.charge(15 * len(exact) + len(orbits) ** 3 // 100)
        columns = [
            block.weight * basis[i] * basis[j] * (1 if i == j else 2)
            for block, basis in zip(blocks, bases)
            for i, j in zip(*_triangle(len(basis)))
        ] + [equation * monomial for equation, monomial in self.multiples]
        if len(orbits):
            pivots = _independent_columns(matrix)
            residue = sum((x * column for x, column in zip(exact, columns)), self.ring.constant(0))
            square = fmpq_mat([self._by_orbits(columns[pivot], orbits) for pivot in pivots]).transpose()
            try:
                correction = square.solve(fmpq_mat([[x] for x in self._by_orbits(residue, orbits)]))
            except (ZeroDivisionError, ValueError):  # the floats misjudged the rank
                return None
            exact[pivots] -= np.array(correction.entries(), dtype=object)
        terms = [
            Term(block.factors, basis, [list(row[i:]) for i, row in enumerate(gram)])
            for block, basis, gram in zip(blocks, bases, self._grams(blocks, exact))
        ]
        if not all(is_definite(term.gram, self.work) for term in terms):
            return None
        return terms + self._multipliers(exact[len(exact) - len(self.multiples) :])

    def _multipliers(self, numbers: np.ndarray) -> list[Term]:
        equations: dict[str, list[Polynomial]] = {}
        for number, (equation, monomial) in zip(numbers, self.multiples):
            equations.setdefault(str(equation), [equation, self.ring.constant(0)])[1] += number * monomial
        return [Term(factors, [self.ring.constant(1)], [[fmpq(1)]]) for factors in equations.values()]

    def _by_orbits(self, polynomial: Polynomial, orbits: np.ndarray) -> list[fmpq]:
        """The sum of its coefficients over each of these orbits."""
        self.work.charge(30 + 5 * len(polynomial) + len(orbits) // 2)
        sums = dict.fromkeys(orbits.tolist(), fmpq(0))
        if not polynomial.is_zero():
            for code, coefficient in zip(orbit_codes(exponents(polynomial), self.group).tolist(), polynomial.coeffs()):
                if code in sums:
                    sums[code] += coefficient
        return list(sums.values())


def _independent_columns(matrix: np.ndarray) -> np.ndarray:
    triangular, order = linalg.qr(matrix, mode="r", pivoting=True)
    sizes = abs(np.diag(triangular))
    return order[: np.count_nonzero(sizes > DEPENDENT * sizes[0])]
