"""What the server refuses, what it forgets, and when it stops working."""

import asyncio
import json
import os
import re
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from xmlrpc.client import ServerProxy

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from fsr import limits
from fsr.ui.guards import MAX_BODY_BYTES, MAX_UPLOAD_BODY_BYTES
from tests.serving import free_port, run_server

ASKED = {"story": "Mo fed the duck.", "question": "Who fed the duck?"}
SENTENCE = "Katie bought some chocolate cookies at the store. "
LONG_CHUNKS = 90
MULTIPART = {"Content-Type": "multipart/form-data; boundary=x"}
FILE_START = b'--x\r\nContent-Disposition: form-data; name="files"; filename="story.txt"\r\n\r\n'


def story(route):
    """A story that a search of the server's memory can trace to the route by which it came."""
    return f"Mo fed the duck Zq{route}Zq by the pond. "


def long_story(route):
    return story(route) + SENTENCE * (LONG_CHUNKS * 2_000 // len(SENTENCE))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert condition()


def uploaded(server):
    return [path for path in server.uploads.rglob("*") if path.is_file()]


@contextmanager
def probed_server(folder):
    port, uploads, log = free_port(), folder / "uploads", folder / "log.txt"
    command = [sys.executable, Path(__file__).with_name("probed_server.py"), str(port)]
    with (
        log.open("w") as output,
        run_server(command, os.environ | {"GRADIO_TEMP_DIR": str(uploads)}, stdout=output, stderr=output) as started,
        httpx.Client(base_url=f"{started[1]}/gradio_api/", timeout=120) as http,
    ):
        probe = ServerProxy(f"http://127.0.0.1:{port}")
        yield SimpleNamespace(process=started[0], address=started[1], http=http, probe=probe, uploads=uploads, log=log)


@pytest.fixture(scope="module")
def server(reader, tmp_path_factory):
    with probed_server(tmp_path_factory.mktemp("server")) as server:
        yield server


def submit(server, name, **arguments):
    """The first of the two documented curl requests. It returns the address of the second."""
    return f"call/v2/{name}/{server.http.post(f'call/v2/{name}', json=arguments).json()['event_id']}"


def call_tool(server, name, **arguments):
    async def call():
        async with (
            streamable_http_client(f"{server.address}/gradio_api/mcp/") as (read, write, _),
            ClientSession(read, write) as session,
        ):
            await session.initialize()
            return (await session.call_tool(name, arguments)).content[0].text

    with ThreadPoolExecutor(1) as thread:  # the browser's driver has an event loop in this one
        return thread.submit(asyncio.run, call()).result()


@contextmanager
def unfinished_post(server, path, headers):
    """A connection on which only the head of a request has been sent."""
    with socket.create_connection(("127.0.0.1", httpx.URL(server.address).port), timeout=120) as connection:
        lines = [f"POST /gradio_api/{path} HTTP/1.1", "Host: 127.0.0.1", *(f"{k}: {v}" for k, v in headers.items())]
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        yield connection


@contextmanager
def waiting_with_curl(server):
    with server.http.stream("GET", submit(server, "parse", text=long_story("LeftCurl"))):
        yield


@contextmanager
def waiting_with_mcp(server):
    call = {"name": "parse", "arguments": {"text": long_story("LeftMcp")}}
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    with server.http.stream("POST", "mcp/", json=request, headers={"Accept": "application/json, text/event-stream"}):
        yield


@contextmanager
def waiting_with_gradio_client(server):
    client = Client(server.address, verbose=False, analytics_enabled=False)
    job = client.submit(long_story("Cancelled"), api_name="/parse")
    yield
    job.cancel()
    client.close()


@pytest.mark.parametrize("waiting", [waiting_with_curl, waiting_with_mcp, waiting_with_gradio_client])
def test_a_long_parse_takes_turns_and_ends_when_its_client_leaves(server, waiting):
    before = server.probe.count("parses")
    with waiting(server):
        wait_until(lambda: server.probe.count("parses") > before)
        assert '"answer": "Mo"' in server.http.get(submit(server, "answer", **ASKED)).text
        assert server.probe.count("jobs") >= 1
    wait_until(lambda: server.probe.count("jobs") == 0)
    assert server.probe.count("parses") - before < LONG_CHUNKS / 2


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("call/v2/answer", {"story": story("Missing")}, 400, "'question' is missing. answer takes: story, question, "),
        ("call/v2/answer", ASKED | {"option": []}, 400, "no argument 'option'"),
        ("call/v2/parse", ASKED, 400, "no argument 'story'. parse takes: text."),
        ("call/v2/parse", ["Mo"], 400, "must be a JSON object"),
        ("call/v2/anser", ASKED, 404, "no endpoint 'anser'. There are: answer, answer_many, parse."),
        ("call/anser", {"data": []}, 404, "no endpoint 'anser'"),
        (
            "call/answer",
            {"data": [story("TooFew")]},
            400,
            "for each of: story, question, options, model, read_all, unanswerable.",
        ),
        ("queue/join", {"data": [], "fn_index": 999, "session_hash": "a"}, 404, "no endpoint '999'"),
    ],
)
def test_a_wrong_call_is_named(server, path, body, status, message):
    reply = server.http.post(path, json=body)
    assert reply.status_code == status
    assert message in reply.json()["detail"]


