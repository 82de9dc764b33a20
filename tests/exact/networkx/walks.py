"""Oracles for distances and cycles."""

from itertools import combinations
from math import inf, prod

from tests.exact.networkx.definitions import (
    all_paths,
    bag,
    cycle_form,
    cycles,
    degree,
    distances,
    holes,
    is_strong,
    joined,
    length,
    lightest,
    out,
    paths,
    ratio,
    reach,
    shortest,
)
from tests.exact.networkx.harness import FAILS, apart, at, equals, table
from tests.exact.networkx.searches import are_all_routes, are_routes, are_routes_to, is_route, near, towards


def by_function(G):
    """The weights "w", as networkx wants a function to give them."""
    return lambda a, b, data: min(d.get("w", 1) for d in (data.values() if G.is_multigraph() else [data]))


def each_weight(check):
    """`check` gets the option, and the attribute that it stands for."""
    return lambda f, G: all(check(f, G, *choice) for choice in ((None, None), ("w", "w"), (by_function(G), "w")))


def between(check):
    return each_weight(lambda f, G, option, key: not G or check(f, G, list(G)[0], list(G)[-1], option, key))


def distance(G, s, t, key):
    return distances(G, key)[s].get(t, FAILS)


def is_measured(G, found, s, t, key):
    return (
        found is FAILS
        if t not in reach(G, s)
        else found[0] == distance(G, s, t, key) and is_route(G, found[1], s, t, key)
    )


def are_measured(G, found, s, key, cutoff=inf):
    return found[0] == near(G, s, key, cutoff) and are_routes(G, found[1], s, key, cutoff)


def shortest_path(f, G, s, t, w, key):
    single = all(is_route(G, f(G, s, t, w, method), s, t, key) for method in ("dijkstra", "bellman-ford"))
    several = are_routes(G, f(G, s, weight=w), s, key) and are_routes_to(G, f(G, target=t, weight=w), t, key)
    return single and several and are_all_routes(G, f(G, weight=w), key)


def shortest_length(f, G, s, t, w, key):
    found = f(G, s, t, w), f(G, s, weight=w), f(G, target=t, weight=w), dict(f(G, weight=w, method="bellman-ford"))
    return found == (distance(G, s, t, key), near(G, s, key), towards(G, t, key), distances(G, key))


def in_order_of_length(f, G, s, t, w, key):
    if (found := f(G, s, t, w)) is FAILS:
        return t not in reach(G, s)
    lengths = [length(G, path, key) for path in found]
    return bag(found) == bag(paths(G, s, t)) and lengths == sorted(lengths)


def are_every_route(G, found, s, key):
    return {v: bag(routes) for v, routes in dict(found).items()} == {
        v: bag(shortest(G, s, v, key)) for v in reach(G, s)
    }


def from_either(f, G, s, t, w, key):
    found = f(G, {s, t}, weight=w)
    best = {v: min(near(G, u, key).get(v, inf) for u in (s, t)) for v in reach(G, s) | reach(G, t)}
    are_paths = all(tuple(path) in paths(G, s, v) + paths(G, t, v) for v, path in found.items())
    return are_paths and {v: length(G, path, key) for v, path in found.items()} == best


def has_negative_cycle(G, start=None):
    closed = (p for p in all_paths(G) if joined(G, p[-1], p[0]) and (start is None or p[0] in reach(G, start)))
    return any(length(G, (*path, path[0]), "w") < 0 for path in closed)


def from_one(check, *ends):
    """With weights of any sign. A negative cycle that s reaches leaves no answer."""

    def oracle(f, G, s, t):
        found = f(G, *(s, t)[: len(ends)], weight="w")
        return found is FAILS if has_negative_cycle(G, s) else check(G, found, s, t)

    return apart(oracle)


def from_all(check):
    return lambda f, G: f(G, weight="w") is FAILS if has_negative_cycle(G) else check(G, f(G, weight="w"))


def is_table(G, found):
    return all(found[a][b] == distances(G, "w")[a].get(b, inf) for a in G for b in G)


def are_last_steps(G, before):
    steps = ((a, before[a][b], b) for a in G for b in reach(G, a) - {a})
    return all(any(path[-2] == v for path in shortest(G, a, b, "w")) for a, v, b in steps)


def eccentricities(G, key):
    return {v: max(row.values()) for v, row in distances(G, key).items()}


def if_strong(definition, arrange=lambda x: x):
    return each_weight(lambda f, G, w, key: arrange(f(G, weight=w)) == (definition(G, key) if is_strong(G) else FAILS))


