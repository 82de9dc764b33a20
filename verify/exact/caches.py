"""`functools.cache`, whose entries last from run to run. It keeps only what the arguments alone decide."""

import functools
from typing import Any, NamedTuple

from verify.exact.calls import Function, callee, rest_on, trusted_so_far
from verify.exact.memory import freeze, give_up
from verify.language.edges import as_written
from verify.numbers.state import state
from verify.numbers.values import Ball, Q
from verify.usercode.lending import lend

SETTLED = frozenset((int, bool, Q))  # no other precision, and no other kind of run, would give another value
EVERY_MODE = None


class _Entry(NamedTuple):
    result: Any
    trusted: frozenset[str]
    run: Any  # the only one that it is good for, if a hypothesis or a tie went into it


def _mode() -> tuple[Any, ...]:
    """All that makes the same call come out differently: a long rational, a tie or a comparison's sides."""
    weakened = state.recorder is not None and bool(state.recorder.variant.weakened)
    return state.precision, state.length, state.detailed, state.tracing, state.showing, state.supposed, weakened


def _is_settled(result: Any) -> bool:
    run = state.recorder
    return type(result) in SETTLED and not (state.supposed or state.showing or (run and run.variant.weakened))


def cached(function: Function, maxsize: int | None = 128, typed: bool = True) -> Function:
    """It is always typed, since 2, 4/2 and a residue 2 are equal keys that compute differently."""
    target = callee(function)

    @functools.lru_cache(maxsize, typed=True)
    def entries_for(*arguments: Any, **keywords: Any) -> dict[Any, _Entry]:
        return {}

    in_run: dict[Any, Any] = {}

    def entries_in_run(*arguments: Any, **keywords: Any) -> dict[Any, _Entry]:
        """An irrational argument is known again only as the same object, which is kept until another run calls."""
        if in_run.get("run") is not _run():
            in_run.clear()
            in_run["run"] = _run()
        key = tuple((type(x), id(x) if type(x) is Ball else x) for x in (*arguments, *keywords, *keywords.values()))
        return in_run.setdefault((len(arguments), key), ({}, arguments, keywords))[0]

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        keys, options = arguments, keywords
        if state.edges:
            keys, options = as_written(arguments), {name: as_written(value) for name, value in keywords.items()}
        state.branches.settled = True  # the tests that went into an entry may have been made in any earlier run
        entries = (entries_in_run if Ball in map(type, arguments) else entries_for)(*keys, **options)
        entry = entries.get(EVERY_MODE) or entries.get(_mode())
        if entry is None or (entry.run is not None and entry.run is not _run()):
            so_far, marks = trusted_so_far(), state.marks
            before = so_far.copy()
            so_far.clear()
            try:
                result, names = target(*arguments, **keywords), frozenset(so_far)
            finally:
                so_far |= before
            is_marked = state.marks != marks or state.signal is not None
            entry = _Entry(result, names, _run() if is_marked else None)
            if is_marked and state.tracing and state.recorder.path is not None:
                give_up(f"the cache of {call.__name__} would keep what is right on one side only")
            if state.branches.path is not None:  # other runs would compute it later, from what it reads then
                freeze(target)
            entries[EVERY_MODE if entry.run is None and _is_settled(result) else _mode()] = entry
        if entry.run is not None:
            state.marks += 1  # for a cached caller
        if entry.trusted:
            rest_on(entry.trusted)
        if type(entry.result) is not int and state.recorder is not None:
            lend(f"The cache of {call.__name__}", entry.result)
            if state.branches.path is not None:  # no branch would undo a change to it
                freeze(entry.result)
        return entry.result

    def cache_info() -> Any:
        if state.branches.conditions:
            give_up("a cache counts the calls on both its sides")
        return entries_for.cache_info()

    vars(call).update(cache_info=cache_info, cache_clear=entries_for.cache_clear)
    return call


def _run() -> Any:
    """Stands for the run in hand. A recorder may be used again, but never its list of entries."""
    return None if state.recorder is None else state.recorder.entries
