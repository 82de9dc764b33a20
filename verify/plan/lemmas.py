"""Finds the claims that one claim cites or calls, and gathers the theorems of those that it cites."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from verify.language.claims import DECLARED
from verify.loading.addresses import Address
from verify.loading.collect import describe
from verify.loading.loader import root_of
from verify.plan.examination import Examination
from verify.plan.other_claims import examinations_of
from verify.plan.targets import Target, claim_of, task
from verify.pool.units import Lost, Plan, result_of
from verify.pool.waiting import circular
from verify.results import ClaimResult

Reference = tuple[str, int]  # a module, and a place among its declarations
Declared = tuple[Address, ClaimResult]
Unreported = dict[tuple[str, str, int], tuple[str, Examination]]  # each with its id


def _key(address: Address) -> tuple[str, str, int]:
    return address.root.name, address.file, address.index


class Roster:
    """The claims of one run. One that is cited and not among them is checked all the same, but not reported."""

    def __init__(self, reported: Iterable[Address], check: Callable[[Declared, tuple[str, ...]], Plan[Examination]]):
        """`check` takes a claim and the ids of those that are waiting for it. It raises Lost."""
        self.reported, self.check = set(map(_key, reported)), check
        self.unreported: Unreported = {}

    def examination(self, lemma: Declared, waiting: tuple[str, ...]) -> Plan[Examination]:
        """Raises Lost."""
        key, identity = _key(lemma[0]), lemma[1].id
        if identity in waiting:
            raise circular([*waiting[waiting.index(identity) :], identity])
        if key in self.reported:
            (found,) = yield from examinations_of([identity])
            if isinstance(found, Lost):
                raise found
            return found
        if key not in self.unreported:
            self.unreported[key] = identity, (yield from self.check(lemma, waiting))
        return self.unreported[key][1]


@dataclass
class Lemmas:
    """Of one claim. Its runs show what it cites, since `use` may stand in any helper."""

    roster: Roster
    waiting: tuple[str, ...]  # the ids of the claims that are checked for the sake of the next, and last its own
    found: dict[Reference, Declared] = field(default_factory=dict)
    cites: list[str] = field(default_factory=list)
    calls: list[str] = field(default_factory=list)
    examined: dict[str, Examination] = field(default_factory=dict)

    def consult(self, exam: Examination) -> Plan[None]:
        """Waits for the claims that it has been seen to cite, and gives it their theorems. Raises Lost."""
        cites = sorted(set[Reference]().union(*(case.findings.cites for case in exam.cases)))
        calls = sorted(set[Reference]().union(*(case.findings.calls for case in exam.cases)))
        if new := [reference for reference in cites + calls if reference not in self.found]:
            self.found.update(zip(new, (yield from result_of(look_up, exam.target, new))))
        self.cites, self.calls = ([self.found[reference][1].id for reference in group] for group in (cites, calls))
        if exam.decided or "prove" not in exam.engines:  # only a proof needs a lemma
            return
        for lemma in (self.found[reference] for reference in cites):
            if lemma[1].id not in self.examined:
                self.examined[lemma[1].id] = yield from self.roster.examination(lemma, self.waiting)
        exam.consulted = set(self.examined).union(*(lemma.consulted for lemma in self.examined.values()))
        theorems = [theorem for lemma in self.examined.values() for theorem in lemma.theorems]
        exam.target = replace(exam.target, lemmas=tuple(theorems))

    def relied_on(self, exam: Examination) -> dict[str, Examination]:
        """Those with a theorem that one of its own cites."""
        own = [exam.whole.proved_by, *(case.findings.proved_by for case in exam.cases)]
        goals = {goal for theorem in own if theorem for goal in theorem.cites}
        return {name: lemma for name, lemma in self.examined.items() if any(t.goal in goals for t in lemma.theorems)}


@task
def look_up(target: Target, references: list[Reference]) -> list[Declared]:
    claim_of(target)  # so that its folder is known to this worker
    found = []
    for name, index in references:
        module = importlib.import_module(name)
        assert module.__spec__ is not None
        address = Address(root_of(name), module.__spec__.loader_state, index)
        found.append((address, describe(getattr(module, DECLARED)[index])))
    return found
