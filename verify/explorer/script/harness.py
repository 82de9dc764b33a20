"""Runs a script's text in an interpreter that cannot import verify, and reports what it did.

It is started by its path, with a request in JSON on standard input, and uses the standard library only.
"""

import ast
import contextlib
import io
import json
import numbers
import operator
import sys
from fractions import Fraction
from typing import Any

MAX_CONDITIONS = 50_000


def _leaves(x: Any) -> list[Any]:
    return x.ravel().tolist() if hasattr(x, "ravel") else [x]


class Probe(ast.NodeTransformer):
    """Finds the divisions and powers at which plain Python would round, and computes them exactly instead."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        self.sites: dict[tuple[int, ...], str] = {}

    def _watched(self, node: Any, left: ast.expr, right: ast.expr) -> ast.expr:
        site = ast.Constant((node.lineno, node.col_offset, node.end_lineno, node.end_col_offset))  # type: ignore[arg-type]
        return ast.Call(
            ast.Name("__probe__", ast.Load()), [site, ast.Constant(type(node.op) is ast.Div), left, right], []
        )

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        self.generic_visit(node)
        return self._watched(node, node.left, node.right) if isinstance(node.op, ast.Div | ast.Pow) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div | ast.Pow):
            return node
        current = ast.parse(ast.unparse(node.target), mode="eval").body
        return ast.Assign([node.target], self._watched(node, current, node.value))

    def operate(self, site: tuple[int, ...], divides: bool, left: Any, right: Any) -> Any:
        if not all(isinstance(x, numbers.Rational) for x in _leaves(left) + _leaves(right)):
            return left / right if divides else left**right
        if not divides and any(x.denominator != 1 for x in _leaves(right)):
            self.sites[site] = "root"
            return self.names["power"](left, right)
        whole = [any(isinstance(x, numbers.Integral) for x in _leaves(side)) for side in (left, right)]
        if all(whole) if divides else whole[0] and any(x < 0 for x in _leaves(right)):
            self.sites.setdefault(site, "array" if hasattr(left, "ravel") else "number")
            left = Fraction(1) * left
        return (operator.truediv if divides else operator.pow)(left, right)


def _sides(condition: Any) -> list[list[str]]:
    """In hexadecimal, which has no limit on its length."""
    if hasattr(condition, "parts"):  # verify keeps the sides of just one part, so it takes all or none
        each = [_sides(part) for part in condition.parts]
        return [sides for part in each for sides in part] if all(each) else []
    pair = getattr(condition, "left", None), getattr(condition, "right", None)
    if any(isinstance(x, float | complex) for x in pair):
        raise TypeError("a side came out as a float")
    if not all(isinstance(x, numbers.Rational) for x in pair):
        return []
    return [[hex(int(part)) for x in pair for part in (x.numerator, x.denominator)]]  # type: ignore[union-attr]


def answer(request: dict[str, Any]) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "__main__"}
    probe, printed = Probe(names), io.StringIO()
    tree = ast.parse(request["text"])
    with contextlib.redirect_stdout(printed), contextlib.suppress(SystemExit):
        if "helpers" in request:
            exec(request["helpers"], names)
            names["__probe__"], tree = probe.operate, ast.fix_missing_locations(probe.visit(tree))
        exec(compile(tree, "the script", "exec"), names)
    checks = [
        [kind, name, bool(condition), _sides(condition)]
        for (kind, name), conditions in names["CHECKS"].items()
        for condition in sorted(conditions, key=bool)[:MAX_CONDITIONS]
    ]
    return {"checks": checks, "printed": printed.getvalue(), "sites": list(probe.sites.items())}


def main() -> None:
    request = json.load(sys.stdin)
    sys.path += request["path"]
    sys.modules["verify"] = None  # type: ignore[assignment]
    try:
        reply = answer(request)
    except Exception as error:
        reply = {"error": f"{type(error).__name__}: {error}"}
    print("\n" + json.dumps(reply))


if __name__ == "__main__":
    main()
