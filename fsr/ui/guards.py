"""Refuse a request that is too large or calls an endpoint wrongly, with its cause, before Gradio acts on it."""

import inspect
from typing import Any, NoReturn

from fastapi import HTTPException, Request
from gradio.block_function import BlockFunction
from gradio.route_utils import API_PREFIX
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fsr import limits

# Holds the longest story and worksheet together, even if JSON escapes every character in twelve bytes.
MAX_BODY_BYTES = 8 * 2**20
# Uploads go straight to disk. Up to this size, the page itself tells the visitor of the lower limit on a file.
MAX_UPLOAD_BODY_BYTES = 5 * limits.MAX_UPLOAD_BYTES


class BodyLimit:
    """Middleware that caps a request's body: unread if it states its length, and otherwise as it arrives.

    Starlette's own does not name the limit, and would leave a broken-off upload on disk.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        is_upload = scope["path"].endswith(f"{API_PREFIX}/upload")
        limit, received = MAX_UPLOAD_BODY_BYTES if is_upload else MAX_BODY_BYTES, 0
        refusal = f"The request is over the maximum allowed size of {limit // 2**20} MB."
        if int(Headers(scope=scope).get("content-length", 0)) > limit:
            return await JSONResponse({"detail": refusal}, 413)(scope, receive, send)

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if is_upload and (received > limit or message["type"] == "http.disconnect"):
                raise MultiPartException(refusal)  # the only error on which Gradio deletes what it has written
            if received > limit:
                raise HTTPException(413, refusal)
            return message

        return await self.app(scope, receive_within_limit, send)


async def check_call(request: Request) -> None:
    """A dependency of every route. Gradio would answer a wrong call with a bare 500, or log its arguments."""
    route, functions = request.scope["route"].path, request.app.get_blocks().fns
    if request.method != "POST" or not ("/call/" in route or route.endswith("/queue/join")):
        return
    try:
        body = await request.json()
    except ValueError:
        body = None
    if not isinstance(body, dict):
        _refuse("The request's body must be a JSON object.")
    if "api_name" in request.path_params:
        key = request.path_params["api_name"]
        offered = {each.api_name: each for each in functions.values() if each.api_visibility == "public"}
    else:
        key, offered = str(body.get("fn_index")), {str(index): each for index, each in functions.items()}
    if key not in offered:
        raise HTTPException(404, f"There is no endpoint {key!r}. There are: {', '.join(offered)}.")
    if "/v2/" in route:
        _check_named(offered[key], body)
    elif not isinstance(body.get("data"), list) or len(body["data"]) < len(offered[key].inputs):
        _refuse(f'"data" must list a value for each of: {", ".join(_parameters(offered[key]))}.')


def _check_named(endpoint: BlockFunction, arguments: dict[str, Any]) -> None:
    parameters = _parameters(endpoint)
    takes = f"{endpoint.api_name} takes: {', '.join(parameters)}."
    for name in arguments:
        if name not in parameters and name != "oauth_token":  # Gradio's clients may add that
            _refuse(f"There is no argument {name[:100]!r}. {takes}")
    for name, parameter in parameters.items():
        if name not in arguments and parameter.default is parameter.empty:
            _refuse(f"The argument {name!r} is missing. {takes}")


def _parameters(endpoint: BlockFunction) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(endpoint.fn).parameters) if endpoint.fn else {}


def _refuse(message: str) -> NoReturn:
    raise HTTPException(400, message)
