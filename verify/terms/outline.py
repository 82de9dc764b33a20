"""A goal for every size, with what its author said about the proof. Nothing but the goal is believed."""

from dataclasses import dataclass
from typing import NamedTuple

from verify.terms.binders import Argument, Scope
from verify.terms.goal import Goal


class Use(NamedTuple):
    """A lemma at some terms, throughout some scopes. It applies once so many of the goal's steps have passed."""

    position: int
    lemma: "Outline"
    arguments: tuple[Argument, ...]
    scopes: tuple[Scope, ...] = ()


@dataclass(frozen=True, eq=False)
class Outline:
    goal: Goal
    uses: tuple[Use, ...] = ()
    asides: frozenset[int] = frozenset()  # the steps that only serve its own proof, and are not worth citing
