"""The sentences that all three formats share never say more than the results do."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify.report import scope, values
from verify.report.findings import Review, anchor, flaw_text, result_name
from verify.results import Check, ClaimResult, Evidence, Flaw, Number, PartResult, Proof, SizeResult, Slack


def headline(results, name):
    review = Review(results)
    result = next(result for result in review.numbered_results("toy") if result.name == name)
    return review.headline(name, result.main)


def test_a_tested_scope_gives_what_was_reached_and_what_was_not(claim):
    assert scope.scope_clauses(claim("bound")) == [
        "no counterexample in 4,120 instances at n = 1..3",
        "proved at n = 1 by a checked certificate",
        "enumerated to height 3 or more at 2 of 3 unproved sizes",
        "no instance at n = 4",
        "2 ties not counted",
    ]


def test_proved_comes_with_its_sizes_and_all_that_it_trusts(claim):
    proved = claim("envelope")
    proved.trusts = ["solver", "enumeration"]
    assert scope.scope(proved) == "on the declared domain at n = 1..3 by enumeration and a trusted solver"


def test_proved_without_sizes_names_its_domains():
    proved = ClaimResult("a.b", "proved", 11, None, domains={"k": "Integers(0, 10)"}, sizes=[SizeResult({})])
    assert scope.scope(proved) == "on the declared domain (k in Integers(0, 10))"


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
    assert scope.ratio_text(Slack({}, margin, ratio)) == text


def test_a_noted_decimal_is_marked_as_rounded():
    assert values.noted(["1/3", "4", "0.333", ["1e-9"], "spm"]) == ["1/3", "4", "~0.333", ["~1e-9"], "spm"]


def test_a_large_total_does_not_hide_sizes_that_were_barely_tried(claim):
    bound = claim("bound")
    bound.sizes[2].instances = 9
    assert "; only 9 instances at n = 3;" in scope.scope(bound)
    bound.sizes[3].instances, bound.sizes[3].unreached = 2, "too large"
    assert "; at most 9 instances at each of 2 sizes;" in scope.scope(bound)
    assert "; some cases not reached at n = 4;" in scope.scope(bound)


def test_a_size_that_may_be_empty_is_not_offered_as_proved(claim):
    claim("bound").sizes[0].instances = 0
    assert "proved at" not in scope.scope(claim("bound"))
    assert "no instance at n = 1 or 4" in scope.scope(claim("bound"))


def test_a_proved_repair_keeps_its_scope(results, claim):
    claim("envelope").repairs = ["toy.strict"]
    text = Review(results).repair_text(claim("strict"))
    assert text == "Repaired by toy.envelope (proved at n = 1..3; partly argued)."


def test_a_long_run_of_checks_keeps_every_failure():
    checks = [Check("statement", "step", t not in (500, 900)) for t in range(1000)]
    kept, folded = values.folded_checks(Evidence("refuted", checks))
    assert ([check.holds for check in kept], folded) == ([True, False, False], 997)


def test_findings_come_most_serious_first_and_results_before_steps(results):
    assert [(kind.key, [c.id for c in claims]) for kind, claims in Review(results).findings()] == [
        ("error", ["toy.schema_selection", "toy.summation"]),
        ("hypothesis", ["toy.utility"]),
        ("misprint", ["toy.schema"]),
        ("equality", ["toy.strict"]),
        ("open", ["toy.empty", "toy.slow", "toy.typo"]),
    ]


def test_a_flaw_that_was_not_found_is_no_finding_against_the_paper(results, claim):
    claim("bound").flaw = Flaw("error", "It is false.")
    review = Review(results)
    assert review.kinds["toy.bound"].key == "open"
    assert "It is false" not in review.finding_text(claim("bound"))
    assert "declared, not confirmed" in flaw_text(claim("bound"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({}, "fails as printed"),
        ({"flaw": None}, "fails as encoded"),
        ({"mismatch": "it fails at another link"}, "fails as encoded"),
        ({"flaw": Flaw("reading", "One reading.")}, "fails on one reading"),
        ({"verdict": "error"}, "is not settled (error)"),
    ],
)
def test_only_a_confirmed_flaw_is_laid_at_the_papers_door(results, claim, change, words):
    for field, value in change.items():
        setattr(claim("schema"), field, value)
    assert headline(results, "Theorem 2") == f"Theorem 2 {words}."


def test_a_gap_leaves_the_statement_standing(results):
    assert headline(results, "Proposition 1") == (
        "Proposition 1 stands (tested, not proved), "
        "but its proof has a gap at toy.summation (Proposition 1, summation)."
    )


def test_a_step_that_timed_out_is_not_called_a_gap(results, claim):
    claim("bound").proof = Proof("gap", steps=["toy.slow"], faults=["toy.slow"])
    assert headline(results, "Proposition 1").endswith("its proof is not confirmed at toy.slow.")
    assert Review(results).proof_state(claim("bound")) == "unconfirmed"


def test_a_false_claim_is_never_said_to_have_a_sound_proof(results, claim):
    claim("schema").proof = Proof("holds", steps=["toy.envelope"])
    assert headline(results, "Theorem 2").endswith("but what it rests on holds at every step checked.")


def test_a_repair_that_fails_is_not_credited(results, claim):
    claim("schema_repaired").verdict = "refuted"
    review = Review(results)
    assert review.repair_text(claim("schema")).startswith("Offered as a repair but not confirmed")
    remarks = review.remarks(review.numbered_results("toy")[1])
    assert [lead for _, lead, _ in remarks] == ["Misprint", "Error", "Undeclared failure"]


def test_variants_gather_under_their_result_and_steps_do_not(results, claim):
    claim("summation").role = "result"
    numbered = Review(results).numbered_results("toy")
    assert [(r.main.id, [v.id for v in r.variants]) for r in numbered] == [
        ("toy.bound", []),
        ("toy.schema", ["toy.schema_selection", "toy.schema_repaired"]),
    ]


@pytest.mark.parametrize(
    ("label", "name"),
    [("Lemma 4, chain", "Lemma 4"), ("Lemma 4 (uniform)", "Lemma 4"), ("Equation (2), sign", "Equation (2)")],
)
def test_a_result_is_named_by_the_start_of_its_label(label, name):
    assert result_name(ClaimResult("a.b", "tested", 1, None, label=label)) == name


def test_different_ids_get_different_anchors():
    ids = ["a b.c", "a-b.c", "a-20-b.c", "a_b.c", "α.c", "β.c"]
    assert len(set(map(anchor, ids))) == len(ids)
