"""What the cards, the story and the inspector show."""

import csv
import json
from itertools import count

from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from tests.browser.using import STORY, ask, button, download, expect_marked, labels, status, type_in, word

SHEET = """Name: ______
3. What snack did Katie buy? a) Chips b) Chocolate cookies c) Flowers
ANSWER: a
4. Where did she walk?
5. What colour was the bus?
6. Who walked?
A. Katie"""


def test_the_first_card_shows_its_words_its_frame_and_their_ancestors(page):
    expect(page.locator(".card .options li:is(.chosen, .none)")).to_contain_text(
        ["Peaches", "under the bridge", "The story doesn't say."]
    )
    expect(page.locator(".reason").first).to_have_text(
        "In paragraph 1, “peaches” fills the role goods of “paid” (frame: commerce pay), "
        "which matches “buy” in the question."
    )
    expect_marked(page, "answer", ["peaches"])
    expect_marked(page, "ancestor", ["paid", "for", "peaches"])
    assert (labels(page, "frame"), labels(page, "role")) == (["commerce pay"], ["buyer", "goods"])
    expect(page.locator(".inspector .roles > *")).to_have_text(["buyer", "she", "goods", "for six ripe peaches"])
    expect(page.locator(".inspector .chain b")).to_have_text(["peaches", "for", "paid"])
    assert page.locator(".story .block").evaluate_all("(all) => all.map((each) => each.dataset.number)") == ["1", "2"]


def test_a_worksheet_is_read_out_before_it_is_answered_and_keeps_its_numbers(page):
    type_in(page, STORY, SHEET)
    expect(page.locator(".sheet .count")).to_have_text("4 questions, 1 line left out, 1 warning")
    roles = ["Story", "Question 3", "Option a", "Option b", "Option c", "Key", "Question 4", "Question 5", "Question 6"]
    expect(page.locator(".sheet dt")).to_have_text([*roles, "Option A", "Warning", "Left out"])
    ask(page, STORY, SHEET, press="Check my worksheet")
    cards = page.locator(".card")
    expect(cards.locator(".number")).to_have_text(["3", "4", "5", "6"])
    expect(cards).to_contain_text(["The key is a, but the model chooses b", "home", "doesn't say", "a single option"])
    expect(cards.first.locator(".verdict")).to_have_text("Differs from the key: a")
    expect(cards.first.locator(".what-if")).to_contain_text("The answer is the same without syntax or without frames.")
    cards.nth(1).locator(".number").press("Enter")
    expect_marked(page, "answer", ["home"])


def test_selecting_a_word_needs_no_server_and_the_keyboard_keeps_its_place(page):
    ask(page, STORY, SHEET)
    page.context.set_offline(True)
    inspector = page.locator(".inspector")
    page.locator(".story").press("Enter")
    page.keyboard.press("ArrowRight")
    expect(inspector.get_by_role("link")).to_have_text("commerce buy")
    expect(inspector.locator("dt, dd")).to_have_text(["buyer", "Katie", "goods", "some chocolate cookies"])
    page.keyboard.press("ArrowRight")
    expect_marked(page, "selected", ["some"])
    expect_marked(page, "ancestor", ["bought", "cookies"])
    expect(inspector.locator(".on-path .tree-relation")).to_have_text(["root", "determiner", "object"])
    button(page, "Close").press("Enter")
    expect(word(page, "some")).to_be_focused()
    expect_marked(page, "selected", [])
    page.locator(".question .word").get_by_text("Katie").click()
    expect(inspector.locator(".chain b")).to_have_text(["Katie", "buy"])
    page.keyboard.press("Escape")
    expect(inspector.locator("h2")).to_have_text("Why, for question 3")


def test_a_story_with_no_question_shows_each_words_own_frame_and_tree(page):
    long = "Mo saw " + "a cat, " * 25 + "and a yak."
    ask(page, f"Sue put her coat on. Tom wore a red coat and Sue wore a blue coat.\n\n{long}\n\nAl waved 🇬🇧 at us.", "")
    inspector = page.locator(".inspector")
    expect(inspector.locator(".tree")).to_contain_text("Sue")
    assert "dressing" in labels(page, "frame")
    for text, evokers in (("put", "“put” and “on”"), ("her", "“coat”"), ("on", "“put” and “on”")):
        word(page, text).click()
        expect(inspector.locator(".evokers")).to_have_text(evokers)
    expect_marked(page, "target", ["put", "on"])

    word(page, "blue").click()
    expect(inspector.locator(".evokers")).to_have_text("“blue”")
    expect(inspector.locator(".chain b").nth(1)).to_have_text("coat")
    expect(word(page, "coat")).to_contain_class("ancestor")
    expect(inspector.locator(".route")).to_be_hidden()

    word(page, "yak").click()
    expect(inspector.locator(".cut")).to_contain_text("This sentence has 81 words, too many to draw")
    page.get_by_label("Syntax").check()
    expect(word(page, "🇬🇧")).to_be_visible()


