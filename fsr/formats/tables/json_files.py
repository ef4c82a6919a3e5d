"""JSON and JSON Lines: a question in each object, or a story with its "questions"."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from fsr import limits
from fsr.errors import InputError
from fsr.formats.sheet import Sheet
from fsr.formats.squad import is_squad, read_squad
from fsr.formats.tables.columns import column_of
from fsr.formats.tables.rows import Row, read_rows
from fsr.formats.text import numbered_lines

_CONTENT = ("data", "rows", "row", "items", "quiz")  # among several fields, the usual names for it


def read_json(text: str, story: str = "", max_rows: int | None = None) -> Sheet:
    """One value or one on each line, whatever the file's ending says."""
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        lines = limits.take_rows(((f"line {number}", _load(line)) for number, line in numbered_lines(text)), max_rows)
        if lines and not any(isinstance(value, dict | list) for _, value in lines):
            raise InputError(f"It is not JSON: {error}.") from error
        return _read_entries(lines, story, max_rows)
    if is_squad(content):
        return Sheet.of(read_squad(content))
    content = _unwrap(content)
    entries = enumerate(content if isinstance(content, list) else [content], start=1)
    return _read_entries(((f"entry {number}", value) for number, value in entries), story, max_rows)


def _read_entries(entries: Iterable[tuple[str, Any]], story: str, max_rows: int | None) -> Sheet:
    rows = limits.take_rows((row for place, value in entries for row in _rows(place, value)), max_rows)
    return read_rows(rows, story=story, is_table=False)


def _load(line: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        return InputError(f"It is not JSON ({error.msg} at column {error.colno}).")
    except (ValueError, RecursionError) as error:
        return InputError(f"It is not JSON ({error}).")


def _field(name: str) -> str | None:
    return column.field if (column := column_of(name)) else None


def _unwrap(value: Any) -> Any:
    """The content of an object that has no question or story of its own, such as {"quiz": {...}} or {"data": [...]}."""
    while isinstance(value, dict) and not {"question", "questions", "story"} & set(map(_field, value)):
        inner = {name: each for name, each in value.items() if isinstance(each, dict | list) and not _field(name)}
        lists = [name for name, each in inner.items() if isinstance(each, list)]
        names = [name for name in inner if name in _CONTENT] or lists or list(inner)
        if len(names) != 1:
            break
        value = inner[names[0]]
    return value


def _own_fields(question: Any) -> dict[str, Any]:
    """In a list of questions, "text" is the question, unless another field is."""
    if not isinstance(question, dict):
        return {"question": question}
    is_named = "question" in map(_field, question)
    return {"question" if name == "text" and not is_named else name: each for name, each in question.items()}


def _rows(place: str, value: Any) -> Iterator[Row]:
    value = _unwrap(value)
    if isinstance(value, list) and list(map(type, value)) == [list, list, str]:  # as DREAM is published
        value = dict(zip(("story", "questions", "id"), value, strict=True))
    if not isinstance(value, dict):
        expected = InputError('Expected an object with "story" and "question".')
        yield Row(place, value if isinstance(value, InputError) else expected)
        return
    shared = {name: each for name, each in value.items() if _field(name) != "questions"}
    questions = next((each for name, each in value.items() if name not in shared), None)
    if not isinstance(questions, list):
        yield Row(place, shared)
        return
    # RACE has a list of options and a list of answers beside its list of questions.
    beside = {
        name: each
        for name, each in shared.items()
        if isinstance(each, list) and len(each) == len(questions) and _field(name) != "story"
    }
    for index, question in enumerate(questions):
        named = {name: f"{each}.{index}" for name, each in shared.items() if name.lower() == "id"}
        yield Row(
            f"{place}, question {index + 1}",
            shared | named | {name: each[index] for name, each in beside.items()} | _own_fields(question),
        )
