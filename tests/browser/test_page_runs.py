"""One run at a time: the latest request wins, and Stop always works."""

import psutil
from playwright.sync_api import expect

from tests.browser.using import (
    LONG_SHEET,
    STORY,
    ask,
    button,
    expect_marked,
    long_story,
    runs_asked,
    start,
    status,
    type_in,
    word,
)


def hold_next_run(page):
    """Keep the reply to the page's next request back, until the function that is returned is called."""
    held = []
    page.route("**/queue/data?*", lambda route: held.append(route), times=1)

    def release():
        [route] = held
        with page.expect_response(route.request.url):
            route.continue_()

    return release


def test_a_double_click_runs_once_and_answer_works_after_stop(page):
    type_in(page, STORY, LONG_SHEET)
    asked = runs_asked(page)
    button(page, "Answer").dblclick()
    expect(page.locator(".card").nth(3)).to_contain_text("day 4")
    button(page, "Stop").dblclick()
    expect(status(page)).to_contain_text("Stopped")
    assert (asked, page.locator(".card").count() < 200) == ([LONG_SHEET], True)

    release = hold_next_run(page)
    with page.expect_request("**/queue/data?*"):
        button(page, "The school play").click()
    button(page, "Stop").press("Enter")
    expect(page.locator(".toolbar")).to_be_focused()
    ask(page, STORY, "Who bought cookies?")
    release()
    expect(page.locator(".card .question")).to_have_text(["Who bought cookies?"])


def test_the_latest_request_wins(page):
    release = hold_next_run(page)
    with page.expect_request("**/queue/data?*"):
        button(page, "The school play").click()
    button(page, "The lighthouse").click()
    expect(page.locator(".chosen").first).to_contain_text("To free a bird")
    release()
    expect(status(page)).to_have_text("Answered 3 of 3.")
    expect(page.locator(".results-title")).to_have_text("The lighthouse")
    expect(page.locator(".cards")).not_to_contain_text("Priya")

    start(page, STORY, LONG_SHEET)
    ask(page, STORY, "Who bought cookies?")
    expect(page.locator(".card .question")).to_have_text(["Who bought cookies?"])


def test_a_full_queue_is_named(page):
    page.route("**/queue/join", lambda route: route.fulfill(status=503))
    button(page, "The lighthouse").click()
    expect(page.locator(".error")).to_contain_text("The server is busy")


def test_a_stopped_long_story_is_parsed_where_a_word_is_selected(page):
    story = long_story(40)
    start(page, story, "\n".join(["Where did Ivo hide the key?"] * 50))
    button(page, "Stop").click()
    assert page.locator(".story").text_content() == story
    expect_marked(page, "answer:text('boot')", ["boot"])
    expect(page.locator(".story .answer").last).to_be_in_viewport()
    sold = word(page, "sold")
    expect(sold).to_contain_class("unread")
    sold.click()
    expect(page.locator(".inspector .roles dd")).to_contain_text(["Pia", "the zebra"])
    expect(sold).to_be_focused()


def test_one_step_reads_the_rest_of_a_long_story(page):
    ask(page, long_story(11), "Where did Ivo hide the key?")
    expect(page.locator(".card")).to_contain_text("% of the story was read")
    read, unread = (
        word(page, text).evaluate("(word) => getComputedStyle(word).backgroundColor") for text in ("0", "zebra")
    )
    assert read != unread
    button(page, "Read the rest").click()
    expect(status(page)).to_have_text("Answered 1 of 1.")
    expect(page.locator(".card")).not_to_contain_text("of the story was read")
    expect(word(page, "zebra")).not_to_contain_class("unread")
    expect(page.locator(".stale")).to_be_hidden()


def test_a_long_job_locks_nobody_out_and_ends_with_its_tab(visit, page):
    other = visit()
    start(other, STORY * 20, LONG_SHEET)
    ask(page, STORY, "Who bought cookies?")
    expect(status(other)).to_contain_text("Answering")
    other.close()
    [server] = [child for child in psutil.Process().children() if child.cmdline()[-1].endswith("app.py")]
    work = [server.cpu_percent(0.5) for _ in range(6)]
    assert min(work) < 25  # its 200 long questions would have kept a core busy
