"""Runs a claim on traced values, to get its goal in one case."""

from dataclasses import dataclass, field, replace
from typing import Any

from verify.domains.integers import Integers
from verify.instances.space import Case, Point, Space, as_arguments
from verify.language.claims import Claim
from verify.language.comparisons import Comparison
from verify.language.recorder import Entry, Recorder
from verify.language.variants import UNCHANGED, Variant
from verify.numbers.state import PRECISIONS, Branches, Skipped, Undefined, Untraceable, precision, state
from verify.numbers.values import is_symbolic
from verify.results import Problem
from verify.terms.goal import Goal, Step, Variable
from verify.terms.term import TRUE, Term, subterms
from verify.trace.citations import Citer
from verify.trace.symbols import Builder, Symbol
from verify.usercode.copies import fresh
from verify.usercode.sources import user_frames

MAX_PROMOTED_VALUES = 256
MAX_SUSPECTS = 20  # branches that are looked at, for an integer that has few values


class NoTrace(Exception):
    """`structural` names the integers that would let the trace go on, if it were made for each value."""

    def __init__(self, problem: Problem, structural: tuple[str, ...] = ()) -> None:
        super().__init__(problem.message)
        self.problem, self.structural = problem, structural


@dataclass
class Traced:
    """A goal, with what is needed to generate its instances and to compare it with plain runs."""

    builder: Builder
    recorder: Recorder
    values: Point
    goal: Goal = field(default_factory=Goal)
    domains: dict[str, Any] = field(default_factory=dict)
    moving: list[Term] = field(default_factory=list)  # the constraints of domains that follow other variables
    reshapes: bool = False  # a run may state one thing where the trace states several, all of them true there
    settled: bool = False  # it made a test that no variable bears on, which the goal does not show

    @property
    def size(self) -> int:
        return len(self.builder.order)


def trace_claim(claim: Claim, case: Case, variant: Variant = UNCHANGED) -> Goal:
    return trace_space(Space(claim, case), variant).goal


def trace_space(space: Space, variant: Variant = UNCHANGED, promoting: bool = False) -> Traced:
    """Raises NoTrace. Whatever goes wrong here, plain runs will meet it again and judge it."""
    builder, recorder = Builder(), Recorder(space.claim, variant)
    traced = Traced(builder, recorder, {name: fresh(value) for name, value in space.case.items()})
    ending: BaseException | None
    state.tracing, state.detailed, state.recorder, state.signal = True, True, recorder, None
    branches = state.branches = Branches()
    try:
        with precision(PRECISIONS[-1]):
            try:
                _declare(space, traced, promoting)
                ending = state.signal
            except Exception as error:
                ending = state.signal or error
            if ending is None:
                # The claim may write into its arrays.
                values = {name: fresh(value) for name, value in traced.values.items()}
                branches.settled = False  # the domains are compared by other means
                ending = recorder.run(as_arguments(space.claim, values))
                ending = _unless_misled(ending, branches)
    finally:
        state.tracing, state.detailed, state.recorder, state.branches = False, False, None, Branches()
    traced.reshapes, traced.settled = branches.reshapes, branches.settled
    if recorder.stale:
        return trace_space(space, variant, promoting)
    if isinstance(ending, Undefined):
        recorder.entries.append(Entry("defined", "", False))
    elif isinstance(ending, Skipped):
        recorder.entries.append(Entry("assume", "", False))
    elif ending is not None:
        raise _explain(ending, traced, branches)
    try:
        citer = Citer(builder, _trace_lemma)
        steps = [step for entry in recorder.entries if (step := _step(entry, citer))]
        traced.goal = replace(traced.goal, steps=tuple(steps))
    except Untraceable as error:
        raise _explain(error, traced, branches) from None
    return traced


def _unless_misled(ending: BaseException | None, branches: Branches) -> BaseException | None:
    """How the trace ended, or why its merging of branches cannot be relied on."""
    if not branches.intact or (branches.locked and isinstance(ending, ValueError) and "read-only" in str(ending)):
        return Untraceable("what a branch on a variable has chosen or cached is changed later; copy it first")
    if ending is not None and not isinstance(ending, Undefined | Skipped):
        return ending
    if branches.unmerged:
        return Untraceable("one side of a branch on a variable ends in an exception")
    return ending


def _trace_lemma(space: Space) -> tuple[Goal, Point] | tuple[None, tuple[str, ...]]:
    """Without its own hints, which are no part of its digest, and might lead in a circle."""
    try:
        traced = trace_space(space, Variant(hintless=True), promoting=True)
    except NoTrace as stop:
        if not stop.structural or len(stop.structural) < len(space.names):
            return None, stop.structural
        traced = trace_space(space, Variant(hintless=True))  # a plan never fixes every variable
    return traced.goal, traced.values


def _step(entry: Entry, citer: Citer) -> Step | None:
    builder = citer.builder
    if entry.kind == "cite":
        citation = citer.citation(entry.value) if entry.path is None else None
        return citation and Step("cite", TRUE, entry.name, line=entry.line, citation=citation)
    if isinstance(entry.value, Comparison) and entry.value.holds is None:
        raise Untraceable("a comparison of constants is a tie")
    path = TRUE if entry.path is None else builder.term(entry.path)
    return Step(entry.kind, builder.term(entry.value), entry.name, path, entry.line)


def _declare(space: Space, traced: Traced, promoting: bool) -> None:
    builder, variables, constraints = traced.builder, list[Variable](), list[Term]()

    def variable(name: str, integer: bool) -> Symbol:
        symbol = builder.variable(len(variables), integer)
        variables.append(Variable(name, symbol.term))
        return symbol

    for name in space.names:
        domain = traced.domains[name] = space.domain(name, traced.values)
        value = traced.values[name] = domain.symbolic(name, variable)
        if value is None:
            raise Untraceable(f"{name} is from {domain!r:.60}, which has no traceable form")
        if promoting and name in space.fixed and isinstance(domain, Integers):
            (knob,) = domain.knobs()
            if knob.hi - knob.lo < MAX_PROMOTED_VALUES:
                builder.small_integers.add(value.term)
        conditions = [builder.term(c) for c in domain.constraints(value) if is_symbolic(c) or not c]
        constraints += conditions
        builder.positivity.learn(conditions)
        traced.goal = Goal(tuple(variables), tuple(constraints))
        if name not in space.fixed:
            traced.moving += conditions
    if state.recorder.entries:
        raise Untraceable("the ends of a domain may be undefined for some values of the variables before it")


def _explain(ending: BaseException, traced: Traced, branches: Branches) -> NoTrace:
    if isinstance(ending, Untraceable):
        why = str(ending)
    elif isinstance(ending, NameError) and branches.conditions:
        why = "it reads a variable that the sides of a branch leave unset, or set to lists or values of different kinds"
    else:
        why = f"traced values make it raise {type(ending).__name__}"
    needed = getattr(ending, "term", None)
    # With a trace for each value of an integer, a branch on it is no branch any more.
    suspects = branches.conditions if needed is None else [needed]
    names = next(filter(None, (_structural(term, traced) for term in dict.fromkeys(suspects[:MAX_SUSPECTS]))), ())
    return NoTrace(Problem(why, user_frames(ending)[-1:]), names)


def _structural(term: Term, traced: Traced) -> tuple[str, ...]:
    """The variables that it depends on, if each has few values."""
    needed = set(subterms([term]))
    variables = [variable for variable in traced.goal.variables if variable.term in needed]
    is_small = all(variable.term in traced.builder.small_integers for variable in variables)
    return tuple(variable.name for variable in variables) if is_small else ()
