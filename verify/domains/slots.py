"""Names a place in a point."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Slot:
    """A variable, or an entry or a row of one."""

    name: str
    index: tuple[int, ...] = ()

    def entry(self, index: tuple[int, ...]) -> "Slot":
        return Slot(self.name, self.index + index)

    def __str__(self) -> str:
        return self.name + (str(list(self.index)) if self.index else "")
