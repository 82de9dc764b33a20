"""Derivatives and series of terms, and the conditions under which a term is defined, continuous or smooth."""

from collections.abc import Container, Iterable
from typing import Any

from flint import arb, arb_series, fmpq

from verify.kernel.proofs import Rejected
from verify.terms.calculus import dependents
from verify.terms.operations import OPERATIONS
from verify.terms.term import ONE, ZERO, Term, as_term, constant, equal, fixed_exponent, make, subterms

FOLDED = ("add", "sub", "mul", "div", "neg")


def build(operation: str, *operands: Any) -> Term:
    """Like `make`, but it does arithmetic on constants, 0 and 1. It is defined wherever the plain term is."""
    arguments = [as_term(operand) for operand in operands]
    first, last = arguments[0], arguments[-1]
    if operation in FOLDED and first.operation == last.operation == "const" and (operation, last) != ("div", ZERO):
        return constant(OPERATIONS[operation].exact(*[argument.rational for argument in arguments]))
    if operation == "mul" and ZERO in arguments:
        return ZERO
    if (operation, last) in (("add", ZERO), ("sub", ZERO), ("mul", ONE), ("div", ONE), ("pow", ONE)):
        return first
    if (operation, first) in (("add", ZERO), ("mul", ONE)):
        return last
    return make(operation, *arguments)


def replace(roots: Iterable[Term], old: Term, new: Term) -> list[Term]:
    roots, changed = list(roots), {old: new}
    for term in subterms(roots, changed):
        arguments = [changed[argument] for argument in term.arguments]
        if term.operation in FOLDED:
            changed[term] = build(term.operation, *arguments)
        else:
            changed[term] = make(term.operation, *arguments, value=term.value)
    return [changed[root] for root in roots]


def variables_of(*roots: Term) -> list[Term]:
    return sorted((term for term in subterms(roots) if term.operation == "var"), key=lambda term: term.value)


def _moving(root: Term, x: Term) -> list[Term]:
    """The subterms in which x occurs, other than x itself."""
    return [term for term in dependents(root, x) if term is not x]


def derivative(root: Term, x: Term) -> Term:
    """It is defined, and is the derivative, wherever `root` is defined and `smoothness` holds."""
    slopes = {x: ONE}
    for term in _moving(root, x):
        rule = OPERATIONS[term.operation].slopes
        if rule is None:
            raise Rejected(f"{term.operation} has no derivative")
        slopes[term] = ZERO
        if fixed_exponent(term) != 0:
            for argument, partial in zip(term.arguments, rule(build, term, *term.arguments)):
                slopes[term] = build("add", slopes[term], build("mul", partial, slopes.get(argument, ZERO)))
    return slopes.get(root, ZERO)


def _smooth(term: Term, arguments: Any) -> list[Any]:
    """Conditions on the arguments of one operation, given as terms or as balls."""
    if OPERATIONS[term.operation].slopes is None:
        raise Rejected(f"{term.operation} is not smooth")
    exponent = fixed_exponent(term)
    if exponent is not None and exponent.denominator == 1:
        return [] if exponent >= 0 else [abs(arguments[0]) > 0]
    return list(OPERATIONS[term.operation].smooth(*arguments))


def _defined(term: Term) -> list[Term]:
    """Enough for one operation to be defined."""
    if OPERATIONS[term.operation].defined is None:
        return []
    first, last = term.arguments[0], term.arguments[-1]
    if term.operation == "floordiv":
        return [abs(last) > 0]
    if term.operation == "xlogy":
        return [(last > 0) | equal(first, 0)]
    exponent = fixed_exponent(term)
    if term.operation == "pow" and exponent is None:
        return [(first > 0) | ((first >= 0) & (last >= 0))]
    if exponent is not None and exponent > 0 and exponent.denominator > 1:
        return [first >= 0]
    return _smooth(term, term.arguments)


def definedness(roots: Iterable[Term], known: Container[Term] = ()) -> list[Term]:
    """Conditions under which terms are defined. Each is itself defined where those before it hold."""
    return [condition for term in subterms(roots, known) for condition in _defined(term)]


def smoothness(root: Term, x: Term) -> list[Term]:
    """What more is needed, where `root` is defined, for it to have every derivative by x."""
    return [c for term in _moving(root, x) for c in _smooth(term, term.arguments) if c not in _defined(term)]


def continuity(root: Term, x: Term) -> list[Term]:
    """What more is needed, where `root` is defined, for it to be continuous in x on that set."""
    kinked = ("abs", "min", "max")
    doubtful = [term for term in _moving(root, x) if term.operation not in kinked and fixed_exponent(term) is None]
    return [c for term in doubtful for c in _smooth(term, term.arguments) if c not in _defined(term)]


def series(terms: list[Term], at: arb, length: int) -> list[arb] | None:
    """The Taylor coefficients of the last of `terms`, in its one variable. None unless it is smooth on the ball."""
    values: dict[Term, arb_series] = {}
    for term in terms:
        row, arguments = OPERATIONS[term.operation], [values[argument] for argument in term.arguments]
        exponent = fixed_exponent(term)
        if term.operation == "var":
            value = arb_series([at, 1], prec=length)
        elif term.operation in ("const", "pi"):
            value = arb_series([arb(fmpq(*term.value)) if term.value else arb.pi()], prec=length)
        elif row.series is None or not all(_smooth(term, [argument[0] for argument in arguments])):
            return None
        elif exponent is not None and exponent.denominator == 1:
            base = arguments[0] if exponent >= 0 else 1 / arguments[0]
            value = by_squaring(base, abs(exponent.numerator), arb_series([1], prec=length))
        else:
            value = row.series(*arguments)
        if not value[0].is_finite() or value.prec < length:
            return None
        values[term] = value
    return [value[k] for k in range(length)]


def by_squaring(base: Any, exponent: int, one: Any) -> Any:
    """A power, by products alone. The exponent is not negative."""
    result = one
    for bit in f"{exponent:b}":
        result = result * result * base if bit == "1" else result * result
    return result
