"""The sums that bear on a condition, with the values that are known for them and the bounds on their terms."""

from collections.abc import Iterable, Sequence

from verify.kernel.every_size.normal import members
from verify.kernel.every_size.polynomials import Polynomial, atoms, of_atom, scaled, total
from verify.provers.every_size.facts import Fact, Known
from verify.provers.every_size.ground import Gathering
from verify.provers.every_size.patterns import compared, is_existential, is_universal
from verify.provers.every_size.reasoner import Reasoner
from verify.terms.binders import bind, indexed, instantiate, variables
from verify.terms.term import Term, substitute

MAX_SUMS = 10


class Scene:
    """One variable, `index`, serves for the terms of all the sums."""

    def __init__(self, reasoner: Reasoner, known: Known, focus: Sequence[Fact]) -> None:
        self.reasoner, self.normal, self.matcher = reasoner, reasoner.normal, reasoner.matcher
        self.focus, self.index = focus, reasoner.index()
        gathering = Gathering(reasoner, known, focus)
        self.products = [atom for atom in gathering.atoms if atom.operation == "product"]
        self.greatest = [atom for atom in gathering.atoms if atom.operation == "greatest"]
        if self.greatest:
            gathering.widen(0)  # which finds the sum at the index where it is greatest
        self.own = [atom for atom in gathering.atoms if atom.operation == "sum"]
        for atom in self.own:
            for entry in self.entries(self.term(atom)):
                gathering.notice(self.total(atom.arguments[0], entry))
        gathering.widen(0)
        plain = [c for c, fact in known.items() if not (fact.quiet or is_universal(c) or is_existential(c))]
        conditions = [*(c for c, fact in gathering.chosen.items() if not fact.quiet), *plain]
        self.values = dict(pair for c in conditions for member in members("or", c) if (pair := self.solved(member)))
        self.sums: list[Term] = []
        inner = [a for atom in self.own for a in self.matcher.atoms(self.term(atom)) if not self.varies(a)]
        self.add([*inner, *self.own, *self.values, *plain])  # the sign of an inner sum may decide that of an outer

    def add(self, terms: Iterable[Term]) -> None:
        found = [atom for term in terms for atom in self.matcher.atoms(term) if atom.operation == "sum"]
        self.sums = list(dict.fromkeys([*self.sums, *found]))[:MAX_SUMS]

    def solved(self, equation: Term) -> tuple[Term, Term] | None:
        """The sum that it solves for, and a value that holds no sum."""
        sums = [atom for atom in self.matcher.atoms(equation) if atom.operation == "sum"]
        if equation.operation != "eq" or len(sums) != 1:
            return None
        polynomial = self.normal.polynomial(equation.arguments[0])
        if not (slope := polynomial.get(((sums[0], 1),))):
            return None
        value = self.normal.number(sums[0] - equation.arguments[0] / slope)
        return None if sums[0] in self.matcher.atoms(value) else (sums[0], value)

    # Sums and their terms

    def counts(self) -> list[Term]:
        return list(dict.fromkeys(atom.arguments[0] for atom in self.own))

    def term(self, atom: Term) -> Term:
        return self.normal.number(instantiate(atom, self.index))

    def terms(self, count: Term, sums: Iterable[Term]) -> list[Term]:
        """Of those of the sums that have this length."""
        return [self.term(atom) for atom in sums if atom.arguments[0] is count]

    def total(self, count: Term, term: Term) -> Term:
        return self.normal.number(bind("sum", count, self.index, term))

    def value(self, count: Term, term: Term) -> Term:
        """The sum of a term, with all that is known put in."""
        return self.valued(self.total(count, self.cancelled(term)))

    def valued(self, term: Term) -> Term:
        return self.normal.number(substitute([term], self.values)[0])

    def varies(self, term: Term) -> bool:
        return self.index in variables(term)

    def entries(self, term: Term) -> list[Term]:
        return [atom for atom in self.matcher.atoms(term) if atom.operation == "entry" and self.varies(atom)]

    def factors(self, term: Term) -> list[Term]:
        return [atom for atom in atoms(self.normal.polynomial(term)) if self.varies(atom)]

    def cancelled(self, term: Term) -> Term:
        """With 1 for x / x, and x for the square of its root. That is a guess, so what comes of it must be proved."""
        summands = []
        for monomial, coefficient in self.normal.polynomial(self.normal.number(term)).items():
            powers, factors = dict(monomial), list[Polynomial]()
            for atom, power in monomial:
                if atom.operation == "div" and (divisor := atom.arguments[1]) in powers:
                    common = min(power, powers[divisor])
                    powers[atom], powers[divisor] = power - common, powers[divisor] - common
            for atom, power in powers.items():
                pairs = power // 2 if is_root(atom) else 0
                factors += [self.normal.polynomial(atom.arguments[0]) for _ in range(pairs)]
                factors += [of_atom(atom)] * (power - 2 * pairs)
            summands.append(scaled(self.normal.product(factors), coefficient))
        return self.normal.term(total(summands))

    # What is known, and what is wanted

    def bounds(self, known: Known, count: Term) -> list[Term]:
        """Terms that seem to be nonnegative at every index, such as `high - x[i]`."""
        gathering = Gathering(self.reasoner, known, self.focus)
        for term in self.terms(count, self.own):
            for entry in self.entries(term):
                gathering.notice(entry)
        gathering.widen(1)
        cases = [case for condition in gathering.chosen for case in members("or", condition)]
        sides = [case.arguments[1] for case in cases if case.operation in ("lt", "le")]
        entries = [entry for term in self.terms(count, self.own) for entry in self.entries(term)]
        # A greatest absolute value bounds an entry on both sides.
        sides += [
            top + sign * entry for top in self.greatest for entry in entries for sign in (1, -1) if _covers(top, entry)
        ]
        return list(dict.fromkeys(self.valued(side) for side in sides if self.entries(side)))

    def wanted(self) -> list[Term]:
        """The terms that would refute a comparison in focus if they were nonnegative."""
        found = []
        for fact in reversed(self.focus):
            if (difference := compared(fact.condition)) is not None and not difference.integer:
                found += [-difference] if fact.condition.operation in ("lt", "le") else [difference, -difference]
        return list(map(self.normal.number, found))


def _covers(greatest: Term, entry: Term) -> bool:
    return variables(greatest.arguments[1]) == {indexed(entry)[0]}


def is_root(atom: Term) -> bool:
    return atom.operation == "pow" and 2 * (atom.arguments[1].rational or 0) == 1
