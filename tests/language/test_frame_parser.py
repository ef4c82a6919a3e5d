"""The shipped parser."""

import pytest
import torch

from fsr.language.annotator import Annotator
from fsr.language.frame_parser.inputs import MAX_WORDS, collate_sentences
from fsr.language.syntax import parse_syntax

SENTENCES = ["Pia found a coin.", "The old man walked slowly to the shop and bought a loaf of bread for his wife."]


@torch.inference_mode()
def score_first(parser, texts):
    """The first sentence's frame scores, and the probability that each role of its targets is absent."""
    sentences, network = [words for words, _ in parse_syntax(texts)], parser.network
    candidates = [list(parser.finder.find(words).values()) for words in sentences]
    batch = collate_sentences(sentences, candidates, network.encoder.tokenizer)
    scores = network.score_targets(batch)
    roles = network.score_roles(batch, scores, torch.arange(len(batch.sentence)), scores.frames.argmax(dim=1))
    return scores.frames[batch.sentence == 0], roles.log_probabilities[batch.sentence[roles.target] == 0, -1].exp()


@pytest.fixture
def frames_of(annotator):
    def parse(text):
        return {text[frame.start : frame.end]: frame for frame in annotator.annotate([text])[0].frames}

    return parse


def test_the_papers_sentence(frames_of):
    text = "Katie bought some chocolate cookies."
    frames = frames_of(text)
    assert [frames[word].name for word in ("bought", "some", "cookies")] == [
        "Commerce_buy",
        "Proportional_quantity",
        "Food",
    ]
    roles = {role.name: text[role.start : role.end] for role in frames["bought"].roles}
    assert roles == {"Buyer": "Katie", "Goods": "some chocolate cookies"}


def test_context_chooses_the_frame(frames_of):
    assert frames_of("She runs a small bakery.")["runs"].name != "Self_motion"
    assert frames_of("She runs across the field.")["runs"].name == "Self_motion"


def test_multiword_and_split_particle_verbs_are_candidates(annotator):
    parser = annotator.frame_parser
    words = annotator.annotate(["She woke the baby up in front of us."])[0].words
    names = {
        places: {parser.lexicon.units[unit].name for unit in each.listed}
        for places, each in parser.finder.find(words).items()
    }
    assert "wake up.v" in names[1, 4]
    assert "in front (of).prep" in names[5, 6]


def test_an_unlisted_word_gets_an_inferred_frame(frames_of):
    frames = frames_of("The boy ate a sandwich.")
    assert (frames["sandwich"].name, frames["sandwich"].inferred, frames["boy"].inferred) == ("Food", True, False)


def test_a_listed_word_in_another_sense_does_not_get_the_listed_frame(frames_of):
    """FrameNet lists the noun "bow" under Weapon alone."""
    weapon = frames_of("The hunter drew his bow and fired an arrow.")["bow"]
    assert (weapon.name, weapon.inferred) == ("Weapon", False)
    ribbon = frames_of("She tied a red bow on the gift.")
    assert ribbon["tied"].name == "Knot_creation"
    assert "Weapon" not in {frame.name for frame in ribbon.values()}
    assert all(frame.inferred for word, frame in ribbon.items() if word == "bow")


def test_a_sentence_parses_the_same_in_any_company(annotator):
    short, long = SENTENCES
    assert annotator.annotate([short, long, "Hm"])[0] == annotator.annotate([short])[0]


def test_rounding_does_not_magnify_a_sentences_company(annotator):
    together, alone = (score_first(annotator.frame_parser, texts) for texts in (SENTENCES, SENTENCES[:1]))
    torch.testing.assert_close(together, alone, atol=1e-4, rtol=0)


def test_the_fast_parser_stays_near_float32(annotator):
    plain = Annotator(precision="float32")
    assert plain.frame_parser.network.encoder.precision == "float32"
    ours, theirs = (score_first(each.frame_parser, SENTENCES[::-1])[0] for each in (annotator, plain))
    assert torch.cosine_similarity(ours, theirs).min() > 0.99
    assert annotator.annotate(SENTENCES) == plain.annotate(SENTENCES)


def test_no_stretch_of_an_endless_sentence_is_dropped(annotator):
    text = "the dog ate bread and " * MAX_WORDS
    frames = annotator.annotate([text])[0].frames
    assert frames[-1].end > 0.98 * len(text)
    assert all(0 <= role.start < role.end <= len(text) for frame in frames for role in frame.roles)
