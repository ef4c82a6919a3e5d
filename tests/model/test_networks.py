import random
from dataclasses import replace
from itertools import permutations

import pytest
import torch

from fsr.model.batch import Example, collate
from fsr.nn.pieces import STORY
from train.reader.controls import CONTROLS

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
def test_padding_changes_no_span_or_verdict(network, make_example):
    short, long = make_example("Mo fed it.", []), make_example()
    alone, together = network(collate([short], network.lexicon)), network(collate([short, long], network.lexicon))
    torch.testing.assert_close(together.spans[:1, :, : len(short.windows[0])], alone.spans, atol=1e-3, rtol=1e-4)
    torch.testing.assert_close(together.verdicts[:1], alone.verdicts)


@pytest.mark.parametrize("branch", ["syntax", "frames"])
def test_a_branch_that_is_switched_off_ignores_its_annotations(network, make_example, branch):
    example = make_example()
    shuffle = CONTROLS["shuffled trees" if branch == "syntax" else "shuffled frames"]
    batches = [
        collate([each], network.lexicon)
        for each in (example, replace(example, analyses=shuffle(example.analyses, random.Random(0))))
    ]
    assert not torch.equal(*(network(batch).states for batch in batches))
    assert torch.equal(*(network.compare(batch, [branch])[0].states for batch in batches))
