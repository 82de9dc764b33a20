"""Each domain of a claim as mathematics. A domain that follows other variables is read from its source."""

import ast
import inspect
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from verify.domains.arrays import Array, Symmetric, Vector
from verify.domains.base import Domain, describe
from verify.domains.choice import Choice
from verify.domains.combinatorial import Permutations, Subsets
from verify.domains.graphs import Graphs, Trees
from verify.domains.integers import Integers, Sizes
from verify.domains.monotone import Monotone
from verify.domains.reals import Reals
from verify.domains.sums import Counts, Simplex
from verify.instances.space import needs
from verify.language.claims import Claim
from verify.language.orbits import Orbit
from verify.meaning.definitions import Definition, body_of
from verify.meaning.digests import is_users_function
from verify.notation.formulas import ATOM, INDEX_LETTERS, PRODUCT, Formula, Kind, NotPlain, Scope, subscripted
from verify.notation.symbols import code, literal, symbol_of
from verify.numbers import functions, values
from verify.numbers.formulas import as_computed
from verify.numbers.text import TooLong
from verify.usercode.sources import public

NUMBERS, ARRAYS = (Reals, Integers, Sizes), (Array, Vector, Symmetric, Simplex, Counts, Monotone)
STRUCTURES = {
    Permutations: r"a permutation of $\{{0, \dots, {last}\}}$",
    Subsets: r"a subset of $\{{0, \dots, {last}\}}$",
    Graphs: "a simple graph on ${n}$ vertices",
    Trees: "a tree on ${n}$ vertices",
}
KNOWN = (*NUMBERS, *ARRAYS, *STRUCTURES, Choice, Orbit)
# The names in the source that `_source` writes for a domain.
WRITTEN = {kind.__name__: kind for kind in KNOWN} | vars(functions) | {"pi": values.pi, "e": values.e}
MULTI_INDICES = "xzyw"  # each stands for a place along every axis
MAX_OPTIONS = 12  # of a Choice; the rest are counted


class Call(NamedTuple):
    """A domain's class with its arguments, by name. Those that are None or False are left out."""

    kind: Any
    arguments: dict[str, Any]
    scope: Scope


class Subject(NamedTuple):
    """A variable, or an entry of one."""

    symbol: str
    indices: str = ""
    time: str = ""  # of a term of an orbit: "(0)"

    def __str__(self) -> str:
        return subscripted(self.symbol, self.indices) + self.time


def given(claim: Claim, sizes: Mapping[str, tuple[int, int]]) -> tuple[list[str], Scope]:
    """A phrase for each variable, and the scope that knows them all. `sizes` replaces declared ranges."""
    symbols = {name: symbol_of(claim, name) for name in claim.domains}
    scope, phrases = Scope(claim, taken=_letters(symbols.values())), []
    for name, symbol in symbols.items():
        try:
            phrase, kind = _variable(scope, name, Subject(symbol), sizes)
        except (NotPlain, TooLong, RecursionError):
            phrase, kind = f"${symbol}$ in {_as_code(scope, name)}", Kind.OTHER
            phrase += ", with `--size {}={}..{}`".format(name, *sizes[name]) if name in sizes else ""
        scope.locals[name] = Formula(symbol, ATOM, kind)
        meaning = claim.notation[name].meaning if name in claim.notation else ""
        phrases.append(f"{phrase} ({meaning})" if meaning else phrase)
    return phrases, scope


def _letters(symbols: Iterable[str]) -> frozenset[str]:
    """The symbols, and each letter that stands alone in one, as the i of p_i does."""
    return frozenset(part for s in symbols for part in (s, *re.findall(r"(?<![A-Za-z])[a-z](?![A-Za-z])", s)))


def _variable(scope: Scope, name: str, subject: Subject, sizes: Mapping[str, tuple[int, int]]) -> tuple[str, Kind]:
    declared = scope.claim.domains[name]
    if type(declared) is Choice:
        return _listed(scope, subject, declared)
    if type(declared) is Orbit and inspect.isfunction(declared.step):
        inner, definition = scope.of(declared.step)
        return _orbit(subject, _call_of(scope, declared.domain), definition.node, inner), Kind.OTHER
    if inspect.isfunction(declared):
        inner, definition = scope.of(declared)
        inner.locals |= {need: scope.locals[need] for need in needs(scope.claim, name)}
        call = _call(inner, _returned(definition))
    else:
        call = _call_of(scope, declared)
    return _phrase(subject, _call_of(scope, Sizes(*sizes[name])) if call.kind is Sizes and name in sizes else call)


def _as_code(scope: Scope, name: str) -> str:
    declared = scope.claim.domains[name]
    if not inspect.isfunction(declared):
        return code(public(repr(declared)))
    try:
        inner, definition = scope.of(declared)
        return inner.code(_returned(definition))
    except NotPlain:
        return code(f"{declared.__name__}({', '.join(needs(scope.claim, name))})")


