"""Values with an arithmetic of their own: instances of a user's class, and flint's residues and polynomials."""

import operator
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import flint

from verify.numbers.state import misuse

# By name, since its power series are cut off after a few terms, and its balls round.
FLINT_NAMES = """fmpz fmpz_poly fmpz_mat fmpz_vec fmpz_mpoly fmpz_mpoly_ctx fmpz_mpoly_vec
    fmpq fmpq_poly fmpq_mat fmpq_vec fmpq_mpoly fmpq_mpoly_ctx fmpq_mpoly_vec
    nmod nmod_poly nmod_mat nmod_mpoly nmod_mpoly_ctx nmod_mpoly_vec
    fmpz_mod fmpz_mod_ctx fmpz_mod_poly fmpz_mod_poly_ctx fmpz_mod_mat fmpz_mod_mpoly fmpz_mod_mpoly_ctx
    fmpz_mod_mpoly_vec fq_default fq_default_ctx fq_default_poly fq_default_poly_ctx"""
FLINT_TYPES = frozenset(getattr(flint, name) for name in FLINT_NAMES.split() if hasattr(flint, name))
FLINT_STRUCTURES = FLINT_TYPES - {flint.fmpz, flint.fmpq}  # those two are plain numbers
OVER_RATIONALS: dict[type, Any] = {flint.fmpz_poly: flint.fmpq_poly, flint.fmpz_mat: flint.fmpq_mat}
RATIONAL_TYPES = (flint.fmpq, flint.fmpq_poly, flint.fmpq_mat)

ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow", "lshift", "matmul")
# Each binary operator's method, and the one that Python asks the right operand for.
REFLECTED = {f"__{name}__": f"__r{name}__" for name in ARITHMETIC}
REFLECTED |= {f"__{a}__": f"__{b}__" for a, b in zip("lt le eq ne ge gt".split(), "gt ge eq ne le lt".split())}  # noqa: SIM905
OPERATORS = frozenset((*REFLECTED, *REFLECTED.values(), "__neg__", "__abs__"))
LIBRARIES = sys.stdlib_module_names | {"verify", "numpy", "networkx", "flint", "sympy", "gmpy2"}


def own_operators(x: Any) -> frozenset[str]:
    """Those that the user has written for its class. They hold even if it derives from `int` or `Fraction`."""
    kind: Any = type(x)
    return _written_for(kind)


@lru_cache(maxsize=1024)
def _written_for(kind: Any) -> frozenset[str]:
    bases = [base for base in kind.__mro__ if str(base.__module__).partition(".")[0] not in LIBRARIES]
    return OPERATORS.intersection(name for base in bases for name in vars(base))


def flint_operation(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """An operator on operands that flint can read."""
    if isinstance(a, RATIONAL_TYPES) or isinstance(b, RATIONAL_TYPES):
        a, b = (OVER_RATIONALS[type(x)](x) if type(x) in OVER_RATIONALS else x for x in (a, b))
    try:
        if operation in (operator.eq, operator.ne) and type(a) is not type(b):
            if hasattr(a, "nrows") != hasattr(b, "nrows") and any(type(x) is int and x == 0 for x in (a, b)):
                matrix = a if hasattr(a, "nrows") else b
                return operation(matrix, matrix * 0)
            # flint calls unequal whatever it cannot convert, but it refuses to subtract it.
            difference = a - b
            return operation(difference, difference * 0)
        return operation(a, b)
    except TypeError:
        kinds = " and ".join(type(x).__name__ for x in (a, b))
        misuse(f"flint has no such operation between {kinds}. Convert one of them to the type of the other.")
