"""JSON Lines: `{"story", "question", "options", "answer"?, "id"?}` on each line."""

import json
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from fsr.errors import InputError
from fsr.formats.text import numbered_lines
from fsr.types import Item, Question


def read_jsonl(path: Path) -> list[Item]:
    items = []
    for number, line in numbered_lines(path):
        try:
            items.append(_read_item(json.loads(line)))
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {number}: not JSON ({error.msg} at column {error.colno}).") from error
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    return items


def _read_item(row: Any) -> Item:
    if not isinstance(row, dict):
        raise InputError('expected one object with "story", "question" and "options".')
    fields = {name.strip().lower(): value for name, value in row.items()}
    for name in ("story", "question"):
        if not isinstance(fields.get(name), str):
            raise InputError(f'"{name}" is missing, or is not text.')
    given = fields.get("options") or []
    if not isinstance(given, list) or not all(isinstance(option, str | int | float) for option in given):
        raise InputError('"options" must be a list of texts.')
    options = tuple(map(str, given))
    key = _find_key(fields.get("answer"), options) if options else None
    return Item(fields["story"], Question(fields["question"], options), key, fields.get("id"))


def _find_key(answer: Any, options: tuple[str, ...]) -> int | None:
    """The option that `answer` names: by its text, its letter, or as a JSON number its index from 0."""
    if answer in (None, "", []):
        return None
    name = str(answer).strip().casefold()
    texts = [option.strip().casefold() for option in options]
    if type(answer) is int and 0 <= answer < len(options):
        if name in texts and texts[answer] != name:
            raise InputError(f"the answer {answer} is both an index and an option. Give the option's text, in quotes.")
        return answer
    if answer in options:
        return options.index(answer)
    for names in (texts, list(ascii_lowercase[: len(options)])):
        if name in names:
            return names.index(name)
    raise InputError(f"the answer {answer!r} is not an option's text, its letter, or its index from 0.")
