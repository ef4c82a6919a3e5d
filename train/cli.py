"""The trainer's command line."""

import argparse
import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

from accelerate import Accelerator

from fsr.cli import terminal
from fsr.cli.terminal import OneLineParser
from fsr.errors import FSRError, InputError
from fsr.language.frame_parser.checkpoint import save_parser
from fsr.model.checkpoint import save_checkpoint
from fsr.model.networks import Network
from fsr.nn.storage import WEIGHTS_FILE
from train.data.datasets import load_corpora, read_keyed
from train.frame_parser.corpus import load_sentences
from train.frame_parser.trainer import train_parser
from train.launch import start
from train.progress import Progress
from train.push import check_can_push, push
from train.reader.adaptation import Adaptation
from train.reader.report import ReaderReport
from train.reader.run import ReaderRun
from train.recipe import ParserRecipe, ReaderRecipe, load_recipe

logger = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> int:
    parser = OneLineParser(prog="accelerate launch -m train", description="Train a checkpoint from a recipe.")
    parser.add_argument("recipe", metavar="RECIPE", help="a name in train/recipes, or a YAML file")
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="such as training.epochs=3")
    parser.add_argument(
        "--data", type=Path, metavar="PATH", help="a copy of the data set, or a file of your own questions"
    )
    parser.add_argument("--dev", type=Path, metavar="FILE", help="for adapt: the questions to score before and after")
    parser.add_argument("--output", type=Path, metavar="DIR", help="default: runs/RECIPE")
    parser.add_argument("--overwrite", action="store_true", help="replace a checkpoint that is already there")
    parser.add_argument("--push-to-hub", metavar="USER/NAME", help="upload the checkpoint, to a private repository")
    parser.add_argument("--public", action="store_true", help="let anyone see the upload")
    arguments = parser.parse_intermixed_args(argv)
    try:
        _train(arguments)
    except FSRError as error:
        return terminal.fail(error)
    return 0


def _train(arguments: argparse.Namespace) -> None:
    recipe = load_recipe(arguments.recipe, arguments.overrides)
    if recipe.task == "adapt" and arguments.data is None:
        raise InputError("adapt needs your questions: add --data FILE.")
    if recipe.task != "adapt" and arguments.dev:
        raise InputError("--dev is only for adapt. Other recipes hold out a share of their data with dev_share.")
    output = arguments.output or Path("runs") / Path(arguments.recipe).stem
    if arguments.push_to_hub:
        check_can_push(arguments.push_to_hub, recipe.model.encoder)
    _check_output(output, overwrite=arguments.overwrite)
    logs = output.with_name(f"{output.name}-logs")
    accelerator = start(recipe.training, log_with=recipe.training.trackers or None, project_dir=logs)
    accelerator.init_trackers(output.name)
    if isinstance(recipe, ParserRecipe):
        progress = _train_parser(recipe, arguments.data, output, accelerator)
    elif recipe.task == "adapt":
        progress = _adapt(recipe, arguments.data, arguments.dev, output, accelerator)
    else:
        progress = _train_reader(recipe, arguments.data, output, accelerator)
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        progress.forget()
    accelerator.end_training()
    if accelerator.is_main_process and arguments.push_to_hub:
        logger.info("Pushed: %s", push(output, arguments.push_to_hub, public=arguments.public))


def _train_reader(recipe: ReaderRecipe, data: Path | None, output: Path, accelerator: Accelerator) -> Progress:
    with accelerator.main_process_first():
        corpora = load_corpora(recipe.data, data)
    progress = Progress.of_run(recipe, [corpus.train for corpus in corpora], output, accelerator)
    run = ReaderRun(recipe, corpora, accelerator, progress)
    network = run.train()
    if recipe.test:
        run.test(network)
    if accelerator.is_main_process:
        run.save_predictions(output)
        _save_reader(network, run.report, output)
    return progress


def _adapt(recipe: ReaderRecipe, data: Path, dev: Path | None, output: Path, accelerator: Accelerator) -> Progress:
    corpora, dev_items = load_corpora(recipe.data, data), read_keyed(dev) if dev else None
    progress = Progress.of_run(recipe, ([corpus.train for corpus in corpora], dev_items), output, accelerator)
    adaptation = Adaptation(recipe, corpora, dev_items, accelerator, progress)
    network = adaptation.train()
    if accelerator.is_main_process:
        _save_reader(network, adaptation.report, output)
    return progress


def _save_reader(network: Network, report: ReaderReport, output: Path) -> None:
    save_checkpoint(network, output)
    report.save(output, network.config)
    logger.info("Saved. Try it with: fsr serve --model %s", output)


def _train_parser(recipe: ParserRecipe, data: Path | None, output: Path, accelerator: Accelerator) -> Progress:
    with accelerator.main_process_first():
        splits = load_sentences(data, recipe.exemplars_per_unit)
    progress = Progress.of_run(recipe, data, output, accelerator)
    network, report = train_parser(recipe, splits, accelerator, progress)
    if accelerator.is_main_process:
        save_parser(network, output)
        report.save(output, network.config)
        logger.info("Saved. Try it with: FSR_FRAME_PARSER=%s fsr parse TEXT", output)
    return progress


def _check_output(folder: Path, *, overwrite: bool) -> None:
    """Find out before training, not after it, that the checkpoint cannot be kept."""
    if not overwrite and folder.is_dir() and any(folder.iterdir()):
        held = "a checkpoint" if (folder / WEIGHTS_FILE).exists() else "files"
        raise InputError(f"{folder} already holds {held}. Choose another --output, or add --overwrite.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
