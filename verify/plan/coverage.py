"""What the instances of an examination covered: which choices they missed, and how far they reached."""

import math
from collections.abc import Sequence
from decimal import ROUND_DOWN, Context

from verify.kernel.verdict import scant
from verify.language.limits import TESTED_TERMS
from verify.plan.case_record import CaseRecord
from verify.results import Reach, Verdict

WRITTEN_OUT = 10**9  # a smaller integer is given in full
SHOWN_DIGITS, SURE_DIGITS = 3, 10  # of any other number; and of the float that stands for it


def by_choice(cases: list[CaseRecord]) -> dict[tuple[str, str], list[int]]:
    """The cases of each value of each `Choice` or promoted integer."""
    groups: dict[tuple[str, str], list[int]] = {}
    for index, case in enumerate(cases):
        for choice in case.choices.items():
            groups.setdefault(choice, []).append(index)
    return groups


def unmet_choices(cases: list[CaseRecord]) -> dict[str, list[str]]:
    unmet: dict[str, list[str]] = {}
    for (name, value), group in by_choice(cases).items():
        if not any(cases[index].findings.met for index in group):
            unmet.setdefault(name, []).append(value)
    return unmet


def _needs_evidence(case: CaseRecord) -> bool:
    """One that is proved, shown to be empty, or states nothing needs none. One out of reach is named as such."""
    return not (case.unreached or case.findings.proved_by or case.findings.empty or (case.traced and not case.parts))


def lacking_choice(cases: list[CaseRecord], promoted: tuple[str, ...]) -> str:
    """Why some choice has no evidence, or "". A promoted integer is one value among many, as in any other range."""
    for (name, value), indices in by_choice(cases).items():
        group = [cases[index] for index in indices]
        if name in promoted or not any(map(_needs_evidence, group)):
            continue
        if weakness := scant([case.findings for case in group]):
            return f"at {name} = {value}, {weakness}"
        if not any(case.findings.met for case in group):
            return (
                f"no instance that was tried met the hypotheses at {name} = {value}; "
                "build them into the domain, or leave that choice out"
            )
    return ""


def untried(engines: Sequence[str], cases: list[CaseRecord]) -> str:
    """Why nothing short of a proof can be evidence with these engines, or ""."""
    searched = "search" in engines and any(case.findings.met for case in cases)
    if searched or "enumerate" in engines or "sample" in engines:
        return ""
    return "it was not proved, and these engines tried next to no instances; add enumerate or sample to --engines"


def reach(cases: list[CaseRecord], variables: Sequence[str]) -> dict[str, Reach]:
    """Over the cases that are not proved."""
    reaches = [case.findings.held.reach for case in cases if not case.findings.proved_by]
    ends = {name: [end for found in reaches for end in found.get(name, ())] for name in variables}
    return {
        name: Reach(_text(min(found)), _text(max(found)), _smallest(cases, name))
        for name, found in ends.items()
        if found
    }


def _smallest(cases: list[CaseRecord], name: str) -> str:
    """Rounded up to a power of ten, so that it never claims a longer reach."""
    least = min((case.smallest[name] for case in cases if name in case.smallest), default=1.0)
    return f"1e{math.ceil(round(math.log10(least), SURE_DIGITS))}" if least < 1 / WRITTEN_OUT else ""


def _text(number: float) -> str:
    """Rounded toward zero, so that it never claims a longer reach."""
    if number.is_integer() and abs(number) < WRITTEN_OUT:
        return str(int(number))
    short = Context(SHOWN_DIGITS, ROUND_DOWN).create_decimal(f"{number:.{SURE_DIGITS}g}")
    return f"{float(short):g}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")


def limit_terms(cases: list[CaseRecord], verdict: Verdict) -> int:
    """A run tests only the beginning of a limit, so even an instance that it passes may be a counterexample."""
    return TESTED_TERMS if verdict != "proved" and any(case.findings.endless for case in cases) else 0
