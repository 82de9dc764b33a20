"""Python computes an iterator's items once, and a closure's body late. A reader takes both for fixed values.

So a second walk through an iterator is refused, and so is a closure that is kept while its loop moves on.
"""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import Any, NoReturn

from verify.exact.nodes import call
from verify.exact.syntax import last_name, own_nodes
from verify.numbers.state import misuse, state

# They go through their arguments from the start. `next` and `islice` are meant to go on where the last call stopped.
WALKERS = frozenset(
    """all any sum prod fsum min max sorted list tuple set frozenset dict Counter deque zip enumerate map filter reduce
    accumulate pairwise product combinations permutations mean join extend update union assume have""".split()  # noqa: SIM905
)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTIONS = (ast.FunctionDef, ast.Lambda)
LASTING = frozenset((list, tuple, set, frozenset, dict, range, int))  # the common cases must stay cheap


def walked(items: Any) -> Any:
    """What a name holds, where it is one of several places or times that the name is gone through."""
    if type(items) in LASTING or not hasattr(type(items), "__next__") or state.recorder is None:
        return items
    _, may_be_walked = state.recorder.iterators.get(id(items), (items, None))
    if may_be_walked is False:
        misuse(
            "This iterator has been gone through before, and gives each item only once. Keep list(...) of it; "
            "or iter(...), if you mean to go on where it stopped."
        )
    state.recorder.iterators[id(items)] = items, bool(may_be_walked)
    return items


def resumable(items: Any) -> Any:
    """What `iter` gives, which says that its writer knows it for an iterator."""
    if state.recorder is not None:
        state.recorder.iterators[id(items)] = items, True
    return items


def late(name: str, is_lambda: bool) -> NoReturn:
    remedy = f"Give it the parameter {name}={name}" if is_lambda else "Make it a list, with [...]"
    misuse(f"This is kept while the loop goes on, and would then see only the last value of {name}. {remedy}.")


def guard_laziness(tree: ast.AST) -> None:
    replacements: dict[ast.AST, ast.expr] = {}
    nodes = list(ast.walk(tree))
    peeks = {node.args[0] for node in nodes if _calls(node, "next")}  # type: ignore[attr-defined]
    for node in nodes:
        if isinstance(node, FUNCTIONS):
            replacements |= {name: call("laziness.walked", name, name) for name in _walked_again(node)}
        if isinstance(node, ast.Call) and _calls(node, "iter") and node not in peeks:
            replacements[node] = call("laziness.resumable", node, node)
        for closure, name in _kept_closures(node):
            replacements[closure] = call("laziness.late", closure, name, isinstance(closure, ast.Lambda))
    for node in nodes if replacements else ():
        for field, value in ast.iter_fields(node):
            if isinstance(value, list):
                value[:] = [replacements.get(item, item) for item in value]
            elif isinstance(value, ast.AST):
                setattr(node, field, replacements.get(value, value))


def _calls(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and bool(node.args) and last_name(node.func) == name


def _walks(nodes: Any) -> list[ast.Name]:
    """The names that are gone through directly by these nodes."""
    found: list[ast.expr] = []
    for node in nodes:
        match node:
            case ast.For(iter=items) | ast.comprehension(iter=items) | ast.Starred(items, ast.Load()):
                found.append(items)
            case ast.Compare(_, [ast.In() | ast.NotIn()], [items]):
                found.append(items)
            case ast.Call(function, [items]) if last_name(function) in ("min", "max"):
                found.append(items)
            case ast.Call(function, arguments) if last_name(function) in WALKERS - {"min", "max"}:
                found += arguments
    return [items for items in found if isinstance(items, ast.Name)]


def _walked_again(function: ast.FunctionDef | ast.Lambda) -> list[ast.Name]:
    """The walks through each name that the function may go through more than once."""
    walks = _walks(ast.walk(function))
    times = Counter(name.id for name in walks)
    for node in own_nodes(function):
        if isinstance(node, (ast.For, ast.While, *COMPREHENSIONS, *FUNCTIONS)):
            source = node.generators[0].iter if isinstance(node, COMPREHENSIONS) else getattr(node, "iter", None)
            once = set(ast.walk(source)) if source else set()
            times.update(name.id for name in _walks(ast.walk(node)) if name not in once)
    return [name for name in walks if times[name.id] > 1]


def _names(node: ast.AST, context: type) -> set[str]:
    return {name.id for name in ast.walk(node) if isinstance(name, ast.Name) and isinstance(name.ctx, context)}


def _read_late(closure: ast.Lambda | ast.GeneratorExp) -> set[str]:
    """All that it reads from outside, apart from its defaults or its first iterable."""
    early = set(ast.walk(closure.args if isinstance(closure, ast.Lambda) else closure.generators[0].iter))
    own = _names(closure, ast.Store) | {node.arg for node in ast.walk(closure) if isinstance(node, ast.arg)}
    return {node.id for node in ast.walk(closure) if isinstance(node, ast.Name) and node not in early} - own


def _kept_closures(loop: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """Each lambda or generator that this loop puts into a container, with a variable of the loop that it reads."""
    kept: list[ast.expr] = []
    variables: set[str] = set()
    if isinstance(loop, COMPREHENSIONS):
        kept = [loop.value if isinstance(loop, ast.DictComp) else loop.elt]
        variables = variables.union(*(_names(clause.target, ast.Store) for clause in loop.generators))
    elif isinstance(loop, ast.For):
        variables = _names(loop.target, ast.Store)
        for node in own_nodes(loop):
            match node:
                case ast.Assign([ast.Subscript()], value) | ast.Call(ast.Attribute(_, "append"), [value]):
                    kept.append(value)
    # A generator of generators hands each over before it moves on.
    kinds = ast.Lambda if isinstance(loop, ast.GeneratorExp) else (ast.Lambda, ast.GeneratorExp)
    for closure in (part for value in kept for part in getattr(value, "elts", [value])):
        if isinstance(closure, kinds) and (names := _read_late(closure) & variables):
            yield closure, min(names)
