"""What is in view, on a phone and on a laptop."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.using import FILLER, STORY, ask, button, labels, status, type_in, word

SHEET = "1. What did Katie buy? a) Chips b) Cookies\nANSWER: a\n2. Where did she walk?\n3. Who?\nA. Katie"
IS_UNCOVERED = """(node) => {
  const { x, y, width, height } = node.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2) === node;
}"""
BOXES = "(all) => all.map((node) => node.getBoundingClientRect().toJSON())"


def assert_accessible(page):
    found = Axe().run(page, context="#ssag").response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize(("width", "scheme"), [(390, "dark"), (820, "light")])
def test_on_a_touch_screen_the_progress_the_evidence_and_a_selected_word_are_in_view(visit, width, scheme):
    page = visit(width, 640, has_touch=True, is_mobile=True, color_scheme=scheme)
    type_in(page, f"{STORY}\n\n{FILLER}\n\nAt last Pia sold the zebra.", SHEET)
    expect(page.locator(".sheet")).to_contain_text("Question 3")
    button(page, "Answer").tap()
    expect(status(page)).to_be_in_viewport(ratio=1)
    expect(status(page)).to_contain_text("Answered 2 of 3")
    expect(status(page)).to_be_in_viewport(ratio=1)

    card = page.locator(".card").nth(1)
    card.locator(".question").tap()
    expect(card.locator(".passage .word.answer").last).to_have_text("home")
    expect(card.locator(".passage")).to_be_in_viewport(ratio=0.99)
    expect(card.locator(".tree")).to_contain_text("walked")

    zebra = word(page, "zebra")
    zebra.evaluate("(word) => word.scrollIntoView({ block: 'end' })")
    zebra.tap()
    expect(page.locator(".inspector")).to_be_in_viewport(ratio=1)
    assert zebra.evaluate(IS_UNCOVERED)
    assert_accessible(page)


def test_in_a_frame_as_tall_as_the_page_the_inspector_is_beside_its_word(visit, address):
    page = visit(390, 640, has_touch=True)
    page.goto(f"{address}/robots.txt")
    page.set_content(f'<iframe src="{address}" width="370" height="4000"></iframe>')
    framed = page.frame_locator("iframe")
    expect(status(framed)).to_contain_text("Answered 3 of 3")
    word(framed, "Saturday").tap()
    expect(framed.locator(".inspector")).to_be_in_viewport(ratio=0.99)
    expect(word(framed, "Saturday")).to_be_in_viewport()


def test_on_a_laptop_answer_and_the_tree_are_in_view(visit):
    page = visit(1366, 650)
    expect(button(page, "Answer")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 1280, "height": 800})
    word(page, "paid").click()
    expect(page.locator(".inspector .tree")).to_be_in_viewport(ratio=1)
    assert word(page, "paid").evaluate(IS_UNCOVERED)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_is_accessible(visit, scheme):
    page = visit(1400, 1400, color_scheme=scheme)
    ask(page, STORY, SHEET, press="Check my worksheet")
    button(page, "Edit").click()
    expect(page.locator(".sheet .fault").first).to_be_visible()
    word(page, "cookies").click()
    assert_accessible(page)


def test_the_label_of_a_lines_first_word_is_whole(page):
    ask(page, "Nadia came to the stall.\n\nPaid for six ripe peaches, she did.", "")
    page.get_by_label("Syntax", exact=True).check()
    label = page.locator('.story .label[data-text="commerce pay"]')
    expect(label).to_be_visible()
    assert label.evaluate("(node) => node.scrollWidth <= node.clientWidth && node.getBoundingClientRect().left > 0")
    assert label.bounding_box()["x"] < word(page, "Paid").bounding_box()["x"] - 10  # it reaches into the margin


def test_labels_stay_with_their_words_and_move_no_text(page):
    words = page.locator(".story .word")
    expect(words.last).to_have_text(".")
    before = words.evaluate_all(BOXES)
    for layer in ("All frames", "Syntax"):
        page.get_by_label(layer, exact=True).check()
    assert words.evaluate_all(BOXES) == before
    assert {"commerce pay", "self motion"} <= set(labels(page, "frame"))
    assert {"subject", "object"} <= set(labels(page, "relation"))

    own = dict(zip(words.evaluate_all("(all) => all.map((word) => word.offset)"), before, strict=True))
    shown = page.locator(".story .label")
    starts, boxes = shown.evaluate_all("(all) => all.map((label) => +label.dataset.start)"), shown.evaluate_all(BOXES)
    for start, box in zip(starts, boxes, strict=True):
        assert box["left"] < own[start]["x"] + own[start]["width"] / 2 < box["right"]
        assert min(abs(box["bottom"] - own[start]["top"]), abs(box["top"] - own[start]["bottom"])) < 4
        covered = [each for each in boxes if each["left"] < box["right"] and box["left"] < each["right"]]
        assert [each for each in covered if each["top"] < box["bottom"] and box["top"] < each["bottom"]] == [box]
