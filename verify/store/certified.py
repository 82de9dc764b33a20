"""Makes theorems from stored certificates: first those of the claims that are cited, and then the claim's own."""

from dataclasses import replace

from verify.kernel.theorem import Theorem
from verify.plan.batches import chunks
from verify.plan.claim_record import roster_of
from verify.plan.examination import WHOLE
from verify.plan.lemmas import Declared
from verify.plan.listing import list_cases
from verify.plan.targets import Target
from verify.pool.units import Lost, Plan, Unit, result_of, results_of
from verify.results import Problem, Settings
from verify.store.rechecking import cited_by, recheck

Certificates = dict[str, dict[int, bytes]]  # by id, then by case; each is compressed JSON
PER_UNIT = 16  # certificates


class Certified:
    """For one replay."""

    def __init__(self, certificates: Certificates, settings: Settings) -> None:
        self.certificates, self.settings = certificates, settings
        self.roster = roster_of([], settings)
        self.lemmas: dict[tuple[str, bool], list[Theorem]] = {}  # by id, and whether a whole proof cites them

    def theorems(self, target: Target, cases: int, path: tuple[str, ...], citing: bool = True) -> Plan[list[Theorem]]:
        """Of the last claim in `path`, which each one before it cites. Raises Lost if a certificate fails."""
        stored = [item for item in self.certificates.get(path[-1], {}).items() if WHOLE <= item[0] < cases]
        whole = WHOLE in dict(stored)
        cited = (yield from result_of(cited_by, target, [index for index, _ in stored])) if citing else []
        for lemma in cited:
            if (lemma[1].id, whole) not in self.lemmas and lemma[1].id not in path:
                self.lemmas[lemma[1].id, whole] = yield from self._of_lemma(lemma, path, whole)
        target = replace(target, lemmas=tuple(t for _, lemma in cited for t in self.lemmas.get((lemma.id, whole), [])))
        theorems: list[Theorem] = []
        for found in (yield from results_of([Unit(recheck, target, group) for group in chunks(stored, PER_UNIT)])):
            if isinstance(found, str):
                raise Lost(Problem(f"in {path[-1]}, which it cites, {found}" if path[1:] else found))
            theorems += found
        return theorems

    def _of_lemma(self, lemma: Declared, path: tuple[str, ...], whole: bool) -> Plan[list[Theorem]]:
        address, identity = lemma[0], lemma[1].id
        target, sizes = yield from result_of(list_cases, Target(address, self.settings))
        stored = self.certificates.get(identity, {}).keys()
        if (whole and WHOLE in stored) or stored >= set(range(len(sizes))):
            return (yield from self.theorems(target, len(sizes), (*path, identity)))
        # Enumeration and the solver leave no certificate, so only checking it again gives its theorems.
        return (yield from self.roster.examination(lemma, path)).theorems
