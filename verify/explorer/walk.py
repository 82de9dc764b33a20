"""Walks a proof at one point: runs each step that the claim rests on at the values of the same names."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

from verify.domains.base import Domain
from verify.domains.slots import Slot
from verify.explorer.catalogue import Loaded
from verify.explorer.drafts import Draft, drafts
from verify.instances.evaluate import evaluate
from verify.instances.space import needs
from verify.report import values
from verify.report.scope import listed
from verify.results import FAILING, Example, Values

SHOWN_CHECKS = 3  # of one step
MAX_FILLINGS = 256  # of the sizes and choices that a step has and the point lacks
# What a step is said to do, most serious first. The last two mean that it was not run.
STATES = {
    "error": "error",
    "refuted": "fails",
    "undefined": "undefined",
    "tie": "tie",
    "holds": "holds",
    "skipped": "claims nothing",
    "other variables": "not evaluated",
    "outside": "not evaluated",
}


@dataclass
class Visit:
    """One step at the point."""

    id: str
    label: str
    outcome: str  # a key of STATES
    detail: str = ""
    example: Example | None = None

    @property
    def state(self) -> str:
        return STATES[self.outcome]


@dataclass
class _Sources:
    """Where a step's values come from, in order of preference."""

    given: Mapping[str, Any]
    point: Mapping[str, Any]
    noted: Mapping[str, Any]
    borrowed: dict[str, None] = field(default_factory=dict)

    @property
    def names(self) -> set[str]:
        return {*self.given, *self.point, *self.noted}


def visit_steps(loaded: Loaded, steps: list[Loaded], stored: Values, given: Mapping[str, Any]) -> list[Visit]:
    """`given` has values for variables that only the steps have."""
    noted = loaded.run(stored).recorder.notes
    return [_visit(step, _Sources(given, loaded.decode(stored), noted), stored) for step in steps]


def _visit(step: Loaded, sources: _Sources, stored: Values) -> Visit:
    def visit(outcome: str, detail: str, example: Example | None = None) -> Visit:
        return Visit(step.id, step.declared.label, outcome, detail, example)

    tried = list(islice(drafts(step, sources.names, partial(_fill, step, sources, stored)), MAX_FILLINGS + 1))
    whole = [draft for draft in tried if not (_obstacles(draft) or draft.missing)]
    ranged = list(dict.fromkeys(name for draft in tried for name in draft.inferred))
    if len(tried) > MAX_FILLINGS:
        return visit("other variables", f"it has other variables: {listed(ranged)}")
    if not whole:
        draft = min(tried, key=lambda draft: len(_obstacles(draft)))
        if obstacles := _obstacles(draft):
            return visit("outside", f"the point is outside its domain: {obstacles[0]}")
        lacking = [name for name in step.claim.domains if name in dict(draft.missing) or name in draft.unreached]
        return visit("other variables", f"it has other variables: {listed([*ranged, *lacking])}")
    outcomes = [evaluate(step.claim, partial(step.decode, draft.stored)).outcome for draft in whole]
    worst = min(outcomes, key=list(STATES).index)
    chosen = whole[outcomes.index(worst)].stored
    example = step.confirm(chosen)
    clauses = [_sides(example)]
    if sources.borrowed:
        clauses.append(f"with {values.values_text({name: chosen[name] for name in sources.borrowed})} as noted")
    if ranged:
        at = values.values_text({name: chosen[name] for name in ranged if name in chosen})
        share = "all" if outcomes.count(worst) == len(whole) else f"{outcomes.count(worst)} of the"
        clauses.append(
            f"at {at}" + f"; the same for {share} {len(whole)} values of {listed(ranged)}" * (len(whole) > 1)
        )
    return visit(example.evidence.outcome, ", ".join(filter(None, clauses)), example)


def _obstacles(draft: Draft) -> tuple[str, ...]:
    return draft.breaches + draft.misfits


def _fill(step: Loaded, sources: _Sources, stored: Values, draft: Draft, name: str, domain: Domain) -> list[Draft]:
    claim = step.claim
    if name not in claim.parameters and not any(name in needs(claim, other) for other in claim.domains):
        return [draft.plus(name, domain, domain.origin())]  # it is unused
    if name in sources.names:
        try:
            value = _value(domain, sources, stored, name)
        except (ValueError, TypeError) as error:
            if name in sources.given or name in sources.point:
                return [draft.noting(breaches=[f"{name}: {error}"])]
        else:
            broken = domain.breach(value, Slot(name))
            return [draft.noting(breaches=[broken]) if broken else draft.plus(name, domain, value)]
    if domain.structural:
        return [draft.plus(name, domain, option, inferred=[name]) for option in domain.first(MAX_FILLINGS + 1)]
    return [draft.noting(missing=[(name, "")])]


def _value(domain: Domain, sources: _Sources, stored: Values, name: str) -> Any:
    """Raises ValueError, as for a noted value that is irrational."""
    if name in sources.given:
        return domain.read(sources.given[name])
    if name in sources.point:
        value = sources.point[name]
        if domain.structural:
            return domain.read(stored[name])
        return domain.read(repr(value) if isinstance(value, str) else value)
    value = domain.read(sources.noted[name])
    sources.borrowed[name] = None
    return value


def _sides(example: Example) -> str:
    evidence = example.evidence
    if evidence.problem:
        return evidence.problem.message
    if evidence.outcome == "skipped":
        checks = [check for check in evidence.checks if check.holds is False]
        if not checks:
            return "it states nothing here"
        source = checks[0].place.source if checks[0].place and not checks[0].name else ""
        return f"its {values.check_name(checks[0])} fails" + (source and f": {source}")
    statements = values.deciding_checks(evidence) or [c for c in evidence.checks if c.kind == "statement"]
    texts = [
        ": ".join(filter(None, [check.name, values.comparison_text(check)]))
        + " (the sides are equal)" * check.by_equality
        for check in statements[:SHOWN_CHECKS]
    ]
    shown = "; ".join(filter(None, texts)) + "; ..." * (len(statements) > SHOWN_CHECKS)
    return f"it needs {shown}" if shown and evidence.outcome == "refuted" else shown


def conclusion(visits: list[Visit], outcome: str) -> str:
    """What the walk shows, and no more."""
    failing = [visit.id for visit in visits if visit.outcome in FAILING]
    unsettled = sum(visit.outcome != "holds" for visit in visits)
    if not visits:
        return "The claim declares no steps. Name them with uses=[...] in @claim."
    if failing:
        survives = " The claim itself holds here." if outcome == "holds" else ""
        return f"The proof breaks here at {listed(failing)}.{survives}"
    if unsettled:
        return f"No step was seen to fail here, but this point settles nothing about {unsettled} of {len(visits)}."
    if outcome == "refuted":
        return (
            "Every step holds at these values, yet the claim fails: the fault is in the inference from them,"
            " or in a step that the proof applies at other values."
        )
    return "Every step holds at these values."
