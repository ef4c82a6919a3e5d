import os
import re
import shutil
import subprocess
import sys

import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import AutoModel, RobertaConfig, RobertaModel, T5Config, T5EncoderModel

from fsr import CheckpointError, InputError
from fsr.model.packing import OnePassPacker, Template
from fsr.model.window_encoder import WindowEncoder
from fsr.nn.devices import choose_precision
from fsr.nn.encoders import int8, load_encoder
from fsr.nn.encoders.bert import BertEncoder
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.encoders.t5_stack import attend
from fsr.nn.lstm import read_both_ways
from fsr.nn.pieces import PADDING, QUESTION, STORY, Pieces
from fsr.nn.settings import EncoderConfig
from fsr.paths import cache_folder
from tests.conftest import save_tiny

CPU = torch.device("cpu")
IDS = torch.stack([torch.arange(200) * 7 + 5, torch.arange(200).flip(0).sub(150).clamp(min=0)])
PIECES = Pieces(IDS, torch.where(IDS == 0, PADDING, STORY), torch.arange(200).repeat(2, 1))
needs_int8 = pytest.mark.skipif(choose_precision(CPU) != "int8", reason="this processor has no int8 path")
EVERY_LENGTH = """
import os, psutil, torch
environment = dict(os.environ)
from fsr.nn.encoders.int8 import Int8Linear, quantise
layer, process = Int8Linear(*quantise(torch.randn(4096, 768))), psutil.Process()
assert os.environ == environment
before = process.memory_info().rss
for pieces in range(40, 500):
    layer(torch.randn(1, pieces, 768))
print(process.memory_info().rss - before)
"""
FIRST_LENGTH_AGAIN = """
import torch
from fsr.nn.encoders.int8 import Int8Linear, quantise
layer = Int8Linear(*quantise(torch.randn(64, 64)))
for pieces in [*range(2, 50), 2]:
    layer(torch.randn(1, pieces, 64))
"""
# Full-scale inputs against full-scale weights, which overflow a 16-bit sum if any can.
EXACT_SUM = """
import torch
from fsr.nn.encoders.int8 import Int8Linear, quantise
signs = torch.randint(2, (80, 512), generator=torch.Generator().manual_seed(0)) * 2.0 - 1
signs[0] = 1
torch.testing.assert_close(Int8Linear(*quantise(signs))(signs), signs @ signs.T)
"""


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


@pytest.mark.parametrize("activation", ["gated-gelu", "relu"])
def test_t5_matches_transformers(tmp_path, activation):
    shape = {"d_model": 32, "d_kv": 4, "d_ff": 48, "num_layers": 2, "num_heads": 4, "feed_forward_proj": activation}
    save_tiny(tmp_path, "base", lambda size: T5EncoderModel(T5Config(vocab_size=size, **shape)))
    expected = T5EncoderModel.from_pretrained(tmp_path)(IDS, attention_mask=IDS != 0).last_hidden_state
    found = load_encoder(EncoderConfig(name=str(tmp_path)), CPU, "float32").read(PIECES)
    torch.testing.assert_close(found[IDS != 0], expected[IDS != 0])


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-5), ("bfloat16", 0.1)])
def test_bert_matches_transformers(tiny_bert, precision, tolerance):
    segments = (torch.arange(200) >= 20).long().expand_as(IDS)
    pieces = Pieces(IDS, torch.where(IDS == 0, PADDING, segments * QUESTION), PIECES.positions)
    reference = AutoModel.from_pretrained(tiny_bert)
    expected = reference(IDS, attention_mask=IDS != 0, token_type_ids=segments).last_hidden_state
    encoder = load_encoder(EncoderConfig(name=str(tiny_bert)), CPU, precision)
    assert isinstance(encoder, BertEncoder)
    torch.testing.assert_close(encoder.read(pieces)[IDS != 0], expected[IDS != 0], atol=tolerance, rtol=0)
    # A fine-tuned reader's checkpoint stores these names.
    assert set(encoder.network.state_dict()) == {name for name in reference.state_dict() if "pooler" not in name}


def test_transformers_builds_the_other_families(tmp_path):
    shape = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 1, "num_attention_heads": 4}
    save_tiny(tmp_path, "frame-parser", lambda size: RobertaModel(RobertaConfig(vocab_size=size, **shape)))
    expected = RobertaModel.from_pretrained(tmp_path)(IDS[:1]).last_hidden_state
    found = load_encoder(EncoderConfig(name=str(tmp_path)), CPU, "float32").read(PIECES)
    torch.testing.assert_close(found[0], expected[0])


