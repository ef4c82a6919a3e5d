"""Time each feature through each interface, on stories joined from a file's passages. Run it on an idle machine.

python -m tests.benchmarks.interfaces worksheet|sizes|page|files|memory dev.middle.jsonl.gz [--model base]
"""

import argparse
import csv
import json
import os
import sys
import tempfile
from collections import defaultdict
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import docx
import openpyxl
import psutil
from fpdf import FPDF
from gradio_client import Client

from fsr import Question, Reader
from fsr.formats import read_items
from fsr.formats.writing import write_questions
from fsr.types import Item
from fsr.worksheets.answer_sheet import answer_items
from fsr.worksheets.exports import EXPORTS
from tests.benchmarks.timing import run_python, seconds
from tests.serving import chromium, serve_app

WORDS, ROUNDS = (200, 2_000, 20_000), 3
# Seconds from a click to the paint after `until` first holds.
CLICK_AND_PAINT = """async ([node, until]) => {
  const frame = () => new Promise(requestAnimationFrame), isDone = new Function(`return ${until}`);
  const start = performance.now();
  node.click();
  while (!isDone()) await new Promise((go) => setTimeout(go, 10));
  await frame();
  await new Promise(setTimeout);
  return (performance.now() - start) / 1000;
}"""
FIRST_CARD = "document.querySelector('#ssag .editor').hidden"
FINISHED = "document.querySelector('#ssag .running').hidden"


class Material:
    """Every call gives a new story, so that nothing that is timed has been seen before."""

    def __init__(self, path):
        by_story = defaultdict(list)
        for item in read_items(path):
            by_story[item.story].append(item.question)
        self._passages = cycle(by_story.items())

    def draw(self, words, count, *, is_open=False):
        story, questions = [], []
        while len(story) < words or len(questions) < count:
            passage, own = next(self._passages)
            story += f"{' '.join(passage.split())}\n\n".split(" ")
            questions += [Question(" ".join(each.text.split()), () if is_open else each.options) for each in own]
        return " ".join(story[:words]).replace("\n ", "\n").strip(), questions[:count]


def as_rows(story, questions):
    return [{"story": story, "question": each.text, "options": list(each.options)} for each in questions]


def as_worksheet(story, questions):
    return write_questions([Item(story, question) for question in questions])


def run_command(*arguments):
    return run_python("-m", "fsr", *arguments)


@contextmanager
def serving(model):
    with serve_app([sys.executable, "-m", "fsr", "serve", "--model", model], dict(os.environ)) as address:
        yield address


