"""What a claim means: the digests of its statements, of its domains, and of the pieces that these are made of."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from verify.domains.base import Domain, EmptyDomain
from verify.domains.choice import Choice
from verify.domains.integers import Integers
from verify.instances.space import Point, SizeRanges, declared_domain, needs, resolve_sized
from verify.language.claims import Claim
from verify.language.orbits import Orbit
from verify.meaning import libraries
from verify.meaning.digests import Digester, Mentions, digest, own_digest, variables_of
from verify.meaning.effects import assumes_in_passing, assuming_hints
from verify.meaning.normal_form import form_of
from verify.numbers.values import Q
from verify.results import ASSUMES, OTHER, STATES, Meaning, Range
from verify.usercode.sources import place

SHORT = 8  # characters of a digest that stands for one statement or step
TAG = 4  # characters of a digest that only tells a reader what changed
MAX_ROWS = 100  # of a domain's table; past this, an edit to the domain cannot be shown to be harmless
ROUNDED = " ~"  # in a table, it comes between ends that are rounded and a digest of their exact values
LONGEST_SHOWN = 10**12  # a numerator or denominator


class Reading(NamedTuple):
    statements: list[str]
    domains: dict[str, str]
    digester: Digester  # it has walked them all
    pieces: str
    unfollowed: bool  # it may reach code that the walk did not, so all the user's files count

    @property
    def digest(self) -> str:
        return digest(*self.statements, *self.domains.values())


def folder_of(claim: Claim) -> str:
    """That of the claims, from which data files are named."""
    spec, file = claim.namespace.get("__spec__"), Path(claim.namespace.get("__file__", "."))
    depth = len(PurePosixPath(getattr(spec, "loader_state", None) or file.name).parts)
    return str(file.parents[min(depth, len(file.parents)) - 1])


@lru_cache(maxsize=256)
def reading_of(claim: Claim) -> Reading:
    try:
        return _read(claim)
    except Exception:  # a value is nested too deeply, say, or raises when it is looked at
        return Reading([OTHER + digest(claim.name)], {}, Digester(folder_of(claim), Mentions()), "", True)


def _read(claim: Claim) -> Reading:
    def statements(digester: Digester) -> list[str]:
        return list(_statements(claim, digester))

    def domains(digester: Digester) -> dict[str, str]:
        return {name: digester.variable(claim, name) for name in variables_of(claim)}

    # Apart, so that an edit to a domain leaves the statements as they were.
    stated, digester = _settled(claim, statements)
    pieces = _pieces(claim, digester)
    if hints := list(assuming_hints(claim, digester.functions.values())):
        stated.insert(0, OTHER + Digester(folder_of(claim), Mentions({"**"})).of(hints))
    declared, of_domains = _settled(claim, domains)
    digester.caches += of_domains.caches
    unfollowed = bool((digester.libraries | of_domains.libraries) & libraries.LOOKS_UP_MODULES)
    return Reading(stated, declared, digester, pieces, unfollowed)


def _settled(claim: Claim, walk: Callable[[Digester], Any]) -> tuple[Any, Digester]:
    """Walks again until it has met every method and keyword that the code it reaches mentions."""
    mentions = Mentions()
    while True:
        digester = Digester(folder_of(claim), mentions)
        result = walk(digester)
        if digester.libraries & libraries.LOOKS_UP_ATTRIBUTES:
            digester.found.attributes.add("**")
        if digester.found == mentions:
            return result, digester
        mentions = digester.found


def _statements(claim: Claim, digester: Digester) -> Iterator[str]:
    """Each begins with its kind. The first stands for the parameters."""
    function, counts = claim.function, f"{len(claim.parameters)} of {len(claim.domains)}"
    form = form_of(function, as_claim=True)
    if form is None or hasattr(function, "__wrapped__"):  # under a decorator, which may do anything with it
        yield OTHER + digest(counts, digester.of(function))
        return
    yield OTHER + digest(counts, digester.head(function, form))
    suspect = assumes_in_passing(claim, form)  # then any statement may guard the later ones
    for statement in form.statements:
        before = digester.effects
        text = digester.statement(statement)
        only_states = statement.kind == "state" and digester.effects == before and not suspect
        yield (ASSUMES if statement.kind == "assume" else STATES if only_states else OTHER) + text


def _pieces(claim: Claim, digester: Digester) -> str:
    """Each helper and constant by its name, so that a later run can say which of them changed."""
    found: dict[str, dict[str, None]] = {}
    for function, form in list(digester.functions.items()):
        code = function.__code__
        name = f"{place(code.co_filename, 0).file}:{code.co_qualname.replace('.<locals>', '')}".replace(" ", "_")
        found.setdefault("()" if code is claim.code else f"{name}()", {})[own_digest(form)[:TAG]] = None
        for value, name in [*form.named, *_defaults(function)]:
            if not (callable(value) or isinstance(value, ModuleType) or name.startswith("__")):
                found.setdefault(name, {})[_shown(value) or "#" + digester.of(value)[-TAG:]] = None
    return " ".join(f"{name}={','.join(texts)}" for name, texts in found.items())


def _defaults(function: FunctionType) -> list[tuple[Any, str]]:
    parameters = inspect.signature(function, follow_wrapped=False).parameters.values()
    return [(p.default, p.name) for p in parameters if p.default is not p.empty]


def _shown(value: Any) -> str:
    is_short = type(value) in (int, bool, Q) and max(abs(value.numerator), value.denominator) < LONGEST_SHOWN
    return str(value) if is_short else ""


def meaning_of(claim: Claim, sizes: SizeRanges, project: str = "") -> Meaning:
    """`project` is a digest of all the user's files. It is given for a claim that is `unfollowed`."""
    reading = reading_of(claim)
    statements = [statement[: SHORT + 1] for statement in reading.statements]
    if project:
        statements.insert(0, OTHER + project[:SHORT])
    domains = {name: Range(text[:SHORT], *_table(claim, name, sizes)) for name, text in reading.domains.items()}
    return Meaning(digest(reading.digest, project), " ".join(statements), domains, reading.pieces)


