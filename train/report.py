"""What a run measured: results.json, and the model card made from it."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from pydantic import BaseModel

from fsr.language.frame_parser.config import ParserConfig
from fsr.marking import Score
from fsr.model.calibration import Calibration
from fsr.model.config import ModelConfig
from fsr.paths import write_atomically
from fsr.scoring import Accuracy
from train.data.datasets import Source
from train.frame_parser.scores import F1
from train.predictions import Prediction
from train.recipe import ParserRecipe, ReaderRecipe

CARD_FILE, RESULTS_FILE = "README.md", "results.json"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Effect:
    """What a control does to held-out answers."""

    mean_change: float  # the probability that moves from some options to others, averaged over questions
    flipped: float  # the share of answers that change
    accuracy: Accuracy

    @classmethod
    def between(cls, pairs: Sequence[tuple[Prediction, Prediction]], calibration: Calibration) -> Effect:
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
        _write_card(self, folder, "reader", model, results, license="other", license_name="training-data-terms")


class ParserReport(BaseModel):
    recipe: ParserRecipe
    sentences: dict[str, int]
    scores: dict[str, dict[str, F1]] = {}

    def save(self, folder: Path, model: ParserConfig) -> None:
        results = [
            EvalResult(
                "token-classification",
                "framenet",
                f"FrameNet 1.7 {split}",
                "f1",
                round(f1.percent, 1),
                metric_name=task,
            )
            for split, scores in self.scores.items()
            for task, f1 in scores.items()
        ]
        _write_card(self, folder, "frame-parser", model, results, license="cc-by-3.0")


def _write_card(
    report: BaseModel,
    folder: Path,
    kind: str,
    model: ModelConfig | ParserConfig,
    results: list[EvalResult],
    **licence: Any,
) -> None:
    name = f"SSAG-Net {kind.replace('-', ' ')} on {Path(model.encoder.name).name}"
    metadata = ModelCardData(
        language="en",
        library_name="ssag-net",
        base_model=model.encoder.name if model.encoder.revision else None,
        tags=["reading-comprehension", "framenet"],
        model_name=name,
        eval_results=results or None,
        **licence,
    )
    template = Path(__file__).parent / "cards" / f"{kind}.md.jinja"
    card = ModelCard.from_template(metadata, template_path=str(template), name=name, model=model, report=report)
    write_atomically(folder / CARD_FILE, f"{card}\n".encode())
    write_atomically(folder / RESULTS_FILE, f"{report.model_dump_json(indent=2)}\n".encode())
