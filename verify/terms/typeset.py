"""Writes a term as a claim would: `sum(x[i] * y[i] for i in range(n)) >= 0`."""

from collections.abc import Mapping
from itertools import count

from verify.terms.binders import BINDERS, indexed
from verify.terms.term import ENDLESS, Term

MAX_LENGTH = 400  # characters of any subterm; the middle of a longer one is left out
OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)  # how tightly each binds
INFIX = {
    "or": ("or", OR),
    "and": ("and", AND),
    "lt": ("<", COMPARISON),
    "le": ("<=", COMPARISON),
    "eq": ("==", COMPARISON),
    "add": ("+", SUM),
    "sub": ("-", SUM),
    "mul": ("*", PRODUCT),
    "div": ("/", PRODUCT),
    "floordiv": ("//", PRODUCT),
}
FUNCTIONS = {"product": "prod", "every": "all", "greatest": "max"}
INDEX_NAMES = "ijkl"

Text = tuple[str, int]  # and how tightly it binds


def typeset(term: Term, names: Mapping[Term, str]) -> str:
    """`names` has the variables, and any larger terms that the claim gave a name."""
    return _Typesetter(names).text(term, ())[0]


def span(limit: str) -> str:
    return "0, 1, 2, ..." if limit == "endless" else f"range({limit})"


class _Typesetter:
    def __init__(self, names: Mapping[Term, str]) -> None:
        self.names = names
        self.known: dict[tuple[Term, tuple[str, ...]], Text] = {}

    def text(self, term: Term, indices: tuple[str, ...]) -> Text:
        """`indices` are the names of the bound indices, the nearest first."""
        if term in self.names:
            return self.names[term], ATOM
        if (term, indices) not in self.known:
            text, level = self._binder(term, indices) if term.operation in BINDERS else self._plain(term, indices)
            if len(text) > MAX_LENGTH:
                text = f"{text[: MAX_LENGTH // 2]} ... {text[-MAX_LENGTH // 3 :]}"
            self.known[term, indices] = text, level
        return self.known[term, indices]

    def _operand(self, term: Term, indices: tuple[str, ...], least: int = OR) -> str:
        text, level = self.text(term, indices)
        return text if level >= least else f"({text})"

    def _binder(self, term: Term, indices: tuple[str, ...]) -> Text:
        taken = {*self.names.values(), *indices}
        candidates = (f"{letter}{number or ''}" for number in count() for letter in INDEX_NAMES)
        index = next(name for name in candidates if name not in taken)
        limit, body = self._operand(term.arguments[0], indices), self._operand(term.arguments[1], (index, *indices))
        return f"{FUNCTIONS.get(term.operation, term.operation)}({body} for {index} in {span(limit)})", ATOM

    def _plain(self, term: Term, indices: tuple[str, ...]) -> Text:
        operation, arguments = term.operation, term.arguments
        if not arguments:
            return _leaf(term, indices)
        if operation == "entry":
            head, places = indexed(term)
            return f"{self._operand(head, indices)}[{', '.join(self._operand(i, indices) for i in places)}]", ATOM
        if operation in ("lt", "le") and arguments[0].operation == "const":
            return self._infix(">" if operation == "lt" else ">=", COMPARISON, arguments[::-1], indices)
        if operation in INFIX:
            return self._infix(*INFIX[operation], arguments, indices)
        if operation == "not" and arguments[0].operation == "eq":
            return self._infix("!=", COMPARISON, arguments[0].arguments, indices)
        if operation in ("not", "neg"):
            sign, level = ("not ", NOT) if operation == "not" else ("-", SIGN)
            return sign + self._operand(arguments[0], indices, level), level
        if operation in ("pow", "words"):
            return "**".join(self._operand(argument, indices, ATOM) for argument in arguments), POWER
        return f"{operation}({', '.join(self._operand(argument, indices) for argument in arguments)})", ATOM

    def _infix(self, sign: str, level: int, sides: tuple[Term, ...], indices: tuple[str, ...]) -> Text:
        return f"{self._operand(sides[0], indices, level)} {sign} {self._operand(sides[1], indices, level + 1)}", level


def _leaf(term: Term, indices: tuple[str, ...]) -> Text:
    if (number := term.rational) is not None:
        return str(number), PRODUCT if number.denominator > 1 else SIGN if number < 0 else ATOM
    if term.operation == "bound":
        return indices[term.value], ATOM
    if term.operation in ("var", "array"):
        return f"_{term.value[0]}", ATOM
    return "endless" if term is ENDLESS else "pi" if term.operation == "pi" else str(term.value), ATOM
