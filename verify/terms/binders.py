"""Terms with binders and arrays: how to bind an index, to put a term in its place, and to replace a variable.

A bound index is the number of binders between it and its own. It is *loose* in a subterm that lacks that binder, and
must be shifted whenever the subterm moves beneath another.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from verify.terms.operations import OPERATIONS
from verify.terms.term import ENDLESS, Term, as_term, make

REMEMBERED = 2**17  # results of each function that is asked about the same subterms again and again
BINDERS = frozenset(name for name, row in OPERATIONS.items() if row.kind == "binder")


class Scope(NamedTuple):
    """Where an index runs from 0 to `limit` - 1; or, if there is no index, where the condition `limit` holds."""

    limit: Term
    position: Term | None = None


class Argument(NamedTuple):
    """What stands for a variable. For an array, `value` is its entry at the integer variables `indices`."""

    variable: Term
    indices: tuple[Term, ...]
    value: Term


def array(number: int, integer: bool = False) -> Term:
    return make("array", value=(number, integer))


def entry(of: Term, *indices: Any) -> Term:
    return reduce(lambda row, index: make("entry", row, as_term(index)), indices, of)


def parts(term: Term) -> list[Any]:
    """Its operation and its arguments, for `match`."""
    return [term.operation, *term.arguments]


def indexed(term: Term) -> tuple[Term, list[Term]]:
    """The array and the indices of an entry. Any other term has no indices."""
    indices: list[Term] = []
    while term.operation == "entry":
        term, index = term.arguments
        indices.insert(0, index)
    return term, indices


@lru_cache(REMEMBERED)
def loose(term: Term) -> int:
    """Its loose indices, as the bits of an integer."""
    if term.operation == "bound":
        return 1 << term.value
    if term.operation in BINDERS:
        return loose(term.arguments[0]) | loose(term.arguments[1]) >> 1
    return reduce(int.__or__, map(loose, term.arguments), 0)


@lru_cache(REMEMBERED)
def variables(term: Term) -> frozenset[Term]:
    """Arrays are among them."""
    if term.operation in ("var", "array"):
        return frozenset([term])
    return frozenset().union(*map(variables, term.arguments))


def _rebuilt(term: Term, depth: int, change: Callable[[Term, int], Term]) -> Term:
    """`change` is given each argument, and the number of binders above that."""
    if term.operation in BINDERS:
        return make(term.operation, change(term.arguments[0], depth), change(term.arguments[1], depth + 1))
    return make(term.operation, *[change(argument, depth) for argument in term.arguments], value=term.value)


@lru_cache(REMEMBERED)
def shifted(term: Term, by: int, depth: int = 0) -> Term:
    """The same term beneath `by` more binders. With a negative `by`, it must not use those that it leaves."""
    if not by or not loose(term) >> depth:
        return term
    if term.operation == "bound":
        return make("bound", value=term.value + by)
    return _rebuilt(term, depth, lambda part, inner: shifted(part, by, inner))


@lru_cache(REMEMBERED)
def filled(body: Term, values: tuple[Term, ...], depth: int = 0) -> Term:
    """Takes away the nearest binders above `body`, and puts `values` for their indices, the nearest first."""
    if not loose(body) >> depth:
        return body
    if body.operation != "bound":
        return _rebuilt(body, depth, lambda part, inner: filled(part, values, inner))
    if body.value - depth < len(values):
        return shifted(values[body.value - depth], depth)
    return make("bound", value=body.value - len(values))


@lru_cache(REMEMBERED)
def _abstracted(body: Term, indices: tuple[Term, ...], depth: int = 0) -> Term:
    """The inverse of `filled`, for a body that has no loose index."""
    if variables(body).isdisjoint(indices):
        return body
    if body.operation == "var":
        return make("bound", value=depth + indices.index(body))
    return _rebuilt(body, depth, lambda part, inner: _abstracted(part, indices, inner))


def bind(binder: str, count: Any, index: Term, body: Term) -> Term:
    """`binder`, such as a sum, of `body` as the integer variable `index` runs from 0 to `count` - 1."""
    return make(binder, as_term(count), _abstracted(body, (index,)))


def instantiate(binder: Term, index: Any) -> Term:
    """The body of a binder at one index."""
    return filled(binder.arguments[1], (as_term(index),))


def in_range(index: Term, count: Term) -> Term:
    return index >= 0 if count is ENDLESS else (index >= 0) & (index < count)


def throughout(scopes: Sequence[Scope], condition: Term) -> Term:
    """That the condition holds everywhere in these scopes, of which the first is the outermost."""
    for limit, index in reversed(scopes):
        condition = ~limit | condition if index is None else bind("every", limit, index, condition)
    return condition


def replacing(arguments: Iterable[Argument]) -> Callable[[Term], Term]:
    """The function that puts these in place of their variables, all at once. They must have no loose index."""
    bodies = {(given.variable, len(given.indices)): _abstracted(given.value, given.indices) for given in arguments}
    replaced = {variable for variable, _ in bodies}

    @lru_cache(None)
    def replace(term: Term) -> Term:
        if replaced.isdisjoint(variables(term)):
            return term
        head, indices = indexed(term)
        if head.operation not in ("var", "array"):
            return make(term.operation, *map(replace, term.arguments))
        places, body = tuple(map(replace, indices)), bodies.get((head, len(indices)))
        return entry(head, *places) if body is None else filled(body, places)

    return replace
