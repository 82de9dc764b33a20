"""Random numbers. With a seed they are fixed data, so a float among them is taken as the rational that it holds."""

import random
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from verify.exact.admission import admit
from verify.exact.calls import name_of, owner_of
from verify.exact.memory import give_up
from verify.numbers.floats import is_rounded
from verify.numbers.matrices import rank
from verify.numbers.state import guarding, misuse, state
from verify.numbers.values import Ball, Q, approximate
from verify.usercode.sources import loading_frame

UNSEEDED = (
    "{} has no seed here, so two runs would differ. Declare a variable with forall, and verify chooses its values; "
    "or give a seed, as in random.Random(0)."
)
# Their arguments are items to choose among, and stay as they are.
CHOOSERS = frozenset(("choice", "choices", "sample", "shuffle", "permutation", "permuted"))
NUMPY_SOURCES = (np.random.default_rng, np.random.RandomState)

_seeded_in: dict[int, Any] = {}  # for each shared source, by id: the run, or the loading file, that last seeded it


class _Rounding:
    """A draw that falls on a rounded argument stands for that argument, so none leaves an interval such as [1/3, 1]."""

    def __init__(self) -> None:
        self.originals: dict[float, Any] = {}

    def as_floats(self, x: Any) -> Any:
        if isinstance(x, list | tuple | np.ndarray):
            return (tuple if isinstance(x, tuple) else list)(map(self.as_floats, x))
        if type(x) is Q and x.is_integer():
            return x.numerator
        if type(x) is not Q and not isinstance(x, Ball):
            return x
        rounded = approximate(x)
        self.originals[rounded] = x
        return rounded

    def as_exact(self, x: Any) -> Any:
        if isinstance(x, np.ndarray) and x.dtype.kind == "f":
            return np.frompyfunc(self.as_exact, 1, 1)(x)
        if not is_rounded(x):
            return x
        return self.originals[x] if x in self.originals else Q(Fraction(x))


def _require_full_rank(mean: Any, cov: Any, *rest: Any, **options: Any) -> None:
    if rank(cov) < len(cov):
        misuse(
            "This covariance is singular, and a draw in floats would miss the subspace in which its law lies. "
            "Draw independent normal variables, and multiply them by a matrix."
        )


def draw(function: Any, *arguments: Any, **options: Any) -> Any:
    if function.__name__ == "multivariate_normal":
        _require_full_rank(*arguments, **options)
    kept, rounding = int(function.__name__ in CHOOSERS), _Rounding()
    with guarding(False):
        options = {key: rounding.as_floats(value) for key, value in options.items()}
        result = function(*arguments[:kept], *map(rounding.as_floats, arguments[kept:]), **options)
    result = rounding.as_exact(result)
    if function.__name__ == "dirichlet":  # its floats add up to 1 only nearly
        result = result / result.sum(axis=-1, keepdims=True)
    return admit(result, name_of(function))


def _occasion() -> Any:
    if state.branches.path is not None:
        give_up("one side uses a shared source of random numbers")
    return state.recorder or loading_frame()


def _seeded(function: Any, *arguments: Any, **options: Any) -> Any:
    """A new source, or the seeding of one."""
    if state.guarded and all(seed is None for seed in (*arguments, *options.values())):
        misuse(UNSEEDED.format(name_of(function)))
    _seeded_in[id(_source_of(function))] = _occasion()
    return function(*map(_Rounding().as_floats, arguments), **options)


def _source_of(function: Any) -> Any:
    return np.random.mtrand._rand if function is np.random.seed else owner_of(function)


def _shared(function: Any, *arguments: Any, **options: Any) -> Any:
    if state.guarded and _seeded_in.get(id(owner_of(function))) is not _occasion():
        misuse(UNSEEDED.format(name_of(function)))
    state.marks += 1
    return draw(function, *arguments, **options)


def form_of(function: Any) -> Any:
    owner = owner_of(function)
    if function is random.Random or function in NUMPY_SOURCES or function.__name__ == "seed":
        return partial(_seeded, function)
    if owner is random.random.__self__ or owner is np.random.mtrand._rand:  # type: ignore[attr-defined]
        return partial(_shared, function)
    is_source = type(owner) in (random.Random, np.random.Generator, np.random.RandomState)
    return partial(draw, function) if is_source else None
