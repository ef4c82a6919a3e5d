"""The files that stories and questions come in."""

from pathlib import Path

from fsr.errors import InputError
from fsr.formats.jsonl import read_jsonl
from fsr.formats.mctest import read_mctest
from fsr.types import Item

_READERS = {".jsonl": read_jsonl, ".ndjson": read_jsonl, ".tsv": read_mctest}


def read_items(path: Path) -> list[Item]:
    read = _READERS.get(path.suffix.lower())
    if read is None:
        raise InputError(f"Cannot read questions from {path}. Give JSON Lines (.jsonl) or an MCTest file (.tsv).")
    if not (items := read(path)):
        raise InputError(f"{path} holds no questions.")
    return items