@pytest.mark.parametrize("name", ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"])
def test_a_truncated_download_is_named_with_a_remedy(tiny_bert, tmp_path, monkeypatch, name):
    snapshot = shutil.copytree(tiny_bert, tmp_path / "models--makers--bert" / "snapshots" / tmp_path.name)
    os.truncate(snapshot / name, (snapshot / name).stat().st_size // 2)
    monkeypatch.setattr("fsr.nn.hub.download", lambda *arguments, **keywords: snapshot)
    with pytest.raises(CheckpointError, match=f"^.*delete {re.escape(str(snapshot.parents[1]))} and"):
        load_encoder(EncoderConfig(name="makers/bert"), CPU)


def test_reading_both_ways_equals_a_packed_bi_lstm():
    both, onward, backward = (
        torch.nn.LSTM(6, 3, batch_first=True, bidirectional=each) for each in (True, False, False)
    )
    for lstm, ending in ((onward, ""), (backward, "_reverse")):
        lstm.load_state_dict({name: both.state_dict()[name + ending] for name in lstm.state_dict()})
    states, lengths = torch.randn(3, 5, 6), torch.tensor([5, 3, 1])
    expected, _ = pad_packed_sequence(
        both(pack_padded_sequence(states, lengths, batch_first=True))[0], batch_first=True
    )
    is_used = torch.arange(5) < lengths[:, None]
    torch.testing.assert_close(read_both_ways(onward, backward, states, lengths)[is_used], expected[is_used])


def test_the_bi_lstm_reads_both_ways_and_ignores_padding(tiny_bert):
    encoder = load_encoder(EncoderConfig(name=str(tiny_bert), frozen=False, recurrent=True), CPU)
    alone, shorter = (encoder.read(Pieces(*(each[1:, :end] for each in vars(PIECES).values())))[0] for end in (49, 3))
    torch.testing.assert_close(encoder.read(PIECES)[1, :49], alone)
    assert not torch.allclose(alone[0], shorter[0])


@pytest.mark.parametrize("path", ["int8", "int8 with bf16 attention", "bfloat16"])
def test_a_fast_path_stays_near_float32(reader, monkeypatch, path):
    config = reader.network.config
    window = reader.network.packer.pack("Mo fed the duck at the pond. It rained.", "What did Mo feed?", ["cat", "duck"])
    monkeypatch.setattr("fsr.nn.encoders.t5.has_bfloat16", lambda device: "bf16" in path)
    plain, fast = (
        load_encoder(config.encoder, CPU, each).read(Pieces.pad(window))[0] for each in ("float32", path.split()[0])
    )
    assert torch.cosine_similarity(plain, fast).min() > 0.98


@needs_int8
@pytest.mark.parametrize("instructions", ["SSE41", "AVX2", "AVX512_CORE", "ALL"])
def test_integer_sums_are_exact_on_a_capped_instruction_set(instructions):
    subprocess.run([sys.executable, "-c", EXACT_SUM], env=os.environ | {"ONEDNN_MAX_CPU_ISA": instructions}, check=True)


@needs_int8
def test_memory_does_not_grow_with_every_new_length():
    assert int(subprocess.check_output([sys.executable, "-c", EVERY_LENGTH])) < 700e6


@needs_int8
@pytest.mark.parametrize(("setting", "outcome"), [({}, "miss"), ({"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "1024"}, "hit")])
def test_old_kernels_are_dropped_unless_the_user_keeps_more(setting, outcome):
    environment = os.environ | setting | {"ONEDNN_VERBOSE": "profile_create"}
    log = subprocess.check_output([sys.executable, "-c", FIRST_LENGTH_AGAIN], env=environment, text=True)
    assert re.findall(r"cache_(hit|miss),cpu,matmul", log)[-1] == outcome


@needs_int8
def test_damaged_converted_weights_are_made_again(tiny_t5):
    config = EncoderConfig(name=str(tiny_t5))
    before = load_encoder(config, CPU).read(PIECES)
    for path in (cache_folder("encoders") / EncoderFiles(config).identity).iterdir():
        path.write_bytes(path.read_bytes()[:100])
    assert torch.equal(load_encoder(config, CPU).read(PIECES), before)


def test_shared_layers_are_a_masked_pass_over_story_stand_in_and_question(tiny_t5):
    encoder = load_encoder(EncoderConfig(name=str(tiny_t5)), CPU, "float32")
    packer = OnePassPacker(encoder.tokenizer, max_pieces=99, template=Template())
    [window] = packer.pack("Mo fed the duck.", "Who fed it?", ["Mo", "the cat"])
    size, stand_in, stack = int((window.parts == STORY).sum()), torch.tensor(encoder._stand_in), encoder.network
    both = Pieces(
        torch.cat([window.ids, stand_in])[None],
        torch.cat([window.parts, torch.full_like(stand_in, STORY)])[None],
        torch.cat([window.positions, size + torch.arange(len(stand_in))])[None],
    )
    is_asked, is_stand_in = both.parts[0] != STORY, torch.arange(both.ids.shape[1]) >= len(window)
    hidden = torch.where(is_asked[:, None], is_stand_in, is_asked)
    lower, _ = stack.layers[0](stack.embeddings(both.ids), stack.position_bias(both).masked_fill(hidden, -torch.inf))
    upper, _ = stack.layers[1](lower[:, : len(window)], stack.position_bias(Pieces.pad([window])))
    torch.testing.assert_close(encoder.read_after(encoder.read_story(window, 1), window), stack.final_norm(upper)[0])


def test_questions_share_their_storys_lowest_layers(reader, monkeypatch):
    network, calls = reader.network, []
    read_story = network.encoder.read_story
    monkeypatch.setattr(network.encoder, "read_story", lambda *given: calls.append(1) or read_story(*given))
    windows = WindowEncoder(network.encoder, network.config)
    for question in ("Who fed it?", "What did Mo feed?"):
        windows.read(network.packer.pack("Mo fed the duck.", question, [])[0])
    assert len(calls) == 1


@pytest.mark.parametrize(
    ("features", "has_int8", "precision"),
    [
        ({"avx2": True}, True, "int8"),
        ({"avx2": True}, False, "float32"),
        ({"avx2": True, "avx512_bf16": True}, False, "bfloat16"),
        ({"sse4_2": True}, True, "float32"),
        ({"architecture": "aarch64", "neon": True}, True, "float32"),
        ({"architecture": "aarch64", "neon": True, "passes_trial": True}, True, "int8"),
    ],
)
def test_each_processor_gets_a_path_that_it_has_kernels_for(monkeypatch, features, has_int8, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    monkeypatch.setattr(int8, "has_fast_kernels", lambda: features.get("passes_trial", False))
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    assert choose_precision(CPU, has_int8=has_int8) == precision
    with pytest.raises(InputError, match="int4"):
        choose_precision(CPU, "int4")


def refuse(layer, inputs):
    raise RuntimeError("could not create a primitive descriptor")


@needs_int8
@pytest.mark.parametrize(
    ("forward", "times", "passes"),
    [
        (int8.Int8Linear.forward, [1, 2], True),
        (int8.Int8Linear.forward, [2, 1], False),
        (refuse, [1, 2], False),
        (lambda layer, inputs: torch.zeros_like(inputs), [1, 2], False),
    ],
)
def test_the_trial_wants_int8_products_that_work_and_are_exact_and_faster(monkeypatch, forward, times, passes):
    monkeypatch.setattr(int8.Int8Linear, "forward", forward)
    monkeypatch.setattr(int8, "SLOWEST_TRIAL", float("inf"))
    monkeypatch.setattr(int8, "_fastest", lambda product, times=iter(times): next(times))  # noqa: B008
    assert int8.has_fast_kernels.__wrapped__() == passes


@pytest.mark.parametrize("max_scores", [1, 2 * 2 * 7 * 9, 10**6])
@pytest.mark.parametrize("bias_heads", [1, 3])
def test_attention_is_the_same_in_any_groups_of_heads(monkeypatch, max_scores, bias_heads):
    monkeypatch.setattr("fsr.nn.encoders.t5_stack.MAX_SCORES", max_scores)
    queries, (keys, values), bias = (
        torch.randn(2, 3, 7, 4),
        torch.randn(2, 2, 3, 9, 4),
        torch.randn(2, bias_heads, 7, 9),
    )
    expected = torch.nn.functional.scaled_dot_product_attention(queries, keys, values, bias, scale=1.0)
    torch.testing.assert_close(attend(queries, keys, values, bias, 0.0), expected)
