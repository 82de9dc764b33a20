"""What every rule needs in order to check a proof. A proof is JSON, and nothing in it is believed."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec

from verify.results import Trust
from verify.terms.binders import BINDERS
from verify.terms.goal import Goal
from verify.terms.term import Term

MAX_PROOF_BYTES = 200_000_000
Proof = dict[str, Any]  # its member "by" names a rule, and the others are for that rule
Part = TypeVar("Part")


class Rejected(Exception):
    """The proof does not prove the goal. That says nothing about the goal itself."""


class Work:
    """Counts work in units of about a microsecond, and stops it at a limit."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0

    def charge(self, units: int) -> None:
        if self.spent + units > self.limit:
            raise Rejected("the proof takes too much work")
        self.spent += units


class Rule(NamedTuple):
    # Returns if the proof shows the goal, given the subgoals that it passes to `Checking.require`. Else Rejected.
    check: Callable[[Goal, Proof, "Checking"], None]
    trusts: Trust | None
    reads_hints: bool = False  # any other rule might take a hint for shown, or for a hypothesis


class Checking:
    """The check of one proof, and all that it has relied on so far."""

    def __init__(self, rules: Mapping[str, Rule], lemmas: Mapping[str, Any], work: Work) -> None:
        """`lemmas` are the theorems that may be cited, by the digests of their goals."""
        self.rules, self.lemmas, self.work = rules, lemmas, work
        self.trusts: set[Trust] = set()
        self.cites: set[str] = set()

    def require(self, goal: Goal, proof: Any) -> None:
        if type(proof) is not dict or type(proof.get("by")) is not str or proof["by"] not in self.rules:
            raise Rejected("a proof names no rule")
        rule = self.rules[proof["by"]]
        if goal.has_hints and not rule.reads_hints:
            raise Rejected("the goal has hints, which this rule does not read")
        rule.check(goal, proof, self)
        if rule.trusts:
            self.trusts.add(rule.trusts)

    def cite(self, goal: Goal) -> None:
        """Requires that this very goal is a theorem already."""
        if goal.digest not in self.lemmas:
            raise Rejected("it cites what has not been proved")
        self.cites.add(goal.digest)
        self.trusts |= self.lemmas[goal.digest].trusts


def as_list(data: Any, length: int | None = None) -> list[Any]:
    if type(data) is not list or length not in (None, len(data)):
        raise Rejected("a list is missing, or has the wrong length")
    return data


def as_index(data: Any, count: int) -> int:
    if type(data) is not int or not 0 <= data < count:
        raise Rejected("an index is not an integer in range")
    return data


def as_indices(data: Any, count: int) -> list[int]:
    return [as_index(index, count) for index in as_list(data)]


def with_proofs(parts: Iterable[Part], proofs: Any) -> Iterator[tuple[Part, Any]]:
    """Each thing that is left to show, with its own proof. None may go without."""
    parts = list(parts)
    return zip(parts, as_list(proofs, len(parts)))


def one_step(goal: Goal) -> tuple[list[Term], Term]:
    """The domain and the hypotheses of a goal that has one thing to prove, and that thing."""
    if not goal.steps or goal.steps[-1].kind == "assume" or any(step.kind != "assume" for step in goal.steps[:-1]):
        raise Rejected("the rule needs a goal whose last step alone is to be proved")
    return [*goal.domain, *(step.condition for step in goal.steps[:-1])], goal.steps[-1].condition


def refuse_binders(terms: Iterable[Term]) -> None:
    if any(term.operation in BINDERS or term.operation == "bound" for term in terms):
        raise Rejected("the goal has a sum or a product of any length")


def packed(proof: Proof) -> bytes:
    """As it is stored: a *certificate*."""
    return gzip.compress(msgspec.json.encode(proof), 1, mtime=0)


def unpacked(certificate: bytes) -> Proof:
    try:
        return msgspec.json.decode(gzip.GzipFile(fileobj=io.BytesIO(certificate)).read(MAX_PROOF_BYTES), type=Proof)
    except (OSError, EOFError, zlib.error, msgspec.DecodeError, RecursionError) as error:
        raise Rejected(f"it is damaged ({error})") from None
