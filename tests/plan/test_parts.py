"""What a part is comes from how it was stated, never from its name; and "only by equality" has one meaning."""

import json
from fractions import Fraction
from itertools import count

import pytest

from tests.fixtures.driving import FIXTURES, command, write
from verify.hunt.prepared_case import PreparedCase
from verify.kernel.verdict import mismatch
from verify.language.variants import Variant
from verify.report.scope import scope
from verify.results import FORMAT, ClaimResult, Flaw, PartResult, Results, read_results, write_results
from verify.results.proof_graph import judge_proofs
from verify.store.baseline import compare
from verify.terms.term import TRUE

STRICT = PartResult("strict", "refuted", only_equality=True)


@pytest.mark.parametrize(
    ("parts", "only_equality"),
    [
        ([STRICT, PartResult("other", "tested")], True),
        ([STRICT, PartResult("end to end", "refuted", end_to_end=True)], True),
        ([STRICT, PartResult("end to end", "undecided", end_to_end=True)], True),
        ([STRICT, PartResult("end to end", "refuted")], False),
        ([STRICT, PartResult("other", "undecided")], False),
        ([STRICT, PartResult("other", "undefined")], False),
        ([STRICT, PartResult("other", "vacuous")], False),
        ([PartResult("other", "tested")], False),
        ([], False),
    ],
)
def test_the_exit_status_the_proof_and_the_report_agree_on_equality(parts, only_equality):
    step = ClaimResult("a.step", "refuted", 1, {}, parts=parts, flaw=Flaw("equality", "."))
    theorem = ClaimResult("a.theorem", "tested", 1, None, uses=["a.step"])
    judge_proofs([step, theorem])
    assert (mismatch(step) == "") == only_equality
    assert theorem.proof.state == ("slips" if only_equality else "gap")
    assert ("only by equality" in scope(step)) == only_equality


def test_a_misprint_that_rests_on_a_fault_is_not_also_harmless():
    wrong = ClaimResult("a.wrong", "refuted", 1, {})
    typo = ClaimResult("a.typo", "refuted", 1, {}, flaw=Flaw("misprint", "."), uses=["a.wrong"])
    mended = ClaimResult("a.mended", "proved", 1, None, repairs=["a.typo"])
    theorem = ClaimResult("a.theorem", "tested", 1, None, uses=["a.typo"])
    judge_proofs([wrong, typo, mended, theorem])
    assert (theorem.proof.faults, theorem.proof.affected, theorem.proof.slips) == (["a.wrong"], ["a.typo"], [])


NAMED = """
    numbers = forall(x=Reals(ge=0))

    @claim(flaw=("equality", "."))
    @numbers
    def own(x):
        yield "strict", x > 0
        yield "end to end", x < 5

    @claim
    @numbers
    def beside_a_chain(x):
        yield chain(0, "<", x, "<", x + 1)
        yield "end to end", x < 5

    @claim
    @numbers
    def no_chain(x):
        yield "link 1", x < 0
        yield "link 2", x < -1

    @claim
    @numbers
    def lemma(x):
        yield "sum", chain(0, "<", x, "<", 2 * x)

    @claim
    @numbers
    def called(x):
        yield "first", lemma(x)
        yield from lemma(x)
"""


def test_a_name_does_not_make_a_part_of_a_chain(check_claims):
    results = check_claims(NAMED, jobs=1)
    ends = {name: [part.name for part in result.parts if part.end_to_end] for name, result in results.items()}
    assert ends == {
        "own": [],
        "beside_a_chain": [],
        "no_chain": [],
        "lemma": ["sum: end to end"],
        "called": ["first: sum: end to end", "sum: end to end"],
    }
    assert [name for name, result in results.items() if result.fails_only_by_equality] == ["lemma", "called"]
    assert all(part.only_equality for part in results["called"].parts)
    assert "non-strict form was not found to hold" in results["own"].mismatch


@pytest.mark.parametrize("end_to_end", [False, True])
def test_the_file_and_the_baseline_tell_the_two_apart(tmp_path, end_to_end):
    parts = [STRICT, PartResult("end to end", "refuted", end_to_end=end_to_end)]
    write_results(tmp_path / "r.json", Results(FORMAT, [ClaimResult("a.b", "refuted", 1, {}, parts=parts)]))
    (stored,) = read_results(tmp_path / "r.json").claims
    assert stored.parts == parts
    changes = compare([stored], [ClaimResult("a.b", "refuted", 1, {}, parts=[STRICT])], {})
    assert ("no longer stated" in str(changes)) != end_to_end


def test_what_an_old_file_says_in_words_is_read_as_data(tmp_path):
    old = json.loads((FIXTURES / "format_1.json").read_text(encoding="utf-8"))
    empty = {"verdict": "vacuous", "instances": 0, "witness": None}
    old["claims"] += [
        {"id": "a.shown", "reason": "proved: no instance", "trusts": ["solver"], **empty},
        {"id": "a.seen", "reason": "observed: no instance", **empty},
    ]
    (tmp_path / "r.json").write_text(json.dumps(old))
    *claims, shown, seen = read_results(tmp_path / "r.json").claims
    assert [part.name for claim in claims for part in claim.parts if part.end_to_end] == ["end to end"]
    assert scope(shown) == "no instance; proved by a trusted solver"
    assert scope(seen) == "no instance; observed, not proved"


def test_a_side_that_is_compared_with_itself_is_traced_when_strictness_is_dropped(load_claims):
    module = load_claims("""
        @claim
        @forall(x=Reals())
        def same(x):
            yield "itself", x * x < x * x
    """)
    prepared = PreparedCase(module.same, {}, Variant(weakened=frozenset(["itself"])), {})
    assert prepared.traced and [step.condition for step in prepared.traced.goal.steps] == [TRUE]


def test_a_strict_assert_guards_what_follows_even_when_equality_is_tried(check_claims):
    results = check_claims("""
        @claim
        @forall(a=Reals(), b=Reals())
        def guarded(a, b):
            assert a * a + b * b > 2 * a * b
            yield "distinct", a != b
            yield "ordered", a < b

        @claim
        @forall(a=Reals(), b=Reals())
        def harmless(a, b):
            assert a * a + b * b > 2 * a * b
            yield "square", (a - b) ** 2 >= 0
    """)
    parts = {part.name: part for part in results["guarded"].parts}
    assert [parts[name].verdict for name in ("", "distinct", "ordered")] == ["refuted", "proved", "refuted"]
    assert Fraction(parts["ordered"].witness.values["a"]) > Fraction(parts["ordered"].witness.values["b"])
    assert [name for name, result in results.items() if result.fails_only_by_equality] == ["harmless"]


HARMONIC = """
@claim(flaw=Flaw("equality", "The sides agree at n = 1."))
@forall(n=Sizes(1))
def harmonic(n):
    H = sum(1 / k for k in range(1, n + 1))
    yield "lower", H > 1
    yield "upper", H < 3
"""


def test_the_other_parts_are_hunted_past_the_first_sizes(tmp_path):
    file, stored = write(tmp_path / "h.py", HARMONIC), tmp_path / "r.json"
    assert command("check", file, "--jobs", 1, "--json", stored).status == 1
    (result,) = read_results(stored).claims
    least = next(n for n in count(1) if sum(Fraction(1, k) for k in range(1, n + 1)) >= 3)
    assert not result.fails_only_by_equality
    assert {part.name: part.witness and part.witness.values for part in result.parts}["upper"] == {"n": least}
    assert command("replay", stored, file).status == 0
