"""Find or fetch spaCy's `en_core_web_sm`, which is not on PyPI."""

import importlib.util
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from fsr.errors import DownloadError
from fsr.nn import hub
from fsr.paths import cache_folder

NAME = "en_core_web_sm"
VERSION = "3.8.0"

logger = logging.getLogger(__name__)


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
