"""Write a run's results.json, and the model card made from it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from pydantic import BaseModel

from fsr.language.frame_parser.config import ParserConfig
from fsr.model.config import ModelConfig
from fsr.paths import write_atomically

CARD_FILE, RESULTS_FILE = "README.md", "results.json"


def write_card(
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
