"""Python's standard library, and the tools that a claim file declares things with."""

import collections
import copy
import difflib
import functools
import heapq
import itertools
import json
import math
import operator
import os
import statistics
import time
import tomllib
from fractions import Fraction
from functools import partial
from typing import Any

from verify.exact import operators, tallies
from verify.exact.caches import cached
from verify.exact.calls import checked, home_of, owner_of, passed
from verify.exact.guards import Keyed, attribute, identity
from verify.exact.kinds import single_dispatch
from verify.exact.libraries import analysis, builtin, by_identity, draws, named
from verify.exact.libraries.array_calls import keeping_readings
from verify.exact.lookups import count, distinct, member
from verify.language.statements import compare, invert, negate
from verify.numbers.foreign import falsy_zero
from verify.numbers.recipes import RELATIONS

# Nothing in these computes with numbers. What they return is still looked at.
CHECKED = frozenset(
    """abc array ast base64 bisect calendar codecs collections contextlib copy csv difflib enum fnmatch fractions
    functools genericpath glob graphlib gzip hashlib heapq importlib inspect io itertools keyword logging operator os
    pathlib pickle posix posixpath pprint queue re shlex string sys textwrap types unicodedata warnings weakref
    zipfile""".split()  # noqa: SIM905
)
# These take classes and functions as data, or look at the frame that calls them. A strategy's values are made exact.
UNCHANGED = frozenset(("dataclasses", "typing", "hypothesis", "enum"))


def _cache(maxsize: Any = 128, typed: bool = False) -> Any:
    return cached(maxsize) if callable(maxsize) else partial(cached, maxsize=maxsize, typed=typed)


def _accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Any:
    return itertools.accumulate(iterable, passed(func) or operators.add, initial=initial)


def _progression(start: Any = 0, step: Any = 1) -> Any:
    if isinstance(start, int) and isinstance(step, int):
        return itertools.count(start, step)
    return _accumulate(itertools.repeat(step), initial=start)


def _sifting(function: Any) -> Any:
    """For `takewhile` and its kin, which take the truth of what their test gives."""
    return lambda test, items: function(lambda x: falsy_zero(x if test is None else passed(test)(x)), items)


def _method_caller(name: str, *arguments: Any, **options: Any) -> Any:
    return lambda owner: passed(getattr(owner, name))(*arguments, **options)


def _attribute_getter(*paths: str) -> Any:
    def get(owner: Any) -> Any:
        values = tuple(functools.reduce(attribute, path.split("."), owner) for path in paths)
        return values if len(paths) > 1 else values[0]

    return checked(get, "attrgetter")


def _defaultdict(factory: Any = None, *arguments: Any, **options: Any) -> Any:
    factory = int if factory is float else factory if factory is list else passed(factory)
    return distinct(tallies.defaultdict(factory, *arguments, **options))


def _most_common(function: Any, data: Any) -> Any:
    """They count with a dict, so the items are held to the rules for keys."""
    return function(tallies.Counter(iter(data)).elements())


_ARITHMETIC = {
    **{name: getattr(operators, name) for name in ("add", "sub", "mul", "floordiv", "mod", "lshift", "matmul", "xor")},
    "truediv": operators.div,
    "pow": operators.power,
    "and": operators.both,
    "or": operators.either,
}
_MOVERS = [
    *named(itertools, "chain combinations combinations_with_replacement cycle islice pairwise"),
    *named(itertools, "permutations product repeat tee zip_longest batched"),
    *named(collections, "OrderedDict ChainMap deque namedtuple"),
    *named(functools, "wraps update_wrapper total_ordering cached_property"),
    time.sleep,
    *named(math, "gcd lcm"),
    *named(statistics, "median_low median_high"),
]
FORMS = by_identity(
    {
        **builtin.FORMS,
        **{function: function for function in _MOVERS},
        **{getattr(math, name): form for name, form in analysis.MATH.items() if hasattr(math, name)},
        **{getattr(statistics, name): form for name, form in analysis.STATISTICS.items()},
        **{getattr(operator, f"__{name}__"): form for name, form in _ARITHMETIC.items()},
        **{
            (native := getattr(operator, f"i{name}")): partial(operators.in_place, form, native)
            for name, form in _ARITHMETIC.items()
        },
        **{function: partial(compare, relation) for relation, function in RELATIONS.items()},
        **{load: partial(checked(load), parse_float=builtin.real) for load in (json.load, json.loads)},
        **{load: partial(checked(load), parse_float=builtin.real) for load in (tomllib.load, tomllib.loads)},
        **{dump: dump for dump in (json.dump, json.dumps)},
        **{function: partial(_most_common, function) for function in named(statistics, "mode multimode")},
        statistics.NormalDist: analysis.normal,
        operator.neg: operators.neg,
        operator.not_: lambda x: negate(builtin.boolean(x)),
        operator.truth: builtin.boolean,
        operator.inv: invert,
        operator.invert: invert,
        operator.is_: lambda a, b: identity(a) is identity(b),
        operator.is_not: lambda a, b: identity(a) is not identity(b),
        operator.contains: lambda container, x: member(x, container),
        operator.getitem: lambda owner, index: Keyed(owner)[index],
        operator.setitem: lambda owner, index, value: Keyed(owner).__setitem__(index, value),
        operator.countOf: lambda items, x: count(list(items), x),
        collections.Counter: lambda items=None, /, **counts: tallies.Counter(items, **counts),
        functools.singledispatch: single_dispatch,
        functools.singledispatchmethod: None,
        operator.methodcaller: _method_caller,
        operator.attrgetter: _attribute_getter,
        **{function: keeping_readings(checked(function)) for function in (copy.copy, copy.deepcopy)},
        difflib.get_close_matches: None,  # it compares floats
        **dict.fromkeys(named(os, "urandom getrandom")),  # they draw with no seed
        heapq.nsmallest: partial(builtin.first_few, False),
        heapq.nlargest: partial(builtin.first_few, True),
        itertools.accumulate: _accumulate,
        itertools.count: _progression,
        itertools.compress: lambda data, selectors: itertools.compress(data, map(falsy_zero, selectors)),
        **{function: _sifting(function) for function in named(itertools, "takewhile dropwhile filterfalse")},
        collections.OrderedDict: lambda *items, **entries: distinct(collections.OrderedDict(*items, **entries)),
        collections.defaultdict: _defaultdict,
        functools.cache: partial(cached, maxsize=None),
        functools.lru_cache: _cache,
    }
)


def form_of(function: Any) -> Any:
    if id(function) in FORMS:
        return FORMS[id(function)]
    if owner_of(function) is Fraction and function.__name__ == "from_float":
        return builtin.from_float
    if isinstance(owner_of(function), type) and function.__name__ == "fromkeys":
        return lambda *arguments: distinct(function(*arguments))
    if type(owner_of(function)) is list and function.__name__ == "sort":
        return partial(builtin.sort, function.__self__)
    home = home_of(function)
    package = home.partition(".")[0].lstrip("_")
    if package in UNCHANGED or home.startswith("_pytest.mark") or _is_exception(function):
        return function
    if package == "random":
        return draws.form_of(function)
    if package == "builtins":
        # A method of a string, a list or the like. A float has none that a claim could reach.
        return None if owner_of(function) is None else checked(function)
    return checked(function) if package in CHECKED else None


def _is_exception(function: Any) -> bool:
    return isinstance(function, type) and issubclass(function, BaseException)
