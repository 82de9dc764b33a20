"""A domain's code as mathematics: `Sizes(1)` is "n ≥ 1". What is not recognised stays as code."""

import ast

from verify.results import ClaimResult

LOWER, UPPER = {"gt": "<", "ge": "≤"}, {"lt": "<", "le": "≤"}
REVERSED = {"<": ">", "≤": "≥"}
INTEGER_ENDS = {"lo": "ge", "hi": "le"}


def given(claim: ClaimResult) -> list[str]:
    """One phrase of prose for each variable. Older results have only the code of each domain."""
    return claim.given or [of_number(name, code) or f"{name} in `{code}`" for name, code in claim.domains.items()]


def in_words(name: str, code: str) -> str:
    return of_number(name, code) or (f"{name} in {code}" if code else name)


def of_number(name: str, code: str) -> str:
    """Such as "real x > 0", or nothing if the domain is not plainly one of numbers."""
    kind, arguments, options = _call(code)
    if kind in ("Sizes", "Integers") and len(arguments) <= 2 and options.keys() <= INTEGER_ENDS.keys():
        ends = dict(zip(INTEGER_ENDS.values(), arguments)) | {INTEGER_ENDS[key]: end for key, end in options.items()}
        return _between("integer " * (kind == "Integers"), name, ends)
    if kind == "Reals" and not arguments and options.keys() <= {*LOWER, *UPPER}:
        return _between("real ", name, options)
    return ""


def _between(noun: str, name: str, ends: dict[str, str]) -> str:
    lower = [(end, LOWER[key]) for key, end in ends.items() if key in LOWER and end != "None"]
    upper = [(end, UPPER[key]) for key, end in ends.items() if key in UPPER and end != "None"]
    match lower, upper:
        case [(least, "≤")], [(most, "≤")] if least == most:
            return f"{name} = {least}"
        case [(least, above)], [(most, below)]:
            return (noun and f"{noun}{name} with ") + f"{least} {above} {name} {below} {most}"
        case [(least, above)], []:
            return f"{noun}{name} {REVERSED[above]} {least}"
        case [], [(most, below)]:
            return f"{noun}{name} {below} {most}"
        case [], []:
            return noun + name
    return ""


def _call(code: str) -> tuple[str, list[str], dict[str, str]]:
    """The name and the arguments as they were written, so that no number is rounded. Nothing is evaluated."""
    try:
        call = ast.parse(code, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return "", [], {}
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        return "", [], {}
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        return "", [], {}

    def written(node: ast.expr) -> str:
        text = ast.get_source_segment(code, node) or ""
        return f"({text})" if isinstance(node, ast.IfExp | ast.BoolOp) else text

    return call.func.id, list(map(written, call.args)), {key.arg or "": written(key.value) for key in call.keywords}
