"""How much work each stage may spend on one claim. A unit is about a microsecond, but is counted, never timed."""

from dataclasses import astuple, dataclass

from verify.results import Effort

SCALES: dict[Effort, float] = {"quick": 0.2, "standard": 1, "deep": 12}
UNIT_WORK = 250_000  # long jobs are cut into units of about this much, to share among the workers


@dataclass(frozen=True)
class Budget:
    survey: float = 60_000  # the first look at every case
    enumerate: float = 150_000
    exhaust: float = 15_000_000  # to finish a finite domain
    sample: float = 200_000
    tapes: float = 2_000_000  # to make the tapes that sampling runs on
    search: float = 450_000  # for each round
    glance: float = 60_000  # a short search before the provers
    shrink: float = 1_200_000
    provers: float = 1  # times the work that each prover declares
    any_prover: float = 30_000_000  # the most for one prover on one claim

    def scaled(self, factor: float) -> "Budget":
        return Budget(*(amount * factor for amount in astuple(self)))
