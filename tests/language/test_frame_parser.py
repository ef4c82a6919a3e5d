"""The shipped parser."""

import pytest

from fsr.language.frame_parser.inputs import MAX_WORDS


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
    short, long = "Pia found a coin.", "The old man walked slowly to the shop and bought a loaf of bread for his wife."
    assert annotator.annotate([short, long, "Hm"])[0] == annotator.annotate([short])[0]


def test_no_stretch_of_an_endless_sentence_is_dropped(annotator):
    text = "the dog ate bread and " * MAX_WORDS
    frames = annotator.annotate([text])[0].frames
    assert frames[-1].end > 0.98 * len(text)
    assert all(0 <= role.start < role.end <= len(text) for frame in frames for role in frame.roles)
