"""The functions of sympy that a claim may call, and on what. Each is compared with its definition in a test."""

import inspect
import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import chain, repeat
from types import GeneratorType
from typing import Any, NamedTuple

import numpy as np
import sympy
from sympy.core import intfunc
from sympy.discrete import recurrences
from sympy.functions.combinatorial import numbers
from sympy.ntheory import factor_, generate, modular, multinomial, primetest, residue_ntheory
from sympy.utilities import iterables

from verify.exact.admission import admit
from verify.exact.calls import checked, name_of, owner_of, passed
from verify.exact.libraries import analysis, by_identity, named
from verify.exact.libraries.integers import (
    Reader,
    Unaudited,
    above_one,
    integer,
    is_prime,
    natural,
    need,
    nonzero,
    nonzero_rational,
    positive,
    rational,
    rounded_down,
    rounded_up,
)
from verify.exact.libraries.sympy_forms import FORMS, common
from verify.language.edges import Edge
from verify.numbers import special
from verify.numbers.functions import maximum, minimum
from verify.numbers.state import state
from verify.numbers.values import Ball, Q, require

# A name stands for what each of these modules has under it: the function itself first, and then its older aliases.
HOMES = (
    *(sympy, numbers, sympy.ntheory, factor_, generate, modular, multinomial, primetest, residue_ntheory),
    *(intfunc, recurrences, iterables),
)
GROUPS = (list, tuple, frozenset)


class Takes(NamedTuple):
    """How to read the leading arguments, any further ones, and the options. Other options are refused."""

    leading: tuple[Reader, ...]
    rest: Reader | None
    options: dict[str, Reader]


def takes(*leading: Reader, rest: Reader | None = None, **options: Reader) -> Takes:
    return Takes(leading, rest, options)


def anything(x: Any) -> Any:
    return x.tolist() if isinstance(x, np.ndarray) else x


def item(x: Any) -> Any:
    """Numbers, text and collections of them, which sympy can compare and put in order."""
    x = anything(x)
    if isinstance(x, str) or x is None:
        return x
    if not isinstance(x, Iterable):
        return rational(x)
    need(isinstance(x, (*GROUPS, set)) and not isinstance(x, Edge), "for numbers, text, and lists or sets of them")
    return next((kind for kind in GROUPS if isinstance(x, kind)), frozenset)(map(item, x))


def plain(x: Any) -> Any:
    """Some items, in any collection."""
    need(isinstance(x, Iterable) and not isinstance(x, dict), "for a list of items")
    return x if isinstance(x, str) else (tuple if isinstance(x, tuple) else list)(map(item, anything(x)))


def items(x: Any) -> list[Any]:
    """A multiset. A dict gives the count of each item."""
    if isinstance(x, dict):
        return [item(key) for key, count in x.items() for _ in range(natural(count))]
    return list(plain(x))


def size_or_items(x: Any) -> Any:
    """sympy fails on no items, but not on the size 0."""
    return (items(x) or 0) if isinstance(x, Iterable) else natural(x)


def each(read: Reader) -> Reader:
    return lambda values: [read(x) for x in values]


def terms(cf: Any) -> Any:
    """Of a continued fraction. They may go on for ever, or end in a list that repeats."""
    read = (terms(x) if isinstance(x, list) else sympy.Rational(rational(x)) for x in cf)
    return read if isinstance(cf, Iterator) else list(read)


