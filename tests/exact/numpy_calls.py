"""Calls of every function, ufunc and method that a claim may take from numpy, drawn from the lists that allow them."""

from typing import NamedTuple

import numpy as np

from tests.exact.differential import SHAPES, draw, widen
from verify.exact.libraries import arrays, ufuncs
from verify.exact.libraries.array_options import PARAMETERS, Parameters

INDICES, MASK = np.array([2, 0, 1]), np.array([True, False, True])
FLAGS = [True, False]


def _data(source, shape):
    return draw(source, shape if source.random() < 0.7 else None)


def _of(kind):
    return lambda source, shape: draw(source, shape if source.random() < 0.7 else None, kind)


def _several(part, count=None):
    return lambda source, shape: [part(source, shape) for _ in range(count or source.randint(1, 3))]


def _filled(source, shape):
    return draw(source, shape if shape and 0 not in shape else (3,))


def _number(source, shape):
    return draw(source, ())


def _ascending(source, shape):
    return np.sort(np.ravel(draw(source, shape)))


# What to try for a parameter, by its name or by `function.name`. Any other is data.
TRIED = {
    "axis": [0, 0, 1, -1, None, (0, 1)],
    "axis1 axis2 source destination": [0, 1, -1],
    "axes": [(1, 0), 1, 0, 2],
    "keepdims include_initial rowvar bias endpoint increasing sparse wrap invert optimize copy density": FLAGS,
    "return_index return_inverse return_counts return_indices full_matrices compute_uv": FLAGS,
    "stable": [True],
    "assume_unique hermitian": [False],  # a promise that the data would have to keep
    "dtype": [int, float, bool, None],
    "n N M ndim num count minlength ndmin ddof decimals repeats reps pad_width kth": [1, 2, 0, 3, -1],
    "deg polyder.m polyint.m tril_indices.m triu_indices.m indices_or_sections": [0, 1, 2, 3],
    "k offset shift rollaxis.start": [1, -1, 0, 2],
    "shape new_shape dimensions dims": [(3, 3), (3, 2), (3,), 4, (), (0,), -1],
    "initial default constant_values dx start stop step value": _number,
    "ufunc.reduce.initial": [True, False, -1, 0, 2],
    # Of nothing at all, numpy's answer to these is an accident.
    "apply_along_axis.arr polyval.p inner.a pinv.a cov.m corrcoef.x": _filled,
    "multi_dot.arrays": _several(_filled),
    "real.val ary": lambda source, shape: np.asarray(draw(source, shape)),  # numpy splits a list wrongly
    "ufunc.at.indices": [0, [1], [0, 1, 1], INDICES, MASK],  # numpy misreads a matrix of them
    "q": [0.25, 1, 0, [0.5, 0.75], [[0.5]]],
    "where mask": _of("bool"),
    "indices obj ind choose.a bincount.x": _of("natural"),
    "sorter": [None, np.arange(3)],
    "multi_index": [(INDICES, INDICES), (1, 2)],
    "arrays tup keys choices": _several(_data),
    "choicelist": _several(_data, 2),
    "condlist": _several(_of("bool"), 2),
    "searchsorted.a xp": _ascending,
    "iter": lambda source, shape: np.ravel(draw(source, shape)),
    "bins": [1, 2, 4, [-1, 0.5, 2.0], [0, 1, 1, 2]],
    "range": [None, (0, 2), (-1.0, 3.0), (1, 1)],
    "order": ["C", "F", "A", "K"],
    "kind": ["stable"],
    "side": ["left", "right"],
    "trim": ["f", "b", "fb"],
    "indexing": ["ij", "xy"],
    "method": ["linear", "lower"],
    "mode": ["same", "valid", "full", "wrap", "clip", "raise"],
    "pad.mode": ["constant", "constant", "edge", "wrap", "reflect", "symmetric", "mean"],
    "ord cond.p": [None, 1, 2, -1, -2, 0, 3, np.inf, -np.inf, "fro", "nuc"],
    "function": [np.add, np.less, np.negative],
    "func1d": [sum, sorted, np.cumsum, np.any, np.sort],
    "pyfunc func": [bool, np.sign, np.isfinite],
    "nin nout": [1],
    "otypes": [[float], [int], [bool]],
}
VALUES = {name: values for names, values in TRIED.items() for name in names.split()}
# The leading arguments of a function that takes any number. For the others, they are data.
LEADING = {
    "einsum": [["ij,jk", _data, _data], ["ii", _data], ["i,i", _data, _data], ["ij->ji", _data], ["i->", _data]],
    "ix_": [[_of("natural"), _of("bool")]],
    "ndindex": [[2, 3], [(2, 1)]],
    "broadcast_shapes": [[(2, 1), (3,)]],
    "ndarray.reshape": [[3, 2], [-1], [(1, -1)]],
    "ndarray.transpose": [[1, 0], []],
    "ndarray.item": [[1], [], [0, 1]],
    "apply_along_axis": [[]],
}
# Where numpy leaves something open, only the rest is compared.
SEEN_THROUGH = {
    "empty empty_like partition argpartition ndarray.argpartition": "np.shape({})",
    "ndarray.partition": "({}, given[0].fill(0))",
    "ix_ matrix_power": "copy.deepcopy({})",  # numpy may give its argument back, which nobody means
    # Floats lose these near a singular matrix or a repeated eigenvalue.
    "eigvals": "np.poly({})",
    "cond": "np.minimum({}, 10**9)",
    "slogdet": "(lambda sign, size: sign * np.exp(size))(*{})",
    "vectorize frompyfunc": "{}(a)",
}
VIEWS = {name: view for names, view in SEEN_THROUGH.items() for name in names.split()}
# They have no row in the table of arguments. Each of their uses is in the audit's list of expressions.
UNRESTRICTED = """array2string base_repr binary_repr dtype errstate iinfo isscalar issubdtype load loadtxt seterr
    set_printoptions bool float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64"""
