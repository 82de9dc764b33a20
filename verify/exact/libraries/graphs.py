"""networkx: its graph classes as they are, and the functions that graph_list.py names, each in its exact form."""

from functools import cache, partial
from types import FunctionType, MethodType
from typing import Any

import networkx as nx

from verify.exact.calls import Function, checked, home_of
from verify.exact.libraries import by_identity, draws, graph_corrections, graph_edges, graph_measures
from verify.exact.libraries.builtin import total
from verify.exact.libraries.graph_limits import ENTRIES, limited
from verify.exact.libraries.graph_matrices import graph_of
from verify.exact.libraries.graph_vertices import with_vertices
from verify.numbers.state import misuse, state

GRAPH_CLASSES = (nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph)
CLASS_MODULES = "graph digraph multigraph multidigraph coreviews reportviews"
# A graph, its views and their methods hold only what they were given.
CONTAINERS = {f"networkx.classes.{name}" for name in CLASS_MODULES.split()}


def _size(G: Any, weight: Any = None) -> Any:
    return G.size() if weight is None else total(length for *_, length in G.edges(data=weight, default=1))


def _seeded(function: Any, *arguments: Any, **options: Any) -> Any:
    if state.guarded and options.get("seed") is None:
        misuse(draws.UNSEEDED.format(f"networkx's {function.__name__}"))
    return draws.draw(function, *arguments, **options)


def _greedy_color(G: Any, strategy: Any = "largest_first", interchange: bool = False) -> Any:
    """A strategy that draws needs a seed, whether it is given as a function or by its name."""
    strategy = nx.coloring.strategy_random_sequential if strategy == "random_sequential" else strategy
    return checked(nx.greedy_color)(G, strategy, interchange)


def _random_tournament(n: int, seed: Any = None) -> Any:
    """networkx leaves out a vertex that has no arc."""
    graph = _seeded(nx.tournament.random_tournament, n, seed=seed)
    graph.add_nodes_from(range(n))
    return graph


FORMS = by_identity(
    {
        **graph_measures.FORMS,
        **graph_corrections.FORMS,
        nx.greedy_color: _greedy_color,
        nx.tournament.random_tournament: _random_tournament,
    }
)


def form_of(function: Any) -> Any:
    form = _exact_form(function)
    return form and graph_edges.with_edges(function, with_vertices(function, form))


def _exact_form(function: Any) -> Any:
    if id(function) in ENTRIES:
        return _listed_form(id(function))
    if type(function) is MethodType and id(function.__func__) in ENTRIES:
        return partial(_listed_form(id(function.__func__)), function.__self__)
    return _container_form(function)


@cache
def _listed_form(address: int) -> Function:
    entry = ENTRIES[address]
    plain = partial(_seeded, entry.function) if "seed" in entry.options else checked(entry.function)
    return limited(entry, FORMS.get(address, plain))


def _container_form(function: Any) -> Any:
    if getattr(function, "__func__", None) is nx.Graph.size:
        return partial(_size, function.__self__)
    if any(function is kind for kind in GRAPH_CLASSES):
        return partial(graph_of, function)
    if home_of(function) in CONTAINERS:
        return checked(function) if type(function) is FunctionType else function
    is_exception = isinstance(function, type) and issubclass(function, nx.NetworkXException)
    return function if is_exception or function is nx.classes.function.frozen else None
