"""What running a piece of the user's code may do besides giving a value: assume something, or write into an array."""

import ast
from collections.abc import Iterable, Iterator
from types import ModuleType
from typing import Any

from verify.instances.citing import use
from verify.language.claims import Claim
from verify.language.recorder import assume, have
from verify.meaning.definitions import parameters_of
from verify.meaning.digests import is_users_function
from verify.meaning.normal_form import MUTATORS, Form, form_of
from verify.usercode.reach import reachable
from verify.usercode.sources import is_users

WRITERS = MUTATORS | {"fill_diagonal"}
PARTS = (ast.Name, ast.Subscript, ast.Attribute, ast.Tuple, ast.IfExp)  # their value may belong to something else


def _reached(value: Any) -> Iterator[Any]:
    """A claim that is called is passed over, since its hypotheses guard its own statements."""
    return (x for _, x in reachable("", [value], closed=(Claim, ModuleType)))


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


def assuming_hints(claim: Claim, forms: Iterable[Form]) -> Iterator[Any]:
    """A `have` or a `use` whose arguments may assume something is a part of what the claim says.

    For each, this gives the syntax of the function that it stands in, and the values through which it may assume.
    """
    members = _assuming_members(claim)
    for form in forms:
        hints = {named.name for named in form.named if named.value is have or named.value is use}
        calls = [node for node in ast.walk(form.definition.node) if isinstance(node, ast.Call)]
        spelt = {word for call in calls if hints & _words(call.func) for word in _words(call)}
        found = [value for value, name in form.named if name in spelt and may_assume(value)]
        found += [member for name, member in members if name in spelt]
        if found:
            yield ast.unparse(form.definition.node), found


def _words(node: ast.AST) -> set[str]:
    return names_within(node) | {inner.attr for inner in ast.walk(node) if isinstance(inner, ast.Attribute)}


def _assuming_members(claim: Claim) -> list[tuple[str, Any]]:
    """The methods and properties that may assume something, themselves or through each other."""
    classes = [x for x in _reached(claim.function) if isinstance(x, type) and is_users(x)]
    members = [member for kind in classes for member in vars(kind).items()]
    names: set[str] = set()
    more = {name for name, member in members if may_assume(member)}
    while more - names:
        names |= more
        more = {name for name, member in members if any(form.attributes & names for form in _forms(member))}
    return [(name, member) for name, member in members if name in names]
