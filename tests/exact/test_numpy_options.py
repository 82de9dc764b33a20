"""Every argument that numpy's functions take in a claim, against numpy itself. Whatever is not here is refused."""

import inspect
import itertools
import warnings

import numpy as np
import pytest

from verify.errors import ClaimError
from verify.exact.calls import callee
from verify.exact.libraries import arrays, ufuncs
from verify.exact.libraries.array_options import PARAMETERS
from verify.numbers.state import Undefined, guarding
from verify.numbers.values import Q, approximate, is_truth

# Halves and quarters, on which floats are exact.
VECTOR, OTHER = np.array([1.5, -2, 0.25]), np.array([0.5, 0, 1.5])
MATRIX = np.array([[2, 0.5, -1], [0.5, 3, 0], [-1, 0, 1.25]])
WIDE = np.array([[0.5, -1.5, 2], [4, 0, -0.25]])
INDICES, MASK = np.array([2, 0, 1]), np.array([True, False, True])
DATA = [VECTOR, MATRIX, WIDE, INDICES, MASK, [2, 0, 2]]
SECOND = [OTHER, MATRIX, INDICES, MASK, 0.5, 2]
# What to try for a parameter, by its name or by `function.name`. Any other is data.
TRIED = {
    "axis axis1 axisa source": [0, 1, -1],
    "axis2 destination": [1, 0],
    "axes": [(1, 0), 1, 0],
    "keepdims include_initial rowvar bias endpoint increasing sparse wrap invert optimize copy": [True, False],
    "return_index return_inverse return_counts return_indices full_matrices": [True, False],
    "stable": [True],
    "assume_unique compute_uv hermitian": [False],
    "dtype": [int, float, bool],
    "n N M ndim num count minlength ndmin ddof decimals repeats reps pad_width kth": [1, 2, 0, 3],
    "deg polyder.m polyint.m tril_indices.m triu_indices.m indices_or_sections": [1, 2, 3],
    "k offset shift rollaxis.start": [1, -1, 0],
    "shape new_shape dimensions dims": [(3, 3), (3, 2), (3,)],
    "initial fill_value default constant_values dx min a_min val prepend append start": [0.5, -1, 0],
    "max a_max stop": [1.5, 4],
    "step": [0.5, 2],
    "q": [0.25, 1, [0.5, 0.75]],
    "where mask condition": [MASK, [False, True, True]],
    "weights xp": [np.array([0.5, 1, 2.5])],
    "indices obj ind sorter": [INDICES, [1, 0, 2], 1],
    "multi_index": [(INDICES, INDICES)],
    "arrays tup keys choices choicelist": [[VECTOR, OTHER, VECTOR], [MATRIX, MATRIX], [MASK, INDICES, MASK]],
    "condlist": [[MASK, ~MASK, MASK]],
    "order": ["C", "F"],
    "kind": ["stable"],
    "side": ["left", "right"],
    "trim": ["f", "b"],
    "indexing": ["ij", "xy"],
    "method": ["linear"],
    "mode": ["same", "valid", "full", "wrap", "clip", "constant", "edge", "reflect", "symmetric"],
    "ord cond.p": [1, 2, -1, -2, 0, np.inf, "fro", "nuc"],
    "function": [np.add],
    "pyfunc func": [abs],
    "nin nout": [1],
    "otypes": [[float], [int]],
    "b v a2 ar2 x2 B y fp values vals src test_elements to_end to_begin polyval.x where.x trapezoid.x": SECOND,
    "diag.v diagflat.v": DATA,
    "squeeze.a": [WIDE[:1]],
    "searchsorted.a": [np.sort(VECTOR)],
    "searchsorted.sorter": [np.arange(3)],
}
VALUES = {name: values for names, values in TRIED.items() for name in names.split()}
# The leading arguments of a function that takes any number.
LEADING = {
    "einsum": [("ij,jk,k", WIDE, MATRIX, VECTOR), ("ii", MATRIX)],
    "apply_along_axis": [(sum, 0, WIDE)],
    "ix_": [(INDICES, INDICES)],
    "ndindex": [(2, 3)],
    "broadcast_shapes": [((2, 1), (3,))],
    "ndarray.reshape": [(3, 2)],
    "ndarray.transpose": [(1, 0)],
    "ndarray.item": [(1,)],
}
OPEN = ("empty", "empty_like", "partition", "argpartition", "ndarray.partition")  # only the shape is promised
# They compute nothing with the entries of an array, or convert one number.
UNRESTRICTED = """array2string base_repr binary_repr dtype errstate iinfo isscalar issubdtype load loadtxt seterr
    set_printoptions bool bool_ float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64"""
