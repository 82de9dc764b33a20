"""The numbers that a loop carries from pass to pass. Each becomes a new sequence: its value before each pass.

The goal assumes the first term of each sequence, and how each term follows from those before. That loses nothing,
because every term has a value in the kernel, so there are such sequences whatever the claim's variables are.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verify.terms.binders import Argument, bind, entry, replacing, variables
from verify.terms.term import ENDLESS, Term, equal
from verify.trace.every_size.values import Refused


class Recurrence(NamedTuple):
    """Of one loop. Its `steps` read the sequences at `position` alone, and give their terms at the next."""

    sequences: tuple[Term, ...]
    starts: tuple[Term, ...]
    position: Term
    steps: tuple[Term, ...]

    def definition(self) -> Iterator[Term]:
        for sequence, start, step in zip(self.sequences, self.starts, self.steps):
            yield equal(entry(sequence, 0), start)
            yield bind("every", ENDLESS, self.position, equal(entry(sequence, self.position + 1), step))

    def require_closed(self, outer: Sequence[Term | None]) -> None:
        """One sequence cannot stand for a different one in each pass of a loop around its own."""
        if any(not variables(term).isdisjoint(outer) for term in (*self.starts, *self.steps)):
            raise Refused("a loop carries a value that depends on the pass of a loop around it")

    def is_like(self, other: "Recurrence") -> bool:
        """Whether they define the same sequences, as two calls of one function do."""
        if self.starts != other.starts:
            return False
        pairs = zip(self.sequences, other.sequences)
        put = replacing(Argument(own, (self.position,), entry(theirs, self.position)) for own, theirs in pairs)
        return list(map(put, self.definition())) == list(other.definition())
