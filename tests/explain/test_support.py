"""What the shipped `base` marks in the story."""

import pytest

COATS = "Tom wore a red coat and Sue wore a blue coat."
LUNCH = "Mo packed figs in the morning. It rained all day. Later he added some jam. The cat stole a sardine."


def support_of(reader, story, question, options=None):
    result = reader.ask(story, question, options)
    return result, [story[span.start : span.end] for span in result.support]


def test_the_chosen_option_is_marked_and_no_other(reader):
    result, marked = support_of(reader, COATS, "What color was Sue's coat?", ["Red", "Blue", "Green"])
    assert (result.answer, marked) == ("Blue", ["blue"])
    assert all(link.option in (None, 1) and link.story.start > COATS.index("Sue") for link in result.frame_paths)


def test_of_two_mentions_the_one_that_answers_is_marked(reader):
    story = "Sam slept. Later Ada woke Sam. Then Ben came."
    result, _ = support_of(reader, story, "Whom did Ada wake?", ["Sam", "Ben", "Ada"])
    assert [span.start for span in result.support] == [story.rindex("Sam")]


def test_a_paraphrase_is_marked(reader):
    result, marked = support_of(reader, LUNCH, "What did the cat steal?", ["A fish", "A hat", "A ball"])
    assert (result.answer, [text.removeprefix("a ") for text in marked]) == ("A fish", ["sardine"])


def test_a_lists_items_are_marked_where_each_stands(reader):
    _, marked = support_of(reader, LUNCH, "What did Mo pack?", ["Figs and jam", "Hats and nails", "Books and pens"])
    assert marked == ["figs", "jam"]


def test_an_open_answers_support_is_its_span(reader):
    result, marked = support_of(reader, COATS, "Who wore a red coat?")
    assert (marked, result.support) == (["Tom"], (result.span,))


@pytest.mark.parametrize(
    ("question", "options"),
    [("Did Sue wear a red coat?", None), ("Which color was NOT worn?", ["Red", "Blue", "Pink"])],
)
def test_what_is_not_so_has_evidence_but_no_support(reader, question, options):
    result, marked = support_of(reader, COATS, question, options)
    assert (marked, len(result.evidence)) == ([], 1)


def test_a_story_with_no_bearing_shows_nothing(reader):
    result = reader.ask(LUNCH, "Why did the dragon burn the castle?", ["It was angry", "It was cold", "For fun"])
    assert (result.unsure, result.support, result.evidence, result.frame_paths) == (True, (), (), ())


def test_missing_support_lowers_confidence(reader):
    assert float(reader.network.calibration.unsupported) < 0
