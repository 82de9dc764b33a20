"""Finds the claims under some paths, and checks their ids and references. It runs in a worker."""

import difflib
import graphlib
import inspect
import linecache
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from verify import results
from verify.domains.base import Domain
from verify.domains.integers import Sizes
from verify.domains.strategies import as_domain
from verify.errors import UsageError
from verify.instances.space import needs
from verify.language import constants
from verify.language.claims import DECLARED, Claim, Paper, Plot, Quantified
from verify.language.orbits import Orbit
from verify.loading.addresses import Address, loading
from verify.loading.discovery import claim_files, matches
from verify.loading.helper_files import seal
from verify.loading.loader import Root, load_module, new_root, root_folder, root_of
from verify.names import function_of, group_of, with_python_name
from verify.usercode.sources import TRUSTED, place, public

PACKAGE = Path(__file__).resolve().parents[1]
# Inside the package once it is installed, and beside it in a checkout.
PAPERS = PACKAGE / "papers" if (PACKAGE / "papers").is_dir() else PACKAGE.parent / "claims"


class Rebuilt(NamedTuple):
    """A claim file pieced together from a notebook, a script or a function."""

    source: str
    origins: dict[int, tuple[str, int]]  # the file and line that each line came from


@dataclass
class Collection:
    claims: list[tuple[Address, results.ClaimResult]] = field(default_factory=list)  # with no verdict yet
    plots: list[tuple[Address, str]] = field(default_factory=list)  # with the id of the claim
    papers: list[results.Paper] = field(default_factory=list)
    searched: list[tuple[Path, Path]] = field(default_factory=list)  # each path that was given, after its root
    size_names: set[str] = field(default_factory=set)  # the variables that `--size` may name
    inputs: list[str] = field(default_factory=list)  # the files and environment variables that were read in loading

    def leaves_out(self, claim: results.ClaimResult, select: str) -> bool:
        """Whether a claim of an earlier run is merely not selected now. One whose file has vanished is not."""
        if select and not matches(select, claim.id):
            return True
        files = [folder / claim.place.file for folder, _ in self.searched if claim.place]
        searched = any(file.is_relative_to(path) for file, (_, path) in zip(files, self.searched))
        return not searched and any(os.path.isfile(file) for file in files)


def _group_of_file(root: Root, file: str) -> str:
    path = PurePosixPath(file)
    by_folder = len(path.parts) > 1 and (Path(root.folder).name == "claims" or Path(root.folder) == PAPERS)
    return path.parts[0] if by_folder else path.stem


def id_of(claim: Claim) -> str:
    if "__spec__" not in claim.namespace or not claim.rewritten:
        raise UsageError(
            f"{claim.name} was imported without exact numbers. Keep its file beside the claims that use it."
        )
    root = root_of(claim.namespace["__name__"])
    return f"{_group_of_file(root, claim.namespace['__spec__'].loader_state)}.{claim.name}"


def _root_folder(path: Path) -> Path:
    return PAPERS if path.is_relative_to(PAPERS) else root_folder(path)


def _load(paths: Iterable[Path], roots: dict[Path, Root]) -> Iterator[tuple[Root, str, Any]]:
    seen = set()
    for path in paths:
        folder = _root_folder(path)
        if folder not in roots:
            roots[folder] = new_root(folder)
        for file in claim_files(path):
            if file not in seen:
                seen.add(file)
                relative = file.relative_to(folder).as_posix()
                with loading(relative):
                    module = load_module(roots[folder], relative)
                yield roots[folder], relative, module


