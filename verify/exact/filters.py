"""Comprehensions whose filter depends on a variable, where what takes them has one value for every run."""

import ast
from collections.abc import Callable, Iterable
from typing import Any

from verify.exact import syntax
from verify.exact.admission import truth_as_number
from verify.exact.flow import Thunk, either, exclude, only_if, unchanged, under
from verify.exact.guards import tested
from verify.exact.nodes import call, lookup, thunk
from verify.language.statements import compare, negate, truth
from verify.numbers.values import is_symbolic

Source = Callable[[], Iterable[tuple[Any, Thunk]]]  # gives each item's filter, and a function that computes the item
# What stands in for an item that is left out, and how the others are read.
NEUTRAL: dict[str, tuple[Any, Callable[[Any], Any]]] = {
    "sum": (0, truth_as_number),
    "len": (0, lambda _: 1),
    "all": (True, lambda x: truth(tested(x))),
    "any": (False, lambda x: truth(tested(x))),
}
ABSENT = object()
TAKERS = {"sum": sum, "len": len, "all": all, "any": any, "next": next, "min": min, "max": max}


def taker_of(node: ast.Call) -> str:
    """The built-in function to which this call seems to give a filtered comprehension, or ""."""
    match node:
        case ast.Call(ast.Name(name), [ast.GeneratorExp(_, loops) | ast.ListComp(_, loops), *rest], keywords):
            is_list = isinstance(node.args[0], ast.ListComp)
            fits = {
                "len": is_list and not (rest or keywords),
                "next": not (is_list or rest[1:] or keywords),
                "min": not rest and all(keyword.arg == "default" for keyword in keywords),
            }
            fits |= {"max": fits["min"], "sum": not (rest or keywords), "all": True, "any": True}
            return name if fits.get(name) and loops[-1].ifs and syntax.can_defer(node) else ""
    return ""


def traced_call(name: str, node: ast.Call) -> ast.expr:
    """The rewritten call, which in a trace follows the filter."""
    items: Any = node.args[0]
    *outer, last = items.generators
    loops = [*outer, ast.comprehension(last.target, last.iter, [], last.is_async)]
    test = call("logic.join", items, True, *map(thunk, last.ifs))
    if name in NEUTRAL:
        kept = ast.copy_location(type(items)(call("filters.kept", items, name, test, thunk(items.elt)), loops), items)
        if name in ("all", "any") and isinstance(kept, ast.GeneratorExp):
            kept = call("logic.inline", items, thunk(kept))
        elif name == "sum":
            kept = call("filters.present", items, kept)
        function = call("callee", node, lookup("total")) if name == "len" else node.func
        traced = ast.Call(function, [kept, *node.args[1:]], node.keywords)
    else:
        pairs = ast.copy_location(ast.GeneratorExp(ast.Tuple([test, thunk(items.elt)], ast.Load()), loops), items)
        traced = ast.Call(lookup(f"filters.{name}_of"), [thunk(pairs), *node.args[1:]], node.keywords)
    builtin = ast.Subscript(lookup("filters.TAKERS"), ast.Constant(name), ast.Load())
    applies = ast.BoolOp(
        ast.And(), [lookup("state.tracing"), ast.Compare(ast.Name(name, ast.Load()), [ast.Is()], [builtin])]
    )
    return ast.copy_location(ast.IfExp(applies, traced, node), node)


def kept(taker: str, test: Any, item: Thunk) -> Any:
    neutral, read = NEUTRAL[taker]
    if is_symbolic(test := truth(test)):
        return either(test, read(only_if(test, item)), neutral)
    if not test:
        return ABSENT if taker == "sum" else neutral  # to add 0 may change an object of the user's
    return read(item()) if taker == "len" else item()


def present(items: Iterable[Any]) -> list[Any]:
    return [item for item in items if item is not ABSENT]


def _settled(value: list[Any], found: Any, default: tuple[Any, ...], error: Exception) -> Any:
    """`value` holds the answer of the runs that have found an item, if there are any."""
    if found is True:
        return value[0]
    if default:
        return either(found, value[0], default[0]) if value else default[0]
    if not value:
        raise error
    exclude(~found)
    return value[0]


def next_of(source: Source, *default: Any) -> Any:
    found, value, pairs = False, list[Any](), iter(source())
    while found is not True:
        with unchanged(source, when=is_symbolic(found)), under(negate(found)):
            if (pair := next(pairs, None)) is None:
                break
            test = truth(pair[0])
            if is_symbolic(test) or (test := bool(test)):
                item = only_if(test, pair[1]) if is_symbolic(test) else pair[1]()
                value = [either(found, value[0], item) if value else item]
                found = found | test
    return _settled(value, found, default, StopIteration())


def _extreme(relation: str, source: Source, **options: Any) -> Any:
    found, value = False, list[Any]()
    for test, compute in source():
        if is_symbolic(test := truth(test)) or (test := bool(test)):
            item = only_if(test, compute) if is_symbolic(test) else compute()
            better = not value or test & (negate(found) | truth(compare(relation, item, value[0])))
            value = [either(better, item, value[0])] if is_symbolic(better) else [item] if better else value
            found = found | test
    return _settled(value, found, tuple(options.values()), ValueError("the sequence is empty"))


def min_of(source: Source, **options: Any) -> Any:
    return _extreme("<", source, **options)


def max_of(source: Source, **options: Any) -> Any:
    return _extreme(">", source, **options)
