"""All that rewritten code calls. The loader puts this module into each claim file, under a private name."""

import operator
import sys
from types import ModuleType
from typing import Any

from verify.errors import ClaimError
from verify.exact import (
    doubts,
    filters,
    flow,
    guards,
    kinds,
    laziness,
    logic,
    lookups,
    operators,
    skipping,
    stores,
    texts,
)
from verify.exact.admission import Inexact, admit, constant
from verify.exact.calls import callee
from verify.language import edges
from verify.language.statements import compare, invert, negate
from verify.numbers.state import state
from verify.numbers.values import Q
from verify.usercode.reach import is_user_module

__all__ = ["Q", "admit", "callee", "compare", "doubts", "edges", "invert", "negate", "state", "texts"]
__all__ += ["filters", "flow", "guards", "kinds", "laziness", "logic", "lookups", "operators", "skipping", "stores"]

# Under names that a claim file cannot shadow.
native = operator
integer, kind, total = int, type, sum
converting = stores.CONVERTING


def asserting(condition: Any, message: flow.Thunk | None = None) -> None:
    """A statement in the claim's own body, and an ordinary assertion anywhere else."""
    frame = sys._getframe(1)
    if state.recorder is not None and frame.f_code is state.recorder.code:
        state.recorder.assertion(condition, frame)
    elif flow.is_open(condition):
        flow.exclude(negate(condition))
    elif not guards.tested(condition):
        raise AssertionError(message()) if message else AssertionError


def attribute(root: Any, *path: str) -> Any:
    """`math.pi`, or any other dotted name that starts with something imported."""
    value, package = root, root.__name__ if isinstance(root, ModuleType) else None
    for name in path:
        value = guards.attribute(value, name) if name in guards.GUARDED else getattr(value, name)
        package = value.__name__ if isinstance(value, ModuleType) else package
    if package is None:
        return admit(value, path[-1]) if isinstance(value, float) else value
    return constant(value, package.partition(".")[0], f"{package}.{path[-1]}")


def imported(value: Any, module: str, name: str) -> Any:
    """A name that `from module import name` has just bound."""
    return value if _is_rewritten(module) else constant(value, module.partition(".")[0], f"{module}.{name}")


def imported_all(module: str) -> None:
    """After `from module import *`, most of whose names the file never uses."""
    if _is_rewritten(module):
        return
    names, offered = sys._getframe(1).f_globals, vars(sys.modules[module])
    for name, value in list(names.items()):
        if not name.startswith("_") and offered.get(name, names) is value:
            try:
                names[name] = constant(value, module.partition(".")[0], f"{module}.{name}")
            except ClaimError as refusal:
                names[name] = Inexact(value, str(refusal))


def _is_rewritten(module: str) -> bool:
    names = sys._getframe(2).f_globals
    return is_user_module(names["__builtins__"]["__import__"](module, names, None, ["__name__"]))
