"""Domains of frozen networkx graphs on the vertices 0 to n - 1. networkx is slow to import, so it waits."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from typing import Any

from verify.domains.base import Coverage, Domain, Factor, Knob, Row, Rule, Weights, describe, thinned, whole
from verify.domains.parsing import exact

ATLAS = 7  # networkx lists every graph up to this order
Edges = list[tuple[int, int]]
Labelling = frozenset[tuple[int, int]]  # the edges, each with its lesser end first


class Graphs(Domain):
    """The simple graphs on n vertices, up to isomorphism unless `labelled=True`. One weight for each pair."""

    def __init__(self, n: Any, labelled: bool = False) -> None:
        self.n, self.labelled = whole(n, f"The order of {type(self).__name__}", least=0), labelled
        self.entries = self.n * (self.n - 1) // 2
        self.unlabelled = not labelled
        self.lists_repeats = self.unlabelled and self.n > ATLAS

    def graph(self, edges: Any) -> Any:
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from(range(self.n))
        graph.add_edges_from(sorted(edges))
        return nx.freeze(graph)

    def knobs(self) -> list[Knob]:
        return [Knob(0, 1)] * self.entries

    def build(self, weights: Weights) -> Any:
        return self.graph(pair for pair, present in zip(combinations(range(self.n), 2), weights) if present)

    def weights(self, value: Any) -> list[int]:
        return [int(value.has_edge(*pair)) for pair in combinations(range(self.n), 2)]

    def factors(self) -> list[Factor]:
        pairs = list(combinations(range(self.n), 2))

        def rows() -> Iterator[Row]:
            for size in range(len(pairs) + 1):
                for edges in map(set, combinations(pairs, size) if self.labelled else _unlabelled(self.n, size)):
                    yield size, tuple(int(pair in edges) for pair in pairs)

        labellings = 2 ** len(pairs)
        classes = 3 * labellings // math.factorial(self.n) + 9  # a generous guess, for a budget
        return [Factor(len(pairs), rows, labellings if self.labelled else classes)]

    def encode(self, value: Any) -> Any:
        return {"vertices": self.n, "edges": sorted(sorted(edge) for edge in value.edges)}

    def decode(self, stored: Any) -> Any:
        if isinstance(stored, dict) and stored.get("vertices") == self.n:
            stored = stored.get("edges")
        if not isinstance(stored, list) or not all(isinstance(edge, list) and len(edge) == 2 for edge in stored):
            raise ValueError(f'expected {{"vertices": {self.n}, "edges": [[0, 1], ...]}}')
        vertices = {str(vertex): vertex for vertex in range(self.n)}
        if not all(str(a) in vertices and str(b) in vertices and str(a) != str(b) for a, b in stored):
            raise ValueError(f"each edge must join two different vertices from 0 to {self.n - 1}")
        return self.graph(tuple(sorted(vertices[str(end)] for end in edge)) for edge in stored)

    def read(self, given: Any) -> Any:
        value = exact(given)
        if hasattr(value, "edges"):
            value = {"vertices": len(value), "edges": list(value.edges)}
        if isinstance(value, dict):
            return self.decode(value | {"edges": _as_lists(value.get("edges"))})
        return self.decode(_as_lists(value))

    def coverage(self) -> Coverage:
        return Coverage(f"{type(self).__name__}({self.n})", only=() if self.labelled else ("unlabelled",))

    def constructor(self, value: Any) -> tuple[str, str] | None:
        return "graph_on", f"{len(value)}, {sorted(value.edges)}"

    def resized(self, value: Any, position: int) -> Any:
        kept = thinned(value, self.n, position)
        return self.graph(tuple(sorted(map(kept.index, edge))) for edge in value.subgraph(kept).edges)

    def __repr__(self) -> str:
        return describe(type(self).__name__, self.n, labelled=self.labelled or None)


def _as_lists(edges: Any) -> Any:
    """Anything that is no collection of edges is left for `decode` to refuse."""
    if not isinstance(edges, list | tuple | set):
        return edges
    return [list(edge) if isinstance(edge, tuple) else edge for edge in edges]


def relabelled(edges: Labelling, labels: list[int]) -> Labelling:
    return frozenset((labels[a], labels[b]) if labels[a] < labels[b] else (labels[b], labels[a]) for a, b in edges)


def labellings(n: int, edges: Labelling) -> Iterator[Labelling]:
    """Every labelling of a graph once, this one first. A swap and a rotation generate every permutation."""
    moves = [[1, 0, *range(2, n)], [*range(1, n), 0]] if n > 1 else []
    found, seen = [edges], {edges}
    for labelling in found:
        yield labelling
        for labels in moves:
            if (moved := relabelled(labelling, labels)) not in seen:
                seen.add(moved)
                found.append(moved)


@lru_cache(maxsize=1)
def _atlas() -> dict[tuple[int, int], list[Edges]]:
    import networkx as nx

    atlas: dict[tuple[int, int], list[Edges]] = {}
    for graph in nx.graph_atlas_g():
        atlas.setdefault((len(graph), graph.size()), []).append([(min(e), max(e)) for e in graph.edges])
    return atlas


def _unlabelled(n: int, size: int) -> Iterator[Edges]:
    """Every graph of this order and size; past the atlas, some more than once.

    Removing a vertex of least degree leaves a smaller graph, so adding one in every way misses nothing.
    """
    if n <= ATLAS:
        yield from _atlas().get((n, size), [])
        return
    for degree in range(2 * size // n + 1):
        for edges in _unlabelled(n - 1, size - degree):
            degrees = [sum(vertex in edge for edge in edges) for vertex in range(n - 1)]
            for neighbours in combinations(range(n - 1), degree):
                if all(d + (vertex in neighbours) >= degree for vertex, d in enumerate(degrees)):
                    yield edges + [(vertex, n - 1) for vertex in neighbours]


@dataclass(frozen=True)
class IsTree(Rule):
    def conditions(self, value: Any) -> list[Any]:
        import networkx as nx

        return [nx.is_tree(value)]

    def code(self, x: str) -> str:
        return f"networkx.is_tree({x})"


class Trees(Graphs):
    """The trees on n vertices, up to isomorphism unless `labelled=True`.

    The weights are each vertex's parent, or for labelled trees the Prüfer sequence.
    """

    def __init__(self, n: Any, labelled: bool = False) -> None:
        super().__init__(whole(n, "The order of Trees", least=1), labelled)
        self.entries = self.n
        self.lists_repeats = False
        self._prufer = labelled and self.n > 2

    def knobs(self) -> list[Knob]:
        return [Knob(0, self.n - 1)] * (self.n - 2) if self._prufer else [Knob(0, v) for v in range(self.n - 1)]

    def build(self, weights: Weights) -> Any:
        import networkx as nx

        if self._prufer:
            return self.graph((min(e), max(e)) for e in nx.from_prufer_sequence(weights).edges)
        return self.graph((parent, child) for child, parent in enumerate(weights, 1))

    def weights(self, value: Any) -> list[int]:
        import networkx as nx

        if self._prufer:
            return list(nx.to_prufer_sequence(value))
        if all(min(value[child]) < child for child in range(1, self.n)):
            return [min(value[child]) for child in range(1, self.n)]
        edges = list(nx.bfs_edges(value, 0))
        order = [0] + [child for _, child in edges]
        return [order.index(parent) for parent, _ in edges]

    def factors(self) -> list[Factor]:
        import networkx as nx

        def rows() -> Iterator[Row]:
            if self._prufer or self.n <= 3:
                yield from ((1, row) for row in product(range(self.n if self._prufer else 1), repeat=len(self.knobs())))
            else:
                yield from ((1, tuple(self.weights(tree))) for tree in nx.nonisomorphic_trees(self.n))

        # Otter's asymptotic count is near enough for a budget.
        total = self.n ** (self.n - 2) if self._prufer else 3**self.n // math.isqrt(self.n**5) + 1
        return [Factor(len(self.knobs()), rows, total)]

    def rules(self) -> list[Rule]:
        return [IsTree()]