def collect(paths: list[str], papers: bool, settings: results.Settings, may_be_empty: bool = False) -> Collection:
    paths = paths or ([] if papers else ["claims"])
    for path in paths:
        if not os.path.exists(path):
            raise UsageError(f"There is no file or folder {path}. Give a claim file, a folder of them, or --papers.")
    resolved = [Path(path).resolve() for path in paths] + [PAPERS] * papers
    collection, found, roots = Collection(), [], dict[Path, Root]()
    collection.searched = [(_root_folder(path), path) for path in resolved]
    for root, file, module in _load(resolved, roots):
        for index, declared in enumerate(vars(module).get(DECLARED, [])):
            if isinstance(declared, Quantified) and not declared.claimed:
                raise UsageError(f"{file}: {declared.function.__name__} has @forall but no @claim above it.")
            if isinstance(declared, Claim):
                found.append(declared)
                collection.claims.append((Address(root, file, index), describe(declared)))
            elif isinstance(declared, Plot):
                collection.plots.append((Address(root, file, index), id_of(declared.claim)))
        for paper in (value for value in vars(module).values() if isinstance(value, Paper)):
            record = results.Paper(
                _group_of_file(root, file), paper.title, paper.citation, paper.note, paper.unchecked, paper.terms
            )
            record = _storable(record, f"the Paper in {file}")
            collection.papers += [record] * all(other.group != record.group for other in collection.papers)
    if not found and not may_be_empty:
        raise UsageError(f"No claims in {', '.join(paths)}. A claim is a function marked with @claim.")
    check_ids([claim for _, claim in collection.claims])
    _check_references(collection, roots)
    collection.size_names = _size_names(found)
    check_sizes(collection.size_names, settings)
    for root in roots.values():
        seal(root)
    return _select(collection, settings.select)


def collect_named(path: Path, name: str, settings: results.Settings, rebuilt: Rebuilt | None = None) -> Collection:
    """The claim of this name in one file, or in a text that stands for that file. Empty if there is none."""
    root = new_root(_root_folder(path))
    file = path.relative_to(root.folder).as_posix()
    if rebuilt:
        root.files[file], root.origins[file] = rebuilt.source.encode(), rebuilt.origins
    with loading(file):
        declarations = vars(load_module(root, file)).get(DECLARED, [])
    found = {i: c for i, c in enumerate(declarations) if isinstance(c, Claim) and c.name == name}
    if found:
        check_sizes(_size_names(found.values()), settings)
    collection = Collection([(Address(root, file, index), describe(claim)) for index, claim in found.items()])
    check_ids([claim for _, claim in collection.claims])
    seal(root)
    return collection


def _size_names(claims: Iterable[Claim]) -> set[str]:
    declared = (item for claim in claims for item in claim.domains.items())
    return {name for name, domain in declared if isinstance(domain, Sizes) or inspect.isfunction(domain)}


def check_sizes(known: set[str], settings: results.Settings, option: str = "--size") -> None:
    for name in settings.sizes:
        if name not in known:
            raise UsageError(f"{option} {name}: no claim has a Sizes variable of that name.")


def _select(collection: Collection, expression: str) -> Collection:
    if not expression:
        return collection
    claims = [(address, claim) for address, claim in collection.claims if matches(expression, claim.id)]
    if not claims:
        raise UsageError(
            f"-k {expression} selects no claim.{nearest(expression, [c.id for _, c in collection.claims])}"
        )
    ids = {claim.id for _, claim in claims}
    groups = {group_of(identity) for identity in ids}
    plots = [plot for plot in collection.plots if plot[1] in ids]
    return Collection(claims, plots, [p for p in collection.papers if p.group in groups], collection.searched)


def nearest(wanted: str, ids: list[str]) -> str:
    by_name = [i for i in ids if difflib.get_close_matches(wanted, [function_of(i)], cutoff=0.8)]
    close = list(dict.fromkeys(difflib.get_close_matches(wanted, ids, n=3) + by_name))[:4]
    return f" The nearest ids: {', '.join(close)}." if close else ""


