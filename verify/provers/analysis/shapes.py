"""Reads the shape of a formula: its summands, its factors, and how an atom enters it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from verify.kernel.analysis.calculus import build, variables_of
from verify.kernel.analysis.forms import Forms
from verify.kernel.analysis.problems import is_below, value_of
from verify.kernel.analysis.ratios import ATOMS, Ratio, ratio
from verify.terms.term import ONE, ZERO, Term, constant, fixed_exponent, make, subterms


class Binomial(NamedTuple):
    """leading * atom**degree + rest."""

    leading: Ratio
    degree: int
    rest: Ratio

    def power_at_zero(self) -> Ratio:
        """What atom**degree is where this vanishes."""
        return -self.rest / self.leading


def summands(term: Term) -> list[Term]:
    found, pending = [], [(term, 1)]
    while pending:
        term, sign = pending.pop()
        if term.operation in ("add", "sub"):
            pending += [(term.arguments[1], sign if term.operation == "add" else -sign), (term.arguments[0], sign)]
        elif term.operation == "neg":
            pending.append((term.arguments[0], -sign))
        elif term is not ZERO:
            found.append(signed(sign, term))
    return found


def signed(sign: int, term: Term) -> Term:
    return term if sign > 0 else build("neg", term)


def total(terms: list[Term]) -> Term:
    return reduce(lambda a, b: build("add", a, b), terms, ZERO)


def product(terms: list[Term]) -> Term:
    return reduce(lambda a, b: build("mul", a, b), terms, ONE)


def atoms_of(forms: Forms, form: Ratio) -> list[Term]:
    """Those of its numerator that have a variable."""
    return [atom for atom, degree in zip(forms.atoms, form.top.degrees()) if degree > 0 and variables_of(atom)]


def coefficients(forms: Forms, form: Ratio, atom: Term) -> dict[int, Ratio]:
    """Of each power of an atom in the numerator."""
    found, rest, power = {}, form.top, 0
    while not rest.is_zero():
        rest, coefficient = divmod(rest, ATOMS[forms.atoms.index(atom)])
        if not coefficient.is_zero():
            found[power] = ratio(coefficient)
        power += 1
    return found


def binomial(forms: Forms, form: Ratio, atom: Term) -> Binomial | None:
    """The numerator, if it has that shape."""
    parts = coefficients(forms, form, atom)
    rest = parts.pop(0, form - form)
    if len(parts) != 1:
        return None
    ((degree, leading),) = parts.items()
    return Binomial(leading, degree, rest)


def solutions(forms: Forms, form: Ratio, x: Term) -> Iterator[Term]:
    """Terms without x at which a factor may vanish. Some may be undefined, or no zeros at all."""
    for factor, _ in forms.factors(form)[1]:
        holding = [atom for atom in atoms_of(forms, factor) if x in variables_of(atom)]
        if len(holding) != 1:
            continue
        (atom,), values = holding, []
        parts = coefficients(forms, factor, atom)
        if shape := binomial(forms, factor, atom):
            root = build("pow", forms.term(shape.power_at_zero()), Fraction(1, shape.degree))
            values = [root] if shape.degree % 2 else [root, -root]
        elif max(parts) == 2:
            c, b, a = (forms.term(parts[k]) for k in range(3))
            values = [(sign * (b * b - 4 * a * c) ** Fraction(1, 2) - b) / (2 * a) for sign in (1, -1)]
        for value in values:
            if atom is x:
                yield value
            elif (inner := _inverse(atom, value)) is not None:
                yield from solutions(forms, forms.of(atom.arguments[0] - inner), x)


def _inverse(atom: Term, value: Term) -> Term | None:
    """What the argument of an atom is where the atom has a value."""
    if not variables_of(value) and not value_of(value).is_bounded():
        return None
    if atom.operation == "exp":
        return make("log", value) if variables_of(value) or is_below(ZERO, value) else None
    if exponent := fixed_exponent(atom):
        return value ** constant(1 / exponent)
    return make("exp", value) if atom.operation == "log" else None


def size(term: Term) -> int:
    return len(subterms([term]))
