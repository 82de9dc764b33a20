"""What `Integers` and `Reals` have in common."""

from collections.abc import Callable
from typing import Any

from verify.domains.base import Coverage, Domain, Rule
from verify.domains.bounds import Bounds
from verify.domains.parsing import number
from verify.numbers.floats import float_remedy, is_infinite, is_rounded
from verify.numbers.text import to_text


class Number(Domain):
    """A single number between two ends."""

    lo: Any
    hi: Any
    lo_open = hi_open = False

    def _is_end(self, end: Any) -> bool:
        """A rounded float is none, and is noted as the domain's problem."""
        if end is None or is_infinite(end):
            return False
        if is_rounded(end):
            self.problem = f"An end of {type(self).__name__} is the float {end}. {float_remedy(end)}"
            return False
        return True

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.lo, self.hi, self.lo_open, self.hi_open)

    def rules(self) -> list[Rule]:
        return [self.bounds]

    def symbolic(self, name: str, variable: Callable[[str, bool], Any]) -> Any:
        return variable(name, self.integer)

    def encode(self, value: Any) -> Any:
        return to_text(value)

    def read(self, given: Any) -> Any:
        return self.decode(to_text(number(given)))

    def coverage(self) -> Coverage:
        only = tuple(str(rule) for rule in self.rules() if not isinstance(rule, Bounds))
        return Coverage("Integers" if self.integer else "Reals", self.bounds.encode(), only=only)
