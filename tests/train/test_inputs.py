"""Recipes, data sets, and what is refused before training starts."""

import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler

import pytest

from fsr import DownloadError
from tests.serving import serve_in_thread
from train import datasets
from train.cli import main
from train.recipe import load_recipe


def test_overrides_reach_nested_settings():
    recipe = load_recipe("base", ["training.learning_rate=1e-5", "model.frames=null", "model.encoder.name=me/t5"])
    assert (recipe.training.learning_rate, recipe.model.frames, recipe.model.encoder.revision) == (1e-5, None, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["huge"], "one of: base, frame-parser, large"),
        (["base", "training.epoch=3"], "training.epoch"),
        (["base", "folds.x=3"], "Cannot apply"),
        (["base", "model.architecture=fsr"], "FSR has no syntax layer"),
        (["base", "--output", "."], "already holds"),
        (["base", "--data", "."], "mc160.train.tsv"),
        (["base", "--push-to-hub", "nobody"], "USER/NAME"),
        (["frame-parser", "--data", "."], "not FrameNet"),
    ],
)
def test_mistakes_are_named(arguments, message, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "README.md").write_text("mine")
    assert main(arguments) == 2
    assert message in capsys.readouterr().err
    assert (tmp_path / "README.md").read_text() == "mine"


def test_folds_never_split_a_story():
    stories = [f"story {index % 10}" for index in range(40)]
    folds = datasets.assign_folds(stories, 5)
    assert len(set(zip(stories, folds, strict=True))) == 10
    assert [folds.count(fold) for fold in range(5)] == [8] * 5


def test_mctest_is_downloaded_once(monkeypatch, tmp_path):
    for name in datasets.MCTEST_FILES:
        archive = "MCTestAnswers" if name.endswith("test.ans") else "MCTest"
        (tmp_path / archive).mkdir(exist_ok=True)
        story = f"id\t\tMo ran in {name}." + "\tone: Who?\tMo\tAl\tBo\tJo" * 4
        (tmp_path / archive / name).write_text(story if name.endswith("tsv") else "A\tA\tA\tA")
    monkeypatch.setenv("FSR_CACHE", str(tmp_path / "cache"))
    with serve_in_thread(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        monkeypatch.setattr(datasets, "MCTEST_SITE", site)
        with pytest.raises(DownloadError, match="--data"):
            datasets.load_corpus(None)
        for archive in ("MCTest", "MCTestAnswers"):
            shutil.make_archive(tmp_path / archive, "zip", tmp_path, archive)
        corpus = datasets.load_corpus(None)
    assert datasets.load_corpus(None) == corpus
    assert (len(corpus.train), list(corpus.tests)) == (16, ["MC160 test", "MC500 test"])
    assert not any("test" in item.story for item in corpus.train)
