"""Makes whole points, one variable at a time. The caller says where each value comes from."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from verify.domains.base import Domain, EmptyDomain
from verify.domains.slots import Slot
from verify.explorer.catalogue import Loaded
from verify.instances.space import Point, needs
from verify.results import Values


@dataclass(frozen=True)
class Draft:
    """A point as far as it has been made."""

    values: Point = field(default_factory=dict)
    stored: Values = field(default_factory=dict)
    misfits: tuple[str, ...] = ()  # given values of the wrong kind or shape
    breaches: tuple[str, ...] = ()  # conditions of a domain that given values break
    inferred: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    missing: tuple[tuple[str, str], ...] = ()  # each with its domain
    scaled: tuple[Slot, ...] = ()
    unread: tuple[str, ...] = ()  # given values whose domains follow a variable that has none
    unreached: tuple[str, ...] = ()  # the other variables whose domains do

    def plus(self, name: str, domain: Domain, value: Any, **more: Any) -> "Draft":
        stored = self.stored | {name: domain.encode(value)}
        return replace(self.noting(**more), values=self.values | {name: value}, stored=stored)

    def noting(self, **more: Any) -> "Draft":
        longer: dict[str, Any] = {key: (*getattr(self, key), *items) for key, items in more.items()}
        return replace(self, **longer)

    @property
    def distance(self) -> tuple[int, int]:
        """Only the shape of a given value may move a size."""
        return len(self.misfits) + len(self.unread), len(self.inferred)


Fill = Callable[[Draft, str, Domain], Iterable[Draft]]  # each way to go on with one more variable


def drafts(loaded: Loaded, given: Collection[str], fill: Fill) -> Iterator[Draft]:
    """Every way to fill in the claim's variables. `given` names those that the caller has a value for."""
    claim = loaded.claim

    def grown(draft: Draft, name: str) -> Iterable[Draft]:
        if not all(need in draft.values for need in needs(claim, name)):
            return [draft.noting(unread=[name]) if name in given else draft.noting(unreached=[name])]
        try:
            domain = loaded.domain(name, draft.values)
        except EmptyDomain as error:
            return [draft.noting(misfits=[f"{name} can have no value here: {str(error).rstrip('.')}"])]
        return fill(draft, name, domain)

    def finished(draft: Draft, names: list[str]) -> Iterator[Draft]:
        if not names:
            yield draft
            return
        for longer in grown(draft, names[0]):
            yield from finished(longer, names[1:])

    return finished(Draft(), list(claim.domains))
