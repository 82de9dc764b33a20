"""Brings in what the library knows of the sums and products in hand, when their terms alone were not enough."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, permutations
from typing import TYPE_CHECKING

from verify.kernel.every_size.polynomials import atoms
from verify.provers.every_size import ground
from verify.provers.every_size.facts import Fact, Known, knowing
from verify.provers.every_size.library import using
from verify.provers.every_size.patterns import compared, without_factor
from verify.terms.binders import bind, instantiate, variables
from verify.terms.term import Term, equal, make, substitute, subterms

if TYPE_CHECKING:
    from verify.provers.every_size.search import Search

MAX_FOLDS = 8  # that are looked at in one condition
MAX_DEPTH = 1  # beyond it, only equal values are put for sums


def refutations(search: Search, known: Known, focus: Sequence[Fact], depth: int) -> Iterator[Fact | None]:
    rewriting = _Rewriting(search, known, focus, depth)
    for way in (rewriting.over_words, rewriting.exchanged, rewriting.reversed):
        yield from rewriting.rewritten(way)
    if depth > MAX_DEPTH:
        return
    found: list[Fact] = []
    for more in (rewriting.compared_products, rewriting.signs, rewriting.inner_products)[: 1 if depth else None]:
        if facts := more():
            found += facts
            yield ground.refute(search.reasoner, known, [*found, *focus], ground.ORDINARY if depth else ground.THOROUGH)


class _Rewriting:
    def __init__(self, search: Search, known: Known, focus: Sequence[Fact], depth: int) -> None:
        self.search, self.reasoner, self.normal = search, search.reasoner, search.normal
        self.focus, self.depth = focus, depth + 1
        self.known = {condition: fact for condition, fact in known.items() if fact not in focus[-1:]}
        # An induction hypothesis speaks of the same sums, and has others that matter.
        present = dict.fromkeys(atom for fact in focus for atom in search.matcher.atoms(fact.condition))
        nearby = [found for c in known if not present.keys().isdisjoint(found := search.matcher.subjects(c))]
        self.own = [atom for atom in present if atom.operation in ("sum", "product")][:MAX_FOLDS]
        others = [atom for found in nearby for atom in found if atom.operation in ("sum", "product")]
        self.folds = list(dict.fromkeys([*self.own, *others]))[:MAX_FOLDS]

    def _apply(self, name: str, *values: object) -> list[Fact]:
        if name not in self.reasoner.library:
            return []
        return self.search.apply(self.known, using(name, *values), self.depth) or []

    def _terms(self, fold: Term) -> tuple[Term, Term]:
        index = self.reasoner.index()
        return index, self.normal.number(instantiate(fold, index))

    # Equal values for a sum

    def rewritten(self, way: Callable[[Term], tuple[list[Fact], Term] | None]) -> Iterator[Fact | None]:
        """Puts an equal value for one sum in the last fact in focus, and refutes that instead."""
        *others, last = self.focus
        for atom in self.own if compared(last.condition) is not None else ():
            if atom.operation != "sum" or ("rewritten", atom) in self.reasoner.remembered or not (found := way(atom)):
                continue
            equations, value = found
            denial = ~substitute([last.condition], {atom: value})[0]
            # The new sums must not be turned back into this one.
            marks = [("rewritten", a) for a in self.search.matcher.atoms(self.normal.number(value))]
            marks = [mark for mark in marks if self.reasoner.remembered.setdefault(mark, self) is self]
            try:
                fact = self.search.prove(knowing(self.known, equations), denial, self.depth)
            finally:
                for mark in marks:
                    del self.reasoner.remembered[mark]
            yield fact and self.search.conclude(self.known, self.focus, [*equations, fact])

    def exchanged(self, outer: Term) -> tuple[list[Fact], Term] | None:
        i, body = self._terms(outer)
        for inner in atoms(self.normal.polynomial(body)):
            rest = without_factor(self.normal.polynomial(body), inner)
            if inner.operation == "sum" and i not in variables(inner.arguments[0]):
                j, term = self._terms(inner)
                term = term * self.normal.term(rest)
                counts = outer.arguments[0], inner.arguments[0]
                if facts := self._apply("exchange of sums", *counts, (i, j, term)):
                    return facts, _sum(counts[1], j, _sum(counts[0], i, term))
        return None

    def reversed(self, atom: Term) -> tuple[list[Fact], Term] | None:
        count, (index, body) = atom.arguments[0], self._terms(atom)
        places = [term.arguments[1] for term in subterms([body]) if term.operation == "entry"]
        if not any(self.normal.polynomial(place).get(((index, 1),)) == -1 for place in places):
            return None
        facts = self._apply("reversed sum", count, (index, body))
        return (facts, _sum(count, index, instantiate(atom, count - 1 - index))) if facts else None

    def over_words(self, atom: Term) -> tuple[list[Fact], Term] | None:
        """A sum over all words of a product over their letters is a product of sums."""
        count, (word, body) = atom.arguments[0], self._terms(atom)
        if count.operation != "words" or body.operation != "product" or body.arguments[0] is not count.arguments[1]:
            return None
        (letters, length), (position, factor), letter = count.arguments, self._terms(body), self.reasoner.index()
        (factor,) = substitute([factor], {make("letter", letters, length, word, position): letter})
        if word in variables(factor):
            return None
        facts = self._apply("sum over words", length, letters, (position, letter, factor))
        return (facts, bind("product", length, position, _sum(letters, letter, factor))) if facts else None

    # More facts

    def compared_products(self) -> list[Fact]:
        products, facts = [fold for fold in self.folds if fold.operation == "product"], []
        for a in products:
            facts += self._apply("product of ones", a.arguments[0], self._terms(a)) or self._apply(
                "small product", a.arguments[0], self._terms(a)
            )
        for a, b in combinations(products, 2):
            if a.arguments[0] is b.arguments[0]:
                count, x, y = a.arguments[0], self._terms(a), self._terms(b)
                equals = self._apply("equal products", count, x, y)
                facts += (
                    equals or self._apply("larger product", count, x, y) or self._apply("larger product", count, y, x)
                )
        return facts

    def signs(self) -> list[Fact]:
        facts = []
        for fold in self.folds:
            if fold.operation == "sum":
                values = fold.arguments[0], self._terms(fold)
                facts += self._apply("positive sum", *values) or self._apply("nonnegative sum", *values)
        return facts

    def inner_products(self) -> list[Fact]:
        """Cauchy-Schwarz, for any three sums that have its form."""
        index, facts = self.reasoner.index(), []
        sums = [fold for fold in self.folds if fold.operation == "sum"]
        for mixed, a, b in permutations(sums, 3):
            if sums.index(a) < sums.index(b) and mixed.arguments[0] is a.arguments[0] is b.arguments[0]:
                ab, aa, bb = (instantiate(fold, index) for fold in (mixed, a, b))
                if self.normal.condition(equal(ab * ab, aa * bb)).operation == "bool":
                    facts.append(self.search.prove(self.known, mixed * mixed <= a * b, self.depth))
        return list(filter(None, facts))


def _sum(count: Term, index: Term, body: Term) -> Term:
    return bind("sum", count, index, body)
