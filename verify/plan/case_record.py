"""What is known of one case so far, as plain data that units report back."""

from dataclasses import dataclass, field

from verify.kernel.theorem import Theorem
from verify.kernel.verdict import Findings
from verify.meaning.outlines import Outline
from verify.results import Obligation, Problem, Slack


def dominates(size: dict[str, int], other: dict[str, int]) -> bool:
    return size.keys() == other.keys() and all(size[name] >= other[name] for name in size)


@dataclass
class CaseRecord:
    """A first look at one case. Later stages add to it."""

    findings: Findings = field(default_factory=Findings)
    choices: dict[str, str] = field(default_factory=dict)  # the values of its `Choice`s and promoted integers
    empty: str = ""  # why its domain has no value
    unreached: str = ""
    untraced: Problem | None = None
    traced: bool = False
    hinted: bool = False  # its trace has steps or citations
    outline: Outline | None = None  # of its trace
    parts: list[str] = field(default_factory=list)  # of its trace
    steerable: list[str] = field(default_factory=list)
    hypotheses: list[str] = field(default_factory=list)

    count: float | None = None  # about how many instances; infinite if finite but unknown, None if infinite
    regular: bool = True
    only_simplest: bool = False  # no sampling or search, since a random instance may take too long
    weights: int = 0
    reach: int = 1  # how many settings of its weights the sampler has
    run_cost: float = 1.0
    batch_cost: float | None = None
    tape_cost: float = 0.0

    position: int = 0  # of enumeration
    height: int | None = None
    ended: bool = False
    sampled: int = 0
    smallest: dict[str, float] = field(default_factory=dict)  # the least size of each real that held, other than 0
    certificate: bytes | None = None
    stopped: dict[str, str] = field(default_factory=dict)  # why each prover that tried it found no proof

    def advance(self, span: range, findings: Findings, position: int, height: int | None, ended: bool) -> None:
        """Takes in the next stretch of enumeration. One that stopped short ends it, so none is ever skipped."""
        if self.ended:
            self.findings.failures = findings.failures | self.findings.failures
            return
        assert span.start == self.position
        self.findings.add(findings)
        if height is not None and not self.findings.gaps:
            self.height = height
        self.position, self.ended = position, ended or position < span.stop

    def affordable(self, work: float, listed: bool = False) -> int:
        """How many instances this much work pays for. Domains that follow each other are listed off the tape."""
        if self.batch_cost and (self.regular or not listed):
            return int(max((work - self.tape_cost) / self.batch_cost, work / self.run_cost))
        return int(work / self.run_cost)

    def cost(self, instances: float) -> float:
        return min(instances * self.run_cost, self.tape_cost + instances * (self.batch_cost or self.run_cost))


@dataclass
class WholeProof:
    """What came of trying to prove a claim at once, and not case by case."""

    goal: str = ""  # the digest of the whole claim
    theorem: Theorem | None = None
    certificate: bytes | None = None
    obligation: Obligation | None = None  # what is left open, if there is no theorem
    stalled: bool = False  # the solver ran on past its work, and was stopped

    @property
    def proved_by(self) -> Theorem | None:
        return self.theorem if self.theorem and self.theorem.goal == self.goal else None


@dataclass
class Closest:
    """The tightest instance that a search found for one part in one case."""

    margin: float
    weights: list[list[int]]  # its own, then other good starting points
    slack: Slack | None
    excused: bool = False  # it meets no bound, so it serves only as a start
