"""What there is to prove of a claim in one case."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, Literal, NamedTuple

from verify.terms.operations import OPERATIONS
from verify.terms.term import FALSE, TRUE, Term, decode, encode, subterms

DIGEST_BYTES = 16
HINTS = ("have", "cite")


class Variable(NamedTuple):
    name: str  # such as "p[0, 1]"
    term: Term


class Citation(NamedTuple):
    """Another claim in one of its cases, and the term that is put for each of its variables."""

    goal: "Goal"
    terms: tuple[Term, ...]


@dataclass(frozen=True)
class Step:
    """One thing that the claim's function did."""

    kind: Literal["assume", "defined", "state", "have", "cite"]
    condition: Term
    name: str = ""
    path: Term = TRUE  # a run comes to this step only where this holds; `condition` is true wherever it does not
    line: tuple[str, int] | None = field(default=None, compare=False)
    citation: Citation | None = None  # of a "cite" step, whose condition is TRUE


@dataclass(frozen=True)
class Goal:
    """It holds if, on the whole domain, each "defined" and "state" step is true wherever the "assume" steps before
    it are. A partial operation has its "defined" step before any step that uses its value. That must cover
    even a branch that is not taken, since the rules of analysis take every term for defined. So a trace writes a
    guarded root as sqrt(where(x >= 0, x, 1)).

    The "have" and "cite" steps are *hints*, and no part of what it says. `kernel/hints.py` puts them to use.
    """

    variables: tuple[Variable, ...] = ()
    domain: tuple[Term, ...] = ()  # conditions that, with which variables are integers, describe it exactly
    steps: tuple[Step, ...] = ()

    @cached_property
    def terms(self) -> list[Term]:
        """All that its conditions are made of, arguments first."""
        return subterms([*self.domain, *(step.condition for step in self.steps)])

    @property
    def term_digests(self) -> dict[Term, bytes]:
        digests: dict[Term, bytes] = {}
        for term in self.terms:
            parts = [digests[argument] for argument in term.arguments]
            if OPERATIONS[term.operation].commutative:
                parts.sort()
            value = "" if term.value is None else _spelt(term.value)
            digests[term] = _hash(f"{term.operation} {value} ".encode() + b"".join(parts))
        return digests

    @cached_property
    def digest(self) -> str:
        """The same for goals that differ only in names, lines, hints, and the order of the sides of + or *."""
        digests = self.term_digests
        lines = [_spelt(variable.term.value).encode() for variable in self.variables]
        lines += [b"domain " + digests[condition] for condition in self.domain]
        lines += [f"{step.kind} ".encode() + digests[step.condition] for step in self.without_hints().steps]
        return _hash(b"\n".join(lines)).hex()

    @property
    def has_hints(self) -> bool:
        return any(step.kind in HINTS for step in self.steps)

    def without_hints(self) -> "Goal":
        return replace(self, steps=tuple(step for step in self.steps if step.kind not in HINTS))

    def obligations(self) -> Iterator["Goal"]:
        """A goal for each step that is not a hypothesis. It assumes all that was assumed or shown defined before."""
        known: list[Step] = []
        for step in self.steps:
            if step.kind != "assume":
                yield replace(self, steps=(*known, step))
            if step.kind != "state":
                known.append(replace(step, kind="assume"))

    def emptiness(self) -> "Goal":
        """That no point comes to a statement, and none is lost on the way to an undefined operation."""
        steps: list[Step] = []
        for step in self.without_hints().steps:
            steps.append(replace(step, condition=~step.path) if step.kind == "state" else step)
            if step.kind == "state" and step.path is TRUE:
                return replace(self, steps=(*steps[:-1], Step("state", FALSE)))
        return replace(self, steps=tuple(steps))


def _spelt(value: object) -> str:
    """In hexadecimal, since Python refuses to write a long integer in decimal."""
    return " ".join(f"{part:x}" for part in (value if isinstance(value, tuple) else (value,)))


def _hash(content: bytes) -> bytes:
    return blake2b(content, digest_size=DIGEST_BYTES).digest()


def digest_of(description: str) -> str:
    """For a case that has no goal, because it could not be traced."""
    return _hash(description.encode(errors="backslashreplace")).hex()


def encode_goal(goal: Goal) -> dict[str, Any]:
    """As JSON: all that its digest depends on."""
    roots = [*(variable.term for variable in goal.variables), *goal.domain, *(step.condition for step in goal.steps)]
    kinds = ["variable"] * len(goal.variables) + ["domain"] * len(goal.domain) + [step.kind for step in goal.steps]
    return {"terms": encode(roots), "kinds": kinds}


def decode_goal(data: Any) -> Goal:
    """Raises ValueError."""
    if type(data) is not dict or type(data.get("kinds")) is not list:
        raise ValueError("it spells no goal")
    variables, domain, steps = [], [], []
    for kind, term in zip(data["kinds"], decode(data.get("terms")), strict=True):
        if kind == "variable" and term.operation in ("var", "array"):
            variables.append(Variable("", term))
        elif kind == "domain" and OPERATIONS[term.operation].condition:
            domain.append(term)
        elif kind in ("assume", "defined", "state") and OPERATIONS[term.operation].condition:
            steps.append(Step(kind, term))
        else:
            raise ValueError("a part of a goal is of the wrong kind")
    return Goal(tuple(variables), tuple(domain), tuple(steps))
