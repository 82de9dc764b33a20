"""What the arithmetic operators mean in a claim file. Operands that are not numbers keep Python's meaning."""

import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from flint import fmpz

from verify.exact import stores
from verify.exact.admission import Inexact, admit, truth_as_number
from verify.exact.texts import is_long
from verify.language.ambiguity import ambiguous, is_ambiguous, made_from
from verify.language.edge_keys import HASHED, SETS, aligned
from verify.language.equality import by_own, has_own, refuse_symbolic
from verify.language.keys import require_matching, require_one_kind
from verify.language.nesting import require_same_depth
from verify.language.statements import Compound, truth
from verify.numbers.floats import is_infinite, is_rounded
from verify.numbers.foreign import FLINT_MATRICES, FLINT_STRUCTURES, FLINT_TYPES
from verify.numbers.functions import as_array, elementwise, objects
from verify.numbers.state import STRETCH, Undefined, interrupt, misuse, state
from verify.numbers.values import Q, Real, apply, approximate, exact, is_symbolic, is_truth, number, with_flint

Binary = Callable[[Any, Any], Any]
NUMPY_TYPES = (np.ndarray, np.bool_)
SCALARS = frozenset((int, bool))
LONG_POWER = 10_000  # bits; past it, flint is the faster
NO_POWER = (
    "In Python, a power is written **, and not ^. For an exclusive or, put spaces around the ^, and write a number "
    "beside it in binary, as in n ^ 0b10."
)
FLOAT_FIELD = r"%(\(.*?\))?[-+ #0-9.*]*[efgEFG]"


def is_mask(x: Any) -> bool:
    """An array of truth values. In a trace or a detailed run they are objects."""
    if not isinstance(x, np.ndarray):
        return False
    return x.dtype == bool or (x.dtype == object and x.size > 0 and all(map(is_truth, x.flat)))


def refuse_masks(sign: str) -> None:
    misuse(f"Between arrays of bools, {sign} could count or mean `or`. To count, multiply one by 1 first.")


def _are_masks(a: Any, b: Any) -> bool:
    """Whether numpy would keep bools between these operands."""
    if not (isinstance(a, NUMPY_TYPES) or isinstance(b, NUMPY_TYPES)):
        return False
    return all(is_truth(x) or is_mask(as_array(x) if isinstance(x, list | tuple) else x) for x in (a, b))


def _operator(native: Binary, on_integers: Binary | None = None, on_masks: Binary | None = None) -> Binary:
    on_ints, method = on_integers or native, f"__{native.__name__}__"
    of_rational = getattr(Q, method)  # called directly, it saves Python's search for the method

    def run(a: Any, b: Any) -> Any:
        left, right = type(a), type(b)
        if left is int is right:
            return on_ints(a, b)
        if left is Q and (right is Q or right is int):
            return of_rational(a, b)
        if left is int and right is Q:
            return native(a, b)
        if left in SETS and right in SETS:
            return native(*_matched(a, b))
        if isinstance(a, Real) and isinstance(b, Real):
            a, b = a.number(), b.number()
            return on_ints(a, b) if type(a) is int is type(b) else native(a, b)
        if not on_masks and left is np.ndarray and (right is np.ndarray or right is Q):
            return elementwise(on_entries, a, b)
        if has_own(method, a, b):
            return admit(by_own(native, a, b), "This operator")
        if isinstance(a, str | bytes):
            return native(a, _for_template(a, b) if native is operator.mod else b)
        if on_masks and _are_masks(a, b):
            return on_masks(a, b)
        if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
            require_same_depth(a, b)
            return elementwise(on_entries, a, b)
        if is_infinite(a) or is_infinite(b):
            return _extended(native, a, b)
        if not state.guarded and is_rounded(a) and is_rounded(b):
            return native(a, b)
        x, y = exact(a), exact(b)
        if x is NotImplemented or y is NotImplemented:
            return on_objects(a, b)
        result = on_ints(x, y) if type(x) is int is type(y) else native(x, y)
        return fmpz(result) if type(result) is int and fmpz in (left, right) else result

    def on_entries(a: Any, b: Any) -> Any:
        if type(a) is Q is type(b):
            return of_rational(a, b)
        return run(int(a) if type(a) is np.bool_ else a, int(b) if type(b) is np.bool_ else b)

    def on_objects(a: Any, b: Any) -> Any:
        if isinstance(a, Compound) or isinstance(b, Compound):
            return run(*(truth(x) if isinstance(x, Compound) else x for x in (a, b)))
        if type(a) in FLINT_STRUCTURES or type(b) in FLINT_STRUCTURES:
            return with_flint(native, a, b)
        refuse_symbolic(a, b)
        return _from_python(native(*_matched(a, b)), a, b)

    return run


def _from_python(result: Any, *operands: Any) -> Any:
    """What Python's own operator gave. Beside one of its values, numpy takes even a list for an array."""
    return admit(result, "This operator") if type(result) is np.ndarray else made_from(result, *operands)


def _matched(a: Any, b: Any) -> tuple[Any, Any]:
    """Two operands that may be sets, ready to be combined."""
    if state.edges:
        a, b = aligned(a, b)
    if isinstance(a, SETS) and isinstance(b, SETS):
        require_matching(a, b)
    if state.flint and isinstance(a, HASHED) and isinstance(b, HASHED):
        require_one_kind([*a, *b])
    return a, b


def _for_template(template: Any, values: Any) -> Any:
    """`"%.2f" % x` would round x to a float first."""
    given = values if isinstance(values, tuple) else values.values() if isinstance(values, dict) else [values]
    may_round = any(isinstance(x, Real) or is_long(x) for x in given)
    if may_round and state.guarded and re.search(FLOAT_FIELD, str(template).replace("%%", "")):
        if state.showing:
            return _for_display(values)
        misuse('% rounds a number before it formats it. Write f"{x:.2f}", which has every digit right.')
    return values


