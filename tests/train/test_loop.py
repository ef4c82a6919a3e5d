import random
from copy import deepcopy
from pathlib import Path

import pytest
import torch
from accelerate import Accelerator
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch import nn

from fsr import InputError
from fsr.nn.storage import own_tensors
from train import loop
from train.progress import Progress
from train.recipe import Schedule


def jitter(group):
    """Augmentation draws from Python's generator, as the frame parser's does."""
    return torch.tensor(group) + random.random()


def train(progress, *, killed_at=None, score=None, patience=None):
    """Ten items for three epochs, with dropout and augmentation. Returns the weights, and each batch with its loss."""
    torch.manual_seed(0)
    network, seen = nn.Sequential(nn.Linear(1, 8), nn.Dropout(0.5), nn.Linear(8, 1)), []

    def loss(prepared, batch):
        if len(seen) == killed_at:
            raise KeyboardInterrupt
        value = (prepared(batch) - batch).square().mean()
        seen.append((batch.tolist(), value.item()))
        return value

    groups = [[[float(item)], [item + 1.0]] for item in range(0, 10, 2)]
    task = loop.Task("stage", groups, jitter, loss, score and (lambda: score(network)))
    loop.fit(
        network,
        task,
        Schedule(epochs=3, learning_rate=0.05, save_seconds=0, patience=patience),
        Accelerator(),
        progress,
    )
    return nn.utils.parameters_to_vector(network.parameters()), seen


def test_a_killed_run_goes_on_exactly(tmp_path):
    weights, seen = train(Progress(tmp_path, "unbroken"))
    assert seen[:5] != seen[5:10]
    with pytest.raises(KeyboardInterrupt):
        train(Progress(tmp_path), killed_at=7)
    resumed, rest = train(Progress(tmp_path))
    assert (rest, torch.equal(resumed, weights)) == (seen[7:], True)


def test_a_save_cut_short_leaves_the_last_good_one(tmp_path, monkeypatch):
    progress, open_file = Progress(tmp_path), Path.open
    progress.save("stage", {"step": 1})

    def write_a_little(path, mode):
        with open_file(path, mode) as file:
            file.write(b"PK")
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "open", write_a_little)
    with pytest.raises(KeyboardInterrupt):
        progress.save("stage", {"step": 2})
    assert progress.load("stage") == {"step": 1}


def test_the_best_epoch_is_kept(tmp_path):
    by_epoch = []

    def score(network):
        by_epoch.append(nn.utils.parameters_to_vector(network.parameters()))
        return [0.1, 0.9, 0.5][len(by_epoch) - 1]

    weights, _ = train(Progress(tmp_path), score=score)
    assert [torch.equal(weights, each) for each in by_epoch] == [False, True, False]


def test_training_stops_early_and_stays_stopped(tmp_path):
    scores = iter([0.9, 0.5])
    weights, seen = train(Progress(tmp_path), score=lambda _: next(scores), patience=1)
    again, more = train(Progress(tmp_path), score=lambda _: next(scores), patience=1)
    assert (len(seen), more, torch.equal(weights, again)) == (10, [], True)


def test_frozen_modules_stay_as_they_are_and_are_still_saved(tmp_path):
    network = nn.Sequential(nn.Linear(1, 2), nn.Linear(2, 1))
    before = deepcopy(network.state_dict())
    task = loop.Task("Fit", [[[1.0]]], torch.tensor, lambda prepared, batch: prepared(batch).square().sum())
    loop.fit(network, task, Schedule(frozen=["0", "1.bias"]), Accelerator(), Progress(tmp_path))
    after = own_tensors(network)
    assert [name for name, old in before.items() if not torch.equal(old, after[name])] == ["1.weight"]
    with pytest.raises(InputError, match="names 2"):
        loop.fit(network, task, Schedule(frozen=["2"]), Accelerator(), Progress(tmp_path))


def test_a_tracker_gets_every_steps_loss(tmp_path):
    accelerator = Accelerator(log_with=["tensorboard"], project_dir=tmp_path)
    accelerator.init_trackers("run")
    task = loop.Task("Fit", [[[1.0]], [[2.0]]], torch.tensor, lambda prepared, batch: prepared(batch).square().sum())
    loop.fit(nn.Linear(1, 1), task, Schedule(epochs=2), accelerator, Progress(tmp_path))
    accelerator.trackers[0].finish()
    assert [event.step for event in EventAccumulator(str(tmp_path / "run")).Reload().Scalars("Fit/loss")] == [
        0,
        1,
        2,
        3,
    ]
