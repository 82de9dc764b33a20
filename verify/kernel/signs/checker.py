"""Checks that a certificate proves a goal, for all real values.

Start reading here. The goal is expanded afresh (`expansion.py`) into facts about the signs of polynomials
(`polynomials.py`). For each "defined" and "state" step, the checker assumes that the step fails, and the
certificate's moves must reach a contradiction. Nothing in a certificate is believed: each move names factors
by number, and is carried out in exact arithmetic on what the checker itself has derived.

    {"by": "signs", "homogeneous": 0 or 1, "steps": [[lemmas, refutation], ...]}    both are lists of moves

    ["define", terms]                      number a new polynomial, so that later moves can name it
    ["suppose", factor, signs, moves]      the moves refute these signs, so the factor has the others
    ["cases", choice, [moves, ...]]        the moves refute each member of a disjunction that holds
    ["rewrite", factor, equation, atom]    solve a zero factor for an atom, and substitute that in a factor
    ["combine", terms]                     no term is negative, yet their sum evidently cannot be so large

A term is `[integer, factor, factor, ...]`, their product.
"""

from typing import Any

from verify.kernel.proofs import Checking, Proof, Rejected, as_index, as_list, with_proofs
from verify.kernel.sign_sets import ANY, NEGATIVE, ZERO
from verify.kernel.signs.expansion import Expansion
from verify.kernel.signs.polynomials import MAX_BITS, MAX_EXPONENT, Facts, Polynomial, Value, negated, power, times
from verify.terms.goal import Goal


def check_signs(goal: Goal, proof: Proof, checking: Checking) -> None:
    if proof.keys() != {"by", "homogeneous", "steps"}:
        raise Rejected("a certificate has the keys by, homogeneous and steps")
    proofs = as_list(proof["steps"])
    if len(proofs) != sum(step.kind != "assume" for step in goal.steps):
        raise Rejected("the certificate does not have one proof for each step")
    expansion = Expansion(goal, bool(as_index(proof["homogeneous"], 2)), checking.work)
    facts, remaining = expansion.facts, iter(proofs)
    for step in expansion.steps:
        if facts.contradictory:  # no point is left, so the later steps hold
            return
        if step.kind == "assume":
            facts.assume(expansion.formula(step.condition))
            facts.revisit()
            continue
        lemmas, refutation = as_list(next(remaining), 2)
        failure = expansion.formula(step.condition, False)
        _play(facts, lemmas)
        case = facts.copy()
        case.assume(failure)
        _refute(case, refutation)


def _refute(facts: Facts, moves: Any) -> None:
    facts.revisit()
    _play(facts, moves)
    if not facts.contradictory:
        raise Rejected("a case is left open")


def _play(facts: Facts, moves: Any) -> None:
    for move in as_list(moves):
        facts.work.charge(2)
        match as_list(move):
            case ["define", terms]:
                define(facts, terms)
            case ["suppose", factor, signs, refutation]:
                case = facts.copy()
                case.narrow(as_index(factor, len(facts.signs)), as_index(signs, ANY + 1))
                _refute(case, refutation)
                facts.narrow(factor, ANY - signs)
                facts.revisit()
            case ["cases", choice, refutations]:
                members = facts.choices[as_index(choice, len(facts.choices))]
                for member, refutation in with_proofs(members, refutations):
                    case = facts.copy()
                    case.assume(member)
                    _refute(case, refutation)
                facts.contradictory = True
            case ["rewrite", factor, equation, atom]:
                rewrite(facts, *(as_index(number, len(facts.signs)) for number in (factor, equation, atom)))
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
    for term in as_list(terms):
        facts.work.charge(2 + len(as_list(term)))
        if not term or type(term[0]) is not int or term[0].bit_length() > MAX_BITS:
            raise Rejected("a term starts with an integer of moderate length")
        powers: dict[int, int] = {}
        for factor in term[1:]:
            powers[factor] = powers.get(as_index(factor, count), 0) + 1
        result.append((term[0], powers))
    return result
