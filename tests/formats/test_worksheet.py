import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fsr.formats.tagged import write_tagged
from fsr.formats.worksheet import read_worksheet
from fsr.formats.writing import write_questions
from fsr.types import Item, Question

STORY = (
    "Mo lived by a pond at the end of a long lane. Every morning he carried a bag of crusts down to the water, and fed "
    'the old duck.\n\n"Are you hungry?" he asked. The duck said nothing. Mr. B. Smith, the farmer, laughed.'
)
ASKED = [("What did Mo feed?", ("The cat", "The duck", "A hen"), 1), ("Who laughed?", ("Mr. Smith", "Mo", "Nobody"), 0)]
LAYOUTS = {
    "aiken": "What did Mo feed?\nA. The cat\nB. The duck\nC. A hen\nANSWER: B\n\nWho laughed?\nA. Mr. Smith\nB. Mo\nC. Nobody\nANSWER: A",
    "aiken without gaps": "What did Mo feed?\nA) The cat\nB) The duck\nC) A hen\nANSWER: B\nWho laughed?\nA) Mr. Smith\nB) Mo\nC) Nobody\nANSWER: A",
    "stars": "1. What did Mo feed?\na) The cat\n*b) The duck\nc) A hen\n2. Who laughed?\na) Mr. Smith *\nb) Mo\nc) Nobody",
    "one line": "1) What did Mo feed? (a) The cat (b) The duck (c) A hen\n2) Who laughed? (a) Mr. Smith (b) Mo (c) Nobody\n\nAnswers: 1. b 2. a",
    "options in a row": "Q1. What did Mo feed?\nA. The cat\tB. The duck\tC. A hen\nQ2. Who laughed?\nA. Mr. Smith  B. Mo  C. Nobody\n\n1. B\n2. A",
    "two columns": "1. What did Mo feed?\nA. The cat    C. A hen\nB. The duck\n2. Who laughed?\nA. Mr. Smith\tC. Nobody\nB. Mo\nKey: B, A",
    "bullets": "What did Mo feed?\n- The cat\n- The duck *\n- A hen\nWho laughed?\n• Mr. Smith (correct)\n• Mo\n• Nobody",
    "tick boxes": "1. What did Mo feed? (1 mark)\n[ ] The cat\n[x] The duck\n[ ] A hen\n2. Who laughed? [1]\n- [x] Mr. Smith\n- [ ] Mo\n- [ ] Nobody",
    "bare lines": "What did Mo feed?\nThe cat\nThe duck\nA hen\nWho laughed?\nMr. Smith\nMo\nNobody\n\nAnswer Key\n1. The duck\n2. Mr. Smith",
    "numbered options": "Question 1: What did Mo feed?\n1. The cat\n2. The duck\n3. A hen\nAnswer: 2\nQuestion 2: Who laughed?\n1. Mr. Smith\n2. Mo\n3. Nobody\nAnswer: 1",
    "wrapped": "1. What did\nMo feed?\n   A. The cat\n   B. The\n      duck\n   C. A hen\n2.\nWho laughed?\nA. Mr.\nSmith\nB. Mo\nC. Nobody\nANSWER KEY:\n1-B, 2-A",
    "gaps everywhere": "___ 1. What did Mo feed?\n\nA. The cat\n\nB. The duck\n\nC. A hen\n\nCorrect answer: B. The duck\n\n___ 2. Who laughed?\n\nA. Mr. Smith\n\nB. Mo\n\nC. Nobody\n\nAns: (a)",
    "sections": "Part A: Animals\n1. What did Mo feed?\nA. The cat\nB. The duck\nC. A hen\nPage 1 of 2\nPart B: People\nCircle the best answer.\n1. Who laughed?\nA. Mr. Smith\nB. Mo\nC. Nobody\n\nAnswers\nPart A\n1. B\nPart B\n1. A",
}  # fmt: skip
HEADS = {
    "nothing": "{story}\n\n",
    "no gap": "{story}\n",
    "title": "Mo and the Duck\n\n{story}\n\nQuestions\n",
    "everything": "Name: ________  Date: ______\n\n# Mo and the Duck\nRead the story and answer the questions.\n\n{story}\n\n-----\nComprehension Questions:\nDirections: Circle the best answer.\n\n",
    "as in a PDF": "Name ______\nMo and the Duck\n{story}\nChoose the correct answer.\n",
}  # fmt: skip


def read(sheet):
    return [(item.question.text, item.question.options, item.key) for item in sheet.items]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_questions_alone(layout):
    sheet = read_worksheet(LAYOUTS[layout], story=STORY)
    assert (read(sheet), sheet.notes) == (ASKED, [])


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_story_above_its_questions(layout, head):
    sheet = read_worksheet((HEADS[head].format(story=STORY) + LAYOUTS[layout]).replace("\n", "\r\n"))
    assert (read(sheet), sheet.story) == (ASKED, STORY)
    assert read(read_worksheet(write_questions(sheet.items), story=STORY)) == ASKED