def test_a_link_belongs_only_to_its_own_words(page):
    word(page, "paid").click()
    expect(page.locator(".inspector .route")).to_contain_text("commerce buy → commerce scenario → commerce pay")
    word(page, "sold").click()
    expect(page.locator(".inspector .route")).to_be_hidden()


def test_a_card_says_when_its_answer_is_written_or_the_story_gives_no_yes_or_no(page):
    ask(page, "Mo lost his kite. He sat down and cried.", "1. How did Mo feel?\n\n2. Is Mo married?")
    expect(page.locator(".card")).to_contain_text(["Written by the model", "The story doesn't say"])


def test_the_page_and_every_download_have_one_score(page):
    keys = {
        "What did Katie buy?": "She got cookies made with chocolate",
        "Where did she walk?": "home",
        "Who bought cookies?": "Katie",
    }
    questions = [f"{question}\nANSWER: {key}" for question, key in keys.items()]
    questions += ["What did Katie buy?\nA. Chips\nB. Cookies\nANSWER: B", "Where did Katie walk?\nANSWER: home"]
    questions += ["Who walked home?\nA. Katie\nB. Tom\nANSWER: B"]
    story = f"Katie's Day\n\n{STORY}"
    ask(page, story, "\n\n".join(f"{number}. {text}" for number, text in enumerate(questions, start=1)))
    agrees = [True] * 5 + [False]
    expect(status(page)).to_have_text("Answered 6 of 6. Agrees with 5 of 6 keys.")
    expect(page.locator(".verdict")).to_contain_text(["Agrees" if each else "Differs" for each in agrees])
    assert [row["correct"] == "yes" for row in csv.DictReader(download(page, "CSV").splitlines())] == agrees
    rows = json.loads(download(page, "JSON"))
    assert [row["correct"] for row in rows] == agrees
    assert (rows[1]["key"], rows[3]["key"], {row["story"] for row in rows}) == (["home"], 1, {story})
    report = download(page, "Report")
    assert ("Agrees with 5 of 6 keys." in report, "<h1>Katie&#39;s Day</h1>" in report) == (True, True)

    button(page, "Edit").click()
    page.get_by_role("radio", name="mine").check()
    expect(button(page, "CSV")).to_be_disabled()
    page.get_by_role("radio", name="base").check()
    expect(button(page, "CSV")).to_be_enabled()


def test_typed_markup_stays_text(page):
    typed = "Bo wrote <b>hi</b> & 2 < 3 ${1+1} {{x}} </s> <extra_id_0> `a` \\n @children <img src=x onerror=alert(1)>"
    type_in(page, typed, f"1. {typed}\nA. {typed}\nB. =1+1")
    page.get_by_label("Title").fill(typed)
    expect(page.locator(".sheet")).to_contain_text(typed)
    button(page, "Answer").click()
    expect(page.locator(".results-title, .asked-text, .story")).to_have_text([typed, typed, typed, "=1+1", typed])
    page.locator(".story .word").evaluate_all("words => words.forEach((word) => word.click())")
    expect(page.locator("#ssag img, .text b, .sheet dd b, .roles b, .reason mark b")).to_have_count(0)


def test_the_visible_text_equals_the_input_and_offsets_mark_the_very_characters(page):
    ask(page, "🐸🐸 Zoe\u0308 slept. Sam slept. Later Ada woke Sam.", "Whom did Ada wake?")
    expect_marked(page, "answer", ["Sam"])
    expect(word(page, "Sam")).to_contain_class("answer")
    ask(page, story := f"  {'The rain fell on the hill. ' * 220}\n", "")
    assert (page.locator(".story").text_content(), page.locator(".story .block").count()) == (story, 2)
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
