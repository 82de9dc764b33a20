"""Oracles for what reads, writes or describes a graph."""

import io
from itertools import chain, combinations, combinations_with_replacement, pairwise, permutations, product

import networkx as nx

from tests.exact.networkx.definitions import (
    all_paths,
    arcs,
    bag,
    components,
    degree,
    family,
    fraction,
    has,
    joined,
    length,
    out,
    pairs,
    paths,
    reach,
    subsets,
    tally,
)
from tests.exact.networkx.harness import FAILS, apart, at, equals, table


def loops(G):
    return [(a, b) for a, b in pairs(G) if a == b]


def gaps(G):
    return [e for e in (permutations if G.is_directed() else combinations)(G, 2) if not joined(G, *e)]


def isolated(G):
    return [v for v in G if degree(G, v) == 0]


def into(G, v):
    return [u for u in G if joined(G, u, v)]


def boundary(f, G, s, t):
    S = list(G)[:-1][:2]
    leaving = [(a, b, w) for a, b, w in arcs(G, "w") if a in S and b not in S]
    weights = [(a, b, fraction(w)) for a, b, w in f(G, S, [t], data="w", keys=False, default=1)]
    return bag(f(G, S)) == bag(e[:2] for e in leaving) and bag(weights) == bag(e for e in leaving if e[1] == t)


def on_sequences(definition):
    return lambda f, G: all(
        f(G, list(p)) == definition(G, p) for n in (1, 2, 3) for p in product([*G][:2] + [9], repeat=n)
    )


def is_walk(G, path):
    return path[0] in G and all(joined(G, *step) for step in pairwise(path))


def attributes(f, G):
    edges = list(G.edges(keys=True) if G.is_multigraph() else G.edges)
    found = {tuple(e): w for e, w in f(G, "w", default=7).items()}
    return found == {e: G.edges[e].get("w", 7) for e in edges}


def sets_attributes(view):
    def check(f, G):
        H = G.copy()
        f(H, {x: index for index, x in enumerate(view(H))}, name="index")
        return [data["index"] for data in view(H).values()] == list(range(len(view(G))))

    return check


def degree_sequences(most, with_loops):
    """Those of 4 vertices with degrees up to 3, if a pair may have this many edges."""
    places = list((combinations_with_replacement if with_loops else combinations)(range(4), 2))
    found = {(0, 0, 0, 0)}
    for a, b in places * most:
        found |= {tuple(d + (v == a) + (v == b) for v, d in enumerate(old)) for old in found if max(old) <= 3}
    return found


def graphical(most, with_loops, *choices):
    def check(f):
        found, sequences = degree_sequences(most, with_loops), product(range(-1, 4), repeat=4)
        return all(f(list(d), **options) == (d in found) for d in sequences for options in choices or [{}])

    return check


def digraphical(f):
    found = {
        tuple(sum(e[end] == v for e in edges) for end in (1, 0) for v in range(3))
        for edges in subsets(permutations(range(3), 2))
    }
    return all(f(d[:3], d[3:]) == (d in found) for d in product(range(3), repeat=6))


def joins(f, G):
    classes = nx.utils.UnionFind(G)
    for edge in pairs(G):
        f(classes, *edge)
    return all((classes[a] == classes[b]) == (b in reach(G, a)) for a in G for b in G)


def classes_of(f, G):
    classes = nx.utils.UnionFind(G)
    for edge in pairs(G):
        classes.union(*edge)
    return family(f(classes)) == family(components(G))


def renamed(edges, to):
    return [(to(a), to(b)) for a, b in edges]


def graph6(G):
    order = list(G)
    bits = "".join(str(int(joined(G, a, b))) for i, b in enumerate(order) for a in order[:i])
    return bytes([63 + len(G), *(63 + int(bits[i : i + 6].ljust(6, "0"), 2) for i in range(0, len(bits), 6))])


def from_sparse6(text):
    n, bits = text[1] - 63, "".join(f"{byte - 63:06b}" for byte in text.strip()[2:])
    width, v, edges = max(n - 1, 1).bit_length() + 1, 0, []
    for i in range(0, len(bits) - width + 1, width):
        v, x = v + int(bits[i]), int(bits[i + 1 : i + width], 2)
        edges += [(x, v)] if x <= v < n else []
        v = max(v, x)
    return range(n), edges


def is_numbered_copy(H, G):
    return has(H, range(len(G)), renamed(pairs(G), list(G).index))


def edge_lines(G):
    return [f"{a} {b}" for a, b in pairs(G)]


def is_copy(H, G):
    return has(H, G, pairs(G))


def has_edges_of(H, G):
    return has(H, chain(*pairs(G)), pairs(G))


def from_data(data, is_right):
    def check(f, G):
        return is_right(f(data(G), create_using=type(G)), G)

    check.kinds = ["U", "UL", "D", "DL"]
    return check


