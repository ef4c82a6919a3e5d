"""`fsr answer --out`, when the run does not go to plan."""

import io
import json
import os
import re
import signal
import sys
from pathlib import Path

import pytest

from fsr import Reader
from fsr.answering.session import StorySession
from fsr.cli import output_file
from fsr.cli.commands import main

ROW = {"story": "Mo fed the duck.", "question": "What did Mo feed?", "options": ["cat", "duck"]}
ANSWER = ["answer", "rows.jsonl", "--out", "out.jsonl"]
OUT, PARTIAL = Path("out.jsonl"), Path("out.partial.jsonl")


@pytest.fixture(autouse=True)
def workspace(monkeypatch, tmp_path, reader):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Reader, "from_pretrained", lambda model, device: reader)
    Path("rows.jsonl").write_text("\n".join(json.dumps(ROW | {"id": number}) for number in range(3)))
    OUT.write_text("an earlier run")
    OUT.chmod(0o600)


@pytest.fixture
def before_the_last_answer(monkeypatch):
    def arrange(act):
        inquire, calls = StorySession.inquire, []

        def interrupted(*arguments, **keywords):
            calls.append(None)
            if len(calls) == 3:
                act()
            return inquire(*arguments, **keywords)

        monkeypatch.setattr(StorySession, "inquire", interrupted)

    return arrange


def ids(path):
    return [json.loads(line)["id"] for line in path.read_text().splitlines()]


def mode(path):
    return path.stat().st_mode & 0o777


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_keeps_the_answers_beside_the_earlier_file(before_the_last_answer, capsys, number):
    before_the_last_answer(lambda: signal.raise_signal(number))
    earlier = signal.signal(number, lambda *_: pytest.fail("the signal was not handled"))
    try:
        with pytest.raises(SystemExit) as stopped:
            main(ANSWER)
    finally:
        signal.signal(number, earlier)
    assert stopped.value.code == 128 + number
    assert (OUT.read_text(), ids(PARTIAL), mode(PARTIAL)) == ("an earlier run", [0, 1], 0o600)
    assert "2 of 3 answers are in out.partial.jsonl" in capsys.readouterr().err


def test_a_closed_pipe_keeps_the_answer_that_could_not_be_printed(monkeypatch, capsys):
    PARTIAL.write_text("an earlier partial run")
    reading, writing = os.pipe()
    os.close(reading)
    with io.TextIOWrapper(io.FileIO(writing, "w")) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(ANSWER) == 141
    assert (OUT.read_text(), PARTIAL.read_text()) == ("an earlier run", "an earlier partial run")
    assert ids(Path("out.partial-2.jsonl")) == [0]
    assert "1 of 3 answers are in out.partial-2.jsonl" in capsys.readouterr().err


def test_answers_are_on_disk_during_the_run_and_replace_the_file_at_its_end(before_the_last_answer, monkeypatch):
    monkeypatch.setattr(output_file, "SAVE_SECONDS", 0)
    monkeypatch.setattr(output_file, "SAVING_SHARE", 1)
    midway = []
    before_the_last_answer(lambda: midway.extend([OUT.read_text(), ids(PARTIAL)]))
    assert main(ANSWER) == 0
    assert midway == ["an earlier run", [0, 1]]
    assert (ids(OUT), mode(OUT)) == ([0, 1, 2], 0o600)
    assert sorted(path.name for path in Path().iterdir()) == ["out.jsonl", "rows.jsonl"]


def test_a_link_is_written_through():
    Path("link.jsonl").symlink_to(OUT)
    assert main([*ANSWER[:-1], "link.jsonl"]) == 0
    assert (Path("link.jsonl").is_symlink(), ids(OUT)) == (True, [0, 1, 2])


def test_answers_that_cannot_be_written_at_the_end_are_kept_elsewhere(before_the_last_answer, monkeypatch, capsys):
    monkeypatch.setattr(output_file.tempfile, "tempdir", str(Path.cwd()))
    before_the_last_answer(lambda: (OUT.unlink(), OUT.mkdir()))
    assert main(ANSWER) == 2
    assert ids(Path(re.search(r"3 of 3 answers are in (.*)\.\n", capsys.readouterr().err)[1])) == [0, 1, 2]


@pytest.mark.parametrize("path", ["rows.jsonl/out.csv", "absent/out.csv", "folder.csv", "x" * 300 + ".csv"], ids=len)
def test_a_path_that_cannot_be_written_is_refused_before_the_work(monkeypatch, capsys, path):
    Path("folder.csv").mkdir()
    monkeypatch.setattr(Reader, "from_pretrained", lambda model, device: pytest.fail("the model was loaded"))
    assert main([*ANSWER[:-1], path]) == 2
    assert capsys.readouterr().err.startswith("error: Cannot write")
