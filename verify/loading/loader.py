"""Loads claim files and the helper modules beside them, always from source and always rewritten.

Each root folder becomes a package with a private name, so nothing installed can take its place.
"""

import builtins
import functools
import importlib
import importlib.abc
import importlib.util
import linecache
import site
import sys
import sysconfig
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from pathlib import Path, PurePosixPath
from types import CodeType, ModuleType
from typing import Any

from verify.errors import ClaimError, UsageError
from verify.exact.admission import KNOWN_PACKAGES
from verify.exact.calls import ALLOWED
from verify.exact.rewrite import compile_exact
from verify.language.numpy_scalars import SIGNS
from verify.loading.discovery import SUFFIXES
from verify.loading.escapes import check_formulas
from verify.numbers.state import guarding, misuse, state
from verify.usercode.lending import lend
from verify.usercode.reach import is_user_module
from verify.usercode.sources import PREFIX, TRUSTED, place, public, register, user_frames

ELSEWHERE = "_elsewhere"  # within a root, the user's modules that lie outside its folder
MAX_FILE_BYTES = 10_000_000


@dataclass
class Root:
    """A folder of claims. `files` holds what has been read, so that every worker runs the same text."""

    folder: str
    name: str
    files: dict[str, bytes] = field(default_factory=dict)
    sealed: bool = False  # `files` is all there is, so a worker on another machine never reads its own disk
    # For a file that was pieced together, the file and line that each of its lines came from.
    origins: dict[str, dict[int, tuple[str, int]]] = field(default_factory=dict)
    elsewhere: dict[str, str] = field(default_factory=dict)  # the folder that holds each module outside, by its name

    def path(self, relative: str) -> Path:
        first, _, rest = relative.partition("/")
        outside = self.elsewhere.get(rest.partition("/")[0].removesuffix(".py")) if first == ELSEWHERE else None
        return Path(outside, rest) if outside else Path(self.folder, relative)

    def read(self, relative: str) -> bytes | None:
        if not self.sealed and relative not in self.files and (path := self.path(relative)).is_file():
            self.files[relative] = read_source(path)
        return self.files.get(relative)

    def has_folder(self, relative: str) -> bool:
        if self.sealed:
            return any(name.startswith(relative + "/") for name in self.files)
        return self.path(relative).is_dir() or (relative == ELSEWHERE and bool(self.elsewhere))


def read_source(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UsageError(f"{path.name} is past the limit of {MAX_FILE_BYTES:,} bytes. Split it.")
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path.name}: {error.strerror}.") from None


_roots: dict[str, Root] = {}


# Each run loads its files afresh, since they may read data that has changed. Only the rewriting is kept.
@functools.lru_cache(maxsize=512)
def _compiled(source: str, filename: str) -> tuple[CodeType, dict[str, Any]]:
    compiled = compile_exact(source, filename)
    check_formulas(source, filename)
    return compiled


def root_folder(path: Path) -> Path:
    """The enclosing claims/ folder, or else the outermost package, or else the folder itself."""
    folder = path if path.is_dir() else path.parent
    for candidate in (folder, *folder.parents[:2]):
        if candidate.name == "claims":
            return candidate
    while (folder / "__init__.py").is_file() and (folder.parent / "__init__.py").is_file():
        if folder.parent == Path(__file__).resolve().parents[1]:  # the papers, installed inside verify
            break
        folder = folder.parent
    return folder


def open_root(folder: Path) -> Root:
    """The root for this folder: the one already loaded, unless a file has changed since."""
    for root in [root for root in _roots.values() if root.folder == str(folder) and not root.sealed][-1:]:
        if all(_on_disk(root.path(name)) == text for name, text in root.files.items()):
            return root
    return new_root(folder)


def new_root(folder: Path) -> Root:
    return adopt(Root(str(folder), PREFIX + uuid.uuid4().hex))


