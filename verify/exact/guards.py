"""Guards on the places where Python's own syntax would quietly answer something that the claim does not mean."""

import sys
from collections.abc import Callable, Iterator
from types import GeneratorType
from typing import Any

import numpy as np

from verify.exact.operators import is_mask
from verify.exact.stores import target
from verify.language.absences import NO_ANSWER, NoAnswer, stopped
from verify.language.comparisons import Comparison
from verify.language.dtypes import NO_DTYPE, NUMBERS
from verify.language.edge_keys import spelled
from verify.language.equality import METHODS, PLAIN, refuse_sympy_class, refuse_uncalled, require_value
from verify.language.remedies import NO_CONDITION
from verify.language.statements import SEQUENCES, Compound, is_named, is_statement, is_truth
from verify.numbers.foreign import WITH_ENTRIES, falsy_zero, require_real
from verify.numbers.state import Undefined, Untraceable, interrupt, misuse, state
from verify.numbers.values import Ball, Q, Real, is_symbolic
from verify.usercode.copies import original
from verify.usercode.sources import is_users

SIMPLE = frozenset((bool, int, Q, str, type(None)))
CONTAINERS = SEQUENCES | dict
PROCEDURES = "__verify_procedures__"  # in a rewritten module: what `syntax.procedures` found
# Library functions that are called for their effect, and also return what they took out.
REMOVERS = frozenset(("next", "send", "pop", "popleft", "popitem", "setdefault", "heappop", "heapreplace"))
STORAGE = frozenset(("dtype", "itemsize", "nbytes", "strides", "base", "flags"))  # how an array holds its entries
PARTS = frozenset(("real", "imag"))
GUARDED = STORAGE | PARTS


def plain(x: Any) -> Any:
    """Guards the uses that no method of a value can see: `is`, `isinstance`, `type` and `match`."""
    if is_symbolic(x):
        x.abandon("its type or identity is tested")
    if state.tracing and id(x) in state.branches.stand_ins:
        interrupt(Untraceable("the identity of a tuple or an array that a branch has chosen is tested"))
    if isinstance(x, Ball):
        x.refuse_if_shortened()
    elif isinstance(x, type):
        refuse_sympy_class(x)
    elif x is NUMBERS:
        misuse(NO_DTYPE)
    return bool(x) if isinstance(x, Comparison | Compound | np.bool_) else x


def identity(x: Any) -> Any:
    """An operand of `is`."""
    return original(plain(x))


def matched(subject: Any, depth: int) -> Any:
    """The subject of a `match`, whose patterns look `depth` levels into sequences."""
    if depth and isinstance(subject, np.ndarray):
        misuse("To `match`, an array is no sequence, so a pattern such as [a, b] would never fit. Match x.tolist().")
    for item in subject if depth > 1 and isinstance(subject, list | tuple) else ():
        matched(item, depth - 1)
    return subject


def method(owner: Any, name: str) -> Any:
    """`owner.name`. numpy's scalars have the methods of an array, and our numbers stand in for them."""
    is_scalar = isinstance(owner, int | Real) and not hasattr(owner, name)
    if is_scalar and name == "is_integer":  # an `int` has it only from Python 3.12
        return Q(owner).is_integer
    return getattr(np.array([owner], dtype=object) if is_scalar else owner, name)


def attribute(owner: Any, name: str, *default: Any) -> Any:
    """`getattr`. Our arrays hold objects, which says nothing of the array that numpy would have made."""
    if name not in GUARDED or type(owner) is not np.ndarray or not state.guarded:
        return getattr(owner, name, *default)
    if name in PARTS:
        require_real(owner.flat, f"An array's .{name}")
        return getattr(owner, name)
    if name != "dtype":
        misuse(f"A claim's arrays hold exact numbers, so their {name} would not be numpy's. Use .size or .shape.")
    return np.dtype(bool) if is_mask(owner) else NUMBERS if owner.dtype == object else owner.dtype


def uncalled(owner: Any, name: str) -> Any:
    """`owner.name` with no call. sympy's number would give a bool, and a method would differ from True and False."""
    value = getattr(owner, name)
    return refuse_uncalled(value) if state.guarded and isinstance(owner, int | Real) and callable(value) else value


def shown(text: Callable[[], Any]) -> Any:
    """Makes text that the claim cannot compute with, so any reading of a fraction will do."""
    before, state.showing = state.showing, True
    try:
        return text()
    finally:
        state.showing = before


def tested(x: Any) -> Any:
    """A value whose truth Python is about to take. It would take any container for true."""
    if type(x) in SIMPLE or is_truth(x) or isinstance(x, Compound):
        return x
    if isinstance(x, METHODS) and _needs_no_argument(x):
        refuse_uncalled(x)
    if isinstance(x, Iterator):
        misuse("A generator is always true, whatever it yields. State it with `yield from`, or use all(...).")
    if isinstance(x, np.ndarray):
        return x if x.size == 1 else misuse(NO_CONDITION)
    if is_statement(x):
        if is_named(x):
            misuse("A named statement is always true as a condition. State it with `yield` or `yield from`.")
        misuse(
            "A list of comparisons or bools is always true as a condition. To ask whether it has entries, write "
            "len(x) > 0; to ask whether they hold, all(x)."
        )
    if type(x) is tuple and len(x) == 2 and any(map(is_truth, x)):  # as from nx.check_planarity
        misuse("A pair is always true, even if the answer in it is False. Take the answer out, or write `is not None`.")
    return falsy_zero(x)


