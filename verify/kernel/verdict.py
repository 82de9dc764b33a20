"""Settles a verdict from what was found. No other module issues one."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from verify.kernel.tally import Tally
from verify.kernel.theorem import Theorem, by_enumeration
from verify.results import HOLDING, ClaimResult, Example, Trust, Verdict

FAILURES: tuple[Verdict, ...] = ("error", "refuted", "undefined")  # the first outranks the others
# The failure of a claim that depends on the labels of unlabelled graphs: an error, short of a witness.
LABELS = "labels"
OUTNUMBERED = 10  # open instances for each decided one, past which next to nothing was decided
HANDFUL = 10  # of instances
NOT_YET_MET = "no instance met the hypotheses at the sizes that were tried; start Sizes where they can be met"


@dataclass
class Findings:
    """What is known of one case."""

    goal: str = ""  # its digest
    listed: int = 0  # enumerated instances that met the hypotheses and held
    drawn: int = 0  # the same from sampling and search, repeats included
    plain: int = 0  # those of both kinds that a plain run decided
    held: Tally = field(default_factory=Tally)  # the distinct ones of both kinds
    tied: Tally = field(default_factory=Tally)
    relisted: bool = False  # enumeration may meet an instance twice
    ties: int = 0
    listed_ties: int = 0
    strict_ties: int = 0
    unsettled: int = 0
    gaps: int = 0  # enumerated instances that were ties, or left unsettled
    exhausted: bool = False  # enumeration reached the end of a finite domain
    failures: dict[str, Example] = field(default_factory=dict)  # the first confirmed one of each kind
    proof: Theorem | None = None  # from a prover: every step holds on the whole domain
    empty: Theorem | None = None  # from a prover: nothing meets the hypotheses
    doubt: str = ""  # a solver's point that could not be confirmed
    hidden: str = ""  # a tie, or an irrational end, where the claim seems to fail
    # Those that plain runs stated, in order, and whether one of these runs held.
    parts: dict[str, bool] = field(default_factory=dict)
    hypotheses: dict[str, None] = field(default_factory=dict)
    trusted: set[str] = field(default_factory=set)  # the functions marked as trusted that its runs called
    endless: bool = False  # a run stated a limit, and tested only its beginning
    # The claims that its runs cited and called, each by its module and its place there.
    cites: set[tuple[str, int]] = field(default_factory=set)
    calls: set[tuple[str, int]] = field(default_factory=set)

    def add(self, later: "Findings") -> None:
        for name in ("listed", "drawn", "plain", "ties", "listed_ties", "strict_ties", "unsettled", "gaps"):
            setattr(self, name, getattr(self, name) + getattr(later, name))
        self.failures = later.failures | self.failures
        self.held.add(later.held)
        self.tied.add(later.tied)
        self.parts |= {name: held or self.parts.get(name, False) for name, held in later.parts.items()}
        self.hypotheses |= later.hypotheses
        self.trusted |= later.trusted
        self.cites |= later.cites
        self.calls |= later.calls
        self.endless |= later.endless
        self.exhausted |= later.exhausted
        self.proof, self.empty = self.proof or later.proof, self.empty or later.empty
        self.doubt, self.hidden = self.doubt or later.doubt, self.hidden or later.hidden

    @property
    def broken(self) -> bool:
        """There is a witness that ends the search. An undefined one does not, since a refutation outranks it."""
        return "refuted" in self.failures or "error" in self.failures

    @property
    def starved(self) -> bool:
        """Enumeration passed over instances for want of plain runs, and found no witness."""
        return self.gaps > self.listed_ties and not self.broken

    @property
    def _all_listed(self) -> bool:
        """Each instance once. If so, any other is a repeat."""
        return self.exhausted and self.gaps == self.listed_ties and not self.relisted

    @property
    def met(self) -> bool:
        """Some instance met the hypotheses and held."""
        return bool(self.listed or self.drawn)

    @property
    def instances(self) -> int:
        """The distinct ones that held; never too many."""
        if self._all_listed:
            return self.listed
        count = max(self.held.count, 0 if self.relisted else self.listed, int(self.met))
        return min(count, self.listed + self.drawn)

    @property
    def counted_exactly(self) -> bool:
        return self._all_listed or (self.held.exact and not self.relisted and self.held.count == self.instances)

    @property
    def distinct_ties(self) -> int:
        return self.listed_ties if self._all_listed else max(self.tied.count, min(self.ties, 1))

    @property
    def proved_by(self) -> Theorem | None:
        """The theorem that the claim holds in this case."""
        if self.endless:
            return None
        theorem = by_enumeration(self.goal, self.exhausted, self.gaps) or self.proof
        return theorem if theorem and theorem.goal == self.goal and not self.failures else None

    @property
    def emptied_by(self) -> Theorem | None:
        """For a case in which no instance was met: the theorem that there is none."""
        return by_enumeration(self.goal, self.exhausted, self.gaps) or self.empty


def trusts_of(theorems: Iterable[Theorem | None]) -> list[Trust]:
    return sorted({trust for theorem in theorems if theorem for trust in theorem.trusts})


@dataclass
class Judgement:
    verdict: Verdict
    reason: str = ""
    trusts: list[Trust] = field(default_factory=list)
    witness: Example | None = None
    case: int = 0  # of the witness


def scant(cases: list[Findings]) -> str:
    """Why these cases are no evidence, if next to nothing in them was decided."""
    if any(case.met for case in cases):
        cases = [case for case in cases if not case.proof]  # ties do not weaken a proof
    instances, passes = sum(case.instances for case in cases), sum(case.listed + case.drawn for case in cases)
    # What floats left open is taken to be ties as often as the plain runs were.
    likely_ties = sum(case.ties + case.unsettled * case.ties / (case.ties + case.plain or 1) for case in cases)
    if likely_ties > OUTNUMBERED * passes or sum(case.distinct_ties for case in cases) > OUTNUMBERED * instances:
        return (
            f"{'nearly ' * bool(passes)}every instance was a tie: no precision shows irrational sides to be equal; "
            "state the equation in rational terms, or as abs(a - b) < 1e-30"
        )
    if instances < HANDFUL and sum(case.unsettled for case in cases) > OUTNUMBERED * passes:
        return (
            f"{'next to ' * bool(passes)}no instance could be decided within the budget; "
            "raise --effort, or build a hypothesis that is seldom met into the domain"
        )
    return ""


def settle(
    cases: list[Findings],
    cut_short: str = "",
    unreached: str = "",
    untried: str = "",
    lacking: str = "",
    open_ended: bool = False,
    whole: Theorem | None = None,
) -> Judgement:
    """`cases` covers the declared domain, smallest first; or only its first sizes, if it is `open_ended`.

    `whole` is a theorem about all of it at once. The others are reasons, if there are any: what ended the work
    early, what kept a size out of reach, why no instances were looked for, and which choice or part has no evidence.
    """
    for kind in (*FAILURES, LABELS):
        for index, case in enumerate(cases):
            if kind in case.failures:
                return Judgement(kind if kind in FAILURES else "error", witness=case.failures[kind], case=index)
    proofs = [case.proved_by for case in cases]
    proved = bool(cases) and None not in proofs and not open_ended
    open_cases = [case for case in cases if not case.proved_by]
    met = any(case.met for case in cases)
    if whole and met:
        return Judgement("proved", trusts=trusts_of([whole]))
    if proved and met:
        return Judgement("proved", trusts=trusts_of(proofs))
    if cut_short:
        return Judgement("undecided", cut_short)
    if doubts := [case.doubt for case in (open_cases if met else cases) if case.doubt]:
        return Judgement("undecided", doubts[0])
    if any(case.strict_ties for case in open_cases):
        return Judgement("undecided", "a strict conclusion was a tie, and would be false if its sides are equal")
    if hidden := [case.hidden for case in open_cases if case.hidden]:
        return Judgement("undecided", hidden[0])
    if weakness := (untried or lacking or scant(cases)) if met else (scant(cases) or unreached):
        return Judgement("undecided", weakness)
    if met:
        return Judgement("tested")
    empties = [case.emptied_by for case in cases]
    if proved and None not in empties:
        trusts = trusts_of([*proofs, *empties])
        return Judgement("vacuous", "no instance meets the hypotheses and states something", trusts)
    if untried or open_ended:  # a hypothesis such as n >= 1000 may be met further out
        return Judgement("undecided", untried or NOT_YET_MET)
    return Judgement("vacuous", "no instance that was tried met the hypotheses and stated something")


def mismatch(result: ClaimResult) -> str:
    """Why the result is not what the claim declares, or "" if it is."""
    flaw = result.flaw
    if flaw is None and result.verdict in ("refuted", "undefined"):
        return f"it is {result.verdict}, and declares no flaw"
    if flaw is None:
        return "" if result.verdict in HOLDING else "it is neither proved nor tested"
    if result.verdict != flaw.expects:
        return f"its flaw expects {flaw.expects}, but it is {result.verdict}"
    failing = [part for part in result.stated_parts if part.verdict == "refuted"]
    if flaw.where and flaw.expects == "refuted" and set(flaw.where) != {part.name for part in failing}:
        found = ", ".join(part.name or "an unnamed statement" for part in failing)
        return f"its flaw is declared at {', '.join(flaw.where)}, but it fails at {found}"
    if flaw.kind == "equality" and not result.fails_only_by_equality:
        return "its flaw is declared as equality, but the non-strict form was not found to hold"
    return ""
