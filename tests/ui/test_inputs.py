import json

import pytest

from fsr import LimitError
from fsr.ui.inputs import read_typed, read_upload

STORY = "Mo lived by a pond at the end of a long lane, and every morning he fed the old duck there. " * 2


@pytest.mark.parametrize("boxes", [("{}", ""), ("", "{}"), ("An earlier story.", "{}")])
def test_a_whole_worksheet_can_be_pasted_into_either_box(boxes):
    [item] = read_typed(*(box.format(f"{STORY}\n\n1. Who fed it?") for box in boxes)).items
    assert (item.story, item.question.text) == (STORY.strip(), "Who fed it?")


def test_a_table_of_several_stories_keeps_each_question_with_its_own(tmp_path):
    (tmp_path / "a.csv").write_text("story,question\nMo ran.,Who ran?\nAl sat.,Who sat?")
    story, questions, _ = read_upload(tmp_path / "a.csv", "An earlier story.", "")
    found = [(item.story, item.question.text) for item in read_typed(story, questions).items]
    assert found == [("Mo ran.", "Who ran?"), ("Al sat.", "Who sat?")]


def test_the_pages_limits(tmp_path):
    with pytest.raises(LimitError, match="limit is 200"):
        read_typed(STORY, "Who?\n" * 201)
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
    monkeypatch.setattr("fsr.formats.rows._read_item", lambda *_: pytest.fail("a row was read"))
    with pytest.raises(ValueError, match="over 2,000 rows; the page's limit is 200 questions"):
        read_upload(tmp_path / name, "", "")
