"""Finds the claims under some paths, and checks their ids and references. It runs in a worker."""

import ast
import difflib
import inspect
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from verify import results
from verify.errors import UsageError
from verify.language.claims import DECLARED, Claim, Paper, Plot, Quantified
from verify.language.domains.base import Domain
from verify.language.domains.scalars import Sizes
from verify.language.domains.strategies import as_domain
from verify.language.loader import Root, adopt, load_module, open_root, place, public, root_folder, root_of
from verify.language.space import needs
from verify.run.units import Address

PACKAGE = Path(__file__).resolve().parents[1]
# Inside the package once it is installed, and beside it in a checkout.
PAPERS = PACKAGE / "papers" if (PACKAGE / "papers").is_dir() else PACKAGE.parent / "claims"


@dataclass
class Collection:
    claims: list[tuple[Address, results.ClaimResult]] = field(default_factory=list)  # with no verdict yet
    plots: list[tuple[Address, str]] = field(default_factory=list)  # with the id of the claim
    papers: list[results.Paper] = field(default_factory=list)


def declaration(address: Address) -> Any:
    return getattr(load_module(adopt(address.root), address.file), DECLARED)[address.index]


def _files(path: Path) -> Iterator[Path]:
    """A folder may hold scripts too, so only files that could declare a claim are run."""
    if path.is_file():
        if path.suffix != ".py":
            raise UsageError(f"{path.name} is not a Python file. Give a claim file or a folder of them.")
        yield path
        return
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = sorted(s for s in subfolders if s[0] != "." and not Path(folder, s, "pyvenv.cfg").exists())
        for file in (Path(folder, name) for name in sorted(names) if name.endswith(".py") and name[0] != "."):
            if file.is_file() and re.search(
                rb"\bclaim\b|\bforall\b|\bPaper\b|\bplot\(|\x00", text := file.read_bytes()
            ):
                if re.search(rb"verify|@|\x00", text):
                    yield file


def group_of(root: Root, file: str) -> str:
    path = PurePosixPath(file)
    by_folder = len(path.parts) > 1 and (Path(root.folder).name == "claims" or Path(root.folder) == PAPERS)
    return path.parts[0] if by_folder else path.stem


def id_of(claim: Claim) -> str:
    if "__spec__" not in claim.namespace or not claim.rewritten:
        raise UsageError(
            f"{claim.name} was imported without exact numbers. Keep its file beside the claims that use it."
        )
    root = root_of(claim.namespace["__name__"])
    return f"{group_of(root, claim.namespace['__spec__'].loader_state)}.{claim.name}"


def _load(paths: Iterable[Path]) -> Iterator[tuple[Root, str, Any]]:
    seen, roots = set(), {}
    for path in paths:
        folder = PAPERS if path.is_relative_to(PAPERS) else root_folder(path)
        if folder not in roots:
            roots[folder] = open_root(folder)
        for file in _files(path):
            if file not in seen:
                seen.add(file)
                relative = file.relative_to(folder).as_posix()
                yield roots[folder], relative, load_module(roots[folder], relative)


def collect(paths: list[str], papers: bool, settings: results.Settings) -> Collection:
    for path in paths:
        if not Path(path).exists():
            raise UsageError(f"There is no file or folder {path}. Give a claim file, a folder of them, or --papers.")
    collection, found = Collection(), []
    for root, file, module in _load([Path(path).resolve() for path in paths] + [PAPERS] * papers):
        for index, declared in enumerate(vars(module).get(DECLARED, [])):
            if isinstance(declared, Quantified) and not declared.claimed:
                raise UsageError(f"{file}: {declared.function.__name__} has @forall but no @claim above it.")
            if isinstance(declared, Claim):
                found.append(declared)
                collection.claims.append((Address(root, file, index), _describe(declared)))
            elif isinstance(declared, Plot):
                collection.plots.append((Address(root, file, index), id_of(declared.claim)))
        for paper in (value for value in vars(module).values() if isinstance(value, Paper)):
            record = results.Paper(group_of(root, file), paper.title, paper.citation, paper.note, paper.unchecked)
            collection.papers += [record] * all(other.group != record.group for other in collection.papers)
    if not found:
        raise UsageError(f"No claims in {', '.join(paths)}. A claim is a function marked with @claim.")
    _check_references(collection)
    for name in settings.sizes:
        if not any(isinstance(domain := c.domains.get(name), Sizes) or inspect.isfunction(domain) for c in found):
            raise UsageError(f"--size {name}: no claim has a Sizes variable of that name.")
    return _select(collection, settings.select)


