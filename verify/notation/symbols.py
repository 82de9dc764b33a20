"""Names and text for a page, where formulas stand between dollar signs and code between backquotes."""

import re

from verify.language.claims import Claim

CAPITALS = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
SMALL = "alpha beta epsilon zeta eta iota kappa mu nu rho tau upsilon chi"
GREEK = {*CAPITALS.split(), *CAPITALS.lower().split(), *SMALL.split()}


def letter_symbol(name: str) -> str:
    r"""The LaTeX for a name that is a letter, perhaps with a subscript; otherwise "".

    >>> print(letter_symbol("delta"), letter_symbol("p_c"))
    \delta p_{c}
    """
    head, _, tail = name.partition("_")
    if not (head and all(part in GREEK or re.fullmatch("[A-Za-z]|[0-9]*", part) for part in (head, tail))):
        return ""
    head, tail = (f"\\{part}" if part in GREEK else part for part in (head, tail))
    return f"{head}_{{{tail}}}" if tail else head


def word(name: str) -> str:
    """A Python name as one word of a formula."""
    return r"\mathrm{" + name.replace("_", r"\_") + "}"


def declared_symbol(claim: Claim, name: str) -> str:
    """The LaTeX that the notation has for a name; "" if it has none that can stand inside a formula."""
    symbol = claim.notation[name].symbol if name in claim.notation else ""
    if formula := re.fullmatch(r"\$([^$]+)\$", symbol):
        return formula[1]
    return rf"\text{{{symbol}}}" if re.fullmatch(r"[A-Za-z0-9 ]+", symbol) else ""


def symbol_of(claim: Claim, name: str) -> str:
    # `x_` must not pass for `x`.
    return declared_symbol(claim, name) or (not name.endswith("_") and letter_symbol(name)) or word(name)


def literal(text: str) -> str:
    """Text in which a dollar sign begins no formula."""
    return text.replace("$", r"\$")


def code(source: str) -> str:
    line = " ".join(source.split())
    return literal(line) if "`" in line else f"`{line}`"
