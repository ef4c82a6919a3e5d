import json
import subprocess
import sys

import pytest

from fsr.cli.commands import main

STORY = "Mo fed the duck. It was cold.\n\nAl fed the hen. She ran."
SHEET = """Feeding Time\x1b[2J

1 Mo fed the duck. It was cold.

2 Al fed the hen. She ran.

1 How many were fed?
F 3
G 2
H 1
J -1
2 Who fed them? Choose two.
A Mo
B Bo
C Al
3 Did the hen run?
4 What was cold?
5 Why?

Answers
1. G
2. A, C
3. yes
4. it / the day
5. not stated"""
READ = [
    ("How many were fed?", ["3", "2", "1", "-1"], 1),
    ("Who fed them? Choose two.", ["Mo", "Bo", "Al"], [0, 2]),
    ("Did the hen run?", ["Yes", "No"], 0),
    ("What was cold?", [], ["it", "the day"]),
    ("Why?", [], []),
]


@pytest.fixture(autouse=True)
def workspace(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sheet.txt").write_text(SHEET)
    (tmp_path / "story.txt").write_text(STORY)


def read(capsys, *arguments, status=0):
    assert main(["read", *arguments, "--json"]) == status
    printed = capsys.readouterr()
    return [json.loads(line) for line in printed.out.splitlines()], printed.err


def essentials(rows):
    assert {row["story"] for row in rows} == {STORY}
    return [(row["question"], row["options"], row["answer"]) for row in rows]


def test_the_reading_is_shown_with_what_is_left_out(capsys):
    assert main(["read", "sheet.txt"]) == 0
    printed = capsys.readouterr().out
    parts = ("[paragraph 2] Al fed", "  J. -1\n  Key: G", "Key: A, C", "Left out:\n  Feeding Time")
    assert all(part in printed for part in parts)
    assert "\x1b" not in printed


def test_json(capsys):
    rows, messages = read(capsys, "sheet.txt")
    assert (essentials(rows), [row["number"] for row in rows]) == (READ, list("12345"))
    assert rows[0]["story_labels"][1] == {"kind": "paragraph", "name": "2", "start": STORY.index("Al")}
    assert not {"error", "unsupported"} & set(rows[1])
    assert "Left out: Feeding Time" in messages


@pytest.mark.parametrize(
    ("name", "count"), [("out.jsonl", [0, 1, 2, 3, 4]), ("out.csv", [0, 1, 2, 3, 4]), ("out.txt", [0, 2])]
)
def test_what_is_written_reads_back(capsys, tmp_path, name, count):
    _, messages = read(capsys, "sheet.txt", "--out", name)
    assert ("They are left out" in messages) == (name == "out.txt")
    assert ("'-1" in (tmp_path / name).read_text(encoding="utf-8")) == (name == "out.csv")
    assert essentials(read(capsys, name, "--story", "story.txt")[0]) == [READ[place] for place in count]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_a_storys_printed_numbers_read_back(capsys, name):
    written, _ = read(capsys, "sheet.txt", "--out", name)
    assert [row["story_labels"] for row in read(capsys, name)[0]] == [row["story_labels"] for row in written]


def test_an_unreadable_file_or_a_lost_question_does_not_stop_the_rest(capsys, tmp_path):
    (tmp_path / "lost.txt").write_text(f"{STORY}\n\n1. Who fed the duck?\nA. Mo")
    rows, messages = read(capsys, "absent.pdf", "story.txt", "lost.txt", "sheet.txt", status=2)
    assert (len(rows), "single option" in rows[0]["error"]) == (6, True)
    assert all(part in messages for part in ("Cannot read absent.pdf", "story.txt holds no questions", "question 1:"))


@pytest.mark.parametrize(
    ("name", "message"), [("sheet.txt", "overwrite"), ("out.doc", "--out writes"), ("story.txt/a.csv", "Cannot write")]
)
def test_a_bad_output_file_is_named(capsys, name, message):
    assert message in read(capsys, "sheet.txt", "--out", name, status=2)[1]


def test_it_imports_no_torch():
    code = (
        "import sys; from fsr.cli.commands import main; sys.exit(main(['read', 'sheet.txt']) or 'torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
