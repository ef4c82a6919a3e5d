"""Tell whether the client of an API call is still there. Gradio itself would run the call to its end."""

import uuid
from collections import deque

from gradio.context import LocalContext
from gradio.route_utils import API_PREFIX
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_TAG = "x-fsr-request"
_abandoned_tags: deque[str] = deque(maxlen=1_000)


def has_client_left() -> bool:
    """Whether nobody waits any more for the endpoint that calls this."""
    page, event_id = LocalContext.blocks.get(None), LocalContext.event_id.get(None)
    event = page._queue.event_ids_to_events.get(event_id) if page and event_id else None
    return event is not None and (not event.alive or event.request.headers.get(_TAG) in _abandoned_tags)


class WatchMcpClients:
    """Middleware that notes the MCP requests whose client left before the reply was complete.

    Gradio passes a tool call on through a client of its own, which never leaves. It forwards the request's headers,
    so a tag among them leads from the job back to the request.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or f"{API_PREFIX}/mcp" not in scope["path"]:
            return await self.app(scope, receive, send)
        MutableHeaders(scope=scope)[_TAG] = tag = uuid.uuid4().hex
        is_complete = False

        async def send_and_note(message: Message) -> None:
            nonlocal is_complete
            is_complete = message["type"] == "http.response.body" and not message.get("more_body")
            await send(message)

        try:
            return await self.app(scope, receive, send_and_note)
        finally:
            if not is_complete:
                _abandoned_tags.append(tag)
