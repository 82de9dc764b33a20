"""numpy's entrywise functions, each made from what it does to one entry."""

import math
import operator
from functools import partial
from typing import Any

import numpy as np

from verify.exact import operators
from verify.exact.admission import admit, as_mask
from verify.exact.guards import subscript
from verify.exact.libraries import analysis, builtin, named
from verify.exact.libraries.array_calls import ALL, are_masks, exactly, inheriting
from verify.exact.libraries.array_data import cast, counts, data
from verify.exact.libraries.array_options import OUT, restricted
from verify.exact.stores import storing
from verify.language.ambiguity import ambiguous
from verify.language.statements import compare, invert, negate, refuse_stretching
from verify.numbers.foreign import conjugate, own_operators
from verify.numbers.functions import elementwise, maximum, minimum, where
from verify.numbers.state import misuse
from verify.numbers.values import number


def _logical(connective: Any) -> Any:
    return lambda a, b: connective(builtin.boolean(a), builtin.boolean(b))


# What each of numpy's entrywise functions does to one entry.
SCALARS: dict[Any, Any] = {
    **{getattr(np, name): form for name, form in analysis.REAL.items() if hasattr(np, name)},
    **dict(zip(named(np, "add subtract multiply"), (operators.add, operators.sub, operators.mul))),
    **dict(zip(named(np, "divide floor_divide mod"), (operators.div, operators.floordiv, operators.mod))),
    **dict(zip(named(np, "less less_equal equal"), (partial(compare, r) for r in ("<", "<=", "==")))),
    **dict(zip(named(np, "greater greater_equal not_equal"), (partial(compare, r) for r in (">", ">=", "!=")))),
    **dict(zip(named(np, "bitwise_and bitwise_or bitwise_xor"), (operator.and_, operator.or_, operator.xor))),
    **dict(zip(named(np, "logical_and logical_or"), map(_logical, (operator.and_, operator.or_)))),
    **dict(zip(named(np, "minimum fmin maximum fmax"), (minimum, minimum, maximum, maximum))),
    np.logical_xor: _logical(operator.xor),
    np.logical_not: lambda x: negate(builtin.boolean(x)),
    np.invert: invert,
    np.left_shift: operators.lshift,
    np.right_shift: operator.rshift,
    np.bitwise_count: lambda x: operator.index(x).bit_count(),
    np.float_power: operators.power,
    np.square: lambda x: operators.mul(x, x),
    np.reciprocal: partial(operators.div, 1),
    np.negative: operators.neg,
    np.positive: operator.pos,
    np.conjugate: conjugate,
    np.absolute: lambda x: abs(x if "__abs__" in own_operators(x) else number(x)),
    np.sign: analysis.sign,
    np.rint: round,
    np.heaviside: lambda x, middle: where(x > 0, 1, where(x < 0, 0, number(middle))),
    np.gcd: lambda a, b: math.gcd(number(a), number(b)),
    np.lcm: lambda a, b: math.lcm(number(a), number(b)),
    np.deg2rad: analysis.REAL["radians"],
    np.rad2deg: analysis.REAL["degrees"],
    np.logaddexp: lambda a, b: analysis.log(analysis.exp(a) + analysis.exp(b)),
}
UFUNC_METHODS = {"reduce": 1, "accumulate": 1, "outer": 2}
# On floats, numpy's own results for these do not follow their definition.
UNSTEADY = ((np.arctan2, "reduce"), (np.arctan2, "accumulate"), (np.power, "reduce"), (np.ldexp, "reduce"))
COUNTED = (np.add, np.multiply)
FROM_ZERO = (np.gcd, np.hypot)  # a reduction of one entry must still drop its sign
LOGICAL = (np.logical_and, np.logical_or, np.logical_xor)
NEGATING = (np.not_equal, np.logical_not, np.invert)
DISJUNCTIONS = (np.logical_or, np.bitwise_or, np.maximum)  # beside a plain mask, they are meant entry by entry


def _keeps_masks(function: np.ufunc) -> bool:
    """numpy's own table says where bools stay bools."""
    return "?" * function.nin + "->?" in function.types


def _at(function: np.ufunc, entrywise: Any, a: Any, indices: Any, *b: Any) -> None:
    if operators.is_mask(a) and not (_keeps_masks(function) and are_masks(b)):
        misuse("The result does not fit in an array of bools. Multiply the array by 1 first.")
    entrywise.at(a, subscript(indices), *map(data, b))


def ufunc_form(function: np.ufunc, method: str = "__call__") -> Any:
    identity = {} if function.identity is None else {"identity": admit(function.identity, function.__name__)}
    entrywise = np.frompyfunc(SCALARS[function], function.nin, 1, **identity)
    if method == "at":
        return storing(partial(_at, function, entrywise))
    if method != "__call__" and (method not in UFUNC_METHODS or (function, method) in UNSTEADY):
        return None
    exact = exactly(getattr(entrywise, method), UFUNC_METHODS.get(method, ALL))
    is_reduction = method in ("reduce", "accumulate")
    # A sum or a product along an axis counts bools.
    keeps_masks = _keeps_masks(function) and not (is_reduction and function in COUNTED)
    gives_truths = "d" * function.nin + "->?" in function.types

    def call(*arguments: Any, **options: Any) -> Any:
        if gives_truths:  # a dtype describes its result, and must not convert its operands
            options.pop("dtype", None)
        if not is_reduction and len(arguments) > function.nin:
            misuse(OUT)
        if method == "reduce" and function in FROM_ZERO:
            options.setdefault("initial", 0)
        operands = [data(x) for x in arguments[: 1 if is_reduction else function.nin]]
        if method == "__call__" and function in (np.equal, np.not_equal):
            refuse_stretching(*operands)
        on_masks = keeps_masks and options.get("dtype") is None and are_masks(operands)
        if on_masks and function is np.add:
            operators.refuse_masks("np.add")
        if is_reduction and gives_truths and not (on_masks or function in LOGICAL):
            misuse(f"np.{function.__name__}.{method} would compare a bool with a number. Compare a[:-1] with a[1:].")
        if is_reduction:  # the first entry meets no operator
            convert = partial(cast, dtype=bool) if on_masks or gives_truths else counts
            operands = [operands[0] if on_masks else convert(operands[0])]
            options |= {"initial": convert(options["initial"])} if "initial" in options else {}
        result = exact(*operands, *arguments[len(operands) :], **options)
        if on_masks or gives_truths:
            result = as_mask(elementwise(builtin.boolean, result))
        if function in NEGATING and isinstance(result, np.ndarray) and operators.is_mask(result):
            return ambiguous(result)
        return result if is_reduction else inheriting(result, all if function in DISJUNCTIONS else any, operands)

    return restricted(call, f"ufunc.{method}", function.__name__)
