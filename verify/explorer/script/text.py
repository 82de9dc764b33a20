"""Python source as text: editing it in place, so that its comments and layout survive, and writing it."""

import ast
import builtins
import textwrap
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from verify.report.values import visible

WIDTH = 100


class NoScript(Exception):
    """One form of script cannot be made; the message says why."""


class Editor:
    """Replaces the text of some nodes. A replacement may ask for the edited text of the nodes inside it."""

    def __init__(self, source: str) -> None:
        self.bytes = source.encode()
        self.starts = [0, *accumulate(len(line) + 1 for line in self.bytes.split(b"\n"))]
        self.tree = ast.parse(source)
        self.edits: dict[ast.AST, Callable[[Any], str]] = {}

    def span(self, node: Any) -> tuple[int, int]:
        return self.starts[node.lineno - 1] + node.col_offset, self.starts[node.end_lineno - 1] + node.end_col_offset

    def text(self, node: ast.AST) -> str:
        return self.edits[node](node) if node in self.edits else self.between(*self.span(node), without=node)

    def between(self, start: int, end: int, without: ast.AST | None = None) -> str:
        pieces = []
        for node in sorted(self.edits, key=lambda node: (self.span(node)[0], -self.span(node)[1])):
            first, last = self.span(node)
            if node is not without and start <= first and last <= end:
                pieces += [self.bytes[start:first].decode(), self.edits[node](node)]
                start = last
        return "".join(pieces) + self.bytes[start:end].decode()

    def result(self) -> str:
        return self.between(0, len(self.bytes))


def joined(statements: list[str]) -> str:
    """With blank lines around functions and classes, as usual."""
    text, spaced = "", False
    for statement in statements:
        block = statement.startswith(("def ", "class ", "@"))
        text += ("" if not text else "\n\n\n" if block or spaced else "\n") + statement
        spaced = block
    return text


def main_function(lines: list[str]) -> str:
    return "\n".join(["def main():", *(f"    {line}".rstrip() for line in [*lines, "conclude()"])])


def comment(text: str) -> list[str]:
    lines = visible(text).split("\n")
    return [f"# {piece}" for line in lines for piece in textwrap.wrap(line, WIDTH - 6, break_long_words=False)]


def wrapped(start: str, code: str, end: str = "", bracket: bool = True) -> list[str]:
    """One line, or else `code` indented between `start` and `end`. `code` must hold no text in quotes."""
    if len(start + code + end) <= WIDTH - 4:
        return [start + code + end]
    # Lines end after a comma or before + and -, where they can.
    glued = code.replace(" ", "\0").replace("),\0", "), ").replace("],\0", "], ")
    if not code.startswith(("max(", "min(")):
        glued = glued.replace("\0+\0", " +\0").replace("\0-\0", " -\0")
    glued = " ".join(word if len(word) < WIDTH - 8 else word.replace("\0", " ") for word in glued.split(" "))
    lines = textwrap.wrap(glued, WIDTH - 8, break_long_words=False, break_on_hyphens=False)
    return [start + "(" * bracket, *("    " + line.replace("\0", " ") for line in lines), ")" * bracket + end]


def fresh_name(name: str, taken: set[str]) -> str:
    candidate, number = name, 1
    while candidate in taken or hasattr(builtins, candidate):
        number += 1
        candidate = f"{name}{'_' * name[-1].isdigit()}{number}"
    return candidate
