"""Public data sets, fetched once into the user's cache."""

import gzip
import hashlib
import io
import json
import logging
import re
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from fsr.downloads import fetch
from fsr.errors import DownloadError, first_line
from fsr.paths import cache_folder, write_atomically

MCTEST_SITE = "https://mattr1.github.io/mctest/data"
SQUAD_SITE = "https://rajpurkar.github.io/SQuAD-explorer/dataset"
SQUAD_MD5 = {"train-v2.0.json": "62108c273c268d70893182d5cf8df740", "dev-v2.0.json": "246adae8b7002f8679c027697b0b7cf8"}
FAIRYTALEQA_ARCHIVE = "https://github.com/uci-soe/FairytaleQAData/archive/refs/heads/main.zip"
RACE_ARCHIVE = "https://www.cs.cmu.edu/~glai1/data/race/RACE.tar.gz"

logger = logging.getLogger(__name__)


def download_mctest() -> Path:
    def fill(folder: Path) -> None:
        for archive in ("MCTest", "MCTestAnswers"):
            for member, content in _unzip(f"{MCTEST_SITE}/{archive}.zip"):
                if member.match("mc*.tsv") or member.match("mc*.ans"):
                    write_atomically(folder / member.name, content)

    return _once("mctest", fill)


def download_squad() -> Path:
    def fill(folder: Path) -> None:
        for name, md5 in SQUAD_MD5.items():
            content = _fetch(f"{SQUAD_SITE}/{name}")
            if hashlib.md5(content, usedforsecurity=False).hexdigest() != md5:
                raise DownloadError(f"{SQUAD_SITE}/{name} is not the published file. Give a copy with --data.")
            write_atomically(folder / name, content)

    return _once("squad2", fill)


def download_fairytaleqa() -> Path:
    def fill(folder: Path) -> None:
        for member, content in _unzip(FAIRYTALEQA_ARCHIVE):
            if member.match("data-by-train-split/*/*/*.csv") and ".." not in member.parts:
                write_atomically(folder.joinpath(*member.parts[-3:]), content)

    return _once("fairytaleqa", fill)


def download_race() -> Path:
    """The archive has a file for each passage. They become one JSON Lines file for each split and school level."""

    def fill(folder: Path) -> None:
        lines = defaultdict(list)
        try:
            with tarfile.open(fileobj=io.BytesIO(gzip.decompress(_fetch(RACE_ARCHIVE)))) as archive:
                for member in archive:
                    found = re.fullmatch(r"RACE/(train|dev|test)/(middle|high)/\d+\.txt", member.name)
                    if found and (file := archive.extractfile(member)):
                        lines[f"{found[1]}.{found[2]}.jsonl"].append(json.dumps(json.load(file)))
        except (tarfile.TarError, EOFError, OSError, ValueError) as error:
            raise DownloadError(f"{RACE_ARCHIVE} is damaged ({first_line(error)}). Give a copy with --data.") from error
        for name, own in lines.items():
            write_atomically(folder / name, "\n".join(sorted(own)).encode())

    return _once("race", fill)


def _once(name: str, fill: Callable[[Path], None]) -> Path:
    folder = cache_folder(name)
    if not (folder / "complete").exists():
        fill(folder)
        (folder / "complete").touch()
    return folder


def _fetch(url: str) -> bytes:
    logger.info("Downloading %s", url)
    return fetch(url, "Give a copy with --data.")


def _unzip(url: str) -> list[tuple[PurePosixPath, bytes]]:
    """Reading a member checks its CRC."""
    try:
        with zipfile.ZipFile(io.BytesIO(_fetch(url))) as archive:
            names = [name for name in archive.namelist() if "statements" not in name.lower()]
            return [(PurePosixPath(name), archive.read(name)) for name in names]
    except zipfile.BadZipFile as error:
        raise DownloadError(f"{url} is damaged ({first_line(error)}). Give a copy with --data.") from error
