"""The methods of flint's exact types that a claim may call. Each is compared with its definition in a test.

flint leaves many a condition to its caller, and where one fails it answers wrongly or ends the process.
Its operators are in `numbers/foreign.py`.
"""

import inspect
import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import flint

from verify.exact.admission import admit
from verify.exact.calls import CONTAINERS, callee, name_of, owner_of
from verify.exact.libraries.integers import Unaudited, is_prime, need, rational
from verify.exact.stores import CONVERTING
from verify.language.readings import is_first_reading
from verify.numbers.foreign import FLINT_STRUCTURES, is_divisor, modulus_of
from verify.numbers.state import state
from verify.numbers.values import exact, for_flint, require

MAKE, CALL = "__new__", "__call__"
# `gcd/1` takes one argument at most. Further ones are options, which may ask for a partial answer.
POLYNOMIAL = f"""{MAKE}/2 {CALL}/1 coeffs degree length leading_coefficient derivative is_zero is_one is_constant
    gcd/1 factor factor_squarefree roots resultant/1 discriminant truncate/1 left_shift/1 right_shift/1 mul_low/2
    pow_trunc/2"""
MODULAR = f"{POLYNOMIAL} modulus xgcd/1 compose/1 pow_mod/2 reverse"
MATRIX = f"{MAKE}/4 nrows ncols entries tolist table transpose det rank inv solve/1 charpoly minpoly"
SEVERAL = f"""{CALL}/99 to_dict coeffs monoms degrees total_degree is_zero is_one is_constant leading_coefficient
    derivative/1 subs/1 compose/99 gcd/1 factor"""
RING = "get/2 gens gen/1 nvars constant/1 from_dict/1"
LISTED = {
    "fmpz": f"""{MAKE}/1 bit_length is_zero is_prime is_probable_prime is_square is_perfect_power factor euler_phi
        moebius_mu divisor_sigma/1 gcd/1 lcm/1 jacobi/1 isqrt sqrt sqrtrem root/1 sqrtmod/1 rising/1 partitions_p
        fac_ui/1 fib_ui/1 bin_uiui/2 primorial_ui/1 bell_number/1 euler_number/1 stirling_s1/2 stirling_s2/2""",
    "fmpq": f"{MAKE}/2 numer denom is_zero floor ceil gcd/1 sqrt bernoulli/1 harmonic/1 dedekind_sum/2",
    "nmod": f"{MAKE}/2 modulus is_zero sqrt",
    "fmpz_mod_ctx": f"{MAKE}/1 {CALL}/1 modulus is_prime zero one",
    "fmpz_mod": f"{MAKE}/2 is_zero is_one is_unit inverse sqrt discrete_log/1",
    "fq_default_ctx": f"{MAKE}/3 {CALL}/1 characteristic degree order modulus gen zero one",
    "fq_default": "to_list is_zero is_one is_square inverse sqrt frobenius/1 trace norm",
    "fmpz_poly": f"{POLYNOMIAL} content sqrt inflate/1 cyclotomic/1 is_cyclotomic chebyshev_t/1 chebyshev_u/1",
    "fmpq_poly": f"{POLYNOMIAL} numer denom xgcd/1 integral sqrt bernoulli_poly/1 euler_poly/1 legendre_p/1",
    "nmod_poly": MODULAR,
    "fmpz_mod_poly_ctx": f"{MAKE}/1 {CALL}/1 modulus gen zero one",
    "fmpz_mod_poly": f"{MODULAR} monic is_irreducible is_squarefree",
    "fmpz_mat": f"{MATRIX} nullspace hnf snf is_zero is_one is_square",
    "fmpq_mat": f"{MATRIX} rref hilbert/2",
    "nmod_mat": f"{MATRIX} modulus rref nullspace",
    "fmpz_mod_mat": f"{MATRIX} modulus rref",
    "fmpz_mpoly_ctx": RING,
    "fmpq_mpoly_ctx": RING,
    "fmpz_mpoly": SEVERAL,
    "fmpq_mpoly": SEVERAL,
}
OPTIONS = frozenset(("modulus", "degree", "var", "names", "ordering"))  # of what makes a field or a ring
MOST_ARGUMENTS = {
    (getattr(flint, kind), name): int(count or 0)
    for kind, methods in LISTED.items()
    for name, _, count in (method.partition("/") for method in methods.split())
}


def _is_over_field(x: Any, *_: Any) -> bool:
    return (modulus := modulus_of(x)) is None or is_prime(modulus)


# Each test is given the object and the arguments.
NEEDS: list[tuple[str, str, Callable[..., Any]]] = [
    ("euler_phi moebius_mu divisor_sigma", "for a positive integer", lambda n, *_: n > 0),
    ("factor factor_squarefree roots is_squarefree discrete_log", "for what is not zero", lambda x, *_: x != 0),
    ("jacobi", "for an odd positive modulus", lambda _, n: n > 0 and n % 2),
    ("sqrtmod", "for a prime modulus", lambda _, p: is_prime(p)),
    ("dedekind_sum", "for h coprime to a positive k", lambda _, h, k: k > 0 and math.gcd(h, k) == 1),
    ("cyclotomic inflate", "for a positive integer", lambda _, n: n > 0),
    ("divisor_sigma truncate left_shift right_shift mul_low pow_trunc", "from 0 up", lambda *given: given[-1] >= 0),
    ("discriminant is_irreducible", "for a polynomial that is not constant", lambda f: f.degree() > 0),
    ("pow_mod", "modulo a polynomial whose leading coefficient has an inverse", lambda f, _, g: is_divisor(f * 0 + g)),
    (
        """sqrt discrete_log gcd xgcd factor factor_squarefree roots resultant discriminant monic is_irreducible
        is_squarefree rank inv solve rref nullspace charpoly minpoly""",
        "for a prime modulus",
        _is_over_field,
    ),
]
CONDITIONS = {
    name: [(scope, test) for names, scope, test in NEEDS if name in names.split()] for _, name in MOST_ARGUMENTS
}


