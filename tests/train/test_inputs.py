"""Recipes, data sets, and what is refused before training starts."""

import hashlib
import json
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler
from itertools import product
from pathlib import Path

import pytest

import train
from fsr import DownloadError
from fsr.types import Item, Question
from tests.serving import serve_in_thread
from train.cli import main
from train.data import datasets, downloads
from train.recipe import load_recipe


def test_overrides_reach_nested_settings():
    recipe = load_recipe("base", ["training.learning_rate=1e-5", "model.frames=null", "model.encoder.name=me/t5"])
    assert (recipe.training.learning_rate, recipe.model.frames, recipe.model.encoder.revision) == (1e-5, None, None)


def test_an_override_changes_only_its_own_setting(tmp_path):
    (tmp_path / "mine.yaml").write_text("model: {encoder: {name: me/t5}}\ntraining: {max_steps: 40}")
    assert load_recipe(str(tmp_path / "mine.yaml"), ["training.epochs=3", "open_limit=9"]).training.max_steps == 40


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["huge"], "one of: adapt, base, frame-parser, fsr-bert"),
        (["base", "training.epoch=3"], "training.epoch"),
        (["base", "folds.x=3"], "Cannot apply"),
        (["base", "model.architecture=fsr"], "FSR has no syntax layer"),
        (["base", "--output", "."], "already holds"),
        (["base", "--data", "."], "mc160.train.tsv"),
        (["base", "--push-to-hub", "nobody"], "USER/NAME"),
        (["base", "--dev", "README.md"], "only for adapt"),
        (["adapt", "--data", "README.md"], "start_from=base"),
        (["adapt", "start_from=base"], "add --data FILE"),
        (["adapt", "start_from=base", "model.width=8"], "has no setting model"),
        (["frame-parser", "--data", "."], "not FrameNet"),
    ],
)
def test_mistakes_are_named(arguments, message, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "README.md").write_text("mine")
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "README.md").read_text() == "mine"


def test_a_question_with_several_right_options_is_left_out(monkeypatch, caplog):
    asked = Question("Who ran?", ("Mo", "Al", "Jo"))
    items = [Item("Mo and Al ran.", asked, keys=(0, 1)), Item("Mo ran.", asked, key=0)]
    monkeypatch.setattr(datasets, "read_items", lambda path: items)
    assert datasets.read_keyed(Path("mine.txt")) == items[1:]
    assert "several right options" in caplog.text


def test_folds_never_split_a_story():
    stories = [f"story {index % 10}" for index in range(40)]
    folds = datasets.assign_folds(stories, 5)
    assert len(set(zip(stories, folds, strict=True))) == 10
    assert [folds.count(fold) for fold in range(5)] == [8] * 5


def test_mctest_is_downloaded_once(monkeypatch, tmp_path):
    for name in map(".".join, product(["mc160", "mc500"], ["train", "dev", "test"], ["tsv", "ans"])):
        archive = "MCTestAnswers" if name.endswith("test.ans") else "MCTest"
        (tmp_path / archive).mkdir(exist_ok=True)
        story = f"id\t\tMo ran in {name}." + "\tone: Who?\tMo\tAl\tBo\tJo" * 4
        (tmp_path / archive / name).write_text(story if name.endswith("tsv") else "A\tA\tA\tA")
    monkeypatch.setenv("FSR_CACHE", str(tmp_path / "cache"))
    with serve_in_thread(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        monkeypatch.setattr(downloads, "MCTEST_SITE", site)
        with pytest.raises(DownloadError, match="--data"):
            datasets.load_corpora(["mctest"], None)
        for archive in ("MCTest", "MCTestAnswers"):
            shutil.make_archive(tmp_path / archive, "zip", tmp_path, archive)
        [corpus] = datasets.load_corpora(["mctest"], None)
    assert datasets.load_corpora(["mctest"], None) == [corpus]
    assert (len(corpus.train), list(corpus.tests)) == (16, ["MC160 test", "MC500 test"])
    assert not any("test" in item.story for item in corpus.train)


@pytest.mark.parametrize("path", sorted(Path(train.__file__).parent.glob("recipes/*.yaml")), ids=lambda path: path.stem)
def test_every_shipped_recipe_is_valid(path):
    needed = ["start_from=base"] if path.stem == "adapt" else []
    assert load_recipe(path.stem, needed) == load_recipe(str(path), needed)


def test_the_other_data_sets_are_downloaded_and_checked(monkeypatch, tmp_path):
    site = tmp_path / "site"
    asked = {"id": "q", "question": "Who ran?", "answers": [{"text": "Mo", "answer_start": 0}]}
    squad = json.dumps({"data": [{"title": "Mo", "paragraphs": [{"context": "Mo ran.", "qas": [asked]}]}]})
    race = {"article": "Mo ran.", "questions": ["Who ran?"], "options": [["Al", "Mo"]], "answers": ["B"], "id": "1"}
    columns = "question_id,cor_section,question,ex-or-im1,answer1"
    tales = "tales/main/data-by-train-split"
    files = {
        **dict.fromkeys(downloads.SQUAD_MD5, squad),
        "race/RACE/train/middle/1.txt": json.dumps(race),
        f"{tales}/questions/train/mo-questions.csv": f"{columns}\n1,2,Who ran?,explicit,Mo",
        f"{tales}/section-stories/train/mo-story.csv": "section,text\n1,Al sat.\n2,Mo ran.",
    }
    for name, text in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    shutil.make_archive(site / "race", "gztar", site / "race", "RACE")
    shutil.make_archive(site / "tales", "zip", site / "tales")
    monkeypatch.setenv("FSR_CACHE", str(tmp_path / "cache"))
    with serve_in_thread(partial(SimpleHTTPRequestHandler, directory=site)) as address:
        for name, path in {
            "SQUAD_SITE": "",
            "RACE_ARCHIVE": "/race.tar.gz",
            "FAIRYTALEQA_ARCHIVE": "/tales.zip",
        }.items():
            monkeypatch.setattr(downloads, name, address + path)
        with pytest.raises(DownloadError, match="not the published file"):
            datasets.load_corpora(["squad2"], None)
        monkeypatch.setattr(
            downloads, "SQUAD_MD5", dict.fromkeys(downloads.SQUAD_MD5, hashlib.md5(squad.encode()).hexdigest())
        )
        corpora = datasets.load_corpora(["squad2", "race", "fairytaleqa"], None)
    found = [(item.story, item.key, item.answers) for corpus in corpora for item in corpus.train]
    assert found == [("Mo ran.", None, ("Mo",)), ("Mo ran.", 1, None), ("Mo ran.", None, ("Mo",))]
