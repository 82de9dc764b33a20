"""One formula for all the items of a sequence of known length, where they were computed in one way."""

from collections.abc import Sequence
from functools import cache

from verify.terms.term import Term, make


def common_formula(items: Sequence[Term], index: Term) -> Term | None:
    """A term with the value of `items[k]` wherever `index` is k, if the items differ only in integers that count.

    So x[1] / 2, x[2] / 2 and x[3] / 2 have the formula x[index + 1] / 2. The index must have no loose bound index.
    """

    @cache
    def formula(terms: tuple[Term, ...]) -> Term | None:
        first = terms[0]
        if all(term is first for term in terms):
            return first
        if any(term.operation != first.operation for term in terms):
            return None
        if not first.arguments:
            return _counting(terms, index)
        arguments = []
        for column in zip(*(term.arguments for term in terms)):
            if (argument := formula(column)) is None:
                return None
            arguments.append(argument)
        return make(first.operation, *arguments)

    return formula(tuple(items))


def _counting(leaves: tuple[Term, ...], index: Term) -> Term | None:
    """For integers that go up or down by one."""
    if not all(leaf.operation == "const" and leaf.integer for leaf in leaves):
        return None
    start = leaves[0]
    offsets = [leaf.value[0] - start.value[0] for leaf in leaves]
    if all(offset == k for k, offset in enumerate(offsets)):
        return index if start.rational == 0 else start + index
    return start - index if all(offset == -k for k, offset in enumerate(offsets)) else None
