"""Keys that name one thing in two ways, such as `(0, 1)` and `frozenset({0, 1})`. A set or a dict tells them apart.

One member stands for the kind of all, so that the search for a look-alike is made only where the kinds differ.
"""

from collections.abc import Collection, Iterable
from itertools import combinations, islice, product
from typing import Any

from verify.language.edge_keys import EDGES, MIXED
from verify.language.edges import Edge
from verify.numbers.foreign import FLINT_STRUCTURES, FLINT_TYPES
from verify.numbers.state import misuse, state
from verify.numbers.values import Q

UNORDERED = (set, frozenset)
GROUPS = (tuple, range, *UNORDERED)
ARITHMETIC = FLINT_TYPES | {int, Q}
SAMPLES = 4  # keys that a new one is compared with; one of them may be odd, as a point at infinity is
SPELLED = (
    "Python never finds text equal to the number that it spells, or to the list of its letters. "
    'Convert the text with int(...), or the letters with "".join(...).'
)
RESIDUES = (
    "A set, a dict or a graph tells flint's residues from the integers that they equal, such as the 0 of an empty sum. "
    "Give all the keys one type, for example with int(x)."
)


def spells(a: Any, b: Any) -> bool:
    """Whether one is text, and the other is the integer with those digits or a sequence of those letters."""
    text, other = (a, b) if type(a) is str else (b, a)
    if type(text) is str and isinstance(other, list | tuple):
        return all(type(letter) is str for letter in other) and list(other) == list(text)
    return type(text) is str and type(other) is int and text.removeprefix("-").isdecimal() and int(text) == other


def never_equal(a: Any, b: Any) -> str:
    kinds = f"a {type(a).__name__} equal to a {type(b).__name__}"
    return f"Python never finds {kinds}, even with the same entries. Convert one to the type of the other."


def _confusion(a: Any, b: Any) -> str | None:
    """Why Python may tell keys of these two kinds apart although they mean the same."""
    if isinstance(a, GROUPS) and isinstance(b, GROUPS):
        if any(isinstance(a, kind) != isinstance(b, kind) for kind in (tuple, range)):
            return never_equal(a, b)
        if isinstance(a, Edge) != isinstance(b, Edge):
            return MIXED
        return next(filter(None, map(_confusion, a, b)), None)
    if type(a) is type(b):
        return None
    if type(a) in FLINT_STRUCTURES or type(b) in FLINT_STRUCTURES:
        return RESIDUES
    return SPELLED if {type(a), type(b)} in ({str, int}, {str, tuple}, {str, list}) else None


def _alike(a: Any, b: Any) -> bool:
    if not (isinstance(a, GROUPS) and isinstance(b, GROUPS)):
        return spells(a, b) or bool(a == b)
    if len(a) != len(b):
        return False
    if isinstance(a, tuple) and isinstance(b, tuple) and (isinstance(a, Edge) or isinstance(b, Edge)):
        return a == b
    if isinstance(a, UNORDERED) or isinstance(b, UNORDERED):
        return _covers(a, b) and _covers(b, a)
    return all(map(_alike, a, b))


def _covers(group: Any, other: Any) -> bool:
    return all(any(_alike(x, y) for x in group) for y in other)


def _sample(keys: Collection[Any]) -> Any:
    """An empty tuple or set would not show what the others hold."""
    for key in keys:
        if not isinstance(key, GROUPS) or key:
            return key
    return () if () in keys else frozenset()


def require_absent(key: Any, keys: Collection[Any]) -> None:
    """Python has not found this key among these."""
    if state.guarded and keys and (reason := _confusion(key, _sample(keys))):
        for other in keys:
            if _alike(key, other):
                misuse(_confusion(key, other) or reason)


def require_matching(these: Collection[Any], those: Collection[Any]) -> None:
    """For two sets, or the keys of two dicts, that are compared or combined."""
    if not (state.guarded and these and those):
        return
    if _confusion(_sample(these), _sample(those)):
        for key in these:
            if key not in those:
                require_absent(key, those)


def require_one_spelling(keys: Collection[Any]) -> None:
    """For a set or a dict that has just been filled with groups, some of edges and some perhaps of their pairs."""
    if isinstance(_sample(keys), GROUPS):
        of_edges = {key for key in keys if isinstance(key, GROUPS) and not EDGES.isdisjoint(map(type, key))}
        if 0 < len(of_edges) < len(keys):
            require_matching(set(keys) - of_edges, of_edges)


def _form(key: Any) -> Any:
    """Its type, or those of its entries."""
    if isinstance(key, tuple | frozenset):
        return (tuple if isinstance(key, tuple) else frozenset)(map(_form, key))
    return type(key)


def _clash(a: Any, b: Any) -> bool:
    if type(a) is type(b) and isinstance(a, tuple | frozenset):
        return any(_clash(x, y) for x, y in (zip if type(a) is tuple else product)(a, b))
    return a is not b and {a, b} <= ARITHMETIC and not FLINT_STRUCTURES.isdisjoint((a, b))


def require_one_kind(keys: Iterable[Any]) -> None:
    """Residues do not hash as the integers that they equal, so the two may not be keys side by side."""
    if state.guarded and any(_clash(a, b) for a, b in combinations(set(map(_form, keys)), 2)):
        misuse(RESIDUES)


def require_fit(key: Any, keys: Collection[Any]) -> None:
    """For a key that is about to join these."""
    if state.flint:
        require_one_kind([key, *islice(keys, SAMPLES)])
