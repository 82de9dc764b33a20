"""Works forwards, when comparing terms was not enough: finds the classical estimates that apply to the sums in hand.

Each kind adds its facts to those before it, and then Z3 is asked whether they suffice.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import comb
from typing import TYPE_CHECKING, Any

from verify.kernel.every_size.normal import members
from verify.kernel.every_size.polynomials import ZERO, joined
from verify.provers.every_size import ground, guesses, sums
from verify.provers.every_size.facts import Fact, Known, knowing
from verify.provers.every_size.library import using
from verify.provers.every_size.patterns import is_universal
from verify.provers.every_size.scene import Scene
from verify.terms.binders import bind
from verify.terms.term import Term, subterms

if TYPE_CHECKING:
    from verify.provers.every_size.search import Search

MAX_GUESSES = 14  # of one kind, for sums of one length
MAX_POWER = 8  # of the index, in a sum that is given a closed form
OF_NONNEGATIVE_TERMS = ("nonnegative sum", "sum exceeds its terms")
OF_POSITIVE_TERMS = ("positive sum", "sum exceeds its positive terms")


def refute(search: Search, known: Known, focus: Sequence[Fact]) -> Fact | None:
    search.reasoner.splits_logs = True
    try:
        return next(filter(None, _refutations(search, known, focus)), None)
    finally:
        search.reasoner.splits_logs = False


def _refutations(search: Search, known: Known, focus: Sequence[Fact]) -> Iterator[Fact | None]:
    estimates = _Estimates(search, known, focus)
    kinds: list[Callable[[], list[Fact]]] = [
        estimates.closed_forms,
        partial(estimates.summed, guesses.cancellations),
        estimates.extremes,
        estimates.single_terms,
        partial(estimates.summed, guesses.products_of_bounds),
        partial(estimates.summed, guesses.with_multipliers),
        partial(estimates.summed, guesses.tangents),
        estimates.geometric_means,
        estimates.cauchy_schwarz,
        estimates.projections,
    ]
    for kind in kinds:
        if found := kind():
            yield estimates.conclude(found)
    if estimates.found or any(term.operation == "log" for term in subterms(fact.condition for fact in focus)):
        yield estimates.conclude([])
        yield from sums.refutations(search, knowing(estimates.known, focus), focus, 0)


class _Estimates:
    def __init__(self, search: Search, known: Known, focus: Sequence[Fact]) -> None:
        self.search, self.reasoner, self.focus = search, search.reasoner, focus
        self.scene = Scene(self.reasoner, known, focus)
        self.known = {condition: fact for condition, fact in known.items() if fact not in focus[-1:]}
        self.found: list[Fact] = []

    def conclude(self, found: list[Fact]) -> Fact | None:
        """The newest facts may do alone, and the others only make it harder."""
        earlier, self.found = self.found, [*self.found, *found]
        self.known = knowing(self.known, found)
        for facts in [found, self.found] if earlier and found else [found]:
            plain = [fact for fact in facts if not is_universal(fact.condition)]
            if refutation := ground.refute(self.reasoner, self.known, [*plain, *self.focus], ground.THOROUGH):
                return refutation
        return None

    def _apply(self, name: str, *values: Any) -> list[Fact]:
        """The hypotheses are about single terms, so no sum in them is opened."""
        if name not in self.reasoner.library:
            return []
        return self.search.apply_termwise(self.known, using(name, *values)) or []

    def closed_forms(self) -> list[Fact]:
        """Of sums of powers of the index."""
        facts, index = [], self.scene.index
        for atom in self.scene.own:
            ((monomial, _),) = self.reasoner.normal.polynomial(self.scene.term(atom)).items()
            if [factor for factor, _ in monomial] == [index] and (power := monomial[0][1]) <= MAX_POWER:
                primitive = _sums_of_powers(index, power)[-1]
                facts += self._apply("telescoping sum", atom.arguments[0], (index, primitive))
        return facts

    def extremes(self) -> list[Fact]:
        """There is an index at which a term is greatest."""
        facts = []
        for atom in self.scene.greatest:
            _, attained = self.reasoner.meaning("definition", atom)
            for fact in self.reasoner.opened(attained):
                known = knowing(self.known, [fact])
                cases = [case for case in members("or", fact.condition) if case.operation == "and"]
                facts += [self.search.prove_termwise(known, case) for case in cases]
        return [part for fact in facts if fact for part in fact.split()]

    def single_terms(self) -> list[Fact]:
        """A sum of nonnegative terms is at least each of them."""
        facts: list[Fact] = []
        for atom in self.scene.sums:
            count, index, term = atom.arguments[0], self.scene.index, self.scene.term(atom)
            for sign, lemmas in ((term >= 0, OF_NONNEGATIVE_TERMS), (term > 0, OF_POSITIVE_TERMS)):
                if not (each := self.search.prove_termwise(self.known, bind("every", count, index, sign))):
                    break
                self.known = knowing(self.known, [each])
                found = [fact for lemma in lemmas for fact in self._apply(lemma, count, (index, term))]
                self.known, facts = knowing(self.known, found), facts + found
        return facts

    def summed(self, guess: Callable[[Scene, Known, Term], Iterator[Term]]) -> list[Fact]:
        facts = []
        for count in self.scene.counts():
            terms = dict.fromkeys(map(self.reasoner.normal.number, guess(self.scene, self.known, count)))
            for term in islice(terms, MAX_GUESSES):
                facts += self._apply("nonnegative sum", count, (self.scene.index, term))
        return facts

    def geometric_means(self) -> list[Fact]:
        """None exceeds the arithmetic mean."""
        factors = [(atom.arguments[0], (self.scene.index, self.scene.term(atom))) for atom in self.scene.products]
        return [fact for values in factors for fact in self._apply("two means", *values)]

    def cauchy_schwarz(self) -> list[Fact]:
        facts = []
        for count in self.scene.counts():
            for terms in islice(guesses.means(self.scene, count), MAX_GUESSES):
                found = self._apply("cauchy-schwarz", count, *((self.scene.index, term) for term in terms))
                self.scene.add(fact.condition for fact in found)
                facts += found
        return facts

    def projections(self) -> list[Fact]:
        """With one index singled out, the two vectors are the same if there is no other index."""
        facts, index = [], self.scene.index
        for count in self.scene.counts():
            for weight, vector in islice(guesses.projections(self.scene, count), MAX_GUESSES):
                facts += self._apply("sum of squares", count, (index, weight), (index, vector))
        for atom in self.scene.own if facts else ():
            term = self.scene.term(atom)
            for place in guesses.singled_out(self.scene, self.scene.entries(term)):
                facts += self._apply("sum of one term", atom.arguments[0], place, (index, term))
        return facts


def _sums_of_powers(n: Term, highest: int) -> list[Term]:
    """The sums of i**k for i below n, for each k up to the highest, by Pascal's identity."""
    found: list[Term] = []
    for k in range(highest + 1):
        lower = joined("add", [ZERO, *(comb(k + 1, j) * earlier for j, earlier in enumerate(found))])
        found.append((n ** (k + 1) - lower) / (k + 1))
    return found
