import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import T5EncoderModel

from fsr import CheckpointError, InputError, Question, Reader
from fsr.language.frame_parser.checkpoint import parser_fingerprint
from fsr.language.lexicon import load_lexicon
from fsr.model.checkpoint import save_checkpoint
from fsr.model.config import ModelConfig
from fsr.model.networks import Network
from fsr.nn.encoders import load_encoder
from fsr.nn.pieces import Pieces
from fsr.nn.settings import EncoderConfig
from fsr.nn.storage import own_tensors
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
        (edit_file("config.json", lambda content: content.replace(b'version": 5', b'version": 99')), "newer format 99"),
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


def test_a_format_1_checkpoint_gives_the_answers_that_its_release_gave():
    """Release 0.1.0 trained this one on six questions, and gave these probabilities."""
    reader = Reader.from_pretrained(Path(__file__).parent / "format_1", precision="float32")
    result = reader.ask("Ada bought bread and then fed the hen.", "What did Ada buy?", ["bread", "a hen", "the sky"])
    assert [option.probability for option in result.options] == pytest.approx([0.79286, 0.19917, 0.00797], abs=1e-4)
    with pytest.raises(InputError, match="not trained on open questions"):
        reader.ask("Ada bought bread.", "What did Ada buy?")


def test_a_format_2_checkpoint_keeps_its_adapters():
    """Release 0.2.0 saved this one with random weights, and gave these probabilities."""
    reader = Reader.from_pretrained(Path(__file__).parent / "format_2", precision="float32")
    result = reader.ask("Ada bought bread and then fed the hen.", "What did Ada buy?", ["bread", "a hen", "the sky"])
    assert [option.probability for option in result.options] == pytest.approx([0.15108, 0.47497, 0.37395], abs=1e-4)


def test_a_format_3_checkpoint_keeps_its_branches_and_spans():
    """Release 0.3.0 saved this one, with branches strong enough to move its answers, and gave these probabilities."""
    reader = Reader.from_pretrained(Path(__file__).parent / "format_3", precision="float32")
    asked = [Question("What did Ada buy?", ["bread", "a hen", "the sky"]), "What did Ada feed?"]
    chosen, found = reader.ask_many("Ada bought bread and then fed the hen.", asked)
    assert [option.probability for option in chosen.options] == pytest.approx([0.90312, 0.08118, 0.01570], abs=1e-4)
    spans = {found.answer: found.confidence} | {each.text: each.probability for each in found.alternatives}
    assert spans == pytest.approx({"hen": 0.34936, "bread": 0.11422, "Ada": 0.02103}, abs=1e-4)


def test_a_format_4_checkpoint_keeps_its_reranker_and_has_no_decoder():
    """Release 0.4.0 saved this one, with random weights in the tensors that it added, and gave these probabilities."""
    reader = Reader.from_pretrained(Path(__file__).parent / "format_4", precision="float32")
    asked = [Question("What did Ada buy?", ["bread", "a hen", "the sky"]), "What did Ada feed?"]
    chosen, found = reader.ask_many("Ada bought bread and then fed the hen.", asked)
    assert [option.probability for option in chosen.options] == pytest.approx([0.93972, 0.05386, 0.00642], abs=1e-4)
    assert (found.answer, found.confidence) == ("bread and then fed the hen", pytest.approx(0.48764, abs=1e-4))
    assert reader.network.decoder is None


def test_a_format_1_checkpoint_keeps_its_fine_tuned_t5(tiny_t5, tmp_path, monkeypatch):
    """It stored the stack under transformers' names."""
    config = ModelConfig(encoder=EncoderConfig(name=str(tiny_t5), frozen=False), frames=None, width=8)
    network = Network(config, load_encoder(config.encoder, torch.device("cpu")), load_lexicon())
    tuned = T5EncoderModel.from_pretrained(tiny_t5).requires_grad_(False)
    for tensor in tuned.parameters():
        tensor.add_(torch.randn_like(tensor) / 10)
    later = ("encoder", "calibration", "syntax.labels", "syntax.from_head", "syntax.own")
    heads = {name: each for name, each in own_tensors(network).items() if not name.startswith(later)}
    with monkeypatch.context() as earlier:
        earlier.setattr("fsr.nn.storage.FORMAT_VERSION", 1)
        earlier.setattr(
            "fsr.model.checkpoint.own_tensors", lambda _: heads | tuned.encoder.state_dict(prefix="encoder.network.")
        )
        save_checkpoint(network, tmp_path)
    ids = torch.arange(5, 12)[None]
    found = Reader.from_pretrained(tmp_path).network.encoder.read(Pieces(ids, torch.zeros_like(ids), ids))
    torch.testing.assert_close(found, tuned(ids).last_hidden_state)
