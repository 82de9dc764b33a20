"""The values of a symbolic run. None of them can be changed.

A number is an `int`, a `Fraction` or a term, and a truth value is a `bool` or a term. A list or a tuple whose length is
known is Python's own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

from verify.kernel.every_size.polynomials import ZERO, joined
from verify.numbers.values import Ball, Q
from verify.terms.binders import Argument, Scope, replacing, variables
from verify.terms.operations import OPERATIONS
from verify.terms.term import Term, as_term, equal, make
from verify.trace.every_size.formulas import common_formula
from verify.trace.symbols import Builder

MAX_UNROLLED = 64  # items of a sequence that are taken one by one
MAX_NESTED = 4  # cases of an index, one inside another. Each doubles the normal form, so more are added up instead
Line = tuple[str, int]


class Refused(Exception):
    """The text is outside the part of Python that a symbolic run knows. That says nothing about the claim."""

    line: Line | None = None


class Carried(Refused):
    """A name is read that has no value here. The text may yet do, if its loops are taken for recurrences."""


@dataclass(frozen=True, eq=False)
class Row:
    """A sequence of any length. An array's items are numbers, truth values, or arrays of one shape."""

    length: Any
    at: Callable[[Any], Any]  # it takes an index that is known to be in range
    kind: Literal["array", "list", "tuple", "range", "orbit"] = "array"
    ambiguous: bool = False  # as `a != b` is, which may mean every entry or some, and so is no statement


class Piece(NamedTuple):
    scopes: tuple[Scope, ...]
    item: Any


@dataclass(frozen=True, eq=False)
class Stream:
    """What a comprehension with an `if` or a second `for` makes. It can be gone through, but has no indices."""

    pieces: list[Piece]


@dataclass(frozen=True, eq=False)
class Once:
    """An iterator. Python uses it up, so here it may get no name by which it could be read twice."""

    items: Any


@dataclass(frozen=True, eq=False)
class Cube:
    """An array with any number of axes, all of one length. Its entries are numbered as the words that index them."""

    side: Any
    axes: Any
    flat: Row


@dataclass(frozen=True, eq=False)
class Either:
    """One of two values that `where` cannot choose between. It can only be stated."""

    condition: Term
    if_true: Any
    if_false: Any


@dataclass(frozen=True, eq=False)
class Statements:
    """A chain, a limit, an `implies` of several conclusions, or all that a called claim states."""

    conditions: list[Any]
    is_condition: bool = True
    is_iterable: bool = False


@dataclass(eq=False)
class Instance:
    """An object of one of the user's classes. It takes attributes only while its `__init__` runs."""

    kind: type
    attributes: dict[str, Any] = field(default_factory=dict)
    read: set[str] = field(default_factory=set)  # an iterator that read one of these must not miss a later value
    open_at: int | None = None  # the number of scopes around that `__init__`


def is_condition(x: Any) -> bool:
    return type(x) is bool or (isinstance(x, Term) and OPERATIONS[x.operation].condition)


def is_scalar(x: Any) -> bool:
    return type(x) in (bool, int, Fraction, Term)


def is_array(x: Any) -> bool:
    return isinstance(x, Row) and x.kind == "array"


def is_sequence(x: Any) -> bool:
    return isinstance(x, list | tuple | Row)


def is_ambiguous(x: Any) -> bool:
    """An array with two readings, or a list that holds one."""
    if isinstance(x, list | tuple):
        return any(map(is_ambiguous, x))
    return isinstance(x, Row) and (x.ambiguous or (x.kind in ("list", "tuple") and is_ambiguous(x.at(0))))


def marked(x: Any, ambiguous: bool) -> Any:
    """The same value. If it is an array and is to be `ambiguous`, so are its rows."""
    if not (ambiguous and is_array(x)):
        return x
    return replace(x, at=lambda index: marked(x.at(index), True), ambiguous=True)


def unambiguous(x: Any) -> Any:
    if is_ambiguous(x):
        raise Refused("on arrays != and ~ have two readings; add .all() or .any()")
    return x


def number(x: Any) -> Any:
    """A truth value counts as 0 or 1."""
    if not is_scalar(x):
        raise Refused(f"a number is needed, not {described(x)}")
    if is_condition(x):
        return int(x) if type(x) is bool else make("where", x, as_term(1), as_term(0))
    return x


def term(x: Any) -> Term:
    return as_term(number(x))


def quantity(x: Any) -> Any:
    """A number, for an operation that takes bools to bools. As an index those would be a mask, and not 0 and 1."""
    if is_condition(x):
        raise Refused("a truth value may stay one here; write 1 * before it if a number is meant")
    return number(x)


def integer(x: Any) -> Any:
    if is_condition(x) or not term(x).integer:
        raise Refused("an index or a length must be an integer by its form, without / or a variable exponent")
    return int(x) if type(x) is Fraction else x


def condition(x: Any) -> Any:
    """As `bool(x)`."""
    if isinstance(x, Statements) and x.is_condition:
        return conjunction([condition(part) for part in x.conditions])
    if not is_scalar(x):
        raise Refused(f"the truth of {described(x)} is needed")
    return x if is_condition(x) else ~equal(x, 0) if isinstance(x, Term) else bool(x)


def truth(x: Any) -> Any:
    """A condition, for an operation that takes no number for one."""
    if not (is_condition(x) or isinstance(x, Statements)):
        raise Refused(f"a comparison or a bool is needed, not {described(x)}")
    return condition(x)


