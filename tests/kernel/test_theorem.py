"""Only the kernel makes a theorem, and `proved` is read from nothing else."""

import dataclasses
import pickle
from pathlib import Path

import pytest

import verify
from verify.kernel.proofs import Rejected
from verify.kernel.theorem import Theorem, check
from verify.kernel.verdict import Findings, settle
from verify.provers import PROVERS, signs

from ..provers.graphs import Graph, build

SOLVER = {"by": "solver", "work": 300_000}
SQUARE = build(lambda graph: (x := graph.real()) * x >= 0)
OTHER = build(lambda graph: (x := graph.real()) * x >= x)


def test_a_theorem_cannot_be_made_or_altered_outside_the_kernel():
    theorem = check(SQUARE, SOLVER)
    with pytest.raises(TypeError):
        Theorem(OTHER.digest, frozenset(), frozenset(), None)
    with pytest.raises(dataclasses.FrozenInstanceError):
        theorem.goal = OTHER.digest
    with pytest.raises(ValueError):
        dataclasses.replace(theorem, goal=OTHER.digest)
    assert pickle.loads(pickle.dumps(theorem)) == theorem
    holders = [path.name for path in Path(verify.__file__).parent.rglob("*.py") if "_SEAL" in path.read_text()]
    assert holders == ["theorem.py"]


def test_a_theorem_proves_only_its_own_goal():
    theorem = check(SQUARE, SOLVER)
    verdicts = [settle([Findings(goal.digest, listed=20, proof=theorem)]).verdict for goal in (SQUARE, OTHER)]
    assert verdicts == ["proved", "tested"]


@pytest.mark.parametrize(
    "proof", [None, {}, {"by": "magic"}, {"by": []}, SOLVER, {"by": "lemma"}, {"by": "steps", "proofs": []}]
)
def test_a_false_goal_has_no_theorem(proof):
    with pytest.raises(Rejected):
        check(OTHER, proof, [check(SQUARE, SOLVER)])


def test_a_theorem_records_what_it_cites_and_all_that_it_trusts():
    graph = Graph()
    x = graph.real(gt=0)
    goal = graph.state(x + 1 / x >= 2)
    defined, stated = goal.obligations()
    lemma = check(stated, SOLVER)
    theorem = check(goal, {"by": "steps", "proofs": [signs.attempt(defined, 10**5).proof, {"by": "lemma"}]}, [lemma])
    assert (theorem.cites, theorem.trusts) == ({stated.digest}, {"certificate", "solver"})


def test_a_step_assumes_no_later_hypothesis_and_no_earlier_statement():
    graph = Graph()
    x = graph.real()
    graph.state(x > 0)
    graph.assume(x > 1)
    first, second = graph.state(x > 0).obligations()
    assert [len(goal.steps) for goal in (first, second)] == [1, 2]
    with pytest.raises(Rejected):
        check(graph.trace, {"by": "steps", "proofs": [SOLVER, SOLVER]})


@pytest.mark.parametrize("prover", PROVERS, ids=lambda prover: prover.name)
def test_each_prover_keeps_to_the_protocol(prover):
    attempt = prover.attempt(OTHER, prover.per_case)
    assert attempt.proof is None and attempt.stopped
    if (proof := prover.attempt(SQUARE, prover.per_case).proof) is not None:
        assert check(SQUARE, proof).goal == SQUARE.digest
