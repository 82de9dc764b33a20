"""The sentences that all three formats share never say more than the results do."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.report import domains, formulas, lead, scope, sentences, tightness, values, witness
from verify.report.findings import Review, anchor, by_kind, confirmed_flaw, finding_kind, flaw_text
from verify.results import Check, ClaimResult, Evidence, Flaw, Number, PartResult, Proof, SizeResult, Slack


def opening(results):
    review = Review(results)
    return [sentences.written(sentence, review.name) for sentence in lead.lead(review, review.chapters[0])]


def proof_of(results, claim):
    return [sentences.written(sentence) for sentence in sentences.proof(Review(results), claim)]


def test_three_lines_give_what_was_reached_and_what_was_not(claim):
    assert scope.coverage(claim("bound")).lines() == [
        ("Proved", "at n = 1 by a checked certificate"),
        ("Tested", "no counterexample in 4,120 instances at n = 1..3"),
        (
            "Not checked",
            "any other instance or size; no instance at n = 4; 2 instances whose sides could not be told apart;"
            " the inferences of its written proof that are only argued",
        ),
    ]


def test_proved_comes_with_its_sizes_and_all_that_it_trusts(claim):
    proved = claim("envelope")
    proved.trusts, proved.trusted = ["solver", "enumeration"], ["f"]
    assert scope.coverage(proved).proved == ["at n = 1..3 by enumeration and a trusted solver", "trusting f"]
    assert scope.brief(proved) == "at n = 1..3; trusting f"


def test_proved_says_that_there_are_hypotheses():
    proved = ClaimResult("a.b", "proved", 1, None, domains={"x": "Reals()"}, assumes=["$x > 1$"], trusts=["solver"])
    assert scope.brief(proved) == "for every real x, under its hypotheses"
    assert scope.coverage(proved).proved == ["for every real x, under its hypotheses, by a trusted solver"]


def test_a_list_of_reals_says_real_once():
    proved = ClaimResult("a.b", "proved", 1, None, domains={"x": "Reals(ge=0)", "y": "Reals()", "z": "Reals()"})
    assert scope.brief(proved) == "for all reals x ≥ 0, y and z"
    proved.domains["z"] = "Integers()"
    assert scope.brief(proved) == "for every real x ≥ 0, real y and integer z"


def test_a_size_that_follows_an_open_one_is_not_given_by_the_values_that_were_run():
    domains = {"k": "Sizes(2, 2)", "n": "Sizes(1)", "m": "Sizes(n, n + 1)"}
    sizes = [SizeResult({"k": 2, "n": 1, "m": m}) for m in (1, 2)]
    proved = ClaimResult("a.b", "proved", 2, None, domains=domains, sizes=sizes, open_sizes=["n"], every_size=True)
    assert scope.brief(proved) == "for every n ≥ 1 and n ≤ m ≤ n + 1, at k = 2"


def test_proved_without_sizes_names_its_domains():
    proved = ClaimResult("a.b", "proved", 11, None, domains={"k": "Integers(0, 10)"}, sizes=[SizeResult({})])
    assert scope.brief(proved) == "for every integer k with 0 ≤ k ≤ 10"
    proved.domains["g"] = "Graphs(k)"
    assert scope.brief(proved) == "on its declared domain"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("Sizes(1)", "x ≥ 1"),
        ("Sizes(3, 3)", "x = 3"),
        ("Sizes(1, 3 if m < 4 else 2)", "1 ≤ x ≤ (3 if m < 4 else 2)"),
        ("Integers(None, n - 1)", "integer x ≤ n - 1"),
        ("Integers(hi=2)", "integer x ≤ 2"),
        ("Reals()", "real x"),
        ("Reals(gt=0, le=0.10000000000000000001)", "real x with 0 < x ≤ 0.10000000000000000001"),
        ("Reals(ge=~3.14)", "real x ≥ ~3.14"),
        *[(code, f"x in {code}") for code in ("Sizes(*ends)", "Reals(**ends)", "horizon(n)", "Reals(", "Reals(0, 1)")],
    ],
)
def test_a_domain_is_mathematics_only_where_that_is_plain(code, words):
    assert domains.in_words("x", code) == words


def test_a_formula_in_a_terminal():
    assert formulas.plain(r"$x_{1} \in \mathbb{R}^{n}$, $\|p\| \le \frac{a + b}{2}$") == "x₁ ∈ ℝ^n, ‖p‖ ≤ (a + b)/(2)"
    assert formulas.plain(r"$\frac{x_{ij}}{1 + \frac{a}{\sqrt{b}}}$") == "(x_(ij))/(1 + (a)/(√(b)))"


@pytest.mark.parametrize(
    ("relation", "right", "words"),
    [
        ("!=", "-1", "different from the right. Here they are equal."),
        ("<", "-1", "less than the right. Here they are equal."),
        ("<", "-2", "less than the right. Here it is greater."),
        (">=", "0", "at least the right. Here it is less."),
        ("<=", "-2", "at most the right. Here it is greater."),
        ("==", "0", "equal to the right. Here they differ."),
    ],
)
def test_a_failure_is_told_in_words(relation, right, words):
    check = Check("statement", "", False, None, relation, Number("-1", "-1"), Number(right, right))
    assert witness.failure_text(check) == f"The statement needs the left side to be {words}"


def test_a_witness_keeps_the_values_that_its_notation_leaves_out(claim):
    entries = witness.entries(claim("schema_selection").witness, claim("schema_selection").evidence)
    assert [entry.shown.text if entry.shown else entry.name for entry in entries] == [
        *("n", "f", "00, 00, 11", "$3/4$", "rate")
    ]


def test_vacuous_says_whether_that_is_proved(claim):
    empty = claim("empty")
    assert scope.scope(empty).endswith("observed, not proved")
    empty.trusts = ["solver"]
    assert scope.scope(empty).endswith("; proved by a trusted solver")


@given(st.sets(st.tuples(*[st.integers(0, 3)] * 3), min_size=1))
def test_the_sizes_described_are_exactly_the_sizes_given(points):
    def numbers(text):
        ends = [run.split("..") for run in text.partition(" = ")[2].split(" or ")]
        return [n for run in ends for n in range(int(run[0]), int(run[-1]) + 1)]

    text = scope.sizes_text(dict(zip("nmk", point)) for point in points)
    boxes = re.findall(r"[^()]+", text.replace("), (", ")("))
    assert {point for box in boxes for point in product(*map(numbers, box.split(", ")))} == points


def test_a_full_grid_of_sizes_is_one_box():
    assert scope.sizes_text({"n": n, "m": m} for n in (1, 2, 3) for m in (2, 4)) == "n = 1..3, m = 2 or 4"


def test_only_equality_needs_every_broken_part_to_fail_that_way(claim):
    strict = claim("strict")
    strict.parts.append(PartResult("end to end", "refuted", end_to_end=True))
    assert "only by equality" in scope.scope(strict)
    strict.parts.append(PartResult("other", "undecided"))
    assert "equality" not in scope.scope(strict)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (Number("0.25", "1/4"), "1/4 = 0.25"),
        (Number("0.333333", "1/3"), "1/3 ~ 0.333333"),
        (Number("3.0", "3"), "3"),
        (Number("1.23457e+8", "123456789"), "123456789 ~ 1.23457e+8"),
        (Number("1.41421"), "~ 1.41421"),
    ],
)
def test_a_rounded_decimal_is_never_called_equal(number, text):
    assert values.number_text(number) == text


def test_sides_that_only_look_equal_are_said_to_differ():
    one = Number("1")
    assert "differ" in values.comparison_text(Check("statement", "", True, None, "<", one, one))
    assert "differ" not in values.comparison_text(Check("statement", "", True, None, "<=", one, one))


@pytest.mark.parametrize(
    ("margin", "ratio", "text"),
    [("1e-7", "0.9999999", "over 0.9999"), ("1e-27", "1", "over 0.9999"), ("0", "1", "1"), ("9", "1e-999", "1e-999")],
)
def test_a_ratio_is_rounded_to_neither_one_nor_zero(margin, ratio, text):
    assert tightness.ratio_text(Slack({}, margin, ratio)) == text


def test_a_noted_decimal_is_marked_as_rounded():
    assert values.noted(["1/3", "4", "0.333", ["1e-9"], "spm"]) == ["1/3", "4", "~0.333", ["~1e-9"], "spm"]


def test_a_large_total_does_not_hide_sizes_that_were_barely_tried(claim):
    bound = claim("bound")
    bound.sizes[2].instances = 9
    assert "; only 9 instances at n = 3;" in scope.scope(bound)
    bound.sizes[3].instances, bound.sizes[3].unreached = 2, "too large"
    assert "; 2 of the sizes got only 9 instances or fewer;" in scope.scope(bound)
    assert "; some cases not reached at n = 4;" in scope.scope(bound)


def test_a_size_that_may_be_empty_is_not_offered_as_proved(claim):
    claim("bound").sizes[0].instances = 0
    assert "no instance at n = 4;" in scope.scope(claim("bound")), "the search measured a ratio at n = 1"
    del claim("bound").parts[0].slack[0]
    assert "proved at" not in scope.scope(claim("bound"))
    assert "no instance at n = 1 or 4" in scope.scope(claim("bound"))


def test_a_proved_repair_keeps_its_scope(results, claim):
    claim("envelope").repairs = ["toy.strict"]
    (sentence,) = sentences.repairs(Review(results), claim("strict"))
    assert sentences.written(sentence) == "toy.envelope is proved at n = 1..3, and partly argued."


def test_a_long_run_of_checks_keeps_every_failure():
    checks = [Check("statement", "step", t not in (500, 900)) for t in range(1000)]
    kept, folded = values.folded_checks(Evidence("refuted", checks))
    assert ([check.holds for check in kept], folded) == ([True, False, False], 997)


def test_findings_come_most_serious_first_and_results_before_steps(results):
    assert [(kind.key, [c.id for c in claims]) for kind, claims in by_kind(results.claims)] == [
        ("error", ["toy.schema_selection", "toy.summation"]),
        ("hypothesis", ["toy.utility"]),
        ("misprint", ["toy.schema"]),
        ("equality", ["toy.strict"]),
        ("open", ["toy.empty", "toy.slow", "toy.typo"]),
    ]


def test_a_flaw_that_was_not_found_is_no_finding_against_the_paper(results, claim):
    claim("bound").flaw = Flaw("error", "It is false.")
    assert finding_kind(claim("bound")).key == "open"
    assert not confirmed_flaw(claim("bound"))
    assert "not confirmed" in flaw_text(claim("bound"))


def test_the_lead_says_what_stands_and_what_falls(results):
    assert opening(results) == [
        "Proposition 1 is tested without a counterexample, but not proved.",
        "Theorem 2 fails by a misprint; a repaired form is tested without a counterexample, but not proved.",
        "Theorem 2 (own selection) fails as stated.",
        "The written proof of Proposition 1 has a gap, at Proposition 1, summation.",
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, "is proved at some sizes."),
        ({"every_size": True, "open_sizes": ["n"]}, "is proved for every size."),
        ({"every_size": True, "open_sizes": ["t"]}, "is proved at some sizes."),
        ({"sizes": []}, "is proved on the declared domain."),
        ({"amended": "For $f > 0$."}, "is proved at some sizes, in amended form."),
        ({"repairs": ["toy.strict"]}, "is proved at some sizes, in amended form."),
        ({"argued": "A limit."}, "is proved at some sizes, with an inference that is only argued."),
        ({"trusted": ["f"]}, "is proved at some sizes, trusting f."),
        ({"flaw": Flaw("error", "False.")}, "is proved at some sizes, though it was expected to fail."),
        ({"verdict": "error"}, "got no answer from the check."),
    ],
)
def test_the_lead_follows_the_verdict_and_never_says_more(results, claim, change, words):
    for field, value in ({"verdict": "proved"} | change).items():
        setattr(claim("bound"), field, value)
    assert opening(results)[0] == f"Proposition 1 {words}"


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, "fails by a misprint"),
        ({"flaw": None}, "fails as encoded here"),
        ({"mismatch": "it fails at another link"}, "fails as encoded here"),
        ({"flaw": Flaw("reading", "One reading.")}, "fails if an ambiguous passage is taken one way"),
    ],
)
def test_only_a_confirmed_flaw_is_laid_at_the_papers_door(results, claim, change, words):
    for field, value in change.items():
        setattr(claim("schema"), field, value)
    assert opening(results)[1].startswith(f"Theorem 2 {words}")


def test_a_paper_in_one_line_does_not_hide_that_a_proof_is_of_some_sizes(results, claim):
    claim("bound").verdict = "proved"
    review = Review(results)
    assert lead.headline(review, review.chapters[0]) == (
        "2 results: 1 proved and 1 failing. One is proved only at some sizes. One fails by a misprint."
        " One failure has a repair that is only tested. One written proof has a gap."
    )


def test_our_repairs_and_additions_are_counted_apart(results, claim):
    claim("envelope").role, claim("case_1").amended = "addition", "For $n > 1$."
    assert lead.census(Review(results).chapters[0]) == (
        "10 claims of the paper's own (1 in amended form): 2 only tested, 5 failing and 3 with no answer."
        " 1 repair of ours: only tested. 1 addition of ours: proved."
    )


def test_a_paper_in_one_line_says_at_once_that_every_result_is_amended(results, claim):
    for name in "bound", "schema":
        claim(name).verdict, claim(name).flaw, claim(name).amended = "tested", None, "For $f > 0$."
    review = Review(results)
    assert lead.headline(review, review.chapters[0]).startswith("2 results: all only tested, in amended form.")


def test_the_count_does_not_lay_our_readings_at_the_authors_door(results, claim):
    claim("schema").flaw = Flaw("reading", "One reading.")
    assert "Of the failures, 1 is a reading of ambiguous text" in lead.census(Review(results).chapters[0])


def test_a_gap_does_not_name_its_proof_twice(results, claim):
    claim("summation").label = "Proof of Proposition 1: the sum"
    assert opening(results)[-1] == "The written proof of Proposition 1 has a gap, at the sum."
    claim("summation").label = "Proof of Proposition 10: the sum"
    assert opening(results)[-1].endswith("at Proof of Proposition 10: the sum.")


def test_a_gap_leaves_the_statement_standing(results, claim):
    assert proof_of(results, claim("bound"))[:2] == [
        "The written proof has a gap at toy.summation.",
        "That does not refute the statement.",
    ]


def test_no_step_is_both_faulty_and_harmless(results, claim):
    claim("bound").proof.affected.append("toy.strict")
    assert "".join(proof_of(results, claim("bound"))).count("toy.strict") == 1


def test_a_step_that_timed_out_is_not_called_a_gap(results, claim):
    claim("bound").proof = Proof("gap", steps=["toy.slow"], faults=["toy.slow"])
    assert proof_of(results, claim("bound")) == ["The written proof is not confirmed at toy.slow."]
    assert "gap" not in "".join(opening(results))


def test_a_false_claim_is_never_said_to_have_a_sound_proof(results, claim):
    claim("schema").proof = Proof("holds", steps=["toy.envelope"])
    assert proof_of(results, claim("schema")) == ["What it rests on holds at every step checked."]


def test_a_repair_that_fails_is_not_credited(results, claim):
    claim("schema_repaired").verdict = "refuted"
    (sentence,) = sentences.repairs(Review(results), claim("schema"))
    assert "not confirmed" in sentences.written(sentence)
    assert opening(results)[1] == "Theorem 2 fails by a misprint."


def test_variants_gather_under_their_result_and_steps_do_not(results, claim):
    claim("summation").role = "result"
    assert [(r.main.id, [v.id for v in r.variants]) for r in Review(results).chapters[0].results] == [
        ("toy.bound", []),
        ("toy.schema", ["toy.schema_selection", "toy.schema_repaired"]),
    ]


@pytest.mark.parametrize("label", ["Sylvester's criterion, with weak signs", "Theorem 3 (uniform)"])
def test_a_variant_never_passes_for_the_result_that_it_varies(results, claim, label):
    claim("schema").label = label
    assert any(sentence.startswith(f"{label} fails by a misprint") for sentence in opening(results))


def test_different_ids_get_different_anchors():
    ids = ["a b.c", "a-b.c", "a-20-b.c", "a_b.c", "α.c", "β.c"]
    assert len(set(map(anchor, ids))) == len(ids)
