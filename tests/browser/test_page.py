import csv
import json
import re
from itertools import count

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

STORY = "Katie bought some chocolate cookies.\n\n  Then 🐸 she walked home."
SHEET = """Name: ______
3. What snack did Katie buy? a) Chips b) Chocolate cookies c) Flowers
ANSWER: a
4. Where did she walk?
5. How old is Katie?
6. Put these events in order.
- She walked.
- She paid."""
LONG_SHEET = "\n".join(f"{number}. What did Katie buy on day {number}?" for number in range(1, 201))


def field(page, name):
    return page.get_by_role("textbox", name=re.compile(f"^{name}"))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def ask(page, story, questions, *, press="Answer", until="Answered"):
    field(page, "Story").fill(story)
    field(page, "Questions").fill(questions)
    expect(page.locator(".stale")).to_be_visible()
    button(page, press).click()
    expect(page.locator(".stale")).to_be_hidden()
    expect(page.locator("#results .status")).to_contain_text(until)


def open_file(page, path):
    with page.expect_file_chooser() as chooser:
        button(page, "Open a file").click()
    chooser.value.set_files(path)


def marked(page, name):
    return "".join(page.locator(f".story .{name}").all_text_contents())


def test_the_first_screen_and_the_other_examples_are_answered(page):
    expect(page.locator(".chosen .text")).to_have_text("Peaches")
    button(page, "The lighthouse").click()
    expect(page.locator(".chosen .text").first).to_have_text("To free a bird")
    expect(page.locator(".stale")).to_be_hidden()


def test_a_worksheet_keeps_its_numbers_and_each_card_marks_its_evidence(page):
    ask(page, STORY, SHEET, press="Check my worksheet")
    expect(page.locator(".sheet summary")).to_contain_text("Read as 4 questions, 1 unsupported; 1 other line left out")
    cards = page.locator(".card")
    expect(cards.locator(".number")).to_have_text(["3", "4", "5", "6"])
    for place, text in enumerate(
        ["The key is a, but the model chooses b", "home", "The story doesn't say", "not supported"]
    ):
        expect(cards.nth(place)).to_contain_text(text)
    assert page.locator(".story").text_content() == STORY
    assert marked(page, "evidence").startswith("Katie bought some chocolate cookies.")
    expect(page.locator(".links").first).to_contain_text("“buy” in the question matches “bought” in the story")
    expect(page.locator(".links dd.answer").first).to_have_text("some chocolate cookies")
    assert (marked(page, "answer"), marked(page, "on-path")) == ("chocolate cookies", "boughtcookies")
    page.get_by_text("What if the model").first.click()
    expect(page.locator(".what-if[open] th[scope=col]")).to_have_text(["As it is", "No syntax", "No frames"])
    cards.nth(1).locator(".number").press("Enter")
    assert ("walked" in marked(page, "evidence"), marked(page, "answer")) == (True, "home")


def test_selecting_a_word_needs_no_server(page):
    ask(page, STORY, SHEET)
    page.context.set_offline(True)
    story, inspector = page.locator(".story"), page.locator(".inspector")
    story.get_by_text("bought", exact=True).last.tap()
    expect(inspector.get_by_role("link")).to_have_text("Commerce buy")
    expect(inspector.locator("dt, dd")).to_have_text(["Buyer", "Katie", "Goods", "some chocolate cookies"])
    assert marked(page, "role") == "Katiesome chocolate cookies"
    expect(inspector.locator(".paths")).to_contain_text("“buy” to “bought”")
    page.keyboard.press("ArrowRight")
    expect(story.locator(".selected")).to_have_text("some")
    expect(story.locator(".ancestor")).to_have_text(["bought", "cookies"])
    expect(inspector.locator(".arc.on-chain text")).to_have_text(["det", "dobj"])
    page.locator(".question .word").get_by_text("Katie").first.click()
    expect(inspector.locator(".link")).to_have_text(["Katie", "buy"])
    for layer in ("All frames", "Syntax"):
        page.get_by_label(layer, exact=True).check()
    label = story.locator(".word").nth(4).evaluate("word => getComputedStyle(word, '::after').content")
    assert "dobj · Food" in label


def test_typed_markup_stays_text(page):
    typed = "Bo wrote <b>hi</b> & 2 < 3 ${1+1} {{x}} </s> <extra_id_0> `a` \\n @children <img src=x onerror=alert(1)>"
    ask(page, typed, f"1. {typed}\nA. {typed}\nB. =1+1")
    expect(page.locator("#results .text")).to_have_text([typed, typed, "=1+1", typed])
    expect(page.locator(".sheet")).to_contain_text(typed)
    page.locator(".story .word").evaluate_all("words => words.forEach((word) => word.click())")
    expect(page.locator(".ssag img, .text b, .inspector b, blockquote b")).to_have_count(0)


def test_offsets_mark_the_very_characters(page):
    ask(page, "🐸🐸 Zoe\u0308 slept. Sam slept. Later Ada woke Sam.", "Whom did Ada wake?")
    expect(page.locator(".story .answer")).to_have_text("Sam")
    assert marked(page, "evidence").startswith("Later Ada woke") or marked(page, "evidence").endswith("woke Sam.")
    assert page.locator(".story .word").nth(-2).evaluate("word => word.matches('.answer')")


