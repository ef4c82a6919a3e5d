"""`fsr deploy`, against a stand-in for the Hub on loopback."""

import os
import sys

import pytest
from gradio_client import Client
from huggingface_hub import SpaceCard

from fsr.cli.commands import main
from tests.hub_stand_in import Repository
from tests.serving import serve_app

# Where a Space has ZeroGPU, its `spaces` package runs decorated functions in another process. This one only counts.
SPACES = """
import pathlib, pickle
def GPU(function):
    def on_gpu(*arguments):
        pathlib.Path("calls").touch()
        yield from (pickle.loads(pickle.dumps(step)) for step in function(*pickle.loads(pickle.dumps(arguments))))
    return on_gpu
"""


def test_the_uploaded_files_alone_start_as_a_space(stand_in, reader, tmp_path):
    assert main(["deploy", "me/reader", "--model", "base"]) == 0
    space = stand_in.repositories["me/reader"]
    card = SpaceCard(space.files["README.md"].decode()).data
    assert (space.private, space.commits, space.settings["hardware"]) == (True, 1, "zero-a10g")
    assert f"gradio[mcp]=={card.sdk_version}" in space.files["requirements.txt"].decode()
    assert [entry.split()[0] for entry in card["preload_from_hub"]] == card.models
    assert not [name for name in space.files if name.startswith(("train", "tests", ".")) or name.endswith(".pyc")]

    for name, content in (space.files | {"spaces.py": SPACES.encode()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    environment = os.environ | {"FSR_MODEL": space.settings["FSR_MODEL"], "SPACES_ZERO_GPU": "true"}
    with serve_app([sys.executable, card.app_file], environment, folder=tmp_path) as address:
        answer = Client(address, verbose=False).predict("Mo fed the duck.", "What did Mo feed?", api_name="/answer")
    assert answer == reader.ask("Mo fed the duck.", "What did Mo feed?").to_dict()
    assert (tmp_path / "calls").exists()


def test_deploying_again_removes_only_our_outdated_files(stand_in):
    space = stand_in.repositories["me/reader"] = Repository(
        private=True, files={"fsr/old.py": b"", "notes.txt": b"mine"}
    )
    assert main(["deploy", "me/reader", "--hardware", "cpu"]) == 0
    assert ("fsr/old.py" in space.files, space.files["notes.txt"]) == (False, b"mine")


@pytest.mark.parametrize(("name", "message"), [("me/open", "is public"), ("nobody", "USER/NAME")])
def test_a_refusal_uploads_nothing(stand_in, capsys, name, message):
    space = stand_in.repositories["me/open"] = Repository(private=False)
    assert main(["deploy", name]) == 2
    assert message in capsys.readouterr().err
    assert not space.files
