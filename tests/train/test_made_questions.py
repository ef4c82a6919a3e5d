import random

import pytest

from fsr.language.options import read_options
from fsr.types import Item, Question
from train.data import made_choices, made_open
from train.data.annotations import AnnotationCache
from train.data.answers import locate_answer
from train.data.selection import texts_of

FACTS = {"Who fed the duck?": "Mo", "What did Ada buy?": "figs", "Where was the cat?": "in the shed"}
STORY = "Mo fed the duck. Ada bought figs. The cat was in the shed."
TRUE = {"Mo fed the duck.", "Ada did buy figs.", "The cat was in the shed."}


def annotated(items):
    cache = AnnotationCache()
    cache.fill(texts_of(items))
    return cache


def test_made_questions_have_the_right_keys(monkeypatch):
    monkeypatch.setattr(made_choices, "SHARES", dict.fromkeys(made_choices.SHARES, 1))
    items = [
        Item(f"{STORY} It was day {day}.", Question(asked, ("nails", right, "hats")), 1)
        for day in range(8)
        for asked, right in FACTS.items()
    ]
    made = made_choices.make_choices(items, annotated(items), random.Random(0))
    assert {item.kind for item in made} == set(made_choices.SHARES)
    for item in made:
        options = read_options(item.question.options)
        meaning = None if item.key is None else options.meanings[item.key]
        right = set() if meaning is None else {options.plain[meaning]}
        if item.kind in ("all of the above", "both A and C"):
            named = {each for each in options.plain if each.endswith(".") and each[:-1] in min(right)}
            assert named == TRUE & set(options.plain)
        elif item.kind == "NOT":
            assert right == set(options.plain) - TRUE
        elif item.kind == "true or false":
            assert right == {str(item.question.text.removeprefix("True or false: ") in TRUE)}
        elif item.kind in ("none of these", "fill in the blank"):
            assert right == set(FACTS.values()) & set(options.plain)


def test_made_unanswerable_questions_differ_from_every_answerable_one():
    prizes = ["cup", "hat", "pen", "bat", "map", "jar", "fan", "kite", "drum"]
    stories = {
        f"In {year}, Mo won the first prize, a {prize}.": (year, prize) for year, prize in enumerate(prizes, 1990)
    }
    items = [
        Item(story, Question(f"What was the first prize in {year}?"), answers=(prize,), source="Mo")
        for story, (year, prize) in stories.items()
    ] * 4
    made = made_open.make_unanswerable(items, annotated(items), random.Random(0))
    assert {(item.kind, item.answers) for item in made} == {(kind, ()) for kind in made_open.SHARES}
    assert not {(item.story, item.question) for item in made} & {(item.story, item.question) for item in items}


@pytest.mark.parametrize(
    ("answer", "found", "f1"),
    [("Sam", "Sam", 1), ("because he was very tired", "he was tired", 0.75), ("joy", None, 0)],
)
def test_an_answer_is_found_in_its_story(answer, found, f1):
    story = "Sam slept, for he was tired."
    span, own_f1 = locate_answer(Item(story, Question("Why?"), answers=(answer,)))
    assert (span and story[span.start : span.end], own_f1) == (found, f1)