def _for_display(x: Any) -> Any:
    if isinstance(x, tuple):
        return tuple(map(_for_display, x))
    if isinstance(x, dict):
        return {key: _for_display(value) for key, value in x.items()}
    if is_symbolic(x):
        x.abandon("it is formatted")
    if isinstance(x, Inexact):
        return x.value
    if not isinstance(x, Real) or is_truth(x):
        return x
    return x.numerator if type(x) is Q and x.is_integer() else approximate(x)


def _extended(native: Binary, a: Any, b: Any) -> Any:
    """Arithmetic with an infinity, where the extended real numbers have it."""
    a, b = (x if is_infinite(x) else number(x) for x in (a, b))  # a nan must not pass for a finite number
    if native in (operator.add, operator.sub):
        value = native(*(x if is_infinite(x) else 0 for x in (a, b)))
    elif native is operator.mul or (native is operator.truediv and not is_infinite(b)):
        value = float("inf") * _sign(a) * _sign(b)
    elif native is operator.truediv and not is_infinite(a):
        return Q(0)
    else:
        misuse("An infinity can be added, multiplied, divided and compared, and nothing else.")
    return value if is_infinite(value) else interrupt(Undefined("an operation on an infinity that has no value"))


def _sign(x: Any) -> int:
    return 1 if x > 0 else -1 if x < 0 else 0


def _dividing(operation: Binary) -> Binary:
    return lambda a, b: operation(a, b) if b else interrupt(Undefined("division by zero"))


def _power(base: int, exponent: int) -> Any:
    bits = (abs(base).bit_length() - 1) * exponent
    if exponent < 0 or bits > STRETCH * state.length:
        return apply("pow", base, exponent)
    return base**exponent if bits < LONG_POWER else int(fmpz(base) ** exponent)


def _shift(a: int, b: int) -> Any:
    return a << b if b <= STRETCH * state.length else a * _power(2, b)


add = _operator(operator.add, on_masks=lambda a, b: refuse_masks("+"))
sub = _operator(operator.sub)
mul = _operator(operator.mul, on_masks=lambda a, b: both(a, b))
div = _operator(operator.truediv, Q)
floordiv = _operator(operator.floordiv, _dividing(operator.floordiv))
mod = _operator(operator.mod, _dividing(operator.mod))
power = _operator(operator.pow, _power)
lshift = _operator(operator.lshift, _shift)


def both(a: Any, b: Any) -> Any:
    """`a & b`. It has two readings if either operand has."""
    if type(a) in SCALARS and type(b) in SCALARS:
        return a & b
    result = operator.and_(*_matched(a, b))
    return ambiguous(result) if type(result) is np.ndarray and (is_ambiguous(a) or is_ambiguous(b)) else result


def either(a: Any, b: Any) -> Any:
    """`a | b`. Beside another array it can only be meant entry by entry, as in `~(x > 0) | (y > 0)`."""
    if type(a) in SCALARS and type(b) in SCALARS:
        return a | b
    result = operator.or_(*_matched(a, b))
    if type(result) is np.ndarray and all(is_ambiguous(x) for x in (a, b) if isinstance(x, np.ndarray)):
        return ambiguous(result)
    return result


def xor(a: Any, b: Any) -> Any:
    if type(a) in SCALARS and type(b) in SCALARS:
        return a ^ b
    if any(type(x) is Q and not x.is_integer() for x in (a, b)):
        misuse(NO_POWER)
    return operator.xor(*_matched(a, b))


def counted(x: Any) -> Any:
    """An array with its truth values as 0 or 1."""
    if not isinstance(x, np.ndarray) or _is_rational_array(x):
        return x
    return elementwise(truth_as_number, x) if x.dtype != object or any(map(is_truth, x.flat)) else x


def _is_rational_array(x: Any) -> bool:
    return type(x) is np.ndarray and x.size > 0 and {int, Q}.issuperset(map(type, x.flat))


def matmul(a: Any, b: Any) -> Any:
    if _is_rational_array(a) and _is_rational_array(b):
        return a @ b
    if isinstance(a, FLINT_MATRICES) and isinstance(b, FLINT_MATRICES):
        return mul(a, b)
    if has_own("__matmul__", a, b) or not (isinstance(a, np.ndarray) or isinstance(b, np.ndarray)):
        return a @ b
    a, b = (objects(x) if isinstance(x, (list, tuple, range, *FLINT_STRUCTURES)) else x for x in (a, b))
    if is_mask(a) and is_mask(b):
        refuse_masks("a matrix product")
    return admit(counted(a) @ counted(b), "This product")  # with an infinity, it may be a nan


def neg(x: Any) -> Any:
    return -x if type(x) in (int, Q) else -counted(int(x) if type(x) is np.bool_ else x)


def in_place(operation: Binary, native: Binary, target: Any, operand: Any) -> Any:
    """`target += operand` and its kin."""
    if type(target) is Q or type(target) is int:
        return operation(target, operand)
    if type(target) is np.ndarray:
        result = operation(target, operand)
        if target.dtype == bool and not is_mask(result):
            misuse("The result does not fit in an array of bools. Multiply the array by 1 first.")
        stores.target(target)[...] = result
        return target
    is_taken_for_array = type(target) is list and type(operand) is np.ndarray  # numpy adds, and does not extend
    if is_taken_for_array or type(target) in FLINT_TYPES or not hasattr(type(target), f"__{native.__name__}__"):
        return operation(target, operand)
    return made_from(native(target, operand), operand) if type(target) is list else native(*_matched(target, operand))
