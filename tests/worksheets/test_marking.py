import pytest

from fsr.language.agreement import agrees_with
from fsr.types import Item, Question, Result
from fsr.worksheets.answer_sheet import answer_items, score_answers
from fsr.worksheets.marking import mark

PAIRS = [
    ("12", "twelve", True),
    ("He fetched a long ladder", "a long ladder", True),
    ("a long rope", "a long ladder", False),
    ("twenty-one ladders", "12 ladders", False),
    ("not a ladder", "a ladder", False),
    ("ladders", "the ladder", True),
]


@pytest.mark.parametrize(("answer", "key", "agrees"), PAIRS)
def test_answers_are_marked_by_meaning_with_a_decoder_or_without(reader, answer, key, agrees):
    question = "What did Mo fetch?"
    assert (agrees_with(answer, key, question), reader.about("Mo ran.").agrees(question, answer, key)) == (
        agrees,
        agrees,
    )


def test_a_paraphrase_agrees_in_the_row_and_in_the_score(reader):
    item = Item("Mia stayed home because she felt ill.", Question("Why did Mia stay home?"), answers=("She was sick.",))
    [answered] = answer_items(reader.about, [item])
    [score] = score_answers([answered])
    assert (answered.to_dict()["correct"], score.right, score.exact) == (True, 1, 0)


@pytest.mark.parametrize(
    ("kind", "choices", "agrees"),
    [("selection", (0, 2), True), ("selection", (0,), False), ("ordering", (2, 0), True), ("ordering", (0, 2), False)],
)
def test_only_an_ordering_minds_the_order_of_its_keys(kind, choices, agrees):
    item = Item("", Question("?", ["a", "b", "c"]), keys=(2, 0))
    result = Result(question="?", answer="", confidence=1.0, unsure=False, kind=kind, choices=choices)
    assert mark(item, result).agrees == agrees


def test_a_question_for_a_person_is_not_marked():
    result = Result(question="?", answer=None, confidence=0.0, unsure=True, kind="opinion", status="unsupported")
    assert mark(Item("", Question("?"), answers=("Yes, because",)), result) is None