@contextmanager
def open_page(address):
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(600_000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(address)
        page.get_by_text("Answered 3 of 3").wait_for()
        yield page


def answer_on_page(page, story, questions):
    """Seconds to the first answer's paint, and to the last paint."""
    if page.locator(".editor").is_hidden():
        page.get_by_role("button", name="Edit", exact=True).click()
    page.get_by_role("textbox", name="Story").fill(story)
    page.get_by_role("textbox", name="Questions").fill(as_worksheet(story, questions))
    page.wait_for_timeout(1_500)  # the preview follows the typing
    button, status = page.get_by_role("button", name="Answer", exact=True), page.locator(".status")
    first = page.evaluate(CLICK_AND_PAINT, [button.element_handle(), FIRST_CARD])
    return first, first + page.evaluate(CLICK_AND_PAINT, [status.element_handle(), FINISHED])


def worksheet(material, model, folder):
    """The same ten questions on 200 words through every interface, in turns. The first round warms up."""
    reader, times = Reader.from_pretrained(model), defaultdict(list)
    with serving(model) as address, open_page(address) as page:
        client = Client(address, verbose=False)
        for _ in range(ROUNDS + 1):
            story, questions = material.draw(WORDS[0], 10)
            rows = [{"question": each.text, "options": each.options} for each in questions]
            times["Python"].append(seconds(reader.ask_many, story, questions)[0])
            times["API"].append(seconds(client.predict, story, rows, api_name="/answer_many")[0])
            times["page"].append(answer_on_page(page, story, questions)[1])
            times["Python, one question"].append(seconds(reader.ask_many, story, questions[:1])[0])
            times["API, one question"].append(seconds(client.predict, story, rows[:1], api_name="/answer_many")[0])
            times["page, one question"].append(answer_on_page(page, story, questions[:1])[1])
    for name, own in times.items():
        ratios = [a / b for a, b in zip(own, times["Python" + "".join(name.partition(",")[1:])], strict=True)][1:]
        print(f"{name}: {median(own[1:]):.2f} s, {median(ratios):.2f} times Python", end=" ")
        print(f"({min(ratios):.2f} to {max(ratios):.2f})")
    (folder / "sheet.txt").write_text(f"{story}\n\n{as_worksheet(story, questions)}", encoding="utf-8")
    print("command, cold: {:.1f} s, {:.2f} GB".format(*run_command("answer", folder / "sheet.txt", "--model", model)))


def sizes(material, model, folder):
    """Ten times the story, in Python, and ten times the questions, through the command."""
    reader = Reader.from_pretrained(model)
    reader.ask_many(*material.draw(WORDS[0], 2))
    for words in WORDS:
        found = {"parse": seconds(reader.parse, material.draw(words, 1)[0])[0]}
        for kind, is_open in (("with options", False), ("open", True)):
            for count in (1, 10):
                found[f"{count} {kind}"] = seconds(reader.ask_many, *material.draw(words, count, is_open=is_open))[0]
        print(f"{words:,} words:", "; ".join(f"{name} {taken:.2f} s" for name, taken in found.items()), flush=True)
    for count in (1, 10, 100, 1_000):
        rows = [row for _ in range(0, count, 10) for row in as_rows(*material.draw(WORDS[0], min(count, 10)))]
        (folder / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
        used = run_command("answer", folder / "in.jsonl", "--out", folder / "out.csv", "--model", model)
        print("A file of {:,}: {:.1f} s, {:.2f} GB".format(count, *used), flush=True)


def page(material, model, folder):
    """One question on each length of story, and then words selected all over it."""
    with serving(model) as address, open_page(address) as tab:
        for words in WORDS:
            first, last = answer_on_page(tab, *material.draw(words, 1))
            blocks, clicks = tab.locator(".story .block"), []
            for place in range(10):
                block = blocks.nth(place * blocks.count() // 10)
                block.evaluate("(node) => node.scrollIntoView()")
                tab.wait_for_timeout(300)
                node = block.locator(".word").nth(place).element_handle()
                clicks.append(1000 * tab.evaluate(CLICK_AND_PAINT, [node, "true"]))
            layer = tab.get_by_label("All frames").element_handle()
            toggle = 1000 * max(tab.evaluate(CLICK_AND_PAINT, [layer, "true"]) for _ in range(2))
            print(f"{words:,} words: answer {first:.2f} s, last paint {last:.2f} s;", end=" ")
            print(f"a word {median(clicks):.0f} ms, at worst {max(clicks):.0f}; all frames {toggle:.0f} ms", flush=True)


def write_files(story, questions, folder):
    text, rows = f"{story}\n\n{as_worksheet(story, questions)}", as_rows(story, questions)
    table = [["story", "question", *"ABCD"], *([story, each.text, *each.options] for each in questions)]
    lines = "\n".join(map(json.dumps, rows))
    for ending, content in {"txt": text, "md": text, "json": json.dumps(rows), "jsonl": lines}.items():
        (folder / f"in.{ending}").write_text(content, encoding="utf-8")
    for ending, dialect in (("csv", csv.excel), ("tsv", csv.excel_tab)):
        with (folder / f"in.{ending}").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, dialect).writerows(table)
    workbook, document, pdf = openpyxl.Workbook(), docx.Document(), FPDF()
    for row in table:
        workbook.active.append(row)
    for line in text.splitlines():
        document.add_paragraph(line)
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf.multi_cell(0, text=text.encode("ascii", "ignore").decode())
    for ending, save in (("xlsx", workbook.save), ("docx", document.save), ("pdf", pdf.output)):
        save(str(folder / f"in.{ending}"))


def files(material, model, folder):
    """Milliseconds to read each format and to write each export, for 10, 100 and 1,000 questions: the best of three."""
    story, questions = material.draw(WORDS[0], 10)
    answers = list(answer_items(Reader.from_pretrained(model).about, [Item(story, q) for q in questions]))
    times = defaultdict(list)
    for count in (10, 100, 1_000):
        write_files(*material.draw(WORDS[0], count), folder)
        for path in sorted(folder.iterdir()):
            taken, found = min((seconds(read_items, path) for _ in range(3)), key=lambda pair: pair[0])
            times[f"read {path.suffix}"].append(f"{1000 * taken:.1f} ({len(found)} found)")
        for ending, export in EXPORTS.items():
            taken = min(seconds(export, list(islice(cycle(answers), count)))[0] for _ in range(3))
            times[f"write {ending}"].append(f"{1000 * taken:.1f}")
    for name, own in times.items():
        print(f"{name}: {', '.join(own)}")


def memory(material, model, folder):
    """The server's memory over 500 requests, each on a story of its own."""
    with serving(model) as address:
        client, [server] = Client(address, verbose=False), psutil.Process().children()
        for number in range(1, 501):
            story, [question] = material.draw(40 + number % 40, 1, is_open=number % 2)
            client.predict(story, question.text, question.options, api_name="/answer")
            if number % 100 == 0:
                print(f"After {number}: {server.memory_info().rss / 1e9:.3f} GB", flush=True)


if __name__ == "__main__":
    runs = {run.__name__: run for run in (worksheet, sizes, page, files, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=runs)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="base")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runs[arguments.run](Material(arguments.file), arguments.model, Path(scratch))
