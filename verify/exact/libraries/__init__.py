"""The library functions that are known to be exact, a file for each library.

Each file has `form_of(function)`. It gives the function itself if it only moves values about, a wrapper if its
results need `admit`, an exact form of our own if it would round or wrap, and None if it is not on the list.
"""

from types import FunctionType
from typing import Any

_listed: list[Any] = []  # kept, so that each id stays its own


def named(library: Any, names: str) -> list[Any]:
    """Those that this version of the library has."""
    return [getattr(library, name) for name in names.split() if hasattr(library, name)]


def _name_after(function: Any, form: Any) -> None:
    """Python names a function when it is given an option that it lacks, and our private names would mean nothing."""
    is_ours = isinstance(form, FunctionType) and form.__module__.startswith(__name__)
    if is_ours and (form.__qualname__.startswith("_") or "<" in form.__qualname__):
        form.__qualname__ = f"the exact form of {function.__name__}"


def by_identity(forms: dict[Any, Any]) -> dict[int, Any]:
    _listed.extend(forms)
    for function, form in forms.items():
        _name_after(function, form)
    return {id(function): form for function, form in forms.items()}
