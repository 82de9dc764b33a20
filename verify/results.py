"""The results file: its schema, and reading and writing it.

It holds values, not seeds, and no times, dates or absolute paths, so that it diffs cleanly.
"""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from verify.errors import UsageError
from verify.files import write_atomically

FORMAT = 1
MAX_FILE_BYTES = 100_000_000
MAX_DEPTH = 100  # of nested lists and objects

Verdict = Literal["proved", "tested", "refuted", "undefined", "vacuous", "undecided", "error"]
Outcome = Literal["holds", "refuted", "undefined", "tie", "skipped", "error"]
Trust = Literal["enumeration", "certificate", "solver"]
FlawKind = Literal["error", "hypothesis", "equality", "misprint", "reading"]
Role = Literal["result", "step", "addition"]
Effort = Literal["quick", "standard", "deep"]
ENGINES = ("enumerate", "sample", "search", "prove")
HOLDING = ("proved", "tested")

# Each variable in its domain's stored form: sizes are integers, other numbers exact strings.
Values = dict[str, Any]
Count = Annotated[int, msgspec.Meta(ge=0)]


class Record(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Fields at their default are left out of the file, so a misspelt one must not pass for an absent one."""


R = TypeVar("R", bound=Record)


class Number(Record):
    decimal: str
    exact: str | None = None  # None if irrational, or too long to be worth reading


class Place(Record):
    file: str  # relative to the folder of the claims
    line: int
    source: str = ""


class Problem(Record):
    """An undefined operation, an error, or what stopped a trace."""

    message: str
    frames: list[Place] = []  # the user's own frames, outermost first


class Link(Record):
    """Where a statement stands in a chain. Its name cannot say that, since a user may give a part any name."""

    chain: str  # "" if unnamed
    number: int | None = None  # from 1; None for the comparison of the first term with the last


class Check(Record):
    """One hypothesis or statement at one point. Of an array, the failing or the tightest entry."""

    kind: Literal["hypothesis", "statement"]
    name: str  # "" if unnamed; a chain's links are "link 1" or "name: link 1"
    holds: bool | None  # None is a tie
    place: Place | None = None
    relation: str | None = None  # "<", "<=", "==", "!=", ">=" or ">"; None for a plain bool
    left: Number | None = None
    right: Number | None = None
    by_equality: bool = False  # it fails here, but would hold with <= for <
    link: Link | None = None


class Evidence(Record):
    """What the claim's own function did at one point."""

    outcome: Outcome
    checks: list[Check] = []
    notes: dict[str, Any] = {}  # readable strings, nested in lists for arrays
    problem: Problem | None = None
    second_opinion: bool = False  # a side was irrational, and mpmath agreed


class Example(Record):
    values: Values
    evidence: Evidence


class SizeResult(Record):
    """One assignment of the `Sizes` variables, summed over its cases (one per `Choice`)."""

    size: dict[str, int]
    cases: Count = 1
    instances: Count = 0
    at_least: bool = False  # `instances` is a lower bound
    ties: Count = 0
    proved_by: list[Trust] = []  # not empty only if every case is proved; all that the proofs trust
    height: int | None = None  # if not proved, enumeration was complete up to this height
    unreached: str = ""  # why nothing could be checked here


class Slack(Record):
    """The closest that search brought the two sides of a part at one size."""

    size: dict[str, int]
    margin: str  # the larger side less the smaller, in decimals
    ratio: str | None = None  # the smaller side over the larger, if both are positive


class PartResult(Record):
    """One named part or chain link; the unnamed statements together are the part ""."""

    name: str
    verdict: Verdict
    only_equality: bool = False  # refuted, but the non-strict form holds
    witness: Example | None = None  # left out where it is the claim's own witness
    tightest: Example | None = None
    slack: list[Slack] = []
    end_to_end: bool = False  # what a chain adds up to: diagnosis states it, not the claim


class HypothesisResult(Record):
    name: str
    witness: Example | None = None  # breaks the claim once this hypothesis is dropped; None if none was found


class Flaw(Record):
    kind: FlawKind
    sentence: str
    where: list[str] = []
    expects: Literal["refuted", "undefined"] = "refuted"


class Proof(Record):
    """The state of the paper's argument for a claim, apart from the claim's own verdict."""

    state: Literal["holds", "slips", "gap"]
    steps: list[str] = []  # all that it rests on, premises first
    faults: list[str] = []  # the first faulty steps: those that rest on no other fault
    affected: list[str] = []  # the other steps that rest on a fault, or are faulty further on
    slips: list[str] = []
    argued: list[str] = []  # steps, or the claim itself, with an inference that is not machine-checked


class Extent(Record):
    """How far one variable's domain reaches. A baseline is held against these."""

    variable: str
    kind: str  # such as "Reals", "3 of Integers" or "Simplex(2)"
    given: Values = {}  # the earlier variables that the domain follows
    range: str = ""  # such as "(0, 1/2]"
    options: list[str] = []  # of a Choice
    only: list[str] = []  # restrictions, such as "ascending"


class Reach(Record):
    """The least and the largest value of a variable, or of its entries, among the instances. In decimals."""

    least: str
    most: str


class ClaimResult(Record):
    id: str
    verdict: Verdict
    instances: Count
    witness: Values | None
    evidence: Evidence | None = None  # at the witness
    reason: str = ""  # why it is vacuous or undecided
    problem: Problem | None = None  # of an error
    mismatch: str = ""  # why this is not what the claim declares; not empty means exit status 1

    label: str = ""
    statement: str = ""
    source: str = ""  # its place in the paper
    role: Role = "result"
    argued: str = ""  # the inference from what is checked to what the paper states
    place: Place | None = None  # `source` holds the whole function
    domains: dict[str, str] = {}
    extents: list[Extent] = []
    uses: list[str] = []
    repairs: list[str] = []
    flaw: Flaw | None = None

    sizes: list[SizeResult] = []
    at_least: bool = False  # `instances` is a lower bound
    reached: dict[str, Reach] = {}  # of a tested claim, for each unbounded or large variable
    unmet: dict[str, list[str]] = {}  # the values of a `Choice`, or of a small integer, that have no instance
    ties: Count = 0
    unsettled: Count = 0  # instances that floats could not decide, left over when the exact budget ran out
    trusts: list[Trust] = []  # of a `proved` claim, or a `vacuous` one where that is proved
    trusted: list[str] = []  # the functions marked with `trusted` that the verdict rests on
    untraced: Problem | None = None  # what keeps it off the fast path and from the provers
    parts: list[PartResult] = []
    hypotheses: list[HypothesisResult] = []
    proof: Proof | None = None  # of a claim with `uses`

    @property
    def ok(self) -> bool:
        """It holds, or fails just as its flaw declares."""
        return not self.mismatch and (self.verdict == self.flaw.expects if self.flaw else self.verdict in HOLDING)

    @property
    def stated_parts(self) -> list[PartResult]:
        """Those that the claim itself states."""
        return [part for part in self.parts if not part.end_to_end]

    @property
    def fails_only_by_equality(self) -> bool:
        """It is refuted, and each part holds or was found to hold with <= for <.

        A part that is undecided, or that nothing reached, may yet fail outright. A chain holds from end to end
        wherever its links do, so that needs no evidence of its own.
        """
        others = [part for part in self.stated_parts if part.verdict not in HOLDING]
        return self.verdict == "refuted" and bool(others) and all(part.only_equality for part in others)


class Series(Record):
    label: str
    x: list[float]
    y: list[float]
    style: Literal["line", "dashed", "points", "faint"] = "line"


class Plot(Record):
    claim: str
    title: str
    caption: str = ""
    x_label: str = ""
    y_label: str = ""
    log_y: bool = False
    series: list[Series] = []


class Paper(Record):
    group: str  # the part of its claims' ids before the dot
    title: str
    citation: str = ""
    note: str = ""
    unchecked: dict[str, str] = {}  # what cannot be checked, and why


class Settings(Record):
    """All that decides the results. The number of workers does not."""

    effort: Effort = "standard"
    engines: tuple[str, ...] = ENGINES
    seed: int = 0
    samples: int | None = None
    sizes: dict[str, tuple[int, int]] = {}
    select: str = ""  # the -k expression; not empty means a partial run


class Results(Record):
    format: int
    claims: list[ClaimResult]
    settings: Settings = msgspec.field(default_factory=Settings)
    papers: list[Paper] = []
    plots: list[Plot] = []

    @property
    def ok(self) -> bool:
        """What exit status 0 means."""
        return bool(self.claims) and all(claim.ok for claim in self.claims)


def _writable(value: Any) -> Any:
    """With each lone surrogate spelt out, since UTF-8 has no form for one."""
    if isinstance(value, dict):
        return {_writable(key): _writable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_writable(item) for item in value]
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def storable(record: R) -> R:
    """As it would be read back. Raises ValueError if it would not.

    msgspec leaves out a default only if it is the very same object, so equal results could differ in bytes.
    """
    try:
        return msgspec.convert(_writable(msgspec.to_builtins(record)), type(record))
    except (TypeError, msgspec.ValidationError) as error:
        raise ValueError(str(error)) from None


def encode_results(results: Results) -> bytes:
    data = msgspec.to_builtins(storable(results))
    _leave_out_the_implied(data)
    content = msgspec.json.format(msgspec.json.encode(data), indent=1) + b"\n"
    if len(content) > MAX_FILE_BYTES:
        raise UsageError(
            f"The results take {len(content):,} bytes, past the limit of {MAX_FILE_BYTES:,}, and were not written. "
            "Check fewer claims at a time, or use Integers for a long range of Sizes."
        )
    return content


def write_results(path: Path, results: Results) -> None:
    write_atomically(path, encode_results(results))


def read_limited(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            too_long = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
            content = b"" if too_long else file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. `verify check --json FILE` writes one.") from error
    if too_long or len(content) > MAX_FILE_BYTES:
        raise UsageError(f"{path} is past the limit of {MAX_FILE_BYTES:,} bytes. Check fewer claims into each file.")
    return content


def read_results(path: Path) -> Results:
    """The file is data alone: nothing in it is imported, evaluated or used as a path to load."""
    try:
        content = read_limited(path)
        if not content.strip():
            raise ValueError("it is empty")
        if b"\n<<<<<<< " in b"\n" + content:
            raise ValueError("it has the markers of an unresolved merge conflict")
        data = json.loads(content, object_pairs_hook=_without_repeats, parse_constant=_no_constant)
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is int and version > FORMAT:
            raise UsageError(f"{path} has format {version}, and this verify reads format {FORMAT}. Upgrade verify.")
        if type(version) is not int or version != FORMAT:
            found = "missing" if version is None else f"{json.dumps(version):.40}"
            raise ValueError(f"its format is {found}, and should be the integer {FORMAT}")
        _check_depth(data)
        results = msgspec.convert(data, Results)
        _migrate(results, data)
        _check_coherence(results)
        return results
    except json.JSONDecodeError as error:
        cut = " (it seems to be cut short)" * (error.pos >= len(error.doc.rstrip()) or "Unterminated" in error.msg)
        cause = f"it is not valid JSON at line {error.lineno}, column {error.colno}{cut}"
    except RecursionError:
        cause = f"it is nested more than {MAX_DEPTH} deep"
    except MemoryError:
        raise UsageError(f"{path} is too large for the memory that this process may use.") from None
    except (ValueError, msgspec.ValidationError) as error:
        cause = f"{error!s:.300}" + ", which may come from a newer verify" * ("unknown field" in str(error))
    raise UsageError(
        f"{path} is damaged, edited or no results file: {cause}. Restore it, or write it again with --json."
    )


def _implies_end_to_end(name: str) -> bool:
    """How a part is read if the file does not say, as the first files of format 1 never do."""
    return name.rpartition(": ")[2] == "end to end"


def _migrate(results: Results, data: dict[str, Any]) -> None:
    """Turns into data what a file says only in words. Nothing else reads a meaning out of a name or a reason."""
    for claim, stored_claim in zip(results.claims, data["claims"]):
        if claim.verdict == "vacuous":  # `trusts` says which of the two it is
            claim.reason = claim.reason.removeprefix("proved: ").removeprefix("observed: ")
        for part, stored_part in zip(claim.parts, stored_claim.get("parts", [])):
            part.end_to_end = stored_part.get("end_to_end", _implies_end_to_end(part.name))


def _leave_out_the_implied(data: dict[str, Any]) -> None:
    """Writes `end_to_end` just where the name would mislead, so that an old file is written back unchanged."""
    for claim in data["claims"]:
        for part in claim.get("parts", []):
            end_to_end = part.pop("end_to_end", False)
            if end_to_end != _implies_end_to_end(part["name"]):
                part["end_to_end"] = end_to_end


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} is repeated")
    return members


def _no_constant(name: str) -> None:
    raise ValueError(f"{name} is no number")


def _check_depth(data: Any) -> None:
    level = [data]
    for _ in range(MAX_DEPTH):
        inner = (item for value in level for item in (value.values() if isinstance(value, dict) else value))
        level = [item for item in inner if isinstance(item, dict | list)]
    if level:
        raise RecursionError


def _check_coherence(results: Results) -> None:
    """What no run writes. Raises ValueError."""
    if not results.claims:
        raise ValueError("it has no claims")
    for identity, count in Counter(claim.id for claim in results.claims).items():
        if count > 1:
            raise ValueError(f"{identity} is in it twice")
    for claim in results.claims:
        if claim.verdict in HOLDING and claim.witness is not None:
            raise ValueError(f"{claim.id} is {claim.verdict}, yet has a witness")
        if claim.verdict == "proved" and not all(size.proved_by for size in claim.sizes):
            raise ValueError(f"{claim.id} is proved, yet not at every size")
