import random
from dataclasses import replace
from itertools import permutations

import pytest
import torch

from fsr.model.batch import Example, collate
from fsr.model.states import States
from fsr.nn.pieces import STORY
from train.reader.controls import CONTROLS

STORY_TEXT = "Mo bought some bread at the market. Then he fed the duck in the garden."
OPTIONS = ["the duck", "a very small cat", "cows", "the hen he bought"]


@pytest.fixture
def make_example(network, annotator):
    def make(story=STORY_TEXT, options=OPTIONS, change=list):
        question = "What did Mo feed?"
        analyses = change(annotator.annotate([story, question, *options]))
        return Example.of(network.packer.pack(story, question, options), analyses, network.lexicon)

    return make


@torch.no_grad()
def probabilities(network, examples):
    return network(collate(examples)).options.softmax(dim=-1)


def shuffling_the_story(control):
    return lambda analyses: [*CONTROLS[control](analyses[:1], random.Random(0)), *analyses[1:]]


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
def test_the_storys_trees_and_frames_reach_the_options_scores(network, make_example, control):
    examples = make_example(), make_example(change=shuffling_the_story(control))
    assert not torch.equal(*(probabilities(network, [each]) for each in examples))


def test_roles_cover_their_spans(network, make_example):
    def drop_roles(analyses):
        return [replace(a, frames=tuple(replace(f, roles=()) for f in a.frames)) for a in analyses]

    example, bare = make_example(), make_example(change=drop_roles)
    first_piece = int((example.windows[0].parts == STORY).nonzero()[0])  # "Mo": no target, but the buyer
    with_roles, without = (network(collate([each])).states.branches[-1][0][0, first_piece] for each in (example, bare))
    assert with_roles.any()
    assert not without.any()


@torch.no_grad()
def test_a_frames_vector_depends_on_its_sentence(network, make_example):
    vectors = []
    for story in ("Mo bought bread.", "Long ago, a king bought an island."):
        frames = network(collate([make_example(story, [])])).frames
        vectors.append(frames.vectors[frames.targets == network.lexicon.unit_index["Commerce_buy", "buy.v"]][0])
    assert (vectors[0] - vectors[1]).norm() > 0.1


@torch.no_grad()
def test_padding_changes_no_span_or_verdict(network, make_example):
    short, long = make_example("Mo fed it, and then he ran home to bed.", []), make_example()
    alone, together = network(collate([short])), network(collate([short, long]))
    tables = [each.spans.probabilities(0, words=12) for each in (alone, together)]
    torch.testing.assert_close(*tables, atol=1e-5, rtol=1e-3)
    torch.testing.assert_close(together.verdicts[:1], alone.verdicts)


@torch.no_grad()
def test_span_probabilities_agree_with_brute_force(network, make_example):
    example = make_example("The old zookeeper fed a hippopotamus. It ate.", [])
    spans, words = network(collate([example])).spans, example.alignments[0].words
    pieces = [
        slice(first, last + 1)
        for first, last, part in zip(words.first_piece, words.last_piece, words.part, strict=True)
        if part == STORY
    ]
    starts, ends = ([float(row[own].exp().sum()) for own in pieces] for row in spans.pieces[0])
    joint = {
        (first, last): starts[first] * ends[last] for first in range(len(pieces)) for last in range(first, len(pieces))
    }
    best = sorted(joint, key=joint.get, reverse=True)[: spans.first.shape[1]]
    listed = list(zip(spans.first[0].tolist(), spans.last[0].tolist(), strict=True))
    assert set(listed) == set(best)
    joint |= dict(zip(listed, (sum(map(joint.get, best)) * spans.candidates[0].exp()).tolist(), strict=True))
    table = spans.probabilities(0, len(pieces))
    assert {(first, last): float(table[first, last - first]) for first, last in joint} == pytest.approx(joint, rel=1e-3)


def test_the_heads_read_the_sum_that_is_never_formed():
    encoded, narrow, widen, weight, shares = map(torch.randn, [(2, 5, 8), (2, 5, 3), (8, 3), (4, 8), (2, 6, 5)])
    states, summed = States(encoded, [(narrow, widen)]), encoded + narrow @ widen.T
    torch.testing.assert_close(states.project(weight), summed @ weight.T)
    torch.testing.assert_close(states.pool(shares), shares @ summed)


@pytest.mark.parametrize(("branch", "control"), [("syntax", "shuffled trees"), ("frames", "shuffled frames")])
def test_a_branch_that_is_switched_off_ignores_its_annotations(network, make_example, branch, control):
    batches = [collate([each]) for each in (make_example(), make_example(change=shuffling_the_story(control)))]
    assert not torch.equal(*(network(batch).spans.candidates for batch in batches))
    off = [network.compare(batch, [branch])[0] for batch in batches]
    assert torch.equal(*(each.spans.candidates for each in off))
    assert torch.equal(*(each.options for each in off))
