"""Users' text, code and tables as GitHub-flavoured Markdown, in which they can make no element of their own."""

import re
from collections.abc import Iterable, Iterator

from verify.report import formulas, values
from verify.report.tables import Table

# Markup anywhere in a line, then the start of a bare link, then markup at the start of a line.
MARKUP = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+=]")
LIST_NUMBER = re.compile(r"^([0-9]+)([.)])(?=\s|$)")


def _escape(text: str) -> str:
    return LIST_NUMBER.sub(r"\1\\\2", MARKUP.sub(lambda match: "\\" + match[0], text))


def text(words: str) -> str:
    return _escape(values.one_line(words))


def _code(text: str) -> str:
    text = values.one_line(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return text and (f"{fence} {text} {fence}" if "`" in text else f"`{text}`")


def fenced(code: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}{language}\n{values.visible(code).rstrip()}\n{fence}"


def prose(text: str) -> str:
    """Formulas use GitHub's $`...`$, which any other renderer shows as harmless code."""
    pieces = []
    for kind, piece in formulas.split(values.one_line(text)):
        if kind == "text":
            pieces.append(_escape(piece))
        elif kind == "code" or "`" in piece or formulas.NOT_MATHEMATICS.search(piece):
            # The spaces keep two spans from merging their backticks.
            pieces.append(f"{_code(piece)} " if kind != "code" else _code(piece))
        else:
            # A bar would end a table's cell.
            pieces.append("$`" + piece.strip().replace(r"\|", r"\Vert ").replace("|", r"\vert ") + "`$")
    return "".join(pieces).strip()


def grid(head: list[str], rows: list[list[str]]) -> str:
    """Cells are Markdown already."""
    lines = [head, ["---"] * len(head), *rows]
    return "\n".join("| " + " | ".join(map(_cell, line)) + " |" for line in lines) if rows else ""


def _cell(markdown: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", markdown)


def table(data: Table) -> Iterator[str]:
    if data.rows:
        yield grid(data.head, [list(map(text, row)) for row in data.rows])
        yield text(data.foot)


def bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines if line)


def folded(title: str, blocks: Iterable[str]) -> Iterator[str]:
    """The title is ours, and never a user's."""
    yield f"<details><summary>{title}</summary>"
    yield from blocks
    yield "</details>"
