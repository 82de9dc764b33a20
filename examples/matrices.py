"""Determinants, definiteness and the spectra of graphs."""

import networkx as nx
import numpy as np

from verify import Array, Flaw, Graphs, Reals, Sizes, Symmetric, assume, claim, eigenvalues, forall, sqrt

orders = forall(n=Sizes(1, 3))


def square(n):
    return Array(Reals(), (n, n))


@claim("Product rule")
@orders
@forall(A=square, B=square)
def determinant_of_product(A, B):
    r"""$\det AB = \det A \det B$."""
    return np.linalg.det(A @ B) == np.linalg.det(A) * np.linalg.det(B)


@claim("Sylvester's criterion, with weak signs", flaw=Flaw("hypothesis", "It needs every principal minor."))
@orders
@forall(A=lambda n: Symmetric(Reals(), n))
def leading_minors(n, A):
    """A symmetric matrix with no negative leading minor is positive semidefinite."""
    assume([np.linalg.det(A[:k, :k]) >= 0 for k in range(1, n + 1)], "leading minors")
    return eigenvalues(A)[0] >= 0


@claim("Stanley's bound")
@forall(n=Sizes(1, 6), G=lambda n: Graphs(n))
def spectral_radius(G):
    r"""A graph with $m$ edges has no eigenvalue above $(\sqrt{1 + 8m} - 1) / 2$."""
    return eigenvalues(nx.to_numpy_array(G, dtype=int))[-1] <= (sqrt(1 + 8 * G.size()) - 1) / 2
