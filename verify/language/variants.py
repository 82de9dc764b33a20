"""The changes to a claim that a diagnosis tries."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Variant:
    """A change to a claim, for diagnosis. A verdict is always about the unchanged claim."""

    ignored: frozenset[str] = frozenset()  # parts
    weakened: frozenset[str] = frozenset()  # parts whose < is read as <=
    dropped: str | None = None  # a hypothesis
    ends: frozenset[str] = frozenset()  # parts to add, each of which is what a chain adds up to
    unguarded: bool = False  # go on past a hypothesis that fails, to compare a trace with the rest
    hintless: bool = False  # test no step and no obligation
    constant: tuple[str, Fraction] | None = None  # another value for the constant of this name


UNCHANGED = Variant()
