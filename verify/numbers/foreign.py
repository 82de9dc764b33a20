"""Values with an arithmetic of their own: instances of a user's class, and flint's residues and polynomials."""

import math
import numbers
import operator
import sys
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import flint
import numpy as np

from verify.numbers.state import misuse

# By name, since its power series are cut off after a few terms, and its balls round.
FLINT_NAMES = """fmpz fmpz_poly fmpz_mat fmpz_mpoly fmpz_mpoly_ctx fmpq fmpq_poly fmpq_mat fmpq_mpoly fmpq_mpoly_ctx
    nmod nmod_poly nmod_mat fmpz_mod fmpz_mod_ctx fmpz_mod_poly fmpz_mod_poly_ctx fmpz_mod_mat
    fq_default fq_default_ctx"""
FLINT_TYPES = frozenset(getattr(flint, name) for name in FLINT_NAMES.split() if hasattr(flint, name))
FLINT_STRUCTURES = FLINT_TYPES - {flint.fmpz, flint.fmpq}  # those two are plain numbers
OVER_RATIONALS: dict[type, Any] = {flint.fmpz_poly: flint.fmpq_poly, flint.fmpz_mat: flint.fmpq_mat}
RATIONAL_TYPES = (flint.fmpq, flint.fmpq_poly, flint.fmpq_mat)
RESIDUES = (flint.nmod, flint.fmpz_mod)
MODULAR_POLYNOMIALS = (flint.nmod_poly, flint.fmpz_mod_poly)
MODULAR_MATRICES = (flint.nmod_mat, flint.fmpz_mod_mat)
FLINT_MATRICES = (flint.fmpz_mat, flint.fmpq_mat, *MODULAR_MATRICES)
WITH_ENTRIES = FLINT_STRUCTURES - {*RESIDUES, flint.fq_default}  # polynomials and matrices
WITH_MODULUS = frozenset((flint.nmod, *MODULAR_POLYNOMIALS, *MODULAR_MATRICES))
INTEGER_POLYNOMIALS = (flint.fmpz_poly, flint.fmpz_mpoly)
DIVISIONS = (operator.truediv, operator.floordiv, operator.mod)
NO_DIVISOR = (
    "Division with remainder needs a divisor whose leading coefficient has an inverse. Use flint.fmpq_poly, or a prime "
    "modulus."
)

ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow", "lshift", "matmul")
# Each binary operator's method, and the one that Python asks the right operand for.
REFLECTED = {f"__{name}__": f"__r{name}__" for name in ARITHMETIC}
REFLECTED |= {f"__{a}__": f"__{b}__" for a, b in zip("lt le eq ne ge gt".split(), "gt ge eq ne le lt".split())}  # noqa: SIM905
OPERATORS = frozenset((*REFLECTED, *REFLECTED.values(), "__neg__", "__abs__", "conjugate"))
LIBRARIES = sys.stdlib_module_names | {"verify", "numpy", "networkx", "flint", "sympy", "gmpy2"}


def own_operators(x: Any) -> frozenset[str]:
    """Those that the user has written for its class. They hold even if it derives from `int` or `Fraction`."""
    kind: Any = type(x)
    return _written_for(kind)


@lru_cache(maxsize=1024)
def _written_for(kind: Any) -> frozenset[str]:
    bases = [base for base in kind.__mro__ if str(base.__module__).partition(".")[0] not in LIBRARIES]
    return OPERATORS.intersection(name for base in bases for name in vars(base))


def by_reflected(operation: Callable[[Any, Any], Any], ours: Any, other: Any) -> Any:
    """The user's operator on the right comes before ours, as it comes before int's. NotImplemented if there is none."""
    kind: Any = type(other)
    if (own := _written_for(kind)) and (name := REFLECTED[f"__{operation.__name__}__"]) in own:
        return getattr(other, name)(ours)
    return NotImplemented


def require_real(entries: Iterable[Any], what: str) -> None:
    """For what is right only of real numbers. A class of the user's may stand for complex ones."""
    for x in entries:
        if own_operators(x):
            misuse(f"{what} takes real numbers, and a {type(x).__name__} may not be one. Write out its formula.")


def conjugate(x: Any) -> Any:
    if "conjugate" in own_operators(x):
        return x.conjugate()
    if type(x) is flint.fq_default or (own_operators(x) and not isinstance(x, numbers.Real)):
        misuse(f"A {type(x).__name__} has no method conjugate. Write out what is meant.")
    return x if own_operators(x) else +x


def falsy_zero(x: Any) -> Any:
    """For a value whose truth is about to be taken. flint counts the zero of a finite field as true."""
    return 0 if type(x) is flint.fq_default and x == 0 else x


