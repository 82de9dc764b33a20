"""Finding `$LaTeX$` in users' text, and typesetting it as MathML that can hold nothing but mathematics."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal
from xml.etree.ElementTree import Element

Piece = Literal["text", "code", "inline", "block"]

# Pandoc's rule: no space just inside the dollars and no digit after them, so "$5 and $6" is text.
PIECES = re.compile(
    r"\\(?P<text>\$)"
    r"|`(?P<code>[^`\n]+)`"
    r"|\$\$(?P<block>(?:\\.|[^$\\])+)\$\$"
    r"|\$(?!\s)(?P<inline>(?:\\.|[^$\\])+)(?<!\s)\$(?![0-9])",
    re.DOTALL,
)
# Links, styles and macros are not mathematics. A formula with one is shown as its source.
NOT_MATHEMATICS = re.compile(
    r"\\(href|url|style|class|cssId|require|unicode|includegraphics|def|let|(re)?new(command|environment)"
    r"|\w*color(box)?)(?![A-Za-z])"
)
# MathML Core. Browsers drop the rest, and a formula without its \cancel would say something else.
TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom", "mfrac", "msqrt"),
    *("mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
ATTRIBUTES = {
    *("display", "displaystyle", "scriptlevel", "mathvariant", "stretchy", "fence", "form", "accent"),
    *("accentunder", "largeop", "movablelimits", "linethickness", "lspace", "rspace", "minsize", "maxsize"),
    *("width", "columnalign"),
}
PLAIN_VALUE = re.compile(r"[a-z-]+|[-+]?[0-9](\.[0-9]+)?(em|ex|pt|px)?")
# latex2mathml marks these as operators or as letters; TeX sets them tight.
TIGHT = set("‖|/⌊⌋⌈⌉′″∞∅…⋯∂∇∀∃!")
BINOMIAL_BRACKET = "2.047em"  # the display size, which the converter also uses inline
RELATIONS = {"~": "∼", ":": "∶"}  # which it takes for letters
LINEAR_FORMS = [
    (r"\\(?:mathrm|text|operatorname)\{([^{}]*)\}", r"\1"),
    (r"\\(?:left|right)(?![A-Za-z])|\\(?=[_ ]|(?:max|min|ln|log|exp|sin|cos)(?![A-Za-z]))", ""),
    (r"\\[,;]", " "),
    (r"\\\|", "‖"),
    (r"\\bmod(?![A-Za-z])", "mod"),
    (r"(?<=[_^])\{(\w)\}", r"\1"),
    (r"(?<=[_^])\{([^{}]*)\}", r"(\1)"),
    (r"\\sqrt\{([^{}]*)\}", r"√(\1)"),
    (r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)"),
    (r"\\binom\{([^{}]*)\}\{([^{}]*)\}", r"C(\1, \2)"),
]
MAX_NESTING = 4
BREAKS = set("=<>≤≥≠⇒⟹⟺")
LONG_FORMULA = 16  # symbols
OPENING = set("([{⟨⌊⌈‖|")


def split(text: str) -> Iterator[tuple[Piece, str]]:
    end = 0
    for match in PIECES.finditer(text):
        yield "text", text[end : match.start()]
        kinds: tuple[Piece, ...] = ("text", "code", "inline", "block")
        yield next((kind, match[kind]) for kind in kinds if match[kind])
        end = match.end()
    yield "text", text[end:]


def plain(text: str) -> str:
    """For a terminal, a menu or a box of the graph, where nothing can be typeset: "$K_2$" reads "K₂"."""
    return "".join(piece if kind in ("text", "code") else _linear(piece) for kind, piece in split(text))


def _linear(latex: str) -> str:
    for _ in range(MAX_NESTING):  # each pass takes the innermost braces
        for pattern, replacement in LINEAR_FORMS:
            latex = re.sub(pattern, replacement, latex)
    latex = re.sub(r"\\mathbb\{[NQRZ]\}|\\[A-Za-z]+", _symbol, latex)
    latex = re.sub(r"\\([{}])", r"\1", " ".join(latex.split()))
    return re.sub(r"_([0-9])", lambda match: "₀₁₂₃₄₅₆₇₈₉"[int(match[1])], latex)


def _symbol(command: re.Match[str]) -> str:
    from latex2mathml.symbols_parser import convert_symbol  # most runs in a terminal meet no formula

    code = convert_symbol(command[0])
    return chr(int(code, 16)) if code else command[0]


@lru_cache(maxsize=4096)
def mathml(latex: str, block: bool = False) -> str | None:
    """None where the formula cannot be typeset faithfully."""
    from latex2mathml.converter import convert_to_element

    if NOT_MATHEMATICS.search(latex):
        return None
    try:
        root = convert_to_element(latex, display="block" if block else "inline")
        if any(node.tag not in TAGS or re.match(r"\\[A-Za-z]", node.text or "") for node in root.iter()):
            return None
        _space(root)
        return _markup(root) if block or len(root) != 1 else _breakable(root[0])
    except Exception:  # The converter raises many unrelated types on malformed LaTeX.
        return None


def _text(node: Element) -> str:
    return html.unescape(node.text or "")


def _base(node: Element) -> Element:
    return _base(node[0]) if node.tag in ("msub", "msup", "msubsup") and len(node) else node


def _is_word(node: Element) -> bool:
    base = _base(node)
    return base.tag in ("mi", "mo") and len(_text(base)) > 1 and _text(base).isalpha()


def _space(root: Element) -> None:
    """Give bars, signs and words such as "ln" the spacing that TeX would."""
    for row in root.iter():
        for before, node, after in zip([None, *row], row, [*row[1:], None]):
            base, text = _base(node), _text(_base(node))
            follows_operator = before is not None and before.tag == "mo" and _text(before) not in ")]}|‖!…⋯"
            sign = text in ("−", "+") and follows_operator and row.tag == "mrow"
            if base.tag == "mi" and text in RELATIONS:
                base.tag, base.text = "mo", RELATIONS[text]
            elif root.get("display") == "inline" and base.get("minsize") == BINOMIAL_BRACKET:
                base.attrib.update(minsize="1.2em", maxsize="1.2em")
            elif base.tag == "mo" and (text in TIGHT or sign):
                base.attrib.update(lspace="0", rspace="0")
            elif _is_word(node) and row.tag == "mrow":
                base.tag = "mo"
                joined = after is None or _text(after) in OPENING
                base.attrib.update(
                    lspace="0" if before is None or follows_operator else "0.17em",
                    rspace="0" if joined and base is node else "0.17em",
                )


def _breakable(row: Element) -> str:
    """Browsers never wrap a formula, so cut it after each relation, and a long one after each sum, as TeX may."""
    pieces: list[list[Element]] = [[]]
    for node in row:
        pieces[-1].append(node)
        is_sum = _text(node) in ("−", "+") and len(pieces[-1]) > 1 and node.get("rspace") != "0"
        if node.tag == "mo" and (_text(node) in BREAKS or (is_sum and len(row) > LONG_FORMULA)):
            node.set("form", "infix")
            pieces.append([])
    for piece in pieces[1:]:
        if piece and _text(piece[0]) in ("−", "+"):
            piece[0].attrib.update(lspace="0", rspace="0")
    return "<wbr>".join(f"<math>{''.join(map(_markup, piece))}</math>" for piece in pieces if piece)


def _markup(node: Element) -> str:
    """Written afresh from the tree: the converter's own output passes `\\text{<script>}` through."""
    attributes = "".join(
        f' {name}="{value}"' for name, value in node.items() if name in ATTRIBUTES and PLAIN_VALUE.fullmatch(value)
    )
    return f"<{node.tag}{attributes}>{html.escape(_text(node))}{''.join(map(_markup, node))}</{node.tag}>"
