"""The claims as declared, against a model-labelled inventory of the two papers made apart from them."""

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
            prop_1_case_1 prop_1_summation prop_1_case_2_identity prop_1_case_2_bound
            prop_2_remark_inference
        """,
        "hypothesis": """
            reproduction_any_sign multinomials_monotonic lemma_1_any_sign unique_invariant_measure
        """,
        "equality": """
            prop_1_as_printed prop_1_geometric_sum prop_1_denominator lemma_2_chain lemma_3_lower_chain
            lemma_3_upper_chain prop_2_chain lemma_4_chain
        """,
        "misprint": """
            least_letter prop_1_expansion
        """,
        "reading": """
            prop_1_uniform lemma_3_gap_reading lemma_4_uniform lemma_4_printed_threshold
        """,
    },
    "bocu": {
        "holds": """
            space_size prop_2_1 population_count min_max_repaired shift_keeps_argmax theorem_2_1_repaired
            theorem_2_1_interval crossover_affects_repaired crossover_survival mutation_survival_repaired
            theorem_2_2_repaired representation_sums gene_pool product_bound_repaired bernoulli_step
            product_expansion_repaired exact_expectation
        """,
        "error": """
            schema_order selections_agree mutation_affects mutation_survival theorem_2_2_own_selection
            theorem_2_2_own_order
        """,
        "hypothesis": """
            schema_utility_absent theorem_2_1_closed_range
        """,
        "misprint": """
            population_count_sets min_max theorem_2_1 crossover_affects theorem_2_2 product_bound
            product_expansion
        """,
        "reading": """
            crossover_survival_equality long_term
        """,
    },
}


def test_every_row_is_declared_with_its_kind_of_flaw(declared):
    expected = {
        f"{paper}.{name}": kind
        for paper, kinds in INVENTORY.items()
        for kind, names in kinds.items()
        for name in names.split()
    }
    found = {id: claim.flaw.kind if claim.flaw else "holds" for id, claim in declared.items()}
    assert len(expected) == 101
    assert {id: found.get(id) for id in expected} == expected
    assert {kind for id, kind in found.items() if id not in expected} == {"holds"}


def test_every_claim_has_a_label_a_place_and_a_statement(declared):
    assert [id for id, claim in declared.items() if not (claim.label and claim.source and claim.statement)] == []
    assert [id for id, claim in declared.items() if claim.statement.count("$") % 2] == []
    assert len({(id.split(".")[0], claim.label) for id, claim in declared.items()}) == len(declared)


def test_every_flaw_worse_than_an_equality_has_a_repair(declared):
    repaired = {
        f"{id.split('.')[0]}.{getattr(target, 'name', target)}"
        for id, claim in declared.items()
        if not claim.flaw
        for target in claim.repairs
    }
    flawed = {id for id, claim in declared.items() if claim.flaw and claim.flaw.kind != "equality"}
    assert flawed <= repaired
