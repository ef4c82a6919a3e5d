"""A run of the page, as the states that its browser is sent. `static/results_panel.js` draws them."""

import time
import uuid
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import wait
from typing import Any

from anyio import to_thread

from fsr import limits
from fsr.errors import FSRError, InputError
from fsr.ui import jobs
from fsr.ui.inputs import read_typed
from fsr.ui.service import Service

# Gradio ends a job only when it yields, so it does that this often. Oftener would keep a core busy with redrawing.
HEARTBEAT_SECONDS = 1.0

State = dict[str, Any]


async def stream_results(service: Service, *inputs: Any, check: bool) -> AsyncIterator[State]:
    """Gradio can cancel an asynchronous run at once. Until it has, it ignores the button that would start another."""
    states = _states(service, check, *inputs)
    while state := await to_thread.run_sync(next, states, None, abandon_on_cancel=True):
        yield state


def _states(service: Service, check: bool, story: str, questions: str, model: str, read_all: bool) -> Iterator[State]:
    state: State = {"run": uuid.uuid4().hex, "inputs": [story, questions, model, read_all], "cards": [], "progress": 0}
    try:
        sheet = read_typed(story or "", questions or "")
        if not sheet.items:
            limits.check_story(story or sheet.story)
            raise InputError("There is no question yet. Type one under Questions, or upload a worksheet.")
        if len({item.story for item in sheet.items}) == 1:
            limits.check_story(sheet.items[0].story)
        loading = service.load(model)
        while not wait([loading], timeout=HEARTBEAT_SECONDS).done:
            yield state | {"status": "Loading the model. The very first time, it is downloaded too…"}
        sent_at = time.monotonic()
        for changes in service.run(jobs.answer_sheet, model, sheet, check, read_all):
            is_awaited = changes and (not state["cards"] or changes.get("progress", 0) is None)  # first or last
            state = state | (changes or {})
            if is_awaited or time.monotonic() - sent_at > HEARTBEAT_SECONDS:
                yield state
                sent_at = time.monotonic()
    except FSRError as error:
        yield state | {"error": str(error), "status": "", "progress": None}
