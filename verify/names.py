"""Reads a name that the user typed as Python reads one in a claim file."""

import unicodedata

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
