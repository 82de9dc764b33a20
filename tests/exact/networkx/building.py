"""Oracles for what makes a graph from others."""

from itertools import chain, combinations, product
from math import inf
from operator import and_, or_, sub

import networkx as nx

from tests.exact.networkx.definitions import (
    arcs,
    bag,
    both_ways,
    cliques,
    components,
    degree,
    distances,
    has,
    isomorphic,
    joined,
    pairs,
    tally,
    within,
)
from tests.exact.networkx.harness import FAILS, apart, table
from tests.exact.networkx.reading import gaps, renamed


def adds(edges):
    def check(f, G):
        H, new = G.copy(), [7, 8, 9]
        f(H, new, w=5)
        return has(H, [*G, *new], pairs(G) + edges) and all(w == 5 for *_, w in H.edges(new, data="w"))

    return check


def partner(G, labels=(10, 11, 12)):
    """A second graph of the same class."""
    a, b, c = labels
    return type(G)([(b, a), (b, c)])


def both(f, G, H, **options):
    return f([G, H], **options) if f.function.__name__.endswith("_all") else f(G, H, **options)


def union(f, G, extra=lambda G, H: []):
    H = partner(G)
    vertices, edges = [*G, *H], pairs(G) + pairs(H) + extra(G, H)
    assert has(both(f, G, H), vertices, edges) and (not G or both(f, G, G) is FAILS)
    return f.function is nx.union_all or has(
        f(G, H, ("x", "x")), map("x{}".format, vertices), renamed(edges, "x{}".format)
    )


def across(G, H):
    return both_ways(product(G, H)) if G.is_directed() else list(product(G, H))


def disjoint_union(f, G):
    place = list(G).index
    edges = renamed(pairs(G), place) + renamed(pairs(G), lambda v: place(v) + len(G))
    return has(both(f, G, G), range(2 * len(G)), edges)


def combined(vertices, edges, same_vertices=False):
    def check(f, G):
        H = partner(G, (0, 1, 2)) if len(G) > 2 or not same_vertices else type(G)()
        H.add_nodes_from(G if same_vertices else ())
        found = both(f, G, H)
        return set(found) == vertices(set(G), set(H)) and tally(G, pairs(found)) == edges(
            tally(G, pairs(G)), tally(G, pairs(H))
        )

    return check


def related(H, vertices, rule):
    """Whether H has these vertices, and an edge just where the rule says."""
    vertices = list(vertices)
    return set(H) == set(vertices) and all(H.has_edge(a, b) == bool(rule(a, b)) for a in vertices for b in vertices)


def graph_product(rule):
    """`rule` is told whether the first entries are the same, and joined; and then the second."""

    def check(f, G):
        H = partner(G)

        def is_edge(p, q):
            return rule(p[0] == q[0], joined(G, p[0], q[0]), p[1] == q[1], joined(H, p[1], q[1]))

        return related(f(G, H), product(G, H), is_edge)

    return check


def rooted(f, G):
    H = partner(G)
    edges = renamed(pairs(G), lambda v: (v, 10)) + [((v, a), (v, b)) for v in G for a, b in pairs(H)]
    return has(f(G, H, 10), product(G, H), edges)


def corona(f, G):
    H = partner(G)
    edges = pairs(G) + [((v, a), (v, b)) for v in G for a, b in pairs(H)] + [(v, (v, a)) for v in G for a in H]
    return has(f(G, H), [*G, *product(G, H)], edges) and (not G or f(f(G, H), H) is FAILS)


def mycielskian(f, G):
    n, edges = len(G), renamed(pairs(G), list(G).index)
    edges += [(a, b + n) for a, b in both_ways(edges)] + [(v + n, 2 * n) for v in range(n)]
    return has(f(G), range(2 * n + 1), edges) and has(f(G, iterations=2), f(f(G)), pairs(f(f(G))))


def contracts(f, G, s, t, call):
    def merge(v):
        return s if v == t else v

    kept = [e for e in pairs(G) if set(e) != {s, t}]
    for options, edges in (({}, pairs(G)), ({"self_loops": False, "copy": False}, kept)):
        edges = renamed(edges, merge)
        edges = edges if G.is_multigraph() else {tuple(e if G.is_directed() else sorted(e)) for e in edges}
        assert has(call(G.copy(), **options), set(G) - {t}, edges)
    return True


def quotient(f, G):
    parts = [frozenset(list(G)[i : i + 2]) for i in range(0, len(G), 2)]

    def is_edge(S, T):
        return S != T and any(joined(G, a, b) for a in S for b in T)

    numbered = related(f(G, parts, relabel=True), range(len(parts)), lambda i, j: is_edge(parts[i], parts[j]))
    return numbered and related(f(G, parts), parts, is_edge)


def line_graph(f, G):
    L = f(G)
    rule = (lambda e, d: e[1] == d[0]) if G.is_directed() else (lambda e, d: e != d and set(e) & set(d))
    return tally(G, L) == tally(G, pairs(G)) and related(L, L, rule)


