"""The pass of the rewrite that makes `G.edges` give undirected edges, and keeps what a claim says of direction."""

import ast
import re
from typing import Any

from verify.exact.nodes import call

SOURCE = "__verify_edge__"  # the item that a comprehension unpacks
BACKWARDS = ast.dump(ast.Slice(step=ast.UnaryOp(ast.USub(), ast.Constant(1))))


def speaks_of_graphs(source: str) -> bool:
    """Other files are spared what edges cost."""
    return re.search("edge|networkx|Graphs|Trees", source) is not None


def _names(nodes: list[ast.expr]) -> list[str | None]:
    return [getattr(node, "id", None) for node in nodes]


class EdgeMarks(ast.NodeTransformer):
    def __init__(self) -> None:
        self.turned: set[str | None] = set()  # each `e` of an `e[::-1]`, in the function in hand

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        subscripts = (part for part in ast.walk(node) if isinstance(part, ast.Subscript))
        before = self.turned
        self.turned = before | set(_names([part.value for part in subscripts if ast.dump(part.slice) == BACKWARDS]))
        self.generic_visit(node)
        self.turned = before
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        if isinstance(node.left, ast.Name) and node.left.id in self.turned:
            node.left = call("edges.directed", node.left, node.left)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        self.generic_visit(node)
        return call("edges.marked", node, node) if node.attr == "edges" and isinstance(node.ctx, ast.Load) else node

    def visit_For(self, node: ast.For | ast.comprehension) -> Any:
        """`for u, v in G.edges` keeps no edge, and so needs none made."""
        view = node.iter
        self.generic_visit(node)
        if isinstance(node.target, ast.Tuple) and isinstance(view, ast.Attribute):
            node.iter = view
        return node

    visit_comprehension = visit_For

    def visit_ListComp(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp) -> Any:
        """`(u, v) for u, v in ...` keeps the edge. With more loops it may list both directions, on purpose."""
        match node.elt, node.generators:
            case ast.Tuple([ast.Name(u), ast.Name(v)]), [ast.comprehension(ast.Tuple(ends)) as loop]:
                if (order := _names(ends[:2])) in ([u, v], [v, u]):
                    source = ast.copy_location(ast.Name(SOURCE, ast.Load()), node)
                    outer = ast.comprehension(ast.Name(SOURCE, ast.Store()), loop.iter, [], 0)
                    loop.iter = ast.copy_location(ast.List([source], ast.Load()), node)
                    node.generators.insert(0, outer)
                    node.elt = call("edges.rebuilt", node.elt, source, node.elt, order != [u, v])
        return self.generic_visit(node)

    def visit_MatchValue(self, node: ast.MatchValue) -> Any:
        return node  # a pattern cannot hold a call

    visit_SetComp = visit_GeneratorExp = visit_ListComp
