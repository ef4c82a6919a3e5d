import random
from dataclasses import replace
from itertools import permutations

import pytest
import torch
from transformers import T5EncoderModel

from fsr.model import devices
from fsr.model.batch import Example, Pieces, collate
from fsr.model.config import EncoderConfig
from fsr.model.encoders import load_encoder
from fsr.model.packing import PADDING, STORY
from train.controls import CONTROLS

STORY_TEXT = "Mo bought some bread at the market. Then he fed the duck in the garden."
OPTIONS = ["the duck", "a very small cat", "cows", "the hen he bought"]


@pytest.fixture
def make_example(network, annotator):
    def make(story=STORY_TEXT, options=OPTIONS):
        question = "What did Mo feed?"
        return Example(network.packer.pack(story, question, options), annotator.annotate([story, question, *options]))

    return make


@torch.no_grad()
def probabilities(network, examples):
    return network(collate(examples, network.lexicon)).scores.softmax(dim=-1)


def test_the_network_itself_ignores_option_order(network, make_example):
    orders = list(permutations(range(4)))
    found = probabilities(network, [make_example(options=[OPTIONS[index] for index in order]) for order in orders])
    assert found[0].std() > 1e-3
    torch.testing.assert_close(found, found[0][torch.tensor(orders)])


def test_padding_changes_nothing(network, make_example):
    short, long = make_example("Hm.", ["oh", "ah"]), make_example()
    together = probabilities(network, [short, long])
    torch.testing.assert_close(together[0], torch.cat([probabilities(network, [short])[0], torch.zeros(2)]))
    torch.testing.assert_close(together[1], probabilities(network, [long])[0])


@pytest.mark.parametrize("control", CONTROLS)
def test_the_storys_trees_and_frames_reach_the_states_that_the_head_reads(network, make_example, control):
    example = make_example()
    shuffled = replace(
        example, analyses=[*CONTROLS[control](example.analyses[:1], random.Random(0)), *example.analyses[1:]]
    )
    before, after = (network(collate([each], network.lexicon)) for each in (example, shuffled))
    [gradient] = torch.autograd.grad(before.scores.softmax(dim=-1)[0, 0], before.states)
    assert (gradient * (after.states - before.states)).abs().sum() > 0


def test_roles_cover_their_spans(network, make_example):
    example = make_example()
    bare = replace(
        example, analyses=[replace(a, frames=tuple(replace(f, roles=()) for f in a.frames)) for a in example.analyses]
    )
    first_piece = int((example.windows[0].parts == STORY).nonzero()[0])  # "Mo": no target, but the buyer
    with_roles, without = (
        network.frames(collate([each], network.lexicon), network.encoder.embeddings)[0][0, first_piece]
        for each in (example, bare)
    )
    assert with_roles.any()
    assert not without.any()


@torch.no_grad()
def test_t5_matches_transformers_on_plain_text(tiny_t5):
    ids = torch.tensor([[37, 1712, 3, 7, 144, 5, 1], [37, 1782, 1, 0, 0, 0, 0]])
    pieces = Pieces(ids, torch.where(ids == 0, PADDING, STORY), torch.arange(7).repeat(2, 1))
    expected = T5EncoderModel.from_pretrained(tiny_t5)(ids, attention_mask=ids != 0).last_hidden_state
    torch.testing.assert_close(
        load_encoder(EncoderConfig(name=str(tiny_t5))).read(pieces)[ids != 0], expected[ids != 0]
    )


@pytest.mark.parametrize(
    ("features", "frozen", "dtype"),
    [
        ({"avx2": True}, True, torch.float32),
        ({"avx512_bf16": True}, True, torch.bfloat16),
        ({"amx_bf16": True}, False, torch.float32),
    ],
)
def test_bf16_only_where_the_processor_has_it(monkeypatch, features, frozen, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: features)
    assert devices.encoder_dtype(torch.device("cpu"), frozen=frozen) == dtype
