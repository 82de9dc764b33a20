"""The graphs of an instance under one labelling, and the ways to label them otherwise."""

import math
import random
from collections.abc import Callable, Iterator
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from verify.domains.base import Domain
from verify.domains.graphs import Graphs, Labelling, labellings, relabelled
from verify.hunt.labels.orderly import orderly_labels
from verify.instances.space import Point
from verify.usercode.copies import fresh

Makers = dict[str, Callable[[], Any]]  # each run needs fresh values


class Numbered(NamedTuple):
    """A value for each variable that holds graphs, and for those that their domains follow."""

    given: Makers
    domains: dict[str, Domain]
    orders: tuple[int, ...]
    edges: tuple[Labelling, ...]

    def makers(self) -> Makers:
        edges = iter(self.edges)
        return self.given | {name: _maker(domain, edges) for name, domain in self.domains.items()}

    def every_labelling(self, most: int) -> Iterator["Numbered"]:
        """Complete, or else longer than `most`."""
        each = [islice(labellings(n, edges), most + 1) for n, edges in zip(self.orders, self.edges)]
        return (self._replace(edges=edges) for edges in product(*each))

    def relabellings(self, source: random.Random) -> Iterator["Numbered"]:
        """Reversed, and then rotations of random orders, so that each vertex soon comes first."""
        yield self._relabelled([list(reversed(range(n))) for n in self.orders])
        while True:
            orders = [source.sample(range(n), n) for n in self.orders]
            for turn in range(max((1, *self.orders))):
                yield self._relabelled([order[turn:] + order[:turn] for order in orders])
                if turn == 0:  # a rotation alone keeps most of the order
                    yield self._relabelled([source.sample(range(n), n) for n in self.orders])

    def orderly(self) -> Iterator["Numbered"]:
        for labels in zip(*map(orderly_labels, self.orders, self.edges)):
            yield self._relabelled(list(labels))

    def _relabelled(self, labels: list[list[int]]) -> "Numbered":
        return self._replace(edges=tuple(map(relabelled, self.edges, labels)))


def graphs_in(value: Any) -> list[Any]:
    return list(value.flat) if isinstance(value, np.ndarray) else [value]


def _maker(domain: Domain, edges: Iterator[Labelling]) -> Callable[[], Any]:
    graphs, own = domain.innermost, list(islice(edges, math.prod(domain.shape)))
    assert isinstance(graphs, Graphs)
    return lambda: domain.from_entries(map(graphs.graph, own))


def made(makers: Makers) -> Point:
    return {name: fresh(make()) for name, make in makers.items()}
