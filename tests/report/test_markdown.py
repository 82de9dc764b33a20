import re

import pytest
from markdown_it import MarkdownIt

from verify.report import scope
from verify.report.markdown import render_markdown
from verify.results import FORMAT, ClaimResult, Results

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def structure(markdown):
    """Every element that the document makes, apart from text and code."""
    tokens = [token for block in PARSER.parse(markdown) for token in [block, *(block.children or [])]]
    return [token.type for token in tokens if token.type not in ("text", "code_inline")]


def test_violated_bounds_come_first(results):
    headings = re.findall(r"^(?:##+ |\*\*)([^.\n]*)", render_markdown(results), re.MULTILINE)
    assert headings[:4] == [
        *("On sums", "Violated bounds and other findings", "False as stated (2)", "Missing hypotheses (1)")
    ]


def test_it_holds_the_evidence_and_the_limits(results):
    page = PARSER.render(render_markdown(results))
    for expected in ("1/3 ≈ 0.333333", "[[1, 2], [3, 9/2]]", "is a transcription", "Remarks: Informal."):
        assert expected in page


def test_a_finding_gives_its_witness_first_and_in_the_papers_notation(results):
    section = render_markdown(results).partition("#### Theorem 2 (own selection)")[2].strip()
    assert section.startswith("| Witness |")
    assert section.index("| $`P`$ | 00, 00, 11 | the population |") < section.index(r"**Assuming:** $`\delta \le 1`$")


def test_every_link_has_its_target(results):
    markdown = render_markdown(results)
    links = set(re.findall(r"\]\(#(.*?)\)", markdown))
    assert links == set(re.findall('<a id="(.*?)"', markdown)) != set()


def test_a_norm_does_not_split_a_table_cell(results):
    assert r"<code>\Vert hp - hq\Vert  &lt; K_2 \delta</code>" in PARSER.render(render_markdown(results))


def test_users_text_makes_no_elements(hostile):
    page = PARSER.render(render_markdown(hostile))
    assert "&lt;script&gt;window.injected=1&lt;/script&gt;" in page
    assert not re.search('<(script|img|em|h1>heading)|href="[^#]|[\x1b\u202e]', page)
    assert r"$<code>\href" not in page


@pytest.mark.parametrize(
    "text",
    [
        *("1. one", "- one", "# one", "> one", "===", "***", "~~a~~", "_a_ __b__", "a | b", "a \\| b", "a\\"),
        *("![a](b)", "<b>", "&lt;", "`a``<b>`", "$a$$`<b>$", "`a`$\\href{x}{<b>}$", "$`<b>`$", "`a\\|<b>`"),
    ],
)
def test_no_statement_changes_the_structure(results, claim, text):
    claim("schema").statement = claim("schema").flaw.sentence = claim("envelope").argued = "plain"
    before = structure(render_markdown(results))
    claim("schema").statement = claim("schema").flaw.sentence = claim("envelope").argued = text
    assert structure(render_markdown(results)) == before


def test_the_four_required_fields_are_enough():
    claims = [ClaimResult(f"a.{verdict}", verdict, 1, None) for verdict in scope.VERDICTS]
    claims[2].witness = {"x": "22/7"}
    assert "| x | 22/7 |" in render_markdown(Results(FORMAT, claims))


def test_a_partial_run_says_so(results):
    results.settings.select = "lemma"
    assert "This is a partial run" in render_markdown(results)