def _returned(definition: Definition) -> ast.expr:
    """The whole of a function that is one expression."""
    match body_of(definition.node):
        case [ast.Return(ast.expr() as value)] | [ast.Expr(ast.Constant()), ast.Return(ast.expr() as value)]:
            return value
    raise NotPlain


def _source(domain: Any) -> str:
    """As its `repr`, but with exact ends."""
    kind = type(domain)
    if kind is Reals:
        ends = {"gt" if domain.lo_open else "ge": domain.lo, "lt" if domain.hi_open else "le": domain.hi}
        return describe("Reals", **{name: as_computed(end) for name, end in ends.items() if end is not None})
    if kind in (Array, Vector, Symmetric):
        return repr(domain).replace(repr(domain.element), _source(domain.element), 1)
    if kind is Subsets and domain.items == range(len(domain.items)):
        return f"Subsets({len(domain.items)})"
    if kind not in KNOWN or kind in (Choice, Subsets, Orbit) or domain.problem:
        raise NotPlain
    return repr(domain)


def _call_of(scope: Scope, domain: Any) -> Call:
    if getattr(domain, "problem", ""):
        raise NotPlain
    try:
        tree = ast.parse(source := _source(domain), mode="eval")
    except SyntaxError:  # an integer that is too long for Python to read
        raise NotPlain from None
    return _call(Scope(scope.claim, {}, WRITTEN, source, scope.taken), tree.body)


def _call(scope: Scope, node: ast.expr) -> Call:
    if isinstance(constant := scope.value(node), Domain):
        return _call_of(scope, constant)
    if not isinstance(node, ast.Call):
        raise NotPlain
    if is_users_function(kind := scope.value(node.func)):
        inner, definition = scope.called(kind, node)
        return _call(inner, _returned(definition))
    starred = any(isinstance(argument, ast.Starred) for argument in node.args)
    if not any(kind is known for known in KNOWN) or (starred and kind is not Choice):
        raise NotPlain
    try:
        bound = inspect.signature(kind).bind(*node.args, **{k.arg or "**": k.value for k in node.keywords})
    except TypeError:
        raise NotPlain from None
    return Call(kind, {name: value for name, value in bound.arguments.items() if not _is_absent(value)}, scope)


def _is_absent(node: Any) -> bool:
    return isinstance(node, ast.Constant) and (node.value is None or node.value is False)


def _flag(call: Call, name: str) -> bool:
    if name in call.arguments and not (isinstance(node := call.arguments[name], ast.Constant) and node.value is True):
        raise NotPlain
    return name in call.arguments


def _phrase(subject: Subject, call: Call) -> tuple[str, Kind]:
    if call.kind in NUMBERS:
        bounds = _bounds(subject, call)
        if call.kind is Reals:
            return f"real ${bounds}$" if bounds else rf"${subject} \in \mathbb{{R}}$", Kind.NUMBER
        return f"integer ${bounds}$" if bounds else rf"${subject} \in \mathbb{{Z}}$", Kind.NUMBER
    if call.kind in ARRAYS:
        return _array(subject, call)
    if call.kind is Choice:
        return _choice(subject, call)
    if call.kind is Orbit:
        start = _call(call.scope, call.arguments["domain"])
        return _orbit(subject, start, call.arguments["step"], call.scope), Kind.OTHER
    size = call.scope.formula(next(iter(call.arguments.values())))
    if size.kind is not Kind.NUMBER:
        raise NotPlain
    structure = STRUCTURES[call.kind].format(n=size.latex, last=_less_one(size))
    return f"${subject}$, {structure}", Kind.OTHER


def _less_one(size: Formula) -> str:
    return str(int(size.latex) - 1) if size.latex.isdigit() else f"{size.within(PRODUCT)} - 1"


def _bounds(subject: Subject, call: Call) -> str:
    ends = {name: call.scope.number(node).latex for name, node in call.arguments.items()}
    lo = ends.get("gt") or ends.get("ge") or ends.get("lo")
    hi = ends.get("lt") or ends.get("le") or ends.get("hi")
    strict_lo, strict_hi = "gt" in ends, "lt" in ends
    below = f"{subject} < {hi}" if strict_hi else rf"{subject} \le {hi}"
    if lo and lo == hi and not (strict_lo or strict_hi):
        return f"{subject} = {lo}"
    if lo and hi:
        return f"{lo} < {below}" if strict_lo else rf"{lo} \le {below}"
    if lo:
        return f"{subject} > {lo}" if strict_lo else rf"{subject} \ge {lo}"
    return below if hi else ""


