import asyncio
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client

from fsr.ui.page import MAX_JOBS, MAX_QUEUE

MO = "Mo fed the duck."
MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def client(address):
    return Client(address, verbose=False, analytics_enabled=False)


def example(language, address):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1].replace("http://127.0.0.1:7860", address)


def test_the_endpoints_give_the_python_result(client, reader):
    assert list(client.view_api(return_format="dict")["named_endpoints"]) == ["/answer", "/answer_many", "/parse"]
    assert client.predict(MO, api_name="/parse") == reader.parse(MO).to_dict()
    for options in (["cat", "duck"], None):
        found = client.predict(MO, "What did Mo feed?", options, "mine", api_name="/answer")
        assert found == reader.ask(MO, "What did Mo feed?", options).to_dict()
    asked = ["Who fed it?", {"question": "What did Mo feed?", "options": ["cat", "duck"]}]
    assert client.predict(MO, asked, api_name="/answer_many") == [each.to_dict() for each in reader.ask_many(MO, asked)]


@pytest.mark.parametrize(
    ("questions", "message"),
    [("Who?", "list of questions"), ([{"options": []}], "each question as text"), (["Who?"] * 201, "limit is 200")],
    ids=["no list", "no question", "too many"],
)
def test_faulty_lists_of_questions_are_named(client, questions, message):
    with pytest.raises(AppError, match=message):
        client.predict(MO, questions, api_name="/answer_many")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["", "Who?"], "story is empty"),
        ([MO, "Who?", ["a"]], "single option"),
        (["a" * 200_001, "Who?"], "limit is 200,000"),
        ([MO, "Who?", None, "large"], "offers only these models: base, mine"),
    ],
    ids=["empty", "one option", "too long", "unlisted model"],
)
def test_errors_are_named(client, arguments, message):
    with pytest.raises(AppError, match=message):
        client.predict(*arguments, api_name="/answer")


def test_the_manuals_examples_work(address, capsys):
    exec(example("python", address))
    assert "duck" in capsys.readouterr().out
    assert '"answer": "The duck"' in subprocess.check_output(["bash", "-c", example("sh", address)], text=True)


def test_the_endpoints_are_mcp_tools(address):
    async def use():
        async with (
            streamable_http_client(f"{address}/gradio_api/mcp/") as (read, write, _),
            ClientSession(read, write) as session,
        ):
            await session.initialize()
            tools = [tool.name for tool in (await session.list_tools()).tools]
            return tools, await session.call_tool("answer", {"story": MO, "question": "Who fed the duck?"})

    tools, reply = asyncio.run(use())
    assert tools == ["answer", "answer_many", "parse"]
    assert re.search(r"""answer['"]: ['"]Mo""", reply.content[0].text)


def test_thirty_clients_at_once_get_their_own_answers(address):
    def ask(number):
        with httpx.Client(base_url=f"{address}/gradio_api/call/v2/", timeout=120) as http:
            event = http.post(
                "answer", json={"story": f"Mo fed {number} ducks.", "question": "How many ducks did Mo feed?"}
            ).json()
            return re.search(r'"answer": "(\d+)', http.get(f"answer/{event['event_id']}").text)[1]

    with ThreadPoolExecutor(30) as pool:
        assert list(pool.map(ask, range(20, 50))) == list(map(str, range(20, 50)))


def test_a_full_queue_is_named(address):
    with httpx.Client(base_url=f"{address}/gradio_api/") as http:
        asked = {"story": "The rain fell. " * 10, "question": "What fell?"}
        replies = (http.post("call/v2/answer", json=asked) for _ in range(3 * (MAX_JOBS + MAX_QUEUE)))
        refused = next(reply for reply in replies if reply.is_error)
        assert (refused.status_code, "Queue is full" in refused.text) == (503, True)
        while http.get("queue/status").json()["queue_size"]:
            time.sleep(0.5)
