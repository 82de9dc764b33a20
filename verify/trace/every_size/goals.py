"""Gives each variable of a claim a symbolic value, runs the claim, and makes a goal of what was recorded.

The goal may say more than the claim, and never less: each `have`, and all that a `use` asks, is a step of it too.
"""

import ast
import copy
from dataclasses import dataclass, field
from typing import Any

from verify.domains.choice import Choice
from verify.instances.space import needs
from verify.kernel.proofs import Rejected
from verify.language.claims import Claim
from verify.language.orbits import STAYS
from verify.terms.binders import Scope, array
from verify.terms.goal import Goal, Variable
from verify.terms.outline import Outline
from verify.terms.term import ENDLESS, Term, equal, variable
from verify.trace.every_size import domains, values
from verify.trace.every_size.arithmetic import as_array, compared, require_same_shape, shape
from verify.trace.every_size.citing import Declared, cite
from verify.trace.every_size.frames import Generator, closure_of
from verify.trace.every_size.language import Language
from verify.trace.every_size.recording import Event, Recording
from verify.trace.every_size.recurrences import Recurrence
from verify.trace.every_size.source import declaring_line, has, has_answers, may_lose_answer
from verify.trace.every_size.values import Carried, Refused, imported

MAX_CHOICES = 16  # combinations of the values of `Choice`, for each of which the claim is run


@dataclass
class Symbolic:
    """A claim at every size."""

    outline: Outline
    declared: dict[str, Declared]
    events: list[Event]  # one for each step of the goal
    names: dict[Term, str]
    constants: list[tuple[Any, Any]]
    cited: dict[Outline, Claim] = field(default_factory=dict)
    recurrences: list[Recurrence] = field(default_factory=list)  # their definitions end the goal's domain


def run_symbolically(claim: Claim, lemmas: dict[Claim, Symbolic | None] | None = None) -> Symbolic:
    """Raises Refused. `lemmas` has the claims that have been run so far, with None for one still running."""
    lemmas = {} if lemmas is None else lemmas
    if claim not in lemmas:
        lemmas[claim] = None
        try:
            lemmas[claim] = _finished(claim, lemmas)
        except (Rejected, RecursionError):
            raise Refused("its terms are too large, or nested too deeply") from None
        finally:
            if lemmas[claim] is None:
                del lemmas[claim]
    if (symbolic := lemmas[claim]) is None:
        raise Refused(f"{claim.name} is cited in its own proof")
    return symbolic


def _finished(claim: Claim, lemmas: dict[Claim, Symbolic | None]) -> Symbolic:
    """More is known of a sum than of a recurrence, so loops are read as totals if they can be."""
    try:
        return _Run(claim, lemmas, Recording()).finish()
    except Carried:
        return _Run(claim, lemmas, Recording(carrying=True)).finish()