ORACLES = table({
    "nodes": lambda f, G: list(f(G)) == list(G),
    "edges": at(lambda f, G, s, t: bag(e[:2] for e in f(G)) == bag(pairs(G))
        and bag(f(G, [s])) == bag((a, b) for a, b, _ in arcs(G) if a == s)),
    "neighbors": at(lambda f, G, s, t: bag(f(G, s)) == bag(out(G, s))),
    "all_neighbors": at(lambda f, G, s, t: bag(f(G, s)) == bag([*out(G, s), *into(G, s) * G.is_directed()])),
    "non_neighbors": at(lambda f, G, s, t: f(G, s) == set(G) - out(G, s) - {s}),
    "common_neighbors": apart(lambda f, G, s, t: f(G, s, t) == out(G, s) & out(G, t) - {s, t}),
    "non_edges": lambda f, G: tally(G, f(G)) == tally(G, gaps(G)),
    "number_of_nodes": equals(lambda G: len(list(G))),
    "number_of_edges": equals(lambda G: len(pairs(G))),
    "is_directed": equals(lambda G: isinstance(G, nx.DiGraph)),
    "is_empty": equals(lambda G: not pairs(G)),
    "degree": at(lambda f, G, s, t: dict(f(G)) == {v: degree(G, v) for v in G} and f(G, s, "w") == degree(G, s, "w")),
    "degree_histogram": lambda f, G:
        bag(d for d, n in enumerate(f(G)) for _ in range(n)) == bag(degree(G, v) for v in G),
    "isolates": equals(isolated),
    "is_isolate": lambda f, G: [v for v in G if f(G, v)] == isolated(G),
    "number_of_isolates": equals(lambda G: len(isolated(G))),
    "is_regular": equals(lambda G:
        len({(degree(G, v), G.is_directed() and sum(a == v for a, _ in pairs(G))) for v in G}) == 1),
    "is_k_regular": lambda f, G: all(f(G, k) == all(degree(G, v) == k for v in G) for k in range(4)),
    "nodes_with_selfloops": lambda f, G: bag(f(G)) == bag({a for a, _ in loops(G)}),
    "selfloop_edges": lambda f, G: bag(f(G)) == bag(loops(G))
        and bag((a, b, fraction(w)) for a, b, w in f(G, "w", False, 1)) == bag(e for e in arcs(G, "w") if e[0] == e[1]),
    "number_of_selfloops": equals(lambda G: len(loops(G))),
    "freeze": lambda f, G: is_copy(H := f(G.copy()), G) and H.add_edge is G.add_edge,
    "is_frozen": lambda f, G: f(G) and not f(G.copy()),
    "get_node_attributes": lambda f, G:
        f(G, "mark") == dict(G.nodes(data="mark")) and f(G, "x", 7) == dict.fromkeys(G, 7),
    "get_edge_attributes": attributes,
    "set_node_attributes": sets_attributes(lambda G: G.nodes),
    "set_edge_attributes": sets_attributes(lambda G: G.edges),
    "is_weighted": lambda f, G: f(G, weight="w") == ({"w" in data for *_, data in G.edges(data=True)} == {True}),
    "is_negatively_weighted": lambda f, G: f(G, weight="w") == any(w < 0 for *_, w in arcs(G, "w")),
    "path_weight": at(lambda f, G, s, t: all(f(G, p, "room") == length(G, p, "room") for p in paths(G, s, t))),
    "node_boundary": at(lambda f, G, s, t:
        f(G, {s, t}) == (out(G, s) | out(G, t)) - {s, t} and f(G, [s], [t]) == out(G, s) & {t} - {s}),
    "edge_boundary": apart(boundary),
    "is_path": on_sequences(lambda G, p: is_walk(G, p) and (len(set(p)) == len(p) or FAILS)),
    "is_simple_path": on_sequences(lambda G, p: p in all_paths(G)),
    "to_dict_of_lists": lambda f, G: {v: bag(row) for v, row in f(G).items()} == {v: bag(out(G, v)) for v in G},
    "to_dict_of_dicts": equals(lambda G: {a: {b: G.get_edge_data(a, b) for b in out(G, a)} for a in G}),
    "to_edgelist": lambda f, G: list(f(G)) == list(G.edges(data=True)),
    "from_edgelist": from_data(pairs, has_edges_of),
    "from_dict_of_lists": from_data(lambda G: {v: out(G, v) for v in G}, is_copy),
    "from_dict_of_dicts": from_data(lambda G: {a: {b: {} for b in out(G, a)} for a in G}, is_copy),
    "parse_edgelist": lambda f, G: has_edges_of(f(edge_lines(G), nodetype=int), G),
    "read_edgelist": lambda f, G: has_edges_of(f(io.BytesIO("\n".join(edge_lines(G)).encode()), nodetype=int), G),
    "to_graph6_bytes": lambda f, G: f(G, header=False) == graph6(G) + b"\n",
    "from_graph6_bytes": lambda f, G: is_numbered_copy(f(graph6(G)), G),
    "read_graph6": lambda f, G: is_numbered_copy(f(io.BytesIO(graph6(G))), G),
    "to_sparse6_bytes": lambda f, G: has(G, *from_sparse6(f(G, header=False))),
    "from_sparse6_bytes": lambda f, G:
        has(f(text := nx.to_sparse6_bytes(G, header=False).strip()), *from_sparse6(text)),
    "utils.graphs_equal": lambda f, G: f(G, G.copy()) and f(G, nx.create_empty_copy(G)) == (not pairs(G)),
    "utils.nodes_equal": lambda f, G: f(G, sorted(G)) and not f(G, [*G, 9]) and not f([(0, 0), (0, 1)], [(0, 1)]),
    "utils.edges_equal": lambda f, G:
        f(pairs(G), [e[::-1] for e in pairs(G)[::-1]]) and not f(pairs(G), [*pairs(G), (0, 9)]),
    "utils.UnionFind": lambda f, G: family(f(elements=G).to_sets()) == family([v] for v in G),
    "utils.UnionFind.union": joins,
    "utils.UnionFind.to_sets": classes_of,
    "is_graphical": graphical(1, False, {"method": "eg"}, {"method": "hh"}),
    "is_valid_degree_sequence_erdos_gallai is_valid_degree_sequence_havel_hakimi": graphical(1, False),
    "is_multigraphical": graphical(3, False),
    "is_pseudographical": graphical(3, True),
    "is_digraphical": digraphical,
})  # fmt: skip
