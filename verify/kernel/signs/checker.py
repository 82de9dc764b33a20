"""Checks that a certificate proves a claim at one size, for all real values. Standard library only.

Start reading here. The trace is expanded afresh (`expansion.py`) into facts about the signs of polynomials
(`polynomials.py`). For each "defined" and "state" step, the checker assumes that the step fails, and the
certificate's moves must reach a contradiction. Nothing in a certificate is believed: each move names factors
by number, and is carried out in exact arithmetic on what the checker itself has derived.

    {"homogeneous": 0 or 1, "steps": [[lemmas, refutation], ...]}    both are lists of moves

    ["define", terms]                      number a new polynomial, so that later moves can name it
    ["suppose", factor, signs, moves]      the moves refute these signs, so the factor has the others
    ["cases", choice, [moves, ...]]        the moves refute each member of a disjunction that holds
    ["rewrite", factor, equation, atom]    solve a zero factor for an atom, and substitute that in a factor
    ["combine", terms]                     no term is negative, yet their sum evidently cannot be so large

A term is `[integer, factor, factor, ...]`, their product.
"""

from typing import Any

from verify.kernel.signs.expansion import Expansion
from verify.kernel.signs.polynomials import (
    ANY,
    MAX_BITS,
    MAX_EXPONENT,
    NEGATIVE,
    ZERO,
    Facts,
    Polynomial,
    Rejected,
    Value,
    Work,
    negated,
    power,
    times,
)
from verify.terms.graph import Trace

__all__ = ["MAX_WORK", "Rejected", "check_certificate", "define", "rewrite"]

MAX_WORK = 200_000_000


def check_certificate(trace: Trace, certificate: Any, max_work: int = MAX_WORK) -> None:
    """Return if every "defined" and "state" step holds under the hypotheses before it. Else Rejected."""
    if type(certificate) is not dict or certificate.keys() != {"homogeneous", "steps"}:
        raise Rejected("a certificate has the keys homogeneous and steps")
    proofs = _list(certificate["steps"])
    if len(proofs) != sum(step.kind != "assume" for step in trace.steps):
        raise Rejected("the certificate does not have one proof for each step")
    try:
        expansion = Expansion(trace, bool(_index(certificate["homogeneous"], 2)), Work(max_work))
        facts, remaining = expansion.facts, iter(proofs)
        for step in expansion.steps:
            if facts.contradictory:  # no point is left, so the later steps hold
                return
            if step.kind == "assume":
                facts.assume(expansion.formula(step.node))
                facts.revisit()
                continue
            lemmas, refutation = _list(next(remaining), 2)
            failure = expansion.formula(step.node, False)
            _play(facts, lemmas)
            case = facts.copy()
            case.assume(failure)
            _refute(case, refutation)
    except RecursionError:
        raise Rejected("the proof is nested too deeply") from None


def _refute(facts: Facts, moves: Any) -> None:
    facts.revisit()
    _play(facts, moves)
    if not facts.contradictory:
        raise Rejected("a case is left open")


def _play(facts: Facts, moves: Any) -> None:
    for move in _list(moves):
        facts.work.charge(2)
        match _list(move):
            case ["define", terms]:
                define(facts, terms)
            case ["suppose", factor, signs, refutation]:
                case = facts.copy()
                case.narrow(_index(factor, len(facts.signs)), _index(signs, ANY + 1))
                _refute(case, refutation)
                facts.narrow(factor, ANY - signs)
                facts.revisit()
            case ["cases", choice, refutations]:
                members = facts.choices[_index(choice, len(facts.choices))]
                for member, refutation in zip(members, _list(refutations, len(members))):
                    case = facts.copy()
                    case.assume(member)
                    _refute(case, refutation)
                facts.contradictory = True
            case ["rewrite", factor, equation, atom]:
                rewrite(facts, *(_index(number, len(facts.signs)) for number in (factor, equation, atom)))
            case ["combine", terms]:
                _combine(facts, _terms(facts, terms))
            case _:
                raise Rejected("a move is not one of the five")


def define(facts: Facts, terms: Any) -> Value:
    return facts.value(facts.multiply_out(_terms(facts, terms)))


def rewrite(facts: Facts, factor: int, equation: int, atom: int) -> None:
    if facts.signs[equation] != ZERO or not facts.units[atom]:
        raise Rejected("a rewrite needs an equation and an atom")
    parts = _by_power(facts, equation, atom)
    if max(parts) != 1 or facts.signs_of(parts[1]) & ZERO:
        raise Rejected("the equation cannot be solved for the atom")
    solution = times(negated(parts.get(0, (0, {}))), power(parts[1], -1))
    terms = [times(part, power(solution, k)) for k, part in _by_power(facts, factor, atom).items()]
    facts.restrict(facts.add(terms), facts.signs[factor])


def _by_power(facts: Facts, factor: int, atom: int) -> dict[int, Value]:
    """The coefficient of each power of an atom in a factor."""
    shift = facts.units[atom].bit_length() - 1
    parts: dict[int, Polynomial] = {}
    for monomial, coefficient in facts.polynomials[factor].items():
        exponent = monomial >> shift & MAX_EXPONENT
        parts.setdefault(exponent, {})[monomial - (exponent << shift)] = coefficient
    return {exponent: facts.value(part) for exponent, part in parts.items()}


def _combine(facts: Facts, terms: list[tuple[int, dict[int, int]]]) -> None:
    """The terms and minus their sum add up to zero: absurd, if none is negative and one is positive."""
    if any(facts.signs_of(term) & NEGATIVE for term in terms):
        raise Rejected("a term may be negative")
    remainder = {monomial: -coefficient for monomial, coefficient in facts.multiply_out(terms).items()}
    if facts.direction(remainder) != 1:
        raise Rejected("the remainder may be negative")
    # Each of these is positive wherever the atoms in one monomial are nonzero.
    monomials = list(remainder)
    for coefficient, powers in terms:
        if coefficient and all(facts.units[f] or not facts.signs[f] & ZERO for f in powers):
            monomials.append(sum(facts.units[f] for f in powers))
    if not facts.never_all_zero(monomials):
        raise Rejected("every term may be zero at once, so the inequality is not strict")
    facts.contradictory = True


def _terms(facts: Facts, terms: Any) -> list[tuple[int, dict[int, int]]]:
    result, count = [], len(facts.signs)
    for term in _list(terms):
        facts.work.charge(2 + len(_list(term)))
        if not term or type(term[0]) is not int or term[0].bit_length() > MAX_BITS:
            raise Rejected("a term starts with an integer of moderate length")
        powers: dict[int, int] = {}
        for factor in term[1:]:
            powers[factor] = powers.get(_index(factor, count), 0) + 1
        result.append((term[0], powers))
    return result


def _list(data: Any, length: int | None = None) -> list[Any]:
    if type(data) is not list or length not in (None, len(data)):
        raise Rejected("a list is missing, or has the wrong length")
    return data


def _index(data: Any, count: int) -> int:
    if type(data) is not int or not 0 <= data < count:
        raise Rejected("an index is not an integer in range")
    return data
