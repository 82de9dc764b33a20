"""What the atoms mean. Each function gives conditions that hold whatever its terms and their variables are.

Of a sum or a product there is only its definition. All else about them is proved by induction.
"""

from collections.abc import Callable

from verify.kernel.every_size.polynomials import ONE
from verify.kernel.proofs import Rejected
from verify.terms.binders import in_range, instantiate, loose, parts
from verify.terms.operations import OPERATIONS
from verify.terms.term import TRUE, Term, equal, make

NEAREST = make("bound", value=0)


def where_defined(term: Term) -> Term:
    """A condition under which the outermost operation is defined."""
    match parts(term):
        case "div" | "floordiv", _, divisor:
            return ~equal(divisor, 0)
        case "log", x:
            return x > 0
        case "xlogy", x, y:
            return equal(x, 0) | (y > 0)
        case "pow", base, exponent:
            if exponent.integer:
                return (exponent >= 0) | ~equal(base, 0)
            return (base > 0) | ((base >= 0) & (exponent > 0))
    return TRUE


def _bounds(term: Term) -> list[Term]:
    """Those in the table of operations."""
    bounds = OPERATIONS[term.operation].bounds
    return [~where_defined(term) | bound for bound in (bounds(term, *term.arguments) if bounds else ())]


def _definition(term: Term) -> list[Term]:
    match parts(term):
        case "div", a, b:
            return [equal(b, 0) | equal(term * b, a), ~equal(b, 0) | equal(term, 0)]
        case "pow", base, exponent:
            return _power(term, base, exponent)
        case "sum", count, body:
            last = instantiate(term, count - 1)
            return [~equal(count, 0) | equal(term, 0), equal(term, make("sum", count - 1, body) + last)]
        case "product", count, body:
            last = instantiate(term, count - 1)
            return [(count > 0) | equal(term, 1), (count < 1) | equal(term, make("product", count - 1, body) * last)]
        case "greatest", count, body:
            return [make("every", count, body <= term), (count < 1) | ~make("every", count, body < term)]
        case "words", letters, length:
            shorter = make("words", letters, length - 1)
            return [
                term >= 1,
                (length > 0) | equal(term, 1),
                (letters < 1) | (length < 1) | equal(term, shorter * letters),
            ]
        case "letter", letters, _, _, _:
            return [(letters < 1) | in_range(term, letters)]
        case "inserted", letters, length, _, _, _:
            return [in_range(term, make("words", letters, length + 1))]
    return []


def _power(term: Term, base: Term, exponent: Term) -> list[Term]:
    laws = [(base < 0) | (term >= 0), ~equal(exponent, 0) | equal(term, 1)]
    if (number := exponent.rational) is not None and number.numerator == 1:
        laws.append((base < 0) | equal(term**number.denominator, base))
    if exponent.integer:
        laws.append((exponent < 1) | equal(term, base ** (exponent - 1) * base))
    return laws


def _tangent_of_log(x: Term, at: Term) -> list[Term]:
    return [(x <= 0) | (at <= 0) | (at * (make("log", x) - make("log", at)) <= x - at)]


def _tangent_of_exp(x: Term, at: Term) -> list[Term]:
    return [make("exp", x) >= make("exp", at) * (ONE + x - at)]


def _log_of_product(a: Term, b: Term) -> list[Term]:
    return [(a <= 0) | (b <= 0) | equal(make("log", a * b), make("log", a) + make("log", b))]


def _log_of_quotient(a: Term, b: Term) -> list[Term]:
    return [(a <= 0) | (b <= 0) | equal(make("log", a / b), make("log", a) - make("log", b))]


def _power_of_quotient(a: Term, b: Term, exponent: Term) -> list[Term]:
    return [(a <= 0) | (b <= 0) | equal((a / b) ** exponent, a**exponent / b**exponent)]


def _longer_word(letters: Term, length: Term, word: Term, last: Term) -> list[Term]:
    """The letters of a word that has had one more put at its end."""

    def longer(position: Term) -> Term:
        return make("letter", letters, length + 1, word * letters + last, position)

    kept = make("every", length, equal(longer(NEAREST), make("letter", letters, length, word, NEAREST)))
    return [~in_range(last, letters) | law for law in (equal(longer(length), last), kept)]


MEANINGS: dict[str, tuple[Callable[..., list[Term]], int]] = {  # with how many terms each takes
    "bounds": (_bounds, 1),
    "definition": (_definition, 1),
    "tangent of log": (_tangent_of_log, 2),
    "tangent of exp": (_tangent_of_exp, 2),
    "log of a product": (_log_of_product, 2),
    "log of a quotient": (_log_of_quotient, 2),
    "power of a quotient": (_power_of_quotient, 3),
    "longer word": (_longer_word, 4),
}


def meaning(name: object, terms: list[Term]) -> list[Term]:
    if type(name) is not str or name not in MEANINGS or len(terms) != MEANINGS[name][1]:
        raise Rejected("no meaning has this name and so many terms")
    if any(loose(term) or OPERATIONS[term.operation].condition for term in terms):
        raise Rejected("only a number has a meaning")
    return MEANINGS[name][0](*terms)
