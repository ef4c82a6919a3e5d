"""Compressed files, Word's and Excel's among them, which can unpack to far more than they hold."""

import gzip
import zipfile
from pathlib import Path

from fsr import limits
from fsr.errors import LimitError


def check_archive(path: Path) -> None:
    """zipfile never reads past a member's declared size, so the declared sizes are a true bound."""
    with zipfile.ZipFile(path) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))


def read_gzip(path: Path) -> str:
    with gzip.open(path) as file:
        content = file.read(limits.MAX_UNPACKED_BYTES + 1)
    check_unpacked(len(content))
    return content.decode("utf-8-sig")


def check_unpacked(size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise LimitError(f"It unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES // 2**20} MB.")