class _Run:
    def __init__(self, claim: Claim, lemmas: dict[Claim, Symbolic | None], run: Recording) -> None:
        self.claim, self.lemmas, self.run = claim, lemmas, run
        self.language = Language(self.run, claim, self._cite)
        self.run.line = declaring_line(claim.code)
        self.variables: list[Variable] = []
        self.declared: dict[str, Declared] = {}
        self.values: dict[str, Any] = {}
        self.cited: dict[Outline, Claim] = {}

    def finish(self) -> Symbolic:
        with self.run.setting(sealed="a domain"):
            for name in self.claim.domains:
                with self.run.setting(line=declaring_line(self.claim.code, name)):
                    self._declare(name)
        self._for_each_choice([name for name, own in self.declared.items() if isinstance(own.domain, Choice)], 1)
        return self._symbolic()

    # Variables

    def _variable(self, name: str, domain: Any) -> Term:
        integer = isinstance(domain, Choice) or domains.is_integer(domain)
        term = (array if domains.sides_of(domain) else variable)(len(self.variables), integer)
        self.variables.append(Variable(name, term))
        self.run.names[term] = name
        return term

    def _declare(self, name: str) -> None:
        domain = self.claim.domains[name]
        if callable(domain):
            if not all(need in self.values for need in needs(self.claim, name)):
                raise Refused(f"the domain of {name} depends on a Choice")
            domain = self.language.call(domain, [], {need: self.values[need] for need in needs(self.claim, name)})
        if type(domain) is Choice:
            self.declared[name] = Declared(self._variable(name, domain), domain)
            return
        domain = domains.symbolic(domain)
        self.declared[name] = Declared(self._variable(name, domain), domain)
        value = self.values[name] = domains.value_of(domain, self.declared[name].variable)
        if isinstance(domain, domains.Orbits):
            self._declare_orbit(name, domain, value)
        else:
            self._member(domain, value, f"the domain of {name}")

    def _member(self, domain: Any, value: Any, why: str) -> None:
        for condition in domains.conditions(self.run, domain, value):
            self.run.record("domain", condition, why)

    def _declare_orbit(self, name: str, orbit: domains.Orbits, sequence: values.Row) -> None:
        """First the step must take any state to a state. Only then is anything assumed of the sequence."""
        run, why = self.run, f"the domain of {name}"
        any_state = self._variable(f"{name}[t]", orbit.states)
        self.declared[name] = self.declared[name]._replace(any_state=any_state)
        state = domains.value_of(orbit.states, any_state)
        self._member(orbit.states, state, why)
        following = as_array(run, self.language.call(orbit.step, [state], {}))
        require_same_shape(run, shape(run, state), shape(run, following))
        if domains.is_integer(orbit):
            values.integer(_some_entry(run, following))
        for condition in domains.conditions(run, orbit.states, following):
            run.record("step", condition, STAYS)
        with run.inside(Scope(ENDLESS, t := run.index())):
            self._member(orbit.states, sequence.at(t), why)
            with run.setting(muted=True):
                following = as_array(run, self.language.call(orbit.step, [sequence.at(t)], {}))
                equations = compared(run, "==", sequence.at(t + 1), following)
            self.language.each_condition(equations, lambda equation: run.record("domain", equation, why))

    # The body

    def _for_each_choice(self, names: list[str], combinations: int) -> None:
        if not names:
            self._body()
            return
        chooser, options = self.declared[names[0]].variable, self.declared[names[0]].domain.options
        if combinations * len(options) > MAX_CHOICES:
            raise Refused(f"Choice makes more than {MAX_CHOICES} cases")
        for number, option in enumerate(options):
            self.values[names[0]] = imported(option)
            with self.run.inside(Scope(equal(chooser, number))):
                self._for_each_choice(names[1:], combinations * len(options))

    def _body(self) -> None:
        closure = closure_of(self.claim.function)
        frame = self.language.frame_for(closure, [self.values[name] for name in self.claim.parameters], {})
        syntax = closure.syntax
        if not isinstance(syntax, ast.FunctionDef):
            raise Refused("the claim is a lambda")
        self.language.top = frame
        self.language.must_return = not (self.claim.asserts or has(syntax.body, ast.Yield, ast.YieldFrom))
        self.language.has_answers = has_answers(syntax)
        if self.language.must_return or may_lose_answer(syntax):  # then a run that falls off the end is an error
            line = syntax.end_lineno or syntax.lineno
            ending = ast.Return(ast.Constant(None, lineno=line), lineno=line)
            syntax = copy.copy(syntax)
            syntax.body = [*syntax.body, ending]
        self.language.drain(Generator(syntax, frame))

    def _cite(self, lemma: Claim, given: dict[str, Any]) -> None:
        symbolic = run_symbolically(lemma, self.lemmas)
        if symbolic.recurrences:
            raise Refused(f"{lemma.name} is cited, and has a loop that carries a value; state it of an Orbit")
        self.cited[symbolic.outline] = lemma
        cite(self.run, lemma.name, symbolic.outline, symbolic.declared, given, self.values)

    def _symbolic(self) -> Symbolic:
        """The domain takes what is assumed before anything is asked, and the constant ends of integers."""
        events = self.run.events
        opening = next((k for k, event in enumerate(events) if event.role != "domain"), len(events))
        in_domain = [k < opening or _is_constant_end(event) for k, event in enumerate(events)]
        domain = tuple(event.step().condition for event, early in zip(events, in_domain) if early)
        rest = [event for event, early in zip(events, in_domain) if not early]
        uses = tuple(use._replace(position=use.position - sum(in_domain[: use.position])) for use in self.run.uses)
        # That a denominator is not 0 is needed wherever a statement is.
        wanted = [event.role == "statement" or (event.role == "defined" and event.is_operation) for event in rest]
        asides = frozenset(position for position, is_wanted in enumerate(wanted) if not is_wanted)
        for recurrence in self.run.recurrences:
            self.variables += [Variable(self.run.names[sequence], sequence) for sequence in recurrence.sequences]
            domain += tuple(recurrence.definition())
        goal = Goal(tuple(self.variables), domain, tuple(event.step() for event in rest))
        if {term for term in goal.terms if term.operation == "var"} - {variable.term for variable in self.variables}:
            raise Refused("an index is read outside its loop")
        run, outline = self.run, Outline(goal, uses, asides)
        return Symbolic(outline, self.declared, rest, run.names, run.constants, self.cited, run.recurrences)


def _is_constant_end(event: Event) -> bool:
    sides = sorted(side.operation for side in event.condition.arguments if side.integer)
    return event.role == "domain" and not event.scopes and sides == ["const", "var"]


def _some_entry(run: Recording, x: Any) -> Any:
    return _some_entry(run, x.at(run.index())) if values.is_array(x) else x
