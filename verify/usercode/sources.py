"""Which code is the user's, and where its lines are."""

import ast
import linecache
import re
import sys
import traceback
from pathlib import Path
from types import FrameType
from typing import Any

from verify.results import Place

PREFIX = "_verify_claims_"  # of the private package that each folder of claims becomes
RUNTIME = "__verify__"  # in each rewritten module: all that its code calls
TRUSTED = "__verify_trusted__"  # in each rewritten module: the names of the trusted functions called while it loaded

_relative: dict[str, str] = {}  # of each loaded file, by the file name in its code
_origins: dict[str, dict[int, tuple[str, int]]] = {}  # of a file that was pieced together, where each line came from


def register(filename: str, relative: str, origins: dict[int, tuple[str, int]]) -> None:
    _relative[filename], _origins[filename] = relative, origins


def public(text: str) -> str:
    """Without the private package names and addresses, which differ from run to run."""
    return re.sub(rf"{PREFIX}\w+\.?| at 0x[0-9a-fA-F]+", "", text)


def place(filename: str, line: int) -> Place:
    file, shown = _origins.get(filename, {}).get(line) or (_relative.get(filename) or Path(filename).name, line)
    return Place(file, shown, linecache.getline(filename, line).strip())


def first_line(node: ast.stmt | ast.Lambda) -> int:
    """That of its first decorator, if it has one."""
    return min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))


def is_user_file(filename: str) -> bool:
    return filename in _relative


def is_users(definition: Any) -> bool:
    """Whether a function or a class was defined in a rewritten file."""
    return str(getattr(definition, "__module__", "")).startswith(PREFIX)


def loading_frame() -> FrameType | None:
    """The top level of the file that is being imported now."""
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame


def user_frames(error: BaseException) -> list[Place]:
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    # The rewrite adds lambdas, which repeat a line.
    distinct = [f for i, f in enumerate(frames) if is_user_file(f[0]) and f not in frames[:i][-4:]]
    return [place(*frame) for frame in distinct[-10:]]
