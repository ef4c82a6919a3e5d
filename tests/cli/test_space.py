"""The deployed files alone, on a stand-in for a ZeroGPU Space whose preloaded cache is read-only."""

import os
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from huggingface_hub import HfApi, SpaceCard, constants

from fsr import InputError
from fsr.cli.commands import main
from fsr.formats.sheet import Sheet
from fsr.types import Item, Question
from fsr.ui.zero_gpu import MAX_SECONDS, ZeroGpu, estimate_seconds
from tests.cli.space_stand_in import SchedulerHandler
from tests.hub_stand_in import HubHandler, list_encoders
from tests.serving import serve_app, serve_in_thread

MO, WHO = "Mo fed the duck.", "Who fed the duck?"
TOO_LONG = ["x-" * 450, "y-" * 450]


def preload(entries, cache):
    """Link to this machine's copies of the listed files, and of no others."""
    for name, files, commit in map(str.split, entries):
        snapshot = Path(f"models--{name.replace('/', '--')}", "snapshots", commit)
        (cache / snapshot).mkdir(parents=True)
        for file in files.split(","):
            (cache / snapshot / file).symlink_to((constants.HF_HUB_CACHE / snapshot / file).resolve(strict=True))


@pytest.fixture(scope="module")
def running_space(reader, tmp_path_factory):
    home, folder = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("space")
    hub = type("Hub", (HubHandler,), {"repositories": list_encoders()})
    scheduler = type("Scheduler", (SchedulerHandler,), {"bookings": []})
    with serve_in_thread(hub) as hub_address, serve_in_thread(scheduler) as scheduler_address:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HF_TOKEN", "hf_stand_in")
            patch.setattr("fsr.cli.deploy.HfApi", partial(HfApi, endpoint=hub_address))
            assert main(["deploy", "me/reader", "--model", "base"]) == 0
        space = hub.repositories["me/reader"]
        for name, content in space.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        card = SpaceCard(space.files["README.md"].decode()).data
        preload(card["preload_from_hub"], home / "hub")
        (home / "cgroup").write_text("0::/")
        environment = os.environ | {
            "FSR_MODEL": space.settings["FSR_MODEL"],
            "FSR_CACHE": str(home / space.settings["FSR_CACHE"].lstrip("/")),
            "HOME": str(home),
            "HF_ENDPOINT": hub_address,
            "HF_HUB_CACHE": str(home / "hub"),
            "SPACES_ZERO_GPU": "true",
            "SPACES_ZERO_DEVICE_API_URL": scheduler_address,
            "ZEROGPU_PROC_SELF_CGROUP_PATH": str(home / "cgroup"),
            "PYTHONPATH": str(Path(__file__).parents[2]),
        }
        command = [sys.executable, "-m", "tests.cli.space_stand_in", card.app_file]
        with serve_app(command, environment, folder=folder) as address:
            client = Client(address, verbose=False, analytics_enabled=False)
            yield SimpleNamespace(call=client.predict, scheduler=scheduler)
            client.close()


@pytest.fixture
def space(running_space):
    running_space.scheduler.bookings, running_space.scheduler.seconds_left = [], 120
    return running_space


def test_it_answers_on_a_short_booking(space):
    assert space.scheduler.has_started
    assert space.call(MO, WHO, api_name="/answer")["answer"] == "Mo"
    found = space.call(
        MO, [WHO, {"question": "What did Mo feed?", "options": ["cat", "duck"]}], api_name="/answer_many"
    )
    assert [each["answer"] for each in found] == ["Mo", "duck"]
    assert space.scheduler.bookings == [11, 11]


def test_parsing_spends_no_quota(space, reader):
    assert space.call(MO, api_name="/parse") == reader.parse(MO).to_dict()
    assert space.scheduler.bookings == []


@pytest.mark.parametrize(
    ("arguments", "endpoint", "message"),
    [
        (["", WHO], "/answer", "The story is empty"),
        (["a" * 200_001, WHO], "/answer", "limit is 200,000"),
        ([MO, WHO, ["a"]], "/answer", "single option"),
        ([MO, WHO, None, None, False, 2], "/answer", "from 0 to under 1"),
        ([MO, WHO, TOO_LONG], "/answer", "no room for the story"),
        ([MO, [WHO, {"question": WHO, "options": TOO_LONG}]], "/answer_many", "Question 2: .* no room"),
        ([" "], "/parse", "empty"),
    ],
    ids=["empty", "too long", "one option", "share", "long options", "one of many", "parse"],
)
def test_bad_input_gets_its_own_message_before_a_gpu_is_asked_for(space, arguments, endpoint, message):
    with pytest.raises(AppError, match=message):
        space.call(*arguments, api_name=endpoint)
    assert space.scheduler.bookings == []


def test_an_error_on_the_gpu_keeps_its_message(space):
    with pytest.raises(AppError, match="no room for the story"):
        space.call("The rain fell. " * 150, WHO, ["x-" * 150, "y-" * 150], api_name="/answer")
    assert len(space.scheduler.bookings) == 1


def test_a_spent_quota_is_one_of_our_errors_which_the_page_shows(space):
    space.scheduler.seconds_left = 5
    with pytest.raises(AppError, match=r"^ZeroGPU quota exceeded: "):
        space.call(MO, WHO, api_name="/answer")


def test_a_sheet_is_refused_only_if_none_of_it_can_be_answered(reader):
    def job(reader, pause, sheet):
        yield len(sheet.items)

    good, bad = Item(MO, Question(WHO)), Item(MO, Question(WHO, ["Mo"]), number="7")
    gpu = ZeroGpu({"base": reader})
    assert list(gpu.in_steps(job, "base", Sheet([good, bad]))) == [2]
    with pytest.raises(InputError, match=r"Question 7: .* single option"):
        list(gpu.in_steps(job, "base", Sheet([bad])))


def test_a_booking_grows_with_the_work_up_to_a_cap():
    items = [Item(MO * 1_000, Question(WHO))] * 5
    plain, checked, whole = (estimate_seconds(items, **more) for more in ({}, {"check": True}, {"read_all": True}))
    assert estimate_seconds(items[:1]) < plain < min(checked, whole) < estimate_seconds(items * 40) == MAX_SECONDS
