"""The rule that puts a goal's hints to use: each step is shown and then known, and a cited theorem is instantiated."""

from collections.abc import Container, Iterator
from dataclasses import replace

from verify.kernel.proofs import Checking, Proof, Rejected, as_indices
from verify.terms.goal import Goal, Step
from verify.terms.operations import OPERATIONS
from verify.terms.term import TRUE, Term, substitute, subterms


def check_hints(goal: Goal, proof: Proof, checking: Checking) -> None:
    """{"by": "hints", "cited": [the positions of the "cite" steps that it uses], "proof": of the unfolded goal}."""
    cited = set(as_indices(proof.get("cited"), len(goal.steps)))
    for position in cited:
        if (citation := goal.steps[position].citation) is None:
            raise Rejected("a step that it cites is no citation")
        checking.cite(citation.goal)
    checking.require(unfolded(goal, cited), proof.get("proof"))


def unfolded(goal: Goal, cited: Container[int]) -> Goal:
    """A goal with no hints. It implies this one, if the goals that are cited at these positions hold."""
    steps: list[Step] = []
    for position, step in enumerate(goal.steps):
        if step.kind == "have":
            steps += _shown_and_known(step)
        elif step.kind != "cite":
            steps.append(step)
        elif position in cited:
            steps += _instance(goal, step)
    return replace(goal, steps=tuple(steps))


def _shown_and_known(step: Step) -> list[Step]:
    return [replace(step, kind="state"), replace(step, kind="assume")]


def _instance(goal: Goal, step: Step) -> Iterator[Step]:
    """What the lemma assumes must be shown. What it has shown is then known; its own hints are not among that."""
    assert step.citation is not None
    lemma, replacements = step.citation.goal.without_hints(), _replacements(goal, step)
    for condition in substitute(lemma.domain, replacements):
        yield from _shown_and_known(Step("state", condition, f"the domain of {step.name}", line=step.line))
    conditions = substitute([own.condition for own in lemma.steps], replacements)
    for own, condition in zip(lemma.steps, conditions):
        if own.kind == "assume":
            hypothesis = f'the hypothesis "{own.name}"' if own.name else "a hypothesis"
            yield from _shown_and_known(Step("state", condition, f"{hypothesis} of {step.name}", line=step.line))
        else:
            yield Step("assume", condition)


def _replacements(goal: Goal, step: Step) -> dict[Term, Term]:
    assert step.citation is not None
    variables, terms = [variable.term for variable in step.citation.goal.variables], step.citation.terms
    if step.path is not TRUE:  # off the path, the lemma's operations need not be defined
        raise Rejected("a citation stands under a condition")
    if len(terms) != len(variables):
        raise Rejected("a citation does not give one term for each variable")
    own = {variable.term for variable in goal.variables}
    if any(term.operation == "bound" or (term.operation == "var" and term not in own) for term in subterms(terms)):
        raise Rejected("a citation has a variable that is not the goal's")
    for variable, term in zip(variables, terms):
        if OPERATIONS[term.operation].condition or (variable.integer and not term.integer):
            raise Rejected("a citation gives a term of the wrong sort")
    return dict(zip(variables, terms))
