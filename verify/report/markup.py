"""Users' text, code and values as HTML. Everything that the templates do not escape is built here."""

import math
import re
from collections.abc import Iterator
from typing import Any

from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from verify.report import formulas, values
from verify.report.findings import Review, anchor
from verify.report.sentences import Mention, Sentence
from verify.results import Place

CLAIM_ID = re.compile(r"([\w-]+(?:\.[\w-]+)+)")
# A browser would let the full stop after a formula start a line.
FORMULA_AND_STOP = re.compile(r"<math>(?:(?!</math>).)*</math>[.,;:)]+")
# A browser may end a line after a hyphen or a slash, and anywhere in a long run of digits.
BREAKABLE_NUMBER = re.compile(
    r"((?<![\w-])-[0-9][0-9.,/e+*-]*(?<=[0-9])"  # negative
    r"|(?<![0-9])[0-9][0-9.,]{0,7}[/e*…][0-9.,/e+*…-]*(?<=[0-9])"  # a fraction, a power or a range
    r"|[0-9][0-9.,]{7}[0-9.,/e+*…-]*(?<=[0-9]))"  # long
)
RELATION = re.compile(r"(\w+) ([=<>≤≥]) ")
GREEK_NAMES = "alpha beta gamma delta epsilon zeta eta theta kappa mu nu xi rho sigma tau phi chi psi omega"
GREEK = dict(zip(GREEK_NAMES.split(), "αβγδεζηθκμνξρστφχψω"))
WIDE_ROW = 30  # characters; a matrix with longer rows wraps them on a narrow screen
TOKEN_CLASSES = [
    (Comment, "c"),
    (String, "s"),
    (Keyword, "k"),
    (Operator.Word, "k"),
    (Name.Decorator, "k"),
    (Number, "n"),
]
LEXER = PythonLexer(stripnl=False)
# Larger graphs are only listed: on a circle they would be a blot.
DRAWN_VERTICES = 16


def numbers(text: str) -> Markup:
    """Plain text in which no number can break across lines."""
    pieces = BREAKABLE_NUMBER.split(values.visible(text))
    return Markup().join(Markup('<span class="n">{}</span>').format(p) if i % 2 else p for i, p in enumerate(pieces))


def symbol(name: str) -> str:
    return GREEK.get(name, name)


def notation(text: str) -> Markup:
    """One of our own lines: "alpha = 2..4" reads "α = 2…4", and stays on one line."""
    text = RELATION.sub(lambda match: f"{symbol(match[1])}\u00a0{match[2]}\u00a0", text)
    return numbers(re.sub(r"(?<=[0-9])\.\.(?=-?[0-9])", "…", text))


def claim_link(claim_id: str, review: Review, linked: bool = True, name: str = "") -> Markup:
    """A claim by its label, unless it is given another name."""
    if claim_id not in review.by_id:
        return escape(values.visible(claim_id))
    text = prose(name or review.name(claim_id))
    return (
        Markup('<a href="#{}">{}</a>').format(anchor(claim_id), text)
        if linked
        else Markup("<cite>{}</cite>").format(text)
    )


def sentence(pieces: Sentence, linked: bool = True, *, review: Review) -> Markup:
    def piece(item: str | Mention) -> Markup:
        if isinstance(item, Mention):
            return claim_link(item.id, review, linked, item.shortened(review.name(item.id)))
        return prose(item) if set(item) & set("$`") else notation(item)

    return Markup().join(map(piece, pieces))


def prose(text: str, review: Review | None = None) -> Markup:
    """Formulas typeset, and the id of any claim in the review replaced by a link with its name."""
    page = Markup().join(_pieces(values.visible(text), review))
    return Markup(FORMULA_AND_STOP.sub(r'<span class="together">\g<0></span>', str(page)))


def _pieces(text: str, review: Review | None) -> Iterator[Markup]:
    for kind, piece in formulas.split(text):
        if review and piece in review.by_id and kind == "code":
            yield claim_link(piece, review)
        elif kind == "text" and review and any(word in review.by_id for word in CLAIM_ID.findall(piece)):
            yield from (claim_link(word, review) for word in CLAIM_ID.split(piece))
        elif kind == "text":
            yield numbers(piece)
        elif kind == "code":
            yield Markup("<code>{}</code>").format(numbers(piece))
        elif typeset := formulas.mathml(piece, kind == "block"):
            yield Markup(typeset)
        else:
            yield Markup('<code class="latex">${}$</code>').format(piece)


