"""A run of the page, as the states that its browser is sent. `static/results_panel.js` draws them."""

import time
import uuid
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any

from anyio import to_thread

from fsr import limits
from fsr.errors import FSRError, InputError
from fsr.formats.sheet import Sheet
from fsr.ui import jobs
from fsr.ui.inputs import read_typed
from fsr.ui.service import Service

# Gradio ends a job only when it yields, so it does that this often. Oftener would keep a core busy with redrawing.
HEARTBEAT_SECONDS = 1.0

State = dict[str, Any]


async def stream_results(
    service: Service, story: str, questions: str, model: str, read_all: bool, *, check: bool
) -> AsyncIterator[State]:
    """Answer what was typed, and yield the panel's whole state: at the first card, about once a second, and at the end.

    It is asynchronous because Gradio can cancel that at once. Until it has, it ignores the button that starts a run.
    """
    state: State = {"run": uuid.uuid4().hex, "inputs": [story, questions, model, read_all], "cards": [], "progress": 0}
    state["status"] = "Loading the model. The very first time, it is downloaded too…"
    try:
        sheet = await to_thread.run_sync(_read_sheet, story or "", questions or "", abandon_on_cancel=True)
        sent_at = time.monotonic()
        async with aclosing(service.run(jobs.answer_sheet, model, sheet, check, read_all)) as updates:
            async for changes in updates:
                is_awaited = changes and (not state["cards"] or changes.get("progress", 0) is None)  # first or last
                state = state | (changes or {})
                if is_awaited or time.monotonic() - sent_at > HEARTBEAT_SECONDS:
                    yield state
                    sent_at = time.monotonic()
    except FSRError as error:
        yield state | {"error": str(error), "status": "", "progress": None}


def _read_sheet(story: str, questions: str) -> Sheet:
    """Read the two boxes, and refuse a sheet of which no question could be answered."""
    sheet = read_typed(story, questions)
    if not sheet.items:
        limits.check_story(story or sheet.story)
        raise InputError("There is no question yet. Type one under Questions, or upload a worksheet.")
    if len({item.story for item in sheet.items}) == 1:
        limits.check_story(sheet.items[0].story)
    return sheet
