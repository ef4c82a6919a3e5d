"""The parser's tree features against brute force."""

import torch
from hypothesis import given
from hypothesis import strategies as st

from fsr.language.frame_parser import trees
from fsr.language.frame_parser.role_head import BidirectionalLSTM
from fsr.language.syntax import find_ancestors


@st.composite
def random_heads(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    heads = dict.fromkeys(order)
    for rank, word in enumerate(order[1:], start=1):
        heads[word] = draw(st.sampled_from(order[:rank]))
    return [heads[word] for word in range(len(order))]


def arcs_of(heads):
    return trees.find_arcs(torch.tensor([[-1 if head is None else head for head in heads]]))


@given(random_heads())
def test_paths_from_a_target(heads):
    chains = [(word, *ancestors) for word, ancestors in enumerate(find_ancestors(heads))]
    paths, branches = trees.trace_paths(trees.find_lineage(arcs_of(heads)), torch.arange(len(heads))[None] == 0)
    for word, chain in enumerate(chains):
        meeting = next(node for node in chain if node in chains[0])
        up, down = chains[0].index(meeting), chain.index(meeting)
        assert divmod(int(paths[0, word]), trees.MAX_STEPS + 1) == (
            min(up, trees.MAX_STEPS),
            min(down, trees.MAX_STEPS),
        )
        assert branches[0, word] == chain[max(down - 1, 0)]


@given(random_heads())
def test_arcs_across_a_span(heads):
    shapes = trees.shape_spans(arcs_of(heads), torch.ones(1, len(heads), dtype=torch.long))[0]
    for first in range(len(heads)):
        for last in range(first, len(heads)):
            span = range(first, last + 1)
            leaving = sum(heads[word] not in span for word in span)
            entering = sum(head in span for word, head in enumerate(heads) if word not in span)
            assert divmod(int(shapes[first, last]), trees.MAX_CROSSINGS + 1) == (min(leaving, 3), min(entering, 3))


def test_the_lstm_never_reads_padding():
    lstm, states = BidirectionalLSTM(8), torch.randn(2, 5, 8)
    torch.testing.assert_close(lstm(states, torch.tensor([5, 3]))[1, :3], lstm(states[1:, :3], torch.tensor([3]))[0])