LISTED = {
    "Integer": takes(lambda x: x if isinstance(x, str) else math.trunc(rational(x))),
    "Rational": takes(lambda x: x if isinstance(x, str) else rational(x), rational),
    # Primes.
    "prime composite mersenne_prime_exponent": takes(positive),
    "primepi compositepi": takes(rounded_down),
    "nextprime": takes(rounded_down, positive),
    "prevprime": takes(rounded_up),
    "primerange": takes(rounded_up, rounded_up),
    "primorial": takes(rational, bool),
    "is_mersenne_prime is_square is_perfect is_carmichael proth_test": takes(integer),
    "is_lucas_prp is_strong_lucas_prp is_extra_strong_lucas_prp": takes(integer),
    "mr": takes(integer, each(positive)),
    "find_carmichael_numbers_in_range": takes(natural, natural),
    "find_first_n_carmichaels": takes(natural),
    # Divisors. Every integer divides 0, though sympy says that none does.
    "factorint": takes(nonzero, multiple=bool),
    "factorrat": takes(nonzero_rational),
    "primefactors udivisor_count": takes(nonzero),
    "divisors": takes(nonzero, bool, bool),
    "proper_divisors udivisors": takes(nonzero, bool),
    "divisor_count": takes(nonzero, positive, bool),
    "proper_divisor_count": takes(nonzero, positive),
    "totient reduced_totient mobius primenu primeomega smoothness": takes(positive),
    "abundance is_abundant is_deficient antidivisors antidivisor_count": takes(positive),
    "divisor_sigma": takes(positive, integer),
    "udivisor_sigma": takes(positive, natural),
    "is_amicable": takes(positive, positive),
    "core integer_log": takes(positive, above_one),
    "multiplicity": takes(above_one, nonzero_rational),
    "multiplicity_in_factorial": takes(above_one, natural),
    "perfect_power": takes(rational, each(integer), bool),
    "igcd ilcm": takes(rest=integer),
    "gcdex igcdex": takes(integer, integer),
    # Roots and digits.
    "isqrt": takes(lambda x: natural(rounded_down(x))),
    "integer_nthroot": takes(natural, positive),
    "trailing": takes(nonzero),
    "digits": takes(integer, above_one, positive),
    "num_digits count_digits is_palindromic": takes(integer, above_one),
    "dra drm": takes(natural, above_one),
    # Residues.
    "mod_inverse": takes(integer, nonzero),
    "legendre_symbol jacobi_symbol kronecker_symbol": takes(integer, integer),
    "n_order is_primitive_root is_quad_residue sqrt_mod_iter symmetric_residue": takes(integer, positive),
    "primitive_root quadratic_residues": takes(positive),
    "sqrt_mod": takes(integer, positive, bool),
    "is_nthpow_residue": takes(integer, positive, positive),
    "nthroot_mod": takes(integer, positive, positive, bool),
    "discrete_log": takes(positive, integer, integer),
    "quadratic_congruence": takes(integer, integer, integer, above_one),
    "binomial_mod": takes(natural, integer, positive),
    "crt": takes(each(positive), each(integer), bool, bool),
    "solve_congruence": takes(rest=each(integer), symmetric=bool),
    # Fractions.
    "continued_fraction continued_fraction_iterator": takes(rational),
    "continued_fraction_periodic": takes(integer, nonzero, natural, integer),
    "continued_fraction_convergents continued_fraction_reduce": takes(terms),
    "egyptian_fraction": takes(rational, str),
    # Sequences and counts. A second argument of a sequence is the point at which to take its polynomial.
    "factorial factorial2 lucas partition npartitions": takes(integer),
    "subfactorial catalan andre tribonacci genocchi binomial_coefficients binomial_coefficients_list": takes(natural),
    "binomial rf ff RisingFactorial FallingFactorial": takes(rational, integer),
    "fibonacci": takes(integer, rational),
    "bernoulli euler bell": takes(natural, rational),
    "harmonic": takes(natural, integer),
    "stirling": takes(natural, integer, kind=positive, signed=bool),
    "multinomial_coefficients": takes(natural, natural),
    "nC nP": takes(size_or_items, natural, bool),
    "nT multiset_partitions": takes(size_or_items, natural),
    "linrec": takes(each(rational), each(rational), natural),
    # Arrangements.
    "partitions": takes(integer, natural, natural, bool),
    "ordered_partitions": takes(integer, natural, bool),
    "binary_partitions generate_bell": takes(positive),
    "generate_involutions": takes(natural),
    "necklaces": takes(natural, natural, bool),
    "bracelets": takes(natural, natural),
    "multiset_permutations multiset_combinations": takes(items, natural),
    "nD multiset_derangements generate_derangements": takes(items),
    "subsets variations": takes(list, natural, bool),
    "kbins sequence_partitions": takes(anything, positive),
    "rotate_left rotate_right": takes(anything, integer),
    "flatten prefixes postfixes rotations": takes(anything),
    "multiset has_dups uniq runs permute_signs signed_permutations": takes(plain),
    "group minlex": takes(plain, bool),
    "iproduct": takes(rest=anything),
    "sift": takes(anything, passed),
}
FRACTIONS = ("Rational", "harmonic", "bernoulli")  # they give a `Q` even if it is whole, so that it has .p and .q
SEQUENCE_PALINDROME = takes(plain)  # a second function of that name, in `iterables`
SIEVE = {
    "primerange totientrange mobiusrange": takes(rounded_up, rounded_up),
    "extend extend_to_no search": takes(integer),
}
# These read their own arguments.
DIRECT = {
    "Symbol": checked(sympy.Symbol),  # for a trusted function; every operator refuses one
    "symbols": checked(sympy.symbols),
    "isprime": is_prime,
    "prod": analysis.product,
    "floor": analysis.REAL["floor"],
    "ceiling": analysis.REAL["ceil"],
}
# A trusted function gets sympy's own, to build its expressions with.
REAL = {
    "gcd": partial(common, math.gcd),
    "lcm": partial(common, math.lcm),
    **{name: analysis.REAL[name] for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "atan")},
    **{name: getattr(special, name) for name in special.NAMES},
    "Abs": analysis.REAL["fabs"],
    "sign": analysis.sign,
    "Min": minimum,
    "Max": maximum,
}