def _table(claim: Claim, name: str, sizes: SizeRanges) -> tuple[list[str], dict[str, str]]:
    """The integers among the variables that it follows, and the domain at all their values, unless they are many.

    Rows with the same ends and restrictions are listed together, under those. A row is the integers among
    those values, and a digest of the values, with the domain's kind or with one option of a `Choice`.
    """
    order, rows = variables_of(claim), dict[str, dict[str, None]]()
    follows: list[str] = []
    with suppress(Exception):  # a domain that raises is the examination's to report
        for point in _points(claim, name, sizes):
            given = {need: point[need] for need in sorted(needs(claim, name), key=order.index)}
            follows = [need for need, value in given.items() if type(value) is int]
            where = ",".join(str(given[need]) for need in follows)
            key = _value_digest(claim, [(order.index(need), value) for need, value in given.items()])
            with suppress(EmptyDomain):
                if isinstance(orbit := declared_domain(claim, name, point), Orbit):
                    key += _value_digest(claim, orbit.step)
                for ends, kind in _rows(claim, resolve_sized(claim, name, point, sizes)):
                    rows.setdefault(ends, {})[f"{where}:{digest(key, kind)[:SHORT]}"] = None
            if sum(map(len, rows.values())) > MAX_ROWS:
                return [], {}
        return follows, {ends: " ".join(listed) for ends, listed in rows.items()}
    return [], {}


def _value_digest(claim: Claim, value: Any) -> str:
    # The claim may use any method of it.
    return Digester(folder_of(claim), Mentions({"**"}, reading_of(claim).digester.found.keywords)).of(value)


def _rows(claim: Claim, domain: Domain) -> list[tuple[str, str]]:
    if isinstance(domain, Choice):
        return [("", _value_digest(claim, option)) for option in domain.options]
    kind, ends, _, only = domain.coverage()
    # The functions in a strategy, or irrational ends.
    held = Digester(folder_of(claim), Mentions({"**"})).inside(domain)
    if not ends:
        return [("; ".join(["", *only]), digest(kind, *held))]
    ends += f"{ROUNDED}{digest(*held)[:SHORT]}" if held else ""
    whole = ["integers"] * kind.endswith("Integers")  # a restriction like any other
    return [("; ".join([ends, *whole, *only]), kind.removesuffix("Integers").removesuffix("Reals"))]


def ancestors(claim: Claim, name: str) -> list[str]:
    """The variables that this one's domain follows, however indirectly."""
    found = {other for need in needs(claim, name) for other in (need, *ancestors(claim, need))}
    return [other for other in claim.domains if other in found]


def _points(claim: Claim, name: str, sizes: SizeRanges) -> list[Point]:
    """Every value of the variables that this one follows. Raises ValueError if they cannot be listed."""
    points: list[Point] = [{}]
    for other in ancestors(claim, name):
        longer: list[Point] = []
        for point in points:
            with suppress(EmptyDomain):
                domain = resolve_sized(claim, other, point, sizes)
                listed = domain.structural or type(domain) is Integers
                longer += [point | {other: value} for value in domain.first(MAX_ROWS + 1)] if listed else []
                if not listed or len(longer) > MAX_ROWS:
                    raise ValueError(other)
        points = longer
    return points
