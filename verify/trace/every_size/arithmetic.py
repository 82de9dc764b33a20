"""Operators on numbers, and entry by entry on arrays."""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from verify.kernel.every_size.meanings import where_defined
from verify.numbers.recipes import RELATIONS
from verify.terms.binders import variables
from verify.terms.term import Term, as_term, equal, make
from verify.trace.every_size import values
from verify.trace.every_size.recording import OPERATION, Recording
from verify.trace.every_size.values import Refused, Row, Statements, is_array, is_condition, is_sequence, number, term

MAX_EXPONENT = 64  # of a power that is worked out or written as a product
RING = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def as_array(run: Recording, x: Any) -> Any:
    """As `np.array(x)`. A number stays as it is."""
    if is_array(x) or not is_sequence(x):
        return x
    if values.kind_of(x) == "orbit":
        raise Refused("an orbit has no end, so it is no array")
    row, known = values.as_row(x), values.listed(x)
    if known is not None:
        items = [_item(run, item) for item in known]
        for item in items[1:]:
            require_same_shape(run, shape(run, items[0]), shape(run, item))
        return Row(row.length, values.as_row(items).at)
    index, converted = run.index(), run.build(row.length, lambda i: _item(run, row.at(i)))
    if inner := shape(run, converted.at(index)):
        run.require(as_term(row.length) >= 1, "a list of rows has a row, which gives the array its shape")
    if any(index in variables(as_term(side)) for side in inner):
        raise Refused("the rows of an array differ in length")
    return converted


def _item(run: Recording, item: Any) -> Any:
    if not (values.is_scalar(item) or is_sequence(item)):
        raise Refused(f"an array cannot hold {values.described(item)}")
    return as_array(run, item)


def shape(run: Recording, x: Any) -> tuple[Any, ...]:
    if not is_array(x):
        return ()
    if isinstance(item := x.at(run.index()), values.Either):
        raise Refused("the items of an array are not plainly of one length and one kind")
    return (x.length, *shape(run, item))


def require_same_shape(run: Recording, one: tuple[Any, ...], other: tuple[Any, ...]) -> None:
    if len(one) != len(other):
        raise Refused("two arrays differ in their number of axes")
    for a, b in zip(one, other):
        run.require_equal_lengths(a, b)


def is_mask(run: Recording, x: Any) -> bool:
    return is_array(x) and (is_condition(item := x.at(run.index())) or is_mask(run, item))


def entrywise(run: Recording, scalar: Callable[..., Any], *operands: Any) -> Any:
    """With numpy's broadcasting. Only a length that is plainly 1 is stretched, and the others must agree."""
    arrays = [as_array(run, operand) for operand in operands]
    shapes = [shape(run, array) for array in arrays]
    ranks = [len(sides) for sides in shapes]
    if not max(ranks):
        return scalar(*arrays)
    outer = [rank == max(ranks) for rank in ranks]
    # Those of the inner axes must agree even if there is no row.
    length, *_ = [_common_length(run, shapes, axis) for axis in range(-max(ranks), 0)]

    def item(index: Any) -> Any:
        rows = [a.at(0 if run.constant(a.length) == 1 else index) if o else a for a, o in zip(arrays, outer)]
        return entrywise(run, scalar, *rows)

    return run.build(length, item)


def _common_length(run: Recording, shapes: list[tuple[Any, ...]], axis: int) -> Any:
    """The axis counts from the end."""
    lengths = [sides[axis] for sides in shapes if -axis <= len(sides) and run.constant(sides[axis]) != 1]
    for length in lengths[1:]:
        run.require_equal_lengths(lengths[0], length)
    return lengths[0] if lengths else 1


def binary(run: Recording, sign: str, a: Any, b: Any) -> Any:
    if not (is_array(a) or is_array(b)):
        return _of_lists(run, sign, a, b) if is_sequence(a) or is_sequence(b) else _scalar(run, sign, a, b)
    a, b = as_array(run, a), as_array(run, b)
    if is_mask(run, a) and is_mask(run, b) and sign not in "&|":
        if sign != "*":
            raise Refused(f"{sign} stands between two arrays of bools")
        sign = "&"
    readings = [x.ambiguous for x in (a, b) if is_array(x)]
    ambiguous = any(readings) if sign == "&" else sign == "|" and all(readings)
    return values.marked(entrywise(run, partial(_scalar, run, sign), a, b), ambiguous)


