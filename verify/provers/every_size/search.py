"""Proves one condition from the known facts, by refuting its negation."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from verify.kernel.every_size.leaves import Units, propagated
from verify.kernel.every_size.normal import members
from verify.kernel.proofs import Rejected
from verify.provers.every_size import estimates, ground, rewriting, spreading, sums
from verify.provers.every_size.facts import Fact, Known, clash, knowing
from verify.provers.every_size.patterns import is_universal, placeholder
from verify.provers.every_size.reasoner import Reasoner
from verify.terms.binders import instantiate
from verify.terms.outline import Use
from verify.terms.term import FALSE, Term

MAX_DEPTH = 4  # of proofs about the terms of sums, one inside another
WORK_PER_GUESS = 2_000_000
FOLDS = ("sum", "product")


class Search:
    def __init__(self, reasoner: Reasoner) -> None:
        self.reasoner, self.normal, self.matcher = reasoner, reasoner.normal, reasoner.matcher

    def prove(self, known: Known, condition: Term, depth: int = 0) -> Fact | None:
        """`depth` is 0 for a step of the goal, which deserves more work than a guess on the way to one."""
        condition = self.normal.condition(condition)
        if condition in known:
            return known[condition]
        if condition.operation == "and" or not members("and", condition):
            parts = []
            for member in members("and", condition):
                if (part := self.prove(known, member, depth)) is None:
                    return None
                parts.append(part)
            return Fact(condition, tuple(parts))
        refutation = (self._guess if depth else self.refute)(known, self.supposing(condition), depth)
        return refutation and Fact(condition, refutation=refutation)

    def _guess(self, known: Known, focus: Sequence[Fact], depth: int) -> Fact | None:
        return self._within(WORK_PER_GUESS // depth, partial(self.refute, known, focus, depth))

    def prove_in_earnest(self, known: Known, condition: Term) -> Fact | None:
        """For a guess that is as hard as a step of the goal."""
        return self._within(WORK_PER_GUESS, partial(self.prove, known, condition))

    def _within(self, share: int, attempt: Callable[[], Fact | None]) -> Fact | None:
        """A guess may well be false, so it must leave work for the next."""
        work, limit = self.normal.work, self.normal.work.limit
        work.limit = min(limit, work.spent + share)
        try:
            return attempt()
        except Rejected:
            return None
        finally:
            work.limit = limit

    def supposing(self, condition: Term) -> list[Fact]:
        """What the kernel knows once it supposes that the condition fails. The most telling comes last."""
        facts = self.reasoner.opened(Fact(self.normal.condition(condition, False)))
        return sorted(facts, key=lambda fact: len(self.matcher.subjects(fact.condition)))

    def refute(self, known: Known, focus: Sequence[Fact], depth: int) -> Fact | None:
        known = knowing(known, focus)
        if plain := self._at_a_glance(known, focus):
            return plain
        ways = self._with_folds if any(self.has_fold(fact.condition) for fact in focus) else self._without_folds
        return next(filter(None, ways(known, focus, depth)), None)

    def _without_folds(self, known: Known, focus: Sequence[Fact], depth: int) -> Iterator[Fact | None]:
        yield ground.refute(self.reasoner, known, focus, ground.ORDINARY if depth else ground.THOROUGH)
        yield self._by_cases(known, focus, depth)
        if not depth:
            yield estimates.refute(self, known, focus)

    def _with_folds(self, known: Known, focus: Sequence[Fact], depth: int) -> Iterator[Fact | None]:
        if not depth:
            yield ground.refute_plainly(self.reasoner, known, focus)
        yield ground.refute(self.reasoner, known, focus, ground.QUICK)
        yield self._by_cases(known, focus, depth)
        if not depth:
            yield spreading.refute(self, known, focus)
        if depth < MAX_DEPTH:
            yield from sums.refutations(self, known, focus, depth)
        if not depth:
            yield ground.refute(self.reasoner, known, focus, ground.THOROUGH)
        if depth < MAX_DEPTH:
            yield from rewriting.refutations(self, known, focus, depth)
        if not depth:
            yield estimates.refute(self, known, focus)

    def has_fold(self, term: Term) -> bool:
        return any(atom.operation in FOLDS for atom in self.matcher.atoms(term))

    def is_nested(self, fold: Term) -> bool:
        return self.has_fold(instantiate(fold, placeholder(0)))

    def _at_a_glance(self, known: Known, focus: Sequence[Fact]) -> Fact | None:
        """Most bounds on an index follow from one known fact."""
        conditions = [fact.condition for fact in focus]
        if propagated(self.normal, conditions) == [FALSE]:
            return clash(focus)
        units = Units(self.normal)
        for condition in conditions:
            units.add(condition)
        self.normal.work.charge(4 * len(known))
        for condition, fact in known.items():
            if condition.operation in ("lt", "le", "bool") and units.simplified(condition) is FALSE:
                return clash([fact, *focus])
        return None

    def _by_cases(self, known: Known, focus: Sequence[Fact], depth: int) -> Fact | None:
        """Takes apart the last `or` in focus, which is mostly an `and` that is to be proved."""
        choices = [f for f in focus if f.condition.operation == "or" and not is_universal(f.condition)]
        if not choices:
            return None
        others, excluded = [fact for fact in focus if fact is not choices[-1]], list[Fact]()
        for member in members("or", choices[-1].condition):
            denial = self.normal.condition(member, False)
            refutation = self.refute(knowing(known, excluded), [*others, *self.supposing(denial)], depth)
            if refutation is None:
                return None
            excluded.append(Fact(denial, refutation=refutation))
        return clash([*excluded, choices[-1]])

    def apply(self, known: Known, use: Use, depth: int) -> list[Fact] | None:
        """What a lemma states, if all of its hypotheses can be proved."""
        shown = {}
        for number, hypothesis in self.reasoner.hypotheses(use).items():
            if (fact := self.prove(known, hypothesis, depth)) is None:
                return None
            shown[number] = fact
        return self.reasoner.cite(use, shown)

    def prove_termwise(self, known: Known, condition: Term) -> Fact | None:
        """For a guess in which the sums are to be taken for plain numbers."""
        return self.prove(known, condition, MAX_DEPTH)

    def apply_termwise(self, known: Known, use: Use) -> list[Fact] | None:
        return self.apply(known, use, MAX_DEPTH)

    def conclude(self, known: Known, focus: Sequence[Fact], found: Sequence[Fact]) -> Fact | None:
        """With some new facts in hand, that should be enough."""
        return ground.refute(self.reasoner, known, [*found, *focus], ground.CLOSING)
