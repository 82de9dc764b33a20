"""Oracles for the matrices of a graph, and what they measure."""

from itertools import combinations
from math import inf, prod

import networkx as nx
import numpy as np

from tests.exact.networkx.definitions import (
    arcs,
    both_ways,
    degree,
    has,
    is_forest,
    is_strong,
    pairs,
    pieces,
    ratio,
    spread,
    weighted,
)
from tests.exact.networkx.harness import apart, at, equals, table
from tests.exact.networkx.reading import gaps
from verify.numbers.values import Q, approximate


def matrix(G, key, order=None):
    order = list(G if order is None else order)
    return [[sum(w for *e, w in arcs(G, key) if e == [a, b]) for b in order] for a in order]


def laplacian(G, key, order=None):
    return [[(i == j) * sum(row) - x for j, x in enumerate(row)] for i, row in enumerate(matrix(G, key, order))]


def matrices(definition, read, **options):
    return lambda f, G: (
        read(f(G)) == definition(G, "weight")
        and all(
            read(f(G, nodelist=sorted(G), weight=key, **options)) == definition(G, key, sorted(G))
            for key in (None, "w")
        )
    )


def dense(x):
    return x.toarray().tolist()


def spectrum(rows):
    return np.linalg.eigvalsh(np.array(rows, dtype=float).reshape(len(rows), len(rows)))


def normalized(G, key):
    scale = [float(sum(row)) ** -0.5 if sum(row) else 0 for row in matrix(G, key)]
    return [[x * a * b for x, b in zip(row, scale)] for row, a in zip(laplacian(G, key), scale)]


def spectral(definition):
    return at(lambda f, G, s, t: np.allclose(list(map(approximate, f(G, "w"))), spectrum(definition(G, "w"))))


def fiedler(f, G, s, t):
    """networkx takes the absolute values of the weights."""
    H = nx.MultiGraph()
    H.add_nodes_from(G)
    H.add_weighted_edges_from((a, b, abs(w)) for a, b, w in weighted(G, "w"))
    return np.isclose(approximate(f(G, "w")), spectrum(laplacian(H, "weight"))[1])


def forests(G, parts, key=None):
    return [S for S in combinations(weighted(G, key), len(G) - parts) if is_forest(G, S)]


def resistance(G, s, t):
    return ratio(sum(t not in spread(s, both_ways(S)) for S in forests(G, 2)), len(forests(G, 1)))


def walks(G, a, b, steps):
    return sum(walks(G, v, b, steps - 1) for u, v, _ in arcs(G) if u == a) if steps else int(a == b)


def from_matrix(f):
    A = np.array([[1, 2, 0], [2, 0, 0], [0, 0, 0]], dtype=object)
    halves = weighted(f(A * Q(1, 2)), "weight") == [(0, 0, 0.5), (0, 1, 1)]
    directed = has(f(np.triu(A), create_using=nx.DiGraph), range(3), [(0, 0), (0, 1)])
    return halves and directed and has(f(A, True, nx.MultiGraph), range(3), [(0, 0), (0, 1), (0, 1)])


ORACLES = table({
    "to_numpy_array": matrices(matrix, np.ndarray.tolist, dtype=object),
    "adjacency_matrix to_scipy_sparse_array": matrices(matrix, dense, dtype=object),
    "laplacian_matrix": matrices(laplacian, dense),
    "incidence_matrix": lambda f, G: all(
        dense(f(G, oriented=sign < 0)) == [[(a != b) * ((v == b) + sign * (v == a)) for a, b in pairs(G)] for v in G]
        for sign in (1, -1)),
    "from_numpy_array": from_matrix,
    "number_of_walks": at(lambda f, G, s, t: all(f(G, n)[s] == {v: walks(G, s, v, n) for v in G} for n in (0, 3))),
    "degree_centrality": equals(lambda G: {v: ratio(degree(G, v), len(G) - 1) if len(G) > 1 else 1 for v in G}),
    "density": equals(lambda G: ratio(len(pairs(G)), len(pairs(G) + gaps(G)) or 1)),
    "adjacency_spectrum": spectral(matrix),
    "laplacian_spectrum": spectral(laplacian),
    "normalized_laplacian_spectrum": spectral(normalized),
    "algebraic_connectivity": apart(fiedler),
    "number_of_spanning_trees": lambda f, G:
        all(f(G, weight=key) == sum(prod(w for *_, w in S) for S in forests(G, 1, key)) for key in (None, "w")),
    "resistance_distance": apart(lambda f, G, s, t: f(G, s, t) == resistance(G, s, t)),
    "effective_graph_resistance": apart(lambda f, G, s, t:
        f(G) == (ratio(sum(len(A) * len(B) for A, B in (pieces(G, S) for S in forests(G, 2))), len(forests(G, 1)))
            if is_strong(G) else inf)),
})  # fmt: skip
