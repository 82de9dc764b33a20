"""Looks for a refutation of a goal's failure: splits cases, substitutes hypotheses away, and ends on the orthant."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from verify.kernel.algebra.moves import MOVES
from verify.kernel.algebra.polynomials import Polynomial, by_powers, unknowns_of, written
from verify.kernel.algebra.system import Fact, System
from verify.kernel.algebra.translation import Case, Translation
from verify.kernel.proofs import Work
from verify.kernel.sign_sets import NEGATIVE, NONNEGATIVE, NONZERO, POSITIVE, ZERO
from verify.provers.algebra.dependence import Root, Samples, needed_by, roots_of
from verify.provers.algebra.direct import by_orthant
from verify.provers.algebra.effort import EVIDENT, Found, Hopeless, by_move, left, within
from verify.provers.algebra.squares import by_squares
from verify.provers.algebra.substitutions import (
    State,
    Substitution,
    is_sign,
    is_unknown,
    relevant_facts,
    size_of,
    substitutions,
    unknowns_in,
)
from verify.provers.protocol import NOT_BORNE_OUT
from verify.terms.goal import Goal
from verify.terms.term import fixed_exponent

Search = Callable[[State], Found]

MAX_SUBSTITUTIONS = 14
FIRST_CHOICES = 3  # of a substitution; after the first one, only the best is tried
QUICK_SQUARES = 25_000  # the work for a sum of squares before any substitution
QUICK_CASE = 5_000  # for refuting a case without its remaining disjunctions
SHARE = 0.75  # of the work that is left, for a method that has others after it
BEYOND_POLYNOMIALS = "it takes integers for reals and knows only bounds on other functions, which is not enough"


def refute_goal(goal: Goal, work: Work) -> Found:
    translation = Translation(goal, work)
    roots = tuple(i for i, term in enumerate(translation.atoms) if fixed_exponent(term) is not None)
    opaque = any(term.integer or term.arguments or term.operation == "pi" for term in translation.atoms)
    with np.errstate(all="ignore"):
        try:
            return _refute_case(translation.case, roots)
        except Hopeless:
            raise Hopeless(BEYOND_POLYNOMIALS if opaque else NOT_BORNE_OUT) from None


def _refute_case(case: Case, roots: tuple[int, ...]) -> Found:
    system = case.system
    if system.contradictory or not case.choices:
        return refute(State(system, roots))
    if any(fact.failing for fact in system.facts):
        try:
            if proof := within(system.work, QUICK_CASE, refute, State(system, roots)):
                return proof
        except Hopeless:  # only without the disjunctions
            pass
    last = len(case.choices) - 1  # the nearest to the failure
    return by_move("cases", last, (_refute_case(part, roots) for part in case.split(last)))


def refute(state: State) -> Found:
    system = state.system
    if system.contradictory:
        return EVIDENT
    if state.depth > MAX_SUBSTITUTIONS:
        return None
    roots, facts = roots_of(state), relevant_facts(system)
    if forced := _forced(state, roots, facts):
        return forced()
    definitions = [system.facts[root.equation] for root in roots]
    samples = Samples(system, roots)
    if np.all([samples.holding(fact) for fact in system.facts if fact not in definitions], axis=0).any():
        raise Hopeless
    facts = [fact for fact in facts if fact not in definitions and fact.signs != NONZERO and not is_sign(fact)]
    for method, share in _methods(state, roots, facts, samples):
        if proof := within(system.work, share * left(system.work), method):
            return proof
    return None


def _forced(state: State, roots: list[Root], facts: list[Fact]) -> Callable[[], Found] | None:
    """A move that loses nothing."""
    system = state.system
    for root in roots:
        if root.exponent == 1:
            return lambda: _move(state, "eliminate", [root.equation, root.unknown])
    for fact in facts:
        if is_sign(fact) and not fact.signs & POSITIVE:
            (unknown,) = unknowns_in(fact)
            if fact.signs == ZERO:
                return lambda: _move(state, "eliminate", [system.facts.index(fact), unknown])
            return lambda: _substitute(state, Substitution(0, "shift", -system.unknowns[unknown], [unknown]))
    failing = [fact for fact in facts if fact.failing]
    if failing and all(fact.signs == NONZERO for fact in failing):  # the statement is an equation
        return lambda: _split(state, system.expanded(max(failing, key=size_of)), NEGATIVE)
    return None


def _methods(
    state: State, roots: list[Root], facts: list[Fact], samples: Samples
) -> Iterator[tuple[Callable[[], Found], float]]:
    """In the order in which to try them, each with its share of the work."""
    system = state.system
    facts = sorted(facts, key=lambda fact: (fact.failing, size_of(fact)))
    hypotheses = facts[:-1] if facts and (facts[-1].signs != ZERO or len(facts) > 1 and facts[-1].failing) else facts
    options = _unrooting(state, roots, hypotheses) + substitutions(state, hypotheses)
    involved = needed_by(set().union(*map(unknowns_in, facts)), roots)[1]
    unsigned = [unknown for unknown in sorted(involved) if system.unknown_signs[unknown] & NEGATIVE]
    for fact in reversed(facts):
        if not needed_by(unknowns_in(fact), roots)[1] & set(unsigned) and not samples.holding(fact).any():
            yield partial(by_orthant, state, fact, samples), SHARE if options else 1
    if unsigned or (options and state.depth):
        yield partial(within, system.work, QUICK_SQUARES, by_squares, system), 1
    for option in options[: 1 if state.depth else FIRST_CHOICES]:
        yield partial(_substitute, state, option), 1 if state.depth else SHARE
        if not state.depth and option is options[0]:
            yield partial(by_squares, system), SHARE
    if not options and unsigned and not state.depth:
        yield partial(by_squares, system), 1 - SHARE if roots else SHARE
    elif not options and not unsigned and (len(facts) > 1 or not state.depth):
        yield partial(by_squares, system), SHARE
    if (not options or not state.depth) and (split := next(_splits(system, facts, involved, unsigned), None)):
        yield partial(_split, state._replace(depth=state.depth + 1), *split), 1


def _unrooting(state: State, roots: list[Root], hypotheses: list[Fact]) -> list[Substitution]:
    """A root of one unknown, which a hypothesis constrains, takes the place of that unknown."""
    constrained = set().union(*map(unknowns_in, hypotheses))
    return [
        Substitution(0, "solve", state.system.expanded(state.system.facts[root.equation]), unknowns_of(root.top))
        for root in roots
        if root.unknown in constrained and root.bottom.is_constant() and is_unknown(root.top)
    ]


def _splits(
    system: System, facts: list[Fact], involved: set[int], unsigned: list[int]
) -> Iterator[tuple[Polynomial, int]]:
    """Signs that are worth knowing: of a factor of a product, or of an unknown."""
    for fact in facts:
        if fact.signs == ZERO and len(fact.factors) > 1:
            yield fact.factors[0][0], ZERO
    for unknown in unsigned:
        yield system.unknowns[unknown], NEGATIVE
    for fact in facts:
        for factor, _ in fact.factors:
            if len(fact.factors) > 1 and system.signs(factor) & NONZERO == NONZERO:
                yield factor, NEGATIVE
    if any(fact.signs & ZERO for fact in facts):
        for unknown in sorted(involved):
            if system.unknown_signs[unknown] == NONNEGATIVE:
                yield system.unknowns[unknown], ZERO


def _move(state: State, name: str, argument: Any, then: Search = refute) -> Found:
    systems = MOVES[name](state.system, argument)
    return by_move(name, argument, (EVIDENT if s.contradictory else then(state._replace(system=s)) for s in systems))


def _split(state: State, polynomial: Polynomial, signs: int) -> Found:
    return _move(state, "split", [written(polynomial), signs])


def _where_nonzero(state: State, polynomial: Polynomial, then: Search) -> Found:
    """Goes on where its sign is known and is not zero, and starts afresh where it is zero."""
    signs = state.system.signs(polynomial)
    if signs in (NEGATIVE, POSITIVE):
        return then(state)
    if signs == ZERO:
        return None
    argument = [written(polynomial), NEGATIVE if signs & NEGATIVE else POSITIVE]

    def each(part: State) -> Found:
        narrower = part.system.signs(polynomial)
        return refute(part) if narrower in (ZERO, signs) else _where_nonzero(part, polynomial, then)

    return _move(state, "split", argument, each)


def _substitute(state: State, option: Substitution) -> Found:
    system, (_, kind, polynomial, unknowns) = state.system, option
    state = state._replace(depth=state.depth + 1)
    if kind == "scale":
        state = state._replace(roots=(*state.roots, system.ring.nvars()), scaled=(*state.scaled, *unknowns))
        return _move(state, "scale", unknowns, lambda scaled: _take_up(scaled, option, system))
    slope = by_powers(polynomial, unknowns[0], system.work)[1]
    if kind == "solve":
        freed = [r.unknown for r in roots_of(state) if system.expanded(system.facts[r.equation]) == polynomial]
        state = state._replace(roots=tuple(root for root in state.roots if root not in freed))
        return _where_nonzero(state, slope, lambda part: _solve(part, unknowns[0], polynomial))
    bottom = system.ring.constant(1) if kind == "shift" else -slope * system.unknowns[unknowns[0]]

    def by_slack(part: State) -> Found:
        return _with_slack(part, polynomial, bottom, lambda wider, equation: _solve(wider, unknowns[0], equation))

    return _where_nonzero(state, slope if kind == "shift" else bottom, by_slack)


def _with_slack(state: State, top: Polynomial, bottom: Polynomial, then: Callable[[State, Polynomial], Found]) -> Found:
    """Names the quotient, and goes on with the equation that does so."""

    def defined(wider: State) -> Found:
        ring = wider.system.ring
        return then(wider, ring.gens()[-1] * bottom.project_to_context(ring) - top.project_to_context(ring))

    state = state._replace(slacks=(*state.slacks, state.system.ring.nvars()))
    return _move(state, "define", [written(top), written(bottom)], defined)


def _solve(state: State, unknown: int, equation: Polynomial) -> Found:
    """The system may have divided the equation by factors that are not zero."""
    for position, fact in enumerate(state.system.facts):
        if fact.signs == ZERO and unknown in unknowns_in(fact) and (equation % state.system.expanded(fact)).is_zero():
            return _move(state, "eliminate", [position, unknown])
    return refute(state)


def _take_up(state: State, option: Substitution, before: System) -> Found:
    """After a scaling, an equation gives the common factor. An inequality becomes one, with a slack."""
    system = state.system
    if before.signs(option.polynomial) == ZERO:
        return refute(state)
    *unknowns, factor = system.unknowns
    scaled = option.polynomial.compose(*(factor * x if i in option.unknowns else x for i, x in enumerate(unknowns)))
    negative = [-part * factor**k for k, part in by_powers(scaled, len(unknowns), system.work).items()]
    bottom = next((part for part in negative if not system.signs(part) & NEGATIVE), None)
    if bottom is None:
        return None

    def by_slack(part: State) -> Found:
        total = sum(map(system.ring.gen, option.unknowns), system.ring.constant(0))  # it keeps the slack homogeneous
        top = scaled * total if part.system.signs(total) == POSITIVE else scaled
        return _with_slack(part, top, bottom, lambda wider, _: refute(wider))

    return _where_nonzero(state, bottom, by_slack)
