import json

import pytest

from fsr import LimitError, limits
from fsr.formats import read_items
from fsr.ui.inputs import read_typed, read_upload

STORY = "Mo lived by a pond at the end of a long lane, and every morning he fed the old duck there. " * 2


@pytest.mark.parametrize("boxes", [("{}", ""), ("", "{}"), ("An earlier story.", "{}")])
def test_a_whole_worksheet_can_be_pasted_into_either_box(boxes):
    [item] = read_typed(*(box.format(f"{STORY}\n\n1. Who fed it?") for box in boxes)).items
    assert (item.story, item.question.text) == (STORY.strip(), "Who fed it?")


def test_a_table_of_several_stories_keeps_each_question_with_its_own(tmp_path):
    (tmp_path / "a.csv").write_text("story,question\nMo ran.,Who ran?\nAl sat.,Who sat?")
    story, questions, *_ = read_upload(tmp_path / "a.csv", "An earlier story.", "")
    found = [(item.story, item.question.text) for item in read_typed(story, questions).items]
    assert found == [("Mo ran.", "Who ran?"), ("Al sat.", "Who sat?")]


def test_the_pages_limits(tmp_path):
    with pytest.raises(LimitError, match="limit is 200"):
        read_typed(STORY, "Who?\n" * 201)
    with pytest.raises(LimitError, match="limit of 5,000"):
        read_typed(STORY, "\u2610 a " * 5_001)
    (tmp_path / "a.txt").write_text("Who?\n" * 90_000)
    with pytest.raises(ValueError, match=r"^a.txt: .* the limit is 400,000"):
        read_upload(tmp_path / "a.txt", "", "")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "question\n" + "Who?\n" * 2_000),
        ("a.jsonl", '{"question": "Who?"}\n' * 2_001),
        ("a.json", json.dumps({"story": STORY, "questions": ["Who?"] * 2_001})),
    ],
    ids=["csv", "jsonl", "json"],
)
def test_a_huge_table_is_refused_before_its_rows_are_read(tmp_path, monkeypatch, name, content):
    (tmp_path / name).write_text(content)
    monkeypatch.setattr("fsr.formats.tables.rows._read_item", lambda *_: pytest.fail("a row was read"))
    with pytest.raises(ValueError, match="over 2,000 rows; the page's limit is 200 questions"):
        read_upload(tmp_path / name, "", "")


def upload(path, text):
    """The questions of a file as the command line reads them, and as the page does once they are in its boxes."""
    path.write_text(text, encoding="utf-8")
    items = read_items(path)
    story, questions, _, notes = read_upload(path, "An earlier story.", "")
    on_page = read_typed(story, questions).items
    essentials = [
        [(i.story, i.labels, i.question, i.key, i.keys, i.answers) for i in each] for each in (items, on_page)
    ]
    assert essentials[0] == essentials[1]
    return questions, notes


AWKWARD = [
    "Mo ran.\nWho saw?\n\n1. Al did.",
    "Answer: B",
    "A) x B) y",
    "[A] one\n[B] two\n\\three",
    "Name: ____",
    "T / F",
    "7",
]


@pytest.mark.parametrize("stories", [1, 2])
@pytest.mark.parametrize("text", AWKWARD)
def test_rows_stay_rows_whatever_they_hold(tmp_path, text, stories):
    rows = [
        {"story": text, "question": text, "options": [text, "No *"], "answer": "B"},
        {"story": text if stories == 1 else "Al sat.", "question": "Who?", "answer": [text, "Al"]},
    ]
    upload(tmp_path / "a.json", json.dumps(rows))


def test_a_plain_table_becomes_a_plain_worksheet(tmp_path):
    questions, _ = upload(tmp_path / "a.csv", "story,question,a,b,key\nMo ran.,Who ran?,Al,Mo,B")
    assert questions == "1. Who ran?\nA. Al\nB. Mo\nANSWER: B"


def test_a_document_keeps_its_paragraph_numbers_and_lists_what_is_left_out(tmp_path):
    text = "Mo's Day\nName: _____\n\n1 Mo ran. He fell.\n\n2 Al sat. He read.\n\n1 Who sat?\nF Mo\nG Al\nH Jo\nJ Bo"
    text += "\n\n2 Match the names.\nA Mo\nB Al"
    questions, notes = upload(tmp_path / "a.txt", text)
    assert "[J] Bo" in questions
    assert "Matching exercises" in notes[0]
    assert notes[1:] == ["Left out: Name: _____"]
    assert read_upload(tmp_path / "a.txt", "", "").title == "Mo's Day"


def test_the_title_is_the_storys_and_not_the_schools(tmp_path):
    (tmp_path / "a.txt").write_text(f"Oak Primary School\nName: _____\n\nThe Old Duck\n\n{STORY}\n\n1. Who fed it?")
    assert read_upload(tmp_path / "a.txt", "", "").title == "The Old Duck"


def test_a_file_with_no_questions_says_so(tmp_path):
    (tmp_path / "a.txt").write_text(STORY)
    story, questions, _, [note] = read_upload(tmp_path / "a.txt", "", "Who?")
    assert (story, questions, "holds no questions" in note) == (STORY.strip(), "Who?", True)


def test_length_does_not_decide_what_is_a_story():
    lead_in = "Mo had fed the duck for so many mornings, in rain and in snow, that she now waited for him at the edge of the pond, long before anybody else in the lane was awake."  # noqa: E501
    story = f"{STORY}One day a fox crept through the reeds, so the farmer built a fence and a wooden hut with a ramp."
    [item] = read_typed(story, f"{lead_in}\n\nWhy did she wait?").items
    assert (item.story, item.question.text) == (story, f"{lead_in} Why did she wait?")
    [item] = read_typed(story, "Ada woke Sam.\n\n1. Who woke Sam?").items
    assert (item.story, item.question.text) == ("Ada woke Sam.", "Who woke Sam?")


@pytest.mark.parametrize(
    "typed",
    [
        "Mo fed the duck",
        "Mo is kind. Why?",
        "Mo is kind.\nWhy?",
        "Who Fed the Duck?",
        "the duck's name?",
        "1. Who fed it?\nA. Mo\nB. Al",
    ],
)
def test_a_single_question_leaves_the_story_alone(typed):
    sheet = read_typed(STORY, typed)
    assert ([item.story for item in sheet.items], sheet.notes) == ([STORY], [])


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Who fed it?\nA. Mo\nB.\nC. Al", "Option 2 is empty"),
        ("Who fed it?\nA) Anna", "a single option"),
        ("O\u00f9 est le canard ?", "English"),
    ],
)
def test_a_faulty_question_gets_a_message(typed, message):
    [item] = read_typed(STORY, typed).items
    with pytest.raises(ValueError, match=message):
        limits.check_item(item)


@pytest.mark.parametrize("text", ["Sue put her coat on.", "Put the coat on.", "Who fed the duck?"])
def test_a_story_alone_is_no_question(text):
    sheet = read_typed(text, "")
    assert (sheet.items, sheet.story) == ([], text)
