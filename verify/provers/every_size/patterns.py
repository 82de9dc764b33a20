"""Finds the indices at which a fact about every index says something of the atoms in hand.

The *shape* of an atom is what is left when its indices are taken out: x[i + 1] and x[0] have the same shape.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from verify.kernel.every_size.inferences import instance
from verify.kernel.every_size.normal import Normal, members
from verify.kernel.every_size.polynomials import ZERO, Polynomial, as_number, atoms, joined, monomials, rank, scaled
from verify.terms.binders import BINDERS, REMEMBERED, indexed, loose, variables
from verify.terms.term import Term, constant, make, variable

FIRST_PLACEHOLDER = 2**20  # the number of a variable that no goal has
MAX_JOINS = 600  # partial matches of one fact
INDICES = ("var", "exception", "words")  # the atoms that stand for an index or a size, if they are integers
TRANSPARENT = ("where", "div")  # atoms that matter only for the atoms within them

Match = tuple[Term | None, ...]  # an index for each variable of a pattern, or None if it has none yet


class Shape(NamedTuple):
    key: str
    indices: tuple[Term, ...]
    build: Callable[[Iterator[Term]], Term]  # a term of this shape, from other indices


class Pattern(NamedTuple):
    """A fact with a placeholder for each of its nested `every`s."""

    placeholders: tuple[Term, ...]
    triggers: list[Shape]


def placeholder(number: int) -> Term:
    return variable(FIRST_PLACEHOLDER + number, integer=True)


def is_index(atom: Term) -> bool:
    return atom.operation in INDICES and atom.integer


def literals(condition: Term) -> list[Term]:
    """What lies beneath its `and`s and `or`s."""
    if condition.operation in ("and", "or"):
        return [leaf for member in members(condition.operation, condition) for leaf in literals(member)]
    return [condition]


@lru_cache(REMEMBERED)
def is_universal(condition: Term) -> bool:
    return any(literal.operation == "every" for literal in literals(condition))


@lru_cache(REMEMBERED)
def is_existential(condition: Term) -> bool:
    return any(leaf.operation == "not" and leaf.arguments[0].operation == "every" for leaf in literals(condition))


def compared(literal: Term) -> Term | None:
    """The polynomial that it compares with 0."""
    literal = literal.arguments[0] if literal.operation == "not" else literal
    if literal.operation in ("lt", "le", "eq"):
        return literal.arguments[0 if literal.operation == "eq" else 1]
    return None


def without_factor(monomial: Polynomial, atom: Term) -> Polynomial:
    """A polynomial of one monomial, with one power of the atom taken out."""
    ((factors, coefficient),) = monomial.items()
    lowered = ((other, power - (other is atom)) for other, power in factors)
    return {tuple(factor for factor in lowered if factor[1]): coefficient}


def _combined(label: str, shapes: list[Shape], build: Callable[[list[Term]], Term]) -> Shape:
    key = blake2b(" ".join([label, *(shape.key for shape in shapes)]).encode(), digest_size=10).hexdigest()
    indices = tuple(index for shape in shapes for index in shape.indices)
    return Shape(key, indices, lambda others: build([shape.build(others) for shape in shapes]))


def _unordered(operation: str, shapes: list[Shape]) -> Shape:
    return _combined(operation, sorted(shapes, key=lambda shape: shape.key), lambda terms: joined(operation, terms))


def _fixed(term: Term) -> Shape:
    return Shape(rank(term).hex(), (), lambda others: term)


class Matcher:
    def __init__(self, normal: Normal) -> None:
        self.normal = normal
        self._atoms: dict[Term, tuple[Term, ...]] = {}
        self._shapes: dict[Term, Shape] = {}
        self._patterns: dict[Term, Pattern] = {}
        self._instances: dict[tuple[Term, Term], Term] = {}
        self._partial: dict[tuple[Term, int, tuple[Term, ...]], Match | None] = {}

    def atoms(self, term: Term) -> tuple[Term, ...]:
        """Of a condition or a number in normal form, with those inside them, short of the bodies of binders."""
        if term not in self._atoms:
            if term.operation in ("and", "or", "not", "lt", "le", "eq"):
                found = [atom for side in term.arguments for atom in self.atoms(side)]
            elif term.operation in ("bool", "every"):
                found = []
            else:
                found = [inner for atom in atoms(self.normal.polynomial(term)) for inner in self._within(atom)]
            self._atoms[term] = tuple(dict.fromkeys(found))
        return self._atoms[term]

    def _within(self, atom: Term) -> list[Term]:
        arguments = indexed(atom)[1] if atom.operation == "entry" else atom.arguments
        if atom.operation in BINDERS:
            arguments = [] if atom.operation == "exception" else arguments[:1]
        return [atom, *(found for part in arguments for found in self.atoms(part))]

    def subjects(self, term: Term) -> list[Term]:
        """The atoms by which one fact bears on another."""
        return [atom for atom in self.atoms(term) if not is_index(atom) and atom.operation not in TRANSPARENT]

    # Shapes

    def shape(self, atom: Term) -> Shape:
        if atom not in self._shapes:
            self.normal.work.charge(30)
            self._shapes[atom] = self._shape(atom)
        return self._shapes[atom]

    def _shape(self, term: Term) -> Shape:
        operation = term.operation
        if is_index(term) and not loose(term):
            return Shape("index", (term,), next)
        if not term.arguments:
            return _fixed(term)
        if operation in ("and", "or"):
            return _unordered(operation, [self.shape(member) for member in members(operation, term)])
        if operation == "eq":  # which side is which depends on the indices
            difference = self.normal.polynomial(term.arguments[0])
            shapes = [min(self._of_polynomial(difference), self._of_polynomial(scaled(difference, -1)), key=_key)]
            return _combined(operation, shapes, lambda sides: make("eq", sides[0], ZERO))
        shapes = [self._of_argument(term, position) for position in range(len(term.arguments))]
        return _combined(operation, shapes, lambda arguments: make(operation, *arguments))

    def _of_argument(self, term: Term, position: int) -> Shape:
        argument = term.arguments[position]
        is_array = term.operation == "entry" and position == 0
        if is_array or argument.operation in ("and", "or", "not", "lt", "le", "eq", "every", "bool", "endless"):
            return self.shape(argument)
        if argument.operation == "const" and term.operation in ("where", "div", "lt", "le"):
            return _fixed(argument)
        return self._of_polynomial(self.normal.polynomial(argument))

    def _of_polynomial(self, polynomial: Polynomial) -> Shape:
        """In an integer, all that has no bound index counts as one index."""
        summands = []
        if self.normal.term(polynomial).integer:
            free = {m: c for m, c in polynomial.items() if not any(loose(atom) for atom, _ in m)}
            polynomial = {m: c for m, c in polynomial.items() if m not in free}
            summands.append(Shape("index", (self.normal.term(free),), next))
        for monomial in monomials(polynomial):
            factors = [self.shape(atom) for atom, exponent in monomial for _ in range(exponent)]
            summands.append(_unordered("mul", [_fixed(constant(polynomial[monomial])), *factors]))
        return _unordered("add", summands)

    # Matching

    def instance(self, condition: Term, index: Term) -> Term:
        if (condition, index) not in self._instances:
            self.normal.work.charge(100)
            self._instances[condition, index] = instance(self.normal, condition, index)
        return self._instances[condition, index]

    def pattern(self, condition: Term) -> Pattern:
        if condition not in self._patterns:
            body, placeholders = condition, list[Term]()
            while is_universal(body):
                placeholders.append(placeholder(len(placeholders)))
                body = self.instance(body, placeholders[-1])
            triggers = [self.shape(atom) for atom in self.subjects(body)]
            self._patterns[condition] = Pattern(tuple(placeholders), triggers)
        return self._patterns[condition]

    def matches(self, condition: Term, present: Mapping[str, list[Shape]]) -> list[tuple[Term, ...]]:
        """Matches single atoms against those that are `present`, by their keys, and joins the partial matches."""
        placeholders, triggers = self.pattern(condition)
        pairs = [(number, shape) for number, own in enumerate(triggers) for shape in present.get(own.key, ())]
        self.normal.work.charge(2 + len(triggers) // 4 + len(pairs))
        singles = list(dict.fromkeys(filter(None, (self._match(condition, *pair) for pair in pairs))))
        # An index that no atom tells may be any, as that of a loop which states the same thing each time.
        told = [any(match[k] is not None for match in singles) for k in range(len(placeholders))]
        used = {v for trigger in triggers for index in trigger.indices for v in variables(index)}
        start: Match = tuple(None if told[k] or v in used else ZERO for k, v in enumerate(placeholders))
        pending, complete = [start], []
        for match in pending:
            if None not in match:
                complete.append(match)
            elif len(pending) < MAX_JOINS:
                self.normal.work.charge(3 * len(singles))
                joins = dict.fromkeys(filter(None, (_join(match, single) for single in singles)))
                pending += [join for join in joins if join not in pending]
        return complete  # type: ignore[return-value]

    def _match(self, condition: Term, trigger: int, shape: Shape) -> Match | None:
        key = condition, trigger, shape.indices
        if key not in self._partial:
            placeholders, triggers = self.pattern(condition)
            self._partial[key] = self._solve(placeholders, triggers[trigger].indices, shape.indices)
        return self._partial[key]

    def _solve(self, placeholders: tuple[Term, ...], own: tuple[Term, ...], others: tuple[Term, ...]) -> Match | None:
        """Indices that hold one placeholder, added or subtracted, are solved for it."""
        found: dict[Term, Term] = {}
        for index, other in zip(own, others):
            unknowns = [v for v in placeholders if v in variables(index)]
            if not unknowns and as_number(self.normal.polynomial(index - other)):
                return None
            slope = self.normal.polynomial(index).get(((unknowns[0], 1),)) if len(unknowns) == 1 else None
            if slope in (1, -1):
                solution = self.normal.number(unknowns[0] + (other - index) * slope)
                if unknowns[0] not in variables(solution) and found.setdefault(unknowns[0], solution) is not solution:
                    return None
        return tuple(map(found.get, placeholders))


def _key(shape: Shape) -> str:
    return shape.key


def _join(a: Match, b: Match) -> Match | None:
    if any(x is not None and y is not None and x is not y for x, y in zip(a, b)):
        return None
    return tuple(y if x is None else x for x, y in zip(a, b))
