"""The rule for an interval that ends at an exact zero, where no enclosure can show a sign."""

from fractions import Fraction
from functools import cache

from flint import arb, fmpq

from verify.kernel.analysis.calculus import build, replace, series, variables_of
from verify.kernel.analysis.problems import Problem, margin, problem, value_of
from verify.kernel.analysis.regions import need, need_box
from verify.kernel.proofs import Rejected
from verify.terms.operations import OPERATIONS
from verify.terms.term import ONE, ZERO, Term, constant, equal, fixed_exponent, subterms

MAX_ORDER = 16  # of a zero
FURTHER_TERMS = 8  # of the series, before the remainder


def vanishing(p: Problem, end: Term, order: Term) -> list[Problem]:
    """The Taylor series at an end starts at this order, and its first term outweighs all the rest."""
    need_box(p)
    need(len(p.box) == 1, "the rule needs one variable")
    ((x, ends),), (f, _) = p.ranges, margin(p.conclusion)
    need((end is ends.low and ends.low_open) or (end is ends.high and ends.high_open), "that is not an open end")
    k = order.rational
    if k is None or k.denominator != 1 or not 0 <= k <= MAX_ORDER:
        raise Rejected("the order is not a small integer")
    leads = first_term_leads(subterms([f]), value_of(end).ball(), p.cell[x].ball(), int(k), end is ends.low)
    need(leads, "the first term of the series does not outweigh the rest")
    return [problem([], equal(coefficient, 0)) for coefficient in _coefficients(f, x, end, int(k))]


def first_term_leads(terms: list[Term], end: arb, interval: arb, order: int, rightwards: bool) -> bool:
    """Also that the function is smooth on the interval, ends included."""
    length = order + FURTHER_TERMS
    at_end, throughout = series(terms, end, length), series(terms, interval, length + 1)
    if at_end is None or throughout is None:
        return False
    width, least = (interval - end).abs_upper(), arb(0)
    for k, coefficient in list(enumerate([*at_end, throughout[length]]))[order:]:
        signed = coefficient if rightwards or k % 2 == 0 else -coefficient
        if k == order:
            least = signed
        elif not signed >= 0:
            least -= signed.abs_upper() * width ** (k - order)
    return least > 0


def _coefficients(f: Term, x: Term, point: Term, count: int) -> list[Term]:
    """The first Taylor coefficients, exactly: by the chain rule, one coefficient at a time."""

    @cache
    def moves(term: Term) -> bool:
        return x in variables_of(term)

    @cache
    def coefficient(term: Term, k: int) -> Term:
        if k == 0:
            return _folded(replace([term], x, point)[0])
        if term is x or not moves(term) or fixed_exponent(term) == 0:
            return ONE if term is x and k == 1 else ZERO
        slopes, total = OPERATIONS[term.operation].slopes, ZERO
        assert slopes is not None  # the series exists
        for argument, slope in zip(term.arguments, slopes(build, term, *term.arguments)):
            for j in range(1, k + 1):
                inner = build("mul", Fraction(j, k), coefficient(argument, j))
                if inner is not ZERO:
                    total = build("add", total, build("mul", inner, coefficient(build("add", slope, 0), k - j)))
        return total

    return [coefficient(f, k) for k in range(count)]


def _folded(number: Term) -> Term:
    """With a rational in place of each part that is one, such as exp(0)."""
    folded: dict[Term, Term] = {}
    for term in subterms([number]):
        arguments = [folded[argument] for argument in term.arguments]
        folded[term] = build(term.operation, *arguments) if arguments else term
        row = OPERATIONS[term.operation]
        if arguments and not row.condition and all(argument.operation == "const" for argument in arguments):
            value = row.exact(*[fmpq(*argument.value) for argument in arguments])
            if value is not None:
                folded[term] = constant(value)
    return folded[number]
