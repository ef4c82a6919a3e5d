import json
import shutil

import pytest
import torch
from safetensors.torch import load_file, save_file

from fsr import CheckpointError, Reader
from fsr.language.frame_parser.checkpoint import parser_fingerprint
from fsr.language.lexicon import load_lexicon
from fsr.model.checkpoint import save_checkpoint
from fsr.paths import ASSETS


@pytest.fixture
def folder(network, tmp_path):
    save_checkpoint(network, tmp_path)
    return tmp_path


def edit_tensors(change):
    def damage(folder):
        tensors = {name: tensor.clone() for name, tensor in load_file(folder / "model.safetensors").items()}
        change(tensors)
        save_file(tensors, folder / "model.safetensors")

    return damage


def edit_file(name, change):
    return lambda folder: (folder / name).write_bytes(change((folder / name).read_bytes()))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (edit_tensors(lambda tensors: tensors.pop("head.key.weight")), "lacks the tensor head.key.weight"),
        (edit_tensors(lambda tensors: tensors.update(extra=torch.zeros(1))), "does not: extra"),
        (edit_tensors(lambda tensors: tensors.update(state_mean=torch.zeros(3))), "state_mean has the shape"),
        (edit_tensors(lambda tensors: tensors["state_mean"].add_(1)), "checksum"),
        (edit_file("model.safetensors", lambda content: content[:-100]), "cut short"),
        (edit_file("config.json", lambda content: content.replace(b'version": 2', b'version": 99')), "newer format 99"),
        (edit_file("config.json", lambda content: content.replace(b'"alpha"', b'"alfa"')), "alfa"),
        (edit_file("config.json", lambda content: content[:20]), "config.json is missing or damaged"),
        (edit_file("config.json", lambda content: b'{"model_type": "bert"}'), "not an SSAG-Net checkpoint"),
        (lambda folder: (folder / "model.safetensors").unlink(), "model.safetensors is missing"),
        (shutil.rmtree, "There is no model"),
    ],
)
def test_damage_is_named(folder, damage, message):
    damage(folder)
    with pytest.raises(CheckpointError, match=message):
        Reader.from_pretrained(folder)


def test_a_frozen_encoder_is_not_stored(folder):
    assert not [name for name in load_file(folder / "model.safetensors") if name.startswith("encoder.")]


@pytest.mark.parametrize("name", ["large", "base"])
def test_shipped_checkpoints_match_the_shipped_parser(name):
    config = json.loads((ASSETS / name / "config.json").read_text())
    assert (config["frame_parser"], config["lexicon"]) == (parser_fingerprint(), load_lexicon().fingerprint)


@pytest.mark.parametrize("name", ["large", "base", "frame-parser"])
def test_shipped_weights_are_small_and_have_a_card(name):
    assert sum(path.stat().st_size for path in (ASSETS / name).iterdir()) < 10_000_000
    assert "Licences and credit" in (ASSETS / name / "README.md").read_text(encoding="utf-8")
