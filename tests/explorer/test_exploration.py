"""The starting point, the walk through a proof, and the list of counterexamples."""

from fractions import Fraction

import pytest

import verify
from verify import Reals, UsageError, claim, forall
from verify.results import FORMAT, ClaimResult, Place, Results


def test_a_stored_witness_is_run_again(weighted):
    check = weighted.example.evidence.checks[-1]
    assert (check.left.exact, check.right.exact, weighted.example.evidence.notes) == ("3/2", "2", {"gap": "-1/2"})
    assert "stored and confirmed again" in repr(weighted)


@pytest.mark.parametrize(("stale", "why"), [("2", "no longer"), ("7", "outside the claim's domain")])
def test_a_stale_witness_gives_way_to_a_new_one(explore, stale, why):
    view = explore("square", {"x": stale})
    assert 0 < view.values["x"] < 1
    assert why in repr(view) and "confirmed again" not in repr(view)


def test_a_true_claim_shows_its_tightest_instance(explore):
    view = explore("am_gm")
    assert (view.values, view.outcome) == ({"x": 1}, "holds")
    assert "tightest" in repr(view)
    assert len(view.counterexamples()) == 0


def test_a_stored_verdict_is_marked_and_can_be_overturned(folder):
    stored = Results(FORMAT, [ClaimResult("demo.square", "tested", 9, None)])
    view = verify.explore("square", folder, results=stored)
    assert "stored      tested" in repr(view)
    assert "it is refuted, not tested" in repr(view.at(x="1/2"))
    with pytest.raises(UsageError, match="do not have demo.disc"):
        verify.explore("disc", folder, results=stored)


def test_each_link_has_its_own_witness(explore):
    assert explore("links", part="link 2").values["x"] < Fraction(9, 10)
    assert explore("links", part="link 3").values["x"] >= Fraction(999, 20)


def test_a_mistyped_id_gets_the_nearest(explore):
    with pytest.raises(UsageError, match="nearest ids: demo.weighted"):
        explore("wieghted")


def test_a_claim_object_is_explored_with_its_steps(folder):
    view = verify.explore(verify.load(folder / "demo" / "paper.py").positive_gap).at(gap=1)
    assert [(step.id, step.state) for step in view.walk()] == [("demo.closed", "holds")]


def test_the_walk_says_what_it_could_not_run(weighted):
    walk = weighted.walk()
    steps = {step.id.removeprefix("demo."): step for step in walk}
    assert [(name, step.state) for name, step in steps.items()] == [
        ("sum_is_one", "holds"),
        ("closed", "holds"),
        ("positive_gap", "fails"),
        ("small_only", "not evaluated"),
        ("needs_y", "not evaluated"),
        ("guarded", "claims nothing"),
        ("every_power", "fails"),
    ]
    assert "gap = -1/2 as noted" in steps["positive_gap"].detail
    assert "n = 2 is outside Sizes(3, 4)" in steps["small_only"].detail
    assert steps["needs_y"].detail == "it has other variables: y"
    assert "at k = 2; the same for 2 of the 4 values of k" in steps["every_power"].detail  # 9 and 27
    assert "demo.positive_gap and demo.every_power" in walk.conclusion


def test_a_step_takes_values_for_its_own_variables(weighted):
    assert [{s.id: s.state for s in weighted.walk(y=y)}["demo.needs_y"] for y in (0, 1)] == ["holds", "fails"]
    with pytest.raises(UsageError, match="No step"):
        weighted.walk(z=1)


def test_steps_that_were_not_run_are_not_said_to_hold(weighted):
    assert "settles nothing about 3 of 7" in weighted.at(x=[3, 1]).walk().conclusion


def test_the_smallest_and_the_worst(explore):
    """x - x^2 over x + x^2 rises to 1 as x falls, and 1/2 is the simplest fraction that fails."""
    found = explore("square").at(x="37/41").counterexamples(4)
    points = [Fraction(item.example.values["x"]) for item in found]
    assert len(set(points)) == 4 and all(0 < x < 1 for x in points)
    assert (points[0], found[0].titles) == (Fraction(1, 2), ["smallest found"])
    assert points[1] == min(points) < Fraction(1, 20) and found[1].titles == ["worst found"]
    assert found[1].violation == pytest.approx((1 - points[1]) / (1 + points[1]))


def test_counterexamples_differ_in_size_and_repeat_with_the_seed(weighted):
    found = [item.example.values for item in weighted.counterexamples(5)]
    assert {values["n"] for values in found} == {2, 3, 4}
    for values in found:
        p, x = ([Fraction(entry) for entry in values[name]] for name in "px")
        assert sum(p) == 1 and x[0] != x[1] and sum(a * b for a, b in zip(p, x)) < sum(x) / len(x)
    assert found == [item.example.values for item in weighted.counterexamples(5)]


def test_users_text_stays_text_in_a_notebook(explore):
    page = explore("square").at(x="1/2")._repr_html_()
    assert "&lt;script&gt;" in page and "<script" not in page and "<b>" not in page
    assert "<msup>" in page and "1/4" in page
    words = explore("short_words").at(words=["<img src=x>"], rule="max")._repr_html_()
    assert "&lt;img" in words and "<img" not in words


def test_every_view_displays_in_a_notebook(weighted):
    assert "other variables: y" in weighted.walk()._repr_html_()
    assert "smallest found" in weighted.counterexamples(1)._repr_html_()
    assert 'src="data:image/png;base64,iVBOR' in weighted.sweep("p[0]", steps=5)._repr_html_()


def test_a_stored_verdict_about_other_code_is_not_shown(folder):
    place = Place("demo/paper.py", 1, "def square(x): return x**2 >= 0")
    stored = Results(FORMAT, [ClaimResult("demo.square", "proved", 9, None, place=place)])
    view = verify.explore("square", folder, results=stored, jobs=1, effort="quick")
    assert view.result.verdict == "refuted" and "its code has changed" in repr(view)


def test_claims_with_no_file_of_their_own_are_walked_and_exported(run_script):
    """As in a notebook, Python compiled these with floats, for which 0.1 + 0.2 exceeds 0.3."""

    @claim
    @forall(x=Reals())
    def step(x):
        return x + 0.2 <= 0.3

    @claim(uses=[step])
    @forall(x=Reals())
    def result(x):
        return x + 0.2 < 0.3

    view = verify.explore(result).at(x="0.1")
    assert [visit.state for visit in view.walk()] == ["holds"]
    assert "3/10 (0.3) < 3/10 (0.3) is false" in run_script(view.script(form="source")).stdout
