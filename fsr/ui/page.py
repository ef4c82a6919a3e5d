"""The Gradio page and its API."""

import html
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import gradio as gr

from fsr.errors import FSRError, InputError, first_line
from fsr.formats import read_items
from fsr.paths import ASSETS
from fsr.reader import Reader
from fsr.types import Question
from fsr.ui.view import render, render_answer

HERE = Path(__file__).parent
MAX_QUEUE = 64
_LABEL = re.compile(r"(?:\(?(?P<letter>[a-jA-J])[.)]|[-*•])\s+")


def build_page(reader: Reader) -> gr.Blocks:
    def show_answer(story: str, question: str, options: str) -> str:
        try:
            reading = reader.about(story or "")
            return render_answer(reading, reading.ask(Question(question or "", split_options(options or ""))))
        except FSRError as error:
            return render("notice", message=str(error), is_error=True)

    def answer(story: str, question: str, options: list[str]) -> dict[str, Any]:
        """Answer a multiple-choice question about a story."""
        with _api_errors():
            return reader.ask(story, question, options).to_dict()

    def parse(text: str) -> dict[str, Any]:
        """Find the frames that a text evokes, and each word's ancestors."""
        with _api_errors():
            return reader.parse(text).to_dict()

    examples = read_items(ASSETS / "examples.jsonl")
    page = gr.Blocks(title="SSAG-Net", analytics_enabled=False)
    with page:
        gr.HTML(render("header"), js_on_load=None)
        with gr.Row():
            with gr.Column(scale=2, min_width=300):
                fields = [
                    gr.Textbox(label="Story", lines=9, max_lines=18, placeholder="Paste a story in English"),
                    gr.Textbox(label="Question"),
                    gr.Textbox(label="Options", info="One on each line", lines=4),
                ]
                button = gr.Button("Answer", variant="primary")
                gr.Examples(
                    [[item.story, item.question.text, "\n".join(item.question.options)] for item in examples],
                    fields,
                    example_labels=[str(item.id) for item in examples],
                )
            with gr.Column(scale=3, min_width=300):
                # The value is escaped HTML, and goes through the default template, which evaluates none of it.
                output = gr.HTML(
                    render("notice", message="Paste a story or pick an example, then press Answer.", is_error=False),
                    css_template=(HERE / "answer.css").read_text(encoding="utf-8"),
                    js_on_load=(HERE / "answer.js").read_text(encoding="utf-8"),
                    apply_default_css=False,
                    elem_id="output",
                )
        gr.HTML(render("credits"), js_on_load=None)
        triggers = [button.click, fields[1].submit]
        gr.on(triggers, show_answer, fields, output, api_visibility="private", concurrency_id="reader")
        gr.api(answer, concurrency_id="reader")
        gr.api(parse, concurrency_id="reader")
    page.queue(max_size=MAX_QUEUE)
    return page


def launch(page: gr.Blocks, *, host: str | None = None, port: int | None = None, open_browser: bool = False) -> None:
    theme = gr.themes.Default(font=["system-ui", "sans-serif"])
    try:
        page.launch(
            theme=theme, server_name=host, server_port=port, inbrowser=open_browser, ssr_mode=False, run_history=False
        )
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen there; try another --host or --port. ({first_line(error)})") from error


def split_options(text: str) -> list[str]:
    """One option a line. Bullets, or letters in order from A, are dropped when every line has one."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    labels = [label for line in lines if (label := _LABEL.match(line))]
    letters = "".join(label["letter"] or "" for label in labels).lower()
    if len(labels) == len(lines) and letters in ("", ascii_lowercase[: len(lines)]):
        return [line[label.end() :] for line, label in zip(lines, labels, strict=True)]
    return lines


@contextmanager
def _api_errors() -> Iterator[None]:
    try:
        yield
    except FSRError as error:
        raise gr.Error(html.escape(str(error), quote=False), print_exception=False) from error