def is_line_graph(G):
    """By Krausz: its edges fall into cliques, with no vertex in three of them."""

    def extends(edges, used):
        if max(bag(used).values(), default=0) > 2 or not edges:
            return max(bag(used).values(), default=0) <= 2
        options = ((S, set(map(frozenset, combinations(S, 2)))) for S in cliques(G) if min(edges, key=sorted) <= set(S))
        return any(extends(edges - inside, used + S) for S, inside in options if inside <= edges)

    return extends(set(tally(G, pairs(G))), ())


def root_graph(f, G):
    if len(components(G)) > 1 or not is_line_graph(G):
        return f(G) is FAILS
    edges = pairs(f(G))
    return isomorphic(G, nx.Graph({i: [j for j in range(i) if set(e) & set(edges[j])] for i, e in enumerate(edges)}))


def numbered(f, G):
    for ordering in ("default", "sorted", "increasing degree", "decreasing degree"):
        H = f(G, 1, ordering, "old")
        order = [H.nodes[i + 1]["old"] for i in range(len(G))]
        degrees = [degree(G, v) for v in order]
        assert has(H, range(1, len(G) + 1), renamed(pairs(G), lambda v, order=order: order.index(v) + 1))
        expected = {"default": order == list(G), "sorted": order == sorted(G)}
        assert expected.get(ordering, degrees == sorted(degrees, reverse=ordering.startswith("de")))
    return True


ORACLES = table({
    "subgraph induced_subgraph": lambda f, G: has(f(G, S := list(G)[1:]), S, within(G, S)),
    "edge_subgraph": lambda f, G: has(f(G, edges := list(G.edges)[1:]), chain(*pairs(G)[1:]), edges),
    "restricted_view": lambda f, G:
        has(f(G, list(G)[-1:], list(G.edges)[:1]), S := list(G)[:-1], [e for e in pairs(G)[1:] if set(e) <= set(S)]),
    "subgraph_view": lambda f, G: has(f(G, filter_node=lambda v: v != 1, filter_edge=lambda a, b, *key: a + b != 2),
        S := set(G) - {1}, [e for e in within(G, S) if sum(e) != 2]),
    "create_empty_copy": lambda f, G: has(f(G), G, []) and has(f(G, with_data=False), G, []),
    "to_directed": lambda f, G: f(G).is_directed() and has(f(G), G, arcs(G)),
    "to_undirected": lambda f, G: related(f(G), G, lambda a, b: joined(G, a, b) or joined(G, b, a)),
    "reverse": lambda f, G: all(has(f(G, copy), G, [e[::-1] for e in pairs(G)]) for copy in (True, False)),
    "reverse_view": lambda f, G: has(f(G), G, [e[::-1] for e in pairs(G)]),
    "add_path": adds([(7, 8), (8, 9)]),
    "add_cycle": adds([(7, 8), (8, 9), (9, 7)]),
    "add_star": adds([(7, 8), (7, 9)]),
    "relabel_nodes": lambda f, G: all(
        has(f(G.copy(), to, copy), [v + 1 for v in G], renamed(pairs(G), lambda v: v + 1))
        for to in (lambda v: v + 1, {v: v + 1 for v in G}) for copy in (True, False)),
    "convert_node_labels_to_integers": numbered,
    "union union_all": lambda f, G: union(f, G),
    "full_join": lambda f, G: union(f, G, across),
    "disjoint_union disjoint_union_all": disjoint_union,
    "compose compose_all": combined(or_, or_),
    "intersection intersection_all": combined(and_, and_),
    "difference": combined(and_, sub, same_vertices=True),
    "symmetric_difference": combined(and_, lambda a, b: (a - b) + (b - a), same_vertices=True),
    "complement": lambda f, G: has(f(G), G, gaps(G)),
    "power": lambda f, G:
        all(related(f(G, k), G, lambda a, b, k=k: 0 < distances(G)[a].get(b, inf) <= k) for k in (1, 2, 3)),
    "cartesian_product": graph_product(lambda same, edge, same2, edge2: (same and edge2) or (edge and same2)),
    "tensor_product": graph_product(lambda same, edge, same2, edge2: edge and edge2),
    "strong_product": graph_product(lambda same, edge, same2, edge2: (same and edge2) or (edge and (same2 or edge2))),
    "lexicographic_product": graph_product(lambda same, edge, same2, edge2: edge or (same and edge2)),
    "modular_product": graph_product(lambda same, edge, same2, edge2: not same and not same2 and edge == edge2),
    "rooted_product": rooted,
    "corona_product": corona,
    "mycielskian": mycielskian,
    "contracted_nodes": apart(lambda f, G, s, t: contracts(f, G, s, t, lambda H, **options: f(H, s, t, **options))),
    "contracted_edge": lambda f, G: all(
        contracts(f, G, *e, lambda H, e=e, **options: f(H, e, **options)) for e in pairs(G)[:2] if e[0] != e[1]),
    "quotient_graph": quotient,
    "line_graph": line_graph,
    "inverse_line_graph": root_graph,
})  # fmt: skip
