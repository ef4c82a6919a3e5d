"""Find, fetch and load spaCy's `en_core_web_sm`, which is not on PyPI."""

import importlib.util
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from fsr.errors import CheckpointError, DownloadError, first_line
from fsr.nn import hub
from fsr.paths import cache_folder

if TYPE_CHECKING:
    from spacy.language import Language

NAME = "en_core_web_sm"
VERSION = "3.8.0"

logger = logging.getLogger(__name__)


def load_spacy_model(exclude: list[str]) -> "Language":
    """Load the model without the components in `exclude`. A damaged copy gives an error that says how to replace it."""
    import spacy  # here, so that training from cached annotations needs no spaCy

    source = find_spacy_model()
    try:
        return spacy.load(source, exclude=exclude)
    except Exception as error:  # each of the model's file formats has its own
        if os.environ.get("FSR_SPACY_MODEL"):
            remedy = "Set FSR_SPACY_MODEL to a whole copy, or unset it."
        elif isinstance(source, Path):
            remedy = "Delete that folder and it is fetched again."
        else:
            remedy = f"Run `{sys.executable} -m pip uninstall {NAME}` and it is fetched again."
        raise CheckpointError(f"spaCy's model {source} is damaged ({first_line(error)[:200]}). {remedy}") from error


def find_spacy_model() -> str | Path:
    """What to give `spacy.load`: a named folder, the installed package, or a cached copy from its makers."""
    if named := os.environ.get("FSR_SPACY_MODEL"):
        if not (Path(named) / "config.cfg").is_file():
            raise DownloadError(f"FSR_SPACY_MODEL is {named}, which is not a spaCy model folder: it has no config.cfg.")
        return Path(named)
    if importlib.util.find_spec(NAME):
        return NAME
    cached = cache_folder("spacy") / f"{NAME}-{VERSION}"
    if not cached.is_dir():
        logger.info("Fetching spaCy's English model (15 MB), once.")
        with tempfile.TemporaryDirectory(dir=cached.parent) as scratch:
            source = _from_hub() or _from_conda_forge(Path(scratch) / "environment")
            if source is None:
                raise DownloadError(
                    f"Could not fetch spaCy's {NAME}. Run `{sys.executable} -m spacy download {NAME}`, "
                    "or set FSR_SPACY_MODEL to a folder that holds it."
                )
            complete = shutil.copytree(source, Path(scratch) / "model")
            if not cached.is_dir():  # another process may have finished first
                complete.rename(cached)
    return cached


def _from_hub() -> Path | None:
    try:
        return hub.download(
            f"spacy/{NAME}", revision=None, files=["*.cfg", "meta.json", "tokenizer", "*/*", "LICENSE*"]
        )
    except DownloadError:
        return None


def _from_conda_forge(prefix: Path) -> Path | None:
    installer = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if installer is None:
        return None
    logger.info("The Hub did not serve it; trying conda-forge.")
    options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    command = [installer, "create", *options, "--prefix", str(prefix), f"spacy-model-{NAME}={VERSION}"]
    if subprocess.run(command, capture_output=True, check=False).returncode:
        return None
    return next((config.parent for config in prefix.rglob(f"{NAME}-{VERSION}/config.cfg")), None)
