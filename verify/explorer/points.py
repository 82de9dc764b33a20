"""Makes a whole point from a user's values. Sizes follow from their shapes, and the rest from an earlier point."""

import difflib
from collections.abc import Iterator, Mapping
from typing import Any

from verify.domains.base import Domain
from verify.domains.bounds import Bounds
from verify.domains.integers import Sizes, is_open_size
from verify.domains.slots import Slot
from verify.errors import UsageError
from verify.explorer.catalogue import Loaded
from verify.explorer.drafts import Draft, drafts
from verify.explorer.membership import inner, with_entries
from verify.explorer.parsing import slot
from verify.instances.space import needs
from verify.report.scope import listed
from verify.report.values import values_text
from verify.results import Values

MAX_LENGTH = 64  # the values tried for an `Integers` that gives a shape
MAX_DRAFTS = 5000


class Incomplete(UsageError):
    """The values leave something open, which an earlier point might settle."""


class _Completion:
    def __init__(self, loaded: Loaded, given: Mapping[str, Any], base: Values) -> None:
        self.claim, self.base = loaded.claim, base
        self.names = list(self.claim.domains)
        self.given = {slot(name): value for name, value in given.items()}
        for name in (where.name for where in self.given if where.name not in self.names):
            close = "".join(f" Did you mean {other}?" for other in difflib.get_close_matches(name, self.names, n=1))
            variables = f"Its variables are {listed(self.names)}." if self.names else "It has none."
            raise UsageError(f"{loaded.id} has no variable {name}. {variables}{close}")
        self.named = {where.name for where in self.given}
        self.needed = {need for name in self.names for need in needs(self.claim, name)}

    def fill(self, draft: Draft, name: str, domain: Domain) -> Iterator[Draft]:
        if name in self.named:
            yield self._from_given(draft, name, domain)
            return
        earlier = self._earlier(name, domain)
        for value in earlier:
            yield draft.plus(name, domain, value, kept=[name])
        others = [value for value in self._candidates(name, domain) if not any(value is e for e in earlier)]
        for value in others:
            yield draft.plus(name, domain, value, inferred=[name])
        if not (earlier or others):
            yield draft.noting(missing=[(name, repr(domain))])

    def _earlier(self, name: str, domain: Domain) -> list[Any]:
        """The earlier point's value, if it is a member still."""
        try:
            value = domain.decode(self.base[name])
        except (KeyError, ValueError, TypeError):
            return []
        return [value] * all(domain.constraints(value))

    def _candidates(self, name: str, domain: Domain) -> list[Any]:
        """The values to try for a variable that has only one, or that gives others their shape."""
        if domain.structural and not is_open_size(domain):
            is_settled = len(domain.first(2)) == 1
            return domain.first(MAX_DRAFTS + 1) if is_settled or name in self.needed else []
        if domain.integer and name in self.needed:
            least = (domain.rule(Bounds) or Bounds()).lo or 0
            return [n for n in range(least, least + MAX_LENGTH + 1) if all(domain.constraints(n))]
        return []

    def _from_given(self, draft: Draft, name: str, domain: Domain) -> Draft:
        where = Slot(name)
        try:
            found = [domain.read(self.given[where])] if where in self.given else self._earlier(name, domain)
            if not found and self.base:
                return draft.noting(misfits=[f"An entry of {name} needs the rest of it. Give all of {name}"])
            if not found:
                return draft.noting(missing=[(name, repr(domain))])
            value, scaled, changes = found[0], list[Slot](), {}
            for where in (where for where in self.given if where.name == name and where.index):
                changes[where] = inner(domain, where)[0].read(self.given[where])
            if changes:
                value, scaled = with_entries(domain, value, changes)
        except (ValueError, TypeError) as error:
            return draft.noting(misfits=[f"{where}: {error}"])
        except UsageError as error:
            return draft.noting(misfits=[str(error).rstrip(".")])
        if broken := domain.breach(value, Slot(name)):
            widen = f". Widen its range with --size {name}={value}" if isinstance(domain, Sizes) else ""
            return draft.noting(breaches=[broken + widen])
        return draft.plus(name, domain, value, scaled=scaled)


def complete(loaded: Loaded, given: Mapping[str, Any], base: Values | None = None) -> tuple[Values, list[str]]:
    """The point in its stored form, and remarks on what was filled in. Raises UsageError."""
    completion = _Completion(loaded, given, base or {})
    best: list[Draft] = []
    for count, draft in enumerate(drafts(loaded, completion.named, completion.fill)):
        if not best or draft.distance < best[0].distance:
            best = [draft]
        elif draft.distance == best[0].distance:
            best.append(draft)
        if draft.distance == (0, 0):
            break
        if count >= MAX_DRAFTS:
            raise Incomplete(f"There are too many sizes to try. Give {listed(draft.inferred)} too.")
    draft = best[0]
    if draft.misfits:
        raise UsageError(_misfit_text(draft, completion))
    if len(best) > 1:
        open_names = [n for n in completion.names if len({repr(other.stored.get(n)) for other in best}) > 1]
        sizes = [name for name in open_names if any(name in other.inferred for other in best)]
        raise Incomplete(f"These values do not settle {listed(sizes)}. Give {_them(sizes)} too.")
    if draft.breaches:
        raise UsageError(f"The point is outside the domain of {loaded.id}: {'; '.join(draft.breaches)}.")
    if draft.missing:
        wanted = listed(f"{name} in {domain}" for name, domain in draft.missing)
        why = (
            f" With {_some(draft, draft.inferred)}, the earlier point does not fit." if base and draft.inferred else ""
        )
        raise Incomplete(f"The point also needs {wanted}.{why} Give {_them(draft.missing)} too.")
    remarks = [f"{_some(draft, draft.inferred)}, to fit the values given"] if draft.inferred else []
    remarks += [f"the other entries of {row} were scaled to keep its sum" for row in draft.scaled]
    remarks += [f"{listed(draft.kept)} kept from the earlier point"] if draft.kept else []
    return draft.stored, remarks


def _them(names: Any) -> str:
    return "it" if len(names) == 1 else "them"


def _some(draft: Draft, names: Any) -> str:
    return values_text({name: draft.stored[name] for name in names})


def _misfit_text(draft: Draft, completion: _Completion) -> str:
    sizes = [name for name in draft.stored if name in completion.needed and type(draft.stored[name]) is int]
    text = "; ".join(draft.misfits).rstrip(".")
    if not sizes or "cannot be read" in text:
        return f"{text}."
    return f"{text}. That is with {_some(draft, sizes)}; no declared size fits better, and --size gives others."