def _needs_no_argument(method: Any) -> bool:
    """One that needs some may be tested as a function, as in `key or default`."""
    if code := getattr(method, "__code__", None):
        return code.co_argcount - len(method.__defaults__ or ()) == 1
    return isinstance(method.__self__, np.ndarray | np.generic | int | str)


def conjunct(x: Any) -> Any:
    """An operand of an `and` whose value is used. If it is false, it becomes that value."""
    if type(x) in SIMPLE:
        return x
    return stopped(x) if isinstance(tested(x), CONTAINERS) and not x else falsy_zero(x)


def last_operand(x: Any) -> Any:
    """Of an `and` or an `or` that is stated or assumed."""
    if type(x) not in SIMPLE and isinstance(x, CONTAINERS) and not x:
        misuse(
            "After `and` or `or`, an empty container could be false, or hold because nothing in it is false. "
            "Write len(x) > 0, or all(x)."
        )
    return x


def inverse_beside(inverse: Any, other: Any) -> Any:
    """The value of `~x`, where it meets `other` in `&`, `|` or `^`."""
    if is_truth(inverse) and isinstance(other, int | Real) and not is_truth(other):
        misuse("Beside an integer, ~ of a bool could negate it or flip all its bits. Write `not b`, or ~int(b).")
    return inverse


def with_inverse(operation: Callable[[Any, Any], Any], a: Any, b: Any, inverted: tuple[bool, bool]) -> Any:
    return operation(inverse_beside(a, b) if inverted[0] else a, inverse_beside(b, a) if inverted[1] else b)


def answer(value: Any) -> Any:
    """What a function with an `assert` returns. If it is a claim, None would pass for nothing more to state."""
    if value is None and state.recorder is not None and sys._getframe(1).f_code is state.recorder.code:
        misuse(NO_ANSWER)
    return value


def dropped(value: Any, function: Any = None) -> None:
    """The value of an expression alone on its line, which came from calling `function`."""
    if state.recorder is None or not is_statement(value):
        return
    if type(value) is GeneratorType:
        misuse("This generator is made and then dropped, so nothing in it runs. Put `yield from` before it.")
    if not _is_called_for_its_effect(function):
        misuse(
            "This statement is computed and then dropped. Put return, yield or assert before it; "
            "or `_ =`, if it is not meant as one."
        )


def _is_called_for_its_effect(function: Any) -> bool:
    if not is_users(function):
        return getattr(function, "__name__", "") in REMOVERS
    code = getattr(function, "__code__", None)
    return code is not None and code.co_firstlineno in function.__globals__.get(PROCEDURES, ())


def returned(value: Any) -> Any:
    """What a generator returns. A loop over it, or `all`, never sees this."""
    if state.recorder is not None and is_statement(value):
        state.recorder.returned.append(value)
    return NoAnswer if value is None else value


def received(value: Any) -> Any:
    """The value of a `yield from`."""
    if value is NoAnswer:
        return None
    return value if state.recorder is None else state.recorder.take(value)


def caught() -> None:
    """Traced values raise where numbers would not, so a trace that may have swallowed an exception is worthless."""
    if state.tracing:
        interrupt(Untraceable("an except, finally or with block has no traceable form"))
    if state.recorder is not None and isinstance(sys.exception(), ZeroDivisionError):
        interrupt(Undefined("division by zero"))


def with_end(owner: Any) -> Any:
    """The `a` of `a[-1]`."""
    if type(owner) in WITH_ENTRIES:
        misuse("flint takes -1 for an exponent, and not for the last place. Index f.coeffs() instead.")
    return owner


class Keyed:
    """The `a` of `a[i]`, where it cannot be evaluated twice."""

    __slots__ = ("owner",)

    def __init__(self, owner: Any) -> None:
        self.owner = owner

    def __getitem__(self, index: Any) -> Any:
        return self.owner[subscript(index, self.owner)]

    def __setitem__(self, index: Any, value: Any) -> None:
        target(self.owner)[stored(index, self.owner)] = value

    def __delitem__(self, index: Any) -> None:
        del self.owner[subscript(index, self.owner)]


def stored(index: Any, owner: Any = None) -> Any:
    """The index of an assignment. As keys, objects with no `==` of their own would all count as different."""
    if type(index) is tuple:
        if type(owner) is dict and index in owner:
            return index
        for part in index:
            if type(part) not in PLAIN:
                break
        else:  # the common cases must stay cheap
            return spelled(index, owner) if state.edges and type(owner) is not np.ndarray else index
    elif type(index) in PLAIN:
        return index
    if not any(part is ... for part in (index if type(index) is tuple else (index,))):
        require_value(index)
    return subscript(index, owner)


def subscript(index: Any, owner: Any = None) -> Any:
    """A claim's arrays hold objects, which numpy takes for no index. A dict may spell an edge in another way."""
    if type(index) is int:
        return index
    if type(index) is tuple:
        if type(owner) is dict and index in owner:  # the common cases must stay cheap
            return index
        for part in index:
            if type(part) is np.ndarray:
                return tuple(map(subscript, index))
        return spelled(index, owner) if state.edges and type(owner) is not np.ndarray else index
    if isinstance(index, tuple):
        return spelled(index, owner)
    if type(index) is list and Q in map(type, index):  # of quotients that came out whole
        return np.array(index, dtype=object).astype(np.int64)
    if type(index) is list and state.detailed and index and all(map(is_truth, index)):  # they are objects here
        index = np.array(index, dtype=object)
    if type(index) is not np.ndarray or index.dtype != object:
        return index
    if not is_mask(index):
        return index.astype(np.int64)
    for part in filter(is_symbolic, index.flat):
        part.abandon("it is in a mask; for x[mask].sum(), write sum(where(mask, x, 0))")
    return index.astype(bool)
