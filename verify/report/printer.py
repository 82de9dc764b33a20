"""The one way to a terminal or a pipe. Users' text is only text here, and any encoding can take it.

Lines are never cut, so that they can be searched.
"""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from verify.report.values import one_line, visible

LABEL_WIDTH = 11
IN_ASCII = str.maketrans({"≥": ">=", "≤": "<=", "“": '"', "”": '"'})

Piece = str | tuple[str, str]  # a text, with or without a style


def line(*pieces: Piece) -> Text:
    """What a terminal would act on is spelt out, and no piece can start a line of its own."""
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return Text.assemble(*((visible(text).replace("\n", " "), style) for text, style in styled))


def labelled(label: str, text: str, style: str = "") -> Text:
    """An indented line, with its label in a column."""
    return line((f"    {label:<{LABEL_WIDTH}} ", "dim"), (one_line(text), style))


def encodable(console: Console, text: Text) -> Text:
    """With each character that the console's encoding lacks spelt out. That loses the styles."""
    if text.plain.encode(console.encoding, "ignore").decode(console.encoding) == text.plain:
        return text
    return Text(text.plain.translate(IN_ASCII).encode(console.encoding, "backslashreplace").decode(console.encoding))


def write(console: Console, lines: Iterable[Text]) -> None:
    for text in lines:
        console.print(encodable(console, text), soft_wrap=True)


def say(console: Console, *pieces: Piece) -> None:
    write(console, [line(*pieces)])


def row(console: Console, label: str, text: str) -> None:
    write(console, [labelled(label, text)])


def warn(message: str, style: str = "") -> None:
    """On standard error. A message may have several lines."""
    write(Console(stderr=True), (line((text, style)) for text in visible(message).split("\n")))
