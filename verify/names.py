"""Names and ids: how they are read, taken apart and listed."""

import unicodedata
from collections.abc import Sequence

# Wider than \w, which leaves out combining accents.
NAME = r"(?:[A-Za-z0-9_]|[^\x00-\x7f\s])+"


def as_python_reads(name: str) -> str:
    """
    >>> as_python_reads("\N{GREEK LUNATE EPSILON SYMBOL}") == "\N{GREEK SMALL LETTER EPSILON}"
    True
    """
    return unicodedata.normalize("NFKC", name)


def with_python_name(identity: str) -> str:
    """In an id, only the function's name has been read by Python."""
    group, dot, name = identity.rpartition(".")
    return group + dot + as_python_reads(name)


def group_of(identity: str) -> str:
    return identity.rpartition(".")[0]


def function_of(identity: str) -> str:
    return identity.rpartition(".")[2]


def at_most(count: int, names: Sequence[str]) -> str:
    """The first few, with dots for any others."""
    return ", ".join(names[:count]) + ", ..." * (len(names) > count)
