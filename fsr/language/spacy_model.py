"""Find, fetch and load spaCy's `en_core_web_sm`, which is not on PyPI."""

import hashlib
import io
import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from fsr.downloads import fetch
from fsr.errors import CheckpointError, DownloadError, first_line
from fsr.paths import cache_fault, cache_folder

if TYPE_CHECKING:
    from spacy.language import Language

NAME = "en_core_web_sm"
VERSION = "3.8.0"  # the shipped weights were trained on its trees
WHEEL = (
    f"https://github.com/explosion/spacy-models/releases/download/{NAME}-{VERSION}/{NAME}-{VERSION}-py3-none-any.whl"
)
WHEEL_SHA256 = "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85"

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
    """What to give `spacy.load`: a named folder, or else the pinned version, installed or in the cache."""
    if named := os.environ.get("FSR_SPACY_MODEL"):
        if not (Path(named) / "config.cfg").is_file():
            raise DownloadError(f"FSR_SPACY_MODEL is {named}, which is not a spaCy model folder: it has no config.cfg.")
        return Path(named)
    if any(each.version == VERSION for each in metadata.distributions(name=NAME)):
        return NAME
    cached = cache_folder("spacy") / f"{NAME}-{VERSION}"
    if not cached.is_dir() or _is_another_version(cached):
        logger.info("Fetching spaCy's English model (13 MB), once.")
        try:
            _fill(cached)
        except OSError as error:
            raise cache_fault(cached, error) from error
    return cached


def find_conda() -> str | None:
    return next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)


def _is_another_version(folder: Path) -> bool:
    """Earlier releases cached whichever version the Hugging Face Hub had. A damaged copy is reported on loading."""
    try:
        return json.loads((folder / "meta.json").read_bytes())["version"] != VERSION
    except (OSError, ValueError, KeyError):
        return False


def _fill(cached: Path) -> None:
    with tempfile.TemporaryDirectory(dir=cached.parent) as name:
        scratch, package = Path(name), Path(name) / "package"
        try:
            _unpack_release(package)
        except DownloadError as error:
            if not _install_from_conda_forge(package):
                raise DownloadError(
                    f"{error} Run `{sys.executable} -m spacy download {NAME}`, "
                    "or set FSR_SPACY_MODEL to a folder that holds the model."
                ) from error
        # A copy, since conda's files may be links into its own cache.
        complete = shutil.copytree(next(package.rglob(f"{cached.name}/config.cfg")).parent, scratch / "model")
        if _is_another_version(cached):
            cached.rename(scratch / "outdated")
        if not cached.is_dir():  # another process may have finished first
            complete.rename(cached)


def _unpack_release(folder: Path) -> None:
    wheel = fetch(WHEEL)
    if hashlib.sha256(wheel).hexdigest() != WHEEL_SHA256:
        raise DownloadError(f"What came from {WHEEL} is not the published file.")
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        archive.extractall(folder)


def _install_from_conda_forge(prefix: Path) -> bool:
    if (installer := find_conda()) is None:
        return False
    logger.info("Its makers' release could not be fetched; trying conda-forge's build of it.")
    options = ["--yes", "--quiet", "--no-deps", "--override-channels", "--channel", "conda-forge"]
    command = [installer, "create", *options, "--prefix", str(prefix), f"spacy-model-{NAME}={VERSION}"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0