def describe(claim: Claim) -> results.ClaimResult:
    identity = id_of(claim)
    group = group_of(identity)

    def reference(other: Any) -> str:
        if not isinstance(other, str | Claim):
            raise UsageError(f"{identity}: uses and repairs take claims or their names, not {public(repr(other))}.")
        if isinstance(other, Claim):
            return id_of(other)
        return with_python_name(other if "." in other else f"{group}.{other}")

    where = place(claim.code.co_filename, claim.code.co_firstlineno)
    with suppress(IndexError, SyntaxError):  # inspect.getsource would first search every module for this one
        lines = linecache.getlines(claim.code.co_filename)[claim.code.co_firstlineno - 1 :]
        where.source = "".join(inspect.getblock(lines)).rstrip()
    declared = results.ClaimResult(
        identity, "undecided", 0, None,
        label=claim.label, statement=claim.statement, source=claim.source, role=claim.role, argued=claim.argued,
        amended=claim.amended, place=where,
        domains={name: _domain_text(claim, name) for name in claim.domains},
        constants=constants.described(claim),
        uses=[reference(other) for other in claim.uses],
        repairs=[reference(other) for other in claim.repairs],
        flaw=claim.flaw.record() if claim.flaw else None,
        trusted=sorted(claim.namespace.get(TRUSTED, ())),
    )  # fmt: skip
    return _storable(declared, identity)


def _storable(record: results.R, what: str) -> results.R:
    try:
        return results.storable(record)
    except ValueError as error:
        raise UsageError(f"In {what}, labels, sources and sentences must be plain strings: {error}.") from None


def _domain_text(claim: Claim, name: str) -> str:
    declared = claim.domains[name]
    if isinstance(declared, Domain) or not inspect.isfunction(declared):
        try:
            return public(repr(declared if isinstance(declared, Orbit) else as_domain(declared)))
        except UsageError as error:
            raise UsageError(f"In {id_of(claim)}, for {name}: {error}") from None
    earlier = needs(claim, name)
    code = declared.__code__
    # A lambda's own text, cut out by the positions of its instructions.
    spans = [p for p in code.co_positions() if None not in p and (p[2], p[3]) != (0, 0)]
    source = linecache.getlines(code.co_filename)
    if code.co_name != "<lambda>" or not spans or not source:
        return f"{code.co_name}({', '.join(earlier)})"
    start, end = min((p[0], p[2]) for p in spans), max((p[1], p[3]) for p in spans)
    lines = [line.encode() for line in source[start[0] - 1 : end[0]]]  # type: ignore[operator]
    lines[-1] = lines[-1][: end[1]]
    lines[0] = lines[0][start[1] :]
    return " ".join(b"".join(lines).decode().split())


def check_ids(claims: list[results.ClaimResult]) -> None:
    """No id twice, and no circle among `uses`."""
    for identity, count in Counter(claim.id for claim in claims).items():
        if count > 1:
            places = " and ".join(f"{c.place.file}:{c.place.line}" for c in claims if c.id == identity and c.place)
            raise UsageError(f"The id {identity} is used twice, at {places}. Rename one function or file.")
    try:
        graphlib.TopologicalSorter({claim.id: claim.uses for claim in claims}).prepare()
    except graphlib.CycleError as error:
        raise UsageError(f"The proof is circular: {' uses '.join(reversed(error.args[1]))}.") from None


def _check_references(collection: Collection, roots: dict[Path, Root]) -> None:
    known = {claim.id for _, claim in collection.claims}
    for address, claim in collection.claims:
        for other in (other for other in claim.uses + claim.repairs if other not in known):
            known |= _ids_beside(address, other, roots)
            if other not in known:
                raise UsageError(f"{claim.id} refers to {other}, which is no claim.{nearest(other, sorted(known))}")


def places_beside(address: Address, wanted: str) -> list[Path]:
    """Where the claim with this id may be, since one file may be checked alone although it names claims in others."""
    folder, group = Path(address.root.folder), group_of(wanted)
    if not group or "/" in group or group.startswith("."):
        return []
    return [path for path in (folder / group, (folder / address.file).with_name(f"{group}.py")) if os.path.exists(path)]


def _ids_beside(address: Address, wanted: str, roots: dict[Path, Root]) -> set[str]:
    modules = [module for _, _, module in _load(places_beside(address, wanted), roots)]
    return {id_of(c) for module in modules for c in vars(module).get(DECLARED, []) if isinstance(c, Claim)}
