"""What a run measured: results.json, and the model card made from it."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from pydantic import BaseModel

from fsr.model.config import ModelConfig
from fsr.paths import write_atomically
from fsr.scoring import Accuracy
from train.datasets import Source
from train.recipe import Recipe

CARD_FILE, RESULTS_FILE = "README.md", "results.json"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Effect:
    """What a control does to held-out answers."""

    mean_change: float  # the probability that moves from some options to others, averaged over questions
    flipped: float  # the share of answers that change
    accuracy: Accuracy

    @classmethod
    def between(cls, plain: Sequence[list[float]], changed: Sequence[list[float]], accuracy: Accuracy) -> Effect:
        pairs = list(zip(plain, changed, strict=True))
        return cls(
            mean_change=fmean(sum(abs(p - q) for p, q in zip(old, new, strict=True)) / 2 for old, new in pairs),
            flipped=fmean(old.index(max(old)) != new.index(max(new)) for old, new in pairs),
            accuracy=accuracy,
        )


class Report(BaseModel):
    recipe: Recipe
    source: Source
    questions: int
    scores: dict[str, Accuracy] = {}
    effects: dict[str, Effect] = {}

    def add_score(self, name: str, accuracy: Accuracy) -> None:
        logger.info("%s: %s", name, accuracy)
        self.scores[name] = accuracy

    def save(self, folder: Path, model: ModelConfig) -> None:
        name = f"SSAG-Net reader on {Path(model.encoder.name).name}"
        results = [
            EvalResult(
                task_type="multiple-choice",
                dataset_type=self.source.name.lower().replace(" ", "-"),
                dataset_name=f"{self.source.name}, {split}",
                metric_type="accuracy",
                metric_value=round(accuracy.percent, 1),
            )
            for split, accuracy in self.scores.items()
        ]
        metadata = ModelCardData(
            language="en",
            license="other",
            license_name=self.source.licence_name,
            library_name="ssag-net",
            base_model=model.encoder.name if model.encoder.revision else None,
            tags=["multiple-choice", "reading-comprehension", "framenet"],
            model_name=name,
            eval_results=results or None,
        )
        template = str(Path(__file__).parent / "card.md.jinja")
        card = ModelCard.from_template(metadata, template_path=template, name=name, model=model, report=self)
        write_atomically(folder / CARD_FILE, f"{card}\n".encode())
        write_atomically(folder / RESULTS_FILE, f"{self.model_dump_json(indent=2)}\n".encode())
