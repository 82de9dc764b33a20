"""Confirms a stored instance: decodes it, checks its domain, and runs the claim's own function on it."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from verify.errors import ClaimError, Disagreement, UsageError
from verify.instances.evaluate import Run, attempt, evaluate, has_tie, holds
from verify.instances.space import Point, SizeRanges, decode
from verify.kernel.verdict import FAILURES
from verify.language.claims import Claim
from verify.language.comparisons import Comparison
from verify.language.hints import FailedStep
from verify.language.recorder import Recorder
from verify.language.statements import Entry
from verify.language.variants import UNCHANGED, Variant
from verify.numbers.state import PRECISIONS, Undefined, precision, state
from verify.numbers.text import decimal, shown
from verify.numbers.values import Ball, Q
from verify.results import FAILING, Check, Evidence, Number, Problem, Values
from verify.usercode.sources import place, public, user_frames

MAX_CHECKS = 40
MAX_MESSAGE, MAX_EXACT = 2000, 40  # characters: of an error; of a noted fraction
FEWEST_DIGITS, MANY_DIGITS = 8, 512  # of a side
MAX_NOTE = 400  # entries of an array, or characters of anything else
KINDS: dict[str, Any] = {"assume": "hypothesis", "state": "statement", "have": "step"}

# Each is told the outcome and the values of every instance that is confirmed to fail.
failure_listeners: list[Callable[[str, Values], None]] = []


def confirm(claim: Claim, stored: Values, sizes: SizeRanges, variant: Variant = UNCHANGED) -> Evidence:
    """What happens at this instance. Raises OutsideDomain."""
    decode(claim, stored, sizes)

    def build() -> Point:
        return decode(claim, stored, sizes)

    decisions = state.decisions = []
    try:
        run = evaluate(claim, build, variant)
    finally:
        state.decisions = None
    for listener in failure_listeners if run.outcome in FAILURES else ():
        listener(run.outcome, stored)
    evidence = Evidence(run.outcome)
    if decisions and run.outcome in FAILING:
        from verify.instances.second_opinion import concur

        concur(decisions, run.bits)
        evidence.second_opinion = True
    if run.outcome in ("error", "undefined") and run.ending is not None:
        evidence.problem = problem(run.ending, claim)
    explained = _explain(run, build)
    with precision(max(explained.bits, PRECISIONS[1])):
        evidence.checks = _checks(explained.recorder.entries + explained.recorder.hints.steps)
        evidence.notes = {name: readable(value) for name, value in explained.recorder.notes.items()}
    return evidence


def noted(claim: Claim, build: Callable[[], Point], variant: Variant) -> dict[str, Any]:
    """The values that the claim notes at this instance."""
    return _explain(evaluate(claim, build, variant), build).recorder.notes


def problem(error: BaseException, claim: Claim) -> Problem:
    ours = isinstance(error, ClaimError | UsageError | Undefined | Disagreement)
    message = str(error) if ours else f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, FailedStep) and error.line:
        return Problem(message, [place(*error.line)])
    frames = user_frames(error) or [place(claim.code.co_filename, claim.code.co_firstlineno)]
    return Problem(public(message)[:MAX_MESSAGE], frames)


def _explain(run: Run, build: Callable[[], Point]) -> Run:
    """The same run with the sides of its comparisons and their lines, if that changes nothing else."""
    state.detailed, profiler = True, sys.getprofile()
    try:
        for bits in PRECISIONS[PRECISIONS.index(run.bits) :]:
            recorder = Recorder(run.recorder.claim, run.recorder.variant)
            with precision(bits):
                sys.setprofile(recorder.follow_lines)
                detailed = attempt(recorder, build)
                sys.setprofile(profiler)
            if not has_tie(detailed):
                break
    finally:
        state.detailed = False
    same = all(
        (a.kind, a.name) == (b.kind, b.name) and holds(a.value) in (None, holds(b.value))
        for a, b in zip(run.recorder.entries, recorder.entries)
    )
    return detailed if same and detailed.outcome == run.outcome else run


def _rank(entry: Entry) -> tuple[int, bool, float]:
    if isinstance(entry.value, Comparison):
        return entry.value.rank()[0], bool(entry.value.loosely), 1.0 if entry.value.vanishes else entry.value.margin()
    return 2 * entry.value, entry.value, 1.0


def _checks(entries: list[Entry]) -> list[Check]:
    groups: dict[Any, list[Entry]] = {}
    for entry in entries:
        line = entry.line if entry.kind == "have" or not entry.name else None
        groups.setdefault((entry.kind, entry.name, line), []).append(entry)
    chosen = [min(group, key=_rank) for group in groups.values()]
    telling = sorted(range(len(chosen)), key=lambda i: holds(chosen[i].value) is True)[:MAX_CHECKS]
    return [_check(chosen[i]) for i in sorted(telling)]


def _check(entry: Entry) -> Check:
    value = entry.value
    check = Check(KINDS[entry.kind], entry.name, holds(value), link=entry.link)
    check.place = place(*entry.line) if entry.line else None
    if isinstance(value, Comparison):
        check.relation, (check.left, check.right) = value.relation, _sides(value)
        check.by_equality = value.holds is False and value.loosely is True
    return check


def _sides(comparison: Comparison) -> tuple[Number, Number]:
    """With enough digits to tell them apart, within reason."""
    digits = FEWEST_DIGITS
    if not comparison.gap().contains(0):
        while digits < MANY_DIGITS and decimal(comparison.left, digits) == decimal(comparison.right, digits):
            digits += digits // 2
    return shown(comparison.left, digits), shown(comparison.right, digits)


def readable(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, np.ndarray | list | tuple):
        return [readable(item) for item in value[:MAX_NOTE]] + ["..."] * (len(value) > MAX_NOTE)
    if type(value) in (int, Q) or isinstance(value, Ball):
        number = shown(value)
        return number.exact if number.exact and len(number.exact) <= MAX_EXACT else number.decimal
    if isinstance(value, Comparison):
        return "tie" if value.holds is None else str(value.holds)
    return public(str(value))[:MAX_NOTE]
