"""The claims as declared, against a model-labelled inventory of the two papers made apart from them."""

from functools import partial

import msgspec

from verify.instances.cases import cases
from verify.instances.space import Space
from verify.loading.collect import describe
from verify.notation.witnesses import in_notation
from verify.results import PartResult
from verify.results.proof_graph import judge_proofs

INVENTORY = {
    "park": {
        "holds": """
            mixture_optimum operators_keep_measures reproduction_raises_mean reproduction_converges
            composite_map max_sum_monotonic multinomials_monotonic_repaired relabelling equation_1
            sampled_step prop_1 prop_1_unbounded prop_1_envelope prop_1_expansion_repaired
            prop_1_product_bound prop_1_combined_fraction prop_1_fitness_bounds prop_1_summation_repaired
            prop_1_constants lemma_1 lemma_1_means lemma_1_stationary lemma_2 lemma_2_identity theorem_1
            lemma_3 lemma_3_orbit lemma_3_identities lemma_3_ratio_chain prop_2 prop_2_remark lemma_4
            lemma_4_negative_term lemma_4_threshold lemma_4_rate lemma_4_general_threshold
            lemma_4_mean_bound theorem_2 theorem_2_norm theorem_2_no_transient sharp_lipschitz sharp_rate
            tails_contract mean_fitness_rises
        """,
        "error": """
            prop_1_case_1 prop_1_summation prop_1_case_2_bound
        """,
        "hypothesis": """
            reproduction_any_sign multinomials_monotonic lemma_1_any_sign unique_invariant_measure
        """,
        "equality": """
            prop_1_as_printed prop_1_geometric_sum prop_1_denominator lemma_2_chain lemma_3_lower_chain
            lemma_3_upper_chain prop_2_chain lemma_4_chain
        """,
        "misprint": """
            least_letter prop_1_expansion prop_1_case_2_identity
        """,
        "reading": """
            prop_1_uniform lemma_3_gap_reading lemma_4_uniform lemma_4_printed_threshold prop_2_remark_inference
        """,
    },
    "bocu": {
        "holds": """
            space_size prop_2_1 population_count min_max_repaired shift_keeps_argmax theorem_2_1_repaired
            theorem_2_1_interval crossover_affects_repaired crossover_survival mutation_survival_repaired
            theorem_2_2_repaired representation_sums gene_pool product_bound_repaired bernoulli_step
            product_expansion_repaired exact_expectation theorem_2_2_own_order_spm
        """,
        "error": """
            mutation_affects mutation_survival
        """,
        "hypothesis": """
            schema_utility_absent
        """,
        "misprint": """
            population_count_sets min_max theorem_2_1 crossover_affects theorem_2_2 product_bound
            product_expansion
        """,
        "reading": """
            crossover_survival_equality long_term schema_order theorem_2_1_closed_range selections_agree
            theorem_2_2_own_selection theorem_2_2_own_order
        """,
    },
}

# Where a failing claim is one way to take a statement of the paper, which holds when it is taken in another.
TRUE_FORMS = {
    "park.lemma_1_any_sign": "park.lemma_1",
    "park.unique_invariant_measure": "park.theorem_1",
    "park.prop_1_uniform": "park.prop_1",
    "park.lemma_3_gap_reading": "park.lemma_3",
    "park.prop_2_remark_inference": "park.prop_2_remark",
    "park.lemma_4_uniform": "park.lemma_4",
    "park.lemma_4_printed_threshold": "park.lemma_4",
    "bocu.crossover_survival_equality": "bocu.crossover_survival",
    "bocu.schema_utility_absent": "bocu.representation_sums",
}


def test_every_row_is_declared_with_its_kind_of_flaw(declared):
    expected = {
        f"{paper}.{name}": kind
        for paper, kinds in INVENTORY.items()
        for kind, names in kinds.items()
        for name in names.split()
    }
    found = {id: claim.flaw.kind if claim.flaw else "holds" for id, claim in declared.items()}
    assert len(expected) == 102
    assert {id: found.get(id) for id in expected} == expected
    assert [id for id, c in declared.items() if c.flaw and c.flaw.undefined] == ["bocu.schema_utility_absent"]
    assert {kind for id, kind in found.items() if id not in expected} == {"holds"}


def test_every_claim_has_a_label_a_place_and_a_statement(declared):
    assert [id for id, claim in declared.items() if not (claim.label and claim.source and claim.statement)] == []
    assert [id for id, claim in declared.items() if claim.statement.count("$") % 2] == []
    assert len({(id.split(".")[0], claim.label) for id, claim in declared.items()}) == len(declared)


def test_every_flaw_worse_than_an_equality_has_a_repair_or_a_true_form(declared):
    repaired = {
        f"{id.split('.')[0]}.{getattr(target, 'name', target)}"
        for id, claim in declared.items()
        if not claim.flaw
        for target in claim.repairs
    }
    flawed = {id for id, claim in declared.items() if claim.flaw and claim.flaw.kind != "equality"}
    assert flawed - repaired == TRUE_FORMS.keys()
    assert not any(declared[id].flaw for id in TRUE_FORMS.values())


def test_the_papers_claims_are_told_apart_from_ours(declared):
    """A claim is ours if it is an addition or a repair. Each repair says how it differs from the paper."""
    repairs = {id for id, claim in declared.items() if claim.repairs and claim.role != "addition"}
    assert [id for id in repairs if not declared[id].amended] == []
    assert {id for id in declared if id.endswith("_repaired")} <= repairs
    assert repairs.isdisjoint(TRUE_FORMS.values())
    assert all(claim.role == "addition" for claim in declared.values() if claim.label.startswith("Our "))
    results = [claim for id, claim in declared.items() if id.startswith("park.") and claim.role == "result"]
    assert all(claim.amended and not claim.repairs for claim in results if not claim.flaw)  # for a positive fitness


def test_only_what_a_proof_needs_is_a_gap(declared):
    """With the verdicts that the claims declare, which each run of the papers confirms."""
    claims = {}
    for id, claim in declared.items():
        parts = [PartResult("", "refuted", only_equality=claim.flaw.kind == "equality")] if claim.flaw else []
        verdict = claim.flaw.record().expects if claim.flaw else "proved"
        claims[id] = msgspec.structs.replace(describe(claim), verdict=verdict, parts=parts)
    judge_proofs(list(claims.values()))
    proofs = {id: claim.proof for id, claim in claims.items() if claim.proof}
    assert {id: proof.faults for id, proof in proofs.items() if proof.state == "gap"} == {
        "park.prop_1": ["park.prop_1_summation"],
        "park.prop_1_case_1": ["park.prop_1_summation"],
        "park.prop_1_case_2_bound": ["park.prop_1_summation"],
        "park.prop_2_remark": ["park.prop_2_remark_inference"],
    }
    faulty = {step for proof in proofs.values() for step in proof.faults + proof.affected}
    assert faulty.isdisjoint(step for proof in proofs.values() for step in proof.slips)
    assert [id for id, proof in proofs.items() if proof.argued] == []


def test_each_claims_notation_shows_its_variables(declared):
    """At the simplest instance. A failing claim's notation also needs its notes, so its witness tests that."""
    failed = []
    for id, claim in declared.items():
        if not claim.notation or claim.label.startswith("Our "):  # our lemmas have symbols alone
            continue
        space = Space(claim, cases(claim, {})[0][0])
        point = partial(space.build, [knob.origin for knob in space.knobs])
        shown = in_notation(claim, space.encode(point()), point, {})
        failed += [(id, one) for one in shown if one.name in claim.domains and "notation failed" in one.text]
    assert failed == []
