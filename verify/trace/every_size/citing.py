"""`use` at every size: a term for each of the lemma's variables, and a step for each of its hypotheses.

Nothing here is trusted. The kernel puts the terms into the lemma's goal, and asks for its hypotheses itself.
"""

from typing import Any, NamedTuple

from verify.domains.choice import Choice
from verify.terms.binders import Argument, replacing, variables
from verify.terms.outline import Outline, Use
from verify.terms.term import ENDLESS, Term, as_term, equal
from verify.trace.every_size import domains, values
from verify.trace.every_size.arithmetic import as_array, shape
from verify.trace.every_size.recording import Recording
from verify.trace.every_size.values import Cube, Refused, Row, imported


class Declared(NamedTuple):
    variable: Term
    domain: Any  # one of `domains.py`, or a `Choice`
    any_state: Term | None = None  # of an orbit: the variable on which its step is shown to stay in the domain


def cite(
    run: Recording, name: str, lemma: Outline, declared: dict[str, Declared], given: dict[str, Any], own: dict[str, Any]
) -> None:
    """A variable that is not `given` is read off the length of an array, or else is the caller's `own`."""
    chosen = {variable: value for variable, value in (own | given).items() if variable in declared}
    with run.setting(muted=True):
        chosen = {variable: _as_value(run, declared[variable], value) for variable, value in chosen.items()}
    lengths = [pair for variable, value in chosen.items() for pair in _lengths(run, declared[variable], value)]
    for variable, (term, _, _) in declared.items():
        for side, length in lengths if variable not in given else ():
            if variables(side) == {term} and (offset := run.constant(side - term)) is not None:
                chosen[variable] = length - offset if offset else length
                break
        if variable not in chosen:
            raise Refused(f"use cannot tell what {variable} is in {name}")
    arguments = tuple(a for variable, value in chosen.items() for a in _arguments(run, declared[variable], value))
    put = replacing(arguments)
    for side, length in lengths:
        if run.constant(put(side) - length) != 0:
            run.record("step", equal(length, put(side)), f"a length in {name}")
    for condition in lemma.goal.domain:
        run.record("step", put(condition), f"the domain of {name}")
    for step in lemma.goal.steps:
        if step.kind == "assume":
            run.record("step", put(step.condition), f"{step.name or 'a hypothesis'} of {name}")
    run.uses.append(Use(len(run.events), lemma, arguments, tuple(run.scopes)))


def _as_value(run: Recording, declared: Declared, value: Any) -> Any:
    if isinstance(declared.domain, Choice):
        options = [imported(option) for option in declared.domain.options]
        equals = [option is value or (type(option) is type(value) and option == value) for option in options]
        if not any(equals):
            raise Refused("a Choice is cited at a value that is not plainly one of its own")
        return equals.index(True)
    if isinstance(value, Cube) != isinstance(declared.domain, domains.Cubes):
        raise Refused("an array with any number of axes is cited for another kind of value, or the other way round")
    if (isinstance(value, Row) and value.kind == "orbit") != isinstance(declared.domain, domains.Orbits):
        raise Refused("an orbit is cited for another kind of value, or the other way round")
    return value if isinstance(declared.domain, domains.Orbits) else as_array(run, value)


def _lengths(run: Recording, declared: Declared, value: Any) -> list[tuple[Term, Any]]:
    """Each length that the lemma declares, with that of the value."""
    domain = declared.domain
    if isinstance(value, Cube):
        return [(as_term(domain.side), value.side), (as_term(domain.axes), value.axes)]
    sides = [side for side in domains.sides_of(domain) if side is not ENDLESS]
    actual = shape(run, value.at(0) if isinstance(domain, domains.Orbits) else value)
    if len(sides) != len(actual):
        raise Refused("a value is cited for a variable with another number of axes")
    return list(zip(map(as_term, sides), actual))


def _arguments(run: Recording, declared: Declared, value: Any) -> list[Argument]:
    def argument(variable: Term, item: Any) -> Argument:
        indices = []
        while isinstance(item, Row):
            indices.append(run.index())
            item = item.at(indices[-1])
        return Argument(variable, tuple(indices), values.term(values.integer(item) if variable.integer else item))

    states = [] if declared.any_state is None else [argument(declared.any_state, value.at(0))]
    return [argument(declared.variable, value.flat if isinstance(value, Cube) else value), *states]
