"""Comparisons, chains and the logic between them. `is_statement` says what a statement is."""

import operator
from collections import deque
from collections.abc import Callable, Iterator, ValuesView
from functools import reduce
from itertools import pairwise
from types import GeneratorType
from typing import Any, NamedTuple

import numpy as np

from verify.language.ambiguity import ambiguous, entries_of, is_ambiguous, note_if_crossed
from verify.language.comparisons import Comparison, as_alternative
from verify.language.equality import by_own, compare_objects, has_own
from verify.language.keys import SPELLED, spells
from verify.language.nesting import require_same_depth
from verify.language.numpy_scalars import require_one_meaning, require_signed
from verify.numbers.floats import is_infinite
from verify.numbers.functions import ARRAYS, as_array, elementwise
from verify.numbers.recipes import RELATIONS
from verify.numbers.state import misuse, state
from verify.numbers.values import Q, Real, exact, is_symbolic, is_truth, relate
from verify.results import Link

METHODS = {relation: f"__{test.__name__}__" for relation, test in RELATIONS.items()}
BUILT_IN = frozenset((list, tuple, set, frozenset, dict, str))  # their comparisons need no look for numbers or arrays
SEQUENCES = list | tuple | set | frozenset | deque | ValuesView


def compare(
    relation: str, a: Any, b: Any, concluding: bool = False, for_all: bool = False, literal: bool = False
) -> Any:
    """What `a < b` and its kin mean in a claim file.

    With `for_all`, arrays give one answer for all their entries. `literal` says that one side is a written integer.
    """
    left, right = type(a), type(b)
    if (left is Q or left is int) and (right is Q or right is int):
        holds = RELATIONS[relation](a.value if left is Q else a, b.value if right is Q else b)
        return _with_sides(relation, a, b, holds, False) if state.detailed else holds
    if left in BUILT_IN and right in BUILT_IN:
        return compare_objects(relation, a, b)
    if has_own(METHODS[relation], a, b):
        return by_own(RELATIONS[relation], a, b)
    if relation == "!=" and has_own("__eq__", a, b):  # a subclass of int would inherit the != of integers
        equal = compare("==", a, b)
        return invert(equal) if isinstance(equal, np.ndarray) else negate(equal)
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        entries = _compare_arrays(relation, a, b, concluding)
        return truth(Chain([entries], list)) if for_all else entries
    if is_infinite(a) or is_infinite(b):
        return RELATIONS[relation](*[x if is_infinite(x) or exact(x) is NotImplemented else 0 for x in (a, b)])
    x, y = exact(a), exact(b)
    if x is NotImplemented or y is NotImplemented:
        if isinstance(a, Compound) or isinstance(b, Compound):
            a, b = (truth(side) if isinstance(side, Compound) else side for side in (a, b))
            return compare(relation, a, b, concluding)
        if relation in ("==", "!=") and not literal:
            require_one_meaning(a, b)
        return compare_objects(relation, a, b)
    holds = relate(relation, x, y)
    if holds is None:
        return Comparison(relation, x, y, holds, concluding)
    keeps_sides = state.detailed and not (is_symbolic(x) or is_symbolic(y))
    return _with_sides(relation, x, y, holds, concluding) if keeps_sides else holds


def _with_sides(relation: str, a: Any, b: Any, holds: bool, concluding: bool) -> Any:
    if state.recorder is not None and (state.tracing or state.recorder.variant.unguarded):
        state.recorder.compared.append((relation, a, b))
    return holds if state.tracing else Comparison(relation, a, b, holds, concluding)


