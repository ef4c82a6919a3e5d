"""The shipped `base`, on inputs that break tools of this kind."""

import pytest

from fsr import Question
from fsr.types import Item, Span
from fsr.worksheets.answer_sheet import answer_items

RAIN = "The rain fell. "
MARKET = "Nadia went to the market with her grandfather. She bought pears, figs and jam. Then they took the bus home."


def among_rain(sentence, place, total=300):
    return f"{RAIN * place}{sentence} {RAIN * (total - place)}"


@pytest.mark.parametrize("place", [0, 150, 300])
def test_a_long_story_is_neither_cut_nor_refused(reader, place):
    story, asked = among_rain("Ivo hid the key in a boot.", place), "Where did Ivo hide the key?"
    opened, chosen = reader.ask_many(story, [asked, Question(asked, ["In a hat", "In a boot", "In the rain"])])
    assert ("boot" in opened.answer, chosen.answer) == (True, "In a boot")
    assert {story[each.evidence[0].start : each.evidence[0].end] for each in (opened, chosen)} == {
        "Ivo hid the key in a boot."
    }


@pytest.mark.parametrize("place", [35, 36, 73, 108, 110])
def test_an_answer_near_a_passages_edge_is_whole(reader, place):
    story = among_rain("The pony was called Lord Butter Biscuit.", place, total=190)
    result = reader.ask(story, "What was the pony called?")
    assert result.answer == "Lord Butter Biscuit"
    found = sorted((each.start, each.end) for each in [result.span, *result.alternatives])
    assert all(earlier[1] <= later[0] for earlier, later in zip(found, found[1:], strict=False))  # noqa: RUF007


@pytest.mark.parametrize(
    ("story", "question", "answer"),
    [
        ("Zoe\u0308 → café. She ate a ﬁg.", "What did she eat?", "ﬁg"),
        ("🐸🐸 Pia found a coin.", "What did Pia find?", "coin"),
    ],
)
def test_offsets_do_not_drift(reader, story, question, answer):
    result = reader.ask(story, question)
    assert story[result.span.start : result.span.end] == result.answer
    assert result.answer.removeprefix("a ") == answer


def test_the_right_words_in_the_right_place(reader):
    assert reader.ask("Sam slept. Later Ada woke Sam.", "Whom did Ada wake?").span == Span(26, 29)


def test_the_story_doesnt_say_is_claimed_only_of_text_that_was_read(reader):
    short = reader.ask("Tom has a red kite.", "How old is Tom?")
    assert (short.answer, short.span, short.choice, short.status) == (None, None, None, "not stated")
    story = among_rain("Tom has a red kite.", 200, total=400)
    part, whole = (reader.ask(story, "How old is Tom?", read_all=read_all) for read_all in (False, True))
    assert (part.answer, part.status, part.share_read(story) < 1) == (None, "not found", True)
    assert (whole.answer, whole.status, whole.read) == (None, "not stated", (Span(0, len(story)),))


@pytest.mark.parametrize(
    ("options", "choice"),
    [
        (["pears", "figs", "jam", "All of the above"], 3),
        (["hats", "figs", "nails", "All of the above"], 1),
        (["pears", "nails", "jam", "Both A and C"], 3),
        (["hats", "nails", "books", "None of these"], 3),
        (["hats", "pears", "books", "None of these"], 1),
    ],
)
def test_options_that_name_others_are_read_as_a_person_would(reader, options, choice):
    assert reader.ask(MARKET, "What did Nadia buy?", options).choice == choice


def test_a_yes_or_no_question_needs_no_options(reader):
    assert [result.answer for result in reader.ask_many(MARKET, ["Did Nadia buy figs?", "Did they walk home?"])] == [
        "Yes",
        "No",
    ]


def test_a_question_about_another_story_is_not_sure(reader):
    assert reader.ask(MARKET, "Why did the dragon burn the castle?", ["It was angry", "It was cold", "For fun"]).unsure


def test_the_check_flags_weak_questions_only(reader):
    items = [
        Item(MARKET, Question("How did they get home?", ["By train", "By bus", "On foot"]), 1),
        Item(MARKET, Question("How did they get home?", ["By train", "By bus", "On foot"]), 0),
        Item(MARKET, Question("How did they get home?", ["By bus", "By bus", "On foot"]), 0),
        Item(MARKET, Question("What kind of food are pears?", ["Fruit", "Shoes", "Buses"]), 0),
    ]
    answers = answer_items(reader.about, items, check=True)
    kinds = [{flag.kind for flag in answered.flags} for answered in answers]
    assert kinds[:2] == [set(), {"disputed key"}]
    assert ("two right options" in kinds[2], "needs no story" in kinds[3]) == (True, True)
