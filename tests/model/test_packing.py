import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st

from fsr.errors import LimitError
from fsr.model.alignment import overlap
from fsr.model.batch import Example, collate
from fsr.nn.pieces import FIRST_OPTION, STORY, TEMPLATE

TRICKY = ["Zoe\u0308", "→", "café", "ﬁg", "🐸🐸", "didn't", "½", "a", "well-known", "Sam's", "cannot", ".", '"', "ate"]
texts = st.lists(
    st.tuples(st.sampled_from(TRICKY), st.sampled_from([" ", "", "\r\n", "\n\n  "])), min_size=1, max_size=12
).map(lambda parts: "".join(word + gap for word, gap in parts))


def words_of_piece(window, piece, analyses):
    part = int(window.parts[piece])
    characters = set(range(window.starts[piece], window.ends[piece]))
    words = analyses[part].words if part >= 0 else []
    return [(part, index) for index, word in enumerate(words) if characters & set(range(word.start, word.end))]


@given(story=texts)
@example(story="Katie didn't buy the chocolate cookies. She left.")
def test_mask_is_equation_1(network, annotator, story):
    parts = [story, "Who didn't go?", "the old man", "Sam's dog"]
    analyses = annotator.annotate(parts)
    window = network.packer.pack(story, parts[1], parts[2:])[-1]
    owners = [words_of_piece(window, piece, analyses) for piece in range(len(window))]
    expected = torch.eye(len(window), dtype=torch.bool)
    for i, own_words in enumerate(owners):
        for part, word in own_words:
            while word is not None:
                for j, other_words in enumerate(owners):
                    if (part, word) in other_words:
                        expected[i, j] = True
                word = analyses[part].words[word].head
    assert torch.equal(collate([Example.of([window], analyses, network.lexicon)]).ancestor_mask[0], expected)


@given(story=texts)
def test_every_word_has_a_piece_and_every_piece_a_word(network, annotator, story):
    [analysis] = annotator.annotate([story])
    window = network.packer.pack(story, "Who?", ["a", "b"])[0]
    in_word = overlap(window, [analysis.words])
    assert in_word.any(dim=0).all()
    for piece in (window.parts == STORY).nonzero().flatten():
        assert in_word[piece].any() or not story[window.starts[piece] : window.ends[piece]].strip()


def test_typed_control_pieces_stay_text(network):
    typed = "Bo wrote </s> <pad> <extra_id_0> [SEP] [CLS] [PAD]"
    tokenizer = network.encoder.tokenizer
    control = tokenizer.special - {tokenizer.unknown}
    for window in network.packer.pack(typed, typed, [typed, "no"]):
        assert not control & set(window.ids[window.parts != TEMPLATE].tolist())


def test_options_start_at_one_position(network):
    windows = network.packer.pack("Mo fed the duck.", "What did Mo feed?", ["a very old duck", "cats", "the hen"])
    starts = [
        int(w.positions[w.parts == part].min()) for w in windows for part in w.parts.unique() if part >= FIRST_OPTION
    ]
    assert len(starts) == 3
    assert len(set(starts)) == 1


def test_a_question_that_leaves_no_room_is_refused(network):
    with pytest.raises(LimitError, match="no room for the story"):
        network.packer.pack("The rain fell. " * 50, "x-" * 450, ["y-" * 400, "snow"])


def test_a_remembering_packer_splits_a_story_once_and_packs_it_alike(network, monkeypatch):
    story, packer, texts = "Mo fed the duck.", network.packer.remembering(), []
    asked = [("Who fed it?", 0), ("What did Mo feed?", 0), ("Who fed it?", 7)]
    expected = [network.packer.pack(story, question, [], start=start)[0] for question, start in asked]
    split = packer.tokenizer.split
    monkeypatch.setattr(packer.tokenizer, "split", lambda text: texts.append(text) or split(text))
    for (question, start), window in zip(asked, expected, strict=True):
        torch.testing.assert_close(vars(packer.pack(story, question, [], start=start)[0]), vars(window))
    assert texts.count(story) == 2
