"""The real Hub client, against a stand-in on loopback."""

import os
import shlex
import subprocess
import sys
from functools import partial

import pytest
from gradio_client import Client
from huggingface_hub import ModelCard

from fsr import Reader
from fsr.errors import PushError
from fsr.formats import read_items
from fsr.nn import hub
from fsr.nn.encoders.files import ENCODER_FILES
from fsr.paths import ASSETS
from tests.hub_stand_in import Repository
from tests.serving import serve_app
from train import push
from train.cli import main
from train.recipe import load_recipe


def repository_of(folder):
    return Repository(files={path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()})


def test_train_push_and_serve(stand_in, tiny_t5, questions_file, tmp_path, monkeypatch):
    # The parser's encoder is pinned to a commit of the real Hub, so the new cache starts with a link to it.
    encoder = load_recipe("frame-parser", []).model.encoder
    cached = hub.download(encoder.name, revision=encoder.revision, files=ENCODER_FILES).parent.parent
    (tmp_path / "hub").mkdir()
    (tmp_path / "hub" / cached.name).symlink_to(cached)
    stand_in.repositories["makers/t5"] = repository_of(tiny_t5)
    environment = os.environ | {
        "HF_ENDPOINT": stand_in.address,
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_DISABLE_XET": "1",
    }
    launch = [sys.executable, "-m", "accelerate.commands.accelerate_cli", "launch", "--cpu", "-m", "train", "base"]
    options = ["--data", questions_file, "--output", tmp_path / "run", "--push-to-hub", "me/reader"]
    subprocess.run(
        [*launch, *options, "model.encoder.name=makers/t5", "model.width=16", "folds=2"], env=environment, check=True
    )

    pushed = stand_in.repositories["me/reader"]
    assert (pushed.private, pushed.commits, pushed.files) == (True, 1, repository_of(tmp_path / "run").files)
    card = ModelCard(pushed.files["README.md"].decode())
    assert (card.data.base_model, card.data.eval_results[0].metric_type) == ("makers/t5", "accuracy")
    assert "CC BY 3.0" in card.text

    monkeypatch.setattr(
        hub, "snapshot_download", partial(hub.snapshot_download, endpoint=stand_in.address, cache_dir=tmp_path / "hub")
    )
    local = Reader.from_pretrained(tmp_path / "run")
    with serve_app([sys.executable, "-m", "fsr", "serve", "--model", "me/reader"], environment) as address:
        client = Client(address, verbose=False)
        for item in read_items(questions_file)[:4]:
            asked = item.story, item.question.text, list(item.question.options)
            assert client.predict(*asked, api_name="/answer") == local.ask(*asked).to_dict()


def test_a_missing_token_fails_before_training(stand_in, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(hub, "get_token", lambda: None)
    assert main(["base", "--output", str(tmp_path / "run"), "--push-to-hub", "me/reader"]) == 2
    assert "HF_TOKEN" in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_a_failed_push_says_how_to_retry(stand_in, monkeypatch):
    stand_in.refuses_commits = True
    with pytest.raises(PushError, match="The checkpoint is safe in") as failure:
        push.push(ASSETS / "base", "me/reader", public=False)
    stand_in.refuses_commits = False
    monkeypatch.setattr(sys, "argv", shlex.split(str(failure.value).partition("run: python -m ")[2]))
    assert push.main() == 0
    assert stand_in.repositories["me/reader"].files == repository_of(ASSETS / "base").files


def test_nothing_becomes_public_unasked(stand_in):
    stand_in.repositories["me/open"] = Repository(private=False)
    with pytest.raises(PushError, match="is public"):
        push.push(ASSETS / "base", "me/open", public=False)
    assert not stand_in.repositories["me/open"].files
    push.push(ASSETS / "base", "me/new", public=True)
    assert not stand_in.repositories["me/new"].private
