"""Names a claim or a plot so that another process can load it, and says when a file is loading."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from verify.language.claims import DECLARED
from verify.loading.loader import Root, adopt, load_module

# Each is told the name of a file as it starts to load, and "" once it has loaded.
loading_listeners: list[Callable[[str], None]] = []


@dataclass(frozen=True)
class Address:
    """Where a worker finds a claim or a plot."""

    root: Root
    file: str
    index: int  # among the file's declarations


def declaration(address: Address) -> Any:
    return getattr(load_module(adopt(address.root), address.file), DECLARED)[address.index]


@contextmanager
def loading(file: str) -> Iterator[None]:
    """The time that a file takes to load is no claim's, and a hang there can be named."""
    for listener in loading_listeners:
        listener(file)
    yield
    for listener in loading_listeners:
        listener("")
