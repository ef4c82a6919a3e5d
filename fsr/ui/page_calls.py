"""What the page's scripts ask of the server. Each call stands alone, so a lost connection loses no state."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing
from typing import Any

import gradio as gr
from anyio import to_thread

from fsr.errors import FSRError
from fsr.ui import jobs
from fsr.ui.inputs import find_faults, read_typed, read_upload
from fsr.ui.markup import render
from fsr.ui.results_panel import Update, stream_job, stream_results
from fsr.ui.service import Service
from fsr.ui.uploads import own_upload

MAX_READINGS = 4  # of files and typed sheets, at once


def add_page_calls(page: gr.Blocks, service: Service, examples: Mapping[str, tuple[str, str]], **queueing: Any) -> None:
    """Every call replies with updates, of which one with an `error` is the last."""
    answered_examples: dict[tuple[str, str, str, str], list[Update]] = {}

    async def page_answer(
        story: str, questions: str, title: str, model: str, read_all: bool, check: bool
    ) -> AsyncIterator[Update]:
        """The updates are cached for the page's own examples, and for nothing else."""
        story, questions, title, model = key = _text(story), _text(questions), _text(title), _text(model)
        is_example = examples.get(title) == (story, questions) and not (read_all or check)
        if is_example and key in answered_examples:
            for update in answered_examples[key]:
                yield update
            return
        sent = []
        updates = stream_results(service, story, questions, model, bool(read_all), check=bool(check), title=title)
        async with aclosing(updates):
            async for update in updates:
                sent += [update] if is_example and update else []
                yield update
        if sent and "error" not in sent[-1]:
            answered_examples[key] = sent

    async def page_parse(story: str, start: int, end: int, model: str) -> AsyncIterator[Update]:
        async with aclosing(stream_job(service, jobs.parse_part, model, _text(story), start, end)) as updates:
            async for update in updates:
                yield update

    def page_preview(story: str, questions: str) -> Update:
        try:
            sheet = read_typed(_text(story), _text(questions))
        except FSRError as error:
            return {"error": str(error)}
        return {"html": render("sheet", sheet=sheet, faults=find_faults(sheet))}

    async def page_open(upload: str, name: str, story: str, questions: str) -> Update:
        try:
            with own_upload(page, _text(upload)) as path:
                opened = await to_thread.run_sync(read_upload, path, _text(story), _text(questions), _text(name))
        except FSRError as error:
            return {"error": str(error)}
        return {"opened": json.dumps(opened._asdict())}  # Gradio cannot send half a surrogate pair unescaped

    for job in (page_answer, page_parse):
        gr.api(job, api_visibility="private", **queueing)
    for reading in (page_preview, page_open):
        gr.api(reading, api_visibility="private", concurrency_limit=MAX_READINGS)


def _text(value: object) -> str:
    """Gradio checks no argument's type."""
    return value if isinstance(value, str) else ""
