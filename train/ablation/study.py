"""Run a study. Each finished run is a file in the output folder, so the same command goes on where it stopped."""

import argparse
import logging
from collections.abc import Sequence
from functools import cache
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
from train.ablation.table import Scored, average_seeds, plot_by_length, write_tables
from train.data.datasets import Corpus, load_corpora
from train.data.role_swaps import make_role_swaps
from train.launch import start
from train.progress import Progress
from train.reader.run import ReaderRun
from train.recipe import ReaderRecipe, find_yaml, load_recipe

_SCORED = TypeAdapter(list[Scored])

logger = logging.getLogger("train")


class Study(Settings):
    recipe: str
    overrides: list[str] = Field(default=[])
    folds: int = Field(default=5, ge=2)
    rows: dict[str, list[str]] = Field(min_length=1)  # each one's own overrides; the first is the baseline


def main(argv: Sequence[str] | None = None) -> int:
    parser = OneLineParser(prog="accelerate launch -m train.ablation", description="Compare the rows of a study.")
    parser.add_argument("study", metavar="STUDY", help="a name in train/studies, or a YAML file")
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="for every row")
    parser.add_argument("--recipe", help="in place of the study's own")
    parser.add_argument("--seeds", type=int, default=3, help="each holds out another fold, as far as there are any")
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
    if arguments.seeds < 1:
        raise InputError("--seeds must be at least 1.")
    shared = [*study.overrides, *arguments.overrides, f"folds={study.folds}"]
    recipes = {name: _load_row(arguments.recipe or study.recipe, [*shared, *own]) for name, own in study.rows.items()}
    first = next(iter(recipes.values()))
    accelerator = start(first.training)
    with accelerator.main_process_first():
        corpora = load_corpora(first.data, arguments.data)
    if first.test and not any(corpus.tests for corpus in corpora):
        raise InputError("The data has no test set. Set test=false to score held-out folds.")
    seeds, rows = range(arguments.seeds if first.test else min(arguments.seeds, study.folds)), {}
    for name, recipe in recipes.items():
        logger.info("%s", name)
        rows[name] = _score(recipe, seeds, corpora, output, accelerator)
    if accelerator.is_main_process:
        write_atomically(output / "table.md", (table := write_tables(rows)).encode())
        plot_by_length(rows, output / "by-question-length.png")
        print(table)


def _score(
    recipe: ReaderRecipe, seeds: range, corpora: Sequence[Corpus], output: Path, accelerator: Accelerator
) -> list[Scored]:
    """Each seed holds out the fold of its number, or with `test` answers the test sets."""
    data = [corpus.train for corpus in corpora]
    progress = Progress.of_run(recipe, data, output, accelerator)
    identity = digest(repr((recipe.model_dump(), data)).encode())
    prepare = cache(lambda: ReaderRun(recipe, corpora, accelerator, progress))
    scored = []
    for seed in seeds:
        path = output / "runs" / f"{identity}-{seed}.json"
        [kept] = broadcast_object_list([path.read_bytes() if path.exists() else None])  # only the first machine saves
        if not kept:
            run = prepare()
            run.trainer.reseed(seed)
            kept = _SCORED.dump_json(_answer(run, seed))
            if accelerator.is_main_process:
                write_atomically(path, kept)
        scored.append(_SCORED.validate_json(kept))
    if accelerator.is_main_process:
        progress.forget()
    return average_seeds(scored) if recipe.test else [each for own in scored for each in own]


def _answer(run: ReaderRun, seed: int) -> list[Scored]:
    if run.recipe.test:
        return [Scored.of(each, name) for name, answers in run.answer_tests().items() for each in answers]
    answers = run.hold_out(seed, make_role_swaps() if run.recipe.model.open_questions else ())
    return [Scored.of(each) for each in answers if each.mark]


def _load_row(name: str, overrides: Sequence[str]) -> ReaderRecipe:
    recipe = load_recipe(name, overrides)
    assert isinstance(recipe, ReaderRecipe)  # no other kind has folds
    if recipe.task == "adapt":
        raise InputError("A study cannot run adapt, which makes its own comparison.")
    return recipe


def _load_study(name: str) -> Study:
    try:
        return Study.model_validate(yaml.safe_load(read_text(find_yaml(name, "study", "studies"))))
    except yaml.YAMLError as error:
        raise InputError(f"The study {name} is not valid YAML: {first_line(error)}") from error
    except ValidationError as error:
        raise InputError(f"In the study {name}, {describe_invalid(error)}") from error
