"""The HTML report in headless Chromium, opened from a local file."""

import shutil
from itertools import combinations

import pytest

from verify.report.html import render_html

api = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="the browser tests need chromium on PATH")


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


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report. The test fails if the page asks for anything else, or logs anything."""
    file = tmp_path / "report.html"
    requests, messages, pages = set(), [], []

    def visit(results, fragment="", **options):
        file.write_text(render_html(results), encoding="utf-8")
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
    return page.locator(".claim:visible > header .id").all_inner_texts()


def background(page):
    return page.evaluate("getComputedStyle(document.body).backgroundColor")


def test_the_first_screen_gives_each_result_and_formulas_are_typeset(results, visit):
    page = visit(results)
    row = page.locator(".results tbody").first
    api.expect(row).to_be_in_viewport()
    api.expect(row).to_contain_text("Proposition 1 ✓ tested ▲ gap partly argued", use_inner_text=True)
    api.expect(page.get_by_text("The text checked is a transcription.")).to_be_in_viewport()
    above, below = (part.bounding_box() for part in page.locator(".statement mfrac > *").all())
    assert above["y"] + above["height"] <= below["y"]


def test_search_and_filter_combine_and_a_link_undoes_them(results, visit):
    page = visit(results)
    page.click("button[data-verdict=undefined]")
    page.click("button[data-verdict=proved]")
    assert shown(page) == ["toy.envelope", "toy.utility"]
    page.fill("#search", "UTILITY")
    assert shown(page) == ["toy.utility"]
    api.expect(page.locator("#shown")).to_have_text("Filtered: 1 of 12 claims shown.")
    page.click(".results a:text('Theorem 2')")
    api.expect(page.locator("[id='claim-toy.schema']")).to_be_in_viewport()
    page.fill("#search", "theorem 2")
    assert shown(page) == ["toy.schema", "toy.schema_selection", "toy.schema_repaired"]


def test_the_graph_links_to_claims_and_shows_what_one_rests_on(results, visit):
    page = visit(results)
    assert page.locator(".node").count() == 5
    page.click(".node.broken:has-text('summation')")
    card = page.locator("[id='claim-toy.summation']")
    api.expect(card).to_be_in_viewport()
    card.get_by_text("Show what it rests on").click()
    api.expect(page.locator("#graph li a")).to_have_text(["toy.envelope", "Proposition 1, summation"])
    api.expect(page.locator("#graph")).to_be_in_viewport()
    page.select_option("#focus", "claim-toy.case_1")
    assert page.locator(".node").count() == 3
    page.reload()
    assert page.locator(".node").count() == 3


def test_a_graph_of_a_hundred_claims_stays_readable(thousand, visit):
    del thousand.claims[100:]
    thousand.claims[-1].uses += [f"toy.c{index}" for index in range(0, 90, 9)]
    page = visit(thousand)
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
    assert "<script>window.injected=1</script>" in page.locator(".statement").first.inner_text()
    assert page.evaluate("[window.injected, document.images.length, document.scripts.length]") == [None, 0, 2]
    assert page.locator(".node").count() == 5


def test_it_fits_a_phone(results, claim, visit):
    claim("bound").statement += " $" + "+".join(["x_1"] * 60) + "$"
    claim("schema").witness["x"] = ["1/" + "7" * 200]
    page = visit(results, viewport={"width": 360, "height": 700})
    page.eval_on_selector_all("details", "all => all.forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 360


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
    assert len(shown(page)) == 12
    assert not page.locator("#search").is_visible()
