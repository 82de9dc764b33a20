"""All of the user's code and values that a claim's result depends on, to the letter, apart from line numbers."""

from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import Any, NamedTuple

from verify.language.claims import Claim, Plot
from verify.meaning import libraries
from verify.meaning.claims import folder_of, reading_of
from verify.meaning.digests import Digester, Mentions, digest
from verify.usercode.sources import place


class Span(NamedTuple):
    """Where a function stands. A result's lines move with the function that they are in."""

    file: str
    line: int
    length: int


class Identity(NamedTuple):
    digest: str = ""  # none if the claim may behave differently with the same code and values
    spans: tuple[Span, ...] = ()
    caches: tuple[Any, ...] = ()  # the functions under `functools.cache` that it reaches


@lru_cache(maxsize=256)
def identity_of(claim: Claim) -> Identity:
    return Identity() if reading_of(claim).unfollowed else _identity(claim, folder_of(claim))


@lru_cache(maxsize=256)
def identity_of_plot(plot: Plot) -> Identity:
    return _identity([plot.function, plot.title, plot.options], folder_of(plot.claim))


def _identity(start: Any, folder: str) -> Identity:
    digester = Digester(folder, Mentions({"**"}, {"**"}), literal=True)
    try:
        parts, spans = [digester.of(start)], []
    except Exception:  # a value is nested too deeply, say
        return Identity()
    for function, form in digester.functions.items():
        code, (node, lines) = function.__code__, form.definition
        text, start = lines[code.co_firstlineno - 1 : node.end_lineno], place(code.co_filename, code.co_firstlineno)
        parts += [start.file, *text, digest(*_compiled(code))]
        spans.append(Span(start.file, start.line, len(text)))
    asks_disk = "Path" in digester.libraries and digester.found.attributes & libraries.PATH_QUERIES
    steady = not (digester.unsteady or asks_disk or digester.libraries & libraries.LOOKS_UP_MODULES)
    return Identity(digest(*parts) if steady else "", tuple(spans), tuple(digester.caches))


def _compiled(code: CodeType) -> Iterator[str | bytes]:
    """The rest of its file has a part in how a function is rewritten, and so in the work that is counted."""
    yield code.co_code
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _compiled(constant)
