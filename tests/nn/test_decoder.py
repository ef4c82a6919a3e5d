from itertools import islice

import pytest
import torch
from transformers import T5ForConditionalGeneration

from fsr.nn.decoder import Decoder, adapter_shapes, has_decoder
from fsr.nn.encoders.files import EncoderFiles
from fsr.nn.settings import EncoderConfig

CPU = torch.device("cpu")
TEXTS = [[5, 6, 7, 1], [5, 6, 1], [9, 1], list(range(20, 45))]


@pytest.fixture(scope="module")
def files(tiny_flan):
    return EncoderFiles(EncoderConfig(name=str(tiny_flan)))


@pytest.fixture(scope="module")
def states():
    return torch.randn(11, 32, generator=torch.Generator().manual_seed(0))


def test_only_files_with_a_decoder_have_one(files, tiny_t5):
    assert (has_decoder(files), has_decoder(EncoderFiles(EncoderConfig(name=str(tiny_t5))))) == (True, False)


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("int8", 0.3), ("bfloat16", 0.3)])
def test_a_tree_of_texts_scores_as_transformers_scores_each(files, tiny_flan, states, precision, tolerance):
    reference = T5ForConditionalGeneration.from_pretrained(tiny_flan)
    for text, found in zip(TEXTS, Decoder(files, precision, CPU).score(states, TEXTS), strict=True):
        logits = reference(encoder_outputs=(states[None],), labels=torch.tensor([text])).logits[0].detach()
        torch.testing.assert_close(found, logits.log_softmax(-1)[range(len(text)), text], atol=tolerance, rtol=0)


def test_writing_step_by_step_agrees_with_scoring_at_once(files, states):
    decoder = Decoder(files, "float32", CPU)
    ids, scores = zip(*islice(decoder.write(states), 6), strict=True)
    assert decoder.score(states, [ids])[0].tolist() == pytest.approx(scores, abs=1e-4)


def test_padding_changes_nothing(files, states):
    decoder, ids, itself = Decoder(files, "float32", CPU), torch.zeros(1, 1).long(), torch.zeros(1, 1).long()
    padded = decoder(ids, itself, torch.cat([states, states])[None], is_piece=torch.arange(22)[None] < 11)[0]
    torch.testing.assert_close(padded, decoder(ids, itself, states[None])[0])


def test_an_adapter_acts_only_where_it_is_given(files, states):
    decoder, shapes = Decoder(files, "float32", CPU), adapter_shapes(files.hf_config, 2)
    plain = next(decoder.write(states))
    assert next(decoder.write(states, {name: torch.zeros(shape) for name, shape in shapes.items()})) == plain
    assert next(decoder.write(states, {name: torch.ones(shape) for name, shape in shapes.items()})) != plain
    assert next(decoder.write(states)) == plain
