"""Picks from the prelude what a script's own code reaches."""

import ast
from functools import cache
from importlib.resources import files

from verify.explorer.script.text import NoScript
from verify.loading.source_text import names_changed, names_read, whole_lines


@cache
def definitions(numpy: bool) -> dict[str, list[str]]:
    """The statements that define each name, in the prelude's order."""
    table: dict[str, list[str]] = {}
    for file in ["prelude.py", "prelude_numpy.py"][: 1 + numpy]:
        source = (files(__package__) / file).read_text(encoding="utf-8")
        own: dict[str, list[str]] = {}
        for statement in ast.parse(source).body:
            if not (isinstance(statement, ast.ImportFrom) and (statement.module or "").startswith("verify")):
                for name in names_changed(statement):
                    own.setdefault(name, []).append(whole_lines(source, statement))
        table |= own
    return table


def reached(body: str, imports: list[str], numpy: bool, also: tuple[str, ...] = ()) -> tuple[list[str], list[str]]:
    """All the script's imports, and the helpers that `body` needs."""
    table = definitions(numpy)
    own = {name: None for statement in ast.parse(body).body for name in names_changed(statement)}
    imported = {name: line for line in imports for name in names_changed(ast.parse(line).body[0])}
    names = [name for name in names_read(body) if name in table and name not in own and name not in imported]
    names += also
    for name in names:
        if name in own or table[name] != [imported.get(name, table[name][0]), *table[name][1:]]:
            raise NoScript(f"the claim's code has its own {name}, a name that the script needs")
        names += [used for text in table[name] for used in names_read(text) if used in table and used not in names]
    texts = [text for name in table if name in names for text in table[name]]
    lines = {text for text in texts if text.startswith(("import ", "from "))}
    ordered = sorted(lines | set(imports), key=lambda line: (line.startswith("from "), line))
    return ordered, [text for text in texts if text not in lines]
