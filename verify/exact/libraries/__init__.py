"""The library functions that are known to be exact, a file for each library.

Each file has `form_of(function)`. It gives the function itself if it only moves values about, a wrapper if its
results need `admit`, an exact form of our own if it would round or wrap, and None if it is not on the list.
"""

from typing import Any

_listed: list[Any] = []  # kept, so that each id stays its own


def named(library: Any, names: str) -> list[Any]:
    """Those that this version of the library has."""
    return [getattr(library, name) for name in names.split() if hasattr(library, name)]


def by_identity(forms: dict[Any, Any]) -> dict[int, Any]:
    _listed.extend(forms)
    return {id(function): form for function, form in forms.items()}
