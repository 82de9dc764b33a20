"""Oracles for planarity and isomorphism."""

from itertools import product
from operator import eq

import networkx as nx
from networkx.algorithms.isomorphism import DiGraphMatcher, GraphMatcher

from tests.exact.networkx.definitions import (
    around,
    bag,
    components,
    degree,
    embeddings,
    isomorphic,
    isomorphisms,
    joined,
    out,
    pairs,
    spread,
)
from tests.exact.networkx.harness import FAILS, equals, table
from tests.exact.networkx.structure import clique_count, drawn, is_planar, triangle_count
from tests.exact.networkx.trees import is_tree, on_rivals, rivals


def faces(rotation):
    darts = [(a, b) for a in rotation for b in rotation[a]]
    turns = [((a, b), (b, rotation[b][rotation[b].index(a) - 1])) for a, b in darts]
    return {frozenset(spread(dart, turns)) for dart in darts}


def is_drawing(G, rotation):
    """By Euler's formula."""
    edges = {frozenset(e) for e in pairs(G) if e[0] != e[1]}
    parts = [S for S in components(G) if len(S) > 1]
    is_whole = all(sorted(rotation[v]) == sorted(out(G, v) - {v}) for v in G)
    return is_whole and sum(map(len, parts)) - len(edges) + len(faces(rotation)) == 2 * len(parts)


def planarity(f, G):
    answer, proof = f(G, counterexample=True)
    if answer:
        return is_drawing(G, proof.get_data())
    is_minimal = all(is_planar(nx.Graph([e for e in pairs(proof) if e != edge])) for edge in pairs(proof))
    return all(joined(G, *edge) for edge in pairs(proof)) and not is_planar(proof) and is_minimal


def face(f, G, drawing):
    for darts in faces(drawing.get_data()):
        marked = set()
        assert set(around(f(drawing, *min(darts), marked))) == darts == marked
    return True


def maps(found):
    return bag(frozenset(to.items()) for to in found)


def marked_isomorphism(decide):
    def check(f, G, H):
        kept = [to for to in isomorphisms(G, H) if all(G.nodes[v] == H.nodes[to[v]] for v in G)]
        assert decide(f, G, H) == isomorphic(G, H) and decide(f, G, H, node_match=eq) == bool(kept)
        return G.is_multigraph() or decide(f, G, H, edge_match=eq) == any(
            all(G[a][b] == H[to[a]][to[b]] for a, b in pairs(G)) for to in isomorphisms(G, H)
        )

    return on_rivals(check)


def on_matchers(definition, arrange, kinds):
    def check(f, G):
        for H in (rivals(G)[1], rivals(G)[1].subgraph(list(G)[2:]).copy()):
            matcher = (DiGraphMatcher if G.is_directed() else GraphMatcher)(G, H)
            assert arrange(f(matcher)) == arrange(definition(G, H))
        return True

    check.kinds = kinds
    return check


def subgraph_methods(name, kinds):
    def copies(induced):
        return lambda G, H: [{b: a for a, b in to.items()} for to in embeddings(G, H, induced)]

    return {
        f"isomorphism.{name}.subgraph_is_isomorphic": on_matchers(copies(True), bool, kinds),
        f"isomorphism.{name}.subgraph_isomorphisms_iter": on_matchers(copies(True), maps, kinds),
        f"isomorphism.{name}.subgraph_is_monomorphic": on_matchers(copies(False), bool, kinds),
        f"isomorphism.{name}.subgraph_monomorphisms_iter": on_matchers(copies(False), maps, kinds),
    }


def same_profile(*measures):
    def profile(G):
        return bag(tuple(measure(G, v) for measure in measures) for v in G)

    return on_rivals(lambda f, G, H: f(G, H) == (profile(G) == profile(H)))


def tree_isomorphism(f, G, H):
    if not (is_tree(G) and is_tree(H)):
        return f(G, H) is FAILS
    return dict(f(G, H)) in (list(isomorphisms(G, H)) or [{}])


ORACLES = table({
    "is_planar": equals(is_planar),
    "check_planarity": planarity,
    "PlanarEmbedding.get_data": drawn(lambda f, G, drawing: is_drawing(G, f(drawing))),
    "PlanarEmbedding.neighbors_cw_order": drawn(lambda f, G, drawing: is_drawing(G, {v: f(drawing, v) for v in G})),
    "PlanarEmbedding.check_structure": drawn(lambda f, G, drawing: f(drawing) is None),
    "PlanarEmbedding.traverse_face": drawn(face),
    "is_isomorphic": marked_isomorphism(lambda f, G, H, **options: f(G, H, **options)),
    "isomorphism.GraphMatcher isomorphism.DiGraphMatcher": marked_isomorphism(
        lambda f, G, H, **options: f(G, H, **options).is_isomorphic()),
    "isomorphism.GraphMatcher.is_isomorphic": on_matchers(isomorphic, bool, ["U", "UL", "D", "DL"]),
    "isomorphism.GraphMatcher.isomorphisms_iter": on_matchers(isomorphisms, maps, ["U", "UL", "D", "DL"]),
    **subgraph_methods("GraphMatcher", ["U", "UL"]),
    **subgraph_methods("DiGraphMatcher", ["D", "DL"]),
    "vf2pp_is_isomorphic": on_rivals(lambda f, G, H: f(G, H) == isomorphic(G, H)),
    "vf2pp_isomorphism": on_rivals(lambda f, G, H: f(G, H) in (list(isomorphisms(G, H)) or [None])),
    "vf2pp_all_isomorphisms": on_rivals(lambda f, G, H: maps(f(G, H)) == maps(isomorphisms(G, H))),
    "isomorphism.tree_isomorphism": on_rivals(tree_isomorphism),
    "faster_could_be_isomorphic": lambda f, G: same_profile(degree)(f, G) and f(G, nx.empty_graph(G)) == (not pairs(G)),
    "fast_could_be_isomorphic": same_profile(degree, triangle_count),
    "could_be_isomorphic": same_profile(degree, triangle_count, clique_count),
    "weisfeiler_lehman_graph_hash": lambda f, G:
        f(G) == f(rivals(G)[0]) and (f(G) == f(nx.empty_graph(G))) == (not pairs(G)),
    "isomorphism.categorical_node_match isomorphism.categorical_edge_match": lambda f: all(
        f("mark", 0)(a, b) == (a.get("mark", 0) == b.get("mark", 0))
        for a, b in product(({}, {"mark": 0}, {"mark": 1, "other": 2}), repeat=2)),
})  # fmt: skip
