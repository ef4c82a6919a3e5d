"""A reader's whole run: cross-validate, calibrate, train on everything, and test."""

import json
import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from accelerate import Accelerator

from fsr.errors import InputError
from fsr.language.annotator import Annotator
from fsr.model.calibration import Calibration
from fsr.model.networks import Network
from fsr.paths import write_atomically
from fsr.reader import Reader
from fsr.types import Item
from train.data.datasets import Corpus, assign_folds
from train.data.selection import choose_items
from train.progress import Progress
from train.reader.abilities import Protection, check_inheritance, choose_heads
from train.reader.calibration import calibrate
from train.reader.decoder_stage import DecoderStage
from train.reader.evaluation import MarkedAnswer, answer_all, count_explained, count_withheld, score_by_kind
from train.reader.examples import KeyedExample
from train.reader.predictions import ScoredExample, mark_predictions
from train.reader.report import ReaderReport
from train.reader.starting_point import StartingPoint, extend_history
from train.reader.trainer import ReaderTrainer
from train.recipe import ReaderRecipe

MADE = "rule-made"

logger = logging.getLogger(__name__)


class ReaderRun:
    """Trains one recipe on its data. `answers` holds the marked answers to held-out questions, by set."""

    def __init__(
        self, recipe: ReaderRecipe, corpora: Sequence[Corpus], accelerator: Accelerator, progress: Progress
    ) -> None:
        self.corpora, self.accelerator, self._progress = corpora, accelerator, progress
        with accelerator.main_process_first():
            chosen = {corpus.source.name: choose_items(corpus, recipe) for corpus in corpora}
            start = StartingPoint(recipe.start_from) if recipe.start_from else None
        items = [item for own, _ in chosen.values() for item in own]
        kinds = {bool(item.question.options) for item in items}
        asked = {"judges_options": True in kinds, "open_questions": False in kinds}
        self.recipe = recipe.model_copy(update={"model": choose_heads(recipe.model, asked, start)})
        self.trainer = ReaderTrainer(self.recipe, accelerator, progress, start)
        if start:
            check_inheritance(start, self.recipe.model, asked, self.trainer.left_out)
        self._sets = {name: [self._prepare(items) for items in pair] for name, pair in chosen.items()}
        self.trainer.protection = Protection.of(self.trainer.trained, self._everything)
        if start and (seen := sum(not self.trainer.is_new(each) for each in self._everything)):
            logger.warning("%d questions are never held out, since %s may have trained on them.", seen, start.name)
        self.answers: dict[str, list[MarkedAnswer]] = {}
        counts = {name: len(own) for name, (own, _) in self._sets.items()}
        made = sum(len(made) for _, made in self._sets.values())
        stories = (each.item.story for each in self._everything)
        self.report = ReaderReport(
            recipe=self.recipe,
            questions=counts | ({MADE: made} if made else {}),
            processes=accelerator.num_processes,
            start_checksum=start.checksum if start else None,
            **dict(extend_history(start, [corpus.source for corpus in corpora], stories)),
        )

    def train(self) -> Network:
        """Without cross-validation, the network keeps the calibration that it starts with."""
        can_validate = self.recipe.folds and any(map(self.trainer.is_new, self._everything))
        found = self.cross_validate() if can_validate else {}
        network = self.trainer.fit(self._everything, "Training")
        if found:
            self._calibrate(network, found)
        elif dev := self.trainer.split_off_dev(self._everything)[1]:
            self._record("Held-out stories", mark_predictions(self.trainer.predict(network, dev), network.calibration))
        if network.decoder is not None and not any(name.startswith("decoder.") for name in self.trainer.trained):
            self._fit_decoder(network, found)
        return network

    def test(self, network: Network) -> None:
        reader = Reader(network, Annotator(self.accelerator.device))
        for corpus in self.corpora:
            for name, items in corpus.tests.items():
                self._record(name, answer_all(reader, items, name, self.accelerator, self._progress))

    def save_predictions(self, folder: Path) -> None:
        """For each test set of open questions, the file that SQuAD's own script reads."""
        for name in (name for corpus in self.corpora for name in corpus.tests):
            by_id = {
                each.item.id: each.answer or "" for each in self.answers.get(name, ()) if not each.item.question.options
            }
            if by_id:
                write_atomically(
                    folder / f"predictions-{name.lower().replace(' ', '-')}.json", json.dumps(by_id).encode()
                )

    def cross_validate(self) -> dict[str, list[ScoredExample]]:
        """The folds' held-out answers, by set."""
        found: dict[str, list[ScoredExample]] = defaultdict(list)
        for fold in range(self.recipe.folds):
            network, held_out = self._fit_without(fold)
            predictions = self.trainer.predict(network, [example for _, example in held_out])
            for (label, _), prediction in zip(held_out, predictions, strict=True):
                found[label].append(prediction)
        return found

    def hold_out(self, fold: int, extra: Sequence[Item] = ()) -> list[MarkedAnswer]:
        """Train on the other folds, and answer this fold's own questions and the `extra` ones, uncalibrated."""
        if not any(map(self.trainer.is_new, self._everything)):
            raise InputError(f"No story can be held out, since {self.recipe.start_from} may have trained on them all.")
        network, held_out = self._fit_without(fold)
        examples = [each for label, each in held_out if not label.endswith(MADE)] + self._prepare(extra)
        return mark_predictions(self.trainer.predict(network, examples), Calibration())

    def answer_tests(self) -> dict[str, list[MarkedAnswer]]:
        """Train on everything, and answer each test set from the caches, uncalibrated."""
        network = self.trainer.fit(self._everything, f"Seed {self.trainer.recipe.training.seed}")
        return {
            name: mark_predictions(self.trainer.predict(network, self._prepare(items)), Calibration())
            for corpus in self.corpora
            for name, items in corpus.tests.items()
        }

    def _calibrate(self, network: Network, found: dict[str, list[ScoredExample]]) -> None:
        calibration = calibrate([each for predictions in found.values() for each in predictions], network.calibration)
        network.calibration.load_state_dict(calibration.state_dict())
        for label, predictions in sorted(found.items()):
            self._record(label, mark_predictions(predictions, calibration))

    def _fit_decoder(self, network: Network, found: dict[str, list[ScoredExample]]) -> None:
        """Without held-out answers nothing says how far to trust the decoder, so the network goes without it."""
        if not found:
            logger.info(
                "The decoder is left out, since only cross-validation can calibrate it. Set folds=5 to keep it."
            )
            network.decoder, network.config = None, network.config.model_copy(update={"decoder": False})
            return
        stage = DecoderStage(network, self.trainer, [item for corpus in self.corpora for item in corpus.train])
        stage.teach(self._progress)
        own, made = (
            [each for label in found if label.endswith(MADE) == is_made for each in found[label]]
            for is_made in (False, True)
        )
        stage.calibrate(own, made)

    @property
    def _everything(self) -> list[KeyedExample]:
        return [each for pair in self._sets.values() for examples in pair for each in examples]

    def _fit_without(self, fold: int) -> tuple[Network, list[tuple[str, KeyedExample]]]:
        """Train on the other folds. Returns the network, and this fold's questions with their sets' names.

        Folds split a data set by story, article or tale. One that the starting weights trained on is never held out.
        """
        rest, held_out = [], []
        seen = {each.item.origin for each in self._everything if not self.trainer.is_new(each)}
        for name, (own, made) in self._sets.items():
            labels = [f"{name}, cross-validated"] * len(own) + [f"{name}, {MADE}"] * len(made)
            folds = assign_folds([each.item.origin for each in own + made], self.recipe.folds)
            for own_fold, label, example in zip(folds, labels, own + made, strict=True):
                if own_fold != fold or example.item.origin in seen:
                    rest.append((own_fold, example))
                else:
                    held_out.append((label, example))
        examples = [example for _, example in sorted(rest, key=lambda pair: pair[0])]
        return self.trainer.fit(examples, f"Fold {fold + 1} of {self.recipe.folds}"), held_out

    def _prepare(self, items: Sequence[Item]) -> list[KeyedExample]:
        return self.trainer.batcher.prepare(items, self.accelerator, self.recipe.control) if items else []

    def _record(self, name: str, answers: list[MarkedAnswer]) -> None:
        self.answers[name] = answers
        self.report.add_scores(
            score_by_kind(name, answers), count_withheld(name, answers), count_explained(name, answers)
        )
