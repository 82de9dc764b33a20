"""Finds the text of an orbit's step, for a script in the form of the claim's own code."""

import ast
from types import FunctionType

from verify.explorer.script.text import NoScript
from verify.loading.source_text import parsed


def lambda_text(step: FunctionType, source: str, variables: set[str]) -> str:
    """`source` is that of its file. The script has the claim's `variables`, and nothing else that it could enclose."""
    code = step.__code__
    parameters = list(code.co_varnames[: code.co_argcount])
    found = [
        node
        for node in ast.walk(parsed(source))
        if isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno
        if [argument.arg for argument in node.args.args] == parameters
    ]
    if len(found) != 1 or not variables.issuperset(code.co_freevars):
        raise NoScript("the step of its orbit is neither a plain lambda nor a function at the top level of a file")
    return f"({ast.get_source_segment(source, found[0])})"