def test_a_wrong_tool_call_is_named(server):
    assert "'question' is a required" in call_tool(server, "answer", story=story("McpMissing"))
    assert "`option` is not a valid" in call_tool(server, "answer", **ASKED, option=[])


@pytest.mark.parametrize("path", ["call/v2/answer", "queue/join", "mcp/", "upload"])
def test_a_body_that_is_too_large_is_refused_unread(server, path):
    limit = MAX_UPLOAD_BODY_BYTES if path == "upload" else MAX_BODY_BYTES
    with unfinished_post(server, path, {"Content-Length": limit + 1}) as connection:
        assert connection.recv(4_096).startswith(b"HTTP/1.1 413")


def test_a_body_of_unstated_length_is_capped_too(server):
    chunks = (b" " * 2**20 for _ in range(9))
    reply = server.http.post("call/v2/answer", content=chunks, headers={"Content-Type": "application/json"})
    assert (reply.status_code, "8 MB" in reply.json()["detail"]) == (413, True)


def test_the_longest_texts_fit_under_the_cap():
    assert (
        len(json.dumps(["🐸" * limits.MAX_STORY_CHARACTERS, "🐸" * limits.MAX_WORKSHEET_CHARACTERS])) < MAX_BODY_BYTES
    )


def test_an_upload_that_breaks_off_leaves_no_file(server):
    with unfinished_post(server, "upload", MULTIPART | {"Content-Length": 2**20}) as connection:
        connection.sendall(FILE_START + story("BrokenOff").encode())
        wait_until(lambda: uploaded(server))
    wait_until(lambda: not uploaded(server), seconds=30)


def use_the_page(server, browser, folder):
    page = browser.new_page()
    page.route(lambda url: not url.startswith(server.address), lambda route: route.abort())
    page.goto(server.address)
    status, boxes = page.locator(".status"), page.locator("textarea")
    expect(status).to_contain_text("Answered 3 of 3")
    (folder / "sheet.txt").write_text(f"{story('Upload') * 9}\n\n1. Who fed the duck?")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a file").click()
    chooser.value.set_files(folder / "sheet.txt")
    expect(boxes.first).to_have_value(re.compile("Upload"))
    for route, count, until in (("Page", 1, "Answered 1 of 1"), ("Stopped", 200, "of 200")):
        boxes.first.fill(story(route))
        boxes.nth(1).fill("\n".join(f"{number + 1}. Who fed the duck on day {number}?" for number in range(count)))
        page.get_by_role("button", name="Answer", exact=True).click()
        expect(boxes.first).to_be_hidden()
        expect(status).to_contain_text(until)
        page.get_by_role("button", name="Edit", exact=True).click()
    page.get_by_role("button", name="Stop", exact=True).click()
    return page


def assert_holds_only(server, *routes):
    for _ in range(5):
        time.sleep(2)
        wait_until(lambda: server.probe.count("jobs") == 0)
        held = [match[::-1][2:-2] for match in server.probe.find_in_memory(r"Zq[A-Za-z]{3,12}Zq")]
        if held == list(routes):
            break
    assert held == list(routes)


def test_no_story_outlives_its_job(server, browser, tmp_path):
    """The memory is searched after a job that succeeds, one that fails and one that is stopped.

    The searches also cover the stories of the tests above, which were refused, cancelled or left.
    """
    question = ASKED["question"]
    client = Client(server.address, verbose=False, analytics_enabled=False)
    client.predict(story("Client"), [question], api_name="/answer_many")
    client.predict(story("ClientParse"), api_name="/parse")
    assert "Mo" in call_tool(server, "answer", story=story("Mcp"), question=question)
    assert "is empty" in call_tool(server, "answer", story=story("McpError"), question="")
    assert "complete" in server.http.get(submit(server, "answer", story=story("Curl"), question=question)).text
    assert "limit is" in server.http.get(submit(server, "parse", text=story("CurlError") * 9_000)).text
    late = submit(server, "parse", text=story("Late"))
    submit(server, "parse", text=story("Never"))
    submit(server, "answer", story=story("Unfetched"), question="Where was the duck fed?", options=["pond", "sea"])
    assert_holds_only(server, "Late", "Never")  # as words of the results that wait to be fetched
    assert "ZqLateZq" in server.http.get(late).text

    too_long = {"question": question, "options": ["x-" * 450, "y-" * 450]}
    with pytest.raises(AppError, match="Question 2: "):
        client.predict(story("ClientError"), [question, too_long], api_name="/answer_many")
    server.probe.keep_results(0)
    assert_holds_only(server)
    server.probe.keep_results(120)

    page = use_the_page(server, browser, tmp_path)
    assert_holds_only(server)
    assert uploaded(server) == []
    assert not re.search("Zq|Traceback", server.log.read_text())
    page.close()
    client.close()


def test_ctrl_c_during_a_job_tells_its_client_and_exits_cleanly(reader, tmp_path):
    with probed_server(tmp_path) as server:
        with server.http.stream("GET", submit(server, "parse", text=long_story("Interrupted"))) as reply:
            wait_until(lambda: server.probe.count("parses"))
            server.process.send_signal(signal.SIGINT)
            assert "The server is stopping." in reply.read().decode()
        assert server.process.wait(120) == 0
        assert "Traceback" not in server.log.read_text()
