"""Names a library's function in a way that outlasts its releases, and says which may answer differently tomorrow."""

import os
import pathlib
import sys
from types import ModuleType
from typing import Any

# What these return depends on the machine, apart from the few below, whose reads `reads.py` sees.
OUTWARD = frozenset(
    """datetime genericpath glob importlib inspect logging nt os pickle platform posix posixpath shutil socket
    subprocess sys tempfile time zipfile""".split()  # noqa: SIM905
)
SELF_CONTAINED = frozenset(("verify", "numpy", "networkx", "sympy", "flint", "mpmath", "hypothesis"))
WATCHED = (os.getenv, os.fspath, os.path.join, os.path.dirname, os.path.basename, os.path.abspath, os.path.splitext)
PATH_QUERIES = (
    frozenset(dir(pathlib.Path))
    - set(dir(pathlib.PurePath))
    - {"open", "read_text", "read_bytes", "resolve", "absolute"}
)
LOOKS_UP_ATTRIBUTES = frozenset(("getattr", "hasattr", "vars", "dir", "attrgetter", "methodcaller", "getmembers"))
LOOKS_UP_MODULES = frozenset(("import_module", "__import__"))


def home(x: Any) -> str:
    return x.__name__ if isinstance(x, ModuleType) else str(getattr(x, "__module__", None) or type(x).__module__)


def package(x: Any) -> str:
    return home(x).partition(".")[0].lstrip("_")


def public_name(x: Any) -> str:
    """By its package alone where that offers it, since a library moves its functions between private modules."""
    name = getattr(x, "__name__", type(x).__name__)
    if package(x) == "verify" or vars(sys.modules.get(package(x), sys)).get(name) is x:
        return f"{package(x)}.{name}"
    return f"{home(x)}.{getattr(x, '__qualname__', name)}"


def looks_outward(x: Any) -> bool:
    if package(x) not in sys.stdlib_module_names:
        return package(x) not in SELF_CONTAINED
    return x is id or (package(x) in OUTWARD and not any(x is watched for watched in WATCHED))
