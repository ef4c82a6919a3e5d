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
from train.reader.abilities import Protection
from train.reader.examples import Batcher, KeyedExample, Keys
from train.reader.losses import total_loss
from train.reader.predictions import ScoredExample, predict
from train.reader.starting_point import StartingPoint
from train.reader.warm_start import WarmStart
from train.recipe import ReaderRecipe

# On fixed states these start at their best linear fit, or a checkpoint's, so they take the encoder's learning rate.
LINEAR_HEADS = ("head.score.", "truth.", "verdict.")
LENGTH_CLASS = 16  # pieces; a batch mixes the stories of one class


class ReaderTrainer:
    def __init__(
        self, recipe: ReaderRecipe, accelerator: Accelerator, progress: Progress, start: StartingPoint | None = None
    ) -> None:
        """Training goes on from those tensors of `start` that fit the recipe's network. `left_out` names the others."""
        self.recipe, self.accelerator, self._progress, self._start = recipe, accelerator, progress, start
        self.protection = Protection()
        self._frozen_encoder: Encoder | None = None
        self._inherited: dict[str, Tensor] = {}
        with accelerator.main_process_first():
            network = self.new_network()
            self.batcher = Batcher(network)
        self._warm_start = WarmStart(self.batcher, recipe)
        self.left_out: list[str] = []
        self.trained: list[str] = []  # the inherited tensors that still mean what they did
        if start is not None:
            shapes = {name: each.shape for name, each in own_tensors(network).items()}
            self._inherited = {name: each for name, each in start.tensors.items() if shapes.get(name) == each.shape}
            self.left_out = sorted(start.tensors.keys() - self._inherited.keys())
            if start.reads_like(recipe.model):
                self.trained = list(self._inherited)
            else:
                self._inherited |= Calibration().state_dict(prefix="calibration.")

    def is_new(self, example: KeyedExample) -> bool:
        """Whether it can be held out, because the starting weights have not trained on its story."""
        return self._start is None or not self._start.may_have_seen(example.item.story)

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
            encoder.drops_out &= self.recipe.encoder_dropout
        network = Network(config, encoder, load_lexicon())
        network.load_state_dict(self._inherited, strict=False)
        return network.to(device)

    def fit(self, examples: Sequence[KeyedExample], label: str) -> Network:
        network = self.new_network()
        examples, dev = self.split_off_dev(examples)
        penalties: list[tuple[nn.Linear, Tensor]] = []
        if self.batcher.states is not None and self._start is None:
            penalties = self._warm_start(network, examples)

        def loss(prepared: nn.Module, drawn: tuple[Batch, Keys]) -> Tensor:
            batch, keys = drawn
            penalty = sum((strength * head.weight.square()).sum() for head, strength in penalties)
            scores, keys = self.protection.hide_verdicts(prepared(batch), keys)
            return total_loss(scores, batch, keys) + penalty

        score = (lambda: self._score(network, dev)) if dev else None
        slow = loop.ENCODER if self.batcher.states is None else LINEAR_HEADS
        task = loop.Task(label, self._group(examples), self.batcher.collate, loss, score, slow)
        schedule, names = self.recipe.training, [name for name, _ in network.named_parameters()]
        frozen = [*schedule.frozen, *(name for name in names if loop.is_within(name, self.protection.modules))]
        loop.fit(network, task, schedule.model_copy(update={"frozen": frozen}), self.accelerator, self._progress)
        if not self.recipe.keep_match:
            nn.init.zeros_(network.head.query.weight)
        return network

    def predict(self, network: Network, examples: Sequence[KeyedExample]) -> list[ScoredExample]:
        return predict(network, examples, self.batcher, self.accelerator)

    def split_off_dev(self, examples: Sequence[KeyedExample]) -> tuple[Sequence[KeyedExample], list[KeyedExample]]:
        """The examples to train on, and those to choose the best epoch on. A share of under one story is none."""
        stories = [each.item.origin for each in examples]
        parts = round(1 / self.recipe.dev_share) if self.recipe.dev_share else 0
        if not 0 < parts <= len(set(stories)):
            return examples, []
        folds = assign_folds(stories, parts)
        pairs = [(each, not fold and self.is_new(each)) for each, fold in zip(examples, folds, strict=True)]
        return [each for each, is_dev in pairs if not is_dev], [each for each, is_dev in pairs if is_dev]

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
