"""The arguments that each of numpy's functions takes in a claim. Tests compare each with numpy; the rest are refused.

A line gives the parameters in numpy's own order. Those after `*` go by name only, and `...` is any number of arguments.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from verify.language.nesting import refuse_nested
from verify.numbers.state import misuse

TABLE = """
    all any argmax argmin count_nonzero median ptp: a axis * keepdims
    amax amin max min: a axis * keepdims initial where
    sum prod: a axis * dtype keepdims initial where
    mean: a axis dtype * keepdims
    std var: a axis * ddof keepdims
    cumprod cumsum: a axis * dtype
    cumulative_prod cumulative_sum: x * axis dtype include_initial
    percentile quantile: a q axis * method keepdims
    average: a axis weights
    cov: m y rowvar bias ddof
    corrcoef: x y rowvar
    histogram: a bins range density weights
    bincount: x weights minlength
    trapezoid: y x dx axis
    gradient: f
    interp: x xp fp
    diff: a n axis prepend append
    ediff1d: ary to_end to_begin
    around round: a decimals
    clip: a a_min a_max * min max
    array: object dtype * copy ndmin
    asanyarray asarray: a dtype
    astype: x dtype * copy
    empty ones zeros: shape dtype
    full: shape fill_value dtype
    empty_like: prototype dtype * shape
    ones_like zeros_like: a dtype * shape
    full_like: a fill_value dtype * shape
    eye tri: N M k dtype
    identity: n dtype
    indices: dimensions dtype
    arange: start stop step dtype
    linspace: start stop num endpoint * dtype
    geomspace: start stop num endpoint
    fromiter: iter dtype count
    fromfunction: function shape * dtype
    vander: x N increasing
    meshgrid: ... * indexing sparse
    argwhere flatnonzero ndim nonzero shape det inv eigvals eigvalsh pinv cholesky slogdet: a
    copy ravel: a order
    reshape: a shape order
    resize: a new_shape
    size squeeze expand_dims: a axis
    transpose: a axes
    matrix_transpose svdvals sinc: x
    moveaxis: a source destination
    rollaxis: a axis start
    swapaxes: a axis1 axis2
    broadcast_to: array shape
    flip: m axis
    fliplr flipud: m
    rot90: m k axes
    roll: a shift axis
    repeat: a repeats axis
    tile: A reps
    pad: array pad_width mode * constant_values
    trim_zeros: filt trim
    real: val
    take: a indices axis * mode
    take_along_axis: arr indices axis
    choose: a choices
    compress: condition a axis
    extract: condition arr
    select: condlist choicelist default
    where: condition x y
    append: arr values axis
    insert: arr obj values axis
    delete: arr obj axis
    concatenate stack: arrays axis
    column_stack dstack hstack vstack: tup
    block multi_dot: arrays
    array_split split: ary indices_or_sections axis
    hsplit vsplit: ary indices_or_sections
    diag diagflat: v k
    tril triu: m k
    diagonal: a offset axis1 axis2
    trace: a offset axis1 axis2 * dtype
    diag_indices: n ndim
    diag_indices_from ndenumerate: arr
    tril_indices triu_indices: n k m
    tril_indices_from triu_indices_from: arr k
    unravel_index: indices shape order
    ravel_multi_index: multi_index dims mode order
    fill_diagonal: a val wrap
    copyto: dst src * where
    place: arr mask vals
    put: a ind v
    putmask: a mask values
    argsort sort: a axis kind * stable
    argpartition partition: a kth axis
    lexsort: keys
    searchsorted: a v side sorter
    unique: ar return_index return_inverse return_counts axis
    isin: element test_elements assume_unique invert
    intersect1d: ar1 ar2 assume_unique return_indices
    setdiff1d setxor1d: ar1 ar2 assume_unique
    union1d: ar1 ar2
    array_equal: a1 a2
    dot inner kron matmul outer solve vdot: a b
    cross: a b * axis
    tensordot: a b axes
    einsum: ... * optimize
    convolve correlate: a v mode
    poly: seq_of_zeros
    polyadd polymul polysub: a1 a2
    polyder: p m
    polydiv: u v
    polyfit: x y deg
    polyint: p m k
    polyval: p x
    matrix_power: a n
    matrix_rank: A * hermitian
    cond: x p
    norm: x ord axis keepdims
    svd: a full_matrices compute_uv
    apply_along_axis: func1d axis arr ...
    atleast_1d atleast_2d atleast_3d broadcast_arrays broadcast_shapes ix_ ndindex: ...
    vectorize: pyfunc otypes
    frompyfunc: func nin nout
    divmod: x1 x2
    ufunc.__call__: ... * dtype
    ufunc.reduce: array axis * dtype keepdims initial
    ufunc.accumulate: array axis * dtype
    ufunc.outer: A B
    ndarray.reshape: ... * order
    ndarray.transpose ndarray.item: ...
    ndarray.copy ndarray.flatten: order
    ndarray.sort: axis kind * stable
    ndarray.partition: kth axis
"""
# They move the entries of one array about, and so may be given one whose entries are tuples or sets.
REARRANGING = """array asarray copy delete diagonal flatten flip fliplr flipud item ndenumerate ndim ravel repeat
    reshape roll rot90 shape size take tile transpose""".split()  # noqa: SIM905
OUT = "numpy's out= would store the result unconverted. Assign it instead, as in a[:] = a + b."
NO_TOLERANCE = "A claim has no tolerance: leave it out, since the result is exact."
REMEDIES = {
    "out": OUT,
    "where": "This function takes no where=. Use verify's where(condition, a, b), or select entries, as in a[mask].",
    "tol": NO_TOLERANCE,
    "rtol": NO_TOLERANCE,
}


class Parameters(NamedTuple):
    in_order: list[str]
    by_name: list[str]
    is_variadic: bool

    @property
    def names(self) -> list[str]:
        return self.in_order + self.by_name


def _parameters(text: str) -> Parameters:
    in_order, _, by_name = text.partition("*")
    return Parameters(in_order.replace("...", "").split(), by_name.split(), "..." in in_order)


PARAMETERS = {
    name: _parameters(text)
    for names, _, text in (line.partition(":") for line in TABLE.strip().splitlines())
    for name in names.split()
}


def restricted(form: Callable[..., Any], name: str, shown: str = "") -> Callable[..., Any]:
    """`form`, with the arguments that are listed under `name` alone. It gets them in order as far as they are given."""
    if name not in PARAMETERS:  # it only sets up, describes or reads
        return form
    parameters, title = PARAMETERS[name], f"numpy's {shown or name}"
    reads_entries = name.removeprefix("ndarray.") not in REARRANGING

    def call(*arguments: Any, **options: Any) -> Any:
        if len(arguments) > len(parameters.in_order) and not parameters.is_variadic:
            misuse(f"In a claim, {title} takes only {', '.join(parameters.in_order)} by position. {_rest(parameters)}")
        for x in (*arguments, *options.values()) if reads_entries else ():
            refuse_nested(x)
        if not options:
            return form(*arguments)
        for option in options:
            if option not in parameters.names:
                general = f"In a claim, {title} takes no {option}=. Leave it out, or write that step yourself."
                misuse(REMEDIES.get(option, general))
        for parameter in parameters.in_order[len(arguments) :]:
            if parameter not in options:
                break
            arguments += (options.pop(parameter),)
        return form(*arguments, **options)

    return call


def _rest(parameters: Parameters) -> str:
    if not parameters.by_name:
        return "Leave out the rest."
    return f"Give the rest by name: {', '.join(f'{name}=' for name in parameters.by_name)}."
