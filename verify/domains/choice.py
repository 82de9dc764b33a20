"""`Choice`, and the labels under which its options are stored."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain
from typing import Any

from verify.domains.base import Coverage, Domain, EmptyDomain, Knob, Weights, describe
from verify.numbers.formulas import as_computed
from verify.numbers.state import FIRST_LENGTH
from verify.numbers.text import TooLong, to_text, true_digits
from verify.numbers.values import Ball, Q
from verify.usercode.copies import frozen, original
from verify.usercode.reach import is_graph
from verify.usercode.sources import public

SHOWN_OPTIONS, LONGEST_FORMULA, LABEL_DIGITS = 12, 40, 15
MAX_REMEMBERED = 1024
# A domain that follows other variables makes new options at each call, and some are told apart only by their place.
_places: dict[int, tuple[Any, int]] = {}  # by id: the latest such options, each with its place


class Choice(Domain):
    """One of these objects. The claim is traced once for each."""

    structural = True

    def __init__(self, *options: Any) -> None:
        if not options:
            raise EmptyDomain("Choice() is empty: give it at least one value.")
        self.options = [_fixed(option) for option in options]
        labels = list(map(_label, self.options))
        self.labels = _numbered(labels)
        self.ambiguous = self.labels != labels  # some options are told apart by identity alone
        for place, option in enumerate(self.options if self.ambiguous else ()):
            _places[id(original(option))] = option, place
            if len(_places) > MAX_REMEMBERED:
                del _places[next(iter(_places))]

    def knobs(self) -> list[Knob]:
        return [Knob(0, len(self.options) - 1)]

    def build(self, weights: Weights) -> Any:
        return self.options[weights[0]]

    def weights(self, value: Any) -> list[int]:
        given = original(value)
        for place, option in enumerate(self.options):
            if option is value or (self.ambiguous and original(option) is given):
                return [place]
        label, (_, place) = repr(_label(value)), _places.get(id(given), (None, len(self.options)))
        if place < len(self.options) and repr(_label(self.options[place])) == label:
            return [place]
        return [[repr(label) for label in self.labels].index(label)]

    def encode(self, value: Any) -> Any:
        return self.labels[self.weights(value)[0]]

    def decode(self, stored: Any) -> Any:
        for label, option in chain(zip(self.labels, self.options), self._as_first_released()):
            if repr(label) == repr(stored) or (type(stored) is int and label == str(stored)):
                return option
        raise ValueError(f"{stored!r:.60} is not one of {self}")

    def _as_first_released(self) -> Iterator[tuple[Any, Any]]:
        """A results file from 0.1.0 has bare digits for an irrational number, and no direction for a graph."""
        yield from zip(_numbered([_label(option, brief=True) for option in self.options]), self.options)

    def read(self, given: Any) -> Any:
        for label, option in zip(self.labels, self.options):
            if option is given or (isinstance(given, str) and given.strip() == str(label)):
                return option
        with suppress(ValueError):
            return super().read(given)
        raise ValueError(f"{given!r:.60} is not one of {self}")

    def coverage(self) -> Coverage:
        return Coverage("Choice", options=tuple(map(str, self.labels)))

    def __repr__(self) -> str:
        more = [f"... {len(self.labels)} in all"] if len(self.labels) > SHOWN_OPTIONS else []
        return describe("Choice", *self.labels[:SHOWN_OPTIONS], *more)


def _fixed(option: Any) -> Any:
    if is_graph(option):
        return frozen(option)
    if type(option) is tuple and any(map(is_graph, option)):
        return tuple(map(_fixed, option))
    return Q(option) if isinstance(option, Fraction) else option


def _numbered(labels: list[Any]) -> list[Any]:
    seen: Counter[str] = Counter()
    numbered = []
    for label in labels:
        seen[repr(label)] += 1
        numbered.append(label if seen[repr(label)] == 1 else f"{label} #{seen[repr(label)]}")
    return numbered


def _label(option: Any, brief: bool = False) -> Any:
    if option is None or isinstance(option, bool | str):
        return option
    is_long = type(option) is Q and option.value.height_bits() > FIRST_LENGTH  # a ball, at the first precision
    if (is_long or isinstance(option, Ball)) and not brief:
        return _formula_or_digits(option)
    if type(option) in (int, Q):
        return to_text(option)
    if isinstance(option, list | tuple):
        inner = ", ".join(str(_label(item, brief)) for item in option)
        return f"[{inner}]" if isinstance(option, list) else f"({inner})"
    if is_graph(option):
        link = "->" if option.is_directed() and not brief else "-"
        edges = ", ".join(f"{a}{link}{b}" for a, b in option.edges())
        return f"graph on {len(option)} vertices with " + (f"edges {edges}" if edges else "no edges")
    return getattr(option, "__name__", None) or public(repr(option))


def _formula_or_digits(x: Any) -> str:
    with suppress(TooLong, RecursionError):
        if isinstance(x, Ball) and (formula := as_computed(x)) and len(formula) <= LONGEST_FORMULA:
            return formula
    return f"~{true_digits(x, LABEL_DIGITS)}"
