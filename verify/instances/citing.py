"""`use`: finds the values at which a claim is cited, and tests that the claim applies there."""

import sys
from collections.abc import Iterator
from itertools import islice, product
from typing import Any

import numpy as np

from verify.domains.base import EmptyDomain
from verify.domains.integers import Integers, Sizes
from verify.domains.membership import conformed, shape_of
from verify.errors import UsageError
from verify.instances.space import Point, as_arguments, needs, resolve
from verify.language.claims import Claim
from verify.language.hints import Use
from verify.language.orbits import Trajectory, decided_constraints
from verify.language.recorder import Recorder, aside, line_of
from verify.language.statements import Entry
from verify.language.verbs import running
from verify.numbers.state import misuse, state
from verify.usercode.lending import lend

MAX_GUESSES = 5000  # at the lengths of one citation
BEYOND = 2  # a size may exceed every length by so much, as n does in Vector(Reals(), n - 2)


def use(lemma: Claim, /, **given: Any) -> None:
    """Cites a claim at these terms. Variables that are left out are the caller's, and lengths are inferred."""
    recorder, line = running("use"), line_of(sys._getframe(1))
    if not isinstance(lemma, Claim):
        misuse("use takes a claim and then its variables by name, as in use(lemma, x=2 * y).")
    if unknown := sorted(given.keys() - lemma.domains.keys()):
        misuse(f"{lemma.name} has no variable {unknown[0]}. Its variables: {', '.join(lemma.domains) or 'none'}.")
    if recorder.called:
        return
    recorder.hints.cites[lemma] = None
    if not recorder.takes_hints:
        return
    cited = Use(lemma, _snapshot(given), _snapshot(recorder.values))
    if state.tracing:  # the kernel derives the obligations from the lemma's own goal
        recorder.entries.append(Entry("cite", lemma.name, cited, line, recorder.path))
        return
    inner, obligations = Recorder(lemma), list[tuple[str, Any]]()
    inner.called = True
    with aside(inner):
        _test(cited, inner, obligations, resized=_is_resized(recorder))
    for entry in inner.entries:
        if entry.kind == "assume":
            hypothesis = f'the hypothesis "{entry.name}"' if entry.name else "a hypothesis"
            obligations.append((f"{hypothesis} of {lemma.name}", entry.value))
    for name, condition in obligations:
        recorder.oblige(condition, name, line)


def _snapshot(values: Point) -> Point:
    """As they are now. An orbit is given by its first term, and the lemma follows it by its own step."""
    firsts = {name: value[0] if isinstance(value, Trajectory) else value for name, value in values.items()}
    return {name: _copied(value) for name, value in firsts.items()}


def _copied(value: Any) -> Any:
    if isinstance(value, list):
        return [_copied(item) for item in value]
    return value.copy() if isinstance(value, np.ndarray) else value


def _is_resized(recorder: Recorder) -> bool:
    """Whether --size has taken the caller out of its declared range. It then replaces the lemma's range too."""
    domains = recorder.claim.domains.items()
    return any(isinstance(d, Sizes) and not all(d.constraints(recorder.values[name])) for name, d in domains)


def _test(cited: Use, inner: Recorder, obligations: list[tuple[str, Any]], resized: bool) -> None:
    """Adds what the lemma's domains ask. If they are met it runs the lemma, for the sake of its hypotheses."""
    lemma, values = cited.lemma, cited_values(cited)
    for name in lemma.domains:
        try:
            domain = resolve(lemma, name, values)
            values[name] = conformed(domain, values[name])
        except (ValueError, EmptyDomain):
            inside = False
        else:
            inside = (resized and isinstance(domain, Sizes)) or all(decided_constraints(domain, values[name]))
        obligations.append((f"the domain of {name} in {lemma.name}", inside))
        if not inside:
            return
    lend(lemma.name, lemma.function)
    arguments = as_arguments(lemma, values)
    if (stated := lemma.function(*[arguments[name] for name in lemma.parameters])) is not None:
        inner.state(stated)


def cited_values(cited: Use) -> Point:
    """A value for each of the lemma's variables. Nothing here checks that it is in its domain."""
    lemma = cited.lemma
    values = {name: value for name, value in (cited.callers | cited.given).items() if name in lemma.domains}
    arrays = [name for name in lemma.domains if name in values and shape_of(values[name])]
    needed = {need for name in arrays for need in needs(lemma, name)} - cited.given.keys()
    lengths = [name for name in lemma.domains if name in needed and _may_be_length(lemma, name, values)]
    missing = [name for name in lemma.domains if name not in values and name not in lengths]
    if not missing:
        guesses = islice(_guesses(lengths, arrays, values), MAX_GUESSES)
        fitting = _best(lemma, arrays, guesses)
        # A variable on which no shape depends would fit at any value.
        unknown = [name for name in lengths if name not in values]
        missing = [n for n in unknown if _fitted(lemma, arrays, fitting | {n: fitting[n] + 1}) == len(lemma.domains)]
    if missing:
        name = missing[0]
        misuse(f"use cannot tell what {name} is in {lemma.name}. Give it: use({lemma.name}, {name}=...).")
    return fitting


def _may_be_length(lemma: Claim, name: str, values: Point) -> bool:
    declared = lemma.domains[name]
    return isinstance(declared, Integers) or (callable(declared) and type(values.get(name, 0)) is int)


def _guesses(lengths: list[str], arrays: list[str], values: Point) -> Iterator[Point]:
    """The caller's own values first, then the sides of the arrays, then any other small number."""
    sides = [side for name in arrays for side in shape_of(values[name])]
    numbers = list(dict.fromkeys([*sides, *range(max(sides, default=0) + BEYOND + 1)]))
    options = [[values[name], *numbers] if name in values else numbers for name in lengths]
    return (values | dict(zip(lengths, guess)) for guess in product(*options))


def _best(lemma: Claim, arrays: list[str], guesses: Iterator[Point]) -> Point:
    """The first that fits. Failing that, the one that comes furthest, so that the domain at fault is the one named."""
    best, most = dict[str, Any](), -1
    for guess in guesses:
        if (fitted := _fitted(lemma, arrays, guess)) > most:
            best, most = guess, fitted
        if most == len(lemma.domains):
            break
    return best


def _fitted(lemma: Claim, arrays: list[str], values: Point) -> int:
    """How many of the lemma's variables come before the first whose domain is empty or has another shape."""
    for number, name in enumerate(lemma.domains):
        try:
            domain = resolve(lemma, name, values)
            if domain.shape:
                values = values | {name: conformed(domain, values[name])}
            elif name in arrays and not all(domain.constraints(conformed(domain, values[name]))):
                return number  # a permutation has a length, though no shape
        except (UsageError, ValueError):
            return number
    return len(lemma.domains)
