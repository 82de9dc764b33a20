"""A fact, with how the kernel can come to know it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from verify.kernel.every_size.normal import members
from verify.terms.term import FALSE, Term


@dataclass(frozen=True, eq=False)
class Fact:
    """With neither a move nor a refutation, the kernel knows it once it knows the parents."""

    condition: Term  # in normal form
    parents: tuple["Fact", ...] = ()
    move: tuple[Any, ...] = ()  # as the checker reads it, but with terms and outlines in place of their numbers
    refutation: "Fact | None" = None  # FALSE, from the negation of the condition
    quiet: bool = False  # the search has no use for its instances

    def split(self) -> list["Fact"]:
        if self.condition.operation not in ("and", "bool") or self.condition is FALSE:
            return [self]
        return [Fact(part, (self,), quiet=self.quiet) for part in members("and", self.condition)]


Known = dict[Term, Fact]  # by their conditions, none of which is an `and`


def knowing(known: Known, facts: Iterable[Fact]) -> Known:
    extended = known.copy()
    for fact in facts:
        for part in fact.split():
            if part.condition not in extended or extended[part.condition].quiet:
                extended[part.condition] = part
    return extended


def clash(facts: Iterable[Fact]) -> Fact:
    """FALSE, from facts that contradict each other with their atoms opaque. The last is the one to refute."""
    return Fact(FALSE, tuple(facts), ("leaf",))
