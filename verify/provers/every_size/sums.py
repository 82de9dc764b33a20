"""Proves an inequality between sums from one between their terms.

A product of d sums is a sum over d indices. Its summand is made symmetric in them, and terms with fewer sums are padded
with n or with a sum that is known to be 1. For Cauchy-Schwarz, that gives (x[i] * y[j] - x[j] * y[i])**2.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product
from typing import TYPE_CHECKING, NamedTuple

from verify.kernel.every_size.normal import members
from verify.kernel.every_size.polynomials import ONE, ZERO, Polynomial, atoms, joined
from verify.provers.every_size.facts import Fact, Known, clash, knowing
from verify.provers.every_size.ground import Gathering
from verify.provers.every_size.library import using
from verify.provers.every_size.patterns import compared
from verify.terms.binders import Argument, Scope, bind, instantiate, replacing, throughout, variables
from verify.terms.term import Term, equal, subterms

if TYPE_CHECKING:
    from verify.provers.every_size.search import Search

MAX_INDICES = 3
MAX_LAWS = 2  # sums equal to 1 that are tried as padding
MAX_OPENINGS = 4  # ways to open nested sums


class Summand(NamedTuple):
    """One monomial: its sums of the length in hand, and the rest of it."""

    sums: list[Term]
    rest: Term


def refutations(search: Search, known: Known, focus: Sequence[Fact], depth: int) -> Iterator[Fact | None]:
    """Attempts to disprove each comparison in focus that holds a sum."""
    if "nonnegative sum" not in search.reasoner.library:
        return
    for fact in reversed(focus):
        if (difference := compared(fact.condition)) is None or not search.has_fold(difference):
            continue
        others = [other for other in focus if other is not fact]
        lifting = _Lifting(search, {c: known[c] for c in known if c is not fact.condition}, others, depth)
        if fact.condition.operation == "not":
            below = lifting.prove(difference >= 0)
            above = below and lifting.prove(difference <= 0)
            yield below and above and clash([below, above, fact])
        elif fact.condition.operation == "eq":
            side = lifting.prove(difference > 0) or lifting.prove(difference < 0)
            yield side and clash([side, fact])
        else:
            opposite = lifting.prove(~fact.condition)
            yield opposite and clash([opposite, fact])


class _Lifting:
    def __init__(self, search: Search, known: Known, focus: Sequence[Fact], depth: int) -> None:
        self.search, self.reasoner, self.normal = search, search.reasoner, search.normal
        self.known, self.focus, self.depth = known, focus, depth + 1

    def prove(self, inequality: Term) -> Fact | None:
        inequality = self.normal.condition(inequality)
        if inequality.operation == "bool":
            return self.search.prove(self.known, inequality, self.depth)
        return self._without_denominator(inequality) or self._term_by_term(inequality)

    def _derive(self, inequality: Term, found: Sequence[Fact]) -> Fact | None:
        refutation = self.search.conclude(self.known, [*self.focus, *self.search.supposing(inequality)], found)
        return refutation and Fact(inequality, refutation=refutation)

    def _without_denominator(self, inequality: Term) -> Fact | None:
        """Multiplies through by a denominator that holds a sum."""
        polynomial = self.normal.polynomial(inequality.arguments[1])
        inverse = next((a for a in atoms(polynomial) if a.operation == "div" and self.search.has_fold(a)), None)
        positive = None if inverse is None else self.search.prove(self.known, inverse.arguments[1] > 0, self.depth)
        if inverse is None or positive is None:
            return None
        cleared = self._cleared(polynomial, inverse)
        shown = self.prove(cleared > 0 if inequality.operation == "lt" else cleared >= 0)
        return shown and Fact(inequality, refutation=clash([positive, shown, *self.search.supposing(inequality)]))

    def _cleared(self, polynomial: Polynomial, inverse: Term) -> Term:
        divisor, summands = inverse.arguments[1], []
        for monomial, coefficient in polynomial.items():
            power = dict(monomial).get(divisor, 0) - dict(monomial).get(inverse, 0)
            rest = tuple(factor for factor in monomial if factor[0] not in (divisor, inverse))
            summands.append((self.normal.term({rest: coefficient}), power))
        lowest = min(0, *(power for _, power in summands))
        return joined("add", [rest * divisor ** (power - lowest) for rest, power in summands])

    def _term_by_term(self, inequality: Term) -> Fact | None:
        polynomial = self.normal.polynomial(inequality.arguments[1])
        # The largest sum mostly has the others inside it, so its length is the one to try first.
        sums = sorted(
            (atom for atom in atoms(polynomial) if atom.operation == "sum"), key=lambda a: -len(subterms([a]))
        )
        for count in dict.fromkeys(atom.arguments[0] for atom in sums):
            summands = self._summands(polynomial, count)
            degree = max(len(summand.sums) for summand in summands)
            if degree > MAX_INDICES:
                continue
            for indices, body in self._bodies(summands, count, degree):
                for found in self._bounds(count, indices, body, strict=inequality.operation == "lt"):
                    if fact := self._derive(inequality, found):
                        return fact
        return None

    def _summands(self, polynomial: Polynomial, count: Term) -> list[Summand]:
        summands = []
        for monomial, coefficient in polynomial.items():
            own = [(atom, power) for atom, power in monomial if atom.operation == "sum" and atom.arguments[0] is count]
            rest = self.normal.term({tuple(factor for factor in monomial if factor not in own): coefficient})
            summands.append(Summand([atom for atom, power in own for _ in range(power)], rest))
        return summands

    def _bodies(self, summands: list[Summand], count: Term, degree: int) -> Iterator[tuple[list[Term], Term]]:
        """Terms whose sum over their indices would bound the polynomial."""
        indices = [self.reasoner.index() for _ in range(degree)]
        sums = list(dict.fromkeys(atom for summand in summands for atom in summand.sums))
        uneven = any(len(summand.sums) < degree for summand in summands)
        inner = [term for term in subterms(atom.arguments[1] for atom in sums) if term.operation == "sum"]
        nested = any(term.arguments[0] is count for term in inner)
        laws = self._laws(sums, count) if uneven or nested else []
        openings = islice(_openings(summands, laws[:1], indices[0]), MAX_OPENINGS if nested else 0)
        # A sum that only helps to name an index is no reason to open them first.
        if any(self.search.is_nested(atom) for atom in sums):
            yield from ((indices[:1], body) for body in openings)
        if uneven:
            for law in laws:
                yield (
                    indices,
                    _symmetric([Summand(s + [law] * (degree - len(s)), rest) for s, rest in summands], indices),
                )
            yield indices, _symmetric([Summand(s, rest * count ** len(s)) for s, rest in summands], indices)
        yield indices, _symmetric([summand for summand in summands if len(summand.sums) == degree], indices)
        yield from ((indices[:1], body) for body in openings)

    def _laws(self, sums: list[Term], count: Term) -> list[Term]:
        """Sums of this length that some fact says are 1."""
        index, gathering = self.reasoner.index(), Gathering(self.reasoner, self.known, [])
        factors = [factor for atom in sums for factor in atoms(self.normal.polynomial(instantiate(atom, index)))]
        weights = [self.normal.number(bind("sum", count, index, factor)) for factor in factors]
        for atom in [*sums, *weights]:
            if atom.operation == "sum":
                gathering.notice(atom)
        gathering.widen(0)
        equations = [e for c in [*gathering.chosen, *self.known] for e in members("or", c) if e.operation == "eq"]
        laws = [
            atom
            for equation in equations
            for atom in self.search.matcher.atoms(equation)[:1]
            if atom.operation == "sum" and atom.arguments[0] is count
            if self.normal.condition(equal(atom, 1)) is equation
        ]
        return list(dict.fromkeys(laws))[:MAX_LAWS]

    def _bounds(self, count: Term, indices: list[Term], body: Term, strict: bool) -> Iterator[list[Fact]]:
        """What follows for the sum of the body from its sign, the likeliest first."""
        if strict and (found := self._summed("positive sum", self.known, count, indices, body)):
            yield found[-1:]
        scopes = [Scope(count, index) for index in indices]
        if (each := self.search.prove(self.known, throughout(scopes, body >= 0), self.depth)) is None:
            return
        if not (found := self._summed("nonnegative sum", knowing(self.known, [each]), count, indices, body)):
            return
        yield found[-1:]
        known = knowing(self.known, [each, *found])
        if not (terms := self._summed("sum exceeds its terms", known, count, indices, body)):
            return
        if strict:
            for corner in ([ZERO, count - 1, ZERO], [count - 1] * MAX_INDICES):
                at_corner = replacing(Argument(index, (), value) for index, value in zip(indices, corner))(body)
                if positive := self.search.prove(self.known, at_corner > 0, self.depth):
                    chain = [self.reasoner.instance(f, corner[: len(indices) - k]) for k, f in enumerate(terms)]
                    yield [positive, *chain]
        if len(indices) == 1 and indices[0] in variables(body):
            yield [*found, *terms, *(self.reasoner.instance(terms[0], [end]) for end in (ZERO, count - 1))]

    def _summed(self, lemma: str, known: Known, count: Term, indices: list[Term], body: Term) -> list[Fact] | None:
        """Applies a lemma to the innermost sum, and then to each sum around it."""
        found: list[Fact] = []
        while indices and lemma in self.reasoner.library:
            *indices, index = indices
            use = using(lemma, count, (index, body), scopes=[Scope(count, outer) for outer in indices])
            if (facts := self.search.apply(knowing(known, found), use, self.depth)) is None:
                return None
            found, body = found + facts, bind("sum", count, index, body)
        return found


def _product(factors: list[Term]) -> Term:
    return joined("mul", factors or [ONE])


def _symmetric(summands: list[Summand], indices: list[Term]) -> Term:
    orders = list(permutations(indices))
    return joined(
        "add", [rest * _product(list(map(instantiate, s, order))) for s, rest in summands for order in orders]
    )


def _openings(summands: list[Summand], laws: list[Term], index: Term) -> Iterator[Term]:
    """For nested sums: opens one sum of each monomial, or weighs the whole monomial by a law."""
    ways = []
    for sums, rest in summands:
        opened = [_product([*sums[:k], instantiate(sums[k], index), *sums[k + 1 :]]) for k in map(sums.index, sums)]
        weighed = [_product([*sums, instantiate(law, index)]) for law in laws]
        ways.append([rest * way for way in dict.fromkeys([*opened, *weighed])] or [ZERO])
    return (joined("add", list(choice)) for choice in product(*ways))
