"""What running a piece of the user's code may do besides giving a value: assume something, or write into an array."""

import ast
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

from verify.domains.choice import Choice
from verify.instances.citing import use
from verify.language.claims import Claim
from verify.language.orbits import Orbit
from verify.language.verbs import assume, have
from verify.meaning.definitions import parameters_of
from verify.meaning.digests import is_users_function
from verify.meaning.normal_form import MUTATORS, Form, Value, form_of
from verify.usercode.reach import reachable
from verify.usercode.sources import is_users

WRITERS = MUTATORS | {"fill_diagonal"}
PARTS = (ast.Name, ast.Subscript, ast.Attribute, ast.Tuple, ast.IfExp)  # their value may belong to something else


def _reached(value: Any) -> Iterator[Any]:
    """A claim that is called is passed over, since its hypotheses guard its own statements."""
    pending, opened = [value], set()
    while pending:
        for _, x in reachable("", [pending.pop()], closed=(Claim, ModuleType)):
            yield x
            if isinstance(x, Choice | Orbit) and id(x) not in opened:  # these domains hold the user's code
                opened.add(id(x))
                pending.append(x.options if isinstance(x, Choice) else [x.step, x.domain])


def _forms(value: Any) -> Iterator[Form]:
    return (form for x in _reached(value) if is_users_function(x) and (form := form_of(x)))


def may_assume(value: Any) -> bool:
    """Whether calling it, or anything that it holds, may reach `assume`."""
    named = (named.value for form in _forms(value) for named in form.named)
    return any(x is assume for x in _reached(value)) or any(x is assume for x in named)


def may_write(value: Any) -> bool:
    """Whether calling it may change an array that it did not make."""
    return any(_writes(form) for form in _forms(value))


def _writes(form: Form) -> bool:
    nodes = list(ast.walk(form.definition.node))
    borrowed = set(parameters_of(form.definition.node))
    targets: list[ast.expr] = []
    for node in nodes:
        match node:
            case ast.For(target):
                borrowed |= names_within(target)
            case ast.Assign(names, value) if isinstance(value, PARTS):
                borrowed.update(*(names_within(name) for name in names if not isinstance(name, ast.Subscript)))
            case ast.AugAssign(target) | ast.Subscript(target, ctx=ast.Store()):
                targets.append(target)
            case ast.Call(ast.Attribute(owner, method), arguments) if method in WRITERS:
                targets += [owner] if method in MUTATORS else arguments
    return any(_root(target) in borrowed for target in targets)


def _root(node: ast.expr) -> str:
    return _root(node.value) if isinstance(node, ast.Subscript | ast.Attribute) else getattr(node, "id", "")


def names_within(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def assuming_parameters(claim: Claim) -> list[str]:
    """Those whose values may assume something, as a `Choice` of functions or the step of an `Orbit` may."""
    return [name for name, value in (claim.domains | claim.defaults).items() if may_assume(value)]


def assumes_in_passing(claim: Claim, form: Form) -> bool:
    """Whether it may assume something other than by an `assume` at the top level of its own function."""
    tokens = [token for statement in form.statements if statement.kind != "assume" for token in statement.tokens]
    mentioned = [token.value for token in tokens if isinstance(token, Value)]
    return bool(may_assume(mentioned) or assuming_parameters(claim) or _assuming_members(claim))


def _assuming_locals(claim: Claim, form: Form, members: set[str]) -> set[str]:
    """Its parameters and inner functions that may assume, and each name that it gives to such a thing and calls."""
    root = form.definition.node
    nodes = [node for node in ast.walk(root) if node is not root]
    called = {node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}
    bindings: list[tuple[set[str], set[str]]] = []  # the names, and the words in their value
    for node in nodes:
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                bindings.append(({name}, _words(node)))
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                stored = [inner for inner in ast.walk(node) if isinstance(inner, ast.Name)]
                names = {inner.id for inner in stored if isinstance(inner.ctx, ast.Store)}
                # What a call gives is taken for a function only if it is called in turn.
                is_result = not isinstance(value, ast.Lambda) and any(isinstance(x, ast.Call) for x in ast.walk(value))
                bindings.append((names & called if is_result else names, _words(value)))
            case ast.For(target, value) | ast.comprehension(target, value):
                bindings.append((names_within(target) & called, _words(value)))
    outer = members | {name for value, name in form.named if may_assume(value)}
    found = set(assuming_parameters(claim)) & set(parameters_of(root))
    while more := {name for names, spelt in bindings if spelt & (outer | found) for name in names} - found:
        found |= more
    return found


def assuming_hints(claim: Claim, forms: Iterable[Form]) -> Iterator[Any]:
    """A `have` or a `use` whose arguments may assume or change something is a part of what the claim says.

    For each, this gives the syntax of the function that it stands in, and the values through which it may assume.
    """
    members = _assuming_members(claim)
    for form in forms:
        hints = {named.name for named in form.named if named.value is have or named.value is use}
        calls = [node for node in ast.walk(form.definition.node) if isinstance(node, ast.Call)]
        spelt = {word for call in calls if hints & _words(call.func) for word in _words(call)}
        if not spelt:
            continue
        found = [value for value, name in form.named if name in spelt and (may_assume(value) or may_write(value))]
        found += [member for name, member in members if name in spelt]
        if found or spelt & _assuming_locals(claim, form, {name for name, _ in members}):
            yield ast.unparse(form.definition.node), found


def _words(node: ast.AST) -> set[str]:
    return names_within(node) | {inner.attr for inner in ast.walk(node) if isinstance(inner, ast.Attribute)}


def _assuming_members(claim: Claim) -> list[tuple[str, Any]]:
    """The methods and properties that may assume something, themselves or through each other."""
    classes = [x for x in _reached([claim.function, claim.domains]) if isinstance(x, type) and is_users(x)]
    members = [member for kind in classes for member in vars(kind).items()]
    names: set[str] = set()
    more = {name for name, member in members if may_assume(member)}
    while more - names:
        names |= more
        more = {name for name, member in members if any(form.attributes & names for form in _forms(member))}
    return [(name, member) for name, member in members if name in names]