def _select(collection: Collection, expression: str) -> Collection:
    if not expression:
        return collection
    claims = [(address, claim) for address, claim in collection.claims if _matches(expression, claim)]
    if not claims:
        raise UsageError(
            f"-k {expression} selects no claim.{nearest(expression, [c.id for _, c in collection.claims])}"
        )
    groups = {claim.id.rpartition(".")[0] for _, claim in claims}
    plots = [plot for plot in collection.plots if any(plot[1] == claim.id for _, claim in claims)]
    return Collection(claims, plots, [paper for paper in collection.papers if paper.group in groups])


def _matches(expression: str, claim: results.ClaimResult) -> bool:
    """As in pytest: words that occur in the id, joined by and, or, not and brackets. `word$` must end the id."""

    def truth(word: re.Match[str]) -> str:
        return word[0] if word[0] in ("and", "or", "not") else str(word[0].lower() in claim.id.lower() + "$")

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
    except SyntaxError:
        raise UsageError(f"-k {expression} is not an expression. Join words with and, or, not and brackets.") from None


def nearest(wanted: str, ids: list[str]) -> str:
    by_name = [i for i in ids if difflib.get_close_matches(wanted, [i.rpartition(".")[2]], cutoff=0.8)]
    close = list(dict.fromkeys(difflib.get_close_matches(wanted, ids, n=3) + by_name))[:4]
    return f" The nearest ids: {', '.join(close)}." if close else ""


def _describe(claim: Claim) -> results.ClaimResult:
    identity = id_of(claim)
    group = identity.rpartition(".")[0]

    def reference(other: Any) -> str:
        if not isinstance(other, str | Claim):
            raise UsageError(f"{identity}: uses and repairs take claims or their names, not {public(repr(other))}.")
        return id_of(other) if isinstance(other, Claim) else other if "." in other else f"{group}.{other}"

    where = place(claim.code.co_filename, claim.code.co_firstlineno)
    with suppress(OSError, SyntaxError):
        where.source = "".join(inspect.getsourcelines(claim.code)[0]).rstrip()
    return results.ClaimResult(
        identity, "undecided", 0, None,
        label=claim.label, statement=claim.statement, source=claim.source, role=claim.role, argued=claim.argued,
        place=where,
        domains={name: _domain_text(claim, name) for name in claim.domains},
        uses=[reference(other) for other in claim.uses],
        repairs=[reference(other) for other in claim.repairs],
        flaw=claim.flaw.record() if claim.flaw else None,
    )  # fmt: skip


def _domain_text(claim: Claim, name: str) -> str:
    declared = claim.domains[name]
    if isinstance(declared, Domain) or not inspect.isfunction(declared):
        try:
            return public(repr(as_domain(declared)))
        except UsageError as error:
            raise UsageError(f"In {id_of(claim)}, for {name}: {error}") from None
    earlier = needs(claim, name)
    code = declared.__code__
    # A lambda's own text, cut out by the positions of its instructions.
    spans = [p for p in code.co_positions() if None not in p and (p[2], p[3]) != (0, 0)]
    if code.co_name != "<lambda>" or not spans:
        return f"{code.co_name}({', '.join(earlier)})"
    start, end = min((p[0], p[2]) for p in spans), max((p[1], p[3]) for p in spans)
    lines = [line.encode() for line in inspect.findsource(code)[0][start[0] - 1 : end[0]]]  # type: ignore[operator]
    lines[-1] = lines[-1][: end[1]]
    lines[0] = lines[0][start[1] :]
    return " ".join(b"".join(lines).decode().split())


def _check_references(collection: Collection) -> None:
    claims = [claim for _, claim in collection.claims]
    for identity, count in Counter(claim.id for claim in claims).items():
        if count > 1:
            places = " and ".join(f"{c.place.file}:{c.place.line}" for c in claims if c.id == identity and c.place)
            raise UsageError(f"The id {identity} is used twice, at {places}. Rename one function or file.")
    known = {claim.id for claim in claims}
    for address, claim in collection.claims:
        for other in (other for other in claim.uses + claim.repairs if other not in known):
            known |= _ids_beside(address, other)
            if other not in known:
                raise UsageError(f"{claim.id} refers to {other}, which is no claim.{nearest(other, sorted(known))}")
    if any(claim.uses for claim in claims):
        import networkx as nx

        with suppress(nx.NetworkXNoCycle):
            cycle = nx.find_cycle(nx.DiGraph([(claim.id, other) for claim in claims for other in claim.uses]))
            raise UsageError(f"The proof is circular: {' uses '.join([a for a, _ in cycle] + [cycle[0][0]])}.")


def _ids_beside(address: Address, wanted: str) -> set[str]:
    """One file may be checked alone although it names claims in others."""
    folder, group = Path(address.root.folder), wanted.rpartition(".")[0]
    beside = [folder / group, (folder / address.file).with_name(f"{PurePosixPath(group).name}.py")]
    modules = [module for _, _, module in _load(path for path in beside if path.exists())]
    return {id_of(c) for module in modules for c in vars(module).get(DECLARED, []) if isinstance(c, Claim)}
