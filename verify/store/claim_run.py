"""One claim's part in a run: it is measured, and then taken from the cache, or else examined and kept there."""

from typing import Any

from msgspec.structs import replace

from verify.meaning.digests import digest
from verify.meaning.outlines import add_outlines
from verify.meaning.reads import Reads
from verify.plan.claim_record import ClaimRecord
from verify.plan.examination import Examination
from verify.pool.units import Lost, Plan, WaitFor, internal_error, result_of
from verify.results import ClaimResult, Extent, Meaning
from verify.store.cache import Cache, Entry, are_unchanged, move_lines
from verify.store.measuring import Measured, measure
from verify.store.observing import observing, portable
from verify.store.showing import show_examples


class ClaimRun:
    def __init__(self, record: ClaimRecord, extents: list[Extent], cache: Cache | None, memory: float) -> None:
        """`extents` are those of an earlier run."""
        self.record, self.extents, self.cache, self.memory = record, extents, cache, memory
        self.target, self.roster = record.main.target, record.lemmas.roster
        self.alone = len(self.roster.reported) == 1
        self.measured: Measured | None = None
        self.seen = Reads()
        self.seen_aside = Reads()  # by its notation, and by those that it cites and that the run does not report
        self.awaited: dict[str, str] = {}
        self.hit: Entry | None = None
        self.examined: Examination | Lost | None = None
        self.stamp = ""  # stands for all that its result rests on; none if that is not known

    def plan(self) -> Plan["ClaimRun"]:
        try:
            measuring = result_of(measure, self.target, self.extents)
            self.measured = yield from observing(measuring, self.target, self.seen)
            self.hit = yield from self._find(self.measured)
            if self.hit is None:
                yield from self._served(self.record.plan())
                yield from self._show(self.measured)
        except Lost as lost:
            self.seen.unsteady = True
            self.record.cut_off(lost)
        except Exception as error:  # a fault of ours with one claim need not cost the others their verdicts
            self.record.problem = internal_error(error)
        if self.hit is None:
            self.examined = self.record.for_others()
            self._keep()
            self.record.main.close()
        return self

    def _show(self, measured: Measured) -> Plan[None]:
        """What the notation reads counts for the cache, but is no part of the claim's meaning."""
        if measured.has_notation:
            showing = show_examples(self.target, self.record.result())
            is_whole = yield from observing(showing, self.target, self.seen_aside)
            self.seen_aside.unsteady |= not is_whole

    def _key(self) -> str:
        if not (self.cache and self.measured and self.measured.identity):
            return ""
        declared, settings = self.record.declared, replace(self.target.settings, select="")
        declared = replace(declared, place=declared.place and replace(declared.place, line=0))
        folder = self.target.address.root.folder
        return self.cache.key(self.measured.identity, declared, folder, settings, self.record.stored, self.memory)

    def _find(self, measured: Measured) -> Plan[Entry | None]:
        key = self._key()
        entry = self.cache.read(key, Entry) if self.cache and key else None
        if entry is None or not are_unchanged(entry.inputs):
            return None
        if entry.unreported and not self.alone:
            return None
        others = (yield WaitFor(tuple(entry.awaited))) if entry.awaited else []
        if [_stamp_of(other) for other in others] != list(entry.awaited.values()):
            return None
        if not move_lines(entry.result, entry.spans, list(measured.spans)):
            return None
        self.seen.inputs, self.stamp = dict(entry.inputs), _stamp(key, entry)
        return entry

    def _keep(self) -> None:
        if not ((key := self._key()) and self.cache and self.measured):
            return
        result = self.result()
        # Two workers differ on its identity if a file was edited while they loaded it.
        steady = not self.seen.unsteady and len(self.seen.identities) == 1 and all(self.awaited.values())
        # Claims share the examination of a lemma that is not reported, so only one that is alone has seen all of it.
        steady &= not self.seen_aside.unsteady and (self.alone or set(result.cites) <= self.awaited.keys())
        if steady and result.verdict != "error" and not result.trusted:
            inputs, unreported = self.seen_aside.inputs | self.seen.inputs, self.unreported if self.alone else {}
            entry = Entry(result, self.certificates, unreported, list(self.measured.spans), inputs, self.awaited)
            self.stamp = _stamp(key, entry)
            self.cache.write(key, entry)

    def _served(self, plan: Plan[None]) -> Plan[None]:
        """The same plan, which is given the examination of each claim that it waits for."""
        plan = observing(plan, self.target, self.seen, self.seen_aside)
        answers: Any = None
        while True:
            try:
                request = plan.send(answers)
            except StopIteration:
                return
            answers = yield request
            if isinstance(request, WaitFor):
                self.awaited |= {name: _stamp_of(other) for name, other in zip(request.names, answers)}
                others, answers = answers, []
                for other in others:
                    answers.append(other if isinstance(other, Lost) else (yield from other._examination()))
                    self.seen.unsteady |= not isinstance(other, Lost) and other.seen.unsteady

    def _examination(self) -> Plan[Examination | Lost]:
        """Only the kernel makes a theorem, so a claim from the cache is examined again for one that cites it."""
        if self.examined is None:
            address, settings, first = self.target.address, self.target.settings, self.record
            record = ClaimRecord(address, first.declared, settings, self.roster, first.stored)
            try:
                yield from self._served(record.plan())
            except Lost as lost:
                self.seen.unsteady = True
                record.cut_off(lost)
                return record.for_others()
            self.examined = record.for_others()
        return self.examined

    @property
    def certificates(self) -> dict[int, bytes]:
        return self.hit.certificates if self.hit else self.record.main.certificates

    @property
    def unreported(self) -> dict[str, dict[int, bytes]]:
        """The certificates of the lemmas that were checked only for the sake of other claims, by id."""
        if self.hit and self.alone:
            return self.hit.unreported
        examined = dict(self.roster.unreported.values())
        names = examined.keys() & self.record.main.consulted if self.alone else examined
        return {name: examined[name].certificates for name in sorted(names)}

    def result(self) -> ClaimResult:
        if self.hit:
            return self.hit.result
        result = self.record.result()
        if self.measured:
            result.extents, result.meaning = self.measured.extents, self._meaning(self.measured.meaning)
            result.given, result.assumes = self.measured.given, self.measured.assumes
        return result

    def _meaning(self, declared: Meaning) -> Meaning:
        main = self.record.main
        meaning = replace(declared, inputs=portable(self.seen.inputs, self.target.address.root.folder))
        add_outlines(meaning, [(size, c.outline) for size, c in zip(main.sizes, main.cases) if not c.empty])
        if main.target.open_sizes:
            # The first sizes say nothing of the others, and the whole goal does not show what constants settled.
            meaning.goals = meaning.goals and main.whole.goal and digest(meaning.goals, main.whole.goal)
            meaning.cases = meaning.steps = ""
        return meaning


def _stamp(key: str, entry: Entry) -> str:
    return digest(key, ascii(sorted(entry.inputs.items())), *entry.awaited.values())


def _stamp_of(other: "ClaimRun | Lost") -> str:
    """A `Lost` stands for a claim that is not in the run, or for a circle."""
    return digest(other.problem.message) if isinstance(other, Lost) else other.stamp
