"""Completes a root with the helper modules that its claims may import later, and closes it to the disk.

Every worker then runs the same text, whether it shares no disk or a file is edited during the run.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from verify.errors import UsageError
from verify.exact.syntax import last_name
from verify.loading.loader import Root, is_loaded

BY_NAME = ("import_module", "__import__")


def seal(root: Root) -> None:
    unread = list(root.files)
    while unread:
        file = unread.pop()
        # The imports at the margin of a loaded file have run, and parsing is slow.
        if is_loaded(root, file) and not re.search(rb"(?m)^(?!import |from )[^#\n]*import", root.files[file]):
            continue
        for helper in _helpers(root, file):
            with suppress(UsageError, OSError, ValueError):  # left for the import to report, if it ever runs
                if helper not in root.files and root.read(helper) is not None:
                    unread.append(helper)
    root.sealed = True


def _helpers(root: Root, file: str) -> Iterator[str]:
    """Every file that an import in this one could mean. Most do not exist."""
    here = PurePosixPath(file).parent
    try:
        nodes = list(ast.walk(ast.parse(root.files[file])))
    except (SyntaxError, ValueError):
        return
    for node in nodes:
        names = []
        match node:
            case ast.Import(aliases):
                names = [alias.name for alias in aliases]
            case ast.ImportFrom(module, aliases):
                names = [f"{module or ''}.{alias.name}" for alias in aliases]
            case ast.Call(function, [first, *_]) if last_name(function) in BY_NAME:
                if isinstance(first, ast.Constant):
                    names = [str(first.value)]
                else:
                    names = [path.stem for path in sorted(Path(root.folder, here).glob("*.py"))]
        for name in names:
            parts = [part for part in name.split(".") if part.isidentifier()]
            for base in (here, *here.parents):
                for start in range(1 + (parts[:1] == [Path(root.folder).name])):
                    for end in range(start + 1, len(parts) + 1):
                        stem = base.joinpath(*parts[start:end])
                        yield from (f"{stem}.py", f"{stem}/__init__.py")
