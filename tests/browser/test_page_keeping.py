"""Nothing that was typed is lost, and the examples stay apart from it."""

from playwright.sync_api import expect

from tests.browser.proxy import proxy_to
from tests.browser.using import (
    STORY,
    ask,
    button,
    expect_marked,
    expect_typed,
    field,
    open_file,
    start,
    status,
    type_in,
    word,
)

QUESTION = "What did Katie buy?"


def test_the_text_the_model_and_the_answers_outlast_a_reload_back_and_dark(page, address):
    ask(page, STORY, QUESTION)
    type_in(page, STORY, f"{QUESTION}\nAnd wh")
    page.get_by_role("radio", name="mine").check()

    def go_away_and_back():
        page.goto(f"{address}/robots.txt")
        page.go_back()

    for leave in (page.reload, go_away_and_back, lambda: page.goto(f"{address}/?__theme=dark")):
        leave()
        expect_typed(page, STORY, f"{QUESTION}\nAnd wh")
        expect(page.get_by_role("radio", name="mine")).to_be_checked()
        expect(page.locator(".card .chosen")).to_contain_text("chocolate cookies")
    assert "Katie" not in page.evaluate("JSON.stringify(localStorage) + document.cookie")


def test_a_lost_connection_or_a_reload_in_a_run_loses_nothing(visit, address):
    questions = "\n".join(f"{number}. What did Katie buy on day {number}?" for number in range(1, 25))
    with proxy_to(address) as proxy:
        page = visit(at=proxy.address)
        start(page, STORY, questions)
        with proxy.down():
            expect(status(page)).to_contain_text("The connection was lost")
            page.wait_for_timeout(2_000)
            expect(page.locator(".card").first).to_contain_text("day 1?")
        expect(status(page)).to_contain_text("Answering")
        page.reload()
        expect(status(page)).to_have_text("Answered 24 of 24.")
        expect(page.locator(".card .number")).to_have_text([str(number) for number in range(1, 25)])
        expect_typed(page, STORY, questions)


def test_answers_that_outgrow_the_storage_are_kept_without_their_parse(page):
    ask(page, STORY, QUESTION)
    page.evaluate(
        """() => {
          const store = Storage.prototype.setItem;
          Storage.prototype.setItem = function (key, text) {
            if (text.includes('"parts":[{')) throw new DOMException("full", "QuotaExceededError");
            store.call(this, key, text);
          };
          sessionStorage.removeItem("ssag-net:answers:1");
        }"""
    )
    page.reload()
    expect_marked(page, "target", ["bought"])
    word(page, "walked").click()
    expect(page.locator(".inspector .evokers")).to_have_text("“walked”")


def test_whatever_replaces_the_text_can_be_undone(page, tmp_path):
    ask(page, STORY, QUESTION)
    button(page, "The lighthouse").click()
    expect(page.locator(".chosen").first).to_contain_text("To free a bird")
    expect_typed(page, STORY, QUESTION)
    button(page, "Back to your answers").click()
    expect(page.locator(".card .question")).to_have_text([QUESTION])

    button(page, "Edit").click()
    open_file(page, tmp_path / "letter.txt", "Dear Al, the boiler was mended on Monday, and the bill is paid.")
    expect(page.locator(".notes")).to_contain_text("letter.txt holds no questions")
    button(page, "The market").click()
    button(page, "Edit a copy").click()
    button(page, "Clear").click()
    expect_typed(page, "", "")
    page.reload()
    for _ in range(3):
        button(page, "Undo").click()
    expect_typed(page, STORY, QUESTION)
    button(page, "Redo").click()
    assert field(page, "Story").input_value().startswith("Dear Al")


def test_the_example_never_mixes_with_the_visitors_text(page, tmp_path):
    expect(page.locator(".example-badge")).to_be_visible()
    expect_typed(page, "", "")
    button(page, "Edit a copy").click()
    open_file(page, tmp_path / "questions.txt", "1. Who fed the duck?\n2. Where was it?")
    expect(page.locator(".notes")).to_contain_text("questions.txt holds no story")
    expect(field(page, "Story")).to_have_value("")

    button(page, "Edit a copy").click()
    field(page, "Story").select_text()
    field(page, "Story").dispatch_event("paste")
    page.keyboard.insert_text(f"{STORY}\n\n1. {QUESTION}")
    button(page, "Answer").click()
    expect(page.locator(".card .question")).to_have_text([QUESTION])
    expect(page.locator(".example-badge")).to_be_hidden()


def test_an_error_keeps_the_text_and_the_last_answers(page):
    ask(page, STORY, QUESTION)
    type_in(page, " ", "Who?")
    button(page, "Answer").click()
    expect(page.locator(".error")).to_contain_text("The story is empty")
    expect_typed(page, " ", "Who?")
    expect(page.locator(".card .question")).to_have_text([QUESTION])


def test_a_file_fills_the_boxes_and_is_deleted_and_its_error_clears(page, tmp_path, uploads):
    open_file(page, tmp_path / "cut.json", r'[{"story": "Mo fed \ud83d it.", "question": "Who fed it?"}]')
    expect(page.locator(".sheet")).to_contain_text("Mo fed \ufffd it.")
    table = "Story;Question;A;B;Answer\nMo fed the duck.;What did Mo feed?;cat;duck;B\n;Who?;x;y;E"
    open_file(page, tmp_path / "quiz.csv", table)
    expect(field(page, "Story")).to_have_value("Mo fed the duck.")
    expect(page.locator(".notes")).to_contain_text("Row 3")
    field(page, "Questions").fill(field(page, "Questions").input_value().replace("cat", "hen"))
    expect(page.locator(".sheet")).to_contain_text("hen")

    open_file(page, tmp_path / "broken.docx", "no")
    expect(page.locator(".notes")).to_contain_text("Cannot read broken.docx")
    expect(field(page, "Story")).to_have_value("Mo fed the duck.")
    button(page, "The lighthouse").click()
    expect(page.locator(".notes")).to_be_empty()

    with (tmp_path / "large.txt").open("wb") as file:
        file.truncate(60 * 2**20)
    open_file(page, tmp_path / "large.txt")
    expect(page.locator(".notes")).to_have_text("large.txt is larger than the limit of 10 MB.")
    button(page, "Answer").click()
    expect(status(page)).to_contain_text("Agrees with 1 of 1 key.")
    expect(page.locator(".results-title")).to_have_text("quiz")
    assert [path for path in uploads.rglob("*") if path.is_file()] == []
