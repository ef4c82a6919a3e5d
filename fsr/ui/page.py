"""The Gradio page: its inputs, and the events that lead from them to the results panel."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import gradio as gr

from fsr.errors import FSRError
from fsr.formats import DOCUMENTS, TABLES
from fsr.ui.api import add_endpoints
from fsr.ui.inputs import load_examples, read_typed, read_upload
from fsr.ui.markup import render
from fsr.ui.results_panel import State, stream_results
from fsr.ui.service import Service

STATIC = Path(__file__).parent / "static"
SCRIPTS = ("dom.js", "text.js", "arcs.js", "inspector.js", "results_panel.js")
MAX_JOBS, MAX_QUEUE = 16, 64
# Uploads are deleted as they are read. This sweeps up any that were sent and never used.
SWEEP_SECONDS = 60
_PRIVATE: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden"}
_READING: dict[str, Any] = {"concurrency_id": "reader", "concurrency_limit": MAX_JOBS}


def build_page(service: Service) -> gr.Blocks:
    examples = load_examples()
    first = next(iter(examples.values()))
    answered_examples: dict[tuple[Any, ...], State] = {}

    async def answer_sheet(*inputs: Any) -> AsyncIterator[State]:
        """Stream a run's states. The last state is cached for the page's own examples, and for nothing else."""
        is_example = inputs[:2] in examples.values() and inputs[2] in service.models and isinstance(inputs[3], bool)
        if is_example and inputs in answered_examples:
            yield answered_examples[inputs]
            return
        async for state in stream_results(service, *inputs, check=False):
            if is_example and state["progress"] is None and "error" not in state:
                answered_examples[inputs] = state
            yield state

    async def check_sheet(*inputs: Any) -> AsyncIterator[State]:
        async for state in stream_results(service, *inputs, check=True):
            yield state

    page = gr.Blocks(title="SSAG-Net", analytics_enabled=False, fill_width=True, delete_cache=(SWEEP_SECONDS,) * 2)
    with page:
        _markup(render("header"))
        with gr.Row(elem_id="columns"):
            with gr.Column(scale=3, min_width=320):
                story = gr.Textbox(
                    first[0],
                    label="Story",
                    lines=6,
                    max_lines=10,
                    placeholder="Paste a story in English",
                    autoscroll=False,
                )
                questions = gr.Textbox(
                    first[1],
                    label="Questions",
                    lines=6,
                    max_lines=12,
                    autoscroll=False,
                    info="One question or a whole worksheet, with or without options and a key",
                )
                reading = _markup(_preview(*first))
                with gr.Row():
                    answer = gr.Button("Answer", variant="primary", min_width=120, scale=2)
                    stop = gr.Button("Stop", min_width=70)
                with gr.Row():
                    check = gr.Button("Check my worksheet", size="md", min_width=170, scale=2)
                    upload = gr.UploadButton("Open a file", size="md", min_width=100, file_types=[*DOCUMENTS, *TABLES])
                upload_notes = _markup("")
                with gr.Row(elem_id="examples"):
                    shortcuts = {gr.Button(name, size="sm", min_width=60): texts for name, texts in examples.items()}
                with gr.Group():
                    model = gr.Radio(
                        service.models,
                        value=service.models[0],
                        label="Model",
                        visible=len(service.models) > 1 or "hidden",
                    )
                    read_all = gr.Checkbox(label="Read all of a long story (slower)")
            with gr.Column(scale=8, min_width=320):
                _markup(render("results_panel"))
                # The script owns the results panel's markup. This empty component only carries each state to it.
                script = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in SCRIPTS)
                feed = gr.HTML(html_template="<span></span>", js_on_load=script, elem_id="feed")
        _markup(render("credits"))

        inputs: list[Any] = [story, questions, model, read_all]
        runs = {
            button: button.click(function, inputs, feed, trigger_mode="once", **_PRIVATE, **_READING)
            for button, function in ((answer, answer_sheet), (check, check_sheet))
        }
        opening = page.load(answer_sheet, inputs, feed, **_PRIVATE, **_READING)
        shown = [
            button.click(
                lambda texts=texts: texts, None, [story, questions], cancels=[*runs.values(), opening], **_PRIVATE
            ).then(answer_sheet, inputs, feed, **_PRIVATE, **_READING)
            for button, texts in shortcuts.items()
        ]
        everything: list[Any] = [*runs.values(), opening, *shown]
        for button, own in runs.items():
            button.click(
                None,
                js="() => window.ssagResults.start()",
                cancels=[run for run in everything if run is not own],
                **_PRIVATE,
            )
        gr.on([each.click for each in shortcuts], None, js="() => window.ssagResults.start()", **_PRIVATE)
        stop.click(None, js="() => window.ssagResults.stop()", cancels=everything, **_PRIVATE)
        gr.on(
            [each.change for each in inputs], None, inputs, js="(...now) => window.ssagResults.compare(now)", **_PRIVATE
        )
        edits = [story.change, questions.change]
        gr.on(edits, _preview, [story, questions], reading, trigger_mode="always_last", concurrency_limit=4, **_PRIVATE)
        upload.upload(
            _open_file,
            [upload, story, questions],
            [story, questions, upload_notes],
            preprocess=False,  # it would leave an empty file behind for each upload
            concurrency_limit=4,
            **_PRIVATE,
        )
        add_endpoints(service, **_READING)
    page.queue(max_size=MAX_QUEUE, api_open=False)
    return page


def _markup(value: str) -> gr.HTML:
    """Show HTML that is already escaped. Gradio's default template, unlike a custom one, evaluates none of it."""
    return gr.HTML(value, js_on_load=None, apply_default_css=False, elem_classes="ssag")


def _preview(story: str, questions: str) -> str:
    try:
        return render("sheet", sheet=read_typed(story or "", questions or ""))
    except FSRError as error:
        return render("notes", notes=[str(error)])


def _open_file(file: dict[str, Any], story: str, questions: str) -> tuple[Any, Any, str]:
    try:
        story, questions, notes = read_upload(Path(file["path"]), story or "", questions or "")
    except FSRError as error:
        return gr.skip(), gr.skip(), render("notes", notes=[str(error)])
    return story, questions, render("notes", notes=notes)
