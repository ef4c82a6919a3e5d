"""What a frame parser's run measured."""

from __future__ import annotations

from pathlib import Path

from huggingface_hub import EvalResult
from pydantic import BaseModel

from fsr.language.frame_parser.config import ParserConfig
from train.card import write_card
from train.frame_parser.scores import F1
from train.recipe import ParserRecipe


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
        write_card(self, folder, "frame-parser", model, results, license="cc-by-3.0")
