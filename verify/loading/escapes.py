"""Refuses a formula that Python has broken, as it does when it reads the start of `\\frac` as a form feed."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator

from verify.exact.syntax import last_name

DECLARATIONS = {"claim", "plot", "Flaw", "Paper", "Series"}
FORMULA = re.compile(r"\$\$[^$]+\$\$|\$(?!\s)[^$]+(?<!\s)\$(?![0-9])")
# A command whose first letter makes an escape, after a backslash that is not itself escaped.
BROKEN_COMMAND = re.compile(r"(?<!\\)(?:\\\\)*(\\[abfnrtv][A-Za-z]+)")
RAW = re.compile(r"[A-Za-z]?[rR]")


def check_formulas(source: str, filename: str) -> None:
    """Raises SyntaxError."""
    if "$" not in source:
        return
    for text in _shown_texts(ast.parse(source)):
        if not (isinstance(text.value, str) and "$" in text.value and not text.value.isprintable()):
            continue
        written = f"({ast.get_source_segment(source, text)})"
        for token in tokenize.generate_tokens(io.StringIO(written).readline):
            if token.type != tokenize.STRING or RAW.match(token.string):
                continue
            if broken := BROKEN_COMMAND.search(" ".join(FORMULA.findall(token.string))):
                message = (
                    f"Python reads the start of {broken[1]} as a control character, which breaks the formula. "
                    "Put r before the opening quotes"
                )
                raise SyntaxError(message, (filename, text.lineno + token.start[0] - 1, None, None))


def _shown_texts(tree: ast.AST) -> Iterator[ast.Constant]:
    """The docstrings of claims and plots, and the literals in declarations."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and any(map(_declares, node.decorator_list)):
            if isinstance(first := node.body[0], ast.Expr) and isinstance(first.value, ast.Constant):
                yield first.value
        elif isinstance(node, ast.Call) and _declares(node):
            yield from (inner for inner in ast.walk(node) if isinstance(inner, ast.Constant))


def _declares(node: ast.expr) -> bool:
    return last_name(node.func if isinstance(node, ast.Call) else node) in DECLARATIONS