# numpy rounds to the type of their first argument.
ROUNDING = """amax amin max min sum prod full_like pad insert ediff1d fill_diagonal put putmask place ndarray.fill
    ufunc.at ufunc.reduce"""
LAPACK = "linalg|poly"  # it may never return, if an entry is infinite
BARE = {"ndarray.fill": ["value"], "ndarray.tolist": [], "ndarray.conj": [], "ndarray.conjugate": []}


class Listed(NamedTuple):
    name: str  # in the table of arguments
    spelling: str  # in a claim
    parameters: Parameters

    @property
    def is_method(self):
        return self.spelling.startswith("given[0]")

    @property
    def source(self):
        call = f"{self.spelling}(*given[{int(self.is_method)}:], **options)"
        return VIEWS.get(self.name, "{}").format(call)


def _ufunc(function):
    operands = ["x1", "x2"][: function.nin]
    yield Listed("ufunc.__call__", f"np.{function.__name__}", Parameters(operands, ["dtype"], False))
    for method in ufuncs.UFUNC_METHODS if function.nin == 2 else ():
        if arrays.form_of(getattr(function, method)):
            yield Listed(f"ufunc.{method}", f"np.{function.__name__}.{method}", PARAMETERS[f"ufunc.{method}"])
    yield Listed("ufunc.at", f"np.{function.__name__}.at", Parameters(["a", "indices", *operands[1:]], [], False))


def listed():
    for prefix, module in (("np", np), ("np.linalg", np.linalg)):
        for function in dict.fromkeys(f for f in vars(module).values() if id(f) in arrays.FORMS):
            if function in ufuncs.SCALARS:
                yield from _ufunc(function)
            elif (name := function.__name__) not in UNRESTRICTED.split():
                yield Listed(name, f"{prefix}.{name}", PARAMETERS[name])
    for name in dir(np.ndarray):
        if name[0] != "_" and callable(getattr(np.ndarray, name)) and arrays.form_of(getattr(MASK, name)):
            if (own := f"ndarray.{name}") in PARAMETERS or own in BARE:
                parameters = PARAMETERS.get(own) or Parameters(BARE[own], [], False)
                yield Listed(own, f"given[0].{name}", parameters._replace(in_order=["self", *parameters.in_order]))
            elif name != "setflags":
                yield Listed(name, f"given[0].{name}", PARAMETERS[name])


def _value(source, shape, tried):
    return tried(source, shape) if callable(tried) else source.choice(tried)


def arguments(source, function, wanted):
    """For one call, which has the parameter `wanted` if it is not None. numpy may well reject it."""
    name, parameters, shape = function.name, function.parameters, source.choice(SHAPES)

    def value(parameter):
        return _value(source, shape, VALUES.get(f"{name}.{parameter}", VALUES.get(parameter, _data)))

    count = len(parameters.in_order)
    count = count if parameters.is_variadic else source.randint(function.is_method, count)
    given = [value(parameter) for parameter in parameters.in_order[:count]]
    if parameters.is_variadic:
        leading = source.choice(LEADING.get(name, [[_data], [_data, _data]]))
        given += [x(source, shape) if callable(x) else x for x in leading]
    options = {p: value(p) for p in parameters.names[count:] if p == wanted or source.random() < 0.25}
    if name == "argsort" and "kind" not in (*options, *parameters.in_order[:count]):
        options["stable"] = True  # or numpy's order of equal entries varies with the processor
    return {"given": given, "options": options} | ({"a": _data(source, shape)} if "(a)" in function.source else {})


def widened(function, call):
    """The same call on floats, if numpy would round its answer on integers."""
    if function.name not in ROUNDING.split() and "reciprocal" not in function.spelling:
        return None
    given, options, first = call["given"], call["options"], function.parameters.in_order[0]
    if given:
        return call | {"given": [widen(given[0]), *given[1:]]}
    return call | {"options": options | {first: widen(options[first])}} if first in options else None
