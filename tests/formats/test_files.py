import json

import pytest

from fsr import InputError
from fsr.formats import read_items
from fsr.formats.text import read_text

ROW = {"story": "Zoë said “café”.\u2028Then she left.", "question": "Who?", "options": ["Ann", "Zoë", "3"]}
MCTEST = "s.0\tAuthor: 1\tMo ran.\\newline\\tabMo sat." + "\tone: Who ran?\tMo\tAl\tBo\tJo" * 4


def write(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_exactly_in_any_common_encoding(tmp_path, encoding):
    text = "Zoë said “it costs £5” — at the café.\r\nThen she left.\r\n"
    assert read_text(write(tmp_path / "story.txt", text, encoding)) == text


def test_a_few_foreign_letters_stay_utf_8(tmp_path):
    text = "The children mended the kite with tape, and they baked twelve cookies. " * 9 + "\u78cb\u91dc\u6599\u5dee"
    assert read_text(write(tmp_path / "story.txt", text)) == text


@pytest.mark.parametrize(
    ("answer", "key"), [("Zoë", 1), (" zoë", 1), ("B", 1), (1, 1), ("3", 2), (3, 2), (None, None), ([], None)]
)
def test_a_key_by_text_letter_or_index(tmp_path, answer, key):
    line = json.dumps(ROW | {"Answer": answer}, ensure_ascii=False)
    [item] = read_items(write(tmp_path / "a.JSONL", f"\r\n{line}\r\n\r\n"))
    assert (item.story, item.key) == (ROW["story"], key)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{nope", "Line 2: It is not JSON"),
        ("[]", "Line 2: Expected an object"),
        (json.dumps({"story": "Hi.", "id": 2}), '"question" is missing'),
        (json.dumps(ROW | {"options": "Ann, Zoë"}), "list of texts"),
        (json.dumps(ROW | {"answer": "Bo"}), "not an option"),
        (json.dumps(ROW | {"options": ["1", "2"], "answer": 1}), "both an index and an option"),
    ],
)
def test_a_bad_line_is_named_and_the_others_are_kept(tmp_path, line, message):
    items = read_items(write(tmp_path / "a.jsonl", f"{json.dumps(ROW)}\n{line}\n{json.dumps(ROW)}"))
    assert [item.problem is None for item in items] == [True, False, True]
    assert message in items[1].problem


def test_mctest_with_and_without_its_keys(tmp_path):
    path = write(tmp_path / "mc.tsv", MCTEST + "\r\n")
    assert [item.key for item in read_items(path)] == [None] * 4
    write(tmp_path / "mc.ans", "A\tD\tb\tC\r\n")
    items = read_items(path)
    assert [item.key for item in items] == [0, 3, 1, 2]
    assert (items[3].id, items[3].story, items[3].question.text) == ("s.0.3", "Mo ran.\n\tMo sat.", "Who ran?")
    write(tmp_path / "mc.ans", "A\tD\tB\tC\nA\tA\tA\tA\n")
    with pytest.raises(InputError, match="keys for 2 stories"):
        read_items(path)


@pytest.mark.parametrize("story", ['"Go," said Mo. "Now."', '"""Go,"" said Mo. ""Now."""'])
def test_mctest_as_published_and_as_a_spreadsheet_saves_it(tmp_path, story):
    path = write(tmp_path / "mc.tsv", f"s.0\t\t{story}" + "\tone: Who?\tMo\tAl\tBo\tJo" * 4)
    assert read_items(path)[0].story == '"Go," said Mo. "Now."'
