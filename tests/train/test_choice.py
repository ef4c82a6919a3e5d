import pytest
import torch
from accelerate import Accelerator
from torch.nn.functional import cross_entropy

from fsr import Reader
from fsr.model.checkpoint import save_checkpoint
from fsr.model.encoders import T5Encoder
from train import annotations
from train.choice import ChoiceTrainer
from train.datasets import load_corpus
from train.recipe import load_recipe

FINE_TUNED = ["model.encoder.frozen=false", "training.encoder_learning_rate=3e-3", "training.epochs=12"]
LAYOUTS = {
    "frozen T5, one pass": ("tiny_t5", ["score_penalty=1e-4"]),
    "fine-tuned T5, LUA": ("tiny_t5", [*FINE_TUNED, "model.frames=lua"]),
    "BERT, a pass an option": ("tiny_bert", [*FINE_TUNED, "model.packer=per-option", "model.frames=tlua"]),
    "FSR": ("tiny_bert", [*FINE_TUNED, "model.packer=per-option", "model.architecture=fsr", "model.syntax=false"]),
}


def make_trainer(encoder, *overrides):
    common = [f"model.encoder.name={encoder}", "model.width=16", "folds=0", "training.batch_size=4"]
    return ChoiceTrainer(load_recipe("base", [*common, "training.learning_rate=3e-3", *overrides]), Accelerator())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_trains_saves_and_loads(request, layout, questions_file, annotator, tmp_path):
    encoder, overrides = LAYOUTS[layout]
    trainer, corpus = make_trainer(request.getfixturevalue(encoder), *overrides), load_corpus(questions_file)
    examples = trainer.batcher.prepare(corpus.train, trainer.accelerator)
    batch = trainer.batcher.collate(examples)
    untrained = trainer._new_network()
    loss_before = cross_entropy(untrained(batch).scores, batch.keys)
    loss_before.backward()
    idle = [
        name for name, p in untrained.named_parameters() if p.requires_grad and (p.grad is None or not p.grad.any())
    ]
    assert idle == []

    network, _ = trainer.run(corpus)
    assert cross_entropy(network(batch).scores, batch.keys) < loss_before / 2
    save_checkpoint(network, tmp_path)
    trained, loaded = Reader(network, annotator), Reader.from_pretrained(tmp_path, device="cpu")
    for item, predicted in zip(corpus.train, trainer.predict(network, examples), strict=True):
        result = loaded.about(item.story).ask(item.question)
        assert result == trained.about(item.story).ask(item.question)
        in_reading_order = [option.probability for option in sorted(result.options, key=lambda option: option.text)]
        assert in_reading_order == pytest.approx(predicted, abs=0.02)  # cached states are rounded to 16 bits


def test_cross_validation_scores_every_question_once(tiny_t5, questions_file):
    _, report = make_trainer(tiny_t5, "folds=3").run(load_corpus(questions_file))
    assert report.scores["cross-validated"].total == 12
    assert [effect.mean_change > 0 for effect in report.effects.values()] == [True, True]


def test_states_and_annotations_are_cached_apart(tiny_t5, questions_file, monkeypatch):
    items, trainer = load_corpus(questions_file).train, make_trainer(tiny_t5)
    first = trainer.batcher.collate(trainer.batcher.prepare(items, trainer.accelerator))
    monkeypatch.setattr(T5Encoder, "forward", lambda *arguments: pytest.fail("the encoder ran again"))
    with monkeypatch.context() as no_spacy:
        no_spacy.delattr(annotations, "Annotator")
        again = trainer.batcher.collate(trainer.batcher.prepare(items, trainer.accelerator))
    monkeypatch.setattr(annotations, "parser_fingerprint", lambda: "another-parser")
    reparsed = trainer.batcher.collate(trainer.batcher.prepare(items, trainer.accelerator))
    assert torch.equal(first.states, again.states)
    assert torch.equal(first.states, reparsed.states)
