"""Going on from a checkpoint keeps what it can do."""

import json
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from fsr import InputError, Reader
from fsr.formats import read_items
from fsr.model.checkpoint import save_checkpoint
from fsr.model.verdict_head import IMPLIED, STATED
from fsr.nn.storage import own_tensors
from train.cli import main
from train.loop import is_within
from train.reader import abilities

WORDS = ["red kite", "old boat", "warm coat", "tin drum"]


def write_questions(path, names, answer):
    """The right option is always the same one, which a linear head can learn."""
    rows = [
        {"story": f"{name} went to town with Bo.", "question": f"What did {name} buy?", "options": WORDS}
        | {"answer": answer}
        for name in names
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture
def start(make_run, tiny_t5, both_tasks, tmp_path):
    """A reader with every head, and a calibration that is not the identity."""
    run = make_run(tiny_t5, both_tasks, "training.epochs=1")
    network = run.train()
    for tensor in network.calibration.buffers():
        tensor.mul_(0.9).add_(0.01)
    network.verdict.score.bias.data[STATED] += 30  # or a random encoder might abstain throughout
    save_checkpoint(network, tmp_path / "start")
    run.report.save(tmp_path / "start", network.config)
    return tmp_path / "start"


@pytest.fixture
def unlikeliest(start):
    options = Reader.from_pretrained(start).ask("Al went to town with Bo.", "What did Al buy?", WORDS).options
    return min(options, key=lambda option: option.probability).text


def adapt(start, *arguments):
    fast = ["training.encoder_learning_rate=1", "training.batch_size=2", "training.threads=1", "folds=2"]
    return main(["adapt", f"start_from={start}", "--output", str(start.parent / "new"), *fast, *map(str, arguments)])


def changed(start):
    old, new = (load_file(folder / "model.safetensors") for folder in (start, start.parent / "new"))
    assert old.keys() == new.keys()
    return [name for name in old if not torch.equal(old[name], new[name])]


def test_adapt_learns_and_changes_nothing_else(start, unlikeliest, tmp_path, capsys):
    data = write_questions(tmp_path / "mine.jsonl", ["Al", "Cy", "Di", "Ed", "Jo", "Lu", "Max", "Pia"], unlikeliest)
    assert adapt(start, "--data", data) == 0
    assert changed(start) == ["head.score.weight"]
    old, new = (Reader.from_pretrained(folder) for folder in (start, tmp_path / "new"))
    assert new.ask("Sam went to town with Bo.", "What did Sam buy?", WORDS).answer == unlikeliest
    assert new.ask("Mo fed the duck.", "What did Mo feed?") == old.ask("Mo fed the duck.", "What did Mo feed?")

    [comparison] = json.loads((tmp_path / "new" / "results.json").read_text())["comparisons"].values()
    assert (comparison["before"]["right"], comparison["after"]["right"], comparison["p"]) == (0, 8, 2 / 2**8)
    assert "sign test p = 0.008. Keeping the new weights." in capsys.readouterr().err
    assert f"| Adapted from | `{start}`" in (tmp_path / "new" / "README.md").read_text()


def test_adapt_keeps_the_old_weights_if_the_new_are_no_better(start, unlikeliest, tmp_path, capsys):
    data = write_questions(tmp_path / "mine.jsonl", ["Al", "Cy", "Di", "Ed"], unlikeliest)
    other = next(each for each in WORDS if each != unlikeliest)
    dev = write_questions(tmp_path / "dev.jsonl", ["Al", "Jo", "Lu"], other)
    assert adapt(start, "--data", data, "--dev", dev) == 0
    assert changed(start) == []
    assert "keeping the old weights" in capsys.readouterr().err
    [comparison] = json.loads((tmp_path / "new" / "results.json").read_text())["comparisons"].values()
    assert comparison["after"]["total"] == 2  # Al's story is in both files


def test_adapt_decides_for_each_kind_of_question(start, unlikeliest, tmp_path):
    """The open questions' answer is always the story's last word. `--dev` disagrees with `--data` about the options."""
    other = next(each for each in WORDS if each != unlikeliest)
    for name, people, answer in (("mine", "Al Cy Di Ed Max Pia", unlikeliest), ("dev", "Jo Lu", other)):
        path = write_questions(tmp_path / f"{name}.jsonl", people.split(), answer)
        rows = [{"story": f"{each} swam far today", "question": "When?", "answer": "today"} for each in people.split()]
        path.write_text("\n".join([path.read_text(), *map(json.dumps, rows)]))
    files = ["--data", tmp_path / "mine.jsonl", "--dev", tmp_path / "dev.jsonl"]
    assert adapt(start, *files, "training.learning_rate=0.02") == 0
    assert "span.linear.weight" in changed(start)
    assert all(is_within(name, abilities.SPAN_MODULES) for name in changed(start))


def test_adapt_refuses_a_comparison_that_would_mean_nothing(start, both_tasks, tmp_path, capsys):
    one = write_questions(tmp_path / "one.jsonl", ["Al"], WORDS[0])
    (tmp_path / "open.jsonl").write_text(json.dumps({"story": "Jo ran.", "question": "Who ran?", "answer": "Jo"}))
    for arguments, message in [
        ([both_tasks], "was trained on"),
        ([one], "needs two stories"),
        ([one, "--dev", one], "that --data holds"),
        ([one, "--dev", tmp_path / "open.jsonl"], "must share a kind"),
    ]:
        assert adapt(start, "--data", *arguments) == 2
        assert message in capsys.readouterr().err


def test_other_recipes_keep_the_heads_and_calibration_that_their_data_cannot_fit(start, make_run, tiny_t5, tmp_path):
    data = write_questions(tmp_path / "mine.jsonl", ["Al", "Cy", "Di", "Ed"], WORDS[0])
    network = make_run(tiny_t5, data, f"start_from={start}", "folds=2").train()
    save_checkpoint(network, tmp_path / "new")
    assert {name.partition(".")[0] for name in changed(start)} == {"head", "syntax", "frames"}

    with pytest.raises(InputError, match=r"model\.open_questions=false"):
        make_run(tiny_t5, data, f"start_from={start}", "model.width=8")
    given_up = make_run(tiny_t5, data, f"start_from={start}", "model.width=8", "model.open_questions=false")
    assert not given_up.recipe.model.open_questions


def test_a_verdict_that_the_data_lacks_is_not_unlearned(start, make_run, tiny_t5, both_tasks, monkeypatch):
    monkeypatch.setattr(abilities, "ENOUGH", 1)
    run = make_run(tiny_t5, both_tasks, f"start_from={start}", "training.weight_decay=0")
    old, new = (own_tensors(each)["verdict.score.weight"] for each in (run.trainer.new_network(), run.train()))
    assert [torch.equal(a, b) for a, b in zip(old, new, strict=True)] == [row == IMPLIED for row in range(3)]

    answerable = [replace(item, answers=item.answers or ("Mo",)) for item in read_items(both_tasks)]
    examples = run.trainer.batcher.prepare(answerable, run.accelerator)
    assert "verdict" in abilities.Protection.of(run.trainer.trained, examples).modules
