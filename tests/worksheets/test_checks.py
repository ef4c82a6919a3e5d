import pytest

from fsr.types import Item, Option, Question, Result
from fsr.worksheets.answer_sheet import answer_items
from fsr.worksheets.checks import dispute_key
from fsr.worksheets.marking import mark

STORY = "Mo lives on a farm. He has a red hat and a blue coat. On Monday he took the bus to town, and bought a lamb."


def flags_of(reader, question, options, key):
    [answered] = answer_items(reader.about, [Item(STORY, Question(question, options), key)], check=True)
    return {flag.kind: flag.message for flag in answered.flags}


def test_a_sound_question_has_no_flag(reader):
    assert flags_of(reader, "What did Mo buy?", ["A hat", "A lamb", "A bike"], 1) == {}


def test_a_wrong_key_is_disputed(reader):
    flags = flags_of(reader, "What did Mo buy?", ["A hat", "A lamb", "A bike"], 2)
    assert flags == {"disputed key": "The key is C, but the model chooses B."}


@pytest.mark.parametrize("key", [0, 2])
def test_two_right_options_are_named_and_neither_key_is_disputed(reader, key):
    flags = flags_of(reader, "How did Mo go to town?", ["By bus", "On foot", "He took the bus"], key)
    assert flags == {"two right options": "A and C both look right."}


def test_a_question_of_general_knowledge_needs_no_story(reader):
    assert "needs no story" in flags_of(reader, "What do people wear on their heads?", ["A bus", "A hat", "A lamb"], 1)


@pytest.mark.parametrize(
    ("probabilities", "is_disputed"),
    [((0.02, 0.96, 0.02), True), ((0.2, 0.78, 0.02), False), ((0.02, 0.5, 0.48), False)],
    ids=["sure", "the key is possible", "unsure"],
)
def test_a_key_is_disputed_only_when_the_reader_is_sure(probabilities, is_disputed):
    item = Item(STORY, Question("What did Mo buy?", ["A hat", "A lamb", "A bike"]), 0)
    result = Result(
        question=item.question.text,
        answer="A lamb",
        confidence=probabilities[1],
        kind="choice",
        choices=(1,),
        options=tuple(map(Option, item.question.options, probabilities)),
        unsure=probabilities[1] < 0.7,
    )
    assert any(dispute_key(item, result, mark(item, result))) == is_disputed