@pytest.mark.parametrize("width", [30, 45, 60, 72])
def test_a_hard_wrapped_story_stays_whole(width):
    wrapped = "\n".join(textwrap.fill(paragraph, width) for paragraph in STORY.split("\n\n"))
    sheet = read_worksheet(f"{wrapped}\n{LAYOUTS['stars']}")
    assert (read(sheet), sheet.story) == (ASKED, wrapped)


def test_numbered_paragraphs_and_questions_in_a_story_are_story():
    story = "1. Mo woke early.\n\n2. Where was the duck?\n\n3. He looked in the shed.\n\n4. There it was."
    sheet = read_worksheet(f"{story}\n\n1. Who woke?\n2. Where was the duck?")
    assert sheet.story == "Mo woke early.\n\nWhere was the duck?\n\nHe looked in the shed.\n\nThere it was."
    assert [item.number for item in sheet.items] == ["1", "2"]
    labels = [(each.kind, each.name, sheet.story[each.start :].split()[0]) for each in sheet.items[0].labels]
    assert labels == [("paragraph", *each) for each in zip("1234", ["Mo", "Where", "He", "There"], strict=True)]
    assert read_worksheet(STORY).items == []


def test_open_questions_and_the_kinds_that_teachers_write():
    text = """7. Why did Mo go to the pond? ______________
        ______________
        Answer: to feed the duck
        8. Name the farmer. (2 marks)
        9. Mo carried a bag of ______.
        10. The duck spoke. T / F
        11. Did the farmer laugh?
        12. Look at the second paragraph.
        a) Who speaks?
        b) Who laughs?
        True or False
        1. Mo lived by a pond."""
    items = read_worksheet(text, story=STORY).items
    assert [(item.number, item.question.text, item.question.options) for item in items] == [
        ("7", "Why did Mo go to the pond?", ()),
        ("8", "Name the farmer.", ()),
        ("9", "Mo carried a bag of _____.", ()),
        ("10", "The duck spoke.", ("True", "False")),
        ("11", "Did the farmer laugh?", ("Yes", "No")),
        ("12a", "Who speaks?", ()),
        ("12b", "Who laughs?", ()),
        ("1", "Mo lived by a pond.", ("True", "False")),
    ]
    assert items[0].answers == ("to feed the duck",)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("1. Match each animal to its home.\nA. duck\nB. pond", "Matching"),
        ("Match the words to their meanings.\n1. pond\n2. lane", "Matching"),
    ],
)
def test_matching_is_listed_as_unsupported(text, problem):
    for sheet in (read_worksheet(text, story=STORY), read_worksheet(f"{STORY}\n\n{text}")):
        assert sheet.items
        assert all(problem in item.problem for item in sheet.items)


def test_a_key_that_fits_nothing_is_reported():
    sheet = read_worksheet("1. Who?\nA. Mo\nB. Al\n\nAnswers\n1. E\n2. A", story=STORY)
    assert (sheet.items[0].key, len(sheet.notes)) == (None, 2)


phrases = st.lists(
    st.sampled_from(["red", "duck", "Mo", "3", "a", "B", "café", "didn't", "<b>", "2.5", "$4"]), min_size=1, max_size=5
).map(" ".join)


@st.composite
def items(draw):
    story = draw(st.sampled_from(["Mo fed the duck.", STORY]))
    options = draw(st.one_of(st.just([]), st.lists(phrases, min_size=2, max_size=10, unique=True)))
    key = draw(st.one_of(st.none(), st.integers(0, len(options) - 1))) if options else None
    answers = None if options else draw(st.one_of(st.none(), st.just(()), st.tuples(phrases)))
    return Item(story, Question(f"What is {draw(phrases)}?", tuple(options)), key, answers=answers)


@given(st.lists(items(), min_size=1, max_size=5))
def test_written_questions_read_back(written):
    def essentials(items):
        return [(item.question, item.key, item.answers) for item in items]

    assert essentials(read_worksheet(write_questions(written), story=STORY).items) == essentials(written)
    whole = read_worksheet(write_tagged(written, with_stories=True)).items
    assert (essentials(whole), [item.story for item in whole]) == (
        essentials(written),
        [item.story for item in written],
    )


@given(
    st.lists(
        st.sampled_from(
            [line for text in [*LAYOUTS.values(), *HEADS.values()] for line in text.split("\n")]
            + ["#", "1.", "A.", "*", "Answers", "Q:", "Passage 2"]
        )
    )
)
def test_any_lines_are_read_and_no_key_reaches_the_model(lines):
    for sheet in (read_worksheet("\n".join(lines)), read_worksheet("\n".join(lines), story=STORY)):
        for item in sheet.items:
            assert "ANSWER:" not in " ".join([item.question.text, *item.question.options])
            assert item.key is None or 0 <= item.key < len(item.question.options)
