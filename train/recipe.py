"""Recipes: short YAML files, with `key=value` overrides from the command line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, ValidationError

from fsr.errors import InputError, first_line
from fsr.formats.text import read_text
from fsr.model.config import ModelConfig, Settings, describe_invalid

RECIPES = Path(__file__).parent / "recipes"


class Schedule(Settings):
    epochs: int = Field(default=2, ge=1)
    batch_size: int = Field(default=32, ge=1)
    learning_rate: float = Field(default=3e-4, gt=0)
    encoder_learning_rate: float = Field(default=2e-5, gt=0)
    weight_decay: float = Field(default=0.01, ge=0)
    seed: int = 0


class Recipe(Settings):
    model: ModelConfig
    training: Schedule = Schedule()
    score_penalty: float = Field(default=0.2, ge=0)  # L2, on the head's linear score of frozen states
    folds: int = Field(default=0, ge=0)  # of cross-validation, before the final fit; 0 skips it
    test: bool = False  # whether to score the finished checkpoint on the test sets


def load_recipe(name: str, overrides: Sequence[str]) -> Recipe:
    shipped = {path.stem: path for path in sorted(RECIPES.glob("*.yaml"))}
    path = shipped.get(name, Path(name))
    if not path.is_file():
        raise InputError(f"There is no recipe {name}. Give a YAML file, or one of: {', '.join(shipped)}.")
    try:
        fields = yaml.safe_load(read_text(path))
        for override in overrides:
            _apply(fields, override)
        return Recipe.model_validate(fields)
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
