"""Recipes: short YAML files, with `key=value` overrides from the command line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field, ValidationError

from fsr.errors import InputError, first_line
from fsr.formats.text import read_text
from fsr.language.frame_parser.config import ParserConfig
from fsr.model.config import ModelConfig, Settings, describe_invalid

RECIPES = Path(__file__).parent / "recipes"


class Schedule(Settings):
    epochs: int = Field(default=2, ge=1)
    batch_size: int = Field(default=32, ge=1)
    learning_rate: float = Field(default=3e-4, gt=0)
    encoder_learning_rate: float = Field(default=2e-5, gt=0)
    weight_decay: float = Field(default=0.01, ge=0)
    seed: int = 0
    workers: int = Field(default=0, ge=0)  # processes that prepare batches


class _Recipe(Settings):
    training: Schedule = Schedule()
    test: bool = False  # whether to score the finished weights on the test sets


class ChoiceRecipe(_Recipe):
    task: Literal["choice"] = "choice"
    model: ModelConfig
    score_penalty: float = Field(default=0.2, ge=0)  # L2, on the head's linear score of frozen states
    folds: int = Field(default=0, ge=0)  # of cross-validation, before the final fit; 0 skips it


class ParserRecipe(_Recipe):
    task: Literal["frame-parser"] = "frame-parser"
    model: ParserConfig
    exemplars_per_unit: int = Field(default=20, ge=0)
    running_text_repeats: int = Field(default=3, ge=1)  # in each epoch, against one pass over the exemplars


def load_recipe(name: str, overrides: Sequence[str]) -> ChoiceRecipe | ParserRecipe:
    shipped = {path.stem: path for path in sorted(RECIPES.glob("*.yaml"))}
    path = shipped.get(name, Path(name))
    if not path.is_file():
        raise InputError(f"There is no recipe {name}. Give a YAML file, or one of: {', '.join(shipped)}.")
    try:
        fields = yaml.safe_load(read_text(path))
        for override in overrides:
            _apply(fields, override)
        is_parser = isinstance(fields, dict) and fields.get("task") == "frame-parser"
        return (ParserRecipe if is_parser else ChoiceRecipe).model_validate(fields)
    except yaml.YAMLError as error:
        raise InputError(f"The recipe {name}, or an override, is not valid YAML: {first_line(error)}") from error
    except ValidationError as error:
        raise InputError(f"In the recipe {name}, {describe_invalid(error)}") from error


def _apply(fields: Any, override: str) -> None:
    key, equals, value = override.partition("=")
    *sections, last = key.split(".")
    for section in sections:
        fields = fields.setdefault(section, {}) if isinstance(fields, dict) else None
    if not equals or not isinstance(fields, dict):
        raise InputError(f"Cannot apply the override {override}. Write it like training.epochs=3.")
    fields[last] = yaml.safe_load(value)
    if key == "model.encoder.name":  # the recipe's pinned commit belongs to the encoder that it replaces
        fields.pop("revision", None)
