import json
import os
import re
import shutil
import subprocess
import sys

import pytest
import spacy
import torch

from fsr import Reader
from fsr.formats import read_items
from fsr.language.spacy_model import find_spacy_model
from fsr.model.checkpoint import save_checkpoint
from fsr.nn.adapter import DOWN
from fsr.nn.encoders import T5Encoder
from fsr.nn.storage import own_tensors
from tests.serving import free_port
from tests.train.conftest import SMALL
from train.ablation import study
from train.ablation.table import write_table
from train.data import annotations
from train.data.datasets import OWN_QUESTIONS, Corpus
from train.paired import sign_test
from train.reader.losses import total_loss

TRAINED = ["training.encoder_learning_rate=3e-3", "training.epochs=8"]
FINE_TUNED = [*TRAINED, "model.encoder.frozen=false"]
FSR = [*FINE_TUNED, "model.packer=per-option", "model.architecture=fsr", "model.syntax=false"]
LAYOUTS = {
    "frozen T5": ("tiny_t5", ["score_penalty=1e-4", "training.epochs=8"]),
    "T5 with adapters": ("tiny_t5", [*TRAINED, "model.adapter_rank=2", "model.frames=null"]),
    "fine-tuned T5, LUA": ("tiny_t5", [*FINE_TUNED, "model.frames=lua"]),
    "BERT, a pass an option": ("tiny_bert", [*FINE_TUNED, "model.packer=per-option", "model.frames=tlua"]),
    "FSR on a bi-LSTM": ("tiny_bert", [*FSR, "model.encoder.recurrent=true", "model.word_matching=true"]),
}


def loss_of(network, run, items):
    batch, keys = run.trainer.batcher.collate(run.trainer.batcher.prepare(items, run.accelerator))
    return total_loss(network(batch), batch, keys)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_trains_saves_and_loads(request, layout, make_run, both_tasks, annotator, tmp_path):
    encoder, overrides = LAYOUTS[layout]
    run, items = make_run(request.getfixturevalue(encoder), both_tasks, *overrides), read_items(both_tasks)
    untrained = run.trainer.new_network()
    loss_before = loss_of(untrained, run, items)
    loss_before.backward()
    idle = [
        name for name, p in untrained.named_parameters() if p.requires_grad and (p.grad is None or not p.grad.any())
    ]
    assert [name for name in idle if not name.endswith(DOWN)] == []  # an adapter's `up` starts at zero

    network = run.train()
    assert loss_of(network, run, items) < loss_before / 2
    save_checkpoint(network, tmp_path)
    trained, loaded = Reader(network, annotator), Reader.from_pretrained(tmp_path, device="cpu")
    for predicted in run.trainer.predict(network, run.trainer.batcher.prepare(items[::3], run.accelerator)):
        item = predicted.example.item
        result = loaded.about(item.story).ask(item.question)
        assert result == trained.about(item.story).ask(item.question)
        # Cached states are rounded to 16 bits.
        assert result.confidence == pytest.approx(predicted.result(network.calibration.double()).confidence, abs=0.02)


def test_cross_validation_scores_every_question_once(make_run, tiny_t5, both_tasks):
    run = make_run(tiny_t5, both_tasks, "folds=3")
    run.train()
    name = "own questions, cross-validated"
    assert [run.report.scores[each].total for each in (name, f"{name}, open questions")] == [6, 7]
    assert run.report.explained[f"{name}: the evidence holds the key"].total == 6


def test_a_run_can_start_from_a_checkpoint(make_run, tiny_t5, questions_file, both_tasks, tmp_path):
    first = make_run(tiny_t5, questions_file).train()
    save_checkpoint(first, tmp_path)
    second = own_tensors(make_run(tiny_t5, both_tasks, f"start_from={tmp_path}").trainer.new_network())
    assert all(torch.equal(second[name], tensor) for name, tensor in own_tensors(first).items())
    assert "span.linear.weight" in second.keys() - own_tensors(first).keys()


def test_states_and_annotations_are_cached_apart(make_run, tiny_t5, questions_file, monkeypatch):
    items, run = read_items(questions_file), make_run(tiny_t5, questions_file)

    def states():
        return run.trainer.batcher.collate(run.trainer.batcher.prepare(items, run.accelerator))[0].states

    first = states()
    monkeypatch.setattr(T5Encoder, "read_after", lambda *arguments: pytest.fail("the encoder ran again"))
    with monkeypatch.context() as no_spacy:
        no_spacy.delattr(annotations, "Annotator")
        assert torch.equal(first, states())
    monkeypatch.setattr(annotations, "parser_fingerprint", lambda: "another-parser")
    assert torch.equal(first, states())