def _snapshot(x: Any) -> Any:
    """Some of sympy's generators yield one list again and again, and change it in between."""
    if type(x) in (list, tuple):
        return type(x)(map(_snapshot, x))
    return x.copy() if type(x) in (dict, set) else x


def _unaudited(_: Any) -> None:
    need(False, "without this option or further argument")


def _readers(function: Any, listed: Takes) -> tuple[list[Reader], dict[str, Reader]]:
    """By position, and by name. None may stand for an argument whose default it is."""
    if isinstance(function, type) or listed.rest:
        return list(listed.leading), listed.options
    parameters = inspect.signature(function).parameters
    by_name = dict(zip(parameters, listed.leading)) | listed.options
    for name, read in by_name.items():
        if parameters[name].default is None:
            by_name[name] = partial(lambda read, x: None if x is None else read(x), read)
    return list(by_name.values())[: len(listed.leading)], by_name


def _audited(theirs: Any, function: Any, listed: Takes) -> Callable[..., Any]:
    by_position, by_name = _readers(function, listed)
    further, name = repeat(listed.rest or _unaudited), name_of(theirs)
    is_question, is_fraction = theirs.__name__.startswith("is_"), theirs.__name__ in FRACTIONS

    def call(*arguments: Any, **options: Any) -> Any:
        try:
            values = [read(x) for read, x in zip(chain(by_position, further), arguments)]
            value = function(*values, **{key: by_name.get(key, _unaudited)(x) for key, x in options.items()})
        except Unaudited as scope:
            if state.guarded:
                scope.refuse(name)
            value = theirs(*(rational(x) if type(x) is Q else x for x in arguments), **options)
        if state.guarded:
            require(value is not sympy.zoo and value is not sympy.nan, f"{name} where it has no value")
        if type(value) is GeneratorType:
            value = (_snapshot(x) for x in value)
        value = admit(value, name)
        return bool(value) if is_question else Q(value) if is_fraction and type(value) is int else value

    return call


def _numerically(ours: Any, theirs: Any, /, *arguments: Any, **options: Any) -> Any:
    """Within a claim, a function of sympy's gives a number and not an expression."""
    if not state.guarded:
        return theirs(*arguments, **options)
    value = ours(*arguments, **options)
    if isinstance(value, Ball) and state.recorder is not None:
        state.recorder.expects_algebra = True
    return value


def _makers() -> Iterator[tuple[Any, Callable[[], Any]]]:
    for names, listed in LISTED.items():
        for name in names.split():
            aliases = [function for home in HOMES for function in named(home, name) if callable(function)]
            for alias in aliases:
                yield alias, partial(_audited, alias, FORMS.get(name, aliases[0]), listed)
    palindrome = iterables.is_palindromic
    yield palindrome, partial(_audited, palindrome, palindrome, SEQUENCE_PALINDROME)
    for names, listed in SIEVE.items():
        for method in named(sympy.sieve, names):
            yield method.__func__, partial(_audited, method, FORMS.get(method.__name__, method), listed)


MAKERS = by_identity({function: cache(make) for function, make in _makers()})  # a form is made when first called for
READY = by_identity(
    {getattr(sympy, name): form for name, form in DIRECT.items()}
    | {getattr(sympy, name): partial(_numerically, form, getattr(sympy, name)) for name, form in REAL.items()}
)

# For long numbers, all of sympy's number theory asks this test, which is not known to be a proof.
_is_probable_prime = primetest.is_strong_bpsw_prp
primetest.is_strong_bpsw_prp = lambda n: _is_probable_prime(n) and (not state.guarded or is_prime(n))


def form_of(function: Any) -> Any:
    key = id(function.__func__ if owner_of(function) is sympy.sieve else function)
    return MAKERS[key]() if key in MAKERS else READY.get(key)