def extreme(best, values):
    return bag(v for v in values if values[v] == best(values.values()))


def total_distance(G, key):
    return sum(sum(row.values()) for row in distances(G, key).values())


def closeness(G, v, key):
    lengths = towards(G, v, key).values()
    return ratio((len(lengths) - 1) ** 2, (len(G) - 1) * sum(lengths)) if sum(lengths) else 0


def betweenness(f, G):
    routes = [shortest(G, a, b) for a in G for b in reach(G, a)]
    shares = {v: sum(ratio(sum(v in p[1:-1] for p in ways), len(ways)) for ways in routes) for v in G}
    scales = {True: max((len(G) - 1) * (len(G) - 2), 1), False: 1 if G.is_directed() else 2}
    return all(f(G, normalized=flag) == {v: shares[v] / scale for v in G} for flag, scale in scales.items())


def degree_distance(combine):
    def definition(G):
        return sum(combine((degree(G, a), degree(G, b))) * distances(G)[a][b] for a, b in combinations(G, 2))

    return equals(lambda G: definition(G) if is_strong(G) else inf)


def intersection_numbers(G):
    if not is_strong(G):
        return FAILS
    d = distances(G)
    counts = {(d[a][b], *(sum(d[a][v] == d[a][b] + i for v in out(G, b)) for i in (1, -1))) for a in G for b in G}
    _, further, nearer = zip(*sorted(counts))
    return (list(further[:-1]), list(nearer[1:])) if len(counts) == max(counts)[0] + 1 else FAILS


def is_strongly_regular(G):
    """Connected and not complete, as networkx has it."""
    counts = {(a == b, joined(G, a, b), len(out(G, a) & out(G, b))) for a in G for b in G}
    return is_strong(G) and len(counts) == len({count[:2] for count in counts}) == 3


def lists(definition):
    def check(f, G):
        forms = [cycle_form(G, cycle) for cycle in definition(G)]
        found = {bound: bag(cycle_form(G, cycle) for cycle in f(G, bound)) for bound in (None, 1, 2, 3, 4)}
        return all(found[bound] == bag(c for c in forms if len(c) <= (bound or inf)) for bound in found)

    return check


def independent(forms):
    """Those that are no sum of earlier ones."""
    kept, span = [], {frozenset()}
    for form in forms:
        if form not in span:
            kept.append(form)
            span |= {form ^ other for other in span}
    return kept


def is_basis(G, found):
    forms, everything = [cycle_form(G, c) for c in found], [cycle_form(G, c) for c in cycles(G)]
    return set(forms) <= set(everything) and independent(forms + everything) == forms


def minimum_basis(f, G, key):
    def weight(form):
        return sum(lightest(G, key)[tuple(edge)] for edge in form)

    best = independent(sorted((cycle_form(G, c) for c in cycles(G)), key=weight))
    found = f(G, weight=key)
    return is_basis(G, found) and sum(weight(cycle_form(G, c)) for c in found) == sum(map(weight, best))


