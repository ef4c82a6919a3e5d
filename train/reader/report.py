"""What a reader's run measured."""

from __future__ import annotations

import logging
from pathlib import Path

from huggingface_hub import EvalResult
from pydantic import BaseModel

from fsr.model.config import ModelConfig
from fsr.worksheets.accuracy import Accuracy
from fsr.worksheets.marking import Score
from train.card import write_card
from train.data.datasets import Source
from train.recipe import ReaderRecipe

logger = logging.getLogger(__name__)


class ReaderReport(BaseModel):
    recipe: ReaderRecipe
    sources: list[Source]
    questions: dict[str, int]
    processes: int = 1
    scores: dict[str, Score] = {}
    withheld: dict[str, Accuracy] = {}
    explained: dict[str, Accuracy] = {}

    def add_scores(
        self, scores: dict[str, Score], withheld: dict[str, Accuracy], explained: dict[str, Accuracy]
    ) -> None:
        for name, score in (scores | withheld | explained).items():
            logger.info("%s: %s", name, score)
        self.scores |= scores
        self.withheld |= withheld
        self.explained |= explained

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
