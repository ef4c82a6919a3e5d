"""`python app.py` with the shipped `base`, in headless Chromium."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from playwright.sync_api import expect, sync_playwright

from tests.serving import serve_app

STORY = "Katie bought some chocolate cookies.\n\n  Then 🐸 she walked home."
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address(reader):
    app = Path(__file__).parents[2] / "app.py"
    with serve_app([sys.executable, app], os.environ | {"FSR_MODEL": "base"}) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    executable = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def page(browser, address):
    page = browser.new_page()
    page.route(lambda url: not url.startswith(address), lambda route: route.abort())
    page.goto(address)
    yield page
    page.close()


def field(page, name):
    return page.get_by_role("textbox", name=name)


def ask(page, story, question, options):
    for name, text in (("Story", story), ("Question", question), ("Options", "\n".join(options))):
        field(page, name).fill(text)
    page.get_by_role("button", name="Answer", exact=True).click()


def test_answer_frame_and_ancestors(page):
    ask(page, STORY, "What snack did Katie buy?", ["Chips", "Chocolate cookies", "Flowers"])
    expect(page.locator(".chosen .text")).to_have_text("Chocolate cookies")
    story, inspector = page.locator(".story"), page.locator(".inspector")
    assert story.text_content() == STORY
    expect(story.locator("mark").first).to_have_text("Katie bought some chocolate cookies.")

    expect(page.locator(".links")).to_contain_text("“buy” and “bought”")
    story.get_by_text("bought", exact=True).click()
    expect(inspector.get_by_role("link")).to_have_text("Commerce buy")
    expect(inspector.locator("dt, dd")).to_have_text(["Buyer", "Katie", "Goods", "some chocolate cookies"])
    page.keyboard.press("ArrowRight")
    expect(story.locator(".selected")).to_have_text("some")
    expect(story.locator(".ancestor")).to_have_text(["bought", "cookies"])
    expect(inspector.locator(".link")).to_have_text(["some", "cookies", "bought"])


def test_an_example_can_be_answered(page):
    page.get_by_role("button", name="The lighthouse").click()
    expect(field(page, "Question")).to_have_value("Why did Osric use his knife?")
    page.get_by_role("button", name="Answer", exact=True).click()
    expect(page.locator(".chosen .text")).to_have_text("To free a bird")


def test_typed_markup_stays_text(page):
    typed = "Bo wrote <b>hi</b> & 2 < 3 ${1+1} {{x}} </s> <extra_id_0> `a` \\n @children <img src=x onerror=alert(1)>"
    ask(page, typed, typed, [typed, "nothing"])
    expect(page.locator("#output .text")).to_have_text([typed, typed, "nothing", typed])
    for word in page.locator(".story .word").all():
        word.click()
    expect(page.locator("#output img, #output .text b, .inspector dd b")).to_have_count(0)


def test_an_error_keeps_what_was_typed(page):
    ask(page, STORY, "Who?", ["Katie"])
    expect(page.locator("#output").get_by_role("alert")).to_contain_text("single option")
    expect(field(page, "Story")).to_have_value(STORY)


def test_the_api_gives_the_python_result_and_named_errors(address, reader):
    client = Client(address, verbose=False)
    assert client.predict(STORY, api_name="/parse") == reader.parse(STORY).to_dict()
    with pytest.raises(AppError, match="story is empty"):
        client.predict("", "Who?", ["a", "b"], api_name="/answer")
