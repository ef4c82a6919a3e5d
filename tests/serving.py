"""Servers on loopback, and the browser, that a test starts and stops."""

import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import ThreadingHTTPServer

import psutil
from playwright.sync_api import sync_playwright


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve_in_thread(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def serve_app(command, environment, folder=None):
    """Run a command that serves the page, and yield its address."""
    with run_server(command, environment, cwd=folder) as (_, address):
        yield address


@contextmanager
def run_server(command, environment, **settings):
    """Run a command that serves the page, and yield its process and its address."""
    port = free_port()
    process = subprocess.Popen(command, env=environment | {"GRADIO_SERVER_PORT": str(port)}, **settings)
    try:
        deadline = time.monotonic() + 300
        while True:
            assert process.poll() is None, "the app stopped"
            assert time.monotonic() < deadline, "the app did not start"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.2)
        yield process, f"http://127.0.0.1:{port}"
    finally:
        workers = psutil.Process(process.pid).children(recursive=True) if process.poll() is None else []
        process.terminate()
        process.wait()
        for worker in workers:  # those of `spaces` outlive their parent
            with suppress(psutil.NoSuchProcess):
                worker.kill()


@contextmanager
def chromium():
    executable = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)
