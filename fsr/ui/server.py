"""Serve the page until Ctrl-C."""

import os
import signal
import sys
import threading
import time
from typing import NoReturn

import gradio as gr
from fastapi import Depends
from starlette.middleware import Middleware

from fsr.errors import InputError, first_line
from fsr.ui.forgetting import forgetting
from fsr.ui.guards import MAX_UPLOAD_BODY_BYTES, BodyLimit, check_call
from fsr.ui.page import SCRIPTS_ROUTE, STATIC
from fsr.ui.presence import WatchMcpClients
from fsr.ui.service import Service

# How long the running jobs get to reach their next pause, and tell their clients that the server is stopping.
STOP_SECONDS = 3.0


def serve(
    page: gr.Blocks, service: Service, *, host: str | None = None, port: int | None = None, open_browser: bool = False
) -> None:
    """Listen, load the default model, and on Ctrl-C end the process."""
    _listen(page, host, port, open_browser)
    if threading.current_thread() is not threading.main_thread():  # Gradio is reloading the app's code
        return
    try:
        service.load(None)  # only now: Gradio gives its server five seconds to start, and a load would compete
        while page.is_running:
            time.sleep(0.1)
    except KeyboardInterrupt:
        _stop(page, service)


def _listen(page: gr.Blocks, host: str | None, port: int | None, open_browser: bool) -> None:
    theme = gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"]).set(
        block_info_text_color="*neutral_500", block_info_text_color_dark="*neutral_400"
    )
    try:
        page.launch(
            theme=theme,
            css_paths=[STATIC / "page.css"],
            server_name=host,
            server_port=port,
            inbrowser=open_browser,
            max_file_size=MAX_UPLOAD_BODY_BYTES,
            mcp_server=True,
            ssr_mode=False,
            run_history=False,
            app_kwargs={
                "middleware": [Middleware(BodyLimit), Middleware(WatchMcpClients)],
                "dependencies": [Depends(check_call)],
                "lifespan": forgetting,
                "routes": [SCRIPTS_ROUTE],
            },
            prevent_thread_lock=True,
            _frontend=False,  # skips a request for the page, which is fatal if a busy machine takes three seconds
        )
    except (OSError, OverflowError) as error:
        raise InputError(f"Cannot listen there; try another --host or --port. ({first_line(error)})") from error


def _stop(page: gr.Blocks, service: Service) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a second Ctrl-C does not wait
    service.stop()
    deadline = time.monotonic() + STOP_SECONDS
    while page._queue.event_ids_to_events and time.monotonic() < deadline:
        time.sleep(0.05)
    page.close()
    sys.stdout.flush()
    # A thread may still be downloading or inside PyTorch. Python's own exit would wait for it, or abort under it.
    os._exit(0)