def listing(place: Place, marked: list[Place]) -> Markup:
    """Numbered, coloured source. A line is marked only if its text agrees with the line that failed."""
    source = values.visible(place.source).rstrip()
    lines = [""]
    for token, text in LEXER.get_tokens(source):
        name = next((name for kind, name in TOKEN_CLASSES if token in kind), "")
        for index, piece in enumerate(text.split("\n")):
            lines += [""] * (index > 0)
            lines[-1] += f'<i class="{name}">{escape(piece)}</i>' if name and piece else str(escape(piece))
    failing = {p.line: p.source.strip() for p in marked if p.file == place.file}
    rows = []
    for number, (line, plain) in enumerate(zip(lines, source.split("\n")), place.line):
        hit = plain.strip() and failing.get(number, "").startswith(plain.strip())
        tag = "mark" if hit else "span"
        rows.append(f'<{tag} data-n="{number}">{line}\n</{tag}>')
    return Markup("".join(rows))


def value(stored: Any) -> Markup:
    """A vector as a row, a matrix as a grid, a deeper array as its matrices, a small graph as a picture."""
    text = numbers(values.value_text(stored))
    if values.is_graph(stored):
        return _graph(stored["vertices"], stored["edges"]) + text
    match _dimensions(stored):
        case 0:
            return text + _approximation(stored)
        case 1:
            return Markup('<span class="vector">{}</span>').format(text)
    return Markup('<div class="slices">{}</div>').format(Markup().join(_slices(stored, ())))


def _approximation(stored: Any) -> Markup:
    match = values.RATIONAL.fullmatch(stored) if isinstance(stored, str) else None
    if not match or not match[2] or len(match[2]) < 3 or not match[2].strip("0"):
        return Markup()
    return Markup(' <span class="muted n">≈ {}</span>').format(values.quotient(match[1], match[2]))


def _dimensions(stored: Any) -> int:
    """Of a rectangular array; a ragged list counts as a vector."""
    if not isinstance(stored, list) or not stored:
        return 0
    inner = {(_dimensions(item), len(item) if isinstance(item, list) else 0) for item in stored}
    return 1 + inner.pop()[0] if len(inner) == 1 else 1


def _slices(array: list[Any], index: tuple[int, ...]) -> Iterator[Markup]:
    if _dimensions(array) > 2:
        for position, item in enumerate(array):
            yield from _slices(item, (*index, position))
        return
    caption = f"<caption>[{', '.join(map(str, index))}, :, :]</caption>" if index else ""
    rows = ("".join(f"<td>{escape(values.visible(values.value_text(cell)))}" for cell in row) for row in array)
    wide = " wide" * any(len(values.value_text(row)) > WIDE_ROW for row in array)
    yield Markup(f'<table class="matrix{wide}">{caption}<tr>{"<tr>".join(rows)}</table>')


def _graph(order: int, edges: list[list[Any]]) -> Markup:
    ends = [end for edge in edges for end in edge]
    if not 0 < order <= DRAWN_VERTICES or any(type(end) is not int or not 0 <= end < order for end in ends):
        return Markup()
    turns = [2 * math.pi * vertex / order for vertex in range(order)]
    at = [(round(60 * math.sin(turn)), round(-60 * math.cos(turn))) for turn in turns]
    lines = "".join(f"M{at[a][0]} {at[a][1]}L{at[b][0]} {at[b][1]}" for a, b in edges)
    dots = "".join(
        f'<circle cx="{x}" cy="{y}" r="10"/><text x="{x}" y="{y + 4}">{v}</text>' for v, (x, y) in enumerate(at)
    )
    shapes = f'<path d="{lines}"/>{dots}'
    return Markup(f'<svg class="witness-graph" viewBox="-72 -72 144 144" aria-hidden="true">{shapes}</svg>')
