"""Immutable terms. Equal terms are one object, so they are compared with `is` and shared freely.

`a > b` is stored as `b < a`, and `a != b` as `not (a == b)`. A bound variable has no name: it is the number of
binders that lie between it and its own, so terms that differ only in such names are the same term.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping
from fractions import Fraction
from numbers import Rational
from typing import Any, NoReturn, final
from weakref import ref

from verify.terms.operations import OPERATIONS

FIRST_SWEEP = 2**16  # entries of the table, at which those of dead terms are first cleared out


def _binary(operation: str, reflected: bool = False) -> Any:
    def method(self: Term, other: Any) -> Term:
        return make(operation, as_term(other), self) if reflected else make(operation, self, as_term(other))

    return method


@final
class Term:
    """Its operators build larger terms and simplify nothing. `==` is identity: for an equation, use `equal`."""

    __slots__ = ("__weakref__", "arguments", "integer", "operation", "value")
    operation: str  # a name in `OPERATIONS`
    arguments: tuple[Term, ...]
    value: Any  # of a leaf
    integer: bool  # its form shows that its value is an integer

    def __new__(cls) -> Term:
        raise TypeError("A term comes from `make`.")

    def __setattr__(self, name: str, value: Any) -> NoReturn:
        raise TypeError("A term cannot be changed.")

    def __bool__(self) -> NoReturn:
        raise TypeError("A term has no truth value.")

    def __reduce__(self) -> Any:
        return _decode_one, (encode([self]),)

    def __repr__(self) -> str:
        if not self.arguments:
            return str(self.rational) if self.operation == "const" else f"{self.operation}({self.value or ''})"
        parts = (part.operation + "(...)" if part.arguments else repr(part) for part in self.arguments)
        return f"{self.operation}({', '.join(parts)})"

    @property
    def rational(self) -> Fraction | None:
        """Its value, if it is a constant."""
        return Fraction(*self.value) if self.operation == "const" else None

    __add__, __radd__ = _binary("add"), _binary("add", reflected=True)
    __sub__, __rsub__ = _binary("sub"), _binary("sub", reflected=True)
    __mul__, __rmul__ = _binary("mul"), _binary("mul", reflected=True)
    __truediv__, __rtruediv__ = _binary("div"), _binary("div", reflected=True)
    __pow__, __rpow__ = _binary("pow"), _binary("pow", reflected=True)
    __lt__, __gt__ = _binary("lt"), _binary("lt", reflected=True)
    __le__, __ge__ = _binary("le"), _binary("le", reflected=True)
    __and__, __or__ = _binary("and"), _binary("or")

    def __neg__(self) -> Term:
        return make("neg", self)

    def __abs__(self) -> Term:
        return make("abs", self)

    def __invert__(self) -> Term:
        return make("not", self)


_terms: dict[tuple[Any, ...], ref[Term]] = {}
_next_sweep = FIRST_SWEEP
_set_operation, _set_arguments, _set_value, _set_integer = (
    vars(Term)[slot].__set__ for slot in ("operation", "arguments", "value", "integer")
)


def make(operation: str, *arguments: Term, value: Any = None) -> Term:
    # While a term lives so do its arguments, and their addresses are their own. A term's hash is its address, turned
    # by some bits. `id` would serve too, but is slow in a worker, where each call of it goes to an audit hook.
    key = (operation, value, *map(hash, arguments))
    known = _terms.get(key)
    if known is not None and (term := known()) is not None:
        return term
    row = OPERATIONS[operation]
    if len(arguments) != row.arity:
        raise ValueError(f"{operation} takes {row.arity} arguments")
    term = object.__new__(Term)
    _set_operation(term, operation)
    _set_arguments(term, arguments)
    _set_value(term, value)
    _set_integer(term, row.is_integer(arguments, value))
    _terms[key] = ref(term)
    if len(_terms) > _next_sweep:
        _sweep()
    return term


def _sweep() -> None:
    global _next_sweep
    for key in [key for key, known in _terms.items() if known() is None]:
        del _terms[key]
    _next_sweep = max(FIRST_SWEEP, 2 * len(_terms))


def constant(number: Any) -> Term:
    return make("const", value=(int(number.numerator), int(number.denominator)))


def variable(index: int, integer: bool = False) -> Term:
    """Variables are numbered. Their names are kept beside a goal."""
    return make("var", value=(index, integer))


TRUE, FALSE, PI = make("bool", value=True), make("bool", value=False), make("pi")
ZERO, ONE, ENDLESS = constant(0), constant(1), make("endless")


def as_term(x: Term | bool | Rational | int) -> Term:
    if isinstance(x, Term):
        return x
    return (TRUE if x else FALSE) if type(x) is bool else constant(x)


def equal(a: Any, b: Any) -> Term:
    return make("eq", as_term(a), as_term(b))


def fixed_exponent(term: Term) -> Fraction | None:
    """Of a power whose exponent is a constant."""
    return term.arguments[1].rational if term.operation == "pow" else None


def is_algebraic(term: Term) -> bool:
    """Whether its outermost operation is."""
    return OPERATIONS[term.operation].rational or fixed_exponent(term) is not None


def subterms(roots: Iterable[Term], known: Container[Term] = ()) -> list[Term]:
    """Each once, arguments first. Those in `known` are left out, with all that is beneath them only."""
    order: list[Term] = []
    seen: set[Term] = set()
    pending = [(root, False) for root in roots][::-1]  # an explicit stack, since an orbit is deeper than Python's
    while pending:
        term, opened = pending.pop()
        if opened:
            order.append(term)
        elif term not in seen and term not in known:
            seen.add(term)
            pending.append((term, True))
            for argument in reversed(term.arguments):
                pending.append((argument, False))
    return order


def substitute(roots: Iterable[Term], replacements: Mapping[Term, Term]) -> list[Term]:
    """All at once. A bound variable has no name, so none can be captured."""
    roots, changed = list(roots), dict(replacements)
    for term in subterms(roots, replacements):
        changed[term] = make(term.operation, *[changed[a] for a in term.arguments], value=term.value)
    return [changed[root] for root in roots]


def encode(roots: Iterable[Term]) -> list[Any]:
    """As JSON: a row for each subterm, which names its arguments by their positions; and last the roots' positions."""
    roots = list(roots)
    positions = {term: position for position, term in enumerate(subterms(roots))}
    rows = [[term.operation, term.value, *[positions[a] for a in term.arguments]] for term in positions]
    return [*rows, [positions[root] for root in roots]]


def decode(data: Any) -> list[Term]:
    """Raises ValueError unless `data` spells terms whose arguments are of the right sorts."""
    terms: list[Term] = []
    try:
        *rows, roots = data
        for operation, value, *positions in rows:
            arguments = [_earlier(terms, position) for position in positions]
            value = tuple(value) if type(value) is list else value
            if not OPERATIONS[operation].accepts(arguments, value):
                raise ValueError(f"{operation} is malformed")
            terms.append(make(operation, *arguments, value=value))
        return [_earlier(terms, position) for position in roots]
    except (KeyError, TypeError) as error:
        raise ValueError(f"it spells no term ({error})") from None


def _earlier(terms: list[Term], position: Any) -> Term:
    if type(position) is not int or not 0 <= position < len(terms):
        raise ValueError("an argument is not an earlier row")
    return terms[position]


def _decode_one(data: Any) -> Term:
    return decode(data)[0]
