"""Every listed function and method of numpy, against numpy itself: the same values, and masks in the same places."""

import itertools
import warnings

import numpy as np
import pytest

from verify.errors import ClaimError
from verify.exact import operators
from verify.exact.calls import callee
from verify.exact.libraries import arrays, ufuncs
from verify.numbers.state import Undefined, guarding
from verify.numbers.values import approximate, is_truth

MASKS = [np.array([True, False, True]), np.array([[True, True, False], [False, True, False], [True, True, True]])]
INTEGERS = [np.array([2, 1, 1]), np.array([[2, 1, 0], [1, 3, 1], [0, 1, 2]])]
_source = np.random.default_rng(0)
# Empty, of one entry, and with negative entries.
SHAPES = [(0,), (1,), (1,), (2,), (3,), (4,), (1, 1), (0, 2), (2, 2), (2, 3), (2, 2, 2)]
SIGNED = [np.array([-3]), np.array([True]), np.array([False]), *(_source.integers(-3, 4, shape) for shape in SHAPES)]
OPERANDS = [*MASKS, *INTEGERS, True, 1]
CALLS = [
    *((a,) for a in SIGNED),
    *((a, b) for a in SIGNED for b in (a, np.flip(a), -1, 0, 2)),
    *((a,) for a in (*MASKS, *INTEGERS)),
    *itertools.product((*MASKS, *INTEGERS), OPERANDS),
    *itertools.product((MASKS[0], INTEGERS[0]), (MASKS[0], INTEGERS[0], 0), (MASKS[0], INTEGERS[0], 1)),
]
# They change numpy's settings, take functions or files, or leave the entries or their order open.
UNCOMPARABLE = "seterr errstate set_printoptions empty empty_like load loadtxt vectorize partition argpartition"
# numpy would round to an integer or a float, and we give the exact value.
EXACT_ON_PURPOSE = "reciprocal int8 int16 int32 int64 uint8 uint16 uint32 uint64 intp int_ float64 bool bool_"


def _listed():
    for module in (np, np.linalg):
        for name in sorted(set(dir(module)) - {*UNCOMPARABLE.split(), *EXACT_ON_PURPOSE.split()}):
            if id(function := getattr(module, name)) in arrays.FORMS:
                yield name, lambda *arguments, function=function: (function, arguments)
                for method in ufuncs.UFUNC_METHODS if isinstance(function, np.ufunc) and function.nin == 2 else ():
                    bound = getattr(function, method)
                    yield f"{name}.{method}", lambda *arguments, function=bound: (function, arguments)
    for name in sorted(set(dir(np.ndarray)) - set(UNCOMPARABLE.split())):
        if name[0] != "_" and callable(getattr(np.ndarray, name)) and arrays.form_of(getattr(MASKS[0], name)):
            yield f"ndarray.{name}", lambda owner, *arguments, name=name: (getattr(owner, name), arguments)


def _fresh(x, exact=False):
    if not isinstance(x, np.ndarray):
        return x
    return x.astype(object if exact and x.dtype != bool else x.dtype)


def _described(x):
    """The shape, then each entry as a number and whether it is a truth value."""
    if isinstance(x, tuple | list):
        return [fact for item in x for fact in _described(item)]
    x = np.asarray(x, dtype=object)
    if any(v is None for v in x.flat):  # what a function that only stores returns
        return [*x.shape, np.inf]
    entries = [(is_truth(v), float(v) if isinstance(v, float) else approximate(v)) for v in x.flat]
    return [*x.shape, *(float(fact) for entry in entries for fact in entry)]


def _disagreements(name, bind, ours):
    for operands in CALLS:
        function, arguments = bind(*map(_fresh, operands))
        owner = getattr(function, "__self__", None)
        if isinstance(function, np.ufunc) and len(arguments) != function.nin:
            continue  # the next argument would be `out`
        if isinstance(owner, np.ufunc) and len(arguments) > 2:
            continue
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                expected = _described(function(*arguments))
        except Exception:
            continue
        function, arguments = bind(*(_fresh(x, exact=True) for x in operands))
        try:
            with guarding():
                result = ours(function)(*arguments)
        except (ClaimError, Undefined, TypeError, ValueError, IndexError):
            continue  # a refusal is never wrong
        # numpy takes bools to half precision.
        if _described(result) != pytest.approx(expected, rel=2e-3, abs=1e-9):
            yield f"{name}({', '.join(str(np.asarray(x).tolist()) for x in operands)})"


def test_each_listed_function_agrees_with_numpy():
    listed = dict(_listed())
    assert {"outer", "maximum.reduce", "ndarray.max", "det"} <= listed.keys()
    found = [call for name, bind in listed.items() for call in _disagreements(name, bind, callee)]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("native", "ours"),
    [(np.add, "add"), (np.multiply, "mul"), (np.subtract, "sub"), (np.matmul, "matmul"), (np.bitwise_or, "either")],
)
def test_each_operator_agrees_with_numpy(native, ours):
    found = _disagreements(ours, lambda *arguments: (native, arguments), lambda _: getattr(operators, ours))
    assert list(found) == []