def test_a_long_story_keeps_its_text_and_shows_its_evidence(page):
    filler = "The rain fell on the hill. " * 30
    story = "  " + f"{filler}\n\n" * 4 + f"Ivo hid the key in a boot.\n{filler * 6}"
    ask(page, story, "Where did Ivo hide the key?")
    assert (page.locator(".story").text_content(), page.locator(".story .stretch").count()) == (story, 6)
    expect(page.locator(".story .answer").last).to_have_text("boot")
    expect(page.locator(".story .answer").last).to_be_in_viewport()


def test_an_error_keeps_what_was_typed(page):
    field(page, "Story").fill(" ")
    field(page, "Questions").fill("Who?")
    button(page, "Answer").click()
    expect(page.locator("#results .error")).to_contain_text("The story is empty")
    expect(field(page, "Questions")).to_have_value("Who?")


def test_downloads_are_out_of_date_after_a_change(page):
    def download(name):
        with page.expect_download() as started:
            button(page, name).click()
        return started.value.path().read_text(encoding="utf-8")

    assert list(csv.reader(download("CSV").splitlines()))[1][2:4] == ["B", "Peaches"]
    assert download("CSV").startswith("\ufeff")
    assert json.loads(download("JSON"))[0]["answer"] == "Peaches"
    assert "B. Peaches" in download("Report")
    page.get_by_label("mine").check()
    expect(button(page, "CSV")).to_be_disabled()
    page.get_by_label("base").check()
    expect(button(page, "CSV")).to_be_enabled()


def test_answers_stream_in_a_double_click_runs_once_and_a_run_can_be_stopped(page):
    field(page, "Story").fill(STORY)
    field(page, "Questions").fill(LONG_SHEET)
    expect(page.locator(".sheet summary")).to_contain_text("200 questions")
    runs = []
    page.on("request", lambda request: runs.append(request) if "day 200" in (request.post_data or "") else None)
    button(page, "Answer").dblclick()
    expect(page.locator(".card").nth(3)).to_contain_text("day 4")
    expect(page.locator("#results progress")).to_be_visible()
    button(page, "Stop").click()
    expect(page.locator("#results .status")).to_contain_text("Stopped")
    assert (len(runs), page.locator(".card").count() < 200) == (1, True)
    ask(page, STORY, "Who bought cookies?", until="Answered 1 of 1")


def test_a_long_job_locks_nobody_out_and_ends_with_its_tab(browser, page, address):
    other = browser.new_page()
    other.route(lambda url: not url.startswith(address), lambda route: route.abort())
    other.goto(address)
    expect(other.locator("#results .status")).to_contain_text("Answered")
    ask(other, STORY * 20, LONG_SHEET, until="of 200")
    ask(page, STORY, "Who bought cookies?", until="Answered 1 of 1")
    expect(other.locator("#results .status")).to_contain_text("Answering")
    other.close()
    [server] = [child for child in psutil.Process().children() if child.cmdline()[-1].endswith("app.py")]
    work = [server.cpu_percent(0.5) for _ in range(6)]
    assert min(work) < 25  # its 200 long questions would have kept a core busy


def test_a_file_fills_the_boxes_and_is_deleted(page, tmp_path, uploads):
    (tmp_path / "quiz.csv").write_text(
        "Story;Question;A;B;Answer\nMo fed the duck.;What did Mo feed?;cat;duck;B\n;Who?;x;y;E"
    )
    open_file(page, tmp_path / "quiz.csv")
    expect(field(page, "Story")).to_have_value("Mo fed the duck.")
    expect(page.get_by_role("alert")).to_contain_text("Row 3")
    field(page, "Questions").fill(field(page, "Questions").input_value().replace("cat", "hen"))
    expect(page.locator(".sheet")).to_contain_text("hen")
    button(page, "Answer").click()
    expect(page.locator("#results .status")).to_contain_text("Agrees with 1 of 1 keys")

    (tmp_path / "broken.docx").write_text("no")
    open_file(page, tmp_path / "broken.docx")
    expect(page.get_by_role("alert")).to_contain_text("Cannot read broken.docx")
    expect(field(page, "Story")).to_have_value("Mo fed the duck.")
    (tmp_path / "large.txt").write_bytes(b"a " * 5_300_000)
    open_file(page, tmp_path / "large.txt")
    expect(page.get_by_text(re.compile(r"10(\.0+)? MB")).first).to_be_visible()
    assert [path for path in uploads.rglob("*") if path.is_file()] == []


def test_the_visible_text_equals_the_input(page):
    parts = st.sampled_from(
        ["Ann", "sold", "the cake", "she", "🐸", "e\u0308", "<i>", ".", " ", "\n", "\n\n", "\t", "\u00a0"]
    )

    @settings(max_examples=6)
    @given(st.lists(parts, min_size=8, max_size=25).map("".join))
    def check(text):
        ask(page, story := f"  The day {next(days)} was {text}", "Who?")
        assert page.locator(".story").text_content() == story

    days = count()
    check()


@pytest.mark.parametrize(("width", "scheme"), [(1400, "light"), (390, "dark")])
def test_our_markup_is_accessible_and_fits(page, width, scheme):
    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    ask(page, STORY, SHEET, press="Check my worksheet")
    page.locator("summary").evaluate_all("all => all.forEach((each) => each.click())")
    page.locator(".story .word").nth(1).click()
    found = Axe().run(page, context=".ssag").response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
