"""The dicts that answer for a key that they lack. A claim's own look at that key first, as `in` does."""

import collections
from collections.abc import Callable
from typing import Any

from verify.exact.lookups import distinct, missed
from verify.language.edge_keys import spelled
from verify.language.edges import is_networkx
from verify.numbers.state import state

_default = collections.defaultdict.__missing__


def _staying(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Python's operators on counters give its own class, whatever they are given."""

    def method(*operands: Any) -> Any:
        result = operation(*operands)
        return result if result is NotImplemented else Counter(result)

    return method


# They keep Python's names, which show in their text and in the meaning of a claim.
class Counter(collections.Counter[Any]):
    def __missing__(self, key: Any) -> int:
        if state.edges and (own := spelled(key, self)) is not key:  # as when two counters are compared
            return self[own]
        missed(key, self)
        return 0

    def update(self, items: Any = None, /, **counts: int) -> None:
        # To Python, `G.edges` is a dict whose values are the counts.
        super().update(list(items) if is_networkx(items) else items, **counts)
        distinct(self)

    __add__, __sub__ = _staying(collections.Counter.__add__), _staying(collections.Counter.__sub__)
    __and__, __or__ = _staying(collections.Counter.__and__), _staying(collections.Counter.__or__)


class defaultdict(collections.defaultdict[Any, Any]):
    __slots__ = ()

    def __missing__(self, key: Any) -> Any:
        missed(key, self)
        return _default(self, key)
