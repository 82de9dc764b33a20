"""What a prover is: a function from a goal to an attempt, and how much work it may take."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from verify.kernel.proofs import Proof
from verify.terms.goal import Goal

# Reasons for stopping that several provers give.
TOO_LARGE, TOO_DEEP, OUT_OF_WORK = "the goal is too large for it", "the goal is nested too deeply", "the work ran out"
NOT_BORNE_OUT = "a rough numerical check did not bear it out, so no proof was tried"


@dataclass
class Attempt:
    proof: Proof | None = None  # for the kernel to check; None says nothing about the goal
    spent: int = 0  # in units of about a microsecond, counted and never timed
    stopped: str = ""  # why there is no proof, in a few words
    point: list[Fraction] | None = None  # where the goal seems to fail, in the order of its variables
    rounded: bool = False  # that point stands for an irrational one


Method = Callable[[Goal, int], Attempt]  # a goal, and the work that it may spend


@dataclass(frozen=True)
class Prover:
    """Its amounts of work are those at standard effort."""

    name: str
    attempt: Method
    per_case: int = 400_000
    per_claim: int = 2_000_000
    to_waste: int = 2_000_000  # of that, on the cases that it fails to prove
    early: bool = False  # it goes before the longer enumerations
    stalls: bool = False  # it may ignore its limit, so each attempt is made where it can be killed
