"""The `adapt` recipe: fit a reader's heads to the user's questions, and keep them only where they score better.

The encoder, the branches and the calibration stay as they are, so a kind of question that the data lacks is answered
exactly as before.
"""

import logging
from collections.abc import Sequence

from accelerate import Accelerator

from fsr.errors import InputError
from fsr.model.networks import Network
from fsr.types import Item
from train.data.datasets import Corpus, assign_folds
from train.data.selection import choose_items
from train.loop import is_within
from train.progress import Progress
from train.reader.abilities import KINDS, SPAN_MODULES, Protection
from train.reader.evaluation import MarkedAnswer
from train.reader.examples import KeyedExample
from train.reader.predictions import mark_predictions
from train.reader.report import Comparison, ReaderReport
from train.reader.starting_point import StartingPoint, extend_history, fingerprint
from train.reader.trainer import ReaderTrainer
from train.recipe import ReaderRecipe

CHOICES, OPEN = KINDS.values()
HEADS = {CHOICES: ("head.score", "truth"), OPEN: (*SPAN_MODULES, "verdict.score")}

logger = logging.getLogger(__name__)


class Adaptation:
    """Compares the weights before and after on `dev`, or without it by cross-validation on the training questions."""

    def __init__(
        self,
        recipe: ReaderRecipe,
        corpora: Sequence[Corpus],
        dev: Sequence[Item] | None,
        accelerator: Accelerator,
        progress: Progress,
    ) -> None:
        assert recipe.start_from
        with accelerator.main_process_first():
            self._start = start = StartingPoint(recipe.start_from)
        chosen = {corpus.source.name: choose_items(corpus, recipe)[0] for corpus in corpora}
        items = [item for own in chosen.values() for item in own]
        if not start.config.open_questions and OPEN in map(_kind, [*items, *(dev or ())]):
            raise InputError(
                f"{start.name} does not answer open questions, and adapt adds no head. Leave them out, or start from "
                "base or large."
            )
        scored = self._choose_unseen(items, dev, recipe.folds)
        self._folds = 0 if dev else min(recipe.folds, len({item.origin for item in items}))
        self._trainer = trainer = ReaderTrainer(recipe, accelerator, progress, start)
        self._examples = trainer.batcher.prepare(items, accelerator)
        self._dev = trainer.batcher.prepare(scored, accelerator) if dev else []

        protection = Protection.of(trainer.trained, self._examples)
        heads = [module for kind in set(map(_kind, scored)) & set(map(_kind, items)) for module in HEADS[kind]]
        weights = [name for name, tensor in trainer.new_network().named_parameters() if tensor.requires_grad]
        frozen = [name for name in weights if not is_within(name, heads) or is_within(name, protection.modules)]
        if frozen == weights:
            raise InputError(
                "There is nothing to adapt. The training and the held-out questions must share a kind, with options "
                "or open, and open ones need answers that their stories state."
            )
        trainer.protection = Protection(tuple(frozen), protection.verdicts)
        history = extend_history(start, [corpus.source for corpus in corpora], (item.story for item in items))
        self.report = ReaderReport(
            recipe=recipe.model_copy(update={"folds": self._folds}),
            questions={name: len(own) for name, own in chosen.items()},
            processes=accelerator.num_processes,
            start_checksum=start.checksum,
            **dict(history),
        )

    def train(self) -> Network:
        """The starting network, with the new heads for each kind of question on which they are better."""
        trainer, network = self._trainer, self._trainer.new_network().eval()
        adapted = trainer.fit(self._examples, "Training")
        held_out, after = (self._dev, self._answer(adapted, self._dev)) if self._dev else self._cross_validate()
        before = self._answer(network, held_out)
        for kind, modules in HEADS.items():
            pairs = [(old.mark, new.mark) for old, new in zip(before, after, strict=True) if _kind(old.item) == kind]
            if marks := [(old, new) for old, new in pairs if old and new]:
                comparison = Comparison.of(marks, is_open=kind == OPEN)
                self.report.add_comparison(f"{'Dev' if self._dev else 'Cross-validated'} {kind}", comparison)
                if comparison.is_better:
                    new = {name: each for name, each in adapted.state_dict().items() if is_within(name, modules)}
                    network.load_state_dict(new, strict=False)
        return network

    def _cross_validate(self) -> tuple[list[KeyedExample], list[MarkedAnswer]]:
        folds = assign_folds([each.item.origin for each in self._examples], self._folds)
        pairs, held_out, answers = list(zip(self._examples, folds, strict=True)), [], []
        for fold in range(self._folds):
            if own := [each for each, its in pairs if its == fold and not self._start.may_have_seen(each.item.story)]:
                rest = [each for each, its in pairs if its != fold]
                answers += self._answer(self._trainer.fit(rest, f"Fold {fold + 1} of {self._folds}"), own)
                held_out += own
        return held_out, answers

    def _answer(self, network: Network, examples: Sequence[KeyedExample]) -> list[MarkedAnswer]:
        return mark_predictions(self._trainer.predict(network, examples), network.calibration)

    def _choose_unseen(self, items: Sequence[Item], dev: Sequence[Item] | None, folds: int) -> list[Item]:
        """The questions to score: those on stories that neither the old weights nor the new ones train on."""
        start = self._start
        if dev is None and (folds < 2 or len({item.origin for item in items}) < 2):
            raise InputError("Without --dev, adapt cross-validates, which needs two stories and folds=2 or more.")
        if start.stories is None:
            if dev is None:
                raise InputError(f"{start.name} does not list its training stories. Give --dev with new ones.")
            logger.warning("%s does not list its training stories, so those of --dev are taken to be new.", start.name)
        seen = {*(start.stories or ()), *(fingerprint(item.story) for item in items if dev)}
        unseen = [item for item in dev or items if fingerprint(item.story) not in seen]
        where = f"that {start.name} was trained on" + (", or that --data holds" if dev else "")
        if not unseen:
            raise InputError(f"Every question to score is on a story {where}. Give --dev with new stories.")
        if left_out := len(dev or items) - len(unseen):
            logger.warning("%d questions are on stories %s, and are not scored.", left_out, where)
        return unseen


def _kind(item: Item) -> str:
    return CHOICES if item.question.options else OPEN