def test_annotations_are_cached_for_each_spacy_model(tmp_path, monkeypatch):
    annotations.AnnotationCache().fill(["Mo ran."])
    model = shutil.copytree(os.environ.get("FSR_SPACY_MODEL") or spacy.load(find_spacy_model()).path, tmp_path / "own")
    monkeypatch.setenv("FSR_SPACY_MODEL", str(model))
    assert annotations.AnnotationCache()["Mo ran."].words[1].lemma == "run"
    (model / "parser" / "model").write_bytes(b"other weights, under the same name and version")
    with pytest.raises(FileNotFoundError):
        annotations.AnnotationCache()["Mo ran."]


def test_two_processes_give_one_processs_scores(tiny_t5, tiny_bert, questions_file, tmp_path):
    """Seven questions in batches of two. One process that accumulates two batches takes the same steps."""
    (tmp_path / "seven.jsonl").write_text("\n".join(questions_file.read_text().splitlines()[:7]))
    settings = [
        f"model.encoder.name={tiny_t5}",
        *SMALL,
        "folds=2",
        "training.batch_size=2",
        "--data",
        tmp_path / "seven.jsonl",
    ]
    two = [
        "torch.distributed.run",
        "--nproc_per_node=2",
        "--master_addr=127.0.0.1",
        f"--master_port={free_port()}",
        "-m",
    ]
    reports = []
    for launcher, accumulation in ((two, 1), ([], 2)):
        output = tmp_path / str(accumulation)
        command = [sys.executable, "-m", *launcher, "train", "base", *settings, f"training.accumulation={accumulation}"]
        subprocess.run([*command, "--output", output], env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"}, check=True)
        reports.append(json.loads((output / "results.json").read_text()))
    assert [report["processes"] for report in reports] == [2, 1]
    several, single = (report["scores"]["own questions, cross-validated"] for report in reports)
    assert (several["total"], several) == (7, pytest.approx(single, abs=1e-3))


def test_a_study_writes_its_table_and_goes_on_where_it_stopped(tiny_t5, questions_file, tmp_path, monkeypatch):
    (tmp_path / "study.yaml").write_text(
        "recipe: base\nrows: {Plain: [model.frames=null], Shuffled: [control=shuffled frames]}"
    )
    arguments = [
        tmp_path / "study.yaml",
        f"model.encoder.name={tiny_t5}",
        *SMALL,
        "--data",
        questions_file,
        "--output",
        tmp_path,
    ]
    assert study.main([*map(str, arguments), "--seeds", "2"]) == 0
    table = (tmp_path / "table.md").read_text()
    assert [line.split("|")[1].strip() for line in table.splitlines()] == [
        "6 held-out questions",
        "---",
        "Plain",
        "Shuffled",
    ]
    assert (tmp_path / "by-question-length.png").read_bytes().startswith(b"\x89PNG")
    monkeypatch.delattr(study, "ReaderRun")
    assert study.main([*map(str, arguments), "--seeds", "2"]) == 0
    assert (tmp_path / "table.md").read_text() == table


def test_a_study_can_score_the_test_sets_and_counts_each_question_once(
    tiny_bert, questions_file, tmp_path, monkeypatch
):
    items = read_items(questions_file)
    corpus = Corpus(OWN_QUESTIONS, items[:7], {"Small": items[7:9], "Large": items[9:]})
    monkeypatch.setattr(study, "load_corpora", lambda *arguments: [corpus])
    (tmp_path / "study.yaml").write_text("recipe: ssag-net-minilm\nrows: {Plain: [model.frames=null]}")
    settings = [
        f"model.encoder.name={tiny_bert}",
        "model.story_pieces=9",
        "training.frozen=[encoder]",
        "training.threads=1",
        "test=true",
    ]
    assert study.main([str(tmp_path / "study.yaml"), *settings, "--seeds", "2", "--output", str(tmp_path)]) == 0
    headings = re.findall(r"(\d) held-out questions \| (.*) \(95", (tmp_path / "table.md").read_text())
    assert headings == [("5", "Accuracy"), ("2", "Accuracy on Small"), ("3", "Accuracy on Large")]


def test_the_sign_test():
    assert (sign_test([1] * 9 + [-1] + [0] * 50), sign_test([0, 0])) == pytest.approx((22 / 1024, 1))


def test_rows_that_never_differ_still_have_an_interval():
    scored = [float(place % 2) for place in range(98)]
    last = write_table("Score", {"A": scored, "B": list(scored)}).splitlines()[-1]
    assert last == "| B | 50.0 (40.3 to 59.7) | +0.0 (-2.8 to +2.8) | 1.000 |"


def test_a_small_studys_intervals_stay_in_range():
    rows = write_table("Score", {"A": [0.0] * 4, "B": [1.0] * 4}).splitlines()[2:]
    assert rows[0].startswith("| A | 0.0 (0.0 to 49.0) |")
    assert rows[1] == "| B | 100.0 (51.0 to 100.0) | +100.0 (+40.4 to +100.0) | 0.125 |"
