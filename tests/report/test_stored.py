"""What must be true of the reports on all the stored results: both papers, and the file of the first release."""

import html
import re
from itertools import product

import pytest
from markdown_it import MarkdownIt

from verify.report import scope, tables
from verify.report.findings import anchor
from verify.report.html import render_html
from verify.report.markdown import render_markdown

BOX = r"\w+ = [0-9]+(?:\.\.[0-9]+| or [0-9]+|, \w+ = [0-9]+)*"
JARGON = r"as declared|unsettled|to height|sides meet|one reading|Sizes\([0-9]+\)|flaw +error|^Errors?\b"


@pytest.fixture(scope="module", params=["papers", "released"])
def stored(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def page(stored):
    return render_html(stored)


def sizes_in(clauses):
    """Read back from the words, as a reader would."""
    found = set()
    for box in re.findall(BOX, "; ".join(clauses)):
        axes = []
        for name, _, runs in (axis.partition(" = ") for axis in box.split(", ")):
            ends = [run.split("..") for run in runs.split(" or ")]
            axes.append([(name, n) for run in ends for n in range(int(run[0]), int(run[-1]) + 1)])
        found |= set(map(frozenset, product(*axes)))
    return found


def as_read(markup):
    text = html.unescape(re.sub(r"<script.*?</script>|<pre>.*?</pre>|<[^>]*>", "", markup, flags=re.DOTALL))
    return text.replace("\xa0", " ").replace("…", "..").replace("α", "alpha")


def test_the_three_lines_agree_with_each_other_and_with_the_evidence(stored):
    for claim in stored.claims:
        lines = scope.coverage(claim)
        measured = {frozenset(row.size.items()) for part in claim.parts for row in part.slack}
        empty = sizes_in(clause for clause in lines.tested + lines.unchecked if clause.startswith("no instance at"))
        run = sizes_in(clause for clause in lines.tested if not clause.startswith("no instance"))
        proved = sizes_in(lines.proved)
        assert not sizes_in(lines.unchecked) & (proved | run), claim.id
        assert not empty & (measured | run), claim.id
        if not claim.every_size:
            assert proved <= {frozenset(size.size.items()) for size in claim.sizes if size.proved_by}, claim.id
        assert claim.every_size <= any(clause.startswith("for every") for clause in lines.proved), claim.id
        if claim.verdict != "proved":
            assert not any(clause.startswith("for every") for clause in lines.proved), claim.id
        if claim.witness:
            assert not any(size <= {(k, v) for k, v in claim.witness.items() if type(v) is int} for size in proved)
        for size, count, status in tables.size_rows(claim):
            assert frozenset(size.size.items()) not in measured or (count != "0" and status != "no instance"), claim.id


def test_every_format_has_the_same_three_lines_for_every_claim(stored, page, printed):
    markdown = as_read(MarkdownIt("commonmark").enable("table").render(render_markdown(stored)))
    verbose = printed(stored, verbose=True)
    for claim in stored.claims:
        card = as_read(page.partition(f'id="{anchor(claim.id)}"')[2].partition('<p class="source')[0])
        lines = scope.coverage(claim).lines()
        assert "\n".join(text for _, text in lines) in markdown
        assert "".join(f"    {title.lower():<11} {text}\n" for title, text in lines) in verbose
        assert "".join(title + text for title, text in lines) in card


def test_each_claim_has_one_card_and_each_link_its_target(stored, page):
    assert sorted(re.findall('<details class="claim[^>]* id="(.*?)"', page)) == sorted(
        anchor(c.id) for c in stored.claims
    )
    assert set(re.findall('href="#(?:rests-)?(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))


def test_none_of_our_jargon_reaches_the_reader(stored, page, printed):
    for text in as_read(page), render_markdown(stored), printed(stored):
        assert not re.findall(JARGON, text, re.MULTILINE)
