"""Every rule by which a proof may go. A new one is a function and a line in `RULES`."""

from verify.kernel import solver
from verify.kernel.algebra.moves import check_algebra
from verify.kernel.analysis.checker import check_analysis
from verify.kernel.every_size.checker import check_by_facts, check_by_induction
from verify.kernel.hints import check_hints
from verify.kernel.proofs import Checking, Proof, Rule, with_proofs
from verify.kernel.separation import check_separation
from verify.kernel.signs.checker import check_signs
from verify.terms.goal import Goal


def _check_steps(goal: Goal, proof: Proof, checking: Checking) -> None:
    """Each step has a proof of its own: {"by": "steps", "proofs": [...]}."""
    for obligation, own in with_proofs(goal.obligations(), proof.get("proofs")):
        checking.require(obligation, own)


def _check_lemma(goal: Goal, proof: Proof, checking: Checking) -> None:
    """The same goal has been proved before: {"by": "lemma"}."""
    checking.cite(goal)


RULES = {
    "steps": Rule(_check_steps, "certificate"),
    "hints": Rule(check_hints, "certificate", reads_hints=True),
    "lemma": Rule(_check_lemma, None),
    "separation": Rule(check_separation, "certificate"),
    "signs": Rule(check_signs, "certificate"),
    "algebra": Rule(check_algebra, "certificate"),
    "analysis": Rule(check_analysis, "certificate"),
    "solver": Rule(solver.check_by_solver, "solver"),
    "facts": Rule(check_by_facts, "certificate"),
    "induction": Rule(check_by_induction, "certificate"),
}