MAX_REQUIRED, MAX_STARTS = 4, 12  # arguments that a function needs; and choices of them, to which options are added


def _fresh(x, exact):
    if isinstance(x, np.ndarray):
        return np.frompyfunc(_fresh, 2, 1)(x, True) if exact and x.dtype != bool else x.copy()
    if isinstance(x, list | tuple):
        return type(x)(_fresh(item, exact) for item in x)
    return Q(*x.as_integer_ratio()) if exact and isinstance(x, float) and np.isfinite(x) else x


def _described(x):
    """Shapes, then each entry as a number and whether it is a truth value."""
    if callable(x):
        return _described(x(np.array([1, 2], dtype=object)))
    if isinstance(x, tuple | list) or hasattr(x, "__next__"):
        return [fact for item in x for fact in _described(item)]
    x = np.asarray(x, dtype=object)
    entries = [(is_truth(v), float(v) if isinstance(v, float | np.floating) else approximate(v or 0)) for v in x.flat]
    return [*x.shape, *(float(fact) for entry in entries for fact in entry)]


def _outcome(find, arguments, options, exact):
    """What a call returns, and what it leaves in its arguments."""
    arguments = _fresh(arguments, exact)
    options = {name: _fresh(value, exact) for name, value in options.items()}
    function, rest = find(arguments)
    with guarding(exact), warnings.catch_warnings():
        warnings.simplefilter("error")
        result = (callee(function) if exact else function)(*rest, **options)
    return result, [x for x in arguments if isinstance(x, np.ndarray)]


def _expected(find, arguments, options):
    try:
        return _outcome(find, arguments, options, exact=False)
    except Exception:
        return None


def _functions():
    """Each under its name in the table, with a way to find it, and whether its first argument is its owner."""
    for module in (np, np.linalg):
        for function in dict.fromkeys(f for f in vars(module).values() if id(f) in arrays.FORMS):
            if function not in ufuncs.SCALARS:
                yield function.__name__, function.__name__, lambda given, f=function: (f, given)
            elif function is not np.reciprocal:  # numpy rounds that of an integer
                for method in ("__call__", *(ufuncs.UFUNC_METHODS if function.nin == 2 else ())):
                    bound = function if method == "__call__" else getattr(function, method)
                    if arrays.form_of(bound):
                        yield f"ufunc.{method}", f"{function.__name__}.{method}", lambda given, f=bound: (f, given)
    for name in dir(np.ndarray):
        if name[0] != "_" and callable(getattr(np.ndarray, name)) and arrays.form_of(getattr(MASK, name)):
            listed = f"ndarray.{name}" if f"ndarray.{name}" in PARAMETERS else name
            if listed in PARAMETERS:
                yield listed, f"ndarray.{name}", lambda given, name=name: (getattr(given[0], name), given[1:])


def _values(name, parameter):
    return VALUES.get(f"{name}.{parameter}", VALUES.get(parameter, DATA))


