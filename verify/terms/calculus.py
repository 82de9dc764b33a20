"""Derivatives of terms, and which subterms depend on a variable."""

from collections.abc import Callable

from verify.terms.term import ONE, ZERO, Term, constant, make, subterms

# The derivative of y = f(x), in terms of y and x.
SLOPES: dict[str, Callable[[Term, Term], Term]] = {
    "neg": lambda y, x: constant(-1),
    "exp": lambda y, x: y,
    "log": lambda y, x: 1 / x,
    "sin": lambda y, x: make("cos", x),
    "cos": lambda y, x: -make("sin", x),
    "tanh": lambda y, x: 1 - y * y,
    "atan": lambda y, x: 1 / (1 + x * x),
}


def dependents(root: Term, unknown: Term) -> dict[Term, None]:
    """The subterms that hold the unknown, arguments first."""
    found: dict[Term, None] = {}
    for term in subterms([root]):
        if term is unknown or any(argument in found for argument in term.arguments):
            found[term] = None
    return found


def plus(a: Term, b: Term) -> Term:
    return b if a is ZERO else a if b is ZERO else a + b


def times(a: Term, b: Term) -> Term:
    return ZERO if ZERO in (a, b) else b if a is ONE else a if b is ONE else a * b


def negative(a: Term) -> Term:
    return a if a is ZERO else -a


def derivative(root: Term, unknown: Term) -> Term | None:
    """None unless each operation on the unknown is smooth wherever it and its derivative are defined."""
    slopes: dict[Term, Term] = {}
    for term in dependents(root, unknown):
        if (slope := ONE if term is unknown else _slope(term, [slopes.get(a, ZERO) for a in term.arguments])) is None:
            return None
        slopes[term] = slope
    return slopes.get(root, ZERO)


def _slope(term: Term, slopes: list[Term]) -> Term | None:
    a, b, da, db = term.arguments[0], term.arguments[-1], slopes[0], slopes[-1]
    match term.operation:
        case "add" | "sub":
            return plus(da, db if term.operation == "add" else negative(db))
        case "mul":
            return plus(times(da, b), times(a, db))
        case "div":
            return plus(da, negative(times(term, db))) / b
        case "pow" if db is ZERO:
            return times(b * a ** (b - 1), da)
        case "pow":
            return term * plus(db * make("log", a), times(da, b / a))
    return times(SLOPES[term.operation](term, a), da) if term.operation in SLOPES else None