def refuse_in_array(x: Any) -> None:
    """numpy would take a polynomial for the list of its coefficients, and a matrix for one entry."""
    if type(x) in WITH_ENTRIES:
        misuse(
            f"numpy would misread a {type(x).__name__}. Give it f.coeffs() or M.tolist(); or keep flint's polynomials "
            "and matrices in lists, with sum and math.prod."
        )
    for item in x if isinstance(x, list | tuple) else ():
        refuse_in_array(item)


def refuse_taken_apart(x: Any, depth: int) -> None:
    """numpy goes up to so many levels into x. A sequence with operators of its own may be meant as one value."""
    if type(x) is not list:
        if isinstance(x, np.ndarray | dict) or not (hasattr(type(x), "__len__") and hasattr(type(x), "__getitem__")):
            return
        if own_operators(x):
            misuse(
                f"numpy would take a {type(x).__name__} apart, and ignore its operators. For its entries, write "
                "list(x). To keep it whole, use lists with sum and math.prod, or a class that is no sequence."
            )
    for row in x if depth > 1 else ():
        refuse_taken_apart(row, depth - 1)


def modulus_of(x: Any) -> int | None:
    if type(x) is flint.fmpz_mod:  # which does not tell it
        return int(x * 0 - 1) + 1
    return int(x.modulus()) if type(x) in WITH_MODULUS else None


def is_divisor(f: Any) -> bool:
    """Whether the leading coefficient of a polynomial has an inverse, modulo its modulus or among the integers."""
    return not f.is_zero() and math.gcd(int(f.leading_coefficient()), modulus_of(f) or 0) == 1


def _divided(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """Where the divisor has no inverse, flint picks one of several quotients, or ends the process."""
    kinds = {type(a), type(b)}
    if kinds.issubset((*RESIDUES, int, flint.fmpq)) and operation is operator.truediv:
        return a * (a * 0 + b) ** -1
    if kinds.intersection(MODULAR_POLYNOMIALS):
        divisor = a * 0 + b
        if divisor.is_zero():
            raise ZeroDivisionError("division by zero")
        if not is_divisor(divisor):
            misuse(NO_DIVISOR)
    elif type(a) in (flint.fmpq_poly, flint.fmpq_mpoly) and type(b) is int and operation is operator.mod:
        misuse("Over the rationals, the remainder by a number is always 0. To reduce coefficients, take f.numer().")
    elif type(a) is flint.fmpz_mat and type(b) is int and b and any(entry % b for entry in a.entries()):
        a = flint.fmpq_mat(a)
    elif type(a) is flint.fmpz_poly and type(b) is int and b and operation is operator.truediv and a.content() % b:
        # Over the rationals, a later % 2 would no longer reduce its coefficients.
        misuse("This quotient has coefficients that are not whole. Use flint.fmpq_poly.")
    elif kinds.issubset((*INTEGER_POLYNOMIALS, int)) and operation is not operator.truediv:
        if type(a) is flint.fmpz_poly and type(b) is int and b:
            return flint.fmpz_poly([operation(c, b) for c in a.coeffs()])
        if not (a % b).is_zero() and not is_divisor(a * 0 + b):
            misuse(NO_DIVISOR)
    return operation(a, b)


def _compared(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """flint calls unequal whatever it cannot convert, such as a residue of another modulus. It will not subtract it."""
    shapes = [(x.nrows(), x.ncols()) for x in (a, b) if hasattr(x, "nrows")]
    if len(shapes) == 1 and any(type(x) is int and x == 0 for x in (a, b)):
        difference = a if hasattr(a, "nrows") else b
    elif len(set(shapes)) == 2 or (type(a) is type(b) and not hasattr(a, "__sub__")):
        return operation(a, b)
    else:
        difference = a - b
    return operation(difference, difference * 0)


def flint_operation(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """An operator on operands that flint can read."""
    if isinstance(a, RATIONAL_TYPES) or isinstance(b, RATIONAL_TYPES):
        a, b = (OVER_RATIONALS[type(x)](x) if type(x) in OVER_RATIONALS else x for x in (a, b))
    try:
        if operation in (operator.eq, operator.ne):
            return _compared(operation, a, b)
        if operation in DIVISIONS:
            return _divided(operation, a, b)
        if operation is operator.pow and type(a) in (flint.fmpz_mat, flint.fmpq_mat) and b < 0:
            return flint.fmpq_mat(a).inv() ** -b
        is_inverse = operation is operator.pow and isinstance(a, MODULAR_MATRICES) and b < 0
        if is_inverse and not flint.fmpz(a.modulus()).is_prime():
            misuse("flint inverts a matrix only modulo a prime. Invert a flint.fmpq_mat, and reduce its entries.")
        return operation(a, b)
    except TypeError:
        kinds = " and ".join(type(x).__name__ for x in (a, b))
        misuse(f"flint has no such operation between {kinds}. Convert one of them to the type of the other.")
