"""`fsr parse`: the trees and frames of a text, of files, or of standard input."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import count
from pathlib import Path

from fsr import limits
from fsr.cli import terminal
from fsr.errors import InputError, located
from fsr.formats.documents import read_document
from fsr.formats.text import decode_text
from fsr.language import conllu
from fsr.types import Analysis

STANDARD_INPUT = "-"


def run_parse(arguments: argparse.Namespace) -> int:
    """A file that cannot be read gets its error printed, and does not stop the rest."""
    if arguments.conllu and isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # as the format says, on Windows too
    numbers, status = count(1), 0
    for path in arguments.files or [None]:
        try:
            text = _read_argument(arguments.text) if path is None else _read_file(path)
        except InputError as error:
            status = terminal.fail(error)
            continue
        parts = _parse(text, arguments.device)
        if arguments.conllu:
            _print_conllu(text, parts, path, numbers)
        elif arguments.json:
            for part in parts:
                print(json.dumps(({"file": str(path)} if path else {}) | part.to_dict()), flush=True)
        else:
            for part in parts:
                heading = terminal.one_line(f"{path}:") + "\n" if path else ""
                print(heading + terminal.format_analysis(text, part), end="\n\n" if path else "\n", flush=True)
    return status


def _read_argument(text: str) -> str:
    if text == STANDARD_INPUT:
        if sys.stdin is None:
            raise InputError("Standard input is closed.")
        return _checked(decode_text(sys.stdin.buffer.read(), "Standard input"), "Standard input")
    if os.path.isfile(text):  # noqa: PTH113 - pathlib's raises an error for a long text
        raise InputError(f"{text} is the name of a file. To parse what it holds, give --file before it.")
    limits.check_story(text)
    return text


def _read_file(path: Path) -> str:
    return _read_argument(STANDARD_INPUT) if str(path) == STANDARD_INPUT else _checked(read_document(path), str(path))


def _checked(text: str, name: str) -> str:
    """A corpus may be of any length, so only its start is checked."""
    with located(name):
        limits.check_story(text.lstrip()[: limits.MAX_STORY_CHARACTERS])
    return text


def _parse(text: str, device: str | None) -> Iterator[Analysis]:
    from fsr.language.annotator import Annotator
    from fsr.language.corpus import parse_in_parts
    from fsr.nn.devices import choose_device

    return parse_in_parts(Annotator(choose_device(device)), text)


def _print_conllu(text: str, parts: Iterator[Analysis], path: Path | None, numbers: Iterator[int]) -> None:
    if path:
        print(conllu.format_document_start(str(path)))
    for part in parts:
        sys.stdout.writelines(conllu.format_sentences(text, part, numbers))
        sys.stdout.flush()
