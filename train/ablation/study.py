"""Run a study. Each finished run is a file in the output folder, so the same command goes on where it stopped."""

import argparse
import logging
from collections.abc import Sequence
from pathlib import Path

import yaml
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from pydantic import Field, TypeAdapter, ValidationError

from fsr.cli import terminal
from fsr.cli.terminal import OneLineParser
from fsr.errors import FSRError, InputError, first_line
from fsr.formats.text import read_text
from fsr.nn.settings import Settings, describe_invalid
from fsr.paths import digest, write_atomically
from train.ablation.table import Scored, plot_by_length, write_table
from train.data.datasets import Corpus, load_corpora
from train.launch import start
from train.progress import Progress
from train.reader.run import ReaderRun
from train.recipe import ReaderRecipe, find_yaml, load_recipe

FOLDS = 5
_SCORED = TypeAdapter(list[Scored])

logger = logging.getLogger("train")


class Study(Settings):
    recipe: str
    overrides: list[str] = Field(default=[])
    rows: dict[str, list[str]] = Field(min_length=1)  # each one's own overrides; the first is the baseline


def main(argv: Sequence[str] | None = None) -> int:
    parser = OneLineParser(prog="accelerate launch -m train.ablation", description="Compare the rows of a study.")
    parser.add_argument("study", metavar="STUDY", help="a name in train/studies, or a YAML file")
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="for every row")
    parser.add_argument("--recipe", help="in place of the study's own")
    parser.add_argument("--seeds", type=int, default=3, choices=range(1, FOLDS + 1), help="each holds out another fold")
    parser.add_argument("--data", type=Path, metavar="PATH")
    parser.add_argument("--output", type=Path, metavar="DIR", help="default: runs/study-STUDY")
    try:
        _run(parser.parse_intermixed_args(argv))
    except FSRError as error:
        return terminal.fail(error)
    return 0


def _run(arguments: argparse.Namespace) -> None:
    study = _load_study(arguments.study)
    output = arguments.output or Path("runs") / f"study-{Path(arguments.study).stem}"
    runs = [
        (name, _load_row(arguments.recipe or study.recipe, [*study.overrides, *arguments.overrides, *own], seed))
        for seed in range(arguments.seeds)
        for name, own in study.rows.items()
    ]
    accelerator = start(runs[0][1].training)
    with accelerator.main_process_first():
        corpora = load_corpora(runs[0][1].data, arguments.data)
    rows: dict[str, list[Scored]] = {name: [] for name in study.rows}
    for name, recipe in runs:
        logger.info("%s, seed %d", name, recipe.training.seed)
        rows[name] += _score(recipe, corpora, output, accelerator)
    if accelerator.is_main_process:
        write_atomically(output / "table.md", (table := write_table(rows)).encode())
        plot_by_length(rows, output / "by-question-length.png")
        print(table)


def _score(recipe: ReaderRecipe, corpora: Sequence[Corpus], output: Path, accelerator: Accelerator) -> list[Scored]:
    data = [corpus.train for corpus in corpora]
    path = output / "runs" / f"{digest(repr((recipe.model_dump(), data)).encode())}.json"
    [kept] = broadcast_object_list([path.read_bytes() if path.exists() else None])  # only the first machine saves
    if kept:
        return _SCORED.validate_json(kept)
    progress = Progress.of_run(recipe, data, output, accelerator)
    outcomes = ReaderRun(recipe, corpora, accelerator, progress).hold_out(recipe.training.seed)
    scored = [Scored(len(each.item.question.text.split()), each.mark.f1) for each in outcomes if each.mark]
    if accelerator.is_main_process:
        write_atomically(path, _SCORED.dump_json(scored))
        progress.forget()
    return scored


def _load_row(name: str, overrides: Sequence[str], seed: int) -> ReaderRecipe:
    recipe = load_recipe(name, [*overrides, f"training.seed={seed}", f"folds={FOLDS}"])
    assert isinstance(recipe, ReaderRecipe)  # no other kind has folds
    return recipe


def _load_study(name: str) -> Study:
    try:
        return Study.model_validate(yaml.safe_load(read_text(find_yaml(name, "study", "studies"))))
    except yaml.YAMLError as error:
        raise InputError(f"The study {name} is not valid YAML: {first_line(error)}") from error
    except ValidationError as error:
        raise InputError(f"In the study {name}, {describe_invalid(error)}") from error
