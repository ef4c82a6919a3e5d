import csv
from dataclasses import replace
from importlib.resources import files

import pytest
import torch

from fsr import Reader
from fsr.formats import read_items
from fsr.model.checkpoint import save_checkpoint
from fsr.model.decoder_calibration import INFERRED, QUOTED, DecoderCalibration, wording_bags
from fsr.nn.storage import own_tensors
from fsr.types import Item, Question
from train.data.school import school_questions
from train.progress import Progress
from train.reader import calibration, decoder_calibration
from train.reader.writer import train_writer
from train.recipe import Schedule


def test_a_run_calibrates_its_decoder_and_saves_it(make_run, tiny_flan, both_tasks, annotator, tmp_path, monkeypatch):
    for module in (calibration, decoder_calibration):
        monkeypatch.setattr(module, "ENOUGH", 2)
    for threshold in ("train.reader.decoder_stage.LOOKED_BELOW", "fsr.answering.second_look.SURE_OF_SPAN"):
        monkeypatch.setattr(threshold, 2.0)  # so that every answer is unsure
    network = make_run(tiny_flan, both_tasks, "folds=2", "training.epochs=4").train()
    fitted, start = network.decoder.calibration.state_dict(), DecoderCalibration().state_dict()
    assert {"options", "spans", "span"} <= {name for name in start if not fitted[name].equal(start[name])}
    save_checkpoint(network, tmp_path)
    assert {name.split(".")[1] for name in own_tensors(network) if name.startswith("decoder")} == {
        "adapter",
        "calibration",
    }
    trained, loaded = Reader(network, annotator), Reader.from_pretrained(tmp_path, device="cpu")
    for item in read_items(both_tasks)[::6]:
        assert loaded.about(item.story).ask(item.question) == trained.about(item.story).ask(item.question)


def test_a_decoder_that_nothing_calibrates_is_left_out(make_run, tiny_flan, questions_file):
    network = make_run(tiny_flan, questions_file, "training.epochs=1").train()
    assert (network.decoder, network.config.decoder) == (None, False)


def test_the_writer_learns_its_answers(make_run, tiny_flan, questions_file, tmp_path):
    run = make_run(tiny_flan, questions_file)
    network, states = run.trainer.new_network(), run.trainer.batcher.states
    lessons = [
        Item("Mo lost his kite and cried.", Question("How did Mo feel?"), answers=("sad",)),
        Item("Ada won the big race at last.", Question("What did the crowd think?"), answers=("proud",)),
    ]
    schedule = Schedule(epochs=120, batch_size=2, learning_rate=0.05)
    train_writer(
        network.decoder, network.config.encoder, lessons, states, schedule, run.accelerator, Progress(tmp_path)
    )
    assert [network.decoder.write(states.read, each.story, each.question.text).text for each in lessons] == [
        "sad",
        "proud",
    ]


def test_the_wording_tells_a_feeling_from_a_fact():
    fit, names = DecoderCalibration().double(), ["Mo", "Ada", "the dog", "Sam"] * 5
    questions = [f"How did {name} feel?" for name in names] + [f"Where did {name} go?" for name in names]
    decoder_calibration.fit_wording(fit, questions, [INFERRED] * 20 + [QUOTED] * 20)
    found = fit.weigh_wording(wording_bags(["How does Ivo feel?", "Where does Ivo go?"]))
    assert found.argmax(dim=1).tolist() == [INFERRED, QUOTED]


def test_an_uninformed_decoder_gets_no_weight():
    fit, generator = DecoderCalibration().double(), torch.Generator().manual_seed(0)
    heads, looks = (2 * torch.randn(2, 2000, 4, generator=generator, dtype=torch.double)).log_softmax(dim=-1)
    decoder_calibration.fit_options(fit, heads, looks, heads.exp().multinomial(1, generator=generator)[:, 0].tolist())
    assert fit.options.tolist() == pytest.approx([1, 0], abs=0.1)


def test_a_school_question_takes_the_story_that_its_row_names():
    rows = list(csv.DictReader(files("train.data").joinpath("school_questions.csv").read_text("utf-8").splitlines()))
    about = Item("Mo ran.", Question("Who ran?"), id=rows[0]["story"], source="a tale")
    found = school_questions([about, replace(about, id="another", story="Ada sat.")])
    assert [item.question.text for item in found] == [row["question"] for row in rows if row["story"] == about.id]
    assert {(item.story, item.source) for item in found} == {("Mo ran.", "a tale")}
    assert [item.kind for item in found if not item.answers] == ["untouched"]
