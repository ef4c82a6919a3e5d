"""The steps that a visitor takes on the page."""

import json
import re

from playwright.sync_api import expect

STORY = "Katie bought some chocolate cookies.\n\n  Then 🐸 she walked home."
LONG_SHEET = "\n".join(f"{number}. What did Katie buy on day {number}?" for number in range(1, 201))
FILLER = "The rain fell on the hill, and the old road ran with water. " * 10


def long_story(paragraphs):
    """130 words a paragraph, with the key hidden in the second."""
    texts = [f"Day {number} came. {FILLER}".strip() for number in range(paragraphs)]
    texts[1] += " Ivo hid the key in a boot."
    return "\n\n".join([*texts, "At last Pia sold the zebra."])


def field(page, name):
    return page.get_by_role("textbox", name=name, exact=True, include_hidden=True)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def status(page):
    return page.locator(".status")


def type_in(page, story, questions):
    if page.locator(".editor").is_hidden():
        page.locator(".edit").click()
    field(page, "Story").fill(story)
    field(page, "Questions").fill(questions)


def expect_typed(page, story, questions):
    expect(field(page, "Story")).to_have_value(story)
    expect(field(page, "Questions")).to_have_value(questions)


def start(page, story, questions, *, press="Answer"):
    """Ask, and wait for the first answer, which folds the boxes away."""
    type_in(page, story, questions)
    button(page, press).click()
    expect(page.locator(".editor")).to_be_hidden()


def ask(page, story, questions, *, press="Answer"):
    start(page, story, questions, press=press)
    expect(button(page, "Stop")).to_be_hidden()


def open_file(page, path, content=None):
    if content is not None:
        path.write_text(content, encoding="utf-8")
    with page.expect_file_chooser() as chooser:
        button(page, "Open a file").click()
    chooser.value.set_files(path)


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.path().read_text(encoding="utf-8")


def word(page, text):
    """The last word of the story with that text. Its paragraph is scrolled to, since only then has it any words."""
    page.locator(".story .block", has_text=text).last.scroll_into_view_if_needed()
    return page.locator(".story .word", has_text=re.compile(f"^{re.escape(text)}$")).last


def expect_marked(page, mark, words):
    expect(page.locator(f".story .word.{mark}")).to_have_text(words)


def labels(page, kind):
    return page.locator(f".story .label.of-{kind}").evaluate_all("all => all.map((label) => label.dataset.text)")


def runs_asked(page):
    """A list that grows by the questions of each run that the page asks for."""
    asked = []

    def note(request):
        if request.url.endswith("/queue/join") and len(data := json.loads(request.post_data)["data"]) == 6:
            asked.append(data[1])

    page.on("request", note)
    return asked
