"""Constants and their best values, in words. Each sentence speaks only of the values that were tried."""

from decimal import Decimal

from verify.report import scope, values
from verify.report.tables import Table
from verify.results import BestConstant, Bracket, ClaimResult, Trial

NOTE = "Each verdict is about its own value alone. Nothing is claimed of the values between or beyond them."
SHORT_POINT = 100  # characters


def declared_text(claim: ClaimResult) -> str:
    return ", ".join(f"{name} = {text}" for name, text in claim.constants.items())


def evidence_text(trial: Trial) -> str:
    """The verdict at one value, and what it rests on."""
    sizes = scope.at_sizes(trial.sizes)
    trusting = f", trusting {scope.listed(trial.trusted)}" if trial.trusted else ""
    if trial.verdict == "proved":
        return f"proved{sizes} by {scope.listed(scope.TRUSTS[trust] for trust in trial.trusts)}{trusting}"
    if trial.verdict == "tested":
        instances = scope.counted(trial.instances, "instance")
        return f"only tested, with no counterexample in {instances}{sizes}{scope.limit_text(trial)}{trusting}"
    if trial.witness:
        failing = [check for check in trial.witness.evidence.checks if check.holds is False]
        equal = bool(failing) and all(check.by_equality for check in failing)
        return f"{trial.verdict} at a witness" + ", where the sides are equal" * equal
    return trial.verdict + (trial.reason and f" ({trial.reason})")


def _at(name: str, trial: Trial) -> str:
    return f"at {name} = {trial.value} it is {evidence_text(trial)}"


def headline(name: str, bracket: Bracket) -> str:
    span = " to ".join(end.value for end in bracket.ends)
    span = f", from {span}" if bracket.ends[1:] else span and f", as far as {span}"
    match bracket.state:
        case "bracketed" if bracket.holds and bracket.fails:
            holds = f"{bracket.holds.verdict} at {bracket.holds.value}{scope.limit_text(bracket.holds)}"
            return f"fails at {name} = {bracket.fails.value}, and is {holds}"
        case "never holds":
            return f"no value of {name} was found to hold: it fails at every value tried{span}"
        case "never fails":
            return f"no value of {name} was found to fail{span}"
        case "no effect":
            return f"{name} has no effect: the claim says the same at every value tried"
    return f"no best value of {name} was found" + (bracket.reason and f": {bracket.reason}")


def trial_lines(name: str, bracket: Bracket) -> list[str]:
    """Each value that has evidence of its own, with its witness if that is short."""
    lines = []
    for trial in filter(None, [bracket.fails, bracket.holds, *bracket.ends]):
        point = values.values_text(trial.witness.values) if trial.witness else ""
        lines.append(_at(name, trial) + (f": {point}" if 0 < len(point) <= SHORT_POINT else ""))
    return lines


def mending_sentences(claim: ClaimResult) -> list[str]:
    """Of a refuted claim: at what value of each constant it would hold."""
    sentences = []
    for best in (best for best in claim.best if best.mends):
        for bracket in best.brackets:
            if bracket.state == "bracketed" and bracket.holds and bracket.fails:
                sentences.append(f"{_at(best.name, bracket.holds)}; {_at(best.name, bracket.fails)}")
            else:
                last = [_at(best.name, bracket.holds)] if bracket.holds else []
                sentences.append("; ".join([headline(best.name, bracket), *last]))
    return sentences


def by_size(claim: ClaimResult) -> list[BestConstant]:
    return [best for best in claim.best if not best.mends]


def _times(bracket: Bracket) -> str:
    """The declared value over the best one found."""
    if not (bracket.state == "bracketed" and bracket.declared and bracket.holds):
        return ""
    try:
        ratio = Decimal(bracket.declared.decimal) / Decimal(bracket.holds.value)
    except ArithmeticError:
        return ""
    return values.rounded(str(ratio)) if ratio > 0 else ""


def declared_at(bracket: Bracket) -> str:
    return (bracket.declared.exact or f"~{bracket.declared.decimal}") if bracket.declared else ""


def table(best: BestConstant) -> Table:
    rows = []
    for bracket in sorted(best.brackets, key=lambda bracket: list(bracket.size.values())):
        holds, found = bracket.holds, bracket.state == "bracketed"
        evidence = [headline(best.name, bracket)] * (not found)
        evidence += [evidence_text(holds) if found else _at(best.name, holds)] if holds else []
        rows.append(
            [
                scope.sizes_text([bracket.size]),
                declared_at(bracket),
                holds.value if holds and found else "",
                bracket.fails.value if bracket.fails else "",
                _times(bracket),
                "; ".join(evidence),
            ]
        )
    head = ["Size", f"{best.name} as stated", "Best found", "A witness at", "Stated ÷ best", "Evidence for the best"]
    return Table(head, rows, NOTE).without_empty_columns()


def size_lines(best: BestConstant) -> list[str]:
    return [
        (f"{scope.sizes_text([bracket.size])}: " if bracket.size else "")
        + headline(best.name, bracket)
        + (f"; stated as {declared_at(bracket)}" if bracket.declared else "")
        for bracket in best.brackets
    ]
