"""The schema of the results file.

It holds values, not seeds, and no times, dates or absolute paths, so that it diffs cleanly.
"""

from typing import Annotated, Any, Literal

import msgspec

FORMAT = 1

Verdict = Literal["proved", "tested", "refuted", "undefined", "vacuous", "undecided", "error"]
Outcome = Literal["holds", "refuted", "undefined", "tie", "skipped", "error"]
Trust = Literal["enumeration", "certificate", "solver"]
FlawKind = Literal["error", "hypothesis", "equality", "misprint", "reading"]
Role = Literal["result", "step", "addition"]
Effort = Literal["quick", "standard", "deep"]
ENGINES = ("enumerate", "sample", "search", "prove")
HOLDING = ("proved", "tested")
FAILING = ("refuted", "undefined")  # the verdicts and the outcomes that have a witness
ASSUMES, STATES, OTHER = "?", "!", "."  # the kinds of statement in a `Meaning`

# Each variable in its domain's stored form: sizes are integers, other numbers exact strings.
Values = dict[str, Any]
Count = Annotated[int, msgspec.Meta(ge=0)]


class Record(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Fields at their default are left out of the file, so a misspelt one must not pass for an absent one."""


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

    @property
    def where(self) -> str:
        """Such as " at model.py:12", or "" if it has no frame."""
        return "".join(f" at {frame.file}:{frame.line}" for frame in self.frames[-1:])


class Link(Record):
    """Where a statement stands in a chain. Its name cannot say that, since a user may give a part any name."""

    chain: str  # "" if unnamed
    number: int | None = None  # from 1; None for the comparison of the first term with the last


class Check(Record):
    """One hypothesis or statement at one point. Of an array, the failing or the tightest entry."""

    kind: Literal["hypothesis", "statement", "step"]  # a step is a `have`, or an obligation
    name: str  # "" if unnamed; a chain's links are "link 1" or "name: link 1"
    holds: bool | None  # None is a tie
    place: Place | None = None
    relation: str | None = None  # "<", "<=", "==", "!=", ">=" or ">"; None for a plain bool
    left: Number | None = None
    right: Number | None = None
    by_equality: bool = False  # it fails here, but would hold with <= for <
    link: Link | None = None


class Shown(Record):
    """One variable or noted value, as a reader of the paper would write it. Formulas stand between dollar signs."""

    name: str  # in the claim's code
    text: str  # its value, such as "00, 00, 11"
    symbol: str = ""  # such as "$p_m$"
    meaning: str = ""  # such as "the rate of mutation"


class Evidence(Record):
    """What the claim's own function did at one point."""

    outcome: Outcome
    checks: list[Check] = []
    notes: dict[str, Any] = {}  # readable strings, nested in lists for arrays
    shown: list[Shown] = []  # in the paper's notation, where it declares one
    problem: Problem | None = None
    second_opinion: bool = False  # a side was irrational, and mpmath agreed

    def false_statements(self) -> list[Check]:
        return [check for check in self.checks if check.kind == "statement" and check.holds is False]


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
    further: bool = False  # past the first range of an open size; which of these are run depends on the budget


class Slack(Record):
    """The closest that search brought the two sides of a part at one size."""

    size: dict[str, int]
    margin: str  # the larger side less the smaller, in decimals
    ratio: str | None = None  # the smaller side over the larger, if both are positive
    tie: bool = False  # the sides were too close to call, so the margin of 0 is not known to be exact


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


class Obligation(Record):
    """What a proof that failed could not show."""

    place: Place
    text: str
    size: dict[str, int] = {}  # where it was tried; empty for a proof of every size


class Extent(Record):
    """How far one variable's domain reaches. A baseline is held against these."""

    variable: str
    kind: str  # such as "Reals", "3 of Integers" or "Simplex(2)"
    given: Values = {}  # the earlier variables that the domain follows
    range: str = ""  # such as "(0, 1/2]"
    options: list[str] = []  # of a Choice
    only: list[str] = []  # restrictions, such as "ascending"


class Range(Record):
    """One variable's domain, within a `Meaning`."""

    digest: str
    follows: list[str] = []  # the integers among the variables that it is a function of
    table: dict[str, str] = {}  # for each pair of ends, where the domain has them; empty if that is too long to list


class Meaning(Record):
    """What a claim says, in digests. Comments, names and the place of its code make no difference to them."""

    digest: str  # of its statements and domains, with all the code and constants that they reach
    statements: str = ""  # one word for each statement of its function, which begins with its kind
    domains: dict[str, Range] = {}
    pieces: str = ""  # one word for each helper and constant, to say which of them changed
    inputs: dict[str, str] = {}  # the data files and the environment variables ("$NAME") that it read as it ran
    goals: str = ""  # of all its traced cases together
    cases: str = ""  # one word for each, if they are few
    steps: str = ""  # one word for each of their hypotheses and statements, if these are few


class Reach(Record):
    """The least and the largest value of a variable, or of its entries, among the instances. In decimals."""

    least: str
    most: str
    smallest: str = ""  # the least size other than zero, if it is tiny


class Trial(Record):
    """The verdict on a claim with another value for one constant."""

    value: str  # exactly, in decimals: "0.125" or "1e12"
    verdict: Verdict
    trusts: list[Trust] = []
    witness: Example | None = None
    instances: Count = 0
    sizes: list[dict[str, int]] = []  # those that had an instance, where the trial is not of one size
    trusted: list[str] = []
    reason: str = ""  # why it is vacuous, undecided or an error
    limit_terms: Count = 0  # as for a claim


class Bracket(Record):
    """Where a claim stops failing as one constant moves. Nothing is known of the values that were not tried."""

    state: Literal["bracketed", "never holds", "never fails", "no effect", "unsettled"]
    size: dict[str, int] = {}
    declared: Number | None = None
    fails: Trial | None = None
    holds: Trial | None = None  # if the state is "unsettled", its verdict is neither proved nor tested
    ends: list[Trial] = []  # the least and the greatest value tried, if it never holds or never fails
    reason: str = ""  # what stopped the work


class BestConstant(Record):
    name: str
    brackets: list[Bracket] = []
    mends: bool = False  # the claim is refuted, and this is one bracket for all its sizes together

    @property
    def witnessed_trials(self) -> list[Trial]:
        """Those that may have a witness."""
        return [trial for bracket in self.brackets for trial in (bracket.fails, *bracket.ends) if trial]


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
    given: list[str] = []  # the domains as mathematics, with formulas between dollar signs
    assumes: list[str] = []  # and the hypotheses
    amended: str = ""  # how the statement differs from the paper's
    extents: list[Extent] = []
    meaning: Meaning | None = None
    uses: list[str] = []  # the steps of its proof: those that it declares, and those that it cites
    repairs: list[str] = []
    flaw: Flaw | None = None

    sizes: list[SizeResult] = []
    at_least: bool = False  # `instances` is a lower bound
    reached: dict[str, Reach] = {}  # of a tested claim, for each unbounded or large variable
    limit_terms: Count = 0  # how many terms of a `tends_to` its runs tested, unless it is proved
    unmet: dict[str, list[str]] = {}  # the values of a `Choice`, or of a small integer, that have no instance
    ties: Count = 0
    unsettled: Count = 0  # instances that floats could not decide, left over when the exact budget ran out
    trusts: list[Trust] = []  # of a `proved` claim, or a `vacuous` one where that is proved
    trusted: list[str] = []  # the functions marked with `trusted` that the verdict rests on
    untraced: Problem | None = None  # what keeps it off the fast path and from the provers
    stopped: dict[str, str] = {}  # of an unproved claim: what stopped each prover, at the first case that it failed
    parts: list[PartResult] = []
    hypotheses: list[HypothesisResult] = []
    proof: Proof | None = None  # of a claim with `uses`
    open_sizes: list[str] = []  # the `Sizes` with no upper end
    every_size: bool = False  # it is proved, and has an open size
    obligation: Obligation | None = None  # the first that a failed proof left open
    cites: list[str] = []  # the claims that it names in `use`
    follows_from: list[str] = []  # those of them from which the kernel checked the inference
    calls: list[str] = []  # the claims whose functions it runs
    constants: dict[str, str] = {}  # as declared: "1/8", "~0.39774756" or "K(n, m)"
    best: list[BestConstant] = []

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
    terms: dict[str, str] = {}  # the words and symbols that its claims share, and what they mean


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
