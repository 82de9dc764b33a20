"""Runs an oracle on a listed function, as a claim would get it, over each kind of graph that the list gives it."""

import inspect
import random
from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations
from types import FunctionType

import networkx as nx

from verify.errors import ClaimError
from verify.exact.calls import callee
from verify.exact.libraries.graph_limits import ENTRIES
from verify.exact.libraries.graph_list import SIGNED
from verify.numbers.state import Undefined, guarding
from verify.numbers.values import Q
from verify.usercode.sources import RUNTIME

BY_NAME = {entry.name: entry for entry in ENTRIES.values()}
FAILS = "no answer"  # what a call gives here if it raises, is undefined, or is refused
WEIGHTS = (0, 1, 1, 2, 3, Q(1, 2), Q(1, 3), Q(5, 6))
NEGATIVE = (-1, Q(-1, 2))
# Raise these for a deeper audit. The atlas has 53 graphs on up to 5 vertices, and 209 on up to 6.
ATLAS = (*range(53), 105, 128, 146, 174, 175)
DRAWS = {"D": 40}
OTHER_DRAWS = 6
MAX_ORDER = 5


def table(oracles):
    """Several names may share an oracle."""
    return {name: oracle for names, oracle in oracles.items() for name in names.split()}


def _dressed(kind, order, edges, source, weights):
    """With its vertices and edges out of order, and two sets of weights that some edges lack."""
    classes = (nx.Graph, nx.MultiGraph) if "U" in kind else (nx.DiGraph, nx.MultiDiGraph)
    G = classes["M" in kind.upper()]()
    G.add_nodes_from((v, {"mark": source.randint(0, 2)}) for v in source.sample(range(order), order))
    for a, b in source.sample(edges, len(edges)):
        data = {name: source.choice(weights) for name in ("weight", "w") if source.random() < 0.85}
        G.add_edge(a, b, **data, room=source.choice(WEIGHTS))
    return nx.freeze(G)


def _random_edges(kind, order, source):
    pairs = list(combinations(range(order), 2))
    shape = source.choice(("any", "any", "acyclic", "tournament", "tree", "cycle")) if "D" in kind else "any"
    if shape == "tournament":
        return [pair[:: source.choice((1, -1))] for pair in pairs]
    if shape == "tree":
        return [(source.randrange(v), v) for v in range(1, order)]
    density = source.choice((0.3, 0.6, 0.8))
    pairs = permutations(range(order), 2) if "D" in kind and shape != "acyclic" else pairs
    cycle = {(v, (v + 1) % order) for v in range(order) if shape == "cycle" and order > 1}
    return sorted(cycle | {pair for pair in pairs if source.random() < (0.1 if cycle else density)})


@cache
def samples(kind, signed):
    source = random.Random(f"{kind} {signed}")
    if kind == "U":
        atlas = _atlas()
        shapes = [(len(atlas[i]), list(atlas[i].edges)) for i in ATLAS]
    else:
        orders = [1, 2, *(source.randint(3, MAX_ORDER) for _ in range(DRAWS.get(kind, OTHER_DRAWS)))]
        shapes = [(order, _random_edges(kind, order, source)) for order in orders]
        for order, edges in shapes:
            edges += [(v, v) for v in {source.randrange(order), source.randrange(order)} if "L" in kind]
            edges += source.choices(edges, k=2) if "M" in kind and edges else []
        shapes.append((0, []))
    pools = [WEIGHTS, WEIGHTS + NEGATIVE * signed]
    return [_dressed(kind, *shape, source, pools[index % 2]) for index, shape in enumerate(shapes)]


_atlas = cache(nx.graph_atlas_g)


def _listed(x):
    return list(x) if isinstance(x, Iterator) else x


def _as_in_a_claim(x):
    """A function that an oracle hands over stands for one in a claim file."""
    if type(x) is FunctionType and x.__module__.startswith("tests."):
        return FunctionType(x.__code__, {**x.__globals__, RUNTIME: None}, closure=x.__closure__)
    return x


class Call:
    """The function as a claim has it. It notes which options it was given, and whether it ever answered."""

    def __init__(self, function):
        self.function, self.signature = function, inspect.signature(function)
        self.options, self.answers, self.failures = set(), 0, 0

    def __call__(self, *arguments, **options):
        function, rest = self.function, arguments
        if "self" in self.signature.parameters:
            function, rest = getattr(arguments[0], function.__name__), arguments[1:]
            assert function.__func__ is self.function
        rest, options = map(_as_in_a_claim, rest), {name: _as_in_a_claim(x) for name, x in options.items()}
        try:
            with guarding():
                result = _listed(callee(function)(*rest, **options))
        except (nx.NetworkXException, ClaimError, Undefined, ValueError, StopIteration):
            self.failures += 1
            return FAILS
        self.options |= self.signature.bind(*arguments, **options).arguments.keys()
        self.answers += 1
        return result


def _holds(oracle, f, G):
    """With no vertices, a function may have no value, but if it gives one then that must be right."""
    failures = f.failures
    try:
        holds = oracle(f, G)
    except Exception:
        if len(G) or f.failures == failures:
            raise
        holds = False
    return holds or (len(G) == 0 and f.failures > failures)


def audit(name, oracle):
    entry = BY_NAME[name]
    f = Call(entry.function)
    if len(inspect.signature(oracle).parameters) == 1:
        assert not entry.kinds and oracle(f)
    else:
        for kind in sorted(entry.kinds or getattr(oracle, "kinds", ["U"])):
            if "m" in kind and kind.replace("m", "M") in entry.kinds:
                continue
            for G in samples(kind, entry.weights == SIGNED):
                assert _holds(oracle, f, G), f"{kind}: {list(G)} {list(G.edges(data=True))}"
    assert f.answers and entry.options <= f.options


def at(check):
    """For an oracle that takes two vertices s and t, which differ if they can."""
    return lambda f, G: len(G) == 0 or check(f, G, list(G)[0], list(G)[-1])


def apart(check):
    """The same, where they must differ."""
    return lambda f, G: len(G) < 2 or at(check)(f, G)


def equals(definition):
    return lambda f, G: f(G) == definition(G)
