"""Says, in the claim's own names, why there is no proof for every size."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import chain, count

from verify.language.claims import Claim
from verify.results import Obligation, Place
from verify.terms.term import Term
from verify.terms.typeset import span, typeset
from verify.trace.every_size.goals import Symbolic
from verify.trace.every_size.recording import Event
from verify.trace.every_size.source import declaring_line
from verify.trace.every_size.values import Line, Refused
from verify.usercode.sources import place


def _place(claim: Claim, line: Line | None) -> Place:
    return place(*(line or declaring_line(claim.code)))


def refusal(claim: Claim, refused: Refused) -> Obligation:
    return Obligation(_place(claim, refused.line), f"it cannot be run at every size, since {refused}")


def open_obligation(
    claim: Claim,
    symbolic: Symbolic,
    position: int,
    induction: Term | None,
    base: int | None,
    exhausted: bool,
    unproved: Sequence[str],
) -> Obligation:
    event = symbolic.events[position]
    remarks = [event.why] if event.why else []
    if induction is not None:
        name = symbolic.names[induction]
        remarks.append(f"in the step of an induction on {name}" if base is None else f"at {name} = {base}")
    remarks += ["the work ran out"] * exhausted + [f"{lemma} is cited but not proved" for lemma in unproved]
    text = _quantified(event, symbolic.names, {variable.term for variable in symbolic.outline.goal.variables})
    return Obligation(_place(claim, event.line), f"{text} ({'; '.join(remarks)})" if remarks else text)


def _quantified(event: Event, known: dict[Term, str], variables: Container[Term]) -> str:
    """As a comprehension is written: `x[i] > 0 for i in range(n) if i != j`."""
    indices = [index for _, index in event.scopes if index is not None]
    # A name that the claim gave to two values stands for neither, unless one is a variable.
    uses = Counter(known.values())
    names = {term: name for term, name in known.items() if uses[name] == 1 or term in variables}
    names.pop(event.condition, None)
    unused = (name for number in count() for letter in "ijkl" if (name := f"{letter}{number or ''}"))
    for index in indices:
        if index not in names:
            wanted = chain([known[index]] if index in known else [], unused)
            names[index] = next(name for name in wanted if name not in names.values())
    clauses = [
        f"if {typeset(limit, names)}" if index is None else f"for {names[index]} in {span(typeset(limit, names))}"
        for limit, index in event.scopes
    ]
    return " ".join([typeset(event.condition, names), *clauses])
