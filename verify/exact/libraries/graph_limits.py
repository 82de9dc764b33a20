"""Keeps each call of networkx to the graphs, weights and options on which the function was audited."""

import inspect
from dataclasses import dataclass
from functools import reduce
from operator import contains
from typing import Any

import networkx as nx
import networkx.algorithms.threshold  # networkx does not import this one itself

from verify.exact.calls import Function, passed
from verify.exact.libraries.graph_list import ANY, LENGTHS, NO_WEIGHTS, ROWS, SIGNED
from verify.numbers.state import misuse, state

WEIGHT_OPTIONS = ("capacity", "weight", "distance", "attr")  # the first that a function has names its weights
# For each feature of a graph: what to call it, and what to do about it.
REMEDIES = {
    "U": ("an undirected graph", "Use G.to_directed(), or write out the definition."),
    "D": ("a digraph", "Use G.to_undirected(), or write out the definition."),
    "L": ("a graph with loops", "Remove the loops, or write out the definition."),
    "M": ("a graph with parallel edges", "Merge them with nx.Graph(G) or nx.DiGraph(G), or write out the definition."),
    "m": ("a multigraph", "Convert it with nx.Graph(G) or nx.DiGraph(G)."),
}
HINTS = {
    ("edge_connectivity", "M"): " To count parallel edges, give nx.stoer_wagner their number as weight.",
    ("minimum_node_cut", "D"): " For the size of the cut, use nx.node_connectivity.",
    ("cut_size", "D"): " For the arcs that leave a set, use nx.edge_boundary.",
}


@dataclass(frozen=True)
class Entry:
    name: str
    function: Any
    kinds: frozenset[str]
    weights: str
    options: frozenset[str]


def _kinds(widest: str) -> frozenset[str]:
    """With all the kinds that lack some of their features."""
    return frozenset(
        kind[0] + loops + parallel
        for kind in widest.split()
        for loops in ("", "L" * ("L" in kind))
        for parallel in ("", "m" * ("M" in kind.upper()), "M" * ("M" in kind))
    )


def _entries() -> dict[int, Entry]:
    entries = {}
    for kinds, weights, items in ROWS:
        for item in items.split():
            name, *options = item.replace(":", ",").split(",")
            if function := reduce(lambda owner, part: getattr(owner, part, None), name.split("."), nx):
                entries[id(function)] = Entry(name, function, _kinds(kinds), weights, frozenset(options))
    return entries


ENTRIES = _entries()
ALL_KINDS = _kinds(ANY)


def kind_of(G: Any) -> str:
    neighbours = G._adj  # the public view of it is several times slower
    kind = "D" if G.is_directed() else "U"
    if any(map(contains, neighbours.values(), neighbours)):
        kind += "L"
    if G.is_multigraph():
        kind += "M" if any(len(keys) > 1 for row in neighbours.values() for keys in row.values()) else "m"
    return kind


def _refuse_kind(entry: Entry, kind: str) -> None:
    feature = next(kind[end - 1] for end in range(1, len(kind) + 1) if kind[:end] not in entry.kinds)
    what, remedy = REMEDIES[feature]
    hint = HINTS.get((entry.name, feature), "")
    misuse(f"networkx's {entry.name} is not known to be right on {what}. {remedy}{hint}")


def _check_weights(entry: Entry, G: Any, weight: Any, method: Any) -> None:
    if callable(weight) and entry.weights != LENGTHS:
        misuse(f"networkx's {entry.name} takes no function for its weights. Store them on the edges, and name them.")
    if weight is None or entry.weights == SIGNED or method == "bellman-ford":
        return
    if callable(weight):
        values = [passed(weight)(a, b, data) for a, row in G.adjacency() for b, data in row.items()]
    else:
        values = [value for *_, value in G.edges(data=weight)]
    if any(value is not None and value < 0 for value in values):
        hint = " For distances, use nx.bellman_ford_path_length or nx.floyd_warshall." * (entry.weights == LENGTHS)
        misuse(f"networkx's {entry.name} can be wrong with a negative weight. Keep the weights at 0 or more.{hint}")


def _is_default(value: Any, default: Any) -> bool:
    return value is default or (type(value) is type(default) and value == default)


def _sorted_out(entry: Entry, signature: inspect.Signature, given: dict[str, Any]) -> tuple[Any, Any, list[str]]:
    """The arguments that it needs, in order; its audited options, by name; and the names of any others."""
    needed, options, others = [], {}, []
    for name, value in given.items():
        parameter = signature.parameters[name]
        if parameter.kind is parameter.VAR_POSITIONAL:
            needed += value
        elif parameter.kind is parameter.VAR_KEYWORD:
            options.update(value) if name in entry.options else others.extend(value)
        elif parameter.default is parameter.empty:
            needed.append(value)
        elif name in entry.options:
            options[name] = value
        elif not _is_default(value, parameter.default):
            others.append(name)
    return needed, options, others


def limited(entry: Entry, form: Function) -> Function:
    """`form` gets its options by name. Outside a claim, as in a trusted function, nothing is refused."""
    signature = inspect.signature(entry.function)
    parameters = signature.parameters
    required = sum(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters.values())
    checks_kind = entry.kinds and entry.kinds != ALL_KINDS
    weight = next((name for name in WEIGHT_OPTIONS if name in entry.options and entry.weights != NO_WEIGHTS), None)

    def call(*given: Any, **named: Any) -> Any:
        arguments, options = given, named
        if named or len(given) != required:
            arguments, options, others = _sorted_out(entry, signature, signature.bind(*given, **named).arguments)
            if others and not state.guarded:
                return entry.function(*given, **named)
            if others:
                misuse(
                    f"In a claim, networkx's {entry.name} takes no {others[0]}=. "
                    "Leave it out, or write that step yourself."
                )
        for graph in arguments if checks_kind else ():
            if isinstance(graph, nx.Graph) and (kind := kind_of(graph)) not in entry.kinds:
                return _refuse_kind(entry, kind) if state.guarded else entry.function(*given, **named)
        if weight and state.guarded:
            _check_weights(entry, arguments[0], options.get(weight, parameters[weight].default), options.get("method"))
        return form(*arguments, **options)

    return call
