"""Train a reader's network, on questions with options, open ones, or both."""

import random
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import Tensor, nn

from fsr.language.lexicon import load_lexicon
from fsr.model.batch import Batch
from fsr.model.calibration import Calibration
from fsr.model.networks import Network, build_network
from fsr.nn.encoders import Encoder, load_encoder
from fsr.nn.padding import NONE
from fsr.nn.storage import own_tensors
from fsr.worksheets.marking import mark
from train import loop
from train.data.datasets import assign_folds
from train.progress import Progress
from train.reader.examples import Batcher, KeyedExample, Targets
from train.reader.losses import span_loss, total_loss
from train.reader.predictions import Prediction, predict
from train.reader.warm_start import WarmStart
from train.recipe import ReaderRecipe

SPAN_BATCH_SIZE, SPAN_LEARNING_RATE, SPAN_WEIGHT_DECAY = 16, 1e-3, 0.1


class ReaderTrainer:
    def __init__(
        self, recipe: ReaderRecipe, accelerator: Accelerator, progress: Progress, start: Network | None = None
    ) -> None:
        """With `start`, training goes on from those of its tensors that the recipe's network has too."""
        self.recipe, self.accelerator, self._progress = recipe, accelerator, progress
        self._start = {} if start is None else own_tensors(start)
        self._frozen_encoder: Encoder | None = None
        with accelerator.main_process_first():
            self.batcher = Batcher(self.new_network())
        self._warm_start = WarmStart(self.batcher, recipe)

    def new_network(self) -> Network:
        config, device = self.recipe.model, self.accelerator.device
        set_seed(self.recipe.training.seed)
        if config.has_fixed_states:
            encoder = self._frozen_encoder = self._frozen_encoder or load_encoder(config.encoder, device)
        else:  # gradients pass through it
            encoder = load_encoder(config.encoder, device, "float32")
        network = build_network(config, encoder, load_lexicon())
        own = own_tensors(network)
        shared = {name: each for name, each in self._start.items() if name in own and own[name].shape == each.shape}
        network.load_state_dict(shared | Calibration().state_dict(prefix="calibration."), strict=False)
        return network.to(device)

    def fit(self, examples: Sequence[KeyedExample], label: str) -> Network:
        network = self.new_network()
        examples, dev = self.split_off_dev(examples)
        penalties: list[tuple[nn.Linear, Tensor]] = []
        if self.batcher.states is not None and not self._start:
            penalties = self._warm_start(network, examples)
            self._fit_span_head(network, [each for each in examples if each.span[0] != NONE], label)

        def loss(prepared: nn.Module, drawn: tuple[Batch, Targets]) -> Tensor:
            batch, targets = drawn
            penalty = sum((strength * head.weight.square()).sum() for head, strength in penalties)
            return total_loss(prepared(batch), targets, batch.is_option) + penalty

        score = (lambda: self._score(network, dev)) if dev else None
        task = loop.Task(label, self._group(examples), self.batcher.collate, loss, score)
        loop.fit(network, task, self.recipe.training, self.accelerator, self._progress)
        return network

    def predict(self, network: Network, examples: Sequence[KeyedExample]) -> list[Prediction]:
        return predict(network, examples, self.batcher, self.accelerator)

    def _fit_span_head(self, network: Network, examples: Sequence[KeyedExample], label: str) -> None:
        """Alone it trains several times as fast as under the branches, and it needs more epochs than they do."""
        if network.span is None or not examples:
            return

        def collate(group: Sequence[KeyedExample]) -> tuple[Tensor, Tensor, Tensor]:
            states, layout = self.batcher.load(group)
            return states, layout.pieces.parts, Targets.of(group).spans

        def loss(head: nn.Module, drawn: Any) -> Tensor:
            states, parts, spans = drawn
            return span_loss(head(network.standardise(states), parts), spans)

        changes = {
            "epochs": self.recipe.span_epochs,
            "max_steps": None,
            "learning_rate": SPAN_LEARNING_RATE,
            "weight_decay": SPAN_WEIGHT_DECAY,
        }
        mixed = random.Random(self.recipe.training.seed).sample(examples, len(examples))
        groups = loop.group_by_length([each.story_pieces for each in mixed], SPAN_BATCH_SIZE)
        task = loop.Task(f"{label}, span head", [[mixed[index] for index in group] for group in groups], collate, loss)
        loop.fit(network.span, task, self.recipe.training.model_copy(update=changes), self.accelerator, self._progress)

    def split_off_dev(self, examples: Sequence[KeyedExample]) -> tuple[Sequence[KeyedExample], list[KeyedExample]]:
        if not self.recipe.dev_share:
            return examples, []
        folds = assign_folds(
            [each.item.source or each.item.story for each in examples], round(1 / self.recipe.dev_share)
        )
        pairs = list(zip(examples, folds, strict=True))
        return [each for each, fold in pairs if fold], [each for each, fold in pairs if not fold]

    def _score(self, network: Network, examples: Sequence[KeyedExample]) -> float:
        plain = Calibration().double()
        marks = [mark(each.example.item, each.result(plain)) for each in self.predict(network, examples)]
        return fmean(each.f1 for each in marks if each is not None)

    def _group(self, examples: Sequence[KeyedExample]) -> list[list[KeyedExample]]:
        """By the story's length, so a story's questions share a batch, and with it the work on its frames."""
        examples = sorted(examples, key=lambda each: each.item.story)
        groups = loop.group_by_length([each.story_pieces for each in examples], self.recipe.training.batch_size)
        return [[examples[index] for index in group] for group in groups]
