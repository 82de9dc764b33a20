"""Gathers the facts that bear on a condition, round by round, until some of them clash."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from typing import NamedTuple

from verify.kernel.every_size.inferences import congruence
from verify.kernel.every_size.polynomials import ONE, as_number
from verify.provers.every_size.facts import Fact, Known, clash
from verify.provers.every_size.patterns import Shape, is_existential, is_universal, placeholder
from verify.provers.every_size.reasoner import Reasoner
from verify.provers.every_size.unprompted import about_atom
from verify.terms.binders import Argument
from verify.terms.term import TRUE, Term, constant

MAX_FACTS = 900
NEAR_ROUND, LAST_ROUND = 2, 3  # from these on: the plain facts that share any atom with the focus; and all of them
RECURRING = ("sum", "product", "pow", "words")
TANGENTS = {"log": ("tangent of log", 1), "exp": ("tangent of exp", 0)}  # each with a point where its value is known


class Effort(NamedTuple):
    rounds: int
    work: int  # of each query


QUICK, CLOSING = Effort(2, 60_000), Effort(2, 150_000)
ORDINARY, THOROUGH = Effort(3, 60_000), Effort(4, 400_000)


def refute(reasoner: Reasoner, known: Known, focus: Sequence[Fact], effort: Effort) -> Fact | None:
    """FALSE, from the facts in focus and those that bear on them."""
    gathering, asked, unsure = Gathering(reasoner, known, focus), 0, False
    for number in range(effort.rounds):
        gathering.widen(number)
        if len(gathering.chosen) > MAX_FACTS:
            break
        if len(gathering.chosen) == asked:
            continue
        asked, facts = len(gathering.chosen), gathering.query()
        conditions = [fact.condition for fact in facts]
        core = reasoner.oracle.core(conditions, effort.work)
        if isinstance(core, list):
            return clash(facts[position] for position in core)
        if core == "unknown" and unsure:
            break
        unsure |= core == "unknown"
    return None


def refute_plainly(reasoner: Reasoner, known: Known, focus: Sequence[Fact]) -> Fact | None:
    """FALSE, from facts without quantifiers alone, if they speak of every atom in focus, as after a few citations."""
    subjects = reasoner.matcher.subjects
    plain = [f for c, f in known.items() if not (f.quiet or f in focus or is_universal(c) or is_existential(c))]
    spoken_of = {atom for fact in plain for atom in subjects(fact.condition)}
    if not all(spoken_of.issuperset(subjects(fact.condition)) for fact in focus):
        return None
    facts = [*plain, *(fact for fact in focus if not is_universal(fact.condition))]
    core = reasoner.oracle.core([fact.condition for fact in facts], THOROUGH.work)
    return clash(facts[position] for position in core) if isinstance(core, list) else None


class Gathering:
    def __init__(self, reasoner: Reasoner, known: Known, focus: Sequence[Fact]) -> None:
        self.reasoner, self.matcher = reasoner, reasoner.matcher
        self.chosen: dict[Term, Fact] = {}  # none has a quantifier
        self.waiting: dict[Term, Fact] = {}  # all the others
        self.atoms: dict[Term, None] = {}  # of those that are chosen
        self.present: defaultdict[str, list[Shape]] = defaultdict(list)  # their shapes, by key
        self.focus = [fact.condition for fact in focus]
        reasoner.normal.work.charge(3 * len(known))
        for fact in known.values():
            if not fact.quiet:
                self._offer(fact)
        for fact in focus:
            self._choose(fact)

    def _offer(self, fact: Fact) -> None:
        for part in self.reasoner.opened(fact):
            self.waiting.setdefault(part.condition, part)

    def _choose(self, fact: Fact) -> None:
        for part in self.reasoner.opened(fact):
            if is_universal(part.condition):
                self.waiting.setdefault(part.condition, part)
            elif part.condition not in self.chosen:
                self.chosen[part.condition] = part
                for atom in self.matcher.atoms(part.condition):
                    self.notice(atom)

    def notice(self, atom: Term) -> None:
        if atom in self.atoms:
            return
        self.atoms[atom] = None
        if atom in self.matcher.subjects(atom):
            shape = self.matcher.shape(atom)
            self.present[shape.key].append(shape)
        certain, possible = about_atom(self.reasoner, atom)
        for fact in certain:
            self._choose(fact)
        for fact in possible:
            self._offer(fact)

    def widen(self, number: int) -> None:
        """First by what touches the atoms so far, and then by what adds no atom."""
        for growing in (True, False):
            for fact in [fact for fact in self._candidates() if self._bears(fact, number, growing)]:
                self._choose(fact)

    def _candidates(self) -> Iterator[Fact]:
        for condition, fact in self.waiting.items():
            if condition in self.chosen:
                continue
            if not is_universal(condition):
                yield fact
                continue
            for indices in self.matcher.matches(condition, self.present):
                found = self.reasoner.instance(fact, indices)
                if found.condition is not TRUE and found.condition not in self.chosen:
                    yield found

    def _bears(self, fact: Fact, number: int, growing: bool) -> bool:
        self.reasoner.normal.work.charge(5)
        if fact.quiet:
            shorter = [atom for atom in self.matcher.atoms(fact.condition) if atom.operation in RECURRING]
            return all(atom in self.atoms for atom in shorter)
        if fact.condition in self.waiting:
            near = not set(self.matcher.atoms(fact.condition)).isdisjoint(self._atoms_in_focus())
            if number >= LAST_ROUND or (number >= NEAR_ROUND and near):
                return True
        seen = [atom in self.atoms for atom in self.matcher.subjects(fact.condition)]
        if not growing or not seen:
            return all(seen)
        return any(seen) if number else 2 * sum(seen) >= len(seen)

    def _atoms_in_focus(self) -> Iterator[Term]:
        return (atom for condition in self.focus for atom in self.matcher.atoms(condition))

    def query(self) -> list[Fact]:
        """The facts in focus come last."""
        facts = [*self._congruences(), *self._tangents(), *self._quotients(), *self.chosen.values()]
        return sorted(facts, key=lambda fact: self.focus.index(fact.condition) if fact.condition in self.focus else -1)

    def _congruences(self) -> Iterator[Fact]:
        normal = self.reasoner.normal
        for shapes in self.present.values():
            for a, b in combinations(shapes, 2):
                normal.work.charge(3 * len(a.indices))
                if not any(as_number(normal.polynomial(i - j)) for i, j in zip(a.indices, b.indices)):
                    yield self._congruence(a, b)

    def _congruence(self, a: Shape, b: Shape) -> Fact:
        key = a.key, a.indices, b.indices
        if key not in self.reasoner.remembered:
            # One placeholder serves wherever the same two indices differ.
            pairs = list(zip(a.indices, b.indices))
            holes = {pair: placeholder(k) for k, pair in enumerate(dict.fromkeys(pairs)) if pair[0] is not pair[1]}
            template = a.build(holes.get(pair, pair[0]) for pair in pairs)
            lefts, rights = ([Argument(hole, (), pair[side]) for pair, hole in holes.items()] for side in (0, 1))
            condition = self.reasoner.normal.condition(congruence(template, lefts, rights))
            self.reasoner.remembered[key] = Fact(condition, (), ("congruence", template, lefts, rights))
        return self.reasoner.remembered[key]

    def _tangents(self) -> Iterator[Fact]:
        for operation, (name, known_at) in TANGENTS.items():
            points = [atom.arguments[0] for atom in self.atoms if atom.operation == operation]
            for pair in permutations([*points, constant(known_at)], 2):
                yield from self.reasoner.meaning(name, *pair)

    def _quotients(self) -> Iterator[Fact]:
        """That a**t / b**t is (a / b)**t, where both are spoken of."""
        powers = [atom for atom in self.atoms if atom.operation == "pow"]
        for divisor in (power for power in powers if ONE / power in self.atoms):
            b, exponent = divisor.arguments
            bases = [power.arguments[0] for power in powers if power.arguments[1] is exponent]
            for a in (ONE, *bases):
                if self.reasoner.normal.number(a / b) in bases:
                    yield from self.reasoner.meaning("power of a quotient", a, b, exponent)
