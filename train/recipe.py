"""Recipes: short YAML files, with `key=value` overrides from the command line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import Field, ValidationError

from fsr.errors import InputError, first_line
from fsr.formats.text import read_text
from fsr.language.frame_parser.config import ParserConfig
from fsr.model.checkpoint import CheckpointConfig, find_checkpoint
from fsr.model.config import ModelConfig
from fsr.nn.settings import Settings, describe_invalid
from fsr.nn.storage import read_folder

Control = Literal["shuffled trees", "shuffled frames", "shuffled trees and frames"]
ADAPT_SETTINGS = {"task", "start_from", "folds", "training", "data", "open_limit", "choice_limit", "reworded_limit"}


class Schedule(Settings):
    epochs: int = Field(default=2, ge=1)
    max_steps: int | None = Field(default=None, ge=1)  # ends training before its epochs do
    patience: int | None = Field(default=None, ge=1)  # epochs without a better held-out score that end training
    batch_size: int = Field(default=32, ge=1)
    learning_rate: float = Field(default=3e-4, gt=0)
    encoder_learning_rate: float = Field(default=2e-5, gt=0)  # also of linear heads that are already fitted
    weight_decay: float = Field(default=0.01, ge=0)
    frozen: list[str] = Field(default=[])  # modules or weights, by name, that training leaves as they are
    seed: int = 0
    accumulation: int = Field(default=1, ge=1)  # batches in each step
    save_seconds: float = Field(default=60, ge=0)  # between saves that a killed run can go on from
    trackers: list[str] = Field(default=[])  # Accelerate's, such as tensorboard or wandb
    workers: int = Field(default=0, ge=0)  # processes that prepare batches
    threads: int | None = Field(default=None, ge=1)  # in each process; without it, they share the machine's cores


class _Recipe(Settings):
    training: Schedule = Schedule()
    test: bool = False  # whether to score the finished weights on the test sets


class ReaderRecipe(_Recipe):
    task: Literal["reader", "adapt"] = "reader"
    model: ModelConfig
    data: list[Literal["mctest", "squad2", "fairytaleqa", "race"]] = Field(default=["mctest"], min_length=1)
    open_limit: int | None = Field(default=None, gt=0)  # on the open questions taken from each data set
    choice_limit: int | None = Field(default=None, gt=0)  # the same, on those with options
    reworded_limit: int | None = Field(default=None, ge=0)  # the same, on those whose answer the story doesn't quote
    made_questions: bool = False  # whether to add rule-made questions
    score_penalty: float = Field(default=0.2, ge=0)  # L2, on the head's linear score of frozen states
    truth_penalty: float = Field(default=0.05, ge=0)  # the same, on the other linear heads
    verdict_penalty: float = Field(default=0.3, ge=0)
    keep_match: bool = True  # false zeroes the choice head's match term after training, where it only memorises
    implicit_limit: int = Field(default=1300, ge=0)  # on FairytaleQA's implicit questions that teach the decoder
    writer: Schedule = Schedule(epochs=1, batch_size=8, learning_rate=2e-3)  # of the adapter with which it writes
    encoder_dropout: bool = True  # of a fine-tuned one; drawing it takes a quarter of a step on a CPU
    start_from: str | None = None  # a checkpoint
    dev_share: float = Field(default=0, ge=0, le=0.5)  # of the training stories, to choose the best epoch on
    control: Control | None = None  # train on wrong annotations
    folds: int = Field(default=0, ge=0)  # of cross-validation, before the final fit; 0 skips it


class ParserRecipe(_Recipe):
    task: Literal["frame-parser"] = "frame-parser"
    model: ParserConfig
    exemplars_per_unit: int = Field(default=20, ge=0)
    running_text_repeats: int = Field(default=3, ge=1)  # in each epoch, against one pass over the exemplars


def load_recipe(name: str, overrides: Sequence[str]) -> ReaderRecipe | ParserRecipe:
    path = find_yaml(name, "recipe", "recipes")
    try:
        fields = yaml.safe_load(read_text(path))
        for override in overrides:
            _apply(fields, override)
        task = fields.get("task") if isinstance(fields, dict) else None
        if task == "adapt":
            fields["model"] = _model_to_adapt(fields)
        return (ParserRecipe if task == "frame-parser" else ReaderRecipe).model_validate(fields)
    except yaml.YAMLError as error:
        raise InputError(f"The recipe {name}, or an override, is not valid YAML: {first_line(error)}") from error
    except ValidationError as error:
        raise InputError(f"In the recipe {name}, {describe_invalid(error)}") from error


def find_yaml(name: str, kind: str, folder: str) -> Path:
    shipped = {path.stem: path for path in sorted((Path(__file__).parent / folder).glob("*.yaml"))}
    if not (path := shipped.get(name, Path(name))).is_file():
        raise InputError(f"There is no {kind} {name}. Give a YAML file, or one of: {', '.join(shipped)}.")
    return path


def _model_to_adapt(fields: dict[str, Any]) -> ModelConfig:
    if others := sorted(map(str, fields.keys() - ADAPT_SETTINGS)):
        raise InputError(f"adapt keeps its checkpoint's model, and has no setting {others[0]}.")
    if not isinstance(start := fields.get("start_from"), str) or not start:
        raise InputError("adapt needs a checkpoint to start from, such as start_from=base.")
    return read_folder(find_checkpoint(start), CheckpointConfig)[0].model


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
