"""Park's eight results get a proof for every size that the kernel accepts, as does each lemma that they cite."""

from verify.kernel.theorem import check
from verify.plan.whole_claim import WORK, citable
from verify.provers.every_size.attempts import prove
from verify.trace.every_size.goals import run_symbolically

RESULTS = ["lemma_1", "lemma_2", "lemma_3", "lemma_4", "prop_1", "prop_2", "theorem_1", "theorem_2"]
STEPS = ["lemma_4_threshold", "lemma_4_rate", "lemma_4_general_threshold"]  # those that speak of every t


def test_the_results_are_proved_with_nothing_argued(declared):
    runs, theorems = {}, {}

    def establish(claim):
        symbolic = run_symbolically(claim, runs)
        for lemma in symbolic.cited.values():
            if lemma not in theorems:
                establish(lemma)
        outline, _ = citable(symbolic, {theorem.goal for theorem in theorems.values()})
        induct = symbolic.declared[claim.induct].variable if claim.induct else None
        proof = prove(outline, WORK // 5, induct).proof  # as at quick effort
        assert proof is not None, claim.name
        theorems[claim] = check(outline.goal, proof, theorems.values())

    for name in RESULTS + STEPS:
        assert not declared[f"park.{name}"].argued
        establish(declared[f"park.{name}"])
