"""The HTML report as a file. test_browser.py opens it."""

import os
import re
import subprocess
import sys
import time
from html.parser import HTMLParser

import pytest

from verify.report import formulas, markup, scope
from verify.report.html import render_html
from verify.report.markdown import render_markdown
from verify.report.plots import draw
from verify.results import FORMAT, ClaimResult, Place, Plot, Results, Series, write_results


def elements(page):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(page)
    return found


@pytest.mark.parametrize("render", [render_html, render_markdown])
def test_a_papers_terms_are_explained(results, render):
    results.papers[0].terms = {}
    assert "Notation" not in render(results)
    results.papers[0].terms = {"Schema": "A word with stars."}
    assert re.search("Notation.*Schema.*A word with stars", render(results), re.DOTALL)


def test_ids_are_unique_and_every_link_stays_in_the_page(results):
    results.plots *= 2
    found = elements(render_html(results))
    ids = [attributes["id"] for _, attributes in found if "id" in attributes]
    links = {attributes["href"] for tag, attributes in found if "href" in attributes and tag != "link"}
    assert len(ids) == len(set(ids))
    assert {link.replace("#rests-", "#") for link in links} <= {f"#{id}" for id in ids}


def test_users_text_makes_no_elements(results, hostile):
    page = render_html(hostile)
    found = elements(page)
    assert "&lt;script&gt;window.injected=1&lt;/script&gt;" in page
    assert [tag for tag, _ in found if tag in ("script", "img")] == ["script", "script"]
    assert not [name for _, attributes in found for name in attributes if name.startswith("on")]
    assert not re.search("[\x1b\u202e]", page)


def test_the_four_required_fields_are_enough():
    claims = [ClaimResult(f"a.{verdict}", verdict, 1, None) for verdict in scope.VERDICTS]
    claims[2].witness = {"x": "22/7"}
    page = render_html(Results(FORMAT, claims))
    assert page.count('<details class="claim') == 7
    assert "22/7" in page
    assert "no claims" in render_html(Results(FORMAT, []))


def test_another_process_writes_the_same_bytes(results, tmp_path):
    write_results(tmp_path / "results.json", results)
    (tmp_path / "matplotlibrc").write_text("lines.dashed_pattern: 9, 9\n")
    program = (
        "import pathlib, sys; from verify.results import read_results;"
        "from verify.report import html, markdown; results = read_results(pathlib.Path('results.json'));"
        "sys.stdout.buffer.write((html.render_html(results) + markdown.render_markdown(results)).encode())"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    other = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment)
    assert other.decode() == render_html(results) + render_markdown(results)


def test_a_thousand_claims_stay_in_proportion(thousand):
    start = time.process_time()
    page = render_html(thousand)
    assert time.process_time() - start < 20
    assert page.count('<details class="claim') == 1000
    assert len(page.encode()) < 10_000_000


@pytest.mark.parametrize(
    "latex",
    [
        r"\href{javascript:x}{y}",
        r"\style{color:red}{y}",
        r"\def\a{\a\a}\a",
        r"\cancel{x}",
        r"\unknown",
        r"\frac{",
        "x^",
    ],
)
def test_what_cannot_be_typeset_faithfully_is_shown_as_source(latex):
    assert markup.prose(f"${latex}$") == f'<code class="latex">${latex}$</code>'


@pytest.mark.parametrize("latex", [r"\text{<img src=x>}", r"\text{&#x3C;img&#x3E;}", r'\hspace{1em" onclick="x}'])
def test_a_formula_holds_only_mathematics(latex):
    for tag, attributes in elements(markup.prose(f"${latex}$")):
        assert tag in {*formulas.TAGS, "code"}
        assert attributes.keys() <= {*formulas.ATTRIBUTES, "class"}


def test_a_formula_is_typeset_and_may_wrap_after_a_relation():
    assert markup.prose("$a < b_1$") == (
        '<math><mi>a</mi><mo form="infix">&lt;</mo></math><wbr><math><msub><mi>b</mi><mn>1</mn></msub></math>'
    )


def test_a_long_formula_may_also_wrap_after_a_sum_but_not_after_a_sign():
    assert "<wbr>" not in markup.prose("$a + b - c$")
    assert markup.prose("$-" + "a b c - " * 6 + "(-d)$").count("<wbr>") == 6


def test_prices_are_not_formulas():
    assert markup.prose(r"from $5 to $6, or \$x\$") == "from $5 to $6, or $x$"


def test_only_the_line_that_failed_is_marked():
    code = Place("a.py", 10, "def f(x):\n    return x < 1\n")
    assert '<mark data-n="11">' in markup.listing(code, [Place("a.py", 11, "return x < 1")])
    assert "<mark" not in markup.listing(code, [Place("model.py", 11, "return x < 1")])


@pytest.mark.parametrize(
    ("stored", "matrices"),
    [
        ([["1", "2"], ["3", "4"]], 1),
        ([[["1"], ["2"]]] * 3, 3),
        ([["1"], ["2", "3"]], 0),
        ([[], []], 0),
        ([], 0),
    ],
)
def test_only_rectangular_arrays_are_drawn_as_matrices(stored, matrices):
    assert markup.value(stored).count("<table") == matrices


def test_a_graph_is_drawn_unless_it_only_looks_like_one():
    assert markup.value({"vertices": 3, "edges": [[0, 2]]}).count("<circle") == 3
    assert "<svg" not in markup.value({"vertices": 3, "edges": [[0, "x"]]})


def test_a_plot_takes_all_its_colours_from_the_page(results):
    svg = draw(results.plots[0], "plot").svg
    assert "var(--series-2)" in svg
    assert not re.search(r": #[0-9a-f]{3}", svg)


def test_series_differ_by_more_than_colour_and_share_a_key_by_label():
    series = [Series(label, [0, 1], [1, 2]) for label in ("a", "b", "a", "")]
    legend = draw(Plot("", "", series=series), "plot").legend
    assert [key.label for key in legend] == ["a", "b"]
    assert legend[0].marker != legend[1].marker


def test_points_that_a_plot_cannot_show_are_counted():
    series = [Series("a", [0, 1, 2, 3, 4], [1e308, 0, -1, float("inf"), 1e-308])]
    assert draw(Plot("", "", log_y=True, series=series), "plot").left_out == 3