def _compare_arrays(relation: str, a: Any, b: Any, concluding: bool) -> Any:
    require_same_depth(a, b)
    if relation in ("==", "!="):
        refuse_stretching(a, b)
        _refuse_spelled(a, b)
    result = elementwise(lambda x, y: compare(relation, x, y, concluding), a, b)
    if not isinstance(result, np.ndarray):
        return result
    # A plain array of bools can serve as a mask.
    kept = any(isinstance(x, Real) and (concluding or x.symbolic) for x in result.flat)
    result = result if kept else result.astype(bool)
    note_if_crossed(result, a, b)
    negates = relation == "!=" or _keeps_two_readings(a, b) or _keeps_two_readings(b, a)
    return ambiguous(result) if negates else result


def _refuse_spelled(a: Any, b: Any) -> None:
    """numpy would compare each letter with the whole word."""
    for word, letters in ((a, b), (b, a)):
        if type(word) is str and len(word) > 1 and spells(word, letters.tolist()):
            misuse(SPELLED)


def refuse_stretching(a: Any, b: Any) -> None:
    if _is_stretched(a, b):
        misuse(
            "These two differ in length, and numpy would repeat the one with a single entry. "
            "Use np.array_equal to compare them whole, or take the single entry out of its brackets."
        )


def _is_stretched(a: Any, b: Any) -> bool:
    """Whether numpy would repeat one entry to match a vector, or drop one row to match a table with none."""
    if not (isinstance(a, ARRAYS) and isinstance(b, ARRAYS)):
        return False
    short, long = sorted(as_array(x).shape for x in (a, b))
    if not short or short == long or short[1:] != long[1:]:
        return False
    return long[0] == 1 or (short[0] == 1 and len(short) == 1)


def _keeps_two_readings(array: Any, other: Any) -> bool:
    """`(a == b) == False` and `(a != b) == True` are `a != b` again, and so is `(a == b) <= False`."""
    return is_truth(other) and not is_symbolic(other) and (not other or is_ambiguous(array))


def is_named(x: Any) -> bool:
    return type(x) is tuple and len(x) == 2 and isinstance(x[0], str)


def is_statement(x: Any) -> bool:
    """Whether a claim could state this: a truth value, a chain, a generator, or a name or container around these."""
    if isinstance(x, Compound | GeneratorType) or is_truth(x):
        return True
    if is_named(x):
        return is_statement(x[1])
    if isinstance(x, np.ndarray):
        return x.size > 0 and (x.dtype == bool or all(map(is_statement, x.flat)))
    if isinstance(x, dict):
        return len(x) > 0 and all(map(is_statement, x.items()))
    return len(x) > 0 and all(map(is_statement, x)) if isinstance(x, SEQUENCES) else False


def truth(x: Any) -> Any:
    """`bool(x)`, short of deciding a comparison."""
    if isinstance(x, Comparison):
        return x
    if isinstance(x, Compound):
        return reduce(operator.and_, map(truth, x.conditions()), True)
    if is_symbolic(x):
        return x if x.boolean else x != 0
    return bool(x)


def negate(x: Any) -> Any:
    """`not x`."""
    if type(x) is bool:
        return not x
    value = truth(x)
    return not value if type(value) is bool else ~value


def invert(x: Any) -> Any:
    """`~x`, where a truth value is negated: Python makes `~True` -2, which is true."""
    if isinstance(x, np.ndarray) and x.ndim:
        return ambiguous(~x if x.dtype == bool else elementwise(invert, x))
    if is_truth(x) or isinstance(x, Compound):
        return negate(x)
    if isinstance(x, int | Q | np.ndarray):
        require_signed()
    return ~x


def _condition(x: Any) -> Any:
    if not (is_truth(x) or isinstance(x, Compound)):
        misuse("implies takes comparisons or bools. For a number, write `x != 0`.")
    return truth(x)


