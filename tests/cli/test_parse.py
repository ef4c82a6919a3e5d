"""`fsr parse`. Its CoNLL-U is read back with the `conllu` library."""

import io
import json
import sys
from dataclasses import replace
from itertools import count

import conllu
import pytest

from fsr.cli.commands import main
from fsr.language.conllu import format_sentences
from fsr.language.corpus import parse_in_parts
from fsr.types import Frame, Role, Span

KATIE = "Katie bought some cookies."
TEXT = f"\n{KATIE} She gave\r\nup.\n\nZoe\u0308 wrote #1\t| a=b _ \x1b[2J 🐸, didn't she"


@pytest.fixture(autouse=True)
def workspace(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "one.txt").write_bytes(TEXT.encode())
    (tmp_path / "two.txt").write_text(KATIE, encoding="utf-16")
    (tmp_path / "empty.txt").touch()


def run(capsys, *arguments):
    assert main(["parse", *arguments]) == 0
    return capsys.readouterr().out


def test_a_text_is_shown_and_cannot_steer_the_terminal(capsys):
    parsed = json.loads(run(capsys, KATIE, "--json"))
    assert parsed["words"][2]["ancestors"] == [3, 1]
    assert parsed["frames"][0]["roles"][0] == {"name": "Buyer", "start": 0, "end": 5}
    assert "bought: Commerce_buy" in run(capsys, "--file", "two.txt")
    assert "\x1b" not in run(capsys, TEXT) + run(capsys, TEXT, "--conllu")


def test_files_and_standard_input_give_the_texts_parse(capsys, monkeypatch, reader):
    expected = reader.parse(TEXT).to_dict()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert json.loads(run(capsys, "-", "--json")) == json.loads(run(capsys, TEXT, "--json")) == expected
    first, second = map(json.loads, run(capsys, "--file", "one.txt", "two.txt", "--json").splitlines())
    assert (first, second["file"]) == (expected | {"file": "one.txt"}, "two.txt")


def test_conllu_holds_the_trees_frames_and_roles(capsys, reader):
    printed = run(capsys, "--conllu", "--file", "one.txt", "two.txt")
    sentences = conllu.parse(printed)
    assert "".join(sentence.serialize() for sentence in sentences) == printed
    assert [each.metadata["sent_id"] for each in sentences] == [str(place + 1) for place in range(len(sentences))]
    assert [each.metadata["newdoc id"] for each in (sentences[0], sentences[-1])] == ["one.txt", "two.txt"]
    for sentence in sentences:
        assert [word["id"] for word in sentence] == list(range(1, len(sentence) + 1))
        assert [word["deprel"] for word in sentence if word["head"] == 0] == ["root"]
        assert sentence.to_tree().serialize() == sentence.serialize()  # the tree reaches every word
        spelled = "".join(word["form"] + " " * ("SpaceAfter" not in word["misc"]) for word in sentence)
        assert sentence.metadata["text"] == spelled.rstrip()
    assert {line.count("\t") for line in printed.splitlines() if line[:1].isdigit()} == {9}
    assert sentences[-1][1]["misc"] == {
        "Frame": "Commerce_buy",
        "LexicalUnit": "buy.v",
        "Roles": "Buyer:1-1,Goods:3-4",
        "Target": "2",
        "TokenRange": "6:12",
    }
    words, analysis = [word for sentence in sentences[:-1] for word in sentence], reader.parse(TEXT)
    assert [word["misc"]["TokenRange"] for word in words] == [f"{word.start}:{word.end}" for word in analysis.words]
    assert [word["misc"]["Frame"] for word in words if "Frame" in word["misc"]] == [f.name for f in analysis.frames]


def test_a_split_target_lists_its_own_words(reader):
    text = "Mo ran. Sue put it on."
    target, roles = (Span(12, 15), Span(19, 21)), (Role("Clothing", 16, 18),)
    analysis = replace(reader.parse(text), frames=(Frame("Dressing", 12, 21, "put on.v", True, roles, target=target),))
    [row] = [row for row in "".join(format_sentences(text, analysis, count(1))).splitlines() if "Frame" in row]
    assert row.endswith(
        "=Dressing|FrameInferred=Yes|LexicalUnit=put_on.v|Roles=Clothing:3-3|Target=2,4|TokenRange=12:15"
    )


@pytest.mark.parametrize("text", [f"{KATIE} " * 12, f"{KATIE}{' ' * 250}{KATIE}", "x" * 250, " " + "and so " * 40])
def test_a_corpus_is_parsed_in_bounded_parts_that_lose_nothing(annotator, text):
    parts = list(parse_in_parts(annotator, text, size=100))
    assert all(part.words[-1].end - part.words[0].start <= 100 for part in parts)
    assert "".join(text[word.start : word.end] for part in parts for word in part.words) == text.replace(" ", "")
    if KATIE in text:
        assert {text[each.start : each.end] for part in parts for each in part.sentences} == {KATIE}


def test_a_file_may_be_longer_than_a_story(capsys, tmp_path):
    (tmp_path / "long.txt").write_text(KATIE + "\n" * 200_000 + KATIE)
    parts = map(json.loads, run(capsys, "--file", "long.txt", "--json").splitlines())
    assert [part["sentences"][0]["start"] for part in parts] == [0, len(KATIE) + 200_000]


def test_a_bad_file_does_not_stop_the_rest(capsys):
    assert main(["parse", "--json", "--file", "absent.txt", "empty.txt", "two.txt"]) == 2
    printed = capsys.readouterr()
    assert json.loads(printed.out)["file"] == "two.txt"
    assert [("Cannot read absent.txt" in line, "empty.txt" in line) for line in printed.err.splitlines()] == [
        (True, False),
        (False, True),
    ]


def test_a_files_name_is_not_parsed_as_text(capsys):
    assert main(["parse", "one.txt"]) == 2
    printed = capsys.readouterr()
    assert (printed.out, "--file" in printed.err) == ("", True)


@pytest.mark.parametrize("arguments", [[], [KATIE, "--file", "one.txt"], [KATIE, "--json", "--conllu"]])
def test_one_source_and_one_form_are_needed(arguments):
    with pytest.raises(SystemExit, match="2"):
        main(["parse", *arguments])
