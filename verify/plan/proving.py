"""The stages of a plan that call the provers."""

from collections.abc import Iterable, Sequence
from itertools import chain

from verify.plan.attempts import Tried, try_prover, try_to_satisfy
from verify.plan.batches import chunks, waves
from verify.plan.budget import WASTED, Budget, stall_seconds
from verify.plan.case_record import CaseRecord, dominates
from verify.plan.coverage import by_choice
from verify.plan.targets import Target
from verify.pool.units import Lost, Plan, Unit, outcomes_of, results_in_turn
from verify.provers.protocol import Prover
from verify.provers.solver import SOLVER

UNITS_PER_CLAIM, LONGEST_UNIT = 16, 32  # many small cases go together: into about so many units, of so many at most
LONGEST_WAVE = 8  # of attempts that may stall


class Proving:
    def __init__(self, target: Target, sizes: list[dict[str, int]], cases: list[CaseRecord], budget: Budget) -> None:
        self.target, self.sizes, self.cases, self.budget = target, sizes, cases, budget

    def by_each(self, provers: Iterable[Prover]) -> Plan[None]:
        for prover in provers:
            if not any(case.findings.broken for case in self.cases):
                yield from self._by(prover)

    def _by(self, prover: Prover) -> Plan[None]:
        """Smallest cases first. A prover that fails at one size is not tried at larger ones."""
        left, to_waste = self._for_claim(prover), prover.to_waste * self.budget.provers * WASTED
        failed: list[int] = []
        for wave, length in self._waves(prover):
            wave = [i for i in wave if not any(dominates(self.sizes[i], self.sizes[j]) for j in failed)]
            work = int(min(left, prover.per_case * self.budget.provers))
            units = [Unit(try_prover, self.target, prover, group, work) for group in chunks(wave, length)]
            for index, tried in zip(wave, (yield from _attempts(units, prover, work))):
                self.cases[index].findings.add(tried.findings)
                self.cases[index].certificate = tried.certificate
                left -= tried.spent
                if not tried.findings.proof:
                    failed.append(index)
                    if tried.stopped:
                        self.cases[index].stopped[prover.name] = tried.stopped
                    to_waste -= tried.spent
            if left <= 0 or to_waste <= 0 or any(self.cases[index].findings.broken for index in wave):
                return

    def _for_claim(self, prover: Prover) -> float:
        return min(prover.per_claim * self.budget.provers, self.budget.any_prover)

    def _waves(self, prover: Prover) -> list[tuple[Sequence[int], int]]:
        """The unproved cases to try together, and how many of them go into one unit."""
        unproved = [
            index
            for index, case in enumerate(self.cases)
            if case.traced and not case.findings.proved_by and not case.findings.failures
        ]
        if prover.stalls:
            return [(wave, 1) for wave in waves(unproved, 1, LONGEST_WAVE)]
        length = min(len(unproved) // UNITS_PER_CLAIM + 1, LONGEST_UNIT)
        return [(wave, length) for wave in chunks(unproved, length * (2 if length > 1 else 1))]

    def _unmet(self) -> set[int]:
        """All the cases if none has an instance, and otherwise the unproved ones of each choice that has none."""
        if not any(case.findings.met for case in self.cases):
            return set(range(len(self.cases)))
        groups = [g for g in by_choice(self.cases).values() if not any(self.cases[i].findings.met for i in g)]
        return {i for group in groups for i in group if not self.cases[i].findings.proved_by}

    def satisfy(self) -> Plan[None]:
        """While no instance has met the hypotheses, at all or for some choice, asks whether any can."""
        left, work = self._for_claim(SOLVER), int(SOLVER.per_case * self.budget.provers)
        cases = [i for i in sorted(self._unmet()) if self.cases[i].traced and not self.cases[i].findings.exhausted]
        for wave in waves(cases, 1, LONGEST_WAVE):
            if left <= 0 or not (unmet := self._unmet()) or any(case.findings.failures for case in self.cases):
                return
            wave = [index for index in wave if index in unmet]
            units = [Unit(try_to_satisfy, self.target, index, work) for index in wave]
            for index, tried in zip(wave, (yield from _attempts(units, SOLVER, work))):
                self.cases[index].findings.add(tried.findings)
                left -= tried.spent


def _attempts(units: list[Unit[list[Tried]]], prover: Prover, work: int) -> Plan[Iterable[Tried]]:
    """A prover that stalls or crashes proves nothing, and costs the claim nothing else."""
    if not prover.stalls:
        return chain.from_iterable((yield from results_in_turn(units)))
    outcomes = yield from outcomes_of([unit.guarded(stall_seconds(work)) for unit in units])
    lost = Tried(spent=work, stopped="it stalled or crashed")
    return [lost if isinstance(outcome, Lost) else outcome[0] for outcome in outcomes]
