"""`fsr read`: how files are read, with no model. `fsr answer` reads its files through here too."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

from fsr import limits
from fsr.cli import terminal
from fsr.cli.output_file import check_output
from fsr.english import implied_options
from fsr.errors import InputError
from fsr.formats import read_sheet
from fsr.formats.documents import read_document
from fsr.formats.sheet import Sheet
from fsr.formats.tagged import mark_labels
from fsr.formats.writing import WRITERS, fits_aiken, number_of, write_json_lines
from fsr.paths import write_atomically
from fsr.types import Item

NO_STORY = "holds no story. Put it above the questions, or give it with --story."


def read_files(paths: Sequence[Path], story: str, *, needs_story: bool) -> list[tuple[Path, Sheet]]:
    """The files that hold questions. Each of the others gets its error printed, and does not stop the rest."""
    sheets = []
    for path in paths:
        try:
            sheet = read_sheet(path, story)
            if not sheet.items:
                raise InputError(" ".join([f"{path} holds no questions, so it is not a worksheet.", *sheet.notes]))
            if needs_story and not any(item.story.strip() or item.problem for item in sheet.items):
                raise InputError(f"{path} {NO_STORY}")
        except InputError as error:
            terminal.fail(error)
            continue
        for note in sheet.notes:
            _warn(f"{path}: {note}")
        sheets.append((path, sheet))
    return sheets


def run_read(arguments: argparse.Namespace) -> int:
    story = read_document(arguments.story) if arguments.story else ""
    if arguments.out:
        check_output(arguments.out, [*arguments.files, *filter(None, [arguments.story])], WRITERS)
    sheets = read_files(arguments.files, story, needs_story=False)
    status = 0 if len(sheets) == len(arguments.files) else 2
    read: list[Item] = []
    for path, sheet in sheets:
        has_story = any(item.story.strip() for item in sheet.items)
        if not has_story:
            _warn(f"{path} {NO_STORY}")
        items = list(_checked(sheet.items, has_story))
        read += items
        if arguments.json:
            print(write_json_lines(items), end="")
            for line in sheet.skipped:
                _warn(f"{path}: Left out: {line}")
        else:
            print("\n".join(_describe(path, items, sheet.skipped)), end="\n\n")
        for place, item in enumerate(items, start=1):
            if item.problem:
                status = terminal.fail(InputError(f"{path}, question {item.number or place}: {item.problem}"))
    if arguments.out and read:
        _write(arguments.out, read)
    return status


def _checked(items: Sequence[Item], has_story: bool) -> Iterator[Item]:
    """As `fsr answer` would take them: with their implied options, and with the reason if it would refuse one."""

    @cache
    def story_problem(story: str) -> str | None:
        try:
            limits.check_story(story)
        except InputError as error:
            return str(error) if has_story else None
        return None

    for item in items:
        question, problem = item.question, item.problem or story_problem(item.story)
        try:
            limits.check_question(question)
        except InputError as error:
            problem = problem or str(error)
        if not question.options and item.answers is None:
            question = replace(question, options=implied_options(question.text))
        yield replace(item, question=question, problem=problem)


def _describe(path: Path, items: Sequence[Item], skipped: Sequence[str]) -> Iterator[str]:
    yield terminal.one_line(f"{path}: {len(items)} question{'s' * (len(items) != 1)}")
    for story, own in groupby(enumerate(items, start=1), key=lambda pair: mark_labels(pair[1])):
        if story:
            yield "\nStory:"
            yield from (f"  {terminal.one_line(line)}".rstrip() for line in story.split("\n"))
        for place, item in own:
            yield "\n" + terminal.one_line(f"{number_of(item, place)}. {item.question.text}")
            lines = [f"{item.letter(index)}. {option}" for index, option in enumerate(item.question.options)]
            lines += [f"Key: {' / '.join(item.answers or [item.key_text])}"] if item.key_text else []
            lines += [f"Not answered: {item.problem}"] if item.problem else []
            yield from (f"  {terminal.one_line(line)}" for line in lines)
    if skipped:
        yield "\nLeft out:"
        yield from (f"  {terminal.one_line(line)}" for line in skipped)


def _write(path: Path, items: Sequence[Item]) -> None:
    ending = path.suffix.lower()
    if ending == ".txt" and (unfit := sum(not fits_aiken(item) for item in items)):
        message = f"Aiken holds only questions with options and one key, which {unfit} of the {len(items)} lack."
        if unfit == len(items):
            raise InputError(f"{message} Write .csv or .jsonl instead.")
        _warn(f"{path}: {message} They are left out.")
    try:
        mode = path.stat().st_mode if path.exists() else None
        write_atomically(path.resolve(), WRITERS[ending](items).encode(errors="replace"), mode=mode)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _warn(message: str) -> None:
    print(terminal.one_line(message), file=sys.stderr)
