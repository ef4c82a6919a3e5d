"""A reader's whole run: cross-validate, calibrate, train on everything, and test."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from accelerate import Accelerator

from fsr.language.annotator import Annotator
from fsr.model.calibration import Calibration
from fsr.model.checkpoint import find_checkpoint, load_checkpoint
from fsr.model.networks import Network
from fsr.paths import write_atomically
from fsr.reader import Reader
from fsr.types import Item
from train.data.datasets import Corpus, assign_folds
from train.data.selection import choose_items
from train.progress import Progress
from train.reader.calibration import calibrate
from train.reader.controls import CONTROLS
from train.reader.evaluation import Outcome, answer_all, count_withheld, score_outcomes
from train.reader.examples import KeyedExample
from train.reader.predictions import ScoredExample
from train.reader.report import Effect, ReaderReport
from train.reader.trainer import ReaderTrainer
from train.recipe import ReaderRecipe

MADE = "rule-made"


class ReaderRun:
    """`outcomes` holds what became of each held-out question, under its set's name."""

    def __init__(
        self, recipe: ReaderRecipe, corpora: Sequence[Corpus], accelerator: Accelerator, progress: Progress
    ) -> None:
        self.corpora, self.accelerator, self._progress = corpora, accelerator, progress
        with accelerator.main_process_first():
            chosen = {corpus.source.name: choose_items(corpus, recipe) for corpus in corpora}
        kinds = {bool(item.question.options) for own, _ in chosen.values() for item in own}
        heads = {"judges_options": True in kinds, "open_questions": False in kinds}
        self.recipe = recipe.model_copy(update={"model": recipe.model.model_copy(update=heads)})
        start = recipe.start_from and load_checkpoint(find_checkpoint(recipe.start_from), accelerator.device)
        self.trainer = ReaderTrainer(self.recipe, accelerator, progress, start or None)
        self._sets = {name: [self._prepare(items) for items in pair] for name, pair in chosen.items()}
        self.outcomes: dict[str, list[Outcome]] = {}
        counts = {name: len(own) for name, (own, _) in self._sets.items()}
        made = sum(len(made) for _, made in self._sets.values())
        self.report = ReaderReport(
            recipe=self.recipe,
            sources=[corpus.source for corpus in corpora],
            questions=counts | ({MADE: made} if made else {}),
            processes=accelerator.num_processes,
        )

    def train(self) -> Network:
        calibration = self.cross_validate() if self.recipe.folds else Calibration()
        everything = [each for pair in self._sets.values() for examples in pair for each in examples]
        network = self.trainer.fit(everything, "Training")
        network.calibration.load_state_dict(calibration.state_dict())
        if dev := self.trainer.split_off_dev(everything)[1]:
            self._record("Held-out stories", _outcomes(self.trainer.predict(network, dev), calibration.double()))
        return network

    def test(self, network: Network) -> None:
        reader = Reader(network, Annotator(self.accelerator.device))
        for corpus in self.corpora:
            for name, items in corpus.tests.items():
                self._record(name, answer_all(reader, items, name, self.accelerator, self._progress))

    def save_predictions(self, folder: Path) -> None:
        """For each test set of open questions, the file that SQuAD's own script reads."""
        for name in (name for corpus in self.corpora for name in corpus.tests):
            answers = {
                each.item.id: each.answer or ""
                for each in self.outcomes.get(name, ())
                if not each.item.question.options
            }
            if answers:
                write_atomically(
                    folder / f"predictions-{name.lower().replace(' ', '-')}.json", json.dumps(answers).encode()
                )

    def cross_validate(self) -> Calibration:
        """The calibration is fitted on the folds' held-out answers."""
        found: dict[str, list[ScoredExample]] = defaultdict(list)
        controlled: dict[str, list[tuple[ScoredExample, ScoredExample]]] = defaultdict(list)
        for fold in range(self.recipe.folds):
            network, held_out = self._fit_without(fold)
            predictions = self.trainer.predict(network, [example for _, example in held_out])
            for (label, _), prediction in zip(held_out, predictions, strict=True):
                found[label].append(prediction)
            plain = [
                each
                for (label, example), each in zip(held_out, predictions, strict=True)
                if example.option_count and not label.endswith(MADE)
            ]
            for control in CONTROLS:
                shuffled = [replace(each.example, control=control) for each in plain]
                controlled[control] += zip(plain, self.trainer.predict(network, shuffled), strict=True)
        calibration = calibrate([each for predictions in found.values() for each in predictions])
        for label, predictions in sorted(found.items()):
            self._record(label, _outcomes(predictions, calibration))
        for name, pairs in controlled.items():
            if pairs:
                self.report.effects[name] = Effect.between(pairs, calibration)
        return calibration

    def hold_out(self, fold: int) -> list[Outcome]:
        """What becomes of one fold's own questions, uncalibrated."""
        network, held_out = self._fit_without(fold)
        predictions = self.trainer.predict(network, [each for label, each in held_out if not label.endswith(MADE)])
        return _outcomes(predictions, Calibration().double())

    def _fit_without(self, fold: int) -> tuple[Network, list[tuple[str, KeyedExample]]]:
        """Also that fold's questions, each with its set's name. Folds split a data set by story, article or tale."""
        rest, held_out = [], []
        for name, (own, made) in self._sets.items():
            labels = [f"{name}, cross-validated"] * len(own) + [f"{name}, {MADE}"] * len(made)
            folds = assign_folds([each.item.source or each.item.story for each in own + made], self.recipe.folds)
            for own_fold, label, example in zip(folds, labels, own + made, strict=True):
                if own_fold == fold:
                    held_out.append((label, example))
                else:
                    rest.append((own_fold, example))
        examples = [example for _, example in sorted(rest, key=lambda pair: pair[0])]
        return self.trainer.fit(examples, f"Fold {fold + 1} of {self.recipe.folds}"), held_out

    def _prepare(self, items: Sequence[Item]) -> list[KeyedExample]:
        examples = self.trainer.batcher.prepare(items, self.accelerator) if items else []
        return [replace(each, control=self.recipe.control) for each in examples]

    def _record(self, name: str, outcomes: list[Outcome]) -> None:
        self.outcomes[name] = outcomes
        self.report.add_scores(score_outcomes(name, outcomes), count_withheld(name, outcomes))


def _outcomes(predictions: Sequence[ScoredExample], calibration: Calibration) -> list[Outcome]:
    return [Outcome.of(each.example.item, each.result(calibration)) for each in predictions]
