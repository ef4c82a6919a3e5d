"""`fsr deploy`, against a stand-in for the Hub on loopback."""

import pytest
from huggingface_hub import SpaceCard
from packaging.requirements import Requirement

from fsr.cli.commands import main
from tests.hub_stand_in import Repository


def test_the_space_gets_its_settings_and_only_the_apps_files(stand_in):
    assert main(["deploy", "me/reader"]) == 0
    space = stand_in.repositories["me/reader"]
    card = SpaceCard(space.files["README.md"].decode()).data
    assert (space.private, space.commits, space.settings["hardware"]) == (True, 1, "zero-a10g")
    lines = [line for line in space.files["requirements.txt"].decode().splitlines() if not line.startswith("#")]
    required = {each.name: each for each in map(Requirement, lines)}
    # The newest that a Space's builder allows.
    assert all(version in required[name].specifier for name, version in (("torch", "2.13.0"), ("pydantic", "2.12.5")))
    assert str(required["gradio"].specifier) == f"=={card.sdk_version}"
    assert "/en_core_web_sm-3.8.0-py3-none-any.whl#sha256=" in required["en_core_web_sm"].url
    assert [entry.split()[0] for entry in card["preload_from_hub"]] == card.models
    assert not [entry for entry in card["preload_from_hub"] if "onnx" in entry or ".bin" in entry]
    assert not [name for name in space.files if name.startswith(("train", "tests", ".")) or name.endswith(".pyc")]


@pytest.mark.parametrize("status", [None, 401, 402, 403])
def test_deploying_again_needs_no_right_to_create_and_removes_only_our_outdated_files(stand_in, status):
    stand_in.refuses_creation = status
    space = stand_in.repositories["me/reader"] = Repository(
        private=True, files={"fsr/old.py": b"", "notes.txt": b"mine"}
    )
    assert main(["deploy", "me/reader", "--hardware", "cpu"]) == 0
    assert ("fsr/old.py" in space.files, space.files["notes.txt"]) == (False, b"mine")


@pytest.mark.parametrize(
    ("name", "status", "message"),
    [
        ("me/open", None, "is public"),
        ("me/open", 402, "is public"),
        ("nobody", None, "USER/NAME"),
        ("me/new", 402, "status 402: This account cannot create that."),
    ],
)
def test_a_refusal_uploads_nothing(stand_in, capsys, name, status, message):
    stand_in.refuses_creation = status
    space = stand_in.repositories["me/open"] = Repository(private=False)
    assert main(["deploy", name]) == 2
    assert message in capsys.readouterr().err
    assert not space.files
