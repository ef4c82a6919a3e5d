"""What a reader's run measured."""

from __future__ import annotations

import logging
import math
from collections.abc import Sequence
from pathlib import Path

from huggingface_hub import EvalResult
from pydantic import BaseModel

from fsr.model.config import ModelConfig
from fsr.worksheets.accuracy import Accuracy
from fsr.worksheets.marking import Mark, Score
from train.card import write_card
from train.paired import describe_change, sign_test
from train.reader.starting_point import History
from train.recipe import ReaderRecipe

logger = logging.getLogger(__name__)


class Comparison(BaseModel):
    """The scores on the same questions before and after adapting. Open questions are compared by F1."""

    before: Score
    after: Score
    change: str
    p: float
    is_better: bool

    @classmethod
    def of(cls, marks: Sequence[tuple[Mark, Mark]], *, is_open: bool) -> Comparison:
        before, after = (Score.of(own, is_open=is_open) for own in zip(*marks, strict=True))
        changes = [new.f1 - old.f1 for old, new in marks]
        is_better = math.fsum(changes) > 1e-9
        return cls(
            before=before, after=after, change=describe_change(changes), p=sign_test(changes), is_better=is_better
        )


class ReaderReport(History, BaseModel):
    recipe: ReaderRecipe
    start_checksum: str | None = None  # of the weights in the recipe's `start_from`
    questions: dict[str, int]
    processes: int = 1
    scores: dict[str, Score] = {}
    withheld: dict[str, Accuracy] = {}
    explained: dict[str, Accuracy] = {}
    comparisons: dict[str, Comparison] = {}

    def add_scores(
        self, scores: dict[str, Score], withheld: dict[str, Accuracy], explained: dict[str, Accuracy]
    ) -> None:
        for name, score in (scores | withheld | explained).items():
            logger.info("%s: %s", name, score)
        self.scores |= scores
        self.withheld |= withheld
        self.explained |= explained

    def add_comparison(self, name: str, comparison: Comparison) -> None:
        kept = "Keeping the new weights." if comparison.is_better else "No better, so keeping the old weights."
        logger.info("%s, before: %s", name, comparison.before)
        logger.info("%s, after: %s", name, comparison.after)
        logger.info("Change: %s points; sign test p = %.3f. %s", comparison.change, comparison.p, kept)
        self.comparisons[name] = comparison

    def save(self, folder: Path, model: ModelConfig) -> None:
        results = [
            EvalResult(
                "multiple-choice" if score.f1 is None else "question-answering",
                name.partition(",")[0].lower().replace(" ", "-"),
                name,
                "accuracy" if score.f1 is None else "f1",
                round(score.accuracy.percent if score.f1 is None else score.f1, 1),
            )
            for name, score in self.scores.items()
            if name.endswith(("cross-validated", "test", "dev", "val"))
        ]
        write_card(self, folder, "reader", model, results, license="other", license_name="training-data-terms")
