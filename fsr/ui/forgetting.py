"""Drop what Gradio keeps of finished jobs, so that no story stays in the server's memory.

Gradio has no setting for any of this, so this module reaches into its queue and its sessions.
"""

import asyncio
import gc
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from gradio.context import LocalContext
from gradio.queueing import Event, Queue
from gradio.routes import App
from gradio.state_holder import StateHolder

SWEEP_SECONDS = 0.5
# How long a finished job's result waits for the request that fetches it.
RESULT_SECONDS = 120.0
# Errors leave their arguments in reference cycles. Collecting those holds up every thread, so it waits for a lull.
LULL_SECONDS = 5.0


@asynccontextmanager
async def forgetting(app: App) -> AsyncIterator[None]:
    """The app's lifespan, throughout which it is swept."""
    _empty_finished_events(app.get_blocks()._queue)
    task = asyncio.create_task(_sweep(app))
    try:
        yield
    finally:
        task.cancel()


def _empty_finished_events(queue: Queue) -> None:
    """The queue's loop refers to its last event and task until the next ones, so those must let go of the request."""
    process = queue.process_events

    async def process_and_empty(events: list[Event], *arguments: Any) -> None:
        try:
            with suppress(asyncio.CancelledError):  # the task ends here anyway, and would keep the traceback
                await process(events, *arguments)
        finally:
            LocalContext.request.set(None)
            for event in events:
                vars(event).update(data=None, request=None)

    vars(queue).update(process_events=process_and_empty)


async def _sweep(app: App) -> None:
    queue = app.get_blocks()._queue
    unfetched = _UnfetchedResults(queue)
    collect_at = None
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        busy = {event.session_hash for event in queue.event_ids_to_events.values()}
        if busy or app.state_holder.session_data:
            collect_at = time.monotonic() + LULL_SECONDS
        _drop_values(app.state_holder, busy)
        unfetched.drop_overdue(busy)
        if collect_at is not None and time.monotonic() > collect_at:
            gc.collect()
            collect_at = None


def _drop_values(sessions: StateHolder, busy: set[str]) -> None:
    """Gradio copies every input and output into its session, and keeps the last 10,000 sessions. We use none of it."""
    for session in list(sessions.session_data):
        sessions.session_data[session].config_values.clear()
        if session not in busy:
            del sessions.session_data[session]
            sessions.time_last_used.pop(session, None)


class _UnfetchedResults:
    """Gradio keeps a result until it is fetched, which may be never."""

    def __init__(self, queue: Queue) -> None:
        self._queue = queue
        self._since: dict[tuple[str, frozenset[str]], float] = {}  # by idle session, and its jobs that wait for a fetch

    def drop_overdue(self, busy: set[str]) -> None:
        messages, jobs = self._queue.pending_messages_per_session, self._queue.pending_event_ids_session
        now = time.monotonic()
        idle = [(session, frozenset(jobs.get(session, ()))) for session in {*messages, *jobs} - busy]
        self._since = {key: self._since.get(key, now) for key in idle}
        for (session, _), since in self._since.items():
            if now - since > RESULT_SECONDS:
                messages.pop(session, None)
                jobs.pop(session, None)
