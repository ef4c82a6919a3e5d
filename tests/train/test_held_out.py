"""Nothing that is scored may depend on its key, or have been trained on."""

import json

import pytest
import torch

from fsr import Reader
from fsr.model.checkpoint import save_checkpoint
from fsr.types import Item, Question
from train.reader.starting_point import StartingPoint

PLACES = ("boot", "kettle", "drawer", "pond", "barn", "attic", "garden", "cellar")
STORY = " ".join(f"Ivo put a coin in the {place}. {'The rain fell all day. ' * 7}" for place in PLACES).strip()
OPEN, CHOICE = Question("Where is the key?"), Question("Where is the key?", ("the boot", "the barn", "the cellar"))
REKEYED = {
    "open": [Item(STORY, OPEN, answers=answers) for answers in (("the boot",), ("the cellar",), ())],
    "with options": [Item(STORY, CHOICE, key=key) for key in range(3)],
}


@pytest.mark.parametrize("kind", REKEYED)
def test_a_held_out_questions_key_cannot_influence_its_input(kind, make_run, tiny_t5, both_tasks, annotator):
    run = make_run(tiny_t5, both_tasks, "model.max_pieces=128")
    network, inputs, results = run.trainer.new_network().eval(), [], []
    examples = run.trainer.batcher.prepare(REKEYED[kind], run.accelerator)
    assert len({each.passage.span for each in examples}) > 1  # training does follow the key
    network.register_forward_pre_hook(lambda _, given: inputs.append(given[0]))
    for example in examples:
        [scored] = run.trainer.predict(network, [example])
        results.append(scored.result(network.calibration.double()))
    first, *others = inputs
    assert len(others) == 2
    assert all(torch.equal(first.pieces.ids, each.pieces.ids) for each in others)
    assert results[1:] == results[:-1]

    users = Reader(network, annotator).about(STORY).ask(REKEYED[kind][0].question)
    assert len(first.pieces.ids) == 4
    assert (users.answer, users.span, users.status) == (results[0].answer, results[0].span, results[0].status)
    assert users.confidence == pytest.approx(results[0].confidence, abs=0.01)  # cached states have 16 bits


def test_training_reads_the_passage_that_holds_the_answer(make_run, tiny_t5, both_tasks):
    run = make_run(tiny_t5, both_tasks, "model.max_pieces=128")
    [example] = run.trainer.batcher.prepare([REKEYED["open"][1]], run.accelerator)
    [window], (first, last) = run.trainer.batcher.unpack(example.passage).windows, example.span
    assert STORY[window.starts[first] : window.ends[last]] == "the cellar"


def test_what_the_starting_weights_trained_on_is_not_scored(make_run, tiny_t5, questions_file, tmp_path):
    (tmp_path / "eight.jsonl").write_text("\n".join(questions_file.read_text().splitlines()[:8]))
    first, start = make_run(tiny_t5, tmp_path / "eight.jsonl"), f"start_from={tmp_path}"
    save_checkpoint(network := first.train(), tmp_path)
    first.report.save(tmp_path, network.config)

    second = make_run(tiny_t5, questions_file, start, "folds=2")
    second.train()
    assert second.report.scores["own questions, cross-validated"].total == 4
    assert len(second.report.stories.split()) == 12

    (tmp_path / "results.json").write_text(json.dumps({"sources": []}))  # as in release 0.3.0
    unknown = make_run(tiny_t5, questions_file, start, "folds=2", "dev_share=0.5")
    unknown.train()
    assert (unknown.report.scores, unknown.report.stories) == ({}, None)


def test_a_shipped_reader_lists_its_training_stories():
    start = StartingPoint("base")
    assert len(start.stories) > 4_000
    assert not start.may_have_seen(STORY)