def _factors(n: Any) -> list[tuple[Any, int]]:
    """flint may list a prime twice, and its own functions of the factors then go wrong."""
    exponents: Counter[Any] = Counter()
    for prime, exponent in n.factor():
        exponents[prime] += exponent
    return sorted(exponents.items())


def _multiplicative(at_power: Callable[..., Any]) -> Callable[..., Any]:
    return lambda n, *rest: math.prod((at_power(p, e, *rest) for p, e in _factors(n)), start=flint.fmpz(1))


def _discrete_log(base: Any, x: Any) -> Any:
    """If there is none, flint gives a number all the same, or ends the process."""
    order = flint.fmpz(int(base * 0 - 1))  # of the whole group, at first
    for prime, _ in _factors(order):
        while order % prime == 0 and base ** (order // prime) == 1:
            order //= prime
    require(bool((base * 0 + x) ** order == 1), "a discrete logarithm that does not exist")
    return base.discrete_log(x) % order


def _in_prime_field(name: str, x: Any) -> Any:
    """flint gives the trace and the norm as integers, whose sums and products are no longer reduced."""
    value = getattr(x, name)()
    refusal = f"The {name} may be meant as an integer or in the field F. Write int(x.{name}()), or F(int(x.{name}()))."
    return value if not state.guarded or is_first_reading(f"a {name} has two readings", refusal) else x * 0 + value


FORMS: dict[str, Callable[..., Any]] = {
    **{name: partial(_in_prime_field, name) for name in ("trace", "norm")},
    "discrete_log": _discrete_log,
    "is_zero": lambda x: x == x * 0,  # flint says that the number 0 is not
    "inverse": lambda x: x**-1,  # that of 0 would end the process
    "pow_trunc": lambda f, e, n: f.pow_trunc(e, n) if e else (f**0).truncate(n),  # flint may take 0**0 for 0
    "factor": lambda x: _factors(x) if type(x) is flint.fmpz else x.factor(),
    "euler_phi": _multiplicative(lambda p, e: p ** (e - 1) * (p - 1)),
    "moebius_mu": _multiplicative(lambda p, e: -1 if e == 1 else 0),
    "divisor_sigma": _multiplicative(lambda p, e, k: sum(p ** (i * k) for i in range(e + 1))),
}


def _native(x: Any) -> Any:
    """With our numbers as flint's own."""
    if type(x) is int or type(x) in FLINT_STRUCTURES:
        return x
    if hasattr(x, "tolist") and hasattr(x, "flat"):
        return _native(x.tolist())
    if type(x) in (list, tuple):
        return type(x)(map(_native, x))
    if type(x) is dict:
        return {_native(key): _native(value) for key, value in x.items()}
    return x if exact(x) is NotImplemented else for_flint(rational(x))


def _call(function: Any, owner: Any, name: str, most: int, /, *arguments: Any, **options: Any) -> Any:
    arguments, options = _native(arguments), _native(options)
    try:
        takes_options = name in (MAKE, "get") and OPTIONS.issuperset(options)
        need(len(arguments) <= most and (takes_options or not options), "without options")
        need(len({modulus_of(x) for x in (owner, *arguments)} - {None}) <= 1, "within one modulus")
        need(owner is not flint.nmod or arguments[1:] != (0,), "for a positive modulus")
        for scope, test in CONDITIONS[name]:
            need(test(owner, *arguments), scope)
    except Unaudited as scope:
        if state.guarded:
            scope.refuse(name_of(function))
    value = (partial(FORMS[name], owner) if name in FORMS else function)(*arguments, **options)
    if name.startswith("is_") and name != "is_cyclotomic":  # which gives the index; the rest may give 0 or 1
        return bool(value)
    return admit(value, f"flint's {name}")


def form_of(function: Any) -> Any:
    if not state.flint:
        state.flint = True
        CONVERTING.update(kind for kind in CONTAINERS if issubclass(kind, dict))
    owner = owner_of(function)
    if owner is not None:
        name = function.__name__
    elif isinstance(function, type):
        owner, name = function, MAKE
    elif type(function) in FLINT_STRUCTURES:  # a polynomial or a ring
        owner, name = function, CALL
    else:  # a static method, or a method that is yet to be given its object
        kind, _, name = getattr(function, "__qualname__", "").partition(".")
        owner = getattr(flint, kind, None)
        if (owner, name) not in MOST_ARGUMENTS or getattr(owner, name) is not function:
            return None
        if not isinstance(inspect.getattr_static(owner, name), staticmethod):
            return lambda x, *arguments, **options: callee(getattr(x, name))(*arguments, **options)
    most = MOST_ARGUMENTS.get((owner if isinstance(owner, type) else type(owner), name))
    return None if most is None else partial(_call, function, owner, name, most)
