"""All that a claim may take from numpy and Python's own numerical modules, against the library itself.

The lists that allow a function drive the audit, so nothing can be listed and not be audited. For a longer run with
other data, set AUDIT_SCALE to 4 or so.
"""

import bisect
import heapq
import inspect
import itertools
import math
import operator
import os
import random
import re
import statistics

import numpy as np
import pytest

from tests.exact import expressions, numpy_calls
from tests.exact.differential import ENTRIES, MODES, SHAPES, Audit, draw, has_infinite_entry, in_claim, widen
from verify.exact.libraries import arrays, builtin, standard
from verify.exact.libraries.array_options import PARAMETERS

SCALE = int(os.environ.get("AUDIT_SCALE", "1"))
PER_PARAMETER, PER_EXPRESSION, PER_COMPOSITION = 3 * SCALE, 15 * SCALE, 2 * SCALE  # answers that are compared
MAX_SHOWN = 20
MAX_TRIES = 300  # for each answer, since the library rejects most data for some functions
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::RuntimeWarning")
LISTED = list(numpy_calls.listed())
SINGLES = [
    *expressions.OPERATORS,
    *expressions.UNRESTRICTED,
    *expressions.BUILTINS,
    *expressions.OPTIONS,
    *expressions.TOOLS,
    *expressions.STANDARD,
]


@pytest.fixture
def audit():
    audit = Audit()
    yield audit
    assert not audit.wrong, "\n".join(sorted(audit.wrong, key=len)[:MAX_SHOWN])
    assert all(audit.answered[mode] for mode in MODES)


def _answers(attempt, count):
    """How many of the attempts gave something to compare, up to `count`."""
    attempts = (attempt() for _ in range(MAX_TRIES * max(count // 3, 1)))
    return sum(itertools.islice(filter(None, attempts), count))


def _call(audit, source, function, parameter):
    call = numpy_calls.arguments(source, function, parameter)
    if re.search(numpy_calls.LAPACK, function.source) and has_infinite_entry(call):
        return False
    has_it = parameter in (None, *call["options"], *function.parameters.in_order[: len(call["given"])])
    return has_it and audit.compare(function.source, call, numpy_calls.widened(function, call))


def test_each_function_of_numpy_with_each_parameter(audit):
    source, compared = random.Random(SCALE), set()
    for function in LISTED:
        for parameter in (None, *function.parameters.names):
            if _answers(lambda f=function, p=parameter: _call(audit, source, f, p), PER_PARAMETER):
                compared |= {(function.name, parameter), function.spelling}
    assert {(f.name, parameter) for f in LISTED for parameter in f.parameters.names} - compared == set()
    assert {f.spelling for f in LISTED if not f.name.startswith("ufunc.")} - compared == set()
    assert {f.spelling for f in LISTED if f.name == "ufunc.__call__"} - compared == set()


def test_each_function_of_numpy_where_infinities_meet(audit, monkeypatch):
    for kind in ("integer", "rational", "irrational", "infinite"):
        monkeypatch.setitem(ENTRIES, kind, [math.inf, -math.inf, math.inf, 1.5])
    source = random.Random(SCALE)
    for function, _ in itertools.product(LISTED, range(PER_EXPRESSION)):
        _call(audit, source, function, None)


def _expression(audit, source, text, data):
    arguments = {name: data() for name in "abc" if re.search(rf"\b{name}\b", text)}
    arguments = {"given": [data() for _ in range(source.randint(1, 2))]} if "given" in text else arguments
    widened = None
    if re.search(expressions.WIDENING, text):
        widened = {name: list(map(widen, x)) if name == "given" else widen(x) for name, x in arguments.items()}
    return audit.compare(text, arguments, widened)


def _on_any_data(audit, source, text):
    shape = source.choice([(), source.choice(SHAPES)])
    return _expression(audit, source, text, lambda: draw(source, source.choice([shape, shape, shape, (), None])))


def test_each_operator_and_standard_function(audit):
    source = random.Random(SCALE)
    unanswered = [t for t in SINGLES if not _answers(lambda t=t: _on_any_data(audit, source, t), PER_EXPRESSION)]
    assert unanswered == []


def test_each_attribute_of_an_array(audit):
    """Most of these may be refused."""
    source = random.Random(SCALE)
    for text in expressions.ATTRIBUTES * PER_EXPRESSION:
        _on_arrays(audit, source, text)


def _on_arrays(audit, source, text):
    shape = source.choice([(3,), (3,), (2, 2), (1,), (0,), (4,)])
    return _expression(audit, source, text, lambda: np.asarray(draw(source, shape)))


def test_compositions(audit):
    """Each step follows some of the ways to make a mask or an array of numbers, and in a longer run all of them."""
    source, firsts = random.Random(SCALE), expressions.MASKS + expressions.NUMBERS
    for step in expressions.STEPS + expressions.STORES:
        for first in source.sample(firsts, min(12 * SCALE, len(firsts))):
            for _ in range(PER_COMPOSITION):
                _on_arrays(audit, source, f"x = {first}; {'' if 'return' in step else 'return '}{step}")


def test_the_lists_and_the_audit_cover_the_same():
    text = " ".join(SINGLES + expressions.ATTRIBUTES)
    assert {f.name for f in LISTED} - {"ufunc.at", *numpy_calls.BARE} == PARAMETERS.keys()
    spelled = [f.spelling for f in LISTED if not f.is_method] + re.findall(r"np\.\w+", text)
    audited = {id(operator.attrgetter(name.removeprefix("np."))(np)) for name in spelled}
    # The others only change numpy's settings, or read a file of its own.
    assert arrays.FORMS.keys() - audited == set(map(id, (np.errstate, np.seterr, np.set_printoptions, np.load)))

    wanted = [f"a.{name}" for name, x in vars(np.ndarray).items() if name[0] != "_" and not callable(x)]
    wanted += [f"{f.__name__}(" for f, form in builtin.FORMS.items() if form is not f]
    wanted += [f"{m.__name__}.{n}(" for m in (math, statistics) for n, f in vars(m).items() if id(f) in standard.FORMS
               and n[0] != "_" and getattr(f, "__module__", "") == m.__name__]  # fmt: skip
    wanted += [f"{m.__name__}.{name}(" for m in (operator, heapq) for name in m.__all__]
    wanted += [f"bisect.{f.__name__}(" for name, f in vars(bisect).items() if name[0] != "_"]
    assert [name for name in wanted if name not in text] == []


def test_the_parameters_are_in_numpys_order():
    for function in LISTED:
        if not function.is_method:
            own = operator.attrgetter(function.spelling.removeprefix("np."))(np)
            if inspect.isfunction(inspect.unwrap(own)):
                ours = function.parameters.in_order
                theirs = [name.replace("newshape", "shape") for name in inspect.signature(own).parameters]
                assert ours == theirs[: len(ours)], function.name


def test_any_other_option_is_refused():
    for function in LISTED:
        ending = in_claim(function.source, {"given": [np.ones(2)], "options": {"casting": "unsafe"}}, "plain")
        is_bare = function.name in ("ufunc.at", *numpy_calls.BARE)  # they take none, as Python itself says
        assert type(ending) is TypeError if is_bare else "takes no casting=" in str(ending), function.spelling