def implies(hypothesis: Any, conclusion: Any) -> Any:
    """True unless the hypothesis holds and the conclusion fails. The conclusion may be undefined elsewhere."""
    if isinstance(hypothesis, np.ndarray) and hypothesis.size == 1:
        hypothesis = hypothesis.item()
    if isinstance(hypothesis, np.ndarray | list | tuple):
        misuse(
            "Several conditions before implies have two readings. Write implies(all(c), s) if all must hold, "
            "or [implies(a, b) for a, b in zip(c, s)] for one entry at a time."
        )
    hypothesis = _condition(hypothesis)
    if isinstance(conclusion, Chain):
        links = [implies(hypothesis, link) for link in conclusion.links]
        return Chain(links, lambda: implies(hypothesis, conclusion.ends()))
    if isinstance(conclusion, list | tuple):
        return as_array([implies(hypothesis, entry) for entry in entries_of(conclusion)])
    if isinstance(conclusion, np.ndarray):
        entries_of(conclusion)
    return elementwise(lambda entry: implication(hypothesis, _condition(entry)), conclusion)


def implication(hypothesis: Any, conclusion: Any) -> Any:
    excused = negate(hypothesis)
    if type(excused) is bool:
        return excused | conclusion
    if isinstance(excused, Comparison) and excused.holds is False and _fails(conclusion):
        return conclusion  # its sides are the ones to show
    if isinstance(excused, Comparison) and excused.holds is None:
        excused = as_alternative(excused)
    # Reading a strict conclusion loosely must not narrow the hypothesis.
    return excused.rigid() | conclusion


def _fails(x: Any) -> bool:
    return (x.holds if isinstance(x, Comparison) else x) is False


class Compound:
    """Several statements that also serve as one condition: that all of them hold."""

    def conditions(self) -> Iterator[Any]:
        raise NotImplementedError

    def __bool__(self) -> bool:
        return bool(truth(self))

    def __and__(self, other: Any) -> Any:
        return truth(self) & other

    def __or__(self, other: Any) -> Any:
        return truth(self) | other

    __rand__, __ror__ = __and__, __or__


class Chain(Compound):
    """A displayed calculation. `ends` gives what its links add up to."""

    def __init__(self, links: list[Any], ends: Callable[[], Any]) -> None:
        self.links, self.ends = links, ends

    def conditions(self) -> Iterator[Any]:
        for link in self.links:
            yield from entries_of(link) if isinstance(link, np.ndarray) else [link]


class Entry(NamedTuple):
    """One thing that a claim's function did."""

    kind: Any  # "assume", "state" or "have"; in a trace, also "defined" or "cite"
    name: str
    value: Any  # a bool, a Comparison or a traced condition
    line: tuple[str, int] | None = None
    path: Any = None  # in a trace, the condition under which a run comes here; `value` is true elsewhere
    link: Link | None = None


class Stated(Compound):
    """All that a called claim states, under its own hypotheses."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries

    def conditions(self) -> Iterator[Any]:
        return (entry.value for entry in self.entries)

    def __iter__(self) -> Iterator[Any]:
        """As the claim yielded them."""
        for entry in self.entries:
            plain = entry.path is None and entry.link is None
            statement = entry.value if plain else Stated([entry._replace(name="")])
            yield (entry.name, statement) if entry.name else statement


def chain(*items: Any) -> Chain:
    """`chain(a, "<", b, "<=", c)` states each link, and each gets its own result."""
    terms = items[::2]
    relations = ["==" if isinstance(r, str) and r == "=" else r for r in items[1::2]]
    if len(items) < 3 or len(items) % 2 == 0 or not all(isinstance(r, str) and r in RELATIONS for r in relations):
        misuse('chain takes terms with one of <, <=, ==, !=, >=, > between them: chain(a, "<", b, "<=", c).')
    links = [compare(relation, a, b, concluding=True) for relation, (a, b) in zip(relations, pairwise(terms))]

    def ends() -> Any:
        for family in (("==",), ("<", "<=", "=="), (">", ">=", "==")):
            if set(relations) <= set(family):
                return compare(min(relations, key=family.index), terms[0], terms[-1], concluding=True)
        return []  # links in both directions add up to nothing

    return Chain(links, ends)
