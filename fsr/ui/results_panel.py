"""A run of the page, as the updates that its browser is sent. `static/scripts/runs.js` adds them up."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import gradio as gr
from anyio import to_thread
from markupsafe import Markup

from fsr import limits
from fsr.errors import FSRError
from fsr.formats.sheet import Sheet
from fsr.ui import jobs
from fsr.ui.inputs import find_title, read_typed
from fsr.ui.service import Service
from fsr.ui.turns import Job
from fsr.ui.view import describe_sheet

# Gradio notices that a client has left only when its job yields, so a job does that at least this often.
HEARTBEAT_SECONDS = 1.0

Update = dict[str, Any]


async def stream_results(
    service: Service, story: str, questions: str, model: str, read_all: bool, *, check: bool, title: str = ""
) -> AsyncGenerator[Update, None]:
    """Yield the sheet as it was read, which needs no model, and then its answers, or with no question its parse."""
    try:
        sheet = await to_thread.run_sync(_read_sheet, story, questions, abandon_on_cancel=True)
    except FSRError as error:
        yield {"error": str(error)}
        return
    title = title.strip() or find_title(sheet)
    yield {"sheet": describe_sheet(sheet, title)}
    if sheet.items:
        updates = stream_job(service, jobs.answer_sheet, model, sheet, title, check, read_all)
    else:
        updates = stream_job(service, jobs.parse_part, model, sheet.story, 0, len(sheet.story))
    async with aclosing(updates):
        async for update in updates:
            yield update


async def stream_job(service: Service, job: Job, model: str, *arguments: Any) -> AsyncGenerator[Update, None]:
    """Yield a job's updates, with heartbeats between them. If it fails, the last update has the `error`."""
    sent_at, waiting = time.monotonic(), {"status": "Loading the model. The very first time, it is downloaded too…"}
    try:
        async with aclosing(service.run(job, model, *arguments)) as updates:
            async for update in updates:
                if update or time.monotonic() - sent_at > HEARTBEAT_SECONDS:
                    yield update or waiting
                    sent_at, waiting = time.monotonic(), {}
    except FSRError as error:
        yield {"error": str(error)}
    except gr.Error as error:  # ZeroGPU's quota and queue errors, which are HTML
        yield {"error": Markup(error.message).striptags()}


def _read_sheet(story: str, questions: str) -> Sheet:
    """Read the two boxes, and refuse a sheet whose only story cannot be used."""
    sheet = read_typed(story, questions)
    stories = {item.story for item in sheet.items} or {sheet.story}
    if len(stories) == 1:
        limits.check_story(*stories)
    return sheet
