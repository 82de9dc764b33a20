"""The textbook's definitions, by brute force. They read a graph's vertices and edges, and call no algorithm."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import chain, combinations, pairwise, permutations

from tests.exact.networkx.harness import FAILS


def subsets(items):
    items = list(items)
    return chain.from_iterable(combinations(items, size) for size in range(len(items) + 1))


def family(sets):
    """In no order, but with repeats."""
    return sets if sets is FAILS else Counter(map(frozenset, sets))


def bag(items):
    return items if items is FAILS else Counter(tuple(x) if isinstance(x, list | tuple) else x for x in items)


def maximal(sets):
    sets = list(map(frozenset, sets))
    return [S for S in sets if not any(S < T for T in sets)]


def fraction(x):
    return Fraction(int(x.numerator), int(x.denominator))


def ratio(a, b):
    return Fraction(a) / b if b else FAILS


@cache
def weighted(G, key=None):
    return [(a, b, fraction(data.get(key, 1))) for a, b, data in G.edges(data=True)]


def pairs(G):
    return [(a, b) for a, b in G.edges()]


@cache
def arcs(G, key=None):
    """An undirected edge is an arc each way, unless it is a loop."""
    return weighted(G, key) + [(b, a, w) for a, b, w in weighted(G, key) if a != b and not G.is_directed()]


@cache
def lightest(G, key=None):
    return {(a, b): w for a, b, w in sorted(arcs(G, key), reverse=True)}


def joined(G, a, b):
    return (a, b) in lightest(G)


def out(G, v):
    return {b for a, b in lightest(G) if a == v}


def degree(G, v, key=None):
    return sum(w * ((a == v) + (b == v)) for a, b, w in weighted(G, key))


def tally(G, edges):
    """Edges with their repeats, and with their direction only if G has one."""
    return Counter(tuple(e[:2]) if G.is_directed() else frozenset(e[:2]) for e in edges)


def has(H, vertices, edges):
    return set(H) == set(vertices) and tally(H, H.edges()) == tally(H, edges)


def within(G, S):
    return [(a, b) for a, b in pairs(G) if a in S and b in S]


def both_ways(edges):
    return [pair for a, b, *_ in edges for pair in ((a, b), (b, a))]


def spread(start, edges):
    reached = {start}
    while new := {b for a, b, *_ in edges if a in reached} - reached:
        reached |= new
    return reached


@cache
def reach(G, v):
    return spread(v, arcs(G))


def pieces(vertices, edges):
    edges = both_ways(e for e in edges if e[0] in vertices and e[1] in vertices)
    return {frozenset(spread(v, edges)) for v in vertices}


def components(G):
    return pieces(G, pairs(G))


def strong_components(G):
    return {frozenset(u for u in reach(G, v) if v in reach(G, u)) for v in G}


def is_strong(G, S=None):
    S = set(G if S is None else S)
    edges = [(a, b) for a, b in lightest(G) if a in S and b in S]
    return all(spread(v, edges) == S for v in S)


def is_forest(vertices, edges):
    return all(b not in spread(a, both_ways(edges[:i])) for i, (a, b, *_) in enumerate(edges))


@cache
def all_paths(G):
    found = [(v,) for v in G]
    for path in found:
        found += [(*path, v) for v in out(G, path[-1]) if v not in path]
    return found


def paths(G, s, t):
    return [path for path in all_paths(G) if (path[0], path[-1]) == (s, t)]


def length(G, path, key=None):
    return sum(lightest(G, key)[step] for step in pairwise(path))


@cache
def distances(G, key=None):
    found = {v: {} for v in G}
    for path in all_paths(G):
        row, total = found[path[0]], length(G, path, key)
        row[path[-1]] = min(total, row.get(path[-1], total))
    return found


def shortest(G, s, t, key=None):
    return [path for path in paths(G, s, t) if length(G, path, key) == distances(G, key)[s][t]]


def around(cycle):
    return list(pairwise([*cycle, cycle[0]]))


def cycle_form(G, cycle):
    """The same from whichever vertex it starts."""
    return frozenset(tally(G, around(cycle)))


@cache
def cycles(G):
    """Each once. In an undirected graph, two parallel edges are not among them."""
    closed = (p for p in all_paths(G) if joined(G, p[-1], p[0]) and (len(p) != 2 or G.is_directed()))
    return list({cycle_form(G, path): path for path in closed}.values())


def holes(G):
    return [cycle for cycle in cycles(G) if len(within(G, cycle)) == len(cycle)]


@cache
def cliques(G):
    return [S for S in subsets(G) if S and all(joined(G, a, b) for a, b in combinations(S, 2))]


@cache
def matchings(G):
    found = [()]
    for a, b in set(map(tuple, map(sorted, pairs(G)))):
        found += [(*M, (a, b)) for M in found if a != b and {a, b}.isdisjoint(chain(*M))]
    return found


def embeddings(G, H, induced=True):
    """Each map of the vertices of H into G that keeps its edges, and if `induced` its non-edges."""
    ours = tally(G, pairs(G))
    for image in permutations(G, len(H)):
        to = dict(zip(H, image))
        mapped = tally(G, ((to[a], to[b]) for a, b in pairs(H)))
        if mapped <= ours and not (induced and len(within(G, image)) != mapped.total()):
            yield to


def isomorphisms(G, H):
    """From G to H."""
    return embeddings(H, G) if (len(G), len(pairs(G))) == (len(H), len(pairs(H))) else iter(())


def isomorphic(G, H):
    return next(isomorphisms(G, H), None) is not None


def cut(G, S, key=None):
    return sum(w for a, b, w in arcs(G, key) if a in S and b not in S)


def least_cut(G, s, t, key=None):
    return min(cut(G, {s, *S}, key) for S in subsets(set(G) - {s, t}))