def _shape(call: Call) -> tuple[list[str], str]:
    """The sides, and the number of axes if that is a formula and they are all alike."""
    scope, arguments = call.scope, call.arguments
    match arguments.get("shape") or arguments.get("n") or arguments.get("k"):
        case ast.Tuple(sides) | ast.List(sides) if sides:
            return [scope.number(side).within(PRODUCT + 1) for side in sides], ""
        case ast.BinOp(ast.Tuple([side]), ast.Mult(), axes):
            length = scope.number(side).within(PRODUCT + 1)
            return [length, r"\dots", length], scope.number(axes).latex
        case ast.expr() as node if (only := scope.formula(node)).kind is Kind.NUMBER:
            return [only.within(PRODUCT + 1)] * 2 if call.kind is Symmetric else [only.latex], ""
    raise NotPlain


def _array(subject: Subject, call: Call) -> tuple[str, Kind]:
    sides, axes = _shape(call)
    indices = subject.indices
    for letters in [MULTI_INDICES] if axes else [INDEX_LETTERS] * len(sides):
        indices += call.scope.index(indices, letters)
    entry, shape = subject._replace(indices=indices), r" \times ".join(sides)
    with_axes = f" with ${axes}$ axes" if axes else ""
    if "domain" in call.arguments:
        element = _call(call.scope, call.arguments["domain"])
    else:
        positive = call.kind is Monotone or (call.kind is Simplex and not _flag(call, "closed"))
        element = _call_of(call.scope, Integers(0) if call.kind is Counts else Reals(gt=0) if positive else Reals(ge=0))
    if element.kind not in NUMBERS:
        inner, kind = _phrase(entry, element)
        phrase = f"${subject}$ with ${shape}$ members{with_axes}, each {inner}"
        return phrase, Kind.OTHER if kind is Kind.OTHER else Kind.ARRAY
    field = "R" if element.kind is Reals else "Z"
    clauses = [rf"${subject} \in \mathbb{{{field}}}^{{{shape}}}${with_axes}"]
    clauses += [f"each ${bounds}$"] if (bounds := _bounds(entry, element)) else []
    if call.kind in (Simplex, Counts):
        total = call.scope.number(call.arguments["total"]).latex if call.kind is Counts else "1"
        clauses.append(rf"$\sum_{indices[-1]} {entry} = {total}$")
    clauses += ["never decreasing"] * _flag(call, "ascending") + ["symmetric"] * (call.kind is Symmetric)
    clauses += ["strictly increasing along every axis"] * (call.kind is Monotone)
    return ", ".join(clauses), Kind.VECTOR if len(sides) == 1 else Kind.ARRAY


def _option(scope: Scope, option: Any, label: Any) -> str:
    source = as_computed(option) if isinstance(option, values.Ball) else None  # its label may be rounded
    if source is None:
        return literal(str(label))
    return f"${Scope(scope.claim, {}, WRITTEN, source).formula(ast.parse(source, mode='eval').body).latex}$"


def _listed(scope: Scope, subject: Subject, choice: Choice) -> tuple[str, Kind]:
    labels = [_option(scope, option, label) for option, label in zip(choice.options, choice.labels[:MAX_OPTIONS])]
    more = f", … ({len(choice.labels)} in all)" if len(choice.labels) > MAX_OPTIONS else ""
    numbers = all(type(option) in (int, values.Q) for option in choice.options)
    return f"${subject}$, one of {', '.join(labels)}{more}", Kind.NUMBER if numbers else Kind.OTHER


def _choice(subject: Subject, call: Call) -> tuple[str, Kind]:
    scope = call.scope
    match options := call.arguments.get("options", ()):
        case [ast.Starred(ast.Call(function, [*start, stop], []))] if scope.value(function) is range and len(start) < 2:
            first = scope.number(start[0]).latex if start else "0"
            return rf"integer ${first} \le {subject} < {scope.number(stop).latex}$", Kind.NUMBER
        case [ast.Starred(ast.Call() as collection)]:
            return rf"${subject} \in {scope.formula(collection).latex}$", Kind.OTHER
    listed = [scope.formula(option) for option in options]
    kind = Kind.NUMBER if all(option.kind is Kind.NUMBER for option in listed) else Kind.OTHER
    return rf"${subject} \in \{{{', '.join(option.latex for option in listed)}\}}$", kind


def _orbit(subject: Subject, domain: Call, function: ast.AST, scope: Scope) -> str:
    start, kind = _phrase(subject._replace(time="(0)"), domain)
    match function:
        case ast.Lambda(ast.arguments([], [parameter]), body):
            # The step may mention a variable that is called t.
            mentions_t = any(known and known.latex == "t" for known in scope.locals.values())
            time = scope.index() if mentions_t else "t"
            term = Formula(f"{subject}({time})", ATOM, kind)
            step = replace(scope, locals=scope.locals | {parameter.arg: term}).formula(body)
            return f"the sequence ${subject}({time} + 1) = {step.latex}$, from {start}"
    raise NotPlain
