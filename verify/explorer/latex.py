"""A point as a LaTeX snippet, for a letter or a referee's report. It needs amsmath only."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from verify.notation.symbols import GREEK, letter_symbol
from verify.report import formulas, values
from verify.results import FAILING, Check, ClaimResult, Example, Number

RELATIONS = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}
SPECIAL = {c: f"\\{c}" for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "≠": r"$\ne$",
    "−": "$-$",
}
MAX_EXACT = 40  # characters of a side; a longer one is given in decimals
LATIN_END = 0x180  # LaTeX takes the characters before this one as they are
SHARED_LINE = 90  # characters of the equations on one line
MAX_ROW = 10  # amsmath's matrices have no more columns
ENDINGS = {
    "refuted": "So the statement fails at this point.",
    "undefined": "So the statement is undefined at this point",
    "holds": "The statement holds at this point.",
    "skipped": "So nothing is claimed at this point.",
    "tie": "The two sides could not be told apart at this point.",
    "error": "The code of the claim raised at this point",
}


def _character(character: str) -> str:
    if character in SPECIAL or ord(character) < LATIN_END:
        return SPECIAL.get(character, character)
    *script, letter = unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split() or [""]
    letter = letter.capitalize() if "CAPITAL" in script else letter.lower()
    if "GREEK" in script and letter in GREEK:
        return f"$\\{letter}$"
    if script in (["SUBSCRIPT"], ["SUPERSCRIPT"]) and character.isdigit():
        return f"${'_' if script == ['SUBSCRIPT'] else '^'}{unicodedata.digit(character)}$"
    return character


def text(words: str) -> str:
    return "".join(map(_character, values.one_line(words)))


def prose(words: str) -> str:
    """Formulas stay formulas, if they hold nothing but mathematics."""
    pieces = []
    for kind, piece in formulas.split(" ".join(values.visible(words).split())):
        if kind in ("inline", "block") and formulas.mathml(piece) and not re.search(r"(?<!\\)%|\^\^", piece):
            pieces.append(f"${piece}$")
        else:
            escaped = "".join(map(_character, piece))
            pieces.append(escaped if kind == "text" else rf"\texttt{{{escaped}}}")
    return "".join(pieces)


def symbol(name: str) -> str:
    """
    >>> print(symbol("delta"), symbol("p_c"), symbol("step_size"))
    \\delta p_{c} \\textit{step\\_size}
    """
    return letter_symbol(name) or rf"\textit{{{text(name)}}}"


def _scalar(stored: Any) -> str:
    written = values.value_text(stored)
    if isinstance(stored, str) and "10**" in written and values.RATIONAL.fullmatch(stored):
        return re.sub(r"10\*\*([0-9]+)", r"10^{\1}", written).replace("*", r" \cdot ")
    if (
        re.fullmatch(r"(?:[-+*/ 0-9]|sqrt\([0-9]+\)|pi)+", written)
        and re.search("sqrt|pi", written)
        and "**" not in written
    ):
        return re.sub(r"sqrt\(([0-9]+)\)", r"\\sqrt{\1}", written).replace("pi", r"\pi ").replace("*", r" \cdot ")
    # A label such as the schema 01 is not a number.
    if match := re.fullmatch(r"(-?)(0|[1-9][0-9]*)(?:/([0-9]+))?", written):
        return rf"{match[1]}\tfrac{{{match[2]}}}{{{match[3]}}}" if match[3] else written
    if match := re.fullmatch(r"(-?[0-9]+\.[0-9]+|-?[0-9](?=e))(?:e\+?(-?[0-9]+))?", written):
        return rf"{match[1]} \times 10^{{{match[2]}}}" if match[2] else written
    return rf"\texttt{{{text(written)}}}"


def _vector(items: list[Any]) -> str:
    rows = [", ".join(map(_value, items[start : start + MAX_ROW])) for start in range(0, len(items), MAX_ROW)]
    return f"({''.join(rows)})" if len(rows) <= 1 else "(" + ", \\\\\n  &\\qquad ".join(rows) + ")"


def _value(stored: Any) -> str:
    if values.is_graph(stored):
        edges = ", ".join(rf"\{{{a}, {b}\}}" for a, b in stored["edges"])
        return rf"\text{{the graph on {stored['vertices']} vertices with edges }} \{{{edges}\}}"
    return _vector(stored) if isinstance(stored, list) else _scalar(stored)


def _equations(name: str, stored: Any, index: tuple[int, ...] = ()) -> Iterator[str]:
    """A matrix as a matrix, and a wider or deeper array by its slices."""
    left = symbol(name) + (f"[{', '.join(map(str, index))}]" if index else "")
    if not (isinstance(stored, list) and stored and all(isinstance(row, list) for row in stored)):
        rounded = isinstance(stored, str) and re.fullmatch(r"-?[0-9]+\.[0-9]+(e.*)?|-?[0-9]e[-+][0-9]+", stored)
        sign = r"\approx" if rounded else "="
        yield f"{left} &{sign} {_value(stored)}"
    elif len(stored) == 1:
        yield from _equations(name, stored[0], index)
    elif all(len(row) <= MAX_ROW and not any(isinstance(entry, list) for entry in row) for row in stored):
        rows = r" \\[2pt] ".join(" & ".join(map(_value, row)) for row in stored)
        yield rf"{left} &= \begin{{pmatrix}} {rows} \end{{pmatrix}}"
    else:
        for position, row in enumerate(stored):
            yield from _equations(name, row, (*index, position))


def _display(point: dict[str, Any]) -> list[str]:
    equations: list[str] = []
    for equation in (equation for name, stored in point.items() for equation in _equations(name, stored)):
        if equations and len(equations[-1]) + len(equation) < SHARED_LINE and "(" not in equations[-1] + equation:
            equations[-1] += r", \quad " + equation.replace("&", "", 1)
        else:
            equations.append(equation)
    return [r"\begin{align*}", " \\\\\n".join(f"  {equation}" for equation in equations), r"\end{align*}"]


def _side(number: Number) -> str:
    if number.exact is None or len(number.exact) > MAX_EXACT:
        return rf"\approx {_scalar(number.decimal)}"
    if "/" not in number.exact:
        return f"= {number.exact}"
    sign = "=" if values.decimal_is_exact(number) else r"\approx"
    return f"= {_scalar(number.exact)} {sign} {_scalar(number.decimal)}"


def _item(check: Check) -> str:
    name = prose(values.check_name(check))
    if not check.name and check.place and check.kind == "hypothesis":
        name += rf" \texttt{{{text(check.place.source)}}}"
    result = {True: "holds", False: r"\textbf{fails}", None: "is a tie"}[check.holds]
    sentence = f"The {name}" if check.kind == "hypothesis" or not check.name else f"The part ``{name}''"
    if not (check.left and check.right and check.relation):
        return rf"  \item {sentence} {result}."
    relation = RELATIONS.get(check.relation, check.relation)
    return (
        rf"  \item {sentence} {result}: it asks for $\text{{left}} {relation} \text{{right}}$,"
        f"\n    where $\\text{{left}} {_side(check.left)}$ and $\\text{{right}} {_side(check.right)}$."
    )


def snippet(claim: ClaimResult, example: Example) -> str:
    evidence = example.evidence
    title = "Counterexample to" if evidence.outcome in FAILING else "An instance of"
    lines = [f"% {values.one_line(claim.id)}. This needs \\usepackage{{amsmath}}."]
    lines.append(rf"\paragraph{{{title} {prose(claim.label) or text(claim.id)}.}}")
    if claim.statement:
        lines += ["The statement, as transcribed:", rf"\begin{{quote}}{prose(claim.statement)}\end{{quote}}"]
    if example.values:
        lines += ["Take", *_display(example.values)]
    if evidence.notes:
        lines += ["Then", *_display(evidence.notes)]
    if checks := values.folded_checks(evidence)[0]:
        lines += [r"\begin{itemize}\raggedright", *map(_item, checks), r"\end{itemize}"]
    ending = ENDINGS[evidence.outcome]
    if evidence.problem and not ending.endswith("."):
        ending += f": {text(evidence.problem.message).rstrip('.')}."
    return "\n".join([*lines, ending]) + "\n"
