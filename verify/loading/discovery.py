"""Which files may hold claims, and which ids `-k` selects. It runs no file, and imports nothing heavy."""

import ast
import os
import re
from collections.abc import Iterator
from pathlib import Path

from verify.errors import UsageError
from verify.names import as_python_reads

SUFFIXES = (".py", ".PY")


def may_declare(text: bytes) -> bool:
    """A folder may hold scripts too, so only files that could declare something are run.

    One that is not UTF-8 is kept, to be refused by name.
    """
    words = re.search(rb"\bclaim\b|\bforall\b|\bPaper\b|\bplot\(", text)
    return b"\x00" in text or bool(words and re.search(rb"verify|@", text))


def claim_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        if path.suffix not in SUFFIXES or not path.is_file():
            raise UsageError(f"{path.name} is not a Python file. Give a claim file or a folder of them.")
        yield path
        return
    visited = set()
    try:
        for folder, subfolders, names in os.walk(path, onerror=_raise, followlinks=True):
            visited.add(os.path.realpath(folder))
            subfolders[:] = [name for name in sorted(subfolders) if _worth_entering(Path(folder, name), visited)]
            for file in (Path(folder, name) for name in sorted(names) if name.endswith(SUFFIXES) and name[0] != "."):
                # A link to nothing is an error, since it may have held claims.
                if (file.is_file() or not file.exists()) and may_declare(file.read_bytes()):
                    yield file
    except OSError as error:
        raise UsageError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _raise(error: OSError) -> None:
    raise error


def _worth_entering(folder: Path, visited: set[str]) -> bool:
    return folder.name[0] != "." and not (folder / "pyvenv.cfg").exists() and os.path.realpath(folder) not in visited


def matches(expression: str, identity: str) -> bool:
    """As in pytest: words that occur in the id, joined by and, or, not and brackets. `word$` must end the id."""

    def truth(word: re.Match[str]) -> str:
        if word[0] in ("and", "or", "not"):
            return word[0]
        return str(as_python_reads(word[0]).lower() in as_python_reads(identity).lower() + "$")

    def value(node: ast.AST) -> bool:
        match node:
            case ast.BoolOp(ast.And() | ast.Or() as connective, operands):
                return (all if isinstance(connective, ast.And) else any)([value(operand) for operand in operands])
            case ast.UnaryOp(ast.Not(), operand):
                return not value(operand)
            case ast.Constant(bool(constant)):
                return constant
        raise SyntaxError

    try:
        return value(ast.parse(re.sub(r"[^\s()]+", truth, expression).strip(), mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise UsageError(f"-k {expression} is not an expression. Join words with and, or, not and brackets.") from None
