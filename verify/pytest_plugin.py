"""One pytest test for each claim. The engine is imported only once a claim file has been found."""

import os
import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest

from verify.errors import UsageError
from verify.names import function_of

IMPORTS_VERIFY = re.compile(
    rb"(?m)^[ \t]*(from verify import [^#]*?(\bclaim\b|\*)|(?s:import verify\b.*verify\.claim\b))"
)
SETTINGS = {"effort": str, "engines": str, "seed": int, "samples": int, "size": str}
RESOURCES = {"jobs": int, "timeout": float, "memory": float}
_SESSION = pytest.StashKey["_Session"]()
_HOLDS_CLAIMS = pytest.StashKey[dict[Path, bool]]()
_HOLDS_TESTS = pytest.StashKey[dict[Path, bool]]()


class KnownFlaw(Exception):
    """The claim fails just as its flaw declares."""


class Unexpected(Exception):
    """The claim does not hold, or its flaw was not found."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verify", "checking claims")
    for name, kind in (SETTINGS | RESOURCES).items():
        action, meaning = "append" if name == "size" else "store", f"As `verify check --{name}`."
        group.addoption(f"--verify-{name}", action=action, type=kind, metavar=name.upper(), help=meaning)
    group.addoption("--verify-no-cache", action="store_true", help="As `verify check --no-cache`.")


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, Any]:
    collectors = yield
    if file_path.suffix in (".py", ".PY") and _is_claim_file(file_path, parent):
        # In place of pytest's own, which would import the file with floats.
        return [ClaimFile.from_parent(parent, path=file_path)]
    return collectors


def _text(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError:
        return b""


def _named_as_test(file: Path, config: pytest.Config) -> bool:
    return any(fnmatch(file.name, pattern) for pattern in config.getini("python_files"))


def _is_claim_file(file: Path, parent: pytest.Collector) -> bool:
    """Claims are sought under claims/, in a file that is named, and in a named folder that has no tests."""
    config, named = parent.config, parent.session.isinitpath
    in_claims = "claims" in (
        file.parts[len(config.rootpath.parts) - 1 :] if file.is_relative_to(config.rootpath) else file.parts[-4:]
    )
    if file.name == "conftest.py":
        return False
    if not (in_claims or named(file)):
        given = config.args_source is not config.ArgsSource.INVOCATION_DIR
        folder = next((folder for folder in file.parents if given and named(folder)), None)
        if folder is None or _holds_tests(folder, config):
            return False
    text = _text(file)
    if _named_as_test(file, config) and re.search(rb"(?m)^\s*(async +)?(def test|class Test)", text):
        return False
    if not (IMPORTS_VERIFY.search(text) or (b"claim" in text.replace(b"\0", b"") and _holds_claims(file, config))):
        return False
    from verify.loading.discovery import may_declare

    return may_declare(text)


def _holds_tests(folder: Path, config: pytest.Config) -> bool:
    known = config.stash.setdefault(_HOLDS_TESTS, {})
    if folder not in known:
        known[folder] = any(_named_as_test(file, config) for file in folder.rglob("*.py"))
    return known[folder]


def _holds_claims(file: Path, config: pytest.Config) -> bool:
    """A file may get `claim` from a helper beside it or above it."""
    known = config.stash.setdefault(_HOLDS_CLAIMS, {})
    if (folder := file.parent) not in known:
        near = [*folder.glob("*.py"), *(folder.parent.glob("*.py") if folder.parent.name == "claims" else ())]
        helpers = (_text(other) for other in near if not _named_as_test(other, config))
        known[folder] = any(IMPORTS_VERIFY.search(text.replace(b"\0", b"")) for text in helpers)
    return known[folder]


class _Session:
    """The settings and the workers, which last as long as pytest does."""

    def __init__(self, config: pytest.Config) -> None:
        from verify.checking import SharedLemmas
        from verify.plan.settings import check_resources, make_settings
        from verify.pool.pools import local_pool

        given = {name: config.getoption(f"--verify-{name}") for name in SETTINGS | RESOURCES}
        self.settings = make_settings(**{name: given[name] for name in SETTINGS if given[name] is not None})
        check_resources(**{name: given[name] for name in RESOURCES})
        self.timeout, self.cache = given["timeout"], not config.getoption("--verify-no-cache")
        self.lemmas = SharedLemmas()
        self.size_names: set[str] = set()  # of all the files that were collected
        jobs = given["jobs"] or (1 if "PYTEST_XDIST_WORKER" in os.environ else None)
        stack = ExitStack()
        self.pool = stack.enter_context(local_pool(jobs, given["memory"]))
        config.add_cleanup(stack.close)

    @classmethod
    def of(cls, config: pytest.Config) -> "_Session":
        if _SESSION not in config.stash:
            config.stash[_SESSION] = cls(config)
        return config.stash[_SESSION]


class ClaimFile(pytest.File):
    def collect(self) -> Iterator["ClaimTest"]:
        from verify.pool import worker

        worker.start()  # it loads while the engine does
        from verify.loading.collect import collect
        from verify.pool.units import result_of
        from verify.report.values import visible
        from verify.results import Settings

        try:
            plan = result_of(collect, [str(self.path)], False, Settings(), may_be_empty=True)
            collection = _Session.of(self.config).pool.call(plan)
        except UsageError as error:
            raise self.CollectError(visible(str(error))) from None
        _Session.of(self.config).size_names |= collection.size_names
        for address, declared in collection.claims:
            yield ClaimTest.from_parent(self, name=function_of(declared.id), address=address, declared=declared)


class ClaimTest(pytest.Item):
    def __init__(self, *, address: Any, declared: Any, **options: Any) -> None:
        super().__init__(**options)
        self.address, self.declared = address, declared
        self.extra_keyword_matches.add(declared.id)
        if flaw := declared.flaw:
            from verify.report.values import one_line

            reason = one_line(f"{flaw.kind}: {flaw.sentence}")
            self.add_marker(pytest.mark.xfail(reason=reason, raises=KnownFlaw, strict=True))

    def runtest(self) -> None:
        from verify.checking import examine
        from verify.loading.collect import Collection
        from verify.report.scope import scope
        from verify.report.terminal import describe_claim

        session = _Session.of(self.config)
        collection = Collection([(self.address, self.declared)])
        run = examine(
            session.pool, collection, session.settings, session.timeout, cache=session.cache, lemmas=session.lemmas
        )
        if run.interrupted:
            raise KeyboardInterrupt
        (result,) = run.results.claims
        self.user_properties += [("verdict", result.verdict), ("scope", scope(result))]
        if not result.ok:
            raise Unexpected(describe_claim(result))
        if result.flaw:
            raise KnownFlaw(describe_claim(result))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, Unexpected | KnownFlaw | UsageError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.declared.place.line - 1, self.declared.id


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """What no single file shows: an id used twice, a circle among `uses`, or a size that no claim has."""
    if _SESSION in config.stash:
        from verify.loading.collect import check_ids, check_sizes

        claims = {(item.path, item.name): item.declared for item in items if isinstance(item, ClaimTest)}
        try:
            check_ids(list(claims.values()))
            if claims:
                check_sizes(config.stash[_SESSION].size_names, config.stash[_SESSION].settings, "--verify-size")
        except UsageError as error:
            raise pytest.UsageError(str(error)) from None
