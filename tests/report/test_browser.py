"""The HTML report in headless Chromium, opened from a local file."""

import shutil
from itertools import combinations

import pytest

from verify.report.html import render_html

api = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="the browser tests need chromium on PATH")
PHONE = {"width": 390, "height": 844}
OPEN_ALL = "document.querySelectorAll('main details:not(.proofs, .code)').forEach(fold => fold.open = true)"
BROKEN_NUMBERS = r"""() => {
  const broken = [], range = document.createRange();
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    if (texts.currentNode.parentElement.closest("pre, svg, .id")) continue;
    for (const number of texts.currentNode.data.matchAll(/(?<![\w-])-?\d(?:[.,/]?\d|e[-+]?\d)+/g)) {
      range.setStart(texts.currentNode, number.index);
      range.setEnd(texts.currentNode, number.index + number[0].length);
      if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) broken.push(number[0]);
    }
  }
  return broken;
}"""
LOST_CELLS = """() => [...document.querySelectorAll("td, dd, .verdict")]
  .filter(cell => cell.getBoundingClientRect().right > innerWidth).map(cell => cell.textContent)"""


@pytest.fixture(scope="module")
def browser():
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        "--disable-sync",
    ]
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture(scope="module")
def both_papers(papers):
    return render_html(papers)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report. The test fails if the page asks for anything else, or logs anything."""
    file = tmp_path / "report.html"
    requests, messages, pages = set(), [], []

    def visit(results, fragment="", **options):
        file.write_text(results if isinstance(results, str) else render_html(results), encoding="utf-8")
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
        page.on("console", lambda message: messages.append(message.text))
        page.on("pageerror", lambda error: messages.append(str(error)))
        page.goto(file.as_uri() + fragment)
        return page

    yield visit
    for page in pages:
        page.close()
    assert requests == {file.as_uri()}
    assert messages == []


def shown(page):
    return page.eval_on_selector_all(".claim:visible", "all => all.map(card => card.id.replace('claim-', ''))")


def card(page, claim_id):
    return page.locator(f"[id='claim-{claim_id}']")


def place(page):
    return page.evaluate("[scrollY, [...document.querySelectorAll('main details')].map(fold => fold.open)]")


def background(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor")


def test_the_first_screen_says_what_stands_and_what_falls(results, visit):
    page = visit(results)
    api.expect(page.get_by_text("Theorem 2 fails by a misprint")).to_be_in_viewport()
    api.expect(page.get_by_text("The text checked is a transcription.")).to_be_in_viewport()
    api.expect(card(page, "toy.schema_repaired").get_by_text("Amended. The sign of")).to_be_visible()


def test_detail_is_folded_and_both_papers_take_a_few_screens(both_papers, visit):
    page = visit(both_papers, viewport={"width": 1280, "height": 900})
    assert page.evaluate("document.documentElement.scrollHeight") < 8 * 900
    assert page.locator(".card:visible").count() == 0
    bocu, park, _ = page.locator(".paper").all()
    assert bocu.locator("[id^='claim-park.']").count() == park.locator("[id^='claim-bocu.']").count() == 0
    park.get_by_text("open every counterexample").click()
    assert park.locator(".card > .witness:visible").count() == park.locator(".card > .witness").count() > 10


def test_the_index_leads_to_everything_that_it_lists(results, visit):
    page = visit(results)
    links = page.locator("nav a").all()
    assert len(links) == 9
    for link in links:
        link.click()
        target = page.locator(f"[id='{link.get_attribute('href')[1:]}']")
        api.expect(target).to_be_in_viewport()
        assert target.evaluate("target => target.contains(document.activeElement) && target.open !== false")


def test_a_card_gives_the_witness_first_and_typesets_formulas(results, visit):
    page = visit(results, "#claim-toy.schema_selection")
    first = card(page, "toy.schema_selection").locator(".card > *").first
    api.expect(first).to_be_in_viewport()
    api.expect(first).to_contain_text("00, 00, 11 the population")
    api.expect(first).to_contain_text("needs the left side to be at most the right. Here it is greater.")
    assert card(page, "toy.schema_selection").locator(".phrases math:visible").count() >= 2
    card(page, "toy.bound").locator("h4").click()
    above, below = (part.bounding_box() for part in page.locator(".statement mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]


def test_search_ranks_titles_first(results, claim, visit):
    claim("bound").statement = "It is stronger than Theorem 2."
    claim("strict").label, claim("slow").label = "A step for Theorem 2", "Theorem 2.1"
    page = visit(results)
    page.fill("#search", "THEOREM 2")
    titled = ["toy.schema", "toy.schema_selection", "toy.schema_repaired", "toy.strict", "toy.slow"]
    assert shown(page) == [*titled, "toy.bound"]
    page.keyboard.press("Enter")
    api.expect(card(page, "toy.schema").locator("summary").first).to_be_focused()
    page.fill("#search", "(own [")
    api.expect(page.locator("#shown")).to_contain_text("0 of 12")


def test_filters_live_in_the_address_and_a_search_is_one_step_back(results, visit):
    page = visit(results)
    everything = shown(page)
    page.click("button[data-verdict=undefined]")
    page.click("button[data-verdict=proved]")
    assert sorted(shown(page)) == ["toy.envelope", "toy.utility"]
    page.locator("#search").press_sequentially("util")
    assert page.url.endswith("#q=util&verdict=proved&verdict=undefined")
    page.reload()
    assert (shown(page), page.input_value("#search")) == (["toy.utility"], "util")
    assert page.locator("[aria-pressed=true]").count() == 2
    page.go_back()
    api.expect(page.locator("#search")).to_have_value("")
    assert shown(page) == everything


def test_a_link_leaves_a_search_and_back_returns_to_it(results, visit):
    page = visit(results, "#q=theorem+2&verdict=refuted")
    card(page, "toy.schema").locator("h4").click()
    link = card(page, "toy.schema").get_by_role("link", name="Theorem 2, repaired").first
    link.click()
    api.expect(card(page, "toy.schema_repaired").locator(".card")).to_be_in_viewport()
    page.go_back()
    api.expect(link).to_be_focused()
    assert shown(page) == ["toy.schema", "toy.schema_selection"]
    page.click("#clear")
    assert "toy.bound" in shown(page) and "q=" not in page.url


def test_back_returns_from_what_a_claim_rests_on_and_the_focus_follows(results, visit):
    page = visit(results)
    card(page, "toy.summation").locator("summary").first.press("Enter")
    link = card(page, "toy.summation").get_by_text("Show what it rests on")
    link.focus()
    at_card = place(page)
    page.keyboard.press("Enter")
    api.expect(page.locator(".graph li a")).to_have_text(["toy.envelope", "Proposition 1, summation"])
    api.expect(page.locator(".graph h4")).to_be_focused()
    api.expect(page.locator(".graph h4")).to_be_in_viewport()
    page.keyboard.press("Tab")
    node, at_graph = page.locator(".node:has-text('envelope')"), place(page)
    api.expect(node).to_be_focused()
    page.keyboard.press("Enter")
    api.expect(card(page, "toy.envelope").locator("summary").first).to_be_focused()
    for move, focus, expected in (
        (page.go_back, node, at_graph),
        (page.go_back, link, at_card),
        (page.go_forward, node, at_graph),
    ):
        move()
        api.expect(focus).to_be_focused()
        assert place(page) == expected
    assert 0 < at_card[0] != at_graph[0]
    page.select_option(".proofs select", "claim-toy.case_1")
    page.reload()
    assert page.locator(".node").count() == 3


def test_a_graph_of_a_hundred_claims_stays_readable(thousand, visit):
    del thousand.claims[100:]
    thousand.claims[-1].uses += [f"toy.c{index}" for index in range(0, 90, 9)]
    page = visit(thousand, "#proofs-toy")
    measure = "all => all.map(node => [node.getAttribute('href'), node.getBoundingClientRect()])"
    boxes = {link.removeprefix("#claim-"): box for link, box in page.eval_on_selector_all(".node", measure)}
    assert len(boxes) == 100
    assert min(box["width"] for box in boxes.values()) > 100
    for a, b in combinations(boxes.values(), 2):
        assert a["right"] < b["left"] or b["right"] < a["left"] or a["bottom"] < b["top"] or b["bottom"] < a["top"]
    for claim in thousand.claims:
        assert all(boxes[step]["bottom"] < boxes[claim.id]["top"] for step in claim.uses)


def test_a_script_in_a_docstring_is_shown_as_text(hostile, visit):
    page = visit(hostile)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert "<script>window.injected=1</script>" in page.locator(".statement").first.inner_text()
    assert page.evaluate("[window.injected, document.images.length, document.scripts.length]") == [None, 0, 2]
    api.expect(page.locator(".graph").first.locator(".node")).to_have_count(5)


def test_on_a_phone_no_number_breaks_and_no_column_is_lost(results, claim, both_papers, visit):
    claim("bound").statement += " $" + "+".join(["x_1"] * 60) + "$"
    claim("schema").witness |= {"x": ["1/" + "7" * 200, *["-1.5e-300"] * 30], "f": [["1/598"] * 14] * 2}
    for report in results, both_papers:
        page = visit(report, viewport=PHONE)
        page.evaluate(OPEN_ALL)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
        assert page.evaluate(BROKEN_NUMBERS) == []
        assert page.evaluate(LOST_CELLS) == []


def test_on_a_phone_the_index_opens_and_gets_out_of_the_way(results, visit):
    page = visit(results, viewport=PHONE)
    link = page.locator("nav a:has-text('Theorem 2')")
    assert not link.is_visible()
    page.click("#index > summary")
    link.click()
    assert not link.is_visible()
    bar, row = page.locator("nav").bounding_box(), card(page, "toy.schema").bounding_box()
    assert bar["y"] + bar["height"] <= row["y"] < 100


@pytest.mark.parametrize("scripts", [True, False])
def test_print_has_every_witness(results, claim, visit, scripts):
    claim("schema").parts[0].witness = claim("bound").hypotheses[0].witness
    page = visit(results, java_script_enabled=scripts)
    if scripts:
        before = place(page)
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
    else:
        page.emulate_media(media="print")
    assert page.locator(".witness:visible").count() == 7  # five claims, a part and a hypothesis
    assert page.locator("pre:visible").count() == 0
    if scripts:
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        assert place(page) == before


def test_dark_follows_the_system_can_be_switched_and_prints_light(results, visit):
    page = visit(results, color_scheme="dark")
    stroke = "getComputedStyle(document.querySelector('figure path[style*=series-0]')).stroke"
    dark = background(page), page.evaluate(stroke)
    page.click("#theme")
    light = background(page), page.evaluate(stroke)
    assert dark[0] == "rgb(21, 23, 27)" != light[0]
    assert dark[1] != light[1]
    page.click("#theme")
    page.emulate_media(media="print")
    assert (background(page), page.evaluate(stroke)) == ("rgb(255, 255, 255)", light[1])
    assert not page.locator("nav").is_visible()


def test_it_can_be_read_without_scripts(results, visit):
    page = visit(results, java_script_enabled=False)
    card(page, "toy.schema").locator("h4").click()
    assert card(page, "toy.schema").locator(".witness").is_visible()
    assert not page.locator("#search").is_visible()
