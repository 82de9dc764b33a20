"""Solves one equation for one unknown: as a term where it can, and otherwise by an enclosed root at each point.

Of several solutions it takes the one nearest the unknown's own value, so a point that solves it stays where it is.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb

from verify.numbers.formulas import operated
from verify.numbers.recipes import enclosure
from verify.numbers.solutions import UNKNOWN, Solution, enclosed, evaluated
from verify.numbers.values import Q, apply, approximate
from verify.terms.calculus import dependents, negative, plus, times
from verify.terms.term import ONE, ZERO, Term, constant, equal, make, subterms

MAX_DEGREE = 12
STEPS = [2.0**k for k in (-30, *range(-4, 12))]  # from its own value, as parts of it, in search of a change of sign
BISECTIONS, PLACES, SIMPLE_ROOT = 30, (1, 2, 4, 7), 1000

Polynomial = dict[int, Term]  # the coefficient of each power


class Solved(NamedTuple):
    value: Term
    guards: list[Term]  # with those of `definedness`, where it is a solution


def solve(left: Term, right: Term, unknown: Term) -> Solved | None:
    """Undoes one operation after another, until the unknown is alone or in a polynomial."""
    holding, guards = dependents(left - right, unknown), list[Term]()
    side, target = (left - right, ZERO) if (left in holding) == (right in holding) else (left, right)
    side, target = (side, target) if side in holding else (target, side)
    while side is not unknown:
        inner = [argument for argument in side.arguments if argument in holding]
        if len(inner) != 1:
            root = _polynomial_root(side - target, unknown) if inner else None
            return None if root is None else Solved(root, guards)
        if (undone := _undone(side, inner[0], target, guards)) is None:
            return None
        side, target = inner[0], undone
    return Solved(target, guards)


def _undone(term: Term, inner: Term, target: Term, guards: list[Term]) -> Term | None:
    """What `inner` must be for the term to equal the target."""
    first = term.arguments[0] is inner
    other = term.arguments[-1 if first else 0]
    match term.operation:
        case "add":
            return target - other
        case "sub":
            return plus(target, other) if first else other - target
        case "mul":
            return target / other
        case "div":
            return target * other if first else other / target
        case "neg":
            return -target
        case "exp" | "log":
            return make("log" if term.operation == "exp" else "exp", target)
        case "abs":
            guards.append(target >= 0)
            return _signed_like(inner, target)
        case "pow" if first and (exponent := other.rational):
            guards += [target >= 0] * (exponent.denominator > 1)
            return _root(target, exponent, inner)
    return None


def _signed_like(own: Term, size: Term) -> Term:
    return make("where", own < 0, -size, size)


def _root(power: Term, exponent: Fraction, own: Term) -> Term:
    if exponent == 1:
        return power
    if exponent.denominator > 1:
        return power ** constant(1 / exponent)
    if exponent.numerator % 2:
        return _signed_like(power, abs(power) ** constant(1 / exponent))
    return _signed_like(own, power ** constant(1 / exponent))


def _polynomial_root(zero: Term, unknown: Term) -> Term | None:
    if not (polynomial := _numerator(zero, unknown)):
        return None
    lowest, *higher = sorted(polynomial)
    c = polynomial[lowest]
    if len(higher) == 1:
        return _root(-c / polynomial[higher[0]], Fraction(higher[0] - lowest), unknown)
    if higher != [lowest + 1, lowest + 2]:
        return None
    b, a = (polynomial[power] for power in higher)
    centre = -b / (2 * a)
    return centre + _signed_like(unknown - centre, (centre**2 - c / a) ** constant(Fraction(1, 2)))


def _numerator(zero: Term, unknown: Term) -> Polynomial | None:
    """None unless the term is a quotient of polynomials in the unknown."""
    one: Polynomial = {0: ONE}
    quotients = {unknown: ({1: ONE}, one)}
    for term in list(dependents(zero, unknown))[1:]:
        (a, b), (c, d) = (quotients.get(x) or ({0: x}, one) for x in (term.arguments[0], term.arguments[-1]))
        exponent = term.arguments[-1].rational
        match term.operation:
            case "add" | "sub":
                c = c if term.operation == "add" else _negated(c)
                top, bottom = (_sum(a, c), b) if b == d else (_sum(_product(a, d), _product(c, b)), _product(b, d))
            case "mul":
                top, bottom = _product(a, c), _product(b, d)
            case "div":
                top, bottom = _product(a, d), _product(b, c)
            case "neg":
                top, bottom = _negated(a), b
            case "pow" if exponent and exponent.denominator == 1 and abs(exponent) <= MAX_DEGREE:
                top, bottom, (a, b) = one, one, (a, b) if exponent > 0 else (b, a)
                for _ in range(abs(exponent.numerator)):
                    top, bottom = _product(top, a), _product(bottom, b)
            case _:
                return None
        if max([0, *top, *bottom]) > MAX_DEGREE:
            return None
        quotients[term] = top, bottom
    return {power: term for power, term in quotients[zero][0].items() if term is not ZERO}


def _negated(p: Polynomial) -> Polynomial:
    return {power: negative(term) for power, term in p.items()}


def _sum(p: Polynomial, q: Polynomial) -> Polynomial:
    return {power: plus(p.get(power, ZERO), q.get(power, ZERO)) for power in p | q}


def _product(p: Polynomial, q: Polynomial) -> Polynomial:
    total: Polynomial = {}
    for shift, factor in q.items():
        total = _sum(total, {power + shift: times(term, factor) for power, term in p.items()})
    return total


def definedness(roots: list[Term]) -> list[Term]:
    """Conditions under which all these terms are defined. Each is defined where those before it hold."""
    conditions = []
    for term in subterms(roots):
        if term.operation in ("div", "floordiv"):
            conditions.append(~equal(term.arguments[1], 0))
        elif term.operation in ("log", "xlogy"):
            conditions.append(term.arguments[-1] > 0)
        elif term.operation == "pow":
            base, exponent = term.arguments[0], term.arguments[1].rational
            if exponent is None or exponent.denominator > 1:
                conditions.append(base >= 0 if exponent and exponent > 0 else base > 0)
            elif exponent < 0:
                conditions.append(~equal(base, 0))
    return conditions


def enclosed_root(zero: Term, unknown: Term, value: Callable[[Term], Any]) -> Any:
    """A solution at the point where `value` gives the other terms, or None."""
    parameters: list[Any] = []
    terms: dict[Term, Any] = {unknown: UNKNOWN}
    for term in list(dependents(zero, unknown))[1:]:
        terms[term] = operated(
            term.operation, [terms[a] if a in terms else value(a) for a in term.arguments], parameters
        )
    equation, given = terms[zero], [enclosure(x) for x in parameters]
    root = _rough_root(lambda t: float(enclosed(equation, [arb(t), *given]).mid()), approximate(value(unknown)))
    if root is None:
        return None
    simple = Q(*Fraction(root).limit_denominator(SIMPLE_ROOT).as_integer_ratio())
    with suppress(ArithmeticError):
        if type(rest := evaluated(equation, [simple, *parameters], apply, Q)) is Q and rest == 0:
            return simple
    for places in PLACES:
        unit = Q(10) ** (math.floor(math.log10(abs(root) or 1)) - places)
        low = math.floor(root / approximate(unit)) * unit
        with suppress(ValueError):
            return Solution(equation, low, low + unit, parameters)
    return None


def _rough_root(function: Callable[[float], float], own: float) -> float | None:
    here, scale = function(own), abs(own) + 1
    # Halving comes near zero without passing it, where a logarithm or a root would be undefined.
    for far in (t for step in STEPS for t in (own + step * scale, own / (1 + step), own - step * scale)):
        if here * function(far) <= 0:
            near = own
            for _ in range(BISECTIONS):
                middle = (near + far) / 2
                near, far = (middle, far) if here * function(middle) > 0 else (near, middle)
            return near
    return None
