import io
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from verify import UsageError


def outcomes(sweep):
    return {tuple(map(Fraction, cell.at)): cell.outcome for cell in sweep.grid.cells}


def test_each_point_of_a_region_is_decided_exactly(explore):
    """The grid has points on the circle, such as (3/5, 4/5), where floats would go either way."""

    def expected(x, y):
        if y == -2 or x > 1:
            return "outside" if y == -2 else "skipped"
        return "undefined" if x == 0 else "holds" if x * x + y * y >= 1 else "refuted"

    fifths = [Fraction(k, 5) for k in range(-10, 11)]
    sweep = explore("disc").at(x="1/5", y=0).sweep("x", "y", steps=21)
    assert outcomes(sweep) == {(x, y): expected(x, y) for x in fifths for y in fifths}


def test_a_violation_below_the_floats_is_still_one(explore):
    sweep = explore("barely").at(x=1).sweep("x=1e-200..1e-100:log", steps=3)
    assert set(outcomes(sweep).values()) == {"refuted"}


def test_a_simplex_entry_takes_its_row_along(weighted):
    """The margin is p + 3 (1 - p) - 2."""
    cells = weighted.sweep("p[0]", steps=5).grid.cells
    assert [cell.outcome for cell in cells] == ["outside", "holds", "holds", "refuted", "outside"]
    assert [cell.margin for cell in cells[1:4]] == [0.5, 0, -0.5]


def test_two_entries_of_a_simplex_leave_the_rest_to_the_others(explore):
    view = explore("weighted").at(p="[1/4, 1/4, 1/2]", x=[1, 2, 3])
    for (a, b), outcome in outcomes(view.sweep("p[0]", "p[1]", steps=9)).items():
        inside = min(a, b, 1 - a - b) > 0
        assert outcome == ("outside" if not inside else "holds" if a + 2 * b + 3 * (1 - a - b) >= 2 else "refuted")


def test_integers_stay_whole_and_the_start_is_included(explore):
    assert outcomes(explore("harmonic_bound").at(n=1).sweep("n=1..5")) == {
        (n,): "holds" if n < 4 else "refuted" for n in range(1, 6)
    }
    assert outcomes(explore("square").at(x="1/7").sweep("x", steps=3))[Fraction(1, 7),] == "refuted"


@pytest.mark.parametrize(
    ("axes", "message"),
    [
        (["p"], "Sweep one of its entries, such as 'p[0]'"),
        (["n"], "n is a size of p and x"),
        (["z"], "no variable z"),
        (["x[0]=2..1"], "is empty"),
        (["x[0]=0..1:log"], "must be positive"),
        (["x[0]=1"], "has no range"),
        (["x[1]", "x[-1]"], "swept twice"),
        (["p[0]", "p[1]"], "fixed sum"),
        (["p[0]", "x[0]", "x[1]"], "one or two"),
    ],
)
def test_a_bad_sweep_is_explained(weighted, axes, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        weighted.sweep(*axes)


def test_the_picture_is_red_where_the_claim_fails(weighted):
    """With x[1] = 3 it fails for x[0] < 3 and p[0] > 1/2, which is the lower right of this region."""
    image = imread(io.BytesIO(weighted.sweep("p[0]=1/10..9/10", "x[0]=1..5", steps=12).picture()))
    redness = image[..., 0] - image[..., 2]
    height, width = redness.shape

    def patch(down, across):
        return redness[int(down * height) :, int(across * width) :][:30, :30].mean()

    assert patch(0.7, 0.6) > 0.1 and patch(0.7, 0.15) < -0.1 and patch(0.15, 0.6) < -0.1


def test_the_suffix_chooses_the_format(explore, tmp_path):
    sweep = explore("links").at(x=0).sweep("x", steps=9)
    sweep.save(tmp_path / "links.svg")
    assert ElementTree.parse(tmp_path / "links.svg").getroot().tag.endswith("svg")
    assert "link 3" in (tmp_path / "links.svg").read_text()
    with pytest.raises(UsageError, match="neither a PNG nor an SVG"):
        sweep.save(tmp_path / "links.jpg")
