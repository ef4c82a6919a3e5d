"""Questions from rows with named fields, whether a table's or JSON's. A bad row becomes an item with a `problem`."""

import ast
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from fsr.errors import InputError
from fsr.formats.keys import find_key
from fsr.types import Item, Question

_FIELDS = {
    "story": "story|passage|context|article|paragraph|text|storytext|passagetext|readingpassage",
    "question": "question|questiontext|prompt|stem|query|q",
    "options": "options|choices|answerchoices|answeroptions|alternatives",
    "answer": "answer|answers|key|answerkey|correct|correctanswer|correctoption|rightanswer|solution|label|gold",
    "id": "id|qid|questionid|no|nr|number|questionnumber|questionno|#",
}
_OPTION = re.compile(r"(?:option|opt|choice|answer|ending)(\d\d?)|(?:option|opt|choice|answer)?([a-j])")
_DISTRACTOR = re.compile(r"(?:distractor|wrong|incorrect)(?:answer)?\d*")


class Row(NamedTuple):
    place: str  # "line 3"
    fields: Mapping[str, Any] | InputError


def plain_name(name: object) -> str:
    return re.sub(r"[^\w#]|_", "", str(name).casefold())


def find_field(names: Iterable[object], wanted: str) -> str | None:
    """Of several names that fit, the most usual one."""
    given = set(map(plain_name, names))
    return next((name for name in _FIELDS[wanted].split("|") if name in given), None)


def read_rows(rows: Sequence[Row], *, story: str = "", is_table: bool) -> list[Item]:
    """A row with no story has the one above it in a table, and elsewhere the file's only one."""
    named = [
        {plain_name(name): value for name, value in row.fields.items()} if isinstance(row.fields, Mapping) else {}
        for row in rows
    ]
    stories = {text for fields in named if isinstance(text := _get(fields, "story"), str) and text.strip()}
    story = stories.pop() if len(stories) == 1 and not story else story
    first_number = _first_number(named) if is_table else None
    items = []
    for row, fields in zip(rows, named, strict=True):
        own = _get(fields, "story")
        own = own if _is_given(own) else story
        story = own if is_table else story
        filled = [name for name, value in fields.items() if _is_given(value)]
        if filled == [find_field(fields, "story")] and len(rows) > 1:
            continue  # the story, on a row of its own
        try:
            if isinstance(row.fields, InputError):
                raise row.fields
            items.append(_read_item(fields, own, first_number))
        except InputError as error:
            question = Question(str(_get(fields, "question") or ""))
            items.append(Item(str(own), question, id=_id(fields), problem=f"{row.place.capitalize()}: {error}"))
    return items


def _read_item(fields: Mapping[str, Any], story: Any, first_number: int | None) -> Item:
    question, answer = _get(fields, "question"), _get(fields, "answer")
    if not isinstance(question, str):
        raise InputError('"question" is missing, or is not text.')
    if not isinstance(story, str):
        raise InputError('"story" is not text.')
    letters, options = _read_options(fields)
    if not options:
        return Item(story, Question(question), id=_id(fields), answers=_read_answers(answer))
    key = _read_key(answer, options, letters, first_number) if _is_given(answer) else None
    return Item(story, Question(question, options), key, _id(fields), letters=letters)


def _read_options(fields: Mapping[str, Any]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Their letters, where the row gives any, and their texts."""
    given = _get(fields, "options")
    if isinstance(given, Mapping):
        given = given.get("text", list(given.values()))
    elif isinstance(given, str) and given.strip():
        given = _split_cell(given)
    if _is_given(given):
        if not isinstance(given, list) or not all(isinstance(each, str | int | float) for each in given):
            raise InputError('"options" must be a list of texts.')
        return (), tuple(map(str, given))
    if wrong := [str(value) for name, value in fields.items() if _DISTRACTOR.fullmatch(name) and _is_given(value)]:
        if not _is_given(answer := _get(fields, "answer")):
            raise InputError("It has wrong answers, but not the right one.")
        return (), tuple(sorted([str(answer), *wrong]))
    columns = sorted(
        (found[2].upper() if found[2] else f"{int(found[1]):02}", str(value))
        for name, value in fields.items()
        if (found := _OPTION.fullmatch(name)) and _is_given(value)
    )
    return tuple(label for label, _ in columns if label.isalpha()), tuple(text for _, text in columns)


def _split_cell(cell: str) -> Any:
    with suppress(ValueError):
        if isinstance(listed := json.loads(cell), list):
            return listed
    with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
        if cell.lstrip().startswith("["):  # as pandas writes a list
            return ast.literal_eval(cell.strip())
    separator = next((mark for mark in "\n|;" if mark in cell.strip()), None)
    if separator is None:
        raise InputError('"options" must be a list of texts, or be separated by |, ; or line breaks.')
    options = [each.strip() for each in cell.split(separator) if each.strip()]
    labels = [
        re.match(rf"\(?{letter}[.)]\s+", each, re.IGNORECASE)
        for letter, each in zip("abcdefghij", options, strict=False)
    ]
    if len(labels) == len(options) and all(labels):
        return [each[label.end() :] for each, label in zip(options, labels, strict=True) if label]
    return options


def _read_key(answer: Any, options: tuple[str, ...], letters: tuple[str, ...], first_number: int | None) -> int:
    """A number counts from `first_number`, where it is not an option's text."""
    name = str(answer).strip()
    texts = [option.strip() for option in options]
    if type(answer) is int and 0 <= answer < len(options):
        if name in texts and texts[answer] != name:
            raise InputError(f"The answer {answer} is both an index and an option. Give the option's text, in quotes.")
        return answer
    if re.fullmatch(r"[0-9]{1,2}", name) and name not in texts and isinstance(answer, str):
        if first_number is None:
            raise InputError(f"The answer {name} could count from 0 or from 1. Give the option's letter or text.")
        if 0 <= int(name) - first_number < len(options):
            return int(name) - first_number
    return find_key(str(answer), options, letters)


def _first_number(rows: Sequence[Mapping[str, Any]]) -> int | None:
    """Whether a table's numeric keys count from 0 or from 1, if its columns or its keys show it."""
    firsts = set()
    for fields in rows:
        if numbers := [int(found[1]) for name in fields if (found := _OPTION.fullmatch(name)) and found[1]]:
            return min(numbers)
        with suppress(InputError):
            name, options = str(_get(fields, "answer")).strip(), _read_options(fields)[1]
            if options and name not in options and name in ("0", str(len(options))):
                firsts.add(min(int(name), 1))
    return firsts.pop() if len(firsts) == 1 else None


def _read_answers(answer: Any) -> tuple[str, ...] | None:
    """An empty list says that the story has no answer, and an empty cell says nothing."""
    if isinstance(answer, Mapping):
        answer = answer.get("text")
    if isinstance(answer, list):
        return tuple(str(each.get("text", "") if isinstance(each, Mapping) else each) for each in answer)
    return (str(answer),) if _is_given(answer) else None


def _get(fields: Mapping[str, Any], wanted: str) -> Any:
    return next((fields[name] for name in _FIELDS[wanted].split("|") if name in fields), None)


def _id(fields: Mapping[str, Any]) -> Any:
    return given if _is_given(given := _get(fields, "id")) else None


def _is_given(value: Any) -> bool:
    return bool(value.strip()) if isinstance(value, str) else value not in (None, [])