def _on_disk(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def adopt(root: Root) -> Root:
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    return _roots.setdefault(root.name, root)


def root_of(module_name: str) -> Root:
    return _roots[module_name.partition(".")[0]]


def _module_name(root: Root, relative: str) -> str:
    parts = PurePosixPath(relative).with_suffix("").parts
    return ".".join([root.name, *(part.replace(".", "\x01") for part in parts if part != "__init__")])


def is_loaded(root: Root, relative: str) -> bool:
    return _module_name(root, relative) in sys.modules


def load_module(root: Root, relative: str) -> ModuleType:
    try:
        return importlib.import_module(_module_name(root, relative))
    except SyntaxError as error:
        name = place(error.filename or relative, 0).file
        raise UsageError(f"{name} does not load: line {error.lineno}: {error.msg}.") from error
    except (Exception, SystemExit) as error:
        places = "".join(f"\n  {p.file}:{p.line}: {p.source}" for p in user_frames(error))
        cause = str(error) if isinstance(error, UsageError | ClaimError) else f"{type(error).__name__}: {error}"
        raise UsageError(f"{relative} does not load: {public(cause)}{places}") from error


def load(path: str | Path) -> ModuleType:
    """Import a claim file, or a helper module, with exact numbers."""
    file = Path(path).resolve()
    if not file.is_file():
        raise UsageError(f"There is no file {path}.")
    root = open_root(root_folder(file))
    return load_module(root, file.relative_to(root.folder).as_posix())


class _Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        first, *parts = name.split(".")
        if first not in _roots:
            return None
        root, stem = _roots[first], "/".join(parts).replace("\x01", ".")
        package = f"{stem}/__init__.py".lstrip("/")
        for relative in (package, *(stem + suffix for suffix in SUFFIXES)):
            if root.read(relative) is not None:
                return ModuleSpec(name, self, loader_state=relative, is_package=relative == package)
        return ModuleSpec(name, self, is_package=True) if not parts or root.has_folder(stem) else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        root, relative = root_of(module.__name__), module.__spec__.loader_state
        if relative is None:
            return
        filename = module.__file__ = str(root.path(relative))
        if relative in root.origins:  # it must not be taken for the file of that name on the disk
            filename = f"{filename}#{root.name}"
        register(filename, relative.removeprefix(f"{ELSEWHERE}/"), root.origins.get(relative, {}))
        try:
            source = importlib.util.decode_source(root.files[relative])
        except (UnicodeDecodeError, SyntaxError) as error:
            raise UsageError(f"it is not UTF-8 text ({error}). Save it as UTF-8.") from None
        if "\0" in source:
            raise UsageError("it has null bytes, so it is damaged or not UTF-8 text. Save it as UTF-8.")
        linecache.cache[filename] = len(source), None, [line + "\n" for line in source.split("\n")], filename
        code, names = _compiled(source, filename)
        vars(module).update(names, __builtins__=vars(builtins) | {"__import__": _import})
        with guarding():
            exec(code, vars(module))


_FINDER = _Finder()


def _neighbour(importer: dict[str, Any], name: str) -> str | None:
    """The private name of a module beside the importing file, which must be rewritten too."""
    if name == "verify" or name in sys.stdlib_module_names or importer.get("__name__", "").split(".")[0] not in _roots:
        return None
    root = root_of(importer["__name__"])
    for package in dict.fromkeys((importer["__package__"], root.name)):
        stem = "/".join([*package.split(".")[1:], name])
        is_module = root.read(f"{stem}.py") is not None or root.read(f"{stem}/__init__.py") is not None
        is_folder = not is_module and root.has_folder(stem) and importlib.util.find_spec(name) is None
        if (is_module or is_folder) and f"{package}.{name}" != importer["__name__"]:
            return f"{package}.{name}"
    if name == Path(root.folder).name and (name == "claims" or root.read("__init__.py") is not None):
        return root.name
    return f"{root.name}.{ELSEWHERE}.{name}" if _lies_elsewhere(root, name) else None


@functools.cache
def _library_folders() -> list[Path]:
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return [Path(folder).resolve() for folder in folders]


def _lies_elsewhere(root: Root, name: str) -> bool:
    """Whether it is a module of the user's, found by Python's own search and outside any installation."""
    if name in root.elsewhere or name in KNOWN_PACKAGES or name == "sympy":
        return name in root.elsewhere
    spec = sys.modules[name].__spec__ if name in sys.modules else importlib.util.find_spec(name)
    found = spec and next(iter(spec.submodule_search_locations or [spec.origin or ""]))
    if not found or not (Path(found).is_dir() or found.endswith(".py")):
        return False
    folder = Path(found).resolve().parent
    if folder.name in ("site-packages", "dist-packages") or any(map(folder.is_relative_to, _library_folders())):
        return False
    if root.sealed:
        misuse(f"{name} lies outside the folder of the claims, so import it at the top of the file.")
    root.elsewhere[name] = str(folder)
    return True


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0) -> Any:
    first, dot, rest = name.partition(".")
    private = None if level or not globals else _neighbour(globals, first)
    if private is None:
        module = builtins.__import__(name, globals, locals, fromlist, level)
    else:
        module = builtins.__import__(private + dot + rest, globals, locals, fromlist or ("__name__",))
    if private or level:
        for helper in filter(is_user_module, [module, *(getattr(module, item, None) for item in fromlist or ())]):
            _inherit(globals, helper)
    return sys.modules[private] if private and not fromlist else module


def _inherit(importer: dict[str, Any], helper: Any) -> None:
    """What a helper trusts, so does the file that imports it. It may also hand on numpy's numbers."""
    importer.update({subject: True for subject in SIGNS if vars(helper).get(subject)})
    if state.recorder is not None:
        state.recorder.trusted |= vars(helper).get(TRUSTED, set())
        lend(public(helper.__name__), helper)
    else:
        importer.setdefault(TRUSTED, set()).update(vars(helper).get(TRUSTED, ()))
        importer.setdefault(ALLOWED, {}).update(vars(helper).get(ALLOWED, {}))
