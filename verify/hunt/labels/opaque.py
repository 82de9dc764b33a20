"""Graphs whose vertices can be told apart and nothing else, which shows whether a claim reads the labels."""

from typing import Any, NoReturn

from verify.numbers.state import misuse

READS_LABELS = (
    "The claim uses the vertices as numbers, so it may depend on their labels, but its graphs are listed only up to "
    "isomorphism. Take the vertices from the graph, as in `for v in G`, and keep their data in a dict, such as "
    "dict.fromkeys(G, 0), and not in a list. Or declare the graphs with labelled=True, which makes many more."
)


class _Vertex:
    def __init__(self, label: int) -> None:
        self._label = label

    def __hash__(self) -> int:
        return self._label  # so that looking up an integer comes to `__eq__`

    def __eq__(self, other: object) -> bool:
        return self._read() if isinstance(other, int) else self is other

    def _read(self, *others: Any) -> NoReturn:
        misuse(READS_LABELS)

    __index__ = __int__ = __neg__ = __abs__ = __bool__ = __lt__ = __le__ = __gt__ = __ge__ = _read
    __add__ = __sub__ = __mul__ = __truediv__ = __floordiv__ = __mod__ = __pow__ = __and__ = __xor__ = __or__ = _read
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = __rlshift__ = _read


def with_opaque_labels(graph: Any) -> Any:
    import networkx as nx

    return nx.freeze(nx.relabel_nodes(graph, {label: _Vertex(label) for label in graph}))
