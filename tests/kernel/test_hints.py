"""Each side condition of the rule for steps and citations, forged alone."""

from dataclasses import replace

import pytest

from verify.kernel.proofs import Rejected
from verify.kernel.theorem import by_enumeration, check
from verify.terms.goal import Citation, Goal, Step, Variable
from verify.terms.term import TRUE, constant, equal, make, variable

x, y, k = variable(0), variable(1), variable(0, integer=True)
SOLVER = {"by": "solver", "work": 400_000}


def goal(*steps, domain=(), over=x):
    return Goal((Variable("x", over),), tuple(domain), steps)


def state(condition):
    return Step("state", condition)


def cite(lemma, *terms):
    return Step("cite", TRUE, "lemma", citation=Citation(lemma, terms))


def using(*positions):
    return {"by": "hints", "cited": list(positions), "proof": SOLVER}


def granted(lemma):
    """From the oracle, so that a test can tell what the rule took from the lemma."""
    return [by_enumeration(lemma.digest, True, 0)]


ON_DOMAIN = goal(state(x > -1), domain=[x > 0])
UNDER_HYPOTHESIS = goal(Step("assume", x > 0), state(x > -1))
ABSURD = goal(state(x > 1))


def test_a_citation_gives_the_lemma_at_its_terms_and_carries_its_trust():
    citing = goal(cite(ABSURD, x * x), state(x * x > 1))
    theorem = check(citing, using(0), granted(ABSURD))
    assert (theorem.cites, theorem.trusts) == ({ABSURD.digest}, {"certificate", "solver", "enumeration"})
    with pytest.raises(Rejected):
        check(citing, using(), granted(ABSURD))


@pytest.mark.parametrize("lemma", [ON_DOMAIN, UNDER_HYPOTHESIS])
def test_what_the_lemma_assumes_must_be_shown(lemma):
    check(goal(cite(lemma, x), state(x > -1), domain=[x > 5]), using(0), granted(lemma))
    with pytest.raises(Rejected):
        check(goal(cite(lemma, x), state(x > -1)), using(0), granted(lemma))


@pytest.mark.parametrize("lemmas", [[], granted(ON_DOMAIN), [ABSURD.digest]])
def test_the_lemma_must_be_a_theorem(lemmas):
    with pytest.raises(Rejected, match="has not been proved"):
        check(goal(cite(ABSURD, x), state(x > 1)), using(0), lemmas)


def test_a_lemma_is_known_only_after_its_citation():
    with pytest.raises(Rejected):
        check(goal(state(x > 1), cite(ABSURD, x)), using(1), granted(ABSURD))


def test_the_steps_of_a_lemma_are_no_part_of_its_theorem():
    lemma = goal(Step("have", x > 1), state(x * x >= 0))
    with pytest.raises(Rejected):
        check(goal(cite(lemma, x), state(x > 1)), using(0), granted(lemma.without_hints()))


def test_an_integer_takes_only_an_integer():
    lemma = goal(state(k * k >= k), over=k)
    with pytest.raises(Rejected, match="wrong sort"):
        check(goal(cite(lemma, x), state(x * x >= x)), using(0), [check(lemma, SOLVER)])


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (cite(ABSURD), "one term for each"),
        (cite(ABSURD, x, x), "one term for each"),
        (cite(ABSURD, y), "not the goal's"),
        (cite(ABSURD, make("bound", value=0)), "not the goal's"),
        (cite(ABSURD, equal(x, 1)), "wrong sort"),
        (replace(cite(ABSURD, x), path=x > 0), "under a condition"),
        (Step("have", x > 1), "no citation"),
    ],
)
def test_a_malformed_citation(step, message):
    with pytest.raises(Rejected, match=message):
        check(goal(step, state(x > 1)), using(0), granted(ABSURD))


@pytest.mark.parametrize("cited", [[-2], [2], ["0"], None])
def test_a_malformed_position(cited):
    with pytest.raises(Rejected):
        check(goal(cite(ABSURD, x), state(x > 1)), using() | {"cited": cited}, granted(ABSURD))


def test_a_step_must_be_shown():
    with pytest.raises(Rejected):
        check(goal(Step("have", x > constant(1)), state(x > 1)), using())


def test_no_other_rule_takes_a_goal_with_hints():
    """The obligation for this step has the digest of a goal that states nothing."""
    forged = {"by": "steps", "proofs": [{"by": "lemma"}, SOLVER]}
    with pytest.raises(Rejected, match="has hints"):
        check(goal(Step("have", x > 1), state(x > 1)), forged, [check(goal(), SOLVER)])