ORACLES = table({
    "shortest_path": between(shortest_path),
    "shortest_path_length": between(shortest_length),
    "all_shortest_paths": between(lambda f, G, s, t, w, key:
        bag(f(G, s, t, w)) == (bag(shortest(G, s, t, key)) or FAILS)),
    "dijkstra_path astar_path": between(lambda f, G, s, t, w, key: is_route(G, f(G, s, t, weight=w), s, t, key)),
    "dijkstra_path_length astar_path_length": between(lambda f, G, s, t, w, key:
        f(G, s, t, weight=w) == distance(G, s, t, key)),
    "bidirectional_dijkstra": between(lambda f, G, s, t, w, key: is_measured(G, f(G, s, t, w), s, t, key)),
    "single_source_dijkstra": between(lambda f, G, s, t, w, key:
        is_measured(G, f(G, s, t, weight=w), s, t, key) and are_measured(G, f(G, s, cutoff=2, weight=w), s, key, 2)),
    "single_source_dijkstra_path": between(lambda f, G, s, t, w, key: are_routes(G, f(G, s, 2, w), s, key, 2)),
    "single_source_dijkstra_path_length": between(lambda f, G, s, t, w, key: f(G, s, 2, w) == near(G, s, key, 2)),
    "multi_source_dijkstra_path_length": between(lambda f, G, s, t, w, key:
        f(G, {s, t}, weight=w) == dict(sorted([*near(G, s, key).items(), *near(G, t, key).items()], reverse=True))),
    "all_pairs_dijkstra": each_weight(lambda f, G, w, key:
        all(are_measured(G, dict(f(G, weight=w))[s], s, key) for s in G)),
    "all_pairs_dijkstra_path": each_weight(lambda f, G, w, key: are_all_routes(G, f(G, weight=w), key)),
    "all_pairs_dijkstra_path_length": each_weight(lambda f, G, w, key: dict(f(G, weight=w)) == distances(G, key)),
    "multi_source_dijkstra_path": between(from_either),
    "single_source_all_shortest_paths": between(lambda f, G, s, t, w, key: are_every_route(G, f(G, s, w), s, key)),
    "all_pairs_all_shortest_paths": between(lambda f, G, s, t, w, key: are_every_route(G, dict(f(G, w))[t], t, key)),
    "shortest_simple_paths": between(in_order_of_length),
    "eccentricity": lambda f, G: if_strong(eccentricities)(f, G) and all(
        f(G, v) == (max(near(G, v).values()) if reach(G, v) == set(G) else FAILS) for v in G),
    "diameter": if_strong(lambda G, key: max(eccentricities(G, key).values())),
    "radius": if_strong(lambda G, key: min(eccentricities(G, key).values())),
    "center": if_strong(lambda G, key: extreme(min, eccentricities(G, key)), bag),
    "periphery": if_strong(lambda G, key: extreme(max, eccentricities(G, key)), bag),
    "barycenter": if_strong(lambda G, key: extreme(min, {v: sum(near(G, v, key).values()) for v in G}), bag),
    "wiener_index": each_weight(lambda f, G, w, key:
        f(G, w) == (ratio(total_distance(G, key), 1 if G.is_directed() else 2) if is_strong(G) else inf)),
    "average_shortest_path_length": if_strong(lambda G, key:
        ratio(total_distance(G, key), max(len(G) ** 2 - len(G), 1))),
    "closeness_centrality": between(lambda f, G, s, t, w, key:
        f(G, distance=w) == {v: closeness(G, v, key) for v in G} and f(G, t, w) == closeness(G, t, key)),
    "harmonic_centrality": equals(lambda G: {v: sum(1 / d for d in towards(G, v).values() if d) for v in G}),
    "betweenness_centrality": betweenness,
    "global_efficiency": equals(lambda G:
        ratio(sum(1 / d for v in G for d in near(G, v).values() if d), max(len(G) ** 2 - len(G), 1))),
    "gutman_index": degree_distance(prod),
    "schultz_index": degree_distance(sum),
    "intersection_array": equals(intersection_numbers),
    "is_distance_regular": equals(lambda G: intersection_numbers(G) is not FAILS),
    "is_strongly_regular": equals(is_strongly_regular),
    "bellman_ford_path": from_one(lambda G, x, s, t: is_route(G, x, s, t, "w"), "source", "target"),
    "bellman_ford_path_length": from_one(lambda G, x, s, t: x == distance(G, s, t, "w"), "source", "target"),
    "single_source_bellman_ford": from_one(lambda G, x, s, t: are_measured(G, x, s, "w"), "source"),
    "single_source_bellman_ford_path": from_one(lambda G, x, s, t: are_routes(G, x, s, "w"), "source"),
    "single_source_bellman_ford_path_length": from_one(lambda G, x, s, t: x == near(G, s, "w"), "source"),
    "all_pairs_bellman_ford_path johnson": from_all(lambda G, x: are_all_routes(G, x, "w")),
    "all_pairs_bellman_ford_path_length": from_all(lambda G, x: dict(x) == distances(G, "w")),
    "floyd_warshall": from_all(is_table),
    "floyd_warshall_numpy": from_all(lambda G, x: is_table(G, {v: dict(zip(G, row)) for v, row in zip(G, x)})),
    "floyd_warshall_predecessor_and_distance": from_all(lambda G, x: are_last_steps(G, x[0]) and is_table(G, x[1])),
    "negative_edge_cycle": lambda f, G: f(G, "w") == has_negative_cycle(G),
    "simple_cycles": lists(cycles),
    "chordless_cycles": lists(holes),
    "girth": equals(lambda G: min(map(len, cycles(G)), default=inf)),
    "cycle_basis": at(lambda f, G, s, t: is_basis(G, f(G)) and is_basis(G, f(G, s))),
    "minimum_cycle_basis": lambda f, G: minimum_basis(f, G, None) and minimum_basis(f, G, "w"),
})  # fmt: skip
