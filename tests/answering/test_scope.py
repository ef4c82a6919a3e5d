import pytest

from fsr.answering.scope import Layout
from fsr.types import StoryLabel

STORY = "The Pond\n\nMo woke up. He ate.\n\nHe walked to the pond.\n\nHe fed a duck. It was brittle bread.\n\nHe slept."
POEM = "Rain on the roof,\nRain on the tree,\n\nRain on the hill,\nBut not on me."


@pytest.mark.parametrize(
    ("story", "question", "part", "asked"),
    [
        (STORY, "What does Mo do in paragraph 2?", "He walked to the pond.", "What does Mo do in the passage?"),
        (STORY, "Who is in the last paragraph of the story?", "He slept.", "Who is in the passage?"),
        (STORY, "Paragraphs 1 and 2 tell", "Mo woke up. He ate.\n\nHe walked to the pond.", "the passage tell"),
        (STORY, "What is in sentence 2 of paragraph 1?", "He ate.", "What is in the passage?"),
        (STORY, "What happens after paragraph 3?", "He slept.", "What happens in the passage?"),
        (
            POEM,
            "Where is rain in lines 2-3?",
            "Rain on the tree,\n\nRain on the hill,",
            "Where is rain in the passage?",
        ),
        (POEM, "Who is dry in the final stanza?", "Rain on the hill,\nBut not on me.", "Who is dry in the passage?"),
    ],
)
def test_a_question_is_put_to_the_part_that_it_names(story, question, part, asked):
    scope = Layout(story, ()).scope(question)
    assert (story[scope.span.start : scope.span.end].strip(), scope.question, scope.is_missing) == (part, asked, False)


def test_a_cause_may_be_told_before_the_part():
    scope = Layout(STORY, ()).scope("Why does Mo sleep in paragraph 4?")
    assert "fed a duck" in STORY[scope.span.start : scope.span.end]


def test_printed_numbers_win_over_counting():
    labels = [StoryLabel("paragraph", "7", STORY.index("Mo")), StoryLabel("paragraph", "8", STORY.index("He fed"))]
    scope = Layout(STORY, labels).scope("What is in paragraph 8?")
    assert STORY[scope.span.start : scope.span.end].startswith("He fed")


@pytest.mark.parametrize(
    ("story", "question", "is_missing"),
    [
        (STORY, "Who is in paragraph 9?", True),
        ("Mo walked on. " * 20, "Who is in line 2?", True),
        (STORY, 'What does "brittle" mean in paragraph 1?', False),
        (STORY, 'What does "brittle" mean in line 40?', False),
        ("Mo rides line 2 to work.\n\nIt is slow.", "Who rides line 2?", False),
    ],
    ids=["no such part", "no lines", "counted differently", "quoted", "the story's own words"],
)
def test_a_reference_that_fits_no_part_leaves_the_story_whole(story, question, is_missing):
    layout = Layout(story, ())
    assert layout.scope(question) == (layout.whole, question, is_missing)
