"""Train a reader's network, on questions with options, open ones, or both."""

import random
from collections.abc import Sequence
from statistics import fmean

from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import Tensor, nn

from fsr.language.lexicon import load_lexicon
from fsr.model.batch import Batch
from fsr.model.calibration import Calibration
from fsr.model.networks import Network
from fsr.nn.encoders import Encoder, load_encoder
from fsr.nn.storage import own_tensors
from fsr.worksheets.marking import mark
from train import loop
from train.data.datasets import assign_folds
from train.progress import Progress
from train.reader.examples import Batcher, KeyedExample, Keys
from train.reader.losses import total_loss
from train.reader.predictions import ScoredExample, predict
from train.reader.warm_start import WarmStart
from train.recipe import ReaderRecipe

# On fixed states these start at their best linear fit, or a checkpoint's, so they take the encoder's learning rate.
LINEAR_HEADS = ("head.score.", "truth.", "verdict.")
LENGTH_CLASS = 16  # pieces; a batch mixes the stories of one class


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

    def reseed(self, seed: int) -> None:
        """Give later fits another seed than the recipe's."""
        self.recipe = self.recipe.model_copy(
            update={"training": self.recipe.training.model_copy(update={"seed": seed})}
        )

    def new_network(self) -> Network:
        config, device = self.recipe.model, self.accelerator.device
        set_seed(self.recipe.training.seed)
        if config.has_fixed_states:
            encoder = self._frozen_encoder = self._frozen_encoder or load_encoder(config.encoder, device)
        else:  # gradients pass through it
            encoder = load_encoder(config.encoder, device, "float32")
        network = Network(config, encoder, load_lexicon())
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

        def loss(prepared: nn.Module, drawn: tuple[Batch, Keys]) -> Tensor:
            batch, keys = drawn
            penalty = sum((strength * head.weight.square()).sum() for head, strength in penalties)
            return total_loss(prepared(batch), batch, keys) + penalty

        score = (lambda: self._score(network, dev)) if dev else None
        slow = loop.ENCODER if self.batcher.states is None else LINEAR_HEADS
        task = loop.Task(label, self._group(examples), self.batcher.collate, loss, score, slow)
        loop.fit(network, task, self.recipe.training, self.accelerator, self._progress)
        if not self.recipe.keep_match:
            nn.init.zeros_(network.head.query.weight)
        return network

    def predict(self, network: Network, examples: Sequence[KeyedExample]) -> list[ScoredExample]:
        return predict(network, examples, self.batcher, self.accelerator)

    def split_off_dev(self, examples: Sequence[KeyedExample]) -> tuple[Sequence[KeyedExample], list[KeyedExample]]:
        """The examples to train on, and those to choose the best epoch on. A share of under one story is none."""
        stories = [each.item.source or each.item.story for each in examples]
        parts = round(1 / self.recipe.dev_share) if self.recipe.dev_share else 0
        if not 0 < parts <= len(set(stories)):
            return examples, []
        folds = assign_folds(stories, parts)
        pairs = list(zip(examples, folds, strict=True))
        return [each for each, fold in pairs if fold], [each for each, fold in pairs if not fold]

    def _score(self, network: Network, examples: Sequence[KeyedExample]) -> float:
        plain = Calibration().double()
        marks = [mark(each.example.item, each.result(plain)) for each in self.predict(network, examples)]
        return fmean(each.f1 for each in marks if each is not None)

    def _group(self, examples: Sequence[KeyedExample]) -> list[list[KeyedExample]]:
        """Batches of like length, which need little padding."""
        mixed = random.Random(self.recipe.training.seed).sample(examples, len(examples))
        lengths = [each.story_pieces // LENGTH_CLASS for each in mixed]
        return [
            [mixed[index] for index in group]
            for group in loop.group_by_length(lengths, self.recipe.training.batch_size)
        ]
