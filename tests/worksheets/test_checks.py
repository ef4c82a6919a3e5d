import pytest

from fsr.types import Item, Option, Question, Result
from fsr.worksheets.checks import find_flags, without_choice

ITEM = Item("They took the bus.", Question("How did they go?", ["By bus", "On foot", "On the bus"]), 0)


def answered(question, *probabilities):
    choice = probabilities.index(max(probabilities))
    return Result(
        question=question.text,
        answer=question.options[choice],
        confidence=probabilities[choice],
        choice=choice,
        options=tuple(map(Option, question.options, probabilities)),
        unsure=False,
    )


@pytest.mark.parametrize(
    ("second", "messages"),
    [((0.1, 0.1, 0.8), ["A and C both look right."]), ((0.3, 0.1, 0.6), []), ((0.8, 0.1, 0.1), [])],
    ids=["a sure rival", "a doubtful rival", "none of these"],
)
def test_an_option_that_wins_once_the_chosen_one_is_gone_is_flagged(second, messages):
    first = answered(ITEM.question, 0.8, 0.05, 0.15)
    again = without_choice(first)
    assert again.options == ["None of these", "On foot", "On the bus"]
    assert [flag.message for flag in find_flags(ITEM, first, second=answered(again, *second))] == messages
