"""What a reader's run measured."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from huggingface_hub import EvalResult
from pydantic import BaseModel

from fsr.model.calibration import Calibration
from fsr.model.config import ModelConfig
from fsr.worksheets.accuracy import Accuracy
from fsr.worksheets.marking import Score
from train.card import write_card
from train.data.datasets import Source
from train.reader.predictions import ScoredExample
from train.recipe import ReaderRecipe

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Effect:
    """What a control does to held-out answers."""

    mean_change: float  # the probability that moves from some options to others, averaged over questions
    flipped: float  # the share of answers that change
    accuracy: Accuracy

    @classmethod
    def between(cls, pairs: Sequence[tuple[ScoredExample, ScoredExample]], calibration: Calibration) -> Effect:
        results = [(old.result(calibration), new.result(calibration)) for old, new in pairs]
        keys = [old.example.item.key for old, _ in pairs]
        return cls(
            mean_change=fmean(
                sum(abs(p.probability - q.probability) for p, q in zip(old.options, new.options, strict=True)) / 2
                for old, new in results
            ),
            flipped=fmean(old.choice != new.choice for old, new in results),
            accuracy=Accuracy(sum(new.choice == key for (_, new), key in zip(results, keys, strict=True)), len(keys)),
        )


class ReaderReport(BaseModel):
    recipe: ReaderRecipe
    sources: list[Source]
    questions: dict[str, int]
    processes: int = 1
    scores: dict[str, Score] = {}
    withheld: dict[str, Accuracy] = {}
    effects: dict[str, Effect] = {}

    def add_scores(self, scores: dict[str, Score], withheld: dict[str, Accuracy]) -> None:
        for name, score in (scores | withheld).items():
            logger.info("%s: %s", name, score)
        self.scores |= scores
        self.withheld |= withheld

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
