"""Train and score a network on multiple-choice questions."""

import logging
import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object, set_seed
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from fsr.language.lexicon import load_lexicon
from fsr.model.batch import Batch
from fsr.model.devices import encoder_dtype
from fsr.model.encoders import load_encoder
from fsr.model.networks import Network, build_network
from fsr.scoring import Accuracy
from train import loop
from train.controls import CONTROLS
from train.datasets import Corpus, assign_folds
from train.examples import Batcher, KeyedExample
from train.recipe import ChoiceRecipe
from train.report import ChoiceReport, Effect
from train.warm_start import warm_start

Probabilities = list[float]

logger = logging.getLogger(__name__)


class ChoiceTrainer:
    def __init__(self, recipe: ChoiceRecipe, accelerator: Accelerator) -> None:
        self.recipe = recipe
        self.accelerator = accelerator
        config = recipe.model.encoder
        with accelerator.main_process_first():
            dtype = encoder_dtype(accelerator.device, frozen=config.frozen)
            self._encoder = load_encoder(config, dtype=dtype)
        self.batcher = Batcher(self._new_network())

    def run(self, corpus: Corpus) -> tuple[Network, ChoiceReport]:
        """Cross-validate if the recipe asks, fit on all training questions, then test if it asks."""
        examples = self.batcher.prepare(corpus.train, self.accelerator)
        report = ChoiceReport(recipe=self.recipe, source=corpus.source, questions=len(examples))
        if self.recipe.folds:
            self._cross_validate(examples, report)
        network = self.fit(examples, "Training")
        for name, items in corpus.tests.items() if self.recipe.test else ():
            held_out = self.batcher.prepare(items, self.accelerator)
            report.add_score(name, _accuracy(held_out, self.predict(network, held_out)))
        return network, report

    def fit(self, examples: Sequence[KeyedExample], label: str) -> Network:
        network = self._new_network()
        penalty = torch.zeros(())
        if self.batcher.states is not None:
            penalty = warm_start(network, examples, self.batcher.states, penalty=self.recipe.score_penalty)

        def loss(prepared: nn.Module, batch: Batch) -> Tensor:
            assert batch.keys is not None
            scores = prepared(batch).scores
            weights = network.head.score.weight
            return cross_entropy(scores, batch.keys) + (penalty.to(weights.device) * weights.square()).sum()

        loop.fit(
            network,
            [[examples[index] for index in group] for group in self._group(examples)],
            collate=self.batcher.collate,
            loss=loss,
            schedule=self.recipe.training,
            accelerator=self.accelerator,
            label=label,
        )
        return network

    def predict(self, network: Network, examples: Sequence[KeyedExample]) -> list[Probabilities]:
        """Each process answers its own share, so no question is padded in and counted twice."""
        found: list[tuple[int, Probabilities]] = []
        for group in self._group(examples)[self.accelerator.process_index :: self.accelerator.num_processes]:
            batch = self.batcher.collate([examples[index] for index in group]).to(self.accelerator.device)
            with torch.no_grad():
                rows = network(batch).scores.softmax(dim=-1)
            found += [
                (index, row[real].tolist()) for index, row, real in zip(group, rows, batch.is_option, strict=True)
            ]
        return [probabilities for _, probabilities in sorted(gather_object(found))]

    def _cross_validate(self, examples: Sequence[KeyedExample], report: ChoiceReport) -> None:
        folds = assign_folds([example.item.story for example in examples], self.recipe.folds)
        generator = random.Random(self.recipe.training.seed)
        scored: list[KeyedExample] = []
        plain: list[Probabilities] = []
        controlled: dict[str, list[Probabilities]] = defaultdict(list)
        for fold in range(self.recipe.folds):
            held_out = [example for example, own in zip(examples, folds, strict=True) if own == fold]
            rest = [example for example, own in zip(examples, folds, strict=True) if own != fold]
            network = self.fit(rest, f"Fold {fold + 1} of {self.recipe.folds}")
            scored += held_out
            plain += self.predict(network, held_out)
            logger.info("So far: %s", _accuracy(scored, plain))
            for name, shuffle in CONTROLS.items():
                shuffled = [replace(example, analyses=shuffle(example.analyses, generator)) for example in held_out]
                controlled[name] += self.predict(network, shuffled)
        report.add_score("cross-validated", _accuracy(scored, plain))
        for name, changed in controlled.items():
            report.effects[name] = Effect.between(plain, changed, _accuracy(scored, changed))

    def _new_network(self) -> Network:
        set_seed(self.recipe.training.seed)
        encoder = self._encoder if self._encoder.config.frozen else load_encoder(self._encoder.config)
        return build_network(self.recipe.model, encoder, load_lexicon()).to(self.accelerator.device)

    def _group(self, examples: Sequence[KeyedExample]) -> list[list[int]]:
        return loop.group_by_length([len(example.windows[0]) for example in examples], self.recipe.training.batch_size)


def _accuracy(examples: Sequence[KeyedExample], predictions: Sequence[Probabilities]) -> Accuracy:
    right = sum(row.index(max(row)) == example.key for example, row in zip(examples, predictions, strict=True))
    return Accuracy(right, len(examples))
