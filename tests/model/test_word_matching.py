"""The two optional parts that the papers' recipes use on a CPU."""

import pytest
import torch

from fsr.model.excerpts import ExcerptPacker
from fsr.model.packing import Template
from fsr.model.states import States
from fsr.model.word_matching import WordMatcher
from fsr.nn.encoders import load_encoder
from fsr.nn.pieces import FIRST_OPTION, PADDING, QUESTION, STORY
from fsr.nn.settings import EncoderConfig


def match(story, question, options, padding=0):
    """Each number is a word, with a random vector of its own."""
    torch.manual_seed(0)
    table, matcher = torch.randn(100, 64), WordMatcher(encoder_width=64, width=64)
    parts = [STORY] * len(story) + [QUESTION, *range(FIRST_OPTION, FIRST_OPTION + len(options))] + [PADDING] * padding
    states = States(table[[*story, question, *options] + [options[0]] * padding][None])
    return matcher(states, torch.tensor([parts]), len(options))[0].tolist()


def test_an_option_scores_higher_the_nearer_it_stands_to_the_questions_word():
    near, further, far, absent = scores = match(range(90), 5, [7, 25, 80, 95])
    assert near > further > far > absent
    assert match(range(90), 5, [7, 25, 80, 95], padding=11) == pytest.approx(scores, abs=1e-5)


def test_each_option_gets_its_own_best_sentences(tiny_bert):
    tokenizer = load_encoder(EncoderConfig(name=str(tiny_bert)), torch.device("cpu")).tokenizer
    packer = ExcerptPacker(tokenizer, max_pieces=512, template=Template(), story_pieces=10)
    story = "It was hot. Sam saw a hen. It rained. Tom fed the bird. We slept. That was a duck."

    def excerpts(story):
        windows = packer.pack(story, "Who got fed by Tom?", ["hen", "duck"])
        assert all(each.positions.tolist() == list(range(len(each))) for each in windows)
        offsets = [torch.stack([each.starts, each.ends], dim=1)[each.parts == STORY] for each in windows]
        return [" ".join(story[start:end] for start, end in own) for own in offsets]

    assert excerpts(story) == ["Sam saw a hen . Tom fed the bird .", "Tom fed the bird . That was a duck ."]
    assert excerpts("hen " * 30) == [" ".join(["hen"] * 10)] * 2
