"""Time the trainer beside a plain float32 loop, on the same network, questions and batch size.

accelerate launch --mixed_precision bf16 -m tests.benchmarks.training DATA [RECIPE [KEY=VALUE ...]]
"""

import argparse
import random
import time
from pathlib import Path

import torch
from accelerate.utils import send_to_device

from train import loop
from train.data.datasets import load_corpora
from train.launch import start
from train.progress import Progress
from train.reader.losses import total_loss
from train.reader.trainer import ReaderTrainer
from train.recipe import load_recipe

WARM_UP = 10  # batches


class Clock:
    """A batch's loss, which notes when each batch began."""

    def __init__(self):
        self.marks = []

    def __call__(self, network, drawn):
        batch, keys = drawn
        self.marks.append((time.perf_counter(), len(keys.options)))
        return total_loss(network(batch), batch, keys)

    @property
    def questions_a_second(self):
        times, counts = zip(*self.marks[WARM_UP:], strict=True)
        return sum(counts[:-1]) / (times[-1] - times[0])


def plain(trainer, examples, loss):
    """Shuffled batches, made in the same process, and torch's defaults."""
    network, schedule = trainer.new_network().train(), trainer.recipe.training
    optimizer = torch.optim.AdamW([each for each in network.parameters() if each.requires_grad], 2e-5)
    for number, first in enumerate(range(0, len(examples), schedule.batch_size), start=1):
        drawn = trainer.batcher.collate(examples[first : first + schedule.batch_size])
        loss(network, send_to_device(drawn, network.device)).backward()
        if number % schedule.accumulation == 0:
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()


def ours(trainer, examples, loss):
    task, progress = loop.Task("Timing", trainer._group(examples), trainer.batcher.collate, loss), Progress(time.time())
    loop.fit(trainer.new_network(), task, trainer.recipe.training, trainer.accelerator, progress)
    progress.forget()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("recipe", nargs="?", default="ssag-net")
    parser.add_argument("overrides", nargs="*")
    parser.add_argument("--questions", type=int, default=600)
    arguments = parser.parse_args()
    recipe = load_recipe(arguments.recipe, [*arguments.overrides, "training.epochs=1"])
    accelerator = start(recipe.training)
    items = [item for corpus in load_corpora(recipe.data, arguments.data) for item in corpus.train]
    trainer = ReaderTrainer(recipe, accelerator, Progress())
    examples = trainer.batcher.prepare(random.Random(0).sample(items, arguments.questions), accelerator)
    for run in (plain, ours, ours, plain):
        run(trainer, examples, clock := Clock())
        print(f"{run.__name__}: {clock.questions_a_second:.1f} questions a second", flush=True)
