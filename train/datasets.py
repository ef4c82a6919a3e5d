"""The questions to train and test on."""

import io
import logging
import random
import urllib.request
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from fsr import limits
from fsr.errors import DownloadError, InputError, first_line
from fsr.formats import read_items
from fsr.paths import cache_folder, write_atomically
from fsr.types import Item

MCTEST_SITE = "https://mattr1.github.io/mctest/data"
MCTEST_FILES = [
    f"{size}.{split}.{kind}"
    for size in ("mc160", "mc500")
    for split in ("train", "dev", "test")
    for kind in ("tsv", "ans")
]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    """What the model card says of the data."""

    name: str
    terms: str
    licence_name: str


@dataclass(frozen=True)
class Corpus:
    source: Source
    train: list[Item]
    tests: dict[str, list[Item]]


MCTEST = Source(
    name="MCTest",
    terms="MCTest (Richardson, Burges and Renshaw, 2013) is under the Microsoft Research License Agreement "
    "(https://mattr1.github.io/mctest/), which allows any purpose and puts derived works under the same terms. "
    "These weights are such a work.",
    licence_name="msr-la",
)
OWN_QUESTIONS = Source(
    name="own questions",
    terms="The questions were supplied by whoever trained these weights, and their terms apply.",
    licence_name="training-data-terms",
)


def load_corpus(data: Path | None) -> Corpus:
    """MCTest from a folder or else from its site, or the questions of one file."""
    if data is not None and not data.is_dir():
        return Corpus(OWN_QUESTIONS, _read_keyed(data), {})
    folder = data or _download_mctest()
    train = [
        item
        for size in ("mc160", "mc500")
        for split in ("train", "dev")
        for item in _read_keyed(folder / f"{size}.{split}.tsv")
    ]
    tests = {
        f"{size.upper()} test": _read_keyed(folder / f"{size}.test.tsv")
        for size in ("mc160", "mc500")
        if (folder / f"{size}.test.ans").exists()
    }
    return Corpus(MCTEST, train, tests)


def assign_folds(stories: Sequence[str], folds: int) -> list[int]:
    """A fold for each entry, the same for equal stories, and the same in every run."""
    distinct = sorted(set(stories))
    if not 2 <= folds <= len(distinct):
        raise InputError(
            f"Cannot split {len(distinct)} stories into {folds} folds. Set folds=0 to skip cross-validation."
        )
    random.Random(0).shuffle(distinct)
    fold_of_story = {story: index % folds for index, story in enumerate(distinct)}
    return [fold_of_story[story] for story in stories]


def _read_keyed(path: Path) -> list[Item]:
    items = read_items(path)
    for number, item in enumerate(items, start=1):
        try:
            limits.check_story(item.story)
            limits.check_question(item.question)
            if item.key is None:
                raise InputError("It has no answer to train on.")
        except InputError as error:
            raise InputError(f"{path}, question {number}: {error}") from error
    return items


def _download_mctest() -> Path:
    folder = cache_folder("mctest")
    if all((folder / name).exists() for name in MCTEST_FILES):
        return folder
    for url in (f"{MCTEST_SITE}/MCTest.zip", f"{MCTEST_SITE}/MCTestAnswers.zip"):
        logger.info("Downloading %s", url)
        try:
            with urllib.request.urlopen(url, timeout=60) as reply, zipfile.ZipFile(io.BytesIO(reply.read())) as archive:
                for member in archive.namelist():
                    if (name := PurePosixPath(member).name) in MCTEST_FILES:
                        write_atomically(folder / name, archive.read(member))
        except (OSError, zipfile.BadZipFile) as error:
            raise DownloadError(f"Could not download {url} ({first_line(error)}). Give a copy with --data.") from error
    return folder
