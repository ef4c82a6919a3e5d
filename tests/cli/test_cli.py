import csv
import json
import os
import subprocess
import sys

import pytest

from fsr import Reader
from fsr.cli.commands import main
from fsr.worksheets.accuracy import Accuracy

ROW = {"story": "Mo fed the duck.", "question": "What did Mo feed?", "options": ["cat", "duck"]}
ASK = ["ask", "story.txt", ROW["question"], "-o", "cat", "-o", "duck"]


@pytest.fixture(autouse=True)
def workspace(monkeypatch, tmp_path, reader):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Reader, "from_pretrained", lambda model, device: reader)
    (tmp_path / "story.txt").write_text(ROW["story"])
    (tmp_path / "empty.txt").touch()
    (tmp_path / "questions.txt").write_text(
        "4. What did Mo feed?\na) cat\nb) duck\nANSWER: a\n5. Who fed the duck?\nANSWER: Mo"
    )
    rows = [ROW | {"id": "a", "answer": "duck"}, ROW | {"options": ["cat"]}, ROW | {"answer": "A"}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))


def test_ask_prints_the_python_result(capsys, reader):
    assert main([*ASK, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == reader.ask(**ROW).to_dict()
    assert main(ASK) == 0
    assert "> B." in capsys.readouterr().out


def test_answer_scores_and_outlives_a_refused_question(capsys, tmp_path):
    assert main(["answer", "rows.jsonl", "--json", "--out", "out.jsonl"]) == 2
    printed = capsys.readouterr()
    rows = [json.loads(line) for line in printed.out.splitlines()]
    assert [(row.get("id"), row["answer"], row.get("correct")) for row in rows] == [
        ("a", "duck", True),
        (None, None, None),
        (None, "duck", False),
    ]
    assert "question 2: The question has a single option" in printed.err
    assert "50.0% (1 of 2" in printed.err
    saved = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [(row.pop("story"), row.pop("key", None)) for row in saved] == [(ROW["story"], key) for key in (1, None, 0)]
    assert saved == rows


def test_a_worksheet_is_answered_checked_and_exported(capsys, tmp_path):
    assert main(["answer", "questions.txt", "--story", "story.txt", "--check", "--out", "out.csv"]) == 0
    printed = capsys.readouterr().out
    assert all(part in printed for part in ("4. What", "> b.", "The key is a, but the model chooses b", "F1 100.0"))
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["number"], row["answer"], row["correct"]) for row in csv.DictReader(file)]
    assert rows == [("4", "duck", "no"), ("5", "Mo", "yes")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ask", "empty.txt", "Who?", "-o", "a", "-o", "b"], "story is empty"),
        (["ask", "absent.txt", "Who?", "-o", "a", "-o", "b"], "Cannot read absent.txt"),
        (ASK[:-2], "single option"),
        (["answer", "story.txt"], "holds no questions"),
        (["answer", "questions.txt"], "holds no story"),
        (["answer", "rows.doc"], "Save it as one of those"),
        (["answer", "rows.jsonl", "--out", "rows.jsonl"], "overwrite the input"),
        (["answer", "rows.jsonl", "--out", "absent/out.jsonl"], "Cannot write"),
        (["parse", " "], "empty"),
    ],
)
def test_bad_input_exits_with_one_line(capsys, arguments, message):
    assert main(arguments) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert message in printed.err


def test_offline_needs_only_a_warm_cache(tmp_path):
    def run(**variables):
        environment = os.environ | {"HF_HUB_OFFLINE": "1", "FSR_MODEL": "base"} | variables
        return subprocess.run(
            [sys.executable, "-m", "fsr", *ASK, "--json"], env=environment, capture_output=True, text=True
        )

    assert json.loads(run().stdout)["answer"] == "duck"
    cold = run(HF_HUB_CACHE=str(tmp_path / "cold"))
    assert (cold.returncode, cold.stderr.count("\n")) == (2, 1)
    assert "Could not download google/flan-t5-base" in cold.stderr


def test_wilson_interval():
    assert Accuracy(81, 263).interval == pytest.approx((25.53, 36.62), abs=0.01)  # Newcombe 1998, example 1