def _of_lists(run: Recording, sign: str, a: Any, b: Any) -> Any:
    """Python joins and repeats them."""
    if sign == "*" and is_sequence(b):
        a, b = b, a
    if sign == "*" and isinstance(a, list | tuple):
        if type(b) is int and b <= values.MAX_UNROLLED:
            return a * b
        if len(a) == 1:
            run.require_length(values.integer(b))
            return Row(b, lambda index: a[0], values.kind_of(a))
    if (
        sign == "+"
        and is_sequence(a)
        and is_sequence(b)
        and values.kind_of(a) == values.kind_of(b) in ("list", "tuple")
    ):
        return joined(run, a, b) if isinstance(a, Row) or isinstance(b, Row) else a + b
    raise Refused(f"{sign} on a list is not arithmetic on its entries; make it an array")


def joined(run: Recording, a: Any, b: Any) -> Row:
    first, second = values.as_row(a), values.as_row(b)

    def at(index: Any) -> Any:
        if type(index) is type(first.length) is int:
            return first.at(index) if index < first.length else second.at(index - first.length)
        return values.chosen(as_term(index) < first.length, first.at(index), second.at(index - first.length))

    return Row(first.length + second.length, at, first.kind)


def _scalar(run: Recording, sign: str, a: Any, b: Any) -> Any:
    if sign in "&|":
        a, b = (values.condition(x) if isinstance(x, Statements) else x for x in (a, b))
        if not (is_condition(a) and is_condition(b)):
            raise Refused(f"{sign} stands between values that are not conditions")
        return values.conjunction([a, b]) if sign == "&" else values.disjunction(a, b)
    if is_condition(a) and is_condition(b) and sign != "-":
        raise Refused(f"{sign} stands between two truth values, and numpy's would give a third; write 1 * before them")
    a, b = number(a), number(b)
    if sign in RING:
        return RING[sign](a, b) if isinstance(a, Term) == isinstance(b, Term) else RING[sign](term(a), term(b))
    if sign == "**":
        return _power(run, a, b)
    if not (isinstance(a, Term) or isinstance(b, Term)) and b != 0:
        return Fraction(a, b) if sign == "/" else a // b if sign == "//" else a % b
    quotient = applied(run, "div" if sign == "/" else "floordiv", a, b)
    return term(a) - term(b) * quotient if sign == "%" else quotient


def _power(run: Recording, base: Any, exponent: Any) -> Any:
    if type(exponent) is int and 0 <= exponent <= MAX_EXPONENT:
        if not isinstance(base, Term):
            return base**exponent
        if base.integer and exponent:  # as a product it is still an integer by its form
            return base if exponent == 1 else _power(run, base, exponent - 1) * base
    return applied(run, "pow", base, exponent)


def applied(run: Recording, operation: str, *operands: Any) -> Term:
    """One operation of the table, which must be defined here."""
    result = make(operation, *map(term, operands))
    is_root = operation == "pow" and (exponent := result.arguments[1].rational or 0) > 0 and exponent % 1
    run.require(result.arguments[0] >= 0 if is_root else where_defined(result), OPERATION)
    return result


def compared(run: Recording, relation: str, a: Any, b: Any) -> Any:
    if is_array(a) or is_array(b):
        negates = relation == "!=" or (relation == "==" and (is_condition(a) or is_condition(b)))
        return values.marked(entrywise(run, partial(compared, run, relation), a, b), negates)
    if type(a) is str and type(b) is str:
        return RELATIONS[relation](a, b)
    a, b = number(a), number(b)
    if not (isinstance(a, Term) or isinstance(b, Term)):
        run.constants.append((a, b))
        return RELATIONS[relation](a, b)
    if relation in ("==", "!="):
        return equal(a, b) if relation == "==" else ~equal(a, b)
    return RELATIONS[relation](term(a), term(b))


def unary(run: Recording, scalar: Callable[[Any], Any], x: Any) -> Any:
    """An operator that takes an array, but no list."""
    return entrywise(run, scalar, x) if is_array(x) else scalar(x)


def inverted(x: Any) -> Any:
    return values.negation(values.truth(x))