def _starts(name, find):
    """The shortest lists of arguments that numpy accepts."""
    parameters, owner = PARAMETERS[name], [[WIDE]] * name.startswith("ndarray.")
    if parameters.is_variadic:
        usual = [(a, b)[:count] for a, b in zip(DATA, (OTHER, 2, 0.5, INDICES, MASK)) for count in (1, 2)]
        arity = getattr(find(DATA)[0], "nin", None)  # one more would be `out`
        starts = [(*owner[0], *given) if owner else given for given in LEADING.get(name, usual)]
        return [given for given in starts if arity in (None, len(given)) and _expected(find, given, {})]
    for count in range(not owner, MAX_REQUIRED + 1):
        choices = itertools.product(*owner, *(_values(name, p) for p in parameters.in_order[:count]))
        if found := [given for given in choices if _expected(find, given, {})]:
            return found[:: 1 + len(found) // MAX_STARTS]
    return []


def _calls(name, find):
    """Each as its arguments, its options, and the parameters that it exercises."""
    parameters = PARAMETERS[name]
    for given in _starts(name, find):
        taken = parameters.in_order[: len(given) - name.startswith("ndarray.")]
        yield given, {}, taken
        if find(given)[1] is given and not parameters.is_variadic:
            yield (), dict(zip(taken, given)), taken
        rest = [p for p in parameters.names if p not in taken]
        singles = [{p: value} for p in rest for value in _values(name, p)]
        pairs = [{p: _values(name, p)[0], q: _values(name, q)[0]} for p, q in itertools.combinations(rest, 2)]
        for options in singles + pairs:
            yield given, options, [*taken, *options]
            if list(options) == parameters.in_order[len(taken) :][: len(options)]:
                yield (*given, *options.values()), {}, options


def _is_rounded_by_numpy(name, arguments, options):
    """Where numpy stores a fraction among integers, or starts from a number among bools, we keep it on purpose."""
    if "initial" in options and arguments[0] is MASK:
        return True
    keeps_type = "full_like pad insert ediff1d fill_diagonal put putmask place sum prod max min amax amin ufunc.reduce"
    values = [np.asarray(x) for x in (*arguments, *options.values()) if not isinstance(x, type | str)]
    has_fraction = any(x.dtype.kind == "f" for x in values[1:])
    return name in keeps_type.split() and has_fraction and (values[0].dtype.kind != "f" or "dtype" in options)


def test_each_argument_agrees_with_numpy():
    wrong, compared, present = [], set(), set()
    for name, title, find in _functions():
        if name in UNRESTRICTED.split():
            continue
        present.add(name)
        for arguments, options, exercised in _calls(name, find):
            expected = _expected(find, arguments, options)
            if expected is None or _is_rounded_by_numpy(name, arguments, options):
                continue
            try:
                result = _outcome(find, arguments, options, exact=True)
            except (ClaimError, Undefined, TypeError, ValueError, IndexError):
                continue  # a refusal is never wrong
            compared.update((name, parameter) for parameter in ("", *exercised))
            if name in OPEN:
                result, expected = np.shape(result[0]), np.shape(expected[0])
            # numpy takes bools to half precision.
            if _described(result) != pytest.approx(_described(expected), rel=2e-3, abs=1e-9):
                wrong.append(" ".join(f"{title} {arguments} {options}".split()))
    assert not wrong, "\n".join(wrong)
    listed = {(name, parameter) for name in present for parameter in ("", *PARAMETERS[name].names)}
    assert sorted(listed - compared) == []


def test_the_parameters_are_in_numpys_order():
    for name, title, find in _functions():
        if name == title and name in PARAMETERS and inspect.isfunction(inspect.unwrap(function := find(DATA)[0])):
            ours = PARAMETERS[name].in_order
            theirs = [p.replace("newshape", "shape") for p in inspect.signature(function).parameters]
            assert ours == theirs[: len(ours)], name


def test_any_other_option_is_refused():
    for name, _, find in _functions():
        if name not in UNRESTRICTED.split():
            function, _ = find([VECTOR])
            with guarding(), pytest.raises(ClaimError, match="takes no casting=. Leave it out"):
                callee(function)(casting="unsafe")
