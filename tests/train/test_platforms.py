"""What other machines demand of the trainer: spawned workers, no float64 on the device, and patient collectives."""

import multiprocessing
import pickle
from datetime import timedelta

import pytest
import torch
from accelerate import Accelerator
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from fsr.formats import read_items
from train import launch
from train.frame_parser.examples import ParserBatcher
from train.progress import Progress
from train.reader.losses import total_loss
from train.reader.trainer import ReaderTrainer
from train.recipe import Schedule, load_recipe


@pytest.fixture
def make_trainer(tiny_t5, tmp_path_factory):
    def make(*overrides):
        small = [f"model.encoder.name={tiny_t5}", "model.width=16", "training.epochs=1", "training.batch_size=4"]
        recipe = load_recipe("base", [*small, *overrides])
        return ReaderTrainer(recipe, Accelerator(), Progress(tmp_path_factory.mktemp("progress")))

    return make


def test_spawned_workers_train_the_same_weights(make_trainer, questions_file, monkeypatch):
    monkeypatch.setattr(
        multiprocessing.context._default_context, "_actual_context", multiprocessing.get_context("spawn")
    )
    weights = []
    for workers in (0, 1):
        trainer = make_trainer(f"training.workers={workers}")
        network = trainer.fit(trainer.batcher.prepare(read_items(questions_file), trainer.accelerator), "Fit")
        weights.append(torch.nn.utils.parameters_to_vector(each for each in network.parameters() if each.requires_grad))
    torch.testing.assert_close(*weights)
    assert b"T5Encoder" not in pickle.dumps(trainer.batcher)


def test_the_parsers_batcher_can_be_sent_to_a_spawned_worker(annotator):
    batcher = ParserBatcher(annotator.frame_parser.network, [])
    assert vars(pickle.loads(pickle.dumps(batcher))).keys() == vars(batcher).keys()


class RefusingFloat64(TorchDispatchMode):
    """As Apple's `mps` does."""

    def __torch_dispatch__(self, function, types, arguments=(), keywords=None):
        output = function(*arguments, **(keywords or {}))
        assert torch.float64 not in [getattr(each, "dtype", None) for each in tree_leaves(output)], function
        return output


def test_nothing_that_runs_on_the_device_is_float64(make_trainer, questions_file):
    trainer = make_trainer("model.open_questions=true")
    examples = trainer.batcher.prepare(read_items(questions_file)[:2], trainer.accelerator)
    network, (batch, keys) = trainer.new_network(), trainer.batcher.collate(examples)
    with RefusingFloat64():
        total_loss(network(batch.to(network.device)), batch, keys).backward()


def test_processes_wait_hours_for_the_first(monkeypatch):
    monkeypatch.setattr(torch, "set_num_threads", lambda count: None)
    assert launch.start(Schedule()).init_handler.to_kwargs()["timeout"] > timedelta(hours=12)