def negation(x: Any) -> Any:
    return not x if type(x) is bool else ~x


def conjunction(conditions: list[Any]) -> Any:
    result: Any = True
    for part in conditions:
        result = part if result is True else result if part is True else as_term(result) & part
    return result


def disjunction(a: Any, b: Any) -> Any:
    return b if a is False else a if b is False else True if a is True or b is True else a | b


def chosen(test: Any, if_true: Any, if_false: Any) -> Any:
    if type(test) is bool or if_true is if_false:
        return if_false if test is False else if_true
    if is_condition(if_true) and is_condition(if_false):
        return (~test | if_true) & (test | if_false)
    if is_scalar(if_true) and is_scalar(if_false) and not (is_condition(if_true) or is_condition(if_false)):
        return make("where", test, term(if_true), term(if_false))
    if is_sequence(if_true) and is_sequence(if_false) and kind_of(if_true) == kind_of(if_false):
        a, b = as_row(if_true), as_row(if_false)
        if as_term(a.length) is as_term(b.length):
            return Row(a.length, lambda i: chosen(test, a.at(i), b.at(i)), a.kind, a.ambiguous or b.ambiguous)
    return Either(test, if_true, if_false)


def kind_of(sequence: Any) -> Any:
    return sequence.kind if isinstance(sequence, Row) else "list" if isinstance(sequence, list) else "tuple"


def as_row(x: Any) -> Row:
    if isinstance(x, Row):
        return x
    if not isinstance(x, list | tuple):
        raise Refused(f"a sequence with indices is needed, not {described(x)}")

    def at(index: Any) -> Any:
        if type(index) is int or not x:
            return x[index % len(x)] if x else 0  # any value will do for an index that is out of range
        return _item_at(x, as_term(index))

    return Row(len(x), at, kind_of(x))


def _item_at(items: Sequence[Any], index: Term) -> Any:
    """By one formula if there is one, since a proof would have to go through the cases one by one."""
    first = items[0]
    if all(isinstance(item, Term) for item in items) and (formula := common_formula(items, index)) is not None:
        return formula
    if all(is_array(item) and as_term(item.length) is as_term(first.length) for item in items):
        ambiguous = any(item.ambiguous for item in items)
        return Row(first.length, lambda i: _item_at([item.at(i) for item in items], index), ambiguous=ambiguous)
    if len(items) > MAX_NESTED and all(is_scalar(item) and not is_condition(item) for item in items):
        return joined("add", [make("where", equal(index, k), term(item), ZERO) for k, item in enumerate(items)])
    result = items[-1]
    for position in reversed(range(len(items) - 1)):
        result = chosen(equal(index, position), items[position], result)
    return result


def listed(x: Any) -> list[Any] | None:
    """Its items, if there are a known few."""
    if isinstance(x, list | tuple):
        return list(x)
    if isinstance(x, Row) and type(x.length) is int and x.length <= MAX_UNROLLED:
        return [x.at(index) for index in range(x.length)]
    return None


def at_index(x: Any, index: Term, value: Any) -> Any:
    """A value that was computed at a symbolic index, at another."""
    return _mapped(x, replacing([Argument(index, (), as_term(value))]))


def _mapped(x: Any, put: Callable[[Term], Term]) -> Any:
    match x:
        case Term():
            return put(x)
        case None | bool() | int() | Fraction() | str():
            return x
        case Row():
            return replace(x, length=_mapped(x.length, put), at=lambda index: _mapped(x.at(index), put))
        case Stream():
            pieces = [(tuple(Scope(put(limit), i) for limit, i in scopes), item) for scopes, item in x.pieces]
            return Stream([Piece(scopes, _mapped(item, put)) for scopes, item in pieces])
        case Either():
            return Either(put(x.condition), _mapped(x.if_true, put), _mapped(x.if_false, put))
        case Statements():
            return replace(x, conditions=_mapped(x.conditions, put))
        case Instance():
            return Instance(x.kind, {name: _mapped(value, put) for name, value in x.attributes.items()})
        case list() | tuple():
            return type(x)(_mapped(item, put) for item in x)
    raise Refused(f"a sequence of symbolic length cannot hold {described(x)}")


def imported(x: Any) -> Any:
    """A value from outside the run, such as a constant of the claim's file."""
    if type(x) is Q:
        return Fraction(x.numerator, x.denominator)
    if isinstance(x, Ball):
        return Builder().term(x)
    if isinstance(x, np.bool_ | np.integer):
        return x.item()
    if isinstance(x, np.ndarray) and x.ndim and x.size:
        return replace(as_row([imported(item) for item in x]), kind="array")
    if type(x) is range and x.step == 1:
        return Row(len(x), lambda index: index + x.start, "range")
    if isinstance(x, list | tuple) and type(x) not in (list, tuple):
        raise Refused(f"{described(x)} is not a plain list or tuple")
    return type(x)(map(imported, x)) if type(x) in (list, tuple) else x


def described(x: Any) -> str:
    names = {
        Stream: "a comprehension with `if` or a second `for`",
        Once: "an iterator",
        Cube: "an array with any number of axes",
        Either: "a value whose form depends on a condition",
        Statements: "a statement",
        Term: "a symbolic value",
    }
    kind = x.kind if isinstance(x, Row) else (x.kind if isinstance(x, Instance) else type(x)).__name__
    return names.get(type(x), f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}")


def variables_of(numbers: tuple[Any, ...]) -> set[Term]:
    return {found for x in numbers for found in variables(as_term(x))}
