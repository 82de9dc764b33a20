"""The matrices of a graph, and the graph of a matrix, with exact entries."""

import math
from typing import Any

import networkx as nx
import numpy as np

from verify.exact.admission import admit
from verify.exact.libraries.array_data import cast
from verify.exact.operators import add
from verify.numbers.functions import minimum
from verify.numbers.state import misuse


def adjacency(G: Any, nodelist: Any = None, dtype: Any = None, weight: Any = "weight") -> np.ndarray:
    places = {vertex: index for index, vertex in enumerate(G if nodelist is None else nodelist)}
    matrix = np.zeros((len(places), len(places)), dtype=object)
    for a, b, attributes in G.subgraph(places).edges(data=True):
        matrix[places[a], places[b]] += attributes.get(weight, 1)
        if a != b and not G.is_directed():
            matrix[places[b], places[a]] += attributes.get(weight, 1)
    return cast(matrix, dtype)


def laplacian(G: Any, nodelist: Any = None, weight: Any = "weight") -> np.ndarray:
    matrix = adjacency(G, nodelist, weight=weight)
    return np.diag(matrix.sum(axis=1)) - matrix


class SparseMatrix:
    """In place of scipy's sparse matrix, whose integers wrap."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix

    def toarray(self) -> np.ndarray:
        return self.matrix.copy()

    todense = toarray

    def __getattr__(self, name: str) -> Any:
        return object.__getattribute__(self, name) if name.startswith("_") or name == "matrix" else self._refuse()

    def _refuse(self, *operands: Any) -> None:
        misuse("A sparse matrix has no exact arithmetic. Convert it with .toarray().")

    __matmul__ = __add__ = __sub__ = __mul__ = __pow__ = __getitem__ = __array__ = __eq__ = _refuse  # type: ignore[assignment]


def from_array(A: Any, parallel_edges: bool = False, create_using: Any = None) -> Any:
    if np.ndim(A) != 2 or len(A) != len(A[0]):
        raise nx.NetworkXError(f"An adjacency matrix must be square, not of shape {np.shape(A)}.")
    graph = nx.empty_graph(len(A), create_using)
    edges = [(i, j, weight) for (i, j), weight in np.ndenumerate(A) if weight != 0]
    if graph.is_multigraph() and parallel_edges:
        edges = [(i, j, 1) for i, j, weight in edges for _ in range(weight)]
    if graph.is_multigraph() and not graph.is_directed():  # each edge is in the matrix twice
        edges = [(i, j, weight) for i, j, weight in edges if i <= j]
    graph.add_weighted_edges_from((i, j, admit(weight, "")) for i, j, weight in edges)
    return graph


def graph_of(kind: Any, incoming_graph_data: Any = None, **attributes: Any) -> Any:
    if isinstance(incoming_graph_data, np.ndarray):
        incoming_graph_data = from_array(incoming_graph_data, create_using=kind)
    return kind(incoming_graph_data, **attributes)


def incidence(G: Any, *, oriented: bool = False) -> SparseMatrix:
    places = {vertex: index for index, vertex in enumerate(G)}
    matrix = np.zeros((len(G), G.number_of_edges()), dtype=object)
    for column, (a, b) in enumerate(G.edges()):
        if a != b:
            matrix[places[a], column], matrix[places[b], column] = -1 if oriented else 1, 1
    return SparseMatrix(matrix)


def distance_matrix(G: Any, *, weight: Any = "weight") -> np.ndarray:
    places = {vertex: index for index, vertex in enumerate(G)}
    matrix = np.full((len(G), len(G)), math.inf, dtype=object)
    for a, b, attributes in G.to_directed().edges(data=True):
        matrix[places[a], places[b]] = minimum(matrix[places[a], places[b]], attributes.get(weight, 1))
    np.fill_diagonal(matrix, minimum(matrix.diagonal(), 0))  # a negative loop is a negative cycle
    for k in range(len(G)):
        matrix = minimum(matrix, add(matrix[:, [k]], matrix[[k]]))
    if any(length < 0 for length in matrix.diagonal()):
        raise nx.NetworkXUnbounded("The graph has a negative cycle.")
    return matrix
